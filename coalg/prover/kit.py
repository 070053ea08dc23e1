"""Starting a run: the core, with the tactics that search for it."""

from types import SimpleNamespace

from coalg.exact.polynomial import judge_of
from coalg.exact.symbolic import Number, split
from coalg.prover.core.run import Run
from coalg.prover.core.terms import FUNCTIONS

BUDGET = 5_000_000


def new_run(budget: float = BUDGET, *, almost_surely: bool = False) -> Run:
    from coalg.prover.tactics import invariants, signs, telescoping

    kit = SimpleNamespace(
        functions=FUNCTIONS,
        sign_witnesses=signs.sign_witnesses,
        certificates=telescoping.certificates,
        state_guesses=invariants.state_guesses,
        inductions=invariants.inductions,
    )
    return Run(kit, budget, almost_surely=almost_surely)


def run_of(*values: Number | int) -> Run:
    """The run to which some unknown in these values belongs."""
    judge = judge_of(*(part for x in values for part in split(x)))
    assert isinstance(judge, Run)
    return judge
