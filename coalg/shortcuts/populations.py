"""Estimates and kernels for drift, branching and Poisson counts."""

from typing import Any

from coalg.chains.markov_chain import MarkovChain
from coalg.exact import ring
from coalg.exact.inputs import whole
from coalg.exact.integers import capped_choose
from coalg.exact.limits import check_size
from coalg.exact.plain_numbers import Plain
from coalg.exact.polynomial import Ring
from coalg.exact.switch import shortcut
from coalg.exact.symbolic import Number, provisos_of, ratio, split
from coalg.kets.dist import Dist, dirac, table_of
from coalg.kets.multiset import Multiset, counts_of, from_counts
from coalg.models.multisets.bags import flrn
from coalg.models.populations.branching import GaltonWatson
from coalg.models.populations.drift import Child, moran_chain, wright_fisher_chain
from coalg.models.populations.jumps import CompoundPoisson, Poisson, weights_up_to


@shortcut(wright_fisher_chain)
def size_of_wright_fisher(start: Multiset[Any], child: Child, types: int) -> None:
    n = whole(start.size, "the population")
    states = capped_choose(n + types - 1, n)
    check_size("this chain", states * (states if n >= 2 * types else types), n * n.bit_length())


@shortcut(moran_chain)
def by_counts(start: Multiset[Any], child: Child, types: int) -> MarkovChain[Multiset[Any]]:
    n = whole(start.size, "the population")
    check_size("this chain", capped_choose(n + types - 1, n) * types**2)

    def step(now: Multiset[Any]) -> Dist[Multiset[Any]]:
        def replaced(change: tuple[Any, Any]) -> Multiset[Any]:
            (dead, born), counts = change, dict(counts_of(now))
            counts[dead] -= 1
            counts[born] = counts.get(born, 0) + 1
            return from_counts(counts)

        return (flrn(now) @ child(now)).map(replaced)

    return MarkovChain(step, [start])


def by_first_children(family: GaltonWatson, n: Plain, start: Plain = 1) -> Dist[int] | None:
    """Without emigration, one individual's descendants are its children's, a generation younger."""
    steps, founders = whole(n, "the generation"), whole(start, "the starting population")
    weights, total = table_of(family.offspring)
    most = max(weights)
    parents = founders * (steps if most <= 1 else (most ** min(steps, 64) - 1) // (most - 1))
    largest = founders * max(most, 1) ** min(steps, 64)
    check_size("these generations", steps)
    check_size("this generation", largest // 2 + 1, parents * (total - 1).bit_length())
    if family.emigration is not None:
        return None
    law = dirac(1)
    for _ in range(steps if founders else 0):
        law = family.offspring.bind(law.iid_sum)
    return law.iid_sum(founders)


@shortcut(weights_up_to)
def by_horner(law: Poisson, n: int) -> Number | None:
    """1 + rate/1 (1 + rate/2 (1 + ...))."""
    if n < 0 or provisos_of(law.rate):
        return None
    top, bottom = split(law.rate)
    check_size("this sum", n)
    check_size("this sum", bits=n * (n * bottom + top).bit_length())

    def nested(low: int, high: int) -> tuple[Ring, Ring, Ring]:
        """The brackets from low to high - 1, as x -> (a + b x) / c, found by halves."""
        if high - low <= 1:
            return (low * bottom, top, low * bottom) if high > low else (0, 1, 1)
        (a, b, c), (d, e, f) = nested(low, (low + high) // 2), nested((low + high) // 2, high)
        return ring.product([a, f]) + ring.product([b, d]), ring.product([b, e]), ring.product([c, f])

    a, b, c = nested(1, n + 1)
    return ratio(a + b, c)


@shortcut(CompoundPoisson.prob)
def size_of_panjer(process: CompoundPoisson, value: Plain, time: Plain = 1) -> None:
    n, (_, bottom) = whole(value, "the value"), split(process.count(time).rate)
    check_size("this recursion", n * len(process.jumps), n * (n * bottom).bit_length())
