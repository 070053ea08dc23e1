import math
from fractions import Fraction as F

import brute
import pytest
import sympy
from brute import refuses
from hypothesis import given
from hypothesis import strategies as st

from coalg import *

MUTATION = {"a": {"a": F(1, 2), "b": F(1, 2)}, "b": {"c": F(1)}, "c": {"a": F(1, 3), "c": F(2, 3)}}


@pytest.mark.parametrize("mutation", [None, F(1, 3), MUTATION, Channel(MUTATION)])
@given(people=st.text("ab", min_size=1, max_size=3))
def test_one_step_of_drift(mutation, people):
    child = brute.collect((x, F(1, len(people))) for x in people)
    if isinstance(mutation, F):
        child = {x: (1 - mutation) * p + mutation / len(child) for x, p in child.items()}
    elif mutation is not None:
        child = brute.push(child, MUTATION.get)
    start = Multiset.of(people)
    assert wright_fisher(start, mutation)(start).to_dict() == brute.image(
        brute.draws(child, len(people), 0), Multiset.of
    )
    swaps = (
        (Multiset.of(people[:i] + x + people[i + 1 :]), p / len(people))
        for i in range(len(people))
        for x, p in child.items()
    )
    assert moran(start, mutation)(start).to_dict() == brute.collect(swaps)


def test_drift_with_symbols_and_refusals():
    start, u = Multiset("1|a> + 2|b>"), symbols("u")
    assert moran(start, sympy.Symbol("u")).subs(u=0) == moran(start, u).subs(u=0) == moran(start)
    refuses(ValueError, "at least one", moran, Multiset())
    refuses(ValueError, "from 0 to 1", wright_fisher, start, 2)
    refuses(ValueError, "no row", moran, start, {"a": dirac("a")})


@given(brute.laws(range(3)), st.none() | brute.laws(range(3)), st.integers(0, 3), st.integers(0, 2))
def test_generations(offspring, emigration, n, start):
    def step(z):
        born = brute.iterate(0, lambda k: brute.image(offspring, k.__add__), z)
        return brute.push(born, lambda k: brute.image(emigration or {0: 1}, lambda e: max(0, k - e)))

    family = GaltonWatson(offspring, emigration)
    assert family.generation(n, start).to_dict() == brute.iterate(start, step, n)
    assert family.step(start).to_dict() == step(start)


@pytest.mark.parametrize(
    "weights",
    [
        (1, 0, 3),
        (3, 0, 1),
        (0, 1),
        (1,),
        (0, 1, 1),
        (1, 0, 0, 1),
        (1, 1, 1, 0, 1),
        (4, 0, 0, 9),
        (1, 0, 0, 0, 0, 0, 7),
        (2, 0, 0, 0, 1),
    ],
)
def test_extinction_is_the_limit_of_dying_by_generation_n(weights):
    family, q = GaltonWatson(Dist.from_weights(dict(enumerate(weights)))), 0.0
    for _ in range(500):
        q = sum(w * q**k for k, w in enumerate(weights)) / sum(weights)
    assert [float(family.extinction()), float(family.extinction(3)), family.extinction(0)] == pytest.approx(
        [q, q**3, 1], abs=1e-12
    )


def test_exact_extinction():
    assert GaltonWatson("1/2|0> + 1/2|2>", dirac(0)).extinction() == 1
    assert GaltonWatson("1/2|0> + 1/2|3>").extinction() == (sympy.sqrt(5) - 1) / 2
    assert GaltonWatson("3/7|0> + 4/7|3.0>").extinction() == F(1, 2)
    refuses(UndecidedError, "emigration", GaltonWatson(dirac(2), bernoulli("1/2")).extinction)
    refuses(UndecidedError, "no order", GaltonWatson(binomial(2)(symbols("p"))).extinction)
    refuses(ValueError, "whole outcomes", GaltonWatson, uniform([-1, 2]))
    refuses(ValueError, "whole outcomes", GaltonWatson, dirac(1), dirac("a"))


@given(st.just(F(0)) | brute.positive, st.integers(0, 6))
def test_poisson(rate, k):
    law, weights = poisson(rate), [math.exp(-rate) * rate**i / math.factorial(i) for i in range(k + 1)]
    assert (float(law[k]), float(law.cdf(k + 0.5))) == pytest.approx((weights[-1], sum(weights)))
    assert (law[-1], law["a"], law.cdf(-0.5), law.mean(), law.variance()) == (0, 0, 0, rate, rate)


@given(brute.positive, brute.laws(range(4)), st.integers(0, 5), st.just(F(1, 2)))
def test_compound_poisson(rate, jumps, value, time):
    process, mean = CompoundPoisson(rate, jumps), float(rate * time)
    law, total = {0: 1}, {}
    for count in range(30):
        total = brute.collect(
            [
                *total.items(),
                *((x, p * math.exp(-mean) * mean**count / math.factorial(count)) for x, p in law.items()),
            ]
        )
        law = {x: float(p) for x, p in brute.push(law, lambda x: brute.image(jumps, x.__add__)).items()}
    expected = sum(x * p for x, p in total.items())
    assert float(process.prob(value, time)) == pytest.approx(total.get(value, 0))
    assert (float(process.mean(time)), float(process.variance(time))) == pytest.approx(
        (expected, sum((x - expected) ** 2 * p for x, p in total.items()))
    )
    assert (process.count(), process.mean(), process.variance(), process.cumulant(3)) == (
        poisson(rate),
        process.mean(2) / 2,
        process.variance(2) / 2,
        process.cumulant(3, 2) / 2,
    )


def test_superposition_and_thinning():
    process = CompoundPoisson(3, "1/3|-1> + 2/3|2>")
    assert process.thin({2}) == CompoundPoisson(2, dirac(2))
    assert sum([process.thin({2}), process.thin({-1})]) == process
    assert CompoundPoisson(2, dirac(1)).prob(1) == 2 * sympy.exp(-2)
    refuses(ValueError, "whole jumps", process.prob, 1)
    refuses(ValueError, "from 1 up", process.cumulant, 0)
    refuses(ValueError, "positive", CompoundPoisson, 0, dirac(1))
    refuses(TypeError, "not a number", CompoundPoisson, 1, dirac("a"))
    refuses(TypeError, "adds to another", lambda: 1 + process)
    refuses(TypeError, "adds to another", lambda: poisson(1) + 1)
    refuses(TypeError, "no end", list, poisson(1))


def test_time_zero():
    assert CompoundPoisson(1, dirac(1)).prob(0, time=0) == 1


@given(brute.positive, st.lists(st.integers(-3, 3), min_size=1, max_size=5))
def test_poisson_is_a_distribution(rate, terms):
    def f(k):
        return sum(c * k**i for i, c in enumerate(terms))

    law, weights = poisson(rate), [math.exp(-rate) * float(rate**k / math.factorial(k)) for k in range(80)]
    assert float(law.expect(f)) == pytest.approx(sum(w * f(k) for k, w in enumerate(weights)), abs=1e-9)
    assert float(law.prob([1, 3, 3, -1, "a"])) == pytest.approx(weights[1] + weights[3])
    assert float(law.prob({2: "1/2"})) == pytest.approx(weights[2] / 2)
    assert isinstance(law, Distribution)
