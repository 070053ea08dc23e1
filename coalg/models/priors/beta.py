"""The Beta law of a probability."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from coalg.defining import Plain, beta_cdf, count, dirichlet_density, positive, size
from coalg.exact.counting import rising
from coalg.exact.symbolic import Number, exact
from coalg.kets.dist import Dist
from coalg.models.priors.independent import Factor


class Beta(Factor[Number]):
    """The law on (0, 1) with density in proportion to r^(a-1) (1-r)^(b-1), for a, b > 0.

    >>> from coalg import binomial
    >>> Beta(1, 1).update(3, 1).mean(), binomial(2) >> Beta(1, 1)
    (2/3, 1/3|0> + 1/3|1> + 1/3|2>)
    """

    fields = ("a", "b")
    a: Number
    b: Number

    def __init__(self, a: Plain, b: Plain) -> None:
        self.fix(a=positive(a, "Beta's a"), b=positive(b, "Beta's b"))

    def simplices(self) -> list[Sequence[Number]]:
        return [(self.a, self.b)]

    def value_at(self, points: Sequence[Dist[int]]) -> Number:
        return points[0][0]

    def updated(self, counts: Sequence[Sequence[Any]]) -> Beta:
        return self.update(*counts[0])

    def moment(self, k: Plain, rest: Plain = 0) -> Number:
        """E[r^k (1 - r)^rest] = (a)_k (b)_rest / (a + b)_(k + rest), for whole powers from 0 up.

        >>> Beta(1, 1).moment(3, 2)
        1/60
        """
        i, j = size(k, "a power"), size(rest, "a power")
        return exact(rising(self.a, i) * rising(self.b, j) / rising(self.a + self.b, i + j))

    def mean(self) -> Number:
        """a / (a + b).

        >>> Beta(1, 2).mean()
        1/3
        """
        return self.moment(1)

    def variance(self) -> Number:
        """E[r^2] - E[r]^2.

        >>> Beta(1, 1).variance()
        1/12
        """
        return self.moment(2) - self.mean() ** 2

    def update(self, successes: Plain, failures: Plain) -> Beta:
        """The posterior after these counts: Beta(a + successes, b + failures).

        >>> Beta(1, 1).update(3, 1)
        Beta(4, 2)
        """
        return Beta(self.a + count(successes, "the successes"), self.b + count(failures, "the failures"))

    def pdf(self, x: Plain, *, digits: int = 15) -> Any:
        """The density, as a `Real`. At 0 and 1 it is the limit, which may be infinite.

        >>> Beta("1/2", "1/2").pdf("1/2")
        0.636619772367581
        """
        r = exact(x, "the point")
        return dirichlet_density((self.a, self.b), (r, 1 - r), digits)

    def cdf(self, x: Plain, *, digits: int = 15) -> Any:
        """The probability of a value up to x, as a `Real`.

        >>> Beta(2, 1).cdf("1/2")
        0.25
        """
        return beta_cdf(self.a, self.b, exact(x, "the point"), digits)
