"""The continuum's skewers, against the limit's known laws and the discrete restaurant at a large size."""

import math

import numpy as np
import pytest
from sampling.fit import FITS, REJECTS, chi_square, kolmogorov, mean_test, repeat
from scipy import special, stats

from coalg import *
from coalg.sampling import continuum_skewers, updown_scene

HALVES = OrderedCRP(alpha="1/2", theta="1/2")


def histories(n, model, tolerance=1e-3, seed=1, **options):
    return repeat(n, lambda rng: continuum_skewers(model, tolerance=tolerance, rng=rng, **options), seed)


def visited(skewer, rng):
    """How three uniform points fall among the tables, from the left."""
    tables = np.searchsorted(np.cumsum(skewer), rng.random(3) * skewer.sum())
    return tuple(np.unique(tables, return_counts=True)[1].tolist())


@pytest.mark.parametrize(("alpha", "theta"), [(0.5, 0.5), (0.25, 2), (0.75, 0.25), (0, 1.5)])
def test_from_nothing_after_several_steps(alpha, theta):
    last = [h[-1] for h in histories(2000, OrderedCRP(alpha=alpha, theta=theta), levels=[0.3, 1.4, 1.5])]
    masses = [skewer.sum() for skewer in last]
    assert kolmogorov(masses, stats.gamma(theta, scale=3)) > FITS
    assert kolmogorov(masses, stats.gamma(theta, scale=2)) < REJECTS
    for p in 2, 3:
        moment = special.poch(1 - alpha, p - 1) / special.poch(1 + theta, p - 1)
        sums = [((skewer / skewer.sum()) ** p).sum() for skewer in last]
        assert mean_test(sums, moment) > FITS
        assert mean_test(sums, 1.25 * moment) < REJECTS
    assert mean_test([(skewer**2).sum() for skewer in last], theta * 9 * (1 - alpha)) > FITS
    rng, law = np.random.default_rng(2), OrderedCRP(alpha=alpha, theta=theta).compositions(3)
    seen = [visited(skewer, rng) for skewer in last]
    assert chi_square(seen, law) > FITS
    assert theta == alpha or chi_square(seen, law.map(lambda sizes: sizes[::-1])) < REJECTS


def test_without_immigration_it_dies_out():
    runs = histories(2000, OrderedCRP(alpha="1/2", theta=0), start=(1.5, 0.5), levels=[0.2, 0.5, 1])
    empty = sum(len(h[-1]) == 0 for h in runs)
    assert stats.binomtest(empty, 2000, math.exp(-1)).pvalue > FITS
    assert stats.binomtest(empty, 2000, math.exp(-1.3)).pvalue < REJECTS
    assert all(len(h[2]) == 0 for h in runs if len(h[1]) == 0)


@pytest.mark.parametrize("tolerance", [0.9, 1e-3])
def test_the_total_is_a_bessel_process_whatever_the_tolerance(tolerance):
    runs = histories(2000, HALVES, tolerance, start=(1, 2), levels=[1, 1.25])
    early, late = np.array([[skewer.sum() for skewer in h] for h in runs]).T
    assert kolmogorov(early, stats.ncx2(1, 3)) > FITS
    assert kolmogorov(stats.ncx2.cdf(late * 4, 1, early * 4), stats.uniform) > FITS
    assert kolmogorov(stats.ncx2.cdf(late * 2, 1, early * 2), stats.uniform) < REJECTS


def shape(skewer):
    """The largest share, and the share to the left of its middle."""
    shares = skewer / skewer.sum()
    return shares.max(), shares[: shares.argmax()].sum() + shares.max() / 2


def test_it_is_the_limit_of_the_discrete_restaurant():
    model, n = OrderedCRP(alpha="1/4", theta=1), 150

    def discrete(rng):
        return shape(updown_scene(model, start=(n, 3 * n), height=n, rng=rng).skewer(n))

    expected = np.array(repeat(400, discrete))
    for start, fits in ((2, 6), True), ((0.2, 0.6), False):
        runs = histories(1000, model, start=start, levels=[0.25, 0.5, 0.75, 1])
        p = stats.ks_2samp([shape(h[-1]) for h in runs], expected).pvalue
        assert p.min() > FITS if fits else p.min() < REJECTS


def test_a_stop_on_the_way_changes_nothing():
    """With a loose tolerance, most hits at the stop fall in runs that were not reported."""
    options = {"model": OrderedCRP(alpha="3/4", theta=1), "start": (1, 3), "tolerance": 0.02}
    direct = [shape(h[-1]) for h in histories(2000, levels=[1], **options)]
    stopped = [shape(h[-1]) for h in histories(2000, levels=[0.9, 0.99, 1], seed=2, **options)]
    assert stats.ks_2samp(direct, stopped).pvalue.min() > FITS


def test_every_entry_above_the_tolerance_is_one_table():
    """The mean number of shares above x is the integral of a size-biased share's density over its size."""
    last = [h[0] / h[0].sum() for h in histories(500, HALVES, 0.01, levels=[1])]
    counts = [(shares > 0.01).sum() for shares in last]
    expected = stats.beta(0.5, 1).expect(lambda x: 1 / x, lb=0.01)
    assert mean_test(counts, expected) > FITS
    assert mean_test(counts, 1.15 * expected) < REJECTS


def test_levels_in_any_order_and_very_close():
    late, start, again, near = continuum_skewers(HALVES, start=["1/4", 2], levels=[1, 0, 1, 1e-14], rng=3)
    assert start.tolist() == [0.25, 2]
    assert late.tolist() == again.tolist()
    assert near[near > 1e-9] == pytest.approx([0.25, 2], rel=1e-5)
    assert continuum_skewers(HALVES, levels=[]) == []


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"levels": [-1]}, InvalidValueError, "level"),
        ({"levels": 1}, InvalidTypeError, "levels"),
        ({"levels": [1], "start": [0]}, InvalidValueError, "starting mass"),
        ({"levels": [1], "tolerance": 1}, InvalidValueError, "tolerance"),
        ({"levels": [1], "tolerance": 1e-30}, TooLargeError, "tolerance"),
        ({"levels": [1e-30], "start": [1]}, InvalidValueError, "gap"),
    ],
)
def test_bad_input(options, error, cause):
    with pytest.raises(error, match=cause):
        continuum_skewers(HALVES, **options)
