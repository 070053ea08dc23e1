"""Running a law on concrete inputs: small ones first, then random ones, and shrinking one that fails."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING, Any

from coalg.exact.errors import TooLargeError
from coalg.laws.claims import TESTED_DEPTH, Claim, Difference
from coalg.laws.origins import SMALL, EmptyDomainError, Point, scripts

if TYPE_CHECKING:
    from coalg.laws.statement import Law


@dataclass
class Trial:
    """One run of a law's body on numbers."""

    point: Point
    depth: int
    arguments: dict[str, Any] = field(default_factory=dict)
    sides: list[tuple[Any, Any]] = field(default_factory=list)
    broken: tuple[Claim, Difference] | None = None
    error: Exception | None = None

    @property
    def failed(self) -> bool:
        return self.broken is not None or self.error is not None


class Tester:
    def __init__(self, law: Law, seed: int) -> None:
        self.law, self.seed = law, seed
        self.passed: list[Trial] = []
        self.failure: Trial | None = None
        self._seen: set[Any] = set()

    def _run(self, point: Point, depth: int, *, again: bool = False) -> Trial | None:
        """None if the point is outside the domain, or was tried before."""
        trial = Trial(point, depth)
        try:
            trial.arguments = self.law.arguments(point)
            key = (
                tuple(point.decisions.items()),
                (point.seed, tuple(point.fixed.items())) if point.streams else 0,
                depth,
            )
            if key in self._seen and not again:
                return None
            self._seen.add(key)
            for claim in self.law.claims(trial.arguments):
                trial.sides.append(claim.sides(depth))
                if found := claim.difference(*trial.sides[-1]):
                    trial.broken = claim, found
                    break
        except EmptyDomainError:
            return None
        except Exception as error:
            trial.error = error
        return trial

    def test(self, point: Point, depth: int = TESTED_DEPTH, *, hunted: bool = False) -> bool:
        """Try one input, and say whether a failure is known. A hunted one may be too large to try."""
        if self.failure is None and (trial := self._run(point, depth)):
            if not trial.failed:
                self.passed.append(trial)
            elif not (hunted and isinstance(trial.error, TooLargeError)):
                self.failure = self._shrunk(trial)
        return self.failure is not None

    def search(self, examples: int) -> None:
        def visit(script: tuple[int, ...]) -> list[int]:
            point = Point(f"{self.seed} {script}", script=script)
            self.test(point)
            return point.options

        for done, _ in enumerate(scripts(visit), 1):
            if self.failure or 3 * done >= examples:
                break
        for i in range(3 * examples):
            if len(self.passed) >= examples or self.test(Point(f"{self.seed} {i}")):
                return

    def _shrunk(self, trial: Trial) -> Trial:
        """Make each decision in turn as simple as it can be while the law fails in the same way."""
        budget = 300 * TESTED_DEPTH // trial.depth
        for path in list(trial.point.decisions):
            kind, answer = trial.point.decisions.get(path, ("choice", 0))
            for simpler in _simpler(kind, answer):
                if (budget := budget - 1) < 0:
                    return trial
                fixed = {p: x for p, (_, x) in trial.point.decisions.items()} | {path: simpler}
                other = self._run(Point(trial.point.seed, fixed), trial.depth, again=True)
                if other and other.failed and type(other.error) is type(trial.error):
                    trial = other
                    break
        return trial


def _simpler(kind: str, answer: Any) -> Iterator[Any]:
    if kind == "positive":
        return iter(SMALL[: SMALL.index(answer)] if answer in SMALL else SMALL)
    return islice(range(kind == "whole", answer), 12)
