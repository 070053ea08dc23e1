"""Pólya's urn (Forman et al., *WXML Final Report: Chinese Restaurant Process*, 2.1.1)."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any

from coalg.exact import ring
from coalg.exact.errors import InvalidValueError, brief
from coalg.exact.inputs import count, require_positive, sequence, whole
from coalg.exact.limits import check_size
from coalg.exact.polynomial import Ratio, Ring
from coalg.exact.symbolic import Number, ratio
from coalg.kets.dist import Dist
from coalg.kets.ket import unhashable
from coalg.kets.multiset import Multiset
from coalg.models.bags import arrange
from coalg.models.dirichlet import Dirichlet
from coalg.models.draws import polya, urn_contents
from coalg.models.model import Model


class PolyaUrn(Model):
    """An urn where each ball drawn goes back with one more of its colour. Amounts need not be whole.

    >>> urn = PolyaUrn({"G": 1, "B": 1})
    >>> urn.sequence_prob("GGGBB"), urn.limit().marginal("G")
    (1/60, Beta(1, 1))
    """

    _fields = ("balls",)
    balls: Mapping[Any, Number]
    _weights: dict[Any, Ring]
    _total: Ring
    _unit: Ring

    def __init__(self, balls: Mapping[Any, Any] | str) -> None:
        contents = urn_contents(balls)
        weights, unit = ring.over_common_total(contents.values())
        self._set(balls=MappingProxyType(contents), _unit=unit, _total=sum(weights))
        self._set(_weights=dict(zip(contents, weights, strict=True)))

    def _colours(self, colours: Iterable[Any]) -> tuple[Any, ...]:
        listed = sequence(colours, "the colours")
        for x in listed:
            if unhashable([x]) or x not in self._weights:
                raise InvalidValueError(
                    f"{brief(x)} is not among the urn's colours, {brief(list(self.balls))}"
                )
        return listed

    def _step(self, colour: Any, seen: Ring, drawn: Ring) -> Ratio:
        return self._weights[colour] + seen * self._unit, self._total + drawn * self._unit

    def chance(self, colour: Any, *, seen: object = 0, drawn: object = 0) -> Number:
        """The step that `sequence_prob` folds: the chance of a colour after `drawn` draws, `seen` of it."""
        k, n = count(seen, "the draws of this colour"), count(drawn, "the draws")
        require_positive(
            ratio(n - k, 1), "the other draws", lambda: "seen cannot be more than drawn", strictly=False
        )
        return ratio(*self._step(self._colours([colour])[0], k, n))

    def sequence_prob(self, colours: Iterable[Any]) -> Number:
        """The probability of drawing these colours in this order."""
        seen = dict.fromkeys(self._weights, 0)
        steps = []
        for drawn, x in enumerate(self._colours(colours)):
            steps.append(self._step(x, seen[x], drawn))
            seen[x] += 1
        return ring.quotient_of(steps)

    def after(self, colours: Iterable[Any]) -> PolyaUrn:
        """The urn once these colours have been drawn."""
        drawn = Multiset.of(self._colours(colours))
        for x in drawn:
            require_positive(
                self.balls[x], "a colour drawn", lambda: "the urn holds no ball of a colour drawn"
            )
        return PolyaUrn({x: n + drawn[x] for x, n in self.balls.items()})

    def predict(self) -> Dist[Any]:
        """The law of the next colour."""
        return Dist.from_weights(self.balls)

    def draws(self, n: int) -> Dist[Multiset[Any]]:
        """The law of the colours in n draws, without their order."""
        return polya(n)(self.balls)

    def sequences(self, n: int) -> Dist[tuple[Any, ...]]:
        """The law of the first n colours, in order."""
        n = whole(n, "the number of draws")
        check_size("these sequences", len(self.predict()) ** min(n, 64))
        return arrange >> self.draws(n)

    def limit(self) -> Dirichlet:
        """The law of the limiting proportions: de Finetti's mixing measure."""
        return Dirichlet({x: n for x, n in self.balls.items() if n != 0})
