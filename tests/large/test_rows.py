"""Long rows answer with no table. At small sizes they are checked against rows that are listed by hand."""

import enum
import functools
import itertools
import math
import operator
import pickle
import random
from fractions import Fraction as F
from operator import itemgetter

import brute
import pytest

from coalg import *
from coalg.sampling import sample
from coalg.shortcuts.postponed import is_postponed

DIE, DECK = uniform(range(1, 7)), Multiset.of(range(52))


def listed(urn, n, step):
    """Each row's chance, one draw after another."""
    rows = {(): F(1)}
    for i in range(n):
        rows = {
            (*row, x): p * F(a + step * row.count(x)) / (sum(urn.values()) + step * i)
            for row, p in rows.items()
            for x, a in urn.items()
        }
        rows = {row: p for row, p in rows.items() if p}
    return rows


def case(kind, seed):
    """A law that is made as if it were large, and its rows."""
    rng = random.Random(seed)
    urn = {x: rng.randint(1, 2) for x in rng.sample([-2, 0, 1, F(3, 2), 5], 3)}
    urn[next(iter(urn))] = 2
    thirds, n = {x: F(a, 3) for x, a in urn.items()}, 4
    laws = [brute.normal({x: rng.randint(1, 5) for x in rng.sample(range(-3, 6), 3)}) for _ in range(3)]
    factors = [*laws, laws[0]]
    made = [Dist(law) for law in laws]
    make, rows = {
        "iid": (lambda: iid(n)(Dist.from_weights(urn)), listed(urn, n, 0)),
        "arrange": (lambda: arrange(urn), listed(urn, sum(urn.values()), -1)),
        "dealt": (lambda: arrange >> hypergeometric(n)(urn), listed(urn, n, -1)),
        "sequences": (lambda: PolyaUrn(thirds).sequences(n), listed(thirds, n, 1)),
        "prior": (lambda: iid(n) >> Dirichlet(thirds), listed(thirds, n, 1)),
        "tensor": (
            lambda: tensor(*made, made[0]),
            {
                row: math.prod(law[x] for law, x in zip(factors, row, strict=True))
                for row in itertools.product(*factors)
            },
        ),
    }[kind]
    with limits(outcomes=100):
        law = make()
    assert is_postponed(law)
    return law, rows


def polynomial(rng):
    terms = [(rng.randint(-3, 3), rng.choices(range(-4, 4), k=rng.randint(0, 3))) for _ in range(4)]
    return lambda row: F(1, 3) - sum(c * math.prod(row[i] for i in at) for c, at in terms)


def mean(rows, f):
    return sum(p * f(row) for row, p in rows.items())


def check_moments(law, rows, f, g):
    m = mean(rows, f)
    assert law.expect(f) == m
    assert law.variance(f) == mean(rows, lambda row: (f(row) - m) ** 2)
    assert law.moment(3, f, central=True) == mean(rows, lambda row: (f(row) - m) ** 3)
    assert law.covariance(f, g) == mean(rows, lambda row: (f(row) - m) * g(row))


def is_unlisted(law):
    return law._stored is None and law._formula.outcomes.built is None


KINDS = ["iid", "arrange", "dealt", "sequences", "prior", "tensor"]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", KINDS)
def test_against_the_listed_rows(kind, seed):
    (law, rows), rng = case(kind, seed), random.Random(seed)
    first = next(iter(rows))
    for row in [*rng.sample(sorted(rows), 10), *[(x,) * len(first) for x in first], first[1:], "abcd", None]:
        assert law[row] == rows.get(row, 0)
    assert law[(*first[:-1], "none")] == 0
    for at in [(0,), (-1,), (3, 1), (2, 0, -4), (1, 1), (0, 1, 2, 3)]:
        part = brute.image(rows, itemgetter(*at))
        assert dict(law.marginal(*at)) == part

    def linear(row):
        return 2 * row[0] - row[1] / F(3) + 2 * row[3] + 5

    check_moments(law, rows, linear, lambda row: total(row) * choose(exact(row[0]), 2))
    for f, g in [(polynomial(rng), polynomial(rng)), (sum, math.prod), (math.prod, lambda row: row[0] ** 3)]:
        check_moments(law, rows, f, g)
    if kind != "tensor":
        assert dict(accumulate >> law) == brute.image(rows, Multiset.of)
    stored = pickle.dumps(law)
    assert is_unlisted(law)
    assert dict(law) == rows == dict(pickle.loads(stored))


