"""The decimals of long sums and of generations, against tables of fractions."""

import math
import random
from collections import defaultdict
from fractions import Fraction as F
from itertools import accumulate

import pytest

from coalg import Dist, GaltonWatson, TooLargeError, binomial, limits, uniform
from coalg.decimals.routes import ball_of
from coalg.decimals.sums import Totals
from coalg.exact.balls import precision
from coalg.exact.rational import Rational

DIE = uniform(range(1, 7))


def added(first, second):
    found = defaultdict(F)
    for x, p in first.items():
        for y, q in second.items():
            found[x + y] += p * q
    return found


def copies(law, n):
    found = {0: F(1)}
    for _ in range(n):
        found = added(found, law)
    return found


def random_law(rng, outcomes):
    weights = {k: rng.choice([1, 2, 5, 1000]) for k in rng.sample(outcomes, 3)}
    return {k: F(w, sum(weights.values())) for k, w in weights.items()}


def encloses(route, table, depth):
    """Whether the listed chances are lower bounds, and what is lost covers the rest and is small."""
    with precision(400):
        chances, lost = route.enclosure(10, depth)
        gaps = [ball_of(Rational(table.get(k, 0))) - chances.get(k, 0) for k in {*table, *chances}]
        return not any(gap < 0 for gap in gaps) and not sum(gaps) > lost and lost * 2**depth < 1


@pytest.mark.parametrize("seed", range(6))
def test_a_sum_has_the_digits_of_its_table(seed):
    rng = random.Random(seed)
    one, other, n = random_law(rng, range(-4, 5)), random_law(rng, range(0, 12, 2)), rng.randrange(25, 45)
    with limits(outcomes=200):
        law = Dist(one).iid_sum(n).convolve(Dist(other).iid_sum(7))
    table, rough = added(copies(one, n), copies(other, 7)), law.approximate(12)
    assert isinstance(rough.route, Totals)
    assert encloses(rough.route, table, 20)
    assert not encloses(rough.route, added(copies(one, n + 1), copies(other, 7)), 20)
    cdf = dict(zip(sorted(table), accumulate(table[k] for k in sorted(table)), strict=True))
    for level in (0, F(1, 1000), F(3, 7), F(99, 100), 1):
        assert rough.quantile(level) == (k := min(k for k in cdf if cdf[k] >= level))
        assert float(rough.cdf(k)) == pytest.approx(cdf[k], rel=1e-12, abs=1e-24)
        assert float(rough[k]) == pytest.approx(table[k], rel=1e-12, abs=1e-24)


@pytest.mark.parametrize("seed", range(4))
def test_a_generation_is_enclosed(seed):
    children, table = random_law(random.Random(seed), range(4)), {1: F(1)}
    for _ in range(4):
        parents, table = table, defaultdict(F)
        for m, p in parents.items():
            for k, q in copies(children, m).items():
                table[k] += p * q
    with limits(outcomes=100):
        law = GaltonWatson(Dist(children)).generation(4)
    route = law.approximate().route
    assert isinstance(route, Totals)
    assert encloses(route, table, 15)
    assert not encloses(route, parents, 15)


def test_real_sizes():
    hits = binomial(10**5)("1/3")
    whole, halves = binomial(2 * 10**5)("1/3").approximate(), hits.convolve(hits).approximate()
    assert float(halves.cdf(66_000)) == pytest.approx(float(whole.cdf(66_000)), rel=2e-9)
    peak = 1 / math.sqrt(2 * math.pi * 10**6 * 35 / 12)  # the local limit theorem
    assert float(DIE.iid_sum(10**6).approximate()[3_500_000]) == pytest.approx(peak, rel=1e-6)
    extinct = 0.0
    for _ in range(60):
        extinct = (1 + extinct + extinct**2) / 3
    late = GaltonWatson(uniform(range(3))).generation(60).approximate()
    assert float(late[0]) == pytest.approx(extinct, rel=1e-9)


def test_a_refusal_names_the_decimals_and_they_have_a_limit():
    with pytest.raises(TooLargeError, match="approximate"):
        DIE.iid_sum(10**6).median()
    with pytest.raises(TooLargeError, match="likely outcomes"):
        DIE.iid_sum(10**12).approximate().median()
