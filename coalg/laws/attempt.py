"""An attempt at a proof: the body is run on unknowns in every case of its domain. This file is trusted."""

from __future__ import annotations

import math
from typing import Any

from coalg.exact.errors import CoalgError
from coalg.exact.polynomial import POSITIVE, ZERO, Poly, Variable, variables_of
from coalg.exact.switch import without_shortcuts
from coalg.exact.symbolic import variables_in
from coalg.laws import hunting
from coalg.laws.agreement import disagrees
from coalg.laws.body import Quantified
from coalg.laws.claims import Claim
from coalg.laws.domains import Domain, are_whole
from coalg.laws.generic import Generic
from coalg.laws.origins import EmptyDomainError, Path
from coalg.laws.points import Point
from coalg.laws.proof import CaseRecord
from coalg.laws.showing import Showing
from coalg.laws.testing import TESTED_DEPTH, Tester
from coalg.laws.verdict import Scope
from coalg.prover.core.case import Case
from coalg.prover.core.doubts import SPENT, Doubt, doubt_for, users_line
from coalg.prover.core.solver import Solver, is_linear
from coalg.prover.core.unknowns import Unknown, sources
from coalg.prover.kit import new_run
from coalg.streams.comparison import Difference

_FAILED_CASES = 30
"""Once there can be no proof, this many cases are searched for a counterexample."""
_HUNTS = 60
_FAR = 2**64
"""No linear conditions set a bound above this times the product of their coefficients' sums."""
_NOT_SHOWN = {
    ZERO: (
        "the two sides have different normal forms, and no induction joined them",
        "state one step of an induction, or bound the sizes",
    ),
    POSITIVE: (
        "the sign of the difference of the sides was not settled",
        "split the law, or bound its sizes",
    ),
}


