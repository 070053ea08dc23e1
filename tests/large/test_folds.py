"""`fold` and the questions on top of it, against sequences that are drawn one ball at a time."""

import io
import sys
from collections import Counter
from fractions import Fraction as F
from math import comb

import brute
import pytest
from brute import refuses
from hypothesis import given, settings
from hypothesis import strategies as st

from coalg import *
from coalg.shortcuts import progress

STEPS = {
    "largest": (lambda most, x, count: max(most, count), 0),
    "in order": (lambda seen, x, count: (*seen, (x, count)), ()),
    "mixing": (lambda state, x, count: (3 * state + x * count + 1) % 5, 2),
    "pairs": (lambda pairs, x, count: pairs + comb(count, 2), 0),
}
steps = st.sampled_from(list(STEPS.values()))
urns = st.dictionaries(st.integers(0, 5), st.integers(1, 4), min_size=1, max_size=3)


def folded(law, step, start, places):
    def one(items):
        state, counts = start, Counter(items)
        for x in places:
            state = step(state, x, counts[x])
        return state

    return brute.image(law, one)


def sizes_of(alpha, theta, n):
    return brute.image(brute.seatings(alpha, theta, n), brute.partition)


@given(urns, st.integers(1, 5), st.sampled_from([-1, 0, 1]), steps, st.booleans())
def test_the_three_urns(urn, n, change, fold, reverse):
    n = min(n, sum(urn.values())) if change < 0 else n
    law = [multinomial(n)(flrn(urn)), polya(n)(urn), None][change] or hypergeometric(n)(urn)
    sequences = brute.draws(urn, n, change)
    assert law.fold(*fold, reverse=reverse) == Dist(folded(sequences, *fold, sorted(urn, reverse=reverse)))
    assert law.highest_sum(2) == Dist(brute.image(sequences, lambda row: sum(sorted(row)[-2:])))


@given(brute.restaurants, st.integers(1, 6), steps, st.booleans())
def test_the_restaurants(parameters, n, fold, reverse):
    law = CRP(alpha=parameters[0], theta=parameters[1]).partitions(n)
    places = sorted(range(1, n + 1), reverse=not reverse)
    assert law.fold(*fold, reverse=reverse) == Dist(folded(sizes_of(*parameters, n), *fold, places))


@settings(max_examples=20)
@given(brute.restaurants, st.integers(1, 6), st.booleans())
def test_the_questions_about_partitions(parameters, n, own):
    sizes, prior = sizes_of(*parameters, n), CRP(alpha=parameters[0], theta=parameters[1])
    prior = Gibbs(alpha=prior.alpha, weights=prior.V) if own else prior
    assert prior.largest_table(n) == Dist(brute.image(sizes, max))
    assert prior.tables_of_size(n, 2) == Dist(brute.image(sizes, lambda row: row.count(2)))
    assert prior.spectrum(n) == {
        j: sum(p * row.count(j) for row, p in sizes.items()) for j in range(1, n + 1)
    }
    assert prior.partitions(n).highest_sum(2) == Dist(brute.image(sizes, lambda row: sum(row[:2])))
    for k in set(map(len, sizes)):
        law, kept = (
            prior.partitions_given(n, k),
            brute.normal({x: p * (len(x) == k) for x, p in sizes.items()}),
        )
        assert law.fold(*STEPS["mixing"]) == Dist(folded(kept, *STEPS["mixing"], range(n, 0, -1)))
        assert law == Dist(kept)


def inverse_squares(n):
    def weight(x, count):
        return exact(x + 1) / (count + 1) ** 2

    draws = multisets_of(range(4), n)
    return product_law(draws, weight, 1 / sum(product_of(phi.items(), lambda p: weight(*p)) for phi in draws))


