"""Predicates, sharp and soft: maps from outcomes to [0, 1].

Wherever one is wanted, a function, a mapping, or an event given as a set, list or range will do.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Collection, Iterable, Mapping
from numbers import Real
from typing import Any, Generic, TypeAlias, TypeVar

from coalg.exact import ring
from coalg.exact.errors import InvalidTypeError, InvalidValueError, TooLargeError, UndecidedError, brief
from coalg.exact.inputs import probability, whole_or_none
from coalg.exact.plain_numbers import is_bool
from coalg.exact.polynomial import Ring
from coalg.exact.rational import ONE, ZERO, Rational
from coalg.exact.symbolic import Change, Number, Symbolic, substituted
from coalg.kets.ket import Ket
from coalg.kets.order import ordered
from coalg.kets.outcomes import (
    Arrangement,
    by_value,
    distinct,
    find,
    is_labelled,
    keyed_by_value,
    like,
    pair,
    unhashable,
)
from coalg.kets.values import HoldsSymbols, changed_recipe
from coalg.notation.latex import Latex, Mathematical, escaped
from coalg.prover.core.run import Run
from coalg.stored import Recipe

K = TypeVar("K")
PredicateLike: TypeAlias = Callable[[K], Any] | Mapping[K, Any] | set[K] | frozenset[K] | list[K] | range


def truth(value: Any) -> Number:
    if type(value) is Rational and 0 <= value.numerator <= value.denominator:
        return value
    return (ONE if value else ZERO) if is_bool(value) else probability(value, "a predicate's value")


def _reader(table: Mapping[Any, Any], default: Any) -> Callable[[Any], Any]:
    values = keyed_by_value(table)
    return lambda x: find(values, x, default) if Run.live else values.get(by_value(x), default)


def as_function(p: Any, what: str = "a predicate") -> Callable[[Any], Any]:
    if isinstance(p, Ket):
        return p.__getitem__
    if isinstance(p, set | frozenset | list):
        event = distinct(p, "an event")
        return _reader(like(event, [(x, True) for x in event]), False)
    if is_labelled(p):
        return _reader(dict(p.items()), 0)
    if isinstance(p, range):
        return lambda x: (i := whole_or_none(x)) is not None and _in_range(i, p)
    if isinstance(p, Collection) and hasattr(p, "read"):
        return p.__contains__
    if not callable(p):
        raise InvalidTypeError(
            f"{what} is a function, a mapping or a set, not {brief(p)}; for one outcome x use {{x}}"
        )
    return p  # type: ignore[no-any-return]


def _in_range(i: Any, numbers: range) -> bool:
    if not isinstance(i, Symbolic) or not numbers:
        return bool(numbers) and i in numbers
    low, high = sorted((numbers[0], numbers[-1]))
    return bool(low <= i <= high and (i - low) % numbers.step == 0)


def check_key(x: Any, outcomes: Collection[Any]) -> None:
    """A key that misses because it has the wrong form for these outcomes is a mistake, and not a 0."""
    first = next(iter(outcomes), None)
    if isinstance(first, Arrangement) and all(type(y) is type(first) for y in outcomes):
        first.read(x)
    elif isinstance(first, Ket) and isinstance(x, str | tuple) and all(isinstance(y, Ket) for y in outcomes):
        raise InvalidTypeError(f"each outcome here is a {type(first).__name__}, and {brief(x)} is not one")


def check_labels(p: Any, outcomes: Collection[Any]) -> None:
    """A mapping may omit outcomes, or name impossible ones. Both at once suggests a misspelling."""
    if isinstance(p, Predicate):
        p._check(outcomes)
    elif isinstance(p, set | frozenset | list):
        if isinstance(next(iter(outcomes), None), Arrangement | Ket):
            for x in p:
                check_key(x, outcomes)
    elif is_labelled(p) and not isinstance(p, Ket):
        labels, known = (
            dict(p.items()),
            distinct(outcomes, "the outcomes") if type(outcomes) is list else outcomes,
        )
        stray = [x for x in labels if find(known, x) is None and check_key(x, outcomes) is None]  # type: ignore[arg-type,func-returns-value]
        if stray and any(isinstance(y, Real) for y in outcomes):
            stray = [x for x in stray if not isinstance(x, Real)]  # one number is no misspelling of another
        if stray and (missing := [x for x in outcomes if find(labels, x) is None]):
            raise InvalidValueError(
                f"the mapping names {brief(stray[0])}, which cannot occur, and omits {brief(missing[0])}, "
                "which can; mend the label, or give every outcome a value"
            )


def truths(p: PredicateLike[K], outcomes: Collection[K]) -> tuple[list[Ring], Ring]:
    """A predicate's values at these outcomes, over one denominator."""
    check_labels(p, outcomes)
    holds = as_function(p)
    values = [holds(x) for x in outcomes]
    if set(map(type, values)) <= {bool}:
        return values, 1
    return ring.over_common_total([truth(value) for value in values])


