import collections
import copy as copying
import math
import operator
import pickle
from fractions import Fraction as F

import brute
import numpy as np
import pandas as pd
import pytest
import sympy
from brute import laws, refuses
from hypothesis import given
from hypothesis import strategies as st

from coalg import *

p = symbols("p")
die = uniform(range(1, 7))


@given(laws(), laws(), st.lists(laws("abc"), min_size=5, max_size=5))
def test_operations_are_those_on_plain_fractions(a, b, rows):
    omega = Dist(a)
    assert list(omega.items()) == sorted(a.items())
    assert omega.map(lambda x: x % 2).to_dict() == brute.image(a, lambda x: x % 2)
    assert omega.bind(lambda x: Dist(rows[x])).to_dict() == brute.push(a, rows.__getitem__)
    assert omega.map(lambda x: Dist(rows[x])).flatten().to_dict() == brute.push(a, rows.__getitem__)
    assert (omega @ Dist(b)).to_dict() == {(x, y): a[x] * b[y] for x in a for y in b}
    assert (omega == Dist(b)) == (a == b)


@given(laws(), st.sampled_from([2, 2**61 - 1, 10**500, p, 1 - p]))
def test_the_inner_total_is_invisible(a, scale):
    omega, same = Dist(a), Dist.from_weights({x: a[x] * scale for x in reversed(a)})
    assert (same, hash(same), str(same), same.is_symbolic, same.modes()) == (
        omega,
        hash(omega),
        str(omega),
        False,
        omega.modes(),
    )
    weights, total = same.weights()
    assert {x: F(w, total) for x, w in weights.items()} == a
    assert (
        pickle.loads(pickle.dumps(same))
        == copying.deepcopy(same)
        == copying.copy(same)
        == Dist(same)
        == omega
    )


def test_it_is_a_mapping():
    assert (die[7], die.get(7), die.get(1), 7 in die, 1 in die, len(die), bool(die)) == (
        0,
        None,
        F(1, 6),
        False,
        True,
        6,
        True,
    )
    assert die.support() == tuple(die.keys()) == (1, 2, 3, 4, 5, 6)
    assert die != dict(die)
    die.weights()[0].clear()
    assert len(die) == 6


def test_a_closed_form_builds_no_table_unless_it_must():
    huge, draw = multinomial(1000)(uniform(range(10))), Multiset(dict.fromkeys(range(10), 100))
    assert huge[draw] == F(math.factorial(1000), math.factorial(100) ** 10 * 10**1000)
    assert (bool(huge), draw in huge, huge.prob({draw}), pickle.loads(pickle.dumps(huge))[draw]) == (
        True,
        True,
        huge[draw],
        huge[draw],
    )
    for force in (len, hash, list, str, lambda d: d == die):
        refuses(OverflowError, "limit", force, huge)


def test_totals_do_not_square_for_ever():
    omega = Dist("1/3|a> + 2/3|b>")
    for _ in range(60):
        omega = omega.bind(lambda _, last=omega: last)
    assert omega.weights()[1].bit_length() < 600


def test_conversions():
    assert pd.Series(die).to_dict() == dict(die) == die.to_dict()
    assert Dist.from_weights(pd.Series({"a": 1, "b": 3})) == Dist(
        pd.Series(["a", "b", "b", "b"]).value_counts(normalize=True)
    )
    assert pd.DataFrame({"a": bernoulli("1/4"), "b": uniform([1, 0])}).loc[1].tolist() == [0.25, 0.5]
    refuses(TypeError, "to_pandas", pd.DataFrame, {"a": uniform("xy"), "b": uniform("yz")})
    assert np.asarray(bernoulli("1/4")).tolist() == [0.75, 0.25]
    assert die.to_numpy([0, 1]).tolist() == [0, 1 / 6]


