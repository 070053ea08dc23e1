"""Proving two streams equal at every position, by one generic step of the code that computes them.

Streams are read at a symbolic position n. A function of the position is simply called on it, an
arbitrary input stream gives new unknowns, and a fold or unfold runs its own step on a generic state.
The invariant is found from the claim: while the outputs or next states disagree, a factor of their
difference that vanishes at the base is solved for one unknown of the state. The proof is the last
pass, which shows with no doubt left that

- the real states at the base position satisfy the invariant;
- from any states that satisfy it, the outputs agree and the next states satisfy it again.

For two unfolds, that invariant is a bisimulation.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import chain, combinations
from typing import Any

from coalg.exact.inputs import exact
from coalg.exact.obligations import Doubt, Run, assume_nonzero, is_never_zero
from coalg.exact.polynomial import Poly, Ratio, Variable, substitute, variables_of
from coalg.exact.rational import Rational
from coalg.exact.symbolic import Number, Symbolic, evaluate, ratio, split, symbol_for
from coalg.exact.univariate import real_roots
from coalg.laws.invariants import NoInductionError, Template, Unknown, flattened, same
from coalg.laws.origins import Generic, Supply
from coalg.streams.sources import Indexed, Machine, Periodic, Source
from coalg.streams.stream import Colist

_LONGEST = 200
"""The most positions in the base, and in one step."""


class _RestartError(Exception):
    """A periodic stream needs a later base or a longer step."""


def _gaps(left: Any, right: Any) -> Iterator[Number]:
    if isinstance(left, tuple) and isinstance(right, tuple) and len(left) == len(right):
        for a, b in zip(left, right, strict=True):
            yield from _gaps(a, b)
    elif isinstance(left, float) or isinstance(right, float):
        raise NoInductionError("the streams hold floats")
    elif any(isinstance(x, Fraction | Symbolic) for x in (left, right)):
        if not same(a := exact(left), b := exact(right)):
            yield a - b
    elif left != right:
        raise NoInductionError("the streams' values differ at a generic position")


class _Induction:
    def __init__(
        self, left: Colist[Any], right: Colist[Any], case: Generic, run: Run, start: int, stride: int
    ) -> None:
        self.left, self.right, self.case, self.run, self.start, self.stride = (
            left,
            right,
            case,
            run,
            start,
            stride,
        )
        # n stands for each of start, start + stride, ...; as a real number it is above start - 1/2.
        self.position = run.unknown("n", split(symbol_for(run.unknown("x")) + start - Rational(1, 2)))
        self.position.whole = True
        self.n = symbol_for(self.position)
        self.inputs = Generic(run)
        self.entries: dict[tuple[Source, int], Any] = {}
        self.entry_of: dict[Variable, tuple[Source, int, tuple[Any, ...]]] = {}
        self.templates: dict[Machine, Template] = {}
        self.solved: dict[Variable, Number] = {}
        self.values: dict[tuple[Source, int], Any] = {}
        self.states: dict[Machine, list[Any]] = {}
        run.read_stream = self.read

    def read(self, source: Source, index: Symbolic) -> Any:
        offset = index - self.n
        if not isinstance(offset, Rational) or offset.denominator != 1 or not 0 <= offset <= 10 * _LONGEST:
            self.fail("a stream is read at a position other than n + k")
        k = offset.numerator
        if source in self.case.streams:
            return self.entry(source, k)
        if isinstance(source, Periodic):
            if len(source.prefix) > self.start or self.stride % len(source.cycle):
                self.restart = max(self.start, len(source.prefix)), math.lcm(self.stride, len(source.cycle))
                self.run.doubts.append(Doubt("opaque", "a periodic stream is out of step"))
                raise _RestartError
            return source.at(self.start + k)
        if isinstance(source, Machine):
            self.state(source, k + 1)
        elif (source, k) not in self.values:
            assert isinstance(source, Indexed)
            self.values[source, k] = source.function(index)
        return self.values[source, k]

    def fail(self, reason: str) -> Any:
        self.run.doubts.append(Doubt("opaque", reason))  # in case the body catches what is raised
        raise NoInductionError(reason)

    def entry(self, source: Source, k: int) -> Any:
        """An arbitrary input stream at n + k."""
        if (source, k) not in self.entries:
            path, build = self.case.streams[source]
            known = set(self.inputs.variables)
            self.entries[source, k] = build(Supply(self.inputs, (*path, f"n{k}")))
            for new in self.inputs.variables.keys() - known:
                self.entry_of[self.inputs.variables[new]] = (source, k, new[len(path) + 1 :])
        if self.inputs.choices or self.inputs.streams:
            self.fail("each entry of an input stream has cases of its own")
        return self.entries[source, k]

    def state(self, machine: Machine, k: int) -> Any:
        """A machine's state at n + k."""
        if machine not in self.states:
            if machine.serial > self.run.serial:
                self.fail("a fold is made anew at each position")
            if machine not in self.templates:
                self.run.doubts.append(Doubt("opaque", "a state has no pattern"))
                self.templates[machine] = Template(
                    machine, f"state{len(self.templates)}", self.run, self.n, self.start, self.stride
                )
                self.run.doubts.pop()
            self.states[machine] = [self.templates[machine].rebuild(iter(self.expected(machine)))]
        states = self.states[machine]
        while (j := len(states) - 1) < k:
            self.values[machine, j], following = machine.step(states[j], self.n + j)
            states.append(following)
        return states[k]

    def expected(self, machine: Machine) -> list[Any]:
        relations = {v: split(x) for v, x in self.solved.items()}
        return [evaluate(leaf, relations) for leaf in self.templates[machine].leaves]

    def unknowns(self) -> list[Unknown]:
        return [u for template in self.templates.values() for u in template.unknowns]

    def moved(self, x: Any, state: dict[Variable, Ratio], *, to_base: bool) -> dict[Variable, Ratio]:
        """The substitution that takes x to the base position, or one step on."""
        values = {**state, self.position: (self.start, 1) if to_base else split(self.n + self.stride)}
        for v in variables_of(*x) & self.entry_of.keys():
            source, k, rest = self.entry_of[v]
            if to_base:
                source.at(self.start + k)
                origin, name = self.case, str(self.start + k)
            else:
                self.entry(source, k + self.stride)
                origin, name = self.inputs, f"n{k + self.stride}"
            values[v] = (origin.variables[(*self.case.streams[source][0], name, *rest)].poly(), 1)
        return values

    def vanishes_at_base(self, x: Any) -> bool:
        first = {u.variable: split(u.first) for u in self.unknowns()}
        return substitute(x, self.moved([x], first, to_base=True))[0] == 0

    def step(self) -> tuple[list[Number], list[Unknown]]:
        """One pass: the differences that should be zero, and the unknowns that leave their intervals."""
        self.run.doubts.clear()
        self.values, self.states = {}, {}
        gaps = [g for k in range(self.stride) for g in _gaps(self.left[self.n + k], self.right[self.n + k])]  # type: ignore[call-overload]
        following: dict[Machine, list[Any]] = {}
        while pending := [machine for machine in self.templates if machine not in following]:
            for machine in pending:
                following[machine] = []
                if (
                    flattened(self.state(machine, self.stride), following[machine])[0]
                    != self.templates[machine].skeleton
                ):
                    raise NoInductionError("a step's state changes its shape")
        pairs = [
            (leaf, exact(x))
            for m, leaves in following.items()
            for leaf, x in zip(self.templates[m].leaves, leaves, strict=True)
        ]
        later = {
            u: next(x for leaf, x in pairs if split(exact(leaf)) == (u.variable.poly(), 1))
            for u in self.unknowns()
        }
        state = {u.variable: split(x) for u, x in later.items()}
        for machine, leaves in following.items():
            for leaf, x in zip(map(exact, self.expected(machine)), leaves, strict=True):
                gaps += _gaps(exact(x), evaluate(leaf, self.moved(split(leaf), state, to_base=False)))
        for variable, value in self.solved.items():
            top, bottom = split(value)
            assume_nonzero(bottom, "the invariant")
            if not self.vanishes_at_base(variable.poly() * bottom - top):
                raise NoInductionError("the invariant does not hold at the base")
        return gaps, [u for u, x in later.items() if u.variable not in self.solved and not u.holds(x)]

    def solve(self, gap: Number) -> bool:
        """Add to the invariant one equation that makes this difference zero."""
        top, options = split(gap)[0], []
        for factor, _ in top.factors()[1] if isinstance(top, Poly) else []:
            if self.vanishes_at_base(factor):
                for u in self.unknowns():
                    if factor.degrees().get(u.variable) == 1:
                        terms = factor.coefficients([u.variable])
                        options.append((is_never_zero(terms[(1,)]), u.variable, terms))
        if not options:
            return False
        _, variable, terms = max(options, key=lambda option: option[0])
        value = ratio(-terms.get((0,), 0), terms[(1,)])
        self.solved = {v: evaluate(x, {variable: split(value)}) for v, x in self.solved.items()} | {
            variable: value
        }
        return True

    def lines(self) -> Iterator[Number]:
        free = [u for u in self.unknowns() if u.variable not in self.solved]
        return (u.line_with(v) for u, v in combinations(free, 2))

    def prove(self) -> None:
        while True:
            gaps, escaped = self.step()
            # A range or a divisor may depend on a relation that the claim itself does not need.
            if (gaps or escaped or self.run.doubts) and any(map(self.solve, chain(gaps, self.lines()))):
                continue
            if gaps:
                self.run.doubts += [Doubt("nonzero", "", split(gap)[0]) for gap in gaps]
                raise NoInductionError("no invariant of the streams' states was found")
            if not escaped:
                break
            for unknown in escaped:
                unknown.widen()
        if self.run.doubts:
            raise NoInductionError(self.run.doubts[0].reason)
        for i in range(self.start):
            if any(True for _ in _gaps(self.left[i], self.right[i])):
                raise NoInductionError("the streams differ before the base")

    def suspect_depths(self) -> list[int]:
        """Positions where something that the step assumed of n fails."""
        subjects = [d.subject for d in self.run.doubts if variables_of(d.subject) == {self.position}]
        return sorted(
            {math.floor(high) + 3 for x in subjects for _, high in real_roots(x) if 0 < high < 20_000}
        )


def for_all_depths(left: Colist[Any], right: Colist[Any], case: Generic) -> tuple[str, list[int]]:
    """Why the streams are not shown equal, or "" if they are; and depths that are worth testing to."""
    start, stride = 2, 1
    while max(start, stride) <= _LONGEST:
        with Run(case.run.budget) as run:
            induction = _Induction(left, right, case, run, start, stride)
            try:
                induction.prove()
            except _RestartError:
                start, stride = induction.restart
            except NoInductionError as error:
                return str(error), induction.suspect_depths()
            except Exception as error:
                reason = run.doubts[0].reason if run.doubts else f"at a symbolic position it raised {error!r}"
                return reason, induction.suspect_depths()
            else:
                return "", []
    return "a period or prefix is too long for an induction", [min(start + stride, 20_000) + 1]
