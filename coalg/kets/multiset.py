"""Multisets: finite formal sums with whole multiplicities (Jacobs, *Stick Breaking*, "Intermezzo").

>>> Multiset.of("abca") + Multiset("1|b>") == Multiset({"a": 2, "b": 2, "c": 1})
True
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, ItemsView, Iterable, Iterator, Mapping, Sequence, ValuesView
from itertools import chain, repeat
from operator import sub
from typing import Any, NoReturn, TypeAlias, TypeVar

from coalg.exact.counting import factorial
from coalg.exact.errors import InvalidTypeError, InvalidValueError, brief
from coalg.exact.inputs import Size, function, sequence, size, whole_or_none
from coalg.exact.integers import arrangements
from coalg.exact.limits import check_size
from coalg.exact.plain_numbers import Plain
from coalg.exact.rational import Whole, as_whole
from coalg.exact.symbolic import Change, Symbolic, substituted
from coalg.kets.ket import Ket, listed_terms, terms_of
from coalg.kets.order import ordered, sort_key
from coalg.kets.outcomes import (
    PLAIN,
    Listing,
    by_value,
    checked_outcomes,
    find,
    finder,
    holds_unknowns,
    keyed_by_value,
    like,
    tally,
    unhashable,
)
from coalg.kets.pending import Pending, postponed
from coalg.notation.text import Gap, Term, elided
from coalg.prover.core.run import Run
from coalg.prover.kit import run_of
from coalg.prover.lists import AnyLength, as_list, length, product_of, tabulate, total
from coalg.stored import Public

K = TypeVar("K")
L = TypeVar("L")
_new = object.__new__
_FROM_TERMS = Public("Multiset.from_terms")


def fingerprint(pair: tuple[Any, int]) -> int:
    """What one element and its count add to a hash. It is a sum so that a table of draws can share it."""
    return hash(frozenset((pair if type(pair[0]) in PLAIN else (by_value(pair[0]), pair[1]),))) >> 16


class Multiset(Ket[K, int]):
    """A bag, from ket text or a mapping of counts. `Multiset.of` counts the items of a list.

    As a mapping it runs over its distinct elements in order, and gives 0 for any other. `+`, `-` and `n *`
    act on the counts, `&` and `|` take the lesser and the greater count, `<=` is inclusion, and `@` pairs.

    >>> urn = Multiset("3|G> + 2|B>")
    >>> urn["G"], urn.size, urn.coefficient(), urn - Multiset.of("GB")
    (3, 5, 10, 1|B> + 2|G>)
    """

    __slots__ = ("_find", "_hash", "_index", "_pairs", "_pending")
    brackets = "[]"

    _pairs: tuple[tuple[K, int], ...]
    """Distinct elements with their counts. Only a count that a proof leaves unknown may be 0."""
    _hash: int
    _index: dict[K, int]
    _find: Callable[[K, int], int]

    def __new__(cls, counts: str | Mapping[K, Plain] = "0") -> Multiset[K]:
        if isinstance(counts, str) and not counts:  # as EfProb prints it
            return with_pairs(())
        return cls.from_terms(terms_of(counts, "Multiset", "to count the items of a list, use Multiset.of"))

    @staticmethod
    def from_terms(terms: Iterable[tuple[L, Plain]]) -> Multiset[L]:
        """The multiset of some pairs (element, count), in which an element may recur.

        >>> Multiset.from_terms([("a", 1), ("a", 2)])
        3|a>
        """
        listed = listed_terms(terms)
        return from_counts(tally([x for x, _ in listed], [size(n, "a multiplicity") for _, n in listed]))

    @staticmethod
    def from_counts(counts: Sequence[Plain]) -> Multiset[int]:
        """The multiset that holds each i = 0, 1, ... counts[i] times. A proof may leave the length unknown.

        >>> Multiset.from_counts([2, 0, 1])
        2|0> + 1|2>
        """
        given = as_list(counts, "the counts")
        return NumberedMultiset(tabulate(length(given), lambda i: size(given[i], "a multiplicity")))  # type: ignore[no-any-return]

    @staticmethod
    def of(items: Iterable[L]) -> Multiset[L]:
        """The multiset that counts these items.

        >>> Multiset.of("aba")
        2|a> + 1|b>
        """
        if isinstance(items, Mapping):
            raise InvalidTypeError(
                "Multiset.of counts the items of a list; for a mapping of counts use Multiset"
            )
        listed = items if type(items) is list else sequence(items, "the items", ordered=False)
        if Run.live:
            return from_counts(tally(listed, repeat(1)))
        try:
            counts = Counter(listed)
        except TypeError as error:
            raise unhashable(listed) or error from None
        return with_pairs(tuple(checked_outcomes(counts).items()))

    def _counts(self) -> dict[K, int]:
        if Run.live and any(holds_unknowns(x) for x, _ in self._pairs):
            return Listing(self._pairs)  # type: ignore[return-value]
        if len(self._pairs) <= 8:
            return dict(self._pairs)
        if not hasattr(self, "_index"):
            self._index = dict(self._pairs)
        return self._index

    def _present(self) -> dict[K, int]:
        counts = self._counts()
        return like(counts, [pair for pair in self._pairs if pair[1]]) if Run.live else counts

    def holds_unknowns(self) -> bool:
        """Whether it depends on an unknown of a proof. The checker calls this."""
        return holds_unknowns(self._pairs)

    def __getitem__(self, x: K) -> int:
        if Run.live or len(self._pairs) <= 8:
            return find(self._counts(), x, 0)  # type: ignore[no-any-return]
        if not hasattr(self, "_find"):
            self._find = finder(self._counts())
        return self._find(x, 0)

    def __contains__(self, x: Any) -> bool:
        return self[x] > 0

    def __bool__(self) -> bool:
        return self.size != 0 if Run.live else bool(self._pairs)

    def __len__(self) -> int:
        return len(self._present() if Run.live else self._pairs)

    def __iter__(self) -> Iterator[K]:
        return iter(ordered(self._present()))

    def items(self) -> ItemsView[K, int]:
        counts = self._present()
        return like(counts, [(x, counts[x]) for x in ordered(counts)]).items()  # type: ignore[no-any-return]

    def values(self) -> ValuesView[int]:
        return like(self._counts(), self.items()).values()  # type: ignore[no-any-return]

    @property
    def size(self) -> int:
        """The number of elements, with multiplicity.

        >>> Multiset.of("aba").size
        3
        """
        return as_whole(_known(sum([n for _, n in self._pairs])))

    def coefficient(self) -> int:
        """The number of ways to put the elements in a row: size! / prod count!.

        >>> Multiset.of("aabb").coefficient()
        6
        """
        counts = [n for _, n in self._pairs]
        return _known(_coefficient(counts) if Symbolic in map(type, counts) else Whole(arrangements(counts)))

    def elements(self) -> tuple[K, ...]:
        """Each element as often as it occurs, in order.

        >>> Multiset.of("aba").elements()
        ('a', 'a', 'b')
        """
        check_size("these elements", self.size.__index__())
        return tuple(chain.from_iterable(repeat(x, n) for x, n in self.items()))

    def map(self, f: Callable[[K], L]) -> Multiset[L]:
        """The multiset of the f(x).

        >>> Multiset.of([-1, 1, 2]).map(abs)
        2|1> + 1|2>
        """
        counts, f = self._present(), function(f, "what map applies")
        return from_counts(tally([f(x) for x in counts], counts.values()))

    def flatten(self: Multiset[Multiset[L]]) -> Multiset[L]:
        """The sum of a multiset of multisets, each taken as often as it occurs.

        >>> Multiset("2|[1|a> + 1|b>]> + 1|[3|a>]>").flatten()
        5|a> + 2|b>
        """
        for inner, _ in self._pairs:
            if not isinstance(inner, Multiset):
                raise InvalidTypeError(
                    f"flatten needs a multiset of multisets, and {brief(inner)} is not one"
                )
        return Multiset.from_terms([(x, m * n) for inner, m in self._pairs for x, n in inner._pairs])

    def substituted(self, change: Change) -> Multiset[K]:
        return Multiset.from_terms(substituted(self._pairs, change))

    def _combine(self, other: Multiset[K], how: Callable[[int, int], int]) -> Multiset[K]:
        mine, theirs = self._counts(), _multiset(other)._counts()
        if not Run.live and keyed_by_value(mine) is mine and keyed_by_value(theirs) is theirs:
            return from_counts({x: how(mine.get(x, 0), theirs.get(x, 0)) for x in mine | theirs})
        union = self + other
        return from_counts(like(union._counts(), [(x, how(self[x], other[x])) for x, _ in union._pairs]))

    def __add__(self, other: Multiset[K]) -> Multiset[K]:
        if Run.live:
            pairs = self._pairs + _multiset(other)._pairs
            return from_counts(tally([x for x, _ in pairs], [n for _, n in pairs]))
        return _sum(self, None, _multiset(other))

    def __radd__(self, other: int) -> Multiset[K]:
        """Lets `sum` start from 0."""
        return self if type(other) is int and other == 0 else _multiset(other)

    def __sub__(self, other: Multiset[K]) -> Multiset[K]:
        if not self >= other:
            raise InvalidValueError(f"cannot take {brief(other)} from {brief(self)}, which does not hold it")
        return self._combine(other, sub)

    def __and__(self, other: Multiset[K]) -> Multiset[K]:
        return self._combine(other, min)

    def __or__(self, other: Multiset[K]) -> Multiset[K]:
        return self._combine(other, max)

    def __mul__(self, times: int) -> Multiset[K]:
        times = size(times, "the factor of a multiset")
        return from_counts(like(self._counts(), [(x, n * times) for x, n in self._pairs]))

    __rmul__ = __mul__

    def __matmul__(self, other: Multiset[L]) -> Multiset[tuple[K, L]]:
        check_size("this tensor", len(self._pairs) * len(_multiset(other)._pairs))
        return with_pairs(tuple([((x, y), m * n) for x, m in self._pairs for y, n in other._pairs]))

    def __le__(self, other: Multiset[K]) -> bool:
        theirs = finder(_multiset(other)._counts())
        return all(n <= theirs(x, 0) for x, n in self._pairs)

    def __ge__(self, other: Multiset[K]) -> bool:
        return _multiset(other) <= self

    def __lt__(self, other: Multiset[K]) -> bool:
        return self <= other and self != other

    def __gt__(self, other: Multiset[K]) -> bool:
        return _multiset(other) < self

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Multiset):
            return NotImplemented if isinstance(other, Ket) else False  # a Measure may have whole amounts
        if Run.live and (self.holds_unknowns() or other.holds_unknowns()):
            return all(self[x] == other[x] for x, _ in self._pairs + other._pairs)
        if self._pairs == other._pairs:
            return True
        mine, theirs = dict(self._pairs), dict(other._pairs)
        return mine == theirs or (len(mine) == len(theirs) and keyed_by_value(mine) == keyed_by_value(theirs))

    def __hash__(self) -> int:
        try:
            return self._hash
        except AttributeError:
            code = sum(map(fingerprint, self._pairs))
        if not (Run.live and self.holds_unknowns()):  # each use of that hash must reach the proof
            self._hash = code
        return code

    def __reduce__(self) -> tuple[Any, ...]:
        return _FROM_TERMS, (self._pairs,)

    def sort_rank(self) -> Any:
        return self.size, sorted((sort_key(x), -n) for x, n in self._present().items())

    @staticmethod
    def _sorted(multisets: list[Multiset[K]]) -> list[Multiset[K]]:
        """The order of `sort_rank`, with each distinct element ranked once."""
        if Run.live:
            return sorted(multisets, key=Multiset.sort_rank)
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

    def glimpse(self, most: int) -> list[Term | Gap]:
        return elided(list(self.items()), most)


MultisetLike: TypeAlias = Multiset[Any] | Mapping[Any, Plain] | str
"""The type of an argument that stands for a `Multiset`: one itself, a mapping, or ket text.

