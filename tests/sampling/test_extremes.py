"""Each sampler at the ends of its range, where rounding, cancellation and underflow can change a law."""

import math
from fractions import Fraction

import numpy as np
import pytest
from sampling.fit import FITS, chi_square, kolmogorov, mean_test, repeat
from scipy import stats

from coalg import *
from coalg.sampling import *

HUGE = [2**31, 10**12, 10**15, 6 * 10**15, 2**53]


def is_normal(values, mean, variance):
    """For laws that are normal to within 10^-4. The variance is tested apart, as it shows errors first."""
    scores = np.array([float(x - mean) for x in values]) / math.sqrt(variance)
    return min(kolmogorov(scores, stats.norm()), mean_test(scores**2, 1), mean_test(scores**4, 3)) > FITS


def rare(mean):
    return {k: stats.poisson(mean).pmf(k) for k in range(int(3 * mean) + 20)}


@pytest.mark.parametrize("mean", HUGE)
def test_poisson(mean):
    draws = sample(poisson(mean), 200_000, rng=1)
    assert is_normal(draws, mean, mean)
    assert chi_square([k % 12 for k in draws], uniform(range(12))) > FITS


def test_a_geometric_law_keeps_its_last_digits():
    draws = sample(geometric("1.1e-15"), 100_000, rng=1)
    assert kolmogorov(draws, stats.expon(scale=1 / 1.1e-15)) > FITS
    assert chi_square([k % 12 for k in draws], uniform(range(12))) > FITS


@pytest.mark.parametrize("dimension", [-3, "1/2", 1, 2])
@pytest.mark.parametrize("start", [1e5, 9e11, 1e20])
def test_bessel_steps(dimension, start):
    path = bessel_path(dimension, start, 100, steps=100_000, rng=1)
    steps = (np.diff(path.values) - float(Fraction(dimension)) * 1e-3) / np.sqrt(path.values[:-1])
    assert is_normal(steps, 0, 4e-3)


@pytest.mark.parametrize("size", HUGE)
@pytest.mark.parametrize("mean", [2, 100])
@pytest.mark.parametrize(("few", "many"), ["ab", "ba"])
def test_wright_fisher_with_a_rare_type(size, mean, few, many):
    # Every child has the same law, so the generations are independent.
    child = Dist({few: Fraction(mean, size), many: 1 - Fraction(mean, size)})
    census = wright_fisher_path(Multiset({many: size}), 5000, mutation={"a": child, "b": child}, rng=1)
    assert set(census.counts.sum(axis=1).tolist()) == {size}
    assert chi_square(census.counts[1:, census.types.index(few)].tolist(), rare(mean)) > FITS


@pytest.mark.parametrize("size", HUGE)
def test_wright_fisher_with_common_types(size):
    child = Dist("1/2|a> + 1/3|b> + 1/6|c>")
    census = wright_fisher_path(Multiset({"a": size}), 10_000, mutation=lambda _: child, rng=1)
    for column, p in zip(census.counts[1:].T.tolist(), map(Fraction, child.values()), strict=True):
        assert is_normal(column, size * p, size * p * (1 - p))
        assert chi_square([k % 4 for k in column], uniform(range(4))) > FITS


@pytest.mark.parametrize("size", HUGE)
def test_galton_watson_with_rare_births(size):
    model = GaltonWatson(bernoulli(Fraction(3, size)))
    draws = repeat(3000, lambda rng: int(galton_watson_path(model, 1, start=size, rng=rng)[1]))
    assert chi_square(draws, rare(3)) > FITS


@pytest.mark.parametrize("size", HUGE)
def test_a_table_of_nearly_everyone(size):
    # With two tables and this alpha the first has a share of 1/2, to within 10^-15.
    even = repeat(
        3000, lambda rng: int(table_sizes(CRP(alpha=-(10**30), theta=2 * 10**30), size, rng=rng)[0])
    )
    assert is_normal(even, Fraction(size + 1, 2), size / 4)
    # Those at other tables are beta-binomial, with n - 1 trials and the shapes theta and 1.
    theta = 0.05
    rest = repeat(20_000, lambda rng: size - int(table_sizes(CRP(theta="1/20"), size, rng=rng)[0]))
    law = {k: math.gamma(theta + k) / math.factorial(k) * theta * size**-theta for k in range(30)}
    assert chi_square(rest, law) > FITS


