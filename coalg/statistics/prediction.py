"""Looking ahead: what further individuals will bring, if they follow a model."""

from scipy.special import betaincinv

from coalg import CRP, Gibbs
from coalg.exact.inputs import rational
from coalg.exact.plain_numbers import Plain
from coalg.exact.real import as_real
from coalg.sampling.inputs import instance, real
from coalg.statistics.counts import Counts, observed
from coalg.statistics.estimate import Estimate, tail_of


def new_species(model: Gibbs, counts: Counts, more: Plain, *, level: Plain = "95%") -> Estimate:
    """The number of species not yet seen among `more` further individuals: `model.new_tables`, summed up.

    The interval takes the model as known. It leaves out the error of a fit.

    >>> new_species(CRP(theta=5), [30, 10, 5, 2, 1, 1, 1], 100)
    5.20991 (95%: 1 to 10)
    """
    tail = tail_of(level)
    law = instance(model, "the model", Gibbs).new_tables(observed(counts), more).approximate()
    return Estimate(law.mean(), law.quantile(tail), law.quantile(1 - tail), 1 - 2 * tail)


def discovery(model: CRP, counts: Counts, *, level: Plain = "95%") -> Estimate:
    """The chance that the next individual is of a new species, which is the unseen share of the population.

    After n individuals of k species, that share is Beta(theta + k alpha, n - k alpha). The interval takes the
    model as known. For any other Gibbs-type prior, the mean is `model.chance(0, customers=n, tables=k)`.

    >>> discovery(CRP(theta=1), [3])
    0.25 (95%: 0.00840376 to 0.707598)
    """
    sizes, tail = observed(counts), tail_of(level)
    n, k = sum(sizes), len(sizes)
    chance = rational(instance(model, "the model", CRP).chance(0, customers=n, tables=k), "the chance")
    unseen, seen = (real(share * (n + model.theta), "theta") for share in (chance, 1 - chance))
    low, high = (float(betaincinv(unseen, seen, float(q))) if chance else 0.0 for q in (tail, 1 - tail))
    return Estimate(as_real(chance), low, high, 1 - 2 * tail)  # type: ignore[arg-type]
