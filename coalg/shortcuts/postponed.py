"""Laws whose definition builds a table. Where that would be large, it waits until a question needs it."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, TypeVar

from coalg.exact.errors import TooLargeError
from coalg.exact.limits import Limits, check_size, current_limits, fits, limits
from coalg.exact.plain_numbers import is_float
from coalg.exact.switch import shortcuts_are_on
from coalg.kets.dist import Dist, chance_of, formula_of, from_formula, table_of
from coalg.kets.formula import EAGER, Formula
from coalg.kets.outcomes import holds_unknowns, unhashable
from coalg.kets.sets import NONE, Listed, Outcomes
from coalg.kets.tables import Table
from coalg.shortcuts.families import Family
from coalg.stored import Recipe

T = TypeVar("T")

_PART = 20
"""A table is large if it takes more than one part in this many of a limit."""


def is_large(outcomes: float, bits: float = 0) -> bool:
    return not fits(_PART * outcomes, bits)


def unless_large(make: Callable[[], T]) -> T | None:
    """What `make` gives, if it needs no large table."""
    now = current_limits()
    with suppress(TooLargeError), limits(outcomes=1 + now.outcomes // _PART, bytes=1 + now.bytes // _PART):
        return make()
    return None


def table_at_hand(law: Dist[Any]) -> Table | None:
    """A law's table, unless it is large and not yet built."""
    formula = formula_of(law)
    if formula is None or (not is_postponed(law) and formula.outcomes.at_least() <= EAGER):
        return table_of(law)
    return unless_large(lambda: table_of(law))


class Postponed(Outcomes[Any]):
    """The outcomes of a table that is not built yet. Until it is, anything may be one."""

    def __init__(self, make: Callable[[], Dist[Any]], fewest: int, examples: Sequence[Any]) -> None:
        self._make, self._fewest, self.examples = make, fewest, examples
        self.built: Dist[Any] | None = None
        self._limits = current_limits()
        self.recipe = Recipe(Postponed, (make, fewest, examples))

    def listed(self) -> Dist[Any]:
        if self.built is None:
            # Limits that were raised to make this law still hold for its table, unless others are set now.
            now = current_limits()
            room = Limits(*map(max, now, self._limits)) if now == Limits() else now
            with limits(**room._asdict()):
                check_size("the table of this law", self._fewest)
                self.built = self._make()
        return self.built

    def read(self, x: Any) -> Any:
        if error := unhashable([x]):
            raise error
        return NONE if x is None else x

    def how_many(self) -> int:
        return len(self.listed())

    def at_least(self) -> int:
        return self._fewest

    def __iter__(self) -> Iterator[Any]:
        return iter(self.listed())


def is_postponed(law: Dist[Any]) -> bool:
    return (formula := formula_of(law)) is not None and isinstance(formula.outcomes, Postponed)


def is_built(law: Dist[Any]) -> bool:
    """Whether a postponed table has been built."""
    formula = formula_of(law)
    return formula is not None and isinstance(formula.outcomes, Postponed) and bool(formula.outcomes.built)


def fewest_in(law: Dist[Any]) -> int:
    """How many outcomes a law's table lists, at the least."""
    return len(table_of(law)[0]) if (formula := formula_of(law)) is None else formula.outcomes.at_least()


def is_infinite(x: Any) -> bool:
    return isinstance(x, float) and math.isinf(x)


def one_of_each_type(outcomes: Collection[T]) -> list[T]:
    """The first three, one of every other type, and an infinite one."""
    few, last = list(islice(outcomes, 3)), dict(zip(map(type, outcomes), outcomes, strict=True))
    few += [x for kind, x in last.items() if kind not in map(type, few)]
    return [*few, *islice(filter(is_infinite, outcomes), 1)] if any(map(is_float, few)) else few


def examples_of(law: Dist[Any]) -> Sequence[Any]:
    """A few values of the form of a law's outcomes."""
    outcomes = table_of(law)[0] if (formula := formula_of(law)) is None else formula.outcomes
    if isinstance(outcomes, Postponed):
        return outcomes.examples
    is_listed = formula is None or isinstance(outcomes, Listed)
    return one_of_each_type(outcomes) if is_listed else list(islice(outcomes, 3))


def postponed(
    family: Family,
    name: str,
    recipe: Recipe,
    outcomes: Postponed,
    chance: Callable[[Any], Any],
    door: str,
) -> Dist[Any]:
    """A law by formula. Where `chance` gives None, the table answers. `door` says what needs no table."""

    def look_up(x: Any) -> Any:
        by_formula = outcomes.built is None and shortcuts_are_on() and not holds_unknowns(x)
        return found if by_formula and (found := chance(x)) is not None else chance_of(outcomes.listed(), x)

    formula = Formula(look_up, outcomes, check=False)
    formula.family, formula.name, formula.recipe, formula.door = family, name, recipe, door
    formula.examples = outcomes.examples
    formula.kernel = lambda: table_of(outcomes.listed())
    return from_formula(formula)
