import numpy as np
import pytest
from brute import refuses
from sampling.fit import FITS, REJECTS, chi_square, mean_test, repeat

from coalg import *
from coalg.sampling import poisson_dirichlet, reseating_path, seating, table_sizes
from coalg.statistics import abundances, set_partition

MIXTURES = [Gnedin(gamma="4/5"), FiniteMixture(components=uniform([1, 3, 4]), gamma="1/2")]
OWN = Gibbs(alpha="1/2", weights=lambda n, k: sum(CRP(alpha="1/2", theta=t).V(n, k) for t in (0, 5)) / 2)
WRONG = CRP(theta=1)


@pytest.mark.parametrize("prior", [*MIXTURES, OWN], ids=["Gnedin", "mixture", "own"])
def test_every_sampler_of_the_restaurant_takes_any_gibbs_prior(prior):
    for draws, law in [
        (repeat(500, lambda rng: set_partition(seating(prior, 4, rng=rng))), "set_partitions"),
        (repeat(500, lambda rng: abundances(table_sizes(prior, 4, rng=rng))), "partitions"),
        ([*map(abundances, reseating_path(prior, [4], 200_000, every=200, rng=1).sizes)], "partitions"),
    ]:
        assert chi_square(draws, getattr(prior, law)(4)) > FITS
        assert chi_square(draws, getattr(WRONG, law)(4)) < REJECTS


@pytest.mark.parametrize("prior", MIXTURES, ids=repr)
def test_a_mixtures_proportions_meet_as_two_customers_do(prior):
    meetings = repeat(400, lambda rng: (poisson_dirichlet(prior, 200, rng=rng) ** 2).sum())
    assert mean_test(meetings, prior.eppf([2])) > FITS
    assert mean_test(meetings, prior.eppf([2]) - 0.15) < REJECTS


def test_countless_components_seat_everyone_alone():
    assert np.all(table_sizes(Gnedin(gamma="1e-9"), 50, rng=1) == 1)


def test_refusals():
    refuses(TypeError, "table_sizes", poisson_dirichlet, OWN, 2)
    refuses(ValueError, "never seats", reseating_path, MIXTURES[1], [1] * 5, 1)
