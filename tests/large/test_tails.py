"""Heavy tails, against exact sums near 0 and mpmath's special functions far out."""

from fractions import Fraction as F

import mpmath
import pytest
import sympy
from brute import refuses
from large.test_decimals import check
from mpmath import mpf, rf

from coalg import *

n, half = Stream.naturals(), exact("1/2")


def with_complex_roots(k):
    """The product of (i^2 - i + 1) / (i^2 + 2) over i < k."""
    up, down = (mpmath.sqrt(-3) - 1) / 2, mpmath.sqrt(-2)
    return abs(rf(up, k) / rf(down, k)) ** 2


def alternating(k):
    """With the breaks 1/(i + 3) at even i, and 2/(i + 3) at odd i."""
    even, odd = (k + 1) // 2, k // 2
    return rf(1, even) / rf(1.5, even) / (odd + 1)


HEAVY = {
    "gem": (gem(alpha=half, theta=1).mean(), lambda k: mpf(3) / (k + 3)),
    "gem 2/3": (
        gem(alpha="2/3", theta="1/5").mean(),
        lambda k: rf(mpf(13) / 10, k) / rf(mpf(18) / 10, k),
    ),
    "large theta": (
        gem(alpha="2/3", theta=1000).mean(),
        lambda k: rf(1501, k) / rf(1501.5, k),
    ),
    "shifted": (shift(gem(alpha=half, theta=1).mean())[1], lambda k: mpf(4) / (k + 4)),
    "components": (Gnedin(gamma=half).components, lambda k: rf(0.5, k - 1) / rf(1, k - 1)),
    "yule": (
        InfiniteDist(lambda k: 3 * half * factorial(k) / rising(5 * half, k + 1)),
        lambda k: rf(1, k) / rf(2.5, k),
    ),
    "zipf": (
        InfiniteDist(lambda k: exact(6 / sympy.pi**2) / (k + 1) ** 2),
        lambda k: mpmath.psi(1, k + 1) / mpmath.zeta(2),
    ),
    "simple poles": (
        InfiniteDist(lambda k: 1 / (exact(sympy.log(4)) * (k + 1) * (2 * k + 1))),
        lambda k: (mpmath.psi(0, k + 1) - mpmath.psi(0, k + mpf(0.5))) / mpmath.log(4),
    ),
    "complex roots": (stick_break((n + 1) / (n * n + 2)), with_complex_roots),
    "periodic": (stick_break(Stream.periodic([1, 2]) / (n + 3)), alternating),
    "geometric": (geometric("1e-12"), lambda k: (1 - mpf(10) ** -12) ** k),
}


@pytest.fixture(autouse=True)
def _many_digits():
    with mpmath.workdps(120):
        yield


@pytest.mark.parametrize("name", HEAVY)
def test_every_digit_of_a_heavy_tail(name):
    law, left = HEAVY[name]
    near = law.approximate(20)
    for k in (1, 4, 120):
        check(near[k], law[k], 20)
        check(near.cdf(k), sum(law.take(k + 1)), 20)
    for k in (10**12, 10**12 + 1):
        check(near[k], left(k) - left(k + 1), 20)
        check(near.cdf(k), 1 - left(k + 1), 20)
        check(near.prob(lambda x, k=k: x > k), left(k + 1), 20)
    check(near.prob(range(10**9, 10**10)), left(10**9) - left(10**10), 20)
    check(near.prob({2, 10**9}), left(2) - left(3) + left(10**9) - left(10**9 + 1), 20)
    soft = near.prob(lambda x: half if x * x < 50 else int(x >= 1000))
    check(soft, (1 - left(8)) / 2 + left(1000), 20)
    for rest in (F(20, 71), F(1, 7 * 10**11) + F(1, 10**40)):
        k = near.quantile(1 - rest)
        assert left(k + 1) < mpf(rest.numerator) / rest.denominator < (left(k) if k else 1)


def test_a_tie_far_out_is_settled_exactly():
    near, far = HEAVY["gem"][0].approximate(), F(1, 10**12)
    assert near.quantile(1 - far) == 3 * 10**12 - 4
    assert near.quantile(1 - far + F(1, 10**200)) == 3 * 10**12 - 3
    law = HEAVY["gem 2/3"][0]
    assert law.approximate().quantile(law.cdf(500)) == 500


def test_verbs_keep_the_tail():
    law, left = HEAVY["gem 2/3"]
    late = law.approximate().given(lambda k: k >= 1000)
    check(late[10**9], (left(10**9) - left(10**9 + 1)) / left(1000), 9)
    assert left(late.median() + 1) < left(1000) / 2 < left(late.median())
    odd = law.approximate().map(lambda k: 2 * k + 1)
    check(odd.cdf(2 * 10**9), 1 - left(10**9), 9)
    assert (odd[10**9], odd.quantile("99.99%")) == (0, 2 * law.approximate().quantile("99.99%") + 1)
    assert law.approximate(2).map(lambda k: -min(k, 5)).quantile("1/10") == -5
    mixed = uniform([0, 1]).bind(lambda x: law if x else dirac(0)).approximate()
    assert mixed.quantile("99.99%") == law.approximate().quantile("99.98%")
    pair = law.approximate().given({0, 10**9}).to_dict()
    check(pair[0], (1 - left(1)) / (1 - left(1) + left(10**9) - left(10**9 + 1)), 9)
    refuses(ZeroDivisionError, "probability is 0", law.approximate().given(lambda k: k < 0).median)


def test_weights_are_listed_from_the_tail():
    law, left = HEAVY["yule"]
    likely = law.approximate(4).to_dict()
    assert left(len(likely)) < 1e-4
    for k in (0, 7, len(likely) - 1):
        check(likely[k], law[k], 4)
    check(law.approximate().mean(), 2, 9)  # the sum of the tails
    odd = 1 - mpmath.hyp2f1(1, 1, 2.5, -1)  # the tails, with signs that alternate
    assert float(law.approximate(3).prob(lambda k: str(k)[-1] in "13579")) == pytest.approx(odd, rel=1e-3)


def test_a_mass_below_1():
    """Wallis's product is what is never used."""
    near = stick_break(1 / (2 * n + 2) ** 2).approximate()
    check(near.prob(lambda k: k >= 1), F(3, 4) - 2 / sympy.pi, 9)
    refuses(UndecidedError, "do not reach the level", near.median)


def test_refusals():
    heavy = HEAVY["gem"][0].approximate()
    refuses(UndecidedError, "a range or comparisons has all", heavy.prob, lambda k: k.bit_count() % 2)
    refuses(UndecidedError, "cannot be listed", heavy.to_dict)
    refuses(UndecidedError, "may be infinite", heavy.mean)
    for weight in (
        lambda k: 1001 / exact((k + 1000) * (k + 1001)),
        lambda k: 1000 / exact(k + 1000) ** 2,
        lambda k: 1 / exact(k + 1000),
    ):
        refuses(ValueError, "more than 1", InfiniteDist(weight).approximate().cdf, 10**9)


def test_a_function_that_tells_an_unknown_from_a_number():
    near = geometric(half).approximate()
    check(near.prob(lambda k: k > (9 if isinstance(k, int) else 3)), F(1, 2**10), 9)
    law = InfiniteDist(lambda k: half ** (k + 1) if isinstance(k, int) else 1 / exact((k + 1) * (k + 2)))
    check(law.approximate().cdf(5), F(63, 64), 9)
