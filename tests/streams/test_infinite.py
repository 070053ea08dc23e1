import math
from fractions import Fraction as F

import brute
import pytest
import sympy
from brute import refuses
from hypothesis import given
from hypothesis import strategies as st

from coalg import *

n, c = symbols("n c")


def mass(formula):
    return stick_break(Stream.formula(formula, n)).mass()


def harmonic():
    return InfiniteDist(lambda i: F(1, (i + 1) * (i + 2)))


@given(st.lists(brute.inside, min_size=1, max_size=3), st.integers(0, 70))
def test_a_stick_and_its_shifts(cycle, shifts):
    breaks = (cycle * 90)[shifts:]
    left = [math.prod(1 - r for r in breaks[:i]) for i in range(6)]
    stick = stick_break(Stream.periodic(cycle))
    for omega in (stick, InfiniteDist(stick.weights)):
        for _ in range(shifts):
            _, omega = shift(omega)
        assert omega.take(6) == tuple(r * rest for r, rest in zip(breaks, left, strict=False))
        assert omega.remainders.take(6) == tuple(left)
        assert omega.truncate(2).to_dict() == {0: breaks[0], 1: breaks[1] * left[1], 2: left[2]}
        assert omega.breaks is None or (omega.breaks.take(4), omega.mass()) == (tuple(breaks[:4]), 1)


def test_deep_indices():
    stick = stick_break(Stream.constant("2/5"))
    assert stick[100_000] == F(2, 5) * F(3, 5) ** 100_000
    assert stick_break(Stream.formula(1 / (n + 2), n))[9000] == F(1, 9001 * 9002) == harmonic()[9000]
    assert stick_unbreak(stick)[5000] == F(2, 5)
    assert harmonic()[10**30] == F(1, (10**30 + 1) * (10**30 + 2))
    assert len(harmonic().take(1500)) == 1500


def test_questions():
    omega = harmonic()
    assert (omega[-1], omega["a"], omega[0.5], omega[1.0], 0 in omega, -1 in omega) == (
        0,
        0,
        0,
        F(1, 6),
        True,
        False,
    )
    assert [omega.cdf(x) for x in (-3, -0.5, 0, 2.5)] == [0, 0, F(1, 2), F(3, 4)]
    assert omega.prob([0, 1, 1.0, "a"]) == omega.prob({0, 1}) == F(2, 3)
    assert [omega.quantile(q) for q in (0, "1/2", "0.51", "0.9", "0.901", "0.9995")] == [0, 0, 1, 8, 9, 1998]
    assert stick_break(Colist.of(["1/2"])).quantile(1) == 1
    assert omega.truncate(0) == dirac(0)
    assert omega != harmonic()


def test_text():
    assert repr(harmonic()) == "1/2|0> + 1/6|1> + 1/12|2> + 1/20|3> + 1/30|4> + ..."
    assert repr(stick_break(Colist.of([0, "1/2"]))) == "1/2|1> + 1/2|2>"
    assert repr(InfiniteDist(lambda _: "2/3")) == "2/3|0> + ?"
    assert latex(geometric("1/2")).endswith(r"\frac{1}{32}\left|4\right\rangle + \cdots")


def test_masses_in_closed_form():
    assert [
        mass(f)
        for f in (
            1 / (n + 2) ** 2,
            1 / (n + 10**9) ** 2,
            2 / ((n + 2) * (n + 3)),
            1 / (n + 2),
            1 / (n + 1) ** 2,
            0,
        )
    ] == [F(1, 2), F(1, 10**9), F(2, 3), 1, 1, 0]
    assert mass(1 / (2 * n + 2) ** 2) == 1 - 2 / sympy.pi
    assert mass(1 / (n + c) ** 2) == 1 / c
    assert mass(1 / (1 + (n - 700) ** 2)) == mass(c) == 1
    assert stick_break(Stream.periodic([0], ["1/2", "1/3"])).mass() == F(2, 3)
    assert (
        stick_break(Stream.periodic([0, 0, "1/9"], [0])).mass()
        == stick_break(Stream.periodic([0], [1])).mass()
        == 1
    )
    assert shift(stick_break(Stream.formula(1 / (n + 2) ** 2, n)))[1].mass() == F(1, 3)


