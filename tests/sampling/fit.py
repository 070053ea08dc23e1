"""Goodness of fit. A seeded sample fits its law at p > 0.001, and rejects a wrong one at p < 10^-6."""

from collections import Counter

import numpy as np
from scipy import stats

FITS, REJECTS = 1e-3, 1e-6


def chi_square(draws, law):
    """The p-value of the draws under a mapping of probabilities, with rare and unlisted outcomes pooled."""
    seen = Counter(draws)
    n = seen.total()
    common = {x: n * float(p) for x, p in law.items() if n * float(p) >= 10}
    observed, expected = [seen[x] for x in common], list(common.values())
    rest_observed, rest_expected = n - sum(observed), n - sum(expected)
    if rest_expected > 1e-6:
        observed, expected = [*observed, rest_observed], [*expected, rest_expected]
    elif rest_observed:
        return 0.0
    assert len(expected) > 1
    return stats.chisquare(observed, expected).pvalue


def mean_test(values, mean):
    return stats.ttest_1samp(np.asarray(values, float), float(mean)).pvalue


def kolmogorov(values, law):
    return stats.kstest(values, law.cdf).pvalue


def repeat(n, experiment, seed=1):
    rng = np.random.default_rng(seed)
    return [experiment(rng) for _ in range(n)]
