import json
import math
import pickle
from fractions import Fraction as F

import sympy
from brute import refuses
from hypothesis import given
from hypothesis import strategies as st

from coalg import *

numbers = st.integers(-9, 9) | st.fractions(-9, 9, max_denominator=12)
x = symbols("x")


@given(numbers, st.integers(0, 12), numbers)
def test_they_are_their_products(a, k, step):
    expected = math.prod([F(a) + i * step for i in range(k)], start=F(1))
    assert rising(a, k, step).as_integer_ratio() == expected.as_integer_ratio()
    assert falling(a, k) == math.prod(a - i for i in range(k))
    assert choose(a, k) == sympy.binomial(sympy.Rational(a), k)
    for f in (rising, falling, choose):
        assert exact(f(x, k)).subs(x=a) == f(a, k)


def test_long_ones():
    assert (factorial(1500), choose(3000, 1000)) == (math.factorial(1500), math.comb(3000, 1000))
    assert (rising(1, 1500), choose(5, -1), choose(5, 7)) == (math.factorial(1500), 0, 0)
    refuses(ValueError, "whole number", factorial, -1)
    refuses(ValueError, "whole number", rising, 1, "1/2")


def test_a_whole_result_divides_exactly_and_serves_as_an_int():
    six = factorial(3)
    quotients = [six / 7, 1 / six, (six + 1) / 3, (2 * six) ** -1, 2**six / 3, six // 2 / 9, -six / 7]
    assert [(type(q), q) for q in quotients] == [
        (Rational, F(*pair)) for pair in [(6, 7), (1, 6), (7, 3), (1, 12), (64, 3), (1, 3), (-6, 7)]
    ]
    assert (len(range(six)), "abcdefg"[six], "a" * six, json.dumps(six), f"{six:03d}") == (
        6,
        "g",
        "aaaaaa",
        "6",
        "006",
    )
    assert pickle.loads(pickle.dumps(six)) / 4 == F(3, 2)
