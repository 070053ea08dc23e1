"""Galton-Watson processes (Forman et al., *WXML Final Report*, 2.4 and 3.1)."""

from __future__ import annotations

from coalg.defining import (
    DistLike,
    Plain,
    as_dist,
    brief,
    check_size,
    definition,
    least_fixed_point,
    method_channel,
    size,
    whole,
    whole_or_none,
)
from coalg.exact.errors import InvalidValueError, UndecidedError
from coalg.exact.symbolic import Number, exact
from coalg.kets.channel import Channel
from coalg.kets.dist import Dist, dirac
from coalg.kets.values import Model


def _on_naturals(law: DistLike, name: str) -> Dist[int]:
    def natural(x: object) -> int:
        if (k := whole_or_none(x)) is None or k < 0:
            raise InvalidValueError(f"{name} must have whole outcomes from 0 up, not {brief(x)}")
        return k  # type: ignore[no-any-return]

    return as_dist(law, name).map(natural)


class GaltonWatson(Model):
    """Each individual is replaced by an independent number of children; then some emigrants leave.

    Both laws are finite. The population never goes below 0.

    >>> family = GaltonWatson("1/4|0> + 3/4|2>")
    >>> family.generation(2), family.extinction()
    (19/64|0> + 9/32|2> + 27/64|4>, 1/3)
    """

    fields = ("offspring", "emigration")
    offspring: Dist[int]
    emigration: Dist[int] | None

    def __init__(self, offspring: DistLike, emigration: DistLike | None = None) -> None:
        self.fix(offspring=_on_naturals(offspring, "the offspring law"))
        self.fix(emigration=None if emigration is None else _on_naturals(emigration, "the emigration law"))

    def _next(self, parents: Plain) -> Dist[int]:
        born = self.offspring.iid_sum(whole(parents, "a population"))
        if self.emigration is None:
            return born
        return born.convolve(self.emigration.map(lambda k: -k)).map(lambda z: max(z, 0))

    @property
    def step(self) -> Channel[int, int]:
        """The channel from one generation's size to the next.

        >>> GaltonWatson("1/2|0> + 1/2|2>").step(2)
        1/4|0> + 1/2|2> + 1/4|4>
        """
        return method_channel(self, "step", self._next)

    @definition
    def generation(self, n: Plain, start: Plain = 1) -> Dist[int]:
        """The law of the size of generation n: n pushes along `step`.

        >>> GaltonWatson("1/2|0> + 1/2|1>").generation(3)
        7/8|0> + 1/8|1>
        """
        steps, law = whole(n, "the generation"), dirac(whole(start, "the starting population"))
        check_size("these generations", steps)
        for _ in range(steps):
            law = law.bind(self._next)
        return law

    def generating_function(self, s: Plain) -> Number:
        """E[s^children].

        >>> GaltonWatson("1/4|0> + 3/4|2>").generating_function("1/3")
        1/3
        """
        value = exact(s, "s")
        return exact(self.offspring.expect(lambda k: value**k))

    def extinction(self, start: Plain = 1) -> Number:
        """The probability of dying out, without emigration: the least fixed point of `generating_function`.

        >>> f"{GaltonWatson('1/2|0> + 1/2|3>').extinction():.6f}"
        '0.618034'
        """
        founders, children = size(start, "the starting population"), self.offspring
        if self.emigration not in (None, dirac(0)):
            raise UndecidedError(
                "extinction is exact only without emigration; generation(n)[0] is a lower bound"
            )
        if children[0] == 0:
            return exact(int(founders == 0))
        if children.mean() <= 1:
            return exact(1)
        check_size("this polynomial", max(children) ** 2)
        one = children[0] / children[2] if max(children) == 2 else least_fixed_point(self.generating_function)
        return exact(one**founders)
