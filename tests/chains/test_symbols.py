"""A symbolic answer is right at each value of its symbols, or refuses that value."""

import itertools
import pickle
import random
from fractions import Fraction as F

import pytest
import sympy
from brute import refuses

from coalg import *
from coalg.laws import Equal, law, probabilities, streams

a, b, x = symbols("a b x")


def random_chain(seed):
    rng = random.Random(seed)
    n = rng.randint(2, 5)

    def row(i):
        near = [max(i - 1, 0), min(i + 1, n - 1), i]
        ends = near if seed % 3 == 0 else [rng.randrange(n) for _ in range(3)]
        p, q = rng.choices([a, b, 1 - a, a * b, F(1, 2), 1], k=2)
        return Dist.from_terms(zip(ends, [p * q, p * (1 - q), 1 - p], strict=True))

    return MarkovChain({i: row(i) for i in range(n)})


QUESTIONS = [
    lambda c: c.stationary(),
    lambda c: c.limit(0),
    lambda c: c.hitting_probability({1}, 0),
    lambda c: c.hitting_time({1}, 0),
    lambda c: c.expected_reward(lambda i: i % 2, {len(c.states) - 1}, 0),
    lambda c: c.after(3, 0),
]


def answer(ask, *arguments):
    try:
        return ask(*arguments)
    except CoalgError:
        return None


@pytest.mark.parametrize("seed", range(60))
def test_a_generic_answer_is_right_or_refused_at_every_value(seed):
    chain = random_chain(seed)
    for ask in QUESTIONS:
        if (generic := answer(ask, chain)) is None:
            assert answer(ask, chain.subs(a="2/7", b="3/11")) is None
            continue
        for p, q in itertools.product([0, F(2, 7), 1], [0, F(3, 11), 1]):
            found = answer(generic.subs, {"a": p, "b": q})
            if (found is not None and found is not sympy.nan) or 0 < min(p, q) <= max(p, q) < 1:
                assert found == ask(chain.subs(a=p, b=q))


@pytest.mark.parametrize(("names", "n"), [("a", 25), ("a b", 12), ("a b c d e", 8), ("a b c d e f g h", 10)])
def test_larger_chains_in_few_symbols_and_in_many(names, n):
    rng, chances = random.Random(n), [symbols(name) for name in names.split()]
    rows = {
        i: {j: rng.choice([*chances, 2]) for j in [(i + 1) % n, *rng.sample(range(n), 2)]} for i in range(n)
    }
    chain = MarkovChain.from_weights(rows)
    values = {name: F(k + 2, 7) for k, name in enumerate(names.split())}
    for ask in (*QUESTIONS, lambda c: c.hitting_time({n - 1}, uniform(range(n)))):
        generic = ask(chain)
        assert generic.subs(values) == ask(chain.subs(values))
        for name in values:
            if (special := answer(chain.subs, values | {name: 0})) is not None:
                found = answer(generic.subs, values | {name: 0})
                assert found is None or found == ask(special)


def test_provisos_are_no_wider_than_they_need_be():
    ruin = MarkovChain(lambda k: Dist({k + 1: a, k - 1: 1 - a}) if 0 < k < 4 else dirac(k), [1])
    assert [ruin.limit(1).subs(a=p) for p in (0, 1)] == [dirac(0), dirac(4)]
    walk = MarkovChain(lambda k: Dist({min(k + 1, 3): a, max(k - 1, 0): 1 - a}), [1])
    assert [walk.limit(1).subs(a=p) for p in (0, 1)] == [dirac(0), dirac(3)]
    ring = MarkovChain({0: Dist({0: 1 - a, 1: a}), 1: dirac(2), 2: dirac(0)})
    assert ring.stationary().subs(a=0) == dirac(0)
    refuses(ZeroDivisionError, "holds only where", ring.limit(0).subs, a=1)


def test_a_plain_answer_keeps_its_proviso():
    leaky = MarkovChain({0: bernoulli(x), 1: dirac(1)})
    for found in (leaky.limit(0), leaky.stationary(), leaky.hitting_probability({1}, 0)):
        for copy_ in (found, pickle.loads(pickle.dumps(found))):
            refuses(ZeroDivisionError, "holds only where", copy_.subs, x=0)
    assert leaky.limit(0).subs(x="1/3") == dirac(1)
    onward = MarkovChain({"s": leaky.limit(0), 0: dirac(0), 1: dirac(1)})
    refuses(ZeroDivisionError, "holds only where", onward.hitting_probability({0}, "s").subs, x=0)


def test_symbols_that_make_no_chain():
    odd = MarkovChain({0: Dist({0: 1, 1: x, 2: -x}), 1: dirac(1), 2: dirac(2)})
    refuses(ValueError, "symbols", odd.hitting_probability, {1}, 0)
    refuses(ValueError, "subs", MarkovChain({0: bernoulli(x), 1: dirac(0)}).mixing_time)


def test_irrational_constants():
    p = poisson(1)[0]
    chain = MarkovChain({0: bernoulli(p), 1: dirac(0)})
    assert (chain.stationary()[1], chain.hitting_time({1}, 0)) == (p / (1 + p), 1 / p)
    assert chain.mixing_time("1/1000") == MarkovChain({0: bernoulli("0.36788"), 1: dirac(0)}).mixing_time(
        "1/1000"
    )


def vanishing(r):
    return bernoulli((r - F(311, 997)) ** 2)


@pytest.mark.parametrize(
    "claim",
    [
        lambda r: Equal(MarkovChain({0: vanishing(r), 1: dirac(1)}).hitting_probability({1}, 0), 1),
        lambda r: Equal(MarkovChain({0: vanishing(r), 1: dirac(1)}).stationary(), dirac(1)),
        lambda r: Equal(MarkovChain({0: dirac(1), 1: vanishing(r)}).period(), 1),
        lambda r: Equal(len(MarkovChain({0: vanishing(r), 1: dirac(1), 2: dirac(2)}).lump({1}).classes), 3),
    ],
)
def test_a_proof_meets_the_value_where_a_move_vanishes(claim):
    assert law(r=probabilities())(claim).check().status != "proved"


def test_a_kept_chain_asks_its_questions_again():
    n = Stream.naturals()

    def late_chains_are_irreducible(chains):
        rows = chains.zip(Stream.periodic([1], [0] * 30), (n + 1).sums())
        seen = rows.map(lambda row: (row[0].is_irreducible() if row[1] else True, row[2]))
        return Equal(seen, (n * (n + 1) / 2).map(lambda total: (True, total)))

    def status(row):
        chains = streams(probabilities().map(lambda r: MarkovChain({0: row(r), 1: dirac(0)})))
        return law(chains=chains)(late_chains_are_irreducible).check().status

    assert status(vanishing) != "proved"
    assert status(bernoulli) in ("proved", "tested")
