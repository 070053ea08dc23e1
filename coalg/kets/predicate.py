"""Predicates, sharp and soft: maps from outcomes to [0, 1].

Wherever one is wanted, a function, a mapping, or an event given as a set, list or range will do.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, Generic, TypeAlias, TypeVar

from coalg.exact import ring
from coalg.exact.errors import InvalidTypeError, InvalidValueError, brief
from coalg.exact.inputs import probability
from coalg.exact.polynomial import Ring
from coalg.exact.rational import ONE, ZERO, Rational
from coalg.exact.symbolic import Number
from coalg.kets.ket import Ket, distinct, pair, unhashable
from coalg.kets.latex import Latex, Mathematical, escaped
from coalg.kets.order import ordered

K = TypeVar("K")
PredicateLike: TypeAlias = Callable[[K], Any] | Mapping[K, Any] | set[K] | frozenset[K] | list[K] | range


def truth(value: Any) -> Number:
    if type(value) is not Rational and type(value).__name__ == "bool":
        return ONE if value else ZERO
    return probability(value, "a predicate's value")


def as_function(p: Any, what: str = "a predicate") -> Callable[[Any], Any]:
    if isinstance(p, Ket):
        return p.__getitem__
    if isinstance(p, Mapping):
        return lambda x: p.get(x, 0)
    if isinstance(p, list):
        return distinct(p, "an event").__contains__
    if isinstance(p, set | frozenset | range):
        return p.__contains__
    if not callable(p):
        raise InvalidTypeError(
            f"{what} is a function, a mapping or a set, not {brief(p)}; for one outcome x use {{x}}"
        )
    return p  # type: ignore[no-any-return]


def check_labels(p: object, outcomes: Collection[Any]) -> None:
    """A mapping may omit outcomes, or name impossible ones. Both at once suggests a misspelling."""
    if isinstance(p, Mapping) and not isinstance(p, Ket):
        stray = [x for x in p if x not in outcomes]
        if stray and (missing := [x for x in outcomes if x not in p]):
            raise InvalidValueError(
                f"the mapping names {brief(stray[0])}, which cannot occur, and omits {brief(missing[0])}, "
                "which can; mend the label, or give every outcome a value"
            )


def truths(p: object, outcomes: Collection[Any]) -> tuple[list[Ring], Ring]:
    """A predicate's values at these outcomes, over one denominator."""
    check_labels(p, outcomes)
    values = list(map(as_function(p), outcomes))
    if set(map(type, values)) <= {bool}:
        return values, 1
    return ring.over_common_total(map(truth, values))


class Predicate(Mathematical, Generic[K]):
    """A predicate as a value: `~p` is 1 - p, `p & q` their product, and `p @ q` acts on pairs.

    >>> p = Predicate({"pos": "3/4", "neg": "1/4"})
    >>> (p & ~p)("pos")
    3/16
    """

    __slots__ = ("_domain", "_function")

    def __init__(self, source: PredicateLike[K], domain: Iterable[K] | None = None) -> None:
        if isinstance(source, Mapping):
            source = {x: truth(value) for x, value in source.items()}
            domain = source if domain is None else domain
        self._function = as_function(source)
        self._domain = None if domain is None else ordered(distinct(domain, "the domain"))

    def __call__(self, x: K) -> Number:
        try:
            return truth(self._function(x))
        except TypeError as error:
            raise unhashable([x]) or error from None

    __getitem__ = __call__
    __iter__ = None

    @property
    def domain(self) -> tuple[K, ...] | None:
        """The outcomes that it lists, or None for a function that takes any."""
        return None if self._domain is None else tuple(self._domain)

    def __invert__(self) -> Predicate[K]:
        return Predicate(lambda x: 1 - self(x), self._domain)

    def __and__(self, other: PredicateLike[K]) -> Predicate[K]:
        second = Predicate(other)
        return Predicate(lambda x: self(x) * second(x), self._domain)

    __rand__ = __and__

    def __matmul__(self, other: PredicateLike[Any]) -> Predicate[tuple[K, Any]]:
        second = Predicate(other)
        return Predicate(lambda both: self(pair(both)[0]) * second(both[1]))

    def to_dict(self) -> dict[K, Number]:
        """Its values on its domain, if it has one."""
        if self._domain is None:
            raise InvalidValueError(
                "this predicate is a function with no listed domain; call it on an outcome"
            )
        return {x: self(x) for x in self._domain}

    def __repr__(self) -> str:
        return "Predicate(<function>)" if self._domain is None else f"Predicate({self.to_dict()})"

    def _latex(self, writer: Latex) -> str:
        return escaped(repr(self)) if self._domain is None else writer.value(self.to_dict())
