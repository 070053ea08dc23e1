"""What every law shares, be it finite, infinite or continuous."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import singledispatch
from typing import Any, Generic, NoReturn, TypeVar

from coalg.exact.errors import InvalidTypeError, UndecidedError
from coalg.kets.predicate import PredicateLike, as_function, truth

K = TypeVar("K")


@singledispatch
def approximation_of(law: object, digits: int) -> Any:
    """`coalg.decimals` stands above every law, and so registers itself here."""
    raise NotImplementedError


class Distribution(ABC, Generic[K]):
    """A probability law. To add a kind of law, subclass this.

    Define `expect`; that gives `prob`, `mean` and `variance`. Define `bind` for `channel >> law`, and `draws`
    for `coalg.sampling.sample`. A verb that a law cannot answer exactly raises `UndecidedError`.

    >>> class Coin(Distribution):
    ...     def expect(self, f=None):
    ...         from coalg import exact
    ...         return sum(exact(k if f is None else f(k)) for k in (0, 1)) / 2
    >>> Coin().prob({1}), Coin().variance()
    (1/2, 1/4)
    """

    __slots__ = ()

    def unanswered(self, verb: str) -> NoReturn:
        """Raise the `UndecidedError` of a verb that this law cannot answer exactly. It is for subclasses."""
        raise UndecidedError(f"this {type(self).__name__} has no exact {verb}")

    @abstractmethod
    def expect(self, f: Callable[[K], Any] | None = None) -> Any:
        """The expected value of a function of the outcome, or of the outcome itself.

        >>> from coalg import Beta
        >>> Beta(1, 1).expect(lambda r: r * r)
        1/3
        """

    def prob(self, p: PredicateLike[K]) -> Any:
        """The probability of an event, or the validity of a soft predicate.

        >>> from coalg import geometric
        >>> geometric("1/2").prob({0, 1})
        3/4
        """
        holds = as_function(p)
        return self.expect(lambda x: truth(holds(x)))

    def mean(self) -> Any:
        """The expected outcome, E[X].

        >>> from coalg import uniform
        >>> uniform(range(1, 7)).mean()
        7/2
        """
        return self.expect()

    def variance(self) -> Any:
        """The expected square of the outcome's distance from the mean.

        >>> from coalg import Beta
        >>> Beta(1, 1).variance()
        1/12
        """
        return self.expect(lambda x: x * x) - self.mean() ** 2  # type: ignore[operator]

    def bind(self, channel: Callable[[K], Any]) -> Distribution[Any]:
        """Draw x, then draw from channel(x). The same as `channel >> self`.

        >>> from coalg import Beta, bernoulli
        >>> Beta(1, 2).bind(bernoulli)
        2/3|0> + 1/3|1>
        """
        self.unanswered("bind")

    def map(self, f: Callable[[K], Any]) -> Distribution[Any]:
        """The law of f(x).

        >>> from coalg import uniform
        >>> uniform([-1, 1]).map(abs)
        1|1>
        """
        self.unanswered("map; try approximate()")

    def given(self, p: PredicateLike[K]) -> Distribution[K]:
        """Condition on an event or a soft predicate.

        >>> from coalg import uniform
        >>> uniform([0, 0, 1, 2]).given({0, 1})
        2/3|0> + 1/3|1>
        """
        self.unanswered("conditioning; try approximate()")

    def approximate(self, digits: int = 9) -> Any:
        """The same law as a `coalg.decimals.Approximation`, whose answers are decimals with this many digits.

        >>> from coalg import binomial
        >>> binomial(10**6)("1/3").approximate(digits=5).cdf(333_000)
        0.2401
        """
        return approximation_of(self, digits)

    def draws(self, count: int, random: Any) -> Any:
        """This many independent outcomes, from a NumPy generator. `sample` calls it for a law of your own."""
        raise InvalidTypeError(
            f"a {type(self).__name__} has no sampler; give it a method draws(count, random)"
        )

    def __rrshift__(self, channel: Callable[[K], Any]) -> Any:
        return self.bind(channel)

    def __rshift__(self, other: object) -> NoReturn:
        raise InvalidTypeError("the channel goes on the left: write channel >> dist")
