"""Times a statistic of a multinomial draw by `fold`, beside icepool's `MultisetEvaluator`.

Both get the same step. icepool keeps what it has computed, so each of its rounds starts with empty caches.
"""

import statistics
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import icepool
from timing import cpu_time, header, row, shown

from coalg import multinomial, uniform

Step = Callable[[int, int, int], int]
STATISTICS: dict[str, Step] = {
    "largest count": lambda most, _, count: max(most, count),
    "distinct values": lambda seen, _, count: seen + (count > 0),
    "matching pairs": lambda pairs, _, count: pairs + count * (count - 1) // 2,
}
SIZES = [(25, 12), (40, 20), (60, 10)]


def by_icepool(step: Step, balls: int, colours: int) -> Any:
    class Evaluator(icepool.MultisetEvaluator):
        def initial_state(self, order: Any, outcomes: Any, *sizes: Any) -> int:
            return 0

        def next_state(self, state: int, order: Any, outcome: int, count: int) -> int:
            return step(state, outcome, count)

    return Evaluator().evaluate(icepool.Die(range(colours)).pool(balls))


def compared(step: Step, balls: int, colours: int) -> tuple[float, float]:
    """Our seconds and icepool's, for answers that must agree."""
    ours, law = cpu_time(lambda: multinomial(balls)(uniform(range(colours))).fold(step, 0))
    theirs, die = cpu_time(lambda: by_icepool(step, balls, colours))
    assert law.to_dict() == {x: Fraction(w, die.denominator()) for x, w in die.items() if w}
    return ours, theirs


def main() -> None:
    header("A statistic of a draw", "statistic", "balls", "colours", "coalg, ms", "icepool, ms", "ratio")
    ratios = []
    for name, step in STATISTICS.items():
        for balls, colours in SIZES:
            ours, theirs = compared(step, balls, colours)
            ratios.append(theirs / ours)
            row(name, balls, colours, shown(ours), shown(theirs), f"{ratios[-1]:.1f}")
    row("geometric mean", "", "", "", "", f"{statistics.geometric_mean(ratios):.1f}")
    print("\nThe target is 6 as a geometric mean, and 3 on each.")


if __name__ == "__main__":
    main()
