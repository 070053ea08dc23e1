"""Linear algebra on sparse matrices of ring elements: a row maps column numbers to entries."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from coalg.exact import ring
from coalg.exact.algebraic import roots_in
from coalg.exact.limits import check_size
from coalg.exact.polynomial import Ring, Variable, is_zero, variables_of
from coalg.exact.rational import ZERO
from coalg.exact.quotients import divided
from coalg.exact.symbolic import Number, ratio, split
from coalg.kets.tables import with_zeros_of

Row = dict[int, Ring]


def transposed(rows: Sequence[Row]) -> list[Row]:
    columns: list[Row] = [{} for _ in rows]
    for i, row in enumerate(rows):
        for j, entry in row.items():
            columns[j][i] = entry
    return columns


def _dense(rows: Sequence[Row]) -> list[list[Any]]:
    check_size("this matrix", len(rows) ** 2)
    return [[row.get(j, 0) for j in range(len(rows))] for row in rows]


def eliminate(rows: Sequence[Row], right: Sequence[Ring]) -> tuple[list[Ring], Ring]:
    """`solve` by Gaussian elimination, which keeps a sparse matrix sparse and takes symbols.

    The denominator is 0 wherever the matrix is singular, even if that cancels from the solution.
    """
    n = len(rows)
    system = [
        {j: ratio(x, 1) for j, x in (*row.items(), (n, b)) if not is_zero(x)} for row, b in zip(rows, right, strict=True)
    ]
    generic = any(v.judge is None for row in rows for v in variables_of(*row.values()))
    holders = [set(column) for column in transposed(rows)] + [set()]
    work, determinant = 0, ratio(1)
    for i, row in enumerate(system):
        pivot = row.pop(i)
        determinant = determinant * pivot if generic else determinant
        row = system[i] = {j: x / pivot for j, x in row.items()}
        for k in holders[i]:
            if k > i and (factor := system[k].pop(i, None)) is not None:
                work += len(row)
                for j, x in row.items():
                    system[k][j] = system[k].get(j, ZERO) - factor * x
                    holders[j].add(k)
        check_size("this linear system", work)
    solution: list[Number] = [ZERO] * n
    for i in reversed(range(n)):
        solution[i] = ring.add_all([x if j == n else -x * solution[j] for j, x in system[i].items()])
    tops, bottom = ring.over_common_total(solution)
    weights, bottom = with_zeros_of(split(determinant)[0], (dict(enumerate(tops)), bottom))
    return list(weights.values()), bottom


def solve(rows: Sequence[Row], right: Sequence[Ring]) -> tuple[list[Ring], Ring]:
    """The x with A x = right, over one denominator. No leading minor of A may be zero."""
    n = len(rows)
    banded = n > 100 and all(abs(i - j) <= 3 for i, row in enumerate(rows) for j in row)
    if n < 3 or banded or not (ring.all_integers(right) and all(ring.all_integers(r.values()) for r in rows)):
        return eliminate(rows, right)
    if n > 1000 and sum(map(len, rows)) < 10 * n:
        return eliminate(rows, right)
    from flint import fmpz_mat

    solution: Any = fmpz_mat(_dense(rows)).solve(fmpz_mat(n, 1, right))
    tops, bottom = solution.numer_denom()
    return list(map(int, tops.entries())), int(bottom)


def determinant(matrix: list[list[Ring]]) -> Ring:
    """Bareiss's elimination, for a matrix with no zero leading minor. Its divisions are exact."""
    last: Ring = 1
    while len(matrix) > 1:
        (pivot, *top), *rest = matrix
        matrix = [
            [divided(pivot * x - first * y, last) for x, y in zip(row, top, strict=True)]
            for first, *row in rest
        ]
        last = pivot
    return matrix[0][0]


def characteristic(rows: Sequence[Row], totals: Sequence[Ring], x: Variable) -> Number:
    """det(x I - P), where P has the entries rows[i][j] / totals[i]."""
    matrix = _dense(rows)
    if ring.all_integers(totals) and all(map(ring.all_integers, matrix)):
        from flint import fmpq, fmpq_mat

        found = fmpq_mat(
            [[fmpq(a, t) for a in row] for row, t in zip(matrix, totals, strict=True)]
        ).charpoly()
        top: Ring = 0
        for c in reversed(found.numer().coeffs()):
            top = top * x.poly() + int(c)
        return ratio(top, int(found.denom()))
    shifted = [
        [(x.poly() * total if i == j else 0) - entry for j, entry in enumerate(row)]
        for i, (row, total) in enumerate(zip(matrix, totals, strict=True))
    ]
    return ratio(determinant(shifted), ring.product(totals))


def eigenvalues(rows: Sequence[Row], totals: Sequence[Ring]) -> Counter[Any]:
    """The roots of `characteristic`, with multiplicity. Those that are not rational come from SymPy."""
    x = Variable("x")
    polynomial, _ = split(characteristic(rows, totals, x))
    return Counter(roots_in(polynomial, x))
