"""Streams, and streams that may end: the final coalgebras of A x (-) and A + A x (-).

Both are memoised, so a random stream gives the same value twice, and both compare by identity.

>>> s = Stream.unfold(lambda k: (k * k, k + 1), 0)
>>> s.head, s.tail.take(3), (s + 1)[10]
(0, (1, 4, 9), 101)
"""

from __future__ import annotations

import itertools
import operator
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, Generic, NoReturn, Self, TypeVar, overload

from coalg.exact import ring
from coalg.exact.errors import (
    CoalgError,
    EndOfStreamError,
    InvalidTypeError,
    InvalidValueError,
    TooLargeError,
    brief,
)
from coalg.exact.inputs import count, exact, function, sequence, variable_of, whole
from coalg.exact.limits import check_size
from coalg.exact.obligations import run_of
from coalg.exact.rational import coprime
from coalg.exact.symbolic import Number, Symbolic, evaluate, ratio, split, symbol_for
from coalg.kets.ket import HoldsSymbols
from coalg.kets.latex import Latex, Mathematical
from coalg.kets.replacing import Values, replaced
from coalg.kets.text import Text
from coalg.streams.shapes import INDEX, Shape, combined
from coalg.streams.sources import Folded, Indexed, Periodic, Source, Unfolded

A = TypeVar("A")
B = TypeVar("B")
S = TypeVar("S")


def position(i: object, name: str) -> Any:
    """A whole number, or the symbolic position at which an induction reads."""
    if isinstance(i, Symbolic) and (run := run_of(*split(i))) and run.read_stream:
        return ratio(count(i, name), 1)
    return whole(i, name)


def _operators(
    f: Callable[[Any, Any], Number],
) -> tuple[Callable[[Any, Any], Any], Callable[[Any, Any], Any]]:
    return (lambda s, t: pointwise(f, s, t)), (lambda s, t: pointwise(f, t, s))


