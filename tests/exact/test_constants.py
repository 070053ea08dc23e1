"""Irrational answers: they are exact, their decimals are right, and the library takes them back."""

import math
import operator
import pickle

import pytest
import sympy
from brute import refuses

from coalg import *

z = sympy.Symbol("z")
CHANCES = [
    sympy.exp(-1),
    sympy.exp(-sympy.Rational(3, 2)),
    sympy.sqrt(2) / 2,
    (sympy.sqrt(5) - 1) / 2,
    sympy.cbrt(sympy.sqrt(2) - 1),
    sympy.pi / 4,
    sympy.log(2),
    sympy.EulerGamma,
    sympy.tanh(1),
    sympy.gamma(sympy.Rational(1, 3)) / 3,
    sympy.CRootOf(z**5 + 2 * z - 1, 0),
]


@pytest.mark.parametrize("chance", CHANCES, ids=range(len(CHANCES)))
def test_a_constant_is_a_probability(chance):
    r, coin, near = exact(chance), bernoulli(chance), float(chance)
    assert (type(r), r.is_constant, coin.is_symbolic, 0 < r < 1) == (Symbolic, True, False, True)
    assert Dist(str(coin)) == pickle.loads(pickle.dumps(coin)) == coin
    assert abs(r.evalf(30) - chance.evalf(40)) < 1e-30
    assert coin.iid_sum(3) == binomial(3)(r)
    assert float(coin.variance()) == pytest.approx(near * (1 - near))
    assert float(coin.entropy()) == pytest.approx(-near * math.log(near) - (1 - near) * math.log(1 - near))
    assert coin.modes() == (int(near > 0.5),)
    refuses(ValueError, "from 0 to 1", bernoulli, 1 + r)


def test_the_librarys_own_answers_go_back_in():
    golden = GaltonWatson("1/2|0> + 1/2|3>").extinction()
    answers = [golden, poisson(1)[0], poisson(1).cdf(1), Rational(1, 2) ** 0.5]
    for r in answers:
        assert stick_unbreak(stick_break([r, r])) == (r, r)
        assert MarkovChain({0: bernoulli(r), 1: dirac(0)}).stationary()[1] == r / (1 + r)
        assert (Beta(r, 1).mean(), CRP(theta=r).tables(2)[2]) == (r / (1 + r),) * 2
        assert uniform([r, 1]).mean() == (r + 1) / 2
        assert geometric(r)[1] == r * (1 - r)
        assert bernoulli(symbols("r")).subs(r=r) == bernoulli(r)
    assert golden**2 + golden == 1


def test_cancellation_loses_no_digit():
    tail = sum(1 / sympy.factorial(k) for k in range(101, 200)) * sympy.exp(-1)
    assert f"{1 - poisson(1).cdf(100):.12e}" == f"{float(tail):.12e}"
    assert float(1 - poisson(1).cdf(100)) == pytest.approx(float(tail), rel=1e-15, abs=0)
    assert "exp(-1600)" in repr(poisson(1600)[1600])


def test_one_number_in_many_forms():
    two, three, six = (exact(sympy.sqrt(n)) for n in (2, 3, 6))
    assert [type(x) for x in (two * two, 1 / two**2, (1 + two) * (two - 1))] == [Rational] * 3
    assert (two * three == six, hash(two * three) == hash(six)) == (True, True)
    assert two * three + Rational(1, 10**200) > six
    assert uniform([two, sympy.sqrt(2), 1]) == Dist({two: "2/3", 1: "1/3"})
    assert uniform([sympy.sqrt(2), 1])[two] == uniform([two, 1])[sympy.sqrt(2)] == Rational(1, 2)
    assert (math.floor(100 * two), round(two, 3), f"{two:.4f}") == (141, 1.414, "1.4142")


def test_a_constant_beside_a_decimal_gives_a_decimal():
    c, h = poisson(1)[0], Rational(3).log()
    for op in (operator.add, operator.mul, operator.truediv, operator.pow):
        assert (type(op(c, h)), type(op(h, c))) == (Real, Real)
        assert float(op(c, h)) == pytest.approx(op(math.exp(-1), math.log(3)), rel=1e-14)
        assert float(op(h, c)) == pytest.approx(op(math.log(3), math.exp(-1)), rel=1e-14)


def test_what_cannot_be_settled_is_not_guessed():
    hidden_zero = exact(sympy.log(6)) - exact(sympy.log(2)) - exact(sympy.log(3))
    refuses(ArithmeticError, "cannot be told from 0", bool, hidden_zero)
    refuses(ValueError, "not a real number", exact, sympy.sqrt(-2))
    refuses(ValueError, "irrational", binomial, exact(sympy.pi))
