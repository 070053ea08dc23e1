"""Draws from distributions, priors and urns."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from types import MethodType
from typing import Any, TypeVar, overload

import numpy as np

from coalg import (
    Beta,
    Dirichlet,
    Distribution,
    Independent,
    InfiniteDist,
    Poisson,
    PolyaUrn,
    StickPrior,
    Stream,
    stick_break,
)
from coalg.decimals import Approximation
from coalg.defining import Prior
from coalg.defining.sticks import DrawsFrom
from coalg.exact.errors import InvalidTypeError, InvalidValueError, TooLargeError, UndecidedError, brief
from coalg.exact.inputs import rational
from coalg.exact.limits import check_events, check_size
from coalg.exact.plain_numbers import Plain
from coalg.exact.symbolic import Symbolic
from coalg.kets.derived import Derived
from coalg.kets.dist import Dist, as_dist, formula_of
from coalg.kets.formula import EAGER
from coalg.kets.partitions import Partitions
from coalg.kets.products import Product
from coalg.kets.sets import Multisets, Span
from coalg.models.partitions.updown import Skewer
from coalg.sampling.closed_forms import story_of
from coalg.sampling.derived import derived
from coalg.sampling.inputs import Floats, Ints, Seed, count, generator, instance, positive, real
from coalg.sampling.parts import from_parts
from coalg.sampling.products import product_multisets, product_partitions
from coalg.sampling.tables import Sampler, choices, float_table, listed
from coalg.sampling.updown import skewer_counts, skewers
from coalg.sampling.variates import beta, beta_breaks, dirichlet, negative_binomial, poisson
from coalg.shortcuts.families import family_of
from coalg.shortcuts.postponed import is_postponed
from coalg.stored import Recipe
from coalg.streams.stream import shape_of

X = TypeVar("X")


def float_remainders(dist: InfiniteDist) -> Iterator[float]:
    """What is left of the stick after each outcome, in floats, since exact remainders grow without end."""
    left, breaks = 1.0, dist.breaks
    for depth, value in enumerate(dist.weights if breaks is None else breaks, 1):
        is_irrational = isinstance(value, Symbolic) and value.is_constant
        number = Fraction(float(value)) if is_irrational else rational(value, "a weight to sample by")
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
    remainders, known = float_remainders(dist), [1.0]

    def batch(n: int) -> Ints:
        points = 1 - random.random(n)
        least = points.min()
        while known[-1] >= least:
            known.append(next(remainders))
        return np.searchsorted(np.negative(known), -points, side="right") - 1

    # Equal breaks make a geometric law, which needs no walk however long its tail.
    shape = dist.breaks and shape_of(dist.breaks)
    if shape and shape.start == 0 and shape.is_constant:
        share = shape.formulas[0]
        if isinstance(share, Fraction) and float(share) > 1e-15:
            return listed(lambda n: random.geometric(float(share), n) - 1, size)
    match dist.recipe:
        case Recipe("negative_binomial", (successes, chance)):
            p = rational(chance, "a probability to sample by")
            k, odds = (
                real(successes, "the number of successes"),
                real((1 - p) / p, "the odds against a success"),
            )
            return listed(lambda n: negative_binomial(random, np.full(n, k), odds), size)
        case Recipe(MethodType(__self__=Skewer() as skewer, __name__=name)):
            return skewer_counts(skewer, name, size, random)
    return listed(batch, size)


def _poisson(mean: Plain, size: int, random: np.random.Generator) -> list[int]:
    count(math.ceil(rate := real(mean, "the Poisson mean")), "the Poisson mean")
    return listed(partial(poisson, random, rate), size)


def _shapes(a: Plain, b: Plain) -> tuple[float, float]:
    return positive(a, "Beta's a"), positive(b, "Beta's b")


def _beta(a: Plain, b: Plain, size: int, random: np.random.Generator) -> Floats:
    return beta(random, *_shapes(a, b), size)


def _dirichlet(parameters: Any, size: int, random: np.random.Generator) -> Floats:
    check_events("this sample", size * len(parameters))
    shapes = [positive(a, f"the weight of {brief(x)}") for x, a in parameters.items() if a != 0]
    rows = dirichlet(random, np.array(shapes), size)
    if len(shapes) == len(parameters):
        return rows
    padded = np.zeros((size, len(parameters)))
    padded[:, [a != 0 for a in parameters.values()]] = rows
    return padded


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


def _without_table(dist: Dist[Any]) -> Sampler | None:
    if (formula := formula_of(dist)) is None or formula.outcomes.at_least() <= EAGER:
        return None
    if story := story_of(formula):
        return story
    match formula.shape, formula.outcomes:
        case Product() as form, Multisets() as outcomes:
            return partial(product_multisets, form, outcomes)
        case Product() as form, Partitions() as splits:
            return partial(product_partitions, form, splits)
    return None


def _finite(dist: Dist[X], size: int, random: np.random.Generator) -> list[X]:
    """By the law's table, unless it has a formula with more outcomes than there are draws."""
    if is_postponed(dist):
        return from_parts(family_of(dist), _finite, size, random)
    direct, formula = _without_table(dist), formula_of(dist)
    if direct is None or formula is None:
        return choices(*float_table(dist), size, random)
    # Draws from a table share their outcomes, which saves nothing if those are numbers.
    if formula.outcomes.at_least() <= size and not isinstance(formula.outcomes, Span):
        with suppress(TooLargeError):
            return choices(*float_table(dist), size, random)
    return direct(size, random)  # type: ignore[no-any-return]


