"""Where the elements of a domain come from.

A domain builds an element from a few decisions: a choice among finitely many, a positive number, a
positive whole number. Answering them with numbers gives a test input. Answering with unknowns, once
for every combination of choices, gives generic elements that cover the domain. Both come from the one
builder, so the tests and the proof are about the same set.
"""

from __future__ import annotations

import itertools
from collections import deque
from collections.abc import Callable, Iterator
from random import Random
from typing import Any, Literal

from coalg.exact.obligations import Run
from coalg.exact.polynomial import Variable
from coalg.exact.rational import Rational
from coalg.exact.symbolic import Number, Symbolic, split, symbol_for
from coalg.streams.sources import Indexed, Source
from coalg.streams.stream import Stream

Path = tuple[Any, ...]
"""Names one decision: the argument, then positions within it."""
Kind = Literal["choice", "face", "positive", "whole"]
Builder = Callable[["Supply"], Any]
SMALL = [Rational(x) for x in ["1", "1/2", "2", "1/3", "3", "2/3", "3/2", "1/4", "4", "3/4"]]


class EmptyDomainError(Exception):
    """With the earlier arguments as they are, there is no element."""


class Supply:
    """What a domain builds one element from."""

    def __init__(self, origin: Origin, path: Path) -> None:
        self.origin, self.path, self._counter = origin, path, itertools.count()

    def _next(self) -> Path:
        return (*self.path, next(self._counter))

    def part(self, name: str) -> Supply:
        """The supply for a named part of the element."""
        return Supply(self.origin, (*self._next(), name))

    def choose(self, count: int) -> int:
        if count <= 0:
            raise EmptyDomainError
        return self.origin.decide(self._next(), "choice", count) if count > 1 else 0

    def face(self, count: int) -> int:
        """A choice whose last option is the interior, and whose others are on the boundary."""
        return self.origin.decide(self._next(), "face", count)  # type: ignore[no-any-return]

    def positive(self) -> Number:
        return self.origin.decide(self._next(), "positive", 0)  # type: ignore[no-any-return]

    def whole(self) -> Any:
        """A whole number from 1 up."""
        return self.origin.decide(self._next(), "whole", 0)

    def named(self, value: Number) -> Number:
        """The value itself; in a proof, one new unknown that stands for it, which keeps polynomials short."""
        return self.origin.name(self._next(), value)

    def stream(self, build: Builder) -> Stream[Any]:
        path = self._next()
        stream: Stream[Any] = Stream._view(Indexed(lambda i: build(Supply(self.origin, (*path, str(i))))))
        self.origin.add_stream(stream._source, path, build)
        return stream


class Origin:
    """Answers decisions. `script` gives the option numbers of the first ones, and the rest take option 0."""

    def __init__(self, script: tuple[int, ...] = ()) -> None:
        self.script = script
        self.options: list[int] = []
        """How many options each scripted decision had."""
        self.choices: dict[Path, int] = {}
        self.streams: dict[Source, tuple[Path, Builder]] = {}
        self.bounded = self.unbounded = False
        """Whether some argument is a size with an upper bound, or one without."""

    def _scripted(self, count: int) -> int:
        self.options.append(count)
        return self.script[len(self.options) - 1] if len(self.options) <= len(self.script) else 0

    def decide(self, path: Path, kind: Kind, count: int) -> Any:
        raise NotImplementedError

    def name(self, path: Path, value: Number) -> Number:
        raise NotImplementedError

    def add_stream(self, source: Source, path: Path, build: Builder) -> None:
        self.streams[source] = (path, build)


def scripts(visit: Callable[[tuple[int, ...]], list[int]]) -> Iterator[None]:
    """Visit every script once, small ones first. A visit returns how many options its decisions had."""
    queue: deque[tuple[int, ...]] = deque([()])
    while queue:
        script = queue.popleft()
        options = visit(script)
        padded = script + (0,) * (len(options) - len(script))
        for j in range(max(len(script) - 1, 0), len(options)):
            if padded[j] + 1 < options[j]:
                queue.append((*padded[:j], padded[j] + 1))
        yield


class Point(Origin):
    """A concrete input. A decision is taken from `fixed`, or else from the script, or else at random."""

    def __init__(
        self, seed: object, fixed: dict[Path, Any] | None = None, script: tuple[int, ...] | None = None
    ) -> None:
        super().__init__(script or ())
        self.seed, self.fixed, self.scripted = seed, fixed or {}, script is not None
        self.decisions: dict[Path, tuple[Kind, Any]] = {}
        self.values: dict[Path, Number] = {}
        """What each unknown of the matching generic element is here."""

    def decide(self, path: Path, kind: Kind, count: int) -> Any:
        answer = self.fixed.get(path)
        # A changed earlier choice can leave an answer that was meant for another kind of decision.
        if (
            answer is None
            or isinstance(answer, int) != (kind != "positive")
            or not (answer < count if count else answer > 0)
        ):
            answer = self._answer(path, kind, count)
        self.decisions[path] = (kind, answer)
        if count:
            self.choices[path] = answer
        else:
            self.values[path] = Rational(answer)
        return answer

    def _answer(self, path: Path, kind: Kind, count: int) -> Any:
        if self.scripted and not any(path[: len(p)] == p for p, _ in self.streams.values()):
            option = self._scripted(count or len(SMALL))
            return option if count else SMALL[option] if kind == "positive" else option + 1
        random = Random(f"{self.seed} {path}")
        if kind == "face":
            return count - 1 if random.random() < 0.7 else random.randrange(count)
        if kind == "choice":
            return count - 1 if random.random() < 0.1 else random.randrange(count)
        if kind == "whole":
            return random.randint(1, random.choice([4, 12, 30]))
        sizes = [3] if self.scripted else [4, 4, 12, 12, 100, 10_000]
        return Rational(*(random.randint(1, random.choice(sizes)) for _ in range(2)))

    def name(self, path: Path, value: Number) -> Number:
        self.values[path] = value
        return value


class Generic(Origin):
    """One case of a proof: choices from the script, and an unknown for each number."""

    def __init__(self, run: Run, script: tuple[int, ...] = ()) -> None:
        super().__init__(script)
        self.run = run
        self.variables: dict[Path, Variable] = {}

    def _unknown(self, path: Path, meaning: Any = None) -> Symbolic:
        name = "_".join(part for part in path if isinstance(part, str))
        if meaning and any(v.meaning and v.name == name for v in self.variables.values()):
            name += f"_{path[-1]}"
        self.variables[path] = self.run.unknown(name, meaning)
        return symbol_for(self.variables[path])

    def decide(self, path: Path, kind: Kind, count: int) -> Any:
        if count:
            self.choices[path] = self._scripted(count)
            return self.choices[path]
        unknown = self._unknown(path)
        self.variables[path].whole = kind == "whole"
        return unknown

    def name(self, path: Path, value: Number) -> Number:
        return self._unknown(path, split(value)) if isinstance(value, Symbolic) else value
