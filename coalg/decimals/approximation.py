"""`Approximation`: the questions of a law, answered in decimals."""

from __future__ import annotations

import math
from collections.abc import Callable, ItemsView, Iterable, Iterator
from contextlib import suppress
from functools import cache, cached_property, partial
from typing import Any, TypeVar

from coalg.decimals.choice import route_of
from coalg.decimals.refining import Refiner
from coalg.decimals.routes import Listed, Route, Unlisted, decimal
from coalg.decimals.skewers import Compositions
from coalg.decimals.sticks import Stick
from coalg.exact.balls import Ball, precision
from coalg.exact.counting import choose
from coalg.exact.errors import TooLargeError, UndecidedError, brief
from coalg.exact.inputs import function, positive, probability, rational, sequence, whole
from coalg.exact.limits import check_size
from coalg.exact.plain_numbers import Plain
from coalg.exact.rational import Rational
from coalg.exact.real import Real
from coalg.kets.averages import Observable, at_most, numeric, observer
from coalg.kets.derived import Conditioned, Derived, Image, Mixture, chance_in
from coalg.kets.dist import Dist, formula_of
from coalg.kets.distribution import Distribution
from coalg.kets.outcomes import by_value, distinct
from coalg.kets.predicate import PredicateLike, as_function, truth
from coalg.shortcuts.postponed import unless_large
from coalg.stored import Recipe

K = TypeVar("K")
T = TypeVar("T")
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
        self._decimals = Refiner(route, self.digits)

    @property
    def law(self) -> Distribution[K]:
        """The exact law."""
        return self.route.law  # type: ignore[no-any-return]

    def _answer(self, exactly: Callable[[Any], Any], roughly: Callable[[], Any]) -> Any:
        """By whichever way is nearer, and failing that by the other. The first one's refusal stands."""
        ways = [lambda: self._decimals.shown(exactly(self.route.exact)), roughly]
        first, second = ways if self.route.is_exact else ways[::-1]
        try:
            return first()
        except _OUT_OF_REACH:
            with suppress(*_OUT_OF_REACH):
                return second()
            raise

    def _validity(self, chance: Callable[[Any], Any]) -> Real:
        """The mean of a function that lies from 0 to 1."""
        direct = self._by_tail(chance)
        return self._decimals.validity(chance) if direct is None else direct

    def _by_tail(self, chance: Callable[[Any], Any]) -> Real | None:
        found = self.route.validity(chance) if self.route.has_tail else None
        return None if found is None else self._decimals.shown(found)

    # Questions

    def __getitem__(self, x: K) -> Real:
        def roughly() -> Real:
            direct = self._decimals.by_formula(lambda: self.route.chance(x))
            if direct is None:
                direct = self._by_tail(lambda y: by_value(y) == by_value(x))
            return self._decimals.chance(x) if direct is None else direct

        return self._answer(lambda law: chance_in(law, x), roughly)  # type: ignore[no-any-return]

    def prob(self, p: PredicateLike[K]) -> Real:
        """The probability of an event, or the validity of a soft predicate.

        >>> from coalg import geometric
        >>> geometric("1/2").approximate().prob(lambda k: str(k).startswith("1"))
        0.250975609
        """
        holds = as_function(p)

        def roughly() -> Real:
            if isinstance(p, set | frozenset | list) and (len(p) <= 100 or self.route.has_tail):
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
            direct = self._decimals.by_formula(lambda: self.route.cdf(k, self._decimals.bits))
            return self._validity(lambda y: y <= k) if direct is None else direct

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

        def roughly() -> Any:
            direct = self.route.expect(None if f is None else value)
            if direct is None and self.route.has_tail:
                direct = self.route.validity(value)
            return (
                self._decimals.expectation(value, stated) if direct is None else self._decimals.shown(direct)
            )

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
                return self._decimals.shown(self.law.moment(order, f, central=True))  # type: ignore[no-any-return]
        if order == 2 and f is None and isinstance(self.route, Stick):
            with suppress(*_OUT_OF_REACH):  # its maker may have given it
                return self._decimals.shown(self.law.variance())  # type: ignore[no-any-return]
        for law in (self, self.approximate(2 * self.digits + 5)):
            x = (found := law._central(order, f, size)).ball(4 * self._decimals.working_bits)
            if self._decimals.is_tight(x) or (law is not self and self._decimals.is_enough(x)):
                return found.to_digits(self.digits)
        raise UndecidedError(f"this moment is known only as {x.str(self.digits)}")

    def _central(self, order: int, f: Observable[K] | None, size: Any) -> Real:
        """Powers about a number near the mean do not cancel. The small shift that is left is made up for."""
        value, mean = observer(f), self.expect(f, bound=size)
        near = Rational(*_as_pair(mean.ball(self._decimals.working_bits)))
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
        with precision(self._decimals.working_bits):
            if level in (0, 1) and (end := self.route.end(int(level))) is not None:
                return end  # type: ignore[no-any-return]
            if 0 < level < 1 and (direct := self.route.quantile(level, self.digits)) is not None:
                return direct  # type: ignore[no-any-return]
        try:
            return self._searched(level)
        except _OUT_OF_REACH:
            with suppress(*_OUT_OF_REACH, AttributeError):
                return self.route.exact.quantile(level)  # type: ignore[no-any-return]
            raise

    def _searched(self, level: Rational) -> K:
        @cache
        def exactly_reaches(x: K) -> bool:
            with suppress(*_OUT_OF_REACH):
                return bool(_cdf_in(self.route.exact, x) >= level)
            return False

        return self._decimals.first_reaching(level, exactly_reaches)  # type: ignore[no-any-return]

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
        law, is_finite = self.law, isinstance(argument, set | frozenset | list)
        own = partial(getattr(law, kind.verb), argument)
        found = None
        with suppress(UndecidedError):  # its own verb may give a law that is easier to list
            if isinstance(self.route, Unlisted | Compositions):
                found = own()
            elif (
                isinstance(self.route, Listed) and formula_of(self.route.law) and (kind is Image or is_finite)
            ):
                found = unless_large(own)
            elif isinstance(law, Derived) and is_finite and not self.route.has_outcomes:
                found = own()
        return Approximation(route_of(kind(law, argument) if found is None else found), self.digits)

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
        if self.route.is_exact and isinstance(self.law, Dist):
            return self._decimals.shown(self.law)  # type: ignore[no-any-return]
        return self._decimals.likely()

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
