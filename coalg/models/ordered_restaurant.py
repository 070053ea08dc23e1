"""The restaurant whose tables stand in a row (Forman et al., *WXML Final Report*, 2.2).

A new table opens at the far left with weight theta, and directly right of each table with weight alpha.
A composition n_1..n_k, with N_j = n_1 + ... + n_j, has the probability prod_j q(N_j, n_j), where

    q(n, m) = C(n, m) ((n - m) alpha + m theta)/n * (1 - alpha)_(m-1) / (n - m + theta)_m    for m < n
    q(n, n) = (1 - alpha)_(n-1) / (1 + theta)_(n-1).
"""

from __future__ import annotations

from collections.abc import Iterable
from itertools import accumulate
from typing import Any

from coalg.exact import ring
from coalg.exact.errors import brief
from coalg.exact.inputs import count, require_positive, whole
from coalg.exact.integers import choose
from coalg.exact.polynomial import Ring
from coalg.exact.rational import ZERO
from coalg.exact.symbolic import Number, ratio
from coalg.kets.chains import MarkovChain
from coalg.kets.dist import Dist, dirac, from_form, from_table
from coalg.kets.table import ClosedForm, Weights, without_zeros
from coalg.models.restaurant import CRP
from coalg.models.seating import Restaurant, Sizes, listed_sizes, sizes_key


def _composition_count(n: int) -> int:
    return 1 << min(max(n - 1, 0), 64)


class OrderedCRP(Restaurant):
    """The ordered restaurant, for 0 <= alpha < 1 and theta >= 0, not both 0.

    >>> OrderedCRP(alpha="1/2", theta=1).seat([2])
    1/2|(join, 0)> + 1/3|(open, 0)> + 1/6|(open, 1)>
    """

    def __init__(self, *, alpha: object = 0, theta: object) -> None:
        self._start(alpha, theta)
        self._require(self.alpha, "alpha >= 0", strictly=False)
        self._require(self.theta, "theta >= 0", strictly=False)
        self._require(self.alpha + self.theta, "alpha or theta to be positive")

    @property
    def unordered(self) -> CRP:
        """The restaurant that forgets where the tables stand."""
        return CRP(alpha=self.alpha, theta=self.theta)

    def seat(self, sizes: Iterable[Any]) -> Dist[tuple[str, int]]:
        """Where the next customer goes: ("join", i) is table i from the left, and ("open", i) a new table
        with i tables to its left.
        """
        counts = [count(m, "a table size") for m in listed_sizes(sizes)]
        for m in counts:
            require_positive(
                ratio(m, 1), "a table size", lambda: "a row of tables has no empty table; leave out the 0"
            )
        if not counts:
            return dirac(("open", 0))
        n, k = sum(counts), len(counts)
        weights: Weights = {("join", i): self._step(n, k, m)[0] for i, m in enumerate(counts)}
        weights |= {("open", i): self._a if i else self._t for i in range(k + 1)}
        return from_table(without_zeros(weights), self._step(n, k, 0)[1])

    def compositions(self, n: int) -> Dist[Sizes]:
        """The law of the table sizes of n customers, from the left."""
        return from_form(_Compositions(self, whole(n, "the number of customers")))

    def _q(self, n: int, m: int) -> Ring:
        """The numerator of q(n, m). The denominators of a composition multiply to (1 + theta)_(n-1)."""
        return self._block(m) * (choose(n - 1, m) * self._a + choose(n - 1, m - 1) * self._t if m < n else 1)

    def _tidy(self, sizes: Iterable[int]) -> Sizes:
        return tuple(filter(None, sizes))

    def _arrive(self, sizes: Any) -> Dist[Sizes]:
        now = sizes_key(listed_sizes(sizes), "a state")

        def seated(choice: tuple[str, int]) -> Sizes:
            action, i = choice
            return (*now[:i], 1, *now[i:]) if action == "open" else (*now[:i], now[i] + 1, *now[i + 1 :])

        return self.seat(now).map(seated)

    def reseating(self, n: int) -> MarkovChain[Sizes]:
        """The chain on compositions of n where a uniformly chosen customer leaves and is seated again."""
        return self._reseating(n, self.compositions, _composition_count)


class _Compositions(ClosedForm):
    def __init__(self, restaurant: OrderedCRP, n: int) -> None:
        self.restaurant, self.n = restaurant, n

    def chance(self, outcome: Any) -> Number:
        sizes = sizes_key(outcome, "a composition")
        if sum(sizes) != self.n:
            return ZERO
        total = self.restaurant._total(self.n)
        return ratio(ring.product(list(map(self.restaurant._q, accumulate(sizes), sizes))), total)

    def table(self) -> tuple[Weights, Ring]:
        self.restaurant._check_table("this table of compositions", _composition_count(self.n), self.n)
        tables: list[Weights] = [{(): 1}]
        for n in range(1, self.n + 1):
            last = {m: self.restaurant._q(n, m) for m in range(1, n + 1)}
            tables.append({(*sizes, m): w * q for m, q in last.items() for sizes, w in tables[n - m].items()})
        return tables[-1], self.restaurant._total(self.n)

    def describe(self) -> str:
        return f"{self.restaurant!r}.compositions({brief(self.n)})"