class Colist(HoldsSymbols, Mathematical, Generic[A]):
    """A non-empty sequence that may be finite or infinite, from a function of the position.

    Arithmetic acts entry by entry, with another stream or with a number.
    """

    __slots__ = ("_offset", "_source")
    __array_ufunc__ = None
    _source: Source
    _offset: Any

    def __init__(self, value_at: Callable[[int], A]) -> None:
        if not callable(value_at):
            raise InvalidTypeError(
                f"a stream takes a function of the position, not {brief(value_at)}; "
                "see Stream.constant, Stream.periodic and Colist.of"
            )
        self._source, self._offset = Indexed(value_at), 0

    @classmethod
    def _view(cls, source: Source, offset: Any = 0) -> Self:
        stream = object.__new__(cls)
        stream._source, stream._offset = source, offset
        return stream

    @staticmethod
    def unfold(step: Callable[[S], tuple[B, S | None]], seed: S) -> Colist[B]:
        """The map given by finality: the values that `step` yields, until the next state is None."""
        return Colist._view(Unfolded(function(step, "a step"), seed, may_end=True))

    @staticmethod
    def of(values: Iterable[B]) -> Colist[B]:
        """A finite one."""
        items = sequence(values, "the values")
        if not items:
            raise InvalidValueError("a Colist has at least one value")
        return Colist.unfold(partial(_next_item, items), 0)

    @overload
    def __getitem__(self, i: int) -> A: ...
    @overload
    def __getitem__(self, i: slice) -> Any: ...
    def __getitem__(self, i: Any) -> Any:
        if type(i) is int and i >= 0 and type(self._offset) is int:
            try:
                return self._source.at(self._offset + i)
            except RecursionError:
                raise TooLargeError("this stream is built from too many others, one inside another") from None
        if isinstance(i, slice):
            start, step = (
                whole(i.start or 0, "a slice's start"),
                whole(1 if i.step is None else i.step, "a step", 1),
            )
            if i.stop is None:
                return self.drop(start) if step == 1 else type(self)(partial(_every, self.drop(start), step))
            return self.drop(start).take(max(0, whole(i.stop, "a slice's end") - start))[::step]
        index = self._offset + position(i, "an index")
        if isinstance(index, Symbolic):
            return run_of(*split(position(index, "an index"))).read_stream(self._source, index)  # type: ignore[union-attr,misc]
        return self._source.at(int(index))

    @property
    def head(self) -> A:
        return self[0]

    @property
    def tail(self) -> Colist[A] | None:
        """What follows the head, or None if nothing does."""
        return self.drop(1) if len(self.take(2)) == 2 else None

    def drop(self, n: int) -> Self:
        """What follows the first n values."""
        return self._view(self._source, self._offset + position(n, "the number to drop"))

    def take(self, n: int) -> tuple[A, ...]:
        """The first n values, or all if it ends sooner."""
        n = whole(n, "the number to take")
        check_size("these values", n)
        return tuple(ring.within_limits("these values", itertools.islice(self, n)))

    def __iter__(self) -> Iterator[A]:
        with suppress(*(() if isinstance(self, Stream) else [EndOfStreamError])):
            for i in itertools.count():
                if i % 4096 == 4095:
                    check_size("reading this far along a stream", i)
                yield self[i]

    def __contains__(self, x: object) -> NoReturn:
        raise InvalidTypeError("a search of a stream may never end; look in stream.take(n)")

    def map(self, f: Callable[[A], B]) -> Colist[B]:
        return self._view(Indexed(partial(_applied, function(f, "what map applies"), (self,))))  # type: ignore[return-value]

    def zip(self, *others: Colist[Any]) -> Colist[tuple[Any, ...]]:
        """The stream of tuples, which ends when one of its parts does."""
        for other in others:
            if not isinstance(other, Colist):
                raise InvalidTypeError(f"zip takes streams, not {brief(other)}")
        return _kind(self, *others)._view(
            Indexed(partial(_applied, _tupled, (self, *others)), remember=False)
        )

    def sums(self) -> Self:
        """0, s0, s0 + s1, ...: at n, the sum of the first n values."""
        return self._view(Folded(pointwise(operator.pos, self), ring.sum_of, operator.mul))

    def products(self) -> Self:
        """1, s0, s0 s1, ...: at n, the product of the first n values."""
        return self._view(Folded(pointwise(operator.pos, self), ring.product_of, operator.pow))

    def _replaced(self, values: Values) -> Self:
        replace = partial(replaced, values=values)
        source = Indexed(partial(_applied, replace, (self,)), remember=False)
        source.shape = partial(_changed_shape, self, replace)
        return self._view(source)

    __add__, __radd__ = _operators(operator.add)
    __sub__, __rsub__ = _operators(operator.sub)
    __mul__, __rmul__ = _operators(operator.mul)
    __truediv__, __rtruediv__ = _operators(operator.truediv)

    def __neg__(self) -> Any:
        return pointwise(operator.neg, self)

    def __pow__(self, n: int) -> Any:
        return pointwise(operator.pow, self, whole(n, "the exponent", None))

    def _shape(self) -> Shape | None:
        shape = self._source.shape() if type(self._offset) is int else None
        return shape and shape.dropped(self._offset)

    def _preview(self, writer: Text) -> list[str]:
        parts = []
        try:
            for i in range(6):
                parts.append(writer.outcome(self[i]).removeprefix("="))
        except EndOfStreamError:
            return parts
        except CoalgError:
            return [*parts, "?"]
        return [*parts[:5], "..."]

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(self._preview(Text()))})"

    def _latex(self, writer: Latex) -> str:
        return writer.enclosed(
            "()", r",\ ".join(r"\ldots" if x == "..." else x for x in self._preview(writer))
        )


