"""The up-down restaurant's skewer: its counts by generating functions, and its smallest compositions."""

from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import accumulate
from math import prod
from typing import Any

from coalg.decimals.routes import Enclosure, Route, ball_of, series_of_length
from coalg.decimals.unknowns import terms_of
from coalg.exact.balls import Ball, ball, precision
from coalg.exact.counting import factorial
from coalg.exact.errors import TooLargeError
from coalg.exact.inputs import whole_or_none
from coalg.exact.limits import check_size, current_limits
from coalg.exact.real import Real
from coalg.kets.averages import numeric, observer
from coalg.kets.distribution import Distribution
from coalg.kets.partitions import compositions_of
from coalg.models.partitions.updown import OTHER_WAYS, Skewer
from coalg.shortcuts.moments import in_basis
from coalg.shortcuts.progress import progress
from coalg.streams.infinite import InfiniteDist

_COMPOSITION_COST, _TERM_COST = 100, 20
"""The entries that a composition's sum over its cuts counts as, and a term of a series."""
_NEAR, _TIES = 2**13, 300


class _Pieces:
    """E x^count for the independent pieces of a skewer, as series in x or, `about` 1, in x - 1."""

    def __init__(self, law: Skewer, series: Callable[[list[Any]], Any], length: int, about: int) -> None:
        self.start, self.series, self.length, self.about = law.start, series, length, about
        self.a, self.t, self.y = map(ball_of, (law.restaurant.alpha, law.restaurant.theta, law.level))
        self.s, self.q, self.x = 1 / (1 + self.y), self.y / (1 + self.y), series([about, 1])

    def _spread(self, u: Ball, step: Ball) -> list[Ball]:
        """NB(u/step) with s^step for s, which is Poisson if the step is 0."""
        time = self.y.log1p()
        rate = time if step.is_zero() else abs((step * time * (1 if self.about else -1)).expm1()) / step
        first = ball(1) if self.about else self.s**u
        places = range(self.length - 1)
        return list(accumulate(places, lambda p, k: p * (u + k * step) * rate / (k + 1), initial=first))

    def _customers(self, u: Ball) -> Any:
        return self.series(self._spread(u, ball(1)))

    def _lineage(self) -> Any:
        """One customer of the start leaves none, or 1 + NB(1)."""
        return self.q + self.s * self.x * self._customers(ball(1))

    def customers(self) -> Any:
        return self._customers(self.t) * self._lineage() ** sum(self.start)

    def tables(self) -> Any:
        clade = self.x * self.series(self._spread(self.a, self.a))
        each = ((self.q**m + (1 - self.q**m) * clade) ** times for m, times in Counter(self.start).items())
        return prod(each, start=self.series(self._spread(self.t, self.a)))

    def _newcomers(self) -> list[Ball]:
        """The last to come whose tables last has the age z with the density theta (1 + z)^(-theta - 1).

        Its leftmost table then has 1 + NB(1 - alpha) customers, with 1/(1 + z) for s.
        """
        a, t, y, places = self.a, self.t, self.y, range(self.length)
        if self.about:
            ages = (y ** (k + 1) / (k + 1) * (-y).hypgeom_2f1(t + 1, k + 1, k + 2) for k in places)
            return [t * (1 - a).rising(k) / ball(k).fac() * age for k, age in enumerate(ages)]
        b = 1 + t - a
        fronts = accumulate(places[1:], lambda p, k: p * (k - a) / (b + k), initial=t / b)
        return [p * (1 - q) for p, q in zip(fronts, accumulate(self._spread(b, ball(1))), strict=True)]

    def leftmost(self) -> Any:
        lineage, before = self._lineage(), Counter[int]()
        for seated, m in zip(accumulate(self.start, initial=0), self.start, strict=False):
            before[m] += self.q**seated
        first = sum((p * (lineage**m - self.q**m) for m, p in before.items()), self.series([]))
        others = self.q ** sum(self.start) + first * self._customers(-self.a)
        return self.x * self.series(self._newcomers()) + self.s**self.t * others


