"""The laws that `map`, `bind` and `given` make of a law with no table. Each passes its questions on."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ClassVar, NoReturn, TypeVar

from coalg.exact import ring
from coalg.exact.errors import InvalidTypeError, ZeroDivisorError, brief
from coalg.exact.inputs import function, whole
from coalg.exact.plain_numbers import Plain
from coalg.exact.switch import definition
from coalg.kets.averages import Observable, at_most, numeric, observer
from coalg.kets.distribution import Distribution
from coalg.kets.outcomes import by_value, distinct
from coalg.kets.predicate import PredicateLike, as_function, likelihood, truth
from coalg.kets.values import Model
from coalg.stored import Recipe

K = TypeVar("K")
L = TypeVar("L")


class Integrable(Distribution[K]):
    """A law whose other verbs all come from its `expect`. Subclass this for a law that has no table.

    >>> from coalg import exact
    >>> class Coin(Integrable):
    ...     def expect(self, f=None):
    ...         return sum(exact(k if f is None else f(k)) for k in (0, 1)) / 2
    >>> Coin().map(lambda k: 3 * k).mean(), Coin().given(lambda k: k + 1).prob({1})
    (3/2, 2/3)
    """

    __slots__ = ()

    def validity(self, chance: Callable[[K], Any]) -> Any:
        """`expect`, for a function that is known to lie from 0 to 1. A sum of that is sure to converge."""
        return self.expect(chance)

    def prob(self, p: PredicateLike[K]) -> Any:
        """The probability of an event, or the validity of a soft predicate."""
        holds = as_function(p)
        return self.validity(lambda x: truth(holds(x)))

    def accepting(self, channel: Callable[[K], Any]) -> Callable[[K], Any]:
        """A channel in the form that takes this law's outcomes."""
        return channel

    def map(self, f: Callable[[K], Any]) -> Any:
        """The law of f(x)."""
        return Image(self, function(f, "what map applies"))

    def bind(self, channel: Callable[[K], Any]) -> Any:
        """Draw x, then draw from channel(x), which may be a law of any kind. This is `channel >> self`."""
        return Mixture(self, function(channel, "what bind applies"))

    def given(self, p: PredicateLike[K]) -> Any:
        """Condition on an event, a soft predicate or any likelihood from 0 up."""
        return Conditioned(self, p)


def validity_in(law: Distribution[K], chance: Callable[[K], Any]) -> Any:
    return law.validity(chance) if isinstance(law, Integrable) else law.expect(chance)


def row_of(channel: Callable[[K], Any], x: K) -> Distribution[Any]:
    """What a channel gives at x, which may be a law of any kind.

    >>> from coalg import poisson
    >>> row_of(poisson, 2)
    Poisson(2)
    """
    if not isinstance(row := getattr(channel, "law_at", channel)(x), Distribution):
        raise InvalidTypeError(
            f"a channel must return a Dist or another law, and at {brief(x)} it returned {brief(row)}; "
            "for a plain function use map, or wrap its result in dirac"
        )
    return row


def chance_in(law: Any, x: Any) -> Any:
    """The probability of one outcome under a law of any kind."""
    return law[x] if hasattr(law, "__getitem__") else law.prob([x])


class Derived(Integrable[K]):
    """A law made from `base` by one verb. It is not listed: look an outcome up, or use `approximate()`."""

    verb: ClassVar[str]
    finite: ClassVar[Callable[[list[tuple[Any, Any]]], Any]]
    """`Dist.from_terms`, which cannot be imported here, since a `Dist` makes mixtures."""

    def __init__(self, base: Distribution[Any], argument: Any) -> None:
        self.base, self.argument = base, argument

    def __getitem__(self, x: Any) -> Any:
        return self.validity(lambda y: int(by_value(y) == by_value(x)))

    def __iter__(self) -> NoReturn:
        raise InvalidTypeError("this law is not listed; look up an outcome with [ ], or use .approximate()")

    def prob(self, p: PredicateLike[K]) -> Any:
        """The probability of an event, or the validity of a soft predicate."""
        if isinstance(p, set | frozenset | list):
            return sum([self[x] for x in distinct(p, "an event")], ring.add_all([]))
        return super().prob(p)

    def given(self, p: PredicateLike[K]) -> Any:
        """Condition on an event, a soft predicate or a likelihood. A set, range or mapping gives a `Dist`."""
        if not isinstance(p, set | frozenset | list | range | dict):
            return super().given(p)
        weight = likelihood_of(p)
        terms = [(x, self[x] * weight(x)) for x in distinct(p, "an event")]
        if (evidence := sum(w for _, w in terms)) == 0:
            raise impossible()
        return Derived.finite([(x, w / evidence) for x, w in terms])

    def cdf(self, x: Plain) -> Any:
        """The probability of an outcome that is at most x."""
        return self.prob(at_most(x))

    def moment(self, k: Plain) -> Any:
        """E[X^k], for a whole k from 0 up."""
        order = whole(k, "the order of a moment")
        return self.expect(lambda x: numeric(x) ** order)

    def __repr__(self) -> str:
        return f"<{brief(self.base)}>.{self.verb}(...)"

    def __reduce__(self) -> tuple[Any, ...]:
        return Recipe(getattr(self.base, self.verb), (self.argument,)).reduced()


