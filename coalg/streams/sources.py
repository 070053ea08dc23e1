"""Where a stream's values come from. A stream is a view of a source, so tails never nest.

Each source changes its memory in a single assignment, and so is still right after an interrupt.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from coalg.exact import ring
from coalg.exact.errors import EndOfStreamError, InvalidTypeError, brief
from coalg.exact.limits import check_digits, check_size
from coalg.exact.rational import Rational
from coalg.exact.switch import definition
from coalg.exact.symbolic import Number, Symbolic
from coalg.prover.core import sums
from coalg.prover.core.run import Run
from coalg.prover.kit import run_of
from coalg.stored import Recipe
from coalg.streams.shapes import Shape
from coalg.streams.states import END, state_at

_PROBED = 24


class Source:
    """The values of a stream, by position."""

    recipe: Recipe
    """The public call that makes a stream of it."""
    is_computed = False
    """Whether its values are what a user's function returns."""

    def __init__(self) -> None:
        self.bits = 0
        self.shape: Callable[[], Shape | None] = _no_shape

    def at(self, i: int) -> Any:
        raise NotImplementedError

    def at_unknown(self, i: Symbolic) -> Any:
        """The value at a position that a proof leaves unknown."""
        raise NotImplementedError

    def weigh(self, value: object) -> None:
        """Count a value that is about to be remembered against the limit on digits."""
        if (bits := ring.bits_of(value)) > 1000:
            check_digits("remembering this stream", self.bits + bits)
            self.bits += bits


def _no_shape() -> None:
    return None


def _ended(count: Any) -> EndOfStreamError:
    return EndOfStreamError(
        "the stream has ended" if count is None else f"the stream has only {count} values"
    )


class Indexed(Source):
    """A function of the position, called once for each. Without `remember`, only recent values stay."""

    def __init__(self, function: Callable[[Any], Any], *, remember: bool = True) -> None:
        super().__init__()
        self.function, self.remember, self.is_computed = function, remember, remember
        self.memory: dict[int, Any] = {}

    def at(self, i: int) -> Any:
        memory = self.memory
        if i in memory:
            return memory[i]
        value = self.function(i)
        if self.remember:
            self.weigh(value)
        elif len(memory) > 64:
            self.memory = {}
        return self.memory.setdefault(i, value)

    def at_unknown(self, i: Symbolic) -> Any:
        value = self.function(i)
        if (
            self.is_computed
            and type(value) in (int, str, Rational)
            and not isinstance(self.function, partial)
        ):
            self._check_pure(run_of(i), i, value)
        return value

    def _check_pure(self, run: Run, i: Symbolic, value: object) -> None:
        """A function that ignores its position may be drawing from an iterator, or at random."""
        if self not in run.root.case.scratch:
            run.root.case.scratch[self] = True
            if self.function(i) != value or any(
                self.function(k) != x
                for k, x in list(self.memory.items())[:_PROBED]
                if type(x) in (int, str, Rational)
            ):
                run.give_up("a stream's function gave two values at one position", "keep the body pure")


def _among(values: Sequence[Any], i: Any) -> Any:
    """values[i] for an unknown place within them, with a case for each stretch of one value."""
    changes = (k for k in range(1, len(values)) if values[k] is not values[k - 1])
    return values[next((k for k in changes if i < k), 0) - 1]


class Periodic(Source):
    """A prefix, and then a cycle for ever. With no cycle, it ends."""

    def __init__(self, prefix: tuple[Any, ...], cycle: tuple[Any, ...]) -> None:
        super().__init__()
        self.prefix, self.cycle = prefix, cycle

    def at(self, i: int) -> Any:
        if i < len(self.prefix):
            return self.prefix[i]
        if not self.cycle:
            raise _ended(len(self.prefix))
        return self.cycle[(i - len(self.prefix)) % len(self.cycle)]

    def at_unknown(self, i: Symbolic) -> Any:
        if self.prefix and i < len(self.prefix):
            return _among(self.prefix, i)
        if len(self.cycle) < 2:
            return self.at(len(self.prefix))
        return _among(self.cycle, (i - len(self.prefix)) % len(self.cycle))


