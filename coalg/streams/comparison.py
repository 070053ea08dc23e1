"""The one structural comparison: it walks two values side by side, to the first place where they disagree."""

from __future__ import annotations

import numbers
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from coalg.chains.markov_chain import MarkovChain
from coalg.exact.errors import EndOfStreamError, InvalidTypeError, InvalidValueError, UndecidedError, brief
from coalg.exact.inputs import sequence, whole
from coalg.exact.limits import check_size
from coalg.exact.plain_numbers import is_bool
from coalg.exact.symbolic import Symbolic, exact
from coalg.exact.sympy_bridge import is_sympy
from coalg.kets import tables
from coalg.kets.channel import Channel, telling_inputs
from coalg.kets.dist import Dist, table_of
from coalg.kets.ket import Ket
from coalg.kets.measure import Measure
from coalg.kets.multiset import Multiset, counts_of
from coalg.kets.order import ordered
from coalg.kets.outcomes import Listing, by_value, distinct, find, holds_unknowns, tally
from coalg.kets.predicate import Predicate, side_by_side
from coalg.kets.sets import Outcomes
from coalg.kets.values import Model
from coalg.notation.text import Text
from coalg.prover.lists import AnyLength
from coalg.streams.infinite import InfiniteDist
from coalg.streams.states import END
from coalg.streams.stream import Colist, Stream

Where = tuple[tuple[str, Any], ...]
"""The way to a place: at each level a pattern, such as "[{}]", and the key that fills it."""


class Difference(NamedTuple):
    """A place at which two values break a relation, and what they hold there."""

    where: Where
    left: Any
    right: Any


class Keys(list[Any]):
    """A copy of a mapping's keys. Their order counts only beside a list."""


class Items(list[tuple[Any, Any]]):
    """A copy of a mapping's items. Their order counts only beside a list."""


def place_text(where: Where) -> str:
    return "".join(pattern.format(Text().outcome(key).removeprefix("=")) for pattern, key in where).strip()


def is_number(x: object) -> bool:
    return isinstance(x, numbers.Number | Symbolic) or is_sympy(x)


def value_or_end(stream: Colist[Any], i: Any) -> Any:
    try:
        return stream[i]
    except EndOfStreamError:
        if isinstance(stream, Stream):
            raise
        return END


def _like(x: Any, other: Any) -> Any:
    """x in the other side's form, where a mathematician would identify the two."""
    if isinstance(x, InfiniteDist):
        return x.weights
    if isinstance(x, Items) and isinstance(other, Items):
        return tally([key for key, _ in x], [value for _, value in x])
    if isinstance(x, Counter) and isinstance(other, dict):
        return {
            key: x[key] for key in (*x, *other) if key in other or isinstance(other, Counter) or x[key] != 0
        }
    if isinstance(x, Outcomes) and isinstance(other, set | frozenset):
        return set(sequence(x, "this set", ordered=False))
    if isinstance(other, InfiniteDist) and isinstance(x, Dist):
        last = max(whole(i, "an outcome beside an InfiniteDist") for i in x)
        check_size("this distribution", last)
        return Stream.periodic([0], [x[i] for i in range(last + 1)])
    if isinstance(other, Colist) and (is_number(x) or isinstance(x, str)):
        return Stream.constant(x)
    if type(other) is Colist and isinstance(x, list | tuple) and x:
        return Colist.of(x)
    if isinstance(other, Ket) and isinstance(x, str | dict):
        return Dist(x) if isinstance(other, Dist) else Multiset(x)
    if isinstance(x, str) and is_number(other) and not is_bool(other):
        try:
            return exact(x, "what a number is compared with")
        except InvalidValueError:
            if not isinstance(other, int):
                raise
    return x


_FUNCTIONS = (Channel, Predicate, MarkovChain)
_ROWS = (list, tuple, AnyLength)
_SETS = (set, frozenset, Keys)


