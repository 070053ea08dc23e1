"""Processes against time: paths, single spindles, urn proportions and populations."""

from collections.abc import Hashable, Iterable
from typing import Any, TypeVar

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from coalg import PolyaUrn
from coalg.exact.errors import InvalidValueError, brief
from coalg.exact.inputs import sequence
from coalg.exact.limits import check_size
from coalg.figures.labels import caption
from coalg.figures.style import (
    INK,
    MOST_LINES,
    PALETTE,
    check_legible,
    colours,
    label_colours,
    labelled_axes,
    legend,
)
from coalg.sampling.draws import urn_draws
from coalg.sampling.inputs import Floats, Ints, Seed, count, generator, instance, real
from coalg.sampling.paths import Path
from coalg.sampling.populations import Census
from coalg.sampling.scene import Spindle

T = TypeVar("T")


def _several(things: T | Iterable[T], name: str, *kinds: type[T]) -> list[T]:
    """One thing of these kinds or a sequence of them, as a list."""
    many: Any = [things] if isinstance(things, kinds) else things
    found = [instance(thing, f"each of the {name}", *kinds) for thing in sequence(many, name)]
    if not found:
        raise InvalidValueError(f"there are no {name} to draw")
    check_legible(name, len(found), MOST_LINES)
    return found


def _whole_ticks(ax: Axes, values: Iterable[Floats]) -> None:
    if all((row % 1 == 0).all() for row in values):
        ax.yaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))


def _lines(ax: Axes | None, paths: list[Path], xlabel: str, ylabel: str) -> Axes:
    check_size("a picture of these paths", sum(len(path.times) for path in paths))
    ax = labelled_axes(ax, xlabel, ylabel)
    for i, (times, values) in enumerate(paths):
        ax.plot(times, values, color=colours(i), lw=1.3 if len(times) < 500 else 0.9)
    _whole_ticks(ax, (path.values for path in paths))
    ax.margins(x=0)
    return ax


def plot_paths(paths: Path | Iterable[Path], *, ax: Axes | None = None) -> Axes:
    """One path, or several in different colours, with each jump as a vertical stroke.

    >>> from matplotlib.figure import Figure
    >>> from coalg.sampling import poisson_path
    >>> paths = [poisson_path(1, 10, rng=seed) for seed in range(3)]
    >>> len(plot_paths(paths, ax=Figure().add_subplot()).lines)
    3
    """
    return _lines(ax, _several(paths, "paths", Path), "time", "value")


def plot_generations(runs: Ints | Iterable[Ints], *, ax: Axes | None = None) -> Axes:
    """The population in each generation, for one result of `galton_watson_path` or several.

    >>> from matplotlib.figure import Figure
    >>> from coalg import Dist, GaltonWatson
    >>> from coalg.sampling import galton_watson_path
    >>> run = galton_watson_path(GaltonWatson(Dist("1|2>")), 3, rng=1)
    >>> plot_generations(run, ax=Figure().add_subplot()).lines[0].get_ydata().tolist()
    [1.0, 2.0, 4.0, 8.0]
    """
    rows = _several(list(runs) if getattr(runs, "ndim", 0) == 2 else runs, "runs", np.ndarray)
    if any(row.ndim != 1 or row.dtype.kind not in "iuf" or not len(row) for row in rows):
        raise InvalidValueError(f"each run must be a row of population sizes, but the runs are {brief(runs)}")
    paths = [Path(np.arange(len(row), dtype=float), row.astype(float)) for row in rows]
    ax = _lines(ax, paths, "generation", "population")
    ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    return ax


