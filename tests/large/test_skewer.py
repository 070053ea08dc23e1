"""The skewer's exact law, against the exponential of the up-down restaurant's generator."""

import itertools
import pickle
from fractions import Fraction as F

import numpy as np
import pytest
from brute import refuses
from large.test_decimals import check
from sampling.fit import FITS, REJECTS, chi_square, repeat
from scipy.sparse import dok_array
from scipy.sparse.linalg import expm_multiply

from coalg import *
from coalg.sampling import sample, updown_scene
from coalg.sampling.updown import skewers_of
from coalg.shortcuts.skewers import tables_among

MOST = 11


def by_the_generator(alpha, theta, start, level):
    """The chances among the paths that never pass MOST customers."""
    cuts = (c for n in range(MOST) for c in itertools.product((0, 1), repeat=n))
    rows = [(), *(tuple(len(part) + 1 for part in "".join(map(str, c)).split("1")) for c in cuts)]
    place, rates = {row: i for i, row in enumerate(rows)}, dok_array((len(rows), len(rows)))
    for row, i in place.items():
        moves = [((1, *row), theta)]
        for j, m in enumerate(row):
            left, right = row[:j], row[j + 1 :]
            moves += [((*left, m + 1, *right), m - alpha), ((*left, m, 1, *right), alpha)]
            moves += [((*left, m - 1, *right) if m > 1 else left + right, m)]
        rates[i, i] = -sum(rate for _, rate in moves)
        for after, rate in moves:
            if after in place:
                rates[place[after], i] += rate
    return dict(zip(rows, expm_multiply(rates.tocsc() * level, np.eye(len(rows))[place[start]]), strict=True))


@pytest.mark.parametrize(
    ("alpha", "theta", "start"),
    [
        (F(1, 2), 1, (2, 1)),
        (F(1, 3), F(3, 4), (1, 1, 2)),
        (0, F(3, 2), (3,)),
        (F(2, 3), 0, (1, 2)),
        (F(1, 2), 2, ()),
    ],
)
def test_the_law(alpha, theta, start):
    chances = by_the_generator(float(alpha), float(theta), start, 1 / 10)
    skewer = OrderedCRP(alpha=alpha, theta=theta).updown(start, level="1/10")
    for n in range(5):
        rows = {c: chances[tuple(c)] for c in compositions_of(n)}
        assert [float(skewer[c]) for c in rows] == pytest.approx(list(rows.values()), abs=1e-10)
        assert float(skewer.customers()[n]) == pytest.approx(mass := sum(rows.values()), abs=1e-10)
        assert skewer.with_customers(n).to_numpy(list(rows)) == pytest.approx(
            [p / mass for p in rows.values()], abs=1e-6
        )
    for law, statistic in ((skewer.tables(), len), (skewer.leftmost(), lambda c: sum(c[:1]))):
        expected = [sum(p for c, p in chances.items() if statistic(c) == k) for k in range(MOST + 1)]
        assert list(map(float, law.take(MOST + 1))) == pytest.approx(expected, abs=2e-6)
        mean, square = (expected @ np.arange(MOST + 1) ** r for r in (1, 2))
        assert [float(law.mean()), float(law.variance())] == pytest.approx([mean, square - mean**2], abs=3e-4)
    counts = np.array([float(p) for p in skewer.customers().take(25)])
    mean, square = counts @ np.arange(25), counts @ np.arange(25) ** 2
    found = skewer.customers().mean(), skewer.customers().variance()
    assert list(map(float, found)) == pytest.approx([mean, square - mean**2])


def test_decimals():
    skewer = OrderedCRP(alpha="1/2", theta=1).updown((1,), level="1/1000")
    chances = by_the_generator(0.5, 1, (1,), 1 / 1000)
    with limits(outcomes=100_000):
        two = skewer.approximate(3).prob(lambda c: len(c) == 2)
    assert float(two) == pytest.approx(sum(p for c, p in chances.items() if len(c) == 2), rel=1e-3)


@pytest.mark.parametrize("count", ["customers", "tables", "leftmost"])
@pytest.mark.parametrize(
    ("alpha", "theta", "start", "level"),
    [("1/2", 1, (10, 1, 1, 8), 3), ("1/3", "2/5", (3, 20, 3), 20), (0, 2, (4, 9), 5), ("3/4", 0, (30,), 1)],
)
def test_the_decimals_of_a_count(alpha, theta, start, level, count):
    """They come from a generating function, and the exact chances from sums."""
    law = getattr(OrderedCRP(alpha=alpha, theta=theta).updown(start, level), count)()
    near = law.approximate(15)
    likely = near.to_dict()
    for k in (0, 1, 9, 25):
        check(near[k], law[k], 15)
    check(likely[k := near.median()], law[k], 15)
    check(near.cdf(6), law.cdf(6), 15)
    check(near.mean(), law.mean(), 15)
    check(near.variance(), law.variance(), 15)
    assert near.cdf(k - 1) < F(1, 2) <= near.cdf(k)
    assert abs(1 - sum(likely.values())) < F(1, 10**15)
    assert float(near.moment(3)) == pytest.approx(sum(float(p) * k**3 for k, p in likely.items()))


