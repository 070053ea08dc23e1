"""Galton-Watson processes (Forman et al., *WXML Final Report*, 2.4 and 3.1)."""

from __future__ import annotations

from typing import Any

from coalg.exact import ring
from coalg.exact.errors import InvalidValueError, UndecidedError, brief
from coalg.exact.expressions import roots
from coalg.exact.inputs import exact, whole, whole_or_none
from coalg.exact.limits import check_size
from coalg.exact.polynomial import Poly, Variable
from coalg.exact.rational import ONE, ZERO
from coalg.exact.symbolic import Number, split, symbol_for
from coalg.exact.univariate import dense, real_roots
from coalg.kets.call import Call
from coalg.kets.channel import Channel
from coalg.kets.dist import Dist, as_dist, dirac
from coalg.models.model import Model


def _on_naturals(law: Any, name: str) -> Dist[int]:
    def natural(x: Any) -> int:
        if (k := whole_or_none(x)) is None or k < 0:
            raise InvalidValueError(f"{name} must have whole outcomes from 0 up, not {brief(x)}")
        return k

    omega = as_dist(law, name)
    return omega if all(type(x) is int and x >= 0 for x in omega._table()[0]) else omega.map(natural)


class GaltonWatson(Model):
    """Each individual is replaced by an independent number of children; then some emigrants leave.

    Both laws are finite. The population never goes below 0.

    >>> family = GaltonWatson("1/4|0> + 3/4|2>")
    >>> family.generation(2), family.extinction()
    (19/64|0> + 9/32|2> + 27/64|4>, 1/3)
    """

    _fields = ("offspring", "emigration")
    offspring: Dist[int]
    emigration: Dist[int] | None

    def __init__(self, offspring: Any, emigration: Any = None) -> None:
        self._set(offspring=_on_naturals(offspring, "the offspring law"))
        self._set(emigration=None if emigration is None else _on_naturals(emigration, "the emigration law"))

    def _next(self, size: object) -> Dist[int]:
        born = self.offspring.iid_sum(whole(size, "a population"))
        if self.emigration is None:
            return born
        return born.convolve(self.emigration.map(lambda k: -k)).map(lambda z: max(z, 0))

    @property
    def step(self) -> Channel[int, int]:
        """The channel from one generation's size to the next."""
        return Channel(Call("step", self._next))

    def _parents(self, n: int, start: int) -> int:
        """A bound on the individuals in the first n generations."""
        most = max(self.offspring._table()[0])
        return start * (n if most <= 1 else (most ** min(n, 64) - 1) // (most - 1))

    def generation(self, n: int, start: int = 1) -> Dist[int]:
        """The law of the size of generation n."""
        n, size = whole(n, "the generation"), whole(start, "the starting population")
        weights, total = self.offspring._table()
        largest = size * max(max(weights), 1) ** min(n, 64)
        check_size("these generations", n)
        check_size("this generation", largest // 2 + 1, self._parents(n, size) * (total - 1).bit_length())
        if self.emigration is None:
            # The descendants of one individual are those of its children, a generation younger.
            law = dirac(1)
            for _ in range(n if size else 0):
                law = self.offspring.bind(law.iid_sum)
            return law.iid_sum(size)
        law = dirac(size)
        for _ in range(n):
            law = law.bind(self._next)
        return law

    def generating_function(self, s: object) -> Number:
        """E[s^children]."""
        value = exact(s, "s")
        return ring.sum_of([p * value**k for k, p in self.offspring.items()])

    def extinction(self, start: int = 1) -> Any:
        """The probability of dying out, without emigration: the least fixed point of `generating_function`.

        One that is not rational is a SymPy expression.
        """
        size = whole(start, "the starting population")
        if self.emigration not in (None, dirac(0)):
            raise UndecidedError(
                "extinction is exact only without emigration; generation(n)[0] is a lower bound"
            )
        if self.offspring[0] == 0:
            return ZERO if size else ONE
        if self.offspring.mean() <= 1:
            return ONE
        check_size("this polynomial", max(self.offspring) ** 2)
        if max(self.offspring) == 2:
            return (self.offspring[0] / self.offspring[2]) ** size
        self.offspring._integers("an extinction probability")
        s = symbol_for(Variable("s"))
        equation = split(self.generating_function(s) - s)[0]
        assert isinstance(equation, Poly)
        factor, index, root = next(
            (factor, i, low)
            for factor, _ in equation.factors(at_any_cost=True)[1]
            for i, (low, _) in enumerate(real_roots(factor))
            if 0 < low < 1
        )
        coefficients: Any = dense(factor)
        return (root if len(coefficients) == 2 else roots(coefficients)[index]) ** size
