"""A part of a large law, with no table: the count of one colour, or a short stretch of outcomes."""

import math
from collections.abc import Callable
from operator import mul
from typing import Any

from coalg.exact import ring
from coalg.exact.counting import choose, rising
from coalg.exact.inputs import whole_or_none
from coalg.exact.limits import check_size, fits
from coalg.exact.polynomial import is_zero, same
from coalg.exact.rational import Rational
from coalg.exact.switch import shortcut
from coalg.exact.symbolic import Number, exact, ratio, share
from coalg.kets.averages import numeric
from coalg.kets.dist import Dist, dirac, formula_of, named
from coalg.kets.formula import EAGER
from coalg.kets.multiset import Multiset
from coalg.kets.outcomes import by_value, find, unhashable
from coalg.kets.products import Product
from coalg.kets.sets import Multisets, Span, up_to
from coalg.kets.tables import without_zeros
from coalg.models.multisets.draws import binomial
from coalg.prover.core.run import current_run
from coalg.shortcuts.families import Draws, Hits, View, Zip, family_of, in_family
from coalg.shortcuts.postponed import Postponed, examples_of, postponed, table_at_hand
from coalg.shortcuts.ratios import ratios_of
from coalg.shortcuts.rows import counted
from coalg.stored import Recipe


def hits(family: Hits) -> Dist[int]:
    n, own, rest, step = family
    if is_zero(own) or is_zero(rest):
        return dirac(0 if is_zero(own) else n)
    if is_zero(step):
        return binomial(n)(share(own, own + rest))
    a, b, apart = map(ratio, (own, rest, step))
    bounded = same(step, -1) and isinstance(own, int) and isinstance(rest, int)
    counts = up_to(min(n, own), max(0, n - rest)) if bounded else up_to(n)

    def chance(k: int) -> Any:
        return choose(n, k) * rising(a, k, apart) * rising(b, n - k, apart) / rising(a + b, n, apart)

    return in_family(Dist.from_formula(chance, counts, check=False), family)


@shortcut(Dist.marginal)
def counts_of_colours(law: Dist[Any], *colours: Any) -> Dist[Any] | None:
    formula, family = formula_of(law), family_of(law)
    if (
        formula is None
        or not isinstance(formula.shape, Product)
        or not isinstance(formula.outcomes, Multisets)
    ):
        return None
    if current_run() or not colours or unhashable(colours) or formula.outcomes.at_least() <= EAGER:
        return None
    if isinstance(family, Draws) and len(colours) == 1:
        own = find(family.urn, colours[0], 0)
        count = hits(Hits(family.n, own, sum(family.urn.values()) - own, family.step))
        return named(count, f"a marginal of {formula.name}", Recipe(law.marginal, colours))
    wanted = [by_value(x) for x in colours]
    if isinstance(family, Draws):
        return _several(family, wanted, Recipe(law.marginal, colours))

    def step(counts: tuple[int, ...], x: Any, count: int) -> tuple[int, ...]:
        return tuple([count if by_value(x) == y else c for y, c in zip(wanted, counts, strict=True)])

    return law.fold(step, (0,) * len(colours)).marginal(*range(len(colours)))


def _several(draws: Draws, colours: list[Any], recipe: Recipe) -> Dist[Any]:
    """Some colours' counts are theirs in an urn where all the others are one colour, here -1."""
    places = tuple([colours.index(x) for x in colours])
    urn = {i: find(draws.urn, colours[i], 0) for i in places}
    urn = without_zeros(urn | {-1: sum(draws.urn.values()) - sum(urn.values())})
    view = View(counted(draws._replace(urn=urn)), places)
    if table_at_hand(view.base) or (formula := formula_of(view.base)) is None:
        return view.base.map(view.read)

    def chance(x: Any) -> Number:
        counts: list[Any] = [whole_or_none(k) for k in x] if isinstance(x, tuple) else []
        if len(counts) != len(places) or None in counts or min(counts) < 0:
            return exact(0)
        own = dict(zip(places, counts, strict=True))
        draw = Multiset(own | {-1: max(draws.n - sum(own.values()), 0)})
        return view.base[draw] if view.read(draw) == tuple(counts) else exact(0)

    examples = list(map(view.read, examples_of(view.base)))
    outcomes = Postponed(lambda: view.base.map(view.read), formula.outcomes.at_least(), examples)
    door = "[ ], marginal, moments and sample"
    return postponed(view, "this marginal", recipe, outcomes, chance, door)