def logarithm(x):
    return math.log(x.numerator) - math.log(x.denominator)


def test_sticks_that_are_all_but_used_up():
    # What a break of GEM(theta) leaves is exp(-Exp(1) / theta).
    prior, law = gem(theta="1/20"), stats.expon(scale=20)
    rows = stick_weights(prior, 12, 5000, rng=1)
    assert rows.all()
    assert kolmogorov(-np.log(rows[:, 1:].sum(axis=1)), law) > FITS
    assert kolmogorov(-np.log(rows[:, 2:].sum(axis=1)), stats.gamma(2, scale=20)) > FITS
    assert kolmogorov([-logarithm(1 - stick[0]) for stick in sample(prior, 2000, rng=1)], law) > FITS


def test_the_lesser_proportions_are_not_lost():
    draws = np.array(repeat(2000, lambda rng: poisson_dirichlet(CRP(theta="1/20"), 3, rng=rng)))
    assert draws.all()
    # The largest passes 1 - x > 1/2 with the chance theta times the integral of y^(theta-1) / (1-y) to x.
    assert mean_test(draws[:, 1:].sum(axis=1) < 1e-30, 1e-30**0.05) > FITS


@pytest.mark.parametrize("shapes", [(0.05, 0.05), (0.002, 0.002), (0.002, 0.01, 0.05), (0.002, 3)])
def test_each_coordinate_of_a_dirichlet_has_its_lower_tail(shapes):
    columns = [*sample(Dirichlet(shapes), 20_000, rng=1).T]
    columns.append(sample(Beta(shapes[0], exact(sum(map(exact, shapes[1:])))), 20_000, rng=1))
    cuts = [1e-300, 1e-100, 1e-30, 1e-10, 0.5]
    for column, a in zip(columns, [*shapes, shapes[0]], strict=True):
        chances = np.diff([0, *stats.beta(a, sum(shapes) - a).cdf(cuts), 1])
        if a < 1:
            assert chi_square(np.searchsorted(cuts, column).tolist(), dict(enumerate(chances))) > FITS


def test_the_largest_and_smallest_shapes():
    assert is_normal(sample(Beta(10**20, 10**20), 20_000, rng=1), 0.5, 1 / 8e20)
    assert kolmogorov(sample(Beta(2, "1e100"), 5000, rng=1) * 1e100, stats.gamma(2)) > FITS
    corners = sample(Dirichlet(["1e-100", "3e-100"]), 5000, rng=1)
    assert chi_square(map(tuple, corners.tolist()), {(1, 0): 1 / 4, (0, 1): 3 / 4}) > FITS


@pytest.mark.parametrize("gap", ["1.6e-16", "1e-40"])
def test_a_restaurant_at_the_corner_of_its_parameters(gap):
    # The second customer joins with weight 1 - alpha = 2 gap, or not with weight theta + alpha = gap.
    crp = CRP(alpha=1 - 2 * exact(gap), theta=3 * exact(gap) - 1)
    for tables in (
        repeat(3000, lambda rng: int(seating(crp, 2, rng=rng).max()) + 1),
        repeat(3000, lambda rng: len(table_sizes(crp, 2, rng=rng))),
        [len(sizes) for sizes in reseating_path(crp, [2], 3000, rng=1).sizes],
    ):
        assert chi_square(tables, {1: 2 / 3, 2: 1 / 3}) > FITS


def test_a_continuum_scene_with_alpha_near_one():
    scene = continuum_scene(OrderedCRP(alpha=1 - exact("1e-30"), theta=1), cutoff=0.5, rng=1)
    # The slope is (1 + alpha) / Gamma(1 - alpha) / cutoff^alpha, and Gamma(x) is 1/x near 0.
    assert scene.slope / 4e-30 == pytest.approx(1)
