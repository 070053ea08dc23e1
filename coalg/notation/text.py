"""Writing kets as text. `ket_reader` reads the complete form back."""

import numbers
import unicodedata
from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from typing import Any, ClassVar, TypeVar

from coalg.exact.errors import TooLargeError, brief
from coalg.exact.numerals import abbreviated, to_digits
from coalg.exact.plain_numbers import is_bool
from coalg.exact.rational import Rational
from coalg.exact.symbolic import Symbolic

K = TypeVar("K")
V = TypeVar("V")

DEEPEST = 64
"""How far tuples and kets may be nested in ket text."""
Term = tuple[Any, Any]
"""An outcome and its coefficient."""
CONSTANTS = {"None": None, "True": True, "False": False, "inf": float("inf"), "-inf": float("-inf")}
SHOWN = 24
"""The most terms in a repr."""


class Gap(str):
    """A remark that stands for terms that are not shown."""


def elided(items: list[Any], most: int) -> list[Any]:
    """The first and last few items, with a remark on how many lie between."""
    if len(items) <= most:
        return items
    front, back = most // 2, most // 4
    return [*items[:front], Gap(f"... {len(items) - front - back:,} more ..."), *items[-back:]]


class FormalSum(Mapping[K, V]):
    """What ket text can hold: a mapping from outcomes to coefficients."""

    __slots__ = ()

    kinds: ClassVar[dict[str, Any]] = {}
    """The class that each pair of brackets stands for."""
    brackets: ClassVar[str]
    """What encloses it when it is itself an outcome."""

    def __init_subclass__(cls) -> None:
        if "brackets" in vars(cls):
            FormalSum.kinds[cls.brackets] = cls

    @abstractmethod
    def glimpse(self, most: int) -> list["Term | Gap"]:
        """About `most` terms in order, with a remark in the place of any that are left out."""

    def __str__(self) -> str:
        return Text(complete=True).ket(self)

    def __repr__(self) -> str:
        return Text().ket(self)


def is_bare(word: str) -> bool:
    """Whether a string can stand in a ket without quotes."""
    return (
        word.isidentifier()
        and word.isprintable()
        and unicodedata.is_normalized("NFKC", word)
        and word not in CONSTANTS
    )


def printable(text: str) -> str:
    """Text with its control characters shown, so that a terminal does not act on them."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def in_one_line(x: object) -> str:
    """A value's repr, on one line, also if it holds an integer that is too long for Python to print."""
    try:
        return "; ".join(repr(x).splitlines())
    except ValueError:
        return brief(x)


def is_sum(expression: str) -> bool:
    """Whether an expression's text has a plus or minus outside all parentheses."""
    depth = 0
    for character in expression:
        depth += (character == "(") - (character == ")")
        if depth == 0 and character in "+-":
            return True
    return False


class Text:
    """Writes kets and outcomes. Unless `complete`, it visibly shortens long sums and numbers."""

    opening, closing = "|", ">"

    def __init__(self, *, complete: bool = False) -> None:
        self.complete = complete
        self._depth = 0
        self._words: dict[str, str] = {}

    def ket(self, ket: FormalSum[Any, Any]) -> str:
        if not self.complete:
            return " + ".join(map(self._shown, ket.glimpse(SHOWN))) or "0"
        outcomes, values = self._all(list(ket), self.outcome), self._all(list(ket.values()), self.coefficient)
        return self._sum(values, outcomes) or "0"

    def _sum(self, coefficients: Iterable[str], outcomes: Iterable[str]) -> str:
        terms = f"{self.closing} + ".join(map(self.opening.join, zip(coefficients, outcomes, strict=True)))
        return terms and terms + self.closing

    def _shown(self, t: Term | Gap) -> str:
        return self.remark(t) if isinstance(t, Gap) else self.term(self.coefficient(t[1]), self.outcome(t[0]))

    def _all(self, items: list[Any], write: Callable[[Any], str]) -> Iterable[str]:
        """`write` of each item, with the usual columns of short numbers done in one sweep."""
        kinds = set(map(type, items)) if type(self) is Text else None
        if kinds == {int} and -(10**60) < min(items) <= max(items) < 10**60:
            return map(str, items)
        if kinds == {Rational} and write == self.coefficient and len(items) > 1:
            return [
                f"{a}/{b}" if a < b < 10**60 else to_digits(a) + f"/{to_digits(b)}" * (b > 1)
                for a, b in map(Rational.as_integer_ratio, items)
            ]
        return map(write, items)

    def coefficient(self, x: Any) -> str:
        text = self.number(x)
        is_long = isinstance(x, Symbolic) and is_sum(text if type(self) is Text and self.complete else str(x))
        return self.enclosed("()", text) if is_long else text

    def outcome(self, x: Any) -> str:
        if type(x) is int:
            return self.number(x)
        if isinstance(x, str):
            if x not in self._words:
                self._words[x] = self.word(str.__str__(x))
            return self._words[x]
        if isinstance(x, tuple | frozenset | FormalSum):
            return self._nested(x)
        if x is None or is_bool(x):
            return self.remark(str(x))
        if isinstance(x, numbers.Rational) or (isinstance(x, Decimal) and x.is_finite()):
            return self.number(Rational(x))
        if isinstance(x, float) or type(x).__name__ in ("float16", "float32"):
            return self.decimal(repr(float(x)))
        return "=" + self.number(x) if isinstance(x, Symbolic) else self.foreign(repr(x))

    def _nested(self, x: tuple[Any, ...] | frozenset[Any] | FormalSum[Any, Any]) -> str:
        self._depth += 1
        if self._depth > DEEPEST:
            raise TooLargeError(f"ket text holds outcomes nested at most {DEEPEST} deep")
        if isinstance(x, tuple):
            items = x if self.complete else elided(list(x), 4 * SHOWN)
            inside = ", ".join([self.remark(y) if type(y) is Gap else self.outcome(y) for y in items])
            text = self.enclosed("()", inside + "," * (len(x) == 1))
        elif isinstance(x, frozenset):
            members = [(0, y, "") if isinstance(y, numbers.Rational) else (1, 0, self.outcome(y)) for y in x]
            words = [word or self.outcome(number) for _, number, word in sorted(members)]
            text = self.enclosed("{}", ", ".join(words if self.complete else elided(words, 4 * SHOWN)))
        else:
            text = self.enclosed(x.brackets, self.ket(x) if x else "")
        self._depth -= 1
        return text

    def term(self, coefficient: str, outcome: str) -> str:
        return coefficient + self.opening + outcome + self.closing

    def number(self, x: Any) -> str:
        if isinstance(x, int):
            return to_digits(x) if self.complete else abbreviated(x)
        if isinstance(x, Symbolic):
            return x.text(complete=self.complete, readable=self.complete)
        return str(x) if self.complete else repr(x)

    def word(self, text: str) -> str:
        return text if is_bare(text) else repr(text)

    def foreign(self, text: str) -> str:
        return f"`{printable(text)}`"

    def remark(self, text: str) -> str:
        return str(text)

    def decimal(self, text: str) -> str:
        return text

    def enclosed(self, brackets: str, inside: str) -> str:
        return brackets[0] + inside + brackets[1]


def label(outcome: object) -> str:
    """An outcome as plain text for an axis or a legend. A string stays as it was typed."""
    if isinstance(outcome, str):
        return outcome
    text = Text().outcome(outcome)
    return str(outcome) if text.startswith(("`", "=")) else text
