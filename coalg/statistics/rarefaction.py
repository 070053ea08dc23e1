"""Looking back: the species in a smaller sample, drawn without replacement from the one at hand."""

import math
from collections import Counter
from collections.abc import Mapping

import numpy as np

from coalg.exact.balls import Ball, ball
from coalg.exact.errors import InvalidValueError
from coalg.exact.inputs import whole
from coalg.exact.limits import check_events
from coalg.exact.plain_numbers import Plain
from coalg.exact.real import Real
from coalg.sampling.inputs import Floats, count
from coalg.statistics.counts import Counts, observed
from coalg.statistics.estimate import Estimate, tail_of

_NEGLIGIBLE = 1e-20
_ROUNDING = 1e-10
"""A cdf this near to a level counts as reaching it, as it does where the two are equal."""


def _mean(spectrum: Mapping[int, int], n: int, m: int) -> Ball:
    """A species of s is missed with the chance C(n - s, m) / C(n, m)."""

    def missed(s: int) -> Ball:
        return ball(n - m - s + 1).rising(s) / ball(n - s + 1).rising(s) if s <= n - m else 0

    return sum((c * (1 - missed(s)) for s, c in spectrum.items()), ball(0))


def _reach(variance: float) -> int:
    """By Bernstein's inequality, a sum of coins is this far from its mean with a chance below 10^-20."""
    return math.ceil(10 * math.sqrt(variance) + 34)


def species_law(spectrum: Mapping[int, int], m: int) -> tuple[int, Floats]:
    """The law of the species among 0 < m < n individuals: a first outcome, and the chances from there up.

    Keep each individual with the chance p = m/n, and condition on keeping m. The kept individuals and
    species have the generating function prod_s (q^s + y ((q + p x)^s - q^s)), where q = 1 - p, and a Fourier
    transform in x and y reads off its coefficients.
    """
    sizes, times = np.array(sorted(spectrum.items(), reverse=True), float).T
    n, k = sum(s * c for s, c in spectrum.items()), sum(spectrum.values())
    p, q = m / n, (n - m) / n
    missed = np.exp(sizes * math.log1p(-p))
    centre, reach = round(times @ (1 - missed)), _reach(times @ (missed * (1 - missed)))
    low, high = max(centre - reach, 0), min(centre + reach, k)
    points = min(n + 1, _reach(n * p * q))
    check_events("this interval", 10 * points)
    turns = 2 * np.pi * np.fft.fftfreq(points)
    # The logarithm of q + p x, in two parts that keep their digits near x = 1.
    shrink = np.log1p(-np.minimum(4 * p * q * np.sin(turns / 2) ** 2, 1 - 2**-53)) / 2
    log_step = shrink + 1j * np.arctan2(p * np.sin(turns), q + p * np.cos(turns))
    bound = np.zeros(points)
    for s, c, none in zip(sizes, times, missed, strict=True):
        # No factor is above 1 for any y, and those of the commonest species soon rule out most x.
        bound += c * np.log(none + abs(np.exp(s * log_step) - none) + 1e-300)
        kept = bound > math.log(_NEGLIGIBLE)
        bound, turns, log_step = bound[kept], turns[kept], log_step[kept]
    turns, log_step = turns[:, None], log_step[:, None]
    angles = 2 * np.pi * np.fft.rfftfreq(high - low + 1)
    check_events("this interval", len(turns) * len(angles) * len(sizes) // 10)
    terms, y = np.exp(-1j * (m * turns + low * angles)), np.exp(1j * angles)
    for s, c, none in zip(sizes, times, missed, strict=True):
        terms *= (none + y * (np.exp(s * log_step) - none)) ** int(c)
    chances = np.fft.irfft(terms.sum(axis=0).conj(), high - low + 1)
    return low, chances / chances.sum()


def rarefy(counts: Counts, size: Plain, *, level: Plain = "95%") -> Estimate:
    """The number of species among `size` of the n individuals, drawn without replacement. It needs no model.

    The mean is the sum, over the counts s, of 1 - C(n - s, size) / C(n, size). The interval comes from the
    whole law of that number, in floats, and closes up at size = n.

    >>> rarefy([30, 10, 5, 2, 1, 1, 1], 20)
    4.77471 (95%: 3 to 7)
    """
    sizes, m, tail = observed(counts), whole(size, "the size"), tail_of(level)
    spectrum, n = Counter(sizes), count(sum(sizes), "the number of individuals")
    if m > n:
        raise InvalidValueError(
            f"{n:,} individuals cannot be rarefied to {m:,}; to look ahead, use new_species with a model"
        )
    low = high = len(sizes) if m else 0
    if 0 < m < n:
        first, chances = species_law(spectrum, m)
        levels = np.array([float(tail), float(1 - tail)]) - _ROUNDING
        low, high = (first + np.argmax(np.cumsum(chances) >= levels[:, None], axis=1)).tolist()
    return Estimate(Real.computed(lambda: _mean(spectrum, n, m)), low, high, 1 - 2 * tail)
