"""Where the elements of a domain come from.

A domain builds an element from a few decisions: a choice among finitely many, a number between two bounds,
a whole number. Answering them with numbers gives a test input. Answering with unknowns gives generic elements
that cover the domain. Both come from the one builder, so the tests and the proof are about the same set.
"""

from __future__ import annotations

import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, NamedTuple

from coalg.exact.inputs import Size
from coalg.exact.symbolic import Number, Symbolic
from coalg.prover.core.ranges import Bound
from coalg.prover.lists import listed
from coalg.streams.stream import Stream

Path = tuple[Any, ...]
"""Names one decision: the argument, then places within it."""
Builder = Callable[["Supply"], Any]
MOST_LISTED = 2000
"""A longer range of sizes is treated like one with no end: it is one unknown, and not a case for each."""
ANYWHERE = ...
"""Stands in a path for a position in a stream, or in a list of unknown length."""


class EmptyDomainError(Exception):
    """With the earlier arguments as they are, there is no element."""


def path_at(path: Path, positions: tuple[Any, ...]) -> Path:
    """A path with its positions filled in."""
    given = iter(positions)
    return tuple([next(given) if part is ANYWHERE else part for part in path])


class Place(NamedTuple):
    """One decision, and the name of what it decides."""

    path: Path
    positions: tuple[Size, ...]
    name: str


class Origin(ABC):
    """Answers decisions, and hears which sizes have bounds."""

    def __init__(self) -> None:
        self.bounded = self.unbounded = self.has_streams = False
        self.fixed_length = False
        self.fixed: dict[str, list[str]] = {}
        """What stays fixed about each argument, in words."""

    @abstractmethod
    def choose(self, place: Place, count: int, *, face: bool) -> int: ...

    @abstractmethod
    def real(self, place: Place, low: Bound, high: Bound) -> Number: ...

    @abstractmethod
    def whole(self, place: Place, low: Size, high: Size | None) -> Size: ...

    @abstractmethod
    def simplex(self, place: Place, names: list[str]) -> list[Number]: ...

    def check_elements(self, count: Size | None, element: Callable[[Size], Any]) -> None:
        """See that the elements of a stream or a lazy list can be built, whether or not a law reads them."""
        element(0)


class Supply:
    """What a domain builds one element from."""

    def __init__(self, origin: Origin, path: Path, name: str, positions: tuple[Size, ...] = ()) -> None:
        self.origin, self.path, self.name, self.positions = origin, path, name, positions
        self._counter = itertools.count()

    def _next(self) -> Place:
        return Place((*self.path, next(self._counter)), self.positions, self.name)

    def named(self, label: object, place: int) -> str:
        """The name of a part: by its label where that is a word, and otherwise by its place."""
        word = (
            "".join(map(str, label))
            if type(label) is tuple and all(type(x) in (int, str) for x in label)
            else label
        )
        word = str(word) if type(word) in (int, str) and str(word).isalnum() else place
        return f"{self.name}{'' if '_' in self.name else '_'}{word}"

    def part(self, place: int, name: str) -> Supply:
        """The supply for one of the element's parts."""
        return Supply(self.origin, (*self.path, "part", place), name, self.positions)

    def fix(self, words: str) -> None:
        """Note something about this argument that does not vary."""
        if words not in (facts := self.origin.fixed.setdefault(self.path[0], [])):
            facts.append(words)

    @property
    def is_argument(self) -> bool:
        return len(self.path) == 1

    def choose(self, count: int) -> int:
        if count <= 0:
            raise EmptyDomainError
        return self.origin.choose(self._next(), count, face=False) if count > 1 else 0

    def face(self, count: int) -> int:
        """A choice whose last option is the interior, and whose others are on the boundary."""
        return self.origin.choose(self._next(), count, face=True)

    def real(self, low: Bound, high: Bound) -> Number:
        """A rational strictly between two bounds. The upper one may be None, and then the lower one too."""
        if low is not None and high is not None and not low < high:
            raise EmptyDomainError
        return self.origin.real(self._next(), low, high)

    def whole(self, low: Size, high: Size | None) -> Size:
        """A whole number from one bound to the other, or from one up."""
        if high is not None and high < low:
            raise EmptyDomainError
        return self.origin.whole(self._next(), low, high)

    def simplex(self, labels: list[Any]) -> list[Number]:
        """A positive number for each label, with a sum below 1."""
        return self.origin.simplex(self._next(), [self.named(x, i) for i, x in enumerate(labels)])

    def _element(self, build: Builder, i: Size) -> Any:
        return build(Supply(self.origin, (*self.path, "part", ANYWHERE), self.name, (*self.positions, i)))

    def stream(self, build: Builder) -> Stream[Any]:
        self.origin.has_streams = True
        self.origin.check_elements(None, lambda i: self._element(build, i))
        return Stream(lambda i: self._element(build, i))

    def row(self, count: Size, build: Builder) -> Any:
        """A tuple, whose length may be unknown."""
        if isinstance(count, Symbolic):
            self.origin.check_elements(count, lambda i: self._element(build, i))
            return listed(count, lambda i: self._element(build, i))
        return listed(count, lambda i: build(self.part(i, self.named(i, i))))
