"""The skewer's exact law, against the exponential of the up-down restaurant's generator."""

import itertools
import pickle
from fractions import Fraction as F

import numpy as np
import pytest
from brute import refuses
from sampling.fit import FITS, REJECTS, chi_square, repeat
from scipy.sparse import dok_array
from scipy.sparse.linalg import expm_multiply

from coalg import *
from coalg.sampling import updown_scene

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
    counts = np.array([float(p) for p in skewer.customers().take(25)])
    mean, square = counts @ np.arange(25), counts @ np.arange(25) ** 2
    found = skewer.customers().mean(), skewer.customers().variance()
    assert list(map(float, found)) == pytest.approx([mean, square - mean**2])


def test_decimals():
    skewer = OrderedCRP(alpha="1/2", theta=1).updown((1,), level="1/1000")
    chances = by_the_generator(0.5, 1, (1,), 1 / 1000)
    with limits(outcomes=100_000):
        two = skewer.approximate(3).map(len)[2]
    assert float(two) == pytest.approx(sum(p for c, p in chances.items() if len(c) == 2), rel=1e-3)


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
