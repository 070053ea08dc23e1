import itertools
import math
import pickle
import random
from fractions import Fraction as F

import pytest
from brute import refuses
from hypothesis import given
from hypothesis import strategies as st

from coalg import *

n = symbols("n")
lists = st.lists(st.fractions(1, 9, max_denominator=5), min_size=1, max_size=4)


@given(lists, st.just([]) | lists, lists, st.integers(0, 9))
def test_operations_are_those_on_lists(cycle, prefix, other, k):
    s, t = Stream.periodic(cycle, prefix), Stream.periodic(other)
    a, b = (prefix + cycle * 200)[:200], (other * 200)[:200]
    assert (s.head, s.tail.take(5), s.drop(k).drop(2)[3], s.take(0)) == (a[0], tuple(a[1:6]), a[k + 5], ())
    assert (s[k:12:2], s[:3], s[k:].take(3), s[k::3].take(3), s[5:2]) == tuple(
        map(tuple, (a[k:12:2], a[:3], a[k:][:3], a[k::3][:3], []))
    )
    assert s.map(str).zip(t, s).take(9) == tuple(zip(map(str, a[:9]), b, a, strict=False))
    assert (-(s + t) * s / t - 2 + 1 / s + (3 - t) ** 2 + 2 * s + (1 + t) ** -1).take(9) == tuple(
        -(x + y) * x / y - 2 + 1 / x + (3 - y) ** 2 + 2 * x + 1 / (1 + y)
        for x, y in zip(a[:9], b, strict=False)
    )
    sums, products = s.sums(), s.products()
    for i in (k, 150, 0, 151, 3, 199, 198, 150):
        assert (sums[i], products[i]) == (sum(a[:i]), math.prod(a[:i]))


def test_formulas():
    assert (
        Stream.formula(1 / (n + 2) ** 2, n).take(2)
        == Stream.formula(1 / (n + 2) ** 2, "n").take(2)
        == (F(1, 4), F(1, 9))
    )
    assert Stream.naturals().sums()[10_000] == 10_000 * 9999 // 2
    assert (Stream.constant(3).sums()[10**12], Stream.constant("1/2").products()[5000]) == (
        3 * 10**12,
        F(1, 2**5000),
    )
    assert type(Stream.naturals()[2]) is Rational
    refuses(ZeroDivisionError, "zero", Stream.formula(1 / (n - 1), n).take, 2)


def test_memory_and_identity():
    rng = random.Random(0)
    for s in (
        Stream(lambda _: rng.random()),
        Stream.unfold(lambda _: (rng.random(), None), 0),
        Stream.naturals().map(lambda _: rng.random()),
    ):
        assert s[5] == s.take(9)[5] == s.tail[4] == s.zip(s)[5][1]
    assert Stream.constant(1) != Stream.constant(1)
    assert pickle.loads(pickle.dumps(1 / (Stream.formula(n, n) + Stream.constant(2))))[1] == F(1, 3)


def test_deep_indices_need_no_recursion():
    s = Stream.unfold(lambda k: (k, k + 1), 0)
    for _ in range(20_000):
        s = s.tail
    assert s[80_000] == 100_000


