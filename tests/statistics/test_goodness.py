import math
from collections import Counter
from functools import cache

import numpy as np
import pytest
from brute import refuses
from sampling.fit import FITS, REJECTS, kolmogorov
from scipy import stats

from coalg import *
from coalg.sampling import sample, seating
from coalg.statistics import *

EWENS, HALF = CRP(theta=1), CRP(alpha="1/2", theta=1)


def test_without_rare_outcomes_it_is_pearsons_test():
    law, seen = Dist("1/2|a> + 1/3|b> + 1/6|c>"), {"a": 50, "b": 45, "c": 25}
    wanted = stats.chisquare([50, 45, 25], [60, 40, 20])
    for samples in (Counter(seen), Multiset(seen), list(Counter(seen).elements())):
        found = goodness_of_fit(samples, law)
        assert [found.chi_square, found.p_value] == pytest.approx([wanted.statistic, wanted.pvalue])


def test_rare_numbers_join_their_neighbours():
    law = Dist({0: "0.04", 1: "0.07", 2: "0.8", 3: "0.06", 4: "0.03"})
    found = goodness_of_fit(Counter({0: 9, 1: 8, 2: 80, 4: 3}), law)
    assert (found.cells, found.p_value) == (2, pytest.approx(stats.chisquare([17, 83], [11, 89]).pvalue))


def tables_of(theta):
    return lambda random, n: (random.random((n, 300)) < theta / (theta + np.arange(300))).sum(axis=1)


def labels(random, n, p):
    return [Multiset.of(row) for row in random.choice(4, (n, 3), p=p).tolist()]


# Each law, with a sampler that is not the library's and a slightly wrong one.
ROUTES = {
    "numbers": (EWENS.tables(300), tables_of(1), tables_of(1.2)),
    "others": (
        multinomial(3)(Dist.from_weights({0: 10, 1: 5, 2: 4, 3: 1})),
        lambda r, n: labels(r, n, [0.5, 0.25, 0.2, 0.05]),
        lambda r, n: labels(r, n, [0.45, 0.25, 0.2, 0.1]),
    ),
    "infinite": (
        geometric("1/5"),
        lambda r, n: r.geometric(0.2, n) - 1,
        lambda r, n: r.geometric(0.25, n) - 1,
    ),
    "continuous": (Beta(2, 3), lambda r, n: r.beta(2, 3, n), lambda r, n: r.beta(2.6, 3, n)),
    "too large": (
        binomial(20_000)("1/2"),
        lambda r, n: r.binomial(20_000, 0.5, n),
        lambda r, n: r.binomial(20_000, 0.501, n),
    ),
}


@pytest.mark.parametrize(("law", "right", "wrong"), ROUTES.values(), ids=ROUTES)
def test_p_values_are_uniform_under_the_law_and_tiny_under_another(law, right, wrong):
    random = np.random.default_rng(1)
    found = [goodness_of_fit(right(random, 200), law, rng=random) for _ in range(30)]
    assert kolmogorov([test.p_value for test in found], stats.uniform) > FITS
    assert not any(test.looks_dependent for test in found)
    assert goodness_of_fit(wrong(random, 3000), law).p_value < REJECTS


def test_a_statistic_serves_where_no_outcome_recurs():
    law = HALF.set_partitions(40)
    right, wrong = ([set_partition(seating(m, 40, rng=i)) for i in range(300)] for m in (HALF, CRP(theta=4)))
    refuses(ValueError, "pass a statistic", goodness_of_fit, right, law)
    assert (test := goodness_of_fit(right, law, len)).p_value > FITS
    assert test.simulated
    assert goodness_of_fit(wrong, law, len).p_value < REJECTS


def test_priors_networks_and_poisson_laws():
    random = np.random.default_rng(1)
    net = Network(rain=bernoulli("1/4"), wet=lambda rain: bernoulli("9/10" if rain else "1/5"))

    def weather(p):
        return [
            {"wet": int(random.random() < (0.9 if x else 0.2)), "rain": int(x)}
            for x in random.random(800) < p
        ]

    for law, statistic, right, wrong in [
        (Dirichlet([1, 2, 3]), max, random.dirichlet([1, 2, 3], 800), random.dirichlet([2, 4, 6], 800)),
        (poisson(30), None, random.poisson(30, 800), random.poisson(32, 800)),
        (net, None, weather(0.25), weather(0.4)),
    ]:
        assert goodness_of_fit(right, law, statistic).p_value > FITS
        assert goodness_of_fit(wrong, law, statistic).p_value < REJECTS


