"""What the checker proves, refutes by search, and writes down."""

import math
import pickle
import sys
from collections import Counter, deque
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from typesetting import compiled, needs_latex

from coalg import *
from coalg.laws import *
from coalg.laws.origins import Supply
from coalg.laws.points import Point

U, P, N = probabilities(), positives(), Stream.naturals()
OVER_60, ROOT = exact(2**60 + 1).log(2), exact(2) ** exact("1/2")
BITS = list(product((0, 1), repeat=3))


def check(body, **domains):
    return Law(body, domains, listed=False).check(examples=10)


def independent(t, i, j):
    return t.marginal(i, j) == t.marginal(i) @ t.marginal(j)


def decomposition(t):
    assume(t.map(lambda x: (x[0], x[1:])) == t.marginal(0) @ t.marginal(1, 2))
    return Equal(independent(t, 0, 1), True)


def mix(s, w, v):
    return bernoulli(s).map(lambda i: (w, v)[i])


def flatten_is_associative(w, v, s, t):
    tower = mix(t, mix(s, w, v), dirac(w))
    return Equal(tower.flatten().flatten(), tower.map(Dist.flatten).flatten())


def chain_rule(w, c):
    return Equal(c.joint(w).entropy(), w.entropy() + w.expect(lambda x: c(x).entropy()))


AS_STATED = {
    "numbers": (lambda: LessThan("1/2", 1), {}),
    "a bound that is reached": (lambda r: AtMost(r * (1 - r), "1/4"), {"r": U}),
    "updating": (lambda w, p: AtMost(w.prob(p), w.given(p).prob(p)), {"w": dists(4), "p": predicates(4)}),
    "data processing": (
        lambda w, v, c: AtMost((c >> w).total_variation(c >> v), w.total_variation(v)),
        {"w": dists(2), "v": dists(2), "c": channels(2, 2)},
    ),
    "a hypothesis": (decomposition, {"t": dists(BITS)}),
    "a unit law": (lambda w: Equal(dirac(w).flatten(), w), {"w": dists(3)}),
    "a tower": (flatten_is_associative, {"w": dists(2), "v": dists(2), "s": U, "t": U}),
    "entropies": (chain_rule, {"w": dists(3), "c": channels(3, 2)}),
    "text beside a whole number": (lambda r: Equal(len(bernoulli(r)), "2"), {"r": U}),
}


def even(s):
    return Stream.unfold(lambda s: (s.head, s.tail.tail), s)


def zipped(a, b):
    return Stream.unfold(lambda pair: (pair[0].head, (pair[1], pair[0].tail)), (a, b))


def fibonacci():
    return Stream.unfold(lambda t: (t[0], (t[1], t[0] + t[1])), (0, 1))


def joining(crp, m, others):
    n = m + total(others)
    return Equal(crp.eppf((m + 1,) + others), crp.eppf((m,) + others) * (m - crp.alpha) / (n + crp.theta))  # noqa: RUF005


def rotation():
    """x stays within 1 only because the point stays on a circle, which no claim about x alone says."""
    s = Stream.unfold(
        lambda t: (t, ((3 * t[0] - 4 * t[1]) / 5, (4 * t[0] + 3 * t[1]) / 5)), (exact(1), exact(0))
    )
    return s.map(lambda t: t[0]), s.map(lambda t: t[1])


def hinted(radius=1):
    x, y = rotation()
    return AtMost(x, 1, invariant=lambda i: Equal(x[i] ** 2 + y[i] ** 2, radius**2))


