"""The characteristic polynomial and its roots. Both are found class by class, as P is block triangular."""

import math
from collections import Counter
from typing import Any

from coalg.chains.arithmetic import POLYNOMIALS
from coalg.chains.elimination import Elimination
from coalg.chains.moves import Moves
from coalg.exact import ring
from coalg.exact.algebraic import roots_in
from coalg.exact.limits import check_size
from coalg.exact.polynomial import Form, Ratio, Ring, Variable
from coalg.exact.quotients import divided
from coalg.exact.rational import Rational
from coalg.exact.symbolic import Number, evaluate, share, split


def _by_primes(block: Any) -> list[Any]:
    """The coefficients of det(x D - W), for the weights W and the diagonal D of their totals.

    Modulo a prime that is det(D) times the characteristic polynomial of P. A row's entries add up to at most
    twice its total, so no coefficient exceeds 2^size det(D).
    """
    from flint import fmpz, nmod_mat

    size, scale = len(block.rows), fmpz(math.prod(block.totals))
    found, modulus, prime = [fmpz(0)] * (size + 1), fmpz(1), 2**60
    while modulus <= scale << (size + 1):
        if not fmpz(prime := prime - 1).is_prime() or scale % prime == 0:
            continue
        inverses = nmod_mat(size, size, prime)
        for i, total in enumerate(block.totals):
            inverses[i, i] = pow(total, -1, prime)
        residues = ((inverses * nmod_mat(block.weights, prime)).charpoly() * scale).coeffs()
        # The Chinese remainder theorem, one prime at a time.
        found = [c + modulus * int((r - c) / modulus) for c, r in zip(found, residues, strict=True)]
        modulus *= prime
    return [c if 2 * c < modulus else c - modulus for c in found]


def _coefficients(block: Any) -> list[Any]:
    """Those of a multiple of det(x I - P), from the constant up, for integer weights."""
    from flint import fmpq_mat

    total: Any = ring.lcm(block.totals)
    # FLINT would bring all the rows to one total, which may be far longer than each.
    if len(block.rows) * total.bit_length() > 4 * sum(t.bit_length() for t in block.totals):
        return _by_primes(block)
    found: Any = (fmpq_mat(block.matrix(total)) / total).charpoly()
    return list(found.numer().coeffs())


def _characteristic(block: Moves, x: Variable) -> Ratio:
    """det(x I - P) on one class."""
    size = len(block.rows)
    check_size("this matrix", size**2)
    if block.is_plain and size > 1:
        coefficients = _coefficients(block)
        top: Ring = 0
        for c in reversed(coefficients):
            top = top * x.poly() + int(c)
        return top, int(coefficients[-1])
    equations = {
        i: {**row, i: row.get(i, 0) - x.poly() * block.totals[i]} for i, row in enumerate(block.rows)
    }
    (elimination := Elimination(equations, POLYNOMIALS, generic=True)).solve(())
    return divided(*elimination.determinant), ring.product(block.totals)


def _value(block: Any, x: Variable, at: Number) -> Number:
    """det(x I - P) on one class. With numbers alone that is one determinant, and needs no polynomial."""
    if not (block.is_plain and isinstance(at, Rational)):
        return evaluate(share(*_characteristic(block, x)), {x: split(at)})
    size, top, bottom = len(block.rows), at.numerator, at.denominator
    check_size("this answer", bits=size * (abs(top) + bottom).bit_length())
    matrix = block.weights * -bottom
    for i, total in enumerate(block.totals):
        matrix[i, i] += top * total
    return share(int(matrix.det()), ring.product([bottom * total for total in block.totals]))


def characteristic(moves: Moves, at: Number) -> Number:
    """det(x I - P) at a value of x."""
    x = Variable("x")
    return ring.multiply_all([_value(moves.among(members), x, at) for members in moves.classes])


def eigenvalues(moves: Moves) -> Counter[Any]:
    """The roots of `characteristic`, with multiplicity. Those that are not rational come from SymPy."""
    x = Variable("x")
    found: Counter[Any] = Counter()
    for form, times in Counter(
        Form(_characteristic(moves.among(members), x)[0]) for members in moves.classes
    ).items():
        found.update(roots_in(form.value, x) * times)
    return found
