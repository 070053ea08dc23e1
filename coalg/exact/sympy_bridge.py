"""Quotients of polynomials to and from SymPy, which is imported on first use.

An irrational constant such as exp(-2) or sqrt(5) becomes a variable whose judge is `CONSTANTS`.
"""

from functools import cache
from typing import Any

from coalg.exact import quotients
from coalg.exact.balls import ball_sign
from coalg.exact.constants import complex_ball, constant_sign
from coalg.exact.errors import InvalidValueError, UndecidedError, ZeroDivisorError, brief
from coalg.exact.letters import name_in_latex
from coalg.exact.numerals import abbreviated, to_digits
from coalg.exact.plain_numbers import from_number
from coalg.exact.polynomial import (
    NEGATIVE,
    POSITIVE,
    ZERO,
    Judge,
    Ratio,
    Ring,
    Variable,
    coefficients,
    user_variable,
    variables_of,
)
from coalg.exact.polynomial_text import factored


class _Constants(Judge):
    def holds(self, x: Ratio, signs: int) -> bool:
        if symbols := [v for v in variables_of(*x) if v.judge is None]:
            if signs in (ZERO, NEGATIVE | POSITIVE):
                return any(coefficients(x[0], symbols).values()) == (signs != ZERO)
            raise UndecidedError(f"symbols have no order: the sign of {text_of(x)} needs values; use .subs()")
        if (sign := constant_sign(to_sympy(x))) is None:
            raise UndecidedError(f"{brief(text_of(x))} cannot be told from 0")
        return bool(signs & (NEGATIVE, ZERO, POSITIVE)[sign + 1])

    def allows(self, x: Ratio, signs: int) -> bool:
        return not is_constant(x) or self.holds(x, signs)


CONSTANTS = _Constants()
_constants: dict[Any, Variable] = {}


def is_sympy(x: object) -> bool:
    return hasattr(type(x), "free_symbols")


def is_constant(x: Ratio) -> bool:
    """Whether a quotient is one definite number."""
    return all(v.judge is CONSTANTS for v in variables_of(*x))


def to_sympy(x: Ratio) -> Any:
    """A quotient as a SymPy expression: factored, or multiplied out if it is one number."""
    import sympy

    def atom(v: Variable) -> Any:
        return sympy.Symbol(v.name) if v.original is None else v.original

    def expanded(p: Ring, scale: Any = 1) -> Any:
        terms = [(p, [])] if isinstance(p, int) else p.terms()
        return sympy.Add(*(sympy.Mul(c, scale, *(atom(v) ** e for v, e in powers)) for c, powers in terms))

    if is_constant(x):
        single = isinstance(x[1], int) or len(x[1]) == 1
        return expanded(x[0], 1 / expanded(x[1])) if single else expanded(x[0]) / expanded(x[1])
    content, ups, downs = factored(*x)
    powers = [expanded(f) ** n for f, n in ups] + [expanded(f) ** -n for f, n in downs]
    return sympy.Mul(sympy.Rational(content.numerator, content.denominator), *powers)


@cache
def _printer(*, complete: bool, readable: bool) -> Any:
    from sympy.printing.str import StrPrinter

    write = to_digits if complete else abbreviated

    class Printer(StrPrinter):  # type: ignore[misc]
        def _print_Rational(self, x: Any) -> str:
            return write(x.p) + (f"/{write(x.q)}" if x.q != 1 else "")

        _print_Integer = _print_Rational

        def _print_Pi(self, _: Any) -> str:
            return "pi()" if readable else "pi"

        def _print_EulerGamma(self, _: Any) -> str:
            return "EulerGamma()" if readable else "EulerGamma"

        def _print_Exp1(self, _: Any) -> str:
            return "exp(1)" if readable else "E"

    return Printer


def text_of(x: Any, *, complete: bool = True, readable: bool = False) -> str:
    """A quotient or SymPy expression as text, with integers of any length. In `readable` text no constant
    looks like a symbol.
    """
    expression = to_sympy(x) if isinstance(x, tuple) else x
    return str(_printer(complete=complete, readable=readable)().doprint(expression))


@cache
def _latex_printer() -> Any:
    from sympy.printing.latex import LatexPrinter

    class Printer(LatexPrinter):  # type: ignore[misc]
        def _print_Rational(self, y: Any) -> str:
            top = to_digits(abs(y.p))
            sign = "" if y.p >= 0 else "-" if y.q == 1 else "- "
            return sign + (top if y.q == 1 else rf"\frac{{{top}}}{{{to_digits(y.q)}}}")

    return Printer


def to_latex(x: Any) -> str:
    """A quotient or a SymPy expression in LaTeX."""
    expression = to_sympy(x) if isinstance(x, tuple) else x
    own = {v.name: v.latex() for v in variables_of(*x)} if isinstance(x, tuple) else {}
    names = {s: own.get(str(s)) or name_in_latex(str(s)) for s in expression.free_symbols}
    return str(_latex_printer()({"symbol_names": names}).doprint(expression))


def _constant(x: Any) -> Ratio:
    """A variable for a real constant. Powers of one root, or of one power of e, share theirs."""
    import sympy

    base, exponent = x.as_base_exp()
    times = 1
    if exponent.is_Rational and (x.is_Pow or isinstance(x, sympy.exp)) and abs(exponent.p) < 1000:
        times, x = exponent.p, base ** sympy.Rational(1, exponent.q)
    if x not in _constants:
        if ball_sign(complex_ball(x, 256).imag):
            raise InvalidValueError(f"{brief(x)} is not a real number")
        made = Variable(text_of(x, readable=True), CONSTANTS)
        made.original = x
        if base.is_Integer and exponent.is_Rational and x == base ** sympy.Rational(1, exponent.q):
            made.relation = exponent.q, base.p
        _constants.setdefault(x, made)
    return quotients.raised(_constants[x].poly(), 1, times)


def _converted(x: Any, name: str) -> Ratio:
    if pair := from_number(x, name):
        return pair
    if x.is_Symbol:
        plain = not x.is_Dummy and x.assumptions0 == {"commutative": True}
        label = f"{x.name}_{x.dummy_index}" if x.is_Dummy else x.name
        if not label.isidentifier():
            raise InvalidValueError(f"a symbol's name is a word such as alpha or r_1, not {brief(label)}")
        return user_variable(label, None if plain else x).poly(), 1
    if x.is_Add or x.is_Mul:
        result: Ratio = int(x.is_Mul), 1
        for part in x.args:
            result = (quotients.add if x.is_Add else quotients.multiply)(*result, *_converted(part, name))
        return result
    if x.is_Pow and x.exp.is_Integer:
        top, bottom = _converted(x.base, name)
        if x.exp < 0 and not top:
            raise ZeroDivisorError("division by zero")
        return quotients.raised(top, bottom, int(x.exp))
    if x.is_number:
        return _constant(x)
    raise InvalidValueError(
        f"{name} must be a real number or a rational function of symbols, and {brief(x)} is neither; "
        "use a symbol in its place"
    )


def from_sympy(x: Any, name: str) -> Ratio:
    """A SymPy expression that is a rational function of symbols and real constants."""
    try:
        return _converted(x, name)
    except InvalidValueError as error:
        if not x.is_number or not x.args:
            raise InvalidValueError(f"{name}: {error}" if x.is_number else str(error)) from None
        return _constant(x)  # a real number may be made of complex ones
