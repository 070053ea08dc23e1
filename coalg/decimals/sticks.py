"""An `InfiniteDist`, read as far as it takes for next to nothing to be left."""

from contextlib import suppress
from typing import Any

from coalg.decimals.routes import Enclosure, Route, ball_of
from coalg.exact import ring
from coalg.exact.balls import Ball, ball
from coalg.exact.errors import InvalidValueError, TooLargeError
from coalg.exact.limits import current_limits, fits
from coalg.shortcuts.progress import progress
from coalg.streams.infinite import InfiniteDist


class Stick(Route):
    """What is left after the weights that were read bounds all the others, whatever the mass."""

    law: InfiniteDist
    is_exact = False

    def enclosure(self, bits: int, depth: int) -> Enclosure:
        breaks, most = self.law.breaks, current_limits().outcomes
        chances: dict[int, Ball] = {}
        left, before, small = ball(1), ball(1), ball(2) ** -depth
        with progress("reading the weights", 1) as done, suppress(TooLargeError):
            for i in range(most):
                if value := self.law[i] if breaks is None else breaks[i]:
                    chances[i] = ball_of(value) * (1 if breaks is None else left)
                    left = left - chances[i] if breaks is None else left * ball_of(1 - value)
                if left < 0:
                    raise InvalidValueError(f"the first {i + 1:,} weights add up to more than 1")
                if not left > small or not fits(i, ring.bits_of(value)):
                    break
                if i & (i + 1) == 0:
                    # The rate so far shows whether the limit would come first, as it does for a heavy tail.
                    if i >= 2**14 - 1 and not left * (left / before) ** (2 * most // i) < small:
                        break
                    before = left
                    done(float(-left.log()) / float(-small.log()))
        return Enclosure(chances, left.upper().max(ball(0)))

    def chance(self, x: Any) -> Ball | None:
        with suppress(TooLargeError):
            return ball_of(self.law[x])
        return None
