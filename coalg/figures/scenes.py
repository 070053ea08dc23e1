"""Pictures of a `Scene`: its scaffolding, its spindles, and the skewer through them."""

from typing import Any, SupportsFloat

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from coalg.exact.limits import check_size
from coalg.figures.style import INK, blocks, colours, labelled_axes, spindle_bulks, spindle_numbers
from coalg.sampling.inputs import Floats, Ints, instance, real
from coalg.sampling.scene import Scene

SIZE = (9.0, 5.2)

_ROWS = 1000
"""A spindle as tall as the picture is outlined at about this many levels: one a pixel."""
_WIDEST = 0.15
"""The widest spindle's share of the scaffolding's length."""
_COVER = 0.9
"""The most of the picture that the spindles' bounding boxes may cover, so that a crowd is not one blot."""
_MOST_INK = 0.2
"""The most of a busy level that the scaffolding may cover, so that it does not black out the spindles."""
_MOST_POINTS = 2_000_000
"""A crowd of tall spindles shares this many levels between its outlines."""
_MOST_VECTORS = 5000
"""Past this many shapes, an SVG or PDF holds them as an image."""


def checked_scene(scene: Scene) -> Scene:
    """The scene, if it is one and is small enough to draw."""
    check_size("a picture of this scene", 4 * len(instance(scene, "the scene", Scene).spindles))
    return scene


def ceiling(scene: Scene) -> float:
    """The top of the picture: the scene's height, or less if the restaurant empties for good below it."""
    return float(scene.deaths.max(initial=scene.entry)) if len(scene.spindles) else scene.height


def spread_levels(scene: Scene, number: int) -> Floats:
    """Evenly spaced levels from the bottom of the picture to its top."""
    return np.linspace(checked_scene(scene).bottom, ceiling(scene), number)


def size_name(scene: Scene) -> str:
    """What the scene's sizes measure."""
    return "customers" if scene.is_discrete else "mass"


def width_scale(scene: Scene) -> float:
    """How far a spindle extends to each side of its jump, in time, for each unit of size."""
    crowd = spindle_bulks(scene).sum() / (ceiling(scene) - scene.bottom) / _COVER
    return float(scene.scaffolding.times[-1] / 2 / (max(scene.sizes.max(initial=0) / _WIDEST, crowd) or 1))


def cross_sections(scene: Scene, levels: Floats) -> tuple[list[Ints], list[NDArray[Any]]]:
    """For each of these increasing levels, the spindles that the skewer meets, and their sizes."""
    crossings = np.searchsorted(levels, scene.deaths, side="right") - np.searchsorted(levels, scene.births)
    check_size("the skewers of this picture", int(crossings.sum()))
    tables = [scene.alive(level) for level in levels]
    return tables, [scene.sizes_at(row, level) for row, level in zip(tables, levels, strict=True)]


def _crossings(scene: Scene) -> float:
    """How often the scaffolding crosses a busy level: once up for each table there, and once down."""
    levels = spread_levels(scene, 101)
    opened, closed = (np.searchsorted(np.sort(ends), levels) for ends in (scene.births, scene.deaths))
    return 2 * float(np.quantile(opened - closed, 0.9))


def plot_scaffolding(scene: Scene, *, ax: Axes | None = None) -> Axes:
    """The scaffolding alone: one upward jump for each table, as tall as the table's life.

    Where the jumps are too many to tell apart, the line is so thin that it shows their density in greys.

    >>> from matplotlib.figure import Figure
    >>> from coalg.sampling import galton_watson_scene
    >>> plot_scaffolding(galton_watson_scene(spindles=5, rng=1), ax=Figure().add_subplot()).get_ylabel()
    'level'
    """
    times, levels = checked_scene(scene).scaffolding
    ax = labelled_axes(ax, "scaffolding time", "level", SIZE)
    jumps = len(scene.spindles)
    usual = np.clip(9 / np.sqrt(jumps + 1), 0.25, 0.9)
    width = min(usual, _MOST_INK * 72 * ax.bbox.width / ax.figure.dpi / max(_crossings(scene), 1))
    # A PDF reader draws no line thinner than a pixel, so the greys must be an image.
    raster = jumps > _MOST_VECTORS or width < 0.25
    ax.plot(times, levels, color=INK, lw=width, zorder=3, rasterized=raster, snap=False)
    ax.set_ylim(scene.bottom, ceiling(scene))
    ax.margins(x=0.01)
    return ax


def _draw_spindles(scene: Scene, ax: Axes) -> None:
    """Draw from the tallest to the shortest, in groups that need the same number of points."""
    lifetimes, scale, tints = scene.deaths - scene.births, width_scale(scene), colours(spindle_numbers(scene))
    spans = lifetimes / (ceiling(scene) - scene.bottom)
    detail = np.ceil(np.log2(np.maximum(spans * min(_ROWS, _MOST_POINTS / (1 + spans.sum())), 2)))
    tallest = np.argsort(-lifetimes, kind="stable")
    for power in np.unique(detail)[::-1]:
        group = tallest[detail[tallest] == power]
        parts = np.linspace(0, 1, 2 ** int(power) + 1)
        levels = scene.births[group, None] + lifetimes[group, None] * parts
        reach = scale * scene.sizes_at(group[:, None], levels)
        sides = scene.times[group, None] + np.hstack([reach, -reach[:, ::-1]])
        outlines = np.stack([sides, np.hstack([levels, levels[:, ::-1]])], axis=-1)
        shapes = PolyCollection(outlines, facecolors=tints[group], linewidths=0, alpha=0.82, zorder=2)  # type: ignore[arg-type]
        shapes.set_rasterized(len(lifetimes) > _MOST_VECTORS)
        ax.add_collection(shapes, autolim=False)
        ax.update_datalim([(sides.min(), scene.bottom), (sides.max(), scene.height)])
    ax.autoscale_view(scaley=False)


