"""Irrational constants, given as SymPy expressions: their balls, and their certified signs."""

import math
from functools import lru_cache, reduce
from operator import mul
from typing import Any

from coalg.exact.balls import Ball, ball, ball_sign, precision, rising_precisions
from coalg.exact.errors import InvalidValueError, brief

FUNCTIONS = {"exp", "log", "gamma", "sin", "cos", "tan", "sinh", "cosh", "tanh", "atan", "zeta", "erf"}
"""The functions of SymPy that a constant may hold. Arb has each under the same name."""
_MOST_BITS = 2**16


@lru_cache(maxsize=256)
def _roots(coefficients: tuple[int, ...], bits: int) -> list[Ball]:
    from flint import fmpz_poly

    found: Any = fmpz_poly(list(coefficients)).complex_roots()
    return [root for root, _ in found]


def _root(x: Any, bits: int) -> Ball:
    """A `CRootOf`. SymPy numbers the real roots first, from the left, and says where a complex one lies."""
    from flint import acb

    found = _roots(tuple(int(c) for c in reversed(x.poly.all_coeffs())), bits)
    real = sorted((root for root in found if root.imag.is_zero()), key=lambda root: root.real.mid())
    if x.index < len(real):
        return real[x.index]
    others = [root for root in found if not root.imag.is_zero()]
    if len(others) == 2:  # SymPy puts the lower of two conjugates first
        return next(root for root in others if (root.imag > 0) == (x.index > len(real)))
    box = x._get_interval()
    while True:
        sides = [
            ball(int(a.numerator), int(a.denominator)).union(ball(int(b.numerator), int(b.denominator)))
            for a, b in ((box.ax, box.bx), (box.ay, box.by))
        ]
        if len(inside := [root for root in others if root.overlaps(acb(*sides))]) == 1:
            return inside[0]
        box = box.refine()


def complex_ball(x: Any, bits: int) -> Ball:
    """A complex ball that holds a SymPy number."""
    from flint import acb, arb

    def of(y: Any) -> Ball:
        name = type(y).__name__
        if y.is_Rational:
            return acb(ball(y.p, y.q))
        if name == "ComplexRootOf":
            return _root(y, bits)
        if name in ("Pi", "Exp1", "EulerGamma"):
            return acb({"Pi": arb.pi, "Exp1": arb.const_e, "EulerGamma": arb.const_euler}[name]())
        if name == "ImaginaryUnit":
            return acb(0, 1)
        if y.is_Add or y.is_Mul:
            return sum(map(of, y.args), acb(0)) if y.is_Add else reduce(mul, map(of, y.args))
        if y.is_Pow:
            return of(y.base) ** (y.exp.p if y.exp.is_Integer else of(y.exp))
        if name in FUNCTIONS and len(y.args) == 1:
            return getattr(of(y.args[0]), name)()
        if name in ("Abs", "re", "im"):
            inner = of(y.args[0])
            return acb(abs(inner) if name == "Abs" else inner.real if name == "re" else inner.imag)
        if y.is_Float:
            raise InvalidValueError(
                f"SymPy has kept the float {float(y)} here; write exact({float(y)}) in its place"
            )
        raise InvalidValueError(f"{brief(y)} is no number that coalg can compute with")

    with precision(bits):
        return of(x)


def _separation(x: Any) -> float:
    """If x is algebraic and not 0, its size is at least 2**-bits; infinite if no such bound is known.

    Write x as a quotient of algebraic integers with conjugates below 2**u and 2**l. The norm of the
    first is a nonzero integer, and a product of at most `degree` of its conjugates.
    """
    degrees: dict[Any, int] = {}

    def bounds(y: Any) -> tuple[float, float]:
        if y.is_Rational:
            return y.p.bit_length(), (y.q - 1).bit_length()
        if type(y).__name__ == "ComplexRootOf":
            degrees[y], leading = y.poly.degree(), int(y.poly.LC())
            return int(y.poly.max_norm()).bit_length() + 1, leading.bit_length()
        if type(y).__name__ == "ImaginaryUnit":
            degrees[y] = 2
            return 0, 0
        if y.is_Add or y.is_Mul:
            parts = [bounds(part) for part in y.args]
            below = sum(b for _, b in parts)
            return (
                max(a - b for a, b in parts) + below + len(parts) if y.is_Add else sum(a for a, _ in parts)
            ), below
        if y.is_Pow and y.exp.is_Rational:
            (above, below), p, q = bounds(y.base), y.exp.p, y.exp.q
            degrees[y.base, q] = q
            above = (above + (q - 1) * below) / q
            return (above * p, below * p) if p > 0 else (below * -p, above * -p)
        raise ArithmeticError

    try:
        above, below = bounds(x)
    except ArithmeticError:
        return math.inf
    return (min(math.prod(degrees.values()), 2**40) - 1) * above + below + 1


def constant_sign(x: Any, *, ordered: bool = True) -> int | None:
    """The sign of a SymPy number, or None if it cannot be told from 0.

    Without `ordered` the number may be complex, and any that is not 0 gives 1.
    """
    if x.is_Rational:
        return int((x.p > 0) - (x.p < 0))
    enough = _separation(x)
    length = sum(r.p.bit_length() + r.q.bit_length() for r in x.atoms() if r.is_Rational)
    for bits in rising_precisions(
        96, int(min(enough + 100, _MOST_BITS) if enough < math.inf else 2048) + 4 * length
    ):
        value = complex_ball(x, bits)
        if ball_sign(value.imag):
            if ordered:
                raise InvalidValueError(f"{brief(x)} is not a real number")
            return 1
        if sign := ball_sign(value.real):
            return sign if ordered else 1
        if enough < 2**30 and abs(value) < ball(2) ** -math.ceil(enough):
            return 0
    return None
