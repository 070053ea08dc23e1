"""Each shortcut gives what its definition gives. Each test also shows that its shortcut did the work."""

import random
from contextlib import contextmanager
from fractions import Fraction as F
from unittest import mock

import brute
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coalg import *
from coalg.defining import later_sums
from coalg.exact import switch
from coalg.models.partitions.gibbs import stirling_numbers
from coalg.shortcuts import neighbours, stirling

a, b = symbols("a b")
few = settings(max_examples=15)
amounts = st.dictionaries(st.sampled_from("abcd"), brute.positive | st.sampled_from([a, 1 / b]), min_size=1)
counts = st.dictionaries(st.sampled_from("abcd"), st.integers(1, 4), min_size=1)
restaurants = (brute.restaurants | st.just((a, b))).map(lambda pair: CRP(alpha=pair[0], theta=pair[1]))
rows = (brute.rows | st.just((a, b))).map(lambda pair: OrderedCRP(alpha=pair[0], theta=pair[1]))
table_sizes = st.lists(st.integers(1, 6), min_size=1, max_size=4)


def gnedin(g):
    def v(n, k):
        return (
            factorial(k - 1)
            * rising(1 - g, k - 1)
            * rising(g, n - k)
            / factorial(n - 1)
            / rising(1 + g, n - 1)
        )

    return Gibbs(alpha=-1, weights=v)


priors = (
    restaurants
    | brute.inside.map(gnedin)
    | restaurants.map(lambda crp: Gibbs(alpha=crp.alpha, weights=crp.V))
)


@contextmanager
def watching():
    """The names of the shortcuts that give an answer inside the block."""
    used = set()

    def watched(faster):
        def call(*arguments, **named):
            if (result := faster(*arguments, **named)) is not None:
                used.add(faster.__name__)
            return result

        return call

    before = [(listed, listed.copy()) for listed in switch._attached.values()]
    for listed, saved in before:
        listed[:] = map(watched, saved)
    try:
        yield used
    finally:
        for listed, saved in before:
            listed[:] = saved


def agree(make, by=None):
    """It gives one answer with and without shortcuts, and the shortcut `by` answered."""

    def answer():
        found = make()
        if isinstance(found, MarkovChain):
            return {x: found(x).to_dict() for x in found.states}
        return [(type(x), x, p) for x, p in found.items()] if isinstance(found, Dist) else found

    with watching() as used:
        fast = answer()
    with without_shortcuts():
        assert fast == answer()
    assert by is None or by in used
    return used


@given(st.integers(0, 40), brute.unit | st.sampled_from([a, a / (a + b), F(311, 10**12)]))
def test_binomial(n, r):
    agree(lambda: binomial(n if isinstance(r, F) else n % 7)(r), "binomial")


def test_a_wrong_kernel_is_noticed():
    right = neighbours.binomial_terms
    backwards = mock.patch.object(neighbours, "binomial_terms", lambda *given: right(*given)[::-1])
    with backwards, pytest.raises(AssertionError):
        agree(lambda: binomial(5)("1/3"))


@given(amounts, counts, st.integers(1, 4))
def test_urns(urn, balls, n):
    agree(lambda: multinomial(n)(Dist.from_weights(urn)), "with_replacement")
    agree(lambda: polya(n)(urn), "with_doubling")
    agree(lambda: hypergeometric(min(n, sum(balls.values())))(balls), "of_a_product_law")
    agree(lambda: hypergeometric(n)({**balls, "z": a}), "of_a_product_law")
    agree(lambda: PolyaUrn(urn).sequence_prob([*urn, *urn][:n] * 2), "by_exchangeability")
    agree(lambda: arrange(Multiset(balls) & Multiset.of("aabbcd")), "shuffled")


def test_an_answer_keeps_the_values_where_it_does_not_hold():
    def substitutes(make):
        law = make()
        assert law.subs(a=1, b=2).prob(lambda _: True) == 1
        with pytest.raises(CoalgError):
            law.subs(a=0, b=0)
        return True

    omega = Dist.from_weights({0: a, 1: 2 * a, 2: b}).given({0, 1})
    for make in (
        lambda: multinomial(2)(omega),
        lambda: binomial(2)(omega[0]),
        lambda: stick_break([omega[0], "1/2"]),
        lambda: CRP(theta=omega[0]).partitions(3),
    ):
        agree(lambda: substitutes(make))  # noqa: B023


@few
@given(st.lists(brute.positive, min_size=2, max_size=3), st.sampled_from([1, 3, 45]), st.booleans())
def test_a_users_product_law_on_multisets(rates, n, whole):
    def weight(x, c):
        return rates[x] ** c / (factorial(c) if whole else c + 1)

    draws = multisets_of(range(2 if n > 9 else len(rates)), n)
    mass = total(draws, lambda phi: product_of(phi.items(), lambda pair: weight(*pair)))
    agree(lambda: product_law(draws, weight, 1 / mass), "of_a_product_law")


