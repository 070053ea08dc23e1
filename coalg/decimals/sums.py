"""Long sums of whole numbers, and generations, by products of generating functions in fixed point.

Every chance is rounded down, so the law is what is kept plus the mass by which that falls short of 1.
Chances that round to 0 are dropped, which leaves only the bulk to multiply.
"""

import math
from collections.abc import Callable
from functools import cache, reduce
from typing import Any, NamedTuple

from coalg.decimals.routes import Enclosure, Route, ball_of
from coalg.exact.balls import Ball, ball, precision
from coalg.exact.limits import check_size
from coalg.exact.rational import Rational
from coalg.kets.dist import Dist
from coalg.shortcuts.families import Generation, Sum
from coalg.shortcuts.moments import mean
from coalg.shortcuts.postponed import unless_large
from coalg.shortcuts.progress import progress
from coalg.shortcuts.totals import ends_of

_WHAT = "the likely outcomes of this sum"
_PASSES = 10
"""So many terms of a generation count as one entry of a table, as they are not kept."""
_GUARD = 24
"""Bits for the roundings of one product, of which there is one for each outcome."""


class _Bulk(NamedTuple):
    """Lower bounds on the chances of `low`, `low` + 1, ..., as whole multiples of 2^-`places`."""

    low: int
    terms: Any
    places: int

    def times(self, other: "_Bulk") -> "_Bulk":
        check_size(_WHAT, len(self.terms) + len(other.terms), 2 * self.places)
        return _rounded(self.low + other.low, self.terms * other.terms, self.places)

    def power(self, n: int) -> "_Bulk":
        found = self if n else _certain(0, self.places)
        for digit in f"{n:b}"[1:]:
            found = found.times(found)
            found = found.times(self) if digit == "1" else found
        return found


def _rounded(low: int, product: Any, places: int) -> _Bulk:
    """From a polynomial with twice the places."""
    from flint import fmpz_poly

    terms = [c >> places for c in product.coeffs()]
    first = next((i for i, c in enumerate(terms) if c), 0)
    return _Bulk(low + first, fmpz_poly(terms[first:]), places)


def _certain(k: int, places: int) -> _Bulk:
    from flint import fmpz_poly

    return _Bulk(k, fmpz_poly([1 << places]), places)


def _below(chance: Ball, places: int) -> Any:
    return max((chance * 2**places).lower().floor().unique_fmpz(), 0)


def _bulk_of(route: Route, places: int) -> _Bulk:
    from flint import fmpz_poly

    chances = route.enclosure(places, places).chances
    kept = {int(k): c for k, p in chances.items() if (c := _below(p, places))}
    check_size(_WHAT, max(kept) - (low := min(kept)), places)
    return _Bulk(low, fmpz_poly([kept.get(k, 0) for k in range(low, max(kept) + 1)]), places)


def _generation(family: Generation, places: int) -> _Bulk:
    """Each child of the first individual has one generation fewer."""
    shares = {k: _below(ball_of(p), places) for k, p in family.model.offspring.items()}
    found, work = _certain(1, places), 0
    with progress("adding generations", family.steps) as done:
        for step in range(family.steps):
            work += (width := len(found.terms) + 20)
            check_size(_WHAT, (work + width * (family.steps - step)) // _PASSES)
            parts = [(found.power(k), share) for k, share in shares.items()]
            low = min(part.low for part, _ in parts)
            check_size(_WHAT, max(part.low for part, _ in parts) - low, places)
            mixed = sum(part.terms.left_shift(part.low - low) * share for part, share in parts)
            found = _rounded(low, mixed, places)
            done(step)
    return found


class Totals(Route):
    """The route of a sum or a generation whose table is put off."""

    is_exact = False

    def __init__(
        self,
        law: Dist[int],
        family: Sum | Generation,
        ends: tuple[int, int | None],
        route_of: Callable[[Any], Route],
    ) -> None:
        super().__init__(law)
        self.family, self.ends, self.route_of = family, ends, route_of
        self._to_depth = cache(self._enclosure)
        self.reaches_its_ends = isinstance(family, Sum) and all(
            route_of(part).ends in (None, ends_of(part)) for part, _ in family.parts
        )

    def enclosure(self, bits: int, depth: int) -> Enclosure:
        # The work grows faster than the depth, so a far tail is left as a bound.
        return self._to_depth(min(depth, 10 * bits + 100))

    def _enclosure(self, depth: int) -> Enclosure:
        family = self.family
        if isinstance(variance := unless_large(self.law.variance), Rational):
            check_size(_WHAT, 12 * math.isqrt(int(variance)))
        copies = sum(n for _, n in family.parts) if isinstance(family, Sum) else family.steps << _GUARD
        places = depth + copies.bit_length() + _GUARD
        with precision(places + _GUARD):
            if isinstance(family, Sum):
                powers = (_bulk_of(self.route_of(part), places).power(n) for part, n in family.parts)
                found = reduce(_Bulk.times, powers)
            else:
                found = _generation(family, places)
            unit = ball(2) ** -places
            chances = {k: unit * c for k, c in enumerate(found.terms.coeffs(), found.low) if c}
            return Enclosure(chances, (unit * ((1 << places) - found.terms(1))).upper())

    def chance(self, x: Any) -> Ball | None:
        found = unless_large(lambda: self.law[x])
        return None if found is None else ball_of(found)

    def expect(self, f: Callable[[Any], Any] | None) -> Any:
        return mean(self.law, f)