@pytest.mark.parametrize("error", [KeyboardInterrupt, RuntimeError])
def test_an_interrupted_stream_is_still_right(error):
    calls = itertools.count()

    def step(k):
        if next(calls) in (3, 90):
            raise error
        return k, k + 1

    sums = Stream.unfold(step, 0).map(abs).sums()
    for _ in range(2):
        with pytest.raises(error):
            sums[100]
    assert sums.take(101) == tuple(k * (k - 1) // 2 for k in range(101))


def test_colists():
    short = Colist.of("abc")
    assert (short.take(9), list(short.tail), short.drop(2).tail, short[1:5]) == (
        tuple("abc"),
        ["b", "c"],
        None,
        ("b", "c"),
    )
    assert list(Stream.naturals().zip(short.map(str.upper))) == [(0, "A"), (1, "B"), (2, "C")]
    assert list(Colist.of([1, 2]).sums() + Stream.constant(1)) == [1, 2, 4]
    assert [
        type(s) for s in (short.zip(Stream(int)), Stream(int).zip(Stream(int)), Stream(int) + 1, short[::2])
    ] == [Colist, Stream, Stream, Colist]
    refuses(IndexError, "only 3", short.__getitem__, 3)


def test_text():
    assert [
        repr(s)
        for s in (Stream.naturals(), Colist.of(range(5)), Stream.constant(n), 1 / (Stream.naturals() - 2))
    ] == [
        "Stream(0, 1, 2, 3, 4, ...)",
        "Colist(0, 1, 2, 3, 4)",
        "Stream(n, n, n, n, n, ...)",
        "Stream(-1/2, -1, ?)",
    ]
    assert latex(Stream.naturals()) == r"\left(0,\ 1,\ 2,\ 3,\ 4,\ \ldots\right)"


def test_refusals():
    s = Stream.unfold(lambda k: (k, k), 0)
    refuses(ValueError, "whole number", s.__getitem__, -1)
    refuses(ValueError, "whole number", s.__getitem__, slice(0, 5, 0))
    refuses(TypeError, "symbolic", s.__getitem__, n)
    refuses(OverflowError, "limit", s.__getitem__, 10**9)
    refuses(OverflowError, "limit", Stream(int).sums().__getitem__, 10**9)
    refuses(OverflowError, "limit", s.take, 10**9)
    refuses(TypeError, "take(n)", s.__contains__, 1)
    refuses(TypeError, "Stream.periodic", Stream, [1, 2])
    refuses(TypeError, "Stream.periodic", Stream.of, [1, 2])
    refuses(TypeError, "streams", s.zip, [1])
    refuses(TypeError, "pair", Stream.unfold(abs, 0).take, 1)
    refuses(TypeError, "pair", Stream.unfold(lambda k: (k, k, k), 0).take, 1)
    refuses(ValueError, "at least one", Stream.periodic, [])
    refuses(ValueError, "at least one", Colist.of, [])
    with limits(outcomes=5000):
        refuses(OverflowError, "limit", list, Stream(int))


def test_homomorphisms():
    mod4, mod2 = (Coalgebra(lambda k, m=m: (k % 2, (k + 1) % m)) for m in (4, 2))
    assert mod4.square(lambda k: k % 2, mod2, 3) == ((1, 0), (1, 0))
    assert mod4.is_homomorphism(lambda k: k % 2, mod2, {0, 1, 2, 3})
    assert not mod2.is_homomorphism(lambda k: k, mod4, range(2))
    assert head_tail.is_homomorphism(stick_break, shift, [Stream.periodic(["1/2", "1/3"])], depth=4)

    def wrong_later(s):
        return Stream(lambda i: s[i] if i < 3 else -1)

    assert head_tail.is_homomorphism(wrong_later, head_tail, [Stream(int)], depth=2)
    assert not head_tail.is_homomorphism(wrong_later, head_tail, [Stream(int)], depth=3)
    refuses(ArithmeticError, "give a depth", mod4.is_homomorphism, mod4.unfold, head_tail, [0])
    refuses(ValueError, "from 1 up", mod4.is_homomorphism, mod4.unfold, head_tail, [0], depth=0)
    assert (repr(shift), repr(head_tail)) == ("Coalgebra(shift)", "Coalgebra(head_tail)")
    assert "renormalise" in shift.__doc__


def test_shared_arithmetic_is_not_repeated():
    s = Stream.naturals() ** 30
    for _ in range(30):
        s = s.tail - s
    assert s.head == math.factorial(30)
    for _ in range(2000):
        s = s + 1
    refuses(OverflowError, "too many", s.take, 1)


def test_long_values_count_against_the_limit():
    with limits(bytes=100_000):
        for s in (
            Stream(lambda i: 9**i),
            Stream.unfold(lambda x: (x, 9 * x), 1),
            Stream.constant(9).products(),
        ):
            assert len(s.take(500)) == 500
            refuses(OverflowError, "limit", s.take, 1000)


def test_infinite_and_finite_states_differ():
    once = Coalgebra(lambda k: ((k,), Stream.constant(k)))
    assert not once.is_homomorphism(lambda x: x, lambda k: ((k,), (k,)), [0], depth=1)
    assert not once.is_homomorphism(lambda x: x, lambda k: (k, Stream.constant(k)), [0], depth=1)
    assert latex(shift) == r"\text{Coalgebra(shift)}"
    assert type(Stream.naturals().zip(Colist.of([1]))) is Colist
