"""Choosing a prior by the number of clusters that it expects."""

import math
from fractions import Fraction
from functools import cache

from coalg import CRP
from coalg.decimals.openings import ON_BALLS
from coalg.exact.errors import InvalidValueError
from coalg.exact.inputs import rational
from coalg.exact.plain_numbers import Plain
from coalg.exact.rational import Rational
from coalg.exact.real import Real
from coalg.sampling.inputs import count, real
from coalg.shortcuts.families import Openings
from coalg.shortcuts.moments import mean_of_openings
from coalg.statistics.roots import NEARLY_ONE, fixed_alpha, positive_root, root_between, rounded, theta_from


def _moment(order: int, n: int, alpha: float, gap: float) -> Real:
    """A moment of the number of tables by its formula, which spares a small n its exact table."""
    model = CRP(alpha=Fraction(alpha), theta=Fraction(gap) - Fraction(alpha))
    tables, power = Openings(model, n=1, k=1, more=n - 1, start=1), [0] * order + [1]
    return Real.computed(lambda: mean_of_openings(tables, power, ON_BALLS))


def calibrate(customers: Plain, *, mean: Plain, sd: Plain | None = None, alpha: Plain | None = None) -> CRP:
    """The `CRP` under which so many customers use `mean` tables on average, for 1 < mean < customers.

    Give the standard deviation `sd` of that number too, and it finds 0 <= alpha < 1. Otherwise alpha is as
    given, or 0. The parameters are rounded to ten digits.

    >>> calibrate(3, mean="11/6")
    CRP(alpha=0, theta=1)
    >>> calibrate(100, mean=10, sd=1)
    Traceback (most recent call last):
    coalg.exact.errors.InvalidValueError: with a mean of ... sd must be from 2.6... to below 28.4605, not 1
    """
    n, target = count(customers, "the number of customers", 2), rational(mean, "the mean")
    if not 1 < target < n:
        raise InvalidValueError(f"the mean must be above 1 and below the {n:,} customers, not {mean}")
    if sd is not None and alpha is not None:
        raise InvalidValueError("the mean and alpha settle the prior; give sd or alpha, not both")

    @cache
    def gap(a: float) -> float:
        """theta + alpha, with which the mean grows."""
        return positive_root(lambda g: float(target - _moment(1, n, a, g)))

    def spread(a: float) -> float:
        return math.sqrt(_moment(2, n, a, gap(a)) - _moment(1, n, a, gap(a)) ** 2)

    discount = Rational(0) if alpha is None else fixed_alpha(alpha)
    if sd is not None:
        # As alpha nears 1, either all share a table or each has their own.
        wanted, least, most = real(sd, "sd"), spread(0.0), math.sqrt((target - 1) * (n - target))
        if not math.isclose(wanted, least, rel_tol=1e-10):
            if n == 2 or not least < wanted < spread(NEARLY_ONE):
                reach = f"{least:.6g}" if n == 2 else f"from {least:.6g} to below {most:.6g}"
                raise InvalidValueError(
                    f"with a mean of {float(target):.6g} tables for {n:,} customers, "
                    f"sd must be {reach}, not {sd}"
                )
            discount = rounded(Fraction(root_between(lambda a: spread(a) - wanted, 0.0, NEARLY_ONE)), 1)
    return CRP(alpha=discount, theta=theta_from(gap(float(discount)), discount))