ALL_SIZES = {
    "a variance": (lambda n, r: Equal(binomial(n)(r).variance(), n * r * (1 - r)), {"n": sizes(), "r": U}),
    "a mirror": (
        lambda n, k, r: Equal(binomial(n)(r)[k], binomial(n)(1 - r)[n - k]),
        {"n": sizes(), "k": lambda n: sizes(0, n), "r": U},
    ),
    "draws": (
        lambda n, w: Equal(draw_delete >> multinomial(n + 1)(w), multinomial(n)(w)),
        {"n": sizes(), "w": dists(2)},
    ),
    "Chu and Vandermonde": (
        lambda n, a, b: Equal(
            total(up_to(n), lambda k: choose(n, k) * rising(a, k) * rising(b, n - k)), rising(a + b, n)
        ),
        {"n": sizes(), "a": P, "b": P},
    ),
    "Bernoulli's inequality": (lambda n, x: AtMost(1 + n * x, (1 + x) ** n), {"n": sizes(), "x": P}),
    "the union bound": (lambda r: AtMost(1 - total(r), product_of(r, lambda x: 1 - x)), {"r": lists(U)}),
    "unbreaking": (lambda r: Equal(stick_unbreak(stick_break(r)), r), {"r": lists(U)}),
    "breaking": (
        lambda n, w: Equal(stick_break(stick_unbreak(w)), w),
        {"n": sizes(1), "w": lambda n: dists(n)},
    ),
    "joining": (joining, {"crp": restaurants(), "m": sizes(1), "others": lists(sizes(1))}),
    "zip": (lambda s: Equal(zipped(even(s), even(s.tail)), s), {"s": streams(rationals())}),
    "slices": (lambda s, n: Equal(s[1::3][n], s[3 * n + 1]), {"s": streams(U), "n": sizes()}),
    "Cassini": (lambda: Equal((f := fibonacci()).drop(2) * f - f.tail**2, Stream.periodic([-1, 1])), {}),
    "a hint": (hinted, {}),
}


@pytest.mark.parametrize("name", [*AS_STATED, *ALL_SIZES])
def test_it_is_proved(name):
    body, domains = (AS_STATED | ALL_SIZES)[name]
    verdict = check(body, **domains)
    assert (verdict.status, verdict.scope) == ("proved", "as stated" if name in AS_STATED else "all sizes")


def test_a_hint_is_checked():
    assert check(lambda: AtMost(rotation()[0], 1)).status == "tested"
    assert check(lambda: hinted(exact("1/2"))).status == "tested"


def pairwise_is_enough(t):
    if independent(t, 0, 1) and independent(t, 0, 2) and independent(t, 1, 2):
        yield Equal(t, tensor(t.marginal(0), t.marginal(1), t.marginal(2)))


def no_paradox_of_simpson(a, b, c, d, s, t):
    assume(a > b and c > d)
    return LessThan(t * b + (1 - t) * d, s * a + (1 - s) * c)


def dice_are_transitive(a, b, c):
    def beats(x, y):
        return (x @ y).prob(lambda p: p[0] > p[1]) > (x @ y).prob(lambda p: p[0] < p[1])

    assume(beats(a, b) and beats(b, c))
    return Equal(beats(c, a), False)


def shifted(r, a, b):
    one, other = (r * Stream.periodic([1], [0, 0]) + Stream.periodic([0], x) for x in ([a, b], [b, a]))
    claims = []
    for k in range(3):
        claims.append(Equal(Stream(lambda i: one[i + k]), Stream(lambda i: other[i + k])))  # noqa: B023
    return claims


def mended_afterwards(r):
    side = [r]
    claim = Equal(side, [2 * r])
    side[0] = 2 * r
    return claim


REFUTED = {
    "a strict bound": (lambda r: LessThan(r * (1 - r), "1/4"), {"r": U}),
    "pairwise independence": (pairwise_is_enough, {"t": dists(BITS)}),
    "Simpson": (no_paradox_of_simpson, dict.fromkeys("abcdst", U)),
    "dice": (dice_are_transitive, dict.fromkeys("abc", dists(4))),
    "two outcomes that are one": (
        lambda w, v: Equal(len(uniform([w, v])), 2),
        {"w": dists(2), "v": dists(2)},
    ),
    "a loop that moves on": (shifted, {"r": streams(U), "a": U, "b": U}),
    "a list that changes": (mended_afterwards, {"r": U}),
    "an entropy at its bound": (lambda w: LessThan(w.entropy(base=2), 1), {"w": dists(2)}),
    "far along a stream": (lambda: AtMost((1 / (N + 1)).sums(), 6), {}),
    "at a large size": (lambda n: AtMost(CRP(theta=1).expected_tables(n), 5), {"n": sizes(1)}),
    "at a large size that no proof reaches": (lambda n: AtMost(sum(range(n)), 20_000), {"n": sizes()}),
    "below a float's last place": (lambda n: Equal(bernoulli(1 - 2**-n), dirac(1)), {"n": sizes(60, 70)}),
    "with very long numbers": (lambda n: AtMost(math.factorial(n), 600 ** int(n)), {"n": sizes()}),
    "sets": (lambda r: Equal({r, 2}, {r, 3}), {"r": U}),
    "on a long list": (lambda xs: AtMost(len(xs), 60), {"xs": lists(U)}),
}


