"""Running a law on concrete inputs, small, random and far, and shrinking one that fails."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any

from coalg.exact.errors import TooLargeError
from coalg.exact.limits import current_limits, limits
from coalg.exact.real import OpenTieError
from coalg.laws.body import Quantified
from coalg.laws.claims import Claim
from coalg.laws.effort import Exhausted, at_most, is_uncounted, stopwatch
from coalg.laws.origins import EmptyDomainError
from coalg.laws.points import SMALL, Point, Style, scripts
from coalg.laws.relation import TOO_CLOSE, Relation, is_rounded
from coalg.streams.comparison import Difference
from coalg.streams.stream import Colist

TESTED_DEPTH = 24
"""How far tests compare streams at first, when a claim is about all depths."""
_NEAR_CALLS, _FAR_CALLS = 150_000, 3_000_000
_MOST_TIES = 8
"""Two irrational numbers that are equal take long to compare, so only a few such inputs are tried."""


@dataclass
class Trial:
    """One run of a law's body on numbers."""

    law: Quantified
    point: Point
    depth: int = TESTED_DEPTH
    arguments: dict[str, Any] = field(default_factory=dict)
    claims: list[Claim] = field(default_factory=list)
    broken: Difference | None = None
    """Where the last claim fails."""
    error: BaseException | None = None
    open_depth: bool = False
    """Whether a claim is about all depths of a stream."""
    longest: int = 0
    calls: int = 0
    is_far: bool = False
    too_close: bool = False

    @property
    def failed(self) -> bool:
        return self.broken is not None or self.error is not None

    def read(self, claim: Claim) -> Difference | None:
        relation = Relation(claim.signs, claim.depth or self.depth, claim.on, self.law.is_typed)
        found = (
            relation.difference(claim.left, claim.right)
            if claim.depth
            else self._as_deep_as_fits(relation, claim)
        )
        self.too_close |= relation.unsure == TOO_CLOSE
        if found and self.is_far and any(is_rounded(x) and not self.law.is_typed(x) for x in found[1:]):
            return None  # at large sizes, floats that cancel lose all their digits
        self.open_depth |= relation.saw_streams and claim.depth is None
        self.longest = max(self.longest, relation.longest)
        return found

    def _as_deep_as_fits(self, relation: Relation, claim: Claim) -> Difference | None:
        """The digits of a stream may double at each step, and then it is read less far."""
        while relation.depth and (isinstance(claim.left, Colist) or isinstance(claim.right, Colist)):
            try:
                with limits(bytes=min(current_limits().bytes, 2**12 * self.depth)):
                    return relation.difference(claim.left, claim.right)
            except TooLargeError:
                relation.depth //= 2
        relation.depth = relation.depth or 1
        return relation.difference(claim.left, claim.right)

    def run(self) -> None:
        self.broken = self.law.run(self.arguments, self.read, self.claims)