def test_an_ordinary_skewer_answers_what_it_can():
    skewer = OrderedCRP(alpha="1/2", theta=1).updown((10, 5, 20), level=5)
    near, rows = skewer.approximate(), list(compositions_of(8))
    check(near.prob(rows), skewer.customers()[8], 9)
    check(near.given([(8,), (7, 1)])[8,], skewer[8,] / (skewer[8,] + skewer[7, 1]), 9)
    check(near.map(len)[4], skewer.tables()[4], 9)
    check(near.expect(sum), 40, 9)
    refuses(OverflowError, "tables(), leftmost", near.prob, lambda c: 3 in c)
    assert skewer.with_customers(60)[30, 30] == skewer[30, 30] / skewer.customers()[60]
    assert sum(sample(skewer.with_customers(10**6), rng=1)) == 10**6
    assert OrderedCRP(theta=1).updown((), 1).customers().approximate().median() == 0  # a tie


@pytest.mark.parametrize(("alpha", "theta", "level"), [("1/4", "3/2", "1/2"), (0, "1/2", 1), ("3/4", 0, 2)])
def test_samples_given_the_customers(alpha, theta, level):
    row = OrderedCRP(alpha=alpha, theta=theta)
    law, later = (row.updown((4, 1, 2), y) for y in (level, 2 * exact(level)))
    seen = skewers_of(law, 5, 3000, np.random.default_rng(1))
    assert chi_square(seen, dict(law.with_customers(5).items())) > FITS
    assert chi_square(seen, dict(later.with_customers(5).items())) < REJECTS


@pytest.mark.parametrize(
    ("alpha", "theta", "start", "level"),
    [("1/4", "3/2", (4, 1, 2), "1/2"), (0, 2, (9,), 3), ("3/4", 0, (1, 2), 2), ("1/2", 1, (), 1)],
)
def test_the_tables_given_the_customers(alpha, theta, start, level):
    skewer = OrderedCRP(alpha=alpha, theta=theta).updown(start, level)
    for n in (0, 2, 9):
        listed = Dist.from_weights({c: skewer.weight(c) for c in compositions_of(n)})
        assert tables_among(skewer, n) == listed.map(len)
    assert skewer.with_customers(60).map(len)[1] == skewer.with_customers(60)[60,]


def test_samples_of_the_counts():
    skewer = OrderedCRP(alpha="1/2", theta=1).updown((4, 1), 2)
    for law, other in itertools.permutations([skewer.tables(), skewer.leftmost()]):
        seen = sample(law, 1000, rng=1)
        assert chi_square(seen, dict(enumerate(law.take(12)))) > FITS
        assert chi_square(seen, dict(enumerate(other.take(12)))) < REJECTS


def test_symbols_and_pickles():
    alpha, y = symbols("alpha y")
    general = OrderedCRP(alpha=alpha, theta=1).updown((2, 1), level=y)
    assert general[2, 1].subs(alpha="1/2", y=1) == general.subs(alpha="1/2", y=1)[2, 1]
    assert pickle.loads(pickle.dumps(general)) == general
    assert pickle.loads(pickle.dumps(general.customers())).mean() == 3 + y


def test_refusals():
    row = OrderedCRP(alpha="1/2", theta=0)
    refuses(ValueError, "the level", row.updown, (1,), -1)
    refuses(ValueError, "positive whole numbers", row.updown, (1, 0), 1)
    refuses(ValueError, "positive whole numbers", row.updown((1,), 1).__getitem__, 2)
    refuses(ZeroDivisionError, "never has", row.updown((), 1).with_customers, 1)
    refuses(ZeroDivisionError, "never has", row.updown((2,), 0).with_customers, 1)
    refuses(UndecidedError, "with_customers", row.updown((1,), 1).prob, len)
    refuses(TypeError, "no end", list, row.updown((1,), 1))


@pytest.mark.parametrize(("alpha", "theta", "level"), [("1/4", "3/2", 0.5), (0, "1/2", 1), ("3/4", 0, 1.5)])
def test_the_picture_has_this_law(alpha, theta, level):
    row, small = OrderedCRP(alpha=alpha, theta=theta), [c for n in range(7) for c in compositions_of(n)]
    seen = repeat(
        4000, lambda rng: tuple(updown_scene(row, start=(3, 1), height=2, rng=rng).skewer(level).tolist())
    )
    law, mirror = (row.updown(start, level=level) for start in ((3, 1), (1, 3)))
    assert chi_square(seen, {c: law[c] for c in small}) > FITS
    assert chi_square(seen, {c: mirror[c] for c in small}) < REJECTS
