"""Draws from a law whose table is postponed, made of draws from its parts."""

from collections import Counter
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.random import Generator

from coalg import Dist
from coalg.exact.integers import count_of
from coalg.exact.limits import check_events
from coalg.kets.sums import summand
from coalg.sampling import variates
from coalg.sampling.inputs import count
from coalg.sampling.populations import galton_watson_path
from coalg.sampling.tables import float_table, listed
from coalg.shortcuts.families import Even, Factors, Family, Generation, InOrder, Mix, Sum, View
from coalg.shortcuts.postponed import table_at_hand
from coalg.shortcuts.rows import counted

Draw: TypeAlias = Callable[[Dist[Any], int, Generator], list[Any]]

_COST = 10
"""The events that one step in Python counts as."""


def _independent(family: Factors, draw: Draw, size: int, random: Generator) -> list[tuple[Any, ...]]:
    check_events("this sample", size * (len(family.kinds) + _COST))
    rows, kinds = np.empty((size, len(family.kinds)), object), np.array(family.kinds)
    for kind, law in enumerate(family.laws):
        (places,) = np.nonzero(kinds == kind)
        found = np.fromiter(draw(law, size * len(places), random), object, size * len(places))
        rows[:, places] = found.reshape(size, len(places))
    return list(map(tuple, rows.tolist()))


def _shuffled(family: InOrder, draw: Draw, size: int, random: Generator) -> list[tuple[Any, ...]]:
    check_events("this sample", size * (family.draws.n + _COST))
    bags = draw(counted(family.draws), size, random)
    return [tuple(random.permutation(np.fromiter(bag.elements(), object)).tolist()) for bag in bags]


def _sums(law: Dist[Any], n: int, draw: Draw, size: int, random: Generator) -> list[Any]:
    """Sums of n copies: by how often each outcome comes, unless there are more outcomes than copies."""
    table = table_at_hand(law)
    check_events("this sample", _COST * size * (min(n, len(table[0])) if table else n))
    if table and len(table[0]) < n:
        outcomes, chances = float_table(law)
        rows = (variates.multinomial(random, count(n, "the copies"), chances).tolist() for _ in range(size))
        tallies = (zip(outcomes, row, strict=True) for row in rows)
    else:
        found = draw(law, size * n, random)
        tallies = (Counter(found[i * n : (i + 1) * n]).items() for i in range(size))  # type: ignore[misc]
    return [_added([summand(x) * k for x, k in tally]) for tally in tallies]


def _added(terms: Any) -> Any:
    return sum(terms[1:], terms[0])


def _even(points: range, size: int, random: Generator) -> list[int]:
    n = count(count_of(points), "the number of outcomes")
    return [points[i] for i in listed(lambda k: random.integers(n, size=k), size)]


def from_parts(family: Family | None, draw: Draw, size: int, random: Generator) -> list[Any]:
    """Independent outcomes. `draw` samples any finite law."""
    match family:
        case Factors():
            return _independent(family, draw, size, random)
        case InOrder():
            return _shuffled(family, draw, size, random)
        case Sum(parts):
            return list(map(_added, zip(*[_sums(*part, draw, size, random) for part in parts], strict=True)))
        case Generation(model, steps):
            check_events("this sample", _COST * size * steps * len(model.offspring))
            return [int(galton_watson_path(model, steps, rng=random)[-1]) for _ in range(size)]
        case Mix(prior, row):
            inputs = draw(prior, size, random)
            found = {x: iter(draw(row(x), times, random)) for x, times in Counter(inputs).items()}
            return [next(found[x]) for x in inputs]
        case Even(points):
            return _even(points, size, random)
    assert isinstance(family, View)
    return list(map(family.read, draw(family.base, size, random)))
