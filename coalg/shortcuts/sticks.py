"""Finite sticks in one pass, and periodic ones by their period."""

import math
from collections.abc import Sequence
from itertools import accumulate, chain
from operator import sub
from typing import Any

from coalg.defining import later_sums
from coalg.exact import ring
from coalg.exact.limits import check_size
from coalg.exact.polynomial import Ring
from coalg.exact.quotients import divided
from coalg.exact.switch import shortcut
from coalg.exact.symbolic import Number, Symbolic, provisos_of, ratio, split, variables_in
from coalg.kets.dist import Dist, table_of, with_table
from coalg.kets.tables import is_plain, without_zeros
from coalg.models.sticks.breaking import finite_breaks, finite_shift, finite_stick
from coalg.streams.infinite import InfiniteDist
from coalg.streams.shapes import INDEX
from coalg.streams.stream import shape_of

_SHORT = 5000
"""Bits of a total that is not worth shortening."""


def _least_total(pairs: list[Any]) -> Ring:
    """A common denominator of a stick's pieces. Breaks often cancel against what is left before them."""
    bottoms = [bottom for _, bottom in pairs]
    bits = sum([bottom.bit_length() for bottom in bottoms])
    if bits > _SHORT and ring.all_integers(chain.from_iterable(pairs)):
        left, bottoms, bits = 1, [], 0
        for top, bottom in pairs:
            common = math.gcd(left, bottom)
            left = divided(left, common) * (bottom - top)
            bottoms.append(bottom // common)
            check_size("this stick", len(pairs) + 1, bits := bits + math.log2(bottoms[-1]))
    check_size("this stick", len(pairs) + 1, bits)
    return ring.product(bottoms)


@shortcut(finite_stick)
def over_one_total(r: Sequence[Number]) -> Dist[int] | None:
    if type(r) is not tuple or any(map(provisos_of, r)):
        return None
    pairs = list(map(split, r))
    left = total = _least_total(pairs)
    pieces: list[Ring] = []
    for top, bottom in pairs:
        unit = divided(left, bottom)
        pieces.append(unit * top)
        left = unit * (bottom - top)
    return with_table(without_zeros(dict(enumerate([*pieces, left]))), total)


def _in_order(omega: Dist[Any], labels: Sequence[Any] | None = None) -> tuple[list[int], int] | None:
    """The weights and total of a table of integers on just these labels, by default 0, 1, 2, ..."""
    table: Any = table_of(omega)
    weights, total = table
    order = range(len(weights)) if labels is None else labels
    if type(weights) is not dict or len(order) != len(weights) or not is_plain(table):
        return None
    return None if None in (found := list(map(weights.get, order))) else (found, total)  # type: ignore[return-value]


@shortcut(finite_shift)
def by_moving_down(omega: Dist[int]) -> tuple[Number, Dist[int] | None] | None:
    if (table := _in_order(omega)) is None or len(table[0]) < 2:
        return None
    (head, *rest), total = table
    return ratio(head, total), with_table(dict(enumerate(rest)), total - head) if len(rest) > 1 else None


@shortcut(finite_breaks)
def by_remainders(omega: Dist[Any], labels: Sequence[Any] | None) -> tuple[Number, ...] | None:
    """Each break is its piece over all that is left before it."""
    if (table := _in_order(omega, labels)) is None:
        return None
    weights, total = table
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
