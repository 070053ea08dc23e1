"""Where a stream's values come from. A stream is a source and an offset, so tails never nest.

Each source changes its memory in a single assignment, and so is still right after an interrupt.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from coalg.exact.errors import EndOfStreamError, InvalidTypeError, brief
from coalg.exact.limits import check_digits, check_size
from coalg.exact.polynomial import Variable
from coalg.exact.ring import bits_of
from coalg.exact.symbolic import Number
from coalg.streams.shapes import Shape

END = object()
"""The state after the last value of a stream that ends."""


class Source:
    def __init__(self) -> None:
        self.serial, self.bits = Variable("").serial, 0
        self.shape: Callable[[], Shape | None] = _no_shape

    def at(self, i: Any) -> Any:
        raise NotImplementedError

    def weigh(self, value: object) -> None:
        """Count a value that is about to be remembered against the limit on digits."""
        if (bits := bits_of(value)) > 1000:
            check_digits("remembering this stream", self.bits + bits)
            self.bits += bits


def _no_shape() -> None:
    return None


class Indexed(Source):
    """A function of the position, called once for each. Without `remember`, only recent values stay."""

    def __init__(self, function: Callable[[Any], Any], *, remember: bool = True) -> None:
        super().__init__()
        self.function, self.remember = function, remember
        self.memory: dict[int, Any] = {}

    def at(self, i: Any) -> Any:
        if i in self.memory:
            return self.memory[i]
        value = self.function(i)
        if self.remember:
            self.weigh(value)
        elif len(self.memory) > 64:
            self.memory = {}
        return self.memory.setdefault(i, value)


class Periodic(Source):
    def __init__(self, prefix: tuple[Any, ...], cycle: tuple[Any, ...]) -> None:
        super().__init__()
        self.prefix, self.cycle = prefix, cycle

    def at(self, i: int) -> Any:
        return (
            self.prefix[i] if i < len(self.prefix) else self.cycle[(i - len(self.prefix)) % len(self.cycle)]
        )


class Machine(Source):
    """A source that runs a step on a state. A proof for all depths runs the same step on a generic state."""

    seed: Any

    def step(self, state: Any, i: Any) -> tuple[Any, Any]:
        """The value at position i, and the next state."""
        raise NotImplementedError


def stepped(result: Any) -> tuple[Any, Any]:
    if not isinstance(result, tuple) or len(result) != 2:
        raise InvalidTypeError(f"a step must return a pair (value, next state), not {brief(result)}")
    return result


class Unfolded(Machine):
    """The run of a coalgebra from a seed. If it `may_end`, a next state of None ends it."""

    def __init__(self, function: Callable[[Any], Any], seed: Any, *, may_end: bool) -> None:
        super().__init__()
        self.function, self.seed, self.may_end = function, seed, may_end
        self.values: list[Any] = []
        self.frontier = (0, seed)

    def step(self, state: Any, i: Any) -> tuple[Any, Any]:
        if state is END:
            raise EndOfStreamError(f"the stream has only the positions below {i}")
        result = stepped(self.function(state))
        return (result[0], END) if self.may_end and result[1] is None else result

    def at(self, i: int) -> Any:
        if i > self.frontier[0] + 1000 or i % 1024 == 0:
            check_size("reading this far along a stream", i)
        while (known := self.frontier[0]) <= i:
            value, state = self.step(self.frontier[1], known)
            self.weigh(value)
            self.values[known:] = [value]
            self.frontier = (known + 1, state)
        return self.values[i]


class Folded(Machine):
    """The running sums or products of a stream. They grow, so only the last few are remembered."""

    def __init__(
        self,
        terms: Any,
        combine: Callable[[Sequence[Number]], Number],
        repeat: Callable[[Number, int], Number],
    ) -> None:
        super().__init__()
        self.terms, self.combine, self.repeat = terms, combine, repeat
        self.seed = combine([])
        self.recent: dict[int, Number] = {}

    def step(self, state: Any, i: Any) -> tuple[Any, Any]:
        return state, self.combine([state, self.terms[i]])

    def at(self, i: int) -> Number:
        if i in self.recent:
            return self.recent[i]
        known = max((j for j in self.recent if j < i), default=0)
        value = self.recent.get(known, self.seed)
        if i == known + 1:
            value = self.step(value, known)[1]
        elif i > known:
            value = self.combine([value, self._span(known, i)])
        self.recent = dict([*self.recent.items(), (i, value)][-6:])
        return value

    def _span(self, low: int, high: int) -> Number:
        shape = self.terms._shape() if high - low > 64 else None
        if shape and shape.start <= low and shape.is_constant:
            return self.repeat(self.terms[low], high - low)
        check_size("reading this far along a stream", high - low)
        blocks = (range(j, min(j + 4096, high)) for j in range(low, high, 4096))
        return self.combine([self.combine([self.terms[j] for j in block]) for block in blocks])