class _Ties(Distribution[int]):
    """The exact answers that are worth asking for. A far one would take longer than any series."""

    def __init__(self, law: InfiniteDist) -> None:
        self.law = law

    def expect(self, f: Callable[[int], Any] | None = None) -> Any:
        self.unanswered("expectation")

    def cdf(self, k: Any) -> Any:
        return self.law.cdf(k) if numeric(k) < _TIES else self.unanswered("cdf")


class SkewerCount(Route):
    """The law that a skewer's method of this name gives."""

    is_exact, lists_whole_chances = False, True

    def __init__(self, law: InfiniteDist, skewer: Skewer, name: str) -> None:
        super().__init__(law)
        self.skewer, self.name, self.exact, self.ends = skewer, name, _Ties(law), (0, None)
        start, self.reaches_its_ends = skewer.start, skewer.level != 0
        self._power = {"customers": sum(start), "tables": len(start), "leftmost": max(start, default=0)}[name]
        """The highest power of a series that it takes."""

    def _terms(self, length: int, about: int = 0) -> list[Ball]:
        check_size(
            "the likely outcomes of this law", length * max(_TERM_COST, min(length, self._power) // 20)
        )
        with series_of_length(length) as series:
            found = getattr(_Pieces(self.skewer, series, length, about), self.name)()
            return [found[k] for k in range(length)]

    def enclosure(self, bits: int, depth: int) -> Enclosure:
        with precision(bits + 2 * depth + 64):
            _, mean, pairs = self._terms(3, about=1)
            # The tail falls about as a geometric one with this mean.
            spread = (
                min(float(2 * pairs / mean + 1 - mean), 1 + 2 * float(self.skewer.level)) if mean > 0 else 0
            )
            length = int(float(mean) + max(spread, 1) * depth / 2) + 2
            while not (left := ball(1) - sum(terms := self._terms(length))) < ball(2) ** -depth:
                length *= 2
            return Enclosure({k: p for k, p in enumerate(terms) if not p.is_zero()}, left.upper().max(0))

    def chance(self, x: Any) -> Ball | None:
        if (k := whole_or_none(x)) is None or k < 0:
            return ball(0)
        return self._terms(k + 1)[k] if k < _NEAR else None

    def cdf(self, k: int, bits: int) -> Ball | None:
        return sum(self._terms(k + 1)) if k < _NEAR else None

    def expect(self, f: Callable[[Any], Any] | None) -> Real | None:
        if (terms := terms_of(observer(f))) is None:
            return None
        basis = [c * factorial(r) for r, c in enumerate(in_basis(terms, int))]
        return Real.computed(
            lambda: sum(ball_of(c) * x for c, x in zip(basis, self._terms(len(basis), about=1), strict=True))
        )


class Compositions(Route):
    """There are 2^(n - 1) compositions of n, so this lists only skewers that have few customers."""

    law: Skewer
    is_exact, lists_whole_chances = False, True

    def __init__(self, law: Skewer) -> None:
        super().__init__(law)
        self._weight = cache(law.weight)

    def enclosure(self, bits: int, depth: int) -> Enclosure:
        most = (current_limits().outcomes // _COMPOSITION_COST).bit_length()
        customers = self.law.customers()
        lefts = [1 - p for p in accumulate(ball_of(customers[n]) for n in range(most))]
        if not lefts or not lefts[-1] < ball(2) ** -bits:
            raise TooLargeError(
                f"this needs the skewer's compositions, but the limit on outcomes lists those of under "
                f"{most} customers, which leave out too much; {OTHER_WAYS}"
            )
        last = next((n for n, left in enumerate(lefts) if left < ball(2) ** -depth), most - 1)
        scale, chances = ball_of(1 + self.law.level) ** -ball_of(self.law.restaurant.theta), {}
        with progress("listing compositions", 2**last) as done:
            for n in range(last + 1):
                chances.update({c: scale * ball_of(w) for c in compositions_of(n) if (w := self._weight(c))})
                done(2**n)
        return Enclosure(chances, lefts[last].upper().max(0))

    def chance(self, x: Any) -> Ball:
        return ball_of(self.law[x])
