"""The law after n steps, and the channel of n steps.

Denominators either stay bounded, and then the laws repeat, or gain digits at a steady rate. So the size of an
answer is judged from the first steps, and a small one is never refused because n is large.
"""

import math
from typing import Any

from coalg.chains import graph
from coalg.chains.arithmetic import INTEGERS, native
from coalg.chains.moves import Moves, Row
from coalg.exact import ring
from coalg.exact.integers import power as integer_power
from coalg.exact.limits import check_digits, check_size
from coalg.kets import tables
from coalg.kets.tables import Table


def _is_dense(size: int, entries: int) -> bool:
    """Whether FLINT's product with a whole matrix costs less than reading this many of its entries."""
    return size <= 1000 and entries > 500 + size**2 / 20


def _step(moves: Moves, law: Table) -> Table:
    rows, size = [(moves.rows[i], moves.totals[i]) for i in law[0]], len(moves.rows)
    if not (_is_dense(size, sum([len(row) for row, _ in rows])) and moves.is_plain and tables.is_plain(law)):
        return tables.mixed(law[0].values(), law[1], rows)
    from flint import fmpz, fmpz_mat

    common: Any = ring.lcm([total for _, total in rows])
    check_size("these steps", size, law[1].bit_length() + common.bit_length())
    vector = fmpz_mat(1, size)
    w: Any
    for i, w in law[0].items():
        vector[0, i] = fmpz(common // moves.totals[i]) * w
    weights: Row = {j: int(w) for j, w in enumerate((vector * moves.weights).entries()) if w}
    return tables.trimmed(weights, law[1] * common, law[1])


def _in_lowest_terms(law: Any) -> Table:
    common = INTEGERS.gcd(law[1], *law[0].values())
    return {i: native(w // common) for i, w in law[0].items()}, native(law[1] // common)


def _repeats(law: Any, mark: Any) -> bool:
    if law[0].keys() != mark[0].keys():
        return False
    i, prime = next(iter(law[0])), 2**30 - 35
    gap = (law[0][i] % prime) * (mark[1] % prime) - (mark[0][i] % prime) * (law[1] % prime)
    return gap % prime == 0 and tables.equal(law, mark)


def _by_recurrence(moves: Moves, law: Any, n: int) -> Table:
    """By Cayley and Hamilton, A^n is r(A), where r is x^n modulo the characteristic polynomial of A."""
    from flint import fmpz_mat, fmpz_poly

    states = sorted(graph.distances(moves.rows, law[0]))
    part = moves.among(states)
    total: Any = ring.lcm(part.totals)
    check_size("these steps", len(states), n * math.log2(total))
    matrix = part.matrix(total)
    modulus, rest = matrix.charpoly(), fmpz_poly([1])
    for digit in f"{n:b}":
        rest = (rest * rest).left_shift(int(digit)) % modulus
    vector, result = fmpz_mat([[law[0].get(i, 0) for i in states]]), fmpz_mat(1, len(states))
    for coefficient in rest.coeffs():
        vector, result = vector * matrix, result + vector * coefficient
    weights: Row = {i: int(w) for i, w in zip(states, result.entries(), strict=True) if w}
    return weights, law[1] * integer_power(total, n)


def _recurrence_is_cheaper(moves: Moves, states: list[int], n: int, rate: float) -> bool:
    """Compare rough nanoseconds, for n steps that each add `rate` bits."""
    size, entries = len(states), sum(len(moves.rows[i]) for i in states)
    if n < 2 * size:
        return False
    bits = ring.lcm([moves.totals[i] for i in states]).bit_length()
    stepping = n * (3000 + entries * (150 + n * rate / 30) / (4 if _is_dense(size, entries) else 1))
    return size**4 * (1 + bits / 30) + size**2 * n * bits * (1 + min(size * bits / 200, 30)) / 10 < stepping


def after(moves: Moves, law: Table, n: int) -> Table:
    """The law after n steps."""
    if not moves.is_plain or not tables.is_plain(law):
        if n > 50 * len(moves.rows) ** 2:
            return _step(power(moves, n), law)
        for _ in range(n):
            law = _step(moves, law)
        return law
    done, gain = 0, 0
    while done < n:
        # Each round doubles the steps that are done, and compares its laws with the one before it.
        mark, length = law, min(max(done, 16), n - done)
        for k in range(1, length + 1):
            if _repeats(law := _step(moves, law), mark):
                return after(moves, mark, (n - done) % k)
        if (done := done + length) == n:
            break
        law, states = _in_lowest_terms(law), list(graph.distances(moves.rows, law[0]))
        gain, before = law[1].bit_length() - mark[1].bit_length(), gain
        # Digits that are gained on the way through a line of states may all cancel at its end.
        settled = length > len(states) or (length >= 32 and mark[0].keys() <= law[0].keys())
        if settled and gain >= 1.5 * before >= 24:
            check_size("these steps", len(law[0]), gain * n // length)
            if _recurrence_is_cheaper(moves, states, n - done, gain / length):
                return _by_recurrence(moves, law, n - done)
        elif length > max(len(states), 64):
            far = power(moves.among(states), n - done)
            weights, total = _step(far, ({k: law[0][i] for k, i in enumerate(states) if i in law[0]}, law[1]))
            return {states[k]: w for k, w in weights.items()}, total
    return law


def composed(first: Moves, second: Moves) -> Moves:
    """The moves of `first`, then of `second`."""
    rows, entries, bits = [], 0, 0
    for row in zip(first.rows, first.totals, strict=True):
        rows.append(law := _step(second, row))
        entries, bits = entries + len(law[0]), bits + len(law[0]) * law[1].bit_length()
        check_size("these steps", entries)
        check_digits("these steps", bits)
    return Moves([row for row, _ in rows], [total for _, total in rows])


def _dense_power(moves: Moves, result: Moves, done: int, digits: str) -> Moves:
    """Go on from the power `done`, through the remaining binary digits of the exponent."""
    size = len(moves.rows)
    unit: Any = ring.lcm(moves.totals)
    total: Any = ring.lcm(result.totals)
    step, matrix, growing = moves.matrix(unit), result.matrix(total), False
    for k, digit in enumerate(digits):
        before = total.bit_length()
        check_size("these steps", size**2, 2 * before)
        matrix, total, done = matrix * matrix, total * total, 2 * done + int(digit)
        if digit == "1":
            matrix, total = matrix * step, total * unit
        if not growing:
            common = INTEGERS.gcd(total, *matrix.entries())
            matrix, total = matrix / common, total // common
            if growing := done > 4 * size and total.bit_length() > max(1.9 * before, 1000):
                check_size("these steps", size**2, total.bit_length() << min(len(digits) - k - 1, 100))
    return Moves(
        [{j: int(w) for j, w in enumerate(row) if w} for row in matrix.tolist()], [int(total)] * size
    )


def power(moves: Moves, n: int) -> Moves:
    """The moves of n steps, by repeated squaring."""
    size, digits = len(moves.rows), f"{n:b}"
    if n == 0:
        return Moves([{i: 1} for i in range(size)], [1] * size)
    result, done = moves, 1
    for k, digit in enumerate(digits[1:], 1):
        if moves.is_plain and 4 * sum(map(len, result.rows)) > size**2:
            return _dense_power(moves, result, done, digits[k:])
        before = sum(len(row) * t.bit_length() for row, t in zip(result.rows, result.totals, strict=True))
        result, done = composed(result, result), 2 * done + int(digit)
        if digit == "1":
            result = composed(result, moves)
        if moves.is_plain:
            rows = [_in_lowest_terms(row) for row in zip(result.rows, result.totals, strict=True)]
            result = Moves([row for row, _ in rows], [total for _, total in rows])
        bits = sum(len(row) * t.bit_length() for row, t in zip(result.rows, result.totals, strict=True))
        if done > max(4 * size, 64) and bits > 1.9 * before:
            check_digits("these steps", bits << min(len(digits) - k - 1, 100))
    return result
