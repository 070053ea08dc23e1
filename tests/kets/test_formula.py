"""Laws by formula, and the sets that they range over."""

import itertools
import math
import pickle
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction as F

import pytest
from brute import refuses
from sympy.utilities.iterables import multiset_partitions

from coalg import *


def beta_binomial(n, a, b):
    def chance(k):
        return choose(n, k) * rising(a, k) * rising(b, n - k) / rising(a + b, n)

    return Dist.from_formula(chance, range(n + 1))


def test_a_users_law():
    a, b = symbols("a b")
    assert beta_binomial(2, 1, 2).to_dict() == {0: F(1, 2), 1: F(1, 3), 2: F(1, 6)}
    assert (beta_binomial(2, 1, 2)[5], beta_binomial(1, a, b)[1]) == (0, a / (a + b))
    assert beta_binomial(4, a, b) == binomial(4) >> Beta(a, b)
    assert pickle.loads(pickle.dumps(beta_binomial(300, 1, 1))) == uniform(range(301))
    assert beta_binomial(10**4, 1, 1)[1234] == F(1, 10001)


def test_one_outcome_needs_no_table():
    asked = []

    def chance(k):
        asked.append(k)
        return F(1, 10**12)

    # The formula keeps its own copy of a list, so the calls are counted through a bound method.
    law = Dist.from_formula(lambda k, note=chance: note(k), range(10**12), check=False)
    assert (law[5], law[-1], law["a"], law.prob({1, 2}), asked) == (
        F(1, 10**12),
        0,
        0,
        F(2, 10**12),
        [5, 1, 2],
    )


@pytest.mark.parametrize(
    "outcomes", [range(3), range(1000), range(10**9), [str(i) for i in range(1000)]], ids=len
)
def test_a_formula_that_is_no_law_is_refused(outcomes):
    refuses(ValueError, "add up to", lambda: Dist.from_formula(lambda _: "1/2", outcomes)[outcomes[0]])


def test_it_is_refused_each_time_and_in_each_thread(busy_threads):
    wrong = Dist.from_formula(lambda k: F(math.comb(300, k), 2**299), range(301))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda k: refuses(ValueError, "add up to 2", wrong.__getitem__, k), range(8)))
    refuses(ValueError, "0 or more", Dist.from_formula, lambda k: 2 - 3 * k, range(2))


def test_a_loops_later_turns_do_not_reach_a_formula():
    laws = [Dist.from_formula(lambda k: int(k == n), range(500)) for n in range(3)]  # noqa: B023
    assert laws == [dirac(0), dirac(1), dirac(2)]


def test_none_and_decimals_are_outcomes():
    law = Dist.from_formula(lambda x: "1/4" if x is None else "3/4", [None, 0.1], check=False)
    assert (law[None], law[F(1, 10)], law[0]) == (F(1, 4), F(3, 4), 0)


@pytest.mark.parametrize("n", range(7))
def test_the_sets_are_what_brute_force_lists(n):
    rows = [
        row for k in range(n + 1) for row in itertools.product(range(1, n + 1), repeat=k) if sum(row) == n
    ]
    blocks = [tuple(map(tuple, p)) for p in multiset_partitions(list(range(n)))] if n else [()]
    bags = {Multiset.of(row) for row in itertools.product("abc", repeat=n)}
    shapes = {tuple(sorted(row, reverse=True)) for row in rows}
    for members, expected in [
        (compositions_of(n), rows),
        (partitions_of(n), shapes),
        (set_partitions_of(n), blocks),
        (multisets_of("abc", n), bags),
        *[(partitions_of(n, most), [p for p in shapes if len(p) <= most]) for most in range(4)],
        *[(set_partitions_of(n, most), [p for p in blocks if len(p) <= most]) for most in range(4)],
        (multisets_of("abc", n, most=[1, 2, 2]), [b for b in bags if b <= Multiset.of("abbcc")]),
    ]:
        assert Counter(members) == Counter(pickle.loads(pickle.dumps(members))) == Counter(expected)
        assert len(members) == len(expected)
        for x in [*rows, *blocks, *bags, (n + 1,), "a", Multiset({"d": n + 1})]:
            assert (x in members) == (x in expected)


def test_the_sets_are_sized_without_being_listed():
    draws, shapes = multisets_of("abc", 100), partitions_of(100)
    assert (len(draws), len(shapes)) == (math.comb(102, 2), 190569292)
    assert (Multiset("99|a> + 1|c>") in draws, (60, 40) in shapes, (40, 60) in shapes) == (True, True, False)
    assert length(compositions_of(100)) == 2**99
    refuses(OverflowError, "length()", len, compositions_of(100))


def test_a_product_law_counts_the_cycles_of_permutations():
    def cycles(row):
        orbits = {frozenset(itertools.accumulate(row, lambda j, _: row[j], initial=i)) for i in row}
        return tuple(sorted(map(len, orbits), reverse=True))

    law = product_law(partitions_of(5), lambda j, c: 1 / (j**c * factorial(c)))
    assert law == uniform(map(cycles, itertools.permutations(range(5))))
    refuses(ValueError, "add up to 1", product_law, partitions_of(5), lambda j, c: 1 / factorial(c))


@pytest.mark.parametrize("n", [4, 2003, 10**4])
def test_a_quotient_of_the_outcome_is_not_rounded(n):
    triangle = Dist.from_formula(lambda k: 2 * k / (n * (n + 1)), up_to(n, start=1))
    assert triangle[3] == Rational(6, n * (n + 1))
    assert triangle.mean() == Rational(2 * n + 1, 3)


def test_a_formula_in_floats_is_still_scaled():
    whole = sum(k / 7 * 2.0 ** (k / 3) for k in range(8))
    law = Dist.from_formula(lambda k: k / 7 * 2.0 ** (k / 3) / whole, range(8))
    assert sum(law.values()) == 1
    assert float(law[7]) == pytest.approx(2 ** (7 / 3) / whole, rel=1e-14)
