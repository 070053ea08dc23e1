"""Tables in which each weight is the last times a small ratio: the binomial, and any formula of its kind."""

import math
import sys
from collections.abc import Callable
from typing import Any

from coalg.exact import ring
from coalg.exact.inputs import probability
from coalg.exact.integers import choose, power
from coalg.exact.limits import check_size
from coalg.exact.plain_numbers import Plain
from coalg.exact.polynomial import Poly, Ring, is_zero
from coalg.exact.rational import Rational
from coalg.exact.switch import as_defined, shortcut
from coalg.exact.symbolic import exact, ratio
from coalg.kets.dist import Dist, dirac
from coalg.kets.formula import Formula, tabulated
from coalg.kets.sets import Span
from coalg.kets.tables import Table
from coalg.models.multisets.draws import binomial_law
from coalg.prover.core.run import current_run
from coalg.shortcuts.families import Hits, in_family
from coalg.shortcuts.formulas import accepted, with_kernel
from coalg.shortcuts.ratios import ratios_of

_FEW = 40
"""Below this many values, finding their ratio takes longer than computing each."""


def by_ratios(f: Callable[[Any], Any], points: range, what: str) -> tuple[list[int], int] | None:
    """The values of f as integers over one total, if it has a ratio of neighbours."""
    if len(points) < _FEW or current_run() or (found := ratios_of(f, points)) is None:
        return None
    if type(first := exact(f(points[0]))) is not Rational:
        return None
    term, total = first.numerator, first.denominator
    terms, scales, bits = [term], {}, total.bit_length()
    for i, (up, down) in enumerate(zip(*found, strict=True)):
        if i % 256 == 0:
            check_size(what, len(points), max(bits, term.bit_length()))
        term, rest = divmod(term * up, down)
        if rest:  # the total must grow, and the earlier terms with it
            scale = scales[i] = abs(down) // math.gcd(rest, down)
            term, bits = term * scale + rest * scale // down, bits + scale.bit_length()
        terms.append(term)
    scale = 1
    for i in range(max(scales, default=-1), -1, -1):
        scale *= scales.get(i, 1)
        terms[i] *= scale
    # A function may treat an unknown and an int differently, as `1 / k` does.
    return (terms, total * scale) if ratio(terms[-1], total * scale) == exact(f(points[-1])) else None


def values_of(f: Callable[[Any], Any], points: range, what: str) -> tuple[list[Any], Ring]:
    """The values of f as ring elements over one total."""
    found = by_ratios(f, points, what)
    return found or ring.over_common_total(ring.within_limits(what, (exact(f(k)) for k in points)))


@shortcut(tabulated)
def on_a_range(formula: Formula) -> Table | None:
    span, what = formula.outcomes, f"the table of {formula.name}"
    if not isinstance(span, Span) or type(span.low) is not int or type(span.high) is not int:
        return None
    check_size(what, span.how_many())
    found = by_ratios(formula.chance, points := range(span.low, span.high + 1), what)
    return found and accepted(formula, (dict(zip(points, found[0], strict=True)), found[1]))


def binomial_terms(n: int, a: int, b: int) -> list[int]:
    """C(n, k) a^k b^(n-k) for k = 0..n, for positive a and b."""
    term = power(b, n)
    terms = [term]
    # Two neighbours are multiples of one number, so one long division serves both. That gains as long as
    # the divisor stays within one of Python's digits.
    for k in range(1, min(n, math.isqrt(1 << sys.int_info.bits_per_digit) // b), 2):
        common = math.gcd(up := (n - k) * a, down := (k + 1) * b)
        down //= common
        part = term * ((n - k + 1) * a) // (k * b * down)
        term = part * (up // common)
        terms += (part * down, term)
    for k in range(len(terms), n + 1):
        term = term * ((n - k + 1) * a) // (k * b)
        terms.append(term)
    return terms


def _binomial_table(n: int, a: Ring, b: Ring) -> Table:
    what = "this binomial table"
    if isinstance(a, int) and isinstance(b, int):
        check_size(what, n + 1, n * (a + b - 1).bit_length())
        return dict(enumerate(binomial_terms(n, a, b))), power(a + b, n)
    dense = any(isinstance(x, Poly) and len(x) > 1 for x in (a, b))
    check_size(what, (n + 1) * (n + 2) // 2 if dense else n + 1, 2 * n)
    hits, misses = ring.risings(a, n, 0), ring.risings(b, n, 0)
    return {k: hits[k] * misses[n - k] * choose(n, k) for k in range(n + 1)}, ring.rising(a + b, n, 0)


@shortcut(binomial_law)
def binomial(n: int, chance: Plain) -> Dist[int] | None:
    if type(n) is not int:
        return None
    (top,), bottom = ring.over_common_total([r := probability(chance)])
    if type(r) is Rational and (is_zero(top) or top == bottom):
        return dirac(n if top else 0)
    law = with_kernel(as_defined(binomial_law)(n, r), lambda: _binomial_table(n, top, bottom - top))
    return in_family(law, Hits(n, top, bottom - top, 0))
