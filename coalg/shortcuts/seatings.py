"""The tables of the restaurants, and of any Gibbs-type prior."""

from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

from coalg.defining import method_law
from coalg.exact import counting, ring
from coalg.exact.inputs import sequence, size, whole
from coalg.exact.integers import choose, partition_count
from coalg.exact.limits import check_size
from coalg.exact.plain_numbers import Plain
from coalg.exact.polynomial import Ring
from coalg.exact.rational import Rational
from coalg.exact.switch import as_defined, shortcut
from coalg.exact.symbolic import Number, Symbolic, ratio
from coalg.kets.dist import Dist, table_of, with_table
from coalg.kets.formula import EAGER
from coalg.kets.multiset import Multiset
from coalg.kets.outcomes import holds_unknowns
from coalg.kets.partitions import Composition, Partition, SetPartition, compositions_of, set_partitions_of
from coalg.kets.sets import up_to
from coalg.kets.tables import Table, Weights, without_zeros
from coalg.models.partitions.gibbs import Gibbs, opened_tables, room_for, stirling_numbers
from coalg.models.partitions.ordered import OrderedCRP
from coalg.models.partitions.reseating import Restaurant
from coalg.models.partitions.restaurant import CRP
from coalg.shortcuts.families import Openings, in_family
from coalg.shortcuts.formulas import is_a_law, with_kernel
from coalg.shortcuts.neighbours import values_of
from coalg.shortcuts.products import partition_weights
from coalg.shortcuts.stirling import stirling_row


class _Openings(NamedTuple):
    """A prior in ring elements: alpha is a / unit, and opening j tables has the weight tops[j] / total.

    That weight includes a division by the unit for each customer who opens none.
    """

    a: Ring
    unit: Ring
    tops: list[Ring]
    total: Ring


def _openings(prior: Gibbs, n: int, k: int, more: int, what: str, outcomes: int) -> _Openings:
    """The weights of `more` customers who join n at k tables, for a table of so many outcomes."""
    room, is_plain = room_for(prior, k, more), type(prior) is CRP
    (a, t), unit = ring.over_common_total([prior.alpha, prior.theta if type(prior) is CRP else ratio(0)])
    largest = abs(t) + (n + more) * unit if isinstance(t, int) and ring.all_integers([a, unit]) else None
    check_size(what, outcomes, more**3 if largest is None else more * (largest.bit_length() - 1))
    if is_plain:
        return _Openings(a, unit, ring.risings(t + k * a, room, a), ring.rising(t + n * unit, more, unit))
    tops, total = values_of(
        lambda j: prior.opening_weight(n, k, more, j) * ratio(unit) ** j, range(room + 1), what
    )
    return _Openings(a, unit, tops, total * ring.rising(unit, more, 0))


@shortcut(opened_tables)
def when_it_is_needed(prior: Gibbs, n: Any, k: Any, more: int, start: int) -> Dist[int] | None:
    """A long law of the library's is a law by formula, whose table can wait."""
    is_plain = not holds_unknowns(prior) and not any(
        isinstance(x, Symbolic) for x in (n, *prior.arguments().values())
    )
    if more <= EAGER or prior.checks_tables or not is_plain or (room := room_for(prior, k, more)) == 0:
        return None

    @cache
    def table() -> Dist[int]:
        return number_of_tables(prior, n, k, more, start) or as_defined(opened_tables)(
            prior, n, k, more, start
        )

    def chance(tables: Any) -> Any:
        if prior.alpha != -1:
            return table()[tables]
        j = tables - start  # here the Stirling numbers are Lah's, which have a closed form
        return (
            prior.opening_weight(n, k, more, j)
            * counting.choose(more, j)
            * counting.rising(n + k + j, more - j)
        )

    law = Dist.from_formula(chance, up_to(start + room, start), check=False)
    in_family(with_kernel(law, lambda: table_of(table())), Openings(prior, int(n), int(k), more, start))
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
    a, unit, tops, total = _openings(prior, int(n), int(k), more, what, 1 if symbolic else room + 1)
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
    a, unit, tops, total = _openings(prior, 1, 1, n - 1, "this table of partitions", partition_count(n, most))
    # Polynomials multiply faster if they list the same variables, as `+ total - total` makes them do.
    filled = ring.risings(unit - a + total - total, n - 1, unit)

    @cache
    def block(j: int, c: int) -> Ring:
        """The weight of filling c tables of j, times the ways to seat j c customers at them."""
        if c == 1 or j == 1:
            return filled[j - 1]
        return block(j, c - 1) * (filled[j - 1] * choose(j * c - 1, j - 1))

    return partition_weights(n, most, block, [0, *tops]), total


