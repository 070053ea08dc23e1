"""Work that must stay in proportion to its answer, counted and not timed."""

import pickle
from fractions import Fraction as F
from functools import reduce
from itertools import accumulate as running
from math import factorial as plain_factorial
from operator import and_, mul

import pytest

from coalg import *
from coalg.kets import channel as channels
from coalg.kets import outcomes
from coalg.streams.sources import Folded


def test_a_table_of_decimals_is_read_through_once_for_many_look_ups(monkeypatch):
    calls, read = [], outcomes.keyed_by_value
    monkeypatch.setattr(outcomes, "keyed_by_value", lambda table: calls.append(1) or read(table))
    tenths = uniform(F(i, 10) for i in range(200))
    assert Channel({i / 10: dirac(i % 2) for i in range(200)}) >> tenths == uniform([0, 1])
    assert tenths.prob({i / 10: "1/2" for i in range(0, 400, 2)}) == F(1, 4)
    assert len(calls) < 10


def test_every_posterior_of_a_sparse_channel():
    channel = Channel({i: uniform([i, i // 2, 7]) for i in range(60)})
    for prior in (uniform(range(60)), Dist.from_weights({i: i for i in range(10, 50)})):
        fast = Channel(channel.dagger(prior), (channel >> prior).support())
        with without_shortcuts():
            assert fast == channel.dagger(prior)


@pytest.mark.parametrize(
    "values",
    [
        [Multiset.of(x) for x in "abc"],
        [Multiset.of(x) for x in ("", "a", "aab")],
        [F(1, 3), F(1, 10**9), F(5)],
    ],
)
def test_sums_of_few_outcomes_that_are_far_apart(values):
    law = Dist.from_weights(dict(zip(values, (1, 2, 4), strict=True)))
    fast = law.iid_sum(9)
    with without_shortcuts():
        assert fast == law.iid_sum(9)


def test_a_long_poisson_sum_holds_only_its_answer():
    for n in (0, 1, 2, 300):
        with limits(bytes=10_000):
            found = poisson("7/3").cdf(n)
        assert found / poisson("7/3")[0] == sum(F(7, 3) ** k / plain_factorial(k) for k in range(n + 1))


def test_a_deep_break_does_not_nest_the_sticks_before_it():
    breaks = stick_unbreak(stick_break(Stream.periodic(["1/2", "1/3", "2/5"])))
    assert (breaks[12_000], breaks[12_001]) == (F(1, 2), F(1, 3))


def test_a_deep_weight_of_a_formula_stick_reads_few_breaks():
    n = 10**12
    assert stick_break(1 / (Stream.naturals() + 2))[n] == F(1, (n + 1) * (n + 2))
    assert (Stream.naturals() ** 2).sums()[n] == (n - 1) * n * (2 * n - 1) // 6


def test_running_products_are_read_backwards_step_by_step(monkeypatch):
    spans, span = [], Folded.span
    monkeypatch.setattr(Folded, "span", lambda s, low, high: spans.append(high - low) or span(s, low, high))
    products = Stream(lambda i: F(i + 1, i + 2)).products()
    assert [products[i] for i in range(1000, 0, -1)] == [F(1, i + 1) for i in range(1000, 0, -1)]
    assert sum(spans) < 5000


def test_a_slice_reads_only_its_own_values():
    assert Stream(lambda i: i)[5 : 3 * 10**9 + 5 : 10**9] == (5, 10**9 + 5, 2 * 10**9 + 5)
    assert Colist.of("abcde")[1:40:2] == ("b", "d")


def test_adding_a_stage_does_not_go_through_the_others(monkeypatch):
    walks, in_turn = [], channels._in_turn
    monkeypatch.setattr(channels, "_in_turn", lambda stages: walks.append(1) or in_turn(stages))
    doubling, adding = Channel.deterministic(lambda x: 2 * x), Channel.deterministic(lambda x: x + 1)
    composite = adding
    for _ in range(3000):
        composite = doubling * composite * adding
    assert not walks
    assert composite(0) == dirac(3001 * 2**3000)


def test_all_posteriors_call_a_function_a_few_times_for_each_input():
    calls = []
    channel = Channel(lambda x: calls.append(x) or dirac(F(x // 2, 7)))
    inverse = channel.dagger(uniform(range(100)))
    assert [inverse(F(k, 7)) for k in range(50)] == [uniform([2 * k, 2 * k + 1]) for k in range(50)]
    assert len(calls) <= 300


def test_a_new_dagger_asks_its_function_again():
    prior, step = uniform(range(30)), [0]
    channel = Channel(lambda x: dirac(x + step[0]))
    for step[0] in range(3):
        assert list(map(channel.dagger(prior), [5, 6])) == [dirac(5 - step[0]), dirac(6 - step[0])]


def test_small_answers_are_not_refused():
    n, harmonic = 2000, sum(F(1, i + 1) for i in range(2000))
    omega, coins = uniform(range(n)), Channel({i: bernoulli(F(1, i + 1)) for i in range(n)})
    with limits(outcomes=10 * n, bytes=100_000):
        assert stick_break([F(1, n - i) for i in range(n - 1)]) == omega
        assert omega.prob(lambda i: F(1, i + 1)) == (coins >> omega)[1] == harmonic / n
        assert str(uniform((i, i) for i in range(2048)).mutual_information(base=2)) == "11.0"


def test_a_multiset_is_read_through_once_for_many_misses(monkeypatch):
    calls, read = [], outcomes.keyed_by_value
    monkeypatch.setattr(outcomes, "keyed_by_value", lambda table: calls.append(1) or read(table))
    bag, other = Multiset.of([i / 10 for i in range(100)]), Multiset.of([F(i, 20) for i in range(100)])
    assert ((bag | other).size, (bag & other).size) == (150, 50)
    assert len(calls) < 10


def test_many_observations_in_one_predicate():
    r = symbols("r")
    seen = reduce(and_, [Predicate({0: "1/2", 1: "1/3"})] * 1500, Predicate({0: r, 1: 1}))
    for p in (seen, pickle.loads(pickle.dumps(seen))):
        assert uniform([0, 1]).prob(p.subs(r="1/5")) == (F(1, 5 * 2**1500) + F(1, 3**1500)) / 2


def test_a_long_channel_is_shown_by_a_few_rows():
    table = Channel(dirac, range(100))
    both = table @ table
    assert repr(both).endswith("(99, 99) -> 1|(99, 99)>")
    assert "_rows" not in vars(both)


def test_the_mean_of_a_stick_with_a_long_prefix():
    prefix = [F(1, 2 + i % 5) for i in range(300)]
    tails = list(running([1 - r for r in prefix], mul))  # E[X] is the sum of the P(X > k)
    assert stick_break(Stream.periodic(["1/2"], prefix)).mean() == sum(tails) + tails[-1]
