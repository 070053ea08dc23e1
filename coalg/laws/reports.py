"""Verdicts as documents: a theorem with its proof, and an appendix of many."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Literal, Protocol

from coalg.exact.errors import InvalidValueError, brief
from coalg.laws.proof import Line, Proof
from coalg.notation import tex
from coalg.notation.latex import escaped
from coalg.notation.text import printable

_PREAMBLE = r"""\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{amsmath,amssymb,amsthm}
\begin{document}
\raggedright
\section*{Checked statements}
Each statement is the code shown, run on unknowns. The cases of a proof cover its whole domain.
"""


class Outcome(Protocol):
    """What is read of a verdict."""

    @property
    def name(self) -> str: ...
    @property
    def status(self) -> str: ...
    @property
    def proof(self) -> Proof: ...
    def summary(self) -> list[str]: ...


def _closing(proof: Proof) -> list[str]:
    return [f"In prose, and not checked by machine: {proof.prose}"] * bool(proof.prose)


def as_text(verdict: Outcome, *, complete: bool) -> str:
    proof = verdict.proof
    code = ["    " + printable(line) for line in proof.code.splitlines()]
    steps = ["Proof.", *map(str, proof.lines(complete=complete))] if verdict.status == "proved" else []
    return "\n".join(
        [*map(printable, verdict.summary()), printable(proof.quantifiers()), *code, *steps, *_closing(proof)]
    )


def _words(text: str) -> str:
    """Text for a paragraph of LaTeX, which can break between words."""
    words = printable(text).split(" ")
    return " ".join(
        word if re.fullmatch(r"[A-Za-z0-9.,:;()']*", word) else f"${escaped(word)}$" for word in words
    )


def _indented(depth: float, body: str) -> str:
    return rf"\par\hangindent={depth + 2}em\noindent\hspace*{{{depth}em}}{body}"


def _latex_line(line: Line) -> str:
    body = "".join(_words(x) if isinstance(x, str) else f"${x.latex}$" for x in line.pieces)
    return _indented(line.depth, body.replace("$$", "${}$"))


def as_latex(verdict: Outcome) -> str:
    """A theorem and its proof, for a document that loads amsmath and amsthm."""
    proof = verdict.proof
    head, *details = verdict.summary()
    lines = [rf"\paragraph{{{_words(head)}}}", *(rf"\par {_words(x)}" for x in (proof.source, *details) if x)]
    lines += [rf"\[{proof.statement}\]"] * bool(proof.statement)
    lines.append(rf"\par {_words(proof.quantifiers())}")
    for line in proof.code.splitlines():
        indent = (len(line) - len(line.lstrip())) / 2 + 1
        lines.append(_indented(indent, rf"{{\ttfamily\small {_words(line.strip())}}}"))
    if verdict.status == "proved":
        lines += [r"\begin{proof}\leavevmode", *map(_latex_line, proof.lines()), r"\end{proof}"]
    return "\n".join([*lines, *(rf"\par {_words(x)}" for x in _closing(proof))])


def _plain(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>&$#|~]", lambda found: "\\" + found[0], printable(text))


def _fenced(text: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


def as_markdown(verdict: Outcome) -> str:
    proof = verdict.proof
    head, *details = verdict.summary()
    blocks = [f"## {_plain(head)}", *(_plain(x) for x in (proof.source, *details) if x)]
    blocks += [_fenced(proof.statement, "math")] * bool(proof.statement)
    blocks += [_plain(proof.quantifiers()), *[_fenced(proof.code, "python")] * bool(proof.code)]
    if verdict.status == "proved":
        blocks += ["Proof.", _fenced("\n".join(map(str, proof.lines())), "text")]
    return "\n\n".join([*blocks, *map(_plain, _closing(proof))])


def report(verdicts: Iterable[Outcome], kind: Literal["tex", "md"]) -> str:
    """An appendix with each statement and its proof: a LaTeX document, or Markdown.

    >>> from coalg.laws import Equal, law
    >>> print(report([law()(lambda: Equal(1 + 1, 2)).check()], "md"))
    # Checked statements
    ...
    Both sides are 2.
    ...
    """
    if kind == "tex":
        # pdflatex stops at a character that its fonts lack.
        body = re.sub(
            r"[^\0-\x7f]+", lambda x: rf"\text{{{tex.escaped(x[0])}}}", "\n\n".join(map(as_latex, verdicts))
        )
        characters = rf"\makeatletter{tex.UNKNOWN_CHARACTERS}\makeatother"
        return "\n\n".join([_PREAMBLE + characters, body, "\\end{document}\n"])
    if kind == "md":
        return "\n\n".join(["# Checked statements", *map(as_markdown, verdicts)]) + "\n"
    raise InvalidValueError(f"a report's kind is 'tex' or 'md', not {brief(kind)}")
