"""Partitions, compositions and set partitions: their forms, and the set of all those of one size."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import combinations, pairwise
from typing import Any, TypeVar

from coalg.exact.errors import InvalidValueError, brief
from coalg.exact.inputs import Size, size, whole, whole_or_none
from coalg.exact.integers import partition_count
from coalg.exact.limits import check_size
from coalg.exact.plain_numbers import Plain
from coalg.exact.rational import Whole
from coalg.exact.symbolic import Symbolic
from coalg.kets.outcomes import Arrangement
from coalg.kets.sets import Outcomes
from coalg.prover.lists import AnyLength
from coalg.stored import Recipe

K = TypeVar("K")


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
