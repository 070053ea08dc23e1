"""A large draw whose parameter has a finite prior. Each answer is the average of the rows' answers."""

import operator
from collections.abc import Callable
from typing import Any

from coalg.defining.naming import sized_as
from coalg.exact.switch import shortcut
from coalg.kets.averages import average
from coalg.kets.channel import Channel, pushed
from coalg.kets.dist import Dist, chance_of, formula_of, mixture, support_of
from coalg.kets.formula import CHECKED
from coalg.kets.ket import Ket
from coalg.prover.core.run import current_run
from coalg.shortcuts.families import Mix, family_of
from coalg.shortcuts.postponed import (
    Postponed,
    examples_of,
    is_built,
    is_large,
    is_postponed,
    one_of_each_type,
    postponed,
    unless_large,
)
from coalg.stored import Recipe

_SMALL = 8
"""So few draws are not worth a look at their size."""


def averaged(family: Mix, ask: Callable[[Dist[Any]], Any]) -> Any:
    table = support_of(family.prior)
    return average(table, [ask(family.row(x)) for x in table[0]])


def _mixed(family: Mix, recipe: Recipe) -> Dist[Any]:
    # Making each row now refuses a wrong input now.
    examples = [y for x in support_of(family.prior)[0] for y in examples_of(family.row(x))]
    return postponed(
        family,
        "this mixture",
        recipe,
        Postponed(lambda: mixture(*family), 1, one_of_each_type(examples)),
        lambda x: averaged(family, lambda row: chance_of(row, x)),
        "what its rows do; and prior.approximate().bind(channel) answers in decimals",
    )


@shortcut(pushed)
def over_a_finite_prior(channel: Channel[Any, Any], omega: Dist[Any]) -> Dist[Any] | None:
    if not (sized := sized_as(channel)) or formula_of(omega) or current_run():
        return None
    n, inputs = sized[1], support_of(omega)[0]
    if type(n) is not int or n <= _SMALL or len(inputs) > CHECKED:
        return None
    widest_first = sorted(inputs, key=lambda x: -len(x) if isinstance(x, Ket) else 0)
    for row in map(channel, widest_first):  # the first that is not certain shows their size
        formula = formula_of(row)
        if formula and (is_postponed(row) or is_large(formula.outcomes.at_least(), n)):
            return _mixed(Mix(omega, channel), Recipe(operator.rshift, (channel, omega)))
        if formula or len(row) > 1:
            break
    return None


@shortcut(Dist.marginal)
def of_each_row(law: Dist[Any], *positions: Any) -> Dist[Any] | None:
    if not isinstance(family := family_of(law), Mix) or current_run():
        return None
    parts = Mix(family.prior, lambda x: family.row(x).marginal(*positions))
    return unless_large(lambda: mixture(*parts)) or _mixed(parts, Recipe(law.marginal, positions))


def unlisted_mixture(law: Dist[Any]) -> Mix | None:
    """A mixture's rows, unless its own table is there to answer."""
    family = family_of(law)
    return family if isinstance(family, Mix) and not current_run() and not is_built(law) else None


@shortcut(Dist.cdf)
def mean_cdf(law: Dist[Any], x: Any) -> Any:
    return (family := unlisted_mixture(law)) and averaged(family, lambda row: row.cdf(x))


@shortcut(Dist.prob)
def mean_chance(law: Dist[Any], p: Any) -> Any:
    family = unlisted_mixture(law) if type(p) is range else None
    return family and averaged(family, lambda row: row.prob(p))
