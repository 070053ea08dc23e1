"""Laws that are sampled without a table: against the table where there is one, and known marginals beyond."""

import math
from fractions import Fraction

import numpy as np
import pytest
from sampling.fit import FITS, REJECTS, chi_square, kolmogorov, mean_test
from scipy import stats

from coalg import *
from coalg.defining import Prior
from coalg.sampling import draws, sample

URN = Multiset("3|a> + 5|b> + 1|c>")
HALF = CRP(alpha="1/2", theta=1)
# Gnedin's model with gamma = 1/2, which no restaurant's rule gives.
GNEDIN = Gibbs(
    alpha=-1,
    weights=lambda n, k: (
        factorial(k - 1)
        * rising("1/2", k - 1)
        * rising("1/2", n - k)
        / (factorial(n - 1) * rising("3/2", n - 1))
    ),
)


def cycles(n):
    return product_law(partitions_of(n), lambda j, c: 1 / (j**c * factorial(c)), check=False)


def bose_einstein(colours, n, front=1):
    front = front / choose(n + colours - 1, n)
    return product_law(multisets_of(range(colours), n), lambda x, k: 1, front, check=False)


@pytest.mark.parametrize(
    ("law", "wrong"),
    [
        (binomial(9)("1/3"), binomial(9)("2/5")),
        (binomial(9)("5/7"), binomial(9)("2/7")),
        (multinomial(4)(flrn(URN)), polya(4)(URN)),
        (polya(4)({"a": "1/2", "b": 2, "c": 0}), multinomial(4)("1/5|a> + 4/5|b>")),
        (hypergeometric(4)(URN), multinomial(4)(flrn(URN))),
        (HALF.partitions(6), CRP(theta=1).partitions(6)),
        (HALF.set_partitions(4), CRP(theta=1).set_partitions(4)),
        (CRP(alpha=-1, theta=3).set_partitions(4), CRP(alpha=-1, theta=4).set_partitions(4)),
        (GNEDIN.partitions(6), HALF.partitions(6)),
        (GNEDIN.set_partitions(5), HALF.set_partitions(5)),
        (
            OrderedCRP(alpha="1/4", theta=2).compositions(4),
            OrderedCRP(alpha="1/2", theta="1/2").compositions(4),
        ),
        (cycles(7), HALF.partitions(7)),
        (
            product_law(partitions_of(6, 2), lambda j, c: 1 / factorial(c), lambda k: factorial(k) / 6),
            uniform(partitions_of(6, 2)),
        ),
        (bose_einstein(3, 4), multinomial(4)(uniform(range(3)))),
        (
            product_law(multisets_of("abc", 4, most=[3, 5, 1]), lambda x, k: choose(URN[x], k), "1/126"),
            polya(4)(URN),
        ),
    ],
)
def test_each_direct_sampler_has_the_law_of_the_table(law, wrong, monkeypatch):
    monkeypatch.setattr(draws, "EAGER", 0)
    drawn = draws._without_table(law)(2500, np.random.default_rng(1))
    assert {type(x) for x in drawn} == {type(x) for x in law}
    assert chi_square(drawn, law) > FITS
    assert chi_square(drawn, wrong) < REJECTS


