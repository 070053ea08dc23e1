"""The state of a machine after an unknown number of steps.

A tactic guesses, for each number in the state, a closed form or a range. The guess is checked on the first
state, and across one run of the machine's own step from any state that it describes.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

from coalg.exact.symbolic import Number, Symbolic, exact
from coalg.prover.core.doubts import NotShownError
from coalg.prover.core.proving import shown_equal
from coalg.prover.core.ranges import plain
from coalg.prover.core.run import Run, owner
from coalg.prover.core.sequences import Machine, Range, State
from coalg.prover.core.templates import Template, an_index, captured
from coalg.prover.core.terms import form_of
from coalg.prover.core.unknowns import Unknown

Step = Callable[[Sequence[Any], Any], Sequence[Any]]
"""From the numbers of a state and its position to the numbers of the next."""
Guess = Sequence[Template | Range]


def in_range(run: Run, place: int, values: Range, name: str) -> Any:
    """An unknown for one number of a state."""
    if ("state", place) not in run.case.made:
        run.case.made["state", place] = unknown = Unknown(name, run, whole=values.whole)
        values.impose(run, unknown)
    return plain(run.value(run.case.made["state", place]), whole=values.whole)


def _checked(
    run: Run, seed: State, step: Step, guess: Guess, steps: Number | None
) -> Callable[[Number], State]:
    free = [i for i, part in enumerate(guess) if isinstance(part, Range)]
    ranges = [part for part in guess if isinstance(part, Range)]
    inner = run.inner()
    names = run.root.case.scratch.setdefault("states", [])
    prefix = "uvwyz"[len(names) % 5] + "'" * (len(names) // 5)

    def agree(state: Sequence[Any], position: Any) -> None:
        for part, x in zip(guess, map(exact, state), strict=True):
            if isinstance(part, Range):
                part.require(x)
            elif not shown_equal(run, x, exact(part(position))):
                raise NotShownError

    def one_step() -> State:
        k = an_index(inner, 0, None if steps is None else steps - 1)
        state = [
            in_range(inner, i, part, f"{prefix}{i}") if isinstance(part, Range) else None
            for i, part in enumerate(guess)
        ]
        following = step(
            [x if isinstance(part, Range) else part(k) for x, part in zip(state, guess, strict=True)], k
        )
        agree(following, k + 1)
        return tuple(exact(following[i]) for i in free)

    agree(seed, 0)
    template = captured(inner, one_step, ["index", *(("state", i) for i in free)])
    machine, parameters = Machine(template, ranges), (*template.values, *(seed[i] for i in free))
    names += [prefix] * bool(free)

    def state_at(t: Number) -> State:
        for i, part in enumerate(guess):
            if isinstance(part, Template):
                text = f"Invariant: after {{}} steps, number {i + 1} of the state is {{}}."
                run.record(
                    f"{text} It is so at first, and one step keeps it so.",
                    part.variables[0],
                    part.pieces[0].value,
                )
        for piece in template.pieces if free else ():
            text = "The state {} starts at {} and steps to {}" + ", where {}" * bool(piece.conditions)
            run.record(
                f"{text}.",
                template.variables[1:],
                parameters[-len(free) :],
                piece.value,
                list(piece.conditions),
            )
        unknown = iter(machine.at(run, t, parameters) if free else ())
        return tuple(next(unknown) if isinstance(part, Range) else exact(part(t)) for part in guess)

    return state_at


def state_after(run: Run, name: Hashable, seed: State, step: Step, t: Symbolic) -> State:
    """The state after t steps. It shows that none of them raises. `name` stands for the seed and the step."""
    for steps, scratch in ((None, run.root.case.scratch), (t, owner(run, t).case.scratch)):
        key = name, steps is None or form_of(t)
        if key not in scratch:
            guesses = run.kit.state_guesses(run, seed, step, steps)
            found = (run.tentatively(lambda: _checked(run, seed, step, guess, steps)) for guess in guesses)  # noqa: B023
            scratch[key] = next(filter(None, found), None)
        if scratch[key]:
            return scratch[key](t)  # type: ignore[no-any-return]
    # With the widest guess and no second try, the reason for failure reaches the record.
    widest = next(iter(run.kit.state_guesses(run, seed, step, t)))
    try:
        return _checked(run, seed, step, widest, t)(t)
    except NotShownError:
        run.give_up("no invariant of a stream's states was found", "state the claim to a depth")
