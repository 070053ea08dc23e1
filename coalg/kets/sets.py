"""The sets that the papers sum over. Each is sized and searched without being listed."""

from __future__ import annotations

import math
from abc import abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import accumulate, combinations, pairwise
from typing import Any, Generic, TypeVar

from coalg.exact.counting import choose
from coalg.exact.errors import InvalidTypeError, InvalidValueError, TooLargeError, brief
from coalg.exact.inputs import Size, count, size, whole, whole_or_none
from coalg.exact.integers import capped_choose, partition_count
from coalg.exact.limits import check_size, current_limits
from coalg.exact.plain_numbers import Plain
from coalg.exact.rational import Whole
from coalg.exact.symbolic import Symbolic
from coalg.kets import series
from coalg.kets.multiset import Multiset, NumberedMultiset, counts_of, from_counts
from coalg.kets.outcomes import Arrangement, Listing, find, holds_unknowns, labels_of, tally
from coalg.prover.core.run import current_run
from coalg.prover.lists import AnyLength, listed
from coalg.stored import Recipe

K = TypeVar("K")
Terms = Callable[[Any], series.Series]


class Outcomes(Collection[K], Generic[K]):
    """A finite set that need not be listed, as `partitions_of` gives. Subclass it for a set of your own.

    >>> shapes = partitions_of(100)
    >>> isinstance(shapes, Outcomes), shapes.how_many(), shapes.read((60, 40))
    (True, 190569292, (60, 40))
    """

    recipe: Recipe
    is_unknown = False
    """Whether a proof leaves its size unknown."""

    @abstractmethod
    def read(self, x: Any) -> K | None:
        """The member that x stands for, or None. It raises if x does not have a member's form."""

    @abstractmethod
    def how_many(self) -> Size:
        """The number of members, without listing them."""

    def at_least(self) -> int:
        """Its size, or just some number past any limit if it is that large."""
        return int(self.how_many())

    def as_series(self, terms: Terms) -> series.Series:
        """The sum of some terms for each member."""
        return [term for x in self for term in terms(x)]

    def __contains__(self, x: object) -> bool:
        try:
            return self.read(x) is not None
        except (InvalidTypeError, InvalidValueError):
            return False

    def __len__(self) -> int:
        if (count := self.how_many().__index__()) >> 62:
            raise TooLargeError("Python's len cannot give a number this large; use length()")
        return int(count)

    def _refuse_unknowns(self, how: str) -> None:
        """In a proof it may stand in for a range or a tuple, which compare otherwise."""
        if self.holds_unknowns() and (run := current_run()):
            run.give_up(f"a set of unknown size was {how}", "compare the sizes, or ask with `in`")

    def holds_unknowns(self) -> bool:
        """Whether it depends on an unknown of a proof."""
        return holds_unknowns(self.recipe.arguments or ())

    def __eq__(self, other: object) -> bool:
        self._refuse_unknowns("compared")
        if not isinstance(other, Outcomes):
            return False
        other._refuse_unknowns("compared")
        if self.recipe == other.recipe:
            return True
        if self.how_many() != other.how_many():
            return False
        check_size("comparing these sets", self.how_many())
        return all(x in other for x in self)

    def __hash__(self) -> int:
        self._refuse_unknowns("hashed")
        return 0

    def __repr__(self) -> str:
        return f"{self.recipe.maker}({', '.join(map(brief, self.recipe.arguments or ()))})"

    def __reduce__(self) -> tuple[Any, ...]:
        return self.recipe.reduced()


class Span(Outcomes[int]):
    """The whole numbers from `low` to `high`."""

    def __init__(self, low: Size, high: Size) -> None:
        self.low, self.high = low, high
        self.is_unknown = isinstance(high - low, Symbolic)
        self.recipe = Recipe(range, (low, high + 1))

    def read(self, x: Any) -> int | None:
        k = whole_or_none(x)
        return k if k is not None and self.low <= k <= self.high else None

    def how_many(self) -> Size:
        return max(self.high - self.low + 1, 0)

    def as_any_length(self) -> Any:
        return listed(self.how_many(), lambda i: self.low + i)

    def __iter__(self) -> Iterator[int]:
        return iter(
            [self.low + i for i in range(self.how_many())]
            if holds_unknowns((self.low, self.high))
            else range(self.low, self.high + 1)
        )

    def as_series(self, terms: Terms) -> series.Series:
        return series.over(self.low, self.high, terms)

    def __repr__(self) -> str:
        return f"<{self.low} to {self.high}>"


