import operator
import pickle
from collections import Counter

from brute import refuses
from hypothesis import given
from hypothesis import strategies as st

from coalg import *

words = st.text("abcdefghijkl", max_size=30)


@given(words, words)
def test_the_algebra_is_that_of_counters(s, t):
    (a, b), (c, d) = (Multiset.of(s), Multiset.of(t)), (Counter(s), Counter(t))
    for op in (operator.add, operator.and_, operator.or_):
        assert op(a, b).to_dict() == op(c, d)
    for op in (operator.le, operator.lt, operator.ge, operator.gt, operator.eq):
        assert op(a, b) == op(c, d)
    assert a + b - b == a == Multiset(c) == Multiset.of(s[::-1]) == pickle.loads(pickle.dumps(a))
    assert hash(a) == hash(Multiset.of(s[::-1]))
    assert 2 * a == a * 2 == sum([a, a]) == Multiset.of(s + s)
    assert (a.size, len(a), a.elements(), a["a"], "b" in a) == (
        len(s),
        len(c),
        tuple(sorted(s)),
        c["a"],
        "b" in s,
    )
    assert a @ b == Multiset.of([(x, y) for x in s for y in t])
    assert a.map(lambda x: x < "c") == Multiset.of([x < "c" for x in s])


def test_draws_hash_apart():
    draws = multinomial(12)(uniform(range(5)))
    assert len({hash(draw) for draw in draws}) == len(draws)
    assert all(hash(draw) == hash(Multiset(draw.to_dict())) for draw in draws)


def test_refusals():
    urn = Multiset("2|a>")
    refuses(ValueError, "does not hold", operator.sub, urn, Multiset("1|b>"))
    refuses(ValueError, "whole number", Multiset, {"a": 0.5})
    refuses(TypeError, "Multiset.of", Multiset, ["a"])
    refuses(TypeError, "mapping of counts", Multiset.of, {"a": 2})
    refuses(TypeError, "hashable", Multiset.of, [[1]])
    refuses(TypeError, "hashable", urn.__getitem__, [])
    refuses(TypeError, "another Multiset", operator.add, 1, urn)
