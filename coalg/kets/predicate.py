"""Predicates, sharp and soft: maps from outcomes to [0, 1].

Wherever one is wanted, a function, a mapping, or an event given as a set, list or range will do.
"""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial, reduce
from numbers import Real
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from coalg.exact import ring
from coalg.exact.errors import InvalidTypeError, InvalidValueError, TooLargeError, UndecidedError, brief
from coalg.exact.inputs import on_wholes, positive, probability, whole_or_none
from coalg.exact.plain_numbers import is_bool
from coalg.exact.polynomial import Ring
from coalg.exact.rational import ONE, ZERO, Rational
from coalg.exact.symbolic import Change, Number, Symbolic, substituted
from coalg.kets.domains import tuple_of
from coalg.kets.ket import Ket
from coalg.kets.order import ordered
from coalg.kets.outcomes import (
    PLAIN,
    Arrangement,
    by_value,
    distinct,
    find,
    finder,
    is_labelled,
    keyed_by_value,
    like,
    tally,
    unhashable,
)
from coalg.kets.values import HoldsSymbols, changed_recipe
from coalg.notation.ket_reader import parse_bras
from coalg.notation.latex import Latex, Mathematical, escaped
from coalg.notation.text import Text
from coalg.prover.core.run import Run
from coalg.stored import Recipe, rebuild

K = TypeVar("K")
L = TypeVar("L")
PredicateLike: TypeAlias = Callable[[K], Any] | Mapping[K, Any] | set[K] | frozenset[K] | list[K] | range
"""The type of an argument that stands for a predicate: a function, a mapping, or a set of outcomes.

>>> even: PredicateLike[int] = {2, 4, 6}
>>> uniform(range(1, 7)).prob(even)
1/2
"""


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
        return _reader(like(p, p.items()), 0)
    if isinstance(p, range):
        return lambda x: (i := whole_or_none(x)) is not None and _in_range(i, p)
    if isinstance(p, Collection) and hasattr(p, "read"):
        return p.__contains__
    if not callable(p):
        raise InvalidTypeError(
            f"{what} is a function, a mapping or a set, not {brief(p)}; for one outcome x use {{x}}"
        )
    return on_wholes(p)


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


def _too_deep() -> TooLargeError:
    return TooLargeError("this predicate is built from too many others, one inside another")


def check_labels(p: Any, outcomes: Collection[Any]) -> None:
    """A mapping may omit outcomes, or name impossible ones. Both at once suggests a misspelling."""
    if isinstance(p, Predicate):
        try:
            p._check(outcomes)
        except RecursionError:
            raise _too_deep() from None
    elif isinstance(p, set | frozenset | list):
        if isinstance(next(iter(outcomes), None), Arrangement | Ket):
            for x in p:
                check_key(x, outcomes)
    elif is_labelled(p) and not isinstance(p, Ket):
        labels = like(p, p.items())
        known = outcomes if isinstance(outcomes, Mapping) else distinct(outcomes, "the outcomes")
        possible, named = finder(known), finder(labels)
        stray = [x for x in labels if (Run.live or x not in known) and possible(x) is None]
        for x in stray:
            check_key(x, outcomes)
        if stray and any(isinstance(y, Real) for y in outcomes):
            stray = [x for x in stray if not isinstance(x, Real)]  # one number is no misspelling of another
        if stray and (missing := [x for x in outcomes if named(x) is None]):
            raise InvalidValueError(
                f"the mapping names {brief(stray[0])}, which cannot occur, and omits {brief(missing[0])}, "
                "which can; mend the label, or give every outcome a value"
            )


def likelihood(value: Any) -> Number:
    """`truth`, without the upper bound."""
    if type(value) is Rational and value.numerator >= 0:
        return value
    return (ONE if value else ZERO) if is_bool(value) else positive(value, "a likelihood", strictly=False)


def values_at(p: Any, outcomes: Collection[Any], what: str = "a predicate") -> Iterable[Any]:
    """What a function, mapping or event gives at these outcomes, once its labels are checked."""
    is_plain = type(p) is dict and not Run.live and PLAIN.issuperset(map(type, itertools.chain(p, outcomes)))
    if is_plain and p.keys() == set(outcomes):
        return map(p.__getitem__, outcomes)
    check_labels(p, outcomes)
    holds = as_function(p, what)
    return (holds(x) for x in outcomes)


