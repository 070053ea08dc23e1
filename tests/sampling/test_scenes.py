import pickle

import numpy as np
import pytest
from sampling.fit import FITS, REJECTS, chi_square, kolmogorov, mean_test, repeat
from scipy import stats

from coalg import OrderedCRP
from coalg.exact.errors import TooLargeError
from coalg.exact.limits import limits
from coalg.sampling import continuum_scene, galton_watson_scene, kernels, updown_scene

HALF = OrderedCRP(alpha="1/2", theta="1/2")
MAKERS = {
    "updown": lambda rng: updown_scene(HALF, start=(30, 10, 20), height=25, rng=rng),
    "continuum": lambda rng: continuum_scene(HALF, start=(0.75, 0.25), height=0.7, cutoff=0.005, rng=rng),
    "galton-watson": lambda rng: galton_watson_scene(spindles=40, population=20, rng=rng),
}
each_kind = pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)


@each_kind
def test_the_scaffolding_jumps_by_each_lifetime_and_otherwise_falls_at_its_slope(make):
    scene = make(1)
    times, levels = scene.scaffolding
    jumps = [(s.time, s.birth, s.death) for s in scene.spindles]
    assert jumps == list(zip(times[1:-1:2], levels[1:-1:2], levels[2::2], strict=True))
    assert (np.diff(times) >= 0).all()
    assert np.allclose(np.diff(levels)[::2], -scene.slope * np.diff(times)[::2])
    assert scene.bottom <= levels.min() < levels.max() <= scene.height


@each_kind
def test_the_skewer_is_what_each_spindle_says_by_itself(make):
    scene = make(2)

    def size(spindle, y):
        if scene.is_discrete:
            return spindle.sizes[spindle.levels <= y][-1]
        return np.interp(y, spindle.levels, spindle.sizes)

    spindles = list(scene.spindles)
    assert all((np.diff(s.levels) >= 0).all() and (s.sizes[1:-1] > 0).all() for s in spindles)
    for y in np.linspace(scene.bottom, scene.height, 14):
        alive = [s for s in spindles if s.birth <= y and (y < s.death or s.cut)]
        assert scene.skewer(y).tolist() == pytest.approx([size(s, y) for s in alive])
    assert not scene.sizes_at(np.arange(len(spindles)), scene.births - 1).any()


@each_kind
def test_a_scene_depends_on_its_seed_and_not_on_where_the_loops_pause(make, monkeypatch):
    whole = make(3)
    assert len(whole.levels) > 1000
    collect = np.empty
    monkeypatch.setattr(np, "empty", lambda n, *rest, **named: collect(7 if n == 256 else n, *rest, **named))
    again = make(3)
    monkeypatch.undo()
    assert np.array_equal(whole.levels, again.levels)
    assert np.array_equal(whole.sizes, again.sizes)
    assert not np.array_equal(whole.levels[:50], make(4).levels[:50])


def test_a_scene_is_a_read_only_value_with_a_sequence_of_spindles():
    scene = MAKERS["updown"](1)
    n = len(scene.spindles)
    assert repr(scene) == f"<Scene of {n} spindles between levels 0 and 25>"
    assert repr(scene.spindles) == f"<{n} spindles>"
    assert [s.time for s in scene.spindles[-2:]] == [scene.spindles[n - 2].time, scene.spindles[-1].time]
    assert pickle.loads(pickle.dumps(scene)).skewer("25/2").tolist() == scene.skewer(12.5).tolist()
    with pytest.raises(ValueError, match="read-only"):
        scene.spindles[0].sizes[0] = 5


@pytest.mark.parametrize("make", [updown_scene, continuum_scene])
def test_with_no_tables_and_no_immigrants_a_scene_is_empty(make):
    scene = make(OrderedCRP(alpha="1/2", theta=0), height=3, rng=1)
    assert (len(scene.spindles), scene.skewer(1).tolist(), scene.scaffolding.at(0)) == (0, [], 0)


def mass_by_renewal(alpha, theta, cutoff, n=4000):
    """The mean mass at level 1. Tables open at rate r for each one alive, and at r theta / alpha."""
    ages, rate = (np.arange(n) + 0.5) / n, alpha / (1 + alpha) / cutoff
    edge = np.maximum(ages, cutoff)
    survives = (cutoff / edge) ** (1 + alpha)
    # A bridge of dimension d and length L has mean d u (L - u) / L at age u.
    size = (4 + 2 * alpha) * ages * survives * (1 - ages / edge * (1 + alpha) / (2 + alpha))
    openings, kernel = np.zeros(n), rate / n * np.append(0.5, (survives[1:] + survives[:-1]) / 2)
    for i in range(n):
        openings[i] = (rate * theta / alpha + openings[:i] @ kernel[i:0:-1]) / (1 - kernel[0])
    return openings @ size[::-1] / n


