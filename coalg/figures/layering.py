"""Where the parts of a layered drawing stand, by the method of Sugiyama, Tagawa and Toda.

Each row is ordered so that few links cross, and then spaced so that the links run as straight as they can.
"""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from itertools import accumulate, combinations, pairwise
from statistics import fmean

_SWEEPS = 12


class Layering:
    """Rows of items, from the bottom up, and links that each join an item to one in the next row."""

    def __init__(
        self, rows: Sequence[Sequence[Hashable]], links: Sequence[tuple[Hashable, Hashable]]
    ) -> None:
        self.rows = [list(row) for row in rows]
        self._below: dict[Hashable, list[Hashable]] = defaultdict(list)
        self._above: dict[Hashable, list[Hashable]] = defaultdict(list)
        for low, high in links:
            self._above[low].append(high)
            self._below[high].append(low)
        self._rank = {item: i for row in rows for i, item in enumerate(row)}

    def _crossings(self, left: Hashable, right: Hashable) -> int:
        sides = self._below, self._above
        return sum(self._rank[a] > self._rank[b] for side in sides for a in side[left] for b in side[right])

    def _sort(self, row: list[Hashable], side: Mapping[Hashable, list[Hashable]]) -> None:
        """Order a row by the mean rank of what each item is linked to on one side."""
        linked = iter(
            sorted((x for x in row if side[x]), key=lambda x: fmean(map(self._rank.__getitem__, side[x])))
        )
        row[:] = [next(linked) if side[x] else x for x in row]
        self._rank.update((item, i) for i, item in enumerate(row))

    def _swap_neighbours(self, rows: Sequence[list[Hashable]]) -> None:
        swapped = True
        while swapped:
            swapped = False
            for row in rows:
                for i in range(len(row) - 1):
                    a, b = row[i : i + 2]
                    if self._crossings(b, a) < self._crossings(a, b):
                        row[i : i + 2], self._rank[a], self._rank[b], swapped = (b, a), i + 1, i, True

    def untangle(self, *, keep_top: bool) -> None:
        """Reorder the rows, but for the top one if it is to be kept."""
        free, tries = self.rows[:-1] if keep_top else self.rows, []
        for sweep in range(_SWEEPS):
            for row in free if sweep % 2 else free[::-1]:
                self._sort(row, self._below if sweep % 2 else self._above)
            self._swap_neighbours(free)
            crossings = sum(self._crossings(a, b) for row in self.rows for a, b in combinations(row, 2))
            tries.append((crossings, [list(row) for row in self.rows]))
        self.rows = min(tries, key=lambda found: found[0])[1]

    def places(
        self, widths: Mapping[Hashable, float], stiffness: Mapping[Hashable, float]
    ) -> dict[Hashable, float]:
        """Each item's centre, with no two overlapping. A stiffer item gives way less to its neighbours."""
        x: dict[Hashable, float] = {}
        for row in self.rows:
            x.update(
                zip(row, _spaced([0.0] * len(row), [1.0] * len(row), [widths[a] for a in row]), strict=True)
            )

        def settle(row: list[Hashable], *sides: Mapping[Hashable, list[Hashable]]) -> None:
            pulls = [
                {b: stiffness[a] * stiffness[b] for side in sides for b in side[a]} or {a: 0.01} for a in row
            ]
            wanted = [fmean([x[b] for b in pull], list(pull.values())) for pull in pulls]
            weights = [sum(pull.values()) for pull in pulls]
            x.update(zip(row, _spaced(wanted, weights, [widths[a] for a in row]), strict=True))

        for row in (self.rows + self.rows[::-1]) * 4 * _SWEEPS:
            settle(row, self._below, self._above)
        # That shares each slant among many links. Following one side alone gathers it into few.
        for row in self.rows[::-1]:
            settle(row, self._above)
        for row in self.rows:
            settle(row, self._below)
        left = min(x[a] - widths[a] / 2 for a in x)
        return {a: place - left for a, place in x.items()}


def _spaced(wanted: Sequence[float], weights: Sequence[float], widths: Sequence[float]) -> list[float]:
    """The centres nearest to those wanted, in weighted least squares, of things that keep their order.

    >>> _spaced([0, 0, 9], [1, 1, 1], [2, 2, 2])
    [-1.0, 1.0, 9.0]
    """
    offsets = list(accumulate(((a + b) / 2 for a, b in pairwise(widths)), initial=0.0))
    groups: list[tuple[float, float, int]] = []
    for place, weight, offset in zip(wanted, weights, offsets, strict=True):
        start, length = place - offset, 1
        while groups and groups[-1][0] > start:
            other, heft, more = groups.pop()
            start, weight, length = (
                (start * weight + other * heft) / (weight + heft),
                weight + heft,
                length + more,
            )
        groups.append((start, weight, length))
    starts = (start for start, _, length in groups for _ in range(length))
    return [start + offset for start, offset in zip(starts, offsets, strict=True)]
