"""A guard on the premise of every proof: that the body computes on unknowns what it computes on numbers."""

from typing import Any

from coalg.exact.polynomial import ZERO, Variable
from coalg.exact.symbolic import Number, Symbolic, exact, number, substituted
from coalg.kets.outcomes import holds_unknowns
from coalg.laws.claims import Claim
from coalg.laws.origins import path_at
from coalg.laws.relation import Relation
from coalg.laws.testing import Trial
from coalg.prover.core.doubts import NotShownError
from coalg.prover.core.run import Run
from coalg.prover.core.terms import Entry, Instance
from coalg.prover.core.unknowns import Unknown
from coalg.streams.comparison import Difference, Where


class _Agreement(Relation):
    """Equality, with no opinion on a number whose terms were not all worked out."""

    def numbers(self, left: Any, right: Any, where: Where) -> bool:
        return holds_unknowns(left) or super().numbers(left, right, where)

    def streams(self, left: Any, right: Any, where: Where) -> Difference | None:
        return None


def _instance(run: Run, trial: Trial) -> Instance:
    """The trial's values for the unknowns of the case. It raises if the trial lies in another case."""
    values: dict[Variable, Number] = {}
    for key, made in run.case.made.items():
        if isinstance(key, tuple) and key[0] == "argument":
            paths = (
                [((*key[1], i), v) for i, v in enumerate(made)]
                if isinstance(made, list)
                else [(key[1], made)]
            )
            values |= {v: exact(trial.point.values[path]) for path, v in paths}
        elif isinstance(made, Unknown) and isinstance(made.kind, Entry) and not made.sources:
            places = made.arguments[: len(made.arguments) - sum(made.kind.ends)]
            values[made] = exact(run.case.scratch[Entry](made.kind.key, places))
    instance = Instance(run, values)
    for condition in run.case.path:
        if isinstance(instance.number(number(condition.subject, 1)), Symbolic) or not instance.holds(
            condition
        ):
            raise NotShownError
    return instance


def disagrees(run: Run, claims: list[Claim], trial: Trial) -> bool | None:
    """Whether the claims of the case under way, at a trial's values, differ from the trial's own.

    None if the trial does not lie in this case, or they cannot be worked out.
    """

    def compare() -> bool:
        instance = _instance(run, trial)
        if [claim.signs for claim in claims] != [claim.signs for claim in trial.claims]:
            return True
        for generic, concrete in zip(claims, trial.claims, strict=True):
            sides = substituted([generic.left, generic.right], instance)
            if _Agreement(ZERO, None, concrete.on, lambda _: False).difference(
                sides, [concrete.left, concrete.right]
            ):
                return True
        return False

    run.case.scratch[Entry] = lambda key, places: trial.point.values[path_at(key[1], tuple(map(int, places)))]
    steps = len(run.steps)
    try:
        return run.tentatively(compare)
    finally:
        del run.case.scratch[Entry], run.steps[steps:]
