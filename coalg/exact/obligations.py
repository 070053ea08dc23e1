"""What a symbolic computation assumes about its unknowns.

A `Run` hands out unknowns. Whenever code divides by a value made from them, checks its range or
branches on it, the assumption is either shown to hold on the whole domain or kept on the run as a
`Doubt`. The record is reached through the unknowns themselves, so no `except` clause and no other
thread can hide one. A user's own symbols belong to no run, and nothing is recorded for them.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ClassVar, Literal, NamedTuple, Self

from coalg.exact.errors import TooLargeError, watchers
from coalg.exact.polynomial import Poly, Ratio, Ring, Variable, substitute, variables_of
from coalg.exact.signs import Sign, sign
from coalg.exact.writing import write


class Doubt(NamedTuple):
    kind: Literal["nonzero", "range", "opaque", "error"]
    reason: str
    subject: Ring = 0
    """The polynomial whose zeros or sign are in question."""


class Run:
    """One symbolic computation, as a context manager. `budget` bounds its polynomial terms in all."""

    active: ClassVar[list[Run]] = []
    """The runs under way. While there is none, reading a support needs no record."""

    def __init__(self, budget: float = float("inf")) -> None:
        self.doubts: list[Doubt] = []
        self.budget = budget
        self.signs: dict[Poly, int] = {}
        self.read_stream: Callable[[Any, Any], Any] | None = None
        """Set by an induction, to read a stream at a symbolic index."""
        self.serial = Variable("").serial

    def __enter__(self) -> Self:
        Run.active.append(self)
        watchers.append(self._hear)
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        Run.active.remove(self)
        watchers.remove(self._hear)
        if error is not None and watchers:
            watchers[-1](str(error))

    def _hear(self, message: str) -> None:
        self.doubts.append(Doubt("error", f"on symbols it raised: {message}"))

    def unknown(self, name: str, meaning: Ratio | None = None) -> Variable:
        """A new positive unknown, or a new name for a quotient of earlier ones."""
        if meaning and (meanings := {v: v.meaning for v in variables_of(*meaning) if v.meaning}):
            (a, b), (c, d) = (substitute(part, meanings) for part in meaning)
            meaning = (a * d, b * c)
        return Variable(name, self, meaning)

    def spend(self, terms: int) -> None:
        self.budget -= terms
        if self.budget < 0:
            self.doubts.append(Doubt("opaque", "the proof passed its budget of polynomial terms"))
            raise TooLargeError(self.doubts[-1].reason)


def run_of(*values: Ring) -> Run | None:
    """The innermost run with an unknown in these values."""
    if not Run.active:
        return None
    runs = {v.run for v in variables_of(*values) if v.run is not None}
    return max(runs, key=lambda run: run.serial, default=None)


def sign_of(top: Ring, bottom: Ring = 1) -> Sign | None:
    """The sign of a quotient on the whole domain, if it can be shown."""
    run = run_of(top, bottom)
    known = run.signs if run else {}
    above, below = sign(top, known), sign(bottom, known)
    return above and below and Sign(above.direction * below.direction, above.strict)


def _brief(top: Ring, bottom: Ring = 1) -> str:
    large = any(isinstance(x, Poly) and len(x) > 12 for x in (top, bottom))
    return "a large expression" if large else write(top, bottom)


def is_never_zero(x: Ring) -> bool:
    """Whether x is shown to be nonzero everywhere. A user's symbols count as indeterminates."""
    if isinstance(x, int):
        return x != 0
    free = [v for v in x.degrees() if v.run is None]
    parts = x.coefficients(free).values() if free else [x]
    return any((found := sign_of(part)) and found.strict for part in parts)


def assume_nonzero(x: Ring, why: str) -> None:
    run = run_of(x)
    if run and not is_never_zero(x):
        run.doubts.append(Doubt("nonzero", f"{why} assumes that {_brief(x)} is never 0", x))


def assume_positive(top: Ring, bottom: Ring, why: str, *, strictly: bool) -> None:
    if run := run_of(top, bottom):
        found = sign_of(top, bottom)
        if not found or found.direction < 0 or (strictly and not found.strict):
            claim = f"{_brief(top, bottom)} {'>' if strictly else '>='} 0"
            run.doubts.append(Doubt("range", f"{why} assumes that {claim}", top * bottom))


def opaque(x: Ring, how: str) -> None:
    """Record a use of a symbolic value that no obligation can justify."""
    if run := run_of(x):
        run.doubts.append(Doubt("opaque", f"a symbolic value was {how}", x))
