"""Many steps, mixing times and lumping, against step-by-step models."""

import itertools
import pickle
import random
from fractions import Fraction as F

import brute
import pytest
from brute import refuses
from flint import fmpq, fmpq_mat
from hypothesis import given, settings
from hypothesis import strategies as st

from coalg import *


def tables(n, width, most=4):
    row = st.dictionaries(st.integers(0, n - 1), st.integers(1, most), min_size=1, max_size=width)
    return st.fixed_dictionaries(dict.fromkeys(range(n), row.map(brute.normal)))


@given(tables(5, 2), st.sampled_from([16, 17, 33, 64, 65, 200, 333]))
def test_many_steps(rows, n):
    chain = MarkovChain(rows)
    assert chain.after(n, 0).to_dict() == chain.power(n)(0).to_dict() == brute.iterate(0, rows.get, n)


def test_two_states_after_very_many_steps():
    chain, n = MarkovChain([[0.9, 0.1], [0.5, 0.5]]), 10**5
    assert chain.after(n, 0)[1] == (1 - Rational(2, 5) ** n) / 6
    refuses(OverflowError, "limit", chain.after, 10**12, 0)
    refuses(OverflowError, "limit", chain.power, 10**12)
    assert chain.after(10**30, chain.stationary()) == chain.stationary()


def test_a_small_answer_is_not_refused():
    forgetful = MarkovChain(dict.fromkeys(range(3), Dist("1/7|0> + 2/7|1> + 4/7|2>")))
    assert forgetful.after(10**18, 0) == forgetful.power(10**18)(2) == forgetful(0)
    line = MarkovChain.from_weights({i: {min(i + 1, 99): 1000, min(i + 2, 99): 1} for i in range(100)})
    assert line.after(10**18, 0) == line.power(10**18)(0) == dirac(99)
    register = MarkovChain(lambda k: bernoulli("1/3").map(lambda bit: (2 * k + bit) % 16), [0])
    assert register.after(10**18, 0) == register.power(10**18)(5) == register.stationary()


def test_a_long_walk_is_refused_early():
    walk = MarkovChain.from_weights({k: {max(k - 1, 0): 1, min(k + 1, 2000): 2} for k in range(2001)})
    refuses(OverflowError, "limit", walk.after, 10**12, 0)


@settings(max_examples=100)
@given(tables(4, 3), st.sampled_from([0, F(1, 100), F(1, 4), F(1, 2), F(2, 3), 1]) | st.integers(0, 9))
def test_mixing_time(rows, choice):
    chain = MarkovChain(rows)
    if len(chain.closed_classes()) > 1:
        return refuses(ValueError, "not unique", chain.mixing_time)
    rest, laws, distances = chain.stationary(), [{x: F(1)} for x in rows], []
    for _ in range(40):
        distances.append(max(sum(abs(law.get(y, 0) - rest[y]) for y in rows) / 2 for law in laws))
        laws = [brute.push(law, rows.get) for law in laws]
    # A whole number picks a tolerance that is met exactly, or just missed.
    exactly = type(choice) is int and choice > 1
    for tolerance in [distances[choice], distances[choice] * (1 - F(1, 10**60))] if exactly else [choice]:
        if tolerance >= distances[-1]:
            assert chain.mixing_time(tolerance) == next(n for n, d in enumerate(distances) if d <= tolerance)
        elif tolerance == 0 or tolerance < 1 - F(1, chain.period()):
            refuses(ValueError, "stationary law", chain.mixing_time, tolerance)
        else:
            assert chain.mixing_time(tolerance) >= 40
    return None


@pytest.mark.parametrize("digits", [6, 40])
def test_a_chain_that_mixes_very_slowly(digits):
    p = Rational(1, 10**digits)
    steps = Rational(1, 2).log(digits=60) / (1 - 2 * p).log(digits=60)
    assert MarkovChain([[1 - p, p], [p, 1 - p]]).mixing_time("1/4") == int(steps) + 1


def test_a_mixing_time_with_room_for_few_powers():
    rows = {i: {i: 2, max(i - 1, 0): 1, min(i + 1, 29): 1} for i in range(1, 29)}
    chain = MarkovChain.from_weights(rows | {0: {0: 3, 1: 1}, 29: {29: 3, 28: 1}})
    with limits(bytes=3 * 8 * 30**2):
        n = chain.mixing_time()
    near, far = (chain.after(k, 0).total_variation(uniform(range(30))) for k in (n, n - 1))
    assert near <= F(1, 4) < far


def test_steps_and_spectrum_of_a_dense_chain_with_unlike_totals():
    rng, n = random.Random(0), 26
    rows = {i: {j: rng.randrange(10**6) for j in range(n)} for i in range(n)}
    chain, law = MarkovChain.from_weights(rows), {0: F(1)}
    for _ in range(5):
        law = brute.push(law, lambda i: brute.normal(rows[i]))
    assert chain.after(5, 0).to_dict() == law
    matrix = fmpq_mat([[fmpq(w, sum(row.values())) for w in row.values()] for row in rows.values()])
    polynomial = chain.characteristic_polynomial(symbols("x"))
    for x in (F(-2, 3), F(0), F(1), F(7)):
        expected = F(str(matrix.charpoly()(fmpq(*x.as_integer_ratio()))))
        assert polynomial.subs(x=x) == chain.characteristic_polynomial(x) == expected


def refined(rows, seen):
    """Split by what is seen now and after a step, until nothing changes."""
    for _ in rows:
        seen = {x: hash((seen[x], frozenset(brute.image(rows[x], seen.get).items()))) for x in rows}
    return {tuple(y for y in sorted(rows) if seen[y] == seen[x]) for x in rows}


@settings(max_examples=100)
@given(tables(8, 2, most=1), st.lists(st.sampled_from([0, 0, 0, 1, 2]), min_size=8, max_size=8))
def test_lumping_is_the_coarsest_bisimulation(rows, seen):
    chain = MarkovChain(rows)
    quotient = chain.lump(seen.__getitem__)
    assert set(quotient.classes) == refined(rows, dict(enumerate(seen)))
    assert quotient.chain.states == tuple(map(min, quotient.classes))
    assert all(chain(x).map(quotient.map) == quotient.chain(quotient.map(x)) for x in rows)


def test_a_cube_lumps_to_the_ehrenfest_urn():
    n, p = 6, symbols("p")

    def flipped(x):
        return uniform((*x[:i], 1 - x[i], *x[i + 1 :]) for i in range(n))

    cube = MarkovChain(lambda x: bernoulli(p).bind(lambda move: flipped(x) if move else dirac(x)), [(0,) * n])
    quotient = cube.lump(lambda x: sum(x) == 0)
    assert quotient.chain.stationary().map(sum) == binomial(n)("1/2")
    assert pickle.loads(pickle.dumps(quotient)).chain == quotient.chain
    refuses(ValueError, "not a state", quotient.map, (2,) * n)
    refuses(TypeError, "hashable", cube.lump, list)


def test_lumping_undoes_a_random_splitting():
    rng = random.Random(1)
    base = {i: {(i + 1) % 50: 1, rng.randrange(50): 2} for i in range(50)}
    copies = itertools.product(base, range(20))
    rows = {(i, k): {(j, rng.randrange(20)): w for j, w in base[i].items()} for i, k in copies}
    quotient = MarkovChain.from_weights(rows).lump(lambda x: x[0] == 0)
    assert {x[0] for members in quotient.classes for x in members[:1]} == set(base)
    assert {len(members) for members in quotient.classes} == {20}
