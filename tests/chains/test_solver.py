"""The solver on chains of every shape that it tells apart, against the equations that define its answers."""

import random
from fractions import Fraction as F

import brute
import pytest
import sympy
from brute import refuses
from flint import fmpq, fmpq_mat

from coalg import *


def moves(shape, i, n, rng):
    """Where state i of n may go. The states n and n + 1 are never left."""
    side = int(n**0.5)
    block = i - i % 10
    return {
        "acyclic": lambda: [rng.randrange(i + 1, min(i + 6, n + 2)) for _ in range(3)] + [i],
        "loops": lambda: [i + 1, i] if i % 10 < 9 else [block, i + 1, n + 1],
        "tangles": lambda: [block + rng.randrange(10), block + (i + 1) % 10, min(i + 10, n), n + 1],
        "line": lambda: [i - 1 if i else n + 1, i + 1],
        "grid": lambda: [n + 1 if j < 0 else min(j, n) for j in (i - 1, i + 1, i - side, i + side)],
        "sparse": lambda: [i + 1, *rng.sample(range(n), 2)] + [n + 1] * (i % 9 == 0),
        "dense": lambda: range(n + 2),
        "hubs": lambda: range(n + 2) if i in (1, 2) else [1, 2, i + 1],
        "blocks": lambda: (
            [i - i % 40 + rng.randrange(min(40, n - i + i % 40)) for _ in range(3)] + [i + 1, n + 1]
        ),
    }[shape]()


def weights_of(shape, n, most):
    rng = random.Random(f"{shape} {n}")
    rows = {i: {j: rng.randint(1, most) for j in moves(shape, i, n, rng)} for i in range(n)}
    return rows | {n: {n: 1}, n + 1: {n + 1: 1}}


def solved(rows, n, right):
    """x = right + P x on the first n states, by one dense solve."""
    matrix = fmpq_mat(
        [[(i == j) - fmpq(rows[i].get(j, 0), sum(rows[i].values())) for j in range(n)] for i in range(n)]
    )
    column = fmpq_mat([[fmpq(*F(right(i)).as_integer_ratio())] for i in range(n)])
    return [F(int(x.p), int(x.q)) for x in matrix.solve(column).entries()]


shapes = pytest.mark.parametrize(
    "shape", ["acyclic", "loops", "tangles", "line", "grid", "sparse", "dense", "hubs", "blocks"]
)
sizes = pytest.mark.parametrize(("n", "most"), [(10, 9), (120, 9), (40, 10**25)])


@shapes
@sizes
def test_hitting_rewards_and_limits(shape, n, most):
    chain = MarkovChain.from_weights(rows := weights_of(shape, n, most))
    chance = solved(rows, n, lambda i: F(rows[i].get(n, 0), sum(rows[i].values())))
    earned = solved(rows, n, reward := lambda i: F(i % 7 - 3, 1 + i % 2))
    for start in (dirac(0), uniform(range(0, n, 3))):
        assert (
            chain.hitting_probability({n}, start) == chain.limit(start)[n] == start.expect(chance.__getitem__)
        )
        assert chain.expected_reward(reward, {n, n + 1}, start) == start.expect(earned.__getitem__)
        assert chain.hitting_probability({n, n + 1}, start) == 1


@shapes
@sizes
def test_a_stationary_law_is_kept_by_a_step(shape, n, most):
    rows = weights_of(shape, n, most) | {n: {0: 1}, n + 1: {0: 1, 1: 2}}
    law = MarkovChain.from_weights(rows).stationary().to_dict()
    assert sum(law.values()) == 1
    assert brute.push(law, lambda i: brute.normal(rows[i])) == law


def test_a_long_answer_passes_through_a_large_class():
    first = {-1 - i: {-1 - j: 1 + (i * j) % 5 for j in range(14)} for i in range(14)}
    first[-1] |= {0: 1}
    first[-2] |= {601: 1}
    line = {i: {i + 1: 1000 + i, 601: 1} for i in range(600)} | {600: {600: 1}, 601: {601: 1}}
    chain = MarkovChain.from_weights(first | line)
    assert chain.hitting_probability({600}, -5) == chain.hitting_probability({0}, -5) * F(1000, 1600)
    steep = MarkovChain.from_weights(first | line | {i: {i + 1: 1008, 601: 1} for i in range(600)})
    assert steep.hitting_probability({600}, -5) == chain.hitting_probability({0}, -5) * F(1008, 1009) ** 600


