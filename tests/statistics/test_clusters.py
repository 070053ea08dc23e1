import math
import random
from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from brute import refuses
from sampling.fit import FITS, REJECTS, chi_square, mean_test

from coalg import *
from coalg.sampling import sample
from coalg.statistics import cluster_posterior

EWENS = CRP(theta=1)
PRIORS = [CRP(alpha="1/2", theta="-1/4"), CRP(alpha=-2, theta=6), Gnedin(gamma="1/3")]


@cache
def arbitrary(cluster):
    """Evidence with no structure, which is sometimes 0."""
    pick = random.Random(repr(cluster))
    return Rational(pick.randrange(len(cluster) == 1, 9), pick.randrange(1, 7))


def by_bayes(prior, n, evidence):
    return prior.set_partitions(n).given(lambda blocks: product_of(blocks, evidence))


def shared(i, j):
    return lambda blocks: any(i in block and j in block for block in blocks)


@pytest.mark.parametrize("n", [1, 2, 6])
@pytest.mark.parametrize("prior", PRIORS, ids=repr)
def test_the_posterior_is_the_prior_given_the_evidence(prior, n):
    truth, posterior = by_bayes(prior, n, arbitrary), cluster_posterior(prior, range(n), arbitrary)
    assert posterior.map(lambda blocks: blocks) == truth
    assert posterior.tables() == truth.map(len)
    assert posterior.expect(len) == truth.expect(len)
    assert posterior.marginal_likelihood == prior.set_partitions(n).expect(lambda x: product_of(x, arbitrary))
    assert posterior.mode() in truth.modes()
    pairs = [[truth.prob(shared(i, j)) for j in range(n)] for i in range(n)]
    assert [[posterior.together(i, j) for j in range(n)] for i in range(n)] == pairs
    assert posterior.co_clustering() == pytest.approx(np.array(pairs, float), abs=1e-12)


def test_the_compiled_loops_agree_with_plain_fractions():
    @cache
    def evidence(cluster):
        return arbitrary(cluster) * (10**15 + sum(cluster))  # long enough to need several rounds of primes

    with without_shortcuts():
        plain = cluster_posterior(PRIORS[0], range(11), evidence)
        tables, pair = plain.tables(), plain.together(3, 10)
    fast = cluster_posterior(PRIORS[0], range(11), evidence)
    assert (fast.tables(), fast.together(3, 10)) == (tables, pair)
    rough = fast.approximate()
    assert all(rough.tables()[k].ball(200).overlaps((p + Real("0")).ball(200)) for k, p in tables.items())
    assert str(rough.together(3, 10)) == str((pair + Real("0")).to_digits(9))
    assert fast.co_clustering()[10, 3] == pytest.approx(float(pair), rel=1e-11)


def test_evidence_that_ignores_the_clusters_leaves_the_prior():
    prior, n = CRP(alpha="1/3", theta=2), 14
    posterior = cluster_posterior(prior, range(2, n + 2), math.prod)
    assert posterior.tables() == prior.tables(n)
    assert posterior.together(4, 9) == prior.eppf([2])
    assert posterior.co_clustering()[np.triu_indices(n, 1)] == pytest.approx(float(prior.eppf([2])))
    assert prior.eppf(map(len, posterior.mode())) == max(map(prior.eppf, partitions_of(n)))
    assert mean_test([*map(len, sample(posterior, 1000, rng=1))], prior.expected_tables(n)) > FITS


@pytest.mark.parametrize("scale", [1, 3000])
def test_log_evidence_keeps_its_digits_far_outside_the_range_of_floats(scale):
    def bits(cluster):
        return -random.Random(repr(cluster)).randrange(5 * scale)

    truth = by_bayes(EWENS, 6, lambda cluster: exact(2) ** bits(cluster))
    posterior = cluster_posterior(EWENS, range(6), lambda cluster: bits(cluster) * math.log(2), log=True)
    assert posterior.mode() in truth.modes()
    answers = [(posterior.tables()[k], p) for k, p in truth.map(len).items()]
    answers += [(posterior.together(i, j), truth.prob(shared(i, j))) for i, j in combinations(range(3), 2)]
    answers += [(posterior[x], truth[x]) for x in list(truth)[:5]]
    for found, wanted in answers:
        assert found.ball(200).contains((wanted + Real("0")).ball(400))
        assert found.ball(200).rel_accuracy_bits() > 22


