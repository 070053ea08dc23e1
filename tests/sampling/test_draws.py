import pickle
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from sampling.fit import FITS, REJECTS, chi_square, kolmogorov, mean_test, repeat
from scipy import stats

from coalg import (
    CRP,
    Beta,
    Dirichlet,
    InfiniteDist,
    PolyaUrn,
    Stream,
    binomial,
    multinomial,
    poisson,
    stick_break,
    symbols,
)
from coalg.exact.errors import InvalidValueError, TooLargeError
from coalg.exact.limits import limits
from coalg.kets.dist import Dist
from coalg.kets.elementary import uniform
from coalg.sampling import sample, stick_weights, urn_draws

OMEGA = Dist("1/4|R> + 1/3|G> + 1/4|B> + 1/6|Y>")


@pytest.mark.parametrize(
    "dist", [OMEGA, OMEGA @ OMEGA, multinomial(3)(OMEGA), binomial(3000)("2/7")], ids=len
)
def test_a_dist_is_sampled_with_its_weights(dist):
    draws = sample(dist, 10_000, rng=1)
    assert chi_square(draws, dist) > FITS
    assert chi_square(draws, uniform(set(draws))) < REJECTS
    assert sample(dist, rng=1) == draws[0]


def test_equal_dists_give_equal_samples_and_sizes_are_as_asked():
    assert sample(Dist({"a": "1/3", 1: "2/3"}), 50, rng=1) == sample(Dist("4/6|1> + 2/6|a>"), 50, rng=1)
    assert [len(sample(OMEGA, n)) for n in (0, "3", 2**20 + 1)] == [0, 3, 2**20 + 1]


@pytest.mark.parametrize(
    ("dist", "weight"),
    [
        (stick_break(Stream.constant("2/5")), lambda i: 0.4 * 0.6**i),
        (stick_break(Stream.periodic([0, "1/2", 1])), lambda i: 0.5 * (i in (1, 2))),
        (InfiniteDist(lambda i: Fraction(1, (i + 1) * (i + 2))), lambda i: 1 / (i + 1) / (i + 2)),
        (InfiniteDist(lambda i: Fraction(i in (1, 3), 2)), lambda i: 0.5 * (i in (1, 3))),
        (poisson(3), stats.poisson(3).pmf),
    ],
)
def test_an_infinite_dist_is_sampled_with_its_weights(dist, weight):
    draws = sample(dist, 4000, rng=1)
    assert {type(x) for x in draws} == {int}
    assert chi_square(draws, {i: weight(i) for i in range(50)}) > FITS
    assert chi_square(draws[:1000], {i: weight(i) for i in range(50)}) > FITS
    assert chi_square(draws, {i: 0.5 ** (i + 1) for i in range(50)}) < REJECTS


def test_missing_mass_is_refused_whether_or_not_it_can_be_proved():
    n = symbols("n")
    with pytest.raises(InvalidValueError, match="add up to 1/2"):
        sample(stick_break(Stream.formula(1 / (n + 2) ** 2, n)))
    with limits(outcomes=500), pytest.raises(TooLargeError):
        sample(stick_break(Stream.unfold(lambda k: (Fraction(1, k * k), k + 1), 2)), 50, rng=1)


def test_a_long_geometric_tail_needs_no_walk_and_large_integers_count_against_the_limit():
    law = stick_break(Stream.constant("1e-9"))
    assert kolmogorov(sample(law, 2000, rng=1), stats.expon(scale=1e9)) > FITS
    with limits(events=1000), pytest.raises(TooLargeError):
        sample(law, 900)


def test_weights_that_pass_one_far_down_the_stream_are_refused():
    with pytest.raises(InvalidValueError, match="over 1"):
        sample(InfiniteDist(lambda i: Fraction(2, 3) * (i >= 1000)), 100, rng=1)


def test_an_urn_never_yields_a_colour_that_it_does_not_hold():
    assert set(urn_draws(PolyaUrn({"a": 0, "b": "1/2"}), 20, rng=1)) == {"b"}


def test_beta_and_dirichlet():
    assert kolmogorov(sample(Beta("1/2", 3), 3000, rng=1), stats.beta(0.5, 3)) > FITS
    rows = sample(Dirichlet({"a": 1, "b": "1/2", "c": 4}), 3000, rng=1)
    assert np.allclose(rows.sum(axis=1), 1)
    for column, a in zip(rows.T, (1, 0.5, 4), strict=True):
        assert kolmogorov(column, stats.beta(a, 5.5 - a)) > FITS
        assert kolmogorov(column, stats.beta(2, 3.5)) < REJECTS


def test_tiny_parameters_give_finite_draws_near_the_corners():
    rows = sample(Dirichlet(["1/10000", "1/10000", "2/10000"]), 5000, rng=1)
    assert np.allclose(rows.sum(axis=1), 1)
    assert chi_square(rows.argmax(axis=1), {0: 1 / 4, 1: 1 / 4, 2: 1 / 2}) > FITS
    assert mean_test(sample(Beta("1/10000", "3/10000"), 5000, rng=1), 1 / 4) > FITS


def test_a_stick_priors_draws_average_to_its_mean():
    prior = CRP(alpha="1/2", theta=1).sticks()
    lazy = np.array([[float(stick[i]) for i in range(3)] for stick in sample(prior, 600, rng=1)])
    for rows in (lazy, stick_weights(prior, 3, 5000, rng=1)):
        assert kolmogorov(rows[:, 1] / (1 - rows[:, 0]), stats.beta(0.5, 2)) > FITS
        assert min(mean_test(rows[:, i], prior.mean()[i]) for i in range(3)) > FITS
        assert mean_test(rows[:, 2], prior.mean()[0]) < REJECTS
    assert stick_weights(prior, 4).shape == (4,)


def test_a_random_stick_is_fixed_once_drawn_and_can_be_sampled_in_turn():
    prior = CRP(theta=2).sticks()
    stick, twin = sample(prior, rng=5), sample(prior, rng=5)
    assert twin[20] == stick[20] == stick[20] == pickle.loads(pickle.dumps(stick))[20]
    assert chi_square(sample(stick, 3000, rng=1), {i: stick[i] for i in range(30)}) > FITS


def test_urn_draws_have_the_urns_sequence_probabilities():
    urn = PolyaUrn({"G": 2, "B": 1})
    draws = repeat(3000, lambda rng: tuple(urn_draws(urn, 4, rng=rng)))
    words = list(product("GB", repeat=4))
    assert chi_square(draws, {word: urn.sequence_prob(word) for word in words}) > FITS
    assert chi_square(draws, {word: 2 ** word.count("G") / 81 for word in words}) < REJECTS
