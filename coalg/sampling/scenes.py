"""Three ways to make a `Scene`: the up-down restaurant, its continuum limit, and Galton-Watson spindles.

The construction is that of Forman, Brito, Forney, Chou and Li, *WXML Final Report: Chinese Restaurant
Process*. From the left come the clades of immigrants, latest first, and then those of the starting tables.
"""

import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from coalg import OrderedCRP
from coalg.exact.errors import InvalidValueError, brief
from coalg.exact.limits import check_events
from coalg.exact.plain_numbers import Plain
from coalg.sampling.bessel import fill_bridges, lifetimes_from
from coalg.sampling.inputs import (
    Floats,
    Ints,
    Seed,
    count,
    counts,
    generator,
    instance,
    numbers,
    positive,
    real,
)
from coalg.sampling.scene import Scene

# Each thing stored counts as this many events, so that the limit on events also bounds memory.
_KNOT_COST = 2
_SPINDLE_COST = 8
_FEWEST_STEPS = 8


def _parameters(model: OrderedCRP) -> tuple[float, float]:
    instance(model, "a scene's model", OrderedCRP)
    return real(model.alpha, "alpha"), real(model.theta, "theta")


def _collect(
    fill: Callable[..., tuple[int, Any]], state: Any, cost: int, expected: float, *dtypes: DTypeLike
) -> list[NDArray[Any]]:
    """Run a kernel along some arrays until it leaves room in a stretch, paying `cost` events an entry."""
    from coalg.sampling.kernels import BURST

    # Room that is never written costs nothing, and `resize` writes all that it adds.
    arrays, used = [np.empty(256 + int(1.25 * expected), dtype) for dtype in dtypes], 0
    while True:
        end = min(used + BURST, len(arrays[0]))
        filled, state = fill(state, *(array[used:end] for array in arrays))
        used += filled
        check_events("the first part of this scene", cost * used)
        if used < end or used == len(arrays[0]):
            for array in arrays:
                # In place, since a copy would double the peak memory. No view of the array is alive here.
                array.resize(used if used < end else used + min(3 * used, BURST), refcheck=False)
        if used < end:
            return arrays


def _offsets(sizes: Ints) -> Ints:
    """Where each spindle begins, given that each ends with a knot of size 0."""
    offsets = np.concatenate([[0], np.flatnonzero(sizes == 0) + 1])
    check_events("this scene", _KNOT_COST * len(sizes) + _SPINDLE_COST * (len(offsets) - 1))
    return offsets


def updown_scene(model: OrderedCRP, *, start: Iterable[int] = (), height: Plain, rng: Seed = None) -> Scene:
    """The ordered restaurant in continuous time, from the tables `start` at level 0 up to `height`.

    A table of m gains a customer at rate m - alpha and loses one at rate m. A table of one opens directly
    right of each table at rate alpha, and at the far left at rate theta. The skewer has exactly this law.

    >>> scene = updown_scene(OrderedCRP(alpha="1/2", theta=1), start=(3, 1, 2), height=5, rng=1)
    >>> scene.skewer(0).tolist()
    [3, 1, 2]
    """
    alpha, theta = _parameters(model)
    tables = counts(start, "start")
    top, random = positive(height, "height"), generator(rng)
    # The population at level y has mean n + theta y, and each customer causes two events a unit of level.
    expected = top * (2 * sum(tables) + theta * (top + 1))
    check_events("this scene, on average,", _KNOT_COST * expected)
    from coalg.sampling.kernels import updown

    first = np.array(tables, np.int64)
    entry = top if theta else 0.0
    levels, sizes = _collect(
        lambda *rest: updown(random, alpha, theta, top, first, *rest),
        (entry, entry, 0, 0),
        _KNOT_COST,
        expected,
        np.float64,
        np.int64,
    )
    offsets = _offsets(sizes)
    last = offsets[1:] - 1
    cut = last[levels[last] == np.inf]
    levels[cut], sizes[cut] = top, sizes[cut - 1]
    return Scene(levels, sizes, offsets, bottom=0.0, height=top, entry=entry, exit=0.0, slope=1.0)


