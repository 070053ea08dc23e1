"""The routes of the laws that `map`, `bind` and `given` make, from the routes of their parts."""

from collections.abc import Callable, Iterable
from functools import cached_property
from math import inf
from typing import Any

from coalg.decimals.routes import Enclosure, Listed, Route, ball_of, least_with
from coalg.decimals.unknowns import Shared, never_falls, steps_of
from coalg.exact.balls import Ball, ball
from coalg.exact.errors import InvalidValueError, UndecidedError
from coalg.exact.limits import check_size, fits
from coalg.exact.rational import Rational
from coalg.kets.averages import observer
from coalg.kets.derived import Conditioned, Derived, impossible, row_of
from coalg.kets.distribution import Distribution
from coalg.kets.outcomes import by_value, distinct, tally
from coalg.shortcuts.progress import progress

_FEW = 1000


class _Made(Route):
    base: Route

    @property
    def has_tail(self) -> bool:
        return self.base.has_tail

    def quantile(self, level: Rational, digits: int) -> Any:
        if not self.has_tail or not self.is_on_naturals:
            return None

        def cdf(k: int) -> Any:
            if (found := self.validity(lambda x: x <= k)) is None:
                raise UndecidedError("this law's cdf has no closed form that could be found")
            return found

        return least_with(cdf, level, self.law.cdf)


class Mapped(_Made):
    def __init__(self, law: Derived[Any], base: Route) -> None:
        super().__init__(law)
        self.base, self.f = base, law.argument
        self.is_exact, self.has_outcomes = base.is_exact, base.has_outcomes

    def enclosure(self, bits: int, depth: int) -> Enclosure:
        chances, lost = self.base.enclosure(bits, depth)
        return Enclosure(tally([self.f(x) for x in chances], chances.values()), lost)

    def outcomes(self) -> Iterable[Any] | None:
        found = self.base.outcomes()
        return None if found is None else map(self.f, found)

    def expect(self, f: Callable[[Any], Any] | None) -> Any:
        value = observer(f)
        return self.base.expect(lambda x: value(self.f(x)))

    def validity(self, f: Callable[[Any], Any]) -> Any:
        return self.base.validity(lambda x: f(self.f(x)))

    def end(self, side: int) -> Any:
        k = self.base.end(side)
        return self.f(k) if k is not None and self.base.is_on_naturals and never_falls(self.f) else None

    def quantile(self, level: Rational, digits: int) -> Any:
        if not (self.has_tail and self.base.is_on_naturals and never_falls(self.f)):
            return None
        found = self.base.quantile(level, digits)
        return None if found is None else self.f(found)


class Given(_Made):
    law: Conditioned[Any]

    def __init__(self, law: Conditioned[Any], base: Route) -> None:
        super().__init__(law)
        self.base, self.is_exact, self.has_outcomes = base, base.is_exact, base.has_outcomes
        self.lists_whole_chances = base.lists_whole_chances

    @cached_property
    def _evidence(self) -> Any:
        found = self.base.validity(self.law.likelihood)
        if isinstance(found, Rational) and found == 0:
            raise impossible()
        return found

    @property
    def has_tail(self) -> bool:
        return self.base.has_tail and self._evidence is not None

    def validity(self, f: Callable[[Any], Any]) -> Any:
        if self._evidence is None:
            return None
        top = self.base.validity(self._weighed(f))
        return None if top is None else top / self._evidence

    def _weighed(self, f: Callable[[Any], Any]) -> Callable[[Any], Any]:
        return lambda x: weight * f(x) if (weight := self.law.likelihood(x)) != 0 else 0

    @property
    def is_on_naturals(self) -> bool:
        return self.base.is_on_naturals

    @cached_property
    def _stretches(self) -> list[tuple[int, int | None]] | None:
        """The first and last outcome of each stretch that the condition allows, if it is seen to have few."""
        steps = steps_of(self.law.likelihood) if not self.is_exact and self.is_on_naturals else None
        if steps is None:
            return None
        first, last = self.base.ends or (0, None)
        found = [
            (max(low, first), last if high is None else high - 1 if last is None else min(high - 1, last))
            for low, high, _ in steps
        ]
        if not (found := [(low, high) for low, high in found if high is None or low <= high]):
            raise impossible()
        return found

    def end(self, side: int) -> int | None:
        if self._stretches is not None:
            k = self._stretches[-side][side]
        else:
            listed = self.base.outcomes() if self.base.ends else None
            k = (min, max)[side](filter(self.law.likelihood, listed or ()), default=None)
        if k is None or (self.base.ends and self.base.end(1) is not None):  # such a law has no gaps
            return k
        return k if ((p := self.base.chance(k)) is not None and p > 0) else None

    def _allowed(self, few: Callable[[float], bool]) -> list[int] | None:
        stretches = self._stretches
        if stretches is None or not few(
            sum(inf if high is None else high + 1 - low for low, high in stretches)
        ):
            return None
        return [k for low, high in stretches for k in range(low, (high or 0) + 1)]

    @cached_property
    def _possible(self) -> list[Any] | None:
        """The outcomes that the condition allows, if it is seen to allow only a few."""
        event = self.law.argument
        if isinstance(event, set | frozenset | list | dict) and len(event) <= _FEW:
            return [x for x in distinct(event, "an event") if self.law.likelihood(x)]
        return self._allowed(lambda count: count <= _FEW)

    def _by_stretches(self, bits: int, depth: int) -> Enclosure | None:
        chances, lost = dict[Any, Ball](), ball(0)
        for low, high in self._stretches or ():
            if (part := self.base.between(low, high, bits, depth)) is None:
                return None
            chances, lost = chances | part.chances, lost + part.lost
        return None if self._stretches is None else Enclosure(chances, lost)

    def _one_by_one(self) -> Enclosure | None:
        """The base's chances of those outcomes, however rare they are, if it has them by formula."""
        chances = {}
        for x in self._possible or ():
            p = self.base.chance(x)
            if p is None and self.base.has_tail:
                p = self.base.validity(lambda y, x=x: by_value(y) == by_value(x))  # type: ignore[misc]
                p = None if p is None else ball_of(p)
            if p is None or not (p > 0 or p.is_zero()):
                return None
            if p > 0:
                chances[x] = p
        return None if self._possible is None else Enclosure(chances, ball(0))

    @cached_property
    def _largest(self) -> Any:
        """The likelihood's greatest value. Where the outcomes cannot be listed, it is to be at most 1."""
        outcomes = self.base.outcomes()
        return 1 if outcomes is None else max(map(self.law.likelihood, outcomes))

    def enclosure(self, bits: int, depth: int) -> Enclosure:
        chances, lost = (
            self._one_by_one() or self._by_stretches(bits + 2, depth) or self.base.enclosure(bits + 2, depth)
        )
        values = {x: value for x in chances if (value := self.law.likelihood(x))}
        if not lost.is_zero():
            lost = lost * ball_of(self._largest)
            if any(value > self._largest for value in values.values()):
                raise InvalidValueError(
                    "on a law too large to list, a likelihood must not pass 1; scale it down"
                )
        if not values and lost.is_zero():
            raise impossible()
        found = Enclosure({x: chances[x] * ball_of(value) for x, value in values.items()}, lost)
        if not (evidence := found.total() + found.slack()) > 2 * lost:
            return Enclosure({}, ball(1))
        return Enclosure({x: p / evidence for x, p in found.chances.items()}, (lost / evidence).upper())

    def outcomes(self) -> Iterable[Any] | None:
        found = (self._allowed(fits) or self.base.outcomes()) if self._possible is None else self._possible
        return None if found is None else filter(self.law.likelihood, found)

    def expect(self, f: Callable[[Any], Any] | None) -> Any:
        if (evidence := self.base.expect(self.law.likelihood)) is None:
            return None
        top = self.base.expect(self._weighed(observer(f)))
        return None if top is None or evidence == 0 else top / evidence


