"""A distribution's bars, with the frequencies of a sample over them."""

from collections import Counter
from collections.abc import Iterable
from numbers import Real
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.ticker import MaxNLocator

from coalg.exact.errors import InvalidValueError
from coalg.figures.style import INK, PALETTE, blocks, check_legible, labelled_axes, legend, wrapped
from coalg.kets.dist import Dist
from coalg.kets.multiset import Multiset
from coalg.kets.order import ordered
from coalg.kets.text import label
from coalg.sampling.draws import float_table
from coalg.sampling.inputs import real

_MOST_LABELS = 60


def plot_dist(dist: Dist[Any], samples: Iterable[Any] | None = None, *, ax: Axes | None = None) -> Axes:
    """Bars for the exact probabilities, and a dot for each outcome's frequency among the `samples`.

    Numbers stand at their values, and of many the view leaves out tails too thin to see. Every sampled
    outcome is in view, even one of probability 0.
    """
    exact = dict(zip(*float_table(dist), strict=True))
    seen: Counter[Any] = Counter(() if samples is None else dict(Multiset.of(samples)))
    if samples is not None and not seen:
        raise InvalidValueError("samples is empty; leave it out to draw the exact law alone")
    outcomes = list(exact) if seen.keys() <= exact.keys() else ordered(exact.keys() | seen.keys())
    numeric = all(isinstance(x, Real) and not isinstance(x, bool) for x in outcomes)
    check_legible("bars" if numeric else "labelled bars", len(outcomes), 100_000 if numeric else _MOST_LABELS)
    places = np.array([real(x, "an outcome") for x in outcomes] if numeric else range(len(outcomes)), float)
    gaps = np.diff(places)
    if not gaps.all():
        raise InvalidValueError("two outcomes are too close for an axis; map them to labels with .map(str)")
    ax = labelled_axes(ax, "outcome", "probability")
    half = (gaps.min() if len(gaps) else 1) * 0.4
    corners = blocks(places - half, places + half, 0, 1)
    corners[..., 1] *= np.array([[exact.get(x, 0.0)] for x in outcomes])
    # The outline keeps a bar visible when it is thinner than a pixel.
    bars = PolyCollection(list(corners), color=PALETTE[5], linewidths=0.6, snap=False)
    ax.add_collection(bars)
    if seen:
        total = seen.total()
        size = np.clip(150 / len(places), 1.5, 5)
        (dots,) = ax.plot(places, [seen[x] / total for x in outcomes], "o", color=INK, ms=size, clip_on=False)
        legend(ax, [bars, dots], ["exact law", f"frequency in {total:,} sample{'s' * (total != 1)}"])
    if not numeric:
        names = [wrapped(label(x), 24) for x in outcomes]
        crowded = len(names) * (max(len(line) for name in names for line in name.split("\n")) + 2) > 80
        size = min(9, 360 / len(names))
        ax.set_xticks(places, names, parse_math=False, rotation=90 * crowded, fontsize=size)
    elif (places % 1 == 0).all():
        ax.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    ax.autoscale_view()
    ax.set_ylim(bottom=0)
    if len(places) > _MOST_LABELS:
        heights = corners[:, 2, 1]
        shown = places[(heights > heights.max() / 10_000) | [x in seen for x in outcomes]]
        margin = 3 * half + 0.03 * np.ptp(shown)
        ax.set_xlim(shown[0] - margin, shown[-1] + margin)
    return ax
