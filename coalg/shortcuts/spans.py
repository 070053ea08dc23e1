"""A long stretch of a stream that follows formulas, multiplied or added up without reading its terms."""

from collections import Counter, defaultdict
from itertools import pairwise
from typing import Any

from coalg.exact import integers, ring
from coalg.exact.limits import check_size
from coalg.exact.rational import Rational
from coalg.exact.real_roots import dense
from coalg.exact.switch import shortcut
from coalg.exact.symbolic import Number, provisos_of, ratio, split, variables_in
from coalg.streams.shapes import INDEX
from coalg.streams.sources import Folded
from coalg.streams.stream import shape_of

_LONG = 200
"""Terms for each formula from which the algebra pays."""
_DEGREE = 40
_FAR = "reading this far along a stream"


def _product(formula: Number, places: range) -> Number:
    """The product of a rational function that is not 0 at any of these places.

    A linear factor runs through an arithmetic progression, and where two overlap they cancel.
    """
    from flint import fmpz_poly

    count, at = integers.count_of(places), fmpz_poly([places.start, places.step])
    ends: dict[tuple[int, int], Counter[int]] = defaultdict(Counter)
    powers: list[tuple[int, int]] = []
    units: list[int] = []
    for part, sign in zip(split(formula), (1, -1), strict=True):
        polynomial: Any = fmpz_poly(dense(part))
        unit, factors = polynomial(at).factor()
        units.append(int(unit))
        for factor, times in factors:
            if factor.degree() == 1:
                first, step = int(factor[0]), int(factor[1])
                ends[step, first % step].update({first: sign * times, first + count * step: -sign * times})
            else:
                check_size(_FAR, count)
                powers.append((integers.product([int(factor(k)) for k in range(count)]), sign * times))
    for (step, _), changes in ends.items():
        times = 0
        for first, stop in pairwise(sorted(changes)):
            if times := times + changes[first]:
                check_size(_FAR, (stop - first) // step)
                powers.append((integers.product(range(first, stop, step)), times))
    top = integers.product([integers.power(x, k) for x, k in powers if k > 0])
    bottom = integers.product([integers.power(x, -k) for x, k in powers if k < 0])
    return ratio(top if bottom > 0 else -top, abs(bottom)) * Rational(*units) ** count


def _sum(formula: Number, places: range) -> Number:
    """The sum of a polynomial, by Newton's forward differences."""
    top, bottom = split(formula)
    terms = list(enumerate(dense(top)))
    values = [sum(c * (places.start + k * places.step) ** i for i, c in terms) for k, _ in terms]
    total = 0
    for k, _ in terms:
        total += values[0] * integers.choose(integers.count_of(places), k + 1)
        values = [b - a for a, b in pairwise(values)]
    return ratio(total, bottom)


@shortcut(Folded.span)
def by_its_formulas(folded: Folded, low: int, high: int) -> Number | None:
    terms = folded.terms
    if high - low <= _LONG or not (shape := shape_of(terms)):
        return None
    start, period, known = max(low, shape.start), len(shape.formulas), (*shape.formulas, *shape.guards)
    if high - start <= _LONG * period or not variables_in(*known) <= {INDEX}:
        return None
    if any(map(provisos_of, known)) or any(len(dense(x)) > _DEGREE for r in known for x in split(r)):
        return None
    if folded.is_sum and not all(type(split(r)[1]) is int for r in shape.formulas):
        return None
    # A term can be refused, or be 0, only if one at a landmark is.
    marks = {*shape.landmarks([]), *range(start, start + period)}
    seen = [terms[i] for i in sorted({*range(low, start), *marks}) if low <= i < high]
    if set(map(type, seen)) != {Rational}:
        return None
    if not (folded.is_sum or all(seen)):
        return Rational(0)
    one, together = (_sum, ring.add_all) if folded.is_sum else (_product, ring.multiply_all)
    classes = [one(shape.formulas[i % period], range(i, high, period)) for i in range(start, start + period)]
    return together([*seen[: start - low], *classes])