@few
@given(brute.positive, st.integers(8, 11), st.sampled_from([None, 6]), st.booleans())
def test_a_users_product_law_on_partitions(r, n, most, whole):
    def weight(j, c):
        return (r / j) ** c / factorial(c) if whole else r / (j + 13 * c)

    shapes = partitions_of(n, most)
    mass = total(shapes, lambda x: len(x) * product_of(Multiset.of(x).items(), lambda pair: weight(*pair)))
    agree(lambda: product_law(shapes, weight, lambda k: k / mass), "of_a_product_law" if whole else None)


def formulas(r, s, n):
    """Each with whether it has a ratio of neighbours that can be found."""
    return [
        (lambda k: choose(n, k) * rising(r, k) * rising(s, n - k), True),
        (lambda k: (k + 1) * r**k / (k * k + s), True),
        (lambda k: falling(2 * n, 2 * k) * rising(r, k, step=s) / factorial(k) ** 2, True),
        (lambda k: rising(r + k, k) * s ** (n - 2 * k), True),
        (lambda k: rising(-r - n, k) ** 2 if k <= n else 0, True),
        (lambda k: r**k + s**k, False),
        (lambda k: r**k * (2 if k == 17 else 1), False),
        (lambda k: r**k * (k - 17) ** 2, False),
        (lambda k: choose(n - 5, k), False),
        (lambda k: rising(F(-21, 2), k) ** 2, False),
        (lambda k: r ** (k * k // 50) + k % 2, False),
        (lambda k: r**k if isinstance(k, int) else (2 * r) ** k, False),
        (lambda k: {17: 5}.get(k, 1), False),
        (lambda k: caught(lambda: 3 if k == 17 else 1), False),
    ]


def caught(call):
    try:
        return call()
    except Exception:
        return 1


@pytest.mark.parametrize("which", range(14))
@settings(max_examples=5)
@given(r=brute.positive, s=brute.positive, n=st.integers(40, 50))
def test_a_users_formula_on_a_range(which, r, s, n):
    f, has_ratio = formulas(exact(r), exact(s), n)[which]
    mass = total(up_to(n), f)
    used = agree(lambda: Dist.from_formula(lambda k: f(k) / mass, up_to(n), check=False))
    assert "on_a_range" in used if has_ratio else "on_a_range" not in used or r == s


def test_a_formula_that_is_no_law_is_refused_all_the_same():
    for chance in (lambda k: choose(50, k) / 2**49, lambda k: choose(50, k) * (-1) ** k * 2 ** (50 - k)):
        brute.refuses(ValueError, "must", Dist.from_formula, chance, range(51))
    brute.refuses(ValueError, "add up to 2", product_law, multisets_of("ab", 1), lambda x, c: 1)


@given(priors, st.integers(1, 6), table_sizes)
def test_gibbs_priors(prior, n, sizes):
    agree(lambda: prior.partitions(n), "with_its_kernel")
    agree(lambda: prior.set_partitions(n % 5 + 1), "with_its_kernel")
    agree(lambda: prior.tables(n), "number_of_tables")
    agree(lambda: prior.sequence_prob([*sizes, *sizes]))
    if prior.eppf(sizes):
        agree(lambda: prior.new_tables(sizes, n), "number_of_tables")
        agree(lambda: prior.seat(sizes))


@settings(max_examples=8)
@given(
    brute.restaurants.map(lambda p: CRP(alpha=p[0], theta=p[1])) | brute.inside.map(gnedin),
    st.integers(42, 50),
)
def test_longer_rows(prior, n):
    agree(lambda: prior.new_tables([3], n), "number_of_tables")
    agree(lambda: prior.partitions(n % 2 + 16), "with_its_kernel")


@given(st.integers(1, 30), st.integers(1, 30), st.integers(1, 9), st.integers(-12, 8), st.integers(0, 30))
def test_each_route_to_the_stirling_numbers(n, stay, unit, discount, most):
    expected, most = stirling_numbers(n, stay, discount, n, unit), min(most, n)
    assert stirling.stirling_row(n, stay, unit, discount, most) == expected[: most + 1]
    if discount:
        assert stirling._by_recurrence(n, stay, unit, discount) == expected
        with mock.patch.object(stirling, "_SLICE", 1):
            assert stirling._by_differences(n, stay, unit, discount, most) == expected[: most + 1]


@given(rows, st.integers(1, 5), table_sizes)
def test_rows_of_tables(row, n, sizes):
    plain = isinstance(row.alpha, F)
    agree(lambda: row.compositions(n), "by_its_own_kernel")
    agree(lambda: row.seat(sizes), "seat_in_a_row" if plain else None)
    agree(lambda: row.unordered.seat(sizes), "seat" if plain else None)


@given(st.lists(brute.unit | st.just(a), max_size=6), st.lists(st.integers(1, 9), min_size=1, max_size=8))
def test_sticks(breaks, weights):
    agree(lambda: stick_break(breaks), "over_one_total")
    agree(lambda: stick_unbreak(Dist.from_weights(dict(enumerate(weights)))), "by_remainders")
    agree(lambda: later_sums(weights), "by_subtraction")
    omega = Dist.from_weights(dict(enumerate([1, *weights])))
    agree(lambda: shift(omega), "by_moving_down")
    agree(lambda: stick_unbreak(omega.map(str), sorted(map(str, omega), reverse=True)), "by_remainders")


@pytest.mark.parametrize("last", [0, 1, F(2, 7)])
def test_a_long_stick_whose_breaks_cancel(last):
    breaks = [F(1 + i % 2, 1000 - i) for i in range(600)] + [last, F(1, 3)]
    left, pieces = F(1), {}
    for i, r in enumerate([*breaks, 1]):
        pieces[i], left = left * r, left * (1 - r)
    assert stick_break(breaks) == Dist(pieces)


def outcome_of(ask):
    try:
        return ask()
    except CoalgError as error:
        return type(error), str(error)


STREAMS = {
    "telescoping": lambda n: (n + 1) / (n + 4),
    "two progressions": lambda n: (3 - 7 * n) ** 2 / (14 * n + 1) / (7 * n + 11),
    "a quadratic": lambda n: 1 - 1 / (n * n + 2),
    "a zero": lambda n: (n - 700) / 3,
    "a polynomial": lambda n: (n**3 - 5 * n + F(1, 2)).drop(3),
    "periodic": lambda n: Stream.periodic([2, "-1/3"], [5] * 7) * (2 * n + 1),
    "a pole": lambda n: 1 / (n - 700),
    "a pole that cancels": lambda n: (n - 700) / (n - 700),
    "a formula's pole that cancels": lambda n: Stream.formula((a - 700) / (a - 700), a) + 1,
    "breaks that pass 1": lambda n: stick_break((n + 1) / 700).breaks,
    "a parameter that turns negative": lambda n: StickPrior(700 - n, 700 - n).mean().breaks,
}


@pytest.mark.parametrize("name", STREAMS)
def test_long_stretches_of_a_stream(name):
    def read():
        terms = STREAMS[name](Stream.naturals())
        folds = terms.sums(), terms.products()
        return [outcome_of(lambda: s[i]) for s in folds for i in (3, 601, 1203, 1202, 900)]  # noqa: B023

    agree(read, None if "formula" in name or "cancels" in name else "by_its_formulas")


@few
@given(brute.laws(range(3)), st.integers(0, 3), st.integers(0, 2), brute.positive | st.just(a), brute.unit)
def test_populations(offspring, n, start, rate, mutation):
    agree(lambda: GaltonWatson(offspring).generation(n, start), "late_generation")
    agree(lambda: poisson(rate).cdf(n + start), "by_horner")
    agree(lambda: moran({"x": n + 1, "y": start}, mutation), "by_counts")


@few
@given(brute.laws([-7, -1, 0, 2, 5, 8]), st.sampled_from([1, 3, F(1, 6)]), st.integers(2, 6))
def test_sums(law, step, n):
    die, wide = Dist(law).map(lambda x: x * step), uniform([k * step for k in range(201)])
    agree(lambda: die.iid_sum(n))
    agree(lambda: wide.iid_sum(2), "of_copies")
    agree(lambda: wide.convolve(die), "of_two")
    agree(lambda: Dist.from_weights({0: 1, 1: n, 2: a, 10**9: 2}).iid_sum(n), "of_copies")


@few
@given(st.integers(0, 999), st.sampled_from([1, 30]))
def test_pushes_and_posteriors(seed, width):
    rng = random.Random(seed)
    table = {x: {y: rng.randint(1, 9) for y in rng.sample(range(90), width)} for x in range(40)}
    channel = Channel({x: Dist.from_weights(row) for x, row in table.items()})
    prior = Dist.from_weights({x: rng.randint(1, 9) for x in range(30)})
    agree(lambda: channel >> prior, "by_a_matrix")
    agree(lambda: channel.dagger(prior)(min(table[0])), "by_a_column")
    agree(lambda: channel.joint(prior), "row_by_row")


@pytest.mark.parametrize(
    "spelt", [lambda x: F(x, 10), lambda x: x / 10, lambda x: (x / 10 if x % 3 else F(x, 10), 0)]
)
def test_every_posterior_of_a_function(spelt):
    channel = Channel(lambda x: uniform([spelt(x), spelt(x // 2), spelt(7)]))
    prior = Dist.from_weights({x: x + 1 for x in range(30)})
    agree(lambda: str(channel.dagger(prior)), "by_a_column")
    agree(lambda: channel.joint(prior), "row_by_row")


def test_outcomes_in_two_spellings_are_pushed_as_one():
    channel = Channel({x: dirac(0.1 if x % 2 else F(1, 10)) for x in range(30)})
    assert len(channel >> uniform(range(30))) == 1


@few
@given(brute.positive, brute.positive, st.integers(0, 4))
def test_inside_an_integral(x, y, n):
    agree(lambda: binomial(n) >> Beta(x, y), "binomial")
    agree(lambda: multinomial(n + 1) >> Dirichlet([x, y, 1]), "with_replacement")
    agree(lambda: stick_break >> (Beta(x, 1) @ Beta(2, y)), "over_one_total")
