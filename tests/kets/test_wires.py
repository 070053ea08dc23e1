"""Channels that know their domains and wires."""

import pickle
import random
from itertools import product

import pytest

from coalg import *

c = Channel({0: "1/2|a> + 1/2|b>", 1: "1/5|a> + 4/5|b>"})
d = Channel({"a": "1/3|0> + 2/3|1>", "b": "1|1>"})
sparse = Channel({(0, 0): "1|x>", (0, 1): "1|y>", (2, 2): "1|z>", (1, 2): "1|x>"})


def test_structural_channels_take_their_domains_from_their_neighbours():
    assert (c * identity).domain == ((c @ c) * copy).domain == ((identity @ c) * copy).domain == (0, 1)
    assert ((c @ d) * swap).domain == tuple(product("ab", (0, 1)))
    assert (sparse * copy).domain == (0, 2)
    assert (sparse * (identity @ identity)).domain == sparse.domain
    assert (sparse * swap).domain == ((0, 0), (1, 0), (2, 1), (2, 2))
    assert tensor(sparse.with_wires(2, 1), c).domain == tuple((*x, y) for x in sparse.domain for y in (0, 1))
    assert (c @ identity).domain is (c * Channel(bernoulli)).domain is None
    for misfit in (lambda: (c @ d) * copy, lambda: c * swap, lambda: tupling(c, d)):
        with pytest.raises(InvalidValueError, match="do not fit"):
            misfit()


def test_equality_is_right_or_raises():
    assert swap * swap == identity != swap
    assert hash(swap * copy) == hash(copy)
    assert swap * (c @ identity) == (identity @ c) * swap
    assert c @ identity != Channel({0: c(1), 1: c(0)}) @ identity
    assert tensor(identity, discard) != tensor(discard, identity)
    assert (copy @ identity) * copy != (identity @ copy) * copy
    for left, right in [
        (tensor(Channel(dirac), identity), tensor(identity, identity)),
        (tensor(flrn, identity), tensor(flrn * identity, identity)),
        (c @ identity, d @ identity),
        (tensor(copy, flrn), tensor(copy.with_wires(1, 1), flrn)),
    ]:
        with pytest.raises(UndecidedError):
            _ = left == right


def random_diagram(rng, width, depth):
    """A composite of layers of boxes, and each layer's boxes as plain functions from wires to rows."""
    flip = Channel({0: bernoulli("1/3"), 1: bernoulli("3/4")})
    boxes = [
        (identity, 1, lambda x: {(x,): 1}),
        (copy, 1, lambda x: {(x, x): 1}),
        (discard, 1, lambda x: {(): 1}),
        (flip, 1, lambda x: {(y,): p for y, p in flip(x).items()}),
        (swap, 2, lambda x, y: {(y, x): 1}),
    ]
    composite, layers = None, []
    for _ in range(depth):
        layer = []
        while (used := sum(n for _, n, _ in layer)) < width:
            layer.append(rng.choice([box for box in boxes if used + box[1] <= width]))
        if not layer:
            break
        stage = tensor(*[box for box, _, _ in layer])
        composite, width = stage if composite is None else stage * composite, stage.wires.outputs
        layers.append(layer)
    return composite, layers


def run(layers, wires):
    state = {wires: 1}
    for layer in layers:
        after = {}
        for values, p in state.items():
            rest = iter(values)
            for parts in product(*[f(*[next(rest) for _ in range(n)]).items() for _, n, f in layer]):
                key = sum((y for y, _ in parts), ())
                after[key] = after.get(key, 0) + p * product_of([q for _, q in parts])
        state = after
    return Dist({x[0] if len(x) == 1 else x: p for x, p in state.items()})


def test_random_string_diagrams_against_their_wires_one_by_one():
    rng, equal = random.Random(0), 0
    for _ in range(300):
        (left, mine), (right, theirs) = (random_diagram(rng, 2, rng.randint(1, 3)) for _ in range(2))
        inputs = list(product((0, 1), repeat=2))
        assert all(left(x) == run(mine, x) for x in inputs)
        assert (left == right) == all(run(mine, x) == run(theirs, x) for x in inputs)
        equal += left == right
        back = pickle.loads(pickle.dumps(left))
        assert (back, back.wires) == (left, left.wires)
    assert 5 < equal < 100


@pytest.mark.parametrize(
    "text",
    [
        "swap * (identity @ flrn)",
        "(swap * copy) @ flrn",
        "(copy @ identity) * copy",
        "identity @ (copy @ flrn)",
        "(identity @ copy) @ flrn",
        "swap * swap * copy",
        "tensor(copy * flrn, identity) * tupling(flrn, identity)",
        "(copy * flrn).with_wires(1, 1)",
    ],
)
def test_a_composite_prints_as_it_was_written(text):
    assert repr(eval(text)) == text


def test_wires_outlast_tables_symbols_and_pickles():
    both = copy * Channel({0: bernoulli(symbols("p"))})
    for channel in (both.subs(p=1), pickle.loads(pickle.dumps(both)).subs(p=1), identity * both.subs(p=1)):
        assert tensor(channel, identity)((0, "z")) == dirac((1, 1, "z"))
    assert tensor(Channel(copy, [1]), identity)((1, "z")) == dirac((1, 1, "z"))
    assert tensor(Channel({0: dirac((1, 1))}), identity)((0, "z")) == dirac(((1, 1), "z"))
    assert tensor(bernoulli(1), c)(1) == dirac(1) @ c(1)
    with pytest.raises(InvalidTypeError, match="flat tuples of 3"):
        tensor(c, c, c)(((0, 1), 1))


def test_predicates_side_by_side():
    p, q = Predicate({"a": "1/2", "b": "1/3"}), Predicate({0: "1/5"})
    omega, rho = uniform("abc"), bernoulli("1/4")
    p_all = Predicate({"a": "1/2", "b": "1/3", "c": 0})
    assert tensor(omega, rho, omega).prob(tensor(p, q, {"c"})) == exact("5/18") * exact("3/20") / 3
    assert tensor(p, q) == p @ q == p_all @ q == Predicate({("a", 0): "1/10", ("b", 0): "1/15"})
    assert pickle.loads(pickle.dumps(tensor(p, q, p)))(("a", 0, "b")) == exact("1/30")
    assert tensor(Predicate({0: symbols("r")}), q).subs(r="1/2")((0, 0)) == exact("1/10")


def test_likelihoods_may_be_above_one():
    prior, seen = bernoulli("1/3"), {"a": 3, "b": 5}
    expected = Dist.from_weights({0: 2 * 4, 1: exact("23/5")})
    assert prior.given(c << seen) == prior.given(Channel(c.__call__) << seen) == expected
    big = pickle.loads(pickle.dumps(Predicate.likelihood(seen)))
    assert uniform("ab").given(big & big) == Dist.from_weights({"a": 9, "b": 25})
    assert uniform("ab").expect(big) == 4
    for refused in (lambda: (~big)("a"), lambda: uniform("ab").prob(big), lambda: Predicate(seen)):
        with pytest.raises(InvalidValueError, match="from 0 to 1"):
            refused()
    with pytest.raises(InvalidValueError, match="0 or more"):
        c << {"a": -1, "b": 1}
