"""Linear combinations of kets, transport, and EfProb's text."""

import math
import pickle
import random
from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from scipy.optimize import linprog

from coalg import *
from coalg import Measure

fair, bent = uniform("ab"), Dist("1/5|a> + 4/5|b>")


def test_a_sum_of_size_one_is_a_distribution():
    r, third = symbols("r"), exact("1/3")
    assert (r * fair + (1 - r) * bent)["a"] == r / 2 + (1 - r) / 5
    assert sum(third * omega for omega in (fair, bent, bent)) == Dist("3/10|a> + 7/10|b>")
    assert (fair + bent) / 2 == np.float64(0.5) * fair + bent * "1/2" == Dist("7/20|a> + 13/20|b>")
    assert 1 * fair + 0 * bent == fair
    for x in map(math.sin, range(1, 40, 19)):
        assert type(x * fair + (1 - x) * bent) is Dist
    assert type(exact("0.5") * fair + exact("0.4999999999999999999") * bent) is Measure


def test_any_other_sum_is_a_measure():
    short = exact("1/3") * fair + exact("1/3") * bent
    assert short.to_dict() == {"a": exact("7/30"), "b": exact("13/30")}
    assert Measure(str(short)) == pickle.loads(pickle.dumps(short)) == short != fair
    assert {10 * bent} == {Multiset("2|a> + 8|b>")}
    assert Multiset("2|a> + 8|b>") == 10 * bent != Multiset("2|a> + 7|b>")
    assert (symbols("r") * fair).subs(r=1) == fair
    with pytest.raises(AttributeError, match="add up to 2/3"):
        short.prob({"a"})
    for wrong, error in [
        (lambda: -1 * fair, InvalidValueError),
        (lambda: fair * bent, InvalidTypeError),
        (lambda: fair + 1, InvalidTypeError),
        (lambda: identity >> short, InvalidValueError),
        (lambda: multinomial(2)(fair).variance(), InvalidTypeError),
    ]:
        with pytest.raises(error):
            wrong()


def test_kets_have_expectations():
    assert multinomial(3)(bent).mean() == Measure({"a": "3/5", "b": "12/5"})
    assert bent.expect(lambda x: Multiset.of([x, "c"])) == Measure({"a": "1/5", "b": "4/5", "c": 1})
    assert str(multinomial(5)(bent).mean()) == "1|a> + 4|b>"
    assert uniform([fair, bent]).mean() == Dist("7/20|a> + 13/20|b>")


@pytest.mark.parametrize("seed", range(40))
def test_wasserstein_agrees_with_a_linear_programme(seed):
    rng = random.Random(seed)
    n, m, top = rng.randint(1, 9), rng.randint(1, 9), rng.choice([1, 2, 30])
    omega, rho = (Dist.from_weights({i: rng.randint(1, top) for i in range(k)}) for k in (n, m))
    costs = [[exact(rng.randint(0, 5)) / rng.randint(1, 2) for _ in range(m)] for _ in range(n)]
    margins = np.vstack([np.kron(np.eye(n), np.ones(m)), np.kron(np.ones(n), np.eye(m))])
    best = linprog(np.array(costs, float).ravel(), A_eq=margins, b_eq=[*omega.to_numpy(), *rho.to_numpy()])
    assert float(omega.wasserstein(rho, lambda i, j: costs[i][j])) == pytest.approx(best.fun, abs=1e-9)
    spread = rho.map(lambda j: exact(j * j - 7 * j) / 3)
    assert omega.wasserstein(spread) == omega.wasserstein(spread, lambda x, y: abs(x - y))


def test_decimal_distances_give_a_decimal():
    found = uniform([(0, 0), (1, 0)]).wasserstein(uniform([(1, 1), (2, 3)]), math.dist)
    assert isinstance(found, Real)
    assert float(found) == pytest.approx((2**0.5 + 10**0.5) / 2)