@pytest.mark.parametrize(
    ("law", "statistic", "marginal"),
    [
        (multinomial(1000)(uniform(range(50))), lambda x: x[7], stats.binom(1000, 0.02).pmf),
        (polya(40)(dict.fromkeys(range(30), 1)), lambda x: x[0], stats.betabinom(40, 1, 29).pmf),
        (hypergeometric(90)(dict.fromkeys(range(30), 9)), lambda x: x[3], stats.hypergeom(270, 9, 90).pmf),
        (
            hypergeometric(10**15)({"a": 2 * 10**15, "b": 6, "c": 10**15}),
            lambda x: x["b"],
            stats.binom(6, 1 / 3).pmf,
        ),
        (
            hypergeometric(4 * 10**12)({"a": 3 * 10**12, "b": 10**12, "c": 300}),
            lambda x: 3 * 10**12 - x["a"] - 190,
            lambda k: stats.binom(300, 0.75).pmf(k + 190),
        ),
        (binomial(10**15)("3e-15"), lambda k: k, stats.poisson(3).pmf),
        (binomial(10**15)(1 - Fraction(3, 10**15)), lambda k: 10**15 - k, stats.poisson(3).pmf),
        (
            CRP(theta=1).set_partitions(200),
            lambda x: len(x[0]) // 10,
            lambda k: (9 if k == 0 else 10) / 200 * (k < 20),
        ),
        (CRP(theta=1).partitions(10**9), lambda x: x.count(1), stats.poisson(1).pmf),
        (cycles(80), lambda x: x.count(1), stats.poisson(1).pmf),
        (bose_einstein(30, 40), lambda x: x[0], stats.betabinom(40, 1, 29).pmf),
        (negative_binomial(10**12, 1 - Fraction(3, 10**12)), lambda k: k, stats.poisson(3).pmf),
        (negative_binomial(3, "2/5"), lambda k: k, stats.nbinom(3, 0.4).pmf),
    ],
)
def test_a_law_too_large_to_list(law, statistic, marginal):
    with limits(outcomes=5000):
        seen = list(map(statistic, sample(law, 1000, rng=1)))
    assert chi_square(seen, {k: marginal(k) for k in range(60)}) > FITS
    assert chi_square(seen, {k + 2: marginal(k) for k in range(60)}) < REJECTS


def test_a_draw_is_an_outcome_and_does_not_depend_on_what_was_asked_before():
    for law in HALF.set_partitions(7), OrderedCRP(alpha="1/2", theta=1).compositions(10), polya(25)(URN):
        first = sample(law, 5, rng=1)
        assert all(dict(law.items())[x] > 0 for x in first)
        assert sample(law, 5, rng=1) == first
        assert sample(law, 0) == []


def test_what_cannot_be_sampled_is_refused():
    p = symbols("p")
    for law in binomial(1000)(p), multinomial(300)(bernoulli(p)), CRP(theta=p).partitions(50):
        with pytest.raises(InvalidTypeError, match="symbol"):
            sample(law)
    with pytest.raises(InvalidValueError, match="add up to 1"):
        sample(bose_einstein(30, 40, front=2))
    for law, size in (HALF.set_partitions(10**4), 10**6), (cycles(3000), 1):
        with pytest.raises(TooLargeError, match="events"):
            sample(law, size)


class Die(Distribution):
    def expect(self, f=None):
        return uniform(range(1, 7)).expect(f)


def test_a_law_of_ones_own_is_sampled_by_its_draws():
    class Thrown(Die):
        def draws(self, count, random):
            return random.integers(1, 7, count).tolist()

    class Short(Die):
        def draws(self, count, random):
            return [1]

    assert sample(Thrown(), 9, rng=4) == np.random.default_rng(4).integers(1, 7, 9).tolist()
    assert sample(Thrown(), rng=4) == sample(Thrown(), 9, rng=4)[0]
    with pytest.raises(InvalidTypeError, match=r"draws\(count, random\)"):
        sample(Die())
    with pytest.raises(InvalidValueError, match="list of 2"):
        sample(Short(), 2)


def test_tuples_of_priors_and_a_prior_of_ones_own():
    class Gap(Prior):
        def simplices(self):
            return [[exact(1), exact(1)], [exact(1), exact(1)]]

        def value_at(self, points):
            return points[0][0] - points[1][0]

    assert kolmogorov(list(map(float, sample(Gap(), 500, rng=1))), stats.triang(0.5, -1, 2)) > FITS
    pairs = sample(Beta(1, 3) @ Dirichlet([2, 1, 1]), 1000, rng=1)
    assert kolmogorov([x for x, _ in pairs], stats.beta(1, 3)) > FITS
    assert mean_test([x * row[0] for x, row in pairs], 1 / 8) > FITS
    assert math.isclose(pairs[0][1].sum(), 1)


def test_a_network_is_a_law():
    net = Network(rain=bernoulli("1/5"), wet=lambda rain: bernoulli("9/10" if rain else "1/10")).given(wet=1)
    assert chi_square([x["rain"] for x in sample(net, 1000, rng=1)], {0: 4 / 13, 1: 9 / 13}) > FITS
