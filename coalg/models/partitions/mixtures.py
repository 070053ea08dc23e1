"""Restaurants with a finite but unknown number of components, which are Gibbs-type priors with alpha < 0.

Draw a number m of components, and their weights from Dirichlet(gamma, ..., gamma). Customers who draw the
same component share a table. Given m, that is `CRP(alpha=-gamma, theta=m gamma)`.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterable
from functools import lru_cache

from coalg.defining import DistLike, Plain, Size, as_dist, brief, positive, whole
from coalg.exact.counting import factorial, rising
from coalg.exact.errors import InvalidTypeError
from coalg.exact.symbolic import Number, exact
from coalg.kets.dist import Dist
from coalg.kets.distribution import Distribution
from coalg.models.partitions.gibbs import Gibbs
from coalg.models.partitions.restaurant import CRP, require
from coalg.streams.infinite import InfiniteDist
from coalg.streams.stream import Stream


class ComponentMixture(Gibbs):
    """A prior that is a mixture, over the law `components`, of restaurants with at most m tables."""

    checks_tables = False

    @property
    @abstractmethod
    def components(self) -> Distribution[int]:
        """The law of the number of components. Some of them may have no customer yet."""

    def with_components(self, m: Plain) -> CRP:
        """The prior, given that there are m >= 1 components.

        >>> Gnedin(gamma="1/2").with_components(3)
        CRP(alpha=-1, theta=3)
        """
        return CRP(alpha=self.alpha, theta=-self.alpha * whole(m, "the number of components", 1))


class FiniteMixture(ComponentMixture):
    """The mixture of finite mixtures: a finite law of m >= 1 components, with Dirichlet(gamma) weights.

    V(n, k) is the mean over m of the V(n, k) of `CRP(alpha=-gamma, theta=m gamma)`, for gamma > 0.

    >>> FiniteMixture(components={1: "1/2", 2: "1/2"}).tables(3)
    3/4|1> + 1/4|2>
    """

    fields = ("components", "gamma")
    gamma: Number
    _components: Dist[int]
    _restaurants: dict[int, CRP]
    _posterior: Callable[[Size, Size], Dist[int]]

    def __init__(self, *, components: DistLike, gamma: Plain = 1) -> None:
        if isinstance(components, Distribution) and not isinstance(components, Dist):
            raise InvalidTypeError(
                f"the law of the components must be finite, unlike {brief(components)}; "
                "condition it on a range, as in .given(range(1, 101))"
            )
        law = as_dist(components, "the law of the components")
        law, weight = law.map(lambda m: whole(m, "the number of components", 1)), positive(gamma, "gamma")
        self.fix(_components=law, gamma=weight, alpha=-weight, weights=self.V, most_tables=max(law))
        self.fix(_restaurants={m: self.with_components(m) for m in law})
        self.fix(_posterior=lru_cache(1)(lambda n, k: law.given(lambda m: self._weight_given(m, n, k))))

    def _weight_given(self, m: int, n: Size, k: Size) -> Number:
        return self._restaurants[m].V(n, k) if k <= m else exact(0)

    @property
    def components(self) -> Dist[int]:
        """The law of the number of components. Some of them may have no customer yet."""
        return self._components

    def V(self, n: Size, k: Size) -> Number:
        """The mean, over the number of components, of the weight of n customers at k tables.

        >>> FiniteMixture(components={1: "1/2", 2: "1/2"}).V(2, 2)
        1/6
        """
        return exact(self.components.expect(lambda m: self._weight_given(m, n, k)))

    def opening_weight(self, n: Size, k: Size, more: Size, j: Size) -> Number:
        """V(n + more, k + j) / V(n, k), as a mean over the posterior, whose numbers are far shorter."""
        posterior = self._posterior(n, k)
        return exact(posterior.expect(lambda m: self._restaurants[m].opening_weight(n, k, more, j)))

    def expected_tables(self, n: Plain) -> Number:
        """The mean of `tables(n)`, which is the mean over the number of components of that of a `CRP`.

        >>> FiniteMixture(components={1: "1/2", 2: "1/2"}).expected_tables(3)
        5/4
        """
        return exact(self.components.expect(lambda m: self._restaurants[m].expected_tables(n)))

    def components_given(self, sizes: Iterable[Plain]) -> Dist[int]:
        """The posterior law of the number of components, once tables of these sizes are seen.

        >>> FiniteMixture(components={1: "1/2", 2: "1/2"}).components_given([3])
        2/3|1> + 1/3|2>
        """
        _, n, k = self._occupied(sizes)
        self._require_room(n, k)
        return self._posterior(n, k)


class Gnedin(ComponentMixture):
    """Gnedin's model of finitely many species, for 0 < gamma < 1. Its alpha is -1.

    It has m components with chance gamma (1 - gamma)_(m-1) / m!, whose mean is infinite, and uniform weights.

    >>> Gnedin(gamma="1/2").tables(5)
    5/9|1> + 10/63|2> + 2/21|3> + 5/63|4> + 1/9|5>
    """

    fields = ("gamma",)
    gamma: Number

    def __init__(self, *, gamma: Plain) -> None:
        self.fix(gamma=exact(gamma, "gamma"), alpha=exact(-1), weights=self.V)
        require(self, self.gamma, "gamma > 0")
        require(self, 1 - self.gamma, "gamma < 1")

    @property
    def components(self) -> InfiniteDist:
        """The law of the number of components: once it reaches m, it stops there with chance gamma/m.

        >>> Gnedin(gamma="1/2").components[2]
        1/8
        """
        return InfiniteDist.from_breaks(Stream(lambda m: self.gamma / m if m else 0))

    def V(self, n: Size, k: Size) -> Number:
        """(k - 1)! (1 - gamma)_(k-1) (gamma)_(n-k) / ((n - 1)! (1 + gamma)_(n-1)).

        >>> Gnedin(gamma="1/2").V(2, 1)
        1/3
        """
        if n == 0:
            return exact(1)
        g = self.gamma
        top = factorial(k - 1) * rising(1 - g, k - 1) * rising(g, n - k)
        return exact(top / (factorial(n - 1) * rising(1 + g, n - 1)))

    def opening_weight(self, n: Size, k: Size, more: Size, j: Size) -> Number:
        g = self.gamma
        top = rising(k, j) * rising(k - g, j) * rising(n - k + g, more - j)
        return exact(top / (rising(n, more) * rising(n + g, more)))

    def _require_room(self, n: Size, k: Size) -> None:
        """Every number of tables is possible."""

    def _elsewhere(self, n: int, j: int) -> Number:
        g = self.gamma
        if j == n:
            return self.V(n, 1)
        return exact((1 - g) * rising(g, j - 1) * factorial(n - j) / factorial(j) / rising(1 + g, n - 1))

    def expected_tables(self, n: Plain) -> Number:
        """The mean of `tables(n)`: n! / (1 + gamma)_(n-1) for n >= 1.

        >>> Gnedin(gamma="1/2").expected_tables(5)
        128/63
        """
        m = whole(n, "the number of customers")
        return exact(factorial(m) / rising(1 + self.gamma, m - 1) if m else 0)

    def rule(self, m: Size, n: Size, k: Size) -> Number:
        """A table of m weighs (m + 1) (n - k + gamma), and a new one k (k - gamma), out of n (n + gamma).

        >>> Gnedin(gamma="1/2").rule(0, 3, 2)
        2/7
        """
        if n == 0:
            return exact(1)
        g = self.gamma
        return exact((k * (k - g) if m == 0 else (m + 1) * (n - k + g)) / (n * (n + g)))
