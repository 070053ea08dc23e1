"""Reading a formula such as (1 - alpha)*theta**2/3, as a `Symbolic` prints it."""

import math
import re
import unicodedata
from typing import NoReturn

from coalg.exact.algebraic import expression
from coalg.exact.constants import FUNCTIONS
from coalg.exact.errors import InvalidValueError, TooLargeError, brief
from coalg.exact.limits import check_size
from coalg.exact.naming import symbol_in_text
from coalg.exact.plain_numbers import TYPOGRAPHY, from_text
from coalg.exact.polynomial import variables_named
from coalg.exact.rational import Rational, coprime
from coalg.exact.real_roots import dense
from coalg.exact.ring import bits_of
from coalg.exact.symbolic import Number, Symbolic, exact, split, variables_in
from coalg.exact.sympy_bridge import is_constant

_FUNCTIONS = dict.fromkeys([*FUNCTIONS, "sqrt", "Abs"], 1) | {"pi": 0, "EulerGamma": 0, "CRootOf": 2}
"""How many arguments each takes."""
_TOKEN = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|\*\*|[-+*/^(),]|[^-+*/^(),\s]+")
_DEEPEST = 64


class _Formula:
    def __init__(self, text: str, *, typeset: bool) -> None:
        self.text, self.typeset = text, typeset
        plain = re.sub("[⁰¹²³⁴-⁹]+", lambda raised: "**" + unicodedata.normalize("NFKC", raised[0]), text)
        self.tokens = ["", *reversed(_TOKEN.findall(plain.translate(TYPOGRAPHY)))]

    def fail(self, expected: str) -> NoReturn:
        found = brief(self.tokens[-1]) if self.tokens[-1] else "the end"
        raise InvalidValueError(
            f"cannot read the formula {brief(self.text)}: expected {expected}, found {found}"
        )

    def take(self, *options: str) -> str:
        return self.tokens.pop() if self.tokens[-1] in options else ""

    def sum(self, depth: int) -> Number:
        value = self.product(depth)
        while sign := self.take("+", "-"):
            term = self.product(depth)
            value = value + term if sign == "+" else value - term
        return value

    def product(self, depth: int) -> Number:
        value = self.power(depth)
        while sign := self.take("*", "/") or "*" * bool(self.typeset and re.match(r"[\w(]", self.tokens[-1])):
            factor = self.power(depth)
            value = value * factor if sign == "*" else value / factor
        return value

    def power(self, depth: int) -> Number:
        if depth > _DEEPEST:
            raise TooLargeError(f"a formula may be nested at most {_DEEPEST} deep")
        if self.take("-"):
            return -self.power(depth + 1)
        base = self.atom(depth)
        if not self.take("**", "^"):
            return base
        exponent = self.power(depth + 1)
        if isinstance(exponent, Rational) and exponent.denominator == 1:
            return base**exponent.numerator
        if not (is_constant(split(base)) and is_constant(split(exponent))):
            self.fail("a whole exponent before this")
        top, bottom = (
            exponent.as_integer_ratio() if isinstance(exponent, Rational) else (math.ceil(exponent), 1)
        )
        check_size("this root", (max(bits_of(base), 1) * abs(top) + bottom) * 500)
        return exact(base**exponent)

    def call(self, name: str, depth: int) -> Number:
        """An irrational constant, such as exp(-2) or pi()."""
        import sympy

        arguments = [self.sum(depth + 1) for _ in range(_FUNCTIONS[name]) if _ == 0 or self.take(",")]
        if len(arguments) < _FUNCTIONS[name] or not self.take(")"):
            self.fail(f"{_FUNCTIONS[name]} arguments of {name}, and )")
        if name == "CRootOf" and len(variables_in(arguments[0])) == 1 and isinstance(arguments[1], Rational):
            coefficients = dense(split(arguments[0])[0])
            check_size("this root", len(coefficients) ** 3)
            if arguments[1] in range(len(coefficients) - 1):
                return exact(
                    sympy.CRootOf(sympy.PurePoly(coefficients[::-1], sympy.Symbol("x")), int(arguments[1]))
                )
        if name == "CRootOf" or any(isinstance(x, Symbolic) and not x.is_constant for x in arguments):
            self.fail(f"numbers as the arguments of {name}")
        for x in arguments:
            grows = name not in ("sqrt", "log", "atan")
            check_size("this constant", 500 * bits_of(x) + (100 * math.ceil(abs(x)) if grows else 0))
        found = getattr(sympy, name)
        return exact(found(*map(expression, arguments)) if arguments else found)

    def atom(self, depth: int) -> Number:
        if self.take("("):
            value = self.sum(depth + 1)
            return value if self.take(")") else self.fail("an operator or )")
        if self.tokens[-1].isidentifier():
            name = self.tokens.pop()
            called = name in _FUNCTIONS and not (self.typeset and name in ("pi", "gamma")) and self.take("(")
            if self.typeset and name in ("e", "pi") and not variables_named(name):
                raise InvalidValueError(
                    f"in LaTeX, {name} may be a symbol or a constant; "
                    f"make the symbol first with symbols('{name}'), or write ket text with exp(1) and pi()"
                )
            return self.call(name, depth) if called else symbol_in_text(name)
        if not re.match(r"\.?[0-9]", self.tokens[-1]):
            self.fail("a number, a symbol or (")
        return coprime(*from_text(self.tokens.pop(), "a number"))


def read_formula(text: str, *, typeset: bool = False) -> Number:
    """In `typeset` mathematics, two factors side by side are a product."""
    formula = _Formula(text, typeset=typeset)
    value = formula.sum(0)
    return formula.fail("an operator such as *") if formula.tokens[-1] else value
