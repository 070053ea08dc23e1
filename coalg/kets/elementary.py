"""The elementary distributions, made from a list of outcomes or from one chance.

>>> uniform([0, 1]) == bernoulli("1/2")
True
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeVar

from coalg.exact import ring
from coalg.exact.errors import InvalidValueError
from coalg.exact.inputs import probability
from coalg.exact.plain_numbers import Plain
from coalg.exact.rational import Rational
from coalg.exact.switch import definition
from coalg.kets.dist import Dist, with_table
from coalg.kets.outcomes import distinct
from coalg.kets.sets import as_outcomes
from coalg.kets.tables import without_zeros

K = TypeVar("K")


@definition
def uniform(outcomes: Iterable[K]) -> Dist[K]:
    """Equal chances for each item, so one that is listed twice is twice as likely.

    >>> uniform("HT"), uniform([1, 1, 2])
    (1/2|H> + 1/2|T>, 2/3|1> + 1/3|2>)
    """
    if getattr(outcomes, "is_unknown", False) and (count := as_outcomes(outcomes).how_many()) != 0:
        return Dist.from_formula(lambda _: 1 / count, outcomes, check=False)
    counts = distinct(outcomes, "the outcomes")
    if not counts:
        raise InvalidValueError("a uniform distribution needs at least one outcome")
    return with_table(counts, sum(counts.values()))


def bernoulli(r: Plain) -> Dist[int]:
    """1 with probability r, and otherwise 0.

    >>> bernoulli("1/3")
    2/3|0> + 1/3|1>
    """
    chance = probability(r)
    (top,), bottom = (
        ([chance.numerator], chance.denominator)
        if type(chance) is Rational
        else ring.over_common_total([chance])
    )
    return with_table(without_zeros({0: bottom - top, 1: top}), bottom)