def test_subs():
    nested = Dist({(p, bernoulli(p)): p, Multiset.of([p]): 1 - p})
    assert nested.subs(p="1/2") == uniform([(F(1, 2), uniform([0, 1])), Multiset.of([F(1, 2)])])
    assert bernoulli(p).subs(p=1) == dirac(1)
    refuses(ZeroDivisionError, "holds only where", Dist.from_weights({0: p, 1: p * p}).subs, p=0)
    assert bernoulli(p).weights() == ({0: 1 - p, 1: p}, 1)
    refuses(ValueError, "0 or more", binomial(2)(p).subs, p=2)


@given(laws(range(-2, 4)), st.lists(brute.unit, min_size=6, max_size=6), brute.unit)
def test_questions(a, soft, level):
    omega, mean = Dist(a), sum(x * w for x, w in a.items())
    validity = sum(w * soft[x] for x, w in a.items())
    assert omega.prob(soft.__getitem__) == omega.expect(soft.__getitem__) == validity
    assert (omega.mean(), omega.variance()) == (mean, sum(w * (x - mean) ** 2 for x, w in a.items()))
    assert (omega.moment(3), omega.moment(3, central=True)) == tuple(
        sum(w * (x - c) ** 3 for x, w in a.items()) for c in (0, mean)
    )
    assert omega.covariance(abs, lambda x: x) == sum(w * abs(x) * (x - mean) for x, w in a.items())
    assert omega.cdf(level) == sum(w for x, w in a.items() if x <= level)
    assert omega.quantile(level) == min(x for x in a if sum(w for y, w in a.items() if y <= x) >= level)
    assert omega.modes() == tuple(sorted(x for x in a if a[x] == max(a.values())))
    assert omega.total_variation(die) == sum(max(w - die[x], 0) for x, w in a.items())
    if validity:
        assert omega.given(soft.__getitem__).to_dict() == brute.normal({x: w * soft[x] for x, w in a.items()})


def test_more_questions():
    assert (die.median(), die.cdf(float("inf")), die.cdf("7/2"), uniform("abc").cdf("b")) == (
        3,
        1,
        F(1, 2),
        F(2, 3),
    )
    assert (
        die.prob({1, 9})
        == die.prob([1])
        == die.prob(range(2))
        == die.prob({1: 1})
        == die.prob(dirac(1))
        == F(1, 6)
    )
    assert die.prob(lambda x: np.int64(x) > 4) == F(1, 3)
    assert uniform([0.1, 0.2]).cdf(0.1) == F(1, 2)
    assert uniform([1, 2]).expect(sympy.sqrt) == (1 + sympy.sqrt(2)) / 2
    assert uniform([0, 2]).variance(sympy.sqrt) == F(1, 2)
    assert die.map(lambda x: (x, -x)).covariance() == F(-35, 12)
    assert (bernoulli(p).variance(), uniform([p, 1]).mean(), binomial(2)(p).cdf(1)) == (
        p - p * p,
        (p + 1) / 2,
        1 - p * p,
    )
    assert tensor(die, dirac(0), dirac("x")).marginal(-1, 1) == dirac(("x", 0))
    assert bernoulli(p).total_variation(bernoulli(p + F(1, 4))) == F(1, 4)


@pytest.mark.parametrize(
    "support",
    [
        range(4),
        [-7, 3, 8],
        [0, 1, 10**9],
        [F(1, 2), F(1, 3), 2],
        [0, F(1, 7), 10**9],
        ["a", "bc"],
        [(1,), (2, 3)],
        range(0, 90, 3),
    ],
)
@given(data=st.data(), n=st.integers(1, 4))
def test_sums(support, data, n):
    a = data.draw(laws(support))
    total = a
    for _ in range(n - 1):
        total = brute.push(total, lambda x: brute.image(a, lambda y: x + y))
    assert Dist(a).iid_sum(n).to_dict() == total
    assert Dist(total).convolve(Dist(a)).to_dict() == brute.push(
        total, lambda x: brute.image(a, lambda y: x + y)
    )


