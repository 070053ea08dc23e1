import math

import numpy as np
import pytest
from brute import refuses
from sampling.fit import FITS, REJECTS, kolmogorov, mean_test
from scipy import stats

from coalg import *
from coalg.sampling import table_sizes
from coalg.statistics import *

COUNTS = [40, 9, 4, 2, 2, 1, 1, 1, 1, 1, 1, 1]


def exact_log(alpha, theta, counts=COUNTS):
    return CRP(alpha=alpha, theta=theta).eppf(counts).log()


@pytest.mark.parametrize(
    ("counts", "fixed"),
    [
        (COUNTS, {}),
        (COUNTS, {"alpha": "1/4"}),
        (COUNTS, {"theta": 2}),
        (COUNTS, {"theta": 0}),
        (COUNTS, {"theta": "-9/10"}),
        (COUNTS, {"theta": 50}),
        ([5, 4, 4, 2], {}),
        ([300] + [1] * 30, {}),
        ([2] + [1] * 60, {}),
    ],
)
def test_no_neighbour_of_a_fit_is_more_likely_by_the_exact_formula(counts, fixed):
    fitted = fit(counts, **fixed)
    best = fitted.model.arguments()
    assert fitted.log_likelihood == exact_log(**best, counts=counts)
    assert all(best[name] == exact(x) for name, x in fixed.items())
    for name in best.keys() - fixed.keys():
        for step in (exact("1e-8"), exact("-1e-8")):
            near = best | {name: best[name] + step * (abs(best[name]) or 1)}
            assert near["alpha"] < 0 or exact_log(**near, counts=counts) < fitted.log_likelihood
    if not fixed:
        grid = [(a / exact(8), t) for a in range(8) for t in ("1/10", 1, 10, 1000)]
        assert all(exact_log(a, t, counts) < fitted.log_likelihood for a, t in grid)


def test_a_fit_with_a_closed_form():
    # theta / ((theta + 1) (theta + 2)) peaks at sqrt(2), and alpha (1 - alpha) / 2 at 1/2 with curvature 8.
    assert fit([2, 1], alpha=0).model.theta == exact("1.414213562")
    stable = fit([2, 1], theta=0)
    assert (stable.model.alpha, stable.theta_error) == (exact("1/2"), None)
    assert stable.alpha_error == pytest.approx(8**-0.5)


def test_standard_errors_are_the_curvature_of_the_exact_formula():
    fitted, h = fit(COUNTS), exact("1e-8")
    point, steps = np.array([fitted.model.alpha, fitted.model.theta]), h * np.eye(2, dtype=object)

    def bend(u, v):
        corners = (i * j * exact_log(*(point + i * u + j * v)) for i in (1, -1) for j in (1, -1))
        return float(sum(corners) / (4 * h * h))

    covariance = np.linalg.inv([[-bend(u, v) for v in steps] for u in steps])
    assert [fitted.alpha_error, fitted.theta_error] == pytest.approx(np.sqrt(np.diag(covariance)), rel=1e-9)


def test_simulated_parameters_are_recovered_within_their_errors():
    fits = [fit(table_sizes(CRP(alpha="2/5", theta=100), 5000, rng=seed)) for seed in range(40)]
    for name, truth, wrong in [("alpha", 0.4, 0.37), ("theta", 100, 125)]:
        found, errors = np.array(
            [(float(getattr(f.model, name)), getattr(f, f"{name}_error")) for f in fits]
        ).T
        assert kolmogorov((found - truth) / errors, stats.norm) > FITS
        assert mean_test((found - wrong) / errors, 0) < REJECTS


def test_the_boundaries_are_said_plainly():
    even = fit([5, 4, 4, 2])
    assert (even.at_boundary, even.alpha_error) == (True, None)
    assert "at its bound" in repr(even)
    assert even.theta_error == fit([5, 4, 4, 2], alpha=0).theta_error
    assert "fixed" in repr(fit(COUNTS, alpha=0, theta=1))
    assert fit([7], theta=1).at_boundary
    for fixed in ({}, {"alpha": "1/2"}, {"theta": 0}):
        refuses(ValueError, "only one species", fit, [7], **fixed)
        refuses(ValueError, "seen once", fit, [1, 1, 1], **fixed)
        refuses(ValueError, "one individual", fit, [1], **fixed)
    refuses(ValueError, "alpha must be", fit, COUNTS, alpha=-1)
    refuses(ValueError, "theta must be", fit, COUNTS, theta=-1)
    refuses(ValueError, "theta > -alpha", fit, COUNTS, alpha=0, theta=0)


def test_extreme_counts_keep_their_digits():
    # With one pair among n, the score is (n - 2)/theta - sum 1/(theta + i), whose root is near n^2 / 2.
    n, step = 2000, exact("1e-9")
    theta = fit([2] + [1] * (n - 2), alpha=0).model.theta
    scores = [
        (n - 2) / t - sum(Real("1") / (t + i) for i in range(1, n))
        for t in (theta * (1 - step), theta * (1 + step))
    ]
    assert scores[0] > 0 > scores[1]


@pytest.mark.parametrize(
    ("n", "mean", "asked"),
    [
        (30, 5, {}),
        (30, 5, {"sd": 4}),
        (30, "1.01", {"sd": 0.3}),
        (30, 29.5, {"sd": 2}),
        (3, 2, {"alpha": "9/10"}),
    ],
)
def test_a_calibrated_prior_has_its_moments_by_the_exact_table(n, mean, asked):
    tables = calibrate(n, mean=mean, **asked).tables(n)
    assert float(tables.mean()) == pytest.approx(float(mean), rel=1e-8)
    if "sd" in asked:
        assert math.sqrt(tables.variance()) == pytest.approx(asked["sd"], rel=1e-8)


def test_calibration_for_a_billion():
    tables = calibrate(10**9, mean=1000, sd=200).tables(10**9).approximate()
    assert [float(tables.mean()), float(tables.variance())] == pytest.approx([1000, 200**2], rel=1e-7)


def test_an_unreachable_pair_is_refused_with_the_range():
    least = math.sqrt(calibrate(30, mean=5).tables(30).variance())
    for sd in (-1, least - 1e-6, 10):
        refuses(ValueError, f"from {least:.6g} to below 10,", calibrate, 30, mean=5, sd=sd)
    assert 0 < calibrate(30, mean=5, sd=least + 1e-6).alpha < 1e-5
    assert 0.999 < calibrate(30, mean=5, sd=9.9999).alpha < 1
    assert calibrate(2, mean=1.5, sd=0.5) == CRP(theta=1)
    refuses(ValueError, "must be 0.5,", calibrate, 2, mean=1.5, sd=0.6)
    for mean in (1, 30):
        refuses(ValueError, "above 1 and below the 30", calibrate, 30, mean=mean)
    refuses(ValueError, "not both", calibrate, 30, mean=5, sd=3, alpha=0)
