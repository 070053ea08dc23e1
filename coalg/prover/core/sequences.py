"""Sequences that a step defines: running sums, running products, and the states of a machine.

A term of one at an unknown position is a new unknown. Positions that are a whole number apart are linked
by the step. Where the step is undefined, or would leave the sequence's `Range`, it is replaced by a
harmless one; so the facts recorded here hold at every position.
"""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any, NamedTuple

from coalg.exact.inputs import is_whole
from coalg.exact.polynomial import ANY_SIGN, NEGATIVE, POSITIVE, ZERO
from coalg.exact.polynomial_text import write
from coalg.exact.symbolic import Number, Symbolic, exact, split, symbol_for
from coalg.prover.core.doubts import NotShownError
from coalg.prover.core.ranges import bounded
from coalg.prover.core.run import Run, current_run, owner
from coalg.prover.core.templates import Template
from coalg.prover.core.terms import Entry, condition, form_of, has_sign, term, whole_part
from coalg.prover.core.unknowns import NONNEGATIVE, NONPOSITIVE, NONZERO, Unknown

State = tuple[Number, ...]
_FAR, _AHEAD = 64, 4


class Range(NamedTuple):
    """A set of numbers: the signs of x and of x - 1, and whether x is whole."""

    signs: int = ANY_SIGN
    past_one: int = ANY_SIGN
    whole: bool = False

    @staticmethod
    def around(run: Run, x: Number) -> Range:
        """A narrow range that is shown to hold x throughout the case."""
        signs = next((s for s in (POSITIVE, NONNEGATIVE, NEGATIVE, NONZERO) if run.entails(x, s)), ANY_SIGN)
        sides = () if signs & NEGATIVE else (NONNEGATIVE, NEGATIVE, NONPOSITIVE)
        return Range(signs, next((s for s in sides if run.entails(x - 1, s)), ANY_SIGN), is_whole(x))

    def __or__(self, other: Range) -> Range:
        past_one = self.past_one | other.past_one
        return Range(
            self.signs | other.signs,
            ANY_SIGN if past_one == NONZERO else past_one,
            self.whole and other.whole,
        )

    def require(self, x: Number) -> Number:
        sides = ((x, self.signs), (x - 1, self.past_one))
        if not all(s == ANY_SIGN or has_sign(y, s) for y, s in sides) or (self.whole and not is_whole(x)):
            raise NotShownError
        return x

    def impose(self, run: Run, unknown: Unknown) -> None:
        x = symbol_for(unknown)
        if self.signs == POSITIVE and self.past_one == NEGATIVE:
            bounded(run, unknown, 0, 1, closed=False)
        elif self.past_one == NONNEGATIVE:
            bounded(run, unknown, 1, None, closed=True)
        elif not self.signs & NEGATIVE:
            bounded(run, unknown, 0, None, closed=bool(self.signs & ZERO))
        for y, signs in ((x, self.signs), (x - 1, self.past_one)):
            if signs != ANY_SIGN:
                run.case.add(condition(y, signs))


class _Stepped:
    """What the three kinds share. Arguments are a position, and then the parameters."""

    template: Template
    key: Hashable
    width = 1

    def start(self, parameters: State) -> State:
        raise NotImplementedError

    def forward(self, state: State, t: Number, parameters: State) -> State:
        raise NotImplementedError

    def backward(self, state: State, t: Number, parameters: State) -> State:
        """The state at t, from the one at t + 1."""
        raise NotShownError

    def unknowns(self, run: Run, t: Number, parameters: State) -> State:
        raise NotImplementedError

    def _moved(self, state: State, t: Number, steps: int, parameters: State) -> State:
        for k in range(steps):
            state = self.forward(state, t + k, parameters)
        for k in range(-steps):
            state = self.backward(state, t - k - 1, parameters)
        return state

    def at(self, run: Run, t: Number, parameters: State) -> State:
        if not t >= 0:
            raise NotShownError
        base, offset = whole_part(t)
        home, key = owner(run, t, *parameters), ("anchors", self.key, form_of(base, *parameters))
        if key not in home.case.made:
            home.case.made[key] = (0,) if run.entails(base, NONNEGATIVE) else ()

        def anchored(k: int) -> State:
            at_start = k == 0 and not isinstance(base, Symbolic)
            return self.start(parameters) if at_start else self.unknowns(run, base + k, parameters)

        def linked(k: int, state: State, to: int) -> State | None:
            if k == to or abs(to - k) > _FAR:
                return state if k == to else None
            return run.tentatively(lambda: self._moved(state, base + k, to - k, parameters))

        anchors = home.case.made[key]
        for k in anchors:
            if found := linked(k, anchored(k), offset):
                return found
        home.case.made[key] = (*anchors, offset)
        state = anchored(offset)
        for k in anchors:
            if k > offset and (later := linked(offset, state, k)):
                for x, y in zip(anchored(k), later, strict=True):
                    home.suppose(x - y, ZERO)
        return state

    def _body(self, arguments: list[str], *, latex: bool) -> str:
        """The step's formula. The parameters are shown under the names that it was first found with."""
        pieces = [value if isinstance(value, tuple) else (value,) for _, value in self.template.pieces]
        shown = [", ".join(x.latex() if latex else write(*split(x)) for x in values) for values in pieces]
        names = [symbol_for(v).latex() if latex else v.name for v in self.template.parameters]
        moved = [f"{name} = {x}" for name, x in zip(names, arguments[1:], strict=False) if name != x]
        return (r" \text{ or } " if latex else " or ").join(shown) + "".join(f"; {text}" for text in moved)


