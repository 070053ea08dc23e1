"""Tables and their customers, with the exact chance of each seat that the next customer can take."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle

from coalg import Gibbs, OrderedCRP
from coalg.exact.errors import InvalidValueError
from coalg.exact.inputs import rational
from coalg.figures.style import GREY, INK, check_legible, colours, ink_on, labelled_axes, short
from coalg.kets.dist import Dist
from coalg.sampling.draws import sample
from coalg.sampling.inputs import Seed, generator
from coalg.sampling.restaurants import tables_in_use

_MOST_TABLES = 12
_MOST_CHAIRS = 24
_ROW = 1.62


class _Table(NamedTuple):
    size: int
    """0 for a place where a table could open."""
    colour: int = 0
    caption: str = ""
    marked: bool = False
    """Whether one customer here is the one who moves."""


def _tables(model: Gibbs | OrderedCRP, sizes: Iterable[int]) -> list[_Table]:
    tables = [_Table(size, i) for i, size in enumerate(tables_in_use(model, sizes, "sizes"))]
    check_legible("tables", len(tables), _MOST_TABLES)
    return tables


def _choices(model: Gibbs | OrderedCRP, tables: Sequence[_Table]) -> tuple[list[_Table], Dist[int]]:
    """The tables and empty places from the left, captioned with their chances, and the law of the place."""
    sizes, empty = [table.size for table in tables], _Table(0)
    law: Dist[Any] = model.seat(sizes)
    if isinstance(model, OrderedCRP):
        places = [empty, *(place for table in tables for place in (table, empty))]
        law = law.map(lambda seat: 2 * seat[1] + (seat[0] == "join"))
    else:
        places = [*tables, empty]
    chances = [rational(law[i], "a chance in a picture") for i in range(len(places))]
    return [place._replace(caption=short(p)) for place, p in zip(places, chances, strict=True)], law


def _draw_table(ax: Axes, table: _Table, x: float, y: float, font: float) -> None:
    middle: dict[str, Any] = {"ha": "center", "va": "center_baseline"}
    ax.text(x, y - 0.6, table.caption, size=font / max(1, len(table.caption) / 8), color=INK, **middle)
    if table.size == 0:
        ax.add_patch(Circle((x, y), 0.25, fill=False, ec=GREY, ls=(0, (3, 2)), lw=0.8))
        ax.text(x, y, "new", size=0.8 * font, color=GREY, **middle)
        return
    tint = colours(table.colour)
    ax.add_patch(Circle((x, y), 0.28, fc=tint, lw=0))
    ax.text(
        x, y, f"{table.size:,}", size=font / max(1, len(str(table.size)) / 3), color=ink_on(tint), **middle
    )
    # Round a crowded table the number says it all, and only the customer who moves is drawn.
    chairs = table.size if table.size <= _MOST_CHAIRS else int(table.marked)
    for chair in range(chairs):
        angle, moves = 2 * np.pi * chair / chairs, table.marked and chair == 0
        centre = x + 0.38 * np.sin(angle), y + 0.38 * np.cos(angle)
        ax.add_patch(
            Circle(centre, min(0.06, 1 / chairs), fc="white" if moves else INK, ec=INK, lw=1.2 * moves)
        )


def _draw_rows(ax: Axes | None, rows: dict[str, list[_Table]]) -> Axes:
    longest = max(map(len, rows.values()))
    width = max(5, longest)
    ax = labelled_axes(ax, size=(0.9 * width + 0.1, 1.46 * len(rows) + 0.2))
    font = min(11, 14 * ax.bbox.width / ax.figure.dpi / width)
    for row, (title, tables) in enumerate(rows.items()):
        ax.text(width / 2, 0.62 - _ROW * row, title, ha="center", va="baseline", size=10, color=INK)
        for i, table in enumerate(tables):
            _draw_table(ax, table, (width - longest + 1) / 2 + i, -_ROW * row, font)
    bottom = _ROW * (1 - len(rows)) - (0.75 if tables[0].caption else 0.5)
    ax.set(xlim=(0, width), ylim=(bottom, 0.85), aspect="equal")
    ax.set_axis_off()
    return ax


def plot_restaurant(model: Gibbs | OrderedCRP, sizes: Iterable[int], *, ax: Axes | None = None) -> Axes:
    """Tables of these sizes, over the chance that the next customer joins each one or opens a new one.

    >>> from matplotlib.figure import Figure
    >>> from coalg import CRP
    >>> ax = plot_restaurant(CRP(theta=1), [3, 1], ax=Figure().add_subplot())
    >>> [text.get_text() for text in ax.texts if "/" in text.get_text()]
    ['3/5', '1/5', '1/5']
    """
    tables = _tables(model, sizes)
    title = f"Where customer {sum(table.size for table in tables) + 1:,} sits, and with what probability"
    return _draw_rows(ax, {title: _choices(model, tables)[0]})


def plot_reseating(
    model: Gibbs | OrderedCRP, sizes: Iterable[int], *, rng: Seed = None, ax: Axes | None = None
) -> Axes:
    """One random reseating in three rows: who leaves, the seats they can take, and the one they took.

    >>> from matplotlib.figure import Figure
    >>> from coalg import CRP
    >>> plot_reseating(CRP(theta=1), [3, 1], rng=1, ax=Figure().add_subplot()).texts[0].get_text()
    'A uniformly chosen customer (white) leaves,'
    """
    before, random = _tables(model, sizes), generator(rng)
    if not before:
        raise InvalidValueError("reseating needs at least one customer, but sizes is empty")
    i = sample(Dist.from_weights({table.colour: table.size for table in before}), rng=random)
    left = [table._replace(size=table.size - (table.colour == i)) for table in before]
    places, law = _choices(model, [table for table in left if table.size])
    before[i] = before[i]._replace(marked=True)
    after, j = [place._replace(caption="") for place in places], sample(law, rng=random)
    after[j] = _Table(after[j].size + 1, after[j].colour if after[j].size else len(before), marked=True)
    rows = {
        "A uniformly chosen customer (white) leaves,": before,
        "comes back to choose a seat with these probabilities,": places,
        "and sits down.": [table for table in after if table.size],
    }
    return _draw_rows(ax, rows)
