"""The logarithm of `CRP.eppf` on balls, for 0 <= alpha < 1, in a time that grows with the distinct counts.

With so many bits, a difference over a tiny step is a derivative to every digit of a float. The steps go
forwards only, so they serve at alpha = 0 too.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial

from coalg import CRP
from coalg.exact.balls import Ball, ball, precision
from coalg.exact.inputs import rational
from coalg.exact.real import Real

_BITS, _STEP = 640, 2**140
Surface = Callable[[Ball, Ball], Ball]


def _point(alpha: float, gap: float | Fraction) -> tuple[Ball, Ball]:
    discount = ball(*alpha.as_integer_ratio())
    return discount, ball(*gap.as_integer_ratio()) - discount


def _slope(f: Surface, axis: int, alpha: Ball, theta: Ball) -> Ball:
    moved = f(alpha + ball(1 - axis, _STEP), theta + ball(axis, _STEP))
    return (moved - f(alpha, theta)) * _STEP


class Likelihood:
    """The log-likelihood of some counts. Its floats are alpha and `gap` = theta + alpha, which is above 0."""

    def __init__(self, sizes: Sequence[int]) -> None:
        self.n, self.k, self.spectrum = sum(sizes), len(sizes), Counter(sizes)

    def _front(self, alpha: Ball, theta: Ball) -> Ball:
        """log V(n, k), which is all that depends on theta."""
        more = self.k - 1
        opened = theta**more if alpha.is_zero() else alpha**more * (theta / alpha + 1).rising(more)
        return (opened / (theta + 1).rising(self.n - 1)).log()

    def _whole(self, alpha: Ball, theta: Ball) -> Ball:
        first = (1 - alpha).lgamma()
        tables = sum(c * ((m - alpha).lgamma() - first) for m, c in self.spectrum.items() if m > 1)
        return self._front(alpha, theta) + tables

    @staticmethod
    def _at(f: Surface, alpha: float, gap: float | Fraction) -> float:
        with precision(_BITS):
            return float(f(*_point(alpha, gap)).mid())

    def value(self, alpha: float, gap: float) -> float:
        return self._at(self._whole, alpha, gap)

    def alpha_score(self, alpha: float, gap: float | Fraction) -> float:
        return self._at(partial(_slope, self._whole, 0), alpha, gap)

    def theta_score(self, alpha: float, gap: float) -> float:
        return self._at(partial(_slope, self._front, 1), alpha, gap)

    def errors(self, alpha: float, gap: float, free: Sequence[int]) -> list[float]:
        """The standard errors of the free ones of (alpha, theta), from the observed information."""
        from flint import arb_mat

        with precision(_BITS):
            point = _point(alpha, gap)
            rows = [[-_slope(partial(_slope, self._whole, i), j, *point) for j in free] for i in free]
            covariance = arb_mat(rows).inv()
            return [float(covariance[i, i].sqrt().mid()) for i in range(len(free))]

    def of(self, model: CRP) -> Real:
        """Its value at a restaurant, with every digit right."""
        pairs = [rational(x, "a parameter").as_integer_ratio() for x in (model.alpha, model.theta)]
        return Real.computed(lambda: self._whole(*[ball(*pair) for pair in pairs]))
