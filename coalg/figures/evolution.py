"""How a partition evolves: each table is a band, stacked in the tables' order."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from coalg.exact.limits import check_size
from coalg.figures.scenes import cross_sections, size_name, spread_levels
from coalg.figures.style import colours, contrasting, labelled_axes, spindle_numbers
from coalg.sampling.inputs import Floats, Ints, instance
from coalg.sampling.restaurants import Reseating
from coalg.sampling.scene import Scene

_ROWS = 801


def _bands(
    ax: Axes, rows: Floats, tables: Sequence[Ints], sizes: Sequence[NDArray[Any]], numbers: Ints | None
) -> None:
    """Draw each row as a strip of blocks, joined into one outline for each table.

    Without colour `numbers`, the tables are given ones that contrast.
    """
    borders = np.concatenate([rows[:1], (rows[1:] + rows[:-1]) / 2, rows[-1:]])
    names, right = np.concatenate(tables), np.concatenate([np.cumsum(row) for row in sizes])
    left, row = right - np.concatenate(sizes), np.repeat(np.arange(len(rows)), [len(row) for row in sizes])
    order = np.argsort(names, kind="stable")
    levels = np.column_stack([borders[row[order]], borders[row[order] + 1]]).ravel()
    up, down = (np.column_stack([np.repeat(side[order], 2), levels]) for side in (right, left))
    present, firsts, lengths = np.unique(names[order], return_index=True, return_counts=True)
    outlines = [
        np.concatenate([up[first : first + length], down[first : first + length][::-1]])
        for first, length in zip(2 * firsts, 2 * lengths, strict=True)
    ]
    if numbers is None:
        bulks, places = (np.add.reduceat(values[order], firsts) for values in (right - left, right + left))
        tints = colours(contrasting(bulks, places / lengths))
    else:
        tints = colours(numbers[present])
    # Smoothing would show a pale seam wherever two bands meet.
    shapes = PolyCollection(outlines, facecolors=tints, linewidths=0, antialiaseds=False)
    shapes.set_rasterized(True)
    ax.add_collection(shapes, autolim=False)
    ax.set(xlim=(0, right.max(initial=0) or 1), ylim=(rows[0], rows[-1] if len(rows) > 1 else 1))


def plot_evolution(history: Scene | Reseating, *, ax: Axes | None = None) -> Axes:
    """A scene's skewer at all levels, or a `reseating_path` at all steps, from the bottom up.

    >>> from matplotlib.figure import Figure
    >>> from coalg import OrderedCRP
    >>> from coalg.sampling import updown_scene
    >>> scene = updown_scene(OrderedCRP(alpha="1/2", theta=1), start=(3, 1), height=2, rng=1)
    >>> plot_evolution(scene, ax=Figure().add_subplot()).get_xlabel()
    'customers, table by table'
    """
    instance(history, "the history", Scene, Reseating)
    numbers = None
    if isinstance(history, Scene):
        rows = spread_levels(history, _ROWS)
        tables, sizes = cross_sections(history, rows)
        numbers, labels = (
            spindle_numbers(history),
            (f"{size_name(history)}, table by table{history.caveat}", "level"),
        )
    else:
        kept = np.unique(np.linspace(0, len(history.steps) - 1, _ROWS).round().astype(int))
        rows = history.steps[kept].astype(float)
        tables, sizes = [history.tables[i] for i in kept], [history.sizes[i] for i in kept]
        check_size("a picture of this path", sum(map(len, tables)))
        labels = "customers, table by table", "reseatings"
    ax = labelled_axes(ax, *labels)
    _bands(ax, rows, tables, sizes, numbers)
    if numbers is None:
        ax.yaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
        ax.yaxis.set_major_formatter("{x:,.0f}")
    return ax