def test_a_tail_too_heavy_to_walk_is_one_cell():
    law, random = InfiniteDist(lambda k: Rational(1, (k + 1) * (k + 2))), np.random.default_rng(1)
    assert goodness_of_fit(np.floor(random.pareto(1, 2000)), law).p_value > FITS
    assert goodness_of_fit(np.floor(random.pareto(1.3, 2000)), law).p_value < REJECTS
    trials = np.ceil(random.standard_exponential(500) / -np.log1p(-random.beta(0.2, 0.8, 500)))
    assert goodness_of_fit(trials, Gnedin(gamma="1/5").components).p_value > FITS


def test_our_draws_are_not_the_samples_even_with_their_seed():
    law = binomial(10**7)("1/2")
    p_values = [goodness_of_fit(sample(law, 100, rng=i), law, abs, rng=i).p_value for i in range(150)]
    assert kolmogorov(p_values, stats.uniform) > FITS


DATA = [0, 1, 3, 5]


@cache
def coin(cluster):
    return Beta(1, 1).moment(sum(cluster), 5 * len(cluster) - sum(cluster))


def collapsed_gibbs(steps, *, faulty):
    """One point moves at each step. The fault is the usual one: it still counts in its old cluster's size."""
    random, seats, evidence = np.random.default_rng(1), [0] * len(DATA), cache(lambda c: float(coin(c)))
    for i, u in zip(random.integers(len(DATA), size=steps).tolist(), random.random(steps), strict=True):
        old, seats[i], weights = seats[i], None, {}
        for label in set(seats) - {None}:
            others = tuple(x for x, seat in zip(DATA, seats, strict=True) if seat == label)
            size = len(others) + (faulty and label == old)
            weights[label] = size * evidence((*others, DATA[i])) / evidence(others)
        weights[max(weights) + 1] = evidence((DATA[i],))
        sums = np.cumsum([*weights.values()])
        seats[i] = [*weights][np.searchsorted(sums, u * sums[-1])]
        yield set_partition(seats)


def test_a_gibbs_sampler_passes_once_thinned_and_a_planted_fault_is_caught():
    posterior = cluster_posterior(EWENS, DATA, coin)
    right, wrong = (list(collapsed_gibbs(60_000, faulty=faulty)) for faulty in (False, True))
    for statistic in (None, len):
        thinned = goodness_of_fit(right, posterior, statistic, thin=20)
        assert (thinned.p_value > FITS, thinned.looks_dependent, thinned.samples) == (True, False, 3000)
        assert goodness_of_fit(wrong, posterior, statistic, thin=20).p_value < REJECTS
    assert "must be thinned" in repr(goodness_of_fit(right[:2000], posterior))


def test_one_impossible_sample_settles_it():
    for law, usual, odd in [
        (uniform([0.1, 0.2]), 0.1, 0.3),
        (CRP(alpha=-1, theta=2).partitions(3), (2, 1), (1, 1, 1)),
        (HALF.partitions(200), [200], [199]),
        (geometric("1/2"), 0, -1),
        (poisson(2), 0, 0.5),
        (Beta(1, 1), 0.5, 1.5),
    ]:
        found = goodness_of_fit([usual] * 50 + [odd], law)
        assert (found.p_value, len(found.impossible)) == (0, 1)
    assert goodness_of_fit("aaa", dirac("a")).p_value == 1


def test_refusals():
    refuses(ValueError, "no samples", goodness_of_fit, [], dirac(1))
    refuses(ValueError, "more samples", goodness_of_fit, [0, 1], bernoulli("1/2"))
    refuses(ValueError, "decreasing order", goodness_of_fit, [(1, 2)], EWENS.partitions(3))
    refuses(ValueError, "set partition", goodness_of_fit, [[0, 0, 1]], EWENS.set_partitions(3))
    refuses(ValueError, "lost their order", goodness_of_fit, Counter("ab"), uniform("ab"), thin=2)
    refuses(ValueError, "nan", goodness_of_fit, [math.nan], Beta(1, 1))
    refuses(TypeError, "symbols", goodness_of_fit, [0], bernoulli(symbols("r")))
