import math
from collections import Counter
from fractions import Fraction

import pytest
from brute import refuses
from scipy import stats

from coalg import *
from coalg.statistics import neutrality

NAMES = ["slatkin", "watterson", "slatkin_upper", "watterson_upper"]


def ewens_given(n, k):
    """The cycle types of the permutations with k cycles."""
    weights = {
        sizes: Fraction(1, math.prod(j**c * math.factorial(c) for j, c in Counter(sizes).items()))
        for sizes in partitions_of(n, k)
        if len(sizes) == k
    }
    return Dist.from_weights(weights)


def squares(sizes):
    return sum(m * m for m in sizes)


@pytest.mark.parametrize(("n", "k"), [(1, 1), (5, 1), (5, 5), (6, 5), (9, 2), (15, 4), (17, 7)])
def test_p_values_are_tails_of_the_listed_law_and_uniform_under_it(n, k):
    law = ewens_given(n, k)
    tests = {sizes: neutrality(sizes) for sizes in law}
    products, sums = law.map(math.prod), law.map(squares)
    for sizes, test in tests.items():
        product, total = math.prod(sizes), squares(sizes)
        assert (test.slatkin_upper, test.watterson) == (products.cdf(product), sums.cdf(total))
        assert (test.slatkin, test.watterson_upper) == (
            1 - products.cdf(product - 1),
            1 - sums.cdf(total - 1),
        )
    for name in NAMES:
        p_values = law.map({sizes: getattr(test, name) for sizes, test in tests.items()}.get)
        assert all(p_values.cdf(p) == p for p in p_values)


def test_thousands_of_genes_with_two_alleles_or_with_nearly_all_different():
    minor = Dist.from_weights({j: Fraction(1, j * (2001 - j)) for j in range(1, 1001)})
    test = neutrality([1971, 30])
    assert (test.slatkin_upper, test.watterson) == (minor.cdf(30), 1 - minor.cdf(29))
    # Three genes more than alleles: the permutations with a 4-cycle, with a 3-cycle and a swap, or 3 swaps.
    n = 20_000
    ways = math.perm(n, 4) // 4, math.perm(n, 5) // 6, math.perm(n, 6) // 48
    assert neutrality([3, 2] + [1] * (n - 5)).slatkin_upper == Fraction(sum(ways[:2]), sum(ways))
    refuses(TooLargeError, "draws=", getattr, neutrality([10**6, 30]), "slatkin")


def test_a_hundred_genes_with_fifteen_alleles_agree_with_simulation():
    counts, draws = [30, 17, 12, 9, 7, 6, 4, 4, 3, 2, 2, 1, 1, 1, 1], 1500
    test, estimate = neutrality(counts), neutrality(counts, draws=draws, rng=1)
    assert "estimated from 1,500 draws" in repr(estimate)
    for name in NAMES:
        hits, chance = int(getattr(estimate, name) * (draws + 1)) - 1, float(getattr(test, name))
        assert stats.binomtest(hits, draws, chance).pvalue > 1e-3
        assert stats.binomtest(hits, draws, chance + 0.1).pvalue < 1e-6


def test_a_sample_past_the_limit_is_sent_to_simulation():
    counts = [300, 100, 50] + [10] * 20 + [1] * 30
    refuses(TooLargeError, "draws=", getattr, neutrality(counts), "slatkin")
    assert "draws=" in repr(neutrality(counts))
    assert neutrality([10] * 50, draws=99, rng=1).slatkin == exact("1/100")
    assert neutrality([10**9]).slatkin == neutrality([1] * 9, draws=3).watterson == 1
