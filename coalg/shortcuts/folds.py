"""A fold of a product law, with no table: many colours as one binomial after another.

After each colour it holds a weight for each state and number of balls used, and for each number of parts if
the factor in front needs that. The step is called once for each state and count that can occur.

The weight at u balls is kept times u!, which makes it a short integer for all the library's laws.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate, compress, pairwise
from math import comb, gcd
from operator import mul
from typing import Any, NamedTuple

from coalg.exact import ring
from coalg.exact.counting import factorial
from coalg.exact.inputs import function
from coalg.exact.limits import check_size
from coalg.exact.polynomial import Poly, Ring, is_zero
from coalg.exact.switch import shortcut
from coalg.exact.symbolic import Number, exact, ratio, split
from coalg.kets.dist import Dist, formula_of, with_table
from coalg.kets.folds import Step, as_state, places_of
from coalg.kets.outcomes import find, tally
from coalg.kets.partitions import Partitions
from coalg.kets.products import Product
from coalg.kets.sets import Multisets
from coalg.kets.tables import Table, trimmed
from coalg.prover.core.run import current_run
from coalg.shortcuts.families import Draws
from coalg.shortcuts.formulas import accepted
from coalg.shortcuts.progress import progress

_WHAT = "this fold"
Cells = dict[tuple[int, int], dict[Any, Ring]]
"""From (balls used, parts) to the weight of each state."""
Polynomials = dict[Any, tuple[int, Any]]
"""From a state to (low, p), whose weight at u balls is u! times the coefficient of z^u in z^low p(z)."""


class _Place(NamedTuple):
    """One colour, or one size of part."""

    label: Any
    balls: int
    """What each of its count takes."""
    most: int
    room: int
    """The most balls that the later places can take."""
    later: tuple[int, int]
    """The fewest and the most balls in one later part."""


class _Plan(NamedTuple):
    """The chance of an outcome is fronts[parts], times the ways to share n balls among the places, times the
    entry in each place's row. Without `counts_parts`, the parts stay at 0.
    """

    n: int
    places: list[_Place]
    row: Callable[[_Place], tuple[list[Ring], Ring]]
    fronts: dict[int, Number]
    counts_parts: bool = False


def _rows(form: Product, for_part: Number, for_ball: Number) -> Callable[[_Place], tuple[list[Ring], Ring]]:
    def row(place: _Place) -> tuple[list[Ring], Ring]:
        tilt, counts = for_part * for_ball**place.balls, range(1, place.most + 1)
        weights = (exact(form.weight(place.label, c)) * factorial(c * place.balls) * tilt**c for c in counts)
        return ring.over_common_total([exact(1), *weights])

    return row


def _denominator(*values: Any) -> Number:
    return ratio(ring.lcm([1, *[split(exact(x))[1] for x in values]]))


def _for_draws(draws: Multisets[Any], form: Product, colours: Sequence[Any], family: Draws | None) -> _Plan:
    n, bounds = draws.size, tally(list(draws.colours), draws.most or [draws.size] * len(colours))
    rooms = [0, *accumulate(bounds[x] for x in reversed(colours))][-2::-1]
    places = [_Place(x, 1, min(bounds[x], n), room, (1, 1)) for x, room in zip(colours, rooms, strict=True)]
    if family:
        _, urn, step = family
        front = ratio(1, ring.rising(sum(urn.values()), n, step))
        return _Plan(n, places, lambda p: (ring.risings(find(urn, p.label, 0), p.most, step), 1), {0: front})
    unit = _denominator(*[form.weight(p.label, 1) for p in places if p.most])
    return _Plan(n, places, _rows(form, exact(1), unit), {0: exact(form.front(n)) / factorial(n) / unit**n})


def _for_partitions(shapes: Partitions, form: Product, sizes: Sequence[int]) -> _Plan:
    n, most = shapes.size, shapes.size if shapes.most is None else min(shapes.size, shapes.most)
    check_size(_WHAT, n * most // 8)
    places = [
        _Place(j, j, min(n // j, most), n, (min(following, sizes[-1]), max(following, sizes[-1])))
        for j, following in pairwise(sizes)
    ] + [_Place(sizes[-1], sizes[-1], min(n // sizes[-1], most), 0, (1, 1))]
    fronts = {k: exact(form.front(k)) for k in range(1, most + 1)}
    # A front c t^k, as Ewens's is, needs no count of the parts: t goes into each part's weight.
    tilt = fronts[2] / fronts[1] if most == n > 1 and fronts[1] and fronts[2] else None
    if tilt is not None and any(fronts[k + 1] != fronts[k] * tilt for k in range(2, n)):
        tilt = None
    for_part = exact(1) if tilt is None else tilt
    unit = _denominator(*[for_part * j * form.weight(j, 1) for j in (1, 2)[:n]])
    row, scale = _rows(form, for_part, unit), factorial(n) * unit**n
    if tilt is not None:
        return _Plan(n, places, row, {0: fronts[1] / tilt / scale})
    return _Plan(n, places, row, {k: v / scale for k, v in fronts.items() if v}, counts_parts=True)


def _by_cells(layer: Cells, step: Step, place: _Place, row: list[Ring], plan: _Plan) -> Cells:
    (x, balls, _, room, (small, large)), n = place, plan.n
    fewest, most = (min(plan.fronts), max(plan.fronts)) if plan.counts_parts else (0, n)

    def is_open(left: int, parts: int) -> bool:
        """Whether the later places may complete an outcome from here."""
        return 0 <= left <= room and max(fewest - parts, -(-left // large)) <= min(
            most - parts, left // small
        )

    # States go by number, so that the innermost loop indexes lists and hashes nothing.
    states = list(set().union(*layer.values()))
    number = {state: i for i, state in enumerate(states)}.__getitem__
    rows = {cell: (list(map(number, weights)), list(weights.values())) for cell, weights in layer.items()}
    sources: dict[tuple[int, int], list[Any]] = defaultdict(list)
    reached: dict[Any, int] = {}
    for count, factor in enumerate(row):
        taken, added = count * balls, count * plan.counts_parts
        cells = [(u, k) for u, k in layer if is_open(n - u - taken, k + added)] if factor else []
        targets = [0] * (len(states) if cells else 0)
        for i in set().union(*[rows[cell][0] for cell in cells]):
            target = step(states[i], x, count)
            try:
                targets[i] = reached.setdefault(target, len(reached))
            except TypeError:
                as_state(target)
                raise
        check_size(_WHAT, len(reached))
        for u, k in cells:
            sources[u + taken, k + added].append((*rows[u, k], targets, factor * comb(u + taken, taken)))
    after: Cells = {}
    states, held = list(reached), 0
    for cell, terms in sources.items():
        is_sparse = 8 * sum([len(term[0]) for term in terms]) < len(states)
        sums: Any = defaultdict(int) if is_sparse else [0] * len(states)
        for numbers, weights, targets, scale in terms:
            for i, weight in zip(numbers, weights, strict=True):
                sums[targets[i]] += weight * scale
        pairs = zip(map(states.__getitem__, sums), sums.values(), strict=True) if is_sparse else ()
        after[cell] = dict(pairs or zip(compress(states, sums), filter(None, sums), strict=True))
        check_size(_WHAT, held := held + len(after[cell]))
    return after


def _by_polynomials(layer: Polynomials, step: Step, place: _Place, row: list[int], n: int) -> Polynomials:
    from flint import fmpz_poly

    x, balls = place.label, place.balls

    @cache
    def factor(counts: tuple[int, ...]) -> Any:
        terms = [0] * ((counts[-1] - counts[0]) * balls + 1)
        for c in counts:
            terms[(c - counts[0]) * balls] = row[c]
        return fmpz_poly(terms)

    possible = [c for c, w in enumerate(row) if w]
    after: Polynomials = {}
    for state, (low, weights) in layer.items():
        groups: dict[Any, list[int]] = defaultdict(list)
        for c in possible:
            if low + c * balls > n:
                break
            target = step(state, x, c)
            groups[target if type(target) is int else as_state(target)].append(c)
        for target, counts in groups.items():
            first = low + counts[0] * balls
            more = weights.mul_low(factor(tuple(counts)), n + 1 - first)
            if target in after:
                start, held = after[target]
                if start > first:
                    (start, held), (first, more) = (first, more), (start, held)
                after[target] = start, held + (more.left_shift(first - start) if first > start else more)
            else:
                after[target] = first, more
        check_size(_WHAT, len(after) * n // 8)
    return after


class _Layer:
    """The weights after some of the places, over one total: as cells, or where faster as polynomials."""

    def __init__(self, plan: _Plan, start: Any) -> None:
        self.plan, self.is_plain = plan, True
        self.cells: Cells = {(0, 0): {as_state(start): 1}}
        self.polynomials: Polynomials | None = None
        self.total: Any = 1

    def _is_crowded(self) -> bool:
        """Whether each state has so many weights that a product of polynomials beats a loop over them."""
        if self.polynomials is None:
            states, weights = len(set().union(*self.cells.values())), sum(map(len, self.cells.values()))
        else:
            states, weights = len(self.polynomials), sum([p.length() for _, p in self.polynomials.values()])
        check_size(_WHAT, weights // 4, 4 * (self.total.bit_length() + self.plan.n))
        return weights > states * (4 if states <= self.plan.n + 1 else 24)

    def _cofactors(self) -> list[int]:
        """n! / u!, for each u."""
        return list(accumulate(range(self.plan.n, 0, -1), mul, initial=1))[::-1]

    def _to_polynomials(self) -> Polynomials:
        from flint import fmpz_poly

        scales, rows = self._cofactors(), defaultdict[Any, dict[int, Any]](dict)
        for (used, _), weights in self.cells.items():
            for state, weight in weights.items():
                rows[state][used] = weight * scales[used]
        self.total *= scales[0]
        return {
            state: (low := min(row), fmpz_poly([row.get(u, 0) for u in range(low, max(row) + 1)]))
            for state, row in rows.items()
        }

    def _to_cells(self, polynomials: Polynomials) -> Cells:
        orders, cells = list(accumulate(range(1, self.plan.n + 1), mul, initial=1)), Cells()
        for state, (low, weights) in polynomials.items():
            for used, weight in enumerate(map(int, weights.coeffs()), low):
                if weight:
                    cells.setdefault((used, 0), {})[state] = weight * orders[used]
        common = gcd(self.total, *[w for weights in cells.values() for w in weights.values()])
        self.total //= common
        return {cell: {s: w // common for s, w in weights.items()} for cell, weights in cells.items()}

    def advance(self, step: Step, place: _Place, row: list[Any], scale: Ring) -> None:
        n = self.plan.n
        self.is_plain = self.is_plain and Poly not in map(type, (*row, scale))
        is_free = not self.plan.counts_parts and place.room >= n and place.later[0] == 1
        if not (self._is_crowded() and self.is_plain and is_free):
            if self.polynomials is not None:
                self.cells, self.polynomials = self._to_cells(self.polynomials), None
            self.cells, self.total = _by_cells(self.cells, step, place, row, self.plan), self.total * scale
            return
        scales = self._cofactors()
        row = [w * scales[c * place.balls] for c, w in enumerate(row)]
        shared = gcd(*row)
        before = self._to_polynomials() if self.polynomials is None else self.polynomials
        found = _by_polynomials(before, step, place, [w // shared for w in row], n)
        common = total = self.total * (row[0] // shared)
        for _, weights in found.values():
            common = gcd(common, int(weights.content()))
        self.polynomials = {state: (low, weights // common) for state, (low, weights) in found.items()}
        self.total = total // common


def _is_signed(weights: Sequence[Ring], total: Ring) -> bool:
    return any(isinstance(w, int) and w < 0 for w in (*weights, total))


def _folded(plan: _Plan, step: Step, start: Any, *, trusted: bool) -> Table | None:
    """None if a factor of a user's law is negative: a chance may then be so too, and not be seen."""
    tops, total = ring.over_common_total(plan.fronts.values())
    if not tops or (not trusted and _is_signed(tops, total)):
        return None
    layer, fronts = _Layer(plan, start), dict(zip(plan.fronts, tops, strict=True))
    with progress("folding", len(plan.places)) as done:
        for i, place in enumerate(plan.places, 1):
            row, scale = plan.row(place)
            if not trusted and _is_signed(row, scale):
                return None
            layer.advance(step, place, row, scale)
            done(i)
    ends = [(s, w * fronts.get(k, 0)) for (_, k), weights in layer.cells.items() for s, w in weights.items()]
    kept = [(state, w) for state, w in ends if not is_zero(w)]
    return trimmed(tally([state for state, _ in kept], [w for _, w in kept]), total * layer.total, 1)


@shortcut(Dist.fold)
def of_a_product_law(law: Dist[Any], step: Step, start: Any, *, reverse: bool = False) -> Dist[Any] | None:
    formula = formula_of(law)
    if formula is None or not isinstance(form := formula.shape, Product) or current_run():
        return None
    outcomes: Any = formula.outcomes
    if outcomes.size == 0:
        return None
    check_size(_WHAT, outcomes.size + 1, outcomes.size * outcomes.size.bit_length())
    places = places_of(outcomes, reverse=reverse)
    if isinstance(outcomes, Multisets):
        plan = _for_draws(outcomes, form, places, formula.family)
    else:
        plan = _for_partitions(outcomes, form, places)
    found = _folded(plan, function(step, "a fold's step"), start, trusted=formula.is_trusted)
    table = accepted(formula, found)
    return table and with_table(*table)