def truth_values(
    p: PredicateLike[K], outcomes: Collection[K], read: Callable[[Any], Number] = truth
) -> list[Any]:
    """A predicate's values at these outcomes: all of them bools, or all exact numbers."""
    values = list(values_at(p, outcomes))
    return values if set(map(type, values)) <= {bool} else [read(value) for value in values]


def truths(
    p: PredicateLike[K], outcomes: Collection[K], read: Callable[[Any], Number] = truth
) -> tuple[list[Ring], Ring]:
    """`truth_values`, over one denominator."""
    values = truth_values(p, outcomes, read)
    return (values, 1) if not values or type(values[0]) is bool else ring.over_common_total(values)


def likelihoods(p: PredicateLike[K], outcomes: Collection[K]) -> tuple[list[Ring], Ring]:
    """`truths`, for values that may be above 1."""
    return truths(p, outcomes, likelihood)


_BY_NAME = ("Predicate", "Predicate.likelihood", "tensor")
"""The makers that take a predicate's values as they are, so that `subs` can make it again."""


class _Extent(NamedTuple):
    """What is known of a predicate without calling it."""

    listed: tuple[Any, ...] = ()
    elsewhere: Number | None = None
    """Its value at every outcome that is not listed, where that is one known number."""
    restricted: bool = False
    """Whether it is a predicate on the listed outcomes only."""
    shown: bool = False
    """Whether the listed outcomes are its `domain`."""


def _restricted_to(domain: Iterable[Any] | None) -> _Extent:
    if domain is None:
        return _Extent()
    return _Extent(tuple(distinct(domain, "the domain")), restricted=True, shown=True)


def _conjoined(first: _Extent, second: _Extent) -> _Extent:
    if first.restricted and second.restricted:
        theirs = finder(distinct(second.listed, "the domain"))
        return _restricted_to([x for x in first.listed if theirs(x)])
    for extent in (first, second):
        if extent.restricted:
            return extent
    for extent in (first, second):
        if extent.elsewhere == 0:
            return extent._replace(shown=first.shown and extent.shown)
    rest = None if first.elsewhere is None else second.elsewhere
    return _Extent(tuple(distinct(first.listed + second.listed, "the domain")), rest, shown=first.shown)


def _unchecked(outcomes: Collection[Any]) -> None:
    """A function has no labels to misspell."""


