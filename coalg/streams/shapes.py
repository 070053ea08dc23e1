"""Closed forms of streams: periodic ones, formulas, and arithmetic on them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

from coalg.exact.polynomial import Form, Poly, Variable
from coalg.exact.real_roots import real_roots
from coalg.exact.symbolic import Number, evaluate, split, symbol_for, variables_in

INDEX = Variable("n")
"""The position in a stream."""


class Shape(NamedTuple):
    """From `start` on, the value at n is `formulas[n % len(formulas)]`, if reading it does not raise.

    Whether it raises depends only on the signs of the `guards`: the formulas that were met on the way.
    """

    start: int
    formulas: tuple[Number, ...]
    guards: tuple[Number, ...] = ()

    def changed(self, f: Callable[[Number], Number]) -> Shape:
        return Shape(self.start, tuple(map(f, self.formulas)), tuple(map(f, self.guards)))

    def dropped(self, k: int) -> Shape:
        moved = self.changed(lambda x: evaluate(x, {INDEX: split(symbol_for(INDEX) + k)})) if k else self
        turn = k % len(self.formulas)
        return Shape(max(0, self.start - k), moved.formulas[turn:] + moved.formulas[:turn], moved.guards)

    @property
    def is_constant(self) -> bool:
        return len(self.formulas) == 1 and INDEX not in variables_in(*self.formulas, *self.guards)

    def landmarks(self, more: Iterable[Number]) -> list[int]:
        """Positions at which the guards, the formulas and `more` show every sign that they ever take.

        A factor with a symbol in it is left to the caller.
        """
        period = len(self.formulas)
        found = set(range(self.start + 2 * period))
        parts = (part for x in (*self.formulas, *self.guards, *more) for part in split(x))
        for part in dict.fromkeys(Form(part) for part in parts if isinstance(part, Poly)):
            assert isinstance(part.value, Poly)
            for factor, _ in part.value.factors(at_any_cost=True)[1]:
                if factor.degrees().keys() == {INDEX}:
                    for low, high in real_roots(factor):
                        found.update(range(max(0, math.floor(low) - period), math.ceil(high) + period + 1))
        return sorted(found)


def combined(f: Callable[..., Number], shapes: list[Shape]) -> Shape:
    """The shape of a rational function of some streams."""
    period = math.lcm(*(len(shape.formulas) for shape in shapes))
    formulas = (f(*(shape.formulas[j % len(shape.formulas)] for shape in shapes)) for j in range(period))
    guards = (x for shape in shapes for x in (*shape.formulas, *shape.guards) if INDEX in variables_in(x))
    return Shape(max(shape.start for shape in shapes), tuple(formulas), tuple(guards))