def _set_partitions_table(prior: Gibbs, n: int) -> Table:
    what, most = "this table of set partitions", 1 + room_for(prior, 1, n - 1)
    check_size(what, count := set_partitions_of(n, most).at_least())
    if most == 1:
        return {SetPartition([tuple(range(n))]): 1}, 1
    a, unit, tops, total = _openings(prior, 1, 1, n - 1, what, count)
    joining = [m * unit - a for m in range(n)]
    rows: list[tuple[tuple[Any, ...], Ring]] = [((), 1)]
    for i in range(n):
        opened = [((*blocks, (i,)), w) for blocks, w in rows if len(blocks) < most]
        rows = opened + [
            ((*blocks[:j], (*block, i), *blocks[j + 1 :]), w * joining[len(block)])
            for blocks, w in rows
            for j, block in enumerate(blocks)
        ]
    return {SetPartition(blocks): w * tops[len(blocks) - 1] for blocks, w in rows}, total


def _compositions_table(restaurant: OrderedCRP, n: int) -> Table:
    """The denominators of the q of any composition multiply to (1 + theta)_(n-1)."""
    count = compositions_of(n).at_least()
    a, unit, _, total = _openings(restaurant.unordered, 1, 1, n - 1, "this table of compositions", count)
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


def _attach(method: Any, kernel: Any) -> None:
    @shortcut(method)
    def with_its_kernel(model: Restaurant, n: Plain) -> Dist[Any]:
        law, count = as_defined(method)(model, n), size(n, "the number of customers")
        return with_kernel(law, lambda: kernel(model, count)) if type(count) is int and count else law


_attach(Gibbs.partitions, _partitions_table)
_attach(Gibbs.set_partitions, _set_partitions_table)
_attach(OrderedCRP.compositions, _compositions_table)


def _seating(crp: Gibbs, sizes: Any) -> tuple[int, int, list[int], int] | None:
    """alpha, theta, each table's weight and the total, as integers; for a plain list of tables in use."""
    if type(crp) is not CRP or crp.most_tables or not (type(crp.alpha) is type(crp.theta) is Rational):
        return None
    if not isinstance(sizes, tuple | list) or set(map(type, sizes)) != {int} or min(sizes) < 1:
        return None
    (a, b), (c, d) = crp.alpha.as_integer_ratio(), crp.theta.as_integer_ratio()
    return a * d, c * b, [(m * b - a) * d for m in sizes], (sum(sizes) * d + c) * b


@shortcut(Gibbs.seat)
def seat(crp: Gibbs, sizes: Iterable[Plain]) -> Dist[int] | None:
    if (found := _seating(crp, sizes)) is None:
        return None
    a, t, joining, total = found
    return with_table(dict(enumerate([*joining, t + len(joining) * a])), total)


@shortcut(OrderedCRP.seat)
def seat_in_a_row(restaurant: OrderedCRP, sizes: Iterable[Plain]) -> Dist[tuple[str, int]] | None:
    if (found := _seating(restaurant.unordered, sizes)) is None:
        return None
    a, t, joining, total = found
    gaps: Weights = {("open", i): a if i else t for i in range(len(joining) + 1)}
    return with_table(without_zeros(gaps | {("join", i): w for i, w in enumerate(joining)}), total)


@shortcut(Gibbs.sequence_prob)
def by_exchangeability(prior: Gibbs, tables: Iterable[Any]) -> Number | None:
    return prior.eppf(Multiset.of(sequence(tables, "the tables")).values()) if type(prior) is CRP else None


@shortcut(CRP.expected_tables)
def size_of_the_mean(crp: CRP, n: Plain) -> None:
    if type(count := size(n, "the number of customers")) is int:
        check_size("this sum", count**2 if Symbolic in (type(crp.alpha), type(crp.theta)) else count)


@shortcut(Restaurant.reseating)
def size_of_the_chain(restaurant: Restaurant, n: Plain) -> None:
    customers = whole(n, "the number of customers", 1)
    if isinstance(restaurant, Gibbs):
        states = partition_count(customers, 1 + room_for(restaurant, 1, customers - 1))
    else:
        states = compositions_of(customers).at_least()
    check_size("this chain", states * min(customers, 20))
