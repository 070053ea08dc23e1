"""The tables of the restaurants, and of any Gibbs-type prior."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache, partial
from itertools import accumulate
from math import inf
from typing import Any, NamedTuple

from coalg.defining import method_law
from coalg.exact import counting, ring
from coalg.exact.inputs import sequence, size, whole, whole_or_none
from coalg.exact.integers import choose, partition_count
from coalg.exact.limits import check_size, fits
from coalg.exact.plain_numbers import Plain
from coalg.exact.polynomial import Ring
from coalg.exact.rational import Rational
from coalg.exact.switch import as_defined, shortcut
from coalg.exact.symbolic import Number, Symbolic, exact, ratio
from coalg.kets.dist import Dist, formula_of, table_of, with_table
from coalg.kets.formula import EAGER
from coalg.kets.multiset import Multiset
from coalg.kets.outcomes import holds_unknowns
from coalg.kets.partitions import (
    Composition,
    Partition,
    SetPartition,
    compositions_of,
    partitions_of,
    set_partitions_of,
)
from coalg.kets.sets import up_to
from coalg.kets.tables import Table, Weights, without_zeros
from coalg.models.partitions.gibbs import Gibbs, opened_tables, room_for, stirling_number, stirling_numbers
from coalg.models.partitions.mixtures import FiniteMixture
from coalg.models.partitions.ordered import OrderedCRP
from coalg.models.partitions.reseating import Restaurant
from coalg.models.partitions.restaurant import CRP, rising_ratio
from coalg.shortcuts.families import Openings, in_family
from coalg.shortcuts.formulas import is_a_law, with_kernel
from coalg.shortcuts.neighbours import values_of
from coalg.shortcuts.products import partition_weights
from coalg.shortcuts.stirling import has_recurrence, stirling_cost, stirling_row, stirling_sum
from coalg.shortcuts.stretches import Stretches, check_cost


class _Openings(NamedTuple):
    """A prior in ring elements: alpha is a / unit, and opening j tables has the weight tops[j] / total.

    That weight includes a division by the unit for each customer who opens none.
    """

    a: Ring
    unit: Ring
    tops: list[Ring]
    total: Ring


def _of_a_mixture(prior: FiniteMixture, n: int, k: int, more: int, room: int) -> tuple[list[Ring], Ring]:
    """The openings of each number of components, weighted by its posterior."""
    (g,), unit = ring.over_common_total([prior.gamma])
    posterior = prior.components_given([n - k + 1] + [1] * (k - 1))
    shares, total = ring.over_common_total(
        p / ratio(ring.rising(m * g + n * unit, more, unit)) for m, p in posterior.items()
    )
    check_size("these weights", room + 1, total.bit_length())
    tops: list[Ring] = [0] * (room + 1)
    for m, weight in zip(posterior, shares, strict=True):
        for j in range(min(room, m - k) + 1):
            tops[j], weight = tops[j] + weight, weight * ((m - k - j) * g)
    return tops, total


def openings(prior: Gibbs, n: int, k: int, more: int, what: str, outcomes: int) -> _Openings:
    """The weights of `more` customers who join n at k tables, for a table of so many outcomes."""
    room, is_plain = room_for(prior, k, more), type(prior) is CRP
    (a, t), unit = ring.over_common_total([prior.alpha, prior.theta if type(prior) is CRP else ratio(0)])
    largest = abs(t) + (n + more) * unit if isinstance(t, int) and ring.all_integers([a, unit]) else None
    check_size(what, outcomes, more**3 if largest is None else more * (largest.bit_length() - 1))
    if is_plain:
        return _Openings(a, unit, ring.risings(t + k * a, room, a), ring.rising(t + n * unit, more, unit))
    if type(prior) is FiniteMixture and largest is not None:
        return _Openings(a, unit, *_of_a_mixture(prior, n, k, more, room))
    tops, total = values_of(
        lambda j: prior.opening_weight(n, k, more, j) * ratio(unit) ** j, range(room + 1), what
    )
    return _Openings(a, unit, tops, total * ring.rising(unit, more, 0))


def has_numbers(prior: Gibbs) -> bool:
    return not holds_unknowns(prior) and Symbolic not in map(type, (prior.alpha, *prior.arguments().values()))


class _Opened(Stretches):
    """The law of a number of tables. A CRP finds those near either end from a few Stirling numbers."""

    def __init__(self, family: Openings) -> None:
        prior, n, k, more, start = self.family = family
        self.span = range(start, start + room_for(prior, k, more) + 1)
        found: Any = ring.over_common_total([prior.alpha, prior.theta if type(prior) is CRP else ratio(0)])
        (a, t), unit = found
        self.row, self.fresh, self.first = (more, n * unit - k * a, unit, a), t + k * a, t + n * unit
        self.bits = more * (abs(t) + (n + more) * unit).bit_length()
        is_fast = has_recurrence(more, unit, a, self.span.stop)
        self.table_cost = min(self.span.stop * self.bits * (1 if is_fast else 10), 10**30)

    def build(self) -> Table:
        return table_of(number_of_tables(*self.family) or as_defined(opened_tables)(*self.family))

    def _opened(self, points: range) -> range:
        return range(points.start - self.span.start, points.stop - self.span.start)

    def cost(self, points: range) -> float:
        if type(self.family.prior) is not CRP or not fits(self.family.more):
            return inf
        return float(stirling_cost(*self.row, self._opened(points)) + 30 * self.bits)

    def alone(self, points: range) -> Number:
        (more, _, unit, a), low = self.row, self._opened(points).start
        total: Any = ring.rising(self.first, more, unit)
        factors: Any = ring.risings(self.fresh + low * a, points.stop - points.start - 1, a)
        return ratio(
            ring.product([stirling_sum(*self.row, low, factors), ring.rising(self.fresh, low, a)]), total
        )


def _by_lah(family: Openings) -> Dist[int]:
    """At alpha = -1 the Stirling numbers are Lah's, which have a closed form."""
    prior, n, k, more, start = family

    def chance(tables: Any) -> Any:
        j = tables - start
        ways = counting.choose(more, j) * counting.rising(n + k + j, more - j)
        return prior.opening_weight(n, k, more, j) * ways

    law = Dist.from_formula(chance, up_to(start + room_for(prior, k, more), start), check=False)
    return with_kernel(law, _Opened(family).build)