class Image(Derived[K]):
    """The law of f(x)."""

    verb = "map"

    def expect(self, f: Observable[K] | None = None) -> Any:
        value = observer(f)
        return self.base.expect(lambda x: value(self.argument(x)))

    def validity(self, chance: Callable[[K], Any]) -> Any:
        return validity_in(self.base, lambda x: chance(self.argument(x)))


class Mixture(Derived[K]):
    """The law of a draw from channel(x)."""

    verb = "bind"

    def __getitem__(self, y: Any) -> Any:
        return validity_in(self.base, lambda x: chance_in(row_of(self.argument, x), y))

    def expect(self, f: Observable[K] | None = None) -> Any:
        value = observer(f)
        return self.base.expect(lambda x: row_of(self.argument, x).expect(value))

    def validity(self, chance: Callable[[K], Any]) -> Any:
        return validity_in(self.base, lambda x: validity_in(row_of(self.argument, x), chance))


def impossible() -> Exception:
    return ZeroDivisorError("cannot condition on a predicate whose probability is 0")


class Conditioned(Derived[K]):
    """The law in proportion to the base times a likelihood."""

    verb = "given"

    def __init__(self, base: Distribution[Any], argument: Any) -> None:
        super().__init__(base, argument)
        self.likelihood, self.is_bounded = likelihood_of(argument), isinstance(argument, Likelihood)

    def _average(self, value: Callable[[K], Any], *, bounded: bool) -> Any:
        def weighed(x: K) -> Any:
            return weight * value(x) if (weight := self.likelihood(x)) != 0 else 0

        def total(f: Callable[[K], Any], *, bounded: bool) -> Any:
            return validity_in(self.base, f) if bounded and self.is_bounded else self.base.expect(f)

        if (evidence := total(self.likelihood, bounded=True)) == 0:
            raise impossible()
        return total(weighed, bounded=bounded) / evidence

    def expect(self, f: Observable[K] | None = None) -> Any:
        return self._average(observer(f), bounded=False)

    def validity(self, chance: Callable[[K], Any]) -> Any:
        return self._average(chance, bounded=True)


class Likelihood:
    """x -> channel(x)[y], which needs no check that it lies from 0 to 1."""

    def __init__(self, channel: Callable[[Any], Any], y: Any) -> None:
        self.channel, self.y = channel, y

    def __call__(self, x: Any) -> Any:
        return chance_in(row_of(self.channel, x), self.y)


def likelihood_of(p: PredicateLike[K]) -> Callable[[K], Any]:
    """An event, predicate or likelihood, as a function whose values are checked to be 0 or more.

    >>> likelihood_of({"a"})("a")
    1
    """
    holds = as_function(p)
    return p if isinstance(p, Likelihood) else lambda x: likelihood(holds(x))


class Posteriors(Model):
    """The dagger of a channel at a prior that has no table: a function from observations to laws."""

    fields = ("channel", "prior")
    channel: Any
    prior: Integrable[Any]

    def __init__(self, channel: Callable[[Any], Any], prior: Integrable[Any]) -> None:
        self.fix(channel=channel, prior=prior)

    def __reduce__(self) -> tuple[Any, ...]:
        return Recipe(self.channel.dagger, (self.prior,)).reduced()

    @definition
    def __call__(self, y: Any) -> Any:
        return self.prior.given(Likelihood(self.prior.accepting(self.channel), y))
