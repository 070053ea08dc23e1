"""The ways to pair off the elements of two multisets: tables of counts with fixed margins."""

import math
from collections.abc import Iterator
from typing import Any

from coalg.exact.errors import InvalidTypeError, InvalidValueError, brief
from coalg.exact.limits import check_size
from coalg.kets.multiset import Multiset, MultisetLike, as_multiset
from coalg.kets.sets import Outcomes, multisets_of
from coalg.stored import Recipe

Bag = Multiset[Any]


class Pairings(Outcomes[Bag]):
    """The multisets of pairs whose first parts make up one multiset, and whose second parts another."""

    def __init__(self, first: Bag, second: Bag) -> None:
        self.first, self.second = first, second
        self.recipe = Recipe("defining.pairings_of", (first, second))

    def read(self, x: Any) -> Bag | None:
        if not isinstance(x, Multiset) or not all(isinstance(p, tuple) and len(p) == 2 for p in x):
            raise InvalidTypeError(
                f"a zip is a Multiset of pairs, such as Multiset('2|a, 0>'), not {brief(x)}"
            )
        return x if x.map(lambda p: p[0]) == self.first and x.map(lambda p: p[1]) == self.second else None

    def __iter__(self) -> Iterator[Bag]:
        rows = list(self.first.items())
        pending: list[tuple[int, Bag, Bag]] = [(0, Multiset(), self.second)]
        while pending:
            i, paired, left = pending.pop()
            if i == len(rows):
                yield paired
                continue
            x, n = rows[i]
            for partners in multisets_of(left, n, most=left.values()):
                pending.append((i + 1, paired + Multiset.of([x]) @ partners, left - partners))

    def how_many(self) -> int:
        check_size("counting these pairings", self.at_least())
        return sum(1 for _ in self)

    def at_least(self) -> int:
        """Good's estimate, which takes the two margins of a random table to be independent."""
        rows, columns = ([int(n) for n in m.values()] for m in (self.first, self.second))

        def log_ways(balls: int, boxes: int) -> float:
            return math.lgamma(balls + boxes) - math.lgamma(boxes) - math.lgamma(balls + 1)

        if min(len(rows), len(columns)) <= 1:
            return 1
        margins = sum(log_ways(n, len(columns)) for n in rows) + sum(log_ways(n, len(rows)) for n in columns)
        return math.ceil(math.exp(min(margins - log_ways(sum(rows), len(rows) * len(columns)), 45)))


def pairings_of(first: MultisetLike, second: MultisetLike) -> Pairings:
    """The multisets of pairs whose two parts make up two multisets of one size.

    >>> list(pairings_of("2|a>", "1|0> + 1|1>"))
    [1|(a, 0)> + 1|(a, 1)>]
    """
    phi, psi = as_multiset(first), as_multiset(second)
    if phi.size != psi.size:
        raise InvalidValueError(
            f"only multisets of one size pair off, not {brief(phi.size)} and {brief(psi.size)}"
        )
    return Pairings(phi, psi)
