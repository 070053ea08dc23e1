"""Time the samplers and figures, and print the results as Markdown: `python benchmarks/simulation.py`.

The peer is stochastic 0.6, which pins an old NumPy: `pip install --no-deps stochastic==0.6.0`.
Times are CPU seconds with the compiled loops already cached. Commands run as whole processes.
"""

import os
import platform
import shlex
import subprocess
import sys
import tempfile
import time
from itertools import count
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from stochastic.processes.discrete import ChineseRestaurantProcess

import coalg
from coalg import figures, sampling

PLAIN = coalg.CRP(alpha="1/2", theta=1)
ORDERED = coalg.OrderedCRP(alpha="1/2", theta="1/2")


def timed(work, repeats=3):
    """The least CPU time of some runs, and the result."""
    times = []
    for _ in range(repeats):
        result, start = None, time.process_time()
        result = work()
        times.append(time.process_time() - start)
    return min(times), result


def seconds(t):
    return f"{t:.3g} s" if t >= 1 else f"{1000 * t:.3g} ms"


def command(line, folder):
    """The CPU time and the peak memory, in MiB, of one whole command."""
    # A child's peak counts its parent's memory at the fork, so commands are measured while this one is small.
    words = [sys.executable, "-c", "from coalg.cli.main import main; main()", *shlex.split(line)]
    process = subprocess.Popen(words, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"coalg {line} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def commands(folder):
    scenes = ["--start 3,1,2 --height 5", "", "--start 250,400,100,300,150,450,200,150 --height 500"]
    rows = {
        "`coalg figure spindles`: 6, 200, 2,000 customers; height 5, 50, 500": [
            f"figure spindles {s} -o a.png" for s in scenes
        ],
        "`coalg animate`: the same scenes, 120 frames": [f"animate {s} -o a.gif" for s in scenes],
        "`coalg animate`: 12, 120, 1,200 frames": [f"animate --frames {n} -o a.gif" for n in (12, 120, 1200)],
        "`coalg explore`: the same scenes": [f"explore {s} -o a.html" for s in scenes],
        "`coalg figure urn`: 50, 500, 5,000 draws": [
            f"figure urn --draws {n} -o a.png" for n in (50, 500, 5000)
        ],
    }
    command("figure spindles -o a.png", folder)
    results = {
        line: command(line, folder) for line in dict.fromkeys(line for row in rows.values() for line in row)
    }
    cells = [
        [name, *(f"{seconds(results[c][0])}, {results[c][1]:.0f} MiB" for c in row)]
        for name, row in rows.items()
    ]
    return cells, results["animate  -o a.gif"][0]


def targets(folder, animation):
    ours, seats = timed(lambda: sampling.seating(PLAIN, 10**5, rng=1), 20)
    peer = ChineseRestaurantProcess(discount=0.5, strength=1, rng=np.random.default_rng(1))
    theirs, their_seats = timed(lambda: peer.sample(10**5), 1)
    assert len(seats) == len(their_seats)
    ratio = f"{seconds(ours)} against {seconds(theirs)}: {theirs / ours:,.0f}x"
    yield "Seat 10^5 customers, beside `stochastic`", "1,000x", ratio

    each = [timed(lambda n=n: sampling.seating(PLAIN, n, rng=1), 2)[0] / n for n in (10**6, 10**7, 10**8)]
    yield "Seat 10^6, 10^7, 10^8", "linear", ", ".join(f"{1e9 * t:.0f}" for t in each) + " ns a customer"

    sampling.table_sizes(PLAIN, 1)
    runs = [timed(lambda seed=seed: sampling.table_sizes(PLAIN, 10**12, rng=seed), 1) for seed in range(1, 6)]
    slowest, sizes = max(runs, key=lambda run: run[0])
    yield (
        "Table sizes of 10^12 customers, slowest of 5 seeds",
        "2 s",
        f"{seconds(slowest)} for {len(sizes):,} tables",
    )

    t, scene = timed(lambda: sampling.updown_scene(ORDERED, start=[5000], height=1000, rng=1))
    yield "Up-down scene", "30 million events a second", f"{len(scene.levels) / t / 1e6:.0f} million"

    candidates = (sampling.updown_scene(ORDERED, start=[100] * 50, height=700, rng=seed) for seed in count())
    scene = next(scene for scene in candidates if len(scene.spindles) >= 100_000)

    def draw():
        ax = Figure((9, 5.2), layout="constrained").add_subplot()
        figures.save(figures.plot_scene(scene, ax=ax), folder / "large.png")

    yield f"A scene of {len(scene.spindles):,} spindles as PNG", "5 s", seconds(timed(draw, 1)[0])
    yield "A 120-frame GIF of the default scene, whole command", "15 s", seconds(animation)


def samplers():
    die, people = coalg.uniform(range(6)), coalg.Multiset(dict.fromkeys("abcde", 200))
    geometric, urn = coalg.stick_break(coalg.Stream.constant("1/10")), coalg.PolyaUrn({"a": 1, "b": 2})
    rows = {
        "`sample`, a die: draws": lambda n: sampling.sample(die, n, rng=1),
        "`sample`, a geometric law: draws": lambda n: sampling.sample(geometric, n, rng=1),
        "`urn_draws`: draws": lambda n: sampling.urn_draws(urn, n, rng=1),
        "`seating`, ordered: customers": lambda n: sampling.seating(ORDERED, n, rng=1),
        "`reseating_path`, 5,000 customers: steps": lambda n: sampling.reseating_path(
            ORDERED, [5000], n, every=1000, rng=1
        ),
        "`moran_path`: steps": lambda n: sampling.moran_path(people, n, every=1000, rng=1),
        "`poisson_path`: arrivals": lambda n: sampling.poisson_path(n, rng=1),
        "`stable_path`: steps": lambda n: sampling.stable_path(1.5, steps=n, rng=1),
        "`bessel_path`: steps": lambda n: sampling.bessel_path(3, 1, steps=n, rng=1),
    }
    for name, work in rows.items():
        yield name, *(seconds(timed(lambda n=n, work=work: work(n))[0]) for n in (10**3, 10**5, 10**6))


def table(head, rows):
    for row in (head, ["---"] * len(head), *rows):
        print("|", " | ".join(row), "|")
    print(flush=True)


def main():
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}; CPU time.\n")
    with tempfile.TemporaryDirectory() as name:
        cells, animation = commands(Path(name))
        table(["workload", "target", "measured"], targets(Path(name), animation))
    table(["whole command", "small", "usual", "10x"], cells)
    table(["sampler", "10^3", "10^5", "10^6"], samplers())


if __name__ == "__main__":
    main()
