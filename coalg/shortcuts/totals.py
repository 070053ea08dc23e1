"""Large laws of totals, with no table: sums of independent outcomes, generations, and a uniform range.

Moments come from the parts' moments. The chances near either end are the first terms of a power series.
"""

import math
import numbers
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache, partial, reduce
from typing import Any

from coalg.exact import ring
from coalg.exact.errors import TooLargeError
from coalg.exact.inputs import probability, whole, whole_or_none
from coalg.exact.integers import count_of
from coalg.exact.limits import check_size, fits, naming_door
from coalg.exact.plain_numbers import Plain
from coalg.exact.rational import Rational
from coalg.exact.switch import as_defined, shortcut
from coalg.exact.symbolic import Number, exact
from coalg.kets.averages import numeric
from coalg.kets.dist import Dist, DistLike, as_dist, dirac, formula_of, named, table_of
from coalg.kets.elementary import uniform
from coalg.kets.formula import EAGER
from coalg.kets.multiset import Multiset
from coalg.kets.sets import Outcomes, Span
from coalg.kets.sums import summand
from coalg.kets.tables import is_plain
from coalg.models.multisets.draws import binomial
from coalg.models.populations.branching import GaltonWatson
from coalg.prover.core.run import current_run
from coalg.shortcuts.families import Even, Generation, Hits, Sum, family_of
from coalg.shortcuts.populations import by_first_children
from coalg.shortcuts.postponed import (
    Postponed,
    examples_of,
    fewest_in,
    is_infinite,
    is_large,
    postponed,
    table_at_hand,
    unless_large,
)
from coalg.stored import Public, Recipe

_DOOR = "moments and sample, and for whole numbers [k] and cdf near an end"
_OF_MULTISETS = "mean, the marginal of a colour, and sample"
_FEW = 40
"""A sum of this many outcomes, counted with their copies, is too small to postpone."""
_LONGEST = 20_000
"""The most terms of a series to work out, which keeps that to seconds."""

_convolve, _iid_sum = as_defined(Dist.convolve), as_defined(Dist.iid_sum)

Moments = list[Any]
"""E[X^0], E[X^1], and so on."""


# Moments


def of_both(first: Moments, second: Moments) -> Moments:
    return [sum(math.comb(k, i) * first[i] * second[k - i] for i in range(k + 1)) for k in range(len(first))]


def of_copies(one: Moments, n: int) -> Moments:
    found = one if n else [exact(int(k == 0)) for k in range(len(one))]
    for digit in f"{n:b}"[1:]:
        found = of_both(found, found)
        found = of_both(found, one) if digit == "1" else found
    return found


def moments_of(law: Dist[Any], order: int) -> Moments:
    check_size("this moment", 20 * order**2)
    found: Moments
    match family_of(law):
        case Sum(parts):
            return reduce(of_both, [of_copies(moments_of(part, order), n) for part, n in parts])
        case Generation(model, steps):
            check_size("this moment", 5 * steps * order**2 * len(model.offspring), steps * order)
            found = [exact(1)] * (order + 1)
            for _ in range(steps):
                rows = [[p * m for m in of_copies(found, k)] for k, p in model.offspring.items()]
                found = [sum(column) for column in zip(*rows, strict=True)]
            return found
        case Even(points):
            # (x + step)^(k + 1) - x^(k + 1) telescopes.
            start, step, n, found = points.start, exact(points.step), count_of(points), []
            for k in range(order + 1):
                lower = sum(math.comb(k + 1, i) * step ** (k + 1 - i) * m for i, m in enumerate(found))
                ends = exact((start + n * points.step) ** (k + 1) - start ** (k + 1))
                found.append((ends / n - lower) / (k + 1) / step)
            return found
    return [exact(1), *[law.moment(k) for k in range(1, order + 1)]]


# Chances near an end


def ends_of(law: Dist[Any]) -> tuple[int, int | None] | None:
    """Bounds on the outcomes, if those are whole and have rational chances. None for no upper bound."""
    match family_of(law), formula_of(law):
        case Sum(parts), _:
            low = 0
            high: int | None = 0
            for part, n in parts:
                if (ends := ends_of(part)) is None:
                    return None
                low, high = low + n * ends[0], None if high is None or ends[1] is None else high + n * ends[1]
            return low, high
        case Generation(model, _), _:
            return ends_of(model.offspring) and (0, None)
        case Even(points), _:
            return points[0], points[-1]
        case Hits(int(), int(), int(), int()), formula if formula and isinstance(formula.outcomes, Span):
            return formula.outcomes.low, formula.outcomes.high
    table = table_at_hand(law)
    is_whole = table and is_plain(table) and all(isinstance(x, int) for x in table[0])
    return (int(min(table[0])), int(max(table[0]))) if table and is_whole else None


