"""Squared Bessel processes, dZ = dimension dt + 2 sqrt(Z) dB, drawn exactly on a grid.

At a dimension d <= 0 the process dies at time Z(0) / (2 Gamma(1 - d/2)), and given that lifetime it is a
bridge to 0 of dimension 4 - d.
"""

import numpy as np

from coalg.exact.errors import InvalidValueError, brief
from coalg.exact.plain_numbers import Plain
from coalg.sampling.inputs import Floats, Ints, Seed, generator, positive, real
from coalg.sampling.paths import Path, time_grid


def lifetimes_from(starts: Floats, dimension: float, random: np.random.Generator) -> Floats:
    """The times at which processes of a dimension <= 0 reach 0 from these values."""
    return starts / (2 * random.standard_gamma(1 - dimension / 2, len(starts)))


def fill_bridges(
    random: np.random.Generator, dimension: float, levels: Floats, sizes: Floats, offsets: Ints, ends: Floats
) -> None:
    """Complete paths that lie end to end, each from the size at its first knot to 0 at its end."""
    from coalg.sampling.kernels import BURST, bessel_steps

    for first in range(0, len(levels), BURST):
        bessel_steps(random, dimension, levels, sizes, offsets, ends, first)


def _bridge(random: np.random.Generator, dimension: float, start: float, times: Floats, end: float) -> Path:
    values = np.full(len(times), start)
    fill_bridges(random, dimension, times, values, np.array([0, len(times)]), np.array([end]))
    return Path(times, values)


def bessel_path(
    dimension: Plain, start: Plain, duration: Plain = 1, *, steps: int = 1000, rng: Seed = None
) -> Path:
    """The squared Bessel process of any real dimension; at a dimension <= 0 it stays at 0 once there.

    >>> bessel_path(-1, 1, duration=10**6, rng=1).at(10**6)
    0.0
    """
    d, z = real(dimension, "dimension"), real(start, "start", 0)
    times, random = time_grid(duration, steps), generator(rng)
    if d <= 0:
        return _bridge(random, 4 - d, z, times, lifetimes_from(np.array([z]), d, random)[0])
    return _bridge(random, d, z, times, np.inf)


def spindle_path(
    alpha: Plain, *, start: Plain = 0, lifetime: Plain | None = None, steps: int = 1000, rng: Seed = None
) -> Path:
    """One whole BESQ(-2 alpha) spindle, for 0 <= alpha < 1: from a positive size, or of a given lifetime.

    >>> spindle_path("1/2", lifetime=2, rng=1).values[[0, -1]].tolist()
    [0.0, 0.0]
    """
    a, z, random = real(alpha, "alpha", 0), real(start, "start", 0), generator(rng)
    if a >= 1:
        raise InvalidValueError(f"alpha must be below 1, not {brief(alpha)}")
    if lifetime is not None:
        end = positive(lifetime, "lifetime")
    elif z > 0:
        end = lifetimes_from(np.array([z]), -2 * a, random)[0]
    else:
        raise InvalidValueError("a spindle from size 0 dies at once; give it a lifetime, or a start above 0")
    return _bridge(random, 4 + 2 * a, z, end * time_grid(1, steps), end)