def test_those_checks_tell_the_urns_apart():
    law, rows = case("sequences", 0)
    wrong = case("iid", 0)[1]
    assert law.expect(sum) == mean(wrong, sum)
    assert law.variance(sum) != mean(wrong, lambda row: (sum(row) - mean(rows, sum)) ** 2)
    assert all(law[row] != wrong[row] for row in rows if len(set(row)) == 1)


def caught(row):
    try:
        return row[0] if row[1] > 4 else row[2]
    except TypeError:
        return row[2]


@pytest.mark.parametrize(
    "f",
    [
        max,
        caught,
        lambda row: row.count(1),
        lambda row: row[0] == row[1],
        lambda row: abs(row[0]) // 2,
        lambda row: len(set(row)),
        lambda row: len(str(row[0])),
        lambda row: row[0] if isinstance(row[0], int) else 0,
        lambda row: len(row[:2] * 2) + row[0] / 4,
        lambda row: F(2) ** row[0],
        lambda row: (row[0] + F(1, 2)) ** -1,
    ],
)
def test_a_function_that_is_no_polynomial_is_left_to_the_table(f):
    for seed in range(3):
        law, rows = case("tensor", seed)
        assert law.expect(f) == mean(rows, lambda row: F(f(row)))


def test_a_long_float_makes_a_decimal():
    assert isinstance(case("tensor", 0)[0].expect(lambda row: math.log(2) * row[0]), Real)


def test_two_spellings_of_a_number_are_one_colour():
    rows = PolyaUrn({0.1: 1, 0.3: 1}).sequences(40)
    assert rows[(0.1, F(1, 10)) * 20] == rows[(0.3, 0.1 + 0.2) * 20] == F(1, 41)
    assert rows.expect(sum) == 8


def test_symbols():
    p, c = symbols("p c")
    rows = iid(100)(bernoulli(p))
    assert rows[(1,) * 99 + (0,)] == p**99 * (1 - p)
    assert rows.variance(lambda row: c * sum(row)) == 100 * c**2 * p * (1 - p)
    urn = PolyaUrn({1: p, 0: c})
    assert urn.sequences(50)[(1, 0) * 25] == urn.sequence_prob((1, 0) * 25)
    assert urn.sequences(50).expect(lambda row: row[3] * row[9]) == urn.sequence_prob([1, 1])


def test_a_thousand_dice():
    rolls = iid(1000)(DIE)
    assert rolls[(6,) * 1000] == F(1, 6**1000)
    assert (rolls.expect(sum), rolls.variance(sum)) == (3500, F(35000, 12))
    assert rolls.variance(lambda row: sum(row) / len(row)) == F(35, 12000)
    assert rolls.moment(4, sum, central=True) == 1000 * F(707, 48) + 3 * 1000 * 999 * F(35, 12) ** 2
    assert rolls.map(sum)[1001] == F(1000, 6**1000)
    assert accumulate >> rolls == multinomial(1000)(DIE)
    assert rolls == arrange >> multinomial(1000)(DIE) == tensor(*[uniform(range(1, 7)) for _ in range(1000)])
    assert iid(999)(DIE) != rolls != iid(1000)(uniform(range(6)))
    assert len(pickle.dumps(rolls)) < 500


def test_a_deck():
    deck = arrange(DECK)
    assert deck[tuple(range(52))] == F(1, math.factorial(52))
    assert deck.marginal(*range(5))[4, 3, 2, 1, 0] == F(1, math.perm(52, 5))
    assert deck.covariance(lambda row: row[0], lambda row: row[9]) == F(-53, 12)
    # Spearman's statistic has the variance n^2 (n + 1)^2 (n - 1) / 144.
    assert deck.variance(lambda row: sum(i * x for i, x in enumerate(row))) == F(52**2 * 53**2 * 51, 144)
    assert deck.variance(sum) == 0
    assert deck == pickle.loads(pickle.dumps(deck)) != arrange(Multiset.of(range(1, 53)))


def test_de_finetti():
    row, urn = (1, 1, 0) * 40, PolyaUrn({1: 2, 0: 3})
    assert urn.sequences(120)[row] == Beta(2, 3).moment(80, 40)
    assert (iid(120) >> Beta(2, 3).map(bernoulli))[row] == Beta(2, 3).moment(80, 40)
    assert iid(120) >> urn.limit() == urn.sequences(120)


