"""Basic random variables, over the ranges where NumPy's own lose their law to rounding.

Elsewhere they are NumPy's.
"""

import numpy as np
from numpy.random import Generator

from coalg.sampling.inputs import LARGE, Floats, Ints, count

_SMALL_SHAPE = 0.1
"""A Gamma draw of at least this shape underflows with a chance below 10^-30."""


def poisson(random: Generator, mean: float | Floats, size: int) -> Ints:
    """Poisson counts. Arrival k comes at a Gamma(k) time, and the count in the time left is Poisson again."""
    if np.max(mean, initial=0) <= LARGE:
        return random.poisson(mean, size)
    counts, left = np.zeros(size, np.int64), np.full(size, mean)
    while (left > LARGE).any():
        # The chance that an arrival so far short of the mean is late is below 10^-300.
        arrivals = np.maximum(np.floor(left - 40 * np.sqrt(left)), 0)
        counts += arrivals.astype(np.int64)
        left -= random.standard_gamma(arrivals)
    return counts + random.poisson(left)


def negative_binomial(random: Generator, shapes: Floats, odds: float) -> Ints:
    """The failures before so many successes, at these odds against one: Poisson counts with Gamma means."""
    means = odds * random.standard_gamma(shapes)
    count(int(means.max(initial=0)), "a negative binomial draw")
    return poisson(random, means, len(means))


def multinomial(random: Generator, trials: int, chances: Floats) -> Ints:
    """How many of the trials have each outcome."""
    if trials <= LARGE:
        return random.multinomial(trials, chances)
    from coalg.sampling.kernels import share_out

    counts = np.empty(len(chances), np.int64)
    share_out(random, trials, chances, np.argsort(-chances, kind="stable"), counts)
    return counts


def binomial(random: Generator, trials: Ints, p: float) -> Ints:
    """For each number of trials, how many succeed."""
    if trials.max(initial=0) <= LARGE:
        return random.binomial(trials, p)
    return np.array([multinomial(random, n, np.array([p, 1 - p]))[0] for n in trials.tolist()])


def hypergeometric(random: Generator, draws: int, balls: Ints) -> Ints:
    """How many of each colour are among so many balls that are not put back.

    Give each ball a uniform key, and take those with the least. A threshold on the keys settles one side of
    it.
    """
    taken = np.zeros_like(balls)
    while 0 < draws < (held := int(balls.sum())) and held >= 10**9:  # NumPy takes no more
        if 2 * draws <= held:
            below = binomial(random, balls, draws / held)
        else:
            below = balls - binomial(random, balls, (held - draws) / held)
        if below.sum() <= draws:
            taken, draws, balls = taken + below, draws - int(below.sum()), balls - below
        else:
            balls = below
    if draws in (0, balls.sum()):
        return taken + balls * (draws > 0)
    return taken + random.multivariate_hypergeometric(balls, draws)


def dirichlet(random: Generator, shapes: Floats, size: int) -> Floats:
    """Rows of Gamma draws over their sum. A tiny entry has all its digits, whichever column it is in."""
    form = size, shapes.shape[-1]
    if (shapes >= _SMALL_SHAPE).all():
        rows = random.standard_gamma(shapes, form)
    else:
        # Gamma(a) = Gamma(a + 1) U^(1/a). Over the largest such factor, a row cannot underflow to 0/0.
        rows = -random.standard_exponential(form) / shapes
        rows -= rows.max(axis=1, keepdims=True)
        np.exp(rows, out=rows)
        rows *= random.standard_gamma(shapes + 1, form)
    rows /= rows.sum(axis=1, keepdims=True)
    return rows


def beta(random: Generator, a: float, b: float, size: int) -> Floats:
    """Beta(a, b) draws."""
    return random.beta(a, b, size) if min(a, b) >= _SMALL_SHAPE else beta_breaks(random, a, b, size)[0].copy()


def beta_breaks(random: Generator, a: float, b: float | Floats, size: int) -> tuple[Floats, Floats]:
    """Beta(a, b) draws x, and 1 - x, which no subtraction can give where x rounds to 1."""
    if _SMALL_SHAPE <= a <= 1 <= np.min(b, initial=1):
        # Here x is near 1 no more often than a uniform number is.
        shares = random.beta(a, b, size)
        return shares, 1 - shares
    rows = dirichlet(random, np.stack(np.broadcast_arrays(a, b), axis=-1), size)
    return rows[:, 0], rows[:, 1]
