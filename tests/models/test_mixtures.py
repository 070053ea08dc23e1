import pickle

import pytest
from brute import refuses

from coalg import *

COMPONENTS = Dist("1/2|1> + 1/3|2> + 1/6|4>")


@pytest.mark.parametrize("gamma", [1, "1/3"])
def test_a_finite_mixture_is_draws_from_an_urn_of_so_many_colours(gamma):
    prior = FiniteMixture(components=COMPONENTS, gamma=gamma)

    def sizes(m):
        draws = polya(5)(dict.fromkeys(range(m), gamma))
        return draws.map(lambda draw: (m, tuple(sorted(map(int, draw.values()), reverse=True))))

    joint = COMPONENTS.bind(sizes)
    assert prior.partitions(5) == joint.marginal(1) == prior.arrival >> prior.partitions(4)
    assert prior.tables(5) == joint.marginal(1).map(len)
    assert prior.reseating(5).stationary() == joint.marginal(1)
    assert prior.components_given([3, 2]) == joint.given(lambda x: x[1] == (3, 2)).marginal(0)
    assert prior.new_tables([2, 1], 3) == Gibbs(alpha=prior.alpha, weights=prior.V).new_tables([2, 1], 3)
    prior.check(12)
    refuses(ValueError, "never seats", prior.seat, [1] * 5)


def test_gnedins_rule_is_its_weights_for_every_gamma():
    prior = Gnedin(gamma=symbols("g"))
    by_weights = Gibbs(alpha=-1, weights=prior.V)
    assert all(prior.seat(sizes) == by_weights.seat(sizes) for sizes in partitions_of(5))
    assert prior.tables(5) == by_weights.tables(5)


def test_gnedins_model_is_the_mixture_over_its_components():
    prior, most = Gnedin(gamma="3/4"), 150
    tail = 1 - prior.components.cdf(most)
    part = sum(prior.components[m] * prior.with_components(m).eppf([3, 1]) for m in range(2, most + 1))
    # Among m components, three customers share one with a chance below 6 / m^2.
    assert 0 < prior.eppf([3, 1]) - part < tail * 6 / most**2


def test_they_are_values():
    for prior in (Gnedin(gamma="1/2"), FiniteMixture(components=COMPONENTS, gamma=2)):
        assert pickle.loads(pickle.dumps(prior)) == prior
        assert pickle.loads(pickle.dumps(prior.partitions(4))) == prior.partitions(4)
    assert FiniteMixture(components=COMPONENTS, gamma=symbols("g")).subs(g=2) == prior


def test_refusals():
    for gamma in (0, 1):
        refuses(ValueError, "gamma", Gnedin, gamma=gamma)
    refuses(ValueError, "gamma", FiniteMixture, components=COMPONENTS, gamma=0)
    refuses(ValueError, "from 1 up", FiniteMixture, components=uniform([0, 1]))
    refuses(TypeError, ".given(", FiniteMixture, components=poisson(2))
    assert FiniteMixture(components=geometric("1/2").given(range(1, 3))).components == Dist("2/3|1> + 1/3|2>")


def test_one_probability_checks_the_weights_that_it_uses():
    prior = Gibbs(alpha=0, weights=lambda n, k: 1 / factorial(n) * (2 if n == 40 else 1))
    assert prior.eppf([39]) == Rational(1, 39)
    for sizes in ([40], [1] * 40, [20, 20]):
        refuses(ValueError, "fails at n = 39", prior.eppf, sizes)
