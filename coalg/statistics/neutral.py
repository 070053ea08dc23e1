"""Slatkin's and Watterson's exact tests of whether alleles are neutral.

Under neutrality the counts follow Ewens's formula, and given their number k that law is free of theta. Each
test folds it, from the largest size down. The state is what the remaining alleles must still reach, and it
becomes a plain yes or no as soon as their most even and most uneven counts agree on that.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple

from coalg import CRP
from coalg.exact.errors import TooLargeError
from coalg.exact.inputs import whole
from coalg.exact.integers import partition_count
from coalg.exact.limits import check_events, check_size, fits
from coalg.exact.rational import Rational
from coalg.sampling import table_sizes
from coalg.sampling.inputs import Seed, generator
from coalg.statistics.calibration import calibrate
from coalg.statistics.counts import Counts, observed

Spectrum = tuple[tuple[int, int], ...]
"""Pairs of a count and the number of alleles that have it."""


class _Evenness(NamedTuple):
    """A whole number that grows as the counts become more even."""

    of: Callable[[Spectrum], int]
    less: Callable[[int, int, int], int]
    """What the others must reach, from what all must reach, a count and the alleles that have it."""


_PRODUCT = _Evenness(lambda pairs: math.prod(j**c for j, c in pairs), lambda need, j, c: -(-need // j**c))
_SQUARES = _Evenness(lambda pairs: -sum(c * j * j for j, c in pairs), lambda need, j, c: need + c * j * j)


def _spectrum(sizes: Iterable[int]) -> Spectrum:
    return tuple(Counter(sizes).items())


def _check_work(n: int, k: int, evenness: _Evenness) -> None:
    """The steps of a fold, by a fit to measurements. A sum of squares has fewer values than a product."""
    check_events("this test", n * k)
    steps = n * min(partition_count(n - k, k), 10**30) ** 0.6
    check_events("this test", min(steps, n**4 * k / 3000) if evenness is _SQUARES else steps)


def _is_quicker_to_list(n: int, k: int) -> bool:
    """Whether the spectra are few beside the sizes that a fold must pass, as with few alleles, or most."""
    count = partition_count(n - k, k)
    return fits(count, 64 * k) and count * (2 + k / 100) + 10_000 < n * max(count**0.6, k / 30)


def _extremes(genes: int, alleles: int, largest: int) -> tuple[Spectrum, Spectrum]:
    """The most uneven and the most even counts, none above `largest`."""
    if genes <= alleles or largest <= 1 or alleles <= 0:
        singles = ((1, max(alleles, 0)),)
        return singles, singles
    full, rest = divmod(genes - alleles, largest - 1)
    share, extra = divmod(genes, alleles)
    uneven = (largest, full), (1 + rest, int(rest > 0)), (1, max(alleles - full - (rest > 0), 0))
    return uneven, ((share + 1, extra), (share, alleles - extra))


def _at_least(sizes: tuple[int, ...], evenness: _Evenness, margin: int = 0) -> Rational:
    """The chance of an evenness of at least the observed one plus `margin`."""

    @cache
    def bounds(genes: int, alleles: int, largest: int) -> tuple[int, ...]:
        return tuple(map(evenness.of, _extremes(genes, alleles, largest)))

    def step(state: Any, size: int, count: int) -> Any:
        if type(state) is bool:
            return state
        need, genes, alleles = evenness.less(state[0], size, count), state[1] - size * count, state[2] - count
        least, most = bounds(genes, alleles, size - 1)
        return True if need <= least else False if need > most else (need, genes, alleles)

    n, k = sum(sizes), len(sizes)
    need = evenness.of(_spectrum(sizes)) + margin
    try:
        if type(start := step((need, n, k), n + 1, 0)) is bool:
            return Rational(int(start))
        if _is_quicker_to_list(n, k):
            check_size("this test", partition_count(n - k, k), n)
            return Rational(
                CRP(theta=1).partitions_given(n, k).prob(lambda p: evenness.of(_spectrum(p)) >= need)
            )
        _check_work(n, k, evenness)
        return Rational(CRP(theta=1).partitions_given(n, k).fold(step, start).prob(lambda end: end is True))
    except TooLargeError as error:
        raise TooLargeError(f"{error}; or estimate it, with neutrality(counts, draws=10_000)") from None


def _neutral_draws(n: int, k: int, draws: int, rng: Seed) -> tuple[Spectrum, ...]:
    """Any theta would do. The one that expects k alleles gives them within about 2.5 sqrt(k) tries."""
    random, found = generator(rng), list[Spectrum]()
    check_events("these draws", draws * 2.5 * math.sqrt(k) * k)
    if k in (1, n):
        return (((n // k, k),),) * draws
    model = calibrate(n, mean=k)
    while len(found) < draws:
        if len(sizes := table_sizes(model, n, rng=random)) == k:
            found.append(_spectrum(sizes.tolist()))
    return tuple(found)


@dataclass(frozen=True, repr=False)
class Neutrality:
    """The p-values of some `counts` of alleles, each worked out when it is first read.

    A small `slatkin` or `watterson` says that the counts are too even, as under balancing selection. A small
    `slatkin_upper` or `watterson_upper` says that they are too uneven, as after a sweep. Both tails hold the
    observed counts, so the two add up to more than 1.

    >>> test = neutrality([3, 3])
    >>> test.watterson, test.watterson_upper, test.homozygosity
    (20/137, 1, 1/2)
    """

    counts: tuple[int, ...]
    simulated: tuple[Spectrum, ...] = ()
    """The neutral samples from which the p-values are estimated. With none, they are exact."""

    def _tail(self, evenness: _Evenness, *, upper: bool = False) -> Rational:
        if not self.simulated:
            chance = _at_least(self.counts, evenness, int(upper))
            return Rational(1 - chance) if upper else chance
        seen, values = evenness.of(_spectrum(self.counts)), map(evenness.of, self.simulated)
        # The data count as one more sample, which keeps the test valid however few the draws.
        return Rational(1 + sum(x <= seen if upper else x >= seen for x in values), 1 + len(self.simulated))

    @property
    def homozygosity(self) -> Rational:
        """Watterson's F: the sum of the squares of the alleles' frequencies.

        >>> neutrality([2, 1]).homozygosity
        5/9
        """
        return Rational(sum(m * m for m in self.counts), sum(self.counts) ** 2)

    @cached_property
    def slatkin(self) -> Rational:
        """The chance that the product of the counts is at least the observed one.

        >>> neutrality([2, 2]).slatkin
        3/11
        """
        return self._tail(_PRODUCT)

    @cached_property
    def watterson(self) -> Rational:
        """The chance that the homozygosity is at most the observed one.

        >>> neutrality([2, 2]).watterson
        3/11
        """
        return self._tail(_SQUARES)

    @cached_property
    def slatkin_upper(self) -> Rational:
        """The chance that the product of the counts is at most the observed one.

        >>> neutrality([3, 1]).slatkin_upper
        8/11
        """
        return self._tail(_PRODUCT, upper=True)

    @cached_property
    def watterson_upper(self) -> Rational:
        """The chance that the homozygosity is at least the observed one.

        >>> neutrality([3, 1]).watterson_upper
        8/11
        """
        return self._tail(_SQUARES, upper=True)

    def __repr__(self) -> str:
        head, digits = f"{sum(self.counts):,} genes with {len(self.counts):,} alleles", 6
        if self.simulated:
            head, digits = f"{head}, estimated from {len(self.simulated):,} draws", 2
        try:
            slatkin, watterson = (f"{float(p):.{digits}g}" for p in (self.slatkin, self.watterson))
        except TooLargeError as error:
            return f"{head}: {error}"
        return f"{head}: Slatkin's P = {slatkin}, Watterson's P = {watterson}"


def neutrality(counts: Counts, *, draws: int | None = None, rng: Seed = None) -> Neutrality:
    """Slatkin's and Watterson's exact tests, given the numbers of genes and of alleles.

    They reach to about 150 genes, or more with few alleles. With `draws`, the p-values are estimated from so
    many neutral samples, at any size.

    >>> neutrality([90, 7, 3])
    100 genes with 3 alleles: Slatkin's P = 0.609456, Watterson's P = 0.713955
    """
    sizes = observed(counts)
    if draws is None:
        return Neutrality(sizes)
    return Neutrality(sizes, _neutral_draws(sum(sizes), len(sizes), whole(draws, "draws", 1), rng))
