"""One customer arrives or leaves. Tables of one size are taken together."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from coalg.exact import ring
from coalg.exact.inputs import whole
from coalg.exact.integers import partition_count
from coalg.exact.limits import check_size
from coalg.exact.plain_numbers import Plain
from coalg.exact.rational import Rational
from coalg.exact.switch import shortcut
from coalg.kets.dist import Dist, table_of, with_table
from coalg.kets.partitions import Composition, Partition, compositions_of
from coalg.kets.tables import Weights, without_zeros
from coalg.models.partitions.gibbs import Gibbs, room_for
from coalg.models.partitions.ordered import OrderedCRP
from coalg.models.partitions.reseating import Restaurant, Sizes, after_arrival, after_departure
from coalg.models.partitions.restaurant import CRP


def _are_in_use(sizes: Any) -> bool:
    return isinstance(sizes, tuple | list) and set(map(type, sizes)) == {int} and min(sizes) >= 1


def _seating(crp: Gibbs, sizes: Any) -> tuple[int, int, list[int], int] | None:
    """alpha, theta, each table's weight and the total, as integers; for a plain list of tables in use."""
    if type(crp) is not CRP or crp.most_tables or not (type(crp.alpha) is type(crp.theta) is Rational):
        return None
    if not _are_in_use(sizes):
        return None
    (a, b), (c, d) = crp.alpha.as_integer_ratio(), crp.theta.as_integer_ratio()
    return a * d, c * b, [(m * b - a) * d for m in sizes], (sum(sizes) * d + c) * b


@shortcut(Gibbs.seat)
def seat(crp: Gibbs, sizes: Iterable[Plain]) -> Dist[int] | None:
    if (found := _seating(crp, sizes)) is None:
        return None
    a, t, joining, total = found
    return with_table(dict(enumerate([*joining, t + len(joining) * a])), total)


@shortcut(Gibbs.seat)
def once_for_each_size(prior: Gibbs, sizes: Any) -> Dist[int] | None:
    if not _are_in_use(sizes) or len(sizes) < 8:
        return None
    n, distinct = sum(sizes), {*sizes, 0}
    tops, total = ring.over_common_total(prior.chance(m, customers=n, tables=len(sizes)) for m in distinct)
    weight = dict(zip(distinct, tops, strict=True))
    return with_table(without_zeros({i: weight[m] for i, m in enumerate([*sizes, 0])}), total)


@shortcut(OrderedCRP.seat)
def seat_in_a_row(restaurant: OrderedCRP, sizes: Iterable[Plain]) -> Dist[tuple[str, int]] | None:
    if (found := _seating(restaurant.unordered, sizes)) is None:
        return None
    a, t, joining, total = found
    gaps: Weights = {("open", i): a if i else t for i in range(len(joining) + 1)}
    return with_table(without_zeros(gaps | {("join", i): w for i, w in enumerate(joining)}), total)


@shortcut(after_arrival)
def arrival(restaurant: Restaurant, now: Sizes) -> Dist[Sizes] | None:
    if not isinstance(restaurant, Gibbs) or not _are_in_use(now):
        return None
    sizes = sorted(now, reverse=True)
    weights, total = table_of(restaurant.seat(sizes))
    found, first = Weights(), 0
    for m, count in Counter([*sizes, 0]).items():
        if first in weights:
            found[Partition([*sizes[:first], m + 1, *sizes[first + 1 :]])] = weights[first] * count
        first += count
    return with_table(found, total)


@shortcut(after_arrival)
def arrival_in_a_row(restaurant: Restaurant, now: Sizes) -> Dist[Sizes] | None:
    if type(restaurant) is not OrderedCRP or (seating := _seating(restaurant.unordered, now)) is None:
        return None
    a, t, joining, total = seating
    check_size("these rows of tables", len(now), 128 * len(now))
    found, gaps = Weights(), t
    for i, m in enumerate(now):
        found[Composition((*now[:i], m + 1, *now[i + 1 :]))] = joining[i]
        if m > 1:  # the gaps along a run of single customers all give one row
            found[Composition((*now[:i], 1, *now[i:]))], gaps = gaps, 0
        gaps += a
    found[Composition((*now, 1))] = gaps
    return with_table(without_zeros(found), total)


@shortcut(after_departure)
def departure(restaurant: Restaurant, now: Sizes) -> Dist[Sizes] | None:
    if not _are_in_use(now):
        return None
    kind: type[Partition | Composition]
    if isinstance(restaurant, Gibbs):
        sizes, kind = sorted(now, reverse=True), Partition
    else:
        check_size("these rows of tables", len(now), 64 * (len(now) - now.count(1)))
        sizes, kind = list(now), Composition
    found, run = Weights(), 0
    for i, (m, following) in enumerate(zip(sizes, [*sizes[1:], 0], strict=True)):
        run += m
        if m != following or (m > 1 and kind is Composition):
            left = sizes.copy()
            left[i : i + 1] = [m - 1] if m > 1 else []
            found[kind(left)], run = run, 0
    return with_table(found, sum(sizes))


@shortcut(Restaurant.reseating)
def size_of_the_chain(restaurant: Restaurant, n: Plain) -> None:
    customers = whole(n, "the number of customers", 1)
    if isinstance(restaurant, Gibbs):
        states = partition_count(customers, 1 + room_for(restaurant, 1, customers - 1))
    else:
        states = compositions_of(customers).at_least()
    check_size("this chain", states * min(customers, 20))
