"""Large sums, generations, ranges, pairings and pushes answer with no table."""

import math
import pickle
import random
from fractions import Fraction as F
from operator import itemgetter

import brute
import pytest

from coalg import *
from coalg.shortcuts.postponed import is_postponed
from coalg.shortcuts.totals import evenly, summed

DIE = uniform(range(1, 7))


def plus(first, second):
    return brute.push(first, lambda x: brute.image(second, lambda y: x + y))


def copies(law, n, zero=0):
    return brute.iterate(zero, lambda x: brute.image(law, lambda y: x + y), n)


def some(rng, outcomes):
    return brute.normal({x: rng.randint(1, 5) for x in rng.sample(outcomes, 3)})


def check_moments(law, chances):
    mean = sum(p * x for x, p in chances.items())
    assert law.mean() == mean
    assert law.variance() == sum(p * (x - mean) ** 2 for x, p in chances.items())
    assert law.moment(5) == sum(p * x**5 for x, p in chances.items())
    assert law.moment(3, central=True) == sum(p * (x - mean) ** 3 for x, p in chances.items())
    assert law.expect(lambda x: x * (3 - x)) == sum(p * x * (3 - x) for x, p in chances.items())


def check(law, chances):
    """Every question agrees with these chances before the table is built, and then the table does."""
    assert is_postponed(law)
    check_moments(law, chances)
    for k in range(min(chances) - 2, max(chances) + 3):
        assert law[k] == chances.get(k, 0)
        assert law.cdf(k) == law.cdf(k + F(1, 2)) == sum(p for x, p in chances.items() if x <= k)
        assert law.prob(range(k, k + 3)) == sum(p for x, p in chances.items() if k <= x < k + 3)
    assert law[F(1, 2)] == law["a"] == 0
    stored = pickle.dumps(law)
    assert law._formula.outcomes.built is None
    assert law.expect(abs) == sum(p * abs(x) for x, p in chances.items())
    assert dict(law) == chances == dict(pickle.loads(stored))


@pytest.mark.parametrize("seed", range(5))
def test_sums(seed):
    rng = random.Random(seed)
    first, second, n = some(rng, range(-3, 4)), some(rng, range(6)), rng.randint(2, 5)
    check(summed([(Dist(first), n)]), copies(first, n))
    parts = [(summed([(Dist(first), 2)]), 2), (Dist(second), n), (evenly(range(1, 6, 2)), 1)]
    odd = dict.fromkeys((1, 3, 5), F(1, 3))
    check(summed(parts), plus(plus(copies(first, 4), copies(second, n)), odd))
    halves = some(rng, [F(k, 2) for k in range(-3, 4)])
    check_moments(law := summed([(Dist(halves), n)]), copies(halves, n))
    assert all(law[x] == p for x, p in copies(halves, n).items())


def test_the_check_fails_on_a_wrong_model():
    law = {0: F(1, 2), 1: F(1, 4), 3: F(1, 4)}
    with pytest.raises(AssertionError):  # one outcome three times, which has the same mean
        check(summed([(Dist(law), 3)]), brute.image(law, lambda x: 3 * x))


@pytest.mark.parametrize(("seed", "start"), [(0, 1), (1, 1), (2, 2)])
def test_generations(seed, start):
    rng = random.Random(seed)
    children = brute.normal({k: rng.randint(1, 5) for k in range(3)})
    with limits(outcomes=100):
        law = GaltonWatson(children).generation(4, start)
    check(law, brute.iterate(start, lambda z: copies(children, z), 4))


@pytest.mark.parametrize("points", [range(7), range(-4, 9, 3), range(10, -3, -4), range(2, 3)])
def test_ranges(points):
    law, chances = evenly(points), dict.fromkeys(points, F(1, len(points)))
    for i in range(15):
        assert law.quantile(F(i, 14)) == Dist(chances).quantile(F(i, 14))
    check(law, chances)


