"""Each decimal holds the exact value within its bound, and that bound gives the digits asked for."""

import math
import pickle
from fractions import Fraction as F

import brute
import mpmath
import pytest
import sympy
from brute import refuses
from flint import arb
from hypothesis import given, settings
from hypothesis import strategies as st

from coalg import *
from coalg.decimals import openings
from coalg.decimals.choice import route_of
from coalg.decimals.routes import ball_of
from coalg.decimals.stirling import ByStirling
from coalg.exact.balls import precision

few = settings(max_examples=10)


def check(found, value, digits):
    """The value is exact, or an mpmath number with many more digits."""
    with precision(3000):
        x = found.ball(3000)
        if isinstance(value, mpmath.mpf):
            y = arb(mpmath.nstr(value, 45)) * arb(1, 1e-28)
        else:
            y = ball_of(exact(value))
        assert x.overlaps(y), (found, y)
        is_tiny = abs(y) < arb(10) ** -digits and x.rad() <= arb(100) ** -digits
        assert is_tiny or x.rad() * 10**digits <= abs(y), (found, y)


def check_everything(dist, digits):
    near, table = dist.approximate(digits), Dist.from_weights(dist.weights()[0])
    middle, (least, *_, most) = table.median(), table
    for k in (least - 1, least, middle, middle + 3, (middle + most) // 2, most, most + 1):
        check(near[k], table[k], digits)
        check(near.cdf(k), table.cdf(k), digits)
    for event in (
        lambda k: k % 3 == 0,
        lambda k: k > middle + 20,
        lambda k: False,
        lambda k: F(1, k + 1),
        {middle},
    ):
        check(near.prob(event), table.prob(event), digits)
    check(near.mean(), table.mean(), digits)
    check(near.variance(), table.variance(), digits)
    check(near.moment(3, central=True), table.moment(3, central=True), digits)
    check(near.expect(lambda k: (-2) ** min(k, 9)), table.expect(lambda k: (-2) ** min(k, 9)), digits)
    for level in (0, "1e-30", "2.5%", "1/2", "0.999999", 1):
        assert near.quantile(level) == table.quantile(level)
    assert 1 - table.prob(set(near)) < F(1, 10**digits)
    for k, p in list(near.items())[::7]:
        check(p, table[k], digits)
    check(near.map(lambda k: k % 2)[1], table.prob(lambda k: k % 2), digits)
    check(near.given(lambda k: k >= middle).mean(), table.given(lambda k: k >= middle).mean(), digits)


@few
@given(brute.restaurants, st.sampled_from([3, 9, 20, 35]), st.booleans())
def test_the_number_of_tables(parameters, digits, seated):
    alpha, theta = parameters
    crp = CRP(alpha=alpha, theta=theta * 9 if alpha < 0 else theta)
    check_everything(crp.new_tables([40, 2, 1] * seated, 230), digits)


@pytest.mark.parametrize("parts", [1, 2])
@pytest.mark.parametrize(
    ("alpha", "theta"),
    [
        ("1/3", "1/7"),
        (0, "1e-20"),
        (0, 10**9),
        ("0.999", "-0.9989"),
        ("-1/3", 100),
        ("0.33397812345", "0.57682"),
    ],
)
def test_the_bound_of_the_recurrence_holds_at_every_outcome(alpha, theta, parts):
    dist = CRP(alpha=alpha, theta=theta).tables(400)
    with precision(300):
        chances, lost = route_of(dist)._recurrence(parts, 25 * parts, 200)
        truth = {k: ball_of(p) for k, p in dist.items()}
        assert all((chances.get(k, 0) + lost.union(0)).contains(p) for k, p in truth.items())
        assert sum(p for k, p in truth.items() if k not in chances) <= lost < arb(2) ** -200


def test_that_check_sees_a_bound_that_is_too_hopeful(monkeypatch):
    monkeypatch.setattr(openings, "_UNIT_BITS", {1: 66, 2: 118})
    for parts in (1, 2):
        with pytest.raises(AssertionError):
            test_the_bound_of_the_recurrence_holds_at_every_outcome("1/3", "1/7", parts)


def weights_of(alpha, *thetas):
    """A user's V: an even mixture of restaurants."""
    a = exact(alpha)
    return lambda n, k: sum(rising(t + a, k - 1, step=a) / rising(t + 1, n - 1) for t in thetas) / len(thetas)


def on_numbers_only(weights):
    return lambda n, k: weights(int(str(n)), int(str(k)))


@pytest.mark.parametrize(
    ("prior", "seated", "digits"),
    [
        (Gibbs(alpha="1/3", weights=weights_of("1/3", 2)), [], 30),
        (Gibbs(alpha="9/10", weights=weights_of("9/10", 1, 50)), [7, 1], 9),
        (Gibbs(alpha=0, weights=on_numbers_only(weights_of(0, 1, 20))), [], 9),
        (Gibbs(alpha="-1/2", weights=weights_of("-1/2", 3, 40)), [2], 4),
        (Gibbs(alpha=-1, weights=Gnedin(gamma="1/3").V), [3, 2], 9),
        (FiniteMixture(components=uniform([2, 5, 70]), gamma="1/2"), [3, 1, 1], 9),
    ],
    ids=range(6),
)
def test_any_gibbs_prior(prior, seated, digits):
    dist = prior.new_tables(seated, 210)
    assert type(route_of(dist)) is ByStirling
    check_everything(dist, digits)
    with precision(300):
        chances, lost = route_of(dist).enclosure(30, 70)
        assert all(p.overlaps(ball_of(dist[k])) for k, p in chances.items())
        assert not ball_of(1 - dist.prob(set(chances))) > lost
        assert lost < arb(2) ** -70


def test_a_users_prior_at_a_real_size():
    """The other side is the recurrence in floats."""
    own = Gibbs(alpha="1/2", weights=weights_of("1/2", 1, 5)).tables(20_000).approximate()
    parts = [CRP(alpha="1/2", theta=theta).tables(20_000).approximate(12) for theta in (1, 5)]
    for k in (1, 300, 1500):
        assert abs(2 * own.cdf(k) / sum(part.cdf(k) for part in parts) - 1) < F(1, 10**9)
    assert abs(2 * own.mean() / sum(part.mean() for part in parts) - 1) < F(1, 10**9)


@pytest.mark.parametrize("alpha", [0, -1])
@pytest.mark.parametrize("factor", ["1.000001", "0.999999"])
def test_weights_that_go_wrong_late(alpha, factor):
    right = (Gnedin(gamma="1/2") if alpha else CRP(theta=1)).V
    wrong = Gibbs(alpha=alpha, weights=lambda n, k: right(n, k) * (exact(factor) if n > 100 else 1))
    refuses(ValueError, "add up to", wrong.tables(300).approximate().median)
    refuses(ValueError, "add up to", wrong.tables(300).__getitem__, 3)


def test_a_rare_condition_that_allows_few_outcomes():
    table = Dist.from_weights({k: choose(10**5, k) / 2**k for k in range(7)})
    check(binomial(10**5)("1/3").approximate().given(lambda k: k < 7).mean(), table.mean(), 9)
    two = CRP(theta=1).partitions(200).approximate().given([(200,), (199, 1)])
    check(two.to_dict()[200,], F(199, 399), 9)


def test_a_count_mixed_over_a_beta():
    """Under a uniform chance of success, k failures or more have the chance 1/(k + 1)."""
    assert Beta(1, 1).bind(geometric).approximate().quantile("0.985") == 65


def beta_binomial(n, a, b):
    return Dist.from_formula(
        lambda k: choose(n, k) * rising(a, k) * rising(b, n - k) / rising(a + b, n), up_to(n)
    )


@pytest.mark.parametrize("digits", [4, 25])
@pytest.mark.parametrize(
    "dist",
    [
        binomial(300)("1/3"),
        binomial(301)("1/2"),
        binomial(250)("1e-9"),
        polya(300)({0: 5, 1: "7/2"}).marginal(0),
        polya(300)({0: "1/5", 1: "1/2"}).marginal(0),
        hypergeometric(400)({0: 350, 1: 300}).marginal(0),
        beta_binomial(2001, 1, 2),
        uniform(range(100)),
        Gnedin(gamma="1/2").tables(210),
    ],
    ids=range(9),
)
def test_finite_laws(dist, digits):
    check_everything(dist, digits)


@pytest.mark.parametrize(
    "law",
    [
        geometric("1/7"),
        negative_binomial(30, "1/3"),
        poisson("45/2"),
        stick_break(Stream.periodic(["1/5", 0, "1/2"])),
        InfiniteDist(lambda i: F(i + 1, 2 ** (i + 2))),
    ],
    ids=range(5),
)
def test_infinite_laws(law):
    near, weights = law.approximate(12), [law[k] for k in range(450)]
    for k in (0, 3, 24, 90):
        check(near[k], weights[k], 12)
        check(near.cdf(k), sum(weights[: k + 1]), 12)
    with mpmath.workdps(50):
        chances = [mpmath.mpf(f"{w:.45e}") for w in weights]
        odd = mpmath.fsum(p for k, p in enumerate(chances) if k.bit_count() % 2)
        check(near.prob(lambda k: k.bit_count() % 2), odd, 12)
        check(near.expect(lambda k: -7 * (k.bit_count() % 2), bound=7), -7 * odd, 12)
        check(near.given(lambda k: k.bit_count() % 2)[2], chances[2] / odd, 12)
    for level in (F(1, 1000), F(1, 2), F(999, 1000)):
        k = near.quantile(level)
        assert law.cdf(k - 1) < level <= law.cdf(k)


def test_real_sizes():
    with mpmath.workdps(60):
        n, half = 10**15, mpmath.mpf(1) / 2
        ewens, crp = (
            CRP(theta=1).tables(n).approximate(20),
            CRP(alpha="1/2", theta=1).tables(n).approximate(20),
        )
        check(ewens.mean(), mpmath.harmonic(n), 20)
        check(ewens.variance(), mpmath.harmonic(n) - mpmath.zeta(2) + mpmath.zeta(2, n + 1), 20)
        check(crp.mean(), 2 * mpmath.rf(1 + half, n) / mpmath.rf(2, n - 1) - 2, 20)
        # Gnedin's first table keeps everyone with the chance n gamma / (n - 1 + gamma).
        species = Gnedin(gamma="1/2").tables(30_000).approximate()
        check(species.cdf(1), F(30_000, 2 * 29_999 + 1), 9)
        # One cycle has the chance 1/n, and two have H(n - 1)/n.
        cycles = CRP(theta=1).tables(10**6).approximate()
        check(cycles[1], F(1, 10**6), 9)
        check(cycles[2], mpmath.harmonic(10**6 - 1) / 10**6, 9)
        cycles = CRP(theta=1).tables(n).approximate(25)
        check(cycles.cdf(2), (1 + mpmath.harmonic(n - 1)) / n, 25)
        check(binomial(10**15)("1/2").approximate()[0], half**n, 9)
        check(poisson(10**4).approximate().cdf(5000), mpmath.gammainc(5001, 10**4, regularized=True), 9)
        assert geometric("1e-12").approximate().median() == int(
            mpmath.log(half) / mpmath.log1p(-((half / 5) ** 12))
        )
    assert binomial(10**6 + 1)("1/2").approximate().median() == 500_000


def test_a_close_quantile_raises_the_precision():
    dist = CRP(alpha="1/2", theta=1).tables(300)
    edge = dist.cdf(30)
    with limits(bytes=3000):  # no exact cdf
        near = CRP(alpha="1/2", theta=1).tables(300).approximate()
        assert [near.quantile(edge + side * F(1, 10**16)) for side in (-1, 1)] == [30, 31]
        refuses(UndecidedError, "cannot be told from the level", near.quantile, edge)
    assert near.quantile(edge) == 30


def test_mixtures():
    def tables(theta):
        return CRP(theta=theta).tables(220)

    near, table = uniform([1, 5]).approximate().bind(tables), uniform([1, 5]).bind(tables)
    check(near[9], table[9], 9)
    check(near.variance(), table.variance(), 9)
    assert near.median() == table.median()
    check(poisson(2).approximate().bind(lambda n: binomial(n)("1/2"))[3], poisson(1)[3], 9)
    check(geometric("1/2").approximate().bind(geometric_of_count)[0], sympy.log(2), 9)


def geometric_of_count(n):
    return geometric(F(1, n + 1))


@pytest.mark.parametrize(("a", "b"), [(2, 3), (F(3, 2), F(7, 3)), (1, F(3, 2))])
def test_a_beta_prior_on_theta(a, b):
    def restaurant(r):
        return CRP(theta=5 * r / (1 - r))

    with mpmath.workdps(45):
        x, y = (mpmath.mpf(v.numerator) / v.denominator for v in map(F, (a, b)))

        def mean(f):
            density = lambda r: f(5 * r / (1 - r)) * r ** (x - 1) * (1 - r) ** (y - 1) if r < 1 else 0  # noqa: E731
            return mpmath.quad(density, [0, 0.5, 1]) / mpmath.beta(x, y)

        prior = Beta(a, b).approximate(12)
        two = mean(lambda t: 11 * t**2 / mpmath.rf(t, 4))
        check(prior.bind(lambda r: restaurant(r).tables(4))[2], two, 12)
        check(prior.bind(lambda r: restaurant(r).tables(4)).to_dict()[2], two, 12)
        posterior = prior.given(lambda r: restaurant(r).tables(4)[2]).map(lambda r: restaurant(r).theta)
        check(posterior.mean(), mean(lambda t: 11 * t**3 / mpmath.rf(t, 4)) / two, 12)
        check(
            prior.expect(lambda r: 1 / (r * r + 1) ** 2),
            mean(lambda t: 1 / ((t / (t + 5)) ** 2 + 1) ** 2),
            12,
        )


def test_other_kinds_of_law():
    check(Beta(2, 1).approximate().quantile("1/9"), F(1, 3), 9)
    assert str(Dirichlet({"a": 1, "b": 2}).approximate(3).mean()) == "{'a': 0.333, 'b': 0.667}"
    assert str(gem(theta=2).approximate(3).expect(lambda w: w[0] * w[1])) == "0.0556"
    assert str(multinomial(1000)(uniform("abc")).approximate(4).mean()["a"]) == "333.3"
    assert str((iid(2) >> gem(theta=2).approximate(3))[0, 0]) == "0.167"
    assert len((multinomial(2) >> Dirichlet([1, 2]).approximate()).to_dict()) == 3
    # Two tables at most: n draws from a uniform Beta all have one colour with the chance 2/(n + 1).
    check(CRP(alpha=-1, theta=2).tables(10**15).approximate().moment(2), 4 - F(6, 10**15 + 1), 9)
    again = pickle.loads(pickle.dumps(CRP(theta=1).tables(10**9).approximate(5).map(abs)))
    assert again.digits == 5


def test_no_digit_is_shown_that_is_not_known():
    dist = CRP(alpha="1/3", theta=1).tables(300)
    chance = dist.approximate()[12]
    assert f"{chance:.10f}" == f"{dist[12]:.10f}"
    refuses(UndecidedError, "more digits than are known", format, chance, ".20f")


def test_refusals():
    waiting = geometric("1/2").approximate()
    refuses(ValueError, "digits", uniform("ab").approximate, 0)
    refuses(TypeError, "symbols", bernoulli(symbols("r")).approximate)
    refuses(UndecidedError, "give a bound", waiting.expect, math.sqrt)
    refuses(UndecidedError, "give a bound", waiting.expect, lambda k: 2**k)
    refuses(ValueError, "larger than the bound", waiting.expect, math.sqrt, bound=2)
    refuses(ValueError, "must not pass 1", waiting.given(int.bit_count).__getitem__, 1)
    refuses(ValueError, "from 0 to 1", waiting.prob, int.bit_count)
    refuses(
        ZeroDivisionError,
        "probability is 0",
        binomial(999)("1/2").approximate().given(lambda k: k < 0).median,
    )
    refuses(UndecidedError, "short of 20", binomial(300)("1/3").approximate(20).expect, math.sqrt)
    refuses(UndecidedError, "pole", Beta(1, 1).approximate().expect, lambda r: 1 / (2 * r - 1))
    refuses(UndecidedError, "diverges", Beta(1, 1).approximate().expect, lambda r: 1 / r)
    refuses(OverflowError, "limit", binomial(10**15)("1/3").approximate().median)
    refuses(OverflowError, "limit", CRP(alpha="1/2", theta=1).tables(10**9).approximate().median)
    twice = Dist.from_formula(lambda k: 2 * choose(3000, k) / 2**3000, range(3001), check=False)
    refuses(ValueError, "add up to", twice.approximate().median)
    with limits(outcomes=1000):
        heavy = pitman_yor(alpha="1/2", theta=1).mean().approximate()
        refuses(UndecidedError, "fewer digits", heavy.prob, lambda k: k.bit_count() % 2)
        assert heavy.approximate(1).prob(lambda k: k.bit_count() % 2) < F(1, 2)