class Fold(_Stepped):
    """The sum or the product of a template's values below a position. They all lie in `values`."""

    def __init__(self, template: Template, combine: Callable[[Any, Any], Any], values: Range) -> None:
        self.template, self.combine, self.values = template, combine, values
        self.is_sum = combine is operator.add
        self.key = template.key, self.is_sum, values

    def _term(self, t: Number, parameters: State) -> Number:
        return self.values.require(exact(self.template.with_values(parameters)(t)))

    def start(self, parameters: State) -> State:
        return (exact(0 if self.is_sum else 1),)

    def forward(self, state: State, t: Number, parameters: State) -> State:
        return (self.combine(state[0], self._term(t, parameters)),)

    def backward(self, state: State, t: Number, parameters: State) -> State:
        return ((operator.sub if self.is_sum else operator.truediv)(state[0], self._term(t, parameters)),)

    def unknowns(self, run: Run, t: Number, parameters: State) -> State:
        signs, past_one, whole = self.values

        def facts(home: Run, unknown: Unknown) -> None:
            if self.is_sum:
                Range(ANY_SIGN if signs & NONZERO == NONZERO else signs | ZERO).impose(home, unknown)
            elif signs & NEGATIVE:
                Range(signs | NONZERO).impose(home, unknown)
            else:
                Range(signs, past_one | ZERO).impose(home, unknown)
                if past_one == NEGATIVE:
                    home.case.add(condition(t, NONPOSITIVE), condition(symbol_for(unknown) - 1, NEGATIVE))

        return (term(run, self, (t, *parameters), facts, whole=whole),)

    def _compare(self, run: Run, t: Number, value: Number, parameters: State) -> None:
        """A sum of terms that are not negative grows, at a rate that their range bounds."""
        key, home = ("points", self.key, form_of(*parameters)), owner(run, t, value)
        others = [
            point for outer in (current_run() or home).chain() for point in outer.case.made.get(key, ())
        ]
        if any(form_of(s, other) == form_of(t, value) for s, other in others):
            return
        home.case.made[key] = (*home.case.made.get(key, ()), (t, value))
        # Between two points that are a known number of steps apart, the terms themselves say more.
        for s, other in [(exact(0), exact(0)), *(p for p in others if isinstance(t - p[0], Symbolic))]:
            for steps, gain in ((t - s, value - other), (s - t, other - value)):
                case = owner(run, t, s, value, other).case
                least = steps if self.values.past_one == NONNEGATIVE else 0
                case.add(condition(steps, NEGATIVE), condition(gain - least, NONNEGATIVE))
                if self.values.signs == POSITIVE:
                    case.add(condition(steps, NONPOSITIVE), condition(gain, POSITIVE))
                if not self.values.past_one & POSITIVE:
                    case.add(condition(steps, NEGATIVE), condition(steps - gain, NONNEGATIVE))

    def apply(self, run: Run, *arguments: Number) -> Number:
        t, parameters = arguments[0], arguments[1:]
        (value,) = self.at(run, t, parameters)
        if self.is_sum and not self.values.signs & NEGATIVE and isinstance(t, Symbolic):
            recorded = len(run.root.steps)
            self._look_ahead(run, (t, value), parameters, _AHEAD)
            if any(isinstance(getattr(v, "kind", None), Entry) for v in self.template.own):
                self._look_ahead(run, (exact(0), exact(0)), parameters, _AHEAD + 2)
            del run.root.steps[recorded:]  # they only say that a few more terms are in range
        return value

    def _look_ahead(self, run: Run, point: tuple[Number, Number], parameters: State, steps: int) -> None:
        """Relate the sums from one point on to all others that have been met."""
        for _ in range(steps if len(self.template.pieces) == 1 else 1):
            self._compare(run, *point, parameters)
            if not (after := run.tentatively(partial(self.forward, point[1:], point[0], parameters))):
                break
            point = point[0] + 1, after[0]

    def written(self, arguments: list[str], *, latex: bool) -> str:
        name, body = self.template.variables[0].name, self._body(arguments, latex=latex)
        if re.search(word := rf"\b{name}\b", arguments[0]):
            body, name = re.sub(word, f"{name}'", body), f"{name}'"
        if latex:
            sign = r"\sum" if self.is_sum else r"\prod"
            body = f"({body})" if " + " in body or " - " in body else body
            return rf"\left({sign}_{{{name} < {arguments[0]}}} {body}\right)"
        return f"{'sum' if self.is_sum else 'product'}({body} for {name} < {arguments[0]})"


class Machine(_Stepped):
    """The states that a template of (position, *state) leads to. The last parameters are the first state."""

    def __init__(self, template: Template, ranges: Sequence[Range]) -> None:
        self.template, self.ranges, self.width = template, tuple(ranges), len(ranges)
        self.key = template.key, self.ranges

    def _checked(self, state: Sequence[Any]) -> State:
        return tuple(values.require(exact(x)) for values, x in zip(self.ranges, state, strict=True))

    def start(self, parameters: State) -> State:
        return self._checked(parameters[-self.width :])

    def forward(self, state: State, t: Number, parameters: State) -> State:
        return self._checked(self.template.with_values(parameters[: -self.width])(t, *state))

    def unknowns(self, run: Run, t: Number, parameters: State) -> State:
        self.start(parameters)
        return tuple(
            term(run, _Part(self, i), (t, *parameters), values.impose, whole=values.whole)
            for i, values in enumerate(self.ranges)
        )


class _Part(NamedTuple):
    machine: Machine
    place: int

    @property
    def key(self) -> Hashable:
        return self.machine.key, self.place

    def apply(self, run: Run, *arguments: Number) -> Number:
        return self.machine.at(run, arguments[0], arguments[1:])[self.place]

    def written(self, arguments: list[str], *, latex: bool) -> str:
        name = self.machine.template.variables[1 + self.place].name
        return rf"\mathit{{{name}}}({arguments[0]})" if latex else f"{name}({arguments[0]})"
