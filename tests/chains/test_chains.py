import pickle
from fractions import Fraction as F

import brute
import numpy as np
import pytest
import sympy
from brute import refuses
from hypothesis import given, settings
from hypothesis import strategies as st

from coalg import *

N = 5
sparse = st.dictionaries(st.integers(0, N - 1), st.integers(1, 4), min_size=1, max_size=2).map(brute.normal)
tables = st.fixed_dictionaries(dict.fromkeys(range(N), sparse))


def matrix(rows):
    return np.array([[float(rows[x].get(y, 0)) for y in sorted(rows)] for x in sorted(rows)])


@settings(max_examples=150)
@given(tables, brute.laws(range(N)))
def test_the_long_run_is_that_of_matrix_powers(rows, start):
    chain, step = MarkovChain(rows), matrix(rows)
    far = np.linalg.matrix_power(step, 60 * 2**14)
    reach = np.linalg.matrix_power(np.eye(N) + step, N) > 0
    assert set(chain.classes()) == {tuple(np.flatnonzero(reach[x] & reach[:, x])) for x in rows}
    assert chain.is_irreducible() == reach.all()
    assert {x for c in chain.closed_classes() for x in c} == set(np.flatnonzero(far.sum(0) > 1e-9))
    assert chain.period() == next(
        d for d in range(1, 61) if np.allclose(far @ np.linalg.matrix_power(step, d), far)
    )
    for law, members in zip(chain.stationary_laws(), chain.closed_classes(), strict=True):
        assert (brute.push(law, rows.get), law.support()) == (law.to_dict(), members)
    flows = [np.diag(law.to_numpy(range(N))) @ step for law in chain.stationary_laws()]
    assert chain.is_reversible() == all(np.allclose(flow, flow.T) for flow in flows)
    end = Dist(start).to_numpy(range(N)) @ far
    if np.allclose(end @ step, end):
        assert chain.limit(Dist(start)).to_numpy(range(N)) == pytest.approx(end, abs=1e-8)
    else:
        refuses(ValueError, "cycles", chain.limit, Dist(start))


@given(tables, st.sets(st.integers(0, N - 1), max_size=2))
def test_hitting(rows, targets):
    chain, alive = MarkovChain(rows), np.array([x not in targets for x in range(N)])
    killed = matrix(rows) * alive
    power, visits = killed, np.eye(N)
    for _ in range(20):
        visits, power = visits + power @ visits, power @ power
    chance = 1 - power[0].sum() * alive[0]
    assert float(chain.hitting_probability(targets, 0)) == pytest.approx(chance, abs=1e-8)
    expected = visits[0].sum() * alive[0] if chance > 1 - 1e-8 else np.inf
    assert float(chain.hitting_time(targets, 0)) == pytest.approx(expected)


@given(tables, st.integers(0, 6))
def test_steps_and_spectrum(rows, n):
    chain, x = MarkovChain(rows), symbols("x")
    assert chain.after(n, 0).to_dict() == chain.power(n)(0).to_dict() == brute.iterate(0, rows.get, n)
    theirs = sympy.Matrix(N, N, lambda i, j: rows[i].get(j, 0)).charpoly("x").as_expr()
    assert chain.characteristic_polynomial(x) == exact(theirs)


def test_eigenvalues_that_are_not_rational():
    cycle = MarkovChain({i: dirac((i + 1) % 3) for i in range(3)})
    assert {sympy.expand(sympy.sympify(z) ** 3) for z in cycle.eigenvalues()} == {1}
    assert list(cycle.eigenvalues().values()) == [1, 1, 1]
    rows = {0: {1: F(1)}, 1: {2: F(1)}, 2: {3: F(1)}, 3: {0: F(1, 3), 3: F(2, 3)}}
    ours = [complex(sympy.sympify(z).evalf()) for z in MarkovChain(rows).eigenvalues()]
    assert np.poly(ours) == pytest.approx(np.poly(matrix(rows)))


def test_symbols():
    a, b = symbols("a b")
    chain = MarkovChain({0: bernoulli(a), 1: bernoulli(1 - b)})
    assert chain.stationary() == Dist.from_weights({0: b, 1: a}) == chain.limit(0)
    assert (chain.eigenvalues(), chain.hitting_time({1}, 0)) == ({1: 1, 1 - a - b: 1}, 1 / a)
    assert chain.subs(a=1, b=1).period() == 2
    lazy = MarkovChain({i: Dist({i: a, (i + 1) % 3: 1 - a}) for i in range(3)})
    assert sympy.expand(sympy.prod(map(sympy.sympify, lazy.eigenvalues()))) == a**3 + (1 - a) ** 3


def test_a_long_walk():
    n = 300
    walk = MarkovChain(lambda i: uniform([i - 1, i + 1]) if 0 < i < n else dirac(i), [7])
    assert (walk.limit(7)[n], walk.hitting_time(lambda i: i % n == 0, 7)) == (F(7, n), 7 * (n - 7))


def test_it_is_a_value():
    flip = MarkovChain({0: dirac(1), 1: dirac(0)})
    assert flip.after(10**18 + 1, 0) == flip(0) == dirac(1)
    assert {flip} == {pickle.loads(pickle.dumps(flip))}
    assert repr(flip) == str(flip) == "0 -> 1|1>\n1 -> 1|0>"


def test_refusals():
    stuck = MarkovChain({0: dirac(0), 1: dirac(1)})
    refuses(ValueError, "not unique", stuck.stationary)
    refuses(ValueError, "has no row", MarkovChain, {0: dirac(1)})
    refuses(ValueError, "not a state", stuck.limit, dirac(2))
    refuses(ValueError, "not a state", stuck.hitting_time, {2}, 0)
    refuses(ValueError, "sharp", stuck.hitting_time, {0: "1/2"}, 0)
    with limits(outcomes=1000):
        refuses(OverflowError, "limit", MarkovChain, lambda i: dirac(i + 1), [0])
