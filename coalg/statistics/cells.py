"""Pooling a law's outcomes into cells that are each expected often enough for a chi-square test.

No choice of cells may look at which outcomes the samples favour, or the test would lose its level.
"""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from coalg import Dist, Rational
from coalg.decimals import Approximation
from coalg.decimals.sticks import Stick
from coalg.exact.errors import InvalidValueError
from coalg.kets.outcomes import by_value
from coalg.sampling.draws import float_remainders
from coalg.sampling.tables import float_table

LEAST = 10
"""How often a cell must be expected."""
_LONGEST_WALK = 20_000


class Cells(NamedTuple):
    """A value's cell, or None if it cannot occur; and each cell's chance, or count among our own draws."""

    of: Callable[[Any], int | None]
    weights: NDArray[Any]


def _is_numeric(values: Any) -> bool:
    return all(issubclass(kind, Real) for kind in set(map(type, values)))


def _most_cells(samples: int) -> int:
    """The cells for a law of very many outcomes. More would cost more power than they bring."""
    return math.ceil(2 * math.pow(samples, 0.4))


def _pooled(weights: Sequence[float], least: float) -> list[int]:
    """Each weight's cell: neighbours join until they reach `least`, and a short end joins the last cell."""
    cells, cell, held = [], 0, 0.0
    for weight in weights:
        cells.append(cell)
        held += weight
        if held >= least * (1 - 1e-9):
            cell, held = cell + 1, 0.0
    return [min(c, max(cell - 1, 0)) for c in cells]


def _least_share(values: Any, samples: int) -> float:
    crowded = len(values) > 10 * _most_cells(samples)
    return max(LEAST / samples, 1 / _most_cells(samples) if crowded else 0)


def by_table(law: Dist[Any], samples: int) -> Cells:
    """Rare numbers join their neighbours, and other rare outcomes those that are about as likely."""
    outcomes, chances = float_table(law)
    order = np.arange(len(chances)) if _is_numeric(outcomes) else np.argsort(chances, kind="stable")
    cells = _pooled(chances[order].tolist(), _least_share(outcomes, samples))
    index = {by_value(outcomes[i]): cell for i, cell in zip(order.tolist(), cells, strict=True)}
    return Cells(lambda x: index.get(by_value(x)), np.bincount(cells, chances[order]))


def _until(least: float, remainders: Iterable[float]) -> Iterator[float]:
    for left in remainders:
        yield left
        if left <= least:
            return


def by_cdf(law: Approximation[Any], samples: int) -> Cells:
    """Intervals that are about equally likely."""
    count = _most_cells(samples)
    levels = [Rational(i, count) for i in range(1, count)]
    cuts: Sequence[float]
    if isinstance(law.route, Stick):
        # Its quantiles are found by walking, and may be too far out. What is not reached is the last cell.
        left = np.fromiter(islice(_until(1 / count, float_remainders(law.route.law)), _LONGEST_WALK), float)
        places = np.unique(np.minimum(np.searchsorted(1 - left, np.array(levels, float)), len(left) - 1))
        cuts, below = places.tolist(), (1 - left[places]).tolist()
    else:
        cuts = sorted({float(law.quantile(level)) for level in levels})
        below = [float(law.cdf(x)) for x in cuts]
    chances = np.diff([0, *below, 1])
    cells = _pooled(chances.tolist(), LEAST / samples)
    return Cells(lambda x: cells[bisect_left(cuts, x)], np.bincount(cells, chances))


def by_draws(theirs: Mapping[Hashable, int], draws: Sequence[Hashable]) -> Cells:
    """Cells from both samples together, which cannot tell whose each value is."""
    ours, both = Counter(map(by_value, draws)), Counter[Any]()
    for x, times in theirs.items():
        both[by_value(x)] += times
    samples = both.total()
    both += ours
    if _is_numeric(both):
        values = sorted(both)
        cells = _pooled([both[x] for x in values], both.total() * _least_share(values, samples))
    else:
        least = both.total() * LEAST / samples
        common = sorted((x for x in both if both[x] >= least), key=lambda x: (-both[x], repr(x)))
        values = common + [x for x in both if both[x] < least]
        if (rest := sum(both[x] for x in values[len(common) :])) > both.total() / 2:
            raise InvalidValueError(
                "most of this law's outcomes are too rare to count; pass a statistic, such as statistic=len"
            )
        cells = [*range(len(common)), *[len(common) - (rest < least)] * (len(values) - len(common))]
    index = dict(zip(values, cells, strict=True))
    return Cells(lambda x: index[by_value(x)], np.bincount(cells, [ours[x] for x in values]))