def _independent(law: Independent, size: int, random: np.random.Generator) -> list[tuple[Any, ...]]:
    check_events("this sample", 10 * size * len(law.priors))
    parts = [_sampler(prior)(size, random) for prior in law.priors]
    return [tuple(part[i] for part in parts) for i in range(size)]


def _prior(prior: Prior[X], size: int, random: np.random.Generator) -> list[X]:
    """Its value at a Dirichlet point of each of its simplices."""
    rows = [_dirichlet(dict(enumerate(simplex)), size, random) for simplex in prior.simplices()]
    check_events("this sample", 100 * sum(row.size for row in rows))
    points = ([dict(enumerate(map(Fraction, row[i]))) for row in rows] for i in range(size))
    return [prior.value_at(list(map(Dist.from_weights, point))) for point in points]


def _own(law: Distribution[X], size: int, random: np.random.Generator) -> Any:
    draws = law.draws(size, random)
    if not isinstance(draws, Sequence | np.ndarray) or len(draws) != size:
        raise InvalidValueError(
            f"{type(law).__name__}.draws must give a list of {size:,}, not {brief(draws)}"
        )
    return draws


def _sampler(law: object) -> Sampler:
    match law:
        case Distribution() if type(law).draws is not Distribution.draws:
            return partial(_own, law)
        case Approximation():
            return _sampler(law.law)
        case Derived() | DrawsFrom():
            return partial(derived, law, _outcomes)
        case Skewer():
            return partial(skewers, law)
        case Mapping() | str():
            return partial(_finite, as_dist(law, "the distribution"))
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
        case Independent():
            return partial(_independent, law)
        case Prior():
            return partial(_prior, law)
        case Distribution():
            return law.draws  # which says how to give it a sampler
    raise InvalidTypeError(f"sample takes a law, such as a Dist, a Beta or a StickPrior, not {brief(law)}")


def _outcomes(law: Distribution[Any], size: int, random: np.random.Generator) -> Any:
    """Draws as a law's own functions take them: a prior's are exact numbers and `Dist`s, not floats."""
    if isinstance(law, Prior) and type(law).draws is Distribution.draws:
        return _prior(law, size, random)
    return _sampler(law)(size, random)


def has_sampler(law: Distribution[Any]) -> bool:
    """Whether `sample` has a way to draw from a law."""
    return _sampler(law) != law.draws


@overload
def sample(law: Beta, size: None = None, *, rng: Seed = None) -> float: ...
@overload
def sample(law: Beta, size: int, *, rng: Seed = None) -> Floats: ...  # type: ignore[overload-overlap]
@overload
def sample(law: Dirichlet, size: int | None = None, *, rng: Seed = None) -> Floats: ...  # type: ignore[overload-overlap]
@overload
def sample(law: Distribution[X], size: None = None, *, rng: Seed = None) -> X: ...
@overload
def sample(law: Distribution[X], size: int, *, rng: Seed = None) -> list[X]: ...
def sample(law: object, size: int | None = None, *, rng: Seed = None) -> Any:
    """One draw, or `size` independent ones.

    A `Beta` gives floats, a `Dirichlet` rows of floats in the order of its parameters, and a `StickPrior`
    lazy `InfiniteDist`s. Any other law gives its outcomes. A closed form needs no table, and a `Distribution`
    of your own is sampled by its method `draws(count, random)`.

    >>> sample(Dist("1|heads>"), 2)
    ['heads', 'heads']
    >>> from coalg import multinomial, uniform
    >>> sample(multinomial(1000)(uniform(range(50))), rng=1).size
    1000
    """
    n = 1 if size is None else count(size, "size")
    check_events("this sample", n)
    draws = _sampler(law)(n, generator(rng))
    return draws[0] if size is None else draws


def stick_weights(prior: StickPrior, pieces: int, size: int | None = None, *, rng: Seed = None) -> Floats:
    """The first weights of a draw from a stick-breaking prior, or `size` rows of them, as floats.

    >>> from coalg import gem
    >>> rows = stick_weights(gem(theta=2), 5, 1000, rng=1)
    >>> rows.shape, round(float(rows[:, 0].mean()), 1)
    ((1000, 5), 0.3)
    """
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
    return choices(list(balls), _dirichlet(balls, 1, random)[0], n, random)
