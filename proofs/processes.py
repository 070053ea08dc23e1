"""Poisson and branching processes"""

from collections.abc import Iterator
from typing import Any

from coalg import *
from coalg.laws import *


def spindle_step(z: int, p: object) -> Dist[int]:
    """The report's step, 2 Bin(z, 1/2) - Ber(p)."""
    return binomial(z)("1/2").map(lambda k: 2 * k).convolve(bernoulli(p).map(lambda k: -k))


def lifetime(z: int, p: object) -> Any:
    """The mean steps from z to a value <= 0. By Wald's identity, it is the mean distance over the drift."""
    step = spindle_step(z, p)
    return (z - step.given(lambda size: size <= 0).mean()) / (z - step.mean())


@cite("Report, 2.3", r"\mathrm{Poisson}(\lambda) * \mathrm{Poisson}(\mu) = \mathrm{Poisson}(\lambda + \mu)")
@law(a=positives(closed=True), b=positives(closed=True), k=sizes(0, 8))
def poisson_counts_add(a: Number, b: Number, k: int) -> Claim:
    """The factors e^(-rate) multiply, and what is left is the binomial theorem. So increments add too."""
    split = sum(poisson(a).weight(i) * poisson(b).weight(k - i) for i in range(k + 1))
    return Equal((poisson(a) + poisson(b)).weight(k), split)


@cite("Report, 2.3", r"P(N(t) = k) = e^{-t\lambda} \frac{(t\lambda)^k}{k!}")
@law(k=sizes(0, 4), rate=[exact("2/3"), exact(5)], time=[exact(1), exact("1/2")])
def unit_jumps_give_poisson_counts(k: int, rate: Number, time: Number) -> Claim:
    """With jumps of 1, the value is the number of jumps. The machine checks the listed rates and times."""
    return Equal(CompoundPoisson(rate, dirac(1)).prob(k, time), poisson(time * rate)[k])


@cite(
    "Report, 2.3 (corrected)",
    r"\Lambda = \frac{\lambda_1 \Lambda_1 + \lambda_2 \Lambda_2}{\lambda_1 + \lambda_2}",
)
@law(rates=tuples(positives(), 2), first=dists([1, 2]), second=dists([-1, 2, 3]), k=sizes(1, 4))
def superposition(rates: tuple[Number, ...], first: Dist[int], second: Dist[int], k: int) -> Claim:
    """Cumulants of independent processes add, and the k-th is the rate times the k-th moment of a jump."""
    one, other = CompoundPoisson(rates[0], first), CompoundPoisson(rates[1], second)
    return Equal((one + other).cumulant(k), one.cumulant(k) + other.cumulant(k))


@cite(
    "Report, 2.4",
    r"Z_n = \mathrm{step}^n(Z_0), \quad E Z_n = Z_0\, m^n, \quad P(Z_n = 0) = f^{\circ n}(0)^{Z_0}",
)
@law(offspring=dists(3), n=sizes(0, 2), start=sizes(0, 2))
def generations_branch(offspring: Dist[int], n: int, start: int) -> Iterator[Claim]:
    """The families of different individuals are independent copies of one family."""
    family = GaltonWatson(offspring)
    stepped, dead = dirac(start), exact(0)
    for _ in range(n):
        stepped, dead = family.step >> stepped, family.generating_function(dead)
    yield Equal(family.generation(n, start), stepped)
    yield Equal((stepped.mean(), stepped[0]), (start * offspring.mean() ** n, dead**start))


@cite("Report, 2.4", r"q = f(q), \quad q = p_0 / p_2 < 1 \text{ if } p_0 < p_2")
@law(p0=between(0, "1/2"), p2=lambda p0: between(p0, 1 - p0))
def extinction_is_a_fixed_point(p0: Number, p2: Number) -> Iterator[Claim]:
    """A family dies out exactly when the families of all its children do."""
    family = GaltonWatson({0: p0, 1: 1 - p0 - p2, 2: p2})
    yield Equal((family.extinction(), family.generating_function(p0 / p2)), (p0 / p2, p0 / p2))
    yield Equal(GaltonWatson({0: p2, 1: 1 - p0 - p2, 2: p0}).extinction(), 1)


@cite("Report, 3.1 (corrected)", r"E[4Z' - 4Z] = -4p, \quad \mathrm{Var}(4Z') = 4 \cdot 4Z + 16 p (1-p)")
@law(z=sizes(1, 12), p=probabilities())
def spindle_drift_and_variance(z: int, p: Number) -> Claim:
    """BESQ(d) has drift d and variance 4x at x, so 4Z tends to BESQ(-4p). BESQ(-1) needs p = 1/4."""
    scaled = spindle_step(z, p).map(lambda size: 4 * size)
    return Equal((scaled.mean() - 4 * z, scaled.variance()), (-4 * p, 4 * (4 * z) + 16 * p * (1 - p)))


@cite("Report, 3.2 (corrected)", r"P(Z' = -1 \mid Z' \le 0) = p, \quad E T = z/p + 1")
@law(z=sizes(1, 12), p=probabilities())
def spindle_overshoot_and_lifetime(z: int, p: Number) -> Iterator[Claim]:
    """The chain dies only when nobody has children, whatever the emigrant does. It falls by p a step."""
    yield Equal(spindle_step(z, p).given(lambda size: size <= 0)[-1], p)
    yield Equal(lifetime(z, p), z / p + 1)


@cite("Report, 3.1", r"P(Z' \le 0 \mid Z = 1) = \tfrac12")
@law(p=probabilities(closed=True))
def a_table_of_one_dies_at_once_half_the_time(p: Number) -> Claim:
    """With two children it survives an emigrant, and with none it is dead."""
    return Equal(GaltonWatson("1/2|0> + 1/2|2>", bernoulli(p)).generation(1)[0], "1/2")
