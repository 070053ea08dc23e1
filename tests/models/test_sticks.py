import math
from fractions import Fraction as F

import brute
from brute import refuses
from hypothesis import given
from hypothesis import strategies as st

from coalg import *


@given(st.lists(brute.unit, max_size=6))
def test_breaking_is_tossing_coins_until_one_lands(breaks):
    def toss(state):
        i, stopped = state
        return (
            {state: 1}
            if stopped or i == len(breaks)
            else {(i, True): breaks[i], (i + 1, False): 1 - breaks[i]}
        )

    expected = brute.image(brute.iterate((0, False), toss, len(breaks)), lambda state: state[0])
    assert stick_break(breaks).to_dict() == expected
    assert stick_break(breaks, "abcdefg"[: len(breaks) + 1]).to_dict() == brute.image(
        expected, "abcdefg".__getitem__
    )
    if breaks:
        assert stick_break(Colist.of(breaks)).truncate(9).to_dict() == expected


@given(st.lists(st.integers(1, 20), min_size=1, max_size=40))
def test_unbreaking_gives_the_hazards(weights):
    omega = Dist.from_weights(dict(enumerate(weights)))
    hazards = tuple(F(w, sum(weights[i:])) for i, w in enumerate(weights[:-1]))
    assert (
        stick_unbreak(omega) == stick_unbreak(omega.map(lambda i: -i), range(0, -len(weights), -1)) == hazards
    )
    if len(weights) > 2:
        assert shift(omega) == (hazards[0], Dist.from_weights(dict(enumerate(weights[1:]))))


def test_the_slides_examples():
    omega = Dist("1/4|R> + 1/3|G> + 1/4|B> + 1/6|Y>")
    assert stick_unbreak(omega, "RGBY") == (F(1, 4), F(4, 9), F(3, 5))
    assert shift("1/3|0> + 2/3|1>") == (F(1, 3), None)
    assert list(stick_unbreak(InfiniteDist(Stream.periodic([0], ["1/2", "1/4", "1/4"])))) == [
        F(1, 2),
        F(1, 2),
    ]


def test_refusals():
    omega = uniform("RGB")
    refuses(ValueError, "1|0>", shift, dirac(0))
    refuses(ValueError, "1|0>", shift, stick_break(Stream.constant(1)))
    for gapped in (
        uniform([0, 2]),
        uniform([1, 2]),
        uniform([0, 1, 3]),
        InfiniteDist(Stream.periodic([0], ["1/2", 0, "1/2"])),
        InfiniteDist(Stream.periodic([0], [0, 1])),
    ):
        refuses(ValueError, "gap", shift, gapped)
    refuses(ValueError, "give their order", stick_unbreak, omega)
    refuses(ValueError, "give their order", stick_unbreak, uniform([-1, 0]))
    refuses(ValueError, "'Y' has probability 0", stick_unbreak, omega, "RGBY")
    refuses(ValueError, "leave out 'B'", stick_unbreak, omega, "RG")
    refuses(ValueError, "'R' is there 2 times", stick_break, ["1/2"], "RR")
    refuses(ValueError, "2, not 3", stick_break, ["1/2"], "RGB")
    refuses(ValueError, "from 0 to 1", stick_break, [2])
    refuses(ValueError, "from 0 to 1", stick_break(Stream.constant(2)).take, 1)
    refuses(TypeError, "list of numbers", stick_break, "1/2")
    refuses(TypeError, "list of numbers", stick_break, abs)
    refuses(ValueError, "no labels", stick_break, Stream.constant(0), "ab")
    refuses(ValueError, "no labels", stick_unbreak, geometric("1/2"), "ab")
    refuses(IndexError, "has only", stick_break(Stream(Colist.of([0]).__getitem__)).__getitem__, 2)


@given(st.integers(0, 4), brute.unit.filter(bool))
def test_waiting_times(k, p):
    def trial(state):
        hits, misses = state
        return {state: 1} if hits == k else {(hits + 1, misses): p, (hits, misses + 1): 1 - p}

    ends, law = brute.iterate((0, 0), trial, k + 5), negative_binomial(k, p)
    assert law.take(6) == tuple(ends.get((k, misses), 0) for misses in range(6))
    assert geometric(p).take(5) == tuple(p * (1 - p) ** i for i in range(5))
    assert law.remainders.take(6) == tuple(1 - sum(law.take(i)) for i in range(6))
    assert law.mass() == 1
    for found, r in ((law, k), (geometric(p), 1)):
        weights = [
            math.comb(i + r - 1, i) * float(p) ** r * float(1 - p) ** i if r else i == 0 for i in range(900)
        ]
        mean = sum(i * w for i, w in enumerate(weights))
        assert math.isclose(found.mean(), mean)
        assert math.isclose(found.variance(), sum((i - mean) ** 2 * w for i, w in enumerate(weights)))


def test_waiting_needs_a_chance():
    refuses(ValueError, "positive", geometric, 0)
    refuses(ValueError, "from 0 to 1", negative_binomial, 2, 2)