def test_real_sizes():
    total = DIE.iid_sum(10**5)
    assert (total.mean(), total.variance()) == (350_000, F(35 * 10**5, 12))
    assert total.cdf(10**5 + 3) == F(math.comb(10**5 + 3, 3), 6**10**5) == 1 - total.cdf(6 * 10**5 - 4)
    assert total == DIE.iid_sum(10**5) != DIE.iid_sum(10**6)
    assert total.iid_sum(0) == dirac(0)
    brute.refuses(TooLargeError, "moments and sample", total.__getitem__, 350_000)
    assert bernoulli("1/3").iid_sum(10**6) == binomial(10**6)("1/3")
    half = binomial(10**5)("1/3")
    assert half.convolve(half).cdf(4) == binomial(2 * 10**5)("1/3").cdf(4)
    wide = uniform(range(10**30))
    assert (wide[5], wide.variance(), wide.median()) == (F(1, 10**30), F(10**60 - 1, 12), 10**30 // 2 - 1)
    assert uniform(partitions_of(100))[60, 40] == F(1, 190_569_292)
    late, m = GaltonWatson("1/4|0> + 1/4|1> + 1/2|2>").generation(40, 3), F(5, 4)
    assert (late.mean(), late.variance()) == (3 * m**40, 3 * F(11, 16) * m**39 * (m**40 - 1) / (m - 1))


def test_a_long_chain_of_sums_stays_flat():
    total = uniform(range(10**9))
    for _ in range(1100):
        total = total.convolve(DIE)
    assert pickle.loads(pickle.dumps(total)).mean() == F(10**9 - 1, 2) + 3850


def test_sums_of_multisets():
    coin, urns = {"a": F(1, 3), "b": F(2, 3)}, {"b": F(1, 2), "c": F(1, 2)}
    balls = [brute.image(law, lambda x: Multiset.of([x])) for law in (coin, urns)]
    chances = plus(copies(balls[0], 4, Multiset()), copies(balls[1], 3, Multiset()))
    law = summed([(multinomial(2)(coin), 2), (multinomial(3)(urns), 1)])
    assert law.mean() == Dist(chances).mean()
    assert dict(law.marginal("b")) == brute.image(chances, lambda phi: phi["b"])
    assert dict(law) == chances
    large = parallel_multinomial(Multiset({DIE: 600, uniform([1, 2]): 500}))
    assert (large.mean()[1], large.marginal(1).variance()) == (350, F(250, 3) + 125)


@pytest.mark.parametrize(("draw", "change"), [(multinomial, 0), (polya, 1), (hypergeometric, -1)])
def test_several_colours_and_pushes(draw, change):
    urn = {"a": 17, "b": 18, "c": 19, "d": 20}

    def make(n):
        return draw(n)(flrn(urn) if change == 0 else urn)

    with without_shortcuts():
        table = dict(make(20))
    for colours in [("c", "a"), ("a", "z", "a"), tuple("abcd")]:
        with limits(outcomes=100):
            law = make(20).marginal(*colours)
        chances = brute.image(table, itemgetter(*colours))
        assert is_postponed(law) == (colours != ("a", "z", "a"))
        assert all(law[x] == p for x, p in chances.items())
        assert law[(21, 0, 0, 0)[: len(colours)]] == law[1, 0, 2] == law[-1, 0] == 0
        assert law.variance(sum) == Dist(chances).variance(sum)
        assert dict(law.marginal(-1)) == brute.image(chances, lambda x: x[-1])
        assert dict(law) == chances
    assert flrn >> make(20) == flrn >> Dist(table)
    assert draw_delete >> make(20) == draw_delete >> Dist(table)


def test_pairings():
    phi, psi = Multiset("6|a> + 7|b> + 8|c>"), Multiset("5|0> + 5|1> + 5|2> + 6|3>")
    law = multiset_zip((phi, psi))
    questions = [
        lambda law: law.mean(),
        lambda law: law.marginal(("b", 3)),
        lambda law: law.marginal(("z", 3)),
        lambda law: law.expect(lambda chi: chi["a", 0] ** 2 * (chi["a", 1] - chi["c", 0]) * chi["b", 3]),
    ]
    answers = [ask(law) for ask in questions]
    assert law._stored is None
    assert answers == [ask(Dist(dict(law))) for ask in questions]
    assert pickle.loads(pickle.dumps(multiset_zip((1000 * phi, 1000 * psi)))).mean()["a", 3] == F(12000, 7)


def test_pushes_of_priors():
    prior, k = Beta("1/2", "7/3"), 5
    assert (binomial(2000) >> prior)[k] == math.comb(2000, k) * prior.moment(k, 2000 - k)
    assert (binomial(10**9) >> prior).mean() == 10**9 * prior.mean()
    colours, draw = Dirichlet(["1/2", 2, 0, 3, 4]), Multiset({0: 500, 1: 300, 4: 200})
    assert (multinomial(1000) >> colours)[draw] == draw.coefficient() * colours.moment(draw)


def test_pushes_of_a_finite_prior():
    prior = {F(0): F(1, 6), F(1, 3): F(1, 2), F(3, 4): F(1, 3)}
    with limits(outcomes=100):
        law = binomial(9) >> Dist(prior)
        rows = iid(9) >> Dist(prior).map(bernoulli)
    check(law, chances := brute.push(prior, lambda r: copies({0: 1 - r, 1: r}, 9) if r else {0: 1}))
    assert rows[(1,) * 9] == chances[9]
    assert rows.variance(sum) == law.variance()
    assert rows.marginal(2, 5)[1, 1] == sum(p * r * r for r, p in prior.items())
    assert rows.covariance(lambda row: row[0], sum) == law.variance() / 9
    assert rows._stored is None
    with limits(outcomes=300):
        assert binomial(20) >> Dist(prior) == binomial(20) >> Dist(prior) != binomial(21) >> Dist(prior)
    assert (binomial(10**6) >> Dist(prior)).mean() == 10**6 * F(5, 12)


def test_statistics_of_seatings():
    row = OrderedCRP(alpha="1/3", theta=2)
    crp = row.unordered
    for law, places in [(crp.partitions(7), [0]), (crp.set_partitions(6), []), (row.compositions(7), [-1])]:
        questions = [lambda law: law.map(len), lambda law: law.variance(len)]
        questions += [lambda law, i=i: law.marginal(i) for i in places] + [lambda law: law.map(max)] * len(
            places
        )
        with limits(outcomes=280):
            answers = [ask(law) for ask in questions]
        assert law._stored is None
        assert answers == [ask(Dist(dict(law))) for ask in questions]
    assert crp.set_partitions(500).expect(len) == crp.expected_tables(500)


def test_moments_by_ratios():
    law = Gnedin(gamma="1/2").tables(1100)
    answers = law.mean(), law.variance(), law.moment(3)
    assert law._stored is None
    listed = Dist(dict(law))
    assert answers == (listed.mean(), listed.variance(), listed.moment(3))


def test_a_rounded_factor_gives_no_exact_mean():
    with limits(outcomes=100):
        total = uniform(range(1, 7)).iid_sum(10)
    for law, mean in ((total, 35), (binomial(3300)("1/3"), 1100)):
        found = law.expect(lambda k: k * math.pi)
        assert isinstance(found, Real)
        assert float(found) == pytest.approx(mean * math.pi)


def test_a_mixture_has_the_covariance_of_events_and_of_decimals():
    with limits(outcomes=100):
        law = binomial(9) >> uniform([0, F(1, 2)])
    assert is_postponed(law)
    assert law.covariance(lambda k: k == 0, lambda k: k == 9) == -F(513, 1024) * F(1, 1024)
    assert isinstance(law.covariance(lambda k: math.log(k + 2), lambda k: k), Real)


def test_a_mixture_is_large_if_its_widest_row_is():
    draws = multinomial(6000) >> uniform([uniform("ab"), uniform("abc")])
    assert draws.marginal("c").mean() == 1000


def test_ket_text_is_no_key_of_a_large_law_of_multisets():
    draws = multinomial(6000) >> uniform([uniform("abc"), uniform("abd")])
    brute.refuses(InvalidTypeError, "Multiset", draws.__getitem__, "6000|a>")
    assert "6000|a>" not in draws
    assert draws[Multiset("6000|a>")] == F(1, 3**6000)
