"""The routes of the laws that `map`, `bind` and `given` make, from the routes of their parts."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

from coalg.decimals.routes import Enclosure, Listed, Route, ball_of
from coalg.exact.balls import ball
from coalg.exact.errors import InvalidValueError
from coalg.exact.limits import check_size
from coalg.kets.averages import observer
from coalg.kets.derived import Conditioned, Derived, impossible, row_of
from coalg.kets.outcomes import tally
from coalg.shortcuts.progress import progress


class Mapped(Route):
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


class Given(Route):
    law: Conditioned[Any]

    def __init__(self, law: Conditioned[Any], base: Route) -> None:
        super().__init__(law)
        self.base, self.is_exact, self.has_outcomes = base, base.is_exact, base.has_outcomes

    @cached_property
    def _largest(self) -> Any:
        """The likelihood's greatest value. Where the outcomes cannot be listed, it is to be at most 1."""
        outcomes = self.base.outcomes()
        return 1 if outcomes is None else max(map(self.law.likelihood, outcomes))

    def enclosure(self, bits: int, depth: int) -> Enclosure:
        chances, lost = self.base.enclosure(bits + 2, depth)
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
        found = self.base.outcomes()
        return None if found is None else filter(self.law.likelihood, found)

    def expect(self, f: Callable[[Any], Any] | None) -> Any:
        value, likelihood = observer(f), self.law.likelihood
        if (evidence := self.base.expect(likelihood)) is None:
            return None
        top = self.base.expect(lambda x: weight * value(x) if (weight := likelihood(x)) != 0 else 0)
        return None if top is None or evidence == 0 else top / evidence


class Mixed(Route):
    def __init__(self, law: Derived[Any], base: Route, route_of: Callable[[Any], Route]) -> None:
        super().__init__(law)
        self.base = base
        self.row: Callable[[Any], Route] = lambda x: route_of(row_of(law.argument, x))
        self.is_exact, self.has_outcomes = not base.has_outcomes, base.has_outcomes

    def enclosure(self, bits: int, depth: int) -> Enclosure:
        chances, lost = self.base.enclosure(bits + 1, depth + 1)
        found: dict[Any, Any] = {}
        with progress("mixing", len(chances)) as done:
            for i, (x, p) in enumerate(chances.items(), 1):
                row = self.row(x).enclosure(bits + 1, depth + 1)
                for y, q in row.chances.items():
                    found[y] = found[y] + p * q if y in found else p * q
                lost += p * row.lost
                check_size("this mixture", len(found))
                done(i)
        return Enclosure(tally(list(found), found.values()), lost.upper())

    def outcomes(self) -> Iterable[Any] | None:
        if not isinstance(self.base, Listed):
            return None
        rows = [self.row(x).outcomes() for x in self.base.outcomes()]
        return None if None in rows else (y for row in rows for y in row or ())

    def expect(self, f: Callable[[Any], Any] | None) -> Any:
        if not isinstance(self.base, Listed):
            return None
        rows = {x: self.row(x) for x in self.base.outcomes()}
        means = {x: row.exact.expect(f) if row.is_exact else row.expect(f) for x, row in rows.items()}
        return (
            None if any(mean is None for mean in means.values()) else self.base.law.expect(means.__getitem__)
        )