@pytest.mark.parametrize(
    "breaks",
    [
        Stream.formula(1 / (n**2 + 2), n),
        Stream.formula(1 / (n + 2) ** 3, n),
        Stream.formula((n - 3) ** 2 / (n**4 + 50), n),
        Stream.formula(1 / (3 * n + 2) ** 2, n).drop(2),
        Stream.formula(2 / (n + 2) ** 2, n),
        Stream.formula(1 / (2 * n + 2401) ** 2, n),
        Stream.periodic([1, 0, "1/2"], ["1/3"]) / (Stream.naturals() + 2) ** 2,
        (Stream.periodic([1, 0, 0], [0, 2]) / (Stream.naturals() + 2) ** 2).drop(4),
    ],
)
def test_a_mass_is_the_limit_of_partial_products(breaks):
    stick = stick_break(breaks)
    near, far = (math.prod(1 - float(r) for r in breaks.take(k)) for k in (3000, 6000))
    left = complex(sympy.N(1 - stick.mass())).real
    assert 0 < far - left <= 2 * (near - far)


def test_a_mass_checks_every_break():
    for formula in (
        2 / (n + 1),
        (1000 - n) / (n + 1000) ** 3,
        2 / (1 + (n - 700) ** 2),
        (n * n - 1001 * n + 250_490) / (n + 600) ** 2,
    ):
        refuses(ValueError, "from 0 to 1", mass, formula)
    refuses(ZeroDivisionError, "zero", mass, 1 / (4 * (n - 50) ** 2))
    assert mass(1 / (4 * (2 * n - 101) ** 2)) != 1


def test_refusals():
    omega = harmonic()
    for undecided in (
        omega.mass,
        omega.mean,
        stick_break(Stream(lambda _: "1/2")).mass,
        stick_break(Stream.constant(0).map(abs) + 0).mass,
    ):
        refuses(UndecidedError, "", undecided)
    refuses(UndecidedError, "approximate", omega.prob, lambda k: k.bit_count() % 2)
    refuses(UndecidedError, "do not reach", omega.quantile, 1)
    refuses(UndecidedError, "do not reach", stick_break(Stream.constant(0)).quantile, "1/2")
    refuses(ValueError, "reach 4/3", InfiniteDist(lambda _: "1/3").__getitem__, 3)
    refuses(ValueError, "from 0 to 1", InfiniteDist(lambda _: -1).__getitem__, 10**6)
    refuses(TypeError, "function or Stream", InfiniteDist, [1])
    refuses(TypeError, "no end", list, omega)
    refuses(TypeError, "no slices", omega.__getitem__, slice(3))
    refuses(OverflowError, "limit", geometric("2/5").truncate, 10**6)


def test_a_mass_sees_faults_that_cancel():
    position = Stream.naturals()
    refuses(ZeroDivisionError, "zero", stick_break((position - 50) / (position - 50) / 2).mass)
    refuses(ValueError, "positive", StickPrior(100 - position, 100 - position).mean().mass)
    odd_ones = Stream.periodic([0, 1]) * (50.5 - position) / (position + 99) ** 3
    refuses(ValueError, "from 0 to 1", stick_break(odd_ones).mass)


def test_a_mass_looks_at_the_first_breaks_and_beside_each_root():
    for k in (0, 1, 2, 3, 40):
        assert mass(1 / (1 + (n - k) ** 2)) == 1
        refuses(ValueError, "from 0 to 1", mass, 1 / ((n - k) ** 2 + F(1, 2)))
    assert stick_break(Stream.periodic([0], ["1/2"] * 5).drop(3)).mass() == F(3, 4)
    assert mass(1 / (3 * n + 3) ** 2) == 1 - 3 * sympy.sqrt(3) / (2 * sympy.pi)


def test_the_quantile_at_0_is_a_possible_outcome():
    late = InfiniteDist(lambda k: 0 if k < 5 else F(1, 2) ** (k - 4))
    assert (late.quantile(0), late.quantile("1/2"), late.quantile("2/3")) == (5, 5, 6)
