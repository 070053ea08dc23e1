"""The verbs of infinite laws and priors, against long partial sums and finite laws."""

import math
import pickle
from fractions import Fraction as F

import pytest
from brute import refuses

from coalg import *
from coalg.laws import Equal, law, positives, probabilities, sizes

a, b, r = symbols("a b r")
LAWS = {
    "geometric": geometric("3/5"),
    "negative binomial": negative_binomial(3, "2/3"),
    "poisson": poisson("3/2"),
    "periodic": stick_break(Stream.periodic(["1/2", "2/3"], ["1/3", 0])),
    "a formula": InfiniteDist(lambda i: (i + 1) / exact(2) ** (i + 2), check=False),
}
FUNCTIONS = {
    "cubic": lambda k: k**3 - 2 * k,
    "power": lambda k: k * exact("-5/4") ** k + 1,
    "cut": lambda k: min(k, 7) ** 2,
    "parity": lambda k: k % 2 == 0,
    "inverse": lambda k: 1 / exact(k + 2),
    "a point": lambda k: k == 5,
}


@pytest.mark.parametrize(
    ("name", "f"), [(name, f) for name in LAWS for f in FUNCTIONS if (name, f) != ("periodic", "inverse")]
)
def test_a_closed_form_is_the_limit_of_partial_sums(name, f):
    law, observe = LAWS[name], FUNCTIONS[f]
    partial = sum(float(law[k]) * float(observe(k)) for k in range(150))
    assert float(law.expect(observe)) == pytest.approx(partial, rel=1e-12)


def test_polynomials_without_their_shortcut():
    for count in (negative_binomial(3, r), poisson(a)):
        with without_shortcuts():
            expected = count.moment(3), count.mean(), count.variance()
        assert (count.moment(3), count.mean(), count.variance()) == expected


def test_heavy_tails_converge_only_where_they_do():
    # The tail from k on is 6 / ((k + 1)(k + 2)(k + 3)), which telescopes.
    stick = stick_break(3 / (Stream.naturals() + 4))
    assert (stick.mean(), stick.expect(lambda k: k * (k + 1))) == (F(1, 2), 3)
    refuses(UndecidedError, "diverges", stick.moment, 3)
    refuses(UndecidedError, "diverges", stick.expect, lambda k: (-k) ** 3)
    refuses(UndecidedError, "diverges", pitman_yor(alpha="1/2", theta=1).mean().mean)
    for growing in (lambda k: 2**k, lambda k: (-2) ** k, lambda k: 3**k, factorial):
        refuses(UndecidedError, "diverges", geometric("1/2").expect, growing)
    refuses(UndecidedError, "give the symbols values", geometric(r).expect, lambda k: 2**k)
    refuses(UndecidedError, "give the symbols values", geometric("1/2").expect, lambda k: r**k)


def test_what_has_no_closed_form_names_the_door():
    waiting = geometric("1/2")
    for f in (math.sqrt, lambda k: len(str(k)), lambda k: isinstance(k, int), lambda k: 1 / exact(k * k + 1)):
        refuses(UndecidedError, ".approximate()", waiting.expect, f)
    refuses(ZeroDivisionError, "zero", waiting.expect, lambda k: 1 / exact(k))
    refuses(UndecidedError, ".approximate()", waiting.expect, lambda k: 1 / exact(k - 40))
    refuses(ValueError, "from 0 to 1", waiting.prob, lambda k: 2)
    refuses(ZeroDivisionError, "probability is 0", waiting.given, {-1})
    refuses(ZeroDivisionError, "probability is 0", waiting.given(lambda k: k < 0).mean)
    refuses(TypeError, "must return", waiting.bind(abs).mean)
    refuses(TypeError, "not listed", list, waiting.map(abs))


def test_thinning():
    def thinned(n):
        return binomial(n)(r)

    for k in (0, 3):
        assert geometric(a).bind(thinned)[k] == geometric(a / (a + r - a * r))[k]
        assert poisson(a).bind(thinned)[k] == poisson(a * r)[k]
        halved = negative_binomial(3, "1/2").bind(lambda n: binomial(n)("1/2"))
        assert halved[20 * k] == negative_binomial(3, "2/3")[20 * k]
    assert halved.mean() == F(3, 2)
    # Given the successes, the failures are an independent Poisson count.
    seen = Channel(lambda n: binomial(n)("1/2")).dagger(poisson(2))(3)
    assert (seen[2], seen[5], seen.mean()) == (0, poisson(1)[2], 4)


def test_mappings_and_sets():
    waiting = geometric("1/2")
    assert waiting.expect({0: 4, 2: -8, "x": 1}) == 1
    assert waiting.prob({1: "1/2"}) == waiting.prob(range(2, 3)) == waiting.prob((2, 2.0)) == F(1, 8)
    assert poisson(a).given(range(2)) == Dist({0: 1 / (1 + a), 1: a / (1 + a)})
    assert pickle.loads(pickle.dumps(waiting.map(abs))).given({1, 2}) == Dist("2/3|1> + 1/3|2>")
    assert poisson(3).map(lambda k: k + 1).given(range(3)) == Dist("1/4|1> + 3/4|2>")


def test_a_finite_mixture_of_infinite_laws():
    mixed = uniform([1, 3]).bind(poisson)
    assert (mixed[1], mixed.mean(), mixed.variance()) == ((poisson(1)[1] + poisson(3)[1]) / 2, 2, 3)
    assert Beta(a, b).bind(geometric)[2] == Beta(a, b).moment(1, 2)


