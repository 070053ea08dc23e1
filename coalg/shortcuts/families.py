"""The families of the library's laws by formula. A law's `Formula.family` says which one it is in."""

from typing import Any, NamedTuple, TypeVar

from coalg.exact.polynomial import Ring
from coalg.kets.dist import Dist, formula_of
from coalg.kets.tables import Weights
from coalg.models.partitions.gibbs import Gibbs
from coalg.models.partitions.mixtures import Gnedin
from coalg.models.partitions.restaurant import CRP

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


def in_family(law: Dist[K], family: Draws | Hits | Openings) -> Dist[K]:
    if (formula := formula_of(law)) is not None:
        formula.family = family
        if isinstance(family, Openings):
            formula.has_decimals = type(family.prior) is CRP or type(family.prior) is Gnedin
        else:
            formula.has_decimals = isinstance(family, Hits) and all(isinstance(x, int) for x in family)
    return law


def family_of(law: Dist[Any]) -> Draws | Hits | Openings | None:
    formula = formula_of(law)
    return None if formula is None else formula.family
