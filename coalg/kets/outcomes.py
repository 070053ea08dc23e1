"""When two outcomes are one: decimals however they were typed, and outcomes that hold a proof's unknowns."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, MutableMapping
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import chain, repeat
from numbers import Number
from numbers import Rational as Exact
from typing import Any, TypeVar

from coalg.exact.errors import InvalidTypeError, InvalidValueError, brief
from coalg.exact.floats import long_floats_are_refused, printed, short_number
from coalg.exact.inputs import sequence
from coalg.exact.plain_numbers import from_text, is_float
from coalg.exact.polynomial import judge_of
from coalg.exact.rational import Rational, Whole, coprime
from coalg.exact.symbolic import Symbolic, exact, split
from coalg.exact.sympy_bridge import is_sympy
from coalg.prover.core.run import Run

K = TypeVar("K")
V = TypeVar("V")

PLAIN: set[type] = {int, str, bool, Rational, Whole}
_CONTAINERS = PLAIN | {tuple, frozenset, type(None)}


class Arrangement(tuple[Any, ...]):
    """A tuple that is an outcome in just one order, so that a look-up in another is a mistake."""

    __slots__ = ()

    @staticmethod
    def read(x: Any) -> Any:
        """x as such an outcome. It raises if x has another form."""
        raise NotImplementedError


def holds_unknowns(x: Any) -> bool:
    """Whether a value depends on an unknown of a proof."""
    if isinstance(x, Symbolic):
        return isinstance(judge_of(*split(x)), Run)
    if isinstance(x, tuple | frozenset):
        return any(map(holds_unknowns, x))
    return hasattr(x, "holds_unknowns") and not isinstance(x, type) and x.holds_unknowns()


class Listing(MutableMapping[K, V]):
    """A table whose keys hold unknowns. It hashes none, and each comparison of two is a branch."""

    def __init__(self, pairs: Iterable[tuple[K, V]] = ()) -> None:
        self.pairs = list(pairs)

    def _place(self, key: object) -> int | None:
        for test in (lambda x: x is key, lambda x: by_value(x) == by_value(key)):
            if (i := next((i for i, (x, _) in enumerate(self.pairs) if test(x)), None)) is not None:
                return i
        return None

    def __getitem__(self, key: K) -> V:
        if (i := self._place(key)) is None:
            raise KeyError
        return self.pairs[i][1]

    def __setitem__(self, key: K, value: V) -> None:
        if (i := self._place(key)) is None:
            self.pairs.append((key, value))
        else:
            self.pairs[i] = self.pairs[i][0], value

    def __delitem__(self, key: K) -> None:
        raise NotImplementedError

    def __iter__(self) -> Iterator[K]:
        return iter([x for x, _ in self.pairs])

    def __len__(self) -> int:
        return len(self.pairs)


def is_listing(table: object) -> bool:
    """Whether a table, which is typed as the dict that it nearly always is, is a `Listing`."""
    return type(table) is Listing


def like(table: Mapping[Any, Any], pairs: Iterable[tuple[K, V]]) -> Any:
    """A table of the same kind, from pairs whose keys are known to differ."""
    return Listing(pairs) if type(table) is Listing else dict(pairs)


def unhashable(outcomes: Iterable[object]) -> InvalidTypeError | None:
    """The error for the first of these values that cannot be an outcome, if there is one."""
    for x in outcomes:
        try:
            hash(x)
        except TypeError:
            return InvalidTypeError(
                f"an outcome must be hashable, and {brief(x)} is not; use a tuple, frozenset or Multiset"
            )
    return None


def _inside(x: Any, change: Any) -> Any:
    if isinstance(x, tuple | frozenset):
        parts = [_inside(y, change) for y in x]
        unchanged = all(a is b for a, b in zip(parts, x, strict=True))
        return x if unchanged else getattr(type(x), "_make", type(x))(parts)
    if type(x) in PLAIN:
        return x
    return change(x) if (abs(x) != math.inf and x == x if is_float(x) else is_sympy(x)) else x


def _value(x: Any) -> Any:
    if is_float(x):
        return coprime(*(short_number(x) or from_text(printed(x), "an outcome")))
    with suppress(InvalidTypeError, InvalidValueError):  # a SymPy object need not be a number
        return exact(x)
    return x


def by_value(x: Any) -> Any:
    """An outcome with each float or SymPy number in it as the number that it stands for."""
    return x if type(x) in PLAIN else _inside(x, _value)


def _without_noise(x: Any) -> Any:
    if not is_float(x):
        return x
    if long_floats_are_refused():
        exact(x, "an outcome")
    near = short[0] / short[1] if (short := short_number(x)) else x
    return x if isinstance(x, float) and near == x else near


def _kinds_inside(outcomes: Iterable[Any]) -> set[type]:
    """The types of some outcomes, and of what their tuples and sets hold."""
    level, found = outcomes, set()
    while not (kinds := set(map(type, level))) <= PLAIN:
        found |= kinds
        nested = {k for k in kinds if issubclass(k, tuple | frozenset) and not issubclass(k, Arrangement)}
        level = list(
            chain.from_iterable(level if nested == kinds else (x for x in level if type(x) in nested))
        )
    return found


def _has_floats(kinds: set[type]) -> bool:
    """Whether some of these types spell our numbers otherwise, as floats and SymPy's expressions do."""
    return any(
        (issubclass(k, Number) and not issubclass(k, Exact)) or hasattr(k, "free_symbols")
        for k in kinds - PLAIN
    )


def keyed_by_value(table: Mapping[Any, V]) -> Mapping[Any, V]:
    """The table with its keys `by_value`; itself if they hold no float."""
    if type(table) is Listing or not _has_floats(_kinds_inside(table)):
        return table
    return {by_value(x): value for x, value in table.items()}


