"""`Approximation`: the questions of a law, answered in decimals."""

from __future__ import annotations

import math
from collections.abc import Callable, ItemsView, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache, cached_property
from operator import mul
from typing import Any, TypeVar

from coalg.decimals.choice import route_of
from coalg.decimals.routes import Enclosure, Route, Unlisted, ball_of, decimal
from coalg.exact.balls import Ball, ball, precision, rising_precisions
from coalg.exact.counting import choose
from coalg.exact.errors import InvalidValueError, TooLargeError, UndecidedError, brief
from coalg.exact.inputs import function, positive, probability, rational, sequence, whole
from coalg.exact.limits import check_size
from coalg.exact.plain_numbers import Plain
from coalg.exact.rational import Rational
from coalg.exact.real import Real
from coalg.kets.averages import Observable, at_most, in_line, numeric, observer
from coalg.kets.derived import Conditioned, Derived, Image, Mixture, chance_in
from coalg.kets.dist import Dist, formula_of
from coalg.kets.distribution import Distribution
from coalg.kets.order import ordered
from coalg.kets.outcomes import by_value, distinct, find
from coalg.kets.predicate import PredicateLike, as_function, truth
from coalg.stored import Recipe

K = TypeVar("K")
T = TypeVar("T")
_GUARD_BITS = 160
_OUT_OF_REACH = TooLargeError, UndecidedError


