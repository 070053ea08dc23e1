import functools
import operator
import pickle
import random
from fractions import Fraction as F

import brute
import pytest
from brute import laws, refuses
from hypothesis import given
from hypothesis import strategies as st

from coalg import *
from coalg.defining import constant_channel

tables = st.fixed_dictionaries({x: laws(range(3)) for x in range(3)})
screen = Channel({"ill": "4/5|pos> + 1/5|neg>", "well": "1/10|pos> + 9/10|neg>"})


@pytest.mark.parametrize(
    "make", [Channel, lambda rows: Channel(lambda x: Dist(rows[x]))], ids=["table", "function"]
)
@given(f=tables, g=tables, prior=laws(range(3)), soft=st.lists(brute.unit, min_size=3, max_size=3))
def test_operations_are_those_on_plain_fractions(make, f, g, prior, soft):
    c, d, omega = make(f), make(g), Dist(prior)
    pushed = brute.push(prior, f.get)
    assert (c >> omega).to_dict() == pushed
    assert (d * c >> omega).to_dict() == brute.push(pushed, g.get)
    assert (c @ d)((0, 1)).to_dict() == {(x, y): f[0][x] * g[1][y] for x in f[0] for y in g[1]}
    assert (c << soft.__getitem__)(2) == sum(w * soft[y] for y, w in f[2].items())
    assert c.joint(omega).to_dict() == {(x, y): prior[x] * w for x in prior for y, w in f[x].items()}
    inverse = c.dagger(omega)
    assert inverse.domain == tuple(sorted(pushed))
    for y in pushed:
        assert inverse(y).to_dict() == brute.normal({x: w * f[x].get(y, 0) for x, w in prior.items()})


@pytest.mark.parametrize("width", [1, 40])
def test_large_pushes(width):
    rng = random.Random(width)
    rows = {x: brute.normal({y: rng.randint(1, 50) for y in rng.sample(range(60), width)}) for x in range(60)}
    channel, plain = Channel(rows), brute.normal({x: x % 7 for x in range(60)})
    state = Dist(plain)
    for _ in range(3):
        state, plain = channel >> state, brute.push(plain, rows.get)
    assert state.to_dict() == plain
    assert pickle.loads(pickle.dumps(channel)) == channel


def test_an_impossible_observation_harms_no_other():
    inverse = Channel({0: dirac("a"), 1: dirac("b")}).dagger(dirac(0))
    assert inverse("a") == dirac(0)
    refuses(ZeroDivisionError, "'b' has probability 0", inverse, "b")


def test_channels_are_values():
    same = Channel(screen, ["well", "ill"])
    assert (same, hash(same)) == (screen, hash(screen))
    assert screen != Channel(screen, ["ill"]) != identity
    assert len({binomial(2), binomial(2), binomial(3), flrn * multinomial(2), flrn * multinomial(2)}) == 3
    for channel in (binomial(2), swap * copy, screen @ screen, screen.dagger(uniform(["ill", "well"]))):
        assert pickle.loads(pickle.dumps(channel)) == channel
    assert repr(screen) == str(screen) == "ill -> 1/5|neg> + 4/5|pos>\nwell -> 9/10|neg> + 1/10|pos>"
    assert repr(flrn * multinomial(2)) == "flrn * multinomial(2)"
    assert "more" in repr(Channel(dirac, range(99)))


def test_functions_and_structure():
    assert (dirac * screen, (lambda x: dirac(-x)) >> dirac(1)) == (screen, dirac(-1))
    assert Channel.deterministic(len) * screen >> "1|ill>" == dirac(3)
    assert (copy(1), discard(1), swap((1, 2)), identity(1)) == (
        dirac((1, 1)),
        dirac(()),
        dirac((2, 1)),
        dirac(1),
    )
    p = symbols("p")
    assert Channel({0: bernoulli(p)}).subs(p=1)(0) == Channel(lambda _: bernoulli(p)).subs(p=1)(0) == dirac(1)


def test_predicates():
    pulled = screen << {"pos": 1}
    assert pulled.to_dict() == {"ill": F(4, 5), "well": F(1, 10)}
    assert repr(~pulled & {"ill"}) == "Predicate({'ill': 1/5, 'well': 0})"
    assert (pulled @ {3})["ill", 3] == F(4, 5)
    refuses(ValueError, "no listed domain", Predicate(bool).to_dict)


def test_refusals():
    refuses(TypeError, "d * c", operator.rshift, screen, screen)
    refuses(TypeError, "channel >> dist", operator.mul, screen, dirac(0))
    refuses(TypeError, "flrn", operator.rshift, screen, Multiset("1|ill>"))
    refuses(TypeError, "power", operator.pow, screen, 2)
    refuses(ValueError, "no row for 'sick'", operator.rshift, screen, dirac("sick"))
    refuses(ValueError, "mend the label", operator.lshift, screen, {"Pos": 1, "neg": 0})
    refuses(TypeError, "hashable", screen, [])
    refuses(TypeError, "row at 0", Channel, {0: 1})
    refuses(TypeError, "must return a Dist", Channel(abs), 1)
    refuses(ValueError, "at least one row", Channel, {})
    refuses(ValueError, "no finite domain", MarkovChain, dirac)


def test_predicates_are_values():
    event = {1}
    frozen = Predicate(event)
    event.add(2)
    assert frozen(2) == 0
    for p in (
        frozen,
        Predicate({"a": "1/2"}),
        screen << {"pos"},
        ~(binomial(2) << {0: 1}),
        frozen @ range(3),
    ):
        assert {p} == {pickle.loads(pickle.dumps(p))}
    assert Predicate({"a": 1}) != Predicate({"a": 0}) != frozen
    assert (binomial(2) << {0: 1})(1) == 0


def test_a_misspelling_is_caught_on_every_route():
    prior = uniform(["ill", "well"])
    refuses(ValueError, "mend the label", prior.given, Channel(lambda x: screen(x)) << {"poss": 1, "neg": 0})
    refuses(ValueError, "mend the label", prior.prob, ~Predicate({"il": 1, "well": 0}))
    refuses(ValueError, "mend the label", dirac(1).prob, {"1": 1})


def test_long_compositions_do_not_nest():
    step = total = Channel(lambda k: dirac(k + 1))
    p = q = Predicate({0})
    for _ in range(2000):
        total, p, q = step * total, p & {0}, ~q
    assert total(0) == dirac(2001)
    assert (p(0), p(1)) == (1, 0)
    refuses(OverflowError, "too many", q, 0)
    refuses(OverflowError, "too many", functools.reduce, operator.matmul, [identity] * 2000)


@constant_channel
def step_up(k):
    return dirac(k + 1)


def test_a_users_constant_channel_is_not_taken_for_another_of_its_name():
    assert pickle.loads(pickle.dumps(step_up))(1) == dirac(2)

    def made(shift):
        @constant_channel
        def copy(k):
            return dirac(k + shift)

        return copy

    for other in made(2), copy:
        with pytest.raises(UndecidedError):
            _ = made(1) == other