class Listed(Outcomes[K]):
    def __init__(self, members: Iterable[K]) -> None:
        listed_ = labels_of(members, ordered=False)
        self.members = (Listing if holds_unknowns(listed_) else dict)([(x, (x,)) for x in listed_])
        self.recipe = Recipe(tuple, (listed_,))

    def read(self, x: Any) -> Any:
        found = find(self.members, x)
        return found and (NONE if found[0] is None else found[0])

    def how_many(self) -> int:
        return len(self.members)

    def __iter__(self) -> Iterator[K]:
        return iter(self.members)


NONE: Any = object()
"""How `read` gives the member None."""


def as_outcomes(members: Iterable[K]) -> Outcomes[Any]:
    if isinstance(members, Outcomes):
        return members
    if isinstance(members, range) and members.step == 1:
        return Span(members.start, members.stop - 1)
    return Listed(members)


def up_to(n: Plain, start: Plain = 0) -> Sequence[int]:
    """The whole numbers from `start` to n inclusive. Unlike `range`, it takes a proof's unknown size.

    >>> list(up_to(3)), list(up_to(3, start=1))
    ([0, 1, 2, 3], [1, 2, 3])
    """
    low, high = size(start, "the start", None), size(n, "the end", None)
    return range(low, high + 1) if type(low) is int and type(high) is int else Span(low, high)  # type: ignore[return-value]


