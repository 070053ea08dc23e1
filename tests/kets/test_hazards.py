"""Ways in which ordinary use could get a wrong answer with no error."""

import math
import operator
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction as F

import brute
import pytest
from brute import refuses

from coalg import *

coin = uniform([0, 1])


def stops(x):
    """A user's function with a `next` that finds nothing at one outcome."""
    return next(iter([1] if x != 1 else []))


def row(x):
    return dirac(stops(x))


def lazy():
    return Dist.from_formula(stops, range(2), check=False)


STOPPING = {
    **{
        name: lambda name=name: getattr(coin, name)(stops)
        for name in ["map", "prob", "given", "expect", "variance"]
    },
    "moment": lambda: coin.moment(2, stops),
    "covariance": lambda: coin.covariance(stops, stops),
    "bind": lambda: coin.bind(row),
    "push": lambda: Channel(row) >> coin,
    "domain": lambda: Channel(row, [0, 1, 2]),
    "compose": lambda: Channel(row) * Channel({0: coin}),
    "joint": lambda: Channel(row).joint(coin),
    "dagger": lambda: Channel(row).dagger(coin)(1),
    "pull back": lambda: (Channel({0: coin}) << stops)(0),
    "pull back a function": lambda: coin.prob(Channel(row) << {1}),
    "predicate": lambda: Predicate(stops, [0, 1]).to_dict(),
    "compare predicates": lambda: Predicate(stops, [0, 1]) == Predicate({0: 1, 1: 0}),
    "compare channels": lambda: Channel(row) == Channel({0: dirac(1), 1: dirac(0)}),
    "multiset": lambda: Multiset.of([0, 1]).map(stops),
    "formula": lambda: Dist.from_formula(stops, range(2)),
    "lazy formula": lambda: list(map(len, [lazy()])),
    "lazy lookup": lambda: list(map(lazy().__getitem__, [0, 1])),
    "total": lambda: total([0, 1], stops),
    "tabulate": lambda: tabulate(2, stops),
}


@pytest.mark.parametrize("call", STOPPING.values(), ids=STOPPING)
def test_a_stop_iteration_in_a_users_function_ends_nothing_early(call):
    with pytest.raises((StopIteration, RuntimeError)):
        call()


def test_a_decimal_is_one_outcome_however_it_is_typed():
    typed, tenths = uniform([0.1, 0.2]), Dist("1/2|1/10> + 1/2|1/5>")
    assert (typed, hash(typed), typed.total_variation(tenths)) == (tenths, hash(tenths), 0)
    assert (tenths @ tenths)[0.1, 0.2] == (typed @ typed)[F(1, 10), 0.3 - 0.1] == F(1, 4)
    assert typed.iid_sum(2).prob(lambda total: total == 0.3) == F(1, 2)
    assert typed.kl_divergence(tenths) == 0
    for wrap in (
        lambda x: x,
        lambda x: (1, (x,)),
        lambda x: frozenset([x]),
        lambda x: Multiset.of([x]),
        dirac,
    ):
        spellings = [wrap(x) for x in (0.3, 0.1 + 0.2, F(3, 10), Rational(3, 10))]
        assert len(uniform(spellings)) == len(uniform(range(4)).bind(lambda i, s=spellings: dirac(s[i]))) == 1
        assert Multiset.of(spellings[:1]) + Multiset.of(spellings[2:]) == Multiset({spellings[1]: 3})
        assert all(dirac(x)[y] == dirac(x).prob({y}) == 1 for x in spellings for y in spellings)
        assert all(Channel({x: coin})(y) == coin for x in spellings for y in spellings)
    assert len(uniform([1.7e15, 1.7e15 + 1])) == 2


def test_equal_laws_have_equal_moments():
    near = [1.0000000001234567, 1.0000000001234589]
    written = [F(repr(x)) for x in near]
    assert uniform(near) == uniform(written)
    assert uniform(near).variance() == ((written[1] - written[0]) / 2) ** 2


def test_a_function_of_decimals_has_a_decimal_mean():
    d = Dist("1/2|0> + 1/4|1> + 1/4|2>")
    mean = d.expect(lambda k: math.log(k + 2))
    assert (type(mean), f"{mean:.12f}") == (Real, f"{math.log(48) / 4:.12f}")
    assert d.expect(lambda k: k / 10) == F(3, 40)


def test_a_list_is_an_event_and_no_observable():
    d = Dist("1/2|0> + 1/4|1> + 1/4|2>")
    assert d.prob([0, 2]) == F(3, 4)
    for ask in (d.expect, d.variance, lambda f: d.moment(2, f), lambda f: d.covariance(f, f)):
        refuses(TypeError, "by position", ask, [10, 20, 30])


