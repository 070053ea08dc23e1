"""Draws from the laws of the up-down restaurant's skewer, as the runs and tables that define `Skewer`."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.random import Generator

from coalg import OrderedCRP
from coalg.exact.limits import check_events
from coalg.kets.partitions import Composition
from coalg.models.partitions.updown import Skewer
from coalg.sampling import variates
from coalg.sampling.inputs import Floats, Ints, count, counts, real
from coalg.sampling.restaurants import rule_of, table_sizes
from coalg.sampling.tables import PART_COST, choices, listed


def _stayers(law: Skewer, sizes: Ints, random: Generator) -> Ints:
    """How many of each starting table stay."""
    y = real(law.level, "the level")
    return (
        sizes - variates.binomial(random, sizes, y / (1 + y))
        if y < 1
        else variates.binomial(random, sizes, 1 / (1 + y))
    )


def _start(law: Skewer, size: int) -> Ints:
    check_events("this sample", PART_COST * size * (1 + len(law.start)))
    return np.array(counts(law.start, "start"), np.int64)


def _orders(law: Skewer, stay: Ints) -> Floats:
    """The r of each NB(r), from the left: the newcomers' run, then each lasting table and its run."""
    rule, lasting = rule_of(law.restaurant), stay[stay > 0]
    orders = np.full(1 + 2 * len(lasting), rule.alpha)
    orders[0], orders[1::2] = rule.theta, lasting.astype(float) - 1 + rule.founder
    return orders


def _seated(law: Skewer, draws: Iterable[tuple[Ints, Ints]], random: Generator) -> list[Composition]:
    """The skewer for each draw of the stayers, and of the customers that each of the `_orders` adds."""
    alpha, stored, found = law.restaurant.alpha, 0, []
    clade = OrderedCRP(alpha=alpha, theta=alpha) if alpha else law.restaurant  # at 0 its runs are empty
    for stay, added in draws:
        row = table_sizes(law.restaurant, int(added[0]), rng=random).tolist()
        for table, run in zip((stay[stay > 0] + added[1::2]).tolist(), added[2::2].tolist(), strict=True):
            row += [table, *(table_sizes(clade, run, rng=random).tolist() if run else ())]
        check_events("this sample", stored := stored + PART_COST * len(row))
        found.append(Composition(row))
    return found


def skewers(law: Skewer, size: int, random: Generator) -> list[Composition]:
    first, y = _start(law, size), real(law.level, "the level")
    stays = (_stayers(law, first, random) for _ in range(size))
    return _seated(law, ((k, variates.negative_binomial(random, _orders(law, k), y)) for k in stays), random)


def _stayers_among(law: Skewer, n: int) -> dict[int, float]:
    """The law of K, given that K + NB(K + theta) is n, for a level above 0."""
    from scipy.special import gammaln, softmax

    m, t, y = sum(law.start), real(law.restaurant.theta, "theta"), real(law.level, "the level")
    least = int(t == 0 and n > 0)
    if least == min(m, n):
        return {least: 1.0}
    check_events("this sample", min(m, n))
    k = np.arange(least, min(m, n) + 1)
    logs = -(gammaln(k + 1) + gammaln(m - k + 1) + gammaln(n - k + 1) + gammaln(k + t) + 2 * k * np.log(y))
    return dict(zip(k.tolist(), softmax(logs).tolist(), strict=True))


def skewers_of(law: Skewer, n: int, size: int, random: Generator) -> list[Composition]:
    """Draws of `law.with_customers(n)`. Given their sum, the stayers are a draw without replacement, and the
    negative binomial counts one from a Polya urn."""
    if law.level == 0:
        return skewers(law, size, random)
    first, chances = _start(law, size), _stayers_among(law, count(n, "the number of customers"))

    def draws() -> Iterator[tuple[Ints, Ints]]:
        for k in choices(list(chances), np.array(list(chances.values())), size, random):
            stay = variates.hypergeometric(random, k, first) if k else np.zeros_like(first)
            orders = _orders(law, stay)
            added = np.zeros(len(orders), np.int64)
            if n > k:
                shares = variates.dirichlet(random, orders[orders > 0], 1)[0]
                added[orders > 0] = variates.multinomial(random, n - k, shares)
            yield stay, added

    return _seated(law, draws(), random)


def skewer_counts(law: Skewer, name: str, size: int, random: Generator) -> list[int]:
    """Draws of the law that the method of this name gives. The customers are K + NB(K + theta)."""
    if name != "customers":
        return [len(c) if name == "tables" else sum(c[:1]) for c in skewers(law, size, random)]
    first, theta = count(sum(law.start), "the start"), real(law.restaurant.theta, "theta")
    y = real(law.level, "the level")

    def batch(n: int) -> Ints:
        stay = _stayers(law, np.full(n, first), random)
        return np.add(stay, variates.negative_binomial(random, stay.astype(float) + theta, y))

    return listed(batch, size)
