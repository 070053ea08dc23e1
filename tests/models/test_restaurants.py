import math
from fractions import Fraction as F

import brute
import pytest
import sympy
from brute import refuses
from hypothesis import given
from hypothesis import strategies as st

from coalg import *

alpha, theta = symbols("alpha theta")
crp, row = CRP(alpha="1/2", theta=1), OrderedCRP(alpha="1/2", theta=1)


def blocks(seating):
    return tuple(tuple(i for i, t in enumerate(seating) if t == table) for table in sorted(set(seating)))


@given(brute.restaurants, st.integers(0, 6))
def test_every_law_is_that_of_seating_one_by_one(parameters, n):
    model, seatings = CRP(alpha=parameters[0], theta=parameters[1]), brute.seatings(*parameters, n)
    assert (
        {s: model.sequence_prob(s) for s in seatings}
        == seatings
        == {s: model.eppf([*brute.partition(s), 0]) for s in seatings}
    )
    for law, key in (
        (model.partitions, brute.partition),
        (model.set_partitions, blocks),
        (model.tables, lambda s: len(set(s))),
    ):
        expected = brute.image(seatings, key)
        assert {x: law(n)[x] for x in expected} == expected == law(n).to_dict()
    assert model.expected_tables(n) == sum(p * len(set(s)) for s, p in seatings.items())


@given(brute.restaurants, st.integers(0, 4), st.integers(0, 3), st.data())
def test_what_comes_next(parameters, n, more, data):
    model = CRP(alpha=parameters[0], theta=parameters[1])
    start = data.draw(st.sampled_from(sorted(brute.seatings(*parameters, n))))
    sizes = [len(block) for block in blocks(start)]
    following = brute.image(brute.seatings(*parameters, 1, start), lambda s: s[-1])
    assert model.seat(sizes).to_dict() == following
    assert model.seat([0, *sizes]) == model.seat(sizes).map(lambda i: i + 1)
    assert {i: model.chance([*sizes, 0][i], customers=n, tables=len(sizes)) for i in following} == following
    assert model.new_tables(sizes, more).to_dict() == brute.image(
        brute.seatings(*parameters, more, start), lambda s: len(set(s)) - len(sizes)
    )


@given(brute.restaurants | st.just((F(-1, 3), F(60, 3))), st.integers(38, 70), st.sampled_from([[1], [7]]))
def test_the_integer_kernel_for_tables(parameters, more, sizes):
    a, t = parameters
    law = {0: F(1)}
    for n in range(sizes[0], sizes[0] + more):
        law = brute.push(
            law, lambda k, n=n: {k: (n - (k + 1) * a) / (n + t), k + 1: (t + (k + 1) * a) / (n + t)}
        )
    assert CRP(alpha=a, theta=t).new_tables(sizes, more).to_dict() == law


@given(brute.rows, st.integers(0, 6))
def test_compositions(parameters, n):
    model = OrderedCRP(alpha=parameters[0], theta=parameters[1])
    expected = brute.iterate((), lambda sizes: brute.seat_in_row(*parameters, sizes), n)
    assert {x: model.compositions(n)[x] for x in expected} == expected == model.compositions(n).to_dict()
    assert model.arrival(max(expected)).to_dict() == brute.seat_in_row(*parameters, max(expected))


@given(brute.rows, st.integers(1, 5))
def test_reseating(parameters, n):
    def step(sizes):
        left = brute.collect(
            (tuple(filter(None, (*sizes[:i], m - 1, *sizes[i + 1 :]))), F(m, n)) for i, m in enumerate(sizes)
        )
        return brute.push(left, lambda rest: brute.seat_in_row(*parameters, rest))

    model = OrderedCRP(alpha=parameters[0], theta=parameters[1])
    ordered, plain = model.reseating(n), model.unordered.reseating(n)
    assert len(ordered.states) == 2 ** (n - 1)
    for sizes in ordered.states:
        assert ordered(sizes).to_dict() == step(sizes)
        assert plain(tuple(sorted(sizes, reverse=True))).to_dict() == brute.image(
            step(sizes), lambda s: tuple(sorted(s, reverse=True))
        )
    assert ordered.is_reversible() == (n <= 2 or parameters[0] == parameters[1])


