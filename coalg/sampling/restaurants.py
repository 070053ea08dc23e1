"""Samplers of the restaurants: seatings, table sizes, their limit, and reseating."""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple, cast

import numpy as np

from coalg import CRP, Gibbs, OrderedCRP
from coalg.exact.errors import InvalidTypeError, InvalidValueError
from coalg.exact.inputs import rational
from coalg.exact.limits import check_events
from coalg.exact.plain_numbers import Plain
from coalg.sampling.gibbs import has_only_a_rule, opening_chances, plain_restaurant, seatings_by_rule
from coalg.sampling.inputs import Floats, Ints, Seed, count, counts, generator, instance, positive, real
from coalg.sampling.variates import beta_breaks


class Rule(NamedTuple):
    """A restaurant's parameters as machine numbers."""

    alpha: float
    theta: float
    founder: float
    """1 - alpha, rounded only after the subtraction."""
    second: float
    """theta + alpha, likewise."""
    most: int
    """The most tables there can be, or -1 for no bound. Floats would not say exactly."""


def rule_of(model: Gibbs | OrderedCRP) -> Rule:
    plain = cast("CRP | OrderedCRP", instance(model, "the restaurant", CRP, OrderedCRP))
    alpha, theta = rational(plain.alpha, "alpha"), rational(plain.theta, "theta")
    return Rule(
        real(alpha, "alpha"),
        real(theta, "theta"),
        real(1 - alpha, "1 - alpha"),
        real(theta + alpha, "theta + alpha"),
        min(int(-theta / alpha), 2**62) if alpha < 0 else -1,
    )


def tables_in_use(model: Gibbs | OrderedCRP, sizes: Iterable[int], name: str) -> list[int]:
    """Table sizes from a list or a mapping. A 0 is left out, except in a row, which has no empty table."""
    instance(model, "the restaurant", CRP, OrderedCRP, Gibbs)
    given = sizes.values() if isinstance(sizes, Mapping) else sizes
    return [m for m in counts(given, name, least=int(isinstance(model, OrderedCRP))) if m]


def _index_type(n: int) -> type[np.int32] | type[np.int64]:
    return np.int32 if n < 2**31 - 1 else np.int64


def linked_order(right: Ints, length: int) -> Ints:
    """The items of a linked list from the left, where node 0 is the far left and item i is node i + 1."""
    from coalg.sampling.kernels import BURST, follow_links

    order = np.empty(length, right.dtype)
    for first in range(0, length, BURST):
        follow_links(right, order, first)
    return order


def _left_to_right(rule: Rule, tables: int, random: np.random.Generator) -> Ints:
    """The tables from the left, by their numbers in order of appearance. Their sizes play no part."""
    from coalg.sampling.kernels import BURST, link_tables

    right = np.zeros(tables + 1, _index_type(tables))
    for first in range(0, tables, BURST):
        link_tables(random, rule.alpha, rule.theta, right, first)
    return linked_order(right, tables)


def seating(model: Gibbs | OrderedCRP, customers: int, *, rng: Seed = None) -> Ints:
    """Each customer's table, in constant time a customer.

    Tables are numbered from 0: in order of appearance for a `CRP`, and from the left for an `OrderedCRP`.
    A `Gibbs` prior of your own has its exact rule worked out for each customer.

    >>> seating(CRP(alpha=-1, theta=1), 5).tolist()
    [0, 0, 0, 0, 0]
    """
    n, random = count(customers, "customers"), generator(rng)
    check_events("this seating", n)
    if has_only_a_rule(model) and isinstance(model, Gibbs):
        return next(seatings_by_rule(model, n, random))
    rule = rule_of(plain_restaurant(model, random))
    from coalg.sampling.kernels import BURST, seat

    seats, joined, tables = np.empty(n, _index_type(n)), np.empty(n, _index_type(n)), 0
    for first in range(0, n, BURST):
        tables = seat(random, rule.founder, rule.second, rule.most, seats, joined, first, tables)
    del joined
    if isinstance(model, OrderedCRP):
        order = _left_to_right(rule, tables, random)
        places = np.empty_like(order)
        places[order] = np.arange(tables, dtype=order.dtype)
        for first in range(0, n, BURST):
            seats[first : first + BURST] = places[seats[first : first + BURST]]
    return seats


