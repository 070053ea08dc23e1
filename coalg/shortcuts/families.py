"""The families of the library's laws by formula. A law's `Formula.family` says which one it is in."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias, TypeVar

from coalg.exact.polynomial import Ring
from coalg.exact.rational import Rational
from coalg.kets.dist import Dist, formula_of
from coalg.kets.multiset import Multiset
from coalg.kets.tables import Weights
from coalg.models.partitions.gibbs import Gibbs
from coalg.models.populations.branching import GaltonWatson

K = TypeVar("K")


class Draws(NamedTuple):
    """n draws from an urn, after each of which the amount of its colour grows by `step`: 0, more or less."""

    n: int
    urn: Weights
    step: Ring


class Hits(NamedTuple):
    """How many of n such draws have a colour whose amount is `own`, where the others add up to `rest`."""

    n: int
    own: Ring
    rest: Ring
    step: Ring


class Openings(NamedTuple):
    """`start`, plus the tables that `more` customers open when they join n >= 1 at k tables."""

    prior: Gibbs
    n: int
    k: int
    more: int
    start: int


class Factors(NamedTuple):
    """A row of independent outcomes. Position i has the law `laws[kinds[i]]`."""

    laws: tuple[Dist[Any], ...]
    kinds: tuple[int, ...]
    depth: int
    """How many such rows lie one inside another."""


class InOrder(NamedTuple):
    """A row of draws from an urn. All its positions are of one kind."""

    draws: Draws

    @property
    def kinds(self) -> tuple[int, ...]:
        return (0,) * self.draws.n


class Sum(NamedTuple):
    """The sum of independent outcomes, so many from each law."""

    parts: tuple[tuple[Dist[Any], int], ...]


class Generation(NamedTuple):
    """The descendants of one individual, with no emigration."""

    model: GaltonWatson
    steps: int


class Even(NamedTuple):
    """A uniform choice from a rising range."""

    points: range


class Zip(NamedTuple):
    """The elements of two multisets, paired at random."""

    first: Multiset[Any]
    second: Multiset[Any]


class View(NamedTuple):
    """The tuple of the counts of some colours in another law's multiset."""

    base: Dist[Any]
    colours: tuple[Any, ...]

    def read(self, draw: Multiset[Any]) -> tuple[int, ...]:
        return tuple([draw[x] for x in self.colours])


class Mix(NamedTuple):
    """A mixture. Its rows are made anew for each question, so that it keeps none of their tables."""

    prior: Dist[Any]
    row: Callable[[Any], Dist[Any]]


Family: TypeAlias = Draws | Hits | Openings | Factors | InOrder | Sum | Generation | Even | Zip | View | Mix


def in_family(law: Dist[K], family: Family) -> Dist[K]:
    if (formula := formula_of(law)) is not None:
        formula.family = family
        if isinstance(family, Openings):
            formula.has_decimals = isinstance(family.prior.alpha, Rational)
        else:
            formula.has_decimals = isinstance(family, Hits) and all(isinstance(x, int) for x in family)
    return law


def family_of(law: Dist[Any]) -> Family | None:
    formula = formula_of(law)
    return None if formula is None else formula.family
