"""The Beta law of a probability."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from coalg.exact.inputs import count, positive, whole
from coalg.exact.polynomial import Ring
from coalg.exact.symbolic import Number, ratio
from coalg.models import densities
from coalg.models.prior import Prior, dirichlet_moment


class Beta(Prior):
    """The law on (0, 1) with density in proportion to r^(a-1) (1-r)^(b-1), for a, b > 0.

    >>> from coalg import binomial
    >>> Beta(1, 1).update(3, 1).mean(), binomial(2) >> Beta(1, 1)
    (2/3, 1/3|0> + 1/3|1> + 1/3|2>)
    """

    _fields = ("a", "b")
    a: Number
    b: Number

    def __init__(self, a: object, b: object) -> None:
        self._set(a=positive(a, "Beta's a"), b=positive(b, "Beta's b"))

    def _simplices(self) -> list[Sequence[Number]]:
        return [(self.a, self.b)]

    def _value(self, points: list[list[Ring]]) -> Number:
        ((x, y),) = points
        return ratio(x, x + y)

    def moment(self, k: int, rest: int = 0) -> Number:
        """E[r^k (1 - r)^rest]."""
        return dirichlet_moment((self.a, self.b), (whole(k, "a power"), whole(rest, "a power")))

    def mean(self) -> Number:
        return self.a / (self.a + self.b)

    def variance(self) -> Number:
        return self.moment(2) - self.mean() ** 2

    def update(self, successes: object, failures: object) -> Beta:
        """The posterior after these counts."""
        hits, misses = count(successes, "the successes"), count(failures, "the failures")
        return Beta(self.a + ratio(hits, 1), self.b + ratio(misses, 1))

    def pdf(self, x: object, *, digits: int = 15) -> Any:
        """The density, as an mpmath number. At 0 and 1 it is the limit, which may be infinite."""
        r = densities.coordinate(x)
        return densities.density((self.a, self.b), (r, 1 - r), digits)

    def cdf(self, x: object, *, digits: int = 15) -> Any:
        """The probability of a value up to x, as an mpmath number."""
        return densities.beta_cdf(self.a, self.b, densities.coordinate(x), digits)
