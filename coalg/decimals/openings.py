"""The number of tables of a CRP: its chances by a recurrence in floats, and its moments by their formulas."""

from collections.abc import Callable
from functools import cache
from typing import Any

from coalg.decimals.routes import Enclosure, ball_of
from coalg.decimals.stirling import ByStirling, check_length
from coalg.exact.balls import Ball, ball
from coalg.exact.errors import TooLargeError
from coalg.exact.limits import fits
from coalg.exact.rational import Rational
from coalg.exact.real import Real
from coalg.kets.dist import Dist
from coalg.shortcuts.families import Openings
from coalg.shortcuts.moments import Arithmetic, mean_of_openings, polynomial_of
from coalg.shortcuts.progress import progress

_DEEPEST = 640
"""Below 2^-640, a product with a coefficient could underflow."""
_UNIT_BITS = {1: 53, 2: 100}
"""One rounding changes a number of one float, or of two, by a share of at most 2 to the minus this."""


def _power_sum(x: Rational, s: int, m: int) -> Ball:
    first, last = ball_of(x), ball_of(x + m)
    return last.digamma() - first.digamma() if s == 1 else ball(s).zeta(first) - ball(s).zeta(last)


ON_BALLS = Arithmetic(ball_of, lambda x, y, m: ball_of(x).rising(m) / ball_of(y).rising(m), _power_sum)


def _floats(first: Rational, step: Rational, count: int, parts: int) -> Any:
    """first + i step, for each i < count, as the nearest float, and in a second row what that leaves."""
    import numpy as np

    bottom = first.denominator * step.denominator
    start, stride = int(first * bottom), int(step * bottom)
    tops = [start + i * stride for i in range(count)]
    rows = [[top / bottom for top in tops]]
    if parts == 2:
        pairs = zip(tops, map(float.as_integer_ratio, rows[0]), strict=True)
        rows.append([(top * d - n * bottom) / (bottom * d) for top, (n, d) in pairs])
    return np.array(rows)


class Tables(ByStirling):
    """The recurrence is the faster way where there are many tables, and its digits are enough."""

    lists_whole_chances = False

    def __init__(self, law: Dist[int], family: Openings, alpha: Rational, theta: Rational) -> None:
        super().__init__(law, family, alpha)
        self.theta = theta
        self._in_floats = cache(self._recurrence)

    def _recurrence(self, parts: int, bits: int, depth: int) -> Enclosure | None:
        """None if the rounding would leave fewer bits."""
        import numpy as np
        from flint import arb

        from coalg.decimals.kernels import seat

        (_, n, k, more, start), a, t = self.family, self.alpha, self.theta
        unit, cut = 2.0 ** -_UNIT_BITS[parts], 2.0 ** -(depth + more.bit_length() + 2)
        is_tame = (
            n + more < 2**53 and max(abs(a), abs(t)) < 2**60 and min(1 - a, t + k * a) > Rational(1, 2**200)
        )
        if not is_tame or 3 * more * unit > min(2.0**-bits, 2**-10):
            return None
        # Place 1 stands for no new table, so that each place has one before it.
        weights, state, sums = np.zeros((2, parts, 2)), np.array([n, 0, 1, 1, 0, 0]), np.array([1.0, 0.0])
        weights[0, 0, 1] = 1
        with progress("seating customers", more) as done:
            while state[0] < n + more:
                if state[3] + 2 >= (room := weights.shape[2]):
                    weights = np.pad(weights, [(0, 0), (0, 0), (0, max(room, 256))])
                    discounts = _floats((k - 1) * a, a, weights.shape[2], parts)
                    opens = _floats(t + (k - 1) * a, a, weights.shape[2], parts)
                seat(weights, discounts, opens, state, sums, n + more, float(t + 1), cut)
                done(state[0] - n)
        _, turn, low, high, exponent, dropped = state.tolist()
        if not (error := 1.01 * float(sums[1]) * unit) <= min(2.0**-bits, 2**-10):
            return None
        scale = ball(2) ** exponent / ball_of(t + n).rising(more) * arb(1, error)
        underflows = arb(0, 2.0**-780)
        columns = enumerate(weights[turn, :, low : high + 1].T.tolist(), start + low - 1)
        chances = {j: sum(map(arb, column)) * scale + underflows for j, column in columns}
        return Enclosure(chances, arb(2 * cut * dropped))

    def enclosure(self, bits: int, depth: int) -> Enclosure:
        def in_floats() -> Enclosure | None:
            if not fits(self.family.more):
                return None
            return self._in_floats(1, bits, min(depth, _DEEPEST)) or self._in_floats(
                2, bits, min(depth, _DEEPEST)
            )

        if depth <= _DEEPEST and (found := in_floats()):
            return found
        try:
            mean, square = (mean_of_openings(self.family, [0] * i + [1], ON_BALLS) for i in (1, 2))
            check_length(min(float(mean + 6 * abs(square - mean * mean).upper().sqrt()), self.room))
            return super().enclosure(bits, depth)
        except TooLargeError:
            if (found := in_floats()) is None:
                raise
            return found

    def expect(self, f: Callable[[Any], Any] | None) -> Real | None:
        if (polynomial := polynomial_of(self.law, f)) is None:
            return None
        terms = polynomial.dense()
        return Real.computed(lambda: mean_of_openings(self.family, terms, ON_BALLS))
