"""The laws that share a pair of axes, and where each one's bars, line and dots stand among the others."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D

from coalg.exact.errors import InvalidValueError
from coalg.exact.plain_numbers import Plain
from coalg.figures.style import blocks, check_legible
from coalg.kets.order import ordered
from coalg.sampling.inputs import Floats, real

MOST_BARS = 60
"""A law with more outcomes than this is long. It is also the most labels that fit on an axis."""

MOST_NUMBERS = 100_000
THIN = 1e-4
"""A height below this share of the greatest cannot be seen."""

_ATTRIBUTE = "coalg_series"


def is_numeric(outcomes: Sequence[Hashable]) -> bool:
    """Whether these outcomes can stand at their own values."""
    return all(isinstance(x, Real) and not isinstance(x, bool) for x in outcomes)


@dataclass
class Series:
    """One law, its sample, and the artists that show them."""

    outcomes: list[Hashable]
    """In order: those of the law, and any others in the sample."""
    heights: Floats
    seen: Counter[Hashable]
    label: str | None
    shape: PolyCollection | Line2D
    dots: Line2D | None
    bin: float | None = None
    """For a density, the width over which each dot counts samples."""

    def join(self, ax: Axes) -> None:
        """Add the artists. The shape carries this record, so that clearing the axes forgets it."""
        setattr(self.shape, _ATTRIBUTE, self)
        if isinstance(self.shape, PolyCollection):
            ax.add_collection(self.shape, autolim=False)
        else:
            ax.add_artist(self.shape)
        if self.dots:
            ax.add_artist(self.dots)


def series_on(ax: Axes) -> list[Series]:
    """The laws already drawn on these axes, oldest first."""
    return [getattr(artist, _ATTRIBUTE) for artist in ax.get_children() if hasattr(artist, _ATTRIBUTE)]


def places_of(laws: Sequence[Series]) -> tuple[list[Floats], list[Hashable] | None]:
    """Where each law's outcomes stand, and the labels at 0, 1, 2, ... unless they stand at their values."""
    if all(is_numeric(law.outcomes) for law in laws):
        check_legible("bars", max(len(law.outcomes) for law in laws), MOST_NUMBERS)
        places = [np.array([real(cast(Plain, x), "an outcome") for x in law.outcomes]) for law in laws]
        if not all(np.diff(row).all() for row in places):
            raise InvalidValueError(
                "two outcomes are too close for an axis; map them to labels with .map(str)"
            )
        return places, None
    labels = list(ordered({x: None for law in laws for x in law.outcomes}))
    check_legible("labelled bars", len(labels), MOST_BARS)
    index = {x: float(i) for i, x in enumerate(labels)}
    return [np.array([index[x] for x in law.outcomes]) for law in laws], labels


def _outline(places: Floats, heights: Floats) -> tuple[Floats, Floats]:
    """A line through the probabilities, which falls to 0 wherever the law skips some outcomes."""
    gaps = np.diff(places)
    step = gaps.min(initial=np.inf)
    (wide,) = np.nonzero(gaps > 1.5 * step)
    reach = np.minimum(step, gaps[wide] / 2)
    feet = np.column_stack([places[wide] + reach, places[wide + 1] - reach]).ravel()
    before = np.repeat(wide + 1, 2)
    return np.insert(places, before, feet), np.insert(heights, before, 0)


def arrange(ax: Axes, laws: Sequence[Series], places: Sequence[Floats]) -> None:
    """Stand the laws' bars side by side, and bring into view all but the tails too thin to see."""
    gaps = np.diff(np.unique(np.concatenate(places)))
    room = 0.8 * (gaps.min() if len(gaps) else 1)
    with_bars = [law.shape for law in laws if isinstance(law.shape, PolyCollection)]
    for law, xs in zip(laws, places, strict=True):
        counts = np.array([law.seen[x] for x in law.outcomes])
        shown = (law.heights > THIN * law.heights.max()) | (counts > 0) | (len(xs) <= MOST_BARS)
        left, right = xs[shown].min() - room / 2, xs[shown].max() + room / 2
        if isinstance(law.shape, PolyCollection):
            width = room / len(with_bars)
            xs = xs + width * (with_bars.index(law.shape) + 0.5) - room / 2
            corners = blocks(xs - width / 2, xs + width / 2, 0, 1)
            corners[..., 1] *= law.heights[:, None]
            law.shape.set_verts(list(corners))
        else:
            law.shape.set_data(*_outline(xs, law.heights))
        frequencies = counts / (law.seen.total() or 1) / (law.bin or 1)
        if law.dots:
            law.dots.set_data(xs[shown], frequencies[shown])
            law.dots.set_markersize(np.clip(150 / shown.sum(), 1.5, 5))
        top = max(law.heights.max(), frequencies.max())
        lowest = law.heights[shown & (law.heights > 0)].min(initial=top)  # for a logarithmic axis
        ax.update_datalim([(left, 0), (left, lowest), (right, top)])
    ax.autoscale_view()