@pytest.mark.parametrize("name", REFUTED)
def test_it_is_refuted_by_an_input_that_replays(name):
    body, domains = REFUTED[name]
    verdict = Law(body, domains, listed=False).check(examples=40)
    assert verdict.status == "refuted"
    assert "far along" in name or Law(body, domains, listed=False).holds_at(verdict.counterexample) is False


def first(row):
    return next(i for i, x in enumerate(row) if x)


def never(r):
    assume(r > 2)
    return Equal(0, 1)


ERRORS = {
    "an exit": (lambda r: sys.exit(0), "SystemExit"),
    "a StopIteration": (lambda r: Equal(iid(2)(bernoulli(r)).map(first), dirac(0)), "StopIteration"),
    "a late error": (lambda r: Equal(s := Stream(lambda i: r / (i - 31)), s), "division by zero"),
    "a method that is not called": (lambda r: Equal(bernoulli(r).mean, r), "call it"),
    "a hypothesis that nothing meets": (never, "no claim"),
    "a long float": (lambda r: Equal(bernoulli(0.5**0.5), 0), "exact(k) / n"),
}


@pytest.mark.parametrize("name", ERRORS)
def test_it_is_an_error(name):
    body, cause = ERRORS[name]
    verdict = check(body, r=U)
    assert (verdict.status, cause in verdict.reason) == ("error", True)


def by_entropies(w, c):
    joint = c.joint(w)
    return Equal(joint.mutual_information(), w.entropy() + (c >> w).entropy() - joint.entropy())


def recursive_factorial(n):
    return 1 if n == 0 else n * recursive_factorial(n - 1)


def eigenvalues_add_up_to_the_trace(c):
    spectrum = MarkovChain(c).eigenvalues()
    return Equal(sum(x * times for x, times in spectrum.items()), sum(c(i)[i] for i in range(4)))


