"""Reading ket text. The grammar is in docs/ket-text.md; nothing in the text is ever executed."""

import re
import unicodedata
from typing import Any, NoReturn

from coalg.exact.errors import InvalidValueError, TooLargeError, brief
from coalg.exact.floats import rounded_from, short_number
from coalg.exact.integers import lowest_terms
from coalg.exact.plain_numbers import TYPOGRAPHY, from_text
from coalg.exact.rational import ONE, coprime
from coalg.exact.symbolic import Number, split
from coalg.notation.formula_reader import read_formula
from coalg.notation.latex_reader import without_latex
from coalg.notation.text import CONSTANTS, DEEPEST, FormalSum, Term, is_sum

_BARS = "|∣│｜"
_ANGLES = ">⟩〉\u232a›＞"
_QUOTES = {"'": "'", '"': '"', "‘": "’", "“": "”"}
_BLANK = r"[\s\u200b\u2060\ufeff]*"
_SPACE = re.compile(_BLANK)
_COEFFICIENT = re.compile(rf"([^{_BARS}{_ANGLES}]*)[{_BARS}]")
_WORD = re.compile(rf"[^{_BARS}{_ANGLES},()\[\]{{}}]*")
# The usual form of a term that is not the last, in one step.
_PLAIN_TERM = re.compile(
    r" ?([0-9]{1,500})(?:/([1-9][0-9]{0,500}))?\|(?:(0|-?[1-9][0-9]{0,50})|([A-Za-z]\w*))> \+"
)
_BARE_KET = re.compile(rf"[0-9./\s]*[{_BARS}]")
_BARE_KET_IN_BRA = re.compile(rf"{_BARE_KET.pattern}[^<⟨]*[{_ANGLES}]")
_BRA_COEFFICIENT = re.compile(rf"([^<⟨{_BARS}{_ANGLES}]*)[<⟨]")
_TERM_INSIDE = re.compile(rf"""[^{_BARS}{_ANGLES},\[\]{{}}'"‘“]*[{_BARS}]""")
_EMPTY_SET = re.compile(r"set\(\)")
_FORMULA = re.compile(rf"[^{_BARS}{_ANGLES},\]}}]*")
_FRACTION = re.compile(r"[-+]?\s*[0-9]+(\s*/\s*[0-9]+)?|[¼-¾⅐-⅞]")
_FLOAT = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4}|.)", re.DOTALL)
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"} | {c: c for c in "\\'\""}


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    return chr(int(code[1:], 16)) if len(code) > 1 else _ESCAPES.get(code, escape[0])


