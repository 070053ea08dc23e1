import datetime
import enum
from decimal import Decimal
from fractions import Fraction as F

import numpy as np
import pytest
from brute import refuses
from hypothesis import given, settings
from hypothesis import strategies as st

from coalg import *
from coalg.kets.order import ordered, sort_key
from coalg.notation.text import label

p, q = symbols("p θ")
atoms = st.one_of(
    st.integers(),
    st.fractions(),
    st.floats(allow_nan=False),
    st.booleans(),
    st.none(),
    st.text(max_size=5),
    st.text("01.e-+|>⟩'\"\\ ,()[]{}=`a", max_size=4),
    st.sampled_from(["None", "True", "inf", "nan", "1", p, (1 - p) / (q + 1)]),
)
weights = st.integers(1, 9) | st.sampled_from([p, 1 - p, p * q**2, 1 / (q + 2)])


def kets(inner):
    return st.dictionaries(inner, weights, min_size=1, max_size=3).map(Dist.from_weights) | st.dictionaries(
        inner, st.integers(0, 9), max_size=3
    ).map(Multiset)


outcomes = st.recursive(
    atoms, lambda inner: st.lists(inner, max_size=3).map(tuple) | kets(inner), max_leaves=8
)


@settings(max_examples=400)
@given(kets(outcomes))
def test_text_reads_back(ket):
    assert type(ket)(str(ket)) == ket
    assert str(type(ket)(str(ket))) == str(ket)
    assert ket.latex().count(r"\left") == ket.latex().count(r"\right")


@given(st.text("0123/|>+ ,()[]{}'a.-=*^e", max_size=14))
def test_any_text_is_read_or_refused(text):
    try:
        ket = Dist.from_weights(text)
    except CoalgError:
        return
    assert Dist(str(ket)) == ket


STORED = {
    "1/2|None> + 1/4|-3> + 1/8|1/3> + 1/8|0.5>": {None: F(1, 2), -3: F(1, 4), F(1, 3): F(1, 8), 0.5: F(1, 8)},
    r"1/4|''> + 1/4|'1'> + 1/4|'a>b\n'> + 1/4|été>": dict.fromkeys(["", "1", "a>b\n", "été"], F(1, 4)),
    "1/3|()> + 1/3|(True,)> + 1/3|(x, (1, 2))>": dict.fromkeys([(), (True,), ("x", (1, 2))], F(1, 3)),
    "1/3|[]> + 1/3|[2|a>]> + 1/3|{1|a>}>": dict.fromkeys(
        [Multiset(), Multiset({"a": 2}), dirac("a")], F(1, 3)
    ),
    "(1 - p)|0> + p|=p/2>": {0: 1 - p, p / 2: p},
}


@pytest.mark.parametrize("text", STORED)
def test_stored_text_of_format_1_opens(text):
    assert Dist(text).to_dict() == STORED[text]
    assert str(Dist(STORED[text])) == text


@pytest.mark.parametrize(
    "text",
    [
        "0.25 | R ⟩\r\n + 3/4|G⟩",
        "1/4|R>+3/4|G>",
        "\ufeff¼∣R〉\u00a0+\u00a075%|G>.",
        "1/8|R> + 3/4*|G> + 1/8|'R'> + 0|B>",
        "2.5e−1|“R”> +\n\t3⁄4 |\u200bG>",
        "(1/2)^2|(R)> + (1 - 1/4)|G>",
    ],
)
def test_text_as_it_is_pasted(text):
    assert Dist(text) == Dist({"R": F(1, 4), "G": F(3, 4)})


