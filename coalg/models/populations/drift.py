"""Genetic drift in a population of fixed size (Forman et al., *WXML Final Report*, 2.2.1).

The model that the report calls Moran's, where a whole generation is replaced at once, is Wright-Fisher.

`mutation` is None; or a channel on types that each child passes through; or, as in the report, a
probability that a child takes instead a type chosen uniformly among those now present.
"""

from collections.abc import Callable, Mapping
from typing import Any

from coalg.chains.markov_chain import MarkovChain
from coalg.defining import ChannelLike, MultisetLike, Plain, as_multiset, definition, probability
from coalg.exact.errors import InvalidValueError
from coalg.kets.channel import Channel
from coalg.kets.dist import Dist
from coalg.kets.elementary import bernoulli, uniform
from coalg.kets.multiset import Multiset
from coalg.models.multisets.bags import draw_delete, flrn
from coalg.models.multisets.draws import multinomial

Population = Multiset[Any]
Child = Callable[[Population], Dist[Any]]


def _child_law(population: Population, mutation: Any) -> tuple[Child, int]:
    """The type of one child of a population, and the number of types that can ever occur."""
    if not population:
        raise InvalidValueError("a population needs at least one individual")
    if mutation is None:
        return flrn, len(population)
    if isinstance(mutation, Mapping) or (callable(mutation) and not hasattr(mutation, "is_Symbol")):
        types: MarkovChain[Any] = MarkovChain(Channel(mutation), population)
        return (lambda now: types.channel >> flrn(now)), len(types.states)
    mutates = bernoulli(probability(mutation, "the chance of a mutation"))
    return (lambda now: mutates.bind(lambda yes: uniform(now.keys()) if yes else flrn(now))), len(population)


@definition
def wright_fisher_chain(start: Population, child: Child, types: int) -> MarkovChain[Population]:
    generation = multinomial(start.size)
    return MarkovChain(lambda now: generation(child(now)), [start])


@definition
def moran_chain(start: Population, child: Child, types: int) -> MarkovChain[Population]:
    def step(now: Population) -> Dist[Population]:
        return (draw_delete(now) @ child(now).map(lambda x: Multiset.of([x]))).map(
            lambda both: both[0] + both[1]
        )

    return MarkovChain(step, [start])


def wright_fisher(
    population: MultisetLike, mutation: ChannelLike | Plain | None = None
) -> MarkovChain[Population]:
    """The chain where every child of the next generation picks its parent independently.

    Its states are the multisets that `population` can reach.

    >>> wright_fisher("1|a> + 1|b>").after(1, Multiset("1|a> + 1|b>"))
    1/4|[2|a>]> + 1/2|[1|a> + 1|b>]> + 1/4|[2|b>]>
    """
    start = as_multiset(population)
    return wright_fisher_chain(start, *_child_law(start, mutation))


def moran(population: MultisetLike, mutation: ChannelLike | Plain | None = None) -> MarkovChain[Population]:
    """The chain where one uniform individual is replaced by the child of another, or of itself.

    >>> moran("1|a> + 2|b>").limit(Multiset("1|a> + 2|b>"))
    1/3|[3|a>]> + 2/3|[3|b>]>
    """
    start = as_multiset(population)
    return moran_chain(start, *_child_law(start, mutation))
