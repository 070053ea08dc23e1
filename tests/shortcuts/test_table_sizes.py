"""The restaurants' laws that answer without a fold or a table, against their definitions."""

import contextlib
import pickle
from fractions import Fraction as F
from itertools import combinations
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coalg import *
from coalg.kets.dist import formula_of
from coalg.models.partitions.gibbs import stirling_numbers
from coalg.shortcuts import stirling

RESTAURANTS = [
    CRP(theta=1),
    CRP(theta="7/3"),
    CRP(alpha="1/2", theta=0),
    CRP(alpha="2/3", theta="-1/5"),
    CRP(alpha="0.371", theta="12.3"),
    CRP(alpha=-1, theta=2),
    CRP(alpha="-2/3", theta="10/3"),
    CRP(alpha=-3, theta=300),
]
PRIORS = [
    *RESTAURANTS,
    Gnedin(gamma="1/3"),
    FiniteMixture(components={1: "1/4", 3: "1/4", 6: "1/2"}, gamma="3/2"),
    Gibbs(alpha="1/3", weights=CRP(alpha="1/3", theta=2).V),
    Gibbs(alpha=0, weights=lambda n, k: (CRP(theta=1).V(n, k) + CRP(theta=5).V(n, k)) / 2),
    Gibbs(alpha=0, weights=lambda n, k: int(n == k)),
]


def check_every_stretch(law, expected):
    if formula := formula_of(law):
        stretches = formula.stretches
        for low, high in combinations(range(stretches.span.start, stretches.span.stop + 1), 2):
            assert stretches.alone(range(low, high)) == expected.prob(range(low, high))
    assert law.mean() == expected.mean()
    assert [law.cdf(x) for x in range(-1, 17)] == [expected.cdf(x) for x in range(-1, 17)]
    assert law == expected


@pytest.mark.parametrize("prior", PRIORS)
@pytest.mark.parametrize("n", [13, 14])
def test_table_sizes_are_those_of_the_listed_partitions(prior, n):
    with without_shortcuts():
        listed = Dist(dict(prior.partitions(n)))
    check_every_stretch(prior.largest_table(n), listed.map(max))
    for j in (1, 2, 5, n, n + 1):
        check_every_stretch(prior.tables_of_size(n, j), listed.map(lambda sizes, j=j: sizes.count(j)))
    means = {j: listed.expect(lambda sizes, j=j: sizes.count(j)) for j in range(1, n + 1)}
    assert prior.spectrum(n) == means
    assert prior.expected_tables(n) == listed.expect(len)


@pytest.mark.parametrize("prior", PRIORS)
def test_table_sizes_are_those_of_a_fold(prior):
    law = prior.partitions(45)
    assert prior.largest_table(45) == law.highest_sum(1)
    for j in (1, 22):
        expected = law.fold(lambda found, size, count, j=j: count if size == j else found, 0)
        assert prior.tables_of_size(45, j) == expected
        assert prior.spectrum(45, most=j)[j] == expected.mean()


def test_weights_that_fail_late_give_no_law_of_table_sizes():
    prior = Gibbs(alpha=0, weights=lambda n, k: 1 / factorial(min(n, 13)))
    for ask in (lambda: prior.largest_table(14), lambda: prior.tables_of_size(14, 1)):
        with pytest.raises(ValueError, match="add up to"):
            ask()


def test_the_cycles_of_a_long_permutation():
    ewens, n = CRP(theta=1), 3000
    longest, fixed = ewens.largest_table(n), ewens.tables_of_size(n, 1)
    assert longest[2000] == F(1, 2000)
    assert longest.cdf(1600) == 1 - sum(F(1, j) for j in range(1601, n + 1))
    assert longest[1] == 1 / factorial(n)
    assert fixed[n - 3] == 2 * choose(n, 3) / factorial(n)
    assert fixed.mean() == 1
    assert pickle.loads(pickle.dumps(longest))[2000] == F(1, 2000)
    assert not any(formula_of(law).stretches.built for law in (longest, fixed))
    assert ewens.spectrum(10**12, most=2) == {1: 1, 2: F(1, 2)}
    assert CRP(alpha=-1, theta=2).expected_tables(10**12) == 2 - F(2, 10**12 + 1)
    with pytest.raises(TooLargeError):
        ewens.largest_table(10**6).mean()


@given(st.integers(1, 24), st.integers(1, 30), st.integers(1, 9), st.integers(-12, 8), st.data())
def test_a_sum_of_stirling_numbers_from_either_end(n, stay, unit, discount, data):
    low = data.draw(st.integers(0, n))
    factors = data.draw(st.lists(st.integers(1, 50), min_size=1, max_size=n + 1 - low))
    row = stirling_numbers(n, stay, discount, n, unit)
    for route in (stirling._from_the_bottom, stirling._from_the_top):
        assert route(n, stay, unit, discount, low, factors) == sum(map(int.__mul__, factors, row[low:]))


