"""Draws from the laws that `map`, `bind` and `given` make of a law that has no table."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import Any, TypeAlias

from numpy.random import Generator

from coalg import Distribution, Multiset, Predicate
from coalg.defining.sticks import DrawsFrom
from coalg.exact.errors import InvalidValueError
from coalg.exact.limits import check_events
from coalg.exact.plain_numbers import is_bool
from coalg.kets.derived import Conditioned, Derived, Image, Mixture, row_of

Draw: TypeAlias = Callable[[Distribution[Any], int, Generator], Any]
"""Gives a law's outcomes in the exact form that its channels and predicates take."""

_CALL_COST = 100
"""The events that one call of a user's function counts as."""


def _mixed(law: Mixture[Any], draw: Draw, size: int, random: Generator) -> list[Any]:
    inputs, places = draw(law.base, size, random), defaultdict(list)
    for i, x in enumerate(inputs):
        places[(x,) if isinstance(x, Hashable) else i].append(i)
    found: dict[int, Any] = {}
    for group in places.values():
        found.update(
            zip(group, draw(row_of(law.argument, inputs[group[0]]), len(group), random), strict=True)
        )
    return [found[i] for i in range(size)]


def _conditioned(law: Conditioned[Any], draw: Draw, size: int, random: Generator) -> list[Any]:
    """By rejection, which is right only if the likelihood is nowhere above 1."""
    is_bounded = law.is_bounded or isinstance(law.argument, Predicate | set | frozenset | list | range)

    def chance(x: Any) -> float:
        if is_bounded:
            return float(law.likelihood(x))
        if not callable(law.argument) or not is_bool(holds := law.argument(x)):
            raise InvalidValueError(
                "to sample given a likelihood, it must be known to be at most 1; "
                "scale it, and give it as Predicate(likelihood)"
            )
        return float(holds)

    kept: list[Any] = []
    tries = 0
    while len(kept) < size:
        batch = min((size - len(kept)) * (tries + 1) // (len(kept) + 1), size + tries)
        tries += (batch := max(batch, 1))
        check_events("this sample, with the draws that the condition rejects,", _CALL_COST * tries)
        candidates = zip(draw(law.base, batch, random), random.random(batch).tolist(), strict=True)
        kept += [x for x, u in candidates if u < chance(x)]
    return kept[:size]


def derived(law: Derived[Any] | DrawsFrom, draw: Draw, size: int, random: Generator) -> list[Any]:
    """Independent outcomes, from those of the laws that this one is made of."""
    check_events("this sample", _CALL_COST * size)
    match law:
        case Image():
            return list(map(law.argument, draw(law.base, size, random)))
        case Mixture():
            return _mixed(law, draw, size, random)
        case Conditioned():
            return _conditioned(law, draw, size, random)
        case DrawsFrom():
            check_events("this sample", size * law.n)
            items, gather = draw(law.stick, size * law.n, random), tuple if law.in_order else Multiset.of
            return [gather(items[i * law.n : (i + 1) * law.n]) for i in range(size)]
    return law.draws(size, random)  # type: ignore[no-any-return]
