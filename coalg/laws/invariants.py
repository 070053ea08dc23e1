"""A guess at the states that a stream's step can be in, from a few of its real states.

Nothing here has to be right: `induction` checks every guess, and a wrong one only loses the proof.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import pairwise
from typing import Any

from coalg.exact.inputs import exact
from coalg.exact.obligations import Run, sign_of
from coalg.exact.polynomial import Variable
from coalg.exact.rational import ONE, ZERO
from coalg.exact.symbolic import Number, Symbolic, split, symbol_for
from coalg.streams.infinite import InfiniteDist
from coalg.streams.sources import END, Machine
from coalg.streams.stream import Colist

Rebuild = Callable[[Iterator[Any]], Any]
_SAMPLES = 5
_INTERVALS = [(ZERO, ONE), (ONE, None), (ZERO, None), (None, ZERO), (None, None)]


class NoInductionError(Exception):
    """Why a claim about all depths has no proof."""


def same(a: Number, b: Number) -> bool:
    """Equality of form, which assumes nothing when it fails."""
    return split(a) == split(b)


def flattened(state: Any, leaves: list[Any]) -> tuple[Any, Rebuild]:
    """A state's fixed skeleton, and how to rebuild it from other numbers. Its own go into `leaves`."""
    if state is None or state is END or isinstance(state, bool | str):
        return state, lambda _: state
    if isinstance(state, int | Fraction | Symbolic):
        leaves.append(state)
        return 0.5, next
    if isinstance(state, Colist | InfiniteDist):
        leaves.append(state._offset)
        base: Any = state._source if isinstance(state, Colist) else state._base
        return (type(state), id(base)), lambda rest: state._view(base, next(rest))
    if type(state) is tuple:
        parts = [flattened(part, leaves) for part in state]
        return [skeleton for skeleton, _ in parts], lambda rest: tuple(
            [rebuild(rest) for _, rebuild in parts]
        )
    raise NoInductionError(
        f"a step's state holds a {type(state).__name__}, not just numbers, streams and tuples"
    )


class Unknown:
    """A number in a state that follows no simple pattern. It is guessed to stay in an open interval."""

    def __init__(self, run: Run, name: str, samples: tuple[Number, Number, Number]) -> None:
        self.run, self.samples, self.first = run, samples, samples[0]
        self.variable: Variable = run.unknown(name)
        self.intervals = [interval for interval in _INTERVALS if self._within(self.first, interval)]
        self.widen(0)

    @staticmethod
    def _within(x: Number, interval: tuple[Any, Any]) -> bool:
        low, high = interval
        gaps = [x - low] if low is not None else []
        gaps += [high - x] if high is not None else []
        return all(sign_of(*split(gap)) == (1, True) for gap in gaps)

    def holds(self, x: Number) -> bool:
        return self._within(x, self.intervals[0])

    def line_with(self, other: Unknown) -> Number:
        """An expression that is zero on the line through both numbers' samples; 0 if they are on no line."""
        (a, b, c), (x, y, z) = self.samples, other.samples
        if not same((c - a) * (y - x), (b - a) * (z - x)):
            return ZERO
        return (symbol_for(self.variable) - a) * (y - x) - (b - a) * (symbol_for(other.variable) - x)

    def widen(self, steps: int = 1) -> None:
        del self.intervals[:steps]
        (low, high), x = self.intervals[0], symbol_for(self.run.unknown("x"))
        if low is None:
            meaning = (symbol_for(self.run.unknown("y")) if high is None else high) - x
        else:
            meaning = low + (x if high is None else x / (1 + x))
        self.variable.meaning = split(meaning)
        self.run.signs.clear()


class Template:
    """The generic state of a machine at position n: each number is constant, linear in n, or an `Unknown`."""

    def __init__(self, machine: Machine, name: str, run: Run, n: Symbolic, start: int, stride: int) -> None:
        self.states = [machine.seed]  # kept, because a skeleton holds the ids of their streams
        for i in range(start + (_SAMPLES - 1) * stride):
            self.states.append(machine.step(self.states[-1], i)[1])
        rows: list[list[Any]] = [[] for _ in range(_SAMPLES)]
        self.skeleton, self.rebuild = flattened(self.states[start], rows[0])
        for k in range(1, _SAMPLES):
            if flattened(self.states[start + k * stride], rows[k])[0] != self.skeleton:
                raise NoInductionError("a step's state changes its shape")
        self.leaves: list[Any] = []
        self.unknowns: list[Unknown] = []
        for column in zip(*rows, strict=True):
            a, b, c, *_ = samples = list(map(exact, column))
            if all(same(b - a, y - x) for x, y in pairwise(samples)):
                self.leaves.append(column[0] if same(a, b) else a + (n - start) * (b - a) / stride)
            else:
                self.unknowns.append(Unknown(run, f"{name}_{len(self.leaves)}", (a, b, c)))
                self.leaves.append(symbol_for(self.unknowns[-1].variable))