@pytest.mark.parametrize("name", STEPS)
@pytest.mark.parametrize(
    "law",
    [
        multinomial(14)(Dist.from_weights({0: 1, 1: 2, 2: 3, 3: 5, 4: 1})),
        polya(13)({0: "1/2", 1: 2, 2: "3/7", 3: 1, 4: 1}),
        hypergeometric(12)({0: 9, 1: 12, 2: 8, 3: 14, 4: 3}),
        CRP(theta="3/2").partitions(20),
        CRP(alpha="1/3", theta="1/7").partitions(18),
        CRP(alpha=-2, theta=10).partitions(18),
        inverse_squares(14),
        multinomial(3)({0: symbols("r"), 1: 1 - symbols("r")}),
        CRP(alpha=symbols("a"), theta=symbols("t")).partitions(5),
        CRP(theta=symbols("t")).partitions(5),
    ],
    ids=range(10),
)
def test_at_sizes_where_polynomials_are_multiplied(law, name):
    with without_shortcuts():
        expected = law.fold(*STEPS[name])
    assert law.fold(*STEPS[name]) == expected


def test_the_step_is_called_once_for_each_state_and_count_that_can_occur():
    law, calls, possible = hypergeometric(9)({0: 8, 1: 9, 2: 7, 3: 2}), [], []
    law.fold(lambda *now: calls.append(now) or max(now[0], now[2]), 0)
    with without_shortcuts():
        law.fold(lambda *now: possible.append(now) or max(now[0], now[2]), 0)
    assert sorted(calls) == sorted(set(possible))


def test_no_table_is_needed():
    shared = multinomial(23)(uniform(range(365))).fold(lambda seen, _, count: seen or count > 1, False)
    assert shared[False] == falling(365, 23) / 365**23
    # Only one cycle can hold more than half of a permutation.
    assert CRP(theta=1).largest_table(80).cdf(40) == 1 - sum(F(1, j) for j in range(41, 81))
    assert CRP(theta=1).spectrum(10**4, most=3) == {1: 1, 2: F(1, 2), 3: F(1, 3)}


def test_a_table_folds_too():
    assert Dist({(2, 1): "1/3", (3,): "2/3"}).highest_sum(1) == Dist("1/3|2> + 2/3|3>")
    assert dirac(Multiset("2|b> + 1|a>")).fold(lambda text, x, k: text + x * k, "") == dirac("abb")
    assert CRP(theta=1).largest_table(0) == dirac(0)


def test_refusals():
    law, (step, _) = multinomial(30)(uniform(range(9))), STEPS["largest"]
    refuses(TypeError, "hashable", law.fold, step, [])
    refuses(TypeError, "hashable", law.fold, lambda *_: [], 0)
    refuses(TypeError, "a function", law.fold, 0, step)
    refuses(TypeError, "multisets and partitions", uniform("ab").fold, step, 0)
    refuses(TypeError, "multisets and partitions", OrderedCRP(theta=1).compositions(3).fold, step, 0)
    refuses(TypeError, "not a number", multinomial(2)(uniform("ab")).highest_sum, 1)
    refuses(ValueError, "from 3 up", CRP(theta=1).partitions_given, 2, 3)
    refuses(ValueError, "at most 2", CRP(alpha=-1, theta=2).partitions_given, 5, 3)
    refuses(OverflowError, ".fold(", len, law)
    refuses(OverflowError, "this fold", multinomial(10**7)(uniform("ab")).fold, step, 0)
    with limits(outcomes=2000):
        refuses(OverflowError, "this fold", law.fold, *STEPS["in order"])
    refuses(ValueError, "add up to", product_law(multisets_of("abc", 30), lambda x, k: 1).fold, step, 0)


@pytest.mark.parametrize("is_terminal", [True, False])
def test_a_long_run_shows_progress_on_a_terminal(monkeypatch, is_terminal):
    screen = type("Screen", (io.StringIO,), {"isatty": lambda _: is_terminal})()
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    CRP(theta=1).largest_table(5)
    assert screen.getvalue() == ""
    monkeypatch.setattr(progress, "PATIENCE", 0)
    CRP(theta=1).largest_table(5)
    assert ("folding" in screen.getvalue()) == is_terminal
