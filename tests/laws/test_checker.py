import json
import math
from fractions import Fraction as F

import pytest
import sympy
from brute import refuses
from hypothesis import given

from coalg import *
from coalg.laws import *

unit = probabilities()


def outcome(body, **domains):
    verdict = law(**domains)(body).check(examples=20)
    return verdict.status, verdict.scope


def test_scopes():
    assert outcome(lambda omega: Equal(multinomial(3)(omega).bind(flrn), omega), omega=dists("abc")) == (
        "proved",
        "as stated",
    )
    assert outcome(lambda k, r: Equal(binomial(k)(r).mean(), k * r), k=sizes(0, 4), r=unit) == (
        "proved",
        "listed sizes",
    )
    assert outcome(lambda s: Equal(s + s, 2 * s, depth=5), s=streams(unit)) == ("proved", "listed sizes")
    assert outcome(
        lambda n, m: Equal((m - n + 1) / exact(m - n + 1), 1), n=sizes(), m=lambda n: sizes(n)
    ) == ("proved", "all sizes")
    assert outcome(lambda n: Equal(sum(range(n + 1)), n * (n + 1) // 2), n=sizes()) == ("tested", None)


def test_inductions():
    n = Stream.naturals()
    fibonacci = Stream.unfold(lambda t: (t[0], (t[1], t[0] + t[1])), (0, 1))
    for body in (
        lambda s: Equal((n**2).sums(), n * (n - 1) * (2 * n - 1) / 6),
        lambda s: Equal(fibonacci.sums() + 1, fibonacci.tail),
        lambda s: Equal((s.tail - s).sums(), s - s.head),
        lambda s: Equal((-s).sums(), -s.sums()),
        lambda s: Equal((1 / s).products() * s.products(), Stream.constant(1)),
        lambda s: Equal(Stream.periodic([1, -1], [0]).sums().tail, Stream.periodic([0, 1])),
        lambda s: Equal({"a": s.zip(s.map(lambda r: "x"))}, {"a": Stream(lambda i: (s[i], "x"))}),
    ):
        assert outcome(body, s=streams(unit)) == ("proved", "all sizes")


def test_branches_are_followed():
    assert outcome(lambda r: Equal(min(r, 1 - r) + max(r, 1 - r), 1), r=unit) == ("proved", "as stated")
    assert outcome(lambda r: Equal((min(r, r * r), abs(r - 1), r <= 0), (r**2, 1 - r, False)), r=unit) == (
        "proved",
        "as stated",
    )
    for divisor in (
        lambda r, s: r * r - r + 1,
        lambda r, s: 2 * r * r - 1 + 3 * (1 - r) ** 2,
        lambda r, s: (x := r / (1 - r)) ** 2 - x * s + s * s,
        lambda r, s: r**3 + s**3,
    ):
        assert (
            outcome(lambda r, s, f=divisor: Equal(f(r, s) / f(r, s), 1), r=unit, s=positives())[0] == "proved"
        )


def test_a_counterexample_is_small_and_shows_where():
    @law(r=unit, s=unit)
    def commute(r, s):
        return Equal(stick_break([r, s]), stick_break([s, r]))

    verdict = commute.check()
    assert (verdict.counterexample, verdict.where, bool(verdict)) == (
        {"r": F(1, 3), "s": F(1, 2)},
        "|0>",
        False,
    )
    assert (verdict.left, verdict.right) == (stick_break(["1/3", "1/2"]), stick_break(["1/2", "1/3"]))
    assert repr(verdict).splitlines()[:2] == ["commute: refuted", "  at r = 1/3, s = 1/2: at |0>, 1/3 != 1/2"]
    assert json.loads(json.dumps(verdict.to_dict()))["counterexample"] == {"r": "1/3", "s": "1/2"}
    assert r"\begin{array}" in verdict._repr_latex_()
    assert commute("1/2", "1/2").holds()
    found = law(r=tuples(positives(), 8))(lambda r: AtMost(r[7], 3)).check()
    assert (found.counterexample, found.reason) == ({"r": (1,) * 7 + (4,)}, "4 > 3")


def test_verdicts_depend_on_the_seed_and_the_budget_alone():
    wide = law(r=tuples(unit, 6))(lambda r: Equal(sum(r) ** 12, sum(r) ** 6 * sum(r) ** 6))
    assert wide.check(examples=3).status == "proved"
    assert "budget" in wide.check(examples=3, budget=1000).reason
    many = law(n=sizes(0, 900))(lambda n: Equal(n, n))
    assert "more than 50 cases" in many.check(cases=50).reason
    rare = law(r=unit)(lambda r: Equal(r.denominator < 300, True))
    assert rare.check(seed=1) == rare.check(seed=1) != rare.check(seed=2)


def test_errors():
    for body, domains, words in [
        (lambda r: Equal(1 / r, 1 / r), {"r": probabilities(closed=True)}, "division by zero"),
        (lambda r: r == r, {"r": unit}, "must return claims"),
        (lambda r: [], {"r": unit}, "no claim"),
        (lambda n: Equal(n, n), {"n": sizes(3, 2)}, "no example"),
        (lambda n: Equal(n, n), {"n": between(1, 1)}, "no example"),
        (lambda n: Equal(n, n), {"n": dists([])}, "no example"),
        (lambda n: Equal(n, n), {"n": multisets([], 1)}, "no example"),
        (lambda: Equal(identity, Channel(dirac)), {}, "on=[...]"),
        (lambda: AtMost("a", "b"), {}, "needs numbers"),
        (lambda r: Equal(r, r) and Equal(0, 1), {"r": unit}, "not true or false"),
    ]:
        verdict = law(**domains)(body).check()
        assert (verdict.status, words in verdict.reason, verdict.ok) == ("error", True, False)
    assert outcome(lambda n, k: Equal(k < n, True), n=sizes(0, 3), k=lambda n: sizes(0, n - 1)) == (
        "proved",
        "listed sizes",
    )


def test_errata():
    assert erratum(lambda: Equal(1, 2)).check().ok
    assert not erratum(r=unit)(lambda r: Equal(r, r)).check().ok
    assert repr(erratum(lambda: Equal(1, 2))) == "<erratum <lambda>>"


def test_claims():
    coin, third = bernoulli("1/3"), Rational(1, 3)
    for claim in (
        Equal(coin, "2/3|0> + 1/3|1>"),
        Equal([third, "a"], (1 / 3, "a")),
        Equal(iter([1]), range(1, 2)),
        Equal(Beta(1, 2), Beta("1", 2.0)),
        Equal(poisson(1)[1] + poisson(1)[0], 2 / sympy.E),
        Equal(Predicate({0: 1}), Predicate({0}), on=[0, 1]),
        AtMost(poisson(1)[0], "1/2"),
        LessThan(coin.entropy(), Rational(7, 10)),
        AtMost(Multiset("1|a>"), Multiset("1|a> + 1|b>")),
        Equal(geometric(third), geometric(third).weights, depth=3),
    ):
        assert claim.holds()
    for claim in (
        Equal([1], [1, 2]),
        Equal({1: 1}, {2: 1}),
        Equal(None, dirac(0)),
        Equal(coin.entropy(), 0.6365),
        AtMost(1e-30, Rational(1, 10**31)),
        Equal(sympy.pi, 3),
        LessThan(third, third),
        Equal(Beta(1, 2), Dirichlet([1, 2])),
    ):
        assert not claim.holds()
    assert repr(Equal(third, 1)) == "Equal(1/3, 1)"
    refuses(UndecidedError, "depth", Equal(Stream(int), Stream(int)).holds)
    assert not Equal(sympy.exp(sympy.Symbol("x")), 1).holds()
    refuses(UndecidedError, "SymPy", AtMost(sympy.exp(sympy.Symbol("x")), 1).holds)


def test_bad_statements_are_refused_at_once():
    refuses(TypeError, "needs one domain", law(r=unit), lambda s: 0)
    refuses(TypeError, "come before", law(r=lambda n: tuples(unit, n), n=sizes()), lambda r, n: 0)
    refuses(TypeError, "probabilities()", law(r=probabilities), lambda r: 0)
    refuses(TypeError, "must be a domain", law(r=0.5), lambda r: 0)
    refuses(TypeError, "goes above", cite("a", "b"), abs)
    refuses(ValueError, "must differ", dists, "aa")


@given(
    r=probabilities(closed=True).strategy,
    omega=dists({"b", "a"}).strategy,
    crp=restaurants().strategy,
    n=sizes(3).strategy,
    s=streams(between(2, 3)).strategy,
    bag=multisets("ab", 4).strategy,
    order=permutations("abc").strategy,
)
def test_domains_serve_hypothesis(r, omega, crp, n, s, bag, order):
    assert 0 <= r <= 1
    assert (omega.support(), bag.size, sorted(order), math.floor(s[1000])) == (("a", "b"), 4, list("abc"), 2)
    assert crp.theta > -crp.alpha > -1
    assert n >= 3


@pytest.mark.parametrize(
    ("domain", "count"),
    [
        (permutations(4), 24),
        (multisets(3, 4), 15),
        (tuples(range(3), 3), 27),
        (dists(3, closed=True).map(Dist.support), 7),
    ],
    ids=repr,
)
def test_a_proof_visits_every_case(domain, count):
    seen = set()
    assert law(x=domain)(lambda x: seen.add(x) or Equal(0, 0)).check(examples=1).status == "proved"
    assert len(seen) == count


def test_pytest_collects_laws(pytester):
    pytester.makepyfile(
        """
        from coalg.laws import *
        holds = law(r=probabilities())(lambda r: Equal(r + r, 2 * r))
        fails = law(r=probabilities())(lambda r: Equal(r * r, r))
        misprint = erratum()(lambda: Equal(1, 2))
        no_misprint = erratum()(lambda: Equal(1, 1))
        """
    )
    result = pytester.runpytest_inprocess()
    result.assert_outcomes(passed=2, failed=2)
    result.stdout.fnmatch_lines(["*at r = 1/2: 1/4 != 1/2*", "*an erratum must be refuted*"])


def test_sides_of_different_kinds():
    for body in (
        lambda r: Equal(bernoulli(r).values(), [1 - r, r]),
        lambda r: Equal((x for x in []), range(0)),
        lambda r: Equal(stick_break(Stream.periodic([1], [r, r])), stick_break([r, r]), depth=9),
        lambda r: Equal(stick_unbreak(stick_break(Colist.of([r] * 4))), [r] * 4),
        lambda r: Equal({0: geometric(r).weights.sums() + geometric(r).remainders}, {0: 1}),
        lambda r: Equal(Predicate({0: r, 1: 0}), Predicate({0: r})),
    ):
        assert outcome(body, r=unit)[0] == "proved"
    for claim in (Equal(dirac(0), Multiset("1|0>")), Equal([1], 1), Equal(Stream(int), [0], depth=1)):
        refuses(TypeError, "cannot compare", claim.holds)
    refuses(ValueError, "no inputs", Equal, identity, identity, on=[])


def test_a_computed_float_is_only_tested():
    assert outcome(lambda n: Equal(Beta(1, n).cdf("1/2"), 1), n=sizes(60, 70))[0] == "refuted"
    assert outcome(lambda r: AtMost(r * (1 - r), 0.25), r=unit) == ("proved", "as stated")
    assert outcome(lambda r: Equal(math.sqrt(r) ** 2, r), r=unit) == ("tested", None)
    assert outcome(lambda n: Equal([1 - 1 / 2 ** int(n)], [1]), n=sizes(60, 70)) == ("tested", None)
    assert outcome(lambda: Equal(dirac(0).kl_divergence(dirac(1)), 10**9))[0] == "refuted"


def test_a_listed_number_is_a_size():
    assert outcome(lambda n, s: Equal(s * (n // 5), s * 0), n=range(5), s=streams(unit)) == (
        "proved",
        "listed sizes",
    )
    assert outcome(lambda n, s: Equal(s[4] + n, n + s[4]), n=sizes(), s=streams(unit)) == (
        "proved",
        "listed sizes",
    )
    assert outcome(lambda: Equal(identity, Channel(lambda k: dirac(k % 5)), on=range(5))) == (
        "proved",
        "listed sizes",
    )


def test_a_wide_inequality_is_not_expanded_without_end():
    assert outcome(lambda r: AtMost(sum(r), 25), r=tuples(unit, 25)) == ("proved", "as stated")
    wide = law(w=dists(5), c=channels(5, 5))(lambda w, c: AtMost((c >> (c >> w))[0], 1))
    assert wide.check(examples=3, budget=100_000).ok