def test_laws_that_are_large_themselves():
    pair = binomial(10**6)("1/3") @ uniform(range(10**9))
    assert pair.covariance() == 0
    assert pair.expect(math.prod) == F(10**6, 3) * F(10**9 - 1, 2)
    assert pair.marginal(1)[5] == F(1, 10**9)


def test_a_factor_of_unknown_size():
    pairs = poisson(2).bind(lambda n: binomial(n)("1/2") @ bernoulli("1/3"))
    assert pairs[3, 1] == poisson(1)[3] / 3


def test_refusals_name_what_answers():
    rolls = iid(1000)(DIE)
    for ask in (len, lambda law: law.expect(max), lambda law: law.prob(lambda row: row[0] == row[1])):
        brute.refuses(TooLargeError, "marginal", ask, rolls)
    brute.refuses(InvalidValueError, "positions", rolls.marginal, 1000)
    brute.refuses(InvalidTypeError, "hashable", rolls.__getitem__, [1] * 1000)
    with pytest.raises(IndexError):
        rolls.expect(lambda row: row[1000])
    assert "too large to show" in repr(rolls)


@pytest.mark.parametrize("odd", [None, "x", (1,)])
def test_a_function_may_pick_out_an_entry_that_is_no_number(odd):
    entries = [1, 2, 3, 4, odd]
    with limits(outcomes=100):
        laws = iid(4)(uniform(entries)), arrange(Multiset.of(entries)), tensor(DIE, uniform(entries))
    for law in laws:
        assert is_postponed(law)
        assert law.expect(lambda row: row[1] is None or isinstance(row[1], str | tuple)) == F(1, 5)


@pytest.mark.parametrize("kind", [enum.Enum, enum.IntEnum])
def test_a_function_may_pick_out_entries_by_identity(kind):
    suit = kind("Suit", "a b c d e")
    with limits(outcomes=100):
        cards, flips = iid(3)(uniform(suit)), iid(4)(uniform([False, True]))
    assert is_postponed(cards)
    assert is_postponed(flips)
    assert cards.expect(lambda row: row[0] is suit.e) == F(1, 5)
    assert flips.expect(lambda row: all(x is True for x in row)) == F(1, 16)
    assert iid(1000)(uniform([False, True])).expect(sum) == 500


def test_an_odd_outcome_is_found_in_a_formula_too():
    law = Dist.from_formula(lambda _: F(1, 301), [*range(300), None])
    with limits(outcomes=100):
        rows = law @ DIE
    assert rows.expect(lambda row: row[0] is None) == F(1, 301)


def test_a_function_may_tell_numbers_by_their_type():
    with limits(outcomes=100):
        rows = iid(3)(uniform([1, 2, 3, 4, 5.5]))
    assert rows.expect(lambda row: isinstance(row[1], float)) == F(1, 5)
    assert iid(100)(uniform([1, 2, 3, 4, 5.5])).expect(sum) == 310


def test_an_infinite_entry_is_left_to_the_table():
    with limits(outcomes=100):
        waits = iid(3)(uniform([1.0, 2.0, 3.0, math.inf, 4.0]))
    assert waits.map(sum)[math.inf] == 1 - F(4, 5) ** 3
    assert float(waits.moment(3, lambda row: row[0] * row[1])) == math.inf


def test_a_row_that_cannot_be_added_says_so_at_once():
    with limits(outcomes=100):
        rows = iid(3)(uniform([1, 2, 3, "x"]))
    with pytest.raises(TypeError):
        rows.map(sum)


def test_limits_that_were_raised_to_make_a_row_hold_for_its_table():
    with limits(outcomes=3 * 10**6):
        wide = uniform(range(2 * 10**6 + 1))
    with limits(outcomes=10**6):
        brute.refuses(TooLargeError, "entries", len, wide)
    assert len(wide) == 2 * 10**6 + 1


def test_pairs_of_pairs_too_deep_for_python_are_refused():
    brute.refuses(TooLargeError, "flat row", functools.reduce, operator.matmul, [DIE] * 400)
    deep = functools.reduce(operator.matmul, [DIE] * 65)
    assert pickle.loads(pickle.dumps(deep)) == deep
    assert sample(deep, rng=1) in deep
