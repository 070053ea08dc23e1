"""Tables of product laws. Each factor is computed once, as an integer, and shared among the outcomes."""

from collections.abc import Callable, Sequence
from functools import cache
from math import comb
from typing import Any, NamedTuple

from coalg.exact import ring
from coalg.exact.counting import factorial
from coalg.exact.integers import choose
from coalg.exact.limits import check_size
from coalg.exact.polynomial import Ring, same
from coalg.exact.switch import shortcut
from coalg.exact.symbolic import exact, provisos_of, ratio, split
from coalg.kets.formula import Formula, tabulated
from coalg.kets.multiset import fingerprint, with_hashes
from coalg.kets.outcomes import holds_unknowns
from coalg.kets.partitions import Partition, Partitions
from coalg.kets.products import Product
from coalg.kets.sets import Multisets
from coalg.kets.tables import Table, Weights
from coalg.shortcuts.formulas import accepted
from coalg.shortcuts.neighbours import values_of


class _Partial(NamedTuple):
    """The ways to draw one number of balls from some of the colours, as parallel lists."""

    pairs: list[tuple[Any, ...]]
    weights: list[Ring]
    hashes: list[int]


Row = Callable[[Any, range], tuple[Sequence[Ring], Ring]]
"""From a colour and some counts from 1 up to the weight of each, and the weight of a count of 0."""


def _ways(
    colours: list[tuple[Any, int]], low: int, high: int, row: Row, in_order: bool
) -> dict[int, _Partial]:
    """For each number of balls from low to high, the draws from these pairs (colour, most)."""
    if len(colours) == 1:
        x, counts = colours[0][0], range(max(low, 1), high + 1)
        weights, absent = row(x, counts)
        pairs = zip(counts, weights, strict=True)
        return {c: _Partial([((x, c),)], [w], [fingerprint((x, c))]) for c, w in pairs} | {
            0: _Partial([()], [absent], [0])
        }
    halves = colours[: len(colours) // 2], colours[len(colours) // 2 :]
    room = [sum([most for _, most in half]) for half in halves]
    left, right = (
        _ways(halves[i], max(0, low - room[1 - i]), min(high, room[i]), row, in_order) for i in (0, 1)
    )
    found = {}
    for n in range(low, high + 1):
        both = found[n] = _Partial([], [], [])
        shares = range(max(n - room[1], 0), min(n, room[0]) + 1)
        orders = choose(n, shares.start) if in_order else 1
        for k in shares:
            a, b = left[k], right[n - k]
            both.pairs.extend([p + q for p in a.pairs for q in b.pairs])
            both.weights.extend([v * w for v in [orders * u for u in a.weights] for w in b.weights])
            both.hashes.extend([g + h for g in a.hashes for h in b.hashes])
            orders = orders * (n - k) // (k + 1) if in_order else 1
    return found


def draw_weights(colours: list[tuple[Any, int]], n: int, row: Row, *, in_order: bool) -> Weights:
    """Each draw of n balls with the product of its colours' weights; `in_order`, times its coefficient."""
    pairs, weights, hashes = _ways(colours, n, n, row, in_order)[n]
    return dict(zip(with_hashes(pairs, hashes), weights, strict=True))


def _draws_table(what: str, draws: Multisets[Any], form: Product) -> Table | None:
    """Unless the counts are bounded, a count c has its weight times c! unit^c, to make it whole."""
    n, count, in_order = draws.size, draws.at_least(), draws.most is None
    check_size(what, count, n if in_order else 0)
    if n == 0 or count == 0:
        return None
    bounds = zip(draws.colours, draws.most or [n] * len(draws.colours), strict=True)
    colours = [(x, min(most, n)) for x, most in bounds if most]
    unit = ratio(ring.lcm([split(exact(form.weight(x, 1)))[1] for x, _ in colours if in_order]))

    def scale(c: Any) -> Any:
        return factorial(c) * unit**c if in_order else 1

    def row(x: Any, counts: range) -> tuple[list[Ring], Ring]:
        tops, bottom = values_of(lambda c: form.weight(x, c) * scale(c), counts, what)
        bottoms.append(bottom)
        return tops, bottom

    (top,), total = ring.over_common_total([exact(form.front(n)) / scale(n)])
    check_size(what, count, total.bit_length() if isinstance(total, int) else 2 * n)
    bottoms = [total]
    weights = draw_weights(colours, n, row, in_order=in_order)
    return weights if same(top, 1) else {x: w * top for x, w in weights.items()}, ring.product(bottoms)


def partition_weights(
    n: int, most: int, block: Callable[[int, int], Ring], fronts: Sequence[Ring]
) -> Weights:
    """For each partition of n into k <= most parts: fronts[k], times block(j, c) for the c parts of each
    size j, times the ways to share n things among those sizes.
    """
    table: Weights = {}
    ones = [((1,) * c, block(1, c) if c else 1) for c in range(most + 1)]
    runs: dict[int, list[tuple[tuple[int, ...], int, Ring]]] = {}

    def extend(parts: tuple[int, ...], left: int, below: int, weight: Ring) -> None:
        """Every partition that starts with these parts, and goes on with smaller ones."""
        room = most - len(parts)
        for j in range(max(2, -(-left // room)), below if below <= left else left + 1):
            if j not in runs:
                runs[j] = [((j,) * c, j * c, block(j, c)) for c in range(1, min(n // j, most) + 1)]
            for run, taken, factor in runs[j]:
                if taken > left or len(run) > room:
                    break
                longer, rest, more = parts + run, left - taken, weight * (factor * comb(left, taken))
                if (k := len(longer) + rest) <= most:
                    last, single = ones[rest]
                    table[Partition(longer + last)] = more * (single * fronts[k])
                if rest > 1 and j > 2 and len(run) < room:
                    extend(longer, rest, j, more)

    if n <= most:
        table[Partition(ones[n][0])] = ones[n][1] * fronts[n]
    extend((), n, n + 1, 1)
    return table


class _NotWholeError(Exception):
    pass


def _partitions_table(what: str, shapes: Partitions, form: Product) -> Table | None:
    """A count c of the size j has its weight times (j c)! and powers of two units, if that makes it whole."""
    n, count = shapes.size, shapes.at_least()
    most = n if shapes.most is None else min(n, shapes.most)
    check_size(what, count, n)
    if count < 20:
        return None
    for_part = ratio(split(exact(form.weight(1, 1)))[1])
    for_member = ratio(split(2 * for_part * exact(form.weight(2, 1)))[1])

    def scale(members: int, parts: int) -> Any:
        return factorial(members) * for_part**parts * for_member ** (members - parts)

    @cache
    def block(j: int, c: int) -> Ring:
        top, bottom = split(value := exact(form.weight(j, c)) * scale(j * c, c))
        if not same(bottom, 1) or provisos_of(value):
            raise _NotWholeError
        return top

    fronts, total = ring.over_common_total([exact(form.front(k)) / scale(n, k) for k in range(1, most + 1)])
    check_size(what, count, total.bit_length())
    try:
        return partition_weights(n, most, block, [0, *fronts]), total
    except _NotWholeError:
        return None


@shortcut(tabulated)
def of_a_product_law(formula: Formula) -> Table | None:
    outcomes, form, what = formula.outcomes, formula.shape, f"the table of {formula.name}"
    if not isinstance(form, Product) or outcomes.is_unknown:
        return None
    if isinstance(outcomes, Partitions):
        return accepted(formula, _partitions_table(what, outcomes, form))
    if isinstance(outcomes, Multisets) and not holds_unknowns(tuple(outcomes.colours)):
        return accepted(formula, _draws_table(what, outcomes, form))
    return None
