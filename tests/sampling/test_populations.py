from itertools import pairwise

import numpy as np
import pytest
from sampling.fit import FITS, REJECTS, chi_square, repeat

from coalg import GaltonWatson, MarkovChain, moran, wright_fisher
from coalg.kets.channel import Channel
from coalg.kets.dist import Dist, dirac
from coalg.kets.multiset import Multiset
from coalg.sampling import chain_path, galton_watson_path, moran_path, wright_fisher_path

START = Multiset("3|b> + 1|c>")
MUTATE = Channel({"a": Dist("1/2|a> + 1/2|b>"), "b": Dist("2/3|b> + 1/3|a>"), "c": dirac("c")})


def test_a_chains_steps_follow_its_rows():
    rows = {"sun": Dist("3/4|sun> + 1/4|rain>"), "rain": Dist("1/2|sun> + 1/2|rain>")}
    path = chain_path(MarkovChain(rows), "rain", 5000, rng=1)
    assert (path[0], len(path)) == ("rain", 5001)
    for state, other in (("sun", "rain"), ("rain", "sun")):
        after = [b for a, b in pairwise(path) if a == state]
        assert chi_square(after, rows[state]) > FITS
        assert chi_square(after, rows[other]) < REJECTS


@pytest.mark.parametrize("mutation", [None, "1/2", MUTATE], ids=["none", "present", "channel"])
@pytest.mark.parametrize(
    ("sampler", "model", "other"),
    [(moran_path, moran, wright_fisher), (wright_fisher_path, wright_fisher, moran)],
)
def test_populations_follow_their_exact_chains(sampler, model, other, mutation):
    def last(rng):
        census = sampler(START, 3, mutation=mutation, every=2, rng=rng)
        return Multiset(dict(zip(census.types, census.counts[-1].tolist(), strict=True)))

    draws = repeat(2000, last)
    assert chi_square(draws, model(START, mutation).after(3, dirac(START))) > FITS
    assert chi_square(draws, other(START, mutation).after(3, dirac(START))) < REJECTS


@pytest.mark.parametrize("sampler", [moran_path, wright_fisher_path])
def test_a_lost_type_never_returns_by_mutation_to_those_present(sampler):
    counts = sampler(Multiset(dict.fromkeys(range(7), 1)), 500, mutation="1/10", rng=1).counts
    assert (counts.sum(axis=1) == 7).all()
    assert np.count_nonzero(counts[-1]) == 1
    assert not ((counts[:-1] == 0) & (counts[1:] > 0)).any()


@pytest.mark.parametrize("sampler", [moran_path, wright_fisher_path])
def test_thousands_of_types_mutate_to_their_neighbours(sampler):
    start, steps = Multiset(dict.fromkeys(range(0, 4000, 2), 1)), 200_000 if sampler is moran_path else 1
    counts = sampler(start, steps, mutation=lambda i: dirac(i | 1), every=steps, rng=1).counts[-1]
    assert (counts[::2].sum(), counts[1::2].sum(), counts.min()) == (0, 2000, 0)


def test_records_of_a_moran_path_do_not_change_it():
    each, some = (moran_path(START, 500_000, mutation=MUTATE, every=k, rng=1).counts for k in (1, 1000))
    assert (each[::1000] == some).all()
    assert abs(np.diff(each, axis=0)).sum(axis=1).max() == 2


@pytest.mark.parametrize("emigration", [None, Dist("1/2|0> + 1/2|2>")])
def test_galton_watson_generations_have_their_exact_law(emigration):
    model = GaltonWatson(Dist("1/4|0> + 1/4|1> + 1/2|3>"), emigration)
    draws = repeat(2000, lambda rng: int(galton_watson_path(model, 2, start=2, rng=rng)[2]))
    assert chi_square(draws, model.generation(2, start=2)) > FITS
    assert chi_square(draws, model.generation(2, start=1)) < REJECTS
