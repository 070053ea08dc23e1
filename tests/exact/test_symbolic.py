import copy as copying
import itertools
import operator
import pickle
from fractions import Fraction as F

import pytest
import sympy
from brute import refuses
from hypothesis import assume, given
from hypothesis import strategies as st

from coalg import *
from coalg.exact.real_roots import real_roots
from coalg.exact.symbolic import split
from coalg.notation.formula_reader import read_formula

x, y, θ = symbols("x, y θ")
OPERATORS = [operator.add, operator.sub, operator.mul, operator.truediv]
trees = st.recursive(
    st.sampled_from(["x", "y", "θ", 1, 2, -3, F(1, 2)]),
    lambda t: st.tuples(st.sampled_from(OPERATORS), t, t),
    max_leaves=9,
)


def value(tree, names):
    if isinstance(tree, tuple):
        return tree[0](value(tree[1], names), value(tree[2], names))
    return names[tree] if isinstance(tree, str) else F(tree)


@given(trees, st.tuples(*[st.fractions(max_denominator=50)] * 3))
def test_every_route_agrees_with_plain_fractions(tree, numbers):
    point = dict(zip("xyθ", numbers, strict=True))
    try:
        expected = value(tree, point)
    except ZeroDivisionError:
        assume(False)
    result = exact(value(tree, {"x": x, "y": y, "θ": θ}))
    assert result.subs(point) == result.subs(x=point["x"]).subs({y: point["y"], θ: point["θ"]}) == expected
    for same in (read_formula(str(result)), exact(sympy.sympify(result)), pickle.loads(pickle.dumps(result))):
        assert same == result
        assert hash(same) == hash(result)


def test_normal_form():
    assert type((x**2 - 1) / (x - 1) - x) is Rational
    assert (x + y - y == x, x == y, x == 0.5, x == "x", x != (), bool(x)) == (
        True,
        False,
        False,
        False,
        True,
        True,
    )
    assert (x + 1) ** 2 == sympy.Symbol("x") ** 2 + 2 * sympy.Symbol("x") + 1
    assert ((x / 2) ** -2, x**0, +x, copying.deepcopy(x), copying.copy(x)) == (4 / (x * x), 1, x, x, x)
    assert 0.1 * x == x / 10


def test_text():
    assert [str(e) for e in (x - x**2, x - 1, -x, (x - 1) / (y - 1), 2 * x / (3 * y * (x + 1) ** 2))] == [
        "x*(1 - x)",
        "x - 1",
        "-x",
        "(1 - x)/(1 - y)",
        "2*x/(3*y*(x + 1)**2)",
    ]
    assert (x / (1 + symbols("alpha")))._repr_latex_() == r"$\frac{x}{\alpha + 1}$"
    assert f"{x:>3}" == "  x"
    assert repr((x + y + 1) ** 40 + 1).endswith("characters)")


def test_subs_reduces_first_and_is_simultaneous():
    assert ((x**2 - 1) / (x - 1)).subs(x=1) == 2
    assert (x / (x + 2 * y)).subs(x=y, y=1 / x) == x * y / (x * y + 2)
    assert x.subs({sympy.Symbol("x"): "1/2"}, unused=3) == F(1, 2)
    refuses(ZeroDivisionError, "denominator", (1 / (x - y)).subs, x=y)
    refuses(ValueError, "must be a symbol", x.subs, {x + 1: 2})
    refuses(ValueError, "two values", x.subs, {x: 1}, x=2)
    refuses(TypeError, "mapping", x.subs, x)


def test_what_needs_a_value():
    for call in (
        float,
        int,
        round,
        lambda s: s % 2,
        lambda s: 2**s,
        lambda s: s**s,
        lambda s: s**0.5,
        lambda s: f"{s:.2f}",
        lambda s: s < "a",
    ):
        refuses(TypeError, ".subs()", call, x)
    for call in (abs, lambda s: s < 1, lambda s: F(1, 2) >= s, lambda s: max(s, y)):
        refuses(ArithmeticError, "no order", call, x)
    assert x + 1 > x >= x
    assert x.log() == sympy.log(sympy.Symbol("x"))
    refuses(ZeroDivisionError, "zero", operator.truediv, x, x - x)