class Comparison:
    """Equality, entry by entry. A subclass changes what is asked at the leaves, or how far it looks.

    Streams are read to `depth`. Channels and predicates are applied to the inputs `on`, or else to their own.
    """

    def __init__(self, depth: int | None = None, on: tuple[Any, ...] | None = None) -> None:
        self.depth, self.on = depth, on

    def difference(self, left: Any, right: Any, where: Where = ()) -> Difference | None:
        left, right = _like(left, right), _like(right, left)
        if is_number(left) and is_number(right):
            return None if self.numbers(left, right, where) else Difference(where, left, right)
        if left is None or right is None:
            return None if left is right else Difference(where, left, right)
        if left is END or right is END:
            ends = ["the end" if x is END else x for x in (left, right)]
            return None if left is right else Difference(where, *ends)
        if Measure in (type(left), type(right)) and isinstance(left, Ket) and isinstance(right, Ket):
            both = _in_order(list(distinct([*left, *right], "the outcomes")))
            return self.first(((x, left[x], right[x]) for x in both), "|{}>", where)
        if isinstance(left, _SETS) and isinstance(right, _SETS):
            return None if self.others(left, right) else Difference(where, left, right)
        for kind, compare in (
            (Dist, self.dists),
            (Multiset, self.multisets),
            (Colist, self.streams),
            (_ROWS, self.rows),
            (_FUNCTIONS, self._functions),
            (Model, self._models),
            (Mapping, self._mappings),
        ):
            if isinstance(left, kind) and isinstance(right, kind):
                return compare(left, right, where)  # type: ignore[arg-type]
            if isinstance(left, kind) or isinstance(right, kind):
                return self.unlike(left, right, where)
        return None if self.others(left, right) else Difference(where, left, right)

    def first(self, parts: Iterable[tuple[Any, Any, Any]], pattern: str, where: Where) -> Difference | None:
        """The first difference among some parts, each a key and what the two sides hold there."""
        for key, a, b in parts:
            if found := self.difference(a, b, (*where, (pattern, key))):
                return found
        return None

    def numbers(self, left: Any, right: Any, where: Where) -> bool:
        return bool(by_value(left) == by_value(right))

    def others(self, left: Any, right: Any) -> bool:
        if isinstance(left, _SETS) and isinstance(right, _SETS):
            mine, theirs = (distinct(side, "a set") for side in (left, right))
            return len(mine) == len(theirs) and all(find(theirs, x) for x in mine)
        return bool(by_value(left) == by_value(right))

    def unlike(self, left: Any, right: Any, where: Where) -> Difference | None:
        """What two values of different kinds come to."""
        return Difference(where, left, right)

    def dists(self, left: Dist[Any], right: Dist[Any], where: Where) -> Difference | None:
        both = [x for x, _, _ in tables.side_by_side(table_of(left)[0], table_of(right)[0])]
        return self.first(((x, left[x], right[x]) for x in _in_order(both)), "|{}>", where)

    def multisets(self, left: Multiset[Any], right: Multiset[Any], where: Where) -> Difference | None:
        both = distinct([x for x, _ in (*counts_of(left), *counts_of(right))], "the elements")
        return self.first(((x, left[x], right[x]) for x in _in_order(list(both))), "|{}>", where)

    def streams(self, left: Colist[Any], right: Colist[Any], where: Where) -> Difference | None:
        if self.depth is None:
            raise UndecidedError("streams cannot be compared whole; give a depth, or state a law")
        return self.prefixes(left, right, self.depth, where)

    def prefixes(self, left: Colist[Any], right: Colist[Any], depth: int, where: Where) -> Difference | None:
        check_size("comparing this far along a stream", depth)
        for i in range(depth):
            a, b = value_or_end(left, i), value_or_end(right, i)
            if (found := self.first([(i, a, b)], "[{}]", where)) or a is END:
                return found
        return None

    def rows(self, left: Any, right: Any, where: Where) -> Difference | None:
        found = self.first(
            ((i, *both) for i, both in enumerate(zip(left, right, strict=False))), "[{}]", where
        )
        if found or len(left) == len(right):
            return found
        return Difference((*where, (" length", None)), len(left), len(right))

    def _applied(self, f: Any, other: Any) -> Mapping[Any, Any]:
        own, theirs = (x.states if isinstance(x, MarkovChain) else x.domain for x in (f, other))
        inputs = self.on or own or theirs
        if inputs is None and isinstance(f, Channel) and isinstance(other, Channel):
            inputs = telling_inputs(f, other)
        if inputs is None:
            raise InvalidTypeError(f"{brief(f)} has no finite domain; apply it, or give inputs with on=[...]")
        return (Listing if holds_unknowns(tuple(inputs)) else dict)([(x, f(x)) for x in inputs])

    def _functions(self, left: Any, right: Any, where: Where) -> Difference | None:
        if isinstance(left, Predicate) != isinstance(right, Predicate):
            return self.unlike(left, right, where)
        if isinstance(left, Predicate) and not self.on:
            mine, theirs, elsewhere = side_by_side(left, right)
            rest = (*where, (" any other outcome", None))
            return self._mappings(mine, theirs, where) or (elsewhere and self.difference(*elsewhere, rest))
        return self._mappings(self._applied(left, right), self._applied(right, left), where)

    def _models(self, left: Model, right: Model, where: Where) -> Difference | None:
        if type(left) is not type(right):
            return Difference(where, left, right)
        return self._mappings(left.arguments(), right.arguments(), where)

    def _mappings(self, left: Mapping[Any, Any], right: Mapping[Any, Any], where: Where) -> Difference | None:
        keys = _in_order(list(left))
        if len(left) != len(right) or any(find(right, key, END) is END for key in keys):
            return Difference((*where, (" keys", None)), keys, _in_order(list(right)))
        return self.first(((key, left[key], find(right, key)) for key in keys), "[{}]", where)


def _in_order(outcomes: list[Any]) -> list[Any]:
    """Sorted, unless that would make a proof branch for nothing."""
    return outcomes if any(map(holds_unknowns, outcomes)) else list(ordered(outcomes))
