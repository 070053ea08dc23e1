import math
from fractions import Fraction as F

import brute
import mpmath
import pandas as pd
import pytest
import sympy
from brute import positive, refuses
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from coalg import *
from coalg.laws import Equal, law, probabilities

a, b = symbols("a b")


def moment(x, y, k, rest):
    """E[r^k (1 - r)^rest], as the chance of one sequence from Pólya's urn."""
    return brute.draws({1: x, 0: y}, k + rest, 1)[(1,) * k + (0,) * rest]


@given(positive, positive, st.integers(0, 3), st.integers(0, 3))
def test_beta_moments(x, y, k, rest):
    beta, expected = Beta(x, y), moment(x, y, k, rest)
    assert beta.moment(k, rest) == beta.expect(lambda r: r**k * (1 - r) ** rest) == expected
    assert Beta(a, b).moment(k, rest).subs(a=x, b=y) == expected
    assert (beta.mean(), beta.variance()) == (moment(x, y, 1, 0), x * y / ((x + y) ** 2 * (x + y + 1)))
    assert beta.update(k, rest).mean() == moment(x, y, k + 1, rest) / expected
    assert (binomial(k) >> beta).to_dict() == brute.image(brute.draws({1: x, 0: y}, k, 1), sum)


@given(st.lists(positive, min_size=3, max_size=3), st.lists(st.sampled_from("zyx"), max_size=3))
def test_dirichlet_moments(parameters, row):
    urn = dict(zip("zyx", parameters, strict=True))
    prior, sequences, counts = Dirichlet(urn), brute.draws(urn, len(row), 1), [row.count(x) for x in urn]
    assert (iid(len(row)) >> prior).to_dict() == sequences
    assert prior.moment(Multiset.of(row)) == prior.moment(counts) == sequences[tuple(row)]
    assert prior.update(counts).mean().to_dict() == brute.normal({x: urn[x] + row.count(x) for x in urn})
    pairs, mean = brute.draws(urn, 2, 1), brute.normal(urn)
    assert [prior.covariance("x", y) for y in "xy"] == [pairs["x", y] - mean["x"] * mean[y] for y in "xy"]
    assert prior.marginal("y") == Beta(urn["y"], urn["x"] + urn["z"])
    assert prior.betas() == (Beta(urn["z"], urn["y"] + urn["x"]), Beta(urn["y"], urn["x"]))


def test_integration():
    flat = Beta(1, 1)
    assert (
        flat.expect(lambda _: 3),
        flat.expect(lambda r: a * r / b),
        flat.expect(lambda r: (r * r - 1) / (r - 1)),
    ) == (3, a / (2 * b), F(3, 2))
    assert flat.expect(lambda r: flat.expect(lambda s: (r - s) ** 2)) == F(1, 6)
    assert flat.expect(lambda r: 0 if r == F(1, 2) else r) == F(1, 2)
    assert (lambda r: bernoulli((1 - 2 * r) ** 2)) >> flat == bernoulli("1/3")
    assert flat.bind(lambda r: bernoulli(a * r)) == bernoulli(a / 2)
    assert flat.bind(lambda r: Dist.from_weights({0: r * (r + 2), 1: (1 - r) * (r + 2)})) == uniform([0, 1])
    assert Independent([flat @ Beta(2, 1), Dirichlet([1, 3])]).expect(
        lambda t: t[0][0] * t[0][1] ** 2 * t[1][1]
    ) == F(3, 16)
    refuses(ValueError, "polynomial", flat.expect, lambda r: 1 / (1 + r))
    assert (Dirichlet([1, 2]).expect(), (flat @ flat).expect()) == (
        Dist("1/3|0> + 2/3|1>"),
        (F(1, 2), F(1, 2)),
    )
    refuses(UndecidedError, "not numbers", Dirichlet([1, 2]).variance)
    assert flat.expect(lambda r: r * sympy.pi) == sympy.pi / 2
    refuses(ValueError, "polynomial", flat.expect, lambda _: math.log(2))
    refuses(UndecidedError, "not valid on the whole range", flat.bind, lambda r: bernoulli(2 * r))
    refuses(UndecidedError, "outcomes must not depend", flat.bind, dirac)
    refuses(UndecidedError, "compares its argument", flat.expect, lambda r: r < F(1, 2))
    refuses(TypeError, "decimal", flat.expect, math.log)
    refuses(TypeError, "Beta and Dirichlet", Independent, [1])