class Stream(Colist[A]):
    """An infinite sequence, from a function of the position."""

    __slots__ = ()

    @staticmethod
    def unfold(step: Callable[[S], tuple[B, S]], seed: S) -> Stream[B]:  # type: ignore[override]
        """The map given by finality: the values that `step` yields as it moves from state to state."""
        return Stream._view(Unfolded(function(step, "a step"), seed, may_end=False))

    @staticmethod
    def of(values: Iterable[B]) -> NoReturn:
        raise InvalidTypeError("a Stream is infinite; use Stream.periodic(values), or Colist.of(values)")

    @staticmethod
    def constant(value: B) -> Stream[B]:
        return Stream.periodic([value])

    @staticmethod
    def periodic(cycle: Iterable[B], prefix: Iterable[B] = ()) -> Stream[B]:
        """The prefix once, then the cycle for ever."""
        source = Periodic(sequence(prefix, "the prefix"), sequence(cycle, "the cycle"))
        if not source.cycle:
            raise InvalidValueError("a periodic stream needs at least one value in its cycle")
        source.shape = partial(_periodic_shape, source)
        return Stream._view(source)

    @staticmethod
    def naturals() -> Stream[Number]:
        """0, 1, 2, ... Arithmetic on it gives formula streams."""
        source = Indexed(_as_number, remember=False)
        source.shape = _index_shape
        return Stream._view(source)

    @staticmethod
    def formula(expression: object, n: object) -> Stream[Number]:
        """A rational function of the symbol n, at n = 0, 1, 2, ..."""
        value, name = exact(expression, "a formula"), variable_of(n, "the index of a formula").name
        source = Indexed(partial(_formula_at, value, name))
        source.shape = partial(_formula_shape, value, name)
        return Stream._view(source)

    @property
    def tail(self) -> Stream[A]:
        return self.drop(1)

    def map(self, f: Callable[[A], B]) -> Stream[B]:
        return super().map(f)  # type: ignore[return-value]


def _next_item(items: tuple[B, ...], i: int) -> tuple[B, int | None]:
    return items[i], i + 1 if i + 1 < len(items) else None


def _every(stream: Colist[B], step: int, i: int) -> B:
    return stream[i * step]


def _tupled(*values: Any) -> tuple[Any, ...]:
    return values


def _applied(f: Callable[..., B], streams: tuple[Colist[Any], ...], i: Any) -> B:
    return f(*[s[i] for s in streams])


def _as_number(i: Any) -> Number:
    return coprime(i, 1) if type(i) is int else i


def _formula_at(value: Number, name: str, i: Any) -> Number:
    return evaluate(value, {variable_of(name, "an index"): split(_as_number(i))})


def _formula_shape(value: Number, name: str) -> Shape:
    return Shape(0, (_formula_at(value, name, symbol_for(INDEX)),))


def _index_shape() -> Shape:
    return Shape(0, (symbol_for(INDEX),))


def _periodic_shape(source: Periodic) -> Shape:
    start, period = len(source.prefix), len(source.cycle)
    return Shape(start, tuple(exact(source.cycle[(j - start) % period]) for j in range(period)))


def _kind(*streams: Colist[Any]) -> type[Colist[Any]]:
    return Stream if all(isinstance(s, Stream) for s in streams) else Colist


def _on_numbers(f: Callable[..., Number], streams: tuple[Colist[Any], ...], i: Any) -> Number:
    return f(*[exact(s[i], "a stream's value") for s in streams])


def _joint_shape(f: Callable[..., Number], streams: tuple[Colist[Any], ...]) -> Shape | None:
    shapes = [shape for s in streams if (shape := s._shape())]
    return combined(f, shapes) if len(shapes) == len(streams) else None


def _changed_shape(stream: Colist[Any], f: Callable[[Number], Number]) -> Shape | None:
    shape = stream._shape()
    return shape and shape.changed(f)


def pointwise(f: Callable[..., Number], *operands: Any) -> Any:
    """A rational function applied entry by entry. Periodic and formula streams stay known as such."""
    streams = tuple(x if isinstance(x, Colist) else Stream.constant(exact(x)) for x in operands)
    source = Indexed(partial(_on_numbers, f, streams), remember=False)
    source.shape = partial(_joint_shape, f, streams)
    return _kind(*streams)._view(source)


def as_stream(x: Any, name: str) -> Stream[Any]:
    """A stream as it is, a function of the position, or one number for ever."""
    if isinstance(x, Stream):
        return x
    return Stream(x) if callable(x) and not hasattr(x, "is_Symbol") else Stream.constant(exact(x, name))
