"""Networks against their joints, listed in full with plain fractions."""

import math
import pickle
import random
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from scipy.stats import chisquare

from coalg import *

COIN = bernoulli("1/2")


def random_tables(rng, count, widest=3, zeros=0.3, top=5):
    """For each name, its parents and its rows, as fractions."""
    tables, sizes = {}, {}
    for i in range(count):
        parents = rng.sample(list(tables), min(i, rng.randint(0, 3)))
        sizes[f"v{i}"] = size = rng.randint(1 if widest <= 3 else 4, widest)
        rows = {}
        for values in product(*[range(sizes[p]) for p in parents]):
            weights = [0 if rng.random() < zeros else rng.randint(1, top) for _ in range(size)]
            weights[rng.randrange(size)] += 1
            rows[values] = {x: Fraction(w, sum(weights)) for x, w in enumerate(weights)}
        tables[f"v{i}"] = parents, rows
    return tables


def network_of(tables, rng):
    names = rng.sample(list(tables), len(tables))
    return Network({n: (tables[n][0], lambda *values, n=n: Dist(tables[n][1][values])) for n in names})


def worlds(tables):
    found = [({}, Fraction(1))]
    for name, (parents, rows) in tables.items():
        found = [
            (w | {name: x}, p * q)
            for w, p in found
            for x, q in rows[tuple(w[n] for n in parents)].items()
            if q
        ]
    return found


def law_of(weighted, names):
    sums = Counter()
    for world, p in weighted:
        sums[tuple(world[n] for n in names)] += p
    return {x: p / sums.total() for x, p in sums.items() if p}


def flat(net, names):
    return {x if len(names) > 1 else (x,): p for x, p in net.marginal(names).items()}


def random_evidence(rng, net, weighted):
    evidence = {}
    for name in rng.sample(net.variables, rng.randint(0, 3)):
        values = {x: rng.randint(0, 4) for x in net.states(name)}
        if rng.random() < 0.6:
            evidence[name] = seen = rng.choice(net.states(name))
            values = {x: int(x == seen) for x in values}
        else:
            evidence[name] = values
        weighted = [(w, p * values[w[name]]) for w, p in weighted]
    return evidence, [(w, p) for w, p in weighted if p]


@pytest.mark.parametrize("seed", range(150))
def test_random_networks_agree_with_their_joints(seed):
    rng = random.Random(seed)
    tables = random_tables(rng, rng.randint(4, 7))
    net = network_of(tables, rng)
    if seed % 3 == 0:
        name = rng.choice(net.variables)
        value = rng.choice(list(next(iter(tables[name][1].values()))))
        net, tables = net.do({name: value}), tables | {name: ([], {(): {value: 1}})}
    evidence, weighted = random_evidence(rng, net, worlds(tables))
    if not weighted:
        with pytest.raises(ZeroDivisorError, match="probability 0"):
            net.given(evidence)
        return
    net = net.given(evidence)
    for _ in range(4):
        names = rng.choices(net.variables, k=rng.randint(1, 3))
        assert flat(net, names) == law_of(weighted, names)
    for _ in range(4):
        a, b, *rest = rng.sample(net.variables, rng.randint(2, 4))
        abc, ac, bc, c = (law_of(weighted, [*front, *rest]) for front in ([a, b], [a], [b], []))
        holds = all(
            abc.get((x, y, *z), 0) * c[tuple(z)] == p * q
            for (x, *z), p in ac.items()
            for (y, *w), q in bc.items()
            if z == w
        )
        assert net.independent(a, b, given=rest) == holds
        assert holds or not net.separated(a, b, given=rest)
    conditional, pairs = net.channel(b, a), law_of(weighted, [b, a])
    assert conditional.joint(net.marginal(b)) == Dist(pairs)
    assert pickle.loads(pickle.dumps(net)) == net
    assert all(draw in [w for w, _ in weighted] for draw in net.sample(5, rng=seed))


@pytest.mark.parametrize("seed", range(6))
def test_the_shortcuts_for_large_factors_change_no_answer(seed):
    rng = random.Random(seed)
    net = network_of(random_tables(rng, 9, widest=9, zeros=0.85 if seed % 2 else 0.1, top=2), rng)
    draw = net.sample(rng=seed)
    seen = {name: draw[name] for name in ("v7", "v8")}
    for names in (["v0"], ["v2", "v5", "v6"]):
        fast = net.given(seen).marginal(names)
        with without_shortcuts():
            assert str(fast) == str(net.given(seen).marginal(names))


