"""The state of an unfold after an unknown number of steps.

A state is taken apart into its numbers and a skeleton, which is all the rest. If the skeleton comes back
every few steps, those steps are one step of a machine on the numbers, which the prover's core reasons about.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from enum import Enum
from fractions import Fraction
from types import FunctionType, NoneType
from typing import Any

from coalg.exact.inputs import is_whole
from coalg.exact.rational import Whole
from coalg.exact.symbolic import Number, Symbolic, exact
from coalg.kets.values import HoldsSymbols
from coalg.prover.core.doubts import NotShownError
from coalg.prover.core.machines import state_after
from coalg.prover.core.ranges import plain
from coalg.prover.core.run import Run

END = object()
"""The state after the last value of a stream that ends."""
_RHYTHMS = [(0, 1), (1, 1), (0, 2), (2, 1), (1, 2), (0, 3), (3, 1), (2, 2), (0, 4)]
"""The step from which a skeleton may repeat, and how many steps apart."""
_UNCHANGING = (NoneType, bool, bytes, frozenset, range, Enum, type, FunctionType, HoldsSymbols)


class Same:
    """Stands for one object in a skeleton."""

    def __init__(self, value: object) -> None:
        self.value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Same) and self.value is other.value

    def __hash__(self) -> int:
        return id(self.value)


def _is_number(x: object) -> bool:
    return isinstance(x, int | Fraction | Symbolic) and not isinstance(x, bool | Enum)


def _skeleton(x: Any, numbers: list[Number]) -> Any:
    if _is_number(x):
        numbers.append(exact(x))
        return None
    if isinstance(x, tuple):
        return type(x), tuple([_skeleton(y, numbers) for y in x])
    if hasattr(type(x), "as_state"):
        frame, parts = x.as_state()
        return type(x), frame, _skeleton(parts, numbers)
    if type(x) is str:
        return x
    # Anything else may be rounded at each step, or change while it stays the same object.
    return Same(x) if isinstance(x, _UNCHANGING) else object()


def _refilled(x: Any, numbers: Iterator[Number]) -> Any:
    if _is_number(x):
        value = next(numbers)
        return plain(value, whole=isinstance(x, int) and is_whole(value), kind=Whole)
    if isinstance(x, tuple):
        return getattr(type(x), "_make", type(x))([_refilled(y, numbers) for y in x])
    return x.with_state(_refilled(x.as_state()[1], numbers)) if hasattr(type(x), "as_state") else x


def _first_states(run: Run, seed: Any, step: Callable[[Any], Any]) -> tuple[list[Any], int]:
    """The states up to one whose skeleton repeats, and its period; or up to the end, and 0."""
    states = [seed]
    for start, stride in _RHYTHMS:
        while len(states) <= start + 2 * stride:
            states.append(step(states[-1]))
            if states[-1] is END:
                return states, 0
        if len({_skeleton(states[start + k * stride], []) for k in range(3)}) == 1:
            return states[: start + 1], stride
    advice = "keep the state to exact numbers, tuples and tails of streams"
    return run.give_up("the states of an unfold do not keep one form", advice)


def state_at(run: Run, name: Hashable, seed: Any, step: Callable[[Any], Any], i: Symbolic) -> Any:
    """The state after i steps. `name` stands for the seed and the step."""
    scratch = run.root.case.scratch
    if name not in scratch:
        scratch[name] = _first_states(run, seed, step)
    (*earlier, first), stride = scratch[name]
    for k, state in enumerate(earlier):
        if i == k:
            return state
    if not stride:
        return END
    start: list[Number] = []
    skeleton = _skeleton(first, start)

    def moved(numbers: Sequence[Number], steps: int) -> Any:
        state = _refilled(first, iter(map(exact, numbers)))
        for _ in range(steps):
            state = END if state is END else step(state)
        return state

    def round_(numbers: Sequence[Number], _: Any) -> list[Number]:
        following: list[Number] = []
        if _skeleton(moved(numbers, stride), following) != skeleton:
            raise NotShownError
        return following

    rounds, rest = divmod(i - len(earlier), stride) if stride > 1 else (i - len(earlier), 0)
    steps = next(k for k in range(stride) if k == stride - 1 or rest == k)
    if isinstance(rounds, Symbolic):
        return moved(state_after(run, (name, "rounds"), tuple(start), round_, rounds), steps)
    return moved(start, int(rounds) * stride + steps)
