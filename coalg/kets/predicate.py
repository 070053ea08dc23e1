"""Predicates, sharp and soft: maps from outcomes to [0, 1].

Wherever one is wanted, a function, a mapping, or an event given as a set, list or range will do.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from numbers import Real
from typing import Any, Generic, TypeAlias, TypeVar

from coalg.exact import ring
from coalg.exact.errors import InvalidTypeError, InvalidValueError, TooLargeError, brief
from coalg.exact.inputs import probability, twin, whole_or_none
from coalg.exact.polynomial import Ring
from coalg.exact.rational import ONE, ZERO, Rational
from coalg.exact.symbolic import Number, evaluate
from coalg.kets.call import Call
from coalg.kets.ket import HoldsSymbols, Ket, distinct, is_labelled, pair, unhashable
from coalg.kets.latex import Latex, Mathematical, escaped
from coalg.kets.order import ordered

K = TypeVar("K")
PredicateLike: TypeAlias = Callable[[K], Any] | Mapping[K, Any] | set[K] | frozenset[K] | list[K] | range


def truth(value: Any) -> Number:
    if type(value) is Rational and 0 <= value._numerator <= value._denominator:
        return value
    if type(value).__name__ == "bool":
        return ONE if value else ZERO
    return probability(value, "a predicate's value")


def _both_ways(table: Mapping[Any, Any]) -> dict[Any, Any]:
    """A copy in which 0.1 and 1/10 find each other."""
    if set(map(type, table)) <= {int, str, tuple}:
        return dict(table)
    return {twin(x): value for x, value in table.items()} | dict(table)


def _value_in(table: dict[Any, Any], default: Any, x: Any) -> Any:
    return table.get(x, default)


def _in_range(numbers: range, x: Any) -> bool:
    return (i := whole_or_none(x)) is not None and i in numbers


def as_function(p: Any, what: str = "a predicate") -> Callable[[Any], Any]:
    if isinstance(p, Ket):
        return p.__getitem__
    if isinstance(p, set | frozenset | list):
        return Call("", _value_in, (_both_ways(dict.fromkeys(distinct(p, "an event"), True)), False))
    if is_labelled(p):
        return Call("", _value_in, (_both_ways(dict(p.items())), 0))
    if isinstance(p, range):
        return Call("", _in_range, (p,))
    if not callable(p):
        raise InvalidTypeError(
            f"{what} is a function, a mapping or a set, not {brief(p)}; for one outcome x use {{x}}"
        )
    return p  # type: ignore[no-any-return]


def check_labels(p: Any, outcomes: Collection[Any]) -> None:
    """A mapping may omit outcomes, or name impossible ones. Both at once suggests a misspelling."""
    labels: Any = p._labels if isinstance(p, Predicate) else p
    if is_labelled(labels) and not isinstance(labels, Ket):
        stray = [x for x, _ in labels.items() if x not in outcomes and twin(x) not in outcomes]
        if stray and any(isinstance(y, Real) for y in outcomes):
            stray = [x for x in stray if not isinstance(x, Real)]  # one number is no misspelling of another
        if stray and (missing := [x for x in outcomes if x not in labels and twin(x) not in labels]):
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


class Predicate(HoldsSymbols, Mathematical, Generic[K]):
    """A predicate as a value: `~p` is 1 - p, `p & q` their product, and `p @ q` acts on pairs.

    One with a `domain` (a mapping's is its keys) compares by its values there.

    >>> p = Predicate({"pos": "3/4", "neg": "1/4"})
    >>> (p & ~p)("pos")
    3/16
    """

    __slots__ = ("_domain", "_function", "_labels")

    def __init__(self, source: PredicateLike[K], domain: Iterable[K] | None = None) -> None:
        self._labels: dict[K, Number] | None = source._labels if isinstance(source, Predicate) else None
        if is_labelled(source):
            table = {x: truth(value) for x, value in source.items()}  # type: ignore[union-attr]
            self._labels = None if isinstance(source, Ket) else table
            source, domain = table, table if domain is None else domain
        self._function = as_function(source)
        self._domain = None if domain is None else ordered(distinct(domain, "the domain"))

    def __call__(self, x: K) -> Number:
        try:
            return truth(self._function(x))
        except TypeError as error:
            raise unhashable([x]) or error from None
        except RecursionError:
            raise TooLargeError("this predicate is built from too many others, one inside another") from None

    __getitem__ = __call__
    __iter__ = None

    @property
    def domain(self) -> tuple[K, ...] | None:
        """The outcomes that it lists, or None for a function that takes any."""
        return None if self._domain is None else tuple(self._domain)

    def _derived(self, function: Callable[..., Any], *arguments: Any) -> Predicate[K]:
        result: Predicate[K] = Predicate(Call("", function, (self, *arguments)), self._domain)
        result._labels = self._labels
        return result

    def __invert__(self) -> Predicate[K]:
        return self._derived(_complement)

    def __and__(self, other: PredicateLike[K]) -> Predicate[K]:
        second = Predicate(other)
        both = self._derived(_conjunction, second)
        both._labels = self._labels or second._labels
        return both

    __rand__ = __and__

    def __matmul__(self, other: PredicateLike[Any]) -> Predicate[tuple[K, Any]]:
        return Predicate(Call("", _parallel, (self, Predicate(other))))

    def _replaced(self, values: Any) -> Predicate[K]:
        return self._derived(_replaced_value, values)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Predicate) or self._domain != other._domain:
            return False
        return (
            self._function == other._function if self._domain is None else self.to_dict() == other.to_dict()
        )

    def __hash__(self) -> int:
        return hash(self.domain)

    def to_dict(self) -> dict[K, Number]:
        """Its values on its domain, if it has one."""
        if self._domain is None:
            raise InvalidValueError(
                "this predicate is a function with no listed domain; call it on an outcome"
            )
        return dict(zip(self._domain, map(truth, map(self._function, self._domain)), strict=True))

    def __repr__(self) -> str:
        return "Predicate(<function>)" if self._domain is None else f"Predicate({self.to_dict()})"

    def _latex(self, writer: Latex) -> str:
        return escaped(repr(self)) if self._domain is None else writer.value(self.to_dict())


def _complement(p: Predicate[K], x: K) -> Number:
    return 1 - p(x)


def _conjunction(p: Predicate[K], q: Predicate[K], x: K) -> Number:
    return p(x) * q(x)


def _parallel(p: Predicate[Any], q: Predicate[Any], both: Any) -> Number:
    x, y = pair(both)
    return p(x) * q(y)


def _replaced_value(p: Predicate[K], values: Any, x: K) -> Number:
    return evaluate(p(x), values)