def test_a_hidden_markov_model_of_a_thousand_steps():
    move = {0: {0: Fraction(7, 10), 1: Fraction(3, 10)}, 1: {0: Fraction(2, 5), 1: Fraction(3, 5)}}
    emit = {0: {"a": Fraction(9, 10), "b": Fraction(1, 10)}, 1: {"a": Fraction(1, 3), "b": Fraction(2, 3)}}
    seen = random.Random(0).choices("ab", k=1000)
    hidden = {f"x{t}": (f"x{t - 1}", Channel(move)) if t else COIN for t in range(1000)}
    net = Network(hidden | {f"y{t}": (f"x{t}", emit) for t in range(1000)})
    net = net.given({f"y{t}": y for t, y in enumerate(seen)})
    forward, backward = {x: emit[x][seen[0]] for x in move}, {0: 1, 1: 1}
    for y in seen[1:401]:
        forward = {x: sum(forward[w] * move[w][x] for w in move) * emit[x][y] for x in move}
    for y in seen[:400:-1]:
        backward = {w: sum(move[w][x] * emit[x][y] * backward[x] for x in move) for w in move}
    assert net.marginal("x400") == Dist.from_weights({x: forward[x] * backward[x] for x in move})
    assert [y for name, y in net.sample(rng=0).items() if name[0] == "y"] == seen


def test_one_cause_with_many_soft_effects():
    effects = {f"e{i}": lambda cause: bernoulli("3/4" if cause else "1/4") for i in range(400)}
    net = Network(effects, cause=COIN).given({name: {0: 1, 1: 2} for name in effects})
    assert net.marginal("cause") == Dist.from_weights({0: 5**400, 1: 7**400})


def test_samples_follow_the_posterior_and_not_the_prior():
    rng = random.Random(4)
    tables = random_tables(rng, 6, zeros=0)
    net = network_of(tables, rng).given(lambda v1, v4: 1 + 5 * (v1 == v4), v5={0: 4, 1: 1, 2: 1})
    weighted = [(w, p * (1 + 5 * (w["v1"] == w["v4"])) * (1 + 3 * (w["v5"] == 0))) for w, p in worlds(tables)]
    draws = net.sample(20_000, rng=0)
    counts = Counter(tuple(draw[n] for n in tables) for draw in draws)

    def fit(law):
        return chisquare([counts[x] for x in law], [float(p) * len(draws) for p in law.values()]).pvalue

    assert fit(law_of(weighted, tables)) > 1e-3
    assert fit(law_of(worlds(tables), tables)) < 1e-9
    assert draws == net.sample(20_000, rng=0)
    assert net.sample(0) == []


def test_symbols_give_a_formula_that_knows_where_it_fails():
    p, q = symbols("p q")
    net = Network(a=bernoulli(p), b=lambda a: bernoulli(q if a else "1/2"), c=COIN).given(b=1)
    assert net.marginal("a")[1] == p * q / (p * q + (1 - p) / 2)
    assert net.subs(p="1/3", q="1/4").marginal("a") == bernoulli("1/5")
    for answer in (net, net.marginal("c")):
        with pytest.raises((ZeroDivisorError, InvalidValueError)):
            answer.subs(p=1, q=0)
    assert net.independent("a", "c")
    with pytest.raises(InvalidTypeError, match="symbols"):
        net.sample()


def test_a_definition_need_not_work_where_its_parents_cannot_be():
    net = Network(
        n=uniform([1, 2]), k=lambda n: uniform(range(n + 1)), hit=lambda n, k: bernoulli(exact(k) / n)
    )
    assert net.marginal("hit") == COIN
    assert (
        pickle.loads(pickle.dumps(net)).marginal("hit")
        == Network.from_bif(net.to_bif()).marginal("hit")
        == COIN
    )
    with pytest.raises(InvalidValueError, match="'n' = 1, 'k' = 2"):
        net.do(k=2)