def stepped(result: Any) -> tuple[Any, Any]:
    if not isinstance(result, tuple) or len(result) != 2:
        raise InvalidTypeError(f"a step must return a pair (value, next state), not {brief(result)}")
    return result


class Unfolded(Source):
    """The run of a coalgebra from a seed. If it `may_end`, a next state of None ends it."""

    is_computed = True

    def __init__(self, function: Callable[[Any], Any], seed: Any, *, may_end: bool) -> None:
        super().__init__()
        self.function, self.seed, self.may_end = function, seed, may_end
        self.values: list[Any] = []
        self.frontier = (0, seed)
        self._lock = threading.RLock()

    def step(self, state: Any) -> tuple[Any, Any]:
        result = stepped(self.function(state))
        return (result[0], END) if self.may_end and result[1] is None else result

    def at(self, i: int) -> Any:
        if i >= self.frontier[0]:
            if i > self.frontier[0] + 1000 or i % 1024 == 0:
                check_size("reading this far along a stream", i)
            with self._lock:
                while (known := self.frontier[0]) <= i:
                    if self.frontier[1] is END:
                        raise _ended(known)
                    value, state = self.step(self.frontier[1])
                    self.weigh(value)
                    self.values[known:] = [value]
                    self.frontier = (known + 1, state)
        return self.values[i]

    def at_unknown(self, i: Symbolic) -> Any:
        known, last = self.frontier
        if last is END:
            return _among(self.values, i) if i < known else self.at(known)
        state = state_at(run_of(i), self, self.seed, lambda x: self.step(x)[1], i)
        if state is END:
            raise _ended(None)
        return self.step(state)[0]


class Folded(Source):
    """The running sums or products of a stream. They grow, so only the last few are remembered."""

    def __init__(self, terms: Any, *, is_sum: bool) -> None:
        super().__init__()
        self.terms, self.is_sum = terms, is_sum
        self.recent: dict[int, Number] = {}

    def _combined(self, values: Sequence[Number]) -> Number:
        return ring.add_all(values) if self.is_sum else ring.multiply_all(values)

    def at(self, i: int) -> Number:
        recent = self.recent
        if i in recent:
            return recent[i]
        known = max((j for j in recent if j < i), default=0)
        value = recent[known] if known else self._combined([])
        if i == known + 1:
            value = value + self.terms[known] if self.is_sum else value * self.terms[known]
        elif (later := self._just_after(recent, i, i - known)) is not None:
            value = (
                recent[later] - self.span(i, later) if self.is_sum else recent[later] / self.span(i, later)
            )
        elif i > known:
            value = value + self.span(known, i) if self.is_sum else value * self.span(known, i)
        self.recent = dict([*recent.items(), (i, value)][-6:])
        return value

    def _just_after(self, recent: dict[int, Number], i: int, reach: int) -> int | None:
        """A known position that is less than `reach` after i, from which a step back is an exact inverse."""
        if reach < 64 or Run.live:
            return None
        exact = (j for j, x in recent.items() if type(x) is Rational and (self.is_sum or x))
        return min((j for j in exact if i < j < i + reach), default=None)

    def at_unknown(self, i: Symbolic) -> Number:
        return (sums.summation if self.is_sum else sums.product)(run_of(i), self.terms.__getitem__, 0, i - 1)

    @definition
    def span(self, low: int, high: int) -> Number:
        """The sum or product of the terms from `low` up to, and without, `high`."""
        shape = self.terms._shape() if high - low > 64 else None
        if shape and shape.start <= low and shape.is_constant:
            term: Number = self.terms[low]
            return term * (high - low) if self.is_sum else term ** (high - low)
        check_size("reading this far along a stream", high - low)
        blocks = (range(j, min(j + 4096, high)) for j in range(low, high, 4096))
        return self._combined([self._combined([self.terms[j] for j in block]) for block in blocks])
