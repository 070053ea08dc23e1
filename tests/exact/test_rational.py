import copy as copying
import math
import operator
import pickle
from fractions import Fraction as F

import pytest
import sympy
from brute import refuses
from hypothesis import given
from hypothesis import strategies as st

from coalg import Rational, exact
from coalg.exact import integers

big = st.builds(
    lambda a, i, b, j: F(a * 6**i, b * 10**j),
    st.integers(-99, 99),
    st.integers(0, 2500),
    st.integers(1, 99),
    st.integers(0, 2500),
)
fractions = st.fractions() | big


@pytest.mark.parametrize(
    "op", ["add", "sub", "mul", "truediv", "floordiv", "mod", "lt", "le", "gt", "ge", "eq"]
)
@given(a=fractions, b=fractions.filter(bool))
def test_arithmetic_is_that_of_fractions(op, a, b):
    f = getattr(operator, op)
    for result in (f(exact(a), exact(b)), f(exact(a), b), f(a, exact(b))):
        assert result.as_integer_ratio() == f(a, b).as_integer_ratio()
        assert type(result) is {F: Rational}.get(type(f(a, b)), type(f(a, b)))
    assert f(exact(a), 3) == f(a, 3)
    assert f(3, exact(b)) == f(3, b)


@given(fractions)
def test_it_is_a_value(a):
    x = exact(a)
    assert hash(x) == hash(a)
    assert (
        exact(str(x))
        == pickle.loads(pickle.dumps(x))
        == copying.deepcopy(x)
        == copying.copy(x)
        == +x
        == x.subs(a=1)
    )
    assert (-x, abs(x), round(x, 2), round(x), divmod(x, 2)) == (
        -a,
        abs(a),
        round(a, 2),
        round(a),
        divmod(a, 2),
    )
    assert {type(y) for y in (-x, abs(x), round(x, 2))} == {Rational}


def test_floats_in_arithmetic_and_in_comparisons():
    assert (Rational(1, 5) + 0.1, 0.3 * Rational(1, 3)) == (F(3, 10), F(1, 10))
    assert Rational(1, 10) == 0.1 != Rational(1, 9)
    assert Rational(1) + (0.1 + 0.2) == F(13, 10)
    assert Rational(3, 10) >= 0.1 + 0.2
    assert (Rational(1) < math.inf, Rational(1) == math.nan, Rational(1) == "1") == (True, False, False)
    refuses(TypeError, "numbers or text", Rational, None)
    with pytest.raises(TypeError):
        Rational(1) + "1"


def test_powers():
    assert (Rational(-2, 3) ** -3, Rational(8, 27) ** F(2, 3), 2 ** Rational(3)) == (F(-27, 8), F(4, 9), 8)
    assert Rational(1, 2) ** 0.5 == sympy.sqrt(2) / 2
    refuses(ZeroDivisionError, "zero", pow, Rational(0), -1)
    refuses(ZeroDivisionError, "zero", operator.truediv, 1, Rational(0))
    refuses(OverflowError, "limit", pow, Rational(1, 3), 10**12)


@given(
    st.floats(allow_nan=False, allow_infinity=False).filter(bool),
    st.sampled_from(
        [
            ".0f",
            ".4f",
            "f",
            "e",
            ".0e",
            ".12E",
            "g",
            ".1g",
            ".17g",
            "+.3f",
            "012.2f",
            "*^20.3e",
            ",.1f",
            "_.9g",
            " <9.2g",
        ]
    ),
)
def test_format_is_that_of_floats(x, spec):
    assert format(Rational(F(x)), spec) == format(x, spec)


def test_text_at_any_length():
    tiny = Rational(1, 3**20000)
    assert (len(str(tiny)), f"{tiny:.3e}") == (9545, "3.758e-9543")
    assert repr(tiny).endswith("(9543 digits)")
    assert (f"{Rational(1, 8):.1%}", f"{Rational(-1000, 3):>10,}", f"{Rational(0):.1e}") == (
        "12.5%",
        "  -1,000/3",
        "0.0e+00",
    )
    assert Rational(-1, 3)._repr_latex_() == r"$-\frac{1}{3}$"
    refuses(ValueError, "no format", format, tiny, "x")


def test_logarithms():
    assert float(Rational(1, 3**20000).log()) == pytest.approx(-20000 * math.log(3), rel=1e-14)
    assert float((1 + Rational(1, 10**80)).log()) == pytest.approx(1e-80, rel=1e-14, abs=0)
    assert str(Rational(2).log(digits=40)) == str(sympy.log(2).evalf(40))
    refuses(ValueError, "positive", Rational(0).log)
    refuses(ValueError, "base", Rational(2).log, 1)


@given(
    st.lists(
        st.tuples(st.integers(0, 900), st.integers(0, 40), st.integers(1, 10**6)), min_size=32, max_size=40
    ),
    st.sampled_from([1, 10007, 2**127 - 1]),
)
def test_reducing_a_whole_table(terms, prime):
    total, tops = 6**700 * prime**9, [2**i * prime ** (j // 3) * c for i, j, c in terms]
    assert integers.all_lowest_terms(tops, total) == [F(top, total).as_integer_ratio() for top in tops]


def test_integer_kernels():
    for factors in ([], [3] * 600, [-(7**2000), 5, 11**1500], list(range(2**70, 2**70 + 99))):
        assert integers.product(factors) == math.prod(factors)
        assert integers.lcm([abs(x) for x in factors]) == math.lcm(*factors)
    for n, k in ((5, 7), (900, 400), (2**70, 210)):
        assert integers.choose(n, k) == math.comb(n, k)
    assert [integers.partition_count(30, most) for most in (30, 1, 2, 3)] == [5604, 1, 16, 91]


@pytest.mark.parametrize("top", [7**9000, -(7**9000), 5 * 3**3000, -7 * 3**3000], ids="abcd")
def test_long_numbers_round_divide_and_compare_as_fractions_do(top):
    x, y = F(top, 2 * 3**3000), F(-(5**3000), 11**2000)
    for f in (math.floor, math.ceil, math.trunc, int, round, lambda z: round(z, 1500)):
        assert f(Rational(x)) == f(x)
    assert divmod(Rational(x), Rational(y)) == divmod(x, y)
    assert (Rational(x) < Rational(y), Rational(y) <= Rational(x)) == (x < y, y <= x)
