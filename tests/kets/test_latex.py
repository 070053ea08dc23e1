"""LaTeX that pdflatex compiles, and LaTeX that is pasted back."""

import math
import sys
from fractions import Fraction as F

import pytest
from brute import refuses
from typesetting import compiled, needs_latex

from coalg import *
from coalg.exact.letters import MATHEMATICS

x, y = symbols("x y")
OUTCOMES = [
    *["α", "♠", "a≤b", "omega_a", "é", "a b", "{}", "\\", "it's", "a~^", "<|>", "50% #&$", r"\input{x}"],
    *[0.5, 1e-20, math.inf, -3, F(-1, 3), None, (1, "a"), Multiset("2|a>"), dirac(1), x / 2],
]


def page(folder, *values):
    body = "\n\n".join(f"${latex(value)}$" for value in values)
    source = rf"\documentclass{{article}}\usepackage{{amsmath}}\begin{{document}}{body}\end{{document}}"
    (folder / "kets.tex").write_text(source, encoding="utf-8")
    return compiled(folder / "kets.tex")


@needs_latex
def test_every_kind_of_result_compiles(tmp_path):
    letters = [c for c in MATHEMATICS if c.isidentifier()]
    text = page(
        tmp_path,
        *map(dirac, OUTCOMES),
        *[dirac(c + c) for c in MATHEMATICS],
        *[symbols(name) ** 2 for c in letters for name in (c, f"{c}_{c}", f"a{c}1")],
        *[symbols(name) ** 2 for name in ["x1", "x_1", "omega_a", "x_1_2", "_x", "x_", "_", "été", "a_é"]],
        Channel({"♠": bernoulli(x), "[": dirac("≤")}),
        Predicate({"α": "1/2"}),
        uniform("abc").entropy() / 10**30,
        uniform("ab").kl_divergence(dirac("a")),
        poisson(2)[3],
        CRP(alpha="1/2", theta=x),
        geometric(x),
        draw_add * flrn,
        {"a": [0.25]},
    )
    for shown in ("α", "♠", "a≤b", "50%#&$", "input{x}", "1.09861228866811×10"):
        assert shown in text


def test_names_and_decimals_are_mathematics():
    assert [latex(symbols(name)) for name in ("x1", "x_1", "omega_a", "ω_a")] == [
        r"\mathit{x1}",
        "x_{1}",
        r"\omega_{a}",
        r"\omega_{a}",
    ]
    assert latex(symbols("x1") - symbols("x_1")).count("_") == 1
    assert (latex(0.25), latex(2.5e-20), latex(-math.inf)) == ("0.25", r"2.5 \times 10^{-20}", r"-\infty")


@pytest.mark.parametrize("outcome", OUTCOMES, ids=repr)
def test_it_reads_back(outcome):
    law = Dist.from_weights({outcome: x * symbols("x1"), "other": symbols("omega_a") ** 2 + y})
    assert Dist(latex(law)) == law


def test_pasted_latex():
    assert Dist(r"\frac{1}{4}\ket{a} + \tfrac{3}{4}|b\rangle") == Dist({"a": F(1, 4), "b": F(3, 4)})
    assert Multiset(r"$2\,\ket{\textrm{red ball}} + \ket{\alpha}$") == Multiset({"red ball": 2, "α": 1})
    refuses(ValueError, "no meaning", Dist, r"1\ket{\foo}")
    refuses(ValueError, "never closed", Dist, r"1\ket{\text{a")


def test_a_constant_is_not_read_as_a_symbol(monkeypatch):
    monkeypatch.setattr(sys.modules["coalg.exact.polynomial"], "_plain", {})  # nobody has made a symbol e
    refuses(ValueError, "symbol or a constant", Dist, latex(bernoulli(poisson(1)[0])))


def test_pasting_changes_the_meaning_of_no_stored_text():
    assert Dist("1/4|𝑅⟩ + 3/4|𝐺⟩") == Dist({"R": F(1, 4), "G": F(3, 4)})
    for word in ("𝑅", r"\alpha", r"\ket{a}", "x⟩"):
        assert Dist(str(dirac(word))) == dirac(word)
    assert list(Dist(r"1/2|𝑅> + 1/2|\alpha>")) == [r"\alpha", "𝑅"]
    assert len(Dist("1/2|0.3> + 1/2|0.30000000000000004>")) == 2