class Predicate(HoldsSymbols, Mathematical, Generic[K]):
    """A predicate as a value: `~p` is 1 - p, `p & q` their product, and `p @ q` acts on pairs.

    It is made from a function to [0, 1], a mapping, which gives 0 where it is silent, an event, or
    bra text such as "1/2<a| + 1<b|".
    Mappings and events compare by all their values, and one that was given a `domain` by its values there.
    Where finitely many values cannot settle `==`, it raises `UndecidedError`.

    >>> p = Predicate({"pos": "3/4", "neg": "1/4"})
    >>> (p & ~p)("pos")
    3/16
    """

    __slots__ = ("_check", "_extent", "_function", "_recipe", "_value_of")

    _check: Callable[[Collection[Any]], None]
    _extent: _Extent
    _function: Callable[[Any], Any]
    _recipe: Recipe | None
    _value_of: Callable[[Any], Number]

    def __init__(self, source: PredicateLike[K] | str, domain: Iterable[K] | None = None) -> None:
        self._read(source, domain, truth, "Predicate")

    @staticmethod
    def likelihood(source: PredicateLike[L] | str, domain: Iterable[L] | None = None) -> Predicate[L]:
        """A predicate whose values may be above 1. It serves in `given`, `expect`, `<<`, `&` and `@`.

        >>> p = Predicate.likelihood({"a": 3, "b": "1/2"})
        >>> (p & p)("a")
        9
        """
        p: Predicate[L] = object.__new__(Predicate)
        p._read(source, domain, likelihood, "Predicate.likelihood")
        return p

    def _read(
        self, source: Any, domain: Iterable[K] | None, value_of: Callable[[Any], Number], maker: str
    ) -> None:
        self._value_of = value_of
        if isinstance(source, str) and (source.strip() in ("", "0") or "|" in source):
            terms = parse_bras(source)
            source = tally([x for x, _ in terms], [value for _, value in terms])
        if isinstance(source, Predicate) and domain is None:
            self._function, self._check = source._function, source._check
            self._extent, self._recipe = source._extent, source._recipe
            if source._value_of is not value_of:
                self._recipe = Recipe(maker, (source,))
            return
        given: Any = source
        extent = _Extent()
        if is_labelled(given):
            given = like(given, [(x, value_of(value)) for x, value in given.items()])
            extent = _Extent(tuple(distinct(list(given), "the labels")), ZERO, shown=True)
        elif isinstance(given, set | frozenset | list):
            extent = _Extent(tuple(distinct(given, "an event")), ZERO)
            given = list(extent.listed)
        self._function = as_function(given)
        self._check = _unchecked if isinstance(source, Ket) else partial(check_labels, given)
        self._extent = extent if domain is None else _restricted_to(domain)
        inputs = None if domain is None else self._extent.listed
        self._recipe = Recipe(maker, (source if isinstance(source, Ket) else given, inputs))

    def __call__(self, x: K) -> Number:
        try:
            return self._value_of(self._function(x))
        except TypeError as error:
            raise unhashable([x]) or error from None
        except RecursionError:
            raise _too_deep() from None

    __getitem__ = __call__
    __iter__ = None

    @property
    def domain(self) -> tuple[K, ...] | None:
        """The outcomes that it lists, in order, or None for an event or a function that takes any.

        >>> Predicate({"b": 1, "a": 0}).domain
        ('a', 'b')
        """
        return tuple(ordered(self._extent.listed)) if self._extent.shown else None

    def __invert__(self) -> Predicate[K]:
        extent = self._extent
        if extent.elsewhere is not None:
            extent = extent._replace(elsewhere=1 - extent.elsewhere)
        return _derived(lambda x: 1 - truth(self(x)), Recipe(operator.invert, (self,)), extent, self._check)

    def __and__(self, other: PredicateLike[K]) -> Predicate[K]:
        second = as_predicate(other)
        factors = (*_factors(self), *_factors(second))  # flat, so that many observations do not nest

        def check(outcomes: Collection[Any]) -> None:
            for p in factors:
                p._check(outcomes)

        recipe, extent = Recipe(reduce, (operator.and_, factors)), _conjoined(self._extent, second._extent)
        return _derived(lambda x: ring.multiply_all([p(x) for p in factors]), recipe, extent, check)

    __rand__ = __and__

    def __matmul__(self, other: PredicateLike[L]) -> Predicate[tuple[K, L]]:
        both = self, as_predicate(other)
        return product_predicate(Recipe(operator.matmul, both), both)

    def __rmatmul__(self, other: PredicateLike[L]) -> Predicate[tuple[L, K]]:
        return as_predicate(other) @ self

    def substituted(self, change: Change) -> Predicate[K]:
        """The predicate with each symbolic number in it changed. `subs` calls this."""
        recipe = self._recipe
        if recipe is not None and recipe.maker in _BY_NAME and self._extent.elsewhere is not None:
            return rebuild(recipe.maker, substituted(recipe.arguments, change))  # type: ignore[no-any-return]
        if len(factors := _factors(self)) > 1:
            return reduce(operator.and_, substituted(factors, change))  # type: ignore[no-any-return]
        if recipe is not None and recipe.maker in (operator.invert, operator.matmul):
            return recipe.maker(*substituted(recipe.arguments, change))  # type: ignore[no-any-return]
        if self._extent.restricted:
            table = substituted({x: self(x) for x in self._extent.listed}, change)
            if any(x != y for x, y in zip(table, self._extent.listed, strict=True)):
                return Predicate.likelihood(table, list(table))
        else:
            change.unseen(self)
        remade = changed_recipe(self, change)
        return _derived(lambda x: substituted(self(x), change), remade, self._extent, self._check)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Predicate) or self is other:
            return self is other
        mine, theirs = self._extent, other._extent
        if mine.restricted and theirs.restricted:
            shared = _conjoined(mine, theirs).listed
            if not len(mine.listed) == len(theirs.listed) == len(shared):
                return False
        if mine.restricted or theirs.restricted:
            return all(self(x) == other(x) for x in (mine if mine.restricted else theirs).listed)
        if any(self(x) != other(x) for x in mine.listed + theirs.listed):
            return False
        if mine.elsewhere is not None and theirs.elsewhere is not None:
            return mine.elsewhere == theirs.elsewhere
        if self._recipe is not None and self._recipe == other._recipe:
            return True
        raise UndecidedError(
            "a predicate that is a function cannot be compared whole; give it a domain: Predicate(p, domain)"
        )

    def __hash__(self) -> int:
        # Equal predicates may list different outcomes. Functions hash apart, so that a set compares none.
        if self._extent.restricted or self._extent.elsewhere is not None or self._recipe is None:
            return 0
        return hash(tuple([x for x in self._recipe.arguments or () if not isinstance(x, list | dict)]))

    def __reduce__(self) -> tuple[Any, ...]:
        assert self._recipe is not None
        return self._recipe.reduced()

    def to_dict(self) -> dict[K, Number]:
        """Its values on its domain, if it has one.

        >>> Predicate(lambda k: k > 1, [1, 2]).to_dict()
        {1: 0, 2: 1}
        """
        if (domain := self.domain) is None:
            raise InvalidValueError(
                "this predicate is a function with no listed domain; call it on an outcome"
            )
        return {x: self(x) for x in domain}

    def bra(self) -> str:
        """Its values on its domain as text, which `Predicate` reads back.

        >>> Predicate({"a": 0.5, "b": 1}).bra()
        '1/2<a| + 1<b|'
        """
        text = Text(complete=True)
        return (
            " + ".join(f"{text.coefficient(v)}<{text.outcome(x)}|" for x, v in self.to_dict().items()) or "0"
        )

    def __repr__(self) -> str:
        return f"Predicate({self.to_dict()})" if self._extent.shown else "Predicate(<function>)"

    def to_latex(self, writer: Latex) -> str:
        """Its values as mathematics. `latex` calls this."""
        return writer.value(self.to_dict()) if self._extent.shown else escaped(repr(self))


