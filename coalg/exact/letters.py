"""Letters, signs and the names of symbols, as LaTeX's mathematics writes them."""

import unicodedata

_GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"
_SIGNS = """♠spadesuit ♣clubsuit ♡heartsuit ♢diamondsuit ♥heartsuit ♦diamondsuit
≤leq ≥geq ≠neq ≈approx ∞infty ∧wedge
±pm ×times ÷div ·cdot →rightarrow ←leftarrow ↑uparrow ↓downarrow ↔leftrightarrow ⇒Rightarrow ↦mapsto ¬neg
∨vee ⊤top ⊥bot ∅emptyset ∈in ∉notin ⊂subset ⊆subseteq ∪cup ∩cap ⊕oplus ⊗otimes ∘circ •bullet ★star †dagger
∀forall ∃exists ∂partial ∇nabla √surd ⟨langle ⟩rangle ♭flat ♯sharp ♮natural ℓell ςvarsigma ϑvartheta ϖvarpi
εvarepsilon ϵepsilon φvarphi ϕphi µmu ϱvarrho ≅cong ≡equiv ∼sim …ldots"""


def _greek(letter: str) -> str:
    name = unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    return name.capitalize() if letter.isupper() else name


COMMANDS = {c: _greek(c) for c in _GREEK} | {word[0]: word[1:] for word in _SIGNS.split()}
"""The characters that pdflatex knows only as commands."""
MATHEMATICS = {
    **{c: "\\" + command for c, command in COMMANDS.items()},
    **{c: rf"\mathrm{{{twin}}}" for c, twin in zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True)},
    **{c: f"{{}}^{digit}" for digit, c in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    **{c: f"{{}}_{digit}" for digit, c in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    "−": "-",
    "°": r"{}^\circ",
}
"""How to write characters outside ASCII in a math environment, with no package."""
GREEK_NAMES = frozenset(map(_greek, _GREEK))


def _word(text: str) -> str:
    if text in GREEK_NAMES:
        return "\\" + text
    if text.isascii():
        is_one = text.isdigit() or (len(text) == 1 and text != "_")
        return text if is_one else r"\mathit{" + text.replace("_", r"\_") + "}"
    # pdflatex sets accents in text only.
    return " ".join(_word(c) if c.isascii() else MATHEMATICS.get(c, rf"\textit{{{c}}}") for c in text)


def name_in_latex(name: str) -> str:
    r"""A symbol's name. What follows an underscore is a subscript, so x1 and x_1 stay apart.

    >>> print(name_in_latex("x1"), name_in_latex("x_1"), name_in_latex("ω_a"))
    \mathit{x1} x_{1} \omega_{a}
    """
    head, _, tail = name.partition("_")
    return f"{_word(head)}_{{{_word(tail)}}}" if head and tail else _word(name)