@pytest.mark.parametrize(("n", "most"), [(1, 1), (2, 2), (70, 70), (71, 40), (64, 0), (90, 3)])
def test_long_numbers_go_in_blocks_and_slices(n, most):
    with mock.patch.object(stirling, "_SLICE", 1):
        assert stirling.stirling_row(n, 2, 3, 0, most) == stirling_numbers(n, 2, 0, most, 3)
        assert stirling.shifted_down([3**200 * int(choose(n, k)) for k in range(n + 1)]) == [0] * n + [3**200]


@pytest.mark.parametrize("prior", [*RESTAURANTS, *PRIORS[8:10]])
def test_stretches_of_the_number_of_tables(prior):
    for make in (lambda: prior.tables(210), lambda: prior.new_tables([9], 205)):
        table = Dist(dict(make()))
        for k in (0, 1, 2, 5, 100, 203, 205, 210):
            with mock.patch("coalg.shortcuts.stretches._PATIENCE", 10**6):
                assert (make()[k], make().cdf(k)) == (table[k], table.cdf(k))
                assert make().prob(range(k, k + 3)) == table.prob(range(k, k + 3))


def test_the_ends_of_a_law_that_is_too_large_for_its_table():
    n, crp = 30_000, CRP(alpha="1/3", theta=2)
    law = crp.tables(n)
    assert law[1] == law.cdf(1) == crp.eppf([n])
    assert law[n - 1] == choose(n, 2) * crp.V(n, n - 1) * crp.table_weight(2)
    assert CRP(theta=1).tables(n)[2] == (CRP(theta=1).expected_tables(n - 1)) / n
    with pytest.raises(TooLargeError, match="approximate"):
        CRP(theta=1).tables(10**5)[50_000]


@pytest.mark.parametrize("prior", [Gnedin(gamma="2/3"), CRP(alpha=-1, theta=2000)])
def test_a_short_stretch_of_lahs_numbers(prior):
    law, (weights, total) = prior.tables(1100), prior.tables(1100).weights()
    for k in (60, 1050):
        assert law.cdf(k) == F(sum(w for tables, w in weights.items() if tables <= k), total)


@pytest.mark.parametrize("prior", [CRP(theta=1), CRP(alpha="1/2", theta=1), *PRIORS[8:11]])
@pytest.mark.parametrize("n", [10**9, 10**17, 10**400], ids=["10^9", "10^17", "10^400"])
def test_sizes_out_of_reach_are_refused(prior, n):
    for make in (prior.tables, prior.largest_table, lambda n: prior.tables_of_size(n, 1)):
        for ask in (len, lambda law: law[5], lambda law: law.cdf(n // 3), lambda law: law[n // 3]):
            with contextlib.suppress(TooLargeError):
                assert ask(make(n)) in (0, 1)  # past the most tables, or below the least size


def test_many_look_ups_turn_to_the_table():
    law = CRP(alpha="1/2", theta=1).tables(1000)
    with mock.patch("coalg.shortcuts.seatings.stirling_sum", wraps=stirling.stirling_sum) as alone:
        assert sum(law[k] for k in range(1, 1001)) == 1
    assert 0 < alone.call_count < 20


@pytest.mark.parametrize("prior", [*PRIORS[:-1], CRP(alpha=symbols("a b")[0], theta=1)])
def test_a_given_number_of_tables_and_a_sequence(prior):
    for n, k in [(2, 2), (9, 2), (9, 3), (9, 7), (9, 9), (42, 2)]:
        if prior.V(n, k) != 0:
            found = [dict(prior.partitions_given(n, k)), prior.sequence_prob(i % k for i in range(n))]
            with without_shortcuts():
                assert found == [
                    dict(prior.partitions_given(n, k)),
                    prior.sequence_prob(i % k for i in range(n)),
                ]


def test_nearly_every_customer_alone():
    n, crp = 5000, CRP(alpha="1/2", theta=1)
    three, pairs = choose(n, 3) * F(3, 4), 3 * choose(n, 4) * F(1, 4)
    expected = Dist.from_weights({(3,) + (1,) * (n - 3): three, (2, 2) + (1,) * (n - 4): pairs})
    assert crp.partitions_given(n, n - 2)[(3,) + (1,) * (n - 3)] == three / (three + pairs)
    assert crp.partitions_given(n, n - 2) == expected


@given(
    st.sampled_from(
        [*PRIORS[:5], *PRIORS[7:9], PRIORS[10], CRP(alpha=-1, theta=9), CRP(theta=symbols("a b")[0])]
    )
    | st.sampled_from([("1/2", 0), (0, 2), ("1/3", "5/2")]).map(lambda p: OrderedCRP(alpha=p[0], theta=p[1])),
    st.lists(st.integers(1, 3), min_size=1, max_size=9),
)
def test_one_customer_comes_or_goes(restaurant, sizes):
    def laws():
        found = restaurant.seat(sizes), restaurant.arrival(tuple(sizes)), restaurant.departure(tuple(sizes))
        return [[(x, type(x), p) for x, p in law.items()] for law in found]

    fast = laws()
    with without_shortcuts():
        assert fast == laws()
