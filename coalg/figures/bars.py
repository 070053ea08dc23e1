"""A distribution's bars or line, with the frequencies of a sample over them."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any, Literal, TypedDict, TypeVar, Unpack

import numpy as np
from matplotlib import rcParams, rcParamsDefault
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cbook import normalize_kwargs
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox, TransformedBbox
from matplotlib.typing import ColorType, LineStyleType, MarkerType

from coalg.exact.errors import InvalidTypeError, InvalidValueError, brief
from coalg.figures.heights import heights_of
from coalg.figures.labels import caption
from coalg.figures.series import MOST_BARS, Series, arrange, is_numeric, places_of, series_on
from coalg.figures.style import INK, PALETTE, as_typed, labelled_axes, legend, wrapped
from coalg.kets.distribution import Distribution
from coalg.kets.order import ordered
from coalg.notation.tex import visible
from coalg.sampling.inputs import Floats, instance

X = TypeVar("X", bound=Hashable)

_CYCLE = [PALETTE[i] for i in (5, 1, 6, 3, 0, 7, 2, 8, 4)]


class Style(TypedDict, total=False):
    """Matplotlib's usual keywords. Any other property of a `Line2D` or a `PolyCollection` works too."""

    color: ColorType
    c: ColorType
    alpha: float
    linewidth: float
    lw: float
    linestyle: LineStyleType
    ls: LineStyleType
    zorder: float
    facecolor: ColorType
    fc: ColorType
    edgecolor: ColorType
    ec: ColorType
    hatch: str
    marker: MarkerType
    markersize: float
    ms: float
    drawstyle: str


def _next_colour(earlier: int) -> Any:
    """From the user's colour cycle if they have set one, and otherwise from the palette."""
    cycle = rcParams["axes.prop_cycle"]
    own = cycle != rcParamsDefault["axes.prop_cycle"] and cycle.by_key().get("color")
    return (own or _CYCLE)[earlier % len(own or _CYCLE)]


def _is_line(kind: object, long: bool, style: Iterable[str]) -> bool:
    """As asked; or else whichever of the two has these styles; or else a line if the law is long."""
    if kind is not None:
        if not isinstance(kind, str) or kind not in ("bars", "line"):
            raise InvalidValueError(f"kind must be 'bars' or 'line', not {brief(kind)}")
        return kind == "line"
    names = [f"set_{name}" for name in style if name != "c"]
    line, bars = (all(hasattr(artist, name) for name in names) for artist in (Line2D, PolyCollection))
    return long if line == bars else line


def _shape(line: bool, colour: Any, style: dict[str, Any]) -> PolyCollection | Line2D:
    # The outline keeps a bar visible when it is thinner than a pixel.
    shape = Line2D([], [], linewidth=1.6) if line else PolyCollection([], linewidths=0.6, snap=False)
    try:
        given = normalize_kwargs({"color" if key == "c" else key: x for key, x in style.items()}, shape)
        asked = given.pop("color", None)
        tint: Any = colour if asked is None else asked
        # A hatch has the edge's colour.
        shape.set(
            **{"color": tint}
            if line
            else {"facecolor": tint, "edgecolor": INK if given.get("hatch") else tint}
        )
        shape.set(**given)
    except (AttributeError, TypeError, ValueError) as error:
        kind = InvalidValueError if isinstance(error, ValueError) else InvalidTypeError
        raise kind(f"{'a line' if line else 'bars'} cannot have the style {brief(style)}: {error}") from None
    shape.sticky_edges.y.append(0)
    return shape


def _colour(shape: PolyCollection | Line2D) -> Any:
    if isinstance(shape, Line2D):
        return shape.get_color()
    return next(iter([*shape.get_facecolor(), *shape.get_edgecolor()]), INK)


def _label_axis(ax: Axes, places: Sequence[Floats], labels: Sequence[Hashable] | None) -> None:
    if labels is None:
        whole = all((row % 1 == 0).all() for row in places)
        ax.xaxis.set_major_locator(MaxNLocator(integer=whole, steps=[1, 2, 5, 10], min_n_ticks=1))
        return
    names = [wrapped(caption(x), 24) for x in labels]
    crowded = len(names) * (max(len(line) for name in names for line in name.split("\n")) + 2) > 80
    size = min(9, 360 / len(names))
    ax.set_xticks(range(len(names)), names, rotation=90 * crowded, fontsize=size, **as_typed())