def test_sums_stay_exact():
    assert uniform([0.1]).convolve(uniform([0.2])) == dirac(F(3, 10))
    assert uniform([np.int64(2**62), 1]).iid_sum(4)[2**64] == F(1, 16)
    assert (die.iid_sum(0), uniform([Multiset("1|a>"), Multiset()]).iid_sum(0)) == (
        dirac(0),
        dirac(Multiset()),
    )
    assert uniform("ab").map(Multiset.of).iid_sum(3) == multinomial(3)(uniform("ab"))


def test_information():
    a, b = Dist("1/3|0> + 2/3|1>"), Dist("1/4|0> + 1/4|1> + 1/2|2>")
    third = sympy.Rational(1, 3)
    assert str(a.entropy(digits=40)) == str((sympy.log(3) - 2 * third * sympy.log(2)).evalf(40))
    assert str(a.kl_divergence(b, digits=30)) == str(
        (third * sympy.log(4 * third) + 2 * third * sympy.log(8 * third)).evalf(30)
    )
    assert (b.entropy(base=2), dirac(0).entropy(), a.kl_divergence(a), b.kl_divergence(a)) == (
        1.5,
        0,
        0,
        math.inf,
    )
    near = bernoulli(F(1, 2) + F(1, 10**60))
    assert float(near.kl_divergence(bernoulli("1/2"))) == pytest.approx(2e-120, rel=1e-14, abs=0)
    assert ((a @ b).mutual_information(), (copy >> b).mutual_information(base=2)) == (0, 1.5)
    assert float(bernoulli(p).entropy(base=2).subs("p", third)) == pytest.approx(float(a.entropy(base=2)))
    assert float(bernoulli(p).kl_divergence(b).subs("p", 2 * third)) == pytest.approx(
        float(a.kl_divergence(b))
    )


@pytest.mark.parametrize(
    ("kind", "words", "call"),
    [
        (ValueError, "add up to 301/4", lambda: Dist({"a": "1/4", "b": 75})),
        (ValueError, "add up to 0", lambda: Dist({})),
        (ValueError, "0 or more", lambda: Dist.from_weights({"a": -1, "b": 3})),
        (ValueError, "not 0", lambda: Dist.from_weights({"a": 0})),
        (ValueError, "at least one", lambda: uniform([])),
        (TypeError, "use uniform", lambda: Dist([1, 2])),
        (TypeError, "hashable", lambda: die.map(lambda x: [x])),
        (TypeError, "hashable", lambda: die[[1]]),
        (ValueError, "NaN", lambda: uniform([float("nan")])),
        (ValueError, "NaN", lambda: die.map(lambda _: np.float32("nan"))),
        (TypeError, "must return a Dist", lambda: die.bind(lambda x: x)),
        (TypeError, "must be a Dist", die.flatten),
        (TypeError, "on the left", lambda: die >> identity),
        (ZeroDivisionError, "probability is 0", lambda: die.given({9})),
        (TypeError, "use {x}", lambda: die.given(4)),
        (ValueError, "from 0 to 1", lambda: die.prob(lambda x: x % 3)),
        (ValueError, "0 or more", lambda: die.given(lambda x: x - 3)),
        (ValueError, "mend the label", lambda: uniform("ab").given({"a": 1, "B": "1/2"})),
        (TypeError, "not a number", lambda: uniform("12").mean()),
        (TypeError, "compared", lambda: uniform(["a", 1]).cdf("a")),
        (TypeError, "compared", lambda: uniform([Multiset("1|a>"), Multiset("1|b>")]).median()),
        (TypeError, "symbolic", lambda: bernoulli(p).modes()),
        (TypeError, "pairs", die.disintegrate),
        (ValueError, "positions", lambda: (die @ die).marginal(2)),
        (ValueError, "which position", (die @ die).marginal),
        (TypeError, "cannot add", lambda: die.convolve(uniform("ab"))),
        (TypeError, "expected a Dist", lambda: die.kl_divergence({1: 1})),
    ],
)
def test_refusals(kind, words, call):
    refuses(kind, words, call)


