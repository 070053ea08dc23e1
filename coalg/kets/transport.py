"""The Wasserstein distance: the least expected distance between the two parts of a coupling.

It is found exactly, by the simplex method on the transport problem.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

from coalg.exact import ring
from coalg.exact.errors import InvalidTypeError, brief
from coalg.exact.inputs import positive
from coalg.exact.limits import check_size
from coalg.exact.plain_numbers import Plain, is_bool, truth_as_int
from coalg.exact.symbolic import Number, Symbolic, exact, share
from coalg.kets.averages import average, observer
from coalg.kets.tables import Table, is_plain, side_by_side

Cell = tuple[int, int]
Amount = tuple[Any, int]
"""x + k epsilon, for an infinitesimal epsilon. With it no route in use is ever empty, so no step repeats."""


def _less(a: Amount, b: Amount) -> Amount:
    return a[0] - b[0], a[1] - b[1]


def _first_plan(supply: Sequence[Any], demand: Sequence[Any]) -> dict[Cell, Amount]:
    """Serve the demands in turn from the supplies in turn."""
    have: list[Amount] = [(x, 1) for x in supply]
    need: list[Amount] = [(x, 0) for x in demand[:-1]] + [(demand[-1], len(supply))]
    plan, i, j = {}, 0, 0
    while j < len(need):
        plan[i, j] = moved = min(have[i], need[j])
        have[i], need[j] = _less(have[i], moved), _less(need[j], moved)
        i, j = (i, j + 1) if need[j] == (0, 0) else (i + 1, j)
    return plan


def _prices(
    plan: dict[Cell, Amount], costs: Sequence[Sequence[Any]]
) -> tuple[dict[int, Any], dict[int, int]]:
    """Prices whose sum is the cost of each route in use, and each place's parent in the tree of those.

    Supply i is the place i, and demand j the place ~j.
    """
    routes: dict[int, list[tuple[int, Any]]] = {}
    for i, j in plan:
        routes.setdefault(i, []).append((~j, costs[i][j]))
        routes.setdefault(~j, []).append((i, costs[i][j]))
    prices, parents, places = {0: 0}, {}, [0]
    for place in places:
        for other, cost in routes[place]:
            if other not in prices:
                prices[other], parents[other] = cost - prices[place], place
                places.append(other)
    return prices, parents


def _open_route(plan: dict[Cell, Amount], parents: dict[int, int], i: int, j: int) -> None:
    """Send all that can go round the cycle which a new route closes, and drop the route that this empties."""
    down, up = [i], [~j]
    for path in (down, up):
        while path[-1] in parents:
            path.append(parents[path[-1]])
    while len(down) > 1 and len(up) > 1 and down[-2] == up[-2]:
        down.pop()
        up.pop()
    cells = [(max(a, b), ~min(a, b)) for a, b in pairwise([*down, *up[-2::-1]])]
    emptied = min(cells[::2], key=plan.__getitem__)
    plan[i, j] = moved = plan[emptied]
    for k, cell in enumerate(cells):
        plan[cell] = _less(plan[cell], _less((0, 0), moved) if k % 2 else moved)
    del plan[emptied]


def _best_plan(
    supply: Sequence[Any], demand: Sequence[Any], costs: Sequence[Sequence[Any]]
) -> dict[Cell, Amount]:
    """For positive supplies and demands with one sum."""
    plan = _first_plan(supply, demand)
    prices, parents = _prices(plan, costs)
    i = settled = 0
    while settled < len(supply):
        lowest, j = min([(cost - prices[~j], j) for j, cost in enumerate(costs[i])])
        settled += 1
        if lowest < prices[i]:
            _open_route(plan, parents, i, j)
            (prices, parents), settled = _prices(plan, costs), 0
        i = (i + 1) % len(supply)
    return plan


def _position(x: Any) -> Number:
    if isinstance(x, str) or not (is_bool(x) or isinstance(x, Symbolic) or hasattr(x, "__float__")):
        raise InvalidTypeError(
            f"the outcome {brief(x)} is not a number; pass distance=, a function of two outcomes"
        )
    return exact(truth_as_int(x), "an outcome")


def _on_the_line(first: Table, second: Table) -> Number:
    """The area between the two cumulative distribution functions."""
    (mine, a), (theirs, b) = first, second
    gaps = sorted(
        [(_position(x), v * b - w * a) for x, v, w in side_by_side(mine, theirs)], key=lambda g: g[0]
    )
    areas, ahead = [], 0
    for (x, gap), (y, _) in pairwise(gaps):
        ahead += gap  # type: ignore[assignment]
        areas.append((y - x) * abs(share(ahead, a * b)))
    return ring.add_all(areas)


def wasserstein(first: Table, second: Table, distance: Callable[[Any, Any], Plain] | None) -> Any:
    """For tables that hold possible outcomes alone."""
    if distance is None:
        return _on_the_line(first, second)
    (mine, a), (theirs, b) = first, second
    n, m = len(mine), len(theirs)
    check_size("this transport problem", n * m * max(1, (n + m) // 200))
    found: list[Any] = [distance(x, y) for x in mine for y in theirs]
    costs: list[Any] = [positive(truth_as_int(d), "a distance", strictly=False) for d in found]
    whole, unit = ring.over_common_total(costs)
    is_whole = is_plain(first) and is_plain(second) and ring.all_integers([*whole, unit])
    supply: list[Any] = [w * b if is_whole else share(w, a) for w in mine.values()]
    demand: list[Any] = [w * a if is_whole else share(w, b) for w in theirs.values()]
    costs = whole if is_whole else costs  # polynomials have no order, and the numbers that they stand for do
    plan = _best_plan(supply, demand, [costs[i * m : (i + 1) * m] for i in range(n)])
    weights, total = ring.over_common_total([exact(amount) for amount, _ in plan.values()])
    coupling = dict(zip(plan, weights, strict=True)), total * (a * b if is_whole else 1)
    # As in any expectation, distances that are decimals give a decimal.
    return average(coupling, list(map(observer(lambda cell: found[cell[0] * m + cell[1]]), plan)))
