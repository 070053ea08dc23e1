"""Decimals under rare conditions, at the levels 0 and 1, and of laws whose tables are postponed."""

import itertools
from fractions import Fraction as F

import mpmath
import pytest
import sympy
from brute import refuses
from large.test_decimals import check
from mpmath import mpf

from coalg import *

half = exact("1/2")


@pytest.fixture(autouse=True)
def _many_digits():
    with mpmath.workdps(80):
        yield


def check_against(near, weights):
    total = sum(weights.values())
    sums = dict(zip(weights, itertools.accumulate(weights.values()), strict=True))
    for level in (F(1, 1000), F(3, 7), F(999, 1000)):
        reached = (k for k, x in sums.items() if x * level.denominator >= total * level.numerator)
        assert near.quantile(level) == next(reached)
    likely = near.to_dict()
    for k in list(likely)[:: 1 + len(likely) // 5]:
        check(likely[k], weights[k] / total, 9)
        check(near.cdf(k), sums[k] / total, 9)
    assert sum(weights[k] for k in likely) > total * (1 - mpf(10) ** -9)


def of_poisson(rate, counts):
    return {k: rate**k / mpmath.factorial(k) for k in counts}


@pytest.mark.parametrize("rate", [sympy.sqrt(2), 100 * sympy.pi, sympy.log(2) / 10**400])
def test_an_irrational_rate(rate):
    check_against(poisson(exact(rate)).approximate(), of_poisson(mpf(rate.evalf(80)), range(900)))


def test_a_condition_far_from_the_bulk():
    late = poisson(3).approximate().given(lambda k: k > 10**5)
    check_against(late, of_poisson(mpf(3), range(10**5 + 1, 10**5 + 20)))
    apart = binomial(10**5)(half).approximate().given(lambda k: k <= 20_000 or k > 80_000)
    counts = [*range(19_900, 20_001), *range(80_001, 80_100)]
    check_against(apart, {k: mpmath.binomial(10**5, k) for k in counts})
    assert (late.quantile(0), apart.quantile(0), apart.quantile(1)) == (10**5 + 1, 0, 10**5)
    nothing = binomial(10**5)(half).approximate().given(lambda k: k > 10**5)
    refuses(ZeroDivisionError, "probability is 0", nothing.median)


def test_a_heavy_tail_that_a_condition_cuts_off():
    early = gem(alpha=half, theta=1).mean().approximate().given(lambda k: 5 < k < 3000)
    weights = {k: 1 / mpf((k + 3) * (k + 4)) for k in range(6, 3000)}
    check_against(early, weights)
    check(
        early.expect(lambda k: k % 7), sum(k % 7 * p for k, p in weights.items()) / sum(weights.values()), 9
    )
    assert [early.map(lambda k: 2 * k).quantile(level) for level in (0, 1)] == [12, 5998]
    assert early.map(lambda k: -k).quantile(0) == -2999


def test_the_least_and_greatest_outcomes():
    still = OrderedCRP(alpha=half, theta=1).updown((2, 1), level=0).customers().approximate()
    assert (still.quantile(0), still.quantile(1), Beta(2, 3).approximate().quantile(1)) == (3, 3, 1)
    refuses(UndecidedError, "greatest outcome", poisson(2).approximate().quantile, 1)
    sevens = binomial(10**4)(half).approximate().given(lambda k: k % 7 == 3)
    assert (sevens.quantile(0), sevens.quantile(1)) == (3, 9999)
    assert CRP(theta=1).tables(10**4).approximate().given(lambda k: k < 5000).quantile(1) == 4999
    assert binomial(10**4)(half).approximate().given({-5, 3, 10**5}).quantile(0) == 3
    gaps = stick_break(Stream(lambda k: 0 if k % 2 else half)).approximate()
    assert gaps.given(range(3, 10)).quantile(0) == 4


def test_refusals_name_their_cause():
    law = gem(alpha="2/3", theta=1).mean()
    late = law.approximate().given(lambda k: k >= 10**9)
    refuses(UndecidedError, "cannot be told from the level", late.quantile, law.breaks[10**9])
    refuses(UndecidedError, "too rare", poisson(3).approximate().given(lambda k: len(str(k)) > 5).median)


def test_a_test_of_type_that_shows_only_far_out():
    def is_late(k):
        return isinstance(k, int) and k > 25

    check(geometric(half).approximate().prob(is_late), F(1, 2**26), 9)
    refuses(UndecidedError, "different values", geometric(half).prob, is_late)
    heavy = gem(alpha=half, theta=1).mean().approximate()
    refuses(UndecidedError, "known only", heavy.prob, lambda k: isinstance(k, int) and k > 10**9)


def test_steps_of_a_heavy_tail():
    near = gem(alpha=half, theta=1).mean().approximate()
    check(near.expect(lambda k: -5 if k >= 10**9 else 0), F(-15, 10**9 + 3), 9)
    ended = stick_break(Stream(lambda k: 1 / exact((2 * k - 31) ** 2))).approximate()
    check(ended.prob(lambda k: k > 9), ended.law.remainder(10), 9)


def test_a_heavy_tail_is_not_mixed_to_its_end():
    rows = []

    def thinned(k):
        rows.append(k)
        return poisson(k)

    with limits(outcomes=100_000):
        assert gem(alpha=half, theta=1).mean().approximate(3).bind(thinned).quantile("1/4") == 0
    assert len(rows) < 2000


def test_laws_with_a_postponed_table():
    mixed = (binomial(10**5) >> Dist({F(1, 3): "1/4", F(1, 2): "3/4"})).approximate()
    low, high = (binomial(10**5)(p).approximate() for p in ("1/3", half))
    ways = mpmath.binomial(10**5, 33_333)
    check(mixed[33_333], ways * (mpf(2) ** 66_667 / mpf(3) ** 10**5 + 3 / mpf(2) ** 10**5) / 4, 9)
    expected = [0, low.median(), high.quantile("1/3"), 10**5]
    assert [mixed.quantile(level) for level in (0, "1/8", half, 1)] == expected
    generation = GaltonWatson(Dist({0: "1/4", 1: "1/4", 2: half})).generation(30)
    check(generation.approximate().mean(), F(5, 4) ** 30, 9)
