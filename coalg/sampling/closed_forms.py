"""Draws from the library's laws by formula, each by its model's own story and with no table."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice, product
from types import MethodType
from typing import Any

import numpy as np
from numpy.random import Generator

from coalg import CRP, Gibbs, Multiset, OrderedCRP
from coalg.defining import amounts_of
from coalg.defining.naming import sized_as
from coalg.exact.inputs import rational
from coalg.exact.limits import check_events
from coalg.exact.symbolic import exact, share
from coalg.kets.formula import Formula
from coalg.kets.multiset import from_counts
from coalg.kets.order import ordered
from coalg.kets.partitions import Composition, Partition, SetPartition
from coalg.models.partitions.updown import Skewer
from coalg.sampling import variates
from coalg.sampling.gibbs import has_only_a_rule, opening_chances, seatings_by_rule
from coalg.sampling.inputs import Ints, count, positive
from coalg.sampling.restaurants import rule_of, seating, table_sizes, typical_tables
from coalg.sampling.tables import PART_COST, Sampler, float_table, listed
from coalg.sampling.updown import skewers_of
from coalg.shortcuts.families import Hits, Openings, Zip


def _binomial(n: int, chance: Any, size: int, random: Generator) -> list[int]:
    r = rational(chance, "a probability to sample by")
    # The rarer of the two results keeps its digits in a float.
    rare = partial(variates.binomial, random, p=float(min(r, 1 - r)))
    return listed(lambda k: rare(np.full(k, n)) if 2 * r <= 1 else n - rare(np.full(k, n)), size)


def _multisets(colours: list[Any], counts: Callable[[], Ints], size: int) -> list[Multiset[Any]]:
    check_events("this sample", PART_COST * size * len(colours))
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


def _zips(family: Zip, size: int, random: Generator) -> list[Multiset[Any]]:
    """Each colour of the first multiset in turn draws its partners from what is left of the second."""
    count(family.first.size, "the number of balls")

    def counts() -> Ints:
        left, rows = np.array(list(map(int, family.second.values())), np.int64), []
        for n in family.first.values():
            rows.append(variates.hypergeometric(random, int(n), left))
            left = left - rows[-1]
        return np.concatenate(rows)

    return _multisets(list(product(family.first, family.second)), counts, size)


def _seatings(model: Gibbs, n: int, size: int, random: Generator) -> Iterator[Ints]:
    """Each customer's table, in order of appearance."""
    check_events("this sample", PART_COST * size * n)
    if has_only_a_rule(model):
        return islice(seatings_by_rule(model, n, random), size)
    return (seating(model, n, rng=random) for _ in range(size))


def _sizes(model: Gibbs | OrderedCRP, n: int, size: int, random: Generator) -> Iterator[list[int]]:
    if not isinstance(model, CRP | OrderedCRP):
        return (np.bincount(seats).tolist() for seats in _seatings(model, n, size, random))
    check_events("this sample, on average,", PART_COST * size * typical_tables(rule_of(model), n))
    return (table_sizes(model, n, rng=random).tolist() for _ in range(size))


def _partitions(model: Gibbs, n: int, size: int, random: Generator) -> list[Partition]:
    return [Partition(sorted(sizes, reverse=True)) for sizes in _sizes(model, n, size, random)]


def _compositions(model: OrderedCRP, n: int, size: int, random: Generator) -> list[Composition]:
    return list(map(Composition, _sizes(model, n, size, random)))


def _set_partitions(model: Gibbs, n: int, size: int, random: Generator) -> list[SetPartition]:
    return [SetPartition.from_labels(seats.tolist()) for seats in _seatings(model, n, size, random)]


def _hits(family: Hits, size: int, random: Generator) -> list[int]:
    """One colour's count is its count in an urn of two colours."""
    own, rest, step = (exact(share(x, 1)) for x in family[1:])
    n = count(family.n, "the number of draws")
    if step == 0:
        return _binomial(n, own / (own + rest), size, random)
    story = _hypergeometric if step == -1 else _polya
    return [draw[0] for draw in story(n, {0: own / abs(step), 1: rest / abs(step)}, size, random)]


def _openings(family: Openings, size: int, random: Generator) -> list[int]:
    prior, n, k, more, start = family
    if isinstance(prior, CRP):
        # The tables to come share a Beta part of the customers, and are a restaurant of their own.
        later = CRP(alpha=prior.alpha, theta=prior.theta + k * prior.alpha)
        check_events(
            "this sample, on average,", size * (PART_COST + 2 * typical_tables(rule_of(later), more))
        )
        urn = {0: later.theta, 1: n - k * prior.alpha}
        return [
            start + len(table_sizes(later, draw[0], rng=random))
            for draw in _polya(count(more, "more"), urn, size, random)
        ]
    check_events("this sample", PART_COST * size * more)
    opening = opening_chances(prior)

    def opened() -> int:
        tables = k
        for seated, u in enumerate(random.random(more).tolist(), n):
            tables += u < opening(seated, tables)
        return start + tables - k

    return [opened() for _ in range(size)]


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
    Skewer.with_customers: skewers_of,
}


def story_of(formula: Formula) -> Sampler | None:
    """The sampler of a law of the library's, which is known by its family or by the call that makes it."""
    if isinstance(formula.family, Hits | Openings):
        return partial(_hits if isinstance(formula.family, Hits) else _openings, formula.family)  # type: ignore[arg-type]
    if isinstance(formula.family, Zip):
        return partial(_zips, formula.family)
    if formula.recipe is None or formula.recipe.arguments is None:
        return None
    maker, arguments = formula.recipe.maker, formula.recipe.arguments
    if callable(maker) and (sized := sized_as(maker)) and sized[0] in _CHANNELS:
        return partial(_CHANNELS[sized[0]], count(sized[1], "the number of draws"), *arguments)
    if isinstance(maker, MethodType) and (story := _METHODS.get(maker.__func__)):
        return partial(story, maker.__self__, *arguments)
    return None
