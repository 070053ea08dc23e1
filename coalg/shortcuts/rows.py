"""Long rows of draws, with no table: independent ones, and an urn's in their order."""

import operator
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate as running_sums
from typing import Any

from coalg.exact import ring
from coalg.exact.counting import rising
from coalg.exact.errors import InvalidValueError, TooLargeError
from coalg.exact.inputs import whole
from coalg.exact.limits import check_size
from coalg.exact.plain_numbers import Plain
from coalg.exact.polynomial import is_zero, same
from coalg.exact.switch import as_defined, shortcut
from coalg.exact.symbolic import Number, exact, ratio, share
from coalg.kets import tables
from coalg.kets.dist import Dist, as_dist, chance_of, mixture, series_of, tensor, with_table
from coalg.kets.multiset import Multiset
from coalg.kets.outcomes import finder
from coalg.kets.tables import without_zeros
from coalg.models.multisets.bags import arrange, arrangements, iid
from coalg.models.multisets.draws import hypergeometric, multinomial, polya
from coalg.models.multisets.urn import PolyaUrn
from coalg.prover.core.run import current_run
from coalg.shortcuts.bags import in_dictionary_order
from coalg.shortcuts.families import Draws, Factors, InOrder, family_of
from coalg.shortcuts.postponed import (
    Postponed,
    examples_of,
    fewest_in,
    is_large,
    one_of_each_type,
    postponed,
    table_at_hand,
)
from coalg.stored import Recipe

_DOOR = "[row], marginal, sample, and the moments of a polynomial in the row"
_COUNTS = f"{_DOOR}; accumulate >> gives the law of its counts"
_VAST = 10**18
_DEEPEST = 64


def one_draw(draws: Draws) -> Dist[Any]:
    return with_table(without_zeros(draws.urn), sum(draws.urn.values()))


def counted(draws: Draws) -> Dist[Multiset[Any]]:
    """The law of the counts in some draws."""
    n, urn, step = draws
    if is_zero(step):
        return multinomial(n)(one_draw(draws))
    if same(step, -1):
        return hypergeometric(n)({x: ratio(a) for x, a in urn.items()})
    return polya(n)({x: share(a, step) for x, a in urn.items()})


def _independent_chance(family: Factors, row: Any) -> Number:
    if not isinstance(row, tuple) or len(row) != len(family.kinds):
        return exact(0)
    times = Counter(zip(family.kinds, row, strict=True))
    return ring.multiply_all([chance_of(family.laws[kind], x) ** k for (kind, x), k in times.items()])


def _rows_from(choices: Sequence[Sequence[Any]]) -> list[tuple[Any, ...]]:
    """A few rows, in which each position takes each of its choices. Neighbours are alike in the first."""
    most = max(map(len, choices), default=0)
    rows = [tuple([few[(i + j) % len(few)] for i, few in enumerate(choices)]) for j in range(most)]
    return [tuple([few[0] for few in choices]), *rows]


def side_by_side(factors: Sequence[Dist[Any]]) -> Dist[Any]:
    """`tensor`, with its table postponed."""
    laws = {id(law): law for law in factors}
    kind_of = {key: kind for kind, key in enumerate(laws)}
    depth = 1 + max([x.depth for x in map(family_of, laws.values()) if isinstance(x, Factors)], default=0)
    if depth > _DEEPEST:
        raise TooLargeError(f"these tuples nest more than {_DEEPEST} deep; tensor(a, b, c) makes a flat row")
    family = Factors(tuple(laws.values()), tuple([kind_of[id(law)] for law in factors]), depth)
    few, count = [examples_of(law) for law in family.laws], 1
    for kind, copies in Counter(family.kinds).items():
        count = min(count * fewest_in(family.laws[kind]) ** min(copies, 64), _VAST)
    examples = _rows_from([few[kind] for kind in family.kinds])
    return postponed(
        family,
        f"a row of {len(factors):,} independent outcomes",
        Recipe("tensor", tuple(factors)),
        Postponed(lambda: as_defined(tensor)(*factors), count, examples),
        partial(_independent_chance, family),
        _COUNTS if len(laws) == 1 else _DOOR,
    )