def has_other_spelling(x: Any) -> bool:
    """Whether an outcome holds a number or a symbol, which a table may have in the other form."""
    if isinstance(x, tuple | frozenset):
        return any(map(has_other_spelling, x))
    return type(x) not in (int, str) and (isinstance(x, Number | Symbolic) or is_sympy(x))


def _has_nan(x: Any) -> bool:
    return any(map(_has_nan, x)) if isinstance(x, tuple | frozenset) else isinstance(x, Number) and x != x


def _own(x: Any) -> Any:
    value = Rational(x)
    return value.numerator if value.denominator == 1 else value


def checked_outcomes(table: dict[K, Any]) -> dict[K, Any]:
    """The table with one outcome for each value: floats without their noise, and other libraries' exact
    numbers as Python's. NaN is refused.
    """
    if PLAIN.issuperset(map(type, table)) or (kinds := _kinds_inside(table)) <= _CONTAINERS:
        return table
    foreign = {
        k
        for k in kinds
        if (issubclass(k, Exact) and not issubclass(k, int | Fraction)) or k.__name__ in ("fmpz", "fmpq")
    }
    if not _has_floats(kinds) and foreign.isdisjoint(map(type, table) if foreign else ()):
        return table
    spellings: dict[Any, Any] = {}
    amounts: dict[Any, Any] = {}
    for x, amount in table.items():
        if _has_nan(x):
            raise InvalidValueError("NaN cannot be in an outcome, as it is not equal to itself")
        typed = _own(x) if type(x) in foreign else _inside(x, _without_noise)
        value = by_value(typed)
        respelt = value in amounts and (
            type(spellings[value]) is not type(typed) or spellings[value] != typed
        )
        spellings[value] = value if respelt else typed
        amounts[value] = amounts[value] + amount if value in amounts else amount
    return {spellings[value]: amount for value, amount in amounts.items()}


def tally(outcomes: Iterable[K], amounts: Iterable[Any]) -> dict[K, Any]:
    """Add up the amounts of equal outcomes."""
    table: Any = {}
    if Run.live and any(map(holds_unknowns, outcomes := list(outcomes))):
        table = Listing()
    x = None
    try:
        for x, amount in zip(outcomes, amounts):  # noqa: B905
            if x in table:
                table[x] += amount
            else:
                table[x] = amount
    except TypeError as error:
        raise unhashable([x]) or error from None
    return table if type(table) is Listing else checked_outcomes(table)  # type: ignore[return-value]


def find_as_spelt(table: Mapping[Any, V], x: Any) -> V | None:
    """What a table holds for an outcome in just that form."""
    try:
        return table.get(x)
    except TypeError as error:
        raise unhashable([x]) or error from None


def find(table: Mapping[Any, V], x: Any, default: Any = None) -> Any:
    """What a table holds for an outcome, in whichever form either has it."""
    return _find(table, keyed_by_value, x, default)


def finder(table: Mapping[Any, V]) -> Callable[..., Any]:
    """`find` for many outcomes in one table, which is read through at most once."""
    kept: list[Mapping[Any, V]] = []

    def by_values(_: object) -> Mapping[Any, V]:
        if not kept:
            kept.append(keyed_by_value(table))
        return kept[0]

    return partial(_find, table, by_values)


def _find(table: Mapping[Any, V], by_values: Callable[[Any], Any], x: Any, default: Any = None) -> Any:
    if Run.live and type(table) is not Listing and holds_unknowns(x):
        table = Listing(table.items())
    try:
        if (found := table.get(x, _ABSENT)) is not _ABSENT:
            return found
    except TypeError as error:
        raise unhashable([x]) or error from None
    return (
        by_values(table).get(by_value(x), default)
        if type(table) is not Listing and has_other_spelling(x)
        else default
    )


_ABSENT: Any = object()


def is_labelled(x: object) -> bool:
    """Whether x pairs labels with values: a mapping, or a pandas Series.

    >>> is_labelled({"a": 1}), is_labelled([1])
    (True, False)
    """
    return hasattr(x, "items") and getattr(x, "ndim", 1) == 1 and not isinstance(x, type)


def distinct(outcomes: Iterable[K], name: str) -> dict[K, int]:
    """Each outcome of a finite iterable, with how often it is there."""
    if type(outcomes) in (dict, set, frozenset) and PLAIN.issuperset(map(type, outcomes)):
        return dict.fromkeys(outcomes, 1)
    return tally(sequence(outcomes, name, ordered=False), repeat(1))


def outcomes_of(tables: list[Any]) -> dict[Any, int]:
    """The outcomes that some tables have between them, as keys."""
    outcomes = chain.from_iterable(tables)
    return tally(outcomes, repeat(1)) if Run.live else checked_outcomes(dict.fromkeys(outcomes, 1))


def labels_of(labels: Iterable[K], *, ordered: bool = True) -> tuple[K, ...]:
    """The items of an iterable as a tuple of labels, which must all differ.

    >>> labels_of("RGB")
    ('R', 'G', 'B')
    """
    counts = tally(sequence(labels, "the labels", ordered=ordered), repeat(1))
    for label, times in counts.items():
        if times > 1:
            raise InvalidValueError(f"the labels must differ, and {brief(label)} is there {times} times")
    return tuple(counts)


def pair(x: Any) -> tuple[Any, Any]:
    if not isinstance(x, tuple) or len(x) != 2:
        raise InvalidTypeError(f"this needs outcomes that are pairs, and {brief(x)} is not one")
    return x
