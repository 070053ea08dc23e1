import numpy as np
import pytest
from sampling.fit import FITS, REJECTS, chi_square, kolmogorov, mean_test, repeat
from scipy import stats

from coalg import CompoundPoisson
from coalg.kets.dist import Dist
from coalg.sampling import (
    Path,
    bessel_path,
    brownian_path,
    compound_poisson_path,
    levy_path,
    poisson_path,
    spindle_path,
    stable_path,
)


def unit_increments(path):
    return np.diff([path.at(t) for t in range(int(path.times[-1]) + 1)])


def test_a_path_is_read_after_its_jumps_and_straight_between_points():
    path = Path(np.array([0.0, 1, 1, 3]), np.array([0.0, 1, 5, 4]))
    assert [path.at(t) for t in (0, "1/2", 1, 2, 3)] == [0, 0.5, 5, 4.5, 4]


def test_poisson_counts_and_gaps():
    path = poisson_path("5/2", 3000, rng=1)
    counts = unit_increments(path)
    assert chi_square(counts, {k: stats.poisson(2.5).pmf(k) for k in range(20)}) > FITS
    assert chi_square(counts, {k: stats.poisson(2).pmf(k) for k in range(20)}) < REJECTS
    assert kolmogorov(np.diff(path.times[1:-1:2]), stats.expon(scale=0.4)) > FITS
    assert poisson_path(0, 5).values.tolist() == [0, 0]


def test_a_superposition_weights_each_jump_law_by_its_own_rate():
    model = CompoundPoisson(1, Dist("1|1>")) + CompoundPoisson(2, Dist("1|-1>"))
    steps = unit_increments(compound_poisson_path(model, 3000, rng=1))
    assert chi_square(steps, {k: stats.skellam(1, 2).pmf(k) for k in range(-15, 15)}) > FITS
    assert chi_square(steps, {k: stats.skellam(2, 1).pmf(k) for k in range(-15, 15)}) < REJECTS


def test_brownian_increments_are_normal():
    steps = np.diff(brownian_path(1000, steps=4000, rng=1).values)
    assert kolmogorov(steps, stats.norm(scale=0.5)) > FITS
    assert kolmogorov(steps, stats.norm(scale=0.25)) < REJECTS


def test_a_levy_path_has_the_levy_khintchine_characteristic_function():
    jumps = CompoundPoisson("3/2", Dist("1/3|-1> + 2/3|1/2>"))
    path = levy_path(4000, drift="0.7", volatility="0.6", jumps=jumps, steps=4000, rng=1)
    steps = unit_increments(path)
    for u in (0.5, 1.5):
        exact = np.exp(0.7j * u - 0.18 * u**2 + 1.5 * (np.exp(-1j * u) / 3 + 2 * np.exp(0.5j * u) / 3 - 1))
        assert mean_test(np.cos(u * steps), exact.real) > FITS
        assert mean_test(np.sin(u * steps), exact.imag) > FITS
        assert mean_test(np.sin(u * steps), -exact.imag) < REJECTS
    assert set(np.diff(path.values)[np.diff(path.times) == 0].round(6)) == {-1, 0.5}


@pytest.mark.parametrize("index", [1.1, 1.5, 2])
def test_a_stable_path_has_its_laplace_transform(index):
    steps = np.diff(stable_path(index, 10_000, steps=40_000, rng=1).values)
    for s in (0.5, 2):
        assert mean_test(np.exp(-s * steps), np.exp(s**index / 4)) > FITS
    assert mean_test(np.exp(-2 * steps), np.exp(2 ** (index + 0.3) / 4)) < REJECTS


@pytest.mark.parametrize("dimension", [0.5, 1, 3])
def test_a_bessel_process_of_positive_dimension_is_noncentral_chi_square(dimension):
    ends = repeat(1500, lambda rng: bessel_path(dimension, 1, 2, steps=4, rng=rng).values[-1])
    assert kolmogorov(ends, stats.ncx2(dimension, 1 / 2, scale=2)) > FITS
    assert kolmogorov(ends, stats.ncx2(dimension + 1, 1 / 2, scale=2)) < REJECTS


@pytest.mark.parametrize("dimension", [0, -1, -3])
def test_a_bessel_process_that_dies_solves_its_martingale_problem(dimension):
    """Z(t) - dimension * min(t, lifetime) and the scale function Z^(1 - dimension/2) keep their means."""
    paths = np.array(repeat(3000, lambda rng: bessel_path(dimension, 2, 1, steps=100, rng=rng).values))
    lived = (paths[:, 1:] > 0).mean(axis=1) + 0.005 * (paths[:, -1] == 0)
    assert mean_test(paths[:, -1] - dimension * lived, 2) > FITS
    assert mean_test(paths[:, -1] - (dimension - 1) * lived, 2) < REJECTS
    assert mean_test(paths[:, -1] ** (1 - dimension / 2), 2 ** (1 - dimension / 2)) > FITS
    assert not ((paths[:, :-1] == 0) & (paths[:, 1:] > 0)).any()
    assert not bessel_path(dimension, 0).values.any()


def test_spindles_have_bridge_marginals_and_inverse_gamma_lifetimes():
    values = repeat(2000, lambda rng: spindle_path("1/4", lifetime=4, steps=4, rng=rng).at(3))
    assert kolmogorov(values, stats.chi2(4.5, scale=3 / 4)) > FITS
    assert kolmogorov(values, stats.chi2(3.5, scale=3 / 4)) < REJECTS
    paths = repeat(2000, lambda rng: spindle_path("1/4", start=3, steps=2, rng=rng))
    assert {(path.values[0], path.values[-1]) for path in paths} == {(3, 0)}
    assert kolmogorov([path.times[-1] for path in paths], stats.invgamma(1.25, scale=1.5)) > FITS
