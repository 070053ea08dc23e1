"""The largest table, the tables of one size, and the spectrum, from generating functions.

One table has the series W(z) = sum_j (1 - alpha)_(j-1) z^j / j!. With G(x) = sum_k V(n, k) x^k / k!, the
chance that no table seats more than b is n! [z^n] G(W - T), where T is the part of W past z^b. With
c = (1 - alpha)_b / b!,

    (1 - z) T' + alpha T = c z^b,

so each series below comes from the one before it in a single pass, with no product of series.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import accumulate, chain, islice, pairwise, repeat
from math import log
from operator import mul
from typing import Any

from coalg.defining import method_law
from coalg.exact import ring
from coalg.exact.counting import factorial
from coalg.exact.inputs import size as as_size
from coalg.exact.inputs import whole
from coalg.exact.integers import choose
from coalg.exact.limits import check_digits, check_size
from coalg.exact.plain_numbers import Plain
from coalg.exact.rational import ONE, ZERO, Rational
from coalg.exact.switch import shortcut
from coalg.exact.symbolic import Number, ratio
from coalg.kets.dist import Dist, with_table
from coalg.kets.tables import Table, without_zeros
from coalg.models.partitions.gibbs import Gibbs, expected_of_size, room_for
from coalg.models.partitions.mixtures import Gnedin
from coalg.models.partitions.restaurant import CRP
from coalg.shortcuts.parts import positive_ratios, ratio_sum
from coalg.shortcuts.progress import progress
from coalg.shortcuts.seatings import has_numbers, openings
from coalg.shortcuts.stirling import shifted_down, sliding_products, stirling_rows
from coalg.shortcuts.stretches import Stretches, check_cost

_WHAT = "this law of table sizes"
_FEW = 12
"""With no more customers than this, the definitions are as fast, and need no FLINT."""


def _extend(row: list[Any], low: int, x: int, unit: int, source: Iterable[Any]) -> list[Any]:
    """Go on with a series that starts at z^low, where unit (m + 1) h[m + 1] = (x + m unit) h[m] + source."""
    last, up, down = row[-1], x + low * unit, (low + 1) * unit
    for term in source:
        row.append(last := (last * up + term) // down)
        up, down = up + unit, down + unit
    return row


def _along(first: Number, ups: list[int], downs: list[int]) -> list[Number]:
    return ring.within_limits("this spectrum", accumulate(map(Rational, ups, downs), mul, initial=first))


class _AnyPrior:
    """n customers of a prior, in integers over one total. Its alpha is a / unit."""

    def __init__(self, prior: Gibbs, n: int, theta: Number = ZERO) -> None:
        self.prior, self.n, self.most = prior, n, 1 + room_for(prior, 1, n - 1)
        found: Any = ring.over_common_total([prior.alpha, theta])
        (self.a, self.t), self.unit = found
        self.bits = n * (abs(self.t) + n * self.unit).bit_length()

    @cached_property
    def openings(self) -> Any:
        return openings(self.prior, 1, 1, self.n - 1, _WHAT, self.most)

    @cached_property
    def total(self) -> Any:
        return self.openings.total

    def _rest(self, questions: Sequence[tuple[int, int]]) -> Iterator[Any]:
        """For each (r, m), with m rising: the weight of seating m customers away from r given tables."""
        from flint import fmpz

        check_cost(_WHAT, len(questions) * self._dot_cost())
        tops = list(map(fmpz, self.openings.tops))
        rows = stirling_rows([m for _, m in questions], self.unit, self.a, self.most - 1)
        return (sum(map(mul, tops[r - 1 :], row)) for (r, _), row in zip(questions, rows, strict=True))

    def _filled(self, j: int) -> Any:
        """The weight of one table of j."""
        return ring.rising(self.unit - self.a, j - 1, self.unit)

    def _dot_cost(self) -> float:
        return float(self.most * (300 + self.bits**1.5 / 500))

    def is_a_law(self) -> bool:
        """Whether a user's weights give the partitions a total of 1."""
        (row,) = stirling_rows([self.n], self.unit, self.a, self.most)
        return bool(sum(map(mul, row[1:], self.openings.tops)) == self.total)

    def spectrum(self, sizes: range) -> list[Number]:
        n, unit, found = self.n, self.unit, list[Number]()
        check_size(_WHAT, len(sizes), self.bits)
        rests = [*self._rest([(1, n - j) for j in reversed(sizes)])]
        front = choose(n, sizes[0]) * self._filled(sizes[0])
        for j in sizes:
            found.append(ratio(int(front * rests.pop()), self.total))
            front = front * ((n - j) * (j * unit - self.a)) // (j + 1)
        return found

    def expected_among(self, sizes: range) -> Number:
        return ring.add_all(self.spectrum(sizes))

    def spectrum_cost(self, sizes: range) -> float:
        return (len(sizes) + 10) * self._dot_cost()

    def _choices(self, j: int) -> Iterator[Any]:
        """For r from 1 up, the weight of r tables of j, times the ways to choose who sits at them."""
        from flint import fmpz

        front, filled = fmpz(1), self._filled(j)
        for r in range(1, min(self.n // j, self.most) + 1):
            yield (front := front * (choose(self.n - (r - 1) * j, j) * filled * self._opening(r)) // r)

    def _opening(self, r: int) -> int:
        return 1

    def binomial_moments(self, j: int) -> Iterator[Any]:
        """The weight of the mean of C(tables of j, r), for r from 1 up."""
        rests = [*self._rest([(r, self.n - r * j) for r in range(min(self.n // j, self.most), 0, -1)])]
        return (front * rests.pop() for front in self._choices(j))

    def moment_cost(self) -> float:
        return self._dot_cost()

    @cached_property
    def _scale(self) -> Any:
        """A denominator for the series. Unless alpha is 0, the primes in it are those of alpha and unit."""
        from flint import fmpz

        return fmpz(factorial(self.n)).gcd(fmpz(self.a * self.unit) ** self.n) * fmpz(self.unit) ** self.n

    def _scale_bits(self) -> int:
        return int(self.n * (self.a * self.unit**2).bit_length() if self.a else self.bits)

    def _edge(self, b: int) -> tuple[Any, Any]:
        """The top and bottom of c."""
        from flint import fmpq, fmpz

        c = fmpq(self._filled(b + 1), fmpz(factorial(b)) * self.unit**b)
        return c.p, c.q

    @cached_property
    def _first_derivative(self) -> Any:
        from flint import fmpq_poly

        n, rests = self.n, self._rest([(1, m) for m in range(self.n)])
        scales = [*accumulate(range((n - 1) * self.unit, 0, -self.unit), mul, initial=1)][::-1]
        return fmpq_poly([*map(mul, rests, scales)]) * n / self.total

    def _derivatives(self, b: int) -> Iterator[Any]:
        """n! G^(r)(W) / r! for r from 1 up, as far as T^r leaves room. Each is the last's slope over W'."""
        from flint import fmpq_poly

        n, series = self.n, self._first_derivative
        steps = _extend([self._scale], 0, self.a - self.unit, self.unit, repeat(0, n))
        inverse = fmpq_poly(steps) / self._scale
        for r in range(1, min(n // (b + 1), self.most) + 1):
            if r > 1:
                series = series.derivative().mul_low(inverse, n + 1 - r * (b + 1)) / r
            yield series

    def _powers(self, b: int) -> Iterator[list[Any]]:
        """T^r for r from 1 up, from z^(r (b + 1)) on."""
        (up, down), row = self._edge(b), [self._scale] + [0] * self.n
        for r in range(1, self.n // (b + 1) + 1):
            low, factor = r * (b + 1), r * self.unit * up
            source = [x * factor // down for x in row[: self.n + 1 - low]]
            yield (row := _extend([0], low - 1, -r * self.a, self.unit, source)[1:])

    def within(self, bounds: range) -> Iterator[Number]:
        """For each bound, the chance that no table passes it: Taylor's series of G(W - T) about W."""
        from flint import fmpq

        for i in range(0, len(bounds), 16):  # a few at a time share the derivatives, and hold little
            batch = bounds[i : i + 16]
            sums, powers = [fmpq(self._scale)] * len(batch), [self._powers(b) for b in batch]
            for r, series in enumerate(self._derivatives(batch[0]), 1):
                terms, bottom = series.numer().coeffs(), (-1) ** r * series.denom()
                for place, rows in enumerate(powers):
                    sums[place] += fmpq(sum(map(mul, next(rows, [])[::-1], terms)), bottom)
            yield from (ratio(int(x.p), int(x.q * self._scale)) for x in sums)

    def _steps(self, b: int) -> int:
        return self.n * min(self.n // (2 * b + 2) + 1, self.most)

    def bound_cost(self, b: int) -> float:
        return float(self._steps(b) * (1000 + self.bits * self._scale_bits() ** 0.5 / 100))


class _Restaurant(_AnyPrior):
    """A CRP, whose G(W) is (1 - alpha W)^(-theta / alpha) but for a factor and a constant."""

    prior: CRP

    @cached_property
    def total(self) -> Any:
        return ring.rising(self.t + self.unit, self.n - 1, self.unit)

    def _ratios(self, sizes: range) -> tuple[list[int], list[int]]:
        """Each size's expected number of tables, over that of the size before."""
        n, unit, start = self.n, self.unit, self.t + self.a
        ups = [(n - j) * (j * unit - self.a) for j in sizes[:-1]]
        return ups, [(j + 1) * (start + (n - j - 1) * unit) for j in sizes[:-1]]

    def spectrum(self, sizes: range) -> list[Number]:
        return _along(expected_of_size(self.prior, self.n, sizes[0]), *self._ratios(sizes))

    def expected_among(self, sizes: range) -> Number:
        return expected_of_size(self.prior, self.n, sizes[0]) * ratio_sum(*self._ratios(sizes))

    def spectrum_cost(self, sizes: range) -> float:
        return float(self.bits * 200)

    def _opening(self, r: int) -> int:
        return int(self.t + (r - 1) * self.a if r > 1 else 1)

    def binomial_moments(self, j: int) -> Iterator[Any]:
        rests = sliding_products(self.t + self.a, self.n - j, self.unit, self.a, j)
        return map(mul, self._choices(j), rests)

    def moment_cost(self) -> float:
        return float(self.bits * (1 if self.unit < 50 else 10))

    def _within(self, b: int) -> Number:
        """With x = theta + r alpha, the series f_r = (1 - alpha (W - T))^(-x / alpha) has

            (1 - z) f_r' = x (f_r - c z^b f_(r+1)).

        The first customer's table has the series (W - T)', and the other tables together have f_1.
        """
        n, a, unit, (up, down) = self.n, self.a, self.unit, self._edge(b)
        check_digits(_WHAT, n * self._scale_bits())
        row: list[Any] = []
        for r in range(min((n - 1) // (b + 1) + 1, self.most) if a else 1, 0, -1):
            x, first = self.t + r * a, [self._scale]
            factor = -x * up
            later = (y * factor // down for y in row) if a else map(mul, first, repeat(factor))
            source = islice(chain(repeat(0, b), later, repeat(0)), n - 1 - (r - 1) * (b + 1))
            row = _extend(first, 0, x, unit, source)
        own = _extend([self._scale], 0, unit - a, unit, repeat(0, b - 1)) if a else repeat(1, b)
        top = int(sum(map(mul, own, reversed(row)))) * ring.rising(unit, n - 1, unit)
        return ratio(top, int(self._scale ** (2 if a else 1) * self.total))

    def within(self, bounds: range) -> Iterator[Number]:
        return map(self._within, bounds)

    def bound_cost(self, b: int) -> float:
        return float((self._steps(b) if self.a else self.n) * (500 + self._scale_bits() / 8))


def _customers(prior: Gibbs, n: Any) -> _AnyPrior | None:
    if type(n) is not int or not _FEW < n < 2**60 or not has_numbers(prior) or prior.most_tables == 1:
        return None
    if type(prior) is CRP:
        return _Restaurant(prior, n, prior.theta)
    seated = _AnyPrior(prior, n)
    return seated if ring.all_integers([*seated.openings.tops, seated.total]) else None


class _Largest(Stretches):
    """At most one table seats more than half, so there the chance of a size is its expected count."""

    def __init__(self, seated: _AnyPrior) -> None:
        n = seated.n
        self.seated, self.span, self.half = seated, range(-(-n // seated.most), n + 1), n // 2
        self.table_cost = seated.bound_cost(max(self.span.start, int(n / 4 / log(n)))) * n // 3

    def build(self) -> Table:
        seated, bounds, chances = self.seated, range(self.span.start, self.half + 1), [ZERO]
        check_size(_WHAT, len(self.span), seated.bits)
        check_cost(_WHAT, self.table_cost)
        costs = [*accumulate(map(seated.bound_cost, bounds))]
        with progress("the largest table", max(costs, default=1)) as done:
            for chance, cost in zip(seated.within(bounds), costs, strict=True):
                chances.append(chance)  # type: ignore[arg-type]
                done(cost)
        above = seated.spectrum(range(self.half + 1, self.span.stop))
        tops, total = ring.over_common_total([y - x for x, y in pairwise(chances)] + above)
        return without_zeros(dict(zip(self.span, tops, strict=True))), total

    def _at_most(self, b: int) -> Number:
        if b < self.span.start or b == self.span[-1]:
            return ZERO if b < self.span.start else ONE
        if b >= self.half:
            return 1 - self.seated.expected_among(range(b + 1, self.span.stop))
        return next(self.seated.within(range(b, b + 1)))

    def cost(self, points: range) -> float:
        if points.start > self.half:
            return self.seated.spectrum_cost(points)
        bounds = [b for b in (points.start - 1, points[-1]) if self.span.start <= b < self.half]
        return sum(map(self.seated.bound_cost, bounds)) + self.seated.spectrum_cost(self.span)

    def alone(self, points: range) -> Number:
        if points.start > self.half:
            return self.seated.expected_among(points)
        return self._at_most(points[-1]) - self._at_most(points.start - 1)


class _OfSize(Stretches):
    """If C(X, r) has the mean B_r, then X has the generating function sum_r B_r (x - 1)^r."""

    def __init__(self, seated: _AnyPrior, j: int) -> None:
        self.seated, self.j, self.span = seated, j, range(min(seated.n // j, seated.most) + 1)
        self.table_cost = self.cost(self.span) + self.span.stop * seated.bits * 5

    def build(self) -> Table:
        check_size(_WHAT, self.span.stop, self.seated.bits * 3 // 4)
        check_cost(_WHAT, self.table_cost)
        weights = shifted_down([self.seated.total, *self.seated.binomial_moments(self.j)])
        return without_zeros(dict(enumerate(weights))), self.seated.total

    def cost(self, points: range) -> float:
        return self.span.stop * self.seated.moment_cost()

    def alone(self, points: range) -> Number:
        def at_least(c: int) -> Iterator[int]:
            """The factor of each B_r in the chance of X >= c, which is (-1)^(r - c) C(r - 1, c - 1)."""
            factor = 0
            for r in self.span[1:]:
                yield (factor := int(r == c) if r <= c else -factor * (r - 1) // (r - c))

        terms = zip(
            self.seated.binomial_moments(self.j), at_least(points.start), at_least(points.stop), strict=True
        )
        return int(points.start == 0) + ratio(int(sum(b * (x - y) for b, x, y in terms)), self.seated.total)

    def mean(self) -> Number:
        return self.seated.spectrum(range(self.j, self.j + 1))[0]


def _law(stretches: _Largest | _OfSize, name: str, *more: int) -> Dist[int] | None:
    """A user's weights are checked and used at once. If they are no law, the definition says why."""
    seated = stretches.seated
    if seated.prior.checks_tables:
        return with_table(*stretches.build()) if seated.is_a_law() else None
    return method_law(seated.prior, name, seated.n, stretches.law(), *more)


@shortcut(Gibbs.largest_table)
def largest_table(prior: Gibbs, n: Plain) -> Dist[int] | None:
    seated = _customers(prior, as_size(n, "the number of customers"))
    return None if seated is None else _law(_Largest(seated), "largest_table")


@shortcut(Gibbs.tables_of_size)
def tables_of_size(prior: Gibbs, n: Plain, size: Plain) -> Dist[int] | None:
    j = whole(size, "the size of a table", 1)
    if (seated := _customers(prior, as_size(n, "the number of customers"))) is None:
        return None
    return _law(_OfSize(seated, j), "tables_of_size", j) if j <= seated.n else with_table({0: 1}, 1)


@shortcut(Gibbs.spectrum)
def spectrum(prior: Gibbs, n: Plain, most: Plain | None = None) -> dict[int, Number] | None:
    m = whole(n, "the number of customers")
    last = m if most is None else min(m, whole(most, "the largest size"))
    check_size("this spectrum", last)
    if type(prior) is Gnedin:  # its formula has a ratio of neighbours, but for the one table of all
        found = last > _FEW and positive_ratios(partial(expected_of_size, prior, m), range(1, last))
        if not found:
            return None
        means = _along(expected_of_size(prior, m, 1), *found)
        return dict(enumerate([*means, expected_of_size(prior, m, last)], 1))
    if not last or (seated := _customers(prior, m)) is None:
        return None
    return dict(enumerate(seated.spectrum(range(1, last + 1)), 1))
