"""Draws from distributions, priors and urns."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import Any, TypeVar, overload

import numpy as np

from coalg.exact.errors import InvalidTypeError, InvalidValueError, UndecidedError, brief
from coalg.exact.inputs import rational
from coalg.exact.limits import check_events, check_size
from coalg.kets.dist import Dist, as_dist
from coalg.models.beta import Beta
from coalg.models.dirichlet import Dirichlet
from coalg.models.jumps import Poisson
from coalg.models.stick_prior import StickPrior
from coalg.models.sticks import stick_break
from coalg.models.urn import PolyaUrn
from coalg.sampling.inputs import Floats, Ints, Seed, count, generator, instance, positive, real
from coalg.sampling.variates import beta, beta_breaks, dirichlet, poisson
from coalg.streams.infinite import InfiniteDist
from coalg.streams.stream import Stream

X = TypeVar("X")

_BATCH = 1 << 20


def float_table(dist: Dist[X] | Mapping[X, Any] | str) -> tuple[list[X], Floats]:
    """A distribution's outcomes in sorted order, and the floats nearest to their probabilities."""
    dist = as_dist(dist, "the distribution")
    if dist.is_symbolic:
        raise InvalidTypeError("a distribution with symbols has no samples; give them values with .subs()")
    weights, total = dist.weights()
    outcomes = list(dist)
    return outcomes, np.array([weights[x] / total for x in outcomes])


def _listed(batch: Callable[[int], Any], size: int) -> list[Any]:
    """Draws as a list, made in batches so that no array of them all stands beside it."""
    draws = []
    for first in range(0, size, _BATCH):
        part = batch(min(_BATCH, size - first))
        draws += part.tolist()
        if part.dtype.kind == "i" and part.mean() > 100:
            # Python shares small integers, but each larger one takes four more words.
            check_events("this sample", 5 * size)
    return draws


def _choose(outcomes: Sequence[X], chances: Floats, size: int, random: np.random.Generator) -> list[X]:
    pool = np.fromiter(outcomes, object, len(outcomes))
    return _listed(lambda n: random.choice(pool, n, p=chances), size)


def _remainders(dist: InfiniteDist) -> Iterator[float]:
    """What is left of the stick after each outcome, in floats, since exact remainders grow without end."""
    left, breaks = 1.0, dist.breaks
    for depth, value in enumerate(dist.weights if breaks is None else breaks, 1):
        number = rational(value, "a weight to sample by")
        if depth % 64 == 0:
            what = "a draw from this distribution, whose weights may add up to less than 1,"
            check_size(what, depth, number.denominator.bit_length())
        left -= float(number) * (1 if breaks is None else left)
        if left < -1e-9:
            raise InvalidValueError(f"the first {depth:,} weights add up to {1 - left:.9g}, which is over 1")
        yield left


def _infinite(dist: InfiniteDist, size: int, random: np.random.Generator) -> list[int]:
    """Each draw is the first outcome that leaves less of the stick than a uniform number."""
    with suppress(UndecidedError):
        if (mass := dist.mass()) != 1:
            raise InvalidValueError(
                f"these weights add up to {mass}, not 1; sample from .truncate(n) instead"
            )
    remainders, known = _remainders(dist), [1.0]

    def batch(n: int) -> Ints:
        points = 1 - random.random(n)
        least = points.min()
        while known[-1] >= least:
            known.append(next(remainders))
        return np.searchsorted(np.negative(known), -points, side="right") - 1

    # Equal breaks make a geometric law, which needs no walk however long its tail.
    shape = dist.breaks and dist.breaks._shape()
    if shape and shape.start == 0 and shape.is_constant:
        share = shape.formulas[0]
        if isinstance(share, Fraction) and float(share) > 1e-15:
            return _listed(lambda n: random.geometric(float(share), n) - 1, size)
    return _listed(batch, size)


def _poisson(mean: object, size: int, random: np.random.Generator) -> list[int]:
    count(math.ceil(rate := real(mean, "the Poisson mean")), "the Poisson mean")
    return _listed(partial(poisson, random, rate), size)


def _shapes(a: object, b: object) -> tuple[float, float]:
    return positive(a, "Beta's a"), positive(b, "Beta's b")


def _beta(a: object, b: object, size: int, random: np.random.Generator) -> Floats:
    return beta(random, *_shapes(a, b), size)


def _dirichlet(parameters: Any, size: int, random: np.random.Generator) -> Floats:
    check_events("this sample", size * len(parameters))
    shapes = [positive(a, f"the weight of {brief(x)}") for x, a in parameters.items()]
    return dirichlet(random, np.array(shapes), size)


