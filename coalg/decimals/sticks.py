"""An `InfiniteDist`, by the closed form of its tail, or read until next to nothing is left."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import count, islice, pairwise
from typing import Any

from coalg.decimals.counts import failures
from coalg.decimals.routes import Enclosure, Route, ball_of, least_with
from coalg.decimals.tails import Tail, ZetaTail, plainly, tail_of
from coalg.decimals.unknowns import steps_of
from coalg.exact import ring
from coalg.exact.balls import Ball, ball
from coalg.exact.errors import InvalidValueError, TooLargeError, UndecidedError
from coalg.exact.inputs import whole_or_none
from coalg.exact.limits import check_size, current_limits
from coalg.exact.rational import ONE, ZERO, Rational
from coalg.shortcuts.postponed import is_large
from coalg.shortcuts.progress import progress
from coalg.streams.hypergeometric import Series
from coalg.streams.infinite import InfiniteDist
from coalg.streams.shapes import INDEX
from coalg.streams.stream import shape_of

_WHAT = "these weights"
_NEAR, _GLANCE = 100, 2**14


class Stick(Route):
    """What is left after the weights that were read bounds all the others, whatever the mass."""

    law: InfiniteDist
    is_exact, lists_whole_chances = False, True
    _last: tuple[tuple[int, int], Enclosure] | None = None

    @cached_property
    def tail(self) -> Tail | ZetaTail | None:
        return tail_of(self.law)

    @property
    def has_tail(self) -> bool:
        return self.tail is not None

    def _pieces(self) -> Iterator[tuple[Ball, Ball]]:
        """Each weight, and what is left after it. An exact weight may be long, so it is the last resort."""
        left = ball(1)
        if (breaks := self.law.breaks) is not None:
            for i in count():
                check_size(_WHAT, i, ring.bits_of(r := breaks[i]))
                yield left * ball_of(r), (left := left * ball_of(1 - r))
        elif self.tail:
            for i, (before, left) in enumerate(pairwise(self.tail.balls())):
                yield before - left if before > left else ball_of(self.law[i]), left
        else:
            for i in count():
                check_size(_WHAT, i, ring.bits_of(weight := self.law[i]))
                yield (p := ball_of(weight)), (left := left - p)

    def _aim(self, bits: int, depth: int) -> tuple[Ball, int]:
        """How little is to be left, and the most weights to read for that."""
        most = current_limits().outcomes
        for small in (ball(2) ** -depth, ball(2) ** -(bits + 3)):
            if self.tail is None or ball_of(self.tail(most)) < small:
                return small, most
        return ball(2) ** -depth, min(most, _GLANCE)

    def enclosure(self, bits: int, depth: int) -> Enclosure:
        small, most = self._aim(bits, depth)
        if self._last and self._last[0] == (bits, most) and self._last[1].lost < small:
            return self._last[1]
        chances: dict[int, Ball] = {}
        left = before = ball(1)
        with progress("reading the weights", 1) as done, suppress(TooLargeError):
            for i, (p, left) in enumerate(islice(self._pieces(), most)):
                if not p.is_zero():
                    chances[i] = p
                if left < 0:
                    raise InvalidValueError(f"the first {i + 1:,} weights add up to more than 1")
                if not left > small:
                    break
                if i & (i + 1) == 0:
                    # The rate so far shows whether the limit would come first, as it does for a heavy tail.
                    if i >= _GLANCE - 1 and not left * (left / before) ** (2 * most // i) < small:
                        break
                    before = left
                    done(float(-left.log()) / float(-small.log()))
        self._last = (bits, most), Enclosure(chances, left.upper().max(ball(0)))
        return self._last[1]

    def end(self, side: int) -> int | None:
        return 0 if side == 0 and self.law[0] != 0 else None

    def between(self, low: int, high: int | None, bits: int, depth: int) -> Enclosure | None:
        if high is None or is_large(high):
            return None
        pieces = enumerate(islice(self._pieces(), low, high + 1), low)
        return Enclosure({k: p for k, (p, _) in pieces if not p.is_zero()}, ball(0))

    def chance(self, x: Any) -> Ball | None:
        if (k := whole_or_none(x)) is not None and k > _NEAR and self.tail:
            if (breaks := self.law.breaks) is not None and shape_of(breaks):
                return ball_of(self.tail(k) * breaks[k])
            return ball_of(self.tail(k) - self.tail(k + 1))
        with suppress(TooLargeError):
            return ball_of(self.law[x])
        return None

    def validity(self, f: Callable[[Any], Any]) -> Any:
        if (tail := self.tail) is None or (steps := steps_of(f)) is None:
            return None
        if steps and steps[-1].high is None and tail.limit is None:
            return None
        ends = (tail.limit if step.high is None else tail(step.high) for step in steps)
        return sum((step.value * (tail(step.low) - end) for step, end in zip(steps, ends, strict=True)), ZERO)

    def quantile(self, level: Rational, digits: int) -> int | None:
        if (tail := self.tail) is None:
            return None
        return least_with(lambda k: 1 - tail(k + 1), level, self.law.cdf)

    def expect(self, f: Callable[[Any], Any] | None) -> Any:
        if (plain := plainly(self.law)) is not self.law and self.tail:
            with suppress(UndecidedError):
                return plain.mean() if f is None else plain.expect(f)
        return None


class Geometric(Stick):
    """Its tail is (1 - p)^k, and its chances are faster to list by their ratio."""

    def __init__(self, law: InfiniteDist, p: Rational) -> None:
        super().__init__(law)
        self.walk, self.tail = failures(law, 1, p), Tail(law, 0, [[Series(INDEX, ONE, 1 - p, [], [])]])
        self.ends = self.walk.ends

    def enclosure(self, bits: int, depth: int) -> Enclosure:
        return self.walk.enclosure(bits, depth)

    def between(self, low: int, high: int | None, bits: int, depth: int) -> Enclosure | None:
        return self.walk.between(low, high, bits, depth)

    def expect(self, f: Callable[[Any], Any] | None) -> Any:
        return self.walk.expect(f)
