"""Times hitting probabilities beside Storm's exact mode, once the answers agree.

Building is timed on neither side, and each round gets a chain that has answered nothing yet. An argument
keeps the rows that contain it.
"""

import gc
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import Any

import stormpy
from timing import header, row, shown

from coalg import *

Rows = dict[Any, dict[Any, int]]
"""The weights of the moves. The first state is the start, and "won" is the target."""
ENDS: Rows = {"won": {"won": 1}, "lost": {"lost": 1}}


def retransmission(chunks: int, tries: int) -> Rows:
    """A file is sent chunk by chunk over two lossy lines, with a bounded number of tries for each."""
    rows: Rows = {}
    for i in range(chunks):
        for k in range(tries):
            again = ("send", i, k + 1) if k + 1 < tries else "lost"
            rows["send", i, k] = {("received", i, k): 49, ("wait", i, k): 1}
            rows["received", i, k] = {("send", i + 1, 0) if i + 1 < chunks else "won": 99, ("wait", i, k): 1}
            rows["wait", i, k] = {again: 1}
    return rows | ENDS


def layers(depth: int, width: int) -> Rows:
    """Rounds of a protocol: each state moves to three of the next round."""
    rng = random.Random(depth)
    rows: Rows = {}
    for t in range(depth):
        for i in range(width):
            onward = [(t + 1, j) for j in rng.sample(range(width), 3)] if t + 1 < depth else ["won", "lost"]
            rows[t, i] = {y: rng.randint(1, 9) for y in onward}
    return rows | ENDS


def match(points: int) -> Rows:
    """The first to so many points wins."""

    def score(a: int, b: int) -> Any:
        return "won" if a == points else "lost" if b == points else (a, b)

    return {
        (a, b): {score(a + 1, b): 11, score(a, b + 1): 9} for a in range(points) for b in range(points)
    } | ENDS


def loops(count: int, length: int) -> Rows:
    """A line of small loops, each of which is gone round until it is left."""
    rng = random.Random(count)
    rows: Rows = {}
    for i in range(count):
        for k in range(length):
            rows[i, k] = {(i, (k + 1) % length): rng.randint(1, 9)}
        rows[i, 0]["lost"] = 1
        rows[i, length - 1][(i + 1, 0) if i + 1 < count else "won"] = rng.randint(1, 9)
    return rows | ENDS


def grid(side: int, most: int = 1) -> Rows:
    """A walk from near the middle of a square, with weights up to `most`, which is won at one edge."""
    rng = random.Random(side)
    start = side // 2, side // 3
    rows: Rows = {start: {}}
    for x in range(side):
        for y in range(side):
            moves = rows.setdefault((x, y), {})
            for a, b in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
                to = "won" if a == side else "lost" if a < 0 or not 0 <= b < side else (a, b)
                moves[to] = moves.get(to, 0) + rng.randint(1, most)
    return rows | ENDS


def scattered(size: int, width: int) -> Rows:
    """Each state moves to a few random others, and one in ten may end."""
    rng = random.Random(size)
    rows: Rows = {i: {j: rng.randint(1, 9) for j in rng.sample(range(size), width)} for i in range(size)}
    for i in range(0, size, 10):
        rows[i]["won" if i % 20 else "lost"] = 1
    return rows | ENDS


SHAPES: dict[str, dict[str, Callable[[], Rows]]] = {
    "acyclic": {
        "retransmission, 256 chunks": lambda: retransmission(256, 5),
        "200 rounds of 50 states": lambda: layers(200, 50),
        "a match to 100 points": lambda: match(100),
    },
    "small loops": {
        "2,000 loops of 2": lambda: loops(2000, 2),
        "1,000 loops of 5": lambda: loops(1000, 5),
        "200 loops of 20": lambda: loops(200, 20),
    },
    "grids": {
        "12 x 12": lambda: grid(12),
        "24 x 24": lambda: grid(24),
        "20 x 20, random weights": lambda: grid(20, 9),
    },
    "random": {
        "100 states, 3 moves": lambda: scattered(100, 3),
        "300 states, 3 moves": lambda: scattered(300, 3),
        "150 states, 8 moves": lambda: scattered(150, 8),
    },
}


def chain_of(rows: Rows) -> MarkovChain[Any]:
    return MarkovChain({x: Dist.from_weights(moves) for x, moves in rows.items()})


def storm_model(rows: Rows) -> Any:
    place = {x: i for i, x in enumerate(rows)}
    lines = ["@type: DTMC", "@parameters", "", "@reward_models", "", "@nr_states", str(len(rows))]
    lines += ["@nr_choices", str(len(rows)), "@model"]
    for x, moves in rows.items():
        lines += [f"state {place[x]}" + " init" * (place[x] == 0) + " won" * (x == "won"), "\taction 0"]
        total = sum(moves.values())
        lines += [
            f"\t\t{j} : {Fraction(w, total)}" for j, w in sorted((place[y], w) for y, w in moves.items())
        ]
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "chain.drn")).write_text("\n".join(lines) + "\n")
        return stormpy.build_model_from_drn[stormpy.Rational](str(path))


def timed(run: Callable[..., Any], *arguments: Any, **named: Any) -> tuple[float, Any]:
    gc.collect()
    start = time.process_time()
    result = run(*arguments, **named)
    return time.process_time() - start, result


def solvers(kind: str, name: str) -> dict[str, Any]:
    """Storm's default, and on lines its state elimination. Elsewhere that is several times slower."""
    found = {"default": stormpy.Environment()}
    if kind == "small loops" or name.startswith("retransmission"):
        found["elimination"] = environment = stormpy.Environment()
        environment.solver().set_linear_equation_solver_type(
            stormpy.environments.EquationSolverType.ELIMINATION
        )
    return found


def measure(kind: str, name: str, rows: Rows) -> float:
    """Print one row, and return how many times faster coalg is."""
    (question,), model = stormpy.parse_properties('P=? [F "won"]'), storm_model(rows)
    ours, theirs = [], []
    while len(ours) < 9 and sum(seconds for seconds, _ in theirs) < 2:
        seconds, answer = timed(chain_of(rows).hitting_probability, {"won"}, next(iter(rows)))
        ours.append(seconds)
        for solver, environment in solvers(kind, name).items():
            seconds, result = timed(
                stormpy.model_checking, model, question, only_initial_states=True, environment=environment
            )
            theirs.append((seconds, solver))
            if answer != Rational(str(result[0].value)):
                raise SystemExit(f"{name}: the answers differ")
    best, solver = min(theirs)
    ratio = best / min(ours)
    row(
        f"{kind}: {name}",
        f"{len(rows):,}",
        shown(min(ours)),
        f"{shown(best)} ({solver})",
        f"**{ratio:,.1f}x**",
    )
    return ratio


def main(keyword: str = "") -> None:
    header("Hitting probabilities", "chain", "states", "coalg", "Storm", "ratio")
    ratios = [
        measure(kind, name, make())
        for kind, makers in SHAPES.items()
        for name, make in makers.items()
        if keyword in f"{kind}: {name}"
    ]
    mean = statistics.geometric_mean(ratios)
    print(f"\nGeometric mean {mean:.1f}x (target 5x); least {min(ratios):.1f}x (target 1x).")


if __name__ == "__main__":
    main(*sys.argv[1:])
