"""To and from SymPy, which is imported on first use."""

import re
from typing import Any

from coalg.exact.errors import InvalidValueError, UndecidedError, brief
from coalg.exact.literals import from_number
from coalg.exact.polynomial import Poly, Ring, Variable
from coalg.exact.rational import ONE, ZERO, Rational, coprime
from coalg.exact.symbolic import Number, Symbolic, ratio, split, symbol, variables_in
from coalg.exact.writing import factored


def is_sympy(x: object) -> bool:
    return hasattr(type(x), "free_symbols")


def to_sympy(x: Number) -> Any:
    """A number as a factored SymPy expression."""
    import sympy

    if isinstance(x, Rational):
        return sympy.Rational(x.numerator, x.denominator)
    x.taint("given to SymPy")

    def expanded(p: Poly) -> Any:
        return sympy.Add(
            *(
                sympy.Mul(c, *((v.original or sympy.Symbol(v.name)) ** e for v, e in ps))
                for c, ps in p.terms()
            )
        )

    content, ups, downs = factored(*split(x))
    powers = [expanded(f) ** n for f, n in ups] + [expanded(f) ** -n for f, n in downs]
    return sympy.Mul(to_sympy(content), *powers)


def to_latex(x: Any) -> str:
    """A Symbolic or a SymPy expression in LaTeX."""
    import sympy
    from sympy.core.alphabets import greeks

    expression = to_sympy(x) if isinstance(x, Symbolic) else x
    # SymPy would read the "hat" of "what" as an accent.
    usual = re.compile(rf"([^\W\d_]|{'|'.join(greeks)}|lambda)_?[0-9]*|[a-z]_[a-z]", re.IGNORECASE)
    words = {s: str(s).replace("_", r"\_") for s in expression.free_symbols if not usual.fullmatch(str(s))}
    return str(sympy.latex(expression, symbol_names={s: rf"\mathit{{{word}}}" for s, word in words.items()}))


def from_sympy(expression: Any, name: str) -> Number:
    """A SymPy expression that is a rational function, as a number."""
    if pair := from_number(expression, name):
        return coprime(*pair)
    if expression.is_Symbol:
        made = symbol(
            f"{expression.name}_{expression.dummy_index}" if expression.is_Dummy else expression.name
        )
        variables_in(made).pop().original = expression
        return made
    if expression.is_Add or expression.is_Mul:
        result: Number = ZERO if expression.is_Add else ONE
        for argument in expression.args:
            part = from_sympy(argument, name)
            result = result + part if expression.is_Add else result * part
        return result
    if expression.is_Pow and expression.exp.is_Integer:
        return from_sympy(expression.base, name) ** int(expression.exp)
    raise InvalidValueError(
        f"{name} must be a rational number or a rational function of symbols, and {brief(expression)} is "
        "neither; use a symbol in its place, or a rational close to it"
    )


def simplest(expression: Any) -> Any:
    """An exact result as a Rational or Symbolic where it is one, and otherwise as it is."""
    try:
        return from_sympy(expression, "the result")
    except InvalidValueError:
        return expression


def roots(coefficients: list[Ring]) -> list[Any]:
    """The roots of an irreducible polynomial, given from the constant up, as SymPy expressions.

    With integer coefficients the real roots come first, in increasing order.
    """
    import sympy

    polynomial = sympy.Poly([to_sympy(ratio(c, 1)) for c in reversed(coefficients)], sympy.Dummy("x"))
    if all(isinstance(c, int) for c in coefficients):
        polynomial = sympy.PurePoly(polynomial.all_coeffs(), sympy.Symbol("x"))
        return [sympy.CRootOf(polynomial, i, radicals=True) for i in range(polynomial.degree())]
    found = list(sympy.roots(polynomial))
    if len(found) < polynomial.degree():
        raise UndecidedError(f"these symbolic roots of degree {polynomial.degree()} have no closed form")
    return found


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
