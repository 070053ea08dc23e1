"""Cramer's rule by expansion in minors, for equations in many symbols.

Elimination multiplies long polynomials together, and then divides most of the product away. This only ever
multiplies a minor by one coefficient. But the minors may be too many, so they are counted first.
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from coalg.chains.arithmetic import Quotient
from coalg.chains.elimination import CONSTANT, Equation, checked_pivot
from coalg.exact.integers import capped_choose
from coalg.exact.limits import check_size
from coalg.exact.polynomial import Poly, Ring, variables_of


class _Row(NamedTuple):
    """An equation whose columns are bits, so that a minor is named by the sum of its columns."""

    entries: dict[int, Ring]
    over: int
    """The columns that no later equation has."""


def _in_order(equations: dict[int, Equation], bit: dict[int, int]) -> list[_Row]:
    """Each next equation is the one that brings the fewest new columns."""
    rest = [{bit[j]: x for j, x in row.items()} for row in equations.values()]
    rows, seen, every = [], set[int](), sum(bit.values())
    while rest:
        row = rest.pop(min(range(len(rest)), key=lambda k: len(rest[k].keys() - seen)))
        seen.update(row)
        rows.append(_Row(row, every - sum(set().union(*rest))))
    return rows


def _extensions(used: int, row: _Row, spare: int) -> Iterator[int]:
    """The columns that may join a minor. In the end it lacks just one, which is among the `spare`."""
    for column in row.entries:
        lacking = row.over & ~(used | column)
        if not used & column and lacking.bit_count() <= 1 and not lacking & ~spare:
            yield column


def _most_products(equations: dict[int, Equation]) -> float:
    """How many products of a minor and a coefficient would cost about as much as elimination."""
    entries = [x for row in equations.values() for x in row.values()]
    polynomials = [x for x in entries if isinstance(x, Poly)]
    symbols, size = len(variables_of(*polynomials)), len(equations)
    if symbols < 3 or not 4 < size <= 200:
        return 0
    # Elimination would multiply by minors of about half the order, in place of coefficients.
    degree = size * sum(int(x.raw.total_degree()) for x in polynomials) // (2 * len(entries))
    longer = capped_choose(degree + symbols, symbols) * len(polynomials) / sum(map(len, polynomials))
    return min(size**2 * longer / 2, 300_000)


def by_minors(
    equations: dict[int, Equation], wanted: Collection[int]
) -> tuple[dict[int, Quotient], Ring] | None:
    """These unknowns, and the determinant; or None if elimination is estimated to cost less."""
    if not (most := _most_products(equations)):
        return None
    place = {j: k for k, j in enumerate([CONSTANT, *equations])}
    bit = {j: 1 << k for j, k in place.items()}
    rows, spare, names = _in_order(equations, bit), sum(bit[j] for j in {CONSTANT, *wanted}), [0]
    levels = []
    for row in rows:
        levels.append([(used, column) for used in names for column in _extensions(used, row, spare)])
        names = list({used | column for used, column in levels[-1]})
        if (most := most - len(levels[-1])) < 0:
            return None
    every = sum(bit.values())
    useful = {every - column for column in bit.values()}
    for level in reversed(levels):
        level[:] = [(used, column) for used, column in level if used | column in useful]
        useful = {used for used, _ in level}
    minors: dict[int, Ring] = {0: 1}
    for row, level in zip(rows, levels, strict=True):
        larger: dict[int, Ring] = {}
        for used, column in level:
            entry = -row.entries[column] if (used // column).bit_count() % 2 else row.entries[column]
            term = minors[used] * entry
            larger[used | column] = larger[used | column] + term if used | column in larger else term
        minors = larger
        check_size("these minors", sum(len(x) for x in minors.values() if isinstance(x, Poly)) // 10)
    determinant = checked_pivot(minors.get(every - 1, 0))
    return {i: ((-1) ** place[i] * minors.get(every - bit[i], 0), determinant) for i in wanted}, determinant
