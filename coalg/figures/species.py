"""Data beside a model: species against sample size, their spectrum, and who clusters with whom."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from coalg import Gibbs
from coalg.exact.errors import InvalidValueError
from coalg.exact.inputs import sequence, whole
from coalg.exact.limits import check_events
from coalg.exact.plain_numbers import Plain
from coalg.figures.labels import caption
from coalg.figures.style import INK, PALETTE, as_typed, labelled_axes, legend, wrapped
from coalg.sampling import table_sizes
from coalg.sampling.inputs import Seed, count, generator, instance
from coalg.statistics import ClusterPosterior, new_species, rarefy
from coalg.statistics.counts import Counts, observed
from coalg.statistics.estimate import tail_of

_BACK, _AHEAD, _BARS = PALETTE[0], PALETTE[1], PALETTE[5]
_POINTS = 32


def _sizes(low: int, high: int, points: int) -> list[int]:
    """Whole numbers that lie closest at the two ends, where a curve or its band bends most."""
    shares = (1 - np.cos(np.linspace(0, np.pi, points))) / 2
    return sorted({low + round(share * (high - low)) for share in shares.tolist()})


def _percent(level: Plain) -> str:
    return f"{float(100 - 200 * tail_of(level)):g}%"


def plot_rarefaction(
    counts: Counts,
    model: Gibbs | None = None,
    *,
    up_to: Plain | None = None,
    level: Plain = "95%",
    ax: Axes | None = None,
) -> Axes:
    """The number of species against the size of the sample, with its band: `rarefy` up to the n at hand, and
    with a model `new_species` from there `up_to` a larger size, by default 2n.

    >>> from matplotlib.figure import Figure
    >>> plot_rarefaction([2, 1], ax=Figure().add_subplot()).lines[0].get_ydata().round(2).tolist()
    [0.0, 1.0, 1.67, 2.0]
    """
    sizes, band = observed(counts), f"{_percent(level)} band"
    n, k = sum(sizes), len(sizes)
    if model is None and up_to is not None:
        raise InvalidValueError("looking past the sample needs a model, such as fit(counts).model")
    end = 2 * n if up_to is None else count(up_to, "up_to", n + 1)
    curves = [("rarefied", _BACK, "-", 0, {m: rarefy(sizes, m, level=level) for m in _sizes(0, n, _POINTS)})]
    if model is not None:
        ahead = {m: new_species(model, sizes, m - n, level=level) for m in _sizes(n, end, _POINTS // 2)}
        curves.append(("predicted", _AHEAD, "--", k, ahead))
    ax = labelled_axes(ax, "individuals", "species")
    handles: list[Any] = []
    for _, colour, dashes, seen, estimates in curves:
        mean, low, high = seen + np.array([(float(e), e.low, e.high) for e in estimates.values()]).T
        shade = ax.fill_between([*estimates], low, high, color=colour, alpha=0.2, lw=0)
        handles.append((shade, *ax.plot([*estimates], mean, dashes, color=colour, lw=1.6)))
    handles += ax.plot([n], [k], "o", color=INK, ms=5, clip_on=False)
    legend(ax, handles, [*(f"{name}, {band}" for name, *_ in curves), "observed"])
    ax.set(xlim=(0, None), ylim=(0, None))
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    return ax


def plot_spectrum(
    counts: Counts,
    model: Gibbs | None = None,
    *,
    level: Plain = "95%",
    draws: int = 1000,
    rng: Seed = 0,
    ax: Axes | None = None,
) -> Axes:
    """How many species were seen once, 2 to 3 times, 4 to 7 times, and so on. With a model, the mean and
    the range of those numbers in so many `draws` of as many individuals stand over the bars.

    >>> from matplotlib.figure import Figure
    >>> [int(bar.get_height()) for bar in plot_spectrum([5, 3, 2, 1], ax=Figure().add_subplot()).patches]
    [1, 2, 1]
    """
    sizes, tail, random = observed(counts), float(tail_of(level)), generator(rng)
    n, runs = count(sum(sizes), "the number of individuals"), whole(draws, "draws", 1)

    def octaves(tables: Any) -> Any:
        return np.bincount(np.frexp(tables)[1] - 1, minlength=n.bit_length())

    top = seen = octaves(sizes)
    if model is not None:
        instance(model, "the model", Gibbs)
        check_events("these draws", runs * (len(sizes) + 100))
        rows = np.array([octaves(table_sizes(model, n, rng=random)) for _ in range(runs)])
        low, high = np.quantile(rows, [tail, 1 - tail], axis=0, method="inverted_cdf")
        top = np.maximum(seen, high)
    shown = np.arange(np.flatnonzero(top)[-1] + 1)
    ax = labelled_axes(ax, "times seen", "species")
    handles: list[Any] = [ax.bar(shown, seen[shown], color=_BARS)]
    if model is not None:
        ranges = ax.vlines(shown, low[shown], high[shown], color=_BACK, lw=1.2)
        means = ax.plot(shown, rows.mean(axis=0)[shown], "o", color=_BACK, ms=4.5, clip_on=False)
        handles.append((ranges, *means))
        legend(ax, handles, ["observed", f"model: mean and {_percent(level)} range"])
    names = [f"{2**i}–{2 ** (i + 1) - 1}" if i else "1" for i in shown.tolist()]
    slant: dict[str, Any] = (
        {"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if len(shown) > 6 else {}
    )
    ax.set_xticks(shown, names, **slant)
    ax.yaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    return ax


def plot_co_clustering(
    posterior: ClusterPosterior, labels: Iterable[Hashable] | None = None, *, ax: Axes | None = None
) -> Axes:
    """The chance that each two points share a cluster. The clusters of the mode stand together, outlined.

    >>> from matplotlib.figure import Figure
    >>> from coalg import CRP
    >>> from coalg.statistics import cluster_posterior
    >>> posterior = cluster_posterior(CRP(theta=1), "aba", lambda cluster: int(len(set(cluster)) == 1))
    >>> ax = plot_co_clustering(posterior, "aba", ax=Figure().add_subplot())
    >>> [label.get_text() for label in ax.get_yticklabels()]
    ['a', 'a', 'b']
    """
    n = instance(posterior, "the posterior", ClusterPosterior).points
    names = [caption(x) for x in (range(n) if labels is None else sequence(labels, "the labels"))]
    if len(names) != n:
        raise InvalidValueError(f"the {n} points need {n} labels, not {len(names)}")
    mode = posterior.mode()
    order = [i for block in mode for i in block]
    matrix = posterior.co_clustering()[np.ix_(order, order)]
    ax = labelled_axes(ax, size=(5.2, 4.2))
    shades = LinearSegmentedColormap.from_list("together", ["white", _BARS, _BACK])
    # A mesh stays sharp in a vector file, where an image would be resampled.
    mesh = ax.pcolormesh(np.arange(n), np.arange(n), matrix, shading="nearest", cmap=shades, vmin=0, vmax=1)
    for block in mode:
        corner, side = order.index(block[0]) - 0.5, len(block)
        ax.add_patch(Rectangle((corner, corner), side, side, fill=False, ec=_AHEAD, lw=1.6, clip_on=False))
    shown, turn = [wrapped(names[i], 24) for i in order], 90 * (n * max(map(len, names)) > 36)
    ax.set_xticks(range(n), shown, rotation=turn, **as_typed())
    ax.set_yticks(range(n), shown, **as_typed())
    ax.set(xlim=(-0.5, n - 0.5), ylim=(n - 0.5, -0.5), aspect="equal")
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    bar = ax.figure.colorbar(mesh, ax=ax, label="chance of sharing a cluster")
    bar.ax.tick_params(width=0.6, labelsize=9)
    bar.ax.spines[:].set_linewidth(0.6)
    return ax