def test_the_renewal_equation_gives_the_documented_bias():
    table = {0.25: (0.933, 0.988), 0.5: (0.888, 0.967), 0.75: (0.837, 0.928)}
    for alpha, means in table.items():
        assert [mass_by_renewal(alpha, 0.5, e) for e in (0.1, 0.01)] == pytest.approx(means, abs=1e-3)


@pytest.mark.parametrize("alpha", [0.25, 0.5, 0.75])
def test_the_continuum_mass_solves_the_renewal_equation(alpha):
    model = OrderedCRP(alpha=alpha, theta=400)
    skewers = repeat(40, lambda rng: continuum_scene(model, cutoff=0.1, steps=1, rng=rng).skewer(1))
    masses = [sizes.sum() for sizes in skewers]
    assert mean_test(masses, mass_by_renewal(alpha, 400, 0.1)) > FITS
    assert mean_test(masses, 2 * 400) < REJECTS
    if alpha == 0.5:
        assert mean_test([sizes @ sizes / 800 for sizes in skewers], 1.226) > FITS


def test_near_the_limit_the_mass_is_gamma_and_a_start_dies_out_at_the_known_rate():
    model = OrderedCRP(alpha="1/5", theta=1)
    masses = repeat(500, lambda rng: continuum_scene(model, cutoff=0.004, steps=2, rng=rng).skewer(0.5).sum())
    assert kolmogorov(masses, stats.gamma(1, scale=1)) > FITS
    assert kolmogorov(masses, stats.gamma(1, scale=2)) < REJECTS
    scene = continuum_scene(OrderedCRP(alpha="1/5", theta=0), start=[1] * 1000, cutoff=0.01, steps=1, rng=1)
    survivors = np.unique(np.cumsum(scene.births == 0)[scene.alive(1)])
    assert stats.binomtest(1000 - len(survivors), 1000, np.exp(-1 / 2)).pvalue > FITS


def test_the_continuum_scaffolding_falls_as_fast_as_it_jumps():
    """Above the cut-off, the Lévy density is alpha (1 + alpha) / Gamma(1 - alpha) x^(-2 - alpha)."""
    scene = continuum_scene(HALF, start=[5] * 10, cutoff=0.01, rng=1)
    expected = scene.scaffolding.times[-1] * 0.5 / np.sqrt(np.pi) * 0.01**-1.5
    assert abs(len(scene.spindles) - 10 - expected) < 4 * np.sqrt(expected)


@pytest.mark.parametrize(("p", "other"), [(0.25, 0.5), (0.5, 0.25)])
def test_galton_watson_lifetimes_are_close_to_their_bessel_limit(p, other):
    scene = galton_watson_scene(spindles=2000, population=100, emigration=p, rng=1)
    scaled = 200 / (scene.deaths - scene.births)
    assert kolmogorov(scaled, stats.gamma(1 + 2 * p)) > FITS
    assert kolmogorov(scaled, stats.gamma(1 + 2 * other)) < REJECTS
    assert kolmogorov(np.diff(scene.times), stats.expon()) > FITS
    assert scene.slope == 100 / p + 1


def test_a_galton_watson_spindles_first_step_has_the_stated_law():
    scene = galton_watson_scene(spindles=4000, population=2, emigration="1/4", rng=1)
    law = {0: 1 / 4, 1: 1 / 8, 2: 3 / 8, 3: 1 / 16, 4: 3 / 16}
    assert chi_square(scene.sizes[scene.offsets[:-1] + 1].tolist(), law) > FITS


@pytest.mark.parametrize(
    "make",
    [
        lambda rng: updown_scene(OrderedCRP(alpha="1/2", theta=0), start=[5], height=100, rng=rng),
        lambda rng: continuum_scene(HALF, cutoff=0.07, rng=rng),
        lambda rng: galton_watson_scene(spindles=2, rng=rng),
    ],
)
def test_a_heavy_tail_is_refused_and_never_trimmed(make):
    refused = 0
    for seed in range(100):
        try:
            with limits(events=2500):
                small = make(seed)
        except TooLargeError:
            refused += 1
        else:
            assert np.array_equal(small.levels, make(seed).levels)
    assert 0 < refused < 100


def test_spindles_that_straddle_a_pause_of_the_bessel_loop_are_complete():
    scene = continuum_scene(HALF, start=[1e3] * 3, cutoff=0.5, steps=kernels.BURST // 2, rng=1)
    assert len(scene.levels) > kernels.BURST
    for spindle in scene.spindles:
        assert (spindle.sizes[1:-1] > 0).all()
        assert abs(np.diff(np.sqrt(spindle.sizes))).max() < 0.02
