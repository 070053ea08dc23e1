"""Restaurants on real data: fit, predict, test, and check a sampler.

Counts of species may be a list, an array, a Counter, a Series or a Multiset, and may hold zeros.

>>> from collections import Counter
>>> rarefy(Counter("abracadabra"), 5)
3.35065 (95%: 2 to 5)
"""

from coalg.statistics.calibration import calibrate
from coalg.statistics.clusters import ClusterPosterior, cluster_posterior
from coalg.statistics.counts import abundances, set_partition
from coalg.statistics.estimate import Estimate
from coalg.statistics.fitting import Fit, fit
from coalg.statistics.goodness import GoodnessOfFit, goodness_of_fit
from coalg.statistics.neutral import Neutrality, neutrality
from coalg.statistics.prediction import discovery, new_species
from coalg.statistics.rarefaction import rarefy

__all__ = [
    "ClusterPosterior",
    "Estimate",
    "Fit",
    "GoodnessOfFit",
    "Neutrality",
    "abundances",
    "calibrate",
    "cluster_posterior",
    "discovery",
    "fit",
    "goodness_of_fit",
    "neutrality",
    "new_species",
    "rarefy",
    "set_partition",
]