def _explain(ax: Axes, laws: Sequence[Series]) -> None:
    """A legend of the laws that have a label or a sample, and of whatever else the user has labelled."""
    entries: dict[Artist, str] = {}
    for number, law in enumerate(laws, 1):
        name = law.label or (f"law {number}" if len(laws) > 1 else "")
        if law.label or law.dots:
            entries[law.shape] = name or "exact law"
        if law.dots:
            total = law.seen.total()
            entries[law.dots] = f"{name and name + ': '}frequency in {total:,} sample{'s' * (total != 1)}"
            if len(laws) > 1:
                law.dots.set(markerfacecolor=_colour(law.shape), markeredgewidth=0.5)
    for artist, text in entries.items():
        artist.set_label(text)
    if entries:
        entries |= dict(zip(*ax.get_legend_handles_labels(), strict=True))
        legend(ax, list(entries), list(entries.values()), mathematics=True)


def plot_dist(
    dist: Distribution[X],
    samples: Iterable[X] | None = None,
    *,
    label: str | None = None,
    kind: Literal["bars", "line"] | None = None,
    ax: Axes | None = None,
    **style: Unpack[Style],
) -> Axes:
    """The exact probabilities, and a dot for each outcome's frequency among the `samples`.

    Any `Distribution` on one axis will do. One with a method `pdf`, such as a `Beta`, is drawn as that
    density, and its samples are counted in bins.

    A law on more than 60 numbers is a line, and the view leaves out tails too thin to see; any other law has
    bars. `kind` chooses for itself. Every sampled outcome is in view, even one of probability 0.

    Laws drawn on the same axes take turns in colour, and their bars stand side by side. `label` names a law
    in the legend, and the other keywords are Matplotlib's, such as `color`, `alpha` and `linestyle`.

    >>> from matplotlib.figure import Figure
    >>> from coalg import CRP
    >>> ax = Figure().add_subplot()
    >>> for theta in 1, 5:
    ...     _ = plot_dist(CRP(theta=theta).tables(100), label=f"theta = {theta}", ax=ax)
    >>> len(ax.lines), [text.get_text() for text in ax.get_legend().get_texts()]
    (2, ['theta = 1', 'theta = 5'])
    """
    exact, seen, width = heights_of(dist, samples)
    if samples is not None and not seen:
        raise InvalidValueError("samples is empty; leave it out to draw the exact law alone")
    name = None if label is None else visible(instance(label, "label", str))
    outcomes = list(exact if seen.keys() <= exact.keys() else ordered(exact.keys() | seen.keys()))
    earlier = [] if ax is None else series_on(instance(ax, "ax", Axes))
    line = _is_line(kind, len(outcomes) > MOST_BARS and is_numeric(outcomes), style)
    shape = _shape(line, _next_colour(len(earlier)), dict(style))
    dots = Line2D([], [], linestyle="", marker="o", color=INK, zorder=shape.zorder + 1) if seen else None
    law = Series(outcomes, np.array([exact.get(x, 0.0) for x in outcomes]), seen, name, shape, dots, width)
    laws = [*earlier, law]
    places, labels = places_of(laws)

    if ax is None or not earlier:
        ax = labelled_axes(ax, "outcome", "density" if width else "probability")
    elif labels is not None:
        ax.ignore_existing_data_limits = True  # the earlier laws may have stood at their values
    law.join(ax)
    if dots:
        # Clipped a little below the axes, so that a dot at 0 is whole but none strays past a trimmed end.
        dots.set_clip_box(TransformedBbox(Bbox.from_extents(0, -0.03, 1, 1), ax.transAxes))
        dots.set_in_layout(False)
    _label_axis(ax, places, labels)
    arrange(ax, laws, places)
    _explain(ax, laws)
    return ax