def test_interventions():
    net = Network(a=dirac(0), b=lambda a: dirac(a + 1), c=COIN, d=lambda b, c: dirac(b * c))
    assert net.do(a=5).marginal("d") == uniform([0, 6])
    assert net.do(b=uniform([2, 4])).given(c=1).marginal("d") == uniform([2, 4])
    assert net.do(b=lambda c: dirac(3 * c)).parents["b"] == net.do(b=("c", identity)).parents["b"] == ("c",)
    assert net.do(b="1/2|0> + 1/2|7>").marginal("d") == Dist("3/4|0> + 1/4|7>")
    assert net.given(c=1).do(a=2).marginal("d") == dirac(3)
    assert net.marginal("d") == COIN


def test_values_that_are_kets_or_tuples():
    urns = [Multiset("1|a>"), Multiset("1|a> + 1|b>")]
    net = Network(
        urn=uniform(urns), ball=lambda urn: Dist.from_weights(urn), both=lambda *, ball: dirac((ball, 1))
    )
    assert net.given(urn=urns[1]).marginal("ball") == uniform("ab")
    assert net.given(both=("a", 1)).marginal("urn")[urns[0]] == Fraction(2, 3)
    assert net.do(both=("b", 1)).marginal("both") == dirac(("b", 1))


def grid(n):
    def parents(i, j):
        return [f"{i - 1} {j}"] * (i > 0) + [f"{i} {j - 1}"] * (j > 0)

    return Network(
        {
            f"{i} {j}": (parents(i, j), lambda *xs: bernoulli(exact(1 + sum(xs)) / 5))
            for i in range(n)
            for j in range(n)
        }
    )


NET = Network(a=uniform("xy"), b=lambda a: dirac(a))


@pytest.mark.parametrize(
    ("query", "error", "cause"),
    [
        (lambda: Network(a=lambda b: COIN, b=lambda a: COIN), InvalidValueError, "cycle: '.' -> '.' -> "),
        (lambda: Network(a=lambda a: COIN), InvalidValueError, "cycle"),
        (lambda: Network(rain=COIN, b=lambda rian: COIN), InvalidValueError, "'rian'.*did you mean 'rain'"),
        (lambda: Network(), InvalidValueError, "at least one"),
        (lambda: Network({1: COIN}), InvalidTypeError, "not a string"),
        (lambda: Network({"a": COIN}, a=COIN), InvalidValueError, "twice"),
        (lambda: Network(a=3), InvalidTypeError, "'a' must be a Dist"),
        (lambda: Network(a=COIN, b=lambda a: a), InvalidTypeError, "'b' must be a Dist"),
        (lambda: Network(a=COIN, b=identity), InvalidTypeError, "parents, channel"),
        (lambda: Network(a=COIN, b=lambda *a: COIN), InvalidTypeError, "one variable"),
        (lambda: Network(a=COIN, b=("a", {0: COIN})), InvalidValueError, "no row for 1"),
        (lambda: NET.marginal("c"), InvalidValueError, "no variable named 'c'"),
        (lambda: NET.marginal(0), InvalidTypeError, "names"),
        (lambda: NET.marginal(), InvalidValueError, "which variables"),
        (lambda: NET.given(a="x", b="y"), ZeroDivisorError, "probability 0"),
        (lambda: NET.given(a="x").given(a="y"), ZeroDivisorError, "probability 0"),
        (lambda: NET.given(a="z"), ZeroDivisorError, "values are"),
        (lambda: NET.given(a={"x": -1, "y": 2}), InvalidValueError, "0 or more"),
        (lambda: NET.given(a={"x": 1, "z": 2}), InvalidValueError, "'z'"),
        (lambda: NET.do(a="z"), InvalidValueError, "no state 'z'"),
        (lambda: NET.do(a=lambda b: dirac(b)), InvalidValueError, "cycle"),
        (lambda: NET.given(b="x").do(a="y"), InvalidValueError, "counterfactual"),
        (lambda: NET.mean(), InvalidTypeError, "name variables"),
        (lambda: grid(30).marginal("29 29"), TooLargeError, "in one factor"),
        (lambda: grid(6).marginal(grid(6).variables), TooLargeError, "36 variables"),
        (
            lambda: Network(dict.fromkeys(map(str, range(40)), COIN), z=(map(str, range(40)), math.hypot)),
            TooLargeError,
            "40 parents",
        ),
    ],
)
def test_refusals(query, error, cause):
    with pytest.raises(error, match=cause):
        query()
