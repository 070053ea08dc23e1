"""From a law to a verdict: test it, then run it on generic elements of every case of its domain."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING, Any

from coalg.exact.errors import CoalgError
from coalg.exact.obligations import Run
from coalg.exact.polynomial import Ring
from coalg.exact.symbolic import Symbolic, split
from coalg.laws import hunting
from coalg.laws.claims import TESTED_DEPTH, Claim, Equal
from coalg.laws.induction import for_all_depths
from coalg.laws.origins import EmptyDomainError, Generic, Point, scripts
from coalg.laws.sides import is_rounded, specialises, stream_pairs
from coalg.laws.testing import Tester, Trial
from coalg.laws.verdict import Scope, Verdict

if TYPE_CHECKING:
    from coalg.laws.statement import Law

_SYMBOLIC_DEPTH = 3
"""How far streams are expanded in unknowns, when an induction covers the rest."""


@dataclass
class _Findings:
    """What stands between one case and its proof."""

    reasons: list[str] = field(default_factory=list)
    suspects: list[Ring] = field(default_factory=list)
    depths: list[int] = field(default_factory=list)
    inducted: bool = False


class _Prover:
    def __init__(self, law: Law, tester: Tester, budget: float, cases: int) -> None:
        self.law, self.tester, self.budget, self.cases = law, tester, budget, cases
        self.reasons: list[str] = []
        self.bounded = self.unbounded = False
        # Once there can be no proof, the search for a counterexample has these allowances.
        self.hunts, self.deep_hunts = 400, 3
        lengths = (len(s.values) for t in tester.passed for sides in t.sides for s, _ in stream_pairs(*sides))
        self.depth = max([_SYMBOLIC_DEPTH, *(n + 1 for n in lengths if n < TESTED_DEPTH)])
        """Far enough to see the end of the streams that end."""

    def prove(self) -> None:
        for done, _ in enumerate(scripts(self._case), 1):
            if self.tester.failure or self.budget < 0 or (self.reasons and self.deep_hunts < 0):
                return
            if done > self.cases:
                self.reasons.insert(0, f"the proof has more than {self.cases} cases")
                return

    def _case(self, script: tuple[int, ...]) -> list[int]:
        found, sides = _Findings(), []
        with Run(self.budget) as run:
            case = Generic(run, script)
            try:
                for claim in self.law.claims(self.law.arguments(case)):
                    sides.append(claim.sides(self.depth))
                    found.reasons += filter(None, [self._claim(claim, *sides[-1], case, found)])
            except EmptyDomainError:
                pass
            except Exception as error:
                found.reasons.append(f"on symbols it raised {error!r}")
        self.budget = run.budget
        self.bounded |= case.bounded or (bool(case.streams) and not found.inducted)
        self.unbounded |= case.unbounded or found.inducted
        if case.variables or run.budget < 0:
            found.reasons[:0] = [doubt.reason for doubt in run.doubts]
            found.suspects += [doubt.subject for doubt in run.doubts]
        if not found.reasons and not self._agrees(case, sides):
            found.reasons.append("it computes something else on symbols than on numbers")
        if found.reasons:
            self.reasons += found.reasons[:1]
            self._hunt(case, found)
        return case.options

    def _claim(self, claim: Claim, left: Any, right: Any, case: Generic, found: _Findings) -> str:
        """Why this claim is not shown in this case, or "" if it is."""
        if is_rounded([left, right]):
            return "a side is a float or an mpmath number, which is compared only to within its rounding"
        if not isinstance(claim, Equal):
            if isinstance(left, Symbolic) or isinstance(right, Symbolic):
                found.suspects += split(right - left)
            return "inequalities are only ever tested"
        known = len(case.run.doubts)
        if claim.difference(left, right):
            del case.run.doubts[known:]  # these only say that the sides differ
            return "the sides differ on symbols, though on no input that was tried"
        self.bounded |= claim.on is not None and all(type(x) is int for x in claim.on)
        for mine, theirs in stream_pairs(left, right):
            if claim.depth is not None:
                self.bounded = True
            elif len(mine.values) == self.depth:
                found.inducted = True
                reason, deeper = for_all_depths(mine.stream, theirs.stream, case)
                if reason:
                    found.depths += [*deeper[:5], 8 * TESTED_DEPTH]
                    return f"{reason} (streams were compared to depth {TESTED_DEPTH})"
            elif next(stream_pairs(mine.values, theirs.values), None):
                return "streams of streams are only tested"
        return ""

    def _agrees(self, case: Generic, sides: list[tuple[Any, Any]]) -> bool:
        """Whether the symbolic sides give the numeric ones, at each tested input of this case."""
        for trial in self.tester.passed:
            point = trial.point
            if case.choices.items() <= point.choices.items():
                values = {v: split(point.values[p]) for p, v in case.variables.items() if p in point.values}
                # The right sides equal the left ones, on numbers and on symbols.
                lefts = ([left for left, _ in pairs] for pairs in (sides, trial.sides))
                try:
                    if not specialises(next(lefts), next(lefts), values):
                        return False
                except CoalgError:
                    return False
        return True

    def _hunt(self, case: Generic, found: _Findings) -> None:
        suspects = list(dict.fromkeys(filter(None, found.suspects)))
        for point in islice(hunting.candidates(case, suspects, self.tester.seed), 100):
            # Every case gets its first candidate; the rest share one allowance.
            if self.tester.test(point, hunted=True) or self.hunts <= 0:
                break
            self.hunts -= 1
        self.deep_hunts -= bool(found.depths)
        for depth in found.depths:
            self.tester.test(Point(self.tester.seed, dict(case.choices), script=()), depth, hunted=True)

    def scope(self) -> Scope:
        return "listed sizes" if self.bounded else "all sizes" if self.unbounded else "as stated"


def _failed(law: Law, trial: Trial, common: dict[str, Any]) -> Verdict:
    if trial.broken is None:
        reason = f"{type(trial.error).__name__}: {trial.error}"
        return Verdict(law.name, "error", reason=reason, counterexample=trial.arguments, **common)
    claim, (where, left, right) = trial.broken
    relation = "!=" if isinstance(claim, Equal) else ">=" if getattr(claim, "_strict", False) else ">"
    number = f"claim {len(trial.sides)}, " if len(trial.sides) > 1 else ""
    reason = f"{number}{f'at {where}, ' if where else ''}{left!r} {relation} {right!r}"
    return Verdict(
        law.name,
        "refuted",
        reason=reason,
        counterexample=trial.arguments,
        left=claim.left,
        right=claim.right,
        where=where,
        **common,
    )


def check(law: Law, seed: int, examples: int, budget: int, cases: int) -> Verdict:
    tester = Tester(law, seed)
    tester.search(examples)
    prover = _Prover(law, tester, budget, cases)
    if tester.failure is None:
        prover.prove()
    common: dict[str, Any] = {
        "examples": len(tester.passed) + bool(tester.failure),
        "erratum": law.is_erratum,
    }
    if tester.failure:
        return _failed(law, tester.failure, common)
    if not any(trial.sides for trial in tester.passed):
        reason = (
            "the law made no claim on any input"
            if tester.passed
            else "no example could be made: its domain is empty"
        )
        return Verdict(law.name, "error", reason=reason, **common)
    if prover.reasons:
        return Verdict(law.name, "tested", reason=prover.reasons[0], **common)
    return Verdict(law.name, "proved", prover.scope(), **common)
