"""Reading a formula such as (1 - alpha)*theta**2/3, as `writing` prints it."""

import re
import unicodedata
from typing import NoReturn

from coalg.exact.errors import InvalidValueError, TooLargeError, brief
from coalg.exact.literals import TYPOGRAPHY, from_text
from coalg.exact.rational import Rational, coprime
from coalg.exact.symbolic import Number, symbol

_TOKEN = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|\*\*|[-+*/^()]|[^-+*/^()\s]+")
_DEEPEST = 64


class _Formula:
    def __init__(self, text: str) -> None:
        self.text = text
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
        while sign := self.take("*", "/"):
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
        if not isinstance(exponent, Rational) or exponent.denominator != 1:
            self.fail("a whole exponent before this")
        return base**exponent.numerator

    def atom(self, depth: int) -> Number:
        if self.take("("):
            value = self.sum(depth + 1)
            return value if self.take(")") else self.fail("an operator or )")
        if self.tokens[-1].isidentifier():
            return symbol(self.tokens.pop())
        if not re.match(r"\.?[0-9]", self.tokens[-1]):
            self.fail("a number, a symbol or (")
        return coprime(*from_text(self.tokens.pop(), "a number"))


def read_formula(text: str) -> Number:
    formula = _Formula(text)
    value = formula.sum(0)
    return formula.fail("an operator such as *") if formula.tokens[-1] else value
