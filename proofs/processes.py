"""Poisson and branching processes"""

from collections.abc import Callable, Iterator
from typing import Any

from coalg import *
from coalg.laws import *


def spindle_step(z: int, p: Number | str) -> Dist[int]:
    """The report's step, 2 Bin(z, 1/2) - Ber(p)."""
    return binomial(z)("1/2").map(lambda k: 2 * k).convolve(bernoulli(p).map(lambda k: -k))


def first_step(steps: Callable[[int], Any], z: int, p: Number | str) -> Claim:
    """What the mean number of steps from z must satisfy. The chain stops at a value <= 0."""
    return Equal(steps(z), 1 + spindle_step(z, p).expect(lambda size: steps(size) if size > 0 else 0))


@cite("Report, 2.3", r"\mathrm{Poisson}(\lambda) * \mathrm{Poisson}(\mu) = \mathrm{Poisson}(\lambda + \mu)")
@law(a=positives(closed=True), b=positives(closed=True), k=sizes())
def poisson_counts_add(a: Number, b: Number, k: int) -> Claim:
    """The factors e^(-rate) multiply, and what is left is the binomial theorem. So increments add too."""
    split = total(up_to(k), lambda i: poisson(a).weight(i) * poisson(b).weight(k - i))
    return Equal((poisson(a) + poisson(b)).weight(k), split)


@cite(
    "Background",
    r"\mathrm{Poisson}(\lambda)(i)\, \mathrm{Poisson}(\mu)(j) = \mathrm{Poisson}(\lambda + \mu)(i + j)\; bn[i+j]\big(\tfrac{\lambda}{\lambda + \mu}\big)(i)",
)
@law(a=positives(), b=positives(), i=sizes(), j=sizes())
def poisson_counts_split_binomially(a: Number, b: Number, i: int, j: int) -> Claim:
    """Each jump of the sum belongs to a process in proportion to its rate. The factors e^(-rate) cancel."""
    together = (poisson(a) + poisson(b)).weight(i + j)
    return Equal(poisson(a).weight(i) * poisson(b).weight(j), together * binomial(i + j)(a / (a + b))[i])


@cite("Report, 2.3", r"P(N(t) = k) = e^{-t\lambda} \frac{(t\lambda)^k}{k!}")
@law(k=sizes(0, 4), rate=[exact("2/3"), exact(5)], time=[exact(1), exact("1/2")])
def unit_jumps_give_poisson_counts(k: int, rate: Number, time: Number) -> Claim:
    """With jumps of 1, the value is the number of jumps. The machine checks the listed rates and times."""
    return Equal(CompoundPoisson(rate, dirac(1)).prob(k, time), poisson(time * rate)[k])


@cite(
    "Report, 2.3 (corrected)",
    r"\Lambda = \frac{\lambda_1 \Lambda_1 + \lambda_2 \Lambda_2}{\lambda_1 + \lambda_2} \text{ at rate } \lambda_1 + \lambda_2 \text{ has the cumulants of the sum}",
)
@law(a=positives(), b=positives(), first=dists([1, 2]), second=dists([-1, 2, 3]), k=sizes(1, 4))
def superposition(a: Number, b: Number, first: Dist[int], second: Dist[int], k: int) -> Iterator[Claim]:
    """Cumulants of independent processes add, and the k-th is the rate times the k-th moment of a jump."""
    one, other = CompoundPoisson(a, first), CompoundPoisson(b, second)
    both = CompoundPoisson(a + b, {x: (a * first[x] + b * second[x]) / (a + b) for x in (-1, 1, 2, 3)})
    yield Equal(both.cumulant(k), one.cumulant(k) + other.cumulant(k))
    yield Equal(both.jumps, (one + other).jumps)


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


@cite("Report, 2.4", r"f(q) = q, \quad s < f(s) < q \text{ for } 0 \le s < q")
@law(
    offspring=dists(3),
    part=probabilities(closed=True),
    prose="The chances P(Z_n = 0) are the iterates of f from 0. They rise to a fixed point and stay below q, so their limit is q.",
)
def extinction_is_the_least_fixed_point(offspring: Dist[int], part: Number) -> Iterator[Claim]:
    """Here q is `extinction()`, and f(s) the chance that all the children's families die if each does with chance s."""
    family = GaltonWatson(offspring)
    q = family.extinction()
    yield Equal(offspring.expect(lambda k: q**k), q)
    if part < 1:
        s = part * q
        dead = offspring.expect(lambda k: s**k)
        yield LessThan(s, dead)
        yield LessThan(dead, q)


@cite("Report, 3.1 (corrected)", r"E[4Z' - 4Z] = -4p, \quad \mathrm{Var}(4Z') = 4 \cdot 4Z + 16 p (1-p)")
@law(
    z=sizes(1),
    p=probabilities(),
    prose="BESQ(d) has drift d and variance 4x at x, so 4Z tends to BESQ(-4p). BESQ(-1) needs p = 1/4.",
)
def spindle_drift_and_variance(z: int, p: Number) -> Claim:
    """The children keep the mean and add the variance z. The emigrant takes p from the mean."""
    scaled = spindle_step(z, p).map(lambda size: 4 * size)
    return Equal((scaled.mean() - 4 * z, scaled.variance()), (-4 * p, 4 * (4 * z) + 16 * p * (1 - p)))


@cite(
    "Report, 3.2 (corrected)",
    r"P(Z' = -1 \mid Z' \le 0) = p, \quad h(z) = z/p + 1 \text{ has } h(z) = 1 + E[h(Z');\, Z' > 0]",
)
@law(
    z=sizes(1),
    p=probabilities(),
    prose="Iterating gives h(z) = E min(T, n) + E[h(Z_n); T > n]. The last term tends to 0, since the chain is alive at n with a chance of order n^(-1-2p), at a size of order n. So E T = z/p + 1.",
)
def spindle_overshoot_and_lifetime(z: int, p: Number) -> Iterator[Claim]:
    """The chain dies only when nobody has children, whatever the emigrant does. It falls by p a step."""

    def lifetime(size: int) -> Number:
        return size / p + 1

    yield Equal(spindle_step(z, p).given(lambda size: size <= 0)[-1], p)
    yield first_step(lifetime, z, p)


@cite("Report, 3.1", r"P(Z' \le 0 \mid Z = 1) = \tfrac12")
@law(p=probabilities(closed=True))
def a_table_of_one_dies_at_once_half_the_time(p: Number) -> Claim:
    """With two children it survives an emigrant, and with none it is dead."""
    return Equal(GaltonWatson("1/2|0> + 1/2|2>", bernoulli(p)).generation(1)[0], "1/2")
