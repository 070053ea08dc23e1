"""Step-by-step models on plain fractions, which share no code with coalg; and strategies for them."""

from collections import Counter
from fractions import Fraction as F

import pytest
from hypothesis import strategies as st

from coalg import CoalgError

unit = st.fractions(0, 1, max_denominator=12)
inside = unit.filter(lambda r: 0 < r < 1)
positive = st.fractions(F(1, 9), 5, max_denominator=9)
discount = unit.filter(lambda r: r < 1)
restaurants = st.one_of(
    st.builds(lambda a, y: (a, y - a), discount, positive),
    st.builds(lambda a: (a, F(0)), inside),
    st.builds(lambda a, m: (-a, m * a), positive, st.integers(1, 4)),
)
rows = st.tuples(discount, st.just(F(0)) | positive).filter(any)


def normal(weights):
    total = sum(weights.values())
    return {x: F(w) / total for x, w in weights.items() if w}


def laws(outcomes=range(5)):
    return st.dictionaries(st.sampled_from(list(outcomes)), st.integers(1, 30), min_size=1).map(normal)


def collect(pairs):
    table = {}
    for x, p in pairs:
        table[x] = table.get(x, 0) + p
    return {x: p for x, p in table.items() if p}


def push(law, step):
    return collect((y, p * q) for x, p in law.items() for y, q in step(x).items())


def image(law, f):
    return collect((f(x), p) for x, p in law.items())


def iterate(start, step, n):
    law = {start: F(1)}
    for _ in range(n):
        law = push(law, step)
    return law


def draws(urn, n, change):
    """Sequences of n draws, where a drawn colour's amount changes by `change`."""

    def step(seen):
        return normal({(*seen, x): w + change * seen.count(x) for x, w in urn.items()})

    return iterate((), step, n)


def seatings(alpha, theta, n, start=()):
    """The table of each customer, with n more seated after `start`."""

    def step(seen):
        sizes = Counter(seen)
        weights = {(*seen, t): m - alpha for t, m in sizes.items()}
        return normal({**weights, (*seen, len(sizes)): theta + len(sizes) * alpha if seen else 1})

    return iterate(start, step, n)


def seat_in_row(alpha, theta, row):
    moves = [((1, *row), theta if row else 1)]
    for i, m in enumerate(row):
        moves += [((*row[:i], m + 1, *row[i + 1 :]), m - alpha), ((*row[: i + 1], 1, *row[i + 1 :]), alpha)]
    return normal(collect(moves))


def partition(labels):
    return tuple(sorted(Counter(labels).values(), reverse=True))


def refuses(kind, words, call, *arguments, **named):
    """The call raises a CoalgError of this built-in kind, whose message has these words."""
    with pytest.raises(kind) as caught:
        call(*arguments, **named)
    assert isinstance(caught.value, CoalgError)
    assert words in str(caught.value)
