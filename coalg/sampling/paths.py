"""Paths of Lévy processes: Poisson, compound Poisson, Brownian, their sums, and stable."""

from typing import Any, NamedTuple

import numpy as np

from coalg import CompoundPoisson
from coalg.exact.errors import InvalidValueError, brief
from coalg.exact.limits import check_events
from coalg.exact.plain_numbers import Plain
from coalg.sampling.inputs import Floats, Seed, count, generator, instance, positive, real
from coalg.sampling.tables import float_table

# A point of a path is a time and a value, and as much again while it is built.
_POINT_COST = 4


class Path(NamedTuple):
    """Values at increasing times. A jump's time comes twice, so joining the points draws the path.

    >>> path = levy_path(1, drift=2, steps=2)
    >>> path.times.tolist(), path.values.tolist()
    ([0.0, 0.5, 1.0], [0.0, 1.0, 2.0])
    """

    times: Floats
    values: Floats

    def at(self, time: Plain) -> float:
        """The value at this time: after the jump if there is one, and on a straight line between points.

        >>> Path(np.array([0, 1, 1, 2]), np.array([0, 0, 5, 6])).at(1.5)
        5.5
        """
        t = real(time, "time")
        if not self.times[0] <= t <= self.times[-1]:
            raise InvalidValueError(f"time must be from {self.times[0]:g} to {self.times[-1]:g}, not {t:g}")
        last = np.searchsorted(self.times, t, side="right") - 1
        return float(np.interp(t, self.times[last : last + 2], self.values[last : last + 2]))


def time_grid(duration: Plain, steps: Plain) -> Floats:
    """The times that cut a duration into equal steps."""
    n = count(steps, "steps", 1)
    check_events("this path", _POINT_COST * n)
    return np.linspace(0, positive(duration, "duration"), n + 1)


def _levy(grid: Floats, drift: float, volatility: float, rate: float, jumps: Any, rng: Seed) -> Path:
    random = generator(rng)
    check_events("this path, on average,", _POINT_COST * (len(grid) + 2 * rate * grid[-1]))
    arrivals = np.sort(random.uniform(0, grid[-1], random.poisson(rate * grid[-1])))
    places = np.searchsorted(grid, arrivals, side="right")
    times = np.insert(grid, np.repeat(places, 2), np.repeat(arrivals, 2))
    moves = np.zeros(len(times))
    if volatility:
        moves[1:] = volatility * np.sqrt(np.diff(times)) * random.standard_normal(len(times) - 1)
    sizes, chances = jumps
    moves[places + 2 * np.arange(len(arrivals)) + 1] = random.choice(sizes, len(arrivals), p=chances)
    return Path(times, np.cumsum(moves, out=moves) + drift * times)


def levy_path(
    duration: Plain = 1,
    *,
    drift: Plain = 0,
    volatility: Plain = 0,
    jumps: CompoundPoisson | None = None,
    steps: int = 1000,
    rng: Seed = None,
) -> Path:
    """drift * t + volatility * B(t) + a compound Poisson process, exact on a grid and around each jump.

    >>> levy_path(2, drift="-3/2").at(2)
    -3.0
    """
    rate, law = 0.0, ([0.0], np.ones(1))
    if jumps is not None:
        rate = real(instance(jumps, "jumps", CompoundPoisson).rate, "rate")
        sizes, chances = float_table(jumps.jumps)
        law = [real(size, "a jump's size") for size in sizes], chances
    grid = time_grid(duration, steps)
    return _levy(grid, real(drift, "drift"), real(volatility, "volatility", 0), rate, law, rng)


def poisson_path(rate: Plain, duration: Plain = 1, *, rng: Seed = None) -> Path:
    """The number of arrivals so far, when they come at this rate.

    >>> 900 < poisson_path(100, 10, rng=1).at(10) < 1100
    True
    """
    return _levy(time_grid(duration, 1), 0, 0, real(rate, "rate", 0), ([1.0], None), rng)


def compound_poisson_path(model: CompoundPoisson, duration: Plain = 1, *, rng: Seed = None) -> Path:
    """The sum of the model's jumps so far.

    >>> compound_poisson_path(CompoundPoisson(10, "1/2|3> + 1/2|6>"), rng=1).at(1) % 3
    0.0
    """
    return levy_path(duration, jumps=instance(model, "the model", CompoundPoisson), steps=1, rng=rng)


def brownian_path(duration: Plain = 1, *, steps: int = 1000, rng: Seed = None) -> Path:
    """Standard Brownian motion, exact on a grid.

    >>> path = brownian_path(2, steps=4, rng=1)
    >>> path.times.tolist(), path.at(0)
    ([0.0, 0.5, 1.0, 1.5, 2.0], 0.0)
    """
    return levy_path(duration, volatility=1, steps=steps, rng=rng)


def stable_path(index: Plain, duration: Plain = 1, *, steps: int = 1000, rng: Seed = None) -> Path:
    """The stable process with no downward jumps and E exp(-s X(t)) = exp(t s^index), for 1 < index <= 2.

    It is exact on the grid, by the method of Chambers, Mallows and Stuck.

    >>> len(stable_path("3/2", steps=100, rng=1).values)
    101
    """
    a = real(index, "index")
    if not 1 < a <= 2:
        raise InvalidValueError(f"index must be above 1 and at most 2, not {brief(index)}")
    times, random = time_grid(duration, steps), generator(rng)
    angle = np.pi * (1 - random.random(len(times) - 1))
    moves = -np.sin(a * angle) / np.sin(angle) ** (1 / a)
    moves *= (random.standard_exponential(len(angle)) / np.sin((a - 1) * angle)) ** (1 - 1 / a)
    return Path(times, np.append(0.0, np.cumsum(moves, out=moves)) * times[1] ** (1 / a))