def _random_break(prior: StickPrior, seed: int, i: int) -> Fraction:
    """Break i depends on the seed and i alone, so an interrupted read changes nothing."""
    (share,), (rest,) = beta_breaks(np.random.default_rng([seed, i]), *_shapes(prior.a[i], prior.b[i]), 1)
    # Near 1 the digits are in the rest. An underflow to 0 would leave the open interval of a Beta law.
    return Fraction(max(share, math.ulp(0))) if rest > 2**-10 else 1 - Fraction(max(rest, math.ulp(0)))


def _sticks(prior: StickPrior, size: int, random: np.random.Generator) -> list[InfiniteDist]:
    # A lazy stick is a dozen objects before any of it is read.
    check_events("this sample", 500 * size)
    # Read now, so that a prior with symbols is refused here and not at the first use of a draw.
    _shapes(prior.a[0], prior.b[0])
    seeds = random.integers(2**63, size=size).tolist()
    return [stick_break(Stream(partial(_random_break, prior, seed))) for seed in seeds]


def _sampler(law: object) -> Callable[[int, np.random.Generator], Any]:
    match law:
        case Mapping() | str():
            return partial(_choose, *float_table(law))
        case InfiniteDist():
            return partial(_infinite, law)
        case Poisson():
            return partial(_poisson, law.rate)
        case Beta():
            return partial(_beta, law.a, law.b)
        case Dirichlet():
            return partial(_dirichlet, law.parameters)
        case StickPrior():
            return partial(_sticks, law)
    raise InvalidTypeError(
        f"sample takes a Dist, InfiniteDist, Poisson, Beta, Dirichlet or StickPrior, not {brief(law)}"
    )


@overload
def sample(law: Dist[X], size: None = None, *, rng: Seed = None) -> X: ...
@overload
def sample(law: Dist[X], size: int, *, rng: Seed = None) -> list[X]: ...
@overload
def sample(law: InfiniteDist | Poisson, size: None = None, *, rng: Seed = None) -> int: ...
@overload
def sample(law: InfiniteDist | Poisson, size: int, *, rng: Seed = None) -> list[int]: ...
@overload
def sample(law: Beta, size: None = None, *, rng: Seed = None) -> float: ...
@overload
def sample(law: Beta, size: int, *, rng: Seed = None) -> Floats: ...
@overload
def sample(law: Dirichlet, size: int | None = None, *, rng: Seed = None) -> Floats: ...
@overload
def sample(law: StickPrior, size: None = None, *, rng: Seed = None) -> InfiniteDist: ...
@overload
def sample(law: StickPrior, size: int, *, rng: Seed = None) -> list[InfiniteDist]: ...
def sample(law: object, size: int | None = None, *, rng: Seed = None) -> Any:
    """One draw, or `size` independent ones.

    A `Dist`, `InfiniteDist` or Poisson law gives outcomes, a `Beta` floats, a `Dirichlet` rows of floats in
    the order of its parameters, and a `StickPrior` lazy `InfiniteDist`s.

    >>> sample(Dist("1|heads>"), 2)
    ['heads', 'heads']
    """
    n = 1 if size is None else count(size, "size")
    check_events("this sample", n)
    draws = _sampler(law)(n, generator(rng))
    return draws[0] if size is None else draws


def stick_weights(prior: StickPrior, pieces: int, size: int | None = None, *, rng: Seed = None) -> Floats:
    """The first weights of a draw from a stick-breaking prior, or `size` rows of them, as floats."""
    instance(prior, "the prior", StickPrior)
    k, n, random = count(pieces, "pieces"), 1 if size is None else count(size, "size"), generator(rng)
    check_size("these weights", k)
    check_events("these weights", (k + 3) * n)
    weights, left = np.empty((n, k)), np.ones(n)
    for i in range(k):
        shares, rests = beta_breaks(random, *_shapes(prior.a[i], prior.b[i]), n)
        weights[:, i] = left * shares
        left *= rests
    return weights[0] if size is None else weights


def urn_draws(urn: PolyaUrn, draws: int, *, rng: Seed = None) -> list[Any]:
    """The colours of successive draws from a Pólya urn, which are independent given their Dirichlet limit.

    >>> urn_draws(PolyaUrn({"G": 2}), 3)
    ['G', 'G', 'G']
    """
    balls = instance(urn, "the urn", PolyaUrn).limit().parameters
    n, random = count(draws, "draws"), generator(rng)
    check_events("these draws", n)
    return _choose(list(balls), _dirichlet(balls, 1, random)[0], n, random)