def _series(law: Dist[Any], length: int, *, from_top: bool) -> tuple[Any, Any]:
    """The chances of the outcomes from one end, as the coefficients of a polynomial over a total."""
    from flint import fmpz_poly

    found: Any
    total: Any
    match family_of(law):
        case Sum(parts):
            found, total = fmpz_poly([1]), 1
            for part, n in parts:
                one, bottom = _series(part, length, from_top=from_top)
                check_size("this sum", length, total.bit_length() + n * (bottom - 1).bit_length())
                found = found.mul_low(one.pow_trunc(n, length), length)
                total = ring.product([total, ring.rising(bottom, n, 0)])
            return found, total
        case Generation(model, steps):
            found, total, (weights, unit) = fmpz_poly([0, 1]), 1, table_of(model.offspring)
            most = max(weights)
            check_size("this generation", length, max(steps, most ** min(steps, 64)) * unit.bit_length())
            for _ in range(steps):
                scales = {k: w * ring.rising(total, most - k, 0) for k, w in weights.items()}
                found = sum(found.pow_trunc(k, length) * scale for k, scale in scales.items())
                total = unit * ring.rising(total, most, 0)
            return found, total
    low, high = ends_of(law)  # type: ignore[misc]
    points = (range(high, low - 1, -1) if from_top else range(low, high + 1))[:length]  # type: ignore[arg-type,operator]
    tops, total = ring.over_common_total(ring.within_limits("this sum", (law[k] for k in points)))
    return fmpz_poly(tops), total  # type: ignore[arg-type]


def _near_an_end(law: Dist[Any], k: int, *, cumulative: bool) -> Number | None:
    """The chance of k, or of at most k."""
    if (ends := ends_of(law)) is None:
        return None
    low, high = ends
    from_top = high is not None and high - k < k - low
    length = high - k + (not cumulative) if from_top else k - low + 1  # type: ignore[operator]
    if length <= 0:
        return exact(int(cumulative and from_top))
    if length > EAGER:
        with suppress(TooLargeError):  # a table serves later questions too
            table_of(law)
            return None
        if length > _LONGEST:
            return None
    found, total = _series(law, length, from_top=from_top)
    chance = Rational(int(found.truncate(length)(1) if cumulative else found[length - 1]), total)
    return 1 - chance if cumulative and from_top else chance


def _total(family: Sum | Generation, name: str, recipe: Recipe, outcomes: Postponed) -> Dist[Any]:
    def chance(x: Any) -> Number | None:
        if (k := whole_or_none(x)) is None:
            return ends_of(law) and exact(0)
        return _near_an_end(law, k, cumulative=False)

    door = _OF_MULTISETS if isinstance(outcomes.examples[0], Multiset) else _DOOR
    law = postponed(family, name, recipe, outcomes, chance, door)
    if formula := formula_of(law):
        formula.has_decimals = ends_of(law) is not None
    return law


@shortcut(Dist.cdf)
def of_a_total(law: Dist[Any], x: Any) -> Number | None:
    family = family_of(law)
    if not isinstance(family, Sum | Generation | Even) or current_run() or ends_of(law) is None:
        return None
    if isinstance(x, Multiset | tuple) or not isinstance(bound := numeric(x, "the bound"), int | Rational):
        return None
    if isinstance(family, Even):
        below = range(family.points.start, min(math.floor(bound) + 1, family.points.stop), family.points.step)
        return Rational(count_of(below), count_of(family.points))
    return _near_an_end(law, math.floor(bound), cumulative=True)


@shortcut(Dist.prob)
def of_a_stretch(law: Dist[Any], p: Any) -> Number | None:
    if type(p) is not range or p.step != 1 or not p or (upper := of_a_total(law, p.stop - 1)) is None:
        return None
    return None if (lower := of_a_total(law, p.start - 1)) is None else upper - lower


# Sums


