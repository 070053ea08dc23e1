"""The definitions run on unknown sizes and lengths. Each law is proved, and a near miss of it is not."""

import inspect

import pytest

from coalg import *
from coalg.laws import *

U, P = probabilities(), positives()


def first_colour(r, k, s, j):
    whole = multinomial(total(k) + j)(stick_break((s,) + r))[Multiset.from_counts((j,) + k)]  # noqa: RUF005
    return whole, binomial(total(k) + j)(s)[j] * multinomial(total(k))(stick_break(r))[
        Multiset.from_counts(k)
    ]


def joining(crp, j, others):
    before, after = (crp.eppf((m,) + others) for m in (j + 1, j + 2))  # noqa: RUF005
    return crp.seat((j + 1,) + others)[0], after / before  # noqa: RUF005


def broken_betas(a, b, c, i, j):
    breaks = Independent(Dirichlet([a, b, c]).betas())
    return breaks.expect(lambda r: stick_break(r)[1] ** i * stick_break(r)[2] ** j), Dirichlet(
        [a, b, c]
    ).moment([0, i, j])


LAWS = {
    "a stick's first colour": (
        first_colour,
        {"r": lists(U), "k": lambda r: tuples(sizes(), length(r) + 1), "s": U},
    ),
    "the seating rule": (joining, {"crp": restaurants(), "others": lists(sizes(1))}),
    "Dirichlet by Betas": (broken_betas, {"a": P, "b": P, "c": P, "i": sizes()}),
    "Beta's moments": (
        lambda a, b, i, j: (Beta(a, b).expect(lambda r: r**i * (1 - r) ** j), Beta(a, b).moment(i, j)),
        {"a": P, "b": P, "i": sizes()},
    ),
    "a mixture of binomials": (
        lambda a, b, i, j: (
            (binomial(i + j) >> Beta(a, b))[i],
            polya(i + j)({0: a, 1: b})[Multiset({0: i, 1: j})],
        ),
        {"a": P, "b": P, "i": sizes()},
    ),
    "waiting": (
        lambda n, p, j: (negative_binomial(n, p)[j], p * binomial(n + j - 1)(p)[n - 1]),
        {"n": sizes(1), "p": U},
    ),
    "the last table": (
        lambda row, j: (total(up_to(j + 1, start=1), lambda m: row.last_table(j + 1, m)), 1),
        {"row": ordered_restaurants()},
    ),
}


def verdict(name, error):
    sides, domains = LAWS[name]

    def body(**arguments):
        left, right = sides(**arguments)
        return Equal(left, right + error(arguments["j"]))

    body.__signature__ = inspect.signature(sides)
    return law(j=sizes(), **domains)(body).check(examples=2)


@pytest.mark.parametrize("name", LAWS)
def test_it_is_proved_for_all_sizes(name):
    found = verdict(name, lambda j: 0)
    assert (found.status, found.scope) == ("proved", "all sizes")


@pytest.mark.parametrize("name", ["Beta's moments", "a mixture of binomials", "waiting"])
def test_an_error_at_one_size_is_found(name):
    assert verdict(name, lambda j: int(j == 3)).status == "refuted"


def test_only_powers_of_the_coordinates_are_integrated():
    true = law(k=sizes())(
        lambda k: Equal(Beta(1, 1).expect(lambda r: (1 + r) ** k) * (k + 1), 2 ** (k + 1) - 1)
    )
    assert true.check(examples=3).status == "tested"


def test_channels_of_unknown_size_may_be_one():
    assert law(n=sizes())(lambda n: Equal(len({binomial(n), binomial(977)}), 2)).check().status != "proved"