@pytest.mark.parametrize(
    ("body", "domains"),
    [
        (by_entropies, {"w": dists(2), "c": channels(2, 2)}),
        (lambda n, w: Equal(accumulate >> iid(n)(w), multinomial(n)(w)), {"n": sizes(), "w": dists(2)}),
        (lambda n, r: Equal(binomial(n)(r).map(lambda k: k / n).mean(), r), {"n": sizes(1, 7), "r": U}),
        (lambda w: Equal(w.entropy(), -sum(float(p) * math.log(p) for p in w.values())), {"w": dists(3)}),
        (lambda: Equal(bernoulli(0.7)[0], 1 - 0.7), {}),
        (lambda: Equal(binomial(4)("1/6")[0], (5 / 6) ** 4), {}),
        (lambda: LessThan(1 - 0.5**60, 1), {}),
        (lambda n: Equal(n == (0.1 + 0.2) * 10, True), {"n": sizes(3, 3)}),
        (lambda r, t: AtMost(Colist.of([r, t]), 1), {"r": U, "t": U}),
        (lambda r: Equal({"k": r, "j": 1}.items(), {"j": 1, "k": r}.items()), {"r": U}),
        (lambda n: AtMost(Counter(a=n), Counter(a=n + 1, b=0)), {"n": sizes()}),
        (lambda n: Equal(math.floor(n * 0.29), 29 * n // 100), {"n": sizes(100, 100)}),
        (lambda n: Equal(math.floor(n % 100 / 100 * 100), n), {"n": sizes(29, 29)}),
        (lambda: LessThan(60 * ROOT, OVER_60 * ROOT), {}),
        (lambda r: Equal(bernoulli(r).keys(), {1: r, 0: 1 - r}.keys()), {"r": U}),
        (lambda: Equal({(ROOT / 2) ** 2, 0.1}, {exact("1/2"), exact("1/10")}), {}),
        (lambda: Equal(np.float32(1) / 3, exact("1/3")), {}),
        (lambda r: Equal([{0: r, 1: 1}.keys()], [{1: 1, 0: r}.keys()]), {"r": U}),
        (lambda r: Equal(bernoulli(r).keys(), {1, 0}), {"r": U}),
        (lambda: Equal(deque([(1 + ROOT) ** 2]), deque([3 + 2 * ROOT])), {}),
        (lambda: Equal(Counter(k=1, j=0), Counter(k=1)), {}),
        (lambda w: Equal(w.entropy() + sum(float(p) * math.log(p) for p in w.values()), 0), {"w": dists(2)}),
        (lambda n: LessThan(bernoulli(1 - 2**-n)[1], 1), {"n": sizes(60)}),
        (lambda n: AtMost(math.log(n), factorial(n)), {"n": sizes(1)}),
        (
            lambda n: Equal(sum((-1) ** k * math.comb(n, k) / (k + 1) for k in range(n + 1)), 1 / (n + 1)),
            {"n": sizes()},
        ),
        (lambda n: Equal(recursive_factorial(n), math.factorial(n)), {"n": sizes(0, 10**9)}),
        (lambda n: Equal(2 * sum(range(2**n)), 2**n * (2**n - 1)), {"n": sizes()}),
        (lambda r: AtMost(Stream.unfold(lambda x: (x, 4 * x * (1 - x)), r), 1), {"r": U}),
        (eigenvalues_add_up_to_the_trace, {"c": channels(4, 4)}),
        (lambda n: Equal(len(list(product((0, 1), repeat=min(n, 12)))), 2 ** min(n, 12)), {"n": sizes()}),
        (lambda n: Equal(sum(1 for _ in product((0, 1), repeat=n)), 2**n), {"n": sizes()}),
    ],
)
def test_a_true_law_stands(body, domains):
    assert check(body, **domains).ok


def test_a_constant_that_python_has_rounded_proves_nothing():
    assert check(lambda: Equal(1 - 0.5**60, 1)).status == "tested"


def test_a_decimal_is_not_taken_for_a_short_number_beside_it():
    assert check(lambda n: Equal(Stream.constant(OVER_60).sums()[n], 60 * n), n=sizes()).status == "error"
    assert check(lambda: Equal(OVER_60 * ROOT, 60 * ROOT)).status == "tested"


def test_a_list_of_bounded_sizes_is_not_all_sizes():
    assert check(lambda xs: AtMost(total(xs), 3 * length(xs)), xs=lists(sizes(1, 3))).scope == "listed sizes"


def test_a_float_times_a_size_is_a_float():
    verdict = check(lambda n: Equal(n != 100 or math.floor(0.29 * n) == 29, True), n=sizes())
    assert (verdict.status, verdict.counterexample) == ("refuted", {"n": 100})


def test_very_long_numbers_are_shown():
    assert "10^6020" in check(lambda: LessThan(2**20000, 3**20000)).explain()
    verdict = check(lambda: Equal([2**20000], [1]))
    assert (verdict.portable().to_dict()["right"], "10^6020" in repr(verdict)) == ("[1]", True)


def test_an_outcome_of_unknown_size_is_named_in_a_proof():
    assert (
        "(a Dist)"
        in check(lambda n, r: Equal(dirac(d := binomial(n)(r)), dirac(d)), n=sizes(), r=U).explain()
    )


def test_listed_whole_numbers_of_any_type_are_sizes():
    assert check(lambda n, k: AtMost(k, n + 6), n=sizes(), k=[factorial(3), exact(2)]).scope == "listed sizes"


def test_scope_is_judged_for_each_argument():
    verdict = check(
        lambda phi, n: Equal(3 * n * flrn(phi)["a"], n * phi["a"]), phi=multisets("ab", 3), n=sizes()
    )
    assert verdict.scope == "listed sizes"
    assert check(lambda r, n: Equal(n * r[0], r[0] * n), r=tuples(U, 2), n=sizes()).scope == "listed sizes"
    verdict = check(
        lambda n, w: Equal(multinomial(n)(w)[Multiset({"a": n})], w["a"] ** n), n=sizes(), w=dists("abc")
    )
    assert (verdict.scope, verdict.fixed) == ("all sizes", ("w has 3 outcomes",))


@pytest.mark.parametrize(
    ("hypothesis", "scope"),
    [
        (lambda n, m, x: n <= 3, "listed sizes"),
        (lambda n, m, x: n == 3, "listed sizes"),
        (lambda n, m, x: n + m < 10**9, "listed sizes"),
        (lambda n, m, x: n < 10**80 * m and m < 10**90, "listed sizes"),
        (lambda n, m, x: n > 10**80, "all sizes"),
        (lambda n, m, x: m * m <= 50, "listed sizes"),
        (lambda n, m, x: length(x) <= 2, "listed sizes"),
        (lambda n, m, x: n >= 3, "all sizes"),
        (lambda n, m, x: n <= m, "all sizes"),
        (lambda n, m, x: n == 2 * m, "all sizes"),
        (lambda n, m, x: n < 2 or n > 5, "all sizes"),
    ],
)
def test_a_hypothesis_that_bounds_a_size_narrows_the_scope(hypothesis, scope):
    def body(n, m, x):
        assume(hypothesis(n, m, x))
        return AtMost(n, n + m + length(x))

    verdict = check(body, n=sizes(), m=sizes(), x=lists(U))
    assert (verdict.status, verdict.scope) == ("proved", scope)


@pytest.mark.parametrize(
    ("hypothesis", "restricted"),
    [
        (lambda n, x, r: 2**n <= 100, ("n",)),
        (lambda n, x, r: factorial(n) <= 1000, ("n",)),
        (lambda n, x, r: n % 2 == 0, ("n",)),
        (lambda n, x, r: 2 ** length(x) <= 16, ("x",)),
        (lambda n, x, r: 100 * r > 1 and r * 2**n < 1, ("n",)),
        (lambda n, x, r: n >= 3 and 2 * r * r < 1, ()),
    ],
)
def test_a_hypothesis_that_may_bound_a_size_is_named(hypothesis, restricted):
    def body(n, x, r):
        assume(hypothesis(n, x, r))
        return AtMost(n * r, n)

    verdict = check(body, n=sizes(), x=lists(U), r=U)
    assert (verdict.status, verdict.restricted) == ("proved", restricted)
    assert ("perhaps bounded" in repr(verdict)) == bool(restricted)


@pytest.mark.parametrize(
    ("domain", "size_of"),
    [
        (lists(sizes(), least=1), lambda x: x[0]),
        (lists(lists(U), least=1), lambda x: length(x[0])),
        (lists(multisets("ab"), least=1), lambda x: x[0].size),
        (streams(sizes()), lambda x: x[2]),
    ],
)
def test_a_hypothesis_on_a_size_in_a_list_is_named(domain, size_of):
    def body(n, x):
        assume(size_of(x) < 3)
        return AtMost(size_of(x), n + 2)

    verdict = check(body, n=sizes(), x=domain)
    assert verdict.status == "proved"
    assert verdict.scope == "listed sizes" or verdict.restricted == ("x",)


def test_predicates_are_compared_on_their_labels():
    def status(body):
        return check(body, p=predicates("ab")).status

    assert status(lambda p: LessThan(p & p, p)) == "proved"
    assert status(lambda p: Equal(~p, Predicate({x: 1 - p(x) for x in "ab"}))) == "proved"
    assert status(lambda p: Equal(~p, Predicate({"a": 1 - p("a")}))) == "refuted"


def test_a_later_domain_can_bound_a_size():
    assert (
        check(lambda n, k: AtMost(n + k, 3), n=sizes(), k=lambda n: sizes(0, 3 - n)).scope == "listed sizes"
    )


@pytest.mark.parametrize(
    ("domain", "fixed"),
    [
        (lists(tuples(U, 2)), "x has parts of length 2"),
        (lists(tuples(dists(3), 2)), "x has parts of length 2 and 3 outcomes"),
        (channels(2, 3), "x has 2 inputs and 3 outcomes"),
        ([(2,), (1, 1)], "x has 2 listed values"),
    ],
)
def test_all_that_is_fixed_is_named(domain, fixed):
    verdict = check(lambda n, x: AtMost(n, n * n), n=sizes(), x=domain)
    assert (verdict.scope, verdict.fixed) == ("all sizes", (fixed,))


def tenths(k):
    return k * 0.1 <= 0.3


def below_one(k):
    return 1 - 2**-k < 1


@pytest.mark.parametrize(
    ("value", "right", "rounded"),
    [
        (lambda: total(up_to(60), below_one), 61, 54),
        (lambda: product_of(up_to(60), below_one), 1, 0),
        (lambda: sum(tabulate(61, below_one)), 61, 54),
        (lambda: Stream(below_one)[60], 1, 0),
        (lambda: below_one(length(range(60))), 1, 0),
        (lambda: below_one(Multiset({"a": 60}).size), 1, 0),
        (lambda: binomial(5)("1/2").prob(tenths), "26/32", "16/32"),
        (lambda: binomial(5)("1/2").expect(tenths), "26/32", "16/32"),
        (lambda: binomial(5)("1/2").given(tenths)[3], "10/26", 0),
        (lambda: binomial(5)("1/2").map(tenths)[True], "26/32", "16/32"),
        (lambda: binomial(5)("1/2").bind(lambda k: dirac(tenths(k)))[True], "26/32", "16/32"),
    ],
)
def test_a_count_is_as_exact_on_numbers_as_it_is_in_a_proof(value, right, rounded):
    assert check(lambda: Equal(value(), exact(right))).status == "proved"
    assert check(lambda: Equal(value(), exact(rounded))).status == "refuted"


def test_a_huge_constant_is_kept_from_the_solver():
    verdict = check(lambda n: AtMost(exact(10**5) ** n / factorial(n), exact(10) ** 1000), n=sizes())
    n = verdict.counterexample["n"]
    assert 10 ** (5 * int(n)) > math.factorial(n) * 10**1000


def test_a_distribution_may_have_very_many_labels():
    point = Point("seed")
    assert len(dists(15_000).build(Supply(point, ("w",), "w"))) == 15_000


def test_a_hypothesis_that_no_test_met_is_not_called_impossible():
    def body(xs, i):
        assume(i < length(xs) and xs[i] == exact("311/997"))
        return Equal(xs[0], exact("311/997"))

    verdict = check(body, xs=lists(U, least=1), i=sizes())
    assert not verdict
    assert verdict.status == "refuted" or verdict.reason.startswith("no input was found")


def test_decimals_that_cannot_be_told_apart_settle_nothing():
    cdf = poisson(1).approximate().cdf  # always below 1

    def hypothesis(n):
        assume(cdf(n) < 1)
        return AtMost(n, 50)

    assert check(hypothesis, n=[3, 60]).status == "tested"
    assert check(lambda n: Equal(cdf(n) < 1, True), n=[3, 60]).status == "tested"
    assert check(lambda n: Equal(bool(1 - cdf(n)), True), n=[3, 60]).status == "tested"
    assert check(lambda n: Equal(cdf(n) >= 1, True), n=[60]).status == "error"
    assert check(lambda n: Equal(cdf(n) < 1, True), n=[3, 9]).status == "proved"


def test_a_proof_outlives_a_question_on_which_the_solver_stalls(monkeypatch):
    monkeypatch.setattr("coalg.prover.core.solver._PATIENCE", 300)
    found = law(n=sizes(), r=U)(lambda n, r: AtMost(binomial(n)(r).map(lambda k: min(k, 5)).mean(), n * r))
    assert found.check(examples=10, budget=1_000_000).ok


@pytest.mark.parametrize(
    "half",
    [
        lambda n: math.floor(n / 2),
        lambda n: math.ceil((n - 1) / 2),
        lambda n: divmod(n, 2)[0],
        lambda n: n / 2 // 1,
    ],
)
def test_a_whole_part_of_a_size_stays_exact(half):
    assert check(lambda n: Equal(half(n) / 49 * 49 == n // 2, True), n=sizes(0, 9)).status == "proved"


def test_a_whole_sum_has_a_logarithm():
    assert check(lambda x: Equal(product_of(x).log(), total(x, lambda t: t.log())), x=lists(U)).ok
    assert check(lambda n: Equal(n.log(), (2 * n).log()), n=sizes(1)).status == "refuted"


def test_one_input_is_read_as_the_domain_gives_it():
    assert law(n=sizes(1))(lambda n: Equal(1 / n * n == 1, True)).holds_at({"n": 49})


def test_roots_can_be_compared_and_nested():
    assert check(lambda: Equal(ROOT > 1, True)).status == "proved"
    assert check(lambda: Equal([ROOT > 2], [True])).status == "refuted"
    assert "write exact(0.5)" in check(lambda: Equal(exact((3 + 2 * ROOT) ** 0.5), 1 + ROOT)).reason
    assert check(lambda: Equal(exact((3 + 2 * ROOT) ** exact(0.5)), 1 + ROOT)).status == "proved"


def test_infinity_is_not_blamed_on_rounding():
    assert check(lambda: LessThan(math.inf, 3)).reason == "inf >= 3"


def test_examples_are_the_inputs_with_a_claim():
    def at_one_half(r):
        if 2 * r == 1:
            yield Equal(r * r, "1/4")

    def at_a_rare_point(r):
        if 997 * r == 311:
            yield LessThan(r, "1/3")

    assert [(v.status, v.examples) for v in (check(at_one_half, r=U), check(at_a_rare_point, r=U))] == [
        ("proved", 1)
    ] * 2


def test_a_tested_verdict_names_the_line_and_what_to_try():
    def gauss(n):
        numbers = range(n + 1)
        return Equal(sum(numbers), n * (n + 1) // 2)

    verdict = check(gauss, n=sizes())
    assert verdict.line.startswith("test_proving.py, line ")
    assert verdict.line.endswith("numbers = range(n + 1)")
    assert "up_to" in verdict.advice
    assert verdict.line in repr(verdict)


def test_a_proof_gives_its_statement_cases_and_reasons():
    text = check(lambda n, r: Equal(binomial(n)(r).mean(), n * r), n=sizes(), r=U).explain()
    for words in (
        "For all n in sizes from 0 up; r in (0, 1)",
        "binomial(n)(r).mean()",
        "n = 0",
        "are n*r",
        "G =",
        "r < 1",
    ):
        assert words in text
    assert (
        "by z3"
        in check(
            lambda r, s: AtMost(r * s, r * r + s * s - r * s / 2), r=rationals(), s=rationals()
        ).explain()
    )


def hostile():
    label = "50% \\input{x} $ & # _ ~ ^ `<b>`"

    def body(r):
        return Equal(bernoulli(r).map(lambda k: label * k), Dist({"": 1 - r, label: r}))

    body.__name__ = label
    return Law(body, {"r": U}, prose=label, listed=False).check()


@pytest.fixture(scope="module")
def verdicts():
    chosen = [
        AS_STATED["entropies"],
        *(ALL_SIZES[x] for x in ("a variance", "unbreaking", "Cassini", "joining")),
    ]
    found = [check(body, **domains) for body, domains in [*chosen, REFUTED["a strict bound"]]]
    return [*found, hostile(), check(lambda n: AtMost(0, sum(range(n))), n=sizes())]


def test_a_verdict_keeps_its_proof_when_pickled(verdicts):
    for verdict in verdicts:
        assert pickle.loads(pickle.dumps(verdict.portable())).explain() == verdict.explain()


def test_users_text_stays_text_in_markdown(verdicts):
    outside_code = "".join(report(verdicts, "md").split("```")[::2])
    assert "<b>" not in outside_code
    assert r"\<b\>" in outside_code


@needs_latex
def test_a_report_compiles(verdicts, tmp_path):
    assert r"\begin{proof}" in latex(verdicts[0])
    (tmp_path / "proofs.tex").write_text(report(verdicts, "tex"), encoding="utf-8")
    assert "Sideconditions" in compiled(tmp_path / "proofs.tex")


@given(
    Law(
        lambda n, k, xs: [],
        {"n": sizes(), "k": lambda n: sizes(0, n), "xs": lambda k: tuples(U, k)},
        listed=False,
    ).strategy
)
def test_a_law_serves_hypothesis(arguments):
    assume(arguments["n"] != 1)
    assert len(arguments["xs"]) == arguments["k"] <= arguments["n"] != 1
