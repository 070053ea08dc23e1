"""The continuum restaurant's skewers, drawn from their transition law with no cut-off.

The law is that of Forman, Rizzolo, Shi and Winkel's two-parameter interval partition evolutions. A *run*(u)
is a Gamma(u) mass, split as the ordered restaurant with parameters (alpha, u) splits its customers in the
limit. Over a rise of h in level, with masses in units of 2h, a table of mass b gets K ~ Poisson(b) hits. It
leaves nothing if K = 0, and otherwise a table of mass Gamma(K - alpha) and then a run(alpha). A run(theta)
joins at the far left.

A run has infinitely many tables. But the first customer's table cuts a run(u) into a run(u), that table and a
run(alpha), in the proportions Dirichlet(u, 1 - alpha, alpha). So a run is cut only while it is too large to
report, or has hits that may share a table. Hence the tolerance changes what is reported, and not what comes
next.
"""

from collections.abc import Iterable

import numpy as np
from numpy.random import Generator

from coalg import OrderedCRP
from coalg.exact.errors import InvalidValueError, brief
from coalg.exact.limits import check_events
from coalg.exact.plain_numbers import Plain
from coalg.sampling.inputs import Floats, Ints, Seed, count, generator, instance, numbers, positive, real
from coalg.sampling.restaurants import Rule, linked_order, rule_of, typical_tables
from coalg.sampling.variates import poisson

_WHAT = "these skewers (a larger tolerance lists fewer masses)"
_PIECE_COST = 8
_TABLE = 0.0
"""The u of a piece that is one table, and no run."""


def _cut(
    rule: Rule, masses: Floats, kinds: Floats, hits: Ints, largest: float, random: Generator
) -> tuple[Floats, Ints]:
    """The masses and hits from the left, once no run is above `largest` or has two hits."""
    from coalg.sampling.kernels import BURST, cut_runs

    done, used = 0, len(masses)
    right: Ints = np.arange(1, used + 2)
    while done < used:
        check_events(_WHAT, _PIECE_COST * used)
        room = used + min(1024 + used, BURST)
        masses, kinds = np.resize(masses, room), np.resize(kinds, room)
        hits, right = np.resize(hits, room), np.resize(right, room + 1)
        done, used = cut_runs(
            random, rule.alpha, rule.founder, largest, masses, kinds, hits, right, done, used
        )
    order = linked_order(right, used)
    return masses[order], hits[order]


def _risen(rule: Rule, hits: Ints, unit: float, random: Generator) -> tuple[Floats, Floats]:
    """The masses and kinds of the pieces at the next level."""
    shapes = np.full(1 + 2 * np.count_nonzero(hits), rule.alpha)
    shapes[0] = rule.theta
    kinds = shapes.copy()
    shapes[1::2], kinds[1::2] = hits[hits > 0] - 1 + rule.founder, _TABLE
    return unit * random.standard_gamma(shapes), kinds


def continuum_skewers(
    model: OrderedCRP,
    *,
    start: Iterable[Plain] = (),
    levels: Iterable[Plain],
    tolerance: Plain = 1e-6,
    rng: Seed = None,
) -> list[Floats]:
    """One history of the continuum restaurant: for each of the `levels`, its tables' masses from the left.

    It starts at level 0 from the masses `start`, and is exact in law, jointly over the levels. A skewer has
    infinitely many tables, so an entry of at most `tolerance` times its total may be several neighbouring
    tables taken together. Every larger entry is one table, and no mass is left out. The work for a level
    grows as tolerance^-alpha.

    >>> model = OrderedCRP(alpha="1/2", theta="1/2")
    >>> first, later = continuum_skewers(model, start=(0.75, 0.25), levels=[0, 1], rng=1)
    >>> first.tolist(), bool(later.sum() > 0)
    ([0.75, 0.25], True)
    """
    rule, random = rule_of(instance(model, "the continuum's model", OrderedCRP)), generator(rng)
    masses = np.array([positive(mass, "a starting mass") for mass in numbers(start, "start")])
    asked = [real(level, "a level", 0) for level in numbers(levels, "levels")]
    share = positive(tolerance, "tolerance")
    if share >= 1:
        raise InvalidValueError(f"tolerance is a share of the total, so below 1, not {brief(tolerance)}")
    heights, stored = sorted({0.0, *asked}), 0
    check_events(_WHAT, (len(heights) - 1) * _PIECE_COST * typical_tables(rule, int(1 / share)))
    kinds, skewers = np.full(len(masses), _TABLE), {}
    for level, unit in zip(heights, 2 * np.diff(heights, append=np.inf), strict=True):
        count(int(masses.sum() / unit), "the mass over twice the gap between two levels")
        hits = poisson(random, masses / unit, len(masses))
        masses, hits = _cut(rule, masses, kinds, hits, share * masses.sum(), random)
        skewers[level] = masses[masses > 0]
        check_events(_WHAT, stored := stored + _PIECE_COST * len(masses))
        if unit < np.inf:
            masses, kinds = _risen(rule, hits, unit, random)
    return [skewers[level].copy() for level in asked]
