"""What the shortcuts for laws by formula share."""

from collections.abc import Callable
from typing import Any, TypeVar

from coalg.exact import ring
from coalg.exact.polynomial import Ring, judge_of, same
from coalg.exact.switch import shortcut
from coalg.kets.dist import Dist, formula_of
from coalg.kets.formula import Formula, tabulated
from coalg.kets.tables import Table, Weights, without_zeros

K = TypeVar("K")


def with_kernel(law: Dist[K], kernel: Callable[[], Table | None]) -> Dist[K]:
    """A law by formula, whose table this kernel will build if it is ever needed."""
    if (formula := formula_of(law)) is not None:
        formula.kernel = kernel
    return law


def is_a_law(weights: Weights, total: Ring) -> bool:
    """Whether weights are shown to be 0 or more and to add up to the total. A user's symbols have no sign."""
    values: Any = weights.values()
    if isinstance(total, int) and ring.all_integers(values):
        return total > 0 and min(values, default=0) >= 0 and sum(values) == total
    return judge_of(total, *values) is None and same(sum(values), total)


def accepted(formula: Formula, table: Table | None) -> Table | None:
    """A kernel's table. If a user's formula is no law, the definition is left to say why."""
    if table is None or not (formula.is_trusted or is_a_law(*table)):
        return None
    weights, total = table
    if isinstance(total, int) and total < 0:
        weights, total = {x: -w for x, w in weights.items()}, -total
    return without_zeros(weights), total


@shortcut(tabulated)
def by_its_own_kernel(formula: Formula) -> Table | None:
    return formula.kernel and accepted(formula, formula.kernel())
