"""What a closed form answers without its table is what its table gives."""

import pickle
from fractions import Fraction as F

import brute
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coalg import *
from coalg.laws import Equal, law, probabilities, sizes
from coalg.shortcuts import moments

few = settings(max_examples=12)


def from_the_table(dist):
    return Dist.from_weights(dist.weights()[0])


def without_a_table():
    return limits(outcomes=150)


@pytest.fixture(autouse=True)
def functions_run_on_unknowns_at_small_sizes(monkeypatch):
    monkeypatch.setattr(moments, "_LONG", 200)


def moments_of(dist):
    def cubic(k):
        return k * (k - 1) * (k - exact("1/2"))

    return dist.mean(), dist.variance(), dist.moment(4), dist.moment(3, central=True), dist.expect(cubic)


@few
@given(brute.inside, brute.positive, brute.positive, st.integers(0, 2))
def test_the_count_of_a_colour(r, a, b, kind):
    urn = [
        multinomial(210)({"a": r, "b": 1 - r}),
        polya(210)({"a": a, "b": b}),
        hypergeometric(210)({"a": 205 + int(9 * a), "b": 205 + int(9 * b)}),
    ][kind]
    with without_a_table():
        count = urn.marginal("a")
        found, mean = moments_of(count), urn.mean()
    table = from_the_table(urn)
    assert count == table.map(lambda phi: phi["a"]) == pickle.loads(pickle.dumps(count))
    assert (found, mean) == (moments_of(from_the_table(count)), table.mean())


@pytest.mark.parametrize("channel", [lambda n: multinomial(n) * flrn, polya, hypergeometric])
def test_several_colours(channel):
    urn = {"a": 11, "b": 12, "c": 9, "d": 10}
    dist = multinomial(10)(flrn(urn)) if channel not in (polya, hypergeometric) else channel(10)(urn)

    def ask(x):
        pair = x.covariance(lambda phi: phi["a"], lambda phi: phi["b"] ** 2)
        return pair, x.variance(lambda phi: phi["a"] * phi["c"]), x.marginal("z"), x.marginal("c", "a")

    with without_a_table():
        found = ask(dist)
    assert found == ask(from_the_table(dist))


@few
@given(brute.restaurants, st.sampled_from([[], [1]]))
def test_the_number_of_tables(parameters, seated):
    alpha, theta = parameters
    crp = CRP(alpha=alpha, theta=theta * 300 if alpha < 0 else theta)
    dist = crp.new_tables([3, 1, 1] * len(seated), 205)
    with limits(bytes=20_000):
        found = moments_of(dist)
    assert found == moments_of(from_the_table(dist))
    assert pickle.loads(pickle.dumps(dist)) == dist
    assert len(pickle.dumps(dist)) < 1000


def test_a_lazy_table_is_the_definitions():
    for prior in (CRP(alpha="1/3", theta=2), Gnedin(gamma="1/2")):
        with without_shortcuts():
            expected = prior.new_tables([2, 1], 201)
        assert prior.new_tables([2, 1], 201)[7] == expected[7]
        assert prior.new_tables([2, 1], 201) == expected


@few
@given(brute.inside, st.integers(-3, 130), st.booleans())
def test_a_short_cdf(r, k, mine):
    def chance(i):
        return choose(1100, i) * rising(r, i) * rising(2, 1100 - i) / rising(r + 2, 1100)

    dist = Dist.from_formula(chance, range(1101), check=False) if mine else binomial(1100)(r)

    def ask(x):
        return x.cdf(k + F(1, 2)), x.cdf(1100 - k), x.prob(range(500, 500 + k))

    with limits(bytes=60_000):
        found = ask(dist)
    assert found == ask(from_the_table(dist))


def test_a_function_that_is_no_polynomial_goes_to_the_table():
    dist = binomial(300)("1/3")
    for f in (
        lambda k: min(k, 99),
        lambda k: isinstance(k, int),
        lambda k: k % 3,
        lambda k: 1 / exact(k + 1),
    ):
        assert dist.expect(f) == from_the_table(dist).expect(f)


def test_real_sizes():
    r = symbols("r")
    assert binomial(10**12)(r).moment(3, central=True) == 10**12 * r * (1 - r) * (1 - 2 * r)
    assert binomial(10**6 + 1)("1/2").cdf(500_000) == F(1, 2)
    assert negative_binomial(10**6, "1/3").moment(2, central=True) == 6 * 10**6
    assert poisson(r).expect(lambda k: falling(k, 50)) == r**50
    for refused in (len, lambda x: x[700], Dist.mean, Dist.median):
        brute.refuses(OverflowError, ".approximate()", refused, CRP(theta=1).tables(10**9))
    brute.refuses(OverflowError, ".approximate()", binomial(10**9)("1/3").cdf, 10**8)
    brute.refuses(OverflowError, ".approximate()", poisson(10**9).cdf, 10**9)
    brute.refuses(OverflowError, ".approximate()", geometric("1e-9").cdf, 10**9)


def test_a_proof_reads_no_formula_back(monkeypatch):
    monkeypatch.setattr(moments, "_mean", lambda *_: exact(7))
    made_before = binomial(300)("1/3")
    assert made_before.mean() == 7

    @law(n=sizes(300), r=probabilities())
    def of_any_size(n, r):
        return Equal(binomial(n)(r).mean(), 7)

    @law(r=probabilities())
    def of_a_law_made_before(r):
        return Equal(r * made_before.mean(), r * 7)

    assert of_any_size.check(examples=3).status != "proved"
    assert of_a_law_made_before.check(examples=3).status != "proved"