@pytest.mark.parametrize(
    ("x", "y"), [(1, 1), (0.5, 0.5), (2, 3.5), (0.0001, 7), (10**5, 10**5 + 300), (10**6, 2)]
)
def test_densities(x, y):
    beta, theirs = Beta(x, y), stats.beta(x, y)
    for point in (0.001, 0.4, 0.4995, 0.999999, math.pi / 4):
        assert float(beta.pdf(point)) == pytest.approx(theirs.pdf(point), rel=1e-8, abs=1e-300)
        assert float(beta.cdf(point)) == pytest.approx(theirs.cdf(point), rel=1e-8, abs=1e-300)


def test_densities_at_the_edges_and_to_many_digits():
    assert [
        Beta(1, 3).pdf(0),
        Beta(2, 1).pdf(1),
        Beta(2, 2).pdf(0),
        Beta(0.5, 2).pdf(0),
        Beta(1, 1).pdf(2),
        Beta(1, 1).pdf(-1),
    ] == [3, 2, 0, math.inf, 0, 0]
    assert [Beta(2, 3).cdf(x) for x in (-1, 0, 1, 2)] == [0, 0, 1, 1]
    assert str(Beta(0.5, 0.5).cdf("1/4", digits=50)) == "0." + "3" * 50
    assert str(Beta(0.5, 0.5).pdf("1/2", digits=50)) == str((2 / sympy.pi).evalf(50))
    assert float(Beta(10**40, 10**40).pdf("1/2")) == pytest.approx(2e20 / math.sqrt(math.pi), rel=1e-14)
    prior = Dirichlet({"a": 2, "b": "1/2", "c": 3})
    assert float(prior.pdf([0.2, 0.3, 0.5])) == pytest.approx(
        stats.dirichlet([2, 0.5, 3]).pdf([0.2, 0.3, 0.5])
    )
    assert (
        prior.pdf("0.5|c> + 0.2|a> + 0.3|b>")
        == prior.pdf({"c": 0.5, "a": 0.2, "b": 0.3})
        == prior.pdf([0.2, 0.3, 0.5])
    )
    refuses(UndecidedError, "corner", prior.pdf, dirac("c"))
    assert Beta(a, 2).pdf(b).subs({"a": 3, "b": sympy.Rational(1, 2)}) == F(3, 2)
    assert (
        float(Beta(a, 2).cdf("1/2").subs("a", 3))
        == float(Beta(3, 2).cdf(b).subs("b", 0.5))
        == pytest.approx(5 / 16)
    )
    refuses(ValueError, "finite", Beta(1, 1).pdf, math.nan)


@given(st.lists(positive, min_size=3, max_size=3), positive, st.lists(st.integers(0, 2), max_size=3))
def test_stick_priors(first, y, counts):
    prior = StickPrior(Stream.periodic(first), lambda n: y + n)
    expected = math.prod(moment(first[i], y + i, k, sum(counts[i + 1 :])) for i, k in enumerate(counts))
    assert prior.moment(counts) == prior.moment(dict(enumerate(counts))) == expected
    for i in range(4):
        more = Multiset(dict(enumerate(counts))) + Multiset.of([i])
        assert prior.mean()[i] == prior.moment(Multiset.of([i]))
        assert prior.update(counts).mean()[i] == prior.moment(str(more)) / expected


def test_the_mass_of_a_mean():
    n = Stream.naturals()
    assert StickPrior(1, (n + 2) ** 2 - 1).mean().mass() == F(1, 2)
    assert gem(theta=a).update([2, 0, 1]).mean().mass() == pitman_yor(alpha=a, theta=b).mean().mass() == 1
    assert StickPrior(sympy.Symbol("a"), 1).mean()[0] == a / (a + 1)
    assert gem(alpha="1/2", theta=1).mean().take(3) == (F(1, 4), F(3, 20), F(1, 10))


