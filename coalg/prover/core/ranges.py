"""Making unknowns that range over an interval or a simplex."""

from collections.abc import Hashable
from typing import Any

from coalg.exact.polynomial import POSITIVE
from coalg.exact.quotients import reduced
from coalg.exact.symbolic import Number, Symbolic, exact, number, split, symbol_for, variables_in
from coalg.prover.core.run import Run
from coalg.prover.core.unknowns import NONNEGATIVE, Condition, Unknown, in_signed_unknowns

Bound = Number | int | None


def _signed(run: Run, signs: int) -> Number:
    # It only ever stands in a meaning, so its judge is none that could be asked.
    made = Unknown("x", run, signs=signs)
    made.judge = None
    return symbol_for(made)


def _meaning(x: Number) -> Number | None:
    if not all(isinstance(v, Unknown) and (v.meaning or v.signs) for v in variables_in(x)):
        return None
    (a, b), (c, d) = map(in_signed_unknowns, split(x))
    return number(*reduced(a * d, b * c))


def bounded(run: Run, unknown: Unknown, low: Bound, high: Bound, *, closed: bool) -> Unknown:
    """Record that a new unknown lies between two bounds, either of which may be None."""
    x, signs = symbol_for(unknown), NONNEGATIVE if closed else POSITIVE
    ends = [None if end is None else exact(end) for end in (low, high)]
    for gap in (None if ends[0] is None else x - ends[0], None if ends[1] is None else ends[1] - x):
        if gap is not None:
            top, bottom = split(gap)
            run.case.add(Condition(top if isinstance(bottom, int) else top * bottom, signs))
    a, b = (None if end is None else _meaning(end) for end in ends)
    step = _signed(run, signs)
    if a is not None and b is not None and not closed:
        top, bottom = split(a + b * step)
        unknown.meaning = reduced(top, bottom * split(1 + step)[0])
    elif a is not None and not isinstance(a, Symbolic) and a == 0:
        unknown.signs = signs
    elif a is not None or b is not None:
        unknown.meaning = split(a + step if a is not None else b - step)
    return unknown


def interval(run: Run, key: Hashable, name: str, low: Bound, high: Bound, *, whole: bool = False) -> Any:
    """An unknown strictly between two bounds; or a whole one, from one to the other."""
    if key not in run.case.made:
        run.case.made[key] = bounded(run, Unknown(name, run, whole=whole), low, high, closed=whole)
    return plain(run.value(run.case.made[key]), whole=whole)


def plain(x: Number, *, whole: bool, kind: type[int] = int) -> Any:
    """A whole number that is known is an `int`, as it is when the code runs on numbers.

    Where it may have been an exact number there, its `kind` must be one whose quotients are exact.
    """
    return kind(x.numerator) if whole and not isinstance(x, Symbolic) and x.denominator == 1 else x


def simplex(run: Run, key: Hashable, names: list[str]) -> list[Number]:
    """Positive unknowns whose sum is below 1."""
    if key not in run.case.made:
        unknowns = [Unknown(name, run) for name in names]
        odds = [split(_signed(run, POSITIVE))[0] for _ in names]
        for unknown, odd in zip(unknowns, odds, strict=True):
            unknown.meaning = odd, sum(odds, 1)
            run.case.add(Condition(unknown.poly(), POSITIVE))
        run.case.add(Condition(1 - sum(unknown.poly() for unknown in unknowns), POSITIVE))
        run.case.made[key] = unknowns
    return [run.value(unknown) for unknown in run.case.made[key]]
