"""A case: one region of the values of a run's unknowns."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

from coalg.exact.polynomial import ZERO, Form, Poly, Ratio, Variable, substitute
from coalg.exact.quotients import reduced
from coalg.prover.core.unknowns import NONZERO, Clause, Condition, sign_of


class Case:
    """The unknowns made so far, and all that is known of them."""

    def __init__(self) -> None:
        self.made: dict[Hashable, Any] = {}
        """Unknowns, terms and choices, under keys that name the same thing each time that the code runs."""
        self.values: dict[Variable, Ratio] = {}
        """The unknowns that an equation has removed."""
        self.clauses: list[Clause] = []
        self.path: list[Condition] = []
        """The branches taken, as they were asked. These alone tell this case from its siblings."""
        self.known: dict[Form, int] = {}
        """The signs that irreducible polynomials can have."""
        self.scratch: dict[Hashable, Any] = {}
        """What is remembered about the objects of one pass."""

    def copy(self) -> Case:
        other = Case()
        other.made, other.values, other.known = dict(self.made), dict(self.values), dict(self.known)
        other.clauses, other.path = list(self.clauses), list(self.path)
        return other

    def add(self, *clause: Condition) -> None:
        if not any(isinstance(x, int) and sign_of(x) & signs for x, signs in clause):
            self.clauses.append(tuple(c for c in clause if isinstance(c.subject, Poly)))

    def remove(self, variable: Variable, value: Ratio) -> None:
        """Replace an unknown by a quotient whose denominator is not 0."""
        values = {variable: value}

        def moved(condition: Condition) -> Condition:
            top, bottom = substitute(condition.subject, values)
            return Condition(top if condition.signs in (ZERO, NONZERO) else top * bottom, condition.signs)

        for v, (top, bottom) in self.values.items():
            (a, b), (c, d) = substitute(top, values), substitute(bottom, values)
            self.values[v] = reduced(a * d, b * c)
        self.values[variable] = value
        clauses, self.clauses, self.known = self.clauses, [], {}
        for clause in clauses:
            self.add(*map(moved, clause))
        self.add(Condition(value[1], NONZERO))
