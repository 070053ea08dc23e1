"""Draws from laws whose tables are postponed fit those tables, and reject a near miss."""

import pytest
from sampling.fit import FITS, REJECTS, chi_square

from coalg import *
from coalg.sampling import sample
from coalg.shortcuts.postponed import is_postponed
from coalg.shortcuts.totals import summed
from coalg.statistics import goodness_of_fit

URN = Multiset("2|a> + 1|b> + 1|c>")
COIN, STEP, FAMILY = flrn(URN), Dist("1/2|0> + 1/3|1> + 1/6|3>"), GaltonWatson("1/4|0> + 1/4|1> + 1/2|2>")
PAIRS = Multiset.of("abcd" * 2), Multiset.of([0, 1, 2, 3] * 2)
CASES = {
    "iid": (lambda: iid(3)(COIN), lambda: PolyaUrn(URN).sequences(3)),
    "tensor": (lambda: tensor(COIN, STEP, COIN), lambda: tensor(COIN, uniform([0, 1, 3]), COIN)),
    "arrange": (lambda: arrange(URN), lambda: iid(4)(COIN)),
    "sequences": (lambda: PolyaUrn(URN).sequences(3), lambda: iid(3)(COIN)),
    "sum": (lambda: summed([(STEP, 5), (uniform(range(9)), 2)]), lambda: STEP.iid_sum(13)),
    "multisets": (
        lambda: summed([(multinomial(1)(COIN), 4), (multinomial(2)(uniform("bc")), 1)]),
        lambda: multinomial(6)(uniform("abc")),
    ),
    "generation": (lambda: FAMILY.generation(4), lambda: FAMILY.generation(5)),
    "mixture": (lambda: binomial(9) >> Dist({"3/4": "1/3", "1/4": "2/3"}), lambda: binomial(9)("5/12")),
    "range": (lambda: uniform(range(30, 0, -3)), lambda: uniform(range(0, 30, 3))),
    "colours": (
        lambda: polya(20)(URN).marginal("c", "a"),
        lambda: multinomial(20)(COIN).marginal("c", "a"),
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_draws_fit_the_table(name):
    make, wrong = CASES[name]
    with limits(outcomes=100):
        law = make()
    draws = sample(law, 2000, rng=1)
    assert is_postponed(law)
    assert law._stored is None
    assert chi_square(draws, law) > FITS
    assert chi_square(draws, wrong()) < REJECTS


def test_pairings():
    law = multiset_zip(PAIRS)
    counts = [chi["a", 0] + 3 * chi["d", 3] for seed in range(20) for chi in sample(law, 150, rng=seed)]
    assert law._stored is None
    assert chi_square(counts, law.map(lambda chi: chi["a", 0] + 3 * chi["d", 3])) > FITS
    assert chi_square(counts, law.map(lambda chi: chi["a", 0] + 3 * chi["a", 3])) < REJECTS


def test_a_row_that_cannot_occur_does_not_fit():
    deck = arrange(Multiset.of(range(52)))
    hands = sample(deck, 300, rng=1)
    assert goodness_of_fit(hands, deck, statistic=lambda row: row[0], rng=1).p_value > FITS
    assert goodness_of_fit([*hands, (0,) * 52], deck, statistic=lambda row: row[0], rng=1).p_value == 0


def test_real_sizes():
    assert sorted(sample(arrange(Multiset.of(range(52))), rng=1)) == list(range(52))
    assert {len(row) for row in sample(iid(1000)(uniform([(0, 1), (2, 3)])), 3, rng=1)} == {1000}
    assert abs(sample(uniform(range(1, 7)).iid_sum(10**12), rng=1) - 35 * 10**11) < 10**7
    with pytest.raises(TooLargeError, match="events"):
        sample(iid(1000)(COIN), 10**6)