>>> urn: MultisetLike = "2|a> + 1|b>"
>>> as_multiset(urn).size
3
"""


def _known(n: Size) -> int:
    """A count whose unknowns have cancelled is an `int` again."""
    return n if isinstance(n, int | Symbolic) else int(n)  # type: ignore[return-value]


def _coefficient(counts: Any) -> Size:
    return factorial(total(counts)) / product_of(counts, factorial)


class NumberedMultiset(Multiset[int]):
    """A multiset over 0, 1, ..., n - 1 for an unknown n, from the list of its counts."""

    __slots__ = ("counts",)

    counts: AnyLength

    def __new__(cls, counts: Any) -> Any:
        if not isinstance(counts, AnyLength):
            return Multiset.from_terms(enumerate(counts))
        made = _new(cls)
        made.counts = counts
        return made

    @property
    def _pairs(self) -> NoReturn:  # type: ignore[override]
        advice = "read it with [ ], size and coefficient"
        run_of(self.counts.length).give_up("a multiset over an unknown number of colours was listed", advice)

    def __getitem__(self, x: int) -> int:
        i = whole_or_none(x)
        return self.counts.at(i) if i is not None and 0 <= i < self.counts.length else 0

    @property
    def size(self) -> int:
        return total(self.counts)  # type: ignore[no-any-return]

    def coefficient(self) -> int:
        return _coefficient(self.counts)  # type: ignore[no-any-return]


def _multiset(x: Any) -> Multiset[Any]:
    if not isinstance(x, Multiset):
        raise InvalidTypeError(f"a Multiset combines with another Multiset, not with {brief(x)}")
    return x


class _Unread(Multiset[K]):
    """A sum whose terms are not added yet. At the first read they are, and it becomes a plain `Multiset`."""

    __slots__ = ()
    _pending: Pending | None

    def __getattr__(self, name: str) -> Any:
        if name == "_pairs" and (pending := self._pending):  # another thread may have added them by now
            self._pairs = _added(pending.kets())
            self.__class__, self._pending = Multiset, None  # type: ignore[assignment]
        return object.__getattribute__(self, name)

    def __add__(self, other: Multiset[K]) -> Multiset[K]:
        return super().__add__(other) if Run.live else _sum(self, self._pending, _multiset(other))


_Unread.__name__ = "Multiset"  # as messages name it


def _sum(first: Multiset[K], pending: Pending | None, second: Multiset[K]) -> Multiset[K]:
    if (pending := postponed(first, pending, second)) is None:
        return with_pairs(_added([first, second]))
    later: _Unread[K] = _new(_Unread)
    later._pending = pending
    return later


def _added(multisets: Iterable[Multiset[K]]) -> tuple[tuple[K, int], ...]:
    first, *others = multisets
    counts = dict(first._pairs)
    for other in others:
        for x, n in other._pairs:
            counts[x] = counts.get(x, 0) + n
    return tuple(checked_outcomes(counts).items())


def with_pairs(pairs: tuple[tuple[K, int], ...]) -> Multiset[K]:
    """The trusted constructor: distinct elements with positive counts."""
    multiset: Multiset[K] = _new(Multiset)
    multiset._pairs = pairs
    return multiset


def with_hashes(rows: list[tuple[tuple[K, int], ...]], hashes: list[int]) -> list[Multiset[K]]:
    """`with_pairs` for a whole table, whose sums of fingerprints are known."""
    multisets: list[Multiset[K]] = list(map(_new, repeat(Multiset, len(rows))))
    for multiset, pairs, code in zip(multisets, rows, hashes, strict=True):
        multiset._pairs = pairs
        multiset._hash = code
    return multisets


def from_counts(counts: dict[K, int]) -> Multiset[K]:
    """The trusted constructor for counts that may be 0."""
    if Run.live:
        return with_pairs(tuple([(x, _known(n)) for x, n in counts.items() if isinstance(n, Symbolic) or n]))
    return with_pairs(tuple([p for p in counts.items() if p[1]] if 0 in counts.values() else counts.items()))


def counts_of(multiset: Multiset[K]) -> tuple[tuple[K, int], ...]:
    """The elements with their counts, in no fixed order. In a proof, an unknown count may be 0."""
    return multiset._pairs


def as_multiset(x: MultisetLike) -> Multiset[Any]:
    """The `Multiset` that an argument stands for: itself, ket text, or a mapping of counts.

    >>> as_multiset({"a": 2, "b": 1})
    2|a> + 1|b>
    """
    return x if isinstance(x, Multiset) else Multiset(x)
