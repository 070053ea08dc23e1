"""Paths of Markov chains and of populations: Moran, Wright-Fisher and Galton-Watson."""

from bisect import bisect
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from coalg import GaltonWatson, MarkovChain
from coalg.exact.errors import InvalidValueError, TooLargeError, brief
from coalg.exact.inputs import probability
from coalg.exact.limits import check_events, check_size
from coalg.exact.plain_numbers import Plain
from coalg.kets.channel import Channel, ChannelLike
from coalg.kets.multiset import Multiset, as_multiset
from coalg.kets.order import ordered
from coalg.sampling.inputs import Floats, Ints, Seed, count, generator, instance, real
from coalg.sampling.restaurants import recorded_steps
from coalg.sampling.tables import float_table
from coalg.sampling.variates import multinomial

X = TypeVar("X")
Mutation: TypeAlias = Plain | ChannelLike | None
"""A channel on the types, or the chance of taking a uniform type among those present."""


def chain_path(chain: MarkovChain[X], start: X, steps: int, *, rng: Seed = None) -> list[X]:
    """The state `start` and the next `steps` states of a chain.

    >>> from coalg import dirac
    >>> chain_path(MarkovChain({"a": dirac("b"), "b": dirac("a")}), "a", 3)
    ['a', 'b', 'a', 'b']
    """
    instance(chain, "the chain", MarkovChain)
    n, random = count(steps, "steps"), generator(rng)
    check_events("this path", 2 * n)

    @cache
    def row(state: X) -> tuple[list[X], list[float]]:
        targets, chances = float_table(chain.channel(state))
        return targets, np.cumsum(chances)[:-1].tolist()

    if start not in chain.states:
        raise InvalidValueError(f"the start {brief(start)} is not a state of the chain")
    path = [start]
    for u in random.random(n):
        targets, cuts = row(path[-1])
        path.append(targets[bisect(cuts, u)])
    return path


class Census(NamedTuple):
    """After `steps[i]` steps there are `counts[i, j]` individuals of type `types[j]`.

    >>> census = moran_path(Multiset("3|a>"), 2)
    >>> census.steps.tolist(), census.types, census.counts.tolist()
    ([0, 1, 2], ('a',), [[3], [3], [3]])
    """

    steps: Ints
    types: tuple[Any, ...]
    counts: Ints


class _Mutation(NamedTuple):
    """A parent of type i has the children and chances from starts[i] up to starts[i + 1], or none has."""

    starts: Ints
    children: Ints
    chances: Floats
    to_present: float


def _read(population: Multiset[X], mutation: Mutation) -> tuple[tuple[X, ...], Ints, _Mutation]:
    """Every type that can arise, their starting counts, and the mutation rule on their indices."""
    population = as_multiset(population)
    count(population.size, "the population's size", 1)
    rows: dict[X, tuple[list[X], Floats]] = {}
    types, to_present, entries = list(population), 0.0, 0
    if isinstance(mutation, Mapping) or callable(mutation):
        channel, known = Channel(mutation), set(types)
        for parent in types:
            rows[parent] = float_table(channel(parent))
            types += [child for child in rows[parent][0] if child not in known]
            known.update(rows[parent][0])
            check_size("the table of mutations", entries := entries + len(rows[parent][0]))
        types = ordered(types)
    elif mutation is not None:
        to_present = real(probability(mutation, "mutation"), "mutation")
    index = {x: i for i, x in enumerate(types)}
    listed = [[(index[x], p) for x, p in zip(*rows[parent], strict=True) if p] for parent in types if rows]
    rule = _Mutation(
        np.cumsum([0, *map(len, listed)]),
        np.array([child for row in listed for child, _ in row], np.int64),
        np.array([chance for row in listed for _, chance in row], np.float64),
        to_present,
    )
    return tuple(types), np.array([population[x] for x in types], np.int64), rule


def _blank_census(types: tuple[X, ...], steps: Plain, every: Plain) -> Census:
    recorded = recorded_steps(steps, every, len(types) + 2)
    return Census(recorded, types, np.empty((len(recorded), len(types)), np.int64))


def moran_path(
    population: Multiset[X], steps: int, *, mutation: Mutation = None, every: int = 1, rng: Seed = None
) -> Census:
    """A path of `moran(population, mutation)`, for populations far too large to tabulate that chain.

    >>> moran_path(Multiset("600|a> + 400|b>"), 10_000, every=5000, rng=1).counts.sum(axis=1).tolist()
    [1000, 1000, 1000]
    """
    (types, now, rule), random = _read(population, mutation), generator(rng)
    census, step, row, events = _blank_census(types, steps, every), 0, 0, 0
    from coalg.sampling.kernels import moran

    while row < len(census.steps):
        step, row, passed = moran(random, now, *rule, census.steps, census.counts, step, row)
        check_events("the first mutations of this path", events := events + passed)
    return census


def wright_fisher_path(
    population: Multiset[X], steps: int, *, mutation: Mutation = None, every: int = 1, rng: Seed = None
) -> Census:
    """A path of `wright_fisher(population, mutation)`, in which each step is a whole generation.

    >>> wright_fisher_path(Multiset("2|a>"), 1, mutation={"a": "1|b>", "b": "1|b>"}).counts.tolist()
    [[2, 0], [0, 2]]
    """
    (types, now, rule), random = _read(population, mutation), generator(rng)
    size, widths = int(now.sum()), np.diff(rule.starts)
    check_events("this path", len(types) * count(steps, "steps"))
    census = _blank_census(types, steps, every)
    for row, gap in enumerate(np.diff(census.steps, prepend=0)):
        for _ in range(gap):
            chances: NDArray[Any] = now / size
            if len(widths):
                chances = np.bincount(rule.children, np.repeat(chances, widths) * rule.chances)
            elif u := rule.to_present:
                chances = (1 - u) * chances + u * (now > 0) / np.count_nonzero(now)
            # NumPy gives any rounding error to the last type, which must not bring a lost one back.
            possible = np.flatnonzero(chances)
            now[:] = 0
            now[possible] = multinomial(random, size, chances[possible] / chances.sum())
        census.counts[row] = now
    return census


def galton_watson_path(model: GaltonWatson, generations: int, *, start: int = 1, rng: Seed = None) -> Ints:
    """The population of generations 0 to `generations`, in time that does not depend on its size.

    >>> from coalg import dirac
    >>> galton_watson_path(GaltonWatson(dirac(2), emigration=dirac(1)), 4, start=2).tolist()
    [2, 3, 5, 9, 17]
    """
    litters, chances = float_table(instance(model, "the model", GaltonWatson).offspring)
    leavers, odds = ([0], np.ones(1)) if model.emigration is None else float_table(model.emigration)
    n, z, random = count(generations, "generations"), count(start, "start"), generator(rng)
    check_events("this path", n * len(litters))
    sizes, cuts = np.zeros(n + 1, np.int64), np.cumsum(odds)[:-1].tolist()
    sizes[0] = z
    for generation in range(1, n + 1):
        parents = multinomial(random, z, chances).tolist()
        children = sum(litter * k for litter, k in zip(litters, parents, strict=True))
        z = children - leavers[bisect(cuts, random.random())]
        if z <= 0:
            break
        if z > 2**53:
            raise TooLargeError(f"the population passed 2^53 in generation {generation}; ask for fewer")
        sizes[generation] = z
    return sizes
