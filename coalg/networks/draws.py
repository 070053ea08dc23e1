"""Independent draws from a network, evidence included. None is rejected or weighted.

Variable elimination is walked backwards: each step's summed variables are drawn given the ones that it kept.
The variables that no evidence depends on are then drawn from their own rows, parents first.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from coalg.exact.errors import InvalidTypeError
from coalg.exact.limits import check_events, check_size
from coalg.networks.factors import Factor, eliminated, eliminations, sizes_in
from coalg.networks.inference import Posterior

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


def _extend(
    drawn: dict[str, NDArray[np.intp]], factors: Sequence[Factor], count: int, random: np.random.Generator
) -> None:
    """Draw the variables of these factors that have no values yet, in proportion to their product."""
    import numpy as np

    sizes = sizes_in(factors)
    old, new = [name for name in sizes if name in drawn], [name for name in sizes if name not in drawn]
    if not new:
        return
    shape = [sizes[name] for name in new]
    check_size("one step of this sample", math.prod(shape))
    cases = np.zeros(count, np.intp)
    for name in old:
        cases = cases * sizes[name] + drawn[name]
    order = np.argsort(cases, kind="stable")
    chosen, levels = np.empty(count, np.intp), random.random(count)
    for members in np.split(order, np.flatnonzero(np.diff(cases[order])) + 1):
        fixed = {name: int(drawn[name][members[0]]) for name in old}
        sums: list[Any] = list(accumulate(eliminated([f.at(fixed) for f in factors], new).entries(new)))
        # The integers may be far past the range of floats, and their quotients are not.
        chosen[members] = np.searchsorted([x / sums[-1] for x in sums], levels[members], side="right")
    drawn.update(zip(new, np.unravel_index(chosen, shape), strict=True))


def assignments(posterior: Posterior, count: int, random: np.random.Generator) -> list[dict[str, Any]]:
    """So many independent draws of all the variables."""
    variables = list(posterior.variables.values())
    if not posterior.is_plain(variables):
        raise InvalidTypeError("a network with symbols cannot be sampled; give them values with .subs()")
    check_events("this sample", count * len(variables))
    if not count:
        return []
    observed = posterior.ancestors(posterior.observed)
    others = posterior.variables.keys() - {v.name for v in observed}
    rest = [v.factor.at(posterior.fixed) for v in variables if v.name in others]
    drawn: dict[str, NDArray[np.intp]] = {}
    steps = [joined for joined, _ in eliminations(posterior.factors(observed), ())]
    for factors in [*reversed(steps), *([factor] for factor in rest)]:
        _extend(drawn, factors, count, random)
    columns = [
        [v.states[i] for i in drawn[v.name].tolist()]
        if v.name in drawn
        else [v.states[posterior.fixed.get(v.name, 0)]] * count
        for v in variables
    ]
    return [dict(zip(posterior.variables, row, strict=True)) for row in zip(*columns, strict=True)]