def plot_spindles(scene: Scene, *, ax: Axes | None = None) -> Axes:
    """The spindles on their scaffolding. A spindle's width at a level is in proportion to its size there.

    >>> from matplotlib.figure import Figure
    >>> from coalg import OrderedCRP
    >>> from coalg.sampling import updown_scene
    >>> scene = updown_scene(OrderedCRP(alpha="1/2", theta=1), start=(3, 1), height=2, rng=1)
    >>> plot_spindles(scene, ax=Figure().add_subplot()).get_xlabel()
    'scaffolding time'
    """
    ax = plot_scaffolding(scene, ax=ax)
    _draw_spindles(scene, ax)
    return ax


class Skewer:
    """The parts of the picture that move with the level: a line, where it cuts the spindles, and a bar."""

    def __init__(self, scene: Scene, ax: Axes) -> None:
        self._scene, self._scale, self._numbers = scene, width_scale(scene), spindle_numbers(scene)
        self.bar = labelled_axes(ax.inset_axes((0, 1.035, 1, 0.06)))
        self.bar.spines[["left", "bottom"]].set_visible(False)
        self.bar.spines["top"].set(visible=True, position=("outward", 3))
        self.bar.xaxis.tick_top()
        self.bar.xaxis.set_major_locator(MaxNLocator(8, steps=[1, 2, 5, 10], integer=scene.is_discrete))
        self.bar.set(yticks=[], ylim=(0, 1))
        self.bar.set_ylabel("skewer", rotation=0, ha="right", va="center")
        self._caption = self.bar.set_title("", fontsize=10, loc="left", y=1, pad=24)
        self._line = ax.axhline(scene.bottom, color=INK, lw=0.9, ls=(0, (5, 2.5)), zorder=4, clip_on=False)
        self._rims = LineCollection([], colors=INK, linewidths=5, zorder=5)
        self._cuts = LineCollection([], linewidths=3.6, zorder=6)
        self._blocks = PolyCollection([], edgecolors="white")
        for axes, shapes in (ax, self._rims), (ax, self._cuts), (self.bar, self._blocks):
            axes.add_collection(shapes, autolim=False)
        self.artists = self._line, self._rims, self._cuts, self._blocks, self._caption

    def move(self, level: float) -> float:
        """Show this level, and return the skewer's total size."""
        scene = self._scene
        tables: Ints = scene.alive(level)
        sizes, tints = scene.sizes_at(tables, level), colours(self._numbers[tables])
        total, ends, reach = sizes.sum(), np.cumsum(sizes), self._scale * sizes
        cuts = list(blocks(scene.times[tables] - reach, scene.times[tables] + reach, level, level)[:, :2])
        self._line.set_ydata([level, level])
        self._rims.set_segments(cuts)
        self._cuts.set(segments=cuts, color=tints)
        # A rim as wide as a thin block would hide it.
        rims = np.minimum(0.7, 100 * sizes / (total or 1))
        self._blocks.set(verts=blocks(ends - sizes, ends, 0, 1), facecolor=tints, linewidth=rims)
        figures = float(f"{level:.4g}")
        amount = f"{total:,} customer{'s' * int(total != 1)}" if scene.is_discrete else f"mass {total:.3g}"
        where = f"{len(tables):,} table{'s' * (len(tables) != 1)}{scene.caveat}"
        self._caption.set_text(f"Level {figures:,.10g}: {amount} at {where}")
        return float(total)


def variety(sizes: NDArray[Any]) -> float:
    """The entropy of a skewer's shares, and less than any entropy if it is empty."""
    shares = sizes[sizes > 0] / sizes.sum()
    return float(-shares @ np.log(shares)) if len(shares) else -1.0


def _default_level(scene: Scene) -> float:
    """Of some round levels inside the scene, the one whose skewer is the most varied."""
    ticks = np.asarray(MaxNLocator(25, steps=[1, 2, 5, 10]).tick_values(scene.bottom, ceiling(scene)))
    parts = (ticks - scene.bottom) / (ceiling(scene) - scene.bottom)
    return float(max(ticks[(parts >= 0.2) & (parts <= 0.85)], key=lambda y: variety(scene.skewer(y))))


def plot_scene(scene: Scene, level: SupportsFloat | str | None = None, *, ax: Axes | None = None) -> Axes:
    """The whole picture: scaffolding, spindles, a line at `level`, and above them the skewer at that level.

    By default the level is one with a varied skewer. The skewer's own axes are `ax.child_axes[0]`.

    >>> from matplotlib.figure import Figure
    >>> from coalg import OrderedCRP
    >>> from coalg.sampling import updown_scene
    >>> scene = updown_scene(OrderedCRP(alpha="1/2", theta=1), start=(3, 1), height=2, rng=1)
    >>> plot_scene(scene, 0, ax=Figure().add_subplot()).child_axes[0].get_title("left")
    'Level 0: 4 customers at 2 tables'
    """
    y = _default_level(checked_scene(scene)) if level is None else real(level, "level")
    checked_scene(scene).alive(y)
    ax = plot_spindles(scene, ax=ax)
    ax.set_ylim(top=max(y, ceiling(scene)))
    skewer = Skewer(scene, ax)
    skewer.bar.set_xlim(0, skewer.move(y) or 1)
    return ax
