"""The restaurant whose tables stand in a row (Forman et al., *WXML Final Report*, 2.2).

A new table opens at the far left with weight theta, and directly right of each table with weight alpha.
"""

from __future__ import annotations

from collections.abc import Iterable

from coalg.defining import Composition, Plain, definition, method_law, require_positive, size
from coalg.exact.counting import choose, rising
from coalg.exact.symbolic import Number, exact
from coalg.kets.dist import Dist, dirac
from coalg.kets.partitions import compositions_of
from coalg.kets.sets import up_to
from coalg.models.partitions.reseating import Restaurant, Sizes, table_sizes
from coalg.models.partitions.restaurant import CRP, require
from coalg.models.partitions.updown import Skewer
from coalg.prover.lists import length, product_of, tabulate, total


class OrderedCRP(Restaurant):
    """The ordered restaurant, for 0 <= alpha < 1 and theta >= 0, not both 0.

    Its tables stand in a row. `unordered` is the `CRP` that forgets their order.

    >>> OrderedCRP(alpha="1/2", theta=1).seat([2])
    1/2|(join, 0)> + 1/3|(open, 0)> + 1/6|(open, 1)>
    """

    fields = ("alpha", "theta")
    by_keyword = True
    alpha: Number
    theta: Number
    unordered: CRP
    """The restaurant that forgets where the tables stand."""

    def __init__(self, *, alpha: Plain = 0, theta: Plain) -> None:
        self.fix(alpha=exact(alpha, "alpha"), theta=exact(theta, "theta"))
        require(self, 1 - self.alpha, "alpha < 1")
        require(self, self.alpha, "alpha >= 0", strictly=False)
        require(self, self.theta, "theta >= 0", strictly=False)
        require(self, self.alpha + self.theta, "alpha or theta to be positive")
        self.fix(unordered=CRP(alpha=self.alpha, theta=self.theta))

    @definition
    def seat(self, sizes: Iterable[Plain]) -> Dist[tuple[str, int]]:
        """Where the next customer goes: ("join", i) is table i from the left, and ("open", i) a new table
        with i tables to its left.

        >>> OrderedCRP(theta=1).seat([1])
        1/2|(join, 0)> + 1/2|(open, 0)>
        """
        m = table_sizes(sizes)
        k, empty = length(m), "a row of tables has no empty table; leave out the 0"
        tabulate(k, lambda i: require_positive(m[i], lambda: empty))
        if k == 0:
            return dirac(("open", 0))
        a, t = self.alpha, self.theta
        gap = Dist.from_formula(lambda i: (t if i == 0 else a) / (t + k * a), up_to(k), check=False)
        return self.unordered.seat(m).bind(  # type: ignore[no-any-return]
            lambda i: gap.map(lambda j: ("open", j)) if i == k else dirac(("join", i))
        )

    def last_table(self, n: Plain, m: Plain) -> Number:
        """q(n, m): the chance that the rightmost table has m of the n customers, for 1 <= m <= n.

        >>> OrderedCRP(alpha="1/2", theta=1).last_table(3, 1)
        2/3
        """
        a, t, k = self.alpha, self.theta, size(m, "the size of a table", 1)
        rest = size(n, "the number of customers", k) - k
        if rest == 0:
            return exact(rising(1 - a, k - 1) / rising(1 + t, k - 1))
        return exact(
            choose(rest + k, k) * (rest * a + k * t) / (rest + k) * rising(1 - a, k - 1) / rising(rest + t, k)
        )

    @definition
    def compositions(self, n: Plain) -> Dist[Sizes]:
        """The law of the table sizes n_1..n_k of n customers, from the left: prod_j q(n_1 + ... + n_j, n_j).

        >>> OrderedCRP(alpha="1/2", theta=1).compositions(3)
        1/2|(1, 1, 1)> + 5/24|(1, 2)> + 1/6|(2, 1)> + 1/8|(3,)>
        """

        def chance(m: Sizes) -> Plain:
            return product_of(up_to(length(m) - 1), lambda j: self.last_table(total(m[: j + 1]), m[j]))  # type: ignore[no-any-return]

        n = size(n, "the number of customers")
        return method_law(self, "compositions", n, Dist.from_formula(chance, compositions_of(n), check=False))

    _states = compositions

    def updown(self, start: Iterable[Plain], level: Plain) -> Skewer:
        """The law of the table sizes at a level from 0 up, in the up-down restaurant from the tables `start`.

        In continuous time, a table of m gains at rate m - alpha and loses at rate m. A table of one opens
        directly right of each table at rate alpha, and at the far left at rate theta.

        >>> OrderedCRP(alpha="1/2", theta="1/2").updown((2, 1), level=1)[2, 1]
        59*sqrt(2)/2048
        """
        return Skewer(self, start, level)

    def _tidy(self, sizes: Iterable[int]) -> Sizes:
        return Composition(filter(None, sizes))

    def _arrive(self, now: Sizes) -> Dist[Sizes]:
        def seated(choice: tuple[str, int]) -> Sizes:
            action, i = choice
            return Composition(
                (*now[:i], 1, *now[i:]) if action == "open" else (*now[:i], now[i] + 1, *now[i + 1 :])
            )

        return self.seat(now).map(seated)