class Attempt:
    """It is a proof if `prove` leaves no `doubts`. The tester searches a case that stays open."""

    def __init__(self, law: Quantified, tester: Tester, budget: float) -> None:
        self.law, self.tester, self.run = law, tester, new_run(budget)
        self.doubts: list[Doubt] = []
        self.cases: list[CaseRecord] = []
        self.domains: dict[str, Domain[Any]] = {}
        self.fixed: dict[str, list[str]] = {}
        self.bounded = self.unbounded = self.fixed_length = False
        self._claiming: list[Case] = []
        self._grows: dict[Path, bool] = {}
        """For each unknown size, whether some case with a claim leaves it without a bound."""
        self.restricted: dict[str, None] = {}
        """The arguments with a size that is excluded on a condition which may or may not bound it."""
        self._names: dict[str, Path] = {}
        self._lead_in = max((trial.longest + 1 for trial in tester.passed if trial.longest), default=0)
        self._hunts, self._cross_checks, self._solver = _HUNTS, 40, Solver()

    def prove(self, most: int, *, hunt: bool = True) -> None:
        run, recorded = self.run, 0
        cases = run.explore(self._case)
        for done in range(1, most + 2):
            try:
                with without_shortcuts():
                    found = next(cases, None)
            except (CoalgError, RecursionError) as error:
                self._doubt(doubt_for(error))
                return
            if found is None:
                return
            if run.doubts:
                self._doubt(run.doubts[0])
                if not hunt:
                    return
                self._hunt(run.leads)
            elif found.claims:
                self._claiming += [run.case] * (len(self._claiming) < 5)
                self.cases.append(found._replace(conditions=list(run.case.path), steps=run.steps[recorded:]))
            recorded, run.leads = len(run.steps), []
            if run.budget < 0 and not self.doubts:
                self._doubt(SPENT)
            if self.tester.failure or run.budget < 0 or len(self.doubts) >= _FAILED_CASES:
                return
            if done > most:
                self.doubts.append(Doubt(f"the proof has more than {most} cases", "raise check(cases=)"))

    def _doubt(self, doubt: Doubt) -> None:
        """Once the budget is spent, that is the cause of whatever else went wrong."""
        self.doubts.append(SPENT._replace(place=doubt.place) if self.run.budget < 0 else doubt)

    def _case(self) -> CaseRecord:
        run, origin = self.run, Generic(self.run, self._names)
        arguments: dict[str, Any] = {}
        claims: list[Claim] = []
        readings: dict[int, tuple[Claim, Showing, Doubt]] = {}

        def read(claim: Claim) -> Difference | None:
            showing = Showing(claim, self.law.is_typed, self._lead_in)
            readings[id(claim)] = (
                claim,
                showing,
                Doubt(*_NOT_SHOWN[claim.signs & POSITIVE or ZERO], users_line()),
            )
            run.record("Claim {}.", len(readings))
            found = showing.difference(claim.left, claim.right)
            if showing.unsure:
                run.doubt(showing.unsure)
            return found

        try:
            arguments = self._arguments(origin)
            if self.law.run(arguments, read, claims):
                run.doubts.append(readings[id(claims[-1])][2])
            elif claims and not run.doubts:
                self._cross_check(origin, claims)
                self._note_bounds(origin)
        except EmptyDomainError:
            pass
        except (Exception, SystemExit) as error:
            run.doubts.append(doubt_for(error))
        if not claims:
            self._note_exclusion(origin)
        at_all_depths = any(readings[id(claim)][1].at_all_depths for claim in claims if id(claim) in readings)
        self.unbounded |= at_all_depths
        self.bounded |= any(claim.depth or (claim.on and are_whole(claim.on)) for claim in claims)
        if claims and origin.has_streams and not self._has_known_size():
            self.bounded |= not (at_all_depths or origin.reads_anywhere)
        return CaseRecord(arguments, len(claims), [], [])

    def _note_bounds(self, origin: Generic) -> None:
        """A hypothesis, a branch or a later domain may bound a size that its own domain leaves open."""
        recorded = len(self.run.steps)
        subjects = (c.subject for c in self.run.case.path if isinstance(c.subject, Poly) and is_linear((c,)))
        far = math.prod((sum(abs(c) for c, _ in x.terms()) for x in subjects), start=_FAR)
        for path, n in origin.sizes.items():
            self._grows[path] = self._grows.get(path) or not self.run.entails(far - n, POSITIVE)
        del self.run.steps[recorded:]

    def _note_exclusion(self, origin: Generic) -> None:
        """`_note_bounds` finds the bounds that linear conditions set, but not one such as 2**n <= 100."""
        unclear: set[Variable] = set()
        for condition in self.run.case.path:
            used = variables_of(condition.subject)
            if not is_linear((condition,)) or any(isinstance(v, Unknown) and v.kind for v in used):
                unclear |= sources(used)
        for path, n in (*origin.sizes.items(), *origin.inner_sizes):
            if not unclear.isdisjoint(sources(variables_in(n))):
                self.restricted[path[0]] = None

    def _has_known_size(self) -> bool:
        """Whether this case has fixed a size that the domain leaves open."""
        return any(v.whole for v in self.run.case.values)

    def _arguments(self, origin: Generic) -> dict[str, Any]:
        domains: dict[str, Domain[Any]] = {}
        arguments = self.law.arguments(origin, domains)
        if not self._has_known_size():
            self.bounded |= origin.bounded
            self.unbounded |= origin.unbounded
            self.fixed_length |= origin.fixed_length
            self.fixed = self.fixed or origin.fixed
            self.domains = self.domains or ({} if origin.bounded else domains)
        return arguments

    def _cross_check(self, origin: Generic, claims: list[Claim]) -> None:
        trials = [
            trial for trial in self.tester.passed if origin.choices.items() <= trial.point.values.items()
        ]
        checked = 0
        for trial in (trials[-1:] + trials[:-1][::-1][:7] + trials[:2]) if self._cross_checks > 0 else ():
            if found := disagrees(self.run, claims, trial):
                advice = "do not look at the types of numbers, and write exact(k) / n for k / n"
                self.run.doubts.append(Doubt("it computes something else on symbols than on numbers", advice))
            self._cross_checks -= found is not None
            if found or (checked := checked + (found is not None)) == 2:
                return

    def _hunt(self, leads: list[list[Case]]) -> None:
        for cases in leads[:4]:
            for wanted, depth in hunting.candidates(cases, self._solver):
                point = Point(f"{self.tester.seed} hunt {self._hunts}", wanted=wanted, style="fine")
                spent = self.tester.hunt(point, max(TESTED_DEPTH, depth + 4))
                self._hunts -= 20 if spent is None else 1 + spent // 150_000
                if self.tester.failure or self._hunts < 0:
                    return

    def witness(self) -> None:
        """Look for an input that meets the hypotheses, where no test did."""
        for case in self._claiming:
            if not self.tester.passed:
                self._hunt([[case]])

    def scope(self) -> Scope:
        if self.bounded or not all(self._grows.values()) or (self.unbounded and self.fixed_length):
            return "listed sizes"
        return "all sizes" if self.unbounded else "as stated"
