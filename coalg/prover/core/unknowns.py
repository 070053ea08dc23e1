"""Unknowns, what is known of them, and the record that a proof leaves."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from typing import Any, NamedTuple, Protocol

from coalg.exact.polynomial import (
    NEGATIVE,
    POSITIVE,
    ZERO,
    Judge,
    Ratio,
    Ring,
    Variable,
    substitute,
    variables_of,
)
from coalg.exact.symbolic import Number, variables_in

NONZERO, NONNEGATIVE, NONPOSITIVE = NEGATIVE | POSITIVE, ZERO | POSITIVE, NEGATIVE | ZERO


def negated(signs: int) -> int:
    """The signs of -x, from those of x."""
    return signs & ZERO | (POSITIVE if signs & NEGATIVE else 0) | (NEGATIVE if signs & POSITIVE else 0)


def times(a: int, b: int) -> int:
    """The signs of a product, from those of its factors."""
    return (b if a & POSITIVE else 0) | (negated(b) if a & NEGATIVE else 0) | (ZERO if a & ZERO and b else 0)


def sign_of(n: Any) -> int:
    return POSITIVE if n > 0 else NEGATIVE if n < 0 else ZERO


class Kind(Protocol):
    """A mathematical function. An unknown of this kind is its value at the unknown's arguments."""

    @property
    def key(self) -> Hashable:
        """Equal for two kinds only if they are one function."""

    def apply(self, run: Any, *arguments: Number) -> Number:
        """Its value in normal form. It raises outside its domain."""

    def written(self, arguments: list[str], *, latex: bool) -> str: ...


class Unknown(Variable):
    """A variable that stands for a number: an argument of a law, an index, or a term such as r**n."""

    __slots__ = ("arguments", "kind", "meaning", "signs", "sources")

    def __init__(
        self,
        name: str,
        judge: Judge,
        *,
        whole: bool = False,
        signs: int = 0,
        kind: Kind | None = None,
        arguments: tuple[Number, ...] = (),
    ) -> None:
        super().__init__(name, judge, whole=whole)
        self.kind, self.arguments = kind, arguments
        self.signs = signs
        """POSITIVE or NONNEGATIVE if it is known to be so, and otherwise 0."""
        self.meaning: Ratio | None = None
        """Its whole range, or more, as a quotient of polynomials in unknowns that have `signs`."""
        self.sources: frozenset[Variable] = frozenset(sources(variables_in(*arguments)))

    def latex(self) -> str | None:
        if self.kind is None:
            return None
        return self.kind.written([x.latex() for x in self.arguments], latex=True)


def sources(variables: Iterable[Variable]) -> set[Variable]:
    """These variables, and all that their terms are made of."""
    found = set(variables)
    return found.union(*(v.sources for v in found if isinstance(v, Unknown)))


def in_signed_unknowns(x: Ring) -> Ratio:
    """x with each unknown replaced by its meaning."""
    return substitute(x, {v: v.meaning for v in variables_of(x) if isinstance(v, Unknown) and v.meaning})


class Condition:
    """A polynomial has one of these signs. It is equal only to itself, which asks nothing about values."""

    __slots__ = ("signs", "subject")

    def __init__(self, subject: Ring, signs: int) -> None:
        self.subject, self.signs = subject, signs

    def __iter__(self) -> Iterator[Any]:
        return iter((self.subject, self.signs))


Clause = tuple[Condition, ...]
"""At least one of these holds."""


def clause_variables(clause: Clause) -> set[Variable]:
    return variables_of(*(condition.subject for condition in clause))


class Step(NamedTuple):
    """One line of a proof. Each {} in the text stands for a number or a condition."""

    text: str
    parts: tuple[Any, ...] = ()
    depth: int = 0
    aside: bool = False
    """Whether it is a side condition."""