def typical_tables(rule: Rule, n: int) -> float:
    """Close to the mean number of tables: the solution of dk/dn = (theta + k alpha) / (theta + n)."""
    growth = math.log1p(max(n - 1, 0) / (rule.founder + rule.second))
    spread = math.expm1(rule.alpha * growth) / rule.alpha if rule.alpha else growth
    return 1 + rule.second * spread


def table_sizes(model: Gibbs | OrderedCRP, customers: int, *, rng: Seed = None) -> Ints:
    """The sizes of the tables, in the order that `seating` numbers them, in time proportional to the tables.

    Table j takes its founder and a binomial share, Beta(1 - alpha, theta + j alpha), of those still waiting.

    >>> int(table_sizes(CRP(alpha="1/2", theta=1), 10**9, rng=1).sum())
    1000000000
    """
    waiting, random = count(customers, "customers"), generator(rng)
    if has_only_a_rule(model):
        return np.bincount(seating(model, waiting, rng=random))
    rule = rule_of(plain_restaurant(model, random))
    # A table takes a Beta draw and a binomial draw.
    check_events("these tables, on average,", 2 * typical_tables(rule, waiting))
    from coalg.sampling.kernels import BURST, break_tables

    parts, tables = [np.empty(0, np.int64)], 0
    while waiting:
        part = np.empty(min(waiting, BURST, 256 + tables), np.int64)
        filled, waiting = break_tables(
            random, rule.alpha, rule.founder, rule.second, rule.most, part, tables, waiting
        )
        parts.append(part[:filled])
        tables += filled
        check_events("these tables", 2 * tables)
    sizes = np.concatenate(parts)
    return sizes[_left_to_right(rule, tables, random)] if isinstance(model, OrderedCRP) else sizes


def poisson_dirichlet(model: Gibbs | OrderedCRP, largest: int, *, rng: Seed = None) -> Floats:
    """The largest limiting proportions of the tables, in decreasing order.

    The stick is broken until the chance that a later piece belongs among them is below 10^-18.

    >>> poisson_dirichlet(CRP(alpha=-1, theta=1), 3).tolist()
    [1.0, 0.0, 0.0]
    """
    k, random = count(largest, "largest", 1), generator(rng)
    if has_only_a_rule(model):
        raise InvalidTypeError(
            "no finite number of a Gibbs prior's weights gives its limit; take table_sizes of many customers"
        )
    alpha, theta, founder, second, most = rule_of(plain_restaurant(model, random))
    what = "these proportions"
    check_events(what, 4 * max(k, min(theta, most) if most > 0 else theta))
    best, left, broken = np.zeros(k), 1.0, 0
    while left > best[0] and not _none_larger(founder, founder + second + broken * alpha, best[0] / left):
        j = np.arange(broken + 1, broken + max(k, min(64 + broken, 2**20)) + 1)
        j = j[j < most] if most > 0 else j
        broken += len(j)
        check_events(what, 4 * broken)
        shares, rests = beta_breaks(random, founder, second + (j - 1) * alpha, len(j))
        if broken + 1 == most:
            shares, rests = np.append(shares, 1.0), np.append(rests, 0.0)
        remainders = left * np.append(1.0, np.cumprod(rests))
        best, left = np.partition(np.append(best, shares * remainders[:-1]), -k)[-k:], remainders[-1]
    return np.sort(best)[::-1]


