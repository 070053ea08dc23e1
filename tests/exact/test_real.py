"""Decimal results, against mpmath at a much higher precision."""

import copy as copying
import math
import operator
import pickle
from concurrent.futures import ThreadPoolExecutor
from decimal import Context, Decimal
from fractions import Fraction as F

import mpmath
import numpy as np
import pytest
from brute import refuses
from hypothesis import given
from hypothesis import strategies as st

from coalg import *

wide = mpmath.mp.clone()
wide.dps = 400
OPERATORS = [operator.add, operator.sub, operator.mul, operator.truediv]
leaves = st.builds(F, st.integers(1, 50), st.integers(1, 50)) | st.just(1 + F(1, 10**40))
trees = st.recursive(leaves, lambda t: st.tuples(st.sampled_from(OPERATORS), t, t), max_leaves=5)


def value(tree, log):
    return tree[0](value(tree[1], log), value(tree[2], log)) if isinstance(tree, tuple) else log(tree)


def rounded(x, digits):
    return Context(digits).create_decimal(wide.nstr(x, 200)) if abs(x) > 1e-300 else 0


@given(trees, st.integers(1, 40))
def test_every_digit_shown_is_right(tree, digits):
    try:
        ours = value(tree, lambda x: Rational(x).log(digits=digits))
    except ZeroDivisorError:
        return
    theirs = value(tree, lambda x: wide.log(wide.mpf(x.numerator) / x.denominator))
    if len(Decimal(wide.nstr(theirs, 100)).normalize(Context(100)).as_tuple().digits) != digits + 1:  # no tie
        assert Decimal(str(ours)) == rounded(theirs, digits)
    assert float(ours) == float(rounded(theirs, 100))


def test_what_cancels_is_zero_and_what_nearly_does_is_not():
    two, three, six = (Rational(n).log() for n in (2, 3, 6))
    assert (str(six - two - three), (six - two - three).sign(), six == two + three) == ("0.0", 0, True)
    near = (6 + Rational(1, 10**100)).log()
    assert (str(near - two - three), near > two + three) == ("1.66666666666667e-101", True)
    refuses(ZeroDivisionError, "zero", operator.truediv, 1, six - two - three)


def test_it_shows_no_more_than_is_known():
    rough = Real("0.123456", radius="0.00001")
    assert (str(rough), str(Real("0.123456", radius="0.0000001"))) == ("0.123", "0.123456")
    refuses(ArithmeticError, "more digits", format, rough, ".8f")
    refuses(ArithmeticError, "cannot be told from 0", operator.truediv, 1, rough - 0.123456)
    refuses(ArithmeticError, "cannot be told from 0", pow, rough - 0.123456, 0.5)
    assert str(uniform([1, 2]).variance(lambda k: 1 + k * 1e-13 * math.pi)).startswith("0 +/- ")


def test_it_is_a_value_and_a_number():
    h = uniform("abc").entropy(digits=50)
    assert str(pickle.loads(pickle.dumps(h))) == str(copying.deepcopy(h)) == wide.nstr(wide.log(3), 50)
    assert (f"{h:.3f}", f"{h:>10.2e}", f"{h / 4:.1%}") == ("1.099", "  1.10e+00", "27.5%")
    assert (round(h, 2), round(h), int(-h), math.floor(-h), math.ceil(h), h // 1) == (1.1, 1, -1, -2, 2, 1)
    assert (round(Real("14.9"), -1), round(Real("-0.26"), 1), round(Real("-0.2"))) == (10, -0.3, 0)
    assert h % 1 == h - 1
    assert (h.exp(), h == math.log(3), hash(h)) == (3, True, hash(float(wide.log(3))))
    assert np.allclose((np.array([1.0, 2.0]) * h).astype(float), [math.log(3), math.log(9)])
    assert float(mpmath.exp(h)) == pytest.approx(3)
    refuses(ValueError, "no real power", pow, -h, 0.5)
    refuses(ValueError, "positive", (-h).log)


def test_infinity():
    far = uniform("ab").kl_divergence(dirac("a"))
    assert (far, -far, far + 1, far * -2, 1 / far) == (math.inf, -math.inf, math.inf, -math.inf, 0)
    assert pickle.loads(pickle.dumps(far)) == far > 10**400
    for call in (lambda: far - far, lambda: far * 0, uniform([1, math.inf]).variance):
        refuses(ValueError, "no value", call)


def test_a_long_sum_does_not_nest():
    assert sum(Rational(k + 1, k).log() for k in range(1, 3000)) - Rational(3000).log() < 1e-100


def test_threads_do_not_share_a_precision(busy_threads):
    def digits(n):
        return str(Rational(n + 2).log(digits=n))

    lengths = [5, 300, 20, 150] * 50
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(digits, lengths))
    assert list(map(Decimal, found)) == [Context(n).ln(n + 2) for n in lengths]