def test_names():
    assert symbols("r:2") == (symbols("r0"), symbols("r1"))
    assert exact(sympy.Dummy("x")) != x
    for bad in ("", "2x", "a-b"):
        refuses(ValueError, "name", symbols, bad)
    refuses(TypeError, "text", symbols, 3)
    refuses(TypeError, "symbols(", Symbolic, "x")


def test_the_library_captures_no_symbol():
    x0, n = symbols("x0 n")
    assert Beta(1, 1).expect(lambda r: r * x0) == x0 / 2
    assert MarkovChain({0: bernoulli(x), 1: dirac(0)}).eigenvalues() == {1: 1, -x: 1}
    assert stick_break(Stream.constant(n)).remainder(100) == (1 - n) ** 100


def test_huge_polynomials_are_refused():
    refuses(OverflowError, "limit", pow, x + y + θ + 1, 10**4)
    with limits(outcomes=1000):
        refuses(OverflowError, "limit", operator.mul, (x + 1) ** 50, (y + 1) ** 50)


@pytest.mark.parametrize("text", ["", "x +", "(x", "x y", "2x", "x**y", "x)", "$"])
def test_bad_formulas(text):
    refuses(ValueError, "expected", read_formula, text)


def test_sympy_gets_its_own_symbol_back():
    u = sympy.Symbol("u", positive=True)
    assert sympy.diff(sympy.sympify(binomial(2)(u)[2]), u) == 2 * u
    assert sympy.sympify(symbols("u")) == sympy.Symbol("u")
    assert latex(symbols("what") * symbols("theta_1")) == r"\theta_{1} \mathit{what}"
    assert read_formula("(1 − x)²*y¹⁰") == (1 - x) ** 2 * y**10


def test_factors_with_long_coefficients():
    big = 10**30
    product = -6 * (x + big) * (x + 3 * big) * (3 * y + big * x + 1) ** 2 / 7
    assert read_formula(str(product)) == product
    assert f"(x + {big})" in str(product)
    assert real_roots(split((x - big) * (x - 3 * big))[0]) == [(big, big), (3 * big, 3 * big)]


def test_a_fraction_with_a_long_denominator_is_seen_not_to_be_whole():
    from coalg.exact.inputs import is_whole

    assert not is_whole(exact(1) / 10**30)
    assert is_whole(exact(10**30))


def test_a_long_sum_of_symbols():
    many = symbols("s:120")
    running = list(itertools.accumulate([3 * x] + [i * s * s for i, s in enumerate(many, 1)]))
    values = {s: i % 7 for i, s in enumerate(many, 1)} | {x: 1}
    for n in (120, 60, 61, 100):
        assert running[n].subs(values) == 3 + sum(i * (i % 7) ** 2 for i in range(1, n + 1))
    assert sum(many) - sum(reversed(many)) == 0
    assert sum(many[:50], -many[60]) + (many[60] - sum(many[:50])) == 0


def test_a_misspelt_name_is_refused():
    for value in (x / 2, binomial(2)(x), Channel({0: bernoulli(x)}), Beta(x, 1), Predicate({0: x})):
        refuses(ValueError, "no symbol named 'Xx'", value.subs, Xx="1/2")
    assert binomial(0)(x).subs(x="1/2") == dirac(0)


def test_two_sympy_symbols_of_one_name_do_not_mix():
    plain, positive = sympy.Symbol("twin"), sympy.Symbol("twin", positive=True)
    refuses(ValueError, "two different symbols are named twin", exact, plain - positive)
    refuses(ValueError, "two different symbols are named twin", Dist.from_weights, {0: plain, 1: positive})
    assert sympy.sympify(pickle.loads(pickle.dumps(exact(positive) + 1))) == positive + 1


def test_a_generic_answer_is_refused_where_it_fails():
    seen = Dist({"a": x / 2, "b": x / 2, "c": 1 - x}).given({"a", "b"})
    for law in (seen, pickle.loads(pickle.dumps(seen)), seen.map(len), (seen @ seen).disintegrate()[1]("a")):
        first = next(iter(law))
        for answer in (law, law[first], 2 * law[first] + 1, law.prob({first}), law.expect(lambda _: 3)):
            refuses(ZeroDivisionError, "holds only where", answer.subs, x=0)
            assert answer.subs(x="1/3") == answer
