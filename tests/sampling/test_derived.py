"""Laws with no table that are made from others: by a verb, as a count, or as a skewer."""

import pytest
from sampling.fit import FITS, REJECTS, chi_square, kolmogorov, mean_test
from scipy import stats

from coalg import *
from coalg.sampling import sample

HALF = CRP(alpha="1/2", theta=1)
WAIT = geometric("1/3")


def thinned(n):
    return binomial(n)("1/2")


@pytest.mark.parametrize(
    ("make", "chance"),
    [
        (lambda: WAIT.map(lambda k: k // 2), stats.nbinom(1, 5 / 9).pmf),
        (lambda: poisson(6).bind(thinned), stats.poisson(3).pmf),
        (
            lambda: WAIT.bind(poisson).given(lambda k: k < 3).map(lambda k: 0 * k).bind(lambda _: WAIT),
            stats.nbinom(1, 1 / 3).pmf,
        ),
        (lambda: WAIT.given(lambda k: k > 2), stats.nbinom(1, 1 / 3, loc=3).pmf),
        (lambda: poisson(6).given(Predicate(lambda k: exact("3/4") ** k)), stats.poisson(4.5).pmf),
        (lambda: Beta(2, 3).map(lambda r: 1 - r).bind(binomial(9)), stats.betabinom(9, 3, 2).pmf),
        (
            lambda: Dirichlet([1, 2, 3]).map(lambda omega: omega[1]).bind(binomial(9)),
            stats.betabinom(9, 2, 4).pmf,
        ),
        (lambda: (multinomial(9) >> gem(theta=2)).map(lambda draw: draw[0]), stats.betabinom(9, 1, 2).pmf),
        (lambda: poisson(3).approximate(), stats.poisson(3).pmf),
        (lambda: polya(10**6)({"a": 2, "b": 10**6}).marginal("a"), stats.betabinom(10**6, 2, 10**6).pmf),
        (
            lambda: hypergeometric(500)({"a": 300, "b": 30_000}).marginal("a"),
            stats.hypergeom(30_300, 300, 500).pmf,
        ),
        (lambda: multinomial(10**6)({"a": "3e-6", "b": "0.999997"}).marginal("a"), stats.poisson(3).pmf),
        (
            lambda: OrderedCRP(alpha="1/4", theta="3/2").updown((), level=2).customers(),
            stats.nbinom(1.5, 1 / 3).pmf,
        ),
    ],
)
def test_a_law_made_from_another(make, chance):
    seen = sample(make(), 800, rng=1)
    assert chi_square(seen, {k: chance(k) for k in range(40)}) > FITS
    assert chi_square(seen, {k + 1: chance(k) for k in range(40)}) < REJECTS
    assert sample(make(), 0) == []


def test_a_prior_given_an_event():
    seen = sample(Beta(1, 1).map(lambda r: 2 * r).given(lambda x: x > 1), 500, rng=1)
    assert kolmogorov(list(map(float, seen)), stats.uniform(1, 1)) > FITS


def test_rejection_needs_a_bound_and_an_end():
    with pytest.raises(InvalidValueError, match="Predicate"):
        sample(WAIT.given(lambda k: exact(k) / 1000), rng=1)
    with limits(events=10**5), pytest.raises(TooLargeError, match="rejects"):
        sample(WAIT.given(lambda k: k > 500), rng=1)


@pytest.mark.parametrize("prior", [HALF, CRP(alpha=-1, theta=300), Gnedin(gamma="1/2")], ids=repr)
@pytest.mark.parametrize("sizes", [[], [5, 1, 1]])
def test_the_number_of_tables(prior, sizes):
    seen = sample(prior.new_tables(sizes, 250), 600, rng=1)
    assert chi_square(seen, prior.new_tables(sizes, 250)) > FITS
    assert chi_square(seen, prior.new_tables(sizes, 250).map(lambda k: k + 9)) < REJECTS


def test_the_tables_of_a_billion_customers():
    """Their mean is theta log(n) - theta digamma(theta), to within 1/n."""
    assert mean_test(sample(CRP(theta=1).tables(10**9), 1000, rng=1), 20.7233 + 0.5772) > FITS


@pytest.mark.parametrize(("alpha", "theta", "level"), [("1/4", 1, "1/2"), (0, "1/2", 1), ("3/4", 0, 2)])
def test_the_skewer_has_its_exact_law(alpha, theta, level):
    law, mirror = (
        OrderedCRP(alpha=alpha, theta=theta).updown(start, level=level) for start in ((3, 1), (1, 3))
    )
    seen, small = sample(law, 10_000, rng=1), [c for n in range(6) for c in compositions_of(n)]
    assert chi_square(seen, {c: law[c] for c in small}) > FITS
    assert chi_square(seen, {c: mirror[c] for c in small}) < REJECTS
    assert chi_square(sample(law.customers(), 2000, rng=1), {n: law.customers()[n] for n in range(9)}) > FITS