def plot_urn(
    urn: PolyaUrn,
    draws: int = 1000,
    *,
    colour: Hashable = None,
    runs: int = 9,
    rng: Seed = None,
    ax: Axes | None = None,
) -> Axes:
    """The proportion of one colour, by default the first, in independent urns: each has its own limit.

    >>> from matplotlib.figure import Figure
    >>> plot_urn(PolyaUrn({"G": 1, "B": 1}), 50, colour="G", rng=1, ax=Figure().add_subplot()).get_ylabel()
    'proportion of G in the urn'
    """
    balls, random = instance(urn, "the urn", PolyaUrn).balls, generator(rng)
    n, lines = count(draws, "draws", 1), count(runs, "runs", 1)
    check_legible("runs", lines, MOST_LINES)
    check_size("a picture of these urns", n * lines)
    chosen = next(iter(balls)) if colour is None else colour
    if chosen not in list(balls):
        raise InvalidValueError(f"colour must be one of the urn's, {brief(list(balls))}, not {brief(colour)}")
    first, total = real(balls[chosen], "a colour's weight"), real(sum(balls.values()), "the urn's weight")
    times, paths = np.arange(n + 1.0), []
    for _ in range(lines):
        hits = [False, *(drawn == chosen for drawn in urn_draws(urn, n, rng=random))]
        paths.append(Path(times, (first + np.cumsum(hits)) / (total + times)))
    ax = _lines(ax, paths, "draws", f"proportion of {caption(chosen)} in the urn")
    ax.yaxis.label.set_usetex(False)  # the colour is the user's text
    ax.set_ylim(0, 1)
    return ax


def plot_census(census: Census, *, ax: Axes | None = None) -> Axes:
    """The types of a Moran or Wright-Fisher population, stacked.

    >>> from matplotlib.figure import Figure
    >>> from coalg import Multiset
    >>> from coalg.sampling import moran_path
    >>> census = moran_path(Multiset("5|a> + 5|b>"), 20, rng=1)
    >>> plot_census(census, ax=Figure().add_subplot()).get_ylabel()
    'individuals'
    """
    steps, types, counts = instance(census, "the census", Census)
    check_legible("types", len(types), 4 * len(PALETTE))
    check_size("a picture of this population", counts.size)
    names = [caption(x) for x in types]
    ax = labelled_axes(ax, "step", "individuals")
    bands = ax.stackplot(
        steps, counts.T, colors=label_colours(names), linewidth=0, rasterized=len(steps) > 5000
    )
    # Past the palette, a hatch keeps each type's band distinct.
    for i, band in enumerate(bands):
        band.set_hatch(("", "///", "...", "xxx")[i // len(PALETTE)])
    ax.set(xlim=(0, max(steps[-1], 1)), ylim=(0, counts[0].sum()))
    _whole_ticks(ax, [])
    legend(ax, bands, names)
    return ax


def plot_single_spindles(
    spindles: Path | Spindle | Iterable[Path | Spindle], *, ax: Axes | None = None
) -> Axes:
    """Spindles side by side, each mirrored about its jump and as wide as its size, from level 0 up.

    >>> from matplotlib.figure import Figure
    >>> from coalg.sampling import spindle_path
    >>> spindle = spindle_path("1/2", lifetime=1, rng=1)
    >>> plot_single_spindles(spindle, ax=Figure().add_subplot()).get_ylabel()
    'level above birth'
    """
    shapes: list[Any] = _several(spindles, "spindles", Path, Spindle)
    paths = [_profile(shape) if isinstance(shape, Spindle) else shape for shape in shapes]
    check_size("a picture of these spindles", sum(len(path.times) for path in paths))
    widths = np.array([path.values.max() for path in paths])
    centres = np.cumsum(widths + 0.15 * widths.max()) - widths / 2
    ax = labelled_axes(ax, "size, as the width of each spindle", "level above birth")
    for i, ((levels, sizes), centre) in enumerate(zip(paths, centres, strict=True)):
        ax.fill_betweenx(levels, centre - sizes / 2, centre + sizes / 2, color=colours(i), lw=0)
        ax.plot([centre, centre], levels[[0, -1]], color=INK, lw=0.7)
    ax.set(xlim=(0, None), ylim=(0, None))
    return ax


def _profile(spindle: Spindle) -> Path:
    levels, sizes = spindle.levels - spindle.birth, spindle.sizes.astype(float)
    if spindle.sizes.dtype.kind == "i":
        return Path(np.repeat(levels, 2)[1:], np.repeat(sizes, 2)[:-1])
    return Path(levels, sizes)
