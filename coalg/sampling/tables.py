"""Draws from a table of probabilities."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np

from coalg.exact.errors import InvalidTypeError
from coalg.exact.limits import check_events
from coalg.kets.dist import DistLike, as_dist
from coalg.sampling.inputs import Floats

X = TypeVar("X")
Sampler: TypeAlias = Callable[[int, np.random.Generator], Any]
"""Gives so many independent draws."""

_BATCH = 1 << 20
PART_COST = 10
"""The events that one Python object inside a draw counts as."""


def float_table(dist: DistLike) -> tuple[list[Any], Floats]:
    """A distribution's outcomes in sorted order, and the floats nearest to their probabilities."""
    dist = as_dist(dist, "the distribution")
    if dist.is_symbolic:
        raise InvalidTypeError("a distribution with symbols has no samples; give them values with .subs()")
    return list(dist), dist.to_numpy()


def listed(batch: Callable[[int], Any], size: int) -> list[Any]:
    """Draws as a list, made in batches so that no array of them all stands beside it."""
    draws = []
    for first in range(0, size, _BATCH):
        part = batch(min(_BATCH, size - first))
        draws += part.tolist()
        if part.dtype.kind == "i" and part.mean() > 100:
            # Python shares small integers, but each larger one takes four more words.
            check_events("this sample", 5 * size)
    return draws


def choices(outcomes: Sequence[X], chances: Floats, size: int, random: np.random.Generator) -> list[X]:
    """Independent outcomes with these chances."""
    pool = np.fromiter(outcomes, object, len(outcomes))
    return listed(lambda n: random.choice(pool, n, p=chances), size)