def test_a_walk_on_a_weighted_graph_rests_in_proportion_to_the_degrees():
    rng, rows = random.Random(0), {i: {} for i in range(3000)}
    for i in rows:
        for j in ((i + 1) % 3000, rng.randrange(3000), rng.randrange(3000)):
            rows[i][j] = rows[j][i] = rng.randint(1, 9)
    chain = MarkovChain.from_weights(rows)
    with limits(bytes=10**6):  # far too little for a dense matrix
        assert chain.stationary() == Dist.from_weights({i: sum(row.values()) for i, row in rows.items()})
    assert chain.is_reversible()
    rows[7][8] += 1
    assert not MarkovChain.from_weights(rows).is_reversible()


def test_small_answers_of_large_chains_need_little_room():
    n = 4000
    walk = MarkovChain(lambda i: uniform([i - 1, i + 1]) if 0 < i < n else dirac(i), [7])
    line = MarkovChain.from_weights({i: {min(i + 1, n): 1000 + i, min(i + 2, n): 1} for i in range(n + 1)})
    with limits(bytes=200_000):
        assert (walk.limit(7)[n], walk.hitting_time({0, n}, 7)) == (F(7, n), 7 * (n - 7))
        assert (line.hitting_probability({n}, 0), line.limit(0), line.stationary()) == (1, dirac(n), dirac(n))
    assert line.eigenvalues() == {0: n, 1: 1}


def test_a_system_past_the_limit_is_refused():
    chain = MarkovChain.from_weights(weights_of("sparse", 200, 9))
    with limits(bytes=2000):
        refuses(OverflowError, "limit", chain.hitting_probability, {200}, 0)


def test_rewards_where_the_targets_may_be_missed():
    chain = MarkovChain({0: "1/2|0> + 1/4|1> + 1/4|2>", 1: "1|1>", 2: "1|3>", 3: "1|2>"})
    assert chain.expected_reward({0: 3, 1: 100}, {1}, 0) == 6
    assert chain.expected_reward([3, 0, 0, 1], {1}, 0) == sympy.oo == chain.hitting_time({1}, 0)
    assert chain.expected_reward([3, 0, -1, 0], {1}, 0) == -sympy.oo
    assert chain.expected_reward([3, 0, -1, 0], {1}, 1) == 0
    refuses(ValueError, "gains and losses", chain.expected_reward, [0, 0, 1, -1], {1}, 0)
    refuses(ValueError, "mend the label", chain.expected_reward, {"0": 1}, {1}, 0)
    refuses(TypeError, "reward", chain.expected_reward, 1, {1}, 0)


def test_rewards_of_every_kind():
    chain, r = MarkovChain([[0.5, 0.5, 0], [0.5, 0, 0.5], [0, 0, 1]]), symbols("r")
    assert chain.expected_reward([r, 1 / r, 0], {2}, 0) == 4 * r + 2 / r
    assert chain.expected_reward([sympy.sqrt(2), 0.1, 0], {2}, 0) == 4 * exact(sympy.sqrt(2)) + F(1, 5)
    logs = chain.expected_reward(lambda i: Rational(i + 2).log(), {2}, 0)
    assert f"{logs:.12f}" == f"{Rational(2**4 * 3**2).log():.12f}"


def test_cycles_of_many_lengths():
    rows = {(p, i): dirac((p, (i + 1) % p)) for p in (2, 3, 5, 7, 11, 13, 17, 19, 23) for i in range(p)}
    chain = MarkovChain(
        rows | {"in": uniform(rows), "late": uniform([(2, 0), "later"]), "later": dirac((2, 0))}
    )
    assert chain.limit("in") == uniform(rows)
    assert chain.limit("late") == uniform([(2, 0), (2, 1)])
    refuses(ValueError, "period 2", chain.limit, "later")
    start = uniform(x for x in rows if x[1] == 0)
    assert chain.after(10**18, start) == start.map(lambda x: (x[0], 10**18 % x[0]))


def test_a_symbolic_hub_agrees_with_its_numbers():
    a = symbols("a")
    rows = {0: dict.fromkeys(range(101), 1), 100: {100: 1}} | {i: {0: a, i + 1: i % 3} for i in range(1, 100)}
    chain = MarkovChain.from_weights(rows)
    assert chain.hitting_time({100}, 1).subs(a=5) == chain.subs(a=5).hitting_time({100}, 1)
