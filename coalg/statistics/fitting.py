"""The restaurant under which some counts are most likely."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from itertools import pairwise

from coalg import CRP
from coalg.exact.errors import InvalidValueError
from coalg.exact.inputs import rational
from coalg.exact.plain_numbers import Plain
from coalg.exact.rational import Rational
from coalg.exact.real import Real
from coalg.sampling.inputs import count, real
from coalg.statistics.counts import Counts, observed
from coalg.statistics.likelihood import Likelihood
from coalg.statistics.roots import NEARLY_ONE, fixed_alpha, positive_root, root_between, rounded, theta_from

_GRID = [*(i / 10 for i in range(10)), 0.97, 0.997, NEARLY_ONE]


@dataclass(frozen=True, repr=False)
class Fit:
    """A fitted `model`, whose parameters are rounded to ten digits, and the `counts` that it was fitted to.

    `log_likelihood` is the logarithm of `model.eppf(counts)`. `alpha_error` and `theta_error` are standard
    errors from the observed information; each is None if its parameter was fixed, or is at its bound.

    >>> fitted = fit([5, 4, 4, 2])
    >>> fitted.model.alpha, fitted.at_boundary, fitted.alpha_error, round(fitted.theta_error, 2)
    (0, True, None, 0.99)
    """

    model: CRP
    counts: tuple[int, ...]
    log_likelihood: Real
    alpha_error: float | None
    theta_error: float | None
    at_boundary: bool
    """Whether alpha was free, and the likelihood is greatest at its bound 0."""

    def __repr__(self) -> str:
        def line(name: str, error: float | None) -> str:
            if error is not None:
                remark = f"standard error {error:.3g}"
            elif name == "alpha" and self.at_boundary:
                remark = "at its bound: these counts need no discount, and the fit is Ewens's"
            else:
                remark = "fixed"
            return f"{name} = {float(getattr(self.model, name)):.6g} ({remark})"

        head = f"{sum(self.counts):,} individuals of {len(self.counts):,} species"
        rows = line("alpha", self.alpha_error), line("theta", self.theta_error)
        return "\n".join([f"{head}, log-likelihood {self.log_likelihood:.2f}", *rows])


def _require_a_maximum(n: int, k: int, theta: Rational | None) -> None:
    if n == 1:
        raise InvalidValueError("one individual is equally likely under every restaurant, so none fits best")
    if k == n:
        raise InvalidValueError(
            "every species was seen once, so there is no best fit: "
            "the likelihood keeps rising as theta grows, or as alpha nears 1"
        )
    if k == 1 and (theta is None or theta <= 0):
        raise InvalidValueError(
            "only one species was seen, so there is no best fit: "
            "the likelihood keeps rising as theta + alpha falls to 0"
        )


def _best_gap(likelihood: Likelihood, alpha: float) -> float:
    """theta + alpha, at the one root of theta's score."""
    return positive_root(partial(likelihood.theta_score, alpha))


def _best_alpha(likelihood: Likelihood) -> float:
    """The best of the peaks along a grid, since the profile is not known to have only one."""
    gap = cache(partial(_best_gap, likelihood))
    score = cache(lambda alpha: likelihood.alpha_score(alpha, gap(alpha)))
    peaks = [root_between(score, a, b) for a, b in pairwise(_GRID) if score(a) > 0 >= score(b)]
    if score(NEARLY_ONE) > 0:
        raise InvalidValueError("the best alpha is too near 1 to be found")
    return max([0.0] * (score(0.0) <= 0) + peaks, key=lambda alpha: likelihood.value(alpha, gap(alpha)))


def _best_alpha_at(likelihood: Likelihood, theta: float) -> float:
    """For a fixed theta, the log-likelihood is concave."""

    def score(alpha: float) -> float:
        return likelihood.alpha_score(alpha, Fraction(theta) + Fraction(alpha))

    least = 0.0 if theta > 0 else math.nextafter(1e-20 - theta, 1)
    if theta > 0 and score(0.0) <= 0:
        return 0.0
    if least >= NEARLY_ONE or not score(least) > 0 >= score(NEARLY_ONE):
        raise InvalidValueError("with this theta, the best alpha is too near its bound to be found")
    return root_between(score, least, NEARLY_ONE)


def fit(counts: Counts, *, alpha: Plain | None = None, theta: Plain | None = None) -> Fit:
    """The `CRP` with 0 <= alpha < 1 that makes the counts most likely. A parameter that is given stays fixed.

    If only one species was seen, or each only once, the likelihood has no maximum, and an error says so.

    >>> fit([40, 9, 4, 2, 2, 1, 1, 1, 1, 1, 1, 1])
    64 individuals of 12 species, log-likelihood -78.39
    alpha = 0.5275 (standard error 0.198)
    theta = 0.437611 (standard error 1.25)
    """
    sizes = observed(counts)
    count(sum(sizes), "the number of individuals")
    likelihood = Likelihood(sizes)
    a, t = None if alpha is None else fixed_alpha(alpha), None if theta is None else rational(theta, "theta")
    if t is not None and t <= -1:
        raise InvalidValueError(f"theta must be above -1, not {t!r}")
    if a is None or t is None:
        _require_a_maximum(likelihood.n, likelihood.k, t)
    if a is None and t is None:
        a = rounded(Fraction(_best_alpha(likelihood)), 1)
    elif a is None and t is not None:
        a = rounded(Fraction(_best_alpha_at(likelihood, real(t, "theta"))), 1, -t)
    assert a is not None
    if t is None:
        t = theta_from(_best_gap(likelihood, float(a)), a)
    model, at_boundary = CRP(alpha=a, theta=t), alpha is None and a == 0
    free = [0] * (alpha is None and not at_boundary) + [1] * (theta is None)
    errors = dict(zip(free, likelihood.errors(float(a), float(t + a), free), strict=True)) if free else {}
    return Fit(model, sizes, likelihood.of(model), errors.get(0), errors.get(1), at_boundary)
