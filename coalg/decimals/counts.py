"""Laws on whole numbers with a formula for one chance, and a short ratio between neighbours.

Where that ratio never rises, a tail is less than a geometric series, and only the bulk is walked through.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from coalg.decimals.routes import Enclosure, Route, ball_of, decimal
from coalg.exact.balls import Ball, ball
from coalg.exact.errors import InvalidValueError, UndecidedError
from coalg.exact.inputs import whole_or_none
from coalg.exact.limits import check_size, current_limits
from coalg.exact.rational import Rational
from coalg.exact.symbolic import Number
from coalg.kets.dist import Dist
from coalg.kets.distribution import Distribution
from coalg.shortcuts.families import Hits
from coalg.shortcuts.moments import mean
from coalg.shortcuts.progress import progress

_WHAT = "the likely outcomes of this law"


class Counts(Route):
    """`ratio(k)` is the top and bottom of chance(k + 1) / chance(k). `falls` says that it never rises."""

    is_exact, lists_whole_chances = False, True

    def __init__(
        self,
        law: Distribution[int],
        ends: tuple[int, int | None],
        at: Callable[[int], Ball],
        ratio: Callable[[int], tuple[Ball | int, int]],
        *,
        falls: bool = True,
    ) -> None:
        super().__init__(law)
        self.low, self.high = self.ends = ends
        self.at, self.ratio, self.falls = at, ratio, falls

    def _is_inside(self, k: int) -> bool:
        return self.low <= k and (self.high is None or k <= self.high)

    def _mode(self) -> int:
        def is_past(k: int) -> bool:
            return not self._is_inside(k + 1) or (pair := self.ratio(k))[0] <= pair[1]

        low, high = self.low - 1, self.low
        while not is_past(high):
            low, high = high, 2 * high + 1
        while high - low > 1:
            low, high = (low, middle) if is_past(middle := (low + high) // 2) else (middle, high)
        return high

    def _step(self, k: int, side: int) -> tuple[Ball | int, Ball | int]:
        return self.ratio(k) if side > 0 else self.ratio(k - 1)[::-1]

    def _walk(self, k: int, side: int, depth: int) -> Enclosure:
        """The chances from k on to one side, until the rest is below 2^-depth times the first."""
        most = current_limits().outcomes // 2 if self.falls else current_limits().outcomes
        if self._is_inside((far := k + side * most) + side):
            up, down = self._step(far, side)
            if not self.falls or not most * (ball(1) * down / up).log_base(2) > depth:
                check_size(_WHAT, 2 * most + 2)
        found = {k: (term := self.at(k))}
        small = term * ball(2) ** -depth
        with progress("adding up chances", 1) as done:
            while self._is_inside(k + side):
                up, down = self._step(k, side)
                if self.falls and up < down and term < small and (rest := term * up / (down - up)) < small:
                    return Enclosure(found, rest.upper())
                found[k := k + side] = term = term * up / down
                if k % 4096 == 0:
                    check_size(_WHAT, len(found))
                    done(len(found) / most)
        return Enclosure(found, ball(0))

    def enclosure(self, bits: int, depth: int) -> Enclosure:
        if not self.falls:
            return self._walk(self.low, 1, depth)
        left, right = (self._walk(self._mode(), side, depth + 1) for side in (-1, 1))
        return Enclosure(dict(reversed(left.chances.items())) | right.chances, left.lost + right.lost)

    def between(self, low: int, high: int | None, bits: int, depth: int) -> Enclosure | None:
        return (
            Counts(self.law, (low, high), self.at, self.ratio).enclosure(bits, depth) if self.falls else None
        )

    def chance(self, x: Any) -> Ball | None:
        k = whole_or_none(x)
        return self.at(k) if k is not None and self._is_inside(k) else ball(0)

    def cdf(self, k: int, bits: int) -> Ball | None:
        if not self.falls:
            return None
        is_left = k < self._mode()
        tail = self._walk(k, -1, bits + 30) if is_left else self._walk(k + 1, 1, 2 * bits + 30)
        return tail.total() + tail.slack() if is_left else 1 - tail.total() - tail.slack()

    def expect(self, f: Callable[[Any], Any] | None) -> Any:
        with suppress(UndecidedError):
            return self.law.expect(f)


def _factors(x: int, k: int, step: int) -> Ball:
    """x (x + step) ... with k positive factors."""
    least = min(x, x + (k - 1) * step)
    return ball(x) ** k if step == 0 or k == 0 else ball(abs(step)) ** k * ball(least, abs(step)).rising(k)


class _Hits(Counts):
    def expect(self, f: Callable[[Any], Any] | None) -> Any:
        return mean(self.law, f)


def hits(law: Dist[int], family: Hits) -> Route:
    """The binomial, beta-binomial and hypergeometric laws."""
    n, own, rest, step = (int(x) for x in family)

    def at(k: int) -> Ball:
        ways = _factors(n, k, -1) / _factors(1, k, 1)
        return ways * _factors(own, k, step) * _factors(rest, n - k, step) / _factors(own + rest, n, step)

    def ratio(k: int) -> tuple[int, int]:
        return (n - k) * (own + k * step), (k + 1) * (rest + (n - k - 1) * step)

    ends = (max(0, n - rest), min(n, own)) if step < 0 else (0, n)
    return _Hits(law, ends, at, ratio, falls=min(own, rest) >= step)


def poisson_counts(law: Distribution[int], rate: Number) -> Route:
    from flint import ctx

    real = decimal(rate)

    def at(k: int) -> Ball:
        x = real.ball(ctx.prec)
        return (-x).exp() * x**k / _factors(1, k, 1)

    def ratio(k: int) -> tuple[Ball | int, int]:
        top, bottom = rate.as_integer_ratio() if isinstance(rate, Rational) else (real.ball(ctx.prec), 1)
        return top, (k + 1) * bottom

    return Counts(law, (0, None if rate != 0 else 0), at, ratio)


def failures(law: Distribution[int], n: int, p: Rational) -> Route:
    """The negative binomial law, of which the geometric is the one with n = 1."""

    def at(k: int) -> Ball:
        return _factors(n, k, 1) / _factors(1, k, 1) * ball_of(p) ** n * ball_of(1 - p) ** k

    up, down = (1 - p).as_integer_ratio()
    return Counts(law, (0, None if up else 0), at, lambda k: ((n + k) * up, (k + 1) * down))


class ByRatios(Counts):
    """A user's formula on a range, from the list of its ratios."""

    def __init__(self, law: Dist[int], points: range, ups: list[int], downs: list[int]) -> None:
        def ratio(k: int) -> tuple[int, int]:
            return abs(ups[k - points.start]), abs(downs[k - points.start])

        super().__init__(law, (points[0], points[-1]), lambda k: ball_of(law[k]), ratio, falls=False)

    def enclosure(self, bits: int, depth: int) -> Enclosure:
        found = super().enclosure(bits, depth)
        if not (total := found.total()).contains(1):
            raise InvalidValueError(f"a law's chances must add up to 1, and these add up to {total.str(10)}")
        return found

    def chance(self, x: Any) -> None:
        return None

    def expect(self, f: Callable[[Any], Any] | None) -> None:
        return None