def test_a_prior_on_the_number_of_components():
    def tables(m):
        return CRP(alpha=-1, theta=m + 1).tables(4)

    partial = sum(float(poisson(3)[m]) * float(tables(m)[2]) for m in range(50))
    mixed = poisson(3).bind(tables)
    assert [float(mixed[2]), float(mixed.approximate(14)[2])] == pytest.approx([partial] * 2, rel=1e-12)


@pytest.mark.parametrize("fast", [True, False])
def test_conjugate_daggers(fast):
    prior, draw = Dirichlet({"x": a, "y": 2, "z": 0}), Multiset("2|x> + 1|y>")
    with limits() if fast else without_shortcuts():
        assert binomial(5).dagger(Beta(a, b))(2) == Beta(a + 2, b + 3)
        assert multinomial(3).dagger(prior)(draw) == Dirichlet({"x": a + 2, "y": 3, "z": 0})
        assert iid(2).dagger(prior)(("y", "y")) == Dirichlet({"x": a, "y": 4, "z": 0})
        both = Channel(lambda pair: bernoulli(pair[0]) @ bernoulli(pair[1])).dagger(Beta(1, 1) @ Beta(a, b))
        assert both((1, 0)) == Beta(2, 1) @ Beta(a, b + 1)
        refuses(ZeroDivisionError, "probability is 0", binomial(5).dagger(Beta(1, 1)), 6)
        refuses(ZeroDivisionError, "probability is 0", multinomial(1).dagger(prior), Multiset("1|z>"))
    assert binomial(10**9).dagger(Beta(1, 1))(7) == Beta(8, 10**9 - 6)


def test_a_posterior_that_is_not_conjugate():
    noisy = Channel(lambda x: bernoulli(x * exact("4/5") + exact("1/10")))
    joint = Beta(2, 3).bind(lambda x: noisy(x) @ bernoulli(x))
    posterior = noisy.dagger(Beta(2, 3))(1)
    assert (
        posterior.mean() == posterior.bind(bernoulli)[1] == joint.given(lambda pair: pair[0]).marginal(1)[1]
    )
    refuses(UndecidedError, "whole range", Beta(1, 1).given, lambda x: x - exact("1/2"))


def test_stick_priors_against_their_breaks():
    prior = pitman_yor(alpha="1/3", theta=a)

    def f(w):
        return w[0] * (1 - w[2]) ** 2 + 3 * w[1]

    assert prior.expect(f) == prior.betas(3).expect(lambda v: f(stick_break(v)))
    pairs = prior.betas(3).bind(lambda v: iid(2)(stick_break(v)))
    assert all((iid(2) >> prior)[i, j] == pairs[i, j] for i in range(3) for j in range(3))
    assert (multinomial(2) >> prior)[Multiset("1|0> + 1|2>")] == 2 * pairs[0, 2]
    assert prior.bind(lambda w: w.truncate(2)) == prior.mean().truncate(2)
    assert iid(2).dagger(prior)((0, 2)).betas(4) == prior.update([1, 0, 1]).betas(4)
    assert (
        prior.given(lambda w: w[0] + w[1]).expect(lambda w: w[2])
        == pairs.given(lambda x: x[0] < 2).marginal(1)[2]
    )
    refuses(ValueError, "polynomial", prior.expect, lambda w: 1 / (1 + w[0]))
    refuses(UndecidedError, "compares", gem(theta=1).expect, lambda w: w[0] > w[1])
    refuses(UndecidedError, "finite set", (iid(2) >> prior).prob, lambda x: x[0] == x[1])


@pytest.mark.parametrize(
    "claim",
    [
        # Each holds for most values, and fails or is undefined at some.
        lambda p: Equal(geometric(p).expect(lambda k: (-1) ** k) * (2 - p), p),
        lambda p: Equal(geometric("1/2").expect(lambda k: (2 * p) ** k) * (2 - 2 * p), 1),
        lambda p: Equal(poisson(1).expect(lambda k: (k - 4 * p) / (k - 4 * p)), 1),
        lambda p: Equal(stick_break(Stream.constant(p)).expect(lambda k: 1), 1),
        lambda p: Equal(isinstance(Beta(1, 1).given(lambda x: (1 + p * x) * x / 2), Beta), False),
    ],
)
def test_a_law_that_fails_at_an_edge_is_not_proved(claim):
    assert law(p=probabilities(closed=True))(claim).check(examples=5).status != "proved"


def test_proofs_sum_the_definition():
    @law(p=probabilities(), rate=positives(), n=sizes(), x=positives())
    def true(p, rate, n, x):
        yield Equal(geometric(p).mean(), (1 - p) / p)
        yield Equal(poisson(rate).expect(lambda k: k * k), rate * (rate + 1))
        yield Equal(binomial(n).dagger(Beta(rate, x))(n), Beta(rate + n, x))

    @law(p=probabilities())
    def only_where_it_converges(p):
        return Equal(geometric(p).expect(lambda k: 2**k) * (2 * p - 1), p)

    @law(p=probabilities())
    def the_moments_are_not_read_back(p):
        return Equal(InfiniteDist.from_breaks(Stream.constant(p), moments=(p, p)).mean(), p)

    assert true.check().status == "proved"
    assert not only_where_it_converges.check().ok
    assert the_moments_are_not_read_back.check().status != "proved"


def test_a_channel_with_infinite_rows():
    counts, halves = Channel(poisson), Channel(lambda n: binomial(n)("1/2"))
    assert (counts >> uniform([1, 2]))[3] == (poisson(1)[3] + poisson(2)[3]) / 2
    assert uniform([2, 4]).bind(halves * counts)[3] == (poisson(1)[3] + poisson(2)[3]) / 2
    assert (counts >> geometric("1/2")).mean() == 1
    refuses(TypeError, "law_at", counts, 1)
    refuses(TypeError, "must return a Dist", (counts @ counts).push, dirac((1, 2)))
