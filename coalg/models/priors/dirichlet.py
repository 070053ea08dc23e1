"""The Dirichlet law of a distribution."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from types import MappingProxyType
from typing import Any

from coalg.defining import (
    DistLike,
    MultisetLike,
    Plain,
    brief,
    dirichlet_density,
    entry_of,
    is_labelled,
    labelled,
    later_sums,
    positive,
    require_positive,
    sequence,
    size,
    whole_or_none,
)
from coalg.exact.counting import rising
from coalg.exact.errors import InvalidValueError, ZeroDivisorError
from coalg.exact.symbolic import Number, exact
from coalg.kets.dist import Dist
from coalg.kets.multiset import Multiset
from coalg.kets.sets import up_to
from coalg.models.priors.beta import Beta
from coalg.models.priors.independent import Factor
from coalg.prover.lists import length, product_of, tabulate, total

Counts = MultisetLike | Iterable[Plain]


class Dirichlet(Factor[Dist[Any]]):
    """The law of a distribution on some labels, from a mapping or a list of parameters.

    The parameters are 0 or more, and not all 0. A label whose parameter is 0 has probability 0.

    The labels keep the order in which they were given, except that 0..n-1 are always in their own. Lists
    and `betas` go by that order, so two Dirichlets are equal only if they have the same one.

    >>> prior = Dirichlet({"a": 2, "b": 1})
    >>> prior.update("1|b>").mean(), prior.expect(lambda omega: omega["a"] * omega["b"])
    (1/2|a> + 1/2|b>, 1/6)
    """

    fields = ("parameters",)
    parameters: Mapping[Any, Number]
    """From each label to its parameter. For a list of unknown length, it is that list."""
    _a: Sequence[Number]
    _places: Mapping[Any, int] | None
    """The place of each label, unless they are 0..n-1."""

    def __init__(self, parameters: Counts) -> None:
        read = partial(positive, name="a Dirichlet parameter", strictly=False)
        given = labelled(parameters, read, "Dirichlet's parameters")
        if not given:
            raise InvalidValueError("a Dirichlet law needs at least one parameter")
        if isinstance(given, Mapping) and given.keys() != set(range(len(given))):
            places = {x: i for i, x in enumerate(given)}
            self.fix(parameters=MappingProxyType(given), _a=tuple(given.values()), _places=places)
        else:
            a = tabulate(length(given), given.__getitem__)
            self.fix(
                parameters=MappingProxyType(dict(enumerate(a))) if type(a) is tuple else a, _a=a, _places=None
            )
        require_positive(total(self._a), lambda: "a Dirichlet law needs a positive parameter")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Dirichlet) and self._places == other._places and self._a == other._a

    __hash__ = Factor.__hash__

    def _labelled(self, numbered: Dist[int]) -> Dist[Any]:
        return numbered if self._places is None else numbered.map(list(self._places).__getitem__)

    def _place(self, x: object) -> Any:
        if self._places is not None:
            return entry_of(self._places, x, "the labels")
        if (i := whole_or_none(x)) is None or not 0 <= i < length(self._a):
            raise InvalidValueError(f"{brief(x)} is not among the labels, 0 to {brief(length(self._a) - 1)}")
        return i

    def _in_order(self, values: Any) -> Any:
        """A list with an entry for each label, from one such or from a mapping."""
        if isinstance(values, Mapping):
            placed = [(self._place(x), value) for x, value in values.items()]
            if type(self._a) is not tuple or any(type(i) is not int for i, _ in placed):
                return tabulate(length(self._a), lambda i: sum(value for j, value in placed if i == j))
            found = dict(placed)
            return tabulate(length(self._a), lambda i: found.get(i, 0))
        if length(values) != length(self._a):
            raise InvalidValueError(f"a list needs one entry for each of the {brief(length(self._a))} labels")
        return values

    def _counts(self, counts: Counts) -> Any:
        return self._in_order(labelled(counts, lambda k: size(k, "a count"), "the counts"))

    def simplices(self) -> list[Sequence[Number]]:
        return [[a for a in self._a if a != 0]]

    def value_at(self, points: Sequence[Dist[int]]) -> Dist[Any]:
        return points[0].map([x for x, a in self.parameters.items() if a != 0].__getitem__)

    def updated(self, counts: Sequence[Sequence[Any]]) -> Dirichlet:
        return self.update(
            dict(zip([x for x, a in self.parameters.items() if a != 0], counts[0], strict=True))
        )

    def moment(self, powers: Counts) -> Number:
        """E[prod omega(x)^k_x] = prod (a_x)_(k_x) / (sum a)_(sum k), for a multiset, mapping or list k.

        >>> Dirichlet([1, 2]).moment([1, 1])
        1/6
        """
        a, k = self._a, self._counts(powers)
        above = product_of(up_to(length(a) - 1), lambda i: rising(a[i], k[i]))
        return exact(above / rising(total(a), total(k)))

    def mean(self) -> Dist[Any]:
        """The distribution in proportion to the parameters.

        >>> Dirichlet([1, 2]).mean()
        1/3|0> + 2/3|1>
        """
        a, whole = self._a, total(self._a)
        return self._labelled(Dist.from_formula(lambda i: a[i] / whole, up_to(length(a) - 1), check=False))

    def covariance(self, x: object, y: object) -> Number:
        """The covariance of omega(x) and omega(y).

        >>> Dirichlet([1, 1]).covariance(0, 1)
        -1/12
        """
        first, second = (self._a[self._place(z)] / total(self._a) for z in (x, y))
        return exact(self.moment(Multiset.of([x, y])) - first * second)

    def update(self, counts: Counts) -> Dirichlet:
        """The posterior after a draw, given as for `moment`: each count is added to its parameter.

        >>> Dirichlet({"a": 1, "b": 1}).update("2|b>")
        Dirichlet({'a': 1, 'b': 3})
        """
        a, k = self._a, self._counts(counts)
        if total(up_to(length(a) - 1), lambda i: a[i] == 0 and k[i] != 0):
            raise ZeroDivisorError("this draw has probability 0: it holds a label whose parameter is 0")
        after = tabulate(length(a), lambda i: a[i] + k[i])
        return Dirichlet(after if self._places is None else dict(zip(self._places, after, strict=True)))

    def marginal(self, x: object) -> Beta:
        """The law of omega(x), where x and some other label have positive parameters.

        >>> Dirichlet([1, 2, 3]).marginal(1)
        Beta(2, 4)
        """
        own = self._a[self._place(x)]
        if length(self._a) == 1:
            raise InvalidValueError("the only label has probability 1, which is no Beta law")
        return Beta(own, total(self._a) - own)

    def betas(self) -> tuple[Beta, ...]:
        """The Beta(a_i, a_(i+1) + ... + a_(n-1)), in label order, whose stick breaking has this law.

        The parameters must be positive.

        >>> Dirichlet([1, 2, 3]).betas()
        (Beta(1, 5), Beta(2, 3))
        """
        a, later = self._a, later_sums(self._a)
        return tabulate(length(a) - 1, lambda i: Beta(a[i], later[i]))

    def pdf(self, omega: DistLike | Iterable[Plain], *, digits: int = 15) -> Any:
        """The density at a distribution, or at a list in the order of the labels, as a `Real`.

        >>> Dirichlet([1, 1, 1]).pdf(["1/2", "1/4", "1/4"])
        2.0
        """
        given: Any = omega
        if 0 in self._a:
            raise InvalidValueError("a Dirichlet law with a parameter of 0 has no density")
        if not isinstance(given, str) and not is_labelled(given):
            given = dict(zip(self.parameters, self._in_order(sequence(given, "the point")), strict=True))
        return dirichlet_density(self._a, [exact(x) for x in self._in_order(Dist(given))], digits)
