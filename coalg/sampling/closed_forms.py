"""Draws from the library's laws by formula, each by its model's own story and with no table."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from types import MethodType
from typing import Any

import numpy as np
from numpy.random import Generator

from coalg import CRP, Gibbs, Multiset, OrderedCRP
from coalg.defining import amounts_of
from coalg.exact.inputs import rational
from coalg.exact.limits import check_events
from coalg.kets.channel import Channel
from coalg.kets.formula import Formula
from coalg.kets.multiset import from_counts
from coalg.kets.order import ordered
from coalg.kets.sets import Composition, Partition, SetPartition
from coalg.sampling import variates
from coalg.sampling.gibbs import has_only_a_rule, seatings_by_rule
from coalg.sampling.inputs import Ints, count, positive
from coalg.sampling.restaurants import rule_of, seating, table_sizes, typical_tables
from coalg.sampling.tables import Sampler, float_table, listed

_PART_COST = 10
"""The events that one Python object inside a draw counts as."""


def _binomial(n: int, chance: Any, size: int, random: Generator) -> list[int]:
    r = rational(chance, "a probability to sample by")
    # The rarer of the two results keeps its digits in a float.
    rare = partial(variates.binomial, random, p=float(min(r, 1 - r)))
    return listed(lambda k: rare(np.full(k, n)) if 2 * r <= 1 else n - rare(np.full(k, n)), size)


def _multisets(colours: list[Any], counts: Callable[[], Ints], size: int) -> list[Multiset[Any]]:
    check_events("this sample", _PART_COST * size * len(colours))
    rows = (zip(colours, counts().tolist(), strict=True) for _ in range(size))
    return [from_counts({x: k for x, k in row if k}) for row in rows]


def _contents(urn: Any) -> dict[Any, Any]:
    amounts = amounts_of(urn, lambda amount: rational(amount, "an amount to sample by"))
    return {x: amounts[x] for x in ordered(amounts) if amounts[x]}


def _multinomial(n: int, omega: Any, size: int, random: Generator) -> list[Multiset[Any]]:
    colours, chances = float_table(omega)
    return _multisets(colours, lambda: variates.multinomial(random, n, chances), size)


def _polya(n: int, urn: Any, size: int, random: Generator) -> list[Multiset[Any]]:
    """The draws are independent, given the urn's Dirichlet limit."""
    balls = _contents(urn)
    shapes = np.array([positive(amount, "an amount in the urn") for amount in balls.values()])
    return _multisets(
        [*balls], lambda: variates.multinomial(random, n, variates.dirichlet(random, shapes, 1)[0]), size
    )


def _hypergeometric(n: int, urn: Any, size: int, random: Generator) -> list[Multiset[Any]]:
    balls = _contents(urn)
    count(sum(balls.values()), "the number of balls")
    held = np.array([int(k) for k in balls.values()], np.int64)
    return _multisets([*balls], lambda: variates.hypergeometric(random, n, held), size)


def _seatings(model: Gibbs, n: int, size: int, random: Generator) -> Iterator[Ints]:
    """Each customer's table, in order of appearance."""
    check_events("this sample", _PART_COST * size * n)
    if has_only_a_rule(model):
        return islice(seatings_by_rule(model, n, random), size)
    return (seating(model, n, rng=random) for _ in range(size))


def _sizes(model: Gibbs | OrderedCRP, n: int, size: int, random: Generator) -> Iterator[list[int]]:
    if not isinstance(model, CRP | OrderedCRP):
        return (np.bincount(seats).tolist() for seats in _seatings(model, n, size, random))
    check_events("this sample, on average,", _PART_COST * size * typical_tables(rule_of(model), n))
    return (table_sizes(model, n, rng=random).tolist() for _ in range(size))


def _partitions(model: Gibbs, n: int, size: int, random: Generator) -> list[Partition]:
    return [Partition(sorted(sizes, reverse=True)) for sizes in _sizes(model, n, size, random)]


def _compositions(model: OrderedCRP, n: int, size: int, random: Generator) -> list[Composition]:
    return list(map(Composition, _sizes(model, n, size, random)))


def _set_partitions(model: Gibbs, n: int, size: int, random: Generator) -> list[SetPartition]:
    return [SetPartition.from_labels(seats.tolist()) for seats in _seatings(model, n, size, random)]


_CHANNELS: dict[object, Callable[..., list[Any]]] = {
    "binomial": _binomial,
    "multinomial": _multinomial,
    "polya": _polya,
    "hypergeometric": _hypergeometric,
}
_METHODS: dict[object, Callable[..., list[Any]]] = {
    Gibbs.partitions: _partitions,
    Gibbs.set_partitions: _set_partitions,
    OrderedCRP.compositions: _compositions,
}


def story_of(formula: Formula) -> Sampler | None:
    """The sampler of a law of the library's, which is known by the public call that makes it."""
    if formula.recipe is None or formula.recipe.arguments is None:
        return None
    maker, arguments = formula.recipe.maker, formula.recipe.arguments
    if isinstance(maker, Channel):
        name, sizes = maker.__reduce__()[1][:2]
        if isinstance(name, str) and name in _CHANNELS:
            return partial(_CHANNELS[name], count(sizes[0], "the number of draws"), *arguments)
    elif isinstance(maker, MethodType) and (story := _METHODS.get(maker.__func__)):
        return partial(story, maker.__self__, *arguments)
    return None
