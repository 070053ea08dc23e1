"""A finite law whose chances are known only as decimals."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from coalg import Distribution
from coalg.decimals.routes import Enclosure, Route
from coalg.exact.balls import ball
from coalg.exact.real import Real
from coalg.sampling.tables import choices


class _Known(Route):
    is_exact = False

    def enclosure(self, bits: int, depth: int) -> Enclosure:
        return Enclosure({k: p.ball(2 * bits + 64) for k, p in self.law.chances.items()}, ball(0))

    def outcomes(self) -> Iterable[int]:
        return list(self.law.chances)


class DecimalLaw(Distribution[int]):
    """It has no exact answers. Its `approximate` has every question."""

    def __init__(self, name: str, chances: Mapping[int, Real]) -> None:
        self.name, self.chances = name, chances
        self.route = _Known(self)

    def __repr__(self) -> str:
        return self.name

    def expect(self, f: Callable[[int], Any] | None = None) -> Any:
        self.unanswered("expectation")

    def draws(self, count: int, random: np.random.Generator) -> list[int]:
        chances = np.array([float(p) for p in self.chances.values()])
        return choices(list(self.chances), chances / chances.sum(), count, random)