def summed(parts: Sequence[tuple[Dist[Any], int]]) -> Dist[Any] | None:
    """The law of the sum of so many copies of each law, if they are all of numbers or all of multisets."""
    few = [examples_of(law) for law, _ in parts]
    if not any(all(isinstance(x, kind) for xs in few for x in xs) for kind in (numbers.Real, Multiset)):
        return None
    if any(is_infinite(x) for xs in few for x in xs):
        return None
    (law, n), *others = parts
    if not others and (table := table_at_hand(law)) and table[0].keys() == {0, 1}:
        return binomial(n)(law[1])
    terms = [[summand(xs[j % len(xs)]) * n for xs, (_, n) in zip(few, parts, strict=True)] for j in range(3)]
    examples = [sum(rest, first) for first, *rest in terms]

    def make() -> Dist[Any]:
        return reduce(_convolve, [_iid_sum(law, n) for law, n in parts])

    recipe = (
        Recipe(reduce, (Public("Dist.convolve"), [law if n == 1 else summed([(law, n)]) for law, n in parts]))
        if others
        else Recipe("Dist.iid_sum", (law, n))
    )
    name = f"a sum of {sum(n for _, n in parts):,} outcomes"
    fewest = 1 + sum(n * (fewest_in(law) - 1) for law, n in parts)
    return _total(Sum(tuple(parts)), name, recipe, Postponed(make, fewest, examples))


@shortcut(Dist.iid_sum)
def of_many_copies(law: Dist[Any], n: int) -> Dist[Any] | None:
    copies = whole(n, "the number of copies")
    if current_run() or ((table := table_at_hand(law)) and copies * len(table[0]) <= _FEW):
        return None
    if copies <= 1 and table is None:
        return law if copies else dirac(examples_of(law)[0]).iid_sum(0)
    return (table and unless_large(lambda: _iid_sum(law, copies))) or summed([(law, copies)])


@shortcut(Dist.convolve)
def of_large_laws(law: Dist[Any], other: DistLike) -> Dist[Any] | None:
    if current_run():
        return None
    second = as_dist(other, "what is added")
    if table_at_hand(law) and table_at_hand(second):
        try:
            return _convolve(law, second)
        except TooLargeError:
            if (found := summed([(law, 1), (second, 1)])) is None:
                raise
            return found
    # A long chain of sums is kept flat.
    parts: dict[int, tuple[Dist[Any], int]] = {}
    for each in (law, second):
        family = family_of(each)
        for part, n in family.parts if isinstance(family, Sum) else [(each, 1)]:
            parts[id(part)] = part, n + parts.get(id(part), (part, 0))[1]
    return summed(list(parts.values()))


@shortcut(Dist.marginal)
def of_a_colour(law: Dist[Any], *colours: Any) -> Dist[Any] | None:
    family = family_of(law)
    if not isinstance(family, Sum) or len(colours) != 1 or not isinstance(examples_of(law)[0], Multiset):
        return None
    return reduce(Dist.convolve, [part.marginal(*colours).iid_sum(n) for part, n in family.parts])


@shortcut(GaltonWatson.generation)
def late_generation(model: GaltonWatson, n: Plain, start: Plain = 1) -> Dist[int] | None:
    if model.emigration is not None or current_run():
        with naming_door("coalg.sampling.galton_watson_path samples it"):
            return by_first_children(model, n, start)
    steps, founders = whole(n, "the generation"), whole(start, "the starting population")
    check_size("these generations", steps)
    make: Callable[[], Any] = partial(by_first_children, model, steps, founders)
    if (law := unless_large(make)) is not None:
        return law  # type: ignore[no-any-return]
    family = Generation(model, steps) if founders == 1 else Sum(((model.generation(steps), founders),))
    recipe = Recipe(model.generation, (steps, founders))
    return _total(family, f"generation {steps:,}", recipe, Postponed(make, 1, range(3)))


# A uniform range


def evenly(points: range) -> Dist[int]:
    """`uniform`, with its table postponed."""
    rising, n = points if points.step > 0 else points[::-1], count_of(points)
    return postponed(
        Even(rising),
        f"uniform({points})",
        Recipe("uniform", (points,)),
        Postponed(lambda: as_defined(uniform)(points), n, rising[:3]),
        lambda x: Rational(int(type(k := whole_or_none(x)) is int and k in rising), n),
        "[k], moments, cdf, quantile, prob of a range, and sample",
    )


@shortcut(uniform)
def on_a_large_set(outcomes: Iterable[Any]) -> Dist[Any] | None:
    if type(outcomes) is range:
        return evenly(outcomes) if is_large(count_of(outcomes)) else None
    if not isinstance(outcomes, Outcomes) or current_run() or fits(outcomes.at_least()):
        return None
    count = cache(outcomes.how_many)
    law = Dist.from_formula(lambda _: exact(1) / count(), outcomes, check=False)
    return named(law, f"uniform({outcomes!r})", Recipe("uniform", (outcomes,)))


@shortcut(Dist.quantile)
def by_position(law: Dist[Any], q: Plain) -> int | None:
    if not isinstance(family := family_of(law), Even):
        return None
    level = probability(q, "the level of a quantile")
    if not isinstance(level, Rational):
        return None
    return family.points[max(math.ceil(level * count_of(family.points)) - 1, 0)]
