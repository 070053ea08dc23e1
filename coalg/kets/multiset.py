"""Multisets: finite formal sums with whole multiplicities (Jacobs, *Stick Breaking*, "Intermezzo").

>>> Multiset.of("abca") + Multiset("1|b>") == Multiset({"a": 2, "b": 2, "c": 1})
True
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, ItemsView, Iterable, Iterator, Mapping, ValuesView
from itertools import chain, repeat
from typing import Any, TypeVar

from coalg.exact.errors import InvalidTypeError, InvalidValueError, brief
from coalg.exact.inputs import function, sequence, whole
from coalg.exact.integers import arrangements
from coalg.exact.limits import check_size
from coalg.kets.ket import Gap, Ket, Term, checked_outcomes, elided, tally, terms_of, unhashable
from coalg.kets.order import ordered, sort_key

K = TypeVar("K")
L = TypeVar("L")
_new = object.__new__


def fingerprint(pair: tuple[Any, int]) -> int:
    """What one element and its count add to a hash. It is a sum so that a table of draws can share it."""
    return hash(frozenset((pair,))) >> 16


class Multiset(Ket[K, int]):
    """A bag, from ket text or a mapping of counts. `Multiset.of` counts the items of a list.

    As a mapping it runs over its distinct elements in order, and gives 0 for any other.

    >>> urn = Multiset("3|G> + 2|B>")
    >>> urn["G"], urn.size, urn.coefficient(), urn - Multiset.of("GB")
    (3, 5, 10, 1|B> + 2|G>)
    """

    __slots__ = ("_hash", "_index", "_pairs")
    brackets = "[]"
    _pairs: tuple[tuple[K, int], ...]
    _hash: int
    _index: dict[K, int]

    def __new__(cls, counts: str | Mapping[K, Any] = "0") -> Multiset[K]:
        return cls._read(*terms_of(counts, "Multiset", "to count the items of a list, use Multiset.of"))

    @staticmethod
    def _read(elements: list[K], counts: list[Any]) -> Multiset[K]:
        return from_counts(tally(elements, [whole(n, "a multiplicity") for n in counts]))

    @staticmethod
    def of(items: Iterable[L]) -> Multiset[L]:
        """The multiset that counts these items."""
        if isinstance(items, Mapping):
            raise InvalidTypeError(
                "Multiset.of counts the items of a list; for a mapping of counts use Multiset"
            )
        listed = items if type(items) is list else sequence(items, "the items", ordered=False)
        try:
            counts = Counter(listed)
        except TypeError as error:
            raise unhashable(listed) or error from None
        return from_pairs(tuple(checked_outcomes(counts).items()))

    def _counts(self) -> dict[K, int]:
        if len(self._pairs) <= 8:
            return dict(self._pairs)
        if not hasattr(self, "_index"):
            self._index = dict(self._pairs)
        return self._index

    def __getitem__(self, x: K) -> int:
        try:
            return self._counts().get(x, 0)
        except TypeError as error:
            raise unhashable([x]) or error from None

    def __contains__(self, x: Any) -> bool:
        return self[x] > 0

    def __len__(self) -> int:
        return len(self._pairs)

    def __iter__(self) -> Iterator[K]:
        return iter(ordered(self._counts()))

    def items(self) -> ItemsView[K, int]:
        counts = self._counts()
        return {x: counts[x] for x in ordered(counts)}.items()

    def values(self) -> ValuesView[int]:
        return dict(self.items()).values()

    @property
    def size(self) -> int:
        """The number of elements, with multiplicity."""
        return sum([n for _, n in self._pairs])

    def coefficient(self) -> int:
        """The number of ways to put the elements in a row."""
        return arrangements([n for _, n in self._pairs])

    def elements(self) -> tuple[K, ...]:
        """Each element as often as it occurs, in order."""
        check_size("these elements", self.size)
        return tuple(chain.from_iterable(repeat(x, n) for x, n in self.items()))

    def map(self, f: Callable[[K], L]) -> Multiset[L]:
        function(f, "what map applies")
        return from_counts(tally([f(x) for x, _ in self._pairs], [n for _, n in self._pairs]))

    def _combine(self, other: Multiset[K], how: Callable[[int, int], int]) -> Multiset[K]:
        mine, theirs = self._counts(), _multiset(other)._counts()
        return from_counts({x: how(mine.get(x, 0), theirs.get(x, 0)) for x in mine | theirs})

    def __add__(self, other: Multiset[K]) -> Multiset[K]:
        counts = dict(self._pairs)
        for x, n in _multiset(other)._pairs:
            counts[x] = counts.get(x, 0) + n
        return from_counts(counts)

    def __radd__(self, other: int) -> Multiset[K]:
        """Lets `sum` start from 0."""
        return self if type(other) is int and other == 0 else _multiset(other)

    def __sub__(self, other: Multiset[K]) -> Multiset[K]:
        if not self >= other:
            raise InvalidValueError(f"cannot take {brief(other)} from {brief(self)}, which does not hold it")
        return self._combine(other, int.__sub__)

    def __and__(self, other: Multiset[K]) -> Multiset[K]:
        return self._combine(other, min)

    def __or__(self, other: Multiset[K]) -> Multiset[K]:
        return self._combine(other, max)

    def __mul__(self, times: int) -> Multiset[K]:
        times = whole(times, "the factor of a multiset")
        return from_counts({x: n * times for x, n in self._pairs})

    __rmul__ = __mul__

    def __matmul__(self, other: Multiset[L]) -> Multiset[tuple[K, L]]:
        check_size("this tensor", len(self) * len(_multiset(other)))
        return from_counts({(x, y): m * n for x, m in self._pairs for y, n in other._pairs})

    def __le__(self, other: Multiset[K]) -> bool:
        theirs = _multiset(other)._counts()
        return all(n <= theirs.get(x, 0) for x, n in self._pairs)

    def __ge__(self, other: Multiset[K]) -> bool:
        return _multiset(other) <= self

    def __lt__(self, other: Multiset[K]) -> bool:
        return self <= other and self != other

    def __gt__(self, other: Multiset[K]) -> bool:
        return _multiset(other) < self

    def __eq__(self, other: object) -> bool:
        if type(other) is not Multiset:
            return False
        return self._pairs == other._pairs or dict(self._pairs) == dict(other._pairs)

    def __hash__(self) -> int:
        try:
            return self._hash
        except AttributeError:
            self._hash = sum(map(fingerprint, self._pairs))
            return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        return from_pairs, (self._pairs,)

    def _rank(self) -> Any:
        return self.size, sorted((sort_key(x), -n) for x, n in self._pairs)

    @staticmethod
    def _sorted(multisets: list[Multiset[K]]) -> list[Multiset[K]]:
        """The order of `_rank`, with each distinct element ranked once."""
        rows = [m._pairs for m in multisets]
        pairs = set(chain.from_iterable(rows))
        place = {x: i for i, x in enumerate(ordered({x for x, _ in pairs}))}
        base = max((n for _, n in pairs), default=0) + 1
        keys: list[Any]
        if len(place) * base.bit_length() <= 500:
            # One number: the size, less the counts as digits.
            code = {(x, n): n * (base ** len(place) - base ** (len(place) - 1 - place[x])) for x, n in pairs}
            keys = [sum(map(code.__getitem__, row)) for row in rows]
        else:
            keys = [(m.size, sorted([(place[x], -n) for x, n in m._pairs])) for m in multisets]
        return [multisets[i] for i in sorted(range(len(keys)), key=keys.__getitem__)]

    def _glimpse(self, most: int) -> list[Term | Gap]:
        return elided(list(self.items()), most)


def _multiset(x: Any) -> Multiset[Any]:
    if not isinstance(x, Multiset):
        raise InvalidTypeError(f"a Multiset combines with another Multiset, not with {brief(x)}")
    return x


def from_pairs(pairs: tuple[tuple[K, int], ...]) -> Multiset[K]:
    """The trusted constructor: distinct elements with positive counts."""
    multiset: Multiset[K] = _new(Multiset)
    multiset._pairs = pairs
    return multiset


def with_hashes(rows: list[tuple[tuple[K, int], ...]], hashes: list[int]) -> list[Multiset[K]]:
    """`from_pairs` for a whole table, whose sums of fingerprints are known."""
    multisets: list[Multiset[K]] = list(map(_new, repeat(Multiset, len(rows))))
    for multiset, pairs, code in zip(multisets, rows, hashes, strict=True):
        multiset._pairs = pairs
        multiset._hash = code
    return multisets


def from_counts(counts: dict[K, int]) -> Multiset[K]:
    """The trusted constructor for counts that may be 0."""
    return from_pairs(tuple([p for p in counts.items() if p[1]] if 0 in counts.values() else counts.items()))


def as_multiset(x: Any) -> Multiset[Any]:
    return x if isinstance(x, Multiset) else Multiset(x)
