import pickle
from fractions import Fraction as F

import brute
import pytest
from brute import refuses
from hypothesis import given
from hypothesis import strategies as st

from coalg import *


def gnedin(n, k, g=F(1, 2)):
    return (
        factorial(k - 1) * rising(1 - g, k - 1) * rising(g, n - k) / (factorial(n - 1) * rising(1 + g, n - 1))
    )


def gnedins_seatings(g, n):
    """By the seating rule in Gnedin, *A species sampling model with finitely many types*."""

    def step(seen):
        m, k = len(seen), len(set(seen))
        joining = {(*seen, t): (seen.count(t) + 1) * (m - k + g) for t in set(seen)}
        return brute.normal({**joining, (*seen, k): k * (k - g) if seen else 1})

    return brute.iterate((), step, n)


@given(brute.inside, st.integers(0, 5))
def test_gnedins_prior_is_its_seating_rule(g, n):
    prior, seatings = Gibbs(alpha=-1, weights=lambda n, k: gnedin(n, k, g)), gnedins_seatings(g, n)
    assert {s: prior.sequence_prob(s) for s in seatings} == seatings
    assert prior.partitions(n).to_dict() == brute.image(seatings, brute.partition)
    assert prior.tables(n).to_dict() == brute.image(seatings, lambda s: len(set(s)))
    assert prior.set_partitions(n).map(len) == prior.tables(n)
    assert prior.expected_tables(n) == sum(p * len(set(s)) for s, p in seatings.items())
    assert prior.arrival >> prior.partitions(n) == prior.partitions(n + 1)
    assert prior.partitions(n).bind(
        lambda seen: prior.new_tables(seen, 2).map(len(seen).__add__)
    ) == prior.tables(n + 2)


@given(brute.restaurants, st.integers(1, 5))
def test_the_restaurants_weights_give_the_restaurant(parameters, n):
    crp = CRP(alpha=parameters[0], theta=parameters[1])
    prior = Gibbs(alpha=crp.alpha, weights=crp.V)
    assert prior.partitions(n) == crp.partitions(n)
    assert all(prior.seat(sizes) == crp.seat(sizes) for sizes in crp.partitions(n))
    assert prior.reseating(n).stationary() == crp.partitions(n)


@pytest.mark.parametrize("question", ["tables", "partitions", "set_partitions"])
def test_weights_that_go_wrong_late_are_refused(question):
    prior = Gibbs(alpha=-1, weights=lambda n, k: gnedin(n, k) * (2 if n == 7 else 1))
    assert len(getattr(prior, question)(6)) > 1
    with pytest.raises(InvalidValueError, match=r"add up to 1|fails at n = 6"):
        len(getattr(prior, question)(7))
    refuses(ValueError, "fails at n = 6", prior.chance, 0, customers=6, tables=2)


def test_a_state_of_weight_zero_is_refused():
    prior = Gibbs(alpha=-1, weights=CRP(alpha=-1, theta=2).V)
    refuses(ValueError, "never seats 3 customers at 3 tables", prior.seat, [1, 1, 1])
    assert prior.sequence_prob("abcd") == 0


def test_laws_pickle_as_the_call_that_makes_them():
    crp, row = CRP(alpha="1/2", theta=1), OrderedCRP(alpha="1/2", theta=1)
    draw = Multiset("1|a> + 999|b>")
    for law, outcome in [
        (crp.partitions(500), (300, 200)),
        (crp.set_partitions(50), (tuple(range(50)),)),
        (row.compositions(50), (1, 49)),
        (binomial(10**5)("1/3"), 5),
        (multinomial(1000)(uniform("abcdef")), draw),
        (polya(1000)("1|a> + 1|b> + 1|c> + 1|d>"), draw),
        (hypergeometric(1000)(dict.fromkeys("abcdef", 1000)), draw),
        (negative_binomial(3, "1/2"), 4),
        (geometric("1/3"), 4),
    ]:
        stored = pickle.dumps(law)
        assert pickle.loads(stored)[outcome] == law[outcome] > 0
        assert len(stored) < 1000
        assert b"coalg.models" not in stored
    stored = pickle.dumps((crp.arrival, gem(theta=2), shift))
    arrival, prior, step = pickle.loads(stored)
    assert (arrival((2,)), prior.mean().take(3), step) == (
        crp.arrival((2,)),
        gem(theta=2).mean().take(3),
        shift,
    )
    assert b"coalg.models" not in stored
