"""A law on a range, which answers for a stretch of outcomes without its table while that is cheaper.

Costs are estimates in nanoseconds. They choose a route or refuse a size, and never change an answer.
"""

from abc import ABC, abstractmethod
from contextlib import suppress
from typing import Any

from coalg.exact.errors import TooLargeError
from coalg.exact.limits import check_size
from coalg.exact.rational import ZERO
from coalg.exact.switch import shortcut
from coalg.exact.symbolic import Number
from coalg.kets.dist import Dist, formula_of, with_table
from coalg.kets.sets import up_to
from coalg.kets.tables import Table
from coalg.prover.core.run import current_run
from coalg.shortcuts.formulas import with_kernel

_ENTRY = 30_000
"""The cost that counts as one entry of a table, so that the usual limit allows about a minute."""
_PATIENCE = 0.2
"""The share of the cost of a table that single questions may take, before the table is built."""


def check_cost(what: str, cost: float) -> None:
    check_size(what, cost / _ENTRY)


class Stretches(ABC):
    span: range
    table_cost: float
    built: Table | None = None
    _spent: float = 0

    @abstractmethod
    def build(self) -> Table: ...

    @abstractmethod
    def cost(self, points: range) -> float:
        """What `alone` would cost."""

    @abstractmethod
    def alone(self, points: range) -> Number:
        """The chance of one or more neighbouring outcomes, with no table."""

    def mean(self) -> Number | None:
        return None

    def table(self) -> Table:
        if self.built is None:
            self.built = self.build()
        return self.built

    def between(self, start: int, stop: int) -> Number | None:
        """The chance of start <= x < stop, or None if the table is now at hand to say."""
        if self.built:
            return None
        start, stop = max(start, self.span.start), min(stop, self.span.stop)
        if start >= stop:
            return ZERO
        ends = [end for end in (range(self.span.start, start), range(stop, self.span.stop)) if end]
        inside, outside = self.cost(range(start, stop)), sum(map(self.cost, ends))
        self._spent += (cost := min(inside, outside))
        if self._spent > _PATIENCE * self.table_cost:
            with suppress(TooLargeError):
                self.table()
                return None
        with suppress(TooLargeError):
            check_cost("this chance", cost)
            return (
                self.alone(range(start, stop)) if inside < outside else 1 - sum(map(self.alone, ends), ZERO)
            )
        self.table()
        return None

    def _chance(self, x: Any) -> Number:
        # Only a proof may ask at an unknown: a search for a ratio of neighbours must not build the table.
        found = None if current_run() else self.between(int(x), int(x) + 1)
        return with_table(*self.table())[x] if found is None else found

    def law(self) -> Dist[int]:
        law = Dist.from_formula(self._chance, up_to(self.span[-1], self.span[0]), check=False)
        formula = formula_of(law)
        assert formula is not None
        formula.stretches = self
        return with_kernel(law, self.table)


@shortcut(Dist.expect)
def known_mean(law: Dist[Any], f: Any = None) -> Number | None:
    formula = formula_of(law)
    return formula.stretches.mean() if f is None and formula and formula.stretches else None
