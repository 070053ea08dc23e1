"""The up-down restaurant's skewer, one number of customers after another."""

from functools import cache
from typing import Any

from coalg.decimals.routes import Enclosure, Route, ball_of
from coalg.exact.balls import Ball, ball
from coalg.exact.limits import current_limits
from coalg.kets.partitions import compositions_of
from coalg.models.partitions.updown import Skewer
from coalg.shortcuts.progress import progress

_COST = 500
"""The entries that one composition's sum over its cuts counts as."""


class Compositions(Route):
    """There are 2^(n - 1) compositions of n, so this reaches only skewers that have few customers."""

    law: Skewer
    is_exact = False

    def __init__(self, law: Skewer) -> None:
        super().__init__(law)
        self._chance = cache(law.__getitem__)

    def enclosure(self, bits: int, depth: int) -> Enclosure:
        found, most = Enclosure({}, ball(1)), (current_limits().outcomes // _COST).bit_length()
        with progress("listing compositions", 2**most) as done:
            for n in range(most):
                found.chances.update({c: ball_of(p) for c in compositions_of(n) if (p := self._chance(c))})
                done(2 ** (n + 1))
                if (left := 1 - found.total()) < ball(2) ** -depth:
                    break
        return Enclosure(found.chances, left.upper().max(0) if most else ball(1))

    def chance(self, x: Any) -> Ball:
        return ball_of(self.law[x])
