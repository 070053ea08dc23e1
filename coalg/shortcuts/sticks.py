"""Finite sticks in one pass, and periodic ones by their period."""

from collections.abc import Sequence
from itertools import accumulate
from operator import sub
from typing import Any

from coalg.defining import later_sums
from coalg.exact import ring
from coalg.exact.limits import check_size
from coalg.exact.polynomial import Ring
from coalg.exact.quotients import divided
from coalg.exact.rational import Rational
from coalg.exact.switch import shortcut
from coalg.exact.symbolic import Number, Symbolic, provisos_of, ratio, split, variables_in
from coalg.kets.dist import Dist, with_table
from coalg.kets.tables import without_zeros
from coalg.models.sticks.breaking import finite_breaks, finite_stick
from coalg.streams.infinite import InfiniteDist
from coalg.streams.shapes import INDEX
from coalg.streams.stream import shape_of


@shortcut(finite_stick)
def over_one_total(r: Sequence[Number]) -> Dist[int] | None:
    if type(r) is not tuple or any(map(provisos_of, r)):
        return None
    pairs = list(map(split, r))
    check_size("this stick", len(pairs) + 1, sum([bottom.bit_length() for _, bottom in pairs]))
    left = total = ring.product([bottom for _, bottom in pairs])
    pieces: list[Ring] = []
    for top, bottom in pairs:
        unit = divided(left, bottom)
        pieces.append(unit * top)
        left = unit * (bottom - top)
    return with_table(without_zeros(dict(enumerate([*pieces, left]))), total)


@shortcut(finite_breaks)
def by_remainders(pieces: Sequence[Number]) -> tuple[Number, ...] | None:
    """Each break is its piece over all that is left before it."""
    if type(pieces) is not tuple or set(map(type, pieces)) != {Rational}:
        return None
    weights, total = ring.over_common_total(pieces)
    return tuple(map(ratio, weights[:-1], accumulate(weights, sub, initial=total)))


@shortcut(later_sums)
def by_subtraction(values: Sequence[Any]) -> tuple[Any, ...] | None:
    return (
        tuple(accumulate(values, sub, initial=sum(values)))[1:] if isinstance(values, tuple | list) else None
    )


@shortcut(InfiniteDist.weight)
def by_its_period(stick: InfiniteDist, k: Any) -> Number | None:
    """Each turn of the breaks' cycle leaves the same share. A sum to infinity reads this at an unknown k."""
    shape = isinstance(k, Symbolic) and stick.breaks and shape_of(stick.breaks)
    if not shape or INDEX in variables_in(*shape.formulas, *shape.guards) or k < shape.start:
        return None
    turns, rest = divmod(k - shape.start, period := len(shape.formulas))
    first = next(stick[shape.start + i] for i in range(period) if i == period - 1 or rest == i)
    return first * ring.multiply_all([1 - r for r in shape.formulas]) ** turns  # type: ignore[no-any-return]