def test_wasserstein_refuses_what_it_cannot_measure():
    with pytest.raises(InvalidTypeError, match="distance="):
        fair.wasserstein(bent)
    with pytest.raises(InvalidValueError, match="0 or more"):
        fair.wasserstein(bent, lambda x, y: -1)
    with pytest.raises(UndecidedError):
        bernoulli(symbols("r")).wasserstein(bernoulli("1/2"))
    with pytest.raises(TooLargeError):
        uniform(range(2000)).wasserstein(uniform(range(2000)), max)


def test_correlation():
    points = [(0, 1), (1, 1), (2, 5), (4, 3)]
    assert float(uniform(points).correlation()) == pytest.approx(np.corrcoef(np.array(points).T)[0, 1])
    assert uniform(range(3)).correlation(lambda x: x, lambda x: -2 * x) == -1
    with pytest.raises(ZeroDivisorError, match="constant"):
        (dirac(1) @ bernoulli("1/2")).correlation()


def test_a_zip_is_a_random_matching():
    left, right = "aabbc", "xxxyz"
    matchings = Counter(Multiset.of(list(zip(left, row, strict=True))) for row in permutations(right))
    law = multiset_zip((Multiset.of(left), Multiset.of(right)))
    assert pickle.loads(pickle.dumps(law)) == law == Dist.from_weights(matchings)
    with pytest.raises(InvalidValueError, match="one size"):
        multiset_zip(("1|a>", "2|a>"))


def test_a_large_zip_answers_one_pairing_and_refuses_its_table():
    urn = Multiset(dict.fromkeys(range(10), 10))
    law = multiset_zip((urn, urn))
    assert law[urn.map(lambda x: (x, x))] == exact(math.factorial(10) ** 10) / math.factorial(100)
    assert law[urn.map(lambda x: (x, 0))] == 0
    with pytest.raises(TooLargeError):
        len(law)


EMPTY, S = Multiset(), frozenset


@pytest.mark.parametrize(
    ("text", "outcomes"),
    [
        ("1|  >", [EMPTY]),
        ("1/2|  > + 1/2| 1| a > + 1| b > >", [EMPTY, Multiset.of("ab")]),
        ("1/2| , a > + 1/2| b,  >", [(EMPTY, "a"), ("b", EMPTY)]),
        ("1/3| set() > + 1/3| {'a'} > + 1/3| {'b', 'a|'} >", [S(), S("a"), S(["b", "a|"])]),
        ("1/2| {('b', 'b')} > + 1/2| {10, 9} >", [S([("b", "b")]), S([9, 10])]),
        ("1/2| [{1, 2}, {3}] > + 1/2| [1] >", [(S([1, 2]), S([3])), (1,)]),
        ("1/2|{[1|a>], {1|b>}}> + 1/2|a, >", [S([Multiset.of("a"), dirac("b")]), ("a",)]),
    ],
)
def test_what_efprob_prints_reads_back(text, outcomes):
    assert Dist(text) == Dist(str(Dist(text))) == uniform(outcomes)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1/4< a, a | + 0.125< a, b |", {("a", "a"): "1/4", ("a", "b"): "1/8"}),
        ("1/4< 2| a > | + 1< 1| a > + 1| b > |", {Multiset("2|a>"): "1/4", Multiset.of("ab"): 1}),
        ("1< 0 | + 1/2< 1 | + 1<'>'|", {0: 1, 1: "1/2", ">": 1}),
        ("1<  |", {EMPTY: 1}),
        ("½⟨a|", {"a": "1/2"}),
    ],
)
def test_bras(text, values):
    assert Predicate(text) == Predicate(Predicate(text).bra()) == Predicate(values)


def test_an_empty_multiset_prints_as_nothing_in_efprob():
    assert Multiset("") == EMPTY
    with pytest.raises(InvalidValueError, match="1/2<a"):
        Predicate("1/2|a>")
