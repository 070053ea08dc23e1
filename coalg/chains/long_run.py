"""Stationary laws and limits. Each is a table on the numbers of the states."""

from collections.abc import Iterable
from functools import reduce

from coalg.chains import graph
from coalg.chains.balance import balanced
from coalg.chains.moves import Moves, Row, is_generic
from coalg.chains.solver import Solution, System, solve
from coalg.exact import quotients, ring
from coalg.exact.errors import InvalidValueError
from coalg.exact.limits import check_size
from coalg.exact.polynomial import Form, Poly, Ring, is_zero
from coalg.kets import tables
from coalg.kets.tables import Table


def holding_where(conditions: Iterable[Ring], table: Table) -> Table:
    """The table as a generic answer, which is right where none of these is 0."""
    for form in dict.fromkeys(Form(x) for x in conditions if isinstance(x, Poly)):
        table = tables.with_zeros_of(form.value, table)
    return table


def stationary(moves: Moves, members: list[int]) -> Table:
    """The stationary law of a closed class. With symbols, it holds where the class has just one."""
    if found := balanced(moves, members):
        flows, conditions = found
    else:
        # In proportion to the visits between two returns to one state. Without the busiest, the
        # class falls into the smallest pieces.
        columns = moves.arrivals(members)
        busiest = max(members, key=lambda i: len(columns[i]) * len(moves.rows[i]))
        system = System(columns, moves.totals, {}, {busiest: 1})
        flows, _, conditions = solve(system, members, moves)
        if moves.is_generic:
            # By the tree theorem the flows are minors, of which one is this determinant, over a common
            # factor. There is one stationary law just where some minor is not 0.
            common = reduce(quotients.gcd, flows)
            flows = [quotients.divided(x, common) for x in flows]
            conditions = [quotients.reduced(ring.product(conditions), flows[members.index(busiest)])[0]]
    weights = {i: flow * moves.totals[i] for i, flow in zip(members, flows, strict=True)}
    if is_zero(total := sum(weights.values())):
        raise InvalidValueError("these symbols give no stationary law")
    return holding_where(conditions if moves.is_generic else (), (weights, total))


def only_stationary(moves: Moves) -> Table:
    """The stationary law of a chain that has just one."""
    if len(moves.closed) > 1:
        raise InvalidValueError(
            f"this chain has {len(moves.closed)} closed classes, so its stationary law is not unique; "
            "use stationary_laws(), or limit(start)"
        )
    law = stationary(moves, members := moves.closed[0])
    if not moves.is_generic:
        return law
    # It is the only one just where every other state is left for good.
    system = System(moves.rows, moves.totals, {}, dict.fromkeys(members, 1))
    return holding_where(solve(system, range(len(moves.rows)), moves).determinants, law)


def visits(moves: Moves, entering: Row, passing: list[int]) -> Solution:
    """The expected visits to each of some states, before they are left, over its row's total."""
    return solve(System(moves.arrivals(passing), moves.totals, entering, {}), passing, moves)


def _absorbed(moves: Moves, entering: Row, passing: list[int], groups: list[list[int]]) -> Solution:
    """The weight that ends in each group of states, on leaving the `passing` ones."""
    columns = moves.arrivals(passing)
    totals, constants = {i: moves.totals[i] for i in passing}, dict(entering)
    ends = range(len(moves.rows), len(moves.rows) + len(groups))
    for end, group in zip(ends, groups, strict=True):
        columns[end], totals[end], constants[end] = {}, 1, sum(entering.get(j, 0) for j in group)
        for j in group:
            for i, w in columns.get(j, {}).items():
                columns[end][i] = columns[end].get(i, 0) + w
    return solve(System(columns, totals, constants, {}), ends, moves)


def _check_settles(moves: Moves, entering: Row, closed: list[list[int]], period: int) -> None:
    """Refuse a start from which the phases of some closed class of this period get unequal shares.

    The shares are where the chain ends when it is run beside a clock that counts modulo the period.
    """
    place = {
        j: (k, phase)
        for k, members in enumerate(closed)
        for j, phase in graph.phases(moves.rows, members)[1].items()
    }
    number = {(i, 0): k for k, i in enumerate(entering)}
    queue, rows = list(number), []
    groups: list[list[int]] = [[] for _ in range(len(closed) * period)]
    hopeful = graph.distances(moves.arrivals(graph.distances(moves.rows, entering)), place)
    for i, time in queue:
        if i in place:
            groups[place[i][0] * period + (place[i][1] - time) % period].append(number[i, time])
        row: Row = {}
        for j, w in moves.rows[i].items() if i in hopeful and i not in place else ():
            if (after := (j, (time + 1) % period)) not in number:
                number[after] = len(queue)
                queue.append(after)
            row[number[after]] = w
        rows.append(row)
        check_size("this limit", len(queue))
    clocked = Moves(rows, [moves.totals[i] for i, _ in queue])
    passing = [k for k, row in enumerate(rows) if row]
    shares = _absorbed(clocked, dict(enumerate(entering.values())), passing, groups).tops
    if any(x != shares[k - k % period] for k, x in enumerate(shares)):
        raise InvalidValueError(f"from this start the law cycles with period {period}, and has no limit")


def _keeping_period(moves: Moves, law: Table) -> list[Ring]:
    """Conditions under which a closed class with this stationary law has its generic period."""
    stays = {i: moves.rows[i][i] for i in law[0] if i in moves.rows[i]}
    if len(stays) == len(law[0]) and not is_generic(*stays.values()):
        return []
    # It is aperiodic where some state that recurs may stay. That is one condition, but may be a long one.
    staying = sum(law[0][i] * w for i, w in stays.items())
    if stays and (not isinstance(staying, Poly) or len(staying) <= 64):
        return [staying]
    if len(stays) == len(law[0]):
        return list(stays.values())
    return [w for i in law[0] for w in moves.rows[i].values()]


def limit(moves: Moves, start: Table) -> Table:
    """The limit of the law from a start, which is refused if that law keeps cycling."""
    entering, total = start
    closed, passing = [], []
    for members in graph.components(moves.rows, entering):
        if graph.is_closed(moves.rows, members):
            closed.append(members)
        else:
            passing += members
    by_period: dict[int, list[list[int]]] = {}
    for members in closed:
        by_period.setdefault(graph.phases(moves.rows, members)[0], []).append(members)
    for period in sorted(by_period.keys() - {1}):
        _check_settles(moves, entering, by_period[period], period)
    if len(closed) == 1 and not moves.is_generic:
        return holding_where([total], stationary(moves, closed[0]))
    shares, bottom, conditions = _absorbed(moves, entering, passing, closed)
    laws = [stationary(moves, members) for members in closed]
    for law in laws if moves.is_generic else ():
        conditions += _keeping_period(moves, law)
    mixture = laws[0] if len(laws) == 1 else tables.mixed(shares, total * bottom, laws)
    return holding_where([total, *conditions], mixture)
