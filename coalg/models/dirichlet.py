"""The Dirichlet law of a distribution."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any

from coalg.exact import ring
from coalg.exact.errors import InvalidValueError, brief
from coalg.exact.inputs import positive, sequence
from coalg.exact.polynomial import Ring
from coalg.exact.symbolic import Number
from coalg.kets.dist import Dist, from_table
from coalg.kets.ket import is_labelled, tally, terms_of, unhashable
from coalg.kets.multiset import Multiset
from coalg.models import densities
from coalg.models.beta import Beta
from coalg.models.prior import Prior, dirichlet_moment


def _labelled(values: Any, what: str) -> tuple[list[Any], list[Any]]:
    """Labels and values from a mapping or ket text; a list is labelled 0, 1, 2, ..."""
    if isinstance(values, str) or is_labelled(values):
        return terms_of(values, what, "or a list")
    listed = list(sequence(values, what))
    return list(range(len(listed))), listed


class Dirichlet(Prior):
    """The law of a distribution on some labels, from a mapping of positive parameters or a list.

    The labels keep the order in which they were given, except that 0..n-1 are always in their own.

    >>> prior = Dirichlet({"a": 2, "b": 1})
    >>> prior.update("1|b>").mean(), prior.expect(lambda omega: omega["a"] * omega["b"])
    (1/2|a> + 1/2|b>, 1/6)
    """

    _fields = ("parameters",)
    parameters: Mapping[Any, Number]

    def __init__(self, parameters: Mapping[Any, Any] | Iterable[Any] | str) -> None:
        labels, values = _labelled(parameters, "Dirichlet's parameters")
        if not labels:
            raise InvalidValueError("a Dirichlet law needs at least one parameter")
        table = tally(labels, [positive(a, "a Dirichlet parameter") for a in values])
        numbered = table.keys() == set(range(len(table)))
        self._set(parameters=MappingProxyType({x: table[x] for x in sorted(table)} if numbered else table))

    def _simplices(self) -> list[Sequence[Number]]:
        return [list(self.parameters.values())]

    def _value(self, points: list[list[Ring]]) -> Dist[Any]:
        return from_table(dict(zip(self.parameters, points[0], strict=True)), sum(points[0]))

    def _known(self, labels: Iterable[Any]) -> None:
        for x in labels:
            if unhashable([x]) or x not in self.parameters:
                raise InvalidValueError(f"{brief(x)} is not among the labels {brief(list(self.parameters))}")

    def _counts(self, counts: Any) -> Multiset[Any]:
        labels, values = _labelled(counts, "the counts")
        if not isinstance(counts, str) and not is_labelled(counts):
            labels = self._in_order(values)
        self._known(labels)
        return Multiset._read(labels, values)

    def _in_order(self, values: Sequence[Any]) -> list[Any]:
        if len(values) != len(self.parameters):
            raise InvalidValueError(f"a list needs one entry for each of the {len(self.parameters)} labels")
        return list(self.parameters)

    def mean(self) -> Dist[Any]:
        return Dist.from_weights(self.parameters)

    def moment(self, powers: Any) -> Number:
        """E[prod omega(x)^powers(x)], for a multiset, a mapping, or a list in the order of the labels."""
        counts = self._counts(powers)
        return dirichlet_moment(list(self.parameters.values()), [counts[x] for x in self.parameters])

    def covariance(self, x: Any, y: Any) -> Number:
        """The covariance of omega(x) and omega(y)."""
        self._known([x, y])
        mean = self.mean()
        return self.moment(Multiset.of([x, y])) - mean[x] * mean[y]

    def update(self, counts: Any) -> Dirichlet:
        """The posterior after a draw, given as for `moment`."""
        seen = self._counts(counts)
        return Dirichlet({x: a + seen[x] for x, a in self.parameters.items()})

    def marginal(self, x: Any) -> Beta:
        """The law of omega(x)."""
        self._known([x])
        if len(self.parameters) == 1:
            raise InvalidValueError("the only label has probability 1, which is no Beta law")
        return Beta(self.parameters[x], ring.sum_of([a for y, a in self.parameters.items() if y != x]))

    def betas(self) -> tuple[Beta, ...]:
        """The Beta(a_i, a_(i+1) + ... + a_(n-1)), in label order, whose stick breaking has this law."""
        *first, _ = parameters = list(self.parameters.values())
        later, betas = ring.sum_of(parameters), []
        for a in first:
            later = later - a
            betas.append(Beta(a, later))
        return tuple(betas)

    def pdf(self, omega: Any, *, digits: int = 15) -> Any:
        """The density at a distribution, or at a list in the order of the labels, as an mpmath number."""
        if isinstance(omega, str) or is_labelled(omega):
            point: Dist[Any] = Dist(omega)
        else:
            values = sequence(omega, "the point")
            point = Dist(dict(zip(self._in_order(values), values, strict=True)))
        self._known(point)
        return densities.density(list(self.parameters.values()), [point[x] for x in self.parameters], digits)