class Tester:
    def __init__(self, law: Quantified, seed: int) -> None:
        self.law, self.seed = law, seed
        self.passed: list[Trial] = []
        """The distinct inputs on which the body made claims, all of which held."""
        self.failure: Trial | None = None
        self.has_inputs = self.has_open_sizes = self.has_open_depth = False
        self.refusal: BaseException | None = None
        """Why some input was too large to try."""
        self.reach, self._ties = 2, 0
        self._seen: set[Any] = set()
        self._counted: set[Any] = set()

    def _run(self, point: Point, depth: int, calls: int | None, *, again: bool = False) -> Trial | None:
        """None if the point is outside the domain, or was tried before. `calls` limits a huge one."""
        trial, spent = Trial(self.law, point, depth, is_far=point.reach > 8), [0]
        try:
            with ExitStack() as stack:
                if calls:
                    now = current_limits()
                    stack.enter_context(
                        limits(outcomes=min(now.outcomes, 10**5), bytes=min(now.bytes, 2**22))
                    )
                    spent = stack.enter_context(at_most(calls))
                trial.arguments = self.law.arguments(point)
                key = tuple(point.values.items()), (point.seed, len(point.wanted)) if point.has_streams else 0
                if (key, depth) in self._seen and not again:
                    return None
                self._seen.add((key, depth))
                self.has_inputs = True
                trial.run()
                if trial.claims and not trial.failed and not again and key not in self._counted:
                    self._counted.add(key)
                    self.passed.append(trial)
        except EmptyDomainError:
            return None
        except OpenTieError:
            trial.too_close = True
        except (Exception, SystemExit, Exhausted) as error:
            trial.error = error
        trial.calls = spent[0]
        self.has_open_sizes |= point.has_open_sizes
        self.has_open_depth |= trial.open_depth
        self._ties += trial.too_close
        return trial

    def test(self, point: Point, depth: int = TESTED_DEPTH, calls: int | None = None) -> int | None:
        """Try one input. It gives the calls that it counted, or None if the input was too large to try."""
        if self.failure or self._ties >= _MOST_TIES or not (trial := self._run(point, depth, calls)):
            return 0
        if isinstance(trial.error, Exhausted | OverflowError | MemoryError | RecursionError) and (
            calls or point.has_open_sizes
        ):
            self.refusal = trial.error
            return None
        if trial.failed:
            self.failure = self._shrunk(trial, calls)
        return trial.calls

    def hunt(self, point: Point, depth: int = TESTED_DEPTH) -> int | None:
        self._ties = min(self._ties, _MOST_TIES - 1) if point.wanted else self._ties
        # An input that a failed proof points to is worth more than one taken at random.
        return self.test(point, depth, _FAR_CALLS * (4 if point.style == "fine" else 1))

    def _random(self, i: object, reach: int, style: Style = "varied") -> Point:
        return Point(f"{self.seed} {style} {i}", reach=reach, style=style)

    def search(self, examples: int) -> None:
        """Small inputs in order, then random ones of sizes that have been seen to be cheap."""

        def visit(script: tuple[int, ...]) -> list[int]:
            self.test(point := Point(f"{self.seed} {script}", script=script))
            return point.options

        for done, _ in enumerate(scripts(visit), 1):
            if self.failure or 3 * done >= examples:
                break
        for reach in (3, 5, 8) if self.has_open_sizes else ():
            if self.test(self._random(reach, reach, "far"), calls=_NEAR_CALLS) is None:
                break
            self.reach = reach - 1
        for i in range(3 * examples):
            if len(self.passed) >= examples or self.failure:
                return
            self.test(self._random(i, self.reach))

    def search_further(self, examples: int) -> None:
        """For a law with no proof: inputs whose numbers coincide, and then ever larger sizes and depths."""
        left = 2 * _FAR_CALLS
        for i in range(5 * examples):
            if (
                self.failure
                or (left := left - (self.test(self._random(i, 2, "coarse"), calls=_NEAR_CALLS) or 0)) < 0
            ):
                break
        if self.has_open_sizes:
            self._ever_further(
                _further_sizes(self.reach), lambda far, i: self.hunt(self._random((far, i), far, "far"))
            )
        if self.has_open_depth:
            self._ever_further(
                [72, 216, 648, 1944], lambda far, i: 0 if i else self.hunt(self._random(far, 2), far)
            )

    def _ever_further(self, distances: Iterable[int], attempt: Callable[[int, int], int | None]) -> None:
        left = 3 * _FAR_CALLS
        for far in distances:
            slow = 0
            for i in range(2):
                with stopwatch() as seconds:
                    spent = attempt(far, i)
                if spent is None or self.failure or (left := left - spent) <= 0:
                    return
                slow += is_uncounted(seconds[0], spent)
            if slow == 2:
                return

    def _shrunk(self, trial: Trial, calls: int | None) -> Trial:
        """Make each decision in turn as simple as it can be while the law fails in the same way."""
        tries = min(300 * TESTED_DEPTH // trial.depth, 2 * _FAR_CALLS // max(trial.calls, 1))
        for path in list(trial.point.decisions):
            kind, answer = trial.point.decisions.get(path, ("choice", 0))
            candidates, failed = _simpler(kind, answer), None
            while (tries := tries - 1) >= 0 and (simpler := _next(candidates, failed)) is not None:
                given = {p: x for p, (_, x) in trial.point.decisions.items()} | {path: simpler}
                other = self._run(Point(trial.point.seed, given=given), trial.depth, calls, again=True)
                if failed := bool(other and other.failed and type(other.error) is type(trial.error)):
                    assert other is not None
                    trial = other
            tries += 1
        return trial


def _further_sizes(size: int) -> Iterator[int]:
    """Slowly at first, as the work may grow like a factorial."""
    while size < 3000:
        yield (size := size + (1 if size < 12 else size // 6 if size < 36 else size))


def _next(candidates: Any, failed: bool | None) -> Any:
    try:
        return candidates.send(failed)
    except StopIteration:
        return None


def _simpler(kind: str, answer: Any) -> Iterator[Any]:
    """Simpler answers to try. After each, it is sent whether the law still failed."""
    if kind == "positive":
        options = SMALL[: SMALL.index(answer)] if answer in SMALL else SMALL
    else:
        options = range(min(answer, 12))  # type: ignore[assignment]
    for option in options:
        if (yield option):
            return
    low = 11
    while kind == "whole" and answer - low > 1:
        middle = (low + answer) // 2
        low, answer = (low, middle) if (yield middle) else (middle, answer)
