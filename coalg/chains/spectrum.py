"""The characteristic polynomial and its roots. Both are found class by class, as P is block triangular."""

from collections import Counter
from typing import Any

from coalg.chains.moves import Moves
from coalg.exact import ring
from coalg.exact.algebraic import roots_in
from coalg.exact.limits import check_size
from coalg.exact.polynomial import Form, Ratio, Ring, Variable
from coalg.exact.quotients import divided
from coalg.exact.symbolic import Number, evaluate, share, split


def _determinant(matrix: list[list[Ring]]) -> Ring:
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


def _characteristic(block: Moves, x: Variable) -> Ratio:
    """det(x I - P) on one class."""
    size = len(block.rows)
    check_size("this matrix", size**2)
    if block.is_plain and size > 1:
        from flint import fmpq_mat

        total: Any = ring.lcm(block.totals)
        found: Any = (fmpq_mat(block.matrix(total)) / total).charpoly()
        top: Ring = 0
        for c in reversed(found.numer().coeffs()):
            top = top * x.poly() + int(c)
        return top, int(found.denom())
    shifted = [
        [(x.poly() * total if i == j else 0) - row.get(j, 0) for j in range(size)]
        for i, (row, total) in enumerate(zip(block.rows, block.totals, strict=True))
    ]
    return _determinant(shifted), ring.product(block.totals)


def characteristic(moves: Moves, at: Number) -> Number:
    """det(x I - P) at a value of x."""
    x = Variable("x")
    factors = [share(*_characteristic(moves.among(members), x)) for members in moves.classes]
    return ring.multiply_all([evaluate(factor, {x: split(at)}) for factor in factors])


def eigenvalues(moves: Moves) -> Counter[Any]:
    """The roots of `characteristic`, with multiplicity. Those that are not rational come from SymPy."""
    x = Variable("x")
    found: Counter[Any] = Counter()
    for form, times in Counter(
        Form(_characteristic(moves.among(members), x)[0]) for members in moves.classes
    ).items():
        found.update(roots_in(form.value, x) * times)
    return found
