"""`sum` of many kets, whose additions are put off."""

import math
import pickle
import random
from collections import Counter
from fractions import Fraction as F
from itertools import accumulate

import pytest

from coalg import Dist, Measure, Multiset, dirac, flrn, symbols


def texts():
    rng = random.Random(3)
    return [[rng.randrange(900) for _ in range(rng.randrange(4))] for _ in range(1500)]


def test_every_running_sum_of_multisets_keeps_its_own_counts():
    words = texts()
    sums = list(accumulate(map(Multiset.of, words)))
    for i in (1499, 700, 701, 1100, 3):
        assert dict(sums[i]) == Counter(x for text in words[: i + 1] for x in text)
        assert type(sums[i]) is Multiset


@pytest.mark.parametrize(
    "read", [hash, repr, len, flrn, pickle.dumps, lambda x: x[5], lambda x: x + x, lambda x: x - x, bool]
)
def test_any_first_read_sees_the_whole_sum(read):
    items = [*range(300), 5]
    assert read(sum(Multiset.of([x]) for x in items)) == read(Multiset.of(items))


def test_scaled_kets_add_up_to_a_dist_just_at_size_1():
    outcomes = [x for text in texts() for x in text]
    n = len(outcomes)
    sums = list(accumulate(F(1, n) * dirac(x) for x in [*outcomes, "extra"]))
    assert [type(x) for x in sums] == [Measure] * (n - 1) + [Dist, Measure]
    for i in (n - 1, n - 2, n // 2, n // 2 + 1):
        assert dict(sums[i]) == {x: F(k, n) for x, k in Counter(outcomes[: i + 1]).items()}
    assert sums[n // 3].size == F(n // 3 + 1, n)


def test_long_sums_take_rounded_factors_and_symbols():
    roots = [math.sqrt(k + 2) for k in range(400)]
    assert type(sum(x / math.fsum(roots) * dirac(k) for k, x in enumerate(roots))) is Dist
    r = symbols("r")
    law = sum(F(1, 800) * dirac(k) for k in range(400)) + r / 2 * dirac(0) + (1 - r) / 2 * dirac("z")
    assert (type(law), law[0], law[7]) == (Dist, r / 2 + F(1, 800), F(1, 800))
