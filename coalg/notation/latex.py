"""Writing kets and other results as LaTeX. Users' text stays text, in TeX, MathJax and KaTeX alike."""

import re
from collections.abc import Mapping
from typing import Any

from coalg.exact.letters import MATHEMATICS
from coalg.exact.numerals import abbreviated, to_digits
from coalg.exact.rational import Rational
from coalg.exact.symbolic import Symbolic
from coalg.exact.sympy_bridge import is_sympy, to_latex
from coalg.notation.text import FormalSum, Text

# The three disagree on escapes inside \text, so special characters are set in math mode.
_SPECIAL = {c: "\\" + c for c in "#$%&_{}"} | {
    "\\": r"\backslash{}",
    "^": r"\hat{\ }",
    "~": r"\tilde{\ }",
    "<": "{<}",
    ">": "{>}",
    "|": "{|}",
}
_SPECIAL |= {c: f"{{{code}}}" for c, code in MATHEMATICS.items()}


def escaped(text: str) -> str:
    """Text, for a math environment."""
    pieces = re.split(f"([{re.escape(''.join(_SPECIAL))}])", text)
    return "".join(_SPECIAL.get(piece) or rf"\text{{{piece}}}" for piece in pieces if piece)


class Latex(Text):
    """`Text` with LaTeX's notation."""

    opening, closing = r"\left|", r"\right\rangle"

    def number(self, x: Any) -> str:
        if isinstance(x, Symbolic):
            return x.latex()
        if is_sympy(x):
            return to_latex(x)
        return Rational(x).latex(to_digits if self.complete else abbreviated)

    def word(self, text: str) -> str:
        return escaped(super().word(text))

    def foreign(self, text: str) -> str:
        return escaped(super().foreign(text)[1:-1])

    def remark(self, text: str) -> str:
        return escaped(text)

    def decimal(self, text: str) -> str:
        text = re.sub(r"e\+?(-?)0*(\d+)", r" \\times 10^{\1\2}", text.replace("+/-", r"\pm"))
        return text.removeprefix("+").replace("inf", r"\infty")

    def enclosed(self, brackets: str, inside: str) -> str:
        left, right = (_SPECIAL.get(c, c) for c in brackets)
        return rf"\left{left}{inside}\right{right}"

    def value(self, x: Any) -> str:
        if isinstance(x, FormalSum):
            return self.ket(x)
        if isinstance(x, Symbolic) or is_sympy(x):
            return self.number(x)
        if isinstance(x, Mathematical):
            return x.to_latex(self)
        if isinstance(x, Mapping):
            return self.enclosed(
                "{}", r",\ ".join(rf"{self.value(k)} \mapsto {self.value(v)}" for k, v in x.items())
            )
        if isinstance(x, list | tuple):
            return self.enclosed("[]" if isinstance(x, list) else "()", r",\ ".join(map(self.value, x)))
        return self.decimal(str(x)) if hasattr(type(x), "_mpf_") else self.outcome(x)


def latex(x: object) -> str:
    r"""Any result in LaTeX, for a math environment.

    >>> print(latex([Rational(1, 3), "a_b"]))
    \left[\frac{1}{3},\ \text{a}\_\text{b}\right]
    """
    return Latex(complete=True).value(x)


class Mathematical:
    """An object that a notebook shows as mathematics."""

    __slots__ = ()

    def to_latex(self, writer: Latex) -> str:
        """Its form in mathematics. `latex` calls this."""
        raise NotImplementedError

    def _repr_latex_(self) -> str:
        return f"${self.to_latex(Latex())}$"
