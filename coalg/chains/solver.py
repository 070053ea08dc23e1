"""The one linear solver behind stationary laws, limits, hitting and rewards.

It finds the least solution of

    totals[i] x[i] = constants[i] + sum_j rows[i][j] x[j]

one strongly connected class at a time, on just the unknowns that the wanted ones depend on. A value is a
numerator and a denominator, which are reduced only when they have doubled in length.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from coalg.chains import graph
from coalg.chains.arithmetic import INTEGERS, LONG, POLYNOMIALS, Arithmetic, Entry, Quotient, over_one_total
from coalg.chains.elimination import CONSTANT, Elimination, checked_pivot
from coalg.chains.minors import by_minors
from coalg.chains.moves import Moves, Row
from coalg.exact import ring
from coalg.exact.limits import check_digits, check_size
from coalg.exact.polynomial import Ring, is_zero


class System(NamedTuple):
    """The equations above, with the values of some unknowns `known`."""

    rows: Sequence[Row] | Mapping[int, Row]
    totals: Sequence[Ring] | Mapping[int, Ring]
    constants: Mapping[int, Ring]
    known: Mapping[int, Ring]


class Solution(NamedTuple):
    """The wanted values, over one denominator."""

    tops: list[Ring]
    bottom: Ring
    determinants: list[Ring]
    """With a user's symbols, those of the classes. The solution holds where none of them is 0."""


def solve(system: System, wanted: Collection[int], source: Moves) -> Solution:
    """Solve a system that has the weights of `source`. A closed class must have no constant term."""
    rows, totals, constants, known = system
    plain = source.is_plain and ring.all_integers(constants.values())
    *_, same, reduced = arithmetic = INTEGERS if plain else POLYNOMIALS
    classes = graph.components(rows, wanted, known)
    # A value is dropped after the last class that reads it, so a long chain holds few at a time.
    last_reader = {j: members for members in classes for i in members for j in rows[i]}
    last_reader.update({i: [] for i in wanted})
    values: dict[int, Quotient] = {i: (x, 1) for i, x in known.items()}
    determinants: list[Ring] = []
    ceiling = LONG.bit_length() if plain else -1
    top: Entry
    bottom: Entry
    for members in classes:
        if len(members) == 1:
            (i,) = read = members
            top, bottom, leaving = constants.get(i, 0), 1, totals[i]
            for j, w in rows[i].items():
                if j == i:
                    leaving = leaving - w
                    continue
                a, b = values.pop(j) if last_reader[j] is members else values[j]
                if same(b, bottom):
                    top = top + w * a
                elif same(bottom, 1):
                    top, bottom = w * a if same(top, 0) else top * b + w * a, b
                else:
                    up, b = reduced(bottom, b)
                    a = a * (w * up)
                    top, bottom = (top + a, bottom) if same(b, 1) else (top * b + a, bottom * b)
            if same(top, 0):
                values[i] = 0, 1
                continue
            if source.is_generic:
                determinants.append(checked_pivot(leaving))
            values[i] = top, (bottom := bottom * leaving)
            longest = bottom.bit_length()
        else:
            read = [i for i in members if last_reader[i] is not members]
            if plain and len(read) == 1 and (value := _round_a_loop(system, members, values)):
                values[members[0]], longest = value, value[1].bit_length()
            else:
                found, determinant = _class_values(
                    system, members, read, values, arithmetic, source.is_generic
                )
                values.update(found)
                determinants += [determinant] if source.is_generic else []
                longest = max(bottom.bit_length() for _, bottom in found.values())
            for i in members:
                for j in rows[i]:
                    if j in values and last_reader[j] is members:
                        del values[j]
        if longest > ceiling:
            values.update(found := _reduced({i: values[i] for i in read}, arithmetic))
            if plain and (longest := max(bottom.bit_length() for _, bottom in found.values())) > ceiling // 2:
                ceiling = 2 * longest
                check_size("this answer", bits=longest)
                check_digits("this linear system", sum(bottom.bit_length() for _, bottom in values.values()))
    return Solution(*over_one_total([values[i] for i in wanted], arithmetic), determinants)


