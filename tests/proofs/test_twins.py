from contextlib import suppress
from itertools import product

import pytest
import twins
from coalg.proofs import catalogue
from coalg.proofs.reseating import table_step

from coalg import *
from coalg.laws import *

each_law = pytest.mark.parametrize("law", [x for x in catalogue() if not x.is_erratum], ids=lambda x: x.name)


@each_law
def test_each_claim_is_refuted_with_a_side_off(law):
    for twin in twins.with_a_side_off(law):
        assert (verdict := twin.check()).status == "refuted", verdict


def free_formulas(law):
    """The law's own formulas that could be 1000 more, or twice as large, and leave it standing."""
    free = []
    for number in (twins.more, twins.twice):
        for name, twin, touched in twins.with_a_formula_off(law, number):
            with suppress(Exception):  # this run only tells whether the function gives numbers
                twins.breaks(twin, twins.inputs(law, 8))
            if touched and twin.check().ok:
                free.append(name)
    return free


# These laws say that a function takes one value at two places, and so hold for its multiples too.
INVARIANTS = {
    "restaurant_adjacent_swap": {"chance"},
    "parallel_multinomial_keeps_flattening": {"nested"},
    "drawing_from_an_urn_is_isometric": {"between_draws"},
}


@each_law
def test_a_law_pins_its_own_formulas(law):
    assert set(free_formulas(law)) == INVARIANTS.get(law.name, set())


def first_step_alone(alpha, m):
    def lifetime(size):
        return size / alpha

    wait, step = table_step(alpha, m)
    return Equal(lifetime(m), wait + step.expect(lifetime))


def test_a_first_step_equation_without_its_boundary_is_found_out():
    weak = Law(first_step_alone, {"alpha": probabilities(), "m": sizes(1)}, listed=False)
    assert weak.check().status == "proved"
    assert free_formulas(weak) == ["lifetime"]


def refuting_model(law):
    for number, name in product((twins.uneven, twins.more, twins.less), twins.models_of(law)):
        examples = twins.inputs(law, 8)
        with twins.with_a_model_off(name, number):
            if twins.breaks(law, examples) and law.check().status == "refuted":
                return name
    return None


def crossed(pair):
    first, second = (phi.elements() for phi in pair)
    return dirac(Multiset.of(list(zip(first, reversed(second), strict=True))))


def no_hypothesis(condition):
    pass


# Changing a model's numbers leaves these laws true, so each has a mistake of its own.
MISTAKES = {
    "copying_is_a_commutative_comonoid": ("discard", identity),
    "only_functions_commute_with_copying": ("tensor", lambda f, g: Channel(lambda x: copy >> f(x[0]))),
    "almost_sure_equality": ("tupling", lambda f, g: f),
    "causality": ("assume", no_hypothesis),
    "independence_decomposes": ("assume", no_hypothesis),
    "channels_contract_total_variation": (
        "Dist.total_variation",
        lambda p, q: (p @ q).prob(lambda t: t[0] == t[1]),
    ),
    "only_the_ratios_of_a_likelihood_matter": (
        "Dist.given",
        lambda w, p: Dist.from_weights({x: w[x] + p(x) for x in w}),
    ),
    "the_last_ball_of_a_multinomial_draw": ("multinomial", lambda k: lambda omega: polya(k)(dict(omega))),
    "multinomials_have_full_support": (
        "multinomial",
        lambda k: lambda omega: omega.map(lambda x: Multiset({x: k})),
    ),
    "the_seating_rule_is_a_distribution": (
        "CRP.rule",
        lambda crp, m, n, k: (m - crp.alpha if m else 1) / exact(n + 1),
    ),
    "multiset_zip_is_associative": ("mzip", Channel(crossed)),
}


@each_law
def test_a_law_is_refuted_by_a_wrong_model(law, monkeypatch):
    if law.name in MISTAKES:
        name, wrong = MISTAKES[law.name]
        monkeypatch.setattr(f"{law.body.__module__}.{name}", wrong)
        assert (verdict := law.check()).status == "refuted", verdict
    else:
        assert refuting_model(law), twins.models_of(law)


def read_back(k, r):
    draws = binomial(k)(r)
    return Equal(draws.variance() + 1, 1 + binomial(k)(r).variance())


def test_a_law_with_one_route_to_both_sides_is_found_out():
    empty = Law(read_back, {"k": sizes(0, 3), "r": probabilities()}, listed=False)
    assert empty.check().status == "proved"
    assert {"binomial", "variance"} <= set(twins.models_of(empty))
    assert refuting_model(empty) is None
