"""Work that must stay in proportion to its answer, counted and not timed."""

from fractions import Fraction as F
from math import factorial as plain_factorial

import pytest

from coalg import *
from coalg.kets import outcomes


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