def _round_a_loop(system: System, members: list[int], values: dict[int, Quotient]) -> Quotient | None:
    """The value x of the first state of a small class, if every other move in it leads further on.

    Each state then has the value (a + b x) / d, found in one pass from the last.
    """
    if len(members) > 200:  # sequential products of long numbers would cost more than elimination
        return None
    rows, totals, constants, _ = system
    forms: dict[int, tuple[Entry, Entry, Entry]] = {members[0]: (0, 1, 1)}
    for i in reversed(members):
        a, b, d, leaving = constants.get(i, 0), 0, 1, totals[i]
        for j, w in rows[i].items():
            if j in forms:
                p, q, r = forms[j]
            elif j in values:
                (p, r), q = values[j], 0
            elif j == i:
                leaving = leaving - w
                continue
            else:
                return None
            if r != d:
                shared = 1 if d == 1 or r == 1 else INTEGERS.gcd(d, r)
                up, w = r // shared, w * (d // shared)
                a, b, d = a * up, b * up, d * up
            a, b = a + w * p, b + w * q
        forms[i] = a, b, d * leaving
    a, b, d = forms[members[0]]
    return (a, d - b) if a else (0, 1)


def _reduced(values: dict[int, Quotient], arithmetic: Arithmetic) -> dict[int, Quotient]:
    """Values without the factor that they all share. Equal denominators stay one object."""
    gcd, divided, *_ = arithmetic
    bottoms = {id(bottom): bottom for _, bottom in values.values()}
    common = gcd(*bottoms.values(), *(top for top, _ in values.values()))
    bottoms = {key: divided(bottom, common) for key, bottom in bottoms.items()}
    return {i: (divided(top, common), bottoms[id(bottom)]) for i, (top, bottom) in values.items()}


def _class_values(
    system: System,
    members: list[int],
    read: list[int],
    values: dict[int, Quotient],
    arithmetic: Arithmetic,
    generic: bool,
) -> tuple[dict[int, Quotient], Ring]:
    """The values in a class that are `read` from outside it, given those of the classes that it leads to.

    With `generic` weights, the determinant that they rest on comes with them.
    """
    rows, totals, constants, _ = system
    *_, same, reduced = arithmetic
    equations: dict[int, dict[int, Entry]] = {i: dict(rows[i]) for i in members}
    exits = [(row, j) for row in equations.values() for j in row if j not in equations]
    scale: Entry = 1
    for _, j in exits:
        if not same(bottom := values[j][1], scale):
            scale = bottom if same(scale, 1) else scale * reduced(scale, bottom)[1]
    for i, row in equations.items():
        row[i] = row.get(i, 0) - totals[i]
        if i in constants:
            row[CONSTANT] = constants[i] * scale
    for row, j in exits:
        top, bottom = values[j]
        row[CONSTANT] = row.get(CONSTANT, 0) + row.pop(j) * (
            top if bottom is scale else top * arithmetic.divided(scale, bottom)
        )
    if all(is_zero(row.get(CONSTANT, 0)) for row in equations.values()):
        return dict.fromkeys(read, (0, 1)), 1
    if arithmetic is INTEGERS and len(members) > 32:
        # One value may serve them all, as when every way out leads surely to the target.
        sums = [
            (row.get(CONSTANT, 0), row.get(CONSTANT, 0) - sum(row.values())) for row in equations.values()
        ]
        top, bottom = next(pair for pair in sums if pair[0])
        if bottom and all(a * bottom == b * top for a, b in sums):
            return dict.fromkeys(read, (top, bottom * scale)), 1
    if arithmetic is POLYNOMIALS and (expanded := by_minors(equations, read)):
        found, determinant = expanded
    else:
        elimination = Elimination(equations, arithmetic, generic=generic)
        found, determinant = elimination.solve(read), elimination.determinant[0]
    bottoms = {id(bottom): bottom for _, bottom in map(found.__getitem__, read)}
    bottoms = {key: bottom * scale for key, bottom in bottoms.items()}
    return {i: (found[i][0], bottoms[id(found[i][1])]) for i in read}, determinant
