"""Turning the LaTeX of a formal sum into ket text."""

import re

from coalg.exact.errors import InvalidValueError, TooLargeError, brief
from coalg.exact.letters import COMMANDS, GREEK_NAMES
from coalg.notation.text import DEEPEST

_TOKEN = re.compile(r"\\(?:hat|tilde)\{\\ \}|\\backslash\{\}|\\[A-Za-z]+|\\.|.", re.DOTALL)
_PLAIN = {
    **dict.fromkeys(
        [r"\left", r"\right", r"\big", r"\Big", r"\bigg", r"\bigl", r"\bigr", r"\displaystyle"], ""
    ),
    **dict.fromkeys(["$", r"\(", r"\)", r"\[", r"\]", r"\!"], ""),
    **dict.fromkeys([r"\,", r"\;", r"\:", "\\ ", r"\quad", "~"], " "),
    **dict.fromkeys([r"\vert", r"\lvert", r"\mid"], "|"),
    **{"\\" + c: c for c in "#$%&_{}"},
    r"\rangle": ">",
    r"\hat{\ }": "^",
    r"\backslash{}": "\\",
    r"\tilde{\ }": "~",
    r"\infty": "inf",
    r"\cdot": "*",
    r"\times": "*",
}
_WORDS = (
    r"\text",
    r"\textrm",
    r"\textit",
    r"\mathrm",
    r"\mathit",
    r"\mathsf",
    r"\mathtt",
    r"\mathbf",
    r"\operatorname",
)
_CHARACTERS = {"\\" + command: c for c, command in reversed(COMMANDS.items())}


class _Translator:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens: list[str] = _TOKEN.findall(text)[::-1]
        self.in_outcome = False

    def next(self) -> str:
        if not self.tokens:
            raise InvalidValueError(f"cannot read the LaTeX {brief(self.text)}: a brace is never closed")
        return self.tokens.pop()

    def argument(self, depth: int) -> str:
        while (token := self.next()).isspace():
            pass
        return self.translated(token, depth + 1, braced=True)

    def words(self) -> str:
        """An argument that is set as text, in which only commands are translated."""
        while (token := self.next()).isspace():
            pass
        if token != "{":
            return token
        parts, open_braces = [], 1
        while open_braces := open_braces + ((token := self.next()) == "{") - (token == "}"):
            if token not in ("{", "}", *_WORDS):
                parts.append(self.symbol(token) if token[0] == "\\" else token)
        return "".join(parts)

    def translated(self, token: str, depth: int, *, braced: bool = False) -> str:
        if depth > 4 * DEEPEST:
            raise TooLargeError(f"LaTeX may be nested at most {DEEPEST} deep")
        if token == "{":
            if self.tokens[-2:-1] == ["}"] and not braced and self.tokens[-1] in _CHARACTERS:
                return _CHARACTERS[self.tokens.pop()] + self.tokens.pop()[1:]
            parts = []
            while (token := self.next()) != "}":
                parts.append(self.translated(token, depth + 1))
            return "".join(parts)
        if token in _WORDS:
            return self.words()
        if token in (r"\frac", r"\tfrac", r"\dfrac", r"\nicefrac"):
            top, bottom = self.argument(depth), self.argument(depth)
            return f"{top}/{bottom}" if top.isdigit() and bottom.isdigit() else f" (({top})/({bottom})) "
        if token == r"\ket":
            self.in_outcome = True
            inside = self.argument(depth)
            self.in_outcome = False
            return f"|{inside}>"
        if token in ("^", "_"):
            inside = self.argument(depth)
            return f"^({inside}) " if token == "^" else "_" + inside.strip()
        if (plain := self.symbol(token)) in ("|", ">", "+", "="):
            self.in_outcome = plain == "|"
        return plain

    def symbol(self, token: str) -> str:
        if token in _PLAIN or token[0] != "\\":
            return _PLAIN.get(token, token)
        if token[1:] in GREEK_NAMES and not self.in_outcome:
            return " " + token[1:]
        if token in _CHARACTERS:
            return _CHARACTERS[token]
        raise InvalidValueError(f"cannot read the LaTeX {brief(self.text)}: {token} has no meaning in a ket")


def without_latex(text: str) -> str:
    translator, parts = _Translator(re.sub(r"(?<=\d) \\times 10\^\{(-?\d+)\}", r"e\1", text)), []
    while translator.tokens:
        parts.append(translator.translated(translator.next(), 0))
    return "".join(parts)