@shortcut(tensor)
def independent(*dists: Dist[Any]) -> Dist[Any] | None:
    factors, listed, count, bits = [as_dist(law, "a factor of a tensor") for law in dists], [], 1, 0
    if current_run() and any(series_of(law) is not None for law in factors):
        return None
    for law in factors:
        if count > _VAST or (table := table_at_hand(law)) is None:
            return side_by_side(factors)
        listed.append(table)
        count, bits = count * len(table[0]), bits + table[1].bit_length() + 64
    return side_by_side(factors) if is_large(count, bits) else with_table(*tables.tensor(listed))


def _ordered_chance(draws: Draws, row: Any) -> Number:
    """Whatever its order, a row has the chance prod (urn(x))_(its count) / (urn)_n."""
    n, urn, step = draws
    if not isinstance(row, tuple) or len(row) != n:
        return exact(0)
    amount, apart = finder(urn), ratio(step)
    above = [exact(rising(ratio(amount(x, 0)), k, apart)) for x, k in Multiset.of(row).items()]
    return ring.multiply_all(above) / exact(rising(ratio(sum(urn.values())), n, apart))


def _in_order(draws: Draws, recipe: Recipe, make: Callable[[], Dist[Any]], fewest: int) -> Dist[Any]:
    n, urn, _ = draws
    check_size("these sequences", n)
    examples = _rows_from([one_of_each_type(without_zeros(urn))] * n)
    outcomes, chance = Postponed(make, fewest, examples), partial(_ordered_chance, draws)
    return postponed(InOrder(draws), f"a row of {n:,} draws", recipe, outcomes, chance, _COUNTS)


def in_order(draws: Draws) -> Dist[Any]:
    """The law of some draws in their order, with its table postponed if that may be large."""
    n, urn, step = draws
    if is_zero(step):
        return iid(n)(one_draw(draws))
    counts, amounts = counted(draws), [a for a in urn.values() if not is_zero(a)]
    fewest = most = len(amounts) ** min(n, 64)
    if not is_large(most, 64 * n):
        return mixture(counts, arrange)
    if same(step, -1) and ring.all_integers(amounts):
        # A draw has a choice of all the colours that the earlier ones cannot have used up.
        used_up, fewest = list(running_sums(sorted(amounts))), 1
        for i in range(min(n, 64)):
            fewest *= sum(balls > i for balls in used_up)
    recipe = Recipe(operator.rshift, (arrange, counts))
    return _in_order(draws, recipe, lambda: mixture(counts, arrange), fewest)


@shortcut(arrangements)
def shuffled(urn: Multiset[Any]) -> Dist[tuple[Any, ...]] | None:
    if urn.holds_unknowns():
        return None
    check_size("these sequences", urn.size)
    if not is_large(count := urn.coefficient(), 64 * urn.size):
        return in_dictionary_order(urn, count)
    draws = Draws(int(urn.size), {x: int(k) for x, k in urn.items()}, -1)
    return _in_order(draws, Recipe(arrange, (urn,)), lambda: in_dictionary_order(urn, count), count)


@shortcut(PolyaUrn.sequences)
def from_an_urn(urn: PolyaUrn, n: Plain) -> Dist[tuple[Any, ...]] | None:
    draws = whole(n, "the number of draws")
    if current_run() or not is_large(len(urn.balls) ** min(draws, 64)):
        return None
    family = family_of(urn.draws(draws))
    return in_order(family) if isinstance(family, Draws) else None


@shortcut(Dist.marginal)
def of_some_positions(law: Dist[Any], *positions: Any) -> Dist[Any] | None:
    if not isinstance(family := family_of(law), Factors | InOrder) or not positions or current_run():
        return None
    n = len(family.kinds)
    places = [whole(i, "a position", None) for i in positions]
    if not all(-n <= i < n for i in places):
        raise InvalidValueError(f"an outcome here is a tuple of {n:,}, not one with the positions {places}")
    kept = {place: j for j, place in enumerate(dict.fromkeys(i % n for i in places))}
    if isinstance(family, Factors):
        factors = [family.laws[family.kinds[i]] for i in kept]
        part = factors[0] if len(places) == 1 else tensor(*factors)
    else:
        part = one_draw(family.draws) if len(places) == 1 else in_order(family.draws._replace(n=len(kept)))
    return part if len(kept) == len(places) else part.map(lambda x: tuple([x[kept[i % n]] for i in places]))
