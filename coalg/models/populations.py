"""Genetic drift in a population of fixed size (Forman et al., *WXML Final Report*, 2.2.1).

The model that the report calls Moran's, where a whole generation is replaced at once, is Wright-Fisher.

`mutation` is None; or a channel on types that each child passes through; or, as in the report, a
probability that a child takes instead a type chosen uniformly among those now present.
"""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from coalg.exact.errors import InvalidValueError
from coalg.exact.inputs import probability
from coalg.exact.integers import capped_choose
from coalg.exact.limits import check_size
from coalg.kets.chains import MarkovChain
from coalg.kets.channel import Channel
from coalg.kets.dist import Dist, bernoulli, uniform
from coalg.kets.multiset import Multiset, as_multiset, from_counts
from coalg.models.bags import flrn
from coalg.models.draws import multinomial

K = TypeVar("K")


def _child_law(population: Multiset[K], mutation: Any) -> tuple[Callable[[Multiset[K]], Dist[K]], int]:
    """The type of one child of a population, and the number of types that can ever occur."""
    if not population:
        raise InvalidValueError("a population needs at least one individual")
    if mutation is None:
        return flrn, len(population)
    if isinstance(mutation, Mapping) or (callable(mutation) and not hasattr(mutation, "is_Symbol")):
        types: MarkovChain[K] = MarkovChain(Channel(mutation), population)
        return (lambda now: types.channel >> flrn(now)), len(types.states)
    mutates = bernoulli(probability(mutation, "the chance of a mutation"))
    return (lambda now: mutates.bind(lambda yes: uniform(now.keys()) if yes else flrn(now))), len(population)


def wright_fisher(
    population: Multiset[K] | str | Mapping[K, int], mutation: Any = None
) -> MarkovChain[Multiset[K]]:
    """The chain where every child of the next generation picks its parent independently.

    Its states are the multisets that `population` can reach.

    >>> wright_fisher("1|a> + 1|b>").after(1, Multiset("1|a> + 1|b>"))
    1/4|[2|a>]> + 1/2|[1|a> + 1|b>]> + 1/4|[2|b>]>
    """
    start = as_multiset(population)
    (child, types), size = _child_law(start, mutation), start.size
    states = capped_choose(size + types - 1, size)
    check_size("this chain", states * (states if size >= 2 * types else types), size * size.bit_length())
    return MarkovChain(lambda now: multinomial(size)(child(now)), [start])


def moran(population: Multiset[K] | str | Mapping[K, int], mutation: Any = None) -> MarkovChain[Multiset[K]]:
    """The chain where one uniform individual is replaced by the child of another, or of itself.

    >>> moran("1|a> + 2|b>").limit(Multiset("1|a> + 2|b>"))
    1/3|[3|a>]> + 2/3|[3|b>]>
    """
    start = as_multiset(population)
    child, types = _child_law(start, mutation)
    check_size("this chain", capped_choose(start.size + types - 1, start.size) * types**2)

    def step(now: Multiset[K]) -> Dist[Multiset[K]]:
        def replaced(change: tuple[K, K]) -> Multiset[K]:
            (dead, born), counts = change, dict(now._pairs)
            counts[dead] -= 1
            counts[born] = counts.get(born, 0) + 1
            return from_counts(counts)

        return (flrn(now) @ child(now)).map(replaced)

    return MarkovChain(step, [start])