def _factors(p: Predicate[Any]) -> tuple[Predicate[Any], ...]:
    """The predicates that `&` made it of; or itself."""
    recipe = p._recipe
    return recipe.arguments[1] if recipe and recipe.maker is reduce and recipe.arguments else (p,)


def _derived(
    function: Callable[[Any], Any],
    recipe: Recipe | None,
    extent: _Extent,
    check: Callable[[Collection[Any]], None],
) -> Predicate[Any]:
    p: Predicate[Any] = object.__new__(Predicate)
    p._function, p._recipe, p._extent, p._check = function, recipe, extent, check
    p._value_of = likelihood  # what it is made from has checked its own range
    return p


def product_predicate(recipe: Recipe, parts: Sequence[Predicate[Any]]) -> Predicate[Any]:
    """(x, y, ...) -> p(x) q(y) ..."""

    def value(x: Any) -> Number:
        return ring.multiply_all([p(y) for p, y in zip(parts, tuple_of(x, len(parts)), strict=True)])

    def check(outcomes: Collection[Any]) -> None:
        for i, p in enumerate(parts):
            p._check([tuple_of(x, len(parts))[i] for x in outcomes])

    extents, extent = [p._extent for p in parts], _Extent()
    restricted = all(e.restricted for e in extents)
    # A long product is left as a function, as listing it would cost more than most uses of it.
    is_short = math.prod([len(e.listed) for e in extents]) <= 10_000
    if is_short and (restricted or all(e.elsewhere is ZERO for e in extents)):
        listed = tuple(itertools.product(*[e.listed for e in extents]))
        extent = _Extent(listed, None if restricted else ZERO, restricted, all(e.shown for e in extents))
    return _derived(value, recipe, extent, check)


def made_by(recipe: Recipe, function: Callable[[K], Any], domain: Iterable[K] | None = None) -> Predicate[K]:
    """A predicate of the library's, which pickles and compares as its recipe."""
    return _derived(function, recipe, _restricted_to(domain), _unchecked)


def as_predicate(p: PredicateLike[K]) -> Predicate[K]:
    return p if isinstance(p, Predicate) else Predicate(p)


def side_by_side(
    first: Predicate[Any], second: Predicate[Any]
) -> tuple[Mapping[Any, Number], Mapping[Any, Number], tuple[Number, Number] | None]:
    """All the values of two predicates: at the outcomes that either lists, and then at any other one."""
    mine, theirs = first._extent, second._extent
    elsewhere = None
    if mine.restricted or theirs.restricted:
        inputs = [
            own.listed if own.restricted else other.listed for own, other in ((mine, theirs), (theirs, mine))
        ]
    elif mine.elsewhere is None or theirs.elsewhere is None:
        raise InvalidTypeError(
            "a predicate that is a function has no finite domain; give inputs with on=[...]"
        )
    else:
        inputs, elsewhere = [mine.listed + theirs.listed] * 2, (mine.elsewhere, theirs.elsewhere)
    tables = [distinct(outcomes, "the inputs") for outcomes in inputs]
    a, b = (like(table, [(x, p(x)) for x in table]) for table, p in zip(tables, (first, second), strict=True))
    return a, b, elsewhere
