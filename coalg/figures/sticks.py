"""The painted stick, after Jacobs, *Stick Breaking, in Coalgebra & Probability*."""

from collections.abc import Iterable
from typing import Any, TypeVar

import numpy as np
from matplotlib.axes import Axes

from coalg import InfiniteDist
from coalg.exact.errors import InvalidValueError, brief
from coalg.exact.inputs import rational, sequence, whole
from coalg.exact.rational import Rational
from coalg.figures.labels import caption
from coalg.figures.style import PALE, check_legible, ink_on, label_colours, labelled_axes, legend, short
from coalg.kets.dist import Dist
from coalg.kets.order import ordered
from coalg.sampling.inputs import instance

X = TypeVar("X")

_MOST_PIECES = 24


def _outcomes(dist: Dist[Any] | InfiniteDist, order: Iterable[Any] | None, pieces: int) -> tuple[Any, ...]:
    if isinstance(dist, InfiniteDist):
        if order is not None:
            raise InvalidValueError(
                "an infinite stick is painted in the order 0, 1, 2, ...; leave out `order`"
            )
        check_legible("pieces", whole(pieces, "pieces", 1), _MOST_PIECES)
        return tuple(range(whole(pieces, "pieces")))
    outcomes = tuple(dist) if order is None else sequence(order, "order")
    check_legible("pieces", len(outcomes), _MOST_PIECES)
    if any(outcomes.count(x) != 1 for x in dist):
        raise InvalidValueError(f"order must list each of {brief(ordered(dist))} once, not {brief(outcomes)}")
    return outcomes


def plot_stick(
    dist: Dist[X] | InfiniteDist,
    order: Iterable[X] | None = None,
    *,
    pieces: int = 8,
    ax: Axes | None = None,
) -> Axes:
    """A stick painted one outcome at a time, with the share of the bare part that each coat takes.

    A `Dist` is painted in the given order, or sorted. An `InfiniteDist` gets its first `pieces` coats.

    >>> from matplotlib.figure import Figure
    >>> ax = plot_stick(Dist("1/2|a> + 1/4|b> + 1/4|c>"), ax=Figure().add_subplot())
    >>> [text.get_text() for text in ax.get_yticklabels()]
    ['1/2', '1/2', '1']
    """
    instance(dist, "the distribution", Dist, InfiniteDist)
    outcomes = _outcomes(dist, order, pieces)
    weights = [rational(dist[x], "a weight in a picture") for x in outcomes]
    names = [caption(x) for x in outcomes]
    ax = labelled_axes(ax, "position on the stick", "break proportion", (6.4, 1.3 + 0.33 * len(names)))
    rows, tints = np.arange(len(weights)), label_colours(names)
    bare = ax.barh(rows, 1, 0.68, color=PALE)
    painted, shares, coats = Rational(0), [], []
    for i, (weight, tint) in enumerate(zip(weights, tints, strict=True)):
        shares.append(short(weight / (1 - painted)) if painted < 1 else "")
        coats.append(ax.barh(rows[i:], float(weight), 0.68, float(painted), color=tint, ec="white", lw=0.5))
        if weight > 0.014 * (len(short(weight)) + 1):
            middle = float(painted + weight / 2)
            ax.text(middle, i, short(weight), ha="center", va="center_baseline", size=9, color=ink_on(tint))
        painted += weight
    ax.set_yticks(rows, shares)
    ax.set(xlim=(0, 1), ylim=(len(rows) - 0.45, -0.5))
    ax.spines["left"].set_visible(False)
    ax.tick_params(axis="y", length=0)
    entries = [f"{name}: {short(weight)}" for name, weight in zip(names, weights, strict=True)]
    if painted < 1:
        coats, entries = [*coats, bare], [*entries, f"rest: {short(1 - painted)}"]
    legend(ax, coats, entries)
    return ax
