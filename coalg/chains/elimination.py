"""The equations of one strongly connected class, solved without fractions.

An equation maps each unknown to its coefficient, and `CONSTANT` to its constant term; its sum is 0. States
are eliminated one by one, the cheapest first, for as long as that is estimated to cost less than it saves
FLINT's dense solver, which takes the rest. So a line is eliminated whole, a dense class not at all, and a
grid in part.
"""

import heapq
import itertools
import math
from collections.abc import Collection

from coalg.chains.arithmetic import INTEGERS, Arithmetic, Entry, Quotient
from coalg.chains.moves import dense
from coalg.exact import quotients
from coalg.exact.errors import InvalidValueError
from coalg.exact.limits import check_digits, check_size
from coalg.exact.polynomial import Ratio, is_zero

CONSTANT = -1
Equation = dict[int, Entry]
_GROUP = 32


def checked_pivot(pivot: Entry) -> Entry:
    """The weight with which a state is left, which is 0 only if some weight is negative."""
    if is_zero(pivot):
        raise InvalidValueError("no values of the symbols make these weights the probabilities of a chain")
    return pivot


def _dense_solution(equations: dict[int, Equation], wanted: Collection[int]) -> dict[int, Quotient]:
    from flint import fmpz_mat

    size, place = len(equations), {i: k for k, i in enumerate(equations)}
    right = [-row.pop(CONSTANT, 0) for row in equations.values()]
    matrix = dense(({place[j]: x for j, x in row.items()} for row in equations.values()), size)
    longest = max(map(abs, right)).bit_length()
    if longest > 500 and longest > len(wanted) * sum(row[i].bit_length() for i, row in equations.items()):
        # Lifting takes a step for each word of the solution, so a long right side is multiplied in
        # afterwards.
        units = fmpz_mat([[int(i == j) for j in wanted] for i in place])
        inverse, bottom = matrix.transpose().solve(units).numer_denom()
        tops = (fmpz_mat([right]) * inverse).entries()
        return {i: (top, bottom) for i, top in zip(wanted, tops, strict=True)}
    found, bottom = matrix.solve(fmpz_mat(size, 1, right)).numer_denom()
    return {i: (found[place[i], 0], bottom) for i in wanted}


