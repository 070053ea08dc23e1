"""The prover alone, on laws that are nearly true."""

import pytest
from near_misses import FAMILIES, is_proved, is_true, made

from coalg.prover.core import sums


def findings(make, seeds):
    laws = [made(seed, make) for seed in seeds]
    return {(is_proved(found), is_true(found, grid)) for _, found, grid in laws}


@pytest.mark.parametrize("make", FAMILIES, ids=lambda make: make.__name__)
def test_no_near_miss_is_proved(make):
    found = findings(make, range(40))
    assert (True, False) not in found
    assert {(True, True), (False, False)} <= found


def test_a_prover_that_overlooks_the_range_of_a_term_is_caught(monkeypatch):
    monkeypatch.setattr(
        sums, "_stretches", lambda low, high, cuts: [(low, high)] * any(s != 2 for _, s in cuts)
    )
    (telescoping,) = (make for make in FAMILIES if make.__name__ == "telescoping")
    assert (True, False) in findings(telescoping, range(40))
