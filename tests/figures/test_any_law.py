"""`plot_dist` of laws that have no table."""

import numpy as np
import pytest
from scipy import stats

from coalg import *
from coalg.figures import plot_dist
from coalg.figures.heights import heights_of
from coalg.figures.series import series_on
from coalg.sampling import sample


class Die(Distribution):
    def expect(self, f=None):
        return sum(exact(k) / 21 * f(k) for k in range(1, 7))


class Rounded(Distribution):
    def expect(self, f=None):
        raise UndecidedError

    def prob(self, p):
        return sum(stats.norm(0, 3).cdf(k + 0.5) - stats.norm(0, 3).cdf(k - 0.5) for k in p)

    def draws(self, count, random):
        return random.normal(0, 3, count).round().astype(int).tolist()


@pytest.mark.parametrize(
    ("law", "chance"),
    [
        (Die(), lambda k: k / 21),
        (Rounded(), lambda k: stats.norm.cdf((k + 0.5) / 3) - stats.norm.cdf((k - 0.5) / 3)),
        (binomial(10**6)("1/3"), stats.binom(10**6, 1 / 3).pmf),
        (binomial(50)("1/3").approximate(), stats.binom(50, 1 / 3).pmf),
        (geometric("1/2").map(lambda k: 2 * k), lambda k: 0.5 ** (k / 2 + 1)),
        (OrderedCRP(theta="1/2").updown((), level=1).customers(), stats.nbinom(0.5, 0.5).pmf),
        (poisson(3), stats.poisson(3).pmf),
        (poisson(10**6), stats.poisson(10**6).pmf),
        (geometric("1/500"), stats.nbinom(1, 1 / 500).pmf),
        (negative_binomial(40, "1/4"), stats.nbinom(40, 1 / 4).pmf),
    ],
)
def test_the_heights_are_the_laws_and_hold_nearly_all_of_it(law, chance, ax):
    (drawn,) = series_on(plot_dist(law, ax=ax))
    assert drawn.heights == pytest.approx(chance(np.array(drawn.outcomes)), rel=1e-5, abs=1e-15)
    assert drawn.heights.sum() > 0.999


def test_a_sample_far_out_is_shown_with_its_chance(ax):
    (drawn,) = series_on(plot_dist(geometric("1/2"), [0, 40], ax=ax))
    assert (drawn.outcomes[-1], drawn.heights[-1]) == (40, 2.0**-41)


def test_a_density_and_the_histogram_of_its_sample(ax):
    plot_dist(Beta(200, 600), sample(Beta(200, 600), 50_000, rng=1), ax=ax)
    line, dots = (artist.get_xydata() for artist in ax.lines)
    assert ax.get_ylabel() == "density"
    assert line[:, 1] == pytest.approx(stats.beta(200, 600).pdf(line[:, 0]))
    assert dots[:, 1] == pytest.approx(stats.beta(200, 600).pdf(dots[:, 0]), abs=1.5)
    assert 0.15 < ax.get_xlim()[0] < ax.get_xlim()[1] < 0.35


@pytest.mark.parametrize("law", [Dirichlet([1, 2, 3]), gem(theta=1), Network(a=bernoulli("1/2"))])
def test_a_law_that_fits_no_axis_is_refused(law, ax):
    with pytest.raises(InvalidTypeError, match="marginal"):
        plot_dist(law, ax=ax)


def test_a_heavy_tail_shows_its_first_outcomes():
    law = gem(alpha="1/2", theta=1).mean()
    heights = heights_of(law.map(lambda k: k + 1), None).exact
    assert [heights[k + 1] for k in range(40)] == pytest.approx(list(map(float, law.take(40))))
    assert heights_of(Beta(2, 3).approximate(), None) == heights_of(Beta(2, 3), None)
