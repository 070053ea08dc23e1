import itertools
import math
import pickle
from fractions import Fraction as F

import brute
import pytest
from brute import refuses
from hypothesis import given
from hypothesis import strategies as st

from coalg import *

urns = st.dictionaries(st.sampled_from("abcde"), st.integers(0, 3), min_size=1).filter(
    lambda urn: any(urn.values())
)


def same(make, expected):
    """Both routes of a closed form: one look-up at a time, and the table."""
    assert {x: make()[x] for x in expected} == expected == make().to_dict()


@given(st.integers(0, 9), brute.unit)
def test_binomial(n, r):
    same(lambda: binomial(n)(r), brute.iterate(0, lambda k: {k: 1 - r, k + 1: r}, n))
    assert binomial(n)(symbols("r")).subs(r=r) == binomial(n)(r)
    assert [binomial(n)(r)[x] for x in (-1, n + 1, "a", 0.5, None)] == [0] * 5


@given(urns, st.integers(0, 4), brute.positive)
def test_the_three_ways_to_draw(urn, n, scale):
    def bags(amounts, change):
        return brute.image(brute.draws(amounts, n, change), Multiset.of)

    same(lambda: multinomial(n)(flrn(urn)), bags(urn, 0))
    scaled = {x: k * scale for x, k in urn.items()}
    same(lambda: polya(n)(scaled), bags(scaled, 1))
    if n <= sum(urn.values()):
        same(lambda: hypergeometric(n)(urn), bags(urn, -1))
    else:
        refuses(ValueError, f"cannot draw {n} balls", hypergeometric(n), urn)


def test_impossible_draws():
    urn = Multiset("1|a> + 3|b>")
    for draw in ("2|a>", "1|b>", "3|b>", "1|a> + 1|c>"):
        assert hypergeometric(2)(urn)[Multiset(draw)] == 0
    assert polya(0)(Multiset()) == hypergeometric(0)(Multiset()) == dirac(Multiset())
    assert multinomial(10**30)(dirac("a")) == dirac(Multiset({"a": 10**30}))
    assert binomial(10**30)(1) == dirac(10**30)


def test_a_table_is_measured_by_its_real_size():
    assert len(hypergeometric(299)(Multiset.of(range(300)))) == 300
    assert len(multinomial(2)(uniform(range(200)))) == 200 * 201 // 2
    for table, size in [
        (lambda: hypergeometric(5)(Multiset.of("abcdefghij")), 252),
        (lambda: hypergeometric(4)("9|a> + 2|b> + 1|c>"), 6),
        (lambda: multinomial(4)(uniform("abc")), 15),
        (lambda: polya(4)("1|a> + 1|b> + 1|c>"), 15),
        (lambda: binomial(9)("1/3"), 10),
    ]:
        law = table()
        with limits(outcomes=size - 1):
            refuses(OverflowError, "limit", len, law)
        with limits(outcomes=size):
            assert len(law) == size


def test_symbolic_urns():
    a, b = symbols("a b")
    draw = Multiset("1|x> + 1|y>")
    assert polya(2)({"x": a, "y": b})[draw] == 2 * a * b / ((a + b) * (a + b + 1))
    assert hypergeometric(2)({"x": a, "y": b}).to_dict()[draw] == 2 * a * b / ((a + b) * (a + b - 1))


@given(urns, st.integers(0, 3))
def test_channels_on_bags(counts, n):
    urn, chances = Multiset(counts), brute.normal(counts)
    assert iid(n)(flrn(urn)).to_dict() == brute.draws(counts, n, 0)
    assert draw_delete(urn).to_dict() == brute.image(
        chances, lambda x: Multiset({**counts, x: counts[x] - 1})
    )
    assert draw_add(urn).to_dict() == brute.image(chances, lambda x: Multiset({**counts, x: counts[x] + 1}))
    if urn.size <= 6:
        assert arrange(urn) == uniform(itertools.permutations(urn.elements()))
        assert accumulate >> arrange(urn) == dirac(urn)


@given(
    st.dictionaries(st.sampled_from("abc"), st.just(0) | brute.positive, min_size=1).filter(
        lambda urn: any(urn.values())
    ),
    st.integers(0, 4),
)
def test_the_urn(balls, n):
    urn, expected = PolyaUrn(balls), brute.draws(balls, n, 1)
    assert urn.sequences(n).to_dict() == expected
    assert urn.draws(n).to_dict() == brute.image(expected, Multiset.of)
    assert urn.limit() == Dirichlet({x: k for x, k in balls.items() if k})
    for row in itertools.product(balls, repeat=n):
        assert urn.sequence_prob(row) == expected.get(row, 0)
    row = max(expected)
    following = brute.normal({x: k + row.count(x) for x, k in balls.items()})
    assert urn.after(row).predict().to_dict() == following
    assert {x: urn.chance(x, seen=row.count(x), drawn=n) for x in following} == following
    assert {x: urn.chance(x) for x in following} == brute.normal(balls)


def test_a_long_sequence():
    assert PolyaUrn("1|G> + 1|B>").sequence_prob("GGB" * 1000) == F(1, 3001 * math.comb(3000, 1000))


@pytest.mark.parametrize(
    ("kind", "words", "call"),
    [
        (ValueError, "from 0 to 1", lambda: binomial(2)("3/2")),
        (TypeError, "a draw is a Multiset", lambda: multinomial(2)(uniform("ab"))["2|a>"]),
        (TypeError, "flrn", lambda: multinomial(2)(Multiset("1|a>"))),
        (TypeError, "symbolic", lambda: binomial(2)("1/2")[symbols("k")]),
        (ValueError, "at least one ball", lambda: polya(1)(Multiset())),
        (ValueError, "0 or more", lambda: PolyaUrn({"a": -1, "b": 3})),
        (ValueError, "whole number", lambda: hypergeometric(1)({"a": "3/2"})),
        (ValueError, "empty multiset", lambda: draw_delete(Multiset())),
        (ValueError, "'X' is not among", lambda: PolyaUrn("1|G>").sequence_prob("GX")),
        (ValueError, "not among", lambda: PolyaUrn("1|G>").sequence_prob([[]])),
        (ValueError, "holds no ball", lambda: PolyaUrn("1|G> + 0|B>").after("B")),
        (ValueError, "more than drawn", lambda: PolyaUrn("1|G>").chance("G", seen=1)),
    ],
)
def test_refusals(kind, words, call):
    refuses(kind, words, call)


@pytest.mark.parametrize("r", [F(2, 7), F(311, 997), F(1, 10**6)])
def test_the_binomial_kernel(r):
    assert binomial(101)(r).to_dict() == {
        k: math.comb(101, k) * r**k * (1 - r) ** (101 - k) for k in range(102)
    }


def test_a_colour_is_found_in_either_spelling():
    draw, urn = Multiset({F(1, 10): 2}), {0.1: 2, "a": 2}
    assert (polya(2)(urn)[draw], hypergeometric(2)(urn)[draw]) == (F(3, 10), F(1, 6))


def test_a_law_keeps_the_urn_that_it_was_given():
    urn = {"a": 1, "b": 3}
    law = polya(1)(urn)
    urn["a"] = 5
    assert pickle.loads(pickle.dumps(law))[Multiset("1|a>")] == law[Multiset("1|a>")] == F(1, 4)