class _Reader:
    def __init__(self, text: str, *, typeset: bool) -> None:
        self.text, self.at, self.depth, self.typeset = text, 0, 0, typeset
        # Stored text closes its kets with >, and there a word is never changed.
        self.pasted = ">" not in text
        self.bare: set[str] = set()
        self.bare_ket = _BARE_KET
        self.atoms: dict[str, Any] = {}
        self.coefficients: dict[str, Number] = {"": ONE}

    def fail(self, problem: str) -> NoReturn:
        near = self.text[self.at : self.at + 20]
        where = f"at character {self.at + 1}, before {near!r}" if near else "at its end"
        raise InvalidValueError(f"cannot read the ket text {brief(self.text)} {where}: {problem}")

    def peek(self) -> str:
        """The next character that is not blank. At the end it is a space."""
        character = self.text[self.at : self.at + 1]
        if not "!" <= character <= "~":
            self.at = _SPACE.match(self.text, self.at).end()  # type: ignore[union-attr]
            character = self.text[self.at : self.at + 1]
        return character or " "

    def take(self, characters: str) -> bool:
        found = self.peek() in characters
        self.at += found
        return found

    def terms(self) -> list[Term]:
        terms: list[Term] = []
        while True:
            while plain := _PLAIN_TERM.match(self.text, self.at):
                top, bottom, number, word = plain.groups()
                outcome = int(number) if number else self.atom(word)
                terms.append((outcome, coprime(*lowest_terms(int(top), int(bottom or 1)))))
                self.at = plain.end()
            coefficient = self.coefficient()
            items, commas = self.items()
            if not self.take(_ANGLES):
                self.fail("expected >")
            terms.append((tuple(items) if commas else items[0], coefficient))
            if not self.take("+＋"):
                return terms

    def bras(self) -> list[Term]:
        self.bare_ket, terms = _BARE_KET_IN_BRA, []
        while True:
            coefficient = self.coefficient(_BRA_COEFFICIENT, "1/2<a|")
            items, commas = self.items()
            if not self.take(_BARS):
                self.fail("expected |")
            terms.append((tuple(items) if commas else items[0], coefficient))
            if not self.take("+＋"):
                return terms

    def coefficient(self, pattern: re.Pattern[str] = _COEFFICIENT, example: str = "1/2|a>") -> Number:
        found = pattern.match(self.text, self.at)
        if found is None:
            self.fail(f"expected a term such as {example}")
        raw = found[1]
        if raw not in self.coefficients:
            text = raw.translate(TYPOGRAPHY).strip().removesuffix("*").removesuffix("·").strip()
            if any(c.isidentifier() or c in "()*^" for c in re.sub(r"(?<=[0-9.])[eE_]", "", text)):
                if is_sum(re.sub(r"^-|(?<=[0-9.][eE])[-+]|(?<=[*^])-", "", text)):
                    self.fail("a coefficient that is a sum goes in parentheses")
                self.coefficients[raw] = read_formula(text, typeset=self.typeset)
            else:
                self.coefficients[raw] = coprime(*from_text(text, "a coefficient")) if text else ONE
        self.at = found.end()
        return self.coefficients[raw]

    def items(self) -> tuple[list[Any], bool]:
        """Outcomes between commas, and whether there was a comma."""
        items, commas = [self.outcome()], False
        while self.take(","):
            commas = True
            if self.peek() in ")]}" + _ANGLES and not self.at_empty_draw():
                break
            items.append(self.outcome())
        return items, commas

    def at_empty_draw(self) -> bool:
        """Whether EfProb printed the empty multiset here: as nothing, between its two blanks."""
        closing = _ANGLES if self.bare_ket is _BARE_KET else _ANGLES + _BARS
        after, before = self.peek(), self.text[max(0, self.at - 3) : self.at]
        if self.bare_ket.match(self.text, self.at):
            return False
        return before[-2:] in ("| ", "< ", ", ") if after == "," else after in closing and before[1:] == "  "

    def outcome(self) -> Any:
        first = self.peek()
        if first in "," + _ANGLES + _BARS and self.at_empty_draw():
            return FormalSum.kinds["[]"].from_terms([])
        if first == "s" and (empty := _EMPTY_SET.match(self.text, self.at)):
            self.at = empty.end()
            return frozenset()
        if first in "([{" or self.bare_ket.match(self.text, self.at):
            self.depth += 1
            if self.depth > DEEPEST:
                raise TooLargeError(f"ket text holds outcomes nested at most {DEEPEST} deep")
            if self.take("([{"):
                closing = {"(": ")", "[": "]", "{": "}"}[first]
                value = self.bracketed(closing)
                if not self.take(closing):
                    self.fail(f"expected {closing}")
            else:
                value = self.unbracketed()
            self.depth -= 1
            return value
        if first in _QUOTES:
            return self.quoted(_QUOTES[first])
        if first == "`":
            self.fail("an outcome in backticks is a Python object, which text cannot hold; use pickle")
        if first == "=":
            return self.formula()
        word = _WORD.match(self.text, self.at)[0]  # type: ignore[index]
        if word not in self.atoms:
            self.atoms[word] = self.atom(word)
        self.at += len(word)
        return self.atoms[word]

    def bracketed(self, closing: str) -> Any:
        empty = self.peek() == closing
        if closing == ")":
            items, commas = ([], True) if empty else self.items()
            return tuple(items) if commas else items[0]
        if (empty and closing == "}") or not (empty or _TERM_INSIDE.match(self.text, self.at)):
            items = [] if empty else self.items()[0]
            return frozenset(items) if closing == "}" else tuple(items)
        terms = [] if empty else self.terms()
        return FormalSum.kinds["[]" if closing == "]" else "{}"].from_terms(terms)

    def unbracketed(self) -> Any:
        """A nested ket as EfProb prints it: a multiset if its coefficients are whole."""
        terms = self.terms()
        coefficients = [c for _, c in terms]
        whole = all(split(c)[1] == 1 for c in coefficients)
        self.bare.add("either" if coefficients == [1] else "multiset" if whole else "distribution")
        if self.bare >= {"either", "distribution"}:
            self.fail("1|x> may be a multiset or a distribution here; put it in [ ] or in { }")
        return FormalSum.kinds["[]" if whole else "{}"].from_terms(terms)

    def quoted(self, closing: str) -> str:
        found = re.compile(rf"((?:[^\\{closing}]|\\.)*+){closing}", re.DOTALL).match(self.text, self.at + 1)
        if found is None:
            self.fail("this quote is never closed")
        self.at = found.end()
        return _ESCAPE.sub(_unescaped, found[1])

    def formula(self) -> Number:
        text = _FORMULA.match(self.text, self.at + 1)[0]  # type: ignore[index]
        depth = 0
        for i, character in enumerate(text):
            depth += (character == "(") - (character == ")")
            if depth < 0:
                text = text[:i]
                break
        self.at += 1 + len(text)
        return read_formula(text, typeset=self.typeset)

    def atom(self, word: str) -> Any:
        word = " ".join(re.sub("[\u200b\u2060\ufeff]", "", word).split())
        if self.pasted:  # a PDF sets its letters in mathematical alphabets
            word = re.sub(
                "[\U0001d400-\U0001d7ff\u210e]", lambda c: unicodedata.normalize("NFKC", c[0]), word
            )
        plain = word.translate(TYPOGRAPHY)
        if not word:
            self.fail("expected an outcome; the empty string is written ''")
        if plain in CONSTANTS:
            return CONSTANTS[plain]
        if _FRACTION.fullmatch(plain):
            if re.match("0[0-9]", plain):
                self.fail(f"{word} may be a number or a string; drop the leading zero, or quote it")
            top, bottom = from_text(plain, "an outcome")
            return top if bottom == 1 else coprime(top, bottom)
        if _FLOAT.fullmatch(plain):
            value = float(plain)
            # A decimal that no float prints as, such as 1e-400, is kept exact.
            exactly = from_text(plain, "an outcome")
            same = abs(value) != float("inf") and from_text(repr(value), "an outcome") == exactly
            # Nor is text ever noise: 0.30000000000000004 stays apart from 0.3.
            return value if same and short_number(value) == rounded_from(value) else coprime(*exactly)
        return word


def _terms(text: str, *, typeset: bool) -> list[Term]:
    if text.strip() == "0":
        return []
    reader = _Reader(text, typeset=typeset)
    terms = reader.terms()
    reader.take(".,;")  # the punctuation of the sentence that it was copied from
    if reader.peek() != " ":
        reader.fail("expected + or the end")
    return terms


def parse_bras(text: str) -> list[Term]:
    """The terms of a predicate that is written as 1/2<a| + 1<b|. Blank text, or "0", has none."""
    if text.strip() in ("", "0"):
        return []
    reader = _Reader(text, typeset=False)
    terms = reader.bras()
    if reader.peek() != " ":
        reader.fail("expected + or the end")
    return terms


def parse(text: str) -> list[Term]:
    """The terms of a formal sum, in the order written. "0" is the empty sum."""
    try:
        return _terms(text, typeset=False)
    except InvalidValueError:
        # Only what is not ket text can be LaTeX, so stored text never changes its meaning.
        if not re.search(r"\\[A-Za-z]", text):
            raise
    return _terms(without_latex(text), typeset=True)
