"""Roots of polynomials, and results that need SymPy."""

from typing import Any

from coalg.exact.errors import UndecidedError
from coalg.exact.inputs import is_whole
from coalg.exact.plain_numbers import Plain
from coalg.exact.polynomial import Poly, Ring, Variable, report
from coalg.exact.symbolic import Number, Symbolic, exact, ratio, split
from coalg.exact.sympy_bridge import to_sympy


def expression(x: Number | int) -> Any:
    """A number as a SymPy expression."""
    return x._sympy_() if isinstance(x, Symbolic) else to_sympy(split(x))


def simplest(x: Any) -> Any:
    """A SymPy result as a Rational or Symbolic where it is one, and otherwise as it is."""
    if x.is_number:
        return exact(x, "the result") if x.is_finite is not False and x.is_real is not False else x
    rational = all(
        y.is_number or y.is_Symbol or y.is_Add or y.is_Mul or (y.is_Pow and y.exp.is_Integer)
        for y in _parts(x)
    )
    return exact(x, "the result") if rational else x


def power(base: Plain, exponent: Plain) -> Any:
    """A positive number to any real power, exactly. A fractional one of a symbol is a SymPy expression.

    >>> power("1/2", "1/2")
    sqrt(2)/2
    """
    x, y = exact(base, "a base"), exact(exponent, "an exponent")
    return x**y if is_whole(y) else simplest(expression(x) ** expression(y))


def logarithm(x: Plain) -> Any:
    """The natural logarithm of a positive number, exactly. That of a symbol is a SymPy expression.

    >>> logarithm("1/4")
    -2*log(2)
    """
    import sympy

    return simplest(sympy.expand_log(sympy.log(expression(exact(x, "what has a logarithm"))), force=False))


def _parts(x: Any) -> list[Any]:
    found = [x]
    for y in found:
        found += () if y.is_number else y.args
    return found


def roots(coefficients: list[Ring]) -> list[Any]:
    """The roots of an irreducible polynomial, given from the constant up, as SymPy expressions.

    With integer coefficients the real roots come first, in increasing order.
    """
    import sympy

    if all(isinstance(c, int) for c in coefficients):
        polynomial = sympy.PurePoly(coefficients[::-1], sympy.Symbol("x"))
        return [sympy.CRootOf(polynomial, i, radicals=True) for i in range(polynomial.degree())]
    report(
        "given to SymPy, for roots", *coefficients, advice="state the law of the characteristic polynomial"
    )
    terms = sum(len(c) for c in coefficients if isinstance(c, Poly))
    degree = len(coefficients) - 1
    # The formulas of degree 3 and 4 grow without bound in SymPy's hands.
    if degree == 2 or terms <= 12:
        polynomial = sympy.Poly([to_sympy((c, 1)) for c in reversed(coefficients)], sympy.Dummy("x"))
        if degree == 2:
            a, b, _ = polynomial.all_coeffs()
            root = sympy.sqrt(
                to_sympy((coefficients[1] * coefficients[1] - 4 * coefficients[0] * coefficients[2], 1))
            )
            return [(-b - root) / (2 * a), (-b + root) / (2 * a)]
        if len(found := list(sympy.roots(polynomial))) == degree:
            return found
    raise UndecidedError(f"these symbolic roots of degree {degree} have no closed form of a useful size")


def roots_in(x: Ring, variable: Variable) -> list[Any]:
    """Every root of a polynomial in one of its variables, as often as it occurs.

    The root of a linear factor is a Number, and any other a SymPy expression.
    """
    found: list[Any] = []
    for factor, times in x.factors(at_any_cost=True)[1] if isinstance(x, Poly) else []:
        terms = factor.coefficients([variable])
        dense = [terms.get((i,), 0) for i in range(max(terms)[0] + 1)]
        if len(dense) > 1:
            found += ([ratio(-dense[0], dense[1])] if len(dense) == 2 else roots(dense)) * times
    return found
