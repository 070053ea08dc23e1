"""The two-parameter Chinese restaurant process (Forman et al., *WXML Final Report*, 2.1.2 and 2.2).

A seating with table sizes n_1..n_k has the probability

    prod_(j<k) (theta + j alpha) * prod_j (1 - alpha)_(n_j - 1) / (1 + theta)_(n - 1)

whatever the order of arrival.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from coalg.exact import kernels, ring
from coalg.exact.errors import InvalidValueError
from coalg.exact.inputs import count, require_positive, sequence, whole
from coalg.exact.integers import partition_count
from coalg.exact.limits import check_size
from coalg.exact.polynomial import Ring
from coalg.exact.rational import ZERO, Rational
from coalg.exact.symbolic import Number, Symbolic, divided, gcd, ratio
from coalg.kets.chains import MarkovChain
from coalg.kets.dist import Dist, dirac, from_form, from_table
from coalg.kets.ket import unhashable
from coalg.kets.table import without_zeros
from coalg.models.partitions import Partitions, SetPartitions
from coalg.models.seating import Restaurant, Sizes, listed_sizes, sizes_key
from coalg.models.stick_prior import StickPrior
from coalg.streams.stream import Stream


class CRP(Restaurant):
    """The restaurant with 0 <= alpha < 1 and theta > -alpha; or with alpha < 0 and theta = -m alpha,
    which has at most m tables. Some libraries call theta "alpha", so both are keywords.

    >>> crp = CRP(alpha="1/2", theta=1)
    >>> crp.seat([3, 1]), crp.sequence_prob("aab"), crp.tables(3)
    (1/2|0> + 1/10|1> + 2/5|2>, 1/8, 1/8|1> + 3/8|2> + 1/2|3>)
    """

    _most_tables: int | None

    def __init__(self, *, alpha: object = 0, theta: object) -> None:
        self._start(alpha, theta)
        common = gcd(self._t, self._a) or 1
        top, bottom = -divided(self._t, common), divided(self._a, common)
        m = top * bottom if bottom in (1, -1) and isinstance(top, int) else 0
        finite = isinstance(m, int) and m > 0 and (isinstance(self.alpha, Symbolic) or self.alpha < 0)
        self._set(_most_tables=m if finite else None)
        if finite:
            self._require(-self.alpha, "alpha < 0")
        elif isinstance(self.theta, Symbolic) and isinstance(self.alpha, Rational) and self.alpha < 0:
            self.theta.taint("taken for a whole multiple of -alpha")
        else:
            self._require(self.alpha, "theta = -m alpha for a whole m >= 1, since alpha < 0", strictly=False)
            self._require(self.theta + self.alpha, "theta > -alpha")

    def _state(self, sizes: Iterable[Any]) -> tuple[list[Ring], Ring, int]:
        """Table sizes, with the number of customers and of tables in use."""
        counts = [count(m, "a table size") for m in listed_sizes(sizes)]
        for m in counts:
            if not isinstance(m, int):
                require_positive(ratio(m, 1), "a symbolic table size", str)
        tables = len(counts) - counts.count(0)
        self._room_for(tables)
        return counts, sum(counts), tables

    def _room_for(self, tables: Ring) -> None:
        if (most := self._most_tables) is not None:
            spare = ratio(most - tables, 1)
            require_positive(
                spare, "the tables", lambda: f"{self!r} has at most {most} tables", strictly=False
            )

    def chance(self, size: object, *, customers: object, tables: object) -> Number:
        """The step that `sequence_prob` folds: the chance of one table of this size, or if 0 of a new one."""
        m, n, k = count(size, "the size"), count(customers, "the customers"), count(tables, "the tables")
        seated, mine, others = ratio(n, 1), ratio(m, 1), ratio(k, 1)
        if mine != 0:
            seated, others = seated - mine, others - 1
        for x in (others, seated - others):
            require_positive(
                x, "the state", lambda: "no restaurant has these customers, tables and size", strictly=False
            )
        if ratio(n, 1) != 0 and others == 0 and seated != 0:
            raise InvalidValueError("no restaurant has these customers, tables and size")
        self._room_for(k)
        return ratio(*self._step(n, k, m))

    def seat(self, sizes: Iterable[Any]) -> Dist[int]:
        """The next customer's table: its place in `sizes`, or `len(sizes)` for a new one. A 0 stays empty."""
        counts, n, k = self._state(sizes)
        weights = {i: self._step(n, k, m)[0] for i, m in enumerate(counts) if m}
        weights[len(counts)], total = self._step(n, k, 0)
        return from_table(without_zeros(weights), total)

    def sequence_prob(self, tables: Iterable[Any]) -> Number:
        """The probability that the customers sit at these tables in turn. The tables' names do not matter."""
        sizes: dict[Any, int] = {}
        steps = []
        listed = sequence(tables, "the tables")
        try:
            for customers, table in enumerate(listed):
                size = sizes.get(table, 0)
                steps.append(self._step(customers, len(sizes), size))
                sizes[table] = size + 1
        except TypeError as error:
            raise unhashable(listed) or error from None
        return ring.quotient_of(steps)

    def _opened(self, k: int) -> Ring:
        return ring.rising(self._t + self._a, max(k - 1, 0), self._a)

    def eppf(self, sizes: Iterable[int]) -> Number:
        """The probability of any one seating with these table sizes, by the formula above."""
        parts = [m for m in (whole(m, "a table size") for m in listed_sizes(sizes)) if m]
        total = self._total(sum(parts))
        return ratio(ring.product([self._opened(len(parts)), *map(self._block, parts)]), total)

    def partitions(self, n: int) -> Dist[Sizes]:
        """The Ewens-Pitman law of the table sizes of n customers, as a decreasing tuple."""
        return from_form(Partitions(self, whole(n, "the number of customers")))

    def set_partitions(self, n: int) -> Dist[tuple[Sizes, ...]]:
        """The law of who sits with whom among the customers 0..n-1, as a sorted tuple of tuples."""
        return from_form(SetPartitions(self, whole(n, "the number of customers")))

    def tables(self, n: int) -> Dist[int]:
        """The law of the number of tables that n customers use."""
        return self.new_tables([], n)

    def new_tables(self, sizes: Iterable[Any], more: int) -> Dist[int]:
        """The law of the number of tables that `more` customers open, given the tables so far."""
        (_, n, k), m = self._state(sizes), whole(more, "the number of customers")
        if m == 0:
            return dirac(0)
        first = int(n == 0)  # the first customer opens a table for certain
        n, k, m = n + first, k + first, m - first
        (fresh, start), stay = self._step(n, k, 0), n * self._unit - k * self._a
        room = m if self._most_tables is None else min(m, self._most_tables - k)
        check_size("this table", room + 1, m * (start + m * self._unit).bit_length())
        total = ring.rising(start, m, self._unit)
        arguments = [stay, self._unit, self._a, fresh]
        weights: Any = [1]
        if room > 40 and ring.all_integers(arguments):
            weights = kernels.opening_weights(m, *arguments)
        else:
            if not ring.all_integers(arguments):
                check_size("this symbolic table", m**3 // 30)
            for i in range(m):
                staying = [w * (stay + i * self._unit - j * self._a) for j, w in enumerate(weights)]
                opening = [w * (fresh + j * self._a) for j, w in enumerate(weights)]
                weights = [x + y for x, y in zip([*staying, 0], [0, *opening], strict=True)][: room + 1]
        return from_table(without_zeros(dict(enumerate(weights, first))), total)

    def expected_tables(self, n: int) -> Number:
        """The mean of `tables(n)`, from its closed form."""
        n, (a, t, unit) = whole(n, "the number of customers"), (self._a, self._t, self._unit)
        check_size("this sum", n if ring.all_integers([a, t, unit]) else n * n)
        if n == 0:
            return ZERO
        if a == 0:
            return 1 + ring.sum_of([ratio(t, t + i * unit) for i in range(1, n)])
        total = self._total(n)
        return ratio(divided(ring.rising(t + a, n, unit) - t * total, a), total)

    def sticks(self) -> StickPrior:
        """The GEM law of the limiting proportions, by appearance: V_j ~ Beta(1 - alpha, theta + j alpha)."""
        if self._most_tables is not None:
            raise InvalidValueError(
                f"with alpha < 0 the stick is finite; use Dirichlet([-alpha] * {self._most_tables})"
            )
        return StickPrior(1 - self.alpha, self.theta + self.alpha * (Stream.naturals() + 1))

    def _tidy(self, sizes: Iterable[int]) -> Sizes:
        return tuple(sorted(filter(None, sizes), reverse=True))

    def _arrive(self, sizes: Any) -> Dist[Sizes]:
        now = (*sizes_key(listed_sizes(sizes), "a state"), 0)
        return self.seat(now[:-1]).map(lambda i: self._tidy((*now[:i], now[i] + 1, *now[i + 1 :])))

    def reseating(self, n: int) -> MarkovChain[Sizes]:
        """The chain on partitions of n where a uniformly chosen customer leaves and is seated again."""
        return self._reseating(n, self.partitions, lambda n: partition_count(n, self._most_tables))


def pitman_yor(*, alpha: object, theta: object) -> StickPrior:
    """The Pitman-Yor stick-breaking prior, `CRP(alpha=alpha, theta=theta).sticks()`."""
    return CRP(alpha=alpha, theta=theta).sticks()


def gem(*, alpha: object = 0, theta: object) -> StickPrior:
    """The GEM prior. At alpha = 0 these are the weights of a Dirichlet process."""
    return pitman_yor(alpha=alpha, theta=theta)
