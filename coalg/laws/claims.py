"""Claims and hypotheses: what the body of a law states."""

from __future__ import annotations

import sys
from collections import Counter, deque
from collections.abc import Callable, Generator, ItemsView, Iterable, Iterator, KeysView, Mapping, ValuesView
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import chain
from typing import Any, ClassVar

from coalg.exact.errors import InvalidTypeError, InvalidValueError, brief
from coalg.exact.floats import rounded_from
from coalg.exact.inputs import function, sequence, whole
from coalg.exact.plain_numbers import is_bool
from coalg.exact.polynomial import POSITIVE, ZERO
from coalg.laws.relation import Relation
from coalg.prover.core.run import current_run
from coalg.streams.comparison import Difference, Items, Keys

Reader = Callable[["Claim"], Difference | None]
_reader: ContextVar[Reader | None] = ContextVar("who reads claims", default=None)


@contextmanager
def read_by(reader: Reader | None) -> Iterator[None]:
    """Inside this block each claim is read as it is made, before a loop or a list can move on."""
    token = _reader.set(reader)
    try:
        yield
    finally:
        _reader.reset(token)


def _is_outermost() -> bool:
    """Whether the code under way is the law's own, and not a term of a sum over an unknown index."""
    run = current_run()
    return run is None or run.outer is None


def _as_it_is_now(x: Any) -> Any:
    """A side, with a copy of each container in it that could change."""
    if isinstance(x, Keys | Items):
        return x
    if is_bool(x):
        return bool(x)
    if isinstance(x, KeysView):
        return Keys(x)
    if isinstance(x, ItemsView):
        return Items((key, _as_it_is_now(y)) for key, y in x)
    if isinstance(x, Iterator | ValuesView | range | deque):
        # The filler lets an iterator be empty.
        x = list(sequence(chain([None], x), "a side")[1:])
    if getattr(x, "ndim", 0) and hasattr(x, "tolist") and not hasattr(x, "items"):
        x = x.tolist()
    if isinstance(x, list) or type(x) is tuple:
        return (list if isinstance(x, list) else tuple)([_as_it_is_now(y) for y in x])
    if isinstance(x, Counter):
        return Counter(x)
    if isinstance(x, dict):
        return {key: _as_it_is_now(y) for key, y in x.items()}
    return set(x) if isinstance(x, set) else x


class Claim:
    """A relation between two sides, entry by entry.

    Streams are compared to `depth`, or at all depths if it is None. For those, an `invariant` gives further
    claims about position i that help an induction along, and `steps` says how many earlier positions the
    induction assumes. Channels and predicates with no finite domain are compared `on` the inputs given.

    >>> claim = Equal((1, "1/2"), (1, "1/2"))
    >>> isinstance(claim, Claim), claim.holds()
    (True, True)
    """

    signs: ClassVar[int]
    """The signs that right - left may have."""

    def __init__(
        self,
        left: Any,
        right: Any,
        *,
        depth: int | None = None,
        on: Iterable[Any] | None = None,
        invariant: Callable[[int], Claim | Iterable[Claim]] | None = None,
        steps: int = 1,
    ) -> None:
        self.left, self.right = _as_it_is_now(left), _as_it_is_now(right)
        self.depth = None if depth is None else whole(depth, "the depth", 1)
        self.on = None if on is None else sequence(on, "the inputs to compare on", ordered=False)
        self.invariant = None if invariant is None else function(invariant, "the invariant")
        self.steps = whole(steps, "steps", 1)
        if self.on == ():
            raise InvalidValueError("a claim compared on no inputs claims nothing")
        self._reading: tuple[Reader, Difference | Exception | None] | None = None
        if (reader := _reader.get()) and _is_outermost():
            self._read(reader)

    def _read(self, reader: Reader) -> None:
        with read_by(None):
            try:
                self._reading = reader, reader(self)
            except Exception as error:  # it counts only if the law goes on to state this claim
                self._reading = reader, error

    def difference(self, reader: Reader) -> Difference | None:
        """Where the sides first break the relation, as that reader found when the claim was made."""
        if self._reading is None or self._reading[0] != reader:
            self._read(reader)
        assert self._reading is not None
        if isinstance(found := self._reading[1], Exception):
            raise found
        return found

    def __bool__(self) -> bool:
        raise InvalidTypeError(
            "a claim is not true or false by itself; return it from a law, or use .holds()"
        )

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.left!r}, {self.right!r})"

    def holds(self) -> bool:
        """Whether it holds for these very values. Streams need a depth.

        >>> Equal(0.5, "1/2").holds(), LessThan(1, 1).holds()
        (True, False)
        """
        relation = Relation(self.signs, self.depth, self.on, lambda x: rounded_from(x) is not None)
        found = relation.difference(self.left, self.right)
        if relation.unsure and (run := current_run()):
            run.doubt(relation.unsure)
        return found is None


class Equal(Claim):
    """The two sides are equal: numbers, kets, channels, models, streams, or tuples and mappings of them.

    >>> Equal([1, 2], (1, "4/2")).holds()
    True
    """

    signs = ZERO


class AtMost(Claim):
    """left <= right, entry by entry.

    >>> AtMost([1, 2], [1, 3]).holds()
    True
    """

    signs = ZERO | POSITIVE


class LessThan(AtMost):
    """left < right, entry by entry.

    >>> LessThan([1, 2], [1, 3]).holds()
    False
    """

    signs = POSITIVE


class Excluded(BaseException):
    """The input fails a hypothesis. Like an exit, it passes through the body's own `except Exception`."""


def assume(condition: object) -> None:
    """State a hypothesis: from here on, the law is only about the inputs for which it holds.

    >>> from coalg.laws import law, probabilities
    >>> @law(r=probabilities())
    ... def small(r):
    ...     assume(2 * r < 1)
    ...     return LessThan(r, 1 - r)
    >>> small.check().status
    'proved'
    """
    if isinstance(condition, Claim):
        condition = condition.holds()
    if callable(condition) or isinstance(condition, Iterator | str):
        raise InvalidTypeError(f"assume takes a truth value, not {brief(condition)}")
    if isinstance(condition, list | tuple | Mapping) and condition and all(map(is_bool, condition)):
        raise InvalidTypeError("assume takes one truth value; for several, use all(...)")
    if condition:
        return
    if _reader.get() is None or not _is_outermost():
        hypothesis = sys.modules.get("hypothesis")
        if hypothesis and hypothesis.currently_in_test_context():
            hypothesis.reject()
        raise InvalidValueError("this input fails a hypothesis; assume belongs in the body of a law itself")
    raise Excluded


def _with_its_return(body: Generator[Any, None, Any]) -> Iterator[Any]:
    yield from claims_in((yield from body))


def claims_in(result: Any) -> Iterator[Claim]:
    """What a law's body returned or yielded. A body that returns nothing makes no claim on that input."""
    if isinstance(result, Generator):
        result = _with_its_return(result)
    for claim in (
        result if isinstance(result, list | tuple | Iterator) else [] if result is None else [result]
    ):
        if not isinstance(claim, Claim):
            raise InvalidTypeError(
                f"a law must return claims, such as Equal(left, right), not {brief(claim)}"
            )
        yield claim
