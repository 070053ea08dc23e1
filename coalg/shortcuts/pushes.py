"""Pushes, joint laws and posteriors along a channel whose rows are tables of integers."""

from operator import mul
from typing import Any, NamedTuple

from coalg.exact import integers, ring
from coalg.exact.limits import check_size, fits
from coalg.exact.quotients import divided
from coalg.exact.switch import shortcut
from coalg.kets.channel import Channel, is_table, joint_law, posterior, pushed, rows_of
from coalg.kets.dist import Dist, formula_of, table_of, with_table
from coalg.kets.outcomes import by_value, holds_unknowns, keyed_by_value, unhashable
from coalg.kets.tables import is_plain, trimmed, without_zeros

_SMALL = 24
_KEPT = 200_000
"""The most entries of a function's rows that are held unchecked."""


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
    has_floats: bool
    """If so, two rows may spell one outcome in two ways."""


def _integer_rows(channel: Channel[Any, Any]) -> _Rows | None:
    rows = rows_of(channel)
    if type(rows) is not dict:
        return None
    tables: dict[Any, Any] = {x: table_of(row) for x, row in rows.items()}
    if not all(type(table[0]) is dict and is_plain(table) for table in tables.values()):
        return None
    outputs = {y: j for j, y in enumerate({y: None for weights, _ in tables.values() for y in weights})}
    common = integers.lcm({total for _, total in tables.values()})
    if not fits(len(tables), common.bit_length()):
        return None
    scaled = {x: (weights, common // total) for x, (weights, total) in tables.items()}
    return _Rows(scaled, common, outputs, keyed_by_value(outputs) is not outputs)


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
    if not is_table(channel) or (rows := _rows_for(channel, omega)) is None or rows.has_floats:
        return None
    (weights, total), (scaled, common, outputs, _) = table_of(omega), rows
    check_size("this push", len(outputs), total.bit_length() + common.bit_length())
    if "matrix" not in channel.memo:
        entries = [{outputs[y]: w for y, w in row.items()} for row, _ in scaled.values()]
        channel.memo["matrix"] = IntegerMatrix(entries, len(outputs))
    image = channel.memo["matrix"].after([weights.get(x, 0) for x in scaled], [s for _, s in scaled.values()])
    return with_table(*trimmed(without_zeros(dict(zip(outputs, image, strict=True))), total * common, total))


@shortcut(joint_law)
def row_by_row(channel: Channel[Any, Any], prior: Dist[Any]) -> Dist[Any] | None:
    weights, total = table_of(prior)
    if type(weights) is not dict:
        return None
    rows, entries = [], 0
    for x in weights:
        rows.append(row := table_of(channel(x)))
        if type(row[0]) is not dict:
            return None
        if (entries := entries + len(row[0])) > _KEPT:
            check_size("this joint law", entries, row[1].bit_length())
    common = ring.lcm([bottom for _, bottom in rows])
    check_size("this joint law", entries, total.bit_length() + common.bit_length())
    scales = [w * divided(common, bottom) for w, (_, bottom) in zip(weights.values(), rows, strict=True)]
    each = zip(weights, scales, rows, strict=True)
    joint = {(x, y): scale * w for x, scale, (row, _) in each for y, w in row.items()}
    return with_table(*trimmed(joint, total * common, total))


def _as_table(channel: Channel[Any, Any], prior: Dist[Any]) -> Channel[Any, Any] | None:
    """A function's rows on a prior's support, from the second posterior on, if they are short tables."""
    if is_table(channel):
        return channel
    if channel.memo.get("prior") is not prior:
        channel.memo.pop("table", None)
        channel.memo["prior"] = prior
        return None
    if "table" not in channel.memo:
        rows, entries = {}, 0
        for x in table_of(prior)[0]:
            rows[x] = row = channel(x)
            if formula_of(row) or (entries := entries + len(row)) > _KEPT:
                return channel.memo.setdefault("table", None)  # type: ignore[no-any-return]
        channel.memo["table"] = Channel(rows)
    return channel.memo["table"]  # type: ignore[no-any-return]


@shortcut(posterior)
def by_a_column(channel: Channel[Any, Any], prior: Dist[Any], y: Any) -> Dist[Any] | None:
    if holds_unknowns(y) or unhashable([y]) or len(weights := table_of(prior)[0]) <= _SMALL:
        return None
    if (table := _as_table(channel, prior)) is None or (rows := _rows_for(table, prior)) is None:
        return None
    if "sources" not in table.memo:
        sources: dict[Any, dict[Any, int]] = {}
        for x, (row, _) in rows.scaled.items():
            for z, w in (keyed_by_value(row) if rows.has_floats else row).items():
                sources.setdefault(z, {})[x] = w
        table.memo["sources"] = sources
    column, scaled = table.memo["sources"].get(by_value(y), {}), rows.scaled
    joint = {x: weights[x] * w * scaled[x][1] for x, w in column.items() if x in weights}
    return with_table(joint, sum(joint.values())) if joint else None
