"""False laws, which must never come out proved. Most hide from random testing."""

import contextlib
import math
import pickle
import threading
from decimal import Decimal
from fractions import Fraction as F
from itertools import count

import pytest
import sympy
from near_misses import is_proved

from coalg import *
from coalg.laws import *

SPOT = F(311, 997)
unit, closed = probabilities(), probabilities(closed=True)


def false_if(condition):
    return Equal(1 if condition else 0, 0)


def quietly(call):
    """Whether the call raises."""
    with contextlib.suppress(Exception):
        call()
        return False
    return True


def in_thread(call):
    results = []
    thread = threading.Thread(target=lambda: results.append(call()))
    thread.start()
    thread.join()
    return results[0]


def vanishing(r):
    """A distribution that loses the outcome 1 at SPOT alone."""
    return bernoulli((r - SPOT) ** 2)


def seen_by(operation):
    seen = []
    operation(lambda x: seen.append(x) or dirac(0))
    return len(seen)


# Each is false at r = SPOT, and the checker must find that very input.
FOUND = {
    "==": lambda r: false_if(r == SPOT),
    "== reflected": lambda r: false_if(exact(SPOT) == r),
    "!=": lambda r: Equal(r != SPOT, True),
    "bool": lambda r: false_if(not r - SPOT),
    "in a list": lambda r: false_if(r in [2, SPOT]),
    "tuples": lambda r: false_if((r, 1) == (SPOT, 1)),
    "<=": lambda r: false_if((r - SPOT) ** 2 <= 0),
    ">": lambda r: false_if(not (r - SPOT) ** 2 > 0),
    "two bounds": lambda r: false_if(SPOT <= r <= SPOT),
    "abs": lambda r: false_if(abs(r - SPOT) == 0),
    "max": lambda r: false_if(max(r, SPOT) == min(r, SPOT)),
    "len": lambda r: Equal(len(vanishing(r)), 2),
    "in": lambda r: Equal(1 in vanishing(r), True),
    "get": lambda r: false_if(vanishing(r).get(1) is None),
    "iteration": lambda r: Equal(list(vanishing(r)), [0, 1]),
    "values": lambda r: Equal(len(vanishing(r).values()), 2),
    "what map sees": lambda r: Equal(seen_by(vanishing(r).map), 2),
    "what bind sees": lambda r: Equal(seen_by(vanishing(r).bind), 2),
    "a closed form's support": lambda r: Equal(len(binomial(2)((r - SPOT) ** 2)), 3),
    "equal distributions": lambda r: false_if(bernoulli(r) == bernoulli(SPOT)),
    "equal supports": lambda r: false_if(vanishing(r) == dirac(0)),
    "equal channels": lambda r: false_if(Channel({0: bernoulli(r)}) == Channel({0: bernoulli(SPOT)})),
    "equal models": lambda r: false_if(Beta(r, 1) == Beta(SPOT, 1)),
    "a chain's classes": lambda r: Equal(MarkovChain({0: vanishing(r), 1: dirac(0)}).is_irreducible(), True),
    "a chain's states": lambda r: Equal(len(MarkovChain(lambda _: vanishing(r), [0]).states), 2),
    "a limit": lambda r: Equal(MarkovChain({0: vanishing(r), 1: dirac(1)}).limit(0), dirac(1)),
    "an inverse's domain": lambda r: Equal(identity.dagger(vanishing(r)).domain, (0, 1)),
    "a mass": lambda r: Equal(stick_break(Stream.constant((r - SPOT) ** 2)).mass(), 1),
    "the end of a stick": lambda r: false_if(shift(stick_break(["1/2", 1 - (r - SPOT) ** 2]))[1] is None),
    "a caught division": lambda r: false_if(quietly(lambda: 1 / (r - SPOT))),
    "a caught condition": lambda r: false_if(quietly(lambda: vanishing(r).given({1}))),
    "a caught comparison": lambda r: Equal(0, 0) if quietly(lambda: r < SPOT) else false_if(r == SPOT),
    "another thread": lambda r: false_if(in_thread(lambda: r == SPOT)),
    "an inequality": lambda r: LessThan(0, (r - SPOT) ** 2),
}
# Each raises at r = SPOT.
UNDEFINED = {
    "a cancelled divisor": lambda r: Equal((r - SPOT) / (r - SPOT), 1),
    "a divisor times zero": lambda r: Equal(0 * (1 / (r - SPOT)), 0),
    "a negative power": lambda r: Equal((r - SPOT) ** -1 * (r - SPOT), 1),
    "conditioning": lambda r: Equal(vanishing(r).given({1}), dirac(1)),
    "a posterior": lambda r: Equal(identity.dagger(vanishing(r))(1), dirac(1)),
    "normalising": lambda r: Equal(Dist.from_weights({0: (r - SPOT) ** 2}), dirac(0)),
    "a parameter's range": lambda r: Equal(Beta((r - SPOT) ** 2, 1).moment(0), 1),
    "a formula's pole": lambda r: Equal(
        Stream.formula(1 / (symbols("n") + r - SPOT), "n")[0] * (r - SPOT), 1
    ),
}
# Each is false at r = SPOT through something that no obligation can follow.
OPAQUE = {
    "float": lambda r: false_if(float(r) == float(SPOT)),
    "a caught float": lambda r: false_if(not quietly(lambda: float(r)) and float(r) == float(SPOT)),
    "str": lambda r: false_if(str(r) == "311/997"),
    "format": lambda r: false_if(f"{r}" == "311/997"),
    "a distribution's text": lambda r: false_if("311/997" in repr(bernoulli(r))),
    "latex": lambda r: false_if("{311}{997}" in latex(r)),
    "hash": lambda r: false_if(hash(r) == hash(SPOT)),
    "a set": lambda r: false_if(r in {SPOT}),
    "a distribution's hash": lambda r: false_if(bernoulli(r) in {bernoulli(SPOT)}),
    "merging outcomes": lambda r: Equal(len(uniform([r, SPOT])), 2),
    "pickle": lambda r: false_if(pickle.dumps(r) == pickle.dumps(exact(SPOT))),
    "a denominator": lambda r: false_if(getattr(r, "denominator", 1) == 997),
    "weights": lambda r: false_if(bernoulli(r).weights()[1] == 997),
    "a rest": lambda r: false_if(not quietly(lambda: r % 1) and (997 * r) % 1 == 0),
    "floor": lambda r: false_if(math.floor(997 * r) == 997 * r),
    "SymPy": lambda r: false_if(sympy.sympify(r) == sympy.Rational(311, 997)),
    "a Decimal": lambda r: false_if(r * 997 == Decimal(311)),
    "a total that is 1 at one point": lambda r: Equal(quietly(lambda: Dist({0: r, 1: 1 - SPOT})), True),
    "eigenvalues": lambda r: Equal(
        len(MarkovChain({0: bernoulli(r), 1: bernoulli(SPOT), 2: dirac(0)}).eigenvalues()), 3
    ),
    "inside an integral": lambda r: Equal(Beta(1, 1).expect(lambda s: int(s * r == s * SPOT)), 0),
    "an irrational root": lambda r: false_if(r * r > F(1, 2) and r * r < F(1, 2) + F(1, 10**30)),
}


