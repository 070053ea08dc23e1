"""Templates: what a function gives at every index in a range, as data.

The function is run once, there and then, on an unknown index. Nothing that later happens to the function,
or to what it refers to, can change its template.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from copy import copy
from enum import Enum
from functools import cached_property
from typing import Any, NamedTuple

from coalg.exact.errors import InvalidValueError
from coalg.exact.polynomial import Poly, Ring, Variable, variables_of
from coalg.exact.symbolic import Change, Number, exact, split, substituted, symbol_for, variables_in
from coalg.prover.core.ranges import Bound, interval
from coalg.prover.core.run import Run
from coalg.prover.core.terms import Instance
from coalg.prover.core.unknowns import Condition, Unknown


class Piece(NamedTuple):
    conditions: Sequence[Condition]
    value: Any


class _Collector(Change):
    def __init__(self, run: Run) -> None:
        self.run = run
        self.found: set[Variable] = set()

    def __call__(self, x: Number) -> Number:
        self.found |= variables_in(x)
        return x

    def unseen(self, x: object) -> None:
        if not isinstance(x, Enum | type | bytes):
            self.run.give_up(
                f"a {type(x).__name__} depends on a symbolic index",
                "keep to numbers, text, tuples, multisets and distributions there",
            )


class Template:
    """A function of some variables of a run that has ended, piece by piece.

    All other variables in it are its `parameters`, and `values` holds what they now stand for.
    """

    def __init__(
        self, run: Run, variables: Sequence[Variable], pieces: Sequence[Piece], used: set[Variable]
    ) -> None:
        self.run, self.variables, self.pieces = run, tuple(variables), pieces
        pending = list(used.union(*(variables_of(c.subject) for piece in pieces for c in piece.conditions)))
        self.own: set[Variable] = set()
        outer = set()
        while pending:
            if (v := pending.pop()).judge is not run:
                outer.add(v)
            elif v not in self.own:
                self.own.add(v)
                pending += variables_in(*v.arguments) if isinstance(v, Unknown) else []
        self.parameters = tuple(sorted(outer, key=lambda v: (v.name, v.serial)))
        self.values: tuple[Number, ...] = tuple(map(symbol_for, self.parameters))

    def with_body(self, *bodies: Number) -> Template:
        """The template of another expression in the same variables, which has one piece."""
        piece = Piece((), bodies[0] if len(bodies) == 1 else bodies)
        other = Template(self.run, self.variables, [piece], variables_in(*bodies))
        now = dict(zip(self.parameters, self.values, strict=True))
        return other.with_values([now.get(v, x) for v, x in zip(other.parameters, other.values, strict=True)])

    def with_values(self, values: Sequence[Number]) -> Template:
        other = copy(self)
        other.values = tuple(values)
        return other

    def substituted(self, change: Change) -> Template:
        return self.with_values([exact(substituted(x, change)) for x in self.values])

    def instance(self, *arguments: Any) -> Instance:
        names, values = (*self.variables, *self.parameters), (*map(exact, arguments), *self.values)
        return Instance(self.run.root, dict(zip(names, values, strict=True)))

    def __call__(self, *arguments: Any) -> Any:
        instance = self.instance(*arguments)
        for conditions, value in self.pieces:
            if all(map(instance.holds, conditions)):
                return substituted(value, instance)
        raise InvalidValueError("a function is read outside the range where it is known")

    @cached_property
    def key(self) -> Hashable:
        """Equal for two templates of numbers only if they are one function of variables and parameters."""
        places = {v: i for i, v in enumerate((*self.variables, *self.parameters))}

        def of_variable(v: Variable) -> Hashable:
            if v in places:
                return places[v]
            assert isinstance(v, Unknown)
            assert v.kind is not None
            return v.kind.key, of_value(v.arguments)

        def of_ring(x: Ring) -> Hashable:
            if not isinstance(x, Poly):
                return x
            return frozenset(
                (c, frozenset((of_variable(v), e) for v, e in powers)) for c, powers in x.terms()
            )

        def of_value(x: Any) -> Hashable:
            return tuple(map(of_value, x) if isinstance(x, tuple) else map(of_ring, split(x)))

        return len(self.variables), tuple(
            (tuple((of_ring(x), signs) for x, signs in conditions), of_value(value))
            for conditions, value in self.pieces
        )


def _next_name(run: Run) -> str:
    taken = {x.name for outer in run.chain() for x in outer.case.made.values() if isinstance(x, Unknown)}
    return next(name for name in (*"ijklmpq", *(f"i{k}" for k in range(100))) if name not in taken)


def an_index(run: Run, low: Bound, high: Bound) -> Any:
    """The whole unknown that an inner run is about."""
    return interval(run, "index", "" if "index" in run.case.made else _next_name(run), low, high, whole=True)


def captured(inner: Run, body: Callable[[], Any], keys: Sequence[Hashable]) -> Template:
    """The template of what a body gives in each case of an inner run. Its variables are made under `keys`."""
    collector = _Collector(inner)
    variables: list[Variable] = []

    def piece() -> Piece:
        value = substituted(body(), collector)
        variables[:] = [inner.case.made[key] for key in keys]
        return Piece(inner.case.path, value)

    pieces = inner.all_cases(piece)
    return Template(inner, variables or [Variable("none") for _ in keys], pieces, collector.found)


def generalise(run: Run, f: Callable[[Any], Any], low: Bound, high: Bound) -> Template:
    """The template of f from one whole number to another. It shows that f raises nowhere between them."""
    inner = run.inner()
    return captured(inner, lambda: f(an_index(inner, low, high)), ["index"])


def for_every(run: Run, low: Bound, high: Bound, check: Callable[[Any], Any]) -> list[Any]:
    """What a check gives in each case of an unknown index."""
    inner = run.inner()
    return inner.all_cases(lambda: check(an_index(inner, low, high)))