def _none_larger(founder: float, total: float, share: float) -> bool:
    """Whether a Poisson-Dirichlet sequence is all but sure to have no term above `share`.

    By Markov's inequality, with E sum x_i^q = (1 - alpha)_(q-1) / (1 + theta)_(q-1) at q = 100. Here
    `founder` is 1 - alpha, and `total` is 1 + theta.
    """
    if share == 0:
        return False
    i = np.arange(99)
    return bool(np.log((founder + i) / (total + i)).sum() - 100 * math.log(share) < math.log(1e-18))


class Reseating(NamedTuple):
    """After `steps[i]` reseatings, the tables named `tables[i]` have the sizes `sizes[i]`.

    A table keeps its name for life, and no name is used twice. Tables are listed in order of opening for
    a `CRP`, and from the left for an `OrderedCRP`.

    >>> path = reseating_path(CRP(theta=1), (3, 1), 10, rng=1)
    >>> path.tables[0].tolist(), path.sizes[0].tolist()
    ([0, 1], [3, 1])
    """

    steps: Ints
    tables: list[Ints]
    sizes: list[Ints]


def recorded_steps(steps: Plain, every: Plain, width: float) -> Ints:
    """Step 0, every `every`-th step and the last, for a path that records `width` numbers each time."""
    total, gap = count(steps, "steps"), count(every, "every", 1)
    check_events("this path", total)
    check_events("the records of this path (a larger `every` keeps fewer)", width * (total // gap + 1))
    return np.append(np.arange(0, total, gap), total)


def reseating_path(
    model: Gibbs | OrderedCRP, start: Iterable[int], steps: int, *, every: int = 1, rng: Seed = None
) -> Reseating:
    """From tables of the sizes `start`, a uniform customer leaves and is seated again, `steps` times.

    >>> path = reseating_path(CRP(theta=1), (600, 400), 10_000, every=5000, rng=1)
    >>> path.steps.tolist(), [int(sizes.sum()) for sizes in path.sizes]
    ([0, 5000, 10000], [1000, 1000, 1000])
    """
    first, random = tables_in_use(model, start, "start"), generator(rng)
    n, tables = sum(first), len(first)
    if n == 0:
        raise InvalidValueError("reseating needs at least one customer, but start is empty")
    if isinstance(model, CRP | OrderedCRP):
        rule, opening = rule_of(model), None
    elif model.V(n, tables) == 0:
        raise InvalidValueError(f"this prior never seats {n} customers at {tables} tables, as start does")
    else:  # theta plays no part
        alpha, founder = real(model.alpha, "alpha"), positive(1 - model.alpha, "1 - alpha")
        rule, opening = Rule(alpha, 1 - alpha, founder, 1.0, -1), opening_chances(model)
    if 0 < rule.most < tables:
        raise InvalidValueError(f"this restaurant has at most {rule.most} tables, but start has {tables}")
    # Four arrays hold the customers, and a record is two arrays with their headers.
    stored, headers = 4 * n, 32
    check_events("this restaurant", stored)
    path = Reseating(recorded_steps(steps, every, headers + 2 * min(tables, typical_tables(rule, n))), [], [])
    from coalg.sampling.kernels import reseat

    seats, names, order = np.repeat(np.arange(tables), first), np.arange(n), np.arange(n)
    sizes, opened, ordered = np.bincount(seats, minlength=n), tables, isinstance(model, OrderedCRP)
    openings = np.full(n + 1 if opening else 0, np.nan)
    for gap in np.diff(path.steps, prepend=0).tolist():
        while gap:
            if opening:
                for k in (tables - 1, tables):
                    openings[k] = opening(n - 1, k) if 0 < k < n else 0
            tables, opened, gap = reseat(
                random, *rule, openings, ordered, seats, sizes, names, order, tables, opened, gap
            )
        path.tables.append(names[order[:tables]])
        path.sizes.append(sizes[order[:tables]])
        stored += headers + 2 * tables
        check_events("the records of this path (a larger `every` keeps fewer)", stored)
    return path