class Predicate(HoldsSymbols, Mathematical, Generic[K]):
    """A predicate as a value: `~p` is 1 - p, `p & q` their product, and `p @ q` acts on pairs.

    One with a `domain` (a mapping's is its keys) compares by its values.

    >>> p = Predicate({"pos": "3/4", "neg": "1/4"})
    >>> (p & ~p)("pos")
    3/16
    """

    __slots__ = ("_check", "_domain", "_function", "_recipe", "elsewhere")

    elsewhere: Number | None
    """Its value outside its domain, where that is one known number."""

    def __init__(self, source: PredicateLike[K], domain: Iterable[K] | None = None) -> None:
        given: Any = source
        self.elsewhere = None
        if is_labelled(given):
            given = {x: truth(value) for x, value in given.items()}
            self.elsewhere = ZERO if domain is None else None
        elif isinstance(given, set | list):
            given = frozenset(given) if not Run.live and not unhashable(given) else list(given)
        self._function = as_function(given)
        self._check: Callable[[Collection[Any]], None] = (
            (lambda outcomes: None)
            if isinstance(source, Ket)
            else (lambda outcomes: check_labels(given, outcomes))
        )
        inputs = given if domain is None and isinstance(given, dict) else domain
        self._domain = None if inputs is None else ordered(distinct(inputs, "the domain"))
        self._recipe: Recipe | None = Recipe(
            "Predicate", (source if isinstance(source, Ket) else given, domain and self._domain)
        )

    @staticmethod
    def made(
        function: Callable[[Any], Any],
        recipe: Recipe | None,
        domain: Iterable[Any] | None = None,
        check: Callable[[Collection[Any]], None] = lambda outcomes: None,
        elsewhere: Number | None = None,
    ) -> Predicate[Any]:
        """A predicate that the library derives from others."""
        p: Predicate[Any] = Predicate(function, domain)
        p._recipe, p._check, p.elsewhere = recipe, check, elsewhere
        return p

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

    def __invert__(self) -> Predicate[K]:
        rest = None if self.elsewhere is None else 1 - self.elsewhere
        return Predicate.made(
            lambda x: 1 - self(x), Recipe(operator.invert, (self,)), self._domain, self._check, rest
        )

    def __and__(self, other: PredicateLike[K]) -> Predicate[K]:
        second = as_predicate(other)

        def check(outcomes: Collection[Any]) -> None:
            self._check(outcomes)
            second._check(outcomes)

        domain, rest = self._domain, self.elsewhere if self.elsewhere is ZERO else None
        if self.elsewhere is not None and second.elsewhere is not None and rest is None:
            domain, rest = [*(domain or ()), *(second._domain or ())], self.elsewhere * second.elsewhere
        return Predicate.made(
            lambda x: self(x) * second(x), Recipe(operator.and_, (self, second)), domain, check, rest
        )

    __rand__ = __and__

    def __matmul__(self, other: PredicateLike[Any]) -> Predicate[tuple[K, Any]]:
        second = as_predicate(other)

        def check(outcomes: Collection[Any]) -> None:
            for side, p in enumerate((self, second)):
                p._check([pair(x)[side] for x in outcomes])

        recipe = Recipe(operator.matmul, (self, second))
        return Predicate.made(lambda x: self(pair(x)[0]) * second(x[1]), recipe, None, check)

    def substituted(self, change: Change) -> Predicate[K]:
        change.unseen(self)
        rest = substituted(self.elsewhere, change)
        recipe = changed_recipe(self, change)
        return Predicate.made(lambda x: substituted(self(x), change), recipe, self._domain, self._check, rest)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Predicate) or self is other:
            return self is other
        if self._domain is None and other._domain is None:
            if self._recipe is not None and self._recipe == other._recipe:
                return True
            raise UndecidedError(
                "two functions cannot be compared whole; give one a domain: Predicate(p, domain)"
            )
        if any(self(x) != other(x) for x in (*(self._domain or ()), *(other._domain or ()))):
            return False
        return self.elsewhere is None or other.elsewhere is None or self.elsewhere == other.elsewhere

    def __hash__(self) -> int:
        # Equal predicates may list different domains. Functions have distinct hashes, so that they are not compared.
        return hash(self._recipe.maker if self._recipe and self._domain is None else 0) ^ self._identity()

    def _identity(self) -> int:
        if self._domain is not None or self._recipe is None:
            return 0
        return hash(tuple(x for x in self._recipe.arguments or () if not isinstance(x, list | dict)))

    def __reduce__(self) -> tuple[Any, ...]:
        assert self._recipe is not None
        return self._recipe.reduced()

    def to_dict(self) -> dict[K, Number]:
        """Its values on its domain, if it has one."""
        if self._domain is None:
            raise InvalidValueError(
                "this predicate is a function with no listed domain; call it on an outcome"
            )
        return {x: truth(self._function(x)) for x in self._domain}

    def __repr__(self) -> str:
        return "Predicate(<function>)" if self._domain is None else f"Predicate({self.to_dict()})"

    def to_latex(self, writer: Latex) -> str:
        return escaped(repr(self)) if self._domain is None else writer.value(self.to_dict())


def as_predicate(p: PredicateLike[K]) -> Predicate[K]:
    return p if isinstance(p, Predicate) else Predicate(p)
