"""Times point queries, symbolic work, the import and whole commands."""

import random
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from coalg.proofs.draws import multinomial_lemma
from timing import cpu_time, header, row, shown

from coalg import *


def children_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def command_time(*arguments: str, rounds: int = 5) -> float:
    """The least CPU seconds of a Python process."""
    times = []
    for _ in range(rounds):
        start = children_time()
        subprocess.run(
            [sys.executable, *arguments], check=True, capture_output=True, cwd=tempfile.gettempdir()
        )
        times.append(children_time() - start)
    return min(times)


def main() -> None:
    rng = random.Random(0)
    omega, crp = Dist.from_weights({i: i + 1 for i in range(10)}), CRP(alpha="2/5", theta="7/3")
    draw = Multiset.of(rng.choices(range(10), range(1, 11), k=10_000))
    seating = [int(rng.paretovariate(0.5)) for _ in range(10_000)]
    partition = tuple(sorted(Multiset.of(seating[:1000]).values(), reverse=True))
    general = CRP(alpha=symbols("alpha"), theta=symbols("theta"))
    header("Targets", "query", "ms", "target")
    for name, run, target in [
        ("one multinomial draw of 10,000 balls", lambda: multinomial(10_000)(omega)[draw] > 0, 50),
        ("one seating of 10,000 customers", lambda: crp.sequence_prob(seating) > 0, 50),
        ("one partition of 1,000", lambda: crp.partitions(1000)[partition] > 0, 50),
        ("symbolic partitions(20) has probability 1", lambda: general.partitions(20).prob(bool) == 1, 200),
        ("the same, as sum(law.values())", lambda: sum(general.partitions(20).values()) == 1, 200),
        (
            "multinomial lemma proved for all sizes",
            lambda: multinomial_lemma.check().status == "proved",
            5000,
        ),
    ]:
        seconds, right = cpu_time(run)
        assert right, name
        row(name, shown(seconds), target)

    header("Whole processes", "command", "ms", "target")
    bare = command_time("-c", "pass")
    theirs = command_time("-c", "import icepool") - bare
    row(
        "import coalg, less Python's start",
        shown(command_time("-c", "import coalg") - bare),
        f"2 x {shown(theirs)} (icepool)",
    )
    for query, target in [
        ("binomial(3)(1/3)", 250),
        ("CRP(theta=1).tables(100)", ""),
        ("CRP(theta=1).tables(1000)", ""),
    ]:
        row(f"coalg eval '{query}'", shown(command_time("-m", "coalg", "eval", query)), target)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "one.py")
        path.write_text("from coalg.laws import *\nlaw(r=probabilities())(lambda r: Equal(1 - (1 - r), r))\n")
        row("coalg verify, one law", shown(command_time("-m", "coalg", "verify", str(path))), "")
    row(
        "coalg verify, on one core",
        shown(command_time("-m", "coalg", "verify", "--jobs", "1", rounds=1)),
        "60,000 on two",
    )


if __name__ == "__main__":
    main()