@shortcut(opened_tables)
def when_it_is_needed(prior: Gibbs, n: Any, k: Any, more: int, start: int) -> Dist[int] | None:
    """A long law is a law by formula, whose table can wait."""
    if more <= EAGER or isinstance(n, Symbolic) or not has_numbers(prior):
        return None
    if room_for(prior, k, more) == 0:
        return None
    family = Openings(prior, int(n), int(k), more, start)
    is_lah = prior.alpha == -1 and not prior.checks_tables  # a user's weights are checked by their table
    law = in_family(_by_lah(family) if is_lah else _Opened(family).law(), family)
    if start:
        return method_law(prior, "tables", more + 1, law)
    # Only the numbers of customers and of tables matter, so any sizes with those make it again.
    return method_law(prior, "new_tables", [int(n - k) + 1] + [1] * (int(k) - 1), law, more)


@shortcut(opened_tables)
def number_of_tables(prior: Gibbs, n: Any, k: Any, more: int, start: int) -> Dist[int] | None:
    what, room = "this law of the number of tables", room_for(prior, k, more)
    check_size(what, more if room else 1)
    if isinstance(n, Symbolic) or holds_unknowns(prior):
        check_size(what, more**3 // 30)
        return None
    if room == 0:
        return with_table({start: 1}, 1)
    symbolic = any(isinstance(x, Symbolic) for x in prior.arguments().values())
    check_size(what, more**3 // 30 if symbolic else 1)
    a, unit, tops, total = openings(prior, int(n), int(k), more, what, 1 if symbolic else room + 1)
    stay = int(n) * unit - int(k) * a
    if more > 40 and isinstance(a, int) and isinstance(unit, int) and isinstance(stay, int):
        row, whole_tops = stirling_row(more, stay, unit, a, room), ring.all_integers(tops)
        for j in range(room, -1, -1):  # in place, so that the memory is used once
            top = tops.pop()
            row[j] = int(row[j] * top if whole_tops and top != 1 else row[j]) * (1 if whole_tops else top)
    else:
        row = [s * top for s, top in zip(stirling_numbers(more, stay, a, room, unit), tops, strict=True)]
    weights = dict(enumerate(row, start))
    return (
        with_table(without_zeros(weights), total) if type(prior) is CRP or is_a_law(weights, total) else None
    )


def _partitions_table(prior: Gibbs, n: int) -> Table:
    most = 1 + room_for(prior, 1, n - 1)
    if most == 1:
        return {Partition([n]): 1}, 1
    a, unit, tops, total = openings(prior, 1, 1, n - 1, "this table of partitions", partition_count(n, most))
    # Polynomials multiply faster if they list the same variables, as `+ total - total` makes them do.
    return partition_weights(n, most, _blocks(unit - a + total - total, unit, n), [0, *tops]), total


def _blocks(first: Ring, unit: Ring, largest: int) -> Callable[[int, int], Ring]:
    filled = ring.risings(first, largest - 1, unit)

    @cache
    def block(j: int, c: int) -> Ring:
        """The weight of filling c tables of j, times the ways to seat j c customers at them."""
        if c == 1 or j == 1:
            return filled[j - 1]
        return block(j, c - 1) * (filled[j - 1] * choose(j * c - 1, j - 1))

    return block


def _given_table(alpha: Number, n: int, k: int) -> Table:
    """Each of the k tables has one customer, and the other n - k are split among them."""
    (a,), unit = ring.over_common_total([alpha])
    shapes = partitions_of(n - k, k)
    bits = 64 * k + (n - k) * (n.bit_length() + unit.bit_length())
    check_size("this table of partitions", shapes.at_least(), bits)
    block, weights = _blocks(unit - a, unit, n - k + 1), Weights()
    for shape in shapes:
        sizes, left, weight = [m + 1 for m in shape], n, block(1, 1)
        for j, c in Counter(sizes).items():
            weight, left = weight * (block(j, c) * choose(left, j * c)), left - j * c
        weights[Partition(sizes + [1] * left)] = weight
    return weights, sum(weights.values())


@shortcut(Gibbs.partitions_given)
def with_so_many_tables(prior: Gibbs, n: Plain, tables: Plain) -> Dist[Any]:
    law = as_defined(Gibbs.partitions_given)(prior, n, tables)
    m, k = whole(n, "the number of customers"), whole(tables, "the number of tables")
    return with_kernel(law, lambda: _given_table(prior.alpha, m, k)) if k > 1 else law


def _set_partitions_table(prior: Gibbs, n: int) -> Table:
    what, most = "this table of set partitions", 1 + room_for(prior, 1, n - 1)
    check_size(what, count := set_partitions_of(n, most).at_least())
    if most == 1:
        return {SetPartition([tuple(range(n))]): 1}, 1
    a, unit, tops, total = openings(prior, 1, 1, n - 1, what, count)
    joining = [m * unit - a for m in range(n)]
    rows: list[tuple[tuple[Any, ...], Ring]] = [((), 1)]
    for i in range(n):
        # Each block is made once, for all the seatings that have it.
        grown = {block: ((*block, i), joining[len(block)]) for block in set().union(*[b for b, _ in rows])}
        before, rows, alone, kind = rows, [], (i,), SetPartition if i == n - 1 else tuple
        for blocks, w in before:
            if (k := len(blocks)) < most:
                rows.append((kind((*blocks, alone)), w * tops[k] if i == n - 1 else w))
            seats, scaled = list(blocks), w * tops[k - 1] if i == n - 1 else w
            for j, block in enumerate(blocks):
                seats[j], factor = grown[block]
                rows.append((kind(seats), scaled * factor))
                seats[j] = block
    return dict(rows), total


def _compositions_table(restaurant: OrderedCRP, n: int) -> Table:
    """The denominators of the q of any composition multiply to (1 + theta)_(n-1)."""
    count = compositions_of(n).at_least()
    a, unit, _, total = openings(restaurant.unordered, 1, 1, n - 1, "this table of compositions", count)
    (_, t), _ = ring.over_common_total([restaurant.alpha, restaurant.theta])
    filled = ring.risings(unit - a, n - 1, unit)
    tables: list[Weights] = [{(): 1}]
    for i in range(1, n + 1):
        last = {m: filled[m - 1] * (choose(i - 1, m) * a + choose(i - 1, m - 1) * t) for m in range(1, i)}
        pairs = (last | {i: filled[i - 1]}).items()
        tables.append(
            {Composition((*sizes, m)): w * q for m, q in pairs for sizes, w in tables[i - m].items()}
        )
    return tables[-1], total


def _by_running_totals(restaurant: OrderedCRP, defined: Callable[[Any], Any], sizes: Any) -> Any:
    if not isinstance(sizes, tuple):
        return defined(sizes)
    return ring.multiply_all([*map(restaurant.last_table, accumulate(sizes), sizes)])


def _attach(method: Any, kernel: Any) -> None:
    @shortcut(method)
    def with_its_kernel(model: Restaurant, n: Plain) -> Dist[Any]:
        law, count = as_defined(method)(model, n), size(n, "the number of customers")
        if isinstance(model, OrderedCRP) and (formula := formula_of(law)):
            formula.chance = partial(_by_running_totals, model, formula.chance)
        return with_kernel(law, lambda: kernel(model, count)) if type(count) is int and count else law


_attach(Gibbs.partitions, _partitions_table)
_attach(Gibbs.set_partitions, _set_partitions_table)
_attach(OrderedCRP.compositions, _compositions_table)


@shortcut(Gibbs.sequence_prob)
def by_exchangeability(prior: Gibbs, tables: Iterable[Any]) -> Number | None:
    return None if prior.checks_tables else prior.eppf(Multiset.of(sequence(tables, "the tables")).values())


@shortcut(rising_ratio)
def without_shared_factors(x: Number, m: Any, y: Number, n: Any) -> Number | None:
    if not (type(x) is type(y) is Rational and type(m) is type(n) is int) or (x - y).denominator != 1:
        return None
    low, high = max(x, y), min(x + m, y + n)
    if low >= high:
        return None
    top, bottom = (
        counting.rising(z, low - z) * counting.rising(high, z + k - high) for z, k in ((x, m), (y, n))
    )
    return exact(top / bottom)


@shortcut(stirling_number)
def from_the_nearer_end(alpha: Number, n: int, k: int) -> Number | None:
    if type(alpha) is not Rational or n <= 40:
        return None
    a, unit = alpha.as_integer_ratio()
    check_size("this Stirling number", bits=n * (n * unit).bit_length())
    check_cost("this Stirling number", stirling_cost(n - 1, unit - a, unit, a, range(k - 1, k)))
    return ratio(stirling_sum(n - 1, unit - a, unit, a, k - 1, [1]), unit ** (n - k))


@shortcut(CRP.expected_tables)
def size_of_the_mean(crp: CRP, n: Plain) -> None:
    if type(count := size(n, "the number of customers")) is int:
        cancels = has_numbers(crp) and whole_or_none(crp.alpha)
        check_size("this sum", 1 if cancels else count if has_numbers(crp) else count**2)
