from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest
from sampling.fit import FITS, REJECTS, chi_square, kolmogorov, mean_test, repeat
from scipy import integrate, special, stats

from coalg import CRP, OrderedCRP
from coalg.sampling import kernels, poisson_dirichlet, reseating_path, seating, table_sizes

PARAMETERS = [("1/2", 1), (0, 2), ("3/4", "-1/2"), ("-1/3", 1), ("0.999", "-0.998")]
ORDERED = [("1/2", 0), ("1/4", 2), (0, 1)]


def partition(sizes):
    return tuple(sorted(sizes.tolist(), reverse=True))


@pytest.mark.parametrize(("alpha", "theta"), PARAMETERS)
def test_seatings_have_their_sequence_probabilities(alpha, theta):
    crp = CRP(alpha=alpha, theta=theta)
    seatings = [
        s for s in product(range(5), repeat=5) if all(x <= max((-1, *s[:i])) + 1 for i, x in enumerate(s))
    ]
    draws = repeat(4000, lambda rng: tuple(seating(crp, 5, rng=rng).tolist()))
    assert chi_square(draws, {s: crp.sequence_prob(s) for s in seatings}) > FITS
    assert chi_square(draws, {s: CRP(alpha="1/4", theta="1/2").sequence_prob(s) for s in seatings}) < REJECTS


@pytest.mark.parametrize(("alpha", "theta"), PARAMETERS)
def test_table_sizes_have_the_partition_law(alpha, theta):
    crp = CRP(alpha=alpha, theta=theta)
    draws = repeat(3000, lambda rng: partition(table_sizes(crp, 7, rng=rng)))
    assert chi_square(draws, crp.partitions(7)) > FITS
    assert chi_square(draws, CRP(alpha="1/4", theta="1/2").partitions(7)) < REJECTS


@pytest.mark.parametrize(("alpha", "theta"), ORDERED)
@pytest.mark.parametrize("sizes", [table_sizes, lambda *args, rng: np.bincount(seating(*args, rng=rng))])
def test_ordered_samplers_have_the_composition_law(alpha, theta, sizes):
    model = OrderedCRP(alpha=alpha, theta=theta)
    draws = repeat(2500, lambda rng: tuple(sizes(model, 5, rng=rng).tolist()))
    assert chi_square(draws, model.compositions(5)) > FITS
    assert chi_square([draw[::-1] for draw in draws], model.compositions(5)) < REJECTS


def test_a_huge_restaurant_has_a_beta_first_table_and_the_expected_number_of_tables():
    n = 10**12
    draws = repeat(400, lambda rng: table_sizes(CRP(alpha="1/5", theta=2), n, rng=rng))
    assert {int(sizes.sum()) for sizes in draws} == {n}
    assert kolmogorov([sizes[0] / n for sizes in draws], stats.beta(0.8, 2.2)) > FITS
    assert mean_test(list(map(len, draws)), 10 * (special.gamma(2) / special.gamma(2.2) * n**0.2 - 1)) > FITS


def test_long_runs_carry_on_across_the_loops_pauses():
    n, crp = 2 * kernels.BURST + 5, CRP(alpha="0.99", theta=1000)
    seats = seating(crp, n, rng=1)
    assert np.array_equal(seats[:1000], seating(crp, 1000, rng=1))
    assert set(np.diff(np.maximum.accumulate(seats))) == {0, 1}
    for sizes in (lambda m: np.bincount(seating(m, n, rng=1)), lambda m: table_sizes(m, n, rng=1)):
        plain, in_a_row = sizes(crp), sizes(OrderedCRP(alpha="0.99", theta=1000))
        assert len(plain) > kernels.BURST
        assert np.array_equal(np.sort(plain), np.sort(in_a_row))


@pytest.mark.parametrize("model", [CRP(alpha="1/2", theta=0), OrderedCRP(alpha="1/2", theta=0)])
def test_no_customers_and_one_customer(model):
    assert [seating(model, n).tolist() for n in (0, 1)] == [[], [0]]
    assert [table_sizes(model, n).tolist() for n in (0, 1)] == [[], [1]]
    path = reseating_path(model, [1], 2)
    assert [(t.tolist(), s.tolist()) for t, s in zip(*path[1:], strict=True)] == [
        ([i], [1]) for i in range(3)
    ]


def largest_mean(alpha, theta):
    """The mean largest weight: Golomb and Dickman's integral, and its two-parameter form."""
    if alpha == 0:
        return integrate.quad(lambda x: np.exp(-x - theta * special.exp1(x)), 0, np.inf)[0]

    def integrand(x):
        whole = special.gamma(1 - alpha) * special.gammainc(1 - alpha, x) * x**alpha + np.exp(-x)
        return (
            x**theta
            * np.exp(-x)
            * whole ** (-1 - theta / alpha)
            * special.gamma(1 - alpha) ** (theta / alpha)
        )

    return integrate.quad(integrand, 0, np.inf)[0]


@pytest.mark.parametrize(("alpha", "theta"), [(0, 1), (0, 200), (0.5, 0), (0.9, 2)])
def test_the_largest_proportion_has_its_known_mean(alpha, theta):
    draws = np.array(repeat(600, lambda rng: poisson_dirichlet(CRP(alpha=alpha, theta=theta), 2, rng=rng)))
    assert (draws[:, 0] > draws[:, 1]).all()
    assert mean_test(draws[:, 0], largest_mean(alpha, theta)) > FITS
    assert mean_test(draws[:, 0], 1.25 * largest_mean(alpha, theta)) < REJECTS


def test_with_negative_alpha_the_proportions_are_a_sorted_dirichlet():
    draws = np.array(repeat(1000, lambda rng: poisson_dirichlet(CRP(alpha=-1, theta=3), 4, rng=rng)))
    assert np.allclose(draws.sum(axis=1), 1)
    assert not draws[:, 3].any()
    assert min(mean_test(draws[:, i], mean) for i, mean in enumerate([11 / 18, 5 / 18, 2 / 18])) > FITS


@pytest.mark.parametrize(
    "model",
    [CRP(alpha=a, theta=t) for a, t in PARAMETERS[:4]] + [OrderedCRP(alpha=a, theta=t) for a, t in ORDERED],
    ids=repr,
)
def test_reseating_steps_follow_the_exact_chain(model):
    read = partition if isinstance(model, CRP) else lambda sizes: tuple(sizes.tolist())
    states = [read(sizes) for sizes in reseating_path(model, (2, 1, 1), 12_000, rng=1).sizes]
    chain, wrong = model.reseating(4), type(model)(alpha="9/10", theta=9).reseating(4)
    for state, _ in Counter(states).most_common(3):
        after = [b for a, b in pairwise(states) if a == state]
        assert chi_square(after, chain(state)) > FITS
        assert chi_square(after, wrong(state)) < REJECTS


def test_tables_keep_their_names_and_order_and_thinning_changes_nothing():
    model = OrderedCRP(alpha="1/2", theta=1)
    path = reseating_path(model, (5, 3, 8), 1000, rng=1)
    closed = set()
    for before, after in pairwise(row.tolist() for row in path.tables):
        assert [x for x in before if x in after] == [x for x in after if x in before]
        assert closed.isdisjoint(after)
        closed |= set(before) - set(after)
    thin = reseating_path(model, (5, 3, 8), 1000, every=300, rng=1)
    assert thin.steps.tolist() == [0, 300, 600, 900, 1000]
    assert all(
        np.array_equal(sizes, path.sizes[step]) for step, sizes in zip(thin.steps, thin.sizes, strict=True)
    )