def test_refusals():
    prior = Dirichlet([1, 2])
    refuses(ValueError, "positive", Beta, 0, 1)
    refuses(ValueError, "positive", Dirichlet, [0, 0])
    refuses(ValueError, "positive", StickPrior, 1, 0)
    refuses(ValueError, "positive", StickPrior(1, 2 - Stream.naturals()).mean().take, 3)
    refuses(ValueError, "at least one", Dirichlet, [])
    for call in (prior.update, prior.moment, prior.pdf):
        refuses(ValueError, "not among the labels", call, {"x": 1})
        refuses(ValueError, "each of the 2 labels", call, [1])
    refuses(ValueError, "not among the labels", prior.covariance, 0, [])
    refuses(ValueError, "not among the labels", prior.marginal, 2)
    refuses(ValueError, "no Beta", Dirichlet([1]).marginal, 0)
    refuses(ValueError, "whole", Beta(1, 1).update, 0.5, 1)


def test_many_updates():
    prior = gem(theta=1)
    for _ in range(1000):
        prior = prior.update([0, 1])
    assert prior.mean().take(2) == (F(1, 1002), F(1001, 1002) ** 2)


def test_counts_go_by_label():
    counts = pd.Series([2, 2, 2, 0]).value_counts()
    assert gem(theta=1).update(counts).mean().take(3) == (F(1, 3), F(2, 15), F(32, 75))
    assert Dirichlet({1: 1, 0: 5}).update([10, 0]) == Dirichlet([15, 1])


def test_densities_have_fifteen_digits_by_default():
    for value in (Beta(0.5, 0.5).pdf("1/2"), Dirichlet([0.5, 0.5]).pdf([0.5, 0.5])):
        assert str(value) == "0.636619772367581"
    assert str(Beta(0.5, 0.5).cdf("1/4")) == "0." + "3" * 15
    assert Dirichlet([1, 2, 1]).pdf([0, 1, 0]) == 6


def test_what_an_integrand_assumes_reaches_a_surrounding_proof():
    def caught(r):
        try:
            return Equal(Beta(1, 1).bind(lambda s: bernoulli(s / 0))[0] * r, 0)
        except ZeroDivisionError:
            return Equal(r, r)

    hidden = law(r=probabilities())(
        lambda r: Equal(Beta(1, 1).expect(lambda s: int(s * r == s * F(311, 997))), 0)
    )
    assert hidden.check(examples=3).status == "refuted"
    assert "division by zero" in law(r=probabilities())(caught).check(examples=3).reason


def test_equal_priors_answer_alike():
    forward, backward = {"a": 1, "b": 2, "c": 3}, {"c": 3, "b": 2, "a": 1}
    assert Dirichlet(forward).betas() != Dirichlet(backward).betas()
    assert Dirichlet(forward) != Dirichlet(backward)
    assert PolyaUrn(forward) != PolyaUrn(backward)
    assert Dirichlet(forward) == Dirichlet("1|a> + 2|b> + 3|c>") == PolyaUrn(forward).limit()
    one, other = Dirichlet({1: 2, 0: 1, 2: 3}), Dirichlet([1, 2, 3])
    assert (one, hash(one), one.betas(), one.moment([2, 0, 1])) == (
        other,
        hash(other),
        other.betas(),
        F(1, 56),
    )


def test_a_label_whose_parameter_is_zero_never_occurs():
    prior = Dirichlet([1, 0, 2])
    assert (iid(2) >> prior).to_dict() == brute.draws({0: 1, 1: 0, 2: 2}, 2, 1)
    assert prior.expect(lambda omega: int(omega[1] == 0)) == 1
    assert (prior.moment([1, 1, 0]), prior.update([1, 0, 0]).mean()) == (0, uniform([0, 2]))


@pytest.mark.parametrize(
    ("x", "y", "point"), [(10**7, 2, F(99999, 10**5)), (3, 10**9, F(1, 10**8)), (40, 70, F(1, 50))]
)
def test_far_tails_of_the_cdf(x, y, point):
    """With whole parameters, I_p(x, y) is the chance of fewer than y failures in x + y - 1 trials."""
    with mpmath.workdps(80):
        n, p = x + y - 1, mpmath.mpf(point.numerator) / point.denominator
        terms = [
            mpmath.binomial(n, k) * p**k * (1 - p) ** (n - k)
            for k in (range(x, n + 1) if y < 99 else range(x))
        ]
        expected = sum(terms) if y < 99 else 1 - sum(terms)
        assert abs(mpmath.mpf(str(Beta(x, y).cdf(point, digits=30))) / expected - 1) < 1e-29
