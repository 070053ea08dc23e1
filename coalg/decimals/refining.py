"""Reaching a number of digits: ask a route for ever tighter balls, and read answers off its enclosures."""

import math
from collections.abc import Callable, Mapping
from functools import cache
from operator import mul
from typing import Any

from coalg.decimals.routes import Enclosure, Route, ball_of, decimal, open_tie
from coalg.exact.balls import Ball, ball, precision, rising_precisions
from coalg.exact.errors import InvalidValueError, TooLargeError, UndecidedError
from coalg.exact.rational import Rational
from coalg.exact.real import Real
from coalg.kets.averages import in_line
from coalg.kets.distribution import Distribution
from coalg.kets.order import ordered
from coalg.kets.outcomes import by_value, find

_GUARD_BITS = 160
_BY_THE_TAIL = "; a look-up, cdf, quantile, or prob of a set, a range or comparisons has all its digits"


def _why(found: Enclosure) -> str:
    if found.lost >= 1:
        return ", since the condition is impossible, or too rare to be told from what is out of reach"
    return (
        f", since a mass of up to {found.lost.str(2, radius=False)} is out of reach" if found.lost > 0 else ""
    )


class Refiner:
    """The decimals of one route, to one number of digits. It keeps the enclosures that it has found."""

    def __init__(self, route: Route, digits: int) -> None:
        self.route, self.digits = route, digits
        self.bits = math.ceil(digits * math.log2(10)) + 1
        self.working_bits = self.bits + _GUARD_BITS
        self._known: dict[tuple[int, int], Enclosure] = {}

    def _real(self, x: Ball) -> Real:
        return Real.computed(lambda: x, digits=self.digits)

    def is_tight(self, x: Ball) -> bool:
        return bool(x.is_finite() and x.rad() * 10**self.digits <= x.abs_lower())

    def is_enough(self, x: Ball) -> bool:
        return self.is_tight(x) or bool(x.rad() * 100**self.digits <= 1)

    def shown(self, x: Any) -> Any:
        """An answer with each number in it as a decimal. The mean of a law of kets is a dict."""
        if isinstance(x, Mapping):
            return {key: self.shown(value) for key, value in x.items()}
        if isinstance(x, tuple):
            return tuple(map(self.shown, x))
        if isinstance(x, Distribution):
            return x.approximate(self.digits)
        if isinstance(x, Real):  # a function's floats may be too rough
            balls = map(x.ball, rising_precisions(self.working_bits, 64 * self.working_bits))
            if x.is_finite and not any(map(self.is_enough, balls)):
                raise UndecidedError(f"the answer is known only as {x}, short of {self.digits} digits")
        return decimal(x, self.digits)

    def by_formula(self, formula: Callable[[], Ball | None]) -> Real | None:
        for bits in (self.working_bits, 8 * self.working_bits):
            with precision(bits):
                if (x := formula()) is None or self.is_tight(x):
                    return None if x is None else self._real(x)
        return None

    def _refined(
        self, measure: Callable[[Enclosure], Ball], is_enough: Callable[[Ball], bool]
    ) -> tuple[Enclosure, Ball]:
        """An enclosure whose measure is enough, or else the best within reach; and that measure."""
        bits, depth = self.bits, 2 * self.bits + 10
        best: tuple[Enclosure, Ball] | None = None
        while bits <= 4 * self.bits and depth <= 64 * (2 * self.bits + 10):
            with precision(bits + _GUARD_BITS):
                try:
                    found = self._known.get((bits, depth)) or self.route.enclosure(bits, depth)
                except TooLargeError:
                    if best is None:
                        raise
                    break
                self._known[bits, depth], x = found, measure(found)
                if is_enough(x) or (best and best[0].lost < 1 and best[1].rad() < 2 * x.rad()):
                    return found, x
                best = found, x
                if found.lost >= 1 or x.rad() > 2 * measure(found._replace(lost=ball(0))).rad():
                    depth *= 4
                else:
                    bits *= 2
        assert best is not None
        return best

    def _enclosed(self, measure: Callable[[Enclosure], Ball], what: str | None = None) -> Real:
        found, x = self._refined(measure, self.is_tight)
        if self.is_enough(x):
            return self._real(x)
        what = what or f"the answer is known only as {x.str(self.digits)}, short of"
        advice = _BY_THE_TAIL if self.route.has_tail else ""
        if not found.lost >= 1:
            advice = f"; ask for fewer digits, or raise coalg.limits{advice}"
        raise UndecidedError(f"{what} {self.digits} digits{_why(found)}{advice}")

    def chance(self, x: Any) -> Real:
        def measure(found: Enclosure) -> Ball:
            chance = find(found.chances, x)
            outcomes = self.route.outcomes() if chance is None else None
            if outcomes is not None and by_value(x) not in map(by_value, outcomes):
                return ball(0)
            return found.slack() if chance is None else self._whole(chance, found)

        return self._enclosed(measure)

    def _whole(self, chance: Ball, found: Enclosure) -> Ball:
        return chance if self.route.lists_whole_chances else chance + found.slack()

    def validity(self, chance: Callable[[Any], Any]) -> Real:
        """The mean of a function that lies from 0 to 1."""

        @cache
        def is_impossible() -> bool:
            outcomes = self.route.outcomes()
            return outcomes is not None and not any(map(chance, outcomes))

        def measure(found: Enclosure) -> Ball:
            values = ((p, chance(x)) for x, p in found.chances.items())
            total = sum((p if value == 1 else p * ball_of(value) for p, value in values if value), ball(0))
            return total if total.is_zero() and is_impossible() else total + found.slack()

        return self._enclosed(measure)

    def expectation(self, value: Callable[[Any], Any], bound: Any) -> Real:
        """The mean of a function. It needs a bound on its size, unless the route has its `outcomes`."""

        @cache
        def largest() -> Ball:
            if bound is not None:
                return ball_of(bound)
            if (outcomes := self.route.outcomes()) is None:
                raise UndecidedError(
                    "this expectation has no closed form, and may be infinite: far outcomes could carry any "
                    "share of it; give a bound on its values, as in expect(f, bound=1) or mean(bound=100)"
                )
            return max(ball_of(value(x)).abs_upper() for x in outcomes)

        def measure(found: Enclosure) -> Ball:
            values = [ball_of(value(x)) for x in found.chances]
            if bound is not None and any(abs(y) > largest() for y in values):
                raise InvalidValueError(f"a value here is larger than the bound, {bound!r}")
            rest = found.lost if found.lost.is_zero() else found.lost * largest()
            return sum(map(mul, found.chances.values(), values), rest.union(-rest))

        return self._enclosed(measure)

    def first_reaching(self, level: Rational, exactly: Callable[[Any], bool]) -> Any:
        """The first outcome whose cdf reaches a level. A tie is put to `exactly`, which says if one does."""
        reached: list[Any] = []

        def measure(found: Enclosure) -> Ball:
            """That cdf, less the level."""
            gap, reached[:] = found.slack() - ball_of(level), []
            for x in in_line(found.chances):
                if not gap < 0 and (reached or not gap.is_zero()):  # the level 0 starts at 0
                    break
                gap, reached[:] = gap + found.chances[x], [x]
            return gap

        def is_tie(gap: Ball) -> bool:
            return bool(reached and gap.rad() * 2**60 < ball_of(min(level, 1 - level)))

        found, gap = self._refined(measure, lambda gap: gap > 0 or (is_tie(gap) and exactly(reached[0])))
        if reached and (gap > 0 or exactly(reached[0])):
            return reached[0]
        if is_tie(gap):
            raise open_tie(reached[0], level)
        if level in (0, 1):
            end = "greatest" if level else "least"
            raise UndecidedError(
                f"the level {level!r} asks for the {end} outcome, and none is found to be that"
            )
        raise UndecidedError(f"no outcome is shown to be the first to reach the level {level!r}{_why(found)}")

    def likely(self) -> dict[Any, Real]:
        """The chances of outcomes that leave less than 10^-digits to the others."""
        kept: dict[Any, Ball] = {}

        def measure(found: Enclosure) -> Ball:
            """A ball around 1 that is as wide as the widest of the chances, for its size."""
            left, rare = found.lost * 10**self.digits, set()
            for x in sorted(found.chances, key=lambda x: found.chances[x].mid()):
                if not (left := left + found.chances[x] * 10**self.digits) < 1:
                    break
                rare.add(x)
            kept.clear()
            kept.update({x: self._whole(p, found) for x, p in found.chances.items() if x not in rare})
            width = max([found.lost.upper(), *[(p.rad() / p.abs_lower()).upper() for p in kept.values()]])
            return 1 + (width * ball(101, 100)).union(-width * ball(101, 100))

        self._enclosed(measure, "the likely outcomes cannot be listed to")
        return {x: self._real(kept[x]) for x in ordered(kept)}
