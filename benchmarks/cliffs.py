"""Times the cases that could fall off a cliff, each at a quarter, a half and the whole of its size.

A growth of 2 is linear in the size, 4 is quadratic and 8 is cubic. An argument keeps the rows that contain
it.
"""

import random
import subprocess
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

from storm import chain_of, grid
from timing import cpu_time, header, row, shown

from coalg import *


class Case(NamedTuple):
    sizes: tuple[int, int, int]
    prepare: Callable[[int], Callable[[], Any]]
    """Builds the input of a size, untimed, and gives the call to time."""
    target: str = ""


def walk_on_grid(states: int) -> Callable[[], Any]:
    rows = grid(round(states**0.5))
    chain = chain_of(rows)
    return lambda: chain.hitting_probability({"won"}, next(iter(rows)))


def scattered(states: int, moves: int = 3) -> Callable[[], Any]:
    rng = random.Random(states)
    rows = {i: {j: rng.randint(1, 50) for j in rng.sample(range(states), moves)} for i in range(states)}
    return chain_of(rows).stationary


def acyclic(states: int) -> Callable[[], Any]:
    rng = random.Random(states)
    rows = {i: {i + step: rng.randint(1, 9) for step in (1, 2, 3)} for i in range(states)}
    chain = chain_of(rows | {i: {i: 1} for i in range(states, states + 3)})
    return lambda: chain.hitting_probability({states}, 0)


def pulled_back(times: int) -> Callable[[], Any]:
    step = Channel(lambda i: Dist.from_weights({j: 1 + (i * j + i) % 4 for j in range(5)}))

    def run() -> Any:
        p = Predicate({0})
        for _ in range(times):
            p = step << p
        return p(0)

    return run


def many_symbols(count: int) -> Callable[[], Any]:
    terms = symbols(" ".join(f"x{i}" for i in range(count)))
    return lambda: sum(terms)


def symbolic_ring(states: int) -> Callable[[], Any]:
    """Each state moves on by one, or to one of two random others, with weights from among 8 symbols."""
    rng, chances = random.Random(states), symbols("a b c d e f g h")
    rows = {
        i: {j: rng.choice(chances) for j in [(i + 1) % states, *rng.sample(range(states), 2)]}
        for i in range(states)
    }
    return MarkovChain.from_weights(rows).stationary


weather, crp = MarkovChain([[0.9, 0.1], [0.5, 0.5]]), CRP(alpha="1/2", theta=1)
CASES = {
    "walk on a square grid: states": Case((324, 625, 1296), walk_on_grid, "1,000"),
    "stationary law, 3 random moves: states": Case((500, 1000, 2000), scattered, "4,000"),
    "the same, 4 random moves": Case((500, 1000, 2000), lambda n: scattered(n, 4)),
    "acyclic chain: states": Case((5000, 10_000, 20_000), acyclic, "300"),
    "`after(n)` on two states": Case((250_000, 500_000, 10**6), lambda n: lambda: weather.after(n, 0), "60"),
    "reseating, built and at rest: 20 to 26 customers, states": Case(
        (627, 1255, 2436), lambda n: lambda: crp.reseating({627: 20, 1255: 23, 2436: 26}[n]).stationary()
    ),
    "`p = c << p` on five states: times": Case((30, 60, 120), pulled_back, "linear"),
    "`sum` of symbols": Case((100, 200, 400), many_symbols),
    "stationary law with 8 symbols: states": Case((5, 10, 20), symbolic_ring),
    "`uniform([0, 1, 10**9]).iid_sum(n)`": Case(
        (75, 150, 300), lambda n: lambda: uniform([0, 1, 10**9]).iid_sum(n).weights()
    ),
    '`CRP(alpha="1/2", theta=1).tables(n)`': Case(
        (2500, 5000, 10**4), lambda n: lambda: crp.tables(n).weights()
    ),
    "the same, one entry: `[700]`": Case((25_000, 50_000, 10**5), lambda n: lambda: crp.tables(n)[700]),
    "the same prior: `largest_table(n)`": Case((250, 500, 1000), lambda n: lambda: len(crp.largest_table(n))),
    "`tables_of_size(n, 1)`": Case((750, 1500, 3000), lambda n: lambda: len(crp.tables_of_size(n, 1))),
    "`spectrum(n)`": Case((2000, 4000, 8000), lambda n: lambda: crp.spectrum(n)),
    "`partitions_given(n, n - 10)`": Case(
        (2500, 5000, 10**4), lambda n: lambda: len(crp.partitions_given(n, n - 10))
    ),
    "`arrival` at tables of 1 and 2: tables": Case(
        (25_000, 50_000, 10**5), lambda n: lambda: crp.arrival((2, 1) * (n // 2))
    ),
}
# In a process of its own, so that FLINT's allocations count too.
MEMORY = """
import flint, coalg
def peak():
    return 1024 * int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
before = peak()
weights, _ = coalg.CRP(alpha="ALPHA", theta=1).tables(10**4).weights()
print(peak() - before, sum(w.bit_length() for w in weights.values()) // 8)
"""


def main(keyword: str = "") -> None:
    header("Cliffs", "case", "sizes", "quarter", "half", "whole", "growth", "target")
    for name, (sizes, prepare, target) in CASES.items():
        if keyword in name:
            times = [cpu_time(prepare(n), 0.2)[0] for n in sizes]
            growth = f"{(times[2] / times[0]) ** 0.5:.1f}"
            row(name, "; ".join(f"{n:,}" for n in sizes), *map(shown, times), growth, target)
    if keyword in "memory" and sys.platform == "linux":
        for alpha in ("1/2", "0"):
            script = MEMORY.replace("ALPHA", alpha)
            peak, kept = map(int, subprocess.check_output([sys.executable, "-c", script]).split())
            print(
                f"\nAt alpha = {alpha}, `tables(10**4)` takes {kept >> 20} MiB, "
                f"and at its peak {peak / kept:.1f} times that (target 3)."
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
