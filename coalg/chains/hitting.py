"""Reaching a set of targets: its probability, and the rewards on the way."""

from collections.abc import Callable, Collection, Iterable
from typing import Any

from coalg.chains import graph
from coalg.chains.long_run import holding_where, stationary, visits
from coalg.chains.moves import Moves, Row, is_generic
from coalg.chains.solver import System, solve
from coalg.exact import quotients, ring
from coalg.exact.algebraic import expression
from coalg.exact.errors import InvalidValueError
from coalg.exact.polynomial import Form, Ring
from coalg.exact.rational import Rational
from coalg.exact.symbolic import Number, Symbolic, number, provisos_of, ratio, share
from coalg.kets import averages
from coalg.kets.outcomes import holds_unknowns
from coalg.kets.tables import Table


def _from_start(moves: Moves, system: System, start: Table, scale: Ring = 1) -> Number:
    """The mean of a system's solution under the start, over `scale`."""
    weights, total = start
    tops, bottom, determinants = solve(system, weights, moves)
    top = sum(w * x for w, x in zip(weights.values(), tops, strict=True))
    if not moves.is_generic and not is_generic(total, scale):
        return share(top, bottom * total * scale)
    reached = graph.distances(moves.rows, weights, system.known)
    conditions = [total, scale, *determinants, *(moves.totals[i] for i in reached if i not in system.known)]
    provisos = frozenset(Form(x) for x in conditions if is_generic(x))
    return number(*quotients.reduced(top, bottom * total * scale), provisos)


def probability(moves: Moves, targets: Iterable[int], start: Table, avoiding: Iterable[int] = ()) -> Number:
    """The probability of reaching a target before any state to avoid."""
    known = dict.fromkeys(avoiding, 0) | dict.fromkeys(targets, 1)
    return _from_start(moves, System(moves.rows, moves.totals, {}, known), start)


def _finite_part(moves: Moves, stops: Iterable[int], start: Table, rewards: dict[int, Any]) -> Any:
    """The expected sum of the rewards until a stop, which is sure to come."""
    constants: Row
    scale: Ring
    if set(map(type, rewards.values())) <= {int}:
        constants, scale = {i: r * moves.totals[i] for i, r in rewards.items() if r}, 1
    elif all(isinstance(r, int | Rational | Symbolic) for r in rewards.values()):
        tops, scale = ring.over_common_total(
            Rational(r) if isinstance(r, int) else r for r in rewards.values()
        )
        constants = {i: r * moves.totals[i] for i, r in zip(rewards, tops, strict=True)}
    else:
        # Decimals and SymPy's expressions stay out of the solver: they are weighed by the visits.
        counts, bottom, determinants = visits(moves, start[0], list(rewards))
        weights = {i: count * moves.totals[i] for i, count in zip(rewards, counts, strict=True)}
        return averages.average(
            holding_where(determinants, (weights, bottom * start[1])), list(rewards.values())
        )
    return _from_start(
        moves, System(moves.rows, moves.totals, constants, dict.fromkeys(stops, 0)), start, scale
    )


def reward(
    moves: Moves, targets: Collection[int], start: Table, paid: Callable[[list[int]], list[Any]]
) -> Any:
    """The expected sum of what the states pay as they are left, until a target. It may be infinite."""
    passing, trapped, traps = [], [], []
    for members in graph.components(moves.rows, start[0], targets):
        if graph.is_closed(moves.rows, members):
            trapped += members
            traps.append(members)
        else:
            passing += members
    amounts = paid(passing + trapped)
    rewards = dict(zip(passing, amounts, strict=False))
    for_ever = {i: r for i, r in zip(trapped, amounts[len(passing) :], strict=True) if r != 0}
    if not for_ever:
        return _finite_part(moves, [*targets, *trapped], start, rewards)
    signs = {1 if r > 0 else -1 for r in for_ever.values()}
    if len(signs) > 1:
        raise InvalidValueError(
            "the targets may be missed, and then gains and losses both add up without end"
        )
    import sympy

    infinite = signs.pop() * sympy.oo
    if not moves.is_generic and not is_generic(*start[0].values(), start[1]):
        return infinite
    risk = probability(moves, for_ever, start, targets)
    if holds_unknowns(risk):
        return infinite
    finite = _finite_part(moves, [*targets, *trapped], start, rewards)
    # At some values of the symbols the risk is gone, and at others these formulas do not hold.
    conditions = [form.value for form in provisos_of(risk) | provisos_of(finite)]
    for members in traps:
        if 0 < len(paying := for_ever.keys() & members) < len(members):
            # A class may shrink to the states that pay nothing.
            weights, total = stationary(moves, members)
            conditions += [total, sum(weights[i] for i in paying)]
    singular = [sympy.Eq(expression(ratio(x)), 0) for x in conditions]
    safe = sympy.Eq(expression(risk), 0)
    value = expression(finite) if isinstance(finite, Rational | Symbolic) else finite
    return sympy.Piecewise((sympy.nan, sympy.Or(*singular)), (value, safe), (infinite, True))
