import random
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
from coalg.exact.floats import refusing_long_floats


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


def test_noise_is_taken_off():
    assert [exact(x) for x in (0.1 + 0.2, 1 - 0.999, 1 - 1 / 3, 0.1 * 3, sympy.Float(0.1 + 0.2))] == [
        F(3, 10),
        F(1, 1000),
        F(2, 3),
        F(3, 10),
        F(3, 10),
    ]
    assert all(Dist({0: k / 100, 1: 1 - k / 100})[1] == F(100 - k, 100) for k in range(1, 100))
    levels = np.linspace(0, 1, 11)
    assert [uniform([1, 2, 3, 4]).quantile(level) for level in levels] == [1, 1, 1, 2, 2, 2, 3, 3, 4, 4, 4]
    assert (
        Dist({0: 0.7, 1: 0.3, 2: 1 - 0.7 - 0.3})
        == Dist({0: 0.7, 1: 0.3, 2: 1 - 0.3 - 0.7})
        == bernoulli("3/10")
    )
    assert Dist({0: 0.8, 1: 0.2, 2: 1 - 0.8 - 0.2}) == bernoulli("1/5")


@pytest.mark.parametrize(
    "x",
    [
        np.pi,
        2**0.5,
        6.558978468232332e-57,
        0.999999999999999,
        1e15 + 1,
        np.float32(np.pi),
        sympy.pi.evalf(30),
    ],
    ids=repr,
)
def test_another_float_is_the_decimal_that_it_prints_as(x):
    assert exact(x) == F(str(x))
    with refusing_long_floats():
        refuses(ValueError, "as text", exact, x)


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_a_float_is_moved_by_no_more_than_noise(x):
    assert abs(exact(x) - F(x)) <= max(abs(F(x)), 1) * F(8, 2**52)
    assert (exact(x) == x, exact(x) <= x, exact(x) < x, x > exact(x)) == (True, True, False, False)
    assert (exact(x) > 0) == (x > 0)


def test_float_weights_are_scaled_within_their_rounding_only():
    for kind in (np.float64, np.float32):
        weights = np.random.default_rng(0).dirichlet([1] * 50).astype(kind)
        law = Dist(dict(enumerate(weights)))
        assert sum(law.values()) == 1
        assert np.allclose(law.to_numpy(), weights, rtol=1e-6, atol=0)
    assert Dist({0: 1e-17, 1: 1 - 1e-17})[0] == F(1, 10**17 + 1)
    refuses(ValueError, "99/100", Dist, {"a": 0.33, "b": 0.66})
    refuses(ValueError, "add up to 1", Dist, {"a": 0.5, "b": 0.5 + 1e-13})
    refuses(ValueError, "add up to 1", Dist, {"a": "1e-20", "b": 1})


def test_equal_decimals_of_other_lengths_are_read_apart():
    short, long = Rational(2).log(digits=3), Rational(2).log(digits=8)
    assert (exact(short), exact(long)) == (F("0.693"), F("0.69314718"))


@pytest.mark.parametrize(
    "x",
    [
        float("nan"),
        float("inf"),
        -np.inf,
        Decimal("NaN"),
        sympy.oo,
        sympy.I,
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
    used = (k for k in [1, 2])
    assert uniform(used) == uniform({1, 2})
    refuses(ValueError, "used up", stick_break, used)
    assert Multiset.of(zip((), (), strict=True)) == Multiset.of(k for k in []) == Multiset("0")
    assert stick_break(iter([])) == dirac(0)
    refuses(TypeError, "in order", stick_break, {0.5, 0.25})
    refuses(TypeError, "iterable", uniform, 6)
    refuses(OverflowError, "limit", Multiset.of, range(10**30))
    assert [type(x) for x in uniform(np.arange(2))] == [int, int]


def test_limits_move_and_come_back():
    with limits(outcomes=5):
        refuses(OverflowError, "limits(outcomes=", uniform, "abcdef")
        with limits(bytes=100) as inner:
            assert inner.outcomes == 5
            refuses(OverflowError, "limits(bytes=", exact, "1e9000")
    assert len(uniform(range(6))) == 6
    for bad in (0, -1, True, "x", float("nan")):
        refuses(ValueError, "from 1 up", limits(outcomes=bad).__enter__)


def test_floats_from_other_programs_go_in_and_answers_go_out():
    theta = 1.1787275669831938  # an optimiser's
    assert CRP(theta=theta).expected_tables(50) == sum(F(str(theta)) / (F(str(theta)) + i) for i in range(50))
    assert Dirichlet([0.09, 0.085, 0, 0, 0]).mean().to_dict() == {0: F(90, 175), 1: F(85, 175)}
    law = Dist("1/2|0> + 1/4|1> + 1/4|2>")
    draws = [random.Random(1).choices([0, 1, 2], w, k=50) for w in (list(law.values()), [0.5, 0.25, 0.25])]
    assert draws[0] == draws[1]
