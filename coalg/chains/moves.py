"""A chain with its states numbered: the form that every algorithm here works on."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import Any

from coalg.chains import graph
from coalg.exact import ring
from coalg.exact.limits import check_digits
from coalg.exact.polynomial import Ring, judge_of, variables_of

Row = dict[int, Ring]


def is_generic(*values: Ring) -> bool:
    """Whether these hold a user's symbols, of which nobody can say when they vanish."""
    return any(v.judge is None for v in variables_of(*values))


class Moves:
    """State i moves to j with probability rows[i][j] / totals[i]."""

    def __init__(self, rows: Sequence[Row], totals: Sequence[Ring]) -> None:
        self.rows, self.totals = rows, totals
        self.is_plain = ring.all_integers(totals) and all(ring.all_integers(row.values()) for row in rows)
        """Whether it holds integers alone."""
        weights = [] if self.is_plain else [*totals, *(w for row in rows for w in row.values())]
        self.is_generic = is_generic(*weights)
        self._is_judged = judge_of(*weights) is not None

    def possible(self) -> Moves:
        """The moves whose weights are not 0. A proof is asked that at every use, so nothing is kept."""
        if not self._is_judged:
            return self
        return Moves([{j: w for j, w in row.items() if w} for row in self.rows], self.totals)

    @cached_property
    def classes(self) -> list[list[int]]:
        """The communicating classes, in order."""
        return sorted(map(sorted, graph.components(self.rows, range(len(self.rows)))))

    @cached_property
    def closed(self) -> list[list[int]]:
        """The classes that are never left."""
        return [members for members in self.classes if graph.is_closed(self.rows, members)]

    def among(self, states: Collection[int]) -> Moves:
        """The moves between these states, which are numbered again in this order."""
        place = {i: k for k, i in enumerate(states)}
        rows = [{place[j]: w for j, w in self.rows[i].items() if j in place} for i in states]
        return Moves(rows, [self.totals[i] for i in states])

    def arrivals(self, sources: Iterable[int]) -> dict[int, Row]:
        """For each of these states and each that they move to, the weights of the moves from them into it."""
        columns: dict[int, Row] = {i: {} for i in sources}
        for i in list(columns):
            for j, w in self.rows[i].items():
                if j in columns:
                    columns[j][i] = w
                else:
                    columns[j] = {i: w}
        return columns

    @cached_property
    def weights(self) -> Any:
        """The rows as they are, as a FLINT matrix. They must hold integers."""
        return dense(self.rows, len(self.rows))

    def matrix(self, total: Any) -> Any:
        """The integer matrix `total` times P, in FLINT. Every row's total must divide this one."""
        rows = (
            {j: w * (total // t) for j, w in row.items()}
            for row, t in zip(self.rows, self.totals, strict=True)
        )
        return dense(rows, len(self.rows))


def dense(rows: Iterable[dict[int, Any]], size: int) -> Any:
    """A square FLINT matrix from sparse rows of integers."""
    from flint import fmpz_mat

    # FLINT works on some three copies, with a word to an entry.
    check_digits("this matrix", 3 * 64 * size**2)
    matrix = fmpz_mat(size, size)
    for i, row in enumerate(rows):
        for j, entry in row.items():
            matrix[i, j] = entry
    return matrix