def test_decimal_tables_have_the_questions_of_a_law():
    truth = by_bayes(EWENS, 5, arbitrary).map(len)
    for convert in (lambda p: float(p) or 0, lambda p: p + Real("0")):
        tables = cluster_posterior(EWENS, range(5), lambda c, f=convert: f(arbitrary(c))).tables()
        assert [float(tables.mean()), float(tables.variance())] == pytest.approx(
            [truth.mean(), truth.variance()]
        )
        assert tables.quantile("90%") == truth.quantile("90%")
        assert chi_square(sample(tables, 1000, rng=1), truth) > FITS


def test_the_mode_is_exact_where_floats_see_a_tie():
    for winner in [(0, 1), (0, 2), (1, 2)]:

        def evidence(cluster, winner=winner):
            return (len(cluster) == 2) * (10**30 + (cluster == winner)) or 1

        assert winner in cluster_posterior(EWENS, range(3), evidence).mode()


def test_samples_have_the_posterior_law():
    draws = sample(cluster_posterior(PRIORS[0], range(5), arbitrary), 4000, rng=1)
    assert chi_square(draws, by_bayes(PRIORS[0], 5, arbitrary)) > FITS
    assert chi_square(draws, by_bayes(EWENS, 5, arbitrary)) < REJECTS
    assert sample(cluster_posterior(EWENS, [1], sum), 0) == []


def test_symbols_stay_symbols():
    a, t, r = symbols("a t r")
    prior = CRP(alpha=a, theta=t)
    posterior = cluster_posterior(prior, range(3), lambda cluster: r + sum(cluster))
    assert posterior.tables() == by_bayes(prior, 3, lambda cluster: r + sum(cluster)).map(len)
    with pytest.raises(CoalgError):
        posterior.mode()


def test_the_rows_of_a_table_are_its_data():
    frame = pd.DataFrame({"x": [1, 2, 3], "y": [4, 5, 6]})
    posterior = cluster_posterior(EWENS, frame, lambda rows: np.sum(rows))
    assert posterior.tables() == cluster_posterior(EWENS, [5, 7, 9], sum).tables()


def test_refusals():
    def unread(cluster):
        raise AssertionError

    refuses(TooLargeError, "21 points", cluster_posterior, EWENS, range(21), unread)
    refuses(ValueError, "at least one", cluster_posterior, EWENS, [], unread)
    late = Gibbs(alpha=0, weights=lambda n, k: 1 / factorial(min(n, 6)))
    refuses(ValueError, "fails at n = 6", cluster_posterior, late, range(7), unread)
    for value, words in [(-1, "0 or more"), (-1.5, "log=True"), (math.nan, "finite"), (0.0, "log=True")]:
        refuses(ValueError, words, cluster_posterior, EWENS, [1], lambda _, x=value: x)
    refuses(ValueError, "finite or -inf", cluster_posterior, EWENS, [1], lambda _: math.nan, log=True)
    refuses(TypeError, "must be a number", cluster_posterior, EWENS, [1], lambda _: None)
    for nothing, log in [(0, False), (-math.inf, True)]:
        impossible = cluster_posterior(EWENS, [1, 2], lambda _, x=nothing: x, log=log)
        for question in (impossible.tables, impossible.mode, impossible.co_clustering):
            refuses(ZeroDivisionError, "impossible", question)
    huge = cluster_posterior(EWENS, [1, 2], lambda cluster: -1e18 * (len(cluster) - 1), log=True)
    refuses(UndecidedError, "return -inf", huge.together, 0, 1)
    refuses(ValueError, "0 to 1, not 2", cluster_posterior(EWENS, [1, 2], sum).together, 0, 2)
    endless = cluster_posterior(EWENS, [2**i for i in range(11)], lambda c: Rational(1, 10**9 + sum(c)))
    with limits(bytes=10**6):
        refuses(TooLargeError, "approximate", endless.tables)
        assert endless.approximate().tables().quantile("1/2") == 1
