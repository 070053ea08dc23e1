from decimal import Decimal
from fractions import Fraction as F

import flint
import gmpy2
import mpmath
import numpy as np
import pytest
import sympy
from brute import refuses
from hypothesis import given
from hypothesis import strategies as st

from coalg import *


@pytest.mark.parametrize(
    "x",
    [
        0.25,
        "1/4",
        " 1 / 4 ",
        ".25",
        "25%",
        "2.5e-1",
        "0.5/2",
        "¼",
        "1⁄4",
        "−1/−4",
        "1\u00a0/\u00a04",
        "+250/1_000",
        F(1, 4),
        Decimal("0.250"),
        np.float64(0.25),
        np.float32(0.25),
        np.float16(0.25),
        np.array(0.25),
        sympy.Rational(1, 4),
        sympy.Float(0.25),
        gmpy2.mpq(1, 4),
        gmpy2.mpfr(0.25),
        flint.fmpq(1, 4),
        mpmath.mpf(0.25),
        F(np.int64(1), 4),
    ],
    ids=repr,
)
def test_every_spelling_of_a_quarter(x):
    value = exact(x)
    assert (type(value), type(value.numerator), value) == (Rational, int, F(1, 4))


def test_floats_mean_what_was_typed():
    assert [exact(x) for x in (0.1, 1 / 3, 1e-20, -22 / 7, 123456789.0, 1e22, -0.0)] == [
        F(1, 10),
        F(1, 3),
        F(1, 10**20),
        F(-22, 7),
        123456789,
        10**22,
        0,
    ]
    assert (exact(np.float32(0.1)), exact(np.float32(1 / 3))) == (F(1, 10), F(1, 3))
    assert exact(sympy.Float("0.1", 40)) == F(1, 10)
    assert uniform(np.array([0.1], dtype=np.float32)).mean() == F(1, 10)


@given(st.integers(-(10**4), 10**4), st.integers(1, 10**4))
def test_a_float_quotient_is_recovered(p, q):
    assert exact(p / q) == F(p, q)


@pytest.mark.parametrize(
    "x", [0.1 + 0.2, np.pi, 2**0.5, np.float32(np.pi), sympy.Float(0.1 + 0.2), sympy.pi.evalf(30)], ids=repr
)
def test_other_floats_are_refused_with_a_spelling(x):
    refuses(ValueError, "as text", exact, x)


@pytest.mark.parametrize(
    "x",
    [
        float("nan"),
        float("inf"),
        -np.inf,
        Decimal("NaN"),
        sympy.oo,
        sympy.pi,
        "",
        "abc",
        "0,25",
        "1,000",
        "1 1/2",
        "1½",
        "1/2/3",
        "--1",
        "1e",
        "0x10",
        "٣",
    ],
    ids=repr,
)
def test_what_is_no_rational_is_refused(x):
    refuses(ValueError, "the value", exact, x)


@pytest.mark.parametrize("x", [None, True, np.True_, [1], 1j, b"1", object, np.array([1])], ids=repr)
def test_wrong_types_are_refused(x):
    refuses(TypeError, "must be a number", exact, x)


def test_a_zero_denominator_and_a_huge_exponent():
    refuses(ZeroDivisionError, "zero denominator", exact, "1/0")
    refuses(OverflowError, "limit", exact, "1e999999999")
    refuses(OverflowError, "limit", exact, Decimal("1e-999999999"))
    assert exact("0e999999999") == 0
    assert exact("9" * 5000) == 10**5000 - 1


def test_sizes_as_people_type_them():
    assert all(binomial(n) == binomial(3) for n in (3.0, "3", np.int8(3), F(6, 2), sympy.Integer(3)))
    for bad in (-1, 2.5, "1/2"):
        refuses(ValueError, "whole number", binomial, bad)
    refuses(TypeError, "bool", binomial, True)
    refuses(TypeError, "symbolic", binomial, symbols("n"))


def test_sequences():
    used = iter([1, 2])
    assert uniform(used) == uniform({1, 2})
    refuses(ValueError, "used up", stick_break, used)
    refuses(TypeError, "in order", stick_break, {0.5, 0.25})
    refuses(TypeError, "iterable", uniform, 6)
    refuses(OverflowError, "limit", uniform, range(10**30))
    assert [type(x) for x in uniform(np.arange(2))] == [int, int]


def test_limits_move_and_come_back():
    with limits(outcomes=5):
        refuses(OverflowError, "limits(outcomes=", uniform, range(6))
        with limits(bytes=100) as inner:
            assert inner.outcomes == 5
            refuses(OverflowError, "limits(bytes=", exact, "1e9000")
    assert len(uniform(range(6))) == 6
    for bad in (0, -1, True, "x", float("nan")):
        refuses(ValueError, "from 1 up", limits(outcomes=bad).__enter__)
