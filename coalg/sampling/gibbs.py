"""Seatings from any Gibbs-type prior: by its own rule, or as a plain restaurant that is drawn first."""

import math
from collections.abc import Callable, Iterator
from functools import cache

import numpy as np
from numpy.random import Generator

from coalg import CRP, FiniteMixture, Gibbs, Gnedin, OrderedCRP
from coalg.exact.inputs import rational
from coalg.sampling.inputs import Ints, instance, positive
from coalg.sampling.tables import choices, float_table
from coalg.sampling.variates import beta

_COUNTLESS = 1e90
"""Among this many components, no two customers of any simulation meet."""


def has_only_a_rule(model: Gibbs | OrderedCRP) -> bool:
    """Whether a prior is neither a plain restaurant nor a known mixture of them."""
    instance(model, "the restaurant", CRP, OrderedCRP, Gibbs)
    return not isinstance(model, CRP | OrderedCRP | FiniteMixture | Gnedin)


def plain_restaurant(model: Gibbs | OrderedCRP, random: Generator) -> Gibbs | OrderedCRP:
    """A mixture with its number of components drawn; any other model as it is."""
    if isinstance(model, FiniteMixture):
        return model.with_components(choices(*float_table(model.components), 1, random)[0])
    if isinstance(model, Gnedin):
        # Its components are the trials up to a first success, whose chance is Beta(gamma, 1 - gamma).
        shapes = positive(model.gamma, "gamma"), positive(1 - model.gamma, "1 - gamma")
        chance = max(float(beta(random, *shapes, 1)[0]), 1 / _COUNTLESS)
        failures = random.standard_exponential() / -math.log1p(-chance) if chance < 1 else 0
        return model.with_components(1 + int(failures))
    return model


def opening_chances(model: Gibbs) -> Callable[[int, int], float]:
    """The chance of a new table, as a function of the customers and the tables."""
    return cache(lambda n, k: float(rational(model.rule(0, n, k), "a chance to sample by")))


def seatings_by_rule(model: Gibbs, n: int, random: Generator) -> Iterator[Ints]:
    """Independent seatings without end: each customer's table, in order of appearance."""
    founder, opening = positive(1 - model.alpha, "1 - alpha"), opening_chances(model)
    while True:
        # A table of m weighs 1 - alpha for its founder, and 1 for each who joined.
        seats, joined, tables = np.empty(n, np.int64), list[int](), 0
        for i, (u, v) in enumerate(random.random((n, 2)).tolist()):
            if u < opening(i, tables):
                seats[i], tables = tables, tables + 1
                continue
            v *= len(joined) + tables * founder
            table = joined[int(v)] if v < len(joined) else min(int((v - len(joined)) / founder), tables - 1)
            joined.append(table)
            seats[i] = table
        yield seats
