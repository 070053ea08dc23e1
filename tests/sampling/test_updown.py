"""The up-down scene's skewer against the law that the rates alone give."""

import inspect
from functools import cache

import numpy as np
import pytest
from sampling.fit import FITS, REJECTS, chi_square, mean_test, repeat
from scipy import sparse
from scipy.sparse.linalg import expm_multiply

from coalg import OrderedCRP
from coalg.sampling import kernels, sample, updown_scene


def moves(tables, alpha, theta):
    yield (1, *tables), theta
    for i, m in enumerate(tables):
        left, right = tables[:i], tables[i + 1 :]
        yield (*left, m + 1, *right), m - alpha
        yield (*left, *[m - 1] * (m > 1), *right), m
        yield (*left, m, 1, *right), alpha


@cache
def law_from_rates(alpha, theta, start, level, most=13):
    """The forward equation on compositions. Mass that passes `most` customers is lost."""
    index, states, entries = {start: 0}, [start], []
    for i, state in enumerate(states):
        for target, rate in moves(state, alpha, theta):
            entries.append((i, i, -rate))
            if rate and sum(target) <= most:
                if target not in index:
                    index[target] = len(states)
                    states.append(target)
                entries.append((index[target], i, rate))
    rows, columns, rates = zip(*entries, strict=True)
    law = expm_multiply(level * sparse.csc_array((rates, (rows, columns))), np.eye(1, len(states))[0])
    assert law.sum() > 0.998
    return dict(zip(states, law, strict=True))


def p_value(alpha, theta, start, level, height, read=lambda scene, y: scene.skewer(y)):
    model = OrderedCRP(alpha=alpha, theta=theta)

    def skewer(rng):
        return tuple(read(updown_scene(model, start=start, height=height, rng=rng), level).tolist())

    return chi_square(repeat(5000, skewer), law_from_rates(alpha, theta, start, level))


MIXED = (0.5, 0.5, (2, 1), 0.5, 0.8)
IMMIGRANTS = (0.25, 2.0, (), 0.8, 0.8)


@pytest.mark.parametrize("case", [MIXED, IMMIGRANTS, (0.0, 1.0, (2,), 0.5, 2), (0.75, 0.0, (1, 2), 0.5, 0.5)])
def test_the_skewer_has_the_law_of_the_rates(case):
    assert p_value(*case) > FITS


def test_the_same_test_fails_when_gain_and_loss_are_swapped(monkeypatch):
    source = inspect.getsource(kernels.updown).partition("@njit\n")[2]
    swapped = source.replace("* rate >= m)", "* rate >= m - alpha)")
    assert swapped != source
    names = dict(vars(kernels))
    exec(swapped, names)
    monkeypatch.setattr(kernels, "updown", names["updown"])
    assert p_value(*MIXED) < REJECTS


def test_the_same_test_fails_when_immigrants_come_in_increasing_order():
    def reversed_clades(scene, level):
        clades = np.minimum.accumulate(scene.births)[scene.alive(level)]
        return scene.skewer(level)[np.argsort(clades, kind="stable")]

    assert p_value(*IMMIGRANTS, read=reversed_clades) < REJECTS


def test_given_its_total_the_skewer_keeps_the_ordered_restaurants_law():
    model = OrderedCRP(alpha="1/3", theta=1)
    three = model.compositions(3)
    skewers = repeat(
        4000, lambda r: updown_scene(model, start=sample(three, rng=r), height=0.4, rng=r).skewer(0.4)
    )
    fours = [tuple(sizes.tolist()) for sizes in skewers if sizes.sum() == 4]
    assert chi_square(fours, model.compositions(4)) > FITS
    assert chi_square([sizes[::-1] for sizes in fours], model.compositions(4)) < REJECTS


def test_the_population_of_a_tall_scene_has_the_right_mean_and_variance():
    model, n, y = OrderedCRP(alpha="1/2", theta=3), 50, 20
    totals = np.array(repeat(1500, lambda r: updown_scene(model, start=[n], height=y, rng=r).skewer(y).sum()))
    assert mean_test(totals, n + 3 * y) > FITS
    assert mean_test((totals - n - 3 * y) ** 2, 2 * n * y + 3 * y * (1 + y)) > FITS


def test_a_table_of_one_outlives_level_one_with_the_known_probability():
    scene = updown_scene(OrderedCRP(alpha="1/2", theta=0), start=[1] * 50_000, height=1, rng=1)
    assert mean_test(scene.cut[scene.births == 0], 0.43822336825) > FITS