class Mixed(_Made):
    def __init__(
        self,
        law: Distribution[Any],
        channel: Callable[[Any], Any],
        base: Route,
        route_of: Callable[[Any], Route],
    ) -> None:
        super().__init__(law)
        self.base = base
        self.row: Callable[[Any], Route] = lambda x: route_of(row_of(channel, x))
        self.is_exact, self.has_outcomes = not base.has_outcomes, base.has_outcomes

    def enclosure(self, bits: int, depth: int) -> Enclosure:
        chances, lost = self.base.enclosure(bits + 1, depth + 1)
        found: dict[Any, Any] = {}
        is_short, work = lost > ball(2) ** -(depth // 2), 0
        with progress("mixing", len(chances)) as done:
            for i, (x, p) in enumerate(chances.items(), 1):
                if is_short and not fits(work):  # a heavy tail has too many rows
                    lost += p
                    continue
                row = self.row(x).enclosure(bits + 1, depth + 1)
                work += len(row.chances)
                for y, q in row.chances.items():
                    found[y] = found[y] + p * q if y in found else p * q
                lost += p * row.lost
                check_size("this mixture", len(found))
                done(i)
        return Enclosure(tally(list(found), found.values()), lost.upper())

    def end(self, side: int) -> Any:
        inputs = self.base.outcomes() if isinstance(self.base, Listed) else ()
        ends = [self.row(x).end(side) for x in inputs]
        return (min, max)[side](ends) if {*map(type, ends)} == {int} else None

    def chance(self, x: Any) -> Ball | None:
        if not isinstance(self.base, Listed):
            return None
        terms = [(ball_of(p), self.row(y).chance(x)) for y, p in self.base.law.items()]
        return None if any(q is None for _, q in terms) else sum(p * q for p, q in terms)

    @cached_property
    def _tailed(self) -> dict[Any, Route]:
        """All the rows, if they are finitely many and one has a tail."""
        inputs = self.base.outcomes() if isinstance(self.base, Listed) else ()
        return {x: self.row(x) for x in inputs} if any(self.row(x).has_tail for x in inputs) else {}

    @property
    def has_tail(self) -> bool:
        return bool(self._tailed)

    @property
    def is_on_naturals(self) -> bool:
        return self.has_tail and all(row.is_on_naturals for row in self._tailed.values())

    def validity(self, f: Callable[[Any], Any]) -> Any:
        if not self.has_tail:
            return None
        shared = Shared(f)
        return self._mixed({x: row.validity(shared) for x, row in self._tailed.items()})

    def _mixed(self, means: dict[Any, Any]) -> Any:
        return None if any(y is None for y in means.values()) else self.base.law.expect(means.__getitem__)

    def outcomes(self) -> Iterable[Any] | None:
        if not isinstance(self.base, Listed):
            return None
        rows = [self.row(x).outcomes() for x in self.base.outcomes()]
        return None if None in rows else (y for row in rows for y in row or ())

    def expect(self, f: Callable[[Any], Any] | None) -> Any:
        if not isinstance(self.base, Listed):
            return None
        rows = {x: self.row(x) for x in self.base.outcomes()}
        return self._mixed(
            {x: row.exact.expect(f) if row.is_exact else row.expect(f) for x, row in rows.items()}
        )