def continuum_scene(
    model: OrderedCRP,
    *,
    start: Iterable[Plain] = (),
    height: Plain = 1,
    cutoff: Plain | None = None,
    steps: int = 400,
    rng: Seed = None,
) -> Scene:
    """BESQ(-2 alpha) spindles on a Stable(1 + alpha) scaffolding, from the masses `start`; 0 < alpha < 1.

    This is a picture. Spindles that would live less than `cutoff` (by default, height / 1000) are left out,
    so its counts and masses are biased: take statistics from `continuum_skewers`. Spindles are drawn exactly
    at every multiple of height / steps, and more finely if they are short.

    >>> model = OrderedCRP(alpha="1/2", theta="1/2")
    >>> continuum_scene(model, start=(0.75, 0.25), cutoff=1e-3, rng=1).skewer(0).tolist()
    [0.75, 0.25]
    """
    alpha, theta = _parameters(model)
    if alpha == 0:
        raise InvalidValueError("a continuum scene needs alpha above 0; updown_scene takes alpha = 0")
    masses = np.array([positive(mass, "a starting mass") for mass in numbers(start, "start")])
    top, grid, random = positive(height, "height"), count(steps, "steps", 1), generator(rng)
    shortest = top / 1000 if cutoff is None else positive(cutoff, "cutoff")
    if shortest >= top:
        raise InvalidValueError(f"cutoff must be below the height {top:g}, not {brief(cutoff)}")
    cost = _SPINDLE_COST + _KNOT_COST * _FEWEST_STEPS
    lives = lifetimes_from(masses, -2 * alpha, random)
    # By renewal theory, each unit of level that a clade's founder lives has about this many descendants.
    brood = max(1.0, (top / shortest) ** alpha * np.sinc(alpha)) / shortest / (1 + alpha)
    founders = theta * top + alpha * np.minimum(lives, top).sum()
    check_events("this scene, on average,", cost * brood * founders)
    from coalg.sampling.kernels import stable_jumps

    entry = top if theta else 0.0
    births, lifetimes = _collect(
        lambda *rest: stable_jumps(random, alpha, theta, top, shortest, lives, *rest),
        (entry, entry, 0),
        cost,
        brood * founders,
        np.float64,
        np.float64,
    )
    ends = births + lifetimes
    levels, offsets = _knots(births, np.minimum(ends, top), top, grid)
    sizes = np.zeros(len(levels))
    sizes[offsets[:-1][births == 0]] = masses
    fill_bridges(random, 4 + 2 * alpha, levels, sizes, offsets, ends)
    # The drift that compensates the jumps kept, when E exp(-s X(t)) = exp(t s^(1 + alpha)).
    slope = (1 + alpha) / math.gamma(real(1 - model.alpha, "1 - alpha")) / shortest**alpha
    return Scene(
        levels, sizes, offsets, bottom=0.0, height=top, entry=entry, exit=0.0, slope=slope, cutoff=shortest
    )


def _knots(births: Floats, deaths: Floats, height: float, steps: int) -> tuple[Floats, Ints]:
    """Each spindle's ends, and between them the grid, halved until the spindle spans enough steps."""
    spans = np.maximum(deaths - births, height * 2.0**-40) / height
    cells = steps * 2 ** np.ceil(np.log2(np.maximum(_FEWEST_STEPS / (steps * spans), 1)))
    first = np.floor(births / height * cells)
    knots = np.maximum(np.ceil(deaths / height * cells) - first, 1) + 1
    check_events("this scene", _KNOT_COST * knots.sum() + _SPINDLE_COST * len(knots))
    repeats = knots.astype(np.int64)
    offsets = np.concatenate([[0], np.cumsum(repeats)])
    levels = np.repeat(first - offsets[:-1], repeats)
    levels += np.arange(len(levels))
    levels /= np.repeat(cells, repeats)
    levels *= height
    levels[offsets[:-1]], levels[offsets[1:] - 1] = births, deaths
    return levels, offsets


def galton_watson_scene(
    *, spindles: int = 200, population: int = 100, emigration: Plain = "1/4", rng: Seed = None
) -> Scene:
    """Spindles Z' = 2 Bin(Z, 1/2) - Ber(emigration) from `population`, with Exp(1) gaps between them.

    The scaffolding starts at 0 and falls by the mean lifetime, population / emigration + 1, in a unit of
    time. The spindles tend to BESQ(-4 emigration). None is cut, so the scene is as tall as they make it.

    >>> len(galton_watson_scene(spindles=50, rng=1).spindles)
    50
    """
    runs, first = count(spindles, "spindles", 1), count(population, "population", 1)
    p, random = positive(emigration, "emigration"), generator(rng)
    if p > 1:
        raise InvalidValueError(f"emigration is a probability, so at most 1, not {brief(emigration)}")
    slope = first / p + 1
    check_events("this scene, on average,", runs * (_KNOT_COST * slope + _SPINDLE_COST))
    from coalg.sampling.kernels import halve_and_double

    (sizes,) = _collect(
        lambda *rest: halve_and_double(random, first, p, *rest), (0, runs), _KNOT_COST, runs * slope, np.int64
    )
    offsets = _offsets(sizes)
    lifetimes = np.diff(offsets) - 1
    births = np.cumsum(lifetimes - slope * random.standard_exponential(runs)) - lifetimes
    levels = np.arange(len(sizes), dtype=np.float64)
    levels += np.repeat(births - offsets[:-1], lifetimes + 1)
    bottom, top = min(0.0, float(levels.min())), max(0.0, float(levels.max()))
    return Scene(levels, sizes, offsets, bottom, top, entry=0.0, exit=float(levels[-1]), slope=slope)