def test_text_as_efprob_writes_it():
    assert Multiset("|a> + 2| ~b > + |−1, heavy\nrain>") == Multiset({"a": 1, "~b": 2, (-1, "heavy rain"): 1})
    assert Dist("1/4| 2| a > > + 1/2| 1| a > + 1| b > > + 1/4| 2| b > >") == multinomial(2)(uniform("ab"))
    assert Dist("1| 1/2|a> + 1/2|b> >") == dirac(uniform("ab"))
    assert Dist("1|1e-400>") == dirac(F(1, 10**400))
    assert Dist(r"1|'\d\u00e9'>") == dirac("\\dé")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "expected a term"),
        ("1|a", "expected >"),
        ("1|>", "expected an outcome"),
        ("1/2|a> 1/2|b>", "expected + or the end"),
        ("1|a> +", "expected a term"),
        ("3/2|a> - 1/2|b>", "expected +"),
        ("0,5|a> + 0,5|b>", "point for decimals"),
        ("1|'a>", "never closed"),
        ("1|(a, b>", "expected )"),
        ("1/2|01> + 1/2|10>", "leading zero"),
        ("1 - p|0> + p|1>", "parentheses"),
        ("1|`x`>", "pickle"),
        ("1/2| 1|a> > + 1/2| 1/2|a> + 1/2|b> >", "[ ] or in { }"),
        ("0.333|a> + 0.666|b>", "999/1000"),
        ("__import__('os')|a>", "formula"),
    ],
)
def test_bad_text_names_its_fault(text, words):
    refuses(ValueError, words, Dist, text)


def test_deep_nesting_is_refused():
    for text in ("1|" + "(" * 10_000, "1|[" * 10_000, "1|" * 10_000, "(" * 10_000 + "|a>"):
        refuses(OverflowError, "nested", Dist, text)
    deep = ()
    for _ in range(10_000):
        deep = (deep,)
    refuses(OverflowError, "nested", str, dirac(deep))


def test_repr_is_short_and_str_is_complete():
    wide = uniform(range(1000))
    assert "... 982 more ..." in repr(wide)
    assert str(wide).count("|") == 1000
    assert "digits)" in repr(binomial(500)("1/3"))
    assert "too large to show" in repr(multinomial(1000)(uniform(range(10))))
    assert "more" in repr(dirac(tuple(range(500))))
    assert str(Multiset()) == "0"


def test_labels_stay_text():
    ket = uniform(["<script>", "$x_1$", "a&b", "\x1b[31m"])
    assert "\x1b" not in str(ket) + repr(ket) + ket.latex()
    assert r"\text{'}\$\text{x}\_\text{1}\$\text{'}" in ket._repr_latex_()
    assert r"{<}\text{script}{>}" in ket._repr_latex_()
    assert r"\text{'a}\&\text{b'}" in ket._repr_latex_()
    assert [label(x) for x in ("$x$", (1, "a"), datetime.date(2020, 1, 2))] == ["$x$", "(1, a)", "2020-01-02"]


def test_latex():
    assert bernoulli(p).latex() == r"\left(1 - p\right)\left|0\right\rangle + p\left|1\right\rangle"
    assert (
        latex({"a": (Rational(1, 2), p)}) == r"\left\{\text{a} \mapsto \left(\frac{1}{2},\ p\right)\right\}"
    )
    assert latex(poisson(1)[0]) == "e^{-1}"
    assert latex(CRP(alpha="1/2", theta=1)) == r"\mathrm{CRP}\left(\alpha = \frac{1}{2},\ \theta = 1\right)"
    assert latex(Rational(2).log(digits=3)) == "0.693"
    shown = [
        geometric(p),
        Stream.naturals(),
        Beta(1, p),
        binomial(2),
        CRP(theta=1).reseating(2),
        Predicate({1: 1}),
        Predicate(bool),
        PolyaUrn("1|a>"),
        shift,
        uniform([frozenset()]),
    ]
    assert all(x._repr_latex_().startswith("$") for x in shown)


def test_other_libraries_outcomes():
    assert (
        str(uniform([np.int64(3), np.str_("a"), Decimal("0.5"), np.float32(0.25), np.False_]))
        == "1/5|False> + 1/5|0.25> + 1/5|1/2> + 1/5|3> + 1/5|a>"
    )
    colour = enum.Enum("Colour", "R G")
    dates = [datetime.date(2020, month, 1) for month in (2, 10)]
    assert list(uniform([colour.R, *dates[::-1], colour.G, frozenset("a")])) == [
        frozenset("a"),
        colour.G,
        colour.R,
        *dates,
    ]


@given(
    st.lists(
        st.dictionaries(st.integers(0, 300), st.integers(1, 2**20), max_size=9).map(Multiset), unique=True
    )
)
def test_the_quick_order_of_multisets_is_the_general_one(bags):
    assert ordered(bags) == sorted(bags, key=sort_key)


@pytest.mark.parametrize("text", ["(-p)|0> + p*.2|1>"])
def test_what_fuzzing_found(text):
    refuses(ValueError, "", Dist.from_weights, text)