@shortcut(Dist.marginal)
def of_other_counts(law: Dist[Any], *places: Any) -> Dist[Any] | None:
    match family_of(law), places:
        case View(base, colours), [_, *_] if all(
            type(i) is int and -len(colours) <= i < len(colours) for i in places
        ):
            return base.marginal(*[colours[i] for i in places])
        case Zip(first, second), [tuple((x, y))] if first and not current_run():
            count = hits(Hits(int(first[x]), int(second[y]), int(second.size - second[y]), -1))
            return named(count, "a marginal of multiset_zip(...)", Recipe(law.marginal, places))
    return None


def _nested(ups: list[int], downs: list[int]) -> tuple[int, int, int]:
    """(U, D, T) where r_0 r_1 ... is U/D and r_0 + r_0 r_1 + ... is T/D, for r = ups/downs. By halves."""
    if len(ups) == 1:
        return ups[0], downs[0], ups[0]
    half = len(ups) // 2
    (u, d, t), (v, e, s) = _nested(ups[:half], downs[:half]), _nested(ups[half:], downs[half:])
    return ring.product([u, v]), ring.product([d, e]), ring.product([t, e]) + ring.product([u, s])  # type: ignore[return-value]


def ratio_sum(ups: list[int], downs: list[int]) -> Rational:
    """1 + r_0 + r_0 r_1 + ..., for r = ups/downs."""
    _, bottom, top = _nested(ups, downs) if ups else (1, 1, 0)
    return 1 + Rational(top, bottom)


def positive_ratios(f: Callable[[Any], Any], points: range) -> tuple[list[int], list[int]] | None:
    """`ratios_of`, if f keeps one sign."""
    found = ratios_of(f, points)
    return found if found and all(up * down > 0 for up, down in zip(*found, strict=True)) else None


def _stretch(law: Dist[int], points: range) -> Number | None:
    """The chance of some neighbours: the first one's, times a sum of short ratios. Or if few, one by one."""
    formula = formula_of(law)
    assert formula is not None
    if len(points) > 1 and (found := positive_ratios(formula.chance, points)):
        chance = law[points[0]] * ratio_sum(*found)
        # A formula that is no law is left to its table, which says why.
        return chance if formula.is_trusted or (isinstance(chance, Rational) and chance <= 1) else None
    return ring.add_all([law[k] for k in points]) if len(points) <= 40 else None


def _span_of(law: Dist[Any]) -> range | None:
    """The outcomes of a law by formula, if they are a long range."""
    formula = formula_of(law)
    if formula is None or not isinstance(span := formula.outcomes, Span) or current_run():
        return None
    is_long = formula.stretches or span.high - span.low > 5 * EAGER
    return range(span.low, span.high + 1) if is_long else None


def _between(law: Dist[Any], span: range, start: int, stop: int) -> Number | None:
    if (formula := formula_of(law)) and formula.stretches:
        return formula.stretches.between(start, stop)  # type: ignore[no-any-return]
    start, stop = max(start, span.start), min(stop, span.stop)
    count, most = stop - start, min((span.stop - span.start) // 8, 200_000)
    if count <= most:
        return _stretch(law, range(start, stop))
    if span.stop - span.start - count > most:
        return None
    ends = _stretch(law, range(span.start, start)), _stretch(law, range(stop, span.stop))
    return None if ends[0] is None or ends[1] is None else 1 - ends[0] - ends[1]


def power_means(law: Dist[Any], order: int) -> list[Number] | None:
    """E[k^0] to E[k^order] for a trusted formula on a long range of naturals, as sums of short ratios."""
    formula, span = formula_of(law), _span_of(law)
    if formula is None or span is None or formula.stretches or not formula.is_trusted:
        return None
    if span.start < 0 or not fits(span.stop - span.start):
        return None
    points = range(max(span.start, 1), span.stop)
    if (found := positive_ratios(formula.chance, points)) is None:
        return None
    ups, downs = found
    check_size("this moment", order, len(points) * (order * span.stop.bit_length() + downs[0].bit_length()))
    means = [exact(1)]
    for j in range(1, order + 1):
        ups, downs = list(map(mul, ups, points[1:])), list(map(mul, downs, points))
        means.append(law[points.start] * points.start**j * ratio_sum(ups, downs))
    return means


@shortcut(Dist.cdf)
def short_cdf(law: Dist[Any], x: Any) -> Number | None:
    if (span := _span_of(law)) is None or not isinstance(bound := numeric(x, "the bound"), int | Rational):
        return None
    family, k = family_of(law), math.floor(bound)
    if isinstance(family, Hits) and same(family.own, family.rest) and 2 * k + 1 == family.n:
        return exact("1/2")  # no bound could settle this tie, which a median meets
    return _between(law, span, span.start, k + 1)


@shortcut(Dist.prob)
def short_range(law: Dist[Any], p: Any) -> Number | None:
    if type(p) is not range or p.step != 1 or (span := _span_of(law)) is None:
        return None
    return _between(law, span, p.start, p.stop)