def test_known_values():
    assert CRP(theta=1).tables(60)[7] == F(
        int(sympy.functions.combinatorial.numbers.stirling(60, 7, kind=1)), math.factorial(60)
    )
    assert CRP(theta=1).partitions(1000)[500, 250, 250] == F(1, 500 * 250**2 * 2)
    assert sorted(crp.reseating(4).eigenvalues().items()) == [(0, 2), (F(7, 16), 1), (F(3, 4), 1), (1, 1)]
    assert crp.partitions(3)[2, 2] == row.compositions(3)[2, 2] == crp.set_partitions(3)[((0,),)] == 0
    assert (row.seat([]), OrderedCRP(theta=1).alpha) == (dirac(("open", 0)), 0)
    assert CRP(alpha=-1, theta=2).sequence_prob("abcd") == 0
    assert CRP(alpha=-1, theta=1).partitions(10**5) == dirac((10**5,))
    assert len(CRP(alpha=-1, theta=2).partitions(300)) == 151


def test_symbols():
    general = CRP(alpha=alpha, theta=theta)
    assert general.sequence_prob([1, 1, 2]) == (1 - alpha) * (theta + alpha) / ((theta + 1) * (theta + 2))
    assert general.expected_tables(5).subs(alpha=0, theta=1) == F(137, 60)
    assert general.tables(45).subs(alpha="1/2", theta=1) == crp.tables(45)
    assert general.subs(alpha="1/2", theta=1) == crp
    assert (
        CRP(alpha=alpha, theta=-2 * alpha).tables(4).subs(alpha=-1)
        == CRP(alpha=-1, theta=theta).tables(4).subs(theta=2)
        == CRP(alpha=-1, theta=2).tables(4)
    )
    assert crp.seat([symbols("m")])[1] == F(3, 2) / (symbols("m") + 1)


def test_a_table_is_measured_by_its_real_size():
    two = CRP(alpha=-1, theta=2)
    for law, size in [
        (crp.partitions(8), 22),
        (crp.set_partitions(5), 52),
        (row.compositions(5), 16),
        (two.set_partitions(5), 16),
        (two.partitions(8), 5),
    ]:
        with limits(outcomes=size - 1):
            refuses(OverflowError, "limit", len, law)
        with limits(outcomes=size):
            assert len(law) == size
    assert repr(crp.partitions(500)).startswith("<CRP(alpha=1/2, theta=1).partitions(500): too large")
    assert ".set_partitions(50)" in repr(crp.set_partitions(50))
    assert ".compositions(50)" in repr(row.compositions(50))


@pytest.mark.parametrize(
    ("a", "t", "words"),
    [
        (1, 1, "alpha < 1"),
        (0, 0, "theta > -alpha"),
        ("1/2", "-1/2", "theta > -alpha"),
        ("1/2", -1, "theta > -alpha"),
        (-1, "3/2", "whole m"),
        (-1, 0, "whole m"),
        (-1, -1, "whole m"),
        (-2, 1, "whole m"),
    ],
)
def test_invalid_parameters(a, t, words):
    refuses(ValueError, words, CRP, alpha=a, theta=t)
    refuses(ValueError, "not valid", OrderedCRP, alpha=a, theta=t)


def test_refusals():
    with pytest.raises(TypeError):
        CRP("1/2", 1)
    refuses(ValueError, "theta >= 0", OrderedCRP, alpha="1/2", theta="-1/4")
    refuses(ValueError, "decreasing", crp.partitions(3).__getitem__, (1, 2))
    for key in (3, [2, 1], (3, 0), ("a",)):
        refuses(ValueError, "tuple of positive", crp.partitions(3).__getitem__, key)
    for key in (((1,), (0,)), ((1, 0),), ((1, 2),), ((0,), ()), (0, 1), (("a",),), 1):
        refuses(ValueError, "sorted tuple", crp.set_partitions(2).__getitem__, key)
    refuses(ValueError, "at most 2 tables", CRP(alpha=-1, theta=2).seat, [1, 1, 1])
    refuses(ValueError, "at most 2 tables", CRP(alpha=-1, theta=2).chance, 0, customers=3, tables=3)
    refuses(ValueError, "Dirichlet([-alpha] * 2)", CRP(alpha=-1, theta=2).sticks)
    for size, customers, tables in ((3, 2, 1), (0, 1, 2), (1, 1, 0), (0, 2, 0), (1, 2, 1), (2, 3, 3)):
        refuses(ValueError, "no restaurant", crp.chance, size, customers=customers, tables=tables)
    refuses(ValueError, "list of numbers", crp.seat, "31")
    refuses(ValueError, "no empty table", row.seat, [2, 0])
    refuses(ValueError, "empty restaurant", crp.departure, ())
    refuses(ValueError, "from 1 up", crp.reseating, 0)
    refuses(TypeError, "hashable", crp.sequence_prob, [[1]])
