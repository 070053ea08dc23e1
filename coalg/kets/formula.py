"""A law given by a formula: it answers one outcome at once, and builds its table only when that is needed."""

from __future__ import annotations

import types
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import Any

from coalg.exact import ring
from coalg.exact.errors import InvalidValueError, TooLargeError, brief
from coalg.exact.floats import refusing_long_floats
from coalg.exact.inputs import positive, probability
from coalg.exact.limits import check_digits, check_size, current_limits, limits, naming_door
from coalg.exact.rational import ZERO, Rational, Whole
from coalg.exact.switch import definition
from coalg.exact.symbolic import Number, exact
from coalg.kets import series, tables
from coalg.kets.outcomes import holds_unknowns, tally
from coalg.kets.partitions import Compositions, SetPartitions
from coalg.kets.sets import NONE, Outcomes, Span
from coalg.kets.tables import Table
from coalg.prover.core.sums import summation
from coalg.prover.kit import new_run
from coalg.stored import Recipe

EAGER = 200
"""A user's formula with no more outcomes than this is tabulated at once."""
CHECKED = 2000
"""One with no more than this is tabulated, to check its sum, before it first answers."""


def as_it_stands(f: Any) -> Any:
    """A function with the present values of its variables, which a loop's later turns do not reach."""
    if not isinstance(f, types.FunctionType) or "<" not in f.__qualname__:
        return f
    cells = []
    for cell in f.__closure__ or ():
        cells.append(cell)
        with suppress(ValueError):  # a variable that has no value yet
            value = cell.cell_contents
            cells[-1] = types.CellType(value.copy() if type(value) in (list, dict, set) else value)
    copy = types.FunctionType(f.__code__, dict(f.__globals__), f.__name__, f.__defaults__, tuple(cells))
    copy.__kwdefaults__ = f.__kwdefaults__
    return copy


class Formula:
    """The chance of each of a set of outcomes."""

    def __init__(self, chance: Callable[[Any], Any], outcomes: Outcomes[Any], *, check: bool) -> None:
        self.chance, self.outcomes = chance, outcomes
        self.unchecked = check
        """Whether its values are still to be checked, and their sum."""
        self.is_trusted = not check
        self.recipe: Recipe | None = None
        self.name = "this law"
        self.shape: Any = None
        """What a shortcut knows of its form."""
        self.family: Any = None
        """Which of the library's laws a shortcut knows it to be."""
        self.stretches: Any = None
        """A shortcut's way to the chance of a range of outcomes."""
        self.has_decimals = False
        """Whether `approximate` has a way around its table."""
        self.examples: Sequence[Any] = ()
        """Values of the form of its outcomes, where their set would take a key of any form."""
        self.door = ""
        """What answers with no table, if a shortcut knows."""
        self.kernel: Callable[[], Table | None] | None = None
        """A shortcut's way to its table."""

    def as_given(self, member: Any) -> Any:
        """What the formula returns."""
        try:
            found = self.chance(member)
        except StopIteration as error:
            # The formula may run much later, inside an iteration that would take this for its end.
            raise RuntimeError(f"the formula raised StopIteration at {brief(member)}") from error
        if type(found) is float and type(member) is int:
            # Python's k / n is rounded, though the same formula is exact on a symbol or in a proof.
            with suppress(ArithmeticError, TypeError, ValueError), refusing_long_floats():
                if isinstance(again := self.chance(Whole(member)), Rational):
                    return again
        return found

    def value(self, member: Any) -> Number:
        found = self.as_given(None if member is NONE else member)
        if self.is_trusted:
            return exact(found, "a chance")
        # A proof checks the sum in any case, and that bounds each chance by 1.
        return (
            positive(found, "a chance", strictly=False)
            if holds_unknowns(found)
            else probability(found, "a chance")
        )

    def at(self, x: Any) -> Number:
        member = self.outcomes.read(x)
        return ZERO if member is None else self.value(member)

    def naming_doors(self) -> AbstractContextManager[None]:
        """A block whose refusals say what can still answer."""
        if self.door:
            rest = "; .approximate() answers the rest in decimals" * self.has_decimals
            return naming_door(f"with no table, {self.name} answers {self.door}{rest}")
        if self.has_decimals:
            return naming_door()
        if self.recipe and isinstance(self.outcomes, Compositions | SetPartitions):
            return naming_door("[ ], sample and map(len) need no table")
        return naming_door(".fold(step, start) needs no table") if self.shape else nullcontext()

    def as_series(self) -> series.Series:
        return self.outcomes.as_series(lambda x: [series.Point(self.value(x), x)])

    def check_total(self) -> Table | None:
        """Check that a law too large for a table at once adds up to 1, if that is within reach."""
        table, now = None, current_limits()
        small = limits(outcomes=min(now.outcomes, CHECKED), bytes=min(now.bytes, 2**22))
        with suppress(TooLargeError), small:
            table = tabulated(self)
        with suppress(TooLargeError):
            if table is None and (total := self._closed_total()) is not None:
                require_one(total)
        self.unchecked = False
        return table

    def _closed_total(self) -> Rational | None:
        if not isinstance(span := self.outcomes, Span):
            return None
        run = new_run(200_000)
        found = next(
            run.explore(lambda: run.tentatively(lambda: summation(run, self.value, span.low, span.high)))
        )
        return found if isinstance(found, Rational) and not run.doubts else None


def require_one(total: Number) -> None:
    if total != 1:
        raise InvalidValueError(f"a law's chances must add up to 1, and these add up to {brief(total)}")


@definition
def tabulated(formula: Formula) -> Table:
    what, count = f"the table of {formula.name}", formula.outcomes.at_least()
    check_size(what, count)
    terms = []
    for i, x in enumerate(formula.outcomes, 1):
        terms.append((x, value := formula.as_given(x)))
        if i & (i - 1) == 0 or i % 1024 == 0:
            check_digits(what, count * ring.bits_of(value) // 2)
    if not formula.is_trusted:
        return tables.from_chances(terms)
    weights, total = ring.over_common_total([exact(p, "a chance") for _, p in terms])
    return tables.without_zeros(tally([x for x, _ in terms], weights)), total