class Approximation(Distribution[K]):
    """What `law.approximate(digits)` gives: the same law, whose answers are of the type `Real`.

    An answer's relative error is proven to be at most 10^-digits, and it prints only digits that are certain.
    One below 10^-digits in size may instead be known only to within 10^-(2 digits). A quantile is exact.

    >>> from coalg import binomial
    >>> heads = binomial(10**6)("1/2").approximate(digits=6)
    >>> heads[500_000], heads.cdf(499_000), heads.quantile("99%")
    (0.000797884, 0.0228041, 501163)
    """

    def __init__(self, route: Route, digits: Plain) -> None:
        self.route, self.digits = route, whole(digits, "digits", 1)
        check_size("this precision", 20 * self.digits)
        self._bits = math.ceil(self.digits * math.log2(10)) + 1
        self._known: dict[tuple[int, int], Enclosure] = {}

    @property
    def law(self) -> Distribution[K]:
        """The exact law."""
        return self.route.law  # type: ignore[no-any-return]

    # Reaching the digits

    def _shown(self, x: Any) -> Any:
        """An answer with each number in it as a decimal. The mean of a law of kets is a dict."""
        if isinstance(x, Mapping):
            return {key: self._shown(value) for key, value in x.items()}
        if isinstance(x, tuple):
            return tuple(map(self._shown, x))
        if isinstance(x, Distribution):
            return x.approximate(self.digits)
        if isinstance(x, Real):  # a function's floats may be too rough
            balls = map(x.ball, rising_precisions(self._bits + _GUARD_BITS, 64 * (self._bits + _GUARD_BITS)))
            if x.is_finite and not any(map(self._is_enough, balls)):
                raise UndecidedError(f"the answer is known only as {x}, short of {self.digits} digits")
        return decimal(x, self.digits)

    def _real(self, x: Ball) -> Real:
        return Real.computed(lambda: x, digits=self.digits)

    def _is_tight(self, x: Ball) -> bool:
        return bool(x.is_finite() and x.rad() * 10**self.digits <= x.abs_lower())

    def _is_enough(self, x: Ball) -> bool:
        return self._is_tight(x) or bool(x.rad() * 100**self.digits <= 1)

    def _by_formula(self, formula: Callable[[], Ball | None]) -> Real | None:
        for bits in (self._bits + _GUARD_BITS, 8 * (self._bits + _GUARD_BITS)):
            with precision(bits):
                if (x := formula()) is None or self._is_tight(x):
                    return None if x is None else self._real(x)
        return None

    def _refined(
        self, measure: Callable[[Enclosure], Ball], is_enough: Callable[[Ball], bool]
    ) -> tuple[Enclosure, Ball]:
        """An enclosure whose measure is enough, or else the best within reach; and that measure."""
        bits, depth = self._bits, 2 * self._bits + 10
        best: tuple[Enclosure, Ball] | None = None
        while bits <= 4 * self._bits and depth <= 64 * (2 * self._bits + 10):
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

    def _enclosed(self, measure: Callable[[Enclosure], Ball]) -> Real:
        found, x = self._refined(measure, self._is_tight)
        if self._is_enough(x):
            return self._real(x)
        raise UndecidedError(
            f"the answer is known only as {x.str(self.digits)}, short of {self.digits} digits, "
            f"since a mass of up to {found.lost.str(2, radius=False)} is out of reach; "
            "ask for fewer digits, or raise coalg.limits"
        )

    def _answer(self, exactly: Callable[[Any], Any], roughly: Callable[[], Any]) -> Any:
        """By whichever way is nearer, and failing that by the other. The first one's refusal stands."""
        ways = [lambda: self._shown(exactly(self.route.exact)), roughly]
        first, second = ways if self.route.is_exact else ways[::-1]
        try:
            return first()
        except _OUT_OF_REACH:
            with suppress(*_OUT_OF_REACH):
                return second()
            raise

    def _validity(self, chance: Callable[[K], Any]) -> Real:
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

    # Questions

    def __getitem__(self, x: K) -> Real:
        def measure(found: Enclosure) -> Ball:
            chance = find(found.chances, x)
            outcomes = self.route.outcomes() if chance is None else None
            if outcomes is not None and by_value(x) not in map(by_value, outcomes):
                return ball(0)
            return found.slack() if chance is None else chance + found.slack()

        def roughly() -> Real:
            direct = self._by_formula(lambda: self.route.chance(x))
            return self._enclosed(measure) if direct is None else direct

        return self._answer(lambda law: chance_in(law, x), roughly)  # type: ignore[no-any-return]

    def prob(self, p: PredicateLike[K]) -> Real:
        """The probability of an event, or the validity of a soft predicate.

        >>> from coalg import geometric
        >>> geometric("1/2").approximate().prob(lambda k: str(k).startswith("1"))
        0.250975609
        """
        holds = as_function(p)

        def roughly() -> Real:
            if isinstance(p, set | frozenset | list) and len(p) <= 100:
                return sum([self[x] for x in distinct(p, "an event")], decimal(0, self.digits))
            return self._validity(lambda x: value if type(value := holds(x)) is bool else truth(value))

        return self._answer(lambda law: law.prob(p), roughly)  # type: ignore[no-any-return]

    def cdf(self, x: Any) -> Real:
        """The probability of an outcome that is at most x.

        >>> from coalg import poisson
        >>> poisson(10**6).approximate(digits=5).cdf(10**6)
        0.50027
        """

        def roughly() -> Real:
            if (ends := self.route.ends) is None:
                return self._validity(at_most(x))
            bound = numeric(x, "the bound")
            if bound < ends[0] or bound >= (math.inf if ends[1] is None else ends[1]):
                return decimal(int(bound >= ends[0]), self.digits)
            k = math.floor(bound)
            direct = self._by_formula(lambda: self.route.cdf(k, self._bits))
            return self._validity(k.__ge__) if direct is None else direct

        return self._answer(lambda law: _cdf_in(law, x), roughly)  # type: ignore[no-any-return]

    def expect(self, f: Observable[K] | None = None, *, bound: Plain | None = None) -> Any:
        """The expected value of a function, or of the outcome itself.

        Unless that has a closed form, or the outcomes can be listed, give a `bound` on the function's size.

        >>> from coalg import exact, poisson
        >>> poisson(2).approximate().expect(lambda k: 1 / exact(k * k + 1), bound=1)
        0.349954568
        """
        value = observer(f)
        stated = None if bound is None else positive(bound, "the bound", strictly=False)

        @cache
        def largest() -> Any:
            if stated is not None:
                return ball_of(stated)
            if (outcomes := self.route.outcomes()) is None:
                raise UndecidedError(
                    "this expectation has no closed form, and far outcomes could carry any share of it; "
                    "give a bound on its values, as in expect(f, bound=1) or mean(bound=100)"
                )
            return max(ball_of(value(x)).abs_upper() for x in outcomes)

        def measure(found: Enclosure) -> Ball:
            values = [ball_of(value(x)) for x in found.chances]
            if stated is not None and any(abs(y) > ball_of(stated) for y in values):
                raise InvalidValueError(f"a value here is larger than the bound, {stated!r}")
            rest = found.lost if found.lost.is_zero() else found.lost * largest()
            return sum(map(mul, found.chances.values(), values), rest.union(-rest))

        def roughly() -> Any:
            direct = self.route.expect(None if f is None else value)
            return self._enclosed(measure) if direct is None else self._shown(direct)

        return self._answer(lambda law: law.mean() if f is None else law.expect(f), roughly)

    def mean(self, *, bound: Plain | None = None) -> Any:
        """The expected outcome. `bound` is as for `expect`.

        >>> from coalg import CRP
        >>> CRP(theta=1).tables(10**15).approximate().mean()
        35.1159921
        """
        return self.expect(bound=bound)

    def moment(
        self, k: Plain, f: Observable[K] | None = None, *, central: bool = False, bound: Plain | None = None
    ) -> Real:
        """E[X^k], or E[(X - E X)^k] if `central`. X is the outcome, or f of it, and `bound` is on its size.

        >>> from coalg import CRP
        >>> CRP(theta=1).tables(10**9).approximate(digits=5).moment(3, central=True)
        18.77
        """
        order, value = whole(k, "the order of a moment"), observer(f)
        size = None if bound is None else positive(bound, "the bound", strictly=False)
        if not central or order == 0:
            return self.expect(lambda x: value(x) ** order, bound=size and size**order)  # type: ignore[no-any-return]
        if self.route.is_exact and isinstance(self.law, Dist):
            with suppress(TooLargeError):
                return self._shown(self.law.moment(order, f, central=True))  # type: ignore[no-any-return]
        for law in (self, self.approximate(2 * self.digits + 5)):
            x = (found := law._central(order, f, size)).ball(4 * (self._bits + _GUARD_BITS))
            if self._is_tight(x) or (law is not self and self._is_enough(x)):
                return found.to_digits(self.digits)
        raise UndecidedError(f"this moment is known only as {x.str(self.digits)}")

    def _central(self, order: int, f: Observable[K] | None, size: Any) -> Real:
        """Powers about a number near the mean do not cancel. The small shift that is left is made up for."""
        value, mean = observer(f), self.expect(f, bound=size)
        near = Rational(*_as_pair(mean.ball(self._bits + _GUARD_BITS)))
        shift = near - mean

        def about_near(j: int) -> Any:
            return self.expect(lambda x: (value(x) - near) ** j, bound=size and (size + abs(near)) ** j)

        terms = [
            choose(order, j) * about_near(j) * math.prod([shift] * (order - j)) for j in range(2, order + 1)
        ]
        return sum(terms, (1 - order) * shift**order)  # type: ignore[no-any-return]

    def variance(self, f: Observable[K] | None = None, *, bound: Plain | None = None) -> Real:
        """E[(X - E X)^2]. The arguments are those of `moment`.

        >>> from coalg import CRP
        >>> CRP(theta=1).tables(10**15).approximate().variance()
        33.471058
        """
        return self.moment(2, f, central=True, bound=bound)

    def quantile(self, q: Plain) -> K:
        """The least outcome whose cdf is at least q. Where the bounds cannot tell, the precision is raised.

        >>> from coalg import CRP
        >>> CRP(theta=1).tables(10**4).approximate().quantile("97.5%")
        16
        """
        level = rational(probability(q, "the level of a quantile"), "the level of a quantile")
        if self.route.is_exact and isinstance(self.law, Dist):
            with suppress(TooLargeError):
                return self.law.quantile(level)  # type: ignore[no-any-return]
        if (ends := self.route.ends) and level in (0, 1) and (end := ends[int(level)]) is not None:
            return end  # type: ignore[return-value]
        with precision(self._bits + _GUARD_BITS):
            if 0 < level < 1 and (direct := self.route.quantile(level, self.digits)) is not None:
                return direct  # type: ignore[no-any-return]
        try:
            return self._searched(level)
        except _OUT_OF_REACH:
            with suppress(*_OUT_OF_REACH, AttributeError):
                return self.route.exact.quantile(level)  # type: ignore[no-any-return]
            raise

    def _searched(self, level: Rational) -> K:
        reached: list[Any] = []

        def measure(found: Enclosure) -> Ball:
            """The first cdf that may reach the level, less the level."""
            gap, reached[:] = found.slack() - ball_of(level), []
            for x in in_line(found.chances):
                if not gap < 0:
                    break
                gap, reached[:] = gap + found.chances[x], [x]
            return gap

        found, gap = self._refined(measure, lambda gap: gap > 0)
        with precision(self._bits + _GUARD_BITS):
            measure(found)
        if reached and gap > 0:
            return reached[0]  # type: ignore[no-any-return]
        with suppress(*_OUT_OF_REACH):  # a tie, which only an exact cdf can show
            if reached and _cdf_in(self.route.exact, reached[0]) >= level:
                return reached[0]  # type: ignore[no-any-return]
        raise UndecidedError(f"no cdf within reach can be shown to be the first to reach the level {level!r}")

    def median(self) -> K:
        """The lower median, `quantile(1/2)`.

        >>> from coalg import poisson
        >>> poisson(1000).approximate().median()
        1000
        """
        return self.quantile(Rational(1, 2))

    # Other laws

    def map(self, f: Callable[[K], T]) -> Approximation[T]:
        """The law of f(x).

        >>> from coalg import poisson
        >>> poisson(1).approximate(digits=4).map(lambda k: k % 2).to_dict()
        {0: 0.5677, 1: 0.4323}
        """
        return self._made(Image, function(f, "what map applies"))

    def bind(self, channel: Callable[[K], Distribution[T]]) -> Approximation[T]:
        """Draw x, then draw from channel(x), which may be a law of any kind. The same as `channel >> self`.

        >>> from coalg import CRP, uniform
        >>> uniform([1, 2]).approximate().bind(lambda t: CRP(theta=t).tables(10**4)).median()
        13
        """
        return self._made(Mixture, function(channel, "what bind applies"))

    def given(self, p: PredicateLike[K]) -> Approximation[K]:
        """Condition on an event or a soft predicate. On a law too large to list, its values must not pass 1.

        >>> from coalg import poisson
        >>> poisson(1).approximate(digits=4).given(lambda k: k > 0)[1]
        0.582
        """
        return self._made(Conditioned, p)

    def _made(self, kind: type[Derived[Any]], argument: Any) -> Approximation[Any]:
        if isinstance(self.route, Unlisted):  # its own verb may give a law that has outcomes to list
            with suppress(UndecidedError):
                return Approximation(route_of(getattr(self.law, kind.verb)(argument)), self.digits)
        return Approximation(route_of(kind(self.law, argument)), self.digits)

    def approximate(self, digits: int = 9) -> Approximation[K]:
        """The same law, to another number of digits.

        >>> from coalg import bernoulli
        >>> bernoulli("1/3").approximate().approximate(digits=3)[1]
        0.333
        """
        return Approximation(self.route, digits)

    # Export

    @cached_property
    def _likely(self) -> dict[K, Real]:
        kept: dict[K, Ball] = {}

        def measure(found: Enclosure) -> Ball:
            """A ball around 1 that is as wide as the widest of the chances, for its size."""
            left, rare, slack = found.lost * 10**self.digits, set(), found.slack()
            for x in sorted(found.chances, key=lambda x: found.chances[x].mid()):
                if not (left := left + found.chances[x] * 10**self.digits) < 1:
                    break
                rare.add(x)
            kept.clear()
            kept.update({x: p + slack for x, p in found.chances.items() if x not in rare})
            width = max([found.lost.upper(), *[(p.rad() / p.abs_lower()).upper() for p in kept.values()]])
            return 1 + (width * ball(101, 100)).union(-width * ball(101, 100))

        if self.route.is_exact and isinstance(self.law, Dist):
            return self._shown(self.law)  # type: ignore[no-any-return]
        self._enclosed(measure)
        return {x: self._real(kept[x]) for x in ordered(kept)}

    def to_dict(self) -> dict[K, Real]:
        """The likely outcomes in order, with their probabilities. The rest have less than 10^-digits in all.

        >>> from coalg import geometric
        >>> geometric("9/10").approximate(digits=2).to_dict()
        {0: 0.9, 1: 0.09, 2: 0.009}
        """
        return dict(self._likely)

    def __iter__(self) -> Iterator[K]:
        return iter(self._likely)

    def __contains__(self, x: Any) -> bool:
        return x in self._likely

    def items(self) -> ItemsView[K, Real]:
        """The items of `to_dict`.

        >>> from coalg import bernoulli
        >>> list(bernoulli("1/3").approximate(digits=2).items())
        [(0, 0.67), (1, 0.33)]
        """
        return self._likely.items()

    def to_numpy(self, outcomes: Iterable[K] | None = None) -> Any:
        """The probabilities as floats: of the outcomes given, or of those of `to_dict`.

        >>> from coalg import geometric
        >>> geometric("1/2").approximate().to_numpy(range(3)).tolist()
        [0.5, 0.25, 0.125]
        """
        import numpy

        chosen = self._likely if outcomes is None else sequence(outcomes, "the outcomes")
        return numpy.array([float(self._likely[x] if outcomes is None else self[x]) for x in chosen])

    def to_pandas(self) -> Any:
        """`to_dict` as a pandas Series of floats.

        >>> from coalg import geometric
        >>> float(geometric("1/2").approximate().to_pandas()[2])
        0.125
        """
        import pandas

        return pandas.Series(self.to_numpy(), pandas.Index(list(self), dtype=object, tupleize_cols=False))

    def __repr__(self) -> str:
        formula = formula_of(self.law) if isinstance(self.law, Dist) else None
        return f"<{formula.name if formula else brief(self.law)}, to {self.digits} digits>"

    def __reduce__(self) -> tuple[Any, ...]:
        if isinstance(law := self.law, Derived):
            return Recipe(getattr(law.base.approximate(self.digits), law.verb), (law.argument,)).reduced()
        return Recipe(self.law.approximate, (self.digits,)).reduced()


def _cdf_in(law: Any, x: Any) -> Any:
    return law.cdf(x) if hasattr(law, "cdf") else law.prob(at_most(x))


def _as_pair(x: Ball) -> tuple[int, int]:
    """The middle of a ball, as a top and a bottom."""
    top, exponent = map(int, x.mid().man_exp())
    return (top << exponent, 1) if exponent >= 0 else (top, 1 << -exponent)
