"""The look that all figures share: one palette, and one kind of axes."""

import textwrap
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cbook import is_math_text
from matplotlib.colors import to_rgba_array
from matplotlib.container import Container
from matplotlib.figure import Figure
from matplotlib.mathtext import MathTextParser

from coalg.exact.errors import TooLargeError, brief
from coalg.sampling.inputs import Floats, Ints, instance
from coalg.sampling.scene import Scene

# Paul Tol's "muted" colours, which colour-blind readers can tell apart, with unlike ones adjacent.
PALETTE = ("#332288", "#CC6677", "#44AA99", "#DDCC77", "#882255", "#88CCEE", "#117733", "#AA4499", "#999933")
INK, GREY, PALE = "#1A1A1A", "#666666", "#DDDDDD"
SIZE = (6.4, 3.8)
MOST_LINES = 1000

_ELASTIC = "coalg: sized by its picture"
_RGBA = to_rgba_array(PALETTE)
_NAMED = {"red": 1, "green": 6, "blue": 5, "yellow": 3}
_NAMED |= {name[0]: index for name, index in _NAMED.items()}
_PROMINENT = 100


def colours(tables: Ints | int) -> Floats:
    """The colours of the tables with these numbers, as RGBA."""
    return np.take(_RGBA, np.mod(tables, len(PALETTE)), axis=0)


def label_colours(labels: Sequence[str]) -> Floats:
    """A colour for each label; if all are named for colours, as R, G and B are, then those."""
    named = [_NAMED.get(label.lower(), -1) for label in labels]
    fitting = -1 not in named and len(set(named)) == len(named)
    return colours(np.array(named) if fitting else np.arange(len(labels)))


def contrasting(bulks: Floats, places: Floats) -> Ints:
    """A colour number for each table. The bulkiest choose first, each avoiding its neighbours' colours."""
    numbers, largest = np.arange(len(bulks)) % len(PALETTE), np.argsort(-bulks, kind="stable")[:_PROMINENT]
    for rank, table in enumerate(largest):
        earlier, room = largest[:rank], np.full(len(PALETTE), np.inf)
        np.minimum.at(room, numbers[earlier], abs(places[earlier] - places[table]))
        # The darkest colour goes last, since the scaffolding is hard to see on it.
        numbers[table] = (np.argmax(np.roll(room, -1)) + 1) % len(PALETTE)
    return numbers


def spindle_bulks(scene: Scene) -> Floats:
    """Each spindle's lifetime times its largest size, which is about twice its area."""
    widths: Floats = np.maximum.reduceat(scene.sizes, scene.offsets[:-1])
    return (scene.deaths - scene.births) * widths


def spindle_numbers(scene: Scene) -> Ints:
    """A colour number for each spindle, the same in every picture of the scene."""
    return contrasting(spindle_bulks(scene), scene.times)


def ink_on(colour: Floats) -> str:
    """Dark or white, whichever reads better on this colour."""
    return INK if colour[:3] @ [0.299, 0.587, 0.114] > 0.5 else "white"


def elastic_figure() -> Figure:
    """A figure, not registered with pyplot, whose size the picture drawn on it may choose."""
    return Figure(SIZE, layout="constrained", label=_ELASTIC)


def labelled_axes(
    ax: Axes | None, xlabel: str = "", ylabel: str = "", size: tuple[float, float] | None = None
) -> Axes:
    """The given axes, or those of a new pyplot figure, with these labels and two thin spines."""
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure(figsize=size or SIZE, layout="constrained").add_subplot()
    figure = instance(ax, "ax", Axes).figure.figure
    if size and figure.get_label() == _ELASTIC:
        figure.set_size_inches(size)
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[:].set_linewidth(0.6)
    ax.tick_params(width=0.6, labelsize=9)
    # Escaped, as parse_math=False would stay on the axis and spoil a label in mathematics set later.
    ax.set_xlabel(xlabel.replace("$", r"\$"))
    ax.set_ylabel(ylabel.replace("$", r"\$"))
    return ax


def wrapped(label: str, width: int) -> str:
    """A label on as many lines as it needs."""
    return label if len(label) <= width else textwrap.fill(label, width)


def as_typed() -> dict[str, Any]:
    """The properties of text that is shown as it was typed, whatever the user's settings."""
    # Matplotlib's own font comes last, for the signs that the user's lacks, such as a ket's bracket.
    return {"parse_math": False, "usetex": False, "family": [*rcParams["font.family"], "DejaVu Sans"]}


def _is_mathematics(label: str) -> bool:
    """Whether a label has formulas between dollar signs, and Matplotlib can set them."""
    try:
        return is_math_text(label) and all(MathTextParser("path").parse(line) for line in label.split("\n"))
    except ValueError:
        return False


def legend(
    ax: Axes, handles: Sequence[Artist | Container], labels: Sequence[str], *, mathematics: bool = False
) -> None:
    """A legend above the axes. Labels are shown as typed, unless they may hold `mathematics`, and do."""
    # Matplotlib would read "$" as mathematics, and some versions drop a label that starts with "_".
    box = ax.legend(
        handles,
        [""] * len(labels),
        loc="lower left",
        bbox_to_anchor=(0, 1),
        ncols=max(1, min(6, 90 // (8 + max(map(len, labels))))),
        frameon=False,
        fontsize=9,
        borderaxespad=0.2,
    )
    for text, label in zip(box.get_texts(), labels, strict=True):
        if mathematics and _is_mathematics(label):
            text.set_text(label)
        else:
            text.set(text=wrapped(label, 70), **as_typed())


def short(probability: Fraction) -> str:
    """A fraction as it is, or rounded if it is too long for a label."""
    return str(probability) if probability.denominator < 10**5 else f"≈{float(probability):.3g}"


def check_legible(what: str, number: int, most: int) -> None:
    """Refuse to draw more labelled things than a reader could tell apart."""
    if number > most:
        raise TooLargeError(f"a picture has room for {most} {what}, not {brief(number)}; ask for fewer")


def blocks(left: Floats, right: Floats, low: float, high: float) -> Floats:
    """The corners of rectangles that stand side by side."""
    xs = np.column_stack([left, right, right, left])
    return np.stack([xs, np.broadcast_to([low, low, high, high], xs.shape)], axis=-1)