class Multisets(Outcomes[Multiset[K]]):
    """The multisets of one size. `most` bounds each colour's count."""

    def __init__(self, colours: Iterable[K], count: Size, most: Sequence[Size] | None = None) -> None:
        self.colours, self.size, self.most = as_outcomes(colours), count, most
        self.is_unknown = self.colours.is_unknown or isinstance(count, Symbolic)
        self.recipe = Recipe("multisets_of", (self.colours, count, *([most] if most else [])))

    def read(self, x: Any) -> Multiset[K] | None:
        if not isinstance(x, Multiset):
            raise InvalidTypeError(f"a draw is a Multiset, such as Multiset('2|a> + 1|b>'), not {brief(x)}")
        if (
            isinstance(x, NumberedMultiset)
            and isinstance(self.colours, Span)
            and self.most is None
            and self.colours.low == 0
            and x.counts.length <= self.colours.high + 1
        ):
            return x if x.size == self.size else None  # type: ignore[return-value]
        inside = x.size == self.size and all(colour in self.colours or n == 0 for colour, n in counts_of(x))
        if inside and self.most is not None:
            inside = all(x[colour] <= n for colour, n in zip(self.colours, self.most, strict=True))
        return x if inside else None

    def how_many(self) -> Size:
        if self.most is None:
            colours = self.colours.how_many()
            return choose(self.size + colours - 1, colours - 1) if colours else int(self.size == 0)
        n = min(self.size, sum(self.most) - self.size)
        check_size("counting these multisets", n * len(self.most) // 16)
        ways = [1] + [0] * n
        for m in self.most:
            sums = [0, *accumulate(ways)]
            ways = [sums[k + 1] - sums[max(0, k - m)] for k in range(n + 1)]
        return ways[n] if n >= 0 else 0

    def at_least(self) -> int:
        n = self.size if self.most is None else min(self.size, sum(self.most) - self.size)
        bound = capped_choose(n + len(self.colours) - 1, n)
        if self.most is None or bound <= current_limits().outcomes // 1000:
            return bound
        if n * len(self.most) <= 10**6:
            return int(self.how_many())
        return min(bound, math.prod(min(m, n) + 1 for m in sorted(self.most)[:-1][-200:]))

    def _spread(self, terms: Callable[[dict[K, Size]], Any], over: Any) -> Any:
        """Choose each colour's count in turn, by `over(low, high, rest)`."""
        colours = list(self.colours)

        def rest(counts: tuple[Size, ...], left: Size) -> Any:
            if (i := len(counts)) == len(colours):
                return terms(tally(colours, counts)) if left == 0 else []
            low, high = left if i == len(colours) - 1 else 0, left
            if self.most is not None:
                low, high = max(left - sum(self.most[i + 1 :]), 0), min(left, self.most[i])
            return over(low, high, lambda k: rest((*counts, k), left - k))

        return rest((), self.size)

    def as_series(self, terms: Terms) -> series.Series:
        return self._spread(lambda counts: terms(from_counts(counts)), series.over)  # type: ignore[no-any-return]

    def __iter__(self) -> Iterator[Multiset[K]]:
        colours, count = list(self.colours), whole(self.size, "the size")
        most = (
            [count] * len(colours)
            if self.most is None
            else [whole(min(count, m), "a bound") for m in self.most]
        )
        room = [0, *accumulate(reversed(most))]
        stack: list[tuple[int, int, tuple[Any, ...]]] = [(0, count, ())]
        while stack:
            first, left, pairs = stack.pop()
            if left == 0:
                yield Multiset.from_terms(pairs)
            for i in reversed(range(first, len(colours) if left else 0)):
                counts = range(max(1, left - room[len(colours) - 1 - i]), min(left, most[i]) + 1)
                stack += [(i + 1, left - k, (*pairs, (colours[i], k))) for k in counts]


def multisets_of(colours: Iterable[K], size_: Plain, /, most: Iterable[Plain] | None = None) -> Multisets[K]:
    """The multisets of this size over some colours. `most` bounds each count, unless by your own symbol.

    >>> list(multisets_of("ab", 2)), len(multisets_of("abc", 100))
    ([2|a>, 1|a> + 1|b>, 2|b>], 5151)
    """
    n, members = size(size_, "the size"), as_outcomes(colours)
    if most is None:
        return Multisets(members, n)
    bounds = [count(m, "a colour's bound") for m in most]
    if len(bounds) != len(members):
        raise InvalidValueError(f"`most` needs one bound for each of the {len(members)} colours")
    free = [isinstance(m, Symbolic) and not holds_unknowns(m) for m in bounds]
    return Multisets(members, n, [n if is_free else m for m, is_free in zip(bounds, free, strict=True)])


def _sizes(x: Any, what: str) -> Any:
    parts = [whole_or_none(part) for part in x] if isinstance(x, tuple | AnyLength) else [None]
    if not all(part is not None and part > 0 for part in parts):
        raise InvalidValueError(
            f"{what} is a tuple of positive whole numbers, such as (3, 1), not {brief(x)}"
        )
    return parts


class _Stored(Arrangement):
    __slots__ = ()

    def __reduce__(self) -> tuple[Any, ...]:
        return Recipe(type(self).__name__, (tuple(self),)).reduced()


class Composition(_Stored):
    """A tuple of positive whole numbers in any order, such as the sizes of tables in a row.

    >>> Composition.read((1, 3))
    (1, 3)
    """

    __slots__ = ()

    @staticmethod
    def read(x: Any) -> Composition:
        return Composition(_sizes(x, "a composition"))


class Partition(_Stored):
    """A tuple of positive whole numbers in decreasing order, such as the sizes of tables.

    >>> Partition.read((3, 1))
    (3, 1)
    """

    __slots__ = ()

    @staticmethod
    def read(x: Any) -> Partition:
        sizes = _sizes(x, "a partition")
        if not all(a >= b for a, b in pairwise(sizes)):
            raise InvalidValueError(f"a partition lists its sizes in decreasing order, unlike {brief(x)}")
        return Partition(sizes)


class SetPartition(_Stored):
    """Blocks of the numbers 0, 1, 2, ..., each sorted, in the order of their least members."""

    __slots__ = ()

    @staticmethod
    def from_labels(labels: Iterable[Any]) -> SetPartition:
        """The positions that share a label."""
        blocks: dict[Any, list[int]] = {}
        for i, label in enumerate(labels):
            blocks.setdefault(label, []).append(i)
        return SetPartition(map(tuple, blocks.values()))

    @staticmethod
    def read(x: Any) -> SetPartition:
        shaped = isinstance(x, tuple) and all(isinstance(block, tuple) and block for block in x)
        members = [i for block in x for i in block] if shaped else []
        if (
            not shaped
            or not all(hasattr(i, "__index__") for i in members)
            or sorted(members) != list(range(len(members)))
            or x != tuple(sorted(tuple(sorted(block)) for block in x))
        ):
            raise InvalidValueError(
                f"a set partition is a sorted tuple of sorted tuples of customers counted from 0, "
                f"such as ((0, 2), (1,)), not {brief(x)}"
            )
        return SetPartition(x)


class _Splits(Outcomes[K]):
    """The ways to split n, into at most `most` parts."""

    name: str
    member: Any

    def __init__(self, n: Plain, most: Plain | None = None) -> None:
        self.size = size(n, "the number to split")
        self.most = None if most is None else whole(most, "the most parts")
        self.is_unknown = isinstance(self.size, Symbolic)
        self.recipe = Recipe(self.name, (self.size,) if most is None else (self.size, self.most))

    def read(self, x: Any) -> K | None:
        found = self.member.read(x)
        count = sum(map(len, found) if self.member is SetPartition else found)
        return found if count == self.size and (self.most is None or len(found) <= self.most) else None

    def _bounds(self) -> tuple[int, int]:
        n = whole(self.size, "the number to split")
        return n, n if self.most is None else min(n, self.most)


class Partitions(_Splits[tuple[int, ...]]):
    name, member = "partitions_of", Partition

    def how_many(self) -> int:
        n, most = self._bounds()
        check_size("counting these partitions", n // 1000 if most == n else n * most)
        if most < n:
            return partition_count(n, most, exactly=True)
        from flint import fmpz

        return int(fmpz(n).partitions_p())

    def at_least(self) -> int:
        return partition_count(*self._bounds())

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        n, most = self._bounds()
        stack: list[tuple[tuple[int, ...], int]] = [((), n)]
        while stack:
            parts, left = stack.pop()
            if left == 0:
                yield Partition(parts)
            elif room := most - len(parts):
                sizes = range(-(-left // room), min(left, parts[-1] if parts else n) + 1)
                stack += [((*parts, m), left - m) if m > 1 else (parts + (1,) * left, 0) for m in sizes]


class Compositions(_Splits[tuple[int, ...]]):
    name, member = "compositions_of", Composition

    def how_many(self) -> Size:
        return Whole(2) ** (self.size - 1) if self.size > 0 else 1

    def at_least(self) -> int:
        return 1 << min(max(self._bounds()[0] - 1, 0), 64)

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        n, _ = self._bounds()
        cuts = (c for k in range(n) for c in combinations(range(1, n), k))
        return (
            (Composition([b - a for a, b in pairwise((0, *c, n))]) for c in cuts)
            if n
            else iter([Composition()])
        )


class SetPartitions(_Splits[tuple[tuple[int, ...], ...]]):
    name, member = "set_partitions_of", SetPartition

    def _count(self, n: int) -> int:
        stirling = [1]
        for _ in range(n):
            stirling = [
                k * a + b for k, (a, b) in enumerate(zip([*stirling, 0], [0, *stirling], strict=True))
            ]
        return sum(stirling[: self._bounds()[1] + 1])

    def how_many(self) -> int:
        check_size("counting these partitions", self._bounds()[0] ** 2)
        return self._count(self._bounds()[0])

    def at_least(self) -> int:
        return max(self._count(min(self._bounds()[0], 70)), self._bounds()[0])

    def __iter__(self) -> Iterator[tuple[tuple[int, ...], ...]]:
        n, most = self._bounds()
        stack: list[tuple[tuple[tuple[int, ...], ...], int]] = [((), 0)]
        while stack:
            blocks, i = stack.pop()
            if i == n or (most == 1 and (blocks := (tuple(range(n)),))):
                yield SetPartition(blocks)
                continue
            stack += [((*blocks, (i,)), i + 1)] * (len(blocks) < most)
            stack += [((*blocks[:j], (*block, i), *blocks[j + 1 :]), i + 1) for j, block in enumerate(blocks)]


def partitions_of(n: Plain, most: Plain | None = None) -> Partitions:
    """The decreasing tuples of positive whole numbers that add up to n, with at most `most` parts.

    >>> list(partitions_of(3)), len(partitions_of(100))
    ([(3,), (2, 1), (1, 1, 1)], 190569292)
    """
    return Partitions(n, most)


def compositions_of(n: Plain) -> Compositions:
    """The tuples of positive whole numbers that add up to n.

    >>> list(compositions_of(3))
    [(3,), (1, 2), (2, 1), (1, 1, 1)]
    """
    return Compositions(n)


def set_partitions_of(n: Plain, most: Plain | None = None) -> SetPartitions:
    """The ways to put 0, ..., n - 1 into at most `most` blocks, as sorted tuples of sorted tuples.

    >>> list(set_partitions_of(2))
    [((0, 1),), ((0,), (1,))]
    """
    return SetPartitions(n, most)
