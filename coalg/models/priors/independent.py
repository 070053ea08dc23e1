"""Tuples of independent priors."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from coalg.defining import Prior, brief, sequence
from coalg.exact.errors import InvalidTypeError
from coalg.exact.symbolic import Number
from coalg.kets.dist import Dist

K = TypeVar("K")


class Factor(Prior[K]):
    """A prior of which `p @ q` is the law of an independent pair."""

    def expect(self, f: Callable[[K], Any] | None = None) -> Any:
        """The exact expectation of a function that is polynomial in its argument; with none, the mean.

        >>> from coalg import Beta
        >>> Beta(1, 1).expect(lambda r: r * (1 - r))
        1/6
        """
        return self.mean() if f is None else super().expect(f)

    def variance(self) -> Any:
        self.unanswered("variance, as its outcomes are not numbers; use expect")

    def __matmul__(self, other: Prior[Any]) -> Independent:
        return Independent([self, other])


class Independent(Factor[tuple[Any, ...]]):
    """The law of a tuple of independent Betas or Dirichlets.

    >>> from coalg import Beta, stick_break
    >>> stick_break >> Independent([Beta(1, 3), Beta(1, 2)])
    1/4|0> + 1/4|1> + 1/2|2>
    """

    fields = ("priors",)
    priors: tuple[Prior[Any], ...]

    def __init__(self, priors: Iterable[Prior[Any]]) -> None:
        self.fix(priors=sequence(priors, "the priors"))
        for prior in self.priors:
            if not isinstance(prior, Prior):
                raise InvalidTypeError(f"Independent takes Beta and Dirichlet laws, not {brief(prior)}")

    def simplices(self) -> list[Sequence[Number]]:
        return [simplex for prior in self.priors for simplex in prior.simplices()]

    def value_at(self, points: Sequence[Dist[int]]) -> tuple[Any, ...]:
        rest = iter(points)
        return tuple(prior.value_at([next(rest) for _ in prior.simplices()]) for prior in self.priors)

    def updated(self, counts: Sequence[Sequence[Any]]) -> Independent | None:
        rest = iter(counts)
        parts = [prior.updated([next(rest) for _ in prior.simplices()]) for prior in self.priors]
        return Independent(filter(None, parts)) if all(parts) else None

    def mean(self) -> tuple[Any, ...]:
        """The tuple of the means.

        >>> from coalg import Beta
        >>> (Beta(1, 1) @ Beta(1, 2)).mean()
        (1/2, 1/3)
        """
        return tuple(prior.mean() for prior in self.priors)
