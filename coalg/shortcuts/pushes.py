"""Pushes and posteriors along a channel that is a table of integers."""

from operator import mul
from typing import Any, NamedTuple

from coalg.exact import integers
from coalg.exact.limits import check_size
from coalg.exact.switch import shortcut
from coalg.kets.channel import Channel, is_table, posterior, pushed, rows_of
from coalg.kets.dist import Dist, table_of, with_table
from coalg.kets.outcomes import has_other_spelling, holds_unknowns, keyed_by_value, unhashable
from coalg.kets.tables import is_plain, trimmed, without_zeros

_SMALL = 24


class IntegerMatrix:
    """A matrix that row vectors are multiplied into: by FLINT if it is dense, and else column by column."""

    def __init__(self, rows: list[dict[int, int]], width: int) -> None:
        self._dense: Any = None
        self._columns: list[tuple[list[int], list[int]]] = [([], []) for _ in range(width)]
        if 32 * sum(map(len, rows)) > len(rows) * width:
            from flint import fmpz_mat

            self._dense = fmpz_mat([[row.get(j, 0) for j in range(width)] for row in rows])
            return
        for i, row in enumerate(rows):
            for j, entry in row.items():
                self._columns[j][0].append(i)
                self._columns[j][1].append(entry)

    def after(self, vector: list[int], scales: list[int]) -> list[int]:
        """The vector, scaled entry by entry, times the matrix."""
        if self._dense is None:
            at = list(map(mul, vector, scales)).__getitem__
            return [sum(map(mul, map(at, places), entries)) for places, entries in self._columns]
        from flint import fmpz, fmpz_mat

        row = fmpz_mat([[fmpz(x) * scale for x, scale in zip(vector, scales, strict=True)]])
        return list(map(int, (row * self._dense).entries()))


class _Rows(NamedTuple):
    """Each row's weights with the factor that brings it to a common total."""

    scaled: dict[Any, tuple[dict[Any, int], int]]
    total: int
    outputs: dict[Any, int]
    """The place of each."""


def _integer_rows(channel: Channel[Any, Any]) -> _Rows | None:
    rows = rows_of(channel)
    if type(rows) is not dict:
        return None
    tables: dict[Any, Any] = {x: table_of(row) for x, row in rows.items()}
    if not all(type(table[0]) is dict and is_plain(table) for table in tables.values()):
        return None
    outputs = {y: j for j, y in enumerate({y: None for weights, _ in tables.values() for y in weights})}
    if keyed_by_value(outputs) is not outputs:  # two rows may spell one outcome in two ways
        return None
    common = integers.lcm({total for _, total in tables.values()})
    check_size("this channel", len(tables), common.bit_length())
    return _Rows({x: (weights, common // total) for x, (weights, total) in tables.items()}, common, outputs)


def _rows_for(channel: Channel[Any, Any], omega: Dist[Any]) -> _Rows | None:
    """The channel's rows, if omega is a table of integers on most of them."""
    if channel.memo.get("covered") is omega:
        return channel.memo["rows"]  # type: ignore[no-any-return]
    weights, _ = table = table_of(omega)
    rows = rows_of(channel) or {}
    if (
        len(weights) <= _SMALL
        or 2 * len(weights) <= len(rows)
        or type(weights) is not dict
        or not is_plain(table)
    ):
        return None
    if "rows" not in channel.memo:
        channel.memo["rows"] = _integer_rows(channel)
    found: _Rows | None = channel.memo["rows"]
    if not found or not weights.keys() <= found.scaled.keys():
        return None
    channel.memo["covered"] = omega
    return found


@shortcut(pushed)
def by_a_matrix(channel: Channel[Any, Any], omega: Dist[Any]) -> Dist[Any] | None:
    if not is_table(channel) or (rows := _rows_for(channel, omega)) is None:
        return None
    (weights, total), (scaled, common, outputs) = table_of(omega), rows
    check_size("this push", len(outputs), total.bit_length() + common.bit_length())
    if "matrix" not in channel.memo:
        entries = [{outputs[y]: w for y, w in row.items()} for row, _ in scaled.values()]
        channel.memo["matrix"] = IntegerMatrix(entries, len(outputs))
    image = channel.memo["matrix"].after([weights.get(x, 0) for x in scaled], [s for _, s in scaled.values()])
    return with_table(*trimmed(without_zeros(dict(zip(outputs, image, strict=True))), total * common, total))


@shortcut(posterior)
def by_a_column(channel: Channel[Any, Any], prior: Dist[Any], y: Any) -> Dist[Any] | None:
    if not is_table(channel) or holds_unknowns(y) or unhashable([y]) or has_other_spelling(y):
        return None
    if (rows := _rows_for(channel, prior)) is None:
        return None
    scaled, weights = rows.scaled, table_of(prior)[0]
    if "sources" not in channel.memo:
        sources: dict[Any, list[Any]] = {z: [] for z in rows.outputs}
        for x, (row, _) in scaled.items():
            for z in row:
                sources[z].append(x)
        channel.memo["sources"] = sources
    joint = {
        x: weights[x] * (at := scaled[x])[0][y] * at[1]
        for x in channel.memo["sources"].get(y, ())
        if x in weights
    }
    return with_table(joint, sum(joint.values())) if joint else None
