"""Which route a law takes."""

from types import MethodType
from typing import Any

from coalg.decimals import counts
from coalg.decimals.beta import OverBeta
from coalg.decimals.openings import Tables
from coalg.decimals.routes import Listed, Route, Unlisted
from coalg.decimals.skewers import Compositions, SkewerCount
from coalg.decimals.sticks import Geometric, Stick
from coalg.decimals.stirling import ByStirling
from coalg.decimals.sums import Totals
from coalg.decimals.verbs import Given, Mapped, Mixed
from coalg.exact.limits import fits
from coalg.exact.rational import Rational
from coalg.exact.switch import shortcuts_are_on
from coalg.kets.derived import Conditioned, Derived, Image
from coalg.kets.dist import Dist, formula_of
from coalg.kets.distribution import Distribution
from coalg.kets.formula import CHECKED, EAGER
from coalg.kets.sets import Span
from coalg.models.partitions.gibbs import Gibbs
from coalg.models.partitions.mixtures import Gnedin
from coalg.models.partitions.restaurant import CRP
from coalg.models.partitions.updown import Skewer
from coalg.models.populations.jumps import Poisson
from coalg.models.priors.beta import Beta
from coalg.shortcuts.families import Generation, Hits, Mix, Openings, Sum
from coalg.shortcuts.parts import positive_ratios
from coalg.shortcuts.totals import ends_of
from coalg.stored import Recipe
from coalg.streams.infinite import InfiniteDist


def _by_formula(law: Dist[Any]) -> Route | None:
    formula = formula_of(law)
    if formula and isinstance(mix := formula.family, Mix):
        mixed = Mixed(law, mix.row, Listed(mix.prior), route_of)
        return mixed if any(isinstance(mixed.row(x), counts.Counts) for x in mix.prior) else None
    if formula and isinstance(formula.family, Sum | Generation) and (ends := ends_of(law)):
        return Totals(law, formula.family, ends, route_of)
    if formula is None or not isinstance(span := formula.outcomes, Span) or span.is_unknown:
        return None
    match formula.family:
        case Hits(int() as n, int(), int(), int()) as family:
            return counts.hits(law, family) if n > EAGER else None
        case Openings(CRP(alpha=Rational() as a, theta=Rational() as t) as crp) as family if type(crp) is CRP:
            return Tables(law, family, a, t)
        case None | Openings(Gnedin()) if span.how_many() > CHECKED and fits(span.how_many()):
            points = range(span.low, span.high + 1)
            if found := positive_ratios(formula.chance, points):
                return counts.ByRatios(law, points, *found)
    match formula.family:
        case Openings(Gibbs(alpha=Rational() as a)) as family:
            return ByStirling(law, family, a)
    return None


def _of_a_model(law: Distribution[Any]) -> Route | None:
    match law:
        case Poisson(rate=rate):
            return counts.poisson_counts(law, rate)
        case InfiniteDist(recipe=Recipe("geometric", (Rational() as p,))):
            return Geometric(law, p)
        case InfiniteDist(recipe=Recipe("negative_binomial", (int() as n, Rational() as p))):
            return counts.failures(law, n, p)
        case InfiniteDist(recipe=Recipe(MethodType(__self__=Skewer() as skewer, __name__=name))):
            return SkewerCount(law, skewer, name)
        case Skewer():
            return Compositions(law)
    return None


def _root(law: Distribution[Any]) -> Distribution[Any]:
    return _root(law.base) if isinstance(law, Derived) else law


def route_of(law: Distribution[Any]) -> Route:
    if isinstance(route := getattr(law, "route", None), Route):
        return route
    if isinstance(law, Dist):
        return (shortcuts_are_on() and _by_formula(law)) or Listed(law)
    if isinstance(_root(law), Beta):
        return OverBeta(law)
    if isinstance(law, Derived):
        base = route_of(law.base)
        if isinstance(law, Conditioned):
            return Given(law, base)
        return Mapped(law, base) if isinstance(law, Image) else Mixed(law, law.argument, base, route_of)
    return _of_a_model(law) or (Stick(law) if isinstance(law, InfiniteDist) else Unlisted(law))
