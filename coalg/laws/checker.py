"""From a law to a verdict: test it, then run it on unknowns in every case of its domain."""

from __future__ import annotations

from typing import Any

from coalg.exact.polynomial import POSITIVE, ZERO
from coalg.laws.attempt import Attempt
from coalg.laws.body import Quantified
from coalg.laws.proof import Proof
from coalg.laws.relation import is_infinite, is_rounded
from coalg.laws.testing import Tester, Trial
from coalg.laws.verdict import Verdict
from coalg.notation.text import in_one_line
from coalg.streams.comparison import place_text


def _failed(trial: Trial, common: dict[str, Any]) -> Verdict:
    if trial.broken is None:
        reason = f"{type(trial.error).__name__}: {trial.error}"
        return Verdict(status="error", reason=reason, counterexample=trial.arguments, **common)
    claim, (path, left, right) = trial.claims[-1], trial.broken
    relation, where = {ZERO: "!=", POSITIVE: ">="}.get(claim.signs, ">"), place_text(path)
    number = f"claim {len(trial.claims)}, " if len(trial.claims) > 1 else ""
    reason = f"{number}{f'at {where}, ' if where else ''}{in_one_line(left)} {relation} {in_one_line(right)}"
    if any(is_rounded(x) and not is_infinite(x) and not trial.law.is_typed(x) for x in (left, right)):
        reason += "; a side is a float, so rounding may be the cause: keep it exact"
    sides = {"left": claim.left, "right": claim.right, "where": where}
    return Verdict(status="refuted", reason=reason, counterexample=trial.arguments, **sides, **common)


def _no_claim(tester: Tester, prover: Attempt) -> str:
    if tester.refusal:
        return f"every input was too large to try: {tester.refusal}".removesuffix(": ")
    if tester.has_inputs and prover.doubts:
        return f"no input was found on which it makes a claim; no proof, as {prover.doubts[0].reason}"
    if tester.has_inputs:
        return "the law made no claim on any input"
    return "no example could be made: its domain is empty"


def check(law: Quantified, heading: Proof, seed: int, examples: int, budget: int, cases: int) -> Verdict:
    """The verdict on a law. `heading` has what the law says of itself."""
    tester = Tester(law, seed)
    tester.search(examples)
    prover = Attempt(law, tester, budget)
    if tester.failure is None:
        prover.prove(cases)
    if prover.doubts and tester.failure is None:
        tester.search_further(examples)
    prover.witness()
    described = law.domains() | {name: domain.description for name, domain in prover.domains.items()}
    common: dict[str, Any] = {
        "name": law.name,
        "examples": len(tester.passed) + bool(tester.failure),
        "erratum": heading.is_erratum,
        "proof": heading._replace(domains=described),
    }
    if tester.failure:
        return _failed(tester.failure, common)
    if not tester.passed and (prover.doubts or not prover.cases):
        return Verdict(status="error", reason=_no_claim(tester, prover), **common)
    if prover.doubts:
        reason, advice, line = prover.doubts[0]
        return Verdict(status="tested", reason=reason, advice=advice, line=line, **common)
    common["proof"] = common["proof"]._replace(cases=prover.cases)
    if (scope := prover.scope()) == "all sizes":
        common["fixed"] = tuple(f"{name} has {' and '.join(facts)}" for name, facts in prover.fixed.items())
        common["restricted"] = tuple(prover.restricted)
    return Verdict(status="proved", scope=scope, **common)