def test_a_users_own_error_comes_through():
    with pytest.raises(TypeError, match="unsupported operand"):
        die.map(lambda x: operator.add(x, "a"))


def test_a_negative_inner_total_does_not_survive_its_symbols():
    _, tail = shift(Dist({0: 1 - 3 / (4 - p), 1: 1 / (4 - p), 2: 2 / (4 - p)}))
    assert (tail.modes(), tail.median(), tail.total_variation(dirac(0))) == ((1,), 1, F(2, 3))


def test_a_decimal_finds_its_fraction():
    floats, tenths = uniform([0.1, 0.2]), uniform([F(k, 10) for k in range(1, 11)])
    total = floats.convolve(floats)
    assert (total[0.3], total.prob({0.2, 0.4}), total.prob({0.3: 1}), floats[F(1, 10)]) == (F(1, 2),) * 4
    assert (uniform([F(1, 3)])[1 / 3], floats[0.1 + 0.2], floats[F(1, 7)], floats.iid_sum(1)) == (
        1,
        0,
        0,
        floats,
    )
    assert tenths.map(exact).prob(lambda x: x <= 0.3) == tenths.cdf(0.3) == F(3, 10)
    assert Channel({0: total}).dagger(dirac(0))(0.3) == Channel({F(3, 10): dirac(0)})(0.3) == dirac(0)
    assert floats.prob(range(10**12)) == 0


def test_other_libraries_numbers_become_pythons():
    assert uniform([sympy.Rational(1, 2), np.int64(1), 1]).to_dict() == {F(1, 2): F(1, 3), 1: F(2, 3)}
    assert [type(x) for x in die.map(lambda _: np.int8(1))] == [int]
    days = np.array(["2020-01-01"], dtype="datetime64[ns]")
    assert uniform(days)[days[0]] == 1
    refuses(ValueError, "NaN", uniform, [(1, (2, float("nan"))), "a"])


def test_a_closed_form_answers_alike_before_and_after_its_table():
    partitions, counts = CRP(theta=1).partitions(3), binomial(3)("1/3")
    for _ in range(2):
        for ask in (partitions.prob, partitions.given):
            refuses(ValueError, "decreasing", ask, [(1, 2), (3,)])
        assert [counts[k] for k in (np.True_, 1 + 0j, 1.0, 1j, float("inf"))] == [F(4, 9)] * 3 + [0] * 2
        assert (len(partitions), len(counts)) == (3, 4)
    assert Dist(partitions.to_pandas()) == partitions


def test_subs_reaches_everywhere():
    Point = collections.namedtuple("Point", "x y")
    assert dirac((Point(p, 1), frozenset([p]))).subs(p=2).support() == ((Point(2, 1), frozenset([2])),)
    assert Channel({p: dirac(p)}).subs(p=1) == Channel({1: dirac(1)})
    assert (Multiset.of([p, 1]).subs(p=1), Predicate({0: p}).subs(p=1)(0)) == (Multiset({1: 2}), 1)
    assert PolyaUrn({p: 1}).subs(p=2) == PolyaUrn({2: 1})
    refuses(ValueError, "two labels", Channel({p: die, 1: die}).subs, p=1)


def test_an_entropy_meets_a_rational():
    entropy, third = bernoulli("1/3").entropy(), Rational(1, 3)
    assert third < entropy < 2 * third
    assert float(third * entropy) == float(entropy * third) == pytest.approx(float(entropy) / 3)
    assert float(third - entropy) == pytest.approx(1 / 3 - float(entropy))


def test_a_functions_long_values_count_against_the_limit():
    with limits(bytes=100_000):
        refuses(OverflowError, "limit", uniform(range(2000)).expect, lambda k: Rational(1, 2) ** k)