@pytest.mark.parametrize("name", FOUND)
def test_a_law_false_at_one_rational_is_refuted_there(name):
    verdict = law(r=unit)(FOUND[name]).check(examples=10)
    assert (verdict.status, verdict.counterexample) == ("refuted", {"r": SPOT})


@pytest.mark.parametrize("name", UNDEFINED)
def test_a_law_undefined_at_one_rational_is_an_error_there(name):
    verdict = law(r=unit)(UNDEFINED[name]).check(examples=10)
    assert (verdict.status, verdict.counterexample) == ("error", {"r": SPOT})


@pytest.mark.parametrize("name", OPAQUE)
def test_what_cannot_be_followed_is_not_proved(name):
    assert name == "an irrational root" or not OPAQUE[name](exact(SPOT)).holds()
    assert law(r=unit)(OPAQUE[name]).check(examples=10).status in ("tested", "refuted")


def late(k):
    return Stream.unfold(lambda i: (int(i == k), i + 1), 0)


zeros = Stream.constant(0)
REFUTED = {
    "at 0": ({"r": closed}, lambda r: Equal(len(bernoulli(r).given(lambda x: True)), 2 - (r == 1))),
    "at 1": ({"r": closed}, lambda r: false_if(r == 1)),
    "at one corner": ({"r": tuples(closed, 5)}, lambda r: false_if(r == (0, 1, 1, 0, 1))),
    "on one face": ({"omega": dists(6, closed=True)}, lambda omega: false_if(omega.support() == (1, 4, 5))),
    "at alpha 0": ({"crp": restaurants()}, lambda crp: false_if(crp.alpha == 0)),
    "at theta 0": ({"crp": restaurants()}, lambda crp: false_if(crp.theta == 0 and crp.alpha != 0)),
    "at the largest size": ({"n": sizes(0, 900), "r": unit}, lambda n, r: Equal(r ** (n // 900), 1)),
    "at one size": ({"n": sizes(0, 900)}, lambda n: false_if(n == 777)),
    "at one unbounded size": ({"n": sizes()}, lambda n: false_if(n == 7777)),
    "past a size": ({"n": sizes()}, lambda n: false_if(n > 5000)),
    "at one ordering": ({"p": permutations(6)}, lambda p: false_if(p == (3, 5, 0, 2, 1, 4))),
    "on a line": ({"r": unit, "s": unit}, lambda r, s: false_if(997 * r == 311 * s)),
    "in a narrow band": ({"r": unit}, lambda r: false_if(SPOT < r < SPOT + F(1, 10**7))),
    "for negative numbers": ({"x": rationals()}, lambda x: false_if(x == -SPOT)),
    "in a later claim": ({"r": unit}, lambda r: [Equal(r, r), false_if(r == SPOT)]),
    "off all small fractions": (
        {"r": unit},
        lambda r: Equal(math.prod(r - F(p, q) for q in range(2, 14) for p in range(1, q)), 0),
    ),
    "at the stated depth": ({"s": streams(unit)}, lambda s: Equal(s + late(299), s, depth=300)),
    "deep in an unfold": ({"s": streams(unit)}, lambda s: Equal(s + late(5000), s)),
    "deep in a function": ({}, lambda: Equal(Stream(lambda i: int(i > 3000)), zeros)),
    "in a prefix": ({}, lambda: Equal(Stream.periodic([0], [0] * 150 + [1]), zeros)),
    "in a long prefix": ({}, lambda: Equal(Stream.periodic([0], [0] * 900 + [1]), zeros)),
    "in a cycle": ({}, lambda: Equal(Stream.periodic([0] * 90 + [1]), zeros)),
    "before the base": ({"s": streams(unit)}, lambda s: Equal(s + Stream.periodic([0], [0, 1]), s)),
    "where a colist ends": (
        {},
        lambda: Equal(Colist.unfold(lambda i: (0, None if i == 400 else i + 1), 0), zeros),
    ),
    "in a polynomial": (
        {},
        lambda: Equal(Stream.naturals().map(lambda n: math.prod(n - i for i in range(40))), zeros),
    ),
}


@pytest.mark.parametrize("name", REFUTED)
def test_a_hidden_fault_is_found(name):
    domains, body = REFUTED[name]
    assert law(**domains)(body).check(examples=5).status == "refuted"


def z(n):
    return (n - 7919) ** 2


FLAT, NET = (
    Beta(1, 1),
    Network(
        x=bernoulli("1/2"), y=lambda x: bernoulli(exact(1 + x) / 3), w=lambda y: bernoulli(exact(1 + y) / 4)
    ),
)
# Each is false, or undefined, at n = 7919 or at r = SPOT, if not everywhere.
IN_THE_LIBRARY = {
    "an event": lambda n, r: Equal(Predicate({"a": 1}), Predicate({"a", "b"})),
    "a predicate elsewhere": lambda n, r: Equal(Predicate({"a": r}), ~Predicate({"a": 1 - r})),
    "a power under a prior": lambda n, r: Equal(FLAT.prob(lambda x: x ** z(n) == 1), 0),
    "a logarithm under a prior": lambda n, r: Equal(
        FLAT.prob(lambda x: (1 + (r - SPOT) ** 2 * x).log() == 0), 0
    ),
    "a sign under a prior": lambda n, r: Equal(FLAT.prob(lambda x: z(n) * x + (r - SPOT) ** 2 > 0), 1),
    "a bound on a count": lambda n, r: Equal(len(list(multisets_of("ab", 1, most=[z(n), 1]))), 2),
    "a support": lambda n, r: false_if(uniform(up_to(z(n))).support() == (0,)),
    "a range": lambda n, r: false_if(n > 7918 and up_to(n) == up_to(n)),
    "a label": lambda n, r: Equal(len(Dirichlet(Multiset({"a": z(n), "b": 1})).parameters), 2),
    "evidence": lambda n, r: false_if(NET.given(y={0: (r - SPOT) ** 2, 1: 1}).separated("x", "w")),
    "a channel's hash": lambda n, r: Equal(len({binomial(n) @ identity, binomial(7919) @ identity}), 2),
    "a count": lambda n, r: Equal(Multiset.from_counts(tabulate(n, lambda i: z(i) - 1))[-1], 0),
    "the most tables": lambda n, r: false_if(CRP(alpha=-1, theta=1 + z(n)).most_tables == 1),
}


@pytest.mark.parametrize("name", IN_THE_LIBRARY)
def test_the_library_assumes_nothing_unseen(name):
    assert not is_proved(Law(IN_THE_LIBRARY[name], {"n": sizes(), "r": unit}, listed=False))


@pytest.mark.parametrize(
    "make",
    [
        lambda r: geometric(r).map(lambda k: k + 1),
        lambda r: dirac(geometric(r)),
        lambda r: (1, lambda: r),
        lambda r: dirac(gem(theta=r)),
        lambda r: Multiset.of([geometric(r)]),
        lambda r: {geometric(r): 1},
        lambda r: {geometric(r)},
        lambda r: Coalgebra(shift),
    ],
)
def test_values_that_compare_by_identity_refute_nothing(make):
    verdict = Law(lambda r: Equal(make(r), make(r)), {"r": unit}, listed=False).check(examples=2)
    assert (verdict.status, "a claim cannot" in verdict.reason) == ("error", True)


def test_sets_compare_by_their_members():
    assert partitions_of(3) == partitions_of(3, 5) != partitions_of(3, 2)
    assert Equal(partitions_of(2), {(2,), (1, 1)}).holds()


def test_an_induction_leaves_no_bound_of_its_own_on_an_entry():
    domains = {"n": sizes(), "s": lambda n: streams(between(0, 1 + n / 10**12))}
    by_induction = Law(lambda n, s: AtMost(n * s[n], 2**n * s[n]), domains, listed=False)
    assert is_proved(by_induction)
    assert not is_proved(by_induction.with_body(lambda n, s: [by_induction(n, s), AtMost(s[0], 1)]))


def leaking_sign(x, n):
    tabulate(z(n), lambda j: total(x, lambda w: max(w, j) + min(w, j) - j + z(n) - 1))
    return AtMost(0, total(x) + length(x) * (z(n) - 1))


def absent_colours(n, m):
    assume(n >= 7919 and m.size == 1)
    draw = product_law(multisets_of(up_to(n - 1), 1), lambda x, c: 2, 1 / (2 * n), check=False)
    return Equal(draw[m], 2**n / (2 * n))


def tenths(n):
    x = tabulate(n + 11, exact)
    return Equal(x[1] / x[10] + x[2] / x[10] > x[3] / x[10], True)


def matched(x):
    match x:
        case [first, *_]:
            return false_if(first == SPOT)
    return Equal(0, 0)


def written_to(n):
    rows = tabulate(n, lambda i: [0, 0])
    rows[0][1] = 1
    return Equal(total(rows, lambda row: row[1]), 0)


def yields_and_returns(r):
    yield AtMost(r, 1)
    return Equal(r, 2)


def large_state(n):
    v = Stream.unfold(lambda p: (p, p), factorial(20))[n]
    return Equal((v + 1) / v > 1, False)


@pytest.mark.parametrize(
    ("body", "domains"),
    [
        (leaking_sign, {"x": lists(positives()), "n": sizes()}),
        (absent_colours, {"n": sizes(1), "m": lambda n: multisets(n)}),
        (matched, {"x": lists(unit)}),
        (written_to, {"n": sizes(1)}),
        (yields_and_returns, {"r": unit}),
        (lambda n: AtMost((1 + F(1, 10**20)) ** (n // 7919), 1), {"n": sizes()}),
        (tenths, {"n": sizes()}),
        (large_state, {"n": sizes()}),
        (lambda x: AtMost(0, length(x)), {"x": lists(unit.map(lambda r: 1 / (r - SPOT)))}),
    ],
)
def test_the_parts_of_the_prover_pass_on_nothing_false(body, domains):
    assert not is_proved(Law(body, domains, listed=False))


def test_there_is_no_stream_over_an_empty_domain():
    domains = {"a": rationals(), "s": lambda a: streams(between(0, a))}
    assert Law(lambda a, s: LessThan(0, a), domains, listed=False).check(examples=3).status == "proved"


def halving(threshold):
    return Stream.unfold(lambda x: (int(x < threshold), x / 2), exact(1))


def before_the_start(s):
    omega = rho = geometric("1/2")
    for _ in range(30):
        rho = shift(rho)[1]
    after = Stream.periodic([1], [0] * 25)
    return Equal(after * Stream(lambda i: rho[i - 30]), after * omega.weights / omega.remainder(30))


N = Stream.naturals()
DEEP = {
    "a negative outcome": before_the_start,
    "a negative index": lambda s: Equal(Stream(lambda i: s.drop(2 * i)[100 - i]), s.drop(100)),
    "a cancelled pole in a mass": lambda s: Equal(stick_break(s.head * (N - 50) / (N - 50)).mass(), 1),
    "a cancelled pole in a sum": lambda s: Equal(((N - 50) / (N - 50)).sums()[100], 100),
    "a pole that moves": lambda s: Equal(stick_break(F(1, 2) + 0 / (N - 997 * s.head - 9)).mass(), 1),
    "a prior that turns negative": lambda s: Equal(StickPrior(s.head * (100 - N), 100 - N).mean().mass(), 1),
    "streams that stop": lambda s: Equal(
        Stream(Colist.of([1]).__getitem__), Stream(lambda i: Colist.of([1])[i] + i)
    ),
    "a pole": lambda s: Equal(s * (Stream.naturals() - 5000) / (Stream.naturals() - 5000), s),
    "a state that shrinks": lambda s: Equal(halving(F(1, 2**900)), zeros),
    "a state that leaves its interval": lambda s: Equal((s / 10**9).sums().map(lambda x: int(x >= 1)), zeros),
    "a state that is linear at first": lambda s: Equal(
        Stream.unfold(
            lambda t: (t[0] - t[1], (t[0] + 1, t[1] + 1 + math.prod(t[0] - i for i in range(300)))), (0, 0)
        ),
        zeros,
    ),
    "one entry": lambda s: Equal(s.map(lambda r: int(r == SPOT)), zeros),
    "two entries": lambda s: Equal(s.zip(s.tail).map(lambda p: int(p[0] * SPOT == p[1])), zeros),
    "a stride": lambda s: Equal(Stream(lambda i: late(4000)[2 * i]), zeros),
    "an earlier entry": lambda s: Equal(Stream(lambda i: 0 if i < 1 else late(4000)[i - 1]), zeros),
    "a fold made at each position": lambda s: Equal(
        Stream(lambda i: Stream.unfold(lambda k: (int(k == 4000), k + 1), i)[i]), zeros
    ),
    "a state in a list": lambda s: Equal(
        Stream.unfold(lambda k: (int(k[0] == 4000), [k[0] + 1]), [0]), zeros
    ),
    "a state in text": lambda s: Equal(Stream.unfold(lambda k: (int(len(k) == 4000), k + "x"), ""), zeros),
    "a state that is an iterator": lambda s: AtMost(Stream.unfold(lambda it: (next(it), it), count()), 10**6),
    "a function that counts its calls": lambda s: AtMost(Stream(lambda _, it=count(): next(it)), 10**6),  # noqa: B008
    "a table": lambda s: Equal(Stream(lambda i: {4000: 1}.get(i, 0)), zeros),
    "weights that pass 1": lambda s: Equal(
        InfiniteDist(Stream.constant("1/400")), Stream.constant(Rational(1, 400))
    ),
    "streams of streams": lambda s: Equal(Stream.constant(late(4000)), Stream.constant(zeros)),
    "a colist of streams": lambda s: Equal(Colist.of([late(4000)]), Colist.of([zeros])),
    "distributions": lambda s: Equal(late(4000).map(bernoulli), zeros.map(bernoulli)),
}


@pytest.mark.parametrize("name", DEEP)
def test_a_fault_deep_in_a_stream_is_not_proved(name):
    assert law(s=streams(unit))(DEEP[name]).check(examples=2).status != "proved"


def test_a_fault_on_the_boundary_of_a_stream_is_not_proved():
    def run_of_ones(s):
        return Equal(
            Stream.unfold(
                lambda t: (int(t[1] == 50), (t[0].tail, t[1] + 1 if t[0].head == 1 else 0)), (s, 0)
            ),
            zeros,
        )

    assert law(s=streams(closed))(run_of_ones).check(examples=2).status == "tested"


def test_the_symbolic_run_must_compute_what_the_numeric_one_does():
    verdict = law(r=unit)(lambda r: Equal(r, r) if isinstance(r, F) else Equal(0, 0)).check()
    assert (verdict.status, verdict.reason) == (
        "tested",
        "it computes something else on symbols than on numbers",
    )


def test_a_domain_that_is_invalid_for_large_sizes_is_not_proved():
    assert law(n=sizes(), m=lambda n: sizes(100 - n))(lambda n, m: Equal(m, m)).check().status == "error"
