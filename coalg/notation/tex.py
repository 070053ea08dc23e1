"""Plain text as LaTeX that compiles under any engine, with no package and in any font encoding."""

import re
import unicodedata

from coalg.exact.letters import MATHEMATICS

UNKNOWN_CHARACTERS = r"""\protected\def\coalgchar#1#2{% #1 if this document can set it, or else its code #2
  \ifnum\ifdefined\Umathchar1\else\ifcsname u8:\detokenize{#1}\endcsname
    \ifnum\pdfstrcmp{\f@encoding}{OT1}=0 0\else1\fi\else0\fi\fi=1 #1\else
    \PackageWarning{coalg}{The font encoding \f@encoding\space has no U+#2}[U+#2]\fi}%
"""
"""The definition that `escaped` text relies on. It is read after `\\makeatletter`."""


# Control characters but the line feed, and the other code points that XML forbids.
_UNSHOWABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def visible(text: str) -> str:
    r"""The text, with each control character but the line feed spelt out as in Python.

    >>> print(visible("a\0b"))
    a\x00b
    """
    return _UNSHOWABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def _table(pairs: str) -> dict[str, str]:
    """Commands from words such as ßss, each a character and then its command's name."""
    return {word[0]: "\\" + word[1:] for word in pairs.split()}


_TEXT = {
    **{c: "\\" + c for c in "#%&_ "},
    # LaTeX's default text font has other signs in these places, or none.
    **{c: rf"\ensuremath{{{{{c}}}}}" for c in "<>|"},
    **{c: rf"{{\ttfamily\char{ord(c)}}}" for c in '$^~"`'},
    **{c: rf"\ensuremath{{{name}}}" for c, name in {"\\": r"\backslash", "{": r"\{", "}": r"\}"}.items()},
    # Braces keep these from joining their neighbours in a dash or a quotation mark.
    **{c: c + "{}" for c in "-'"},
    **{c: rf"\ensuremath{{{{{name}}}}}" for c, name in MATHEMATICS.items()},
    **{c: name + "{}" for c, name in _table("ßss æae ÆAE œoe ŒOE øo ØO łl ŁL ıi").items()},
    "–": "--{}",
    "—": "---{}",
    "‘": "`{}",
    "’": "'{}",
    "“": "``{}",
    "”": "''{}",
    "\xa0": "~",
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)


def _character(c: str) -> str:
    if c in _TEXT or c.isascii():
        return _TEXT.get(c, c)
    letter, *marks = list(unicodedata.normalize("NFD", c))
    if letter.isascii() and len(marks) == 1 and marks[0] in _ACCENTS:
        return rf"\{_ACCENTS[marks[0]]}{{{letter}}}"
    return rf"\coalgchar{{{c}}}{{{ord(c):04X}}}"


def escaped(text: str) -> str:
    r"""One line of text, which LaTeX will show as it is.

    >>> print(escaped("50%_é≤"))
    50\%\_\'{e}\ensuremath{{\leq}}
    """
    return "".join(map(_character, unicodedata.normalize("NFC", visible(text))))


def formula(mathematics: str) -> str:
    r"""A formula in LaTeX's notation, with commands for the characters outside ASCII.

    >>> print(formula(r"α ≤ \frac{1}{2}"))
    \alpha  \leq  \frac{1}{2}
    """
    return "".join(
        c if c.isascii() else MATHEMATICS[c] + " " if c in MATHEMATICS else rf"\mbox{{{escaped(c)}}}"
        for c in re.sub(r"(?<!\\)[#%&]", r"\\\g<0>", mathematics)
    )


def comment(text: str) -> str:
    """Lines that LaTeX skips.

    >>> comment("made by hand")
    '% made by hand\\n'
    """
    return "".join(f"% {line}\n" for line in visible(text).splitlines())
