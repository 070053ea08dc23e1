"""Gibbs-type priors (Gnedin and Pitman, *Exchangeable Gibbs partitions and Stirling triangles*).

Any one seating of n customers at k tables of sizes n_1..n_k has the probability

    V(n, k) prod_j (1 - alpha)_(n_j - 1)

whatever the order of arrival.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, ClassVar

from coalg.defining import (
    Partition,
    Plain,
    Size,
    brief,
    check_size,
    count,
    definition,
    function,
    method_law,
    positive,
    require_positive,
    sequence,
    size,
    whole,
)
from coalg.exact.counting import choose, factorial, rising
from coalg.exact.errors import InvalidValueError
from coalg.exact.symbolic import Number, exact
from coalg.kets.dist import Dist, dirac
from coalg.kets.multiset import Multiset
from coalg.kets.partitions import partitions_of, set_partitions_of
from coalg.kets.products import product_law
from coalg.kets.sets import up_to
from coalg.models.partitions.reseating import Restaurant, Sizes, table_sizes
from coalg.prover.lists import length, product_of, total


def stirling_numbers(more: int, stay: Any, alpha: Any, most: int, step: Any = 1) -> list[Any]:
    """The generalised Stirling numbers S(more, 0..most), where S(0, 0) = 1 and

    S(m + 1, j) = (stay + m step - j alpha) S(m, j) + S(m, j - 1).
    """
    row: list[Any] = [1]
    for m in range(more):
        pairs = enumerate(zip([*row, 0], [0, *row], strict=True))
        row = [(stay + m * step - j * alpha) * same + fewer for j, (same, fewer) in pairs][: most + 1]
    return row


def _seatings_weight(alpha: Number, n: int, most: int) -> list[Any]:
    """S(n, 0..most): over the seatings of n at so many tables, the sum of the product of their weights."""
    check_size("these Stirling numbers", n * most)
    return stirling_numbers(n, exact(0), alpha, most)


@definition
def stirling_number(alpha: Number, n: int, k: int) -> Any:
    return _seatings_weight(alpha, n, k)[k]


class Gibbs(Restaurant):
    """The prior with alpha < 1 and the weights V(n, k), a function of 1 <= k <= n that is 0 or more, with

        V(1, 1) = 1,    V(n, k) = (n - k alpha) V(n + 1, k) + V(n + 1, k + 1).

    That is checked up to 5 customers at once, then around each weight that a single probability uses, and
    by each table that is built, which must add up to 1. `check` tries every weight up to a size.

    >>> from coalg import factorial
    >>> Gibbs(alpha=0, weights=lambda n, k: 1 / factorial(n)).tables(3)
    1/3|1> + 1/2|2> + 1/6|3>
    """

    fields: ClassVar[tuple[str, ...]] = ("alpha", "weights")
    by_keyword = True
    checks_tables: ClassVar[bool] = True
    alpha: Number
    weights: Callable[[Size, Size], Plain]
    most_tables: int | None = None
    """The number of tables past which the weights are known to be 0."""

    def __init__(self, *, alpha: Plain, weights: Callable[[Size, Size], Plain]) -> None:
        self.fix(alpha=exact(alpha, "alpha"), weights=function(weights, "the weights"))
        require_positive(1 - self.alpha, lambda: f"a Gibbs prior needs alpha < 1, not {self.alpha!r}")
        if self.V(1, 1) != 1:
            raise InvalidValueError(f"Gibbs weights need V(1, 1) = 1, not {self.V(1, 1)!r}")
        self.check(5)

    def check(self, customers: Plain) -> None:
        """Refuse the weights unless they obey the recurrence everywhere, up to this many customers.

        >>> from coalg import factorial
        >>> Gibbs(alpha=0, weights=lambda n, k: 1 / factorial(min(n, 8))).check(10)
        Traceback (most recent call last):
        coalg.exact.errors.InvalidValueError: Gibbs weights need ..., which fails at n = 8, k = 1
        """
        most = whole(customers, "the number of customers")
        check_size("this check of the weights", most * most // 2)
        for n in range(1, most):
            for k in range(1, n + 1):
                self._check_weights(n, k)

    def _check_weights(self, n: Size, k: Size) -> None:
        if self.V(n, k) != (n - k * self.alpha) * self.V(n + 1, k) + self.V(n + 1, k + 1):
            raise InvalidValueError(
                "Gibbs weights need V(n, k) = (n - k alpha) V(n + 1, k) + V(n + 1, k + 1), "
                f"which fails at n = {brief(n)}, k = {brief(k)}"
            )

    def V(self, n: Size, k: Size) -> Number:
        """The weight of n customers at k tables, for 1 <= k <= n; and 1 for none at none.

        >>> from coalg import CRP
        >>> CRP(theta=2).V(3, 2)
        1/6
        """
        return exact(1) if n == 0 else positive(self.weights(n, k), "a Gibbs weight", strictly=False)

    def table_weight(self, m: Size) -> Number:
        """(1 - alpha)_(m - 1), the weight of one table of m >= 1.

        >>> from coalg import CRP
        >>> CRP(alpha="1/2", theta=1).table_weight(3)
        3/4
        """
        return exact(rising(1 - self.alpha, m - 1))

    def rule(self, m: Size, n: Size, k: Size) -> Number:
        """`chance`, for a state that is known to be possible."""
        if n == 0:
            return exact(1)
        if self.checks_tables:
            self._check_weights(n, k)
        if (now := self.V(n, k)) == 0:
            return exact(0)
        return exact((self.V(n + 1, k + 1) if m == 0 else (m - self.alpha) * self.V(n + 1, k)) / now)

    def _require_room(self, n: Size, k: Size) -> None:
        if self.V(n, k) == 0:
            raise InvalidValueError(f"this prior never seats {brief(n)} customers at {brief(k)} tables")

    def _occupied(self, sizes: Iterable[Plain]) -> tuple[Any, Size, Size]:
        """Table sizes, with the number of customers and of tables in use."""
        m = table_sizes(sizes)
        return m, total(m), total(m, lambda x: x != 0)

    def chance(self, size: Plain, *, customers: Plain, tables: Plain) -> Number:
        """The chance that the next customer takes one given table of this size, or if 0 a new one.

        >>> from coalg import CRP
        >>> CRP(alpha="1/2", theta=1).chance(3, customers=4, tables=2)
        1/2
        """
        m, n, k = count(size, "the size"), count(customers, "the customers"), count(tables, "the tables")
        others, seated = (k, n) if m == 0 else (k - 1, n - m)
        impossible = "no restaurant has these customers, tables and size"
        require_positive(others, lambda: impossible, strictly=False)
        require_positive(seated - others, lambda: impossible, strictly=False)
        if others == 0 and seated != 0:
            raise InvalidValueError(impossible)
        self._require_room(n, k)
        return self.rule(m, n, k)

    @definition
    def seat(self, sizes: Iterable[Plain]) -> Dist[int]:
        """The next customer's table: its place in `sizes`, or `len(sizes)` for a new one. A 0 stays empty.

        >>> from coalg import CRP
        >>> CRP(alpha="1/2", theta=1).seat([3, 1])
        1/2|0> + 1/10|1> + 2/5|2>
        """
        m, n, k = self._occupied(sizes)
        self._require_room(n, k)

        def chance(i: Size) -> Plain:
            return self.rule(0, n, k) if i == length(m) else self.rule(m[i], n, k) if m[i] != 0 else 0

        return Dist.from_formula(chance, up_to(length(m)), check=False)

    @definition
    def sequence_prob(self, tables: Iterable[Any]) -> Number:
        """The probability that the customers sit at these tables in turn. The tables' names do not matter.

        >>> from coalg import CRP
        >>> CRP(alpha="1/2", theta=1).sequence_prob("aab")
        1/8
        """
        seated: Multiset[Any] = Multiset()
        chances = []
        for n, table in enumerate(sequence(tables, "the tables")):
            chances.append(self.rule(seated[table], n, len(seated)))
            seated += Multiset.of([table])
        return exact(product_of(chances))

    def eppf(self, sizes: Iterable[Plain]) -> Number:
        """The probability of any one seating with these table sizes: V(n, k) prod (1 - alpha)_(n_j - 1).

        >>> from coalg import CRP
        >>> CRP(alpha="1/2", theta=1).eppf([2, 1])
        1/8
        """
        parts, n, k = self._occupied(sizes)
        if self.checks_tables and n > 1:
            self._check_weights(n - 1, k if k < n else k - 1)
        return exact(self.V(n, k) * product_of(parts, lambda m: self.table_weight(m) if m != 0 else 1))

    @definition
    def partitions(self, n: Plain) -> Dist[Sizes]:
        """The law of the table sizes of n customers, as a decreasing tuple: the Ewens-Pitman formula.

        With k tables, c_j of them of size j, it is n! V(n, k) prod_j ((1 - alpha)_(j-1) / j!)^c_j / c_j!.

        >>> from coalg import CRP
        >>> CRP(theta=1).partitions(3)
        1/6|(1, 1, 1)> + 1/2|(2, 1)> + 1/3|(3,)>
        """
        n = size(n, "the number of customers")
        law = product_law(
            partitions_of(n, _most_among(self, n)),
            self._size_weight,
            front=lambda k: factorial(n) * self.V(n, k),
            check=self.checks_tables,
        )
        return method_law(self, "partitions", n, law)

    _states = partitions

    def _size_weight(self, j: Size, c: Size) -> Any:
        return (self.table_weight(j) / factorial(j)) ** c / factorial(c)

    @definition
    def partitions_given(self, n: Plain, tables: Plain) -> Dist[Sizes]:
        """`partitions(n)`, given that k tables are in use, for 1 <= k <= n. It depends on alpha alone:

            n! / S(n, k) prod_j ((1 - alpha)_(j-1) / j!)^c_j / c_j!

        >>> from coalg import CRP
        >>> CRP(theta=5).partitions_given(4, tables=2)
        3/11|(2, 2)> + 8/11|(3, 1)>
        """
        k = whole(tables, "the number of tables", 1)
        customers = whole(n, "the number of customers", k)
        self._require_room(customers, k)
        front = factorial(customers) / stirling_number(self.alpha, customers, k)
        law = product_law(
            partitions_of(customers, k), self._size_weight, lambda parts: front * int(parts == k), check=False
        )
        return method_law(self, "partitions_given", customers, law, k)

    @definition
    def largest_table(self, n: Plain) -> Dist[int]:
        """The law of the size of the largest table of n customers.

        >>> from coalg import CRP
        >>> CRP(theta=1).largest_table(3)
        1/6|1> + 1/2|2> + 1/3|3>
        """
        return self.partitions(n).fold(lambda top, j, c: top or (j if c else 0), 0)

    @definition
    def tables_of_size(self, n: Plain, size: Plain) -> Dist[int]:
        """The law of the number of tables, among those of n customers, that seat exactly `size` >= 1.

        >>> from coalg import CRP
        >>> CRP(theta=1).tables_of_size(3, 1)
        1/3|0> + 1/2|1> + 1/6|3>
        """
        m = whole(size, "the size of a table", 1)
        return self.partitions(n).fold(lambda found, j, c: c if j == m else found, 0)

    @definition
    def spectrum(self, n: Plain, most: Plain | None = None) -> dict[int, Number]:
        """The frequency spectrum: the expected number of tables of each size j, up to n or to `most`.

        It is C(n, j) (1 - alpha)_(j-1) times the weight of all the ways to seat the others elsewhere.

        >>> from coalg import CRP
        >>> CRP(theta=1).spectrum(3)
        {1: 1, 2: 1/2, 3: 1/3}
        """
        m = whole(n, "the number of customers")
        sizes = sequence(
            up_to(m if most is None else min(m, whole(most, "the largest size")), 1), "the sizes"
        )
        return {j: expected_of_size(self, m, j) for j in sizes}

    def _elsewhere(self, n: int, j: int) -> Any:
        """The sum over k of V(n, k + 1) S(n - j, k)."""
        ways = _seatings_weight(self.alpha, n - j, room_for(self, 1, n - j))
        return total([self.V(n, k + 1) * s for k, s in enumerate(ways)])

    @definition
    def set_partitions(self, n: Plain) -> Dist[tuple[Sizes, ...]]:
        """The law of who sits with whom among the customers 0..n-1, as a sorted tuple of tuples.

        >>> from coalg import CRP
        >>> CRP(theta=2).set_partitions(2)
        2/3|((0,), (1,))> + 1/3|((0, 1),)>
        """
        n = size(n, "the number of customers")
        seatings = set_partitions_of(n, _most_among(self, n))
        law = Dist.from_formula(
            lambda blocks: self.eppf([*map(len, blocks)]), seatings, check=self.checks_tables
        )
        return method_law(self, "set_partitions", n, law)

    def tables(self, n: Plain) -> Dist[int]:
        """The law of the number of tables that n customers use.

        >>> from coalg import CRP
        >>> CRP(alpha="1/2", theta=1).tables(3)
        1/8|1> + 3/8|2> + 1/2|3>
        """
        return self.new_tables([], n)

    def new_tables(self, sizes: Iterable[Plain], more: Plain) -> Dist[int]:
        """The law of the number of tables that `more` customers open, given the tables so far.

        >>> from coalg import CRP
        >>> CRP(theta=1).new_tables([2], 2)
        1/2|0> + 5/12|1> + 1/12|2>
        """
        (_, n, k), m = self._occupied(sizes), whole(more, "the number of customers")
        self._require_room(n, k)
        if m == 0:
            return dirac(0)
        first = int(n == 0)  # the first customer opens a table for certain
        return opened_tables(self, n + first, k + first, m - first, first)

    def opening_weight(self, n: Size, k: Size, more: Size, j: Size) -> Number:
        """V(n + more, k + j) / V(n, k): the weight of `more` customers opening j tables."""
        return self.V(n + more, k + j) / self.V(n, k)

    def expected_tables(self, n: Plain) -> Number:
        """The mean of `tables(n)`."""
        return exact(self.tables(n).mean())

    def _tidy(self, sizes: Iterable[int]) -> Sizes:
        return Partition(sorted(filter(None, sizes), reverse=True))

    def _arrive(self, now: Sizes) -> Dist[Sizes]:
        sizes = (*now, 0)
        return self.seat(now).map(lambda i: self._tidy((*sizes[:i], sizes[i] + 1, *sizes[i + 1 :])))


def _most_among(prior: Gibbs, n: Size) -> int | None:
    """The limit on tables, as a plain number also where a proof does not know it."""
    most = prior.most_tables
    return most if most is None or isinstance(most, int) else room_for(prior, 0, size(n, "the customers"))


def expected_of_size(prior: Gibbs, n: int, j: int) -> Number:
    """The expected number of tables of j, among those of n customers."""
    return exact(choose(n, j) * prior.table_weight(j) * prior._elsewhere(n, j))


def room_for(prior: Gibbs, k: Size, more: int) -> int:
    """The most tables that `more` customers can add to k."""
    return more if prior.most_tables is None else whole(min(more, prior.most_tables - k), "the free tables")


@definition
def opened_tables(prior: Gibbs, n: Size, k: Size, more: int, start: int) -> Dist[int]:
    """The law of start + j, where `more` customers join n >= 1 at k tables, and open j more."""
    ways = stirling_numbers(more, exact(n - k * prior.alpha), prior.alpha, room_for(prior, k, more))
    return Dist({start + j: prior.opening_weight(n, k, more, j) * s for j, s in enumerate(ways)})
