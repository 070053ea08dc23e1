from collections import Counter

import numpy as np
import pytest
from brute import refuses
from hypothesis import given
from hypothesis import strategies as st
from sampling.fit import FITS, REJECTS, mean_test
from scipy import stats

from coalg import *
from coalg.sampling import seating
from coalg.statistics import *
from coalg.statistics.rarefaction import species_law


def exact_species(counts, m):
    return hypergeometric(m)(dict(enumerate(counts))).fold(lambda k, _, count: k + (count > 0), 0)


@given(
    st.lists(st.integers(1, 5), min_size=1, max_size=5),
    st.sampled_from(["1/3", "1/2", "4/5", "95%"]),
    st.data(),
)
def test_rarefying_is_drawing_from_an_urn(counts, level, data):
    m = data.draw(st.integers(0, sum(counts)))
    law, found, tail = (
        hypergeometric(m)(dict(enumerate(counts))).map(len),
        rarefy(counts, m, level=level),
        (1 - exact(level)) / 2,
    )
    assert (found.mean, found.low, found.high) == (law.mean(), law.quantile(tail), law.quantile(1 - tail))


@pytest.mark.parametrize("m", [1, 7, 150, 299])
@pytest.mark.parametrize("counts", [[150, 60, 30, 11] + [3] * 8 + [1] * 25, [1] * 300, [2] * 150])
def test_the_transform_gives_the_whole_law_where_it_drops_terms(counts, m):
    first, chances = species_law(Counter(counts), m)
    assert chances == pytest.approx(
        exact_species(counts, m).to_numpy(range(first, first + len(chances))), abs=1e-12
    )


def test_rarefying_a_large_sample_agrees_with_subsamples():
    counts, random = 20_000 // np.arange(1, 2000), np.random.default_rng(1)
    seen = np.count_nonzero(random.multivariate_hypergeometric(counts, 5000, 400), axis=1)
    found = rarefy(counts, 5000, level="80%")
    assert mean_test(seen, found.mean) > FITS
    assert mean_test(seen, rarefy(counts, 5100).mean) < REJECTS
    assert [found.low, found.high] == pytest.approx(np.quantile(seen, [0.1, 0.9]), abs=5)


def test_predictions_cover_what_comes_next():
    crp, n, more = CRP(alpha="1/2", theta=5), 40, 40
    inside, surprises = Counter(), []
    for seed in range(200):
        seats = seating(crp, 20_000, rng=seed)
        counts = np.bincount(seats[:n])
        new, unseen = seats[: n + more].max() + 1 - len(counts), np.mean(seats[n:] >= len(counts))
        ahead, share = new_species(crp, counts, more, level=0.8), discovery(crp, counts, level=0.8)
        inside.update(new=int(ahead.low <= new <= ahead.high), share=int(share.low <= unseen <= share.high))
        surprises.append((new - float(ahead), unseen - float(share)))
    assert stats.binomtest(inside["share"], 200, 0.8).pvalue > FITS
    assert 0.75 < inside["new"] / 200 < 0.93  # whole ends hold a little more than the level
    assert all(mean_test(column, 0) > FITS for column in np.transpose(surprises))


def test_the_next_individual_is_one_more():
    for model in (CRP(alpha="1/3", theta=2), CRP(alpha=-1, theta=2), CRP(alpha=-1, theta=3)):
        assert discovery(model, [3, 1]).mean == new_species(model, [3, 1], 1).mean == model.seat([3, 1])[2]
    assert discovery(CRP(alpha=-1, theta=2), [3, 1]).high == 0
    assert new_species(Gnedin(gamma="1/2"), [3, 1], 1).mean == Gnedin(gamma="1/2").seat([3, 1])[2]


def test_refusals():
    refuses(ValueError, "new_species", rarefy, [2, 1], 4)
    for level in (0, 1, 95, "0.99999999"):
        refuses(ValueError, "level", rarefy, [2, 1], 2, level=level)
    refuses(TypeError, "Gibbs", new_species, fit([3, 1]), [3, 1], 2)
    refuses(ValueError, "at most 2 tables", discovery, CRP(alpha=-1, theta=2), [1, 1, 1])


def test_a_fit_in_place_of_its_model_is_told_the_remedy():
    with pytest.raises(TypeError, match=r"pass its \.model"):
        new_species(fit([5, 2, 1]), [5, 2, 1], 10)