def _split_hubs(equations: dict[int, Equation]) -> None:
    """Give a name to each group of terms of an unusually long equation. The determinant stays the same.

    Otherwise the whole of it would be rewritten once for each of its unknowns.
    """
    longest = max(2 * _GROUP, 8 * sum(map(len, equations.values())) // len(equations))
    names = itertools.count(CONSTANT - 1, -1)
    for i, row in list(equations.items()):
        while len(row) > longest:
            terms = sorted(row.keys() - {i, CONSTANT})
            for start in range(0, len(terms), _GROUP):
                name = next(names)
                equations[name] = {j: row.pop(j) for j in terms[start : start + _GROUP]} | {name: -1}
                row[name] = 1


class Elimination:
    """Solves one class's equations, which it uses up. With `generic`, it also finds their determinant."""

    def __init__(self, equations: dict[int, Equation], arithmetic: Arithmetic, *, generic: bool) -> None:
        self.equations, self.arithmetic, self.generic = equations, arithmetic, generic
        self.determinant: Ratio = 1, 1
        self._eliminated: list[tuple[int, Entry, Equation]] = []
        self._scales: dict[int, Ratio] = {}
        """What each equation has been multiplied by."""
        self._readers: dict[int, set[int]] = {}
        """The other equations that each unknown is in."""

    def solve(self, wanted: Collection[int]) -> dict[int, Quotient]:
        """The values of these unknowns, and perhaps of others."""
        size = len(self.equations)
        if self.arithmetic is INTEGERS and (
            size <= 8 or 4 * sum(map(len, self.equations.values())) > size**2
        ):
            return _dense_solution(self.equations, wanted)
        _split_hubs(self.equations)
        self._eliminate_while_cheap()
        needed, steps = set(wanted), []
        for step in self._eliminated:
            if step[0] in needed:
                needed.update(step[2])
                steps.append(step)
        rest = [i for i in self.equations if i in needed]
        return self._substituted_back(steps, _dense_solution(self.equations, rest) if rest else {})

    def _cost(self, i: int) -> float:
        """Roughly the nanoseconds that it takes to eliminate a state."""
        row = self.equations[i]
        words = row[i].bit_length() / 64
        return float(len(self._readers[i]) * (len(row) + 4) * (400 + 60 * words + 20 * words**1.5))

    def _eliminate_while_cheap(self) -> None:
        equations, readers = self.equations, self._readers
        readers.update((i, set()) for i in equations)
        for i, row in equations.items():
            for j in row:
                if j != i and j != CONSTANT:
                    readers[j].add(i)
        bits = sum(row[i].bit_length() for i, row in equations.items())
        # A state that one other leads to, with a short equation, costs less to eliminate than to rank.
        for i in reversed(list(equations)):
            if len(readers[i]) <= 1 and len(row := equations[i]) <= 3 and row[i].bit_length() < 200:
                self._eliminate(i)
        queue = [(self._cost(i), i) for i in equations]
        heapq.heapify(queue)
        work = 0.0
        while equations:
            estimate, i = heapq.heappop(queue)
            if (cost := self._cost(i)) > estimate:
                heapq.heappush(queue, (cost, i))
                continue
            if self.arithmetic is INTEGERS and cost > _dense_cost_of_one(
                len(equations), bits, equations[i][i].bit_length()
            ):
                return
            self._eliminate(i)
            if (work := work + cost) > 1e8:
                work = 0
                check_size("this linear system", sum(map(len, equations.values())))
                check_digits(
                    "this linear system", sum(len(row) * row[k].bit_length() for k, row in equations.items())
                )

    def _eliminate(self, i: int) -> None:
        gcd, divided, same, _ = self.arithmetic
        equations, readers = self.equations, self._readers
        row = equations.pop(i)
        pivot = checked_pivot(-row.pop(i))
        self._eliminated.append((i, pivot, row))
        if self.generic:
            unscaled = quotients.divide(pivot, 1, *self._scales.get(i, (1, 1)))
            self.determinant = quotients.multiply(*self.determinant, *unscaled)
        sources = readers.pop(i)
        for j in row:
            if j != CONSTANT:
                (others := readers[j]).update(sources)
                others.discard(i)
                others.discard(j)
        for k in sources:
            other = equations[k]
            scale, factor = pivot, other.pop(i)
            if not same(shared := gcd(pivot, factor), 1):
                scale, factor = divided(pivot, shared), divided(factor, shared)
            if not same(scale, 1):
                other = {j: x * scale for j, x in other.items()}
            for j, x in row.items():
                other[j] = other[j] + factor * x if j in other else factor * x
            content = gcd(checked_pivot(-other[k]), *other.values())
            equations[k] = other if same(content, 1) else {j: divided(x, content) for j, x in other.items()}
            if self.generic:
                self._scales[k] = quotients.multiply(
                    *self._scales.get(k, (1, 1)), *quotients.reduced(scale, content)
                )

    def _substituted_back(
        self, steps: list[tuple[int, Entry, Equation]], values: dict[int, Quotient]
    ) -> dict[int, Quotient]:
        gcd, divided, same, _ = self.arithmetic
        # The common denominator grows only where a division is not exact, and earlier values catch up when
        # read.
        bottom = next(iter(values.values()))[1] if values else 1
        values[CONSTANT] = 1, 1
        for i, pivot, row in reversed(steps):
            top = 0
            for j, x in row.items():
                value, earlier = values[j]
                if earlier is not bottom:
                    values[j] = (value := value * divided(bottom, earlier)), bottom
                top = top + x * value
            shared = gcd(pivot, top)
            if not same(missing := divided(pivot, shared), 1):
                bottom = bottom * missing
                check_size("this answer", len(steps), bottom.bit_length())
            values[i] = divided(top, shared), bottom
        del values[CONSTANT]
        return values


def _dense_cost_of_one(size: int, bits: int, entry: int) -> float:
    """Roughly the nanoseconds that one more unknown costs FLINT: a factorisation modulo a prime, then a
    product with the matrix for each word of a solution of `bits` bits.
    """
    return size**2 / 10 + size * (300 + bits * (1 + entry / 64) / 100) + math.pow(bits, 1.5) / 20