def test_a_key_of_the_wrong_form_is_no_zero():
    three_tables = CRP(theta=1).partitions(6).given(lambda sizes: len(sizes) == 3)
    assert three_tables[3, 2, 1] == F(120, 225)
    refuses(ValueError, "decreasing", three_tables.__getitem__, (1, 2, 3))
    refuses(ValueError, "decreasing", three_tables.prob, {(1, 2, 3)})
    refuses(TypeError, "Multiset", multinomial(2)(coin).given(bool).__getitem__, "2|0>")


def test_a_misspelt_label_is_caught_in_any_combination():
    good, bad = Predicate({"a": 1, "b": "1/2"}), Predicate({"a": 1, "B": "1/2"})
    letters = uniform("ab")
    assert (letters @ letters).prob(good @ good) == F(9, 16)
    for p in (good @ bad, bad @ good, {"a": 1, "B": 0} @ good, ~(good @ bad), (good @ good) & (good @ ~bad)):
        for ask in ((letters @ letters).prob, (letters @ letters).given, (letters @ letters).expect):
            refuses(ValueError, "mend the label", ask, p)
        refuses(ValueError, "mend the label", operator.lshift, Channel({0: letters @ letters}), p)


def test_equality_of_predicates_is_right_or_raises():
    on_x = Predicate({"x": 1})
    assert on_x == Predicate({"x": 1, "y": 0}) == Predicate({"x"}) == ~~on_x == on_x & (lambda _: 1)
    assert len({on_x, Predicate({"x"}), ~on_x}) == 2
    assert ~Predicate({"x": 0}) != on_x != Predicate({"x", "y"})
    assert Predicate({"x": 0}) != Predicate({"y"}) != Predicate(lambda _: 0)
    assert Predicate(lambda _: 1, "x") == on_x
    assert Predicate(lambda _: 1, "x") != Predicate(lambda _: 1, "xy")
    for p in (on_x, ~Predicate({"x": 0}) & (lambda _: 1), Predicate(lambda _: True)):
        refuses(ArithmeticError, "give it a domain", operator.eq, p, Predicate(lambda _: 1))


def test_equality_of_channels_is_right_or_raises():
    fixed, noisy = Channel({"a": dirac(0), "b": dirac(1)}), Channel({"a": coin, "b": dirac(1)})
    assert copy * fixed == (fixed @ fixed) * copy
    assert copy * noisy != (noisy @ noisy) * copy
    assert identity != copy != binomial(2) != binomial(3) != multinomial(3)
    for left, right in [(polya(1), hypergeometric(1)), (Channel(lambda x: dirac(x)), identity)]:
        refuses(ArithmeticError, "cannot be compared", operator.eq, left, right)


def test_pulling_back_again_and_again_reads_each_row_once_a_step():
    calls = []

    def step(k):
        calls.append(k)
        return uniform([k, (k + 1) % 5, (k + 2) % 5])

    p, state = Predicate({0}), {3: F(1)}
    for _ in range(400):
        p = Channel(step) << p
        state = brute.push(state, lambda k: dict.fromkeys([k, (k + 1) % 5, (k + 2) % 5], F(1, 3)))
    assert p(3) == state[0]
    assert len(calls) <= 400 * 5
    assert (multinomial(1) << (lambda draw: draw["a"]))({"a": "1/3", "b": "2/3"}) == F(1, 3)


def test_a_mixture_in_many_batches(monkeypatch):
    monkeypatch.setattr("coalg.kets.tables._BATCH", 1)
    rows = {n: brute.normal({k: k % 3 + 1 for k in range(n, 2 * n + 300)}) for n in range(20)}
    prior = brute.normal({n: n + 1 for n in rows})
    assert Dist(prior).bind(lambda n: Dist(rows[n])).to_dict() == brute.push(prior, rows.get)


def test_a_wide_mixture_is_refused_before_most_of_its_rows_are_made():
    wide, made = uniform(range(10_000)), []
    refuses(OverflowError, "limit", wide.bind, lambda x: made.append(x) or wide)
    assert len(made) < 50


def test_shared_values_agree_across_threads(busy_threads):
    def answers(law, p, chain):
        return law[7], law[7.0], len(law), hash(law), str(law), p(3), chain >> law

    def shared():
        turn = Channel({k: uniform([k, (k + 1) % 41]) for k in range(41)})
        walk = Channel(lambda k: uniform([k - 1, k + 1]))
        return binomial(40)("1/3"), walk << (walk << (walk << {0})), turn

    expected = answers(*shared())
    with ThreadPoolExecutor(4) as pool:
        for _ in range(20):
            values = shared()
            assert list(pool.map(lambda _, v=values: answers(*v), range(4))) == [expected] * 4


def test_an_event_may_compare_with_a_root():
    def small(k):
        return k < exact(2) ** 0.5

    die = uniform(range(5))
    assert die.prob(small) == die.expect(small) == die.map(small).mean() == exact("2/5")
    assert (die.given(small), total(range(5), small)) == (uniform([0, 1]), 2)
    assert str(die.map(small)) == "3/5|False> + 2/5|True>"
