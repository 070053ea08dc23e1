"""Streams, and streams that may end: the final coalgebras of A x (-) and A + A x (-).

Both are memoised, so a random stream gives the same value twice, and both compare by identity.

>>> s = Stream.unfold(lambda k: (k * k, k + 1), 0)
>>> s.head, s.tail.take(3), (s + 1)[10]
(0, (1, 4, 9), 101)
"""

from __future__ import annotations

import itertools
import operator
from collections.abc import Callable, Hashable, Iterable, Iterator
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
from coalg.exact.floats import refusing_long_floats
from coalg.exact.inputs import Size, function, on_wholes, sequence, size, whole
from coalg.exact.limits import check_size
from coalg.exact.naming import symbol_in_text
from coalg.exact.plain_numbers import Plain
from coalg.exact.polynomial import Variable
from coalg.exact.rational import Rational, coprime
from coalg.exact.symbolic import (
    Change,
    Number,
    Symbolic,
    evaluate,
    exact,
    split,
    substituted,
    symbol_for,
    variable_of,
)
from coalg.kets.values import HoldsSymbols, changed_recipe
from coalg.notation.latex import Latex, Mathematical
from coalg.notation.text import Text
from coalg.stored import Recipe
from coalg.streams.shapes import INDEX, Shape, combined
from coalg.streams.sources import Folded, Indexed, Periodic, Source, Unfolded
from coalg.streams.states import Same

A = TypeVar("A")
B = TypeVar("B")
S = TypeVar("S")


def _operators(
    f: Callable[[Any, Any], Number],
) -> tuple[Callable[[Any, Any], Any], Callable[[Any, Any], Any]]:
    return (lambda s, t: pointwise(f, s, t)), (lambda s, t: pointwise(f, t, s))


class Colist(HoldsSymbols, Mathematical, Generic[A]):
    """A non-empty sequence that may be finite or infinite, from a function of the position.

    Arithmetic acts entry by entry, with another stream or with a number.

    >>> Colist.of([1, 2, 3]) / 4
    Colist(1/4, 1/2, 3/4)
    """

    __array_ufunc__ = None
    _source: Source
    _offset: Size = 0
    _divisor: Number | None = None
    """With the offset, this keeps a stream flat however often it is shifted and rescaled."""

    def __init__(self, value_at: Callable[[int], A]) -> None:
        if not callable(value_at):
            raise InvalidTypeError(
                f"a stream takes a function of the position, not {brief(value_at)}; "
                "see Stream.constant, Stream.periodic and Colist.of"
            )
        self._source = Indexed(on_wholes(value_at))
        self._source.recipe = Recipe(
            type(self).__name__ if type(self) in (Colist, Stream) else type(self), (value_at,)
        )

    @classmethod
    def _of(cls, source: Source, recipe: Recipe | None) -> Self:
        if recipe is not None:
            source.recipe = recipe
        stream = object.__new__(cls)
        stream._source = source
        return stream

    def as_state(self) -> tuple[Hashable, tuple[Any, ...]]:
        """What stays the same in its tails, and the numbers that change. Proofs about unfolds read this."""
        return Same(self._source), (self._offset, self._divisor)

    def with_state(self, numbers: tuple[Any, ...]) -> Self:
        """The inverse of `as_state`."""
        stream = self._of(self._source, None)
        stream._offset, stream._divisor = numbers
        return stream

    @staticmethod
    def unfold(step: Callable[[S], tuple[B, S | None]], seed: S) -> Colist[B]:
        """The map given by finality: the values that `step` yields, until the next state is None.

        >>> Colist.unfold(lambda k: (k, k - 1 if k else None), 2)
        Colist(2, 1, 0)
        """
        source = Unfolded(function(step, "a step"), seed, may_end=True)
        return Colist._of(source, Recipe("Colist.unfold", (step, seed)))

    @staticmethod
    def of(values: Iterable[B]) -> Colist[B]:
        """A finite one."""
        items = sequence(values, "the values")
        if not items:
            raise InvalidValueError("a Colist has at least one value")
        return Colist._of(Periodic(items, ()), Recipe("Colist.of", (items,)))

    @overload
    def __getitem__(self, i: int) -> A: ...
    @overload
    def __getitem__(self, i: slice) -> Any: ...
    def __getitem__(self, i: Any) -> Any:
        if type(i) is not int or i < 0:
            if isinstance(i, slice):
                return self._sliced(i)
            i = size(i, "an index")
        i += self._offset
        try:
            if type(i) is int:
                value = self._source.at(i)
            else:
                i = size(i, "an index")
                value = self._source.at(i) if type(i) is int else self._source.at_unknown(i)
        except RecursionError:
            raise TooLargeError("this stream is built from too many others, one inside another") from None
        except StopIteration as error:  # it would pass for the end of whatever loop is reading
            raise RuntimeError("the function of a stream raised StopIteration") from error
        return value if self._divisor is None else as_number(self, value) / self._divisor

    def _sliced(self, part: slice) -> Any:
        start = 0 if part.start is None else size(part.start, "a slice's start")
        step = 1 if part.step is None else size(part.step, "a step", 1)
        if part.stop is not None:
            count = max(0, size(part.stop, "a slice's end") - start)
            return self[start::step].take(count if step == 1 else (count + step - 1) // step)
        if step == 1:
            return self.drop(start)
        source = Indexed(partial(_every, self.drop(start), step), remember=False)
        source.is_computed = self._source.is_computed
        return self._of(source, Recipe(operator.getitem, (self, part)))

    @property
    def head(self) -> A:
        """The first element."""
        return self[0]

    @property
    def tail(self) -> Colist[A] | None:
        """What follows the head, or None if nothing does."""
        return self.drop(1) if len(self.take(2)) == 2 else None

    def drop(self, n: int) -> Self:
        """What follows the first n values."""
        return self.with_state((self._offset + size(n, "the number to drop"), self._divisor))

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
        """The stream of the f(x)."""
        source = Indexed(partial(_applied, function(f, "what map applies"), (self,)))
        return self._of(source, Recipe(self.map, (f,)))  # type: ignore[return-value]

    def zip(self, *others: Colist[Any]) -> Colist[tuple[Any, ...]]:
        """The stream of tuples, which ends when one of its parts does."""
        for other in others:
            if not isinstance(other, Colist):
                raise InvalidTypeError(f"zip takes streams, not {brief(other)}")
        source = Indexed(partial(_applied, _tupled, (self, *others)), remember=False)
        return _kind(self, *others)._of(source, Recipe(self.zip, others))

    def sums(self) -> Self:
        """0, s0, s0 + s1, ...: at n, the sum of the first n values."""
        return self._of(Folded(pointwise(operator.pos, self), is_sum=True), Recipe(self.sums, ()))

    def products(self) -> Self:
        """1, s0, s0 s1, ...: at n, the product of the first n values."""
        return self._of(Folded(pointwise(operator.pos, self), is_sum=False), Recipe(self.products, ()))

    def substituted(self, change: Change) -> Self:
        change.unseen(self)
        replace = partial(substituted, change=change)
        source = Indexed(partial(_applied, replace, (self,)), remember=False)
        source.shape = partial(_changed_shape, self, replace)
        return self._of(source, changed_recipe(self, change))

    def __reduce__(self) -> tuple[Any, ...]:
        if self._divisor is not None:
            return operator.truediv, (self.with_state((self._offset, None)), self._divisor)
        if self._offset != 0:
            return self.with_state((0, None)).drop, (self._offset,)
        return self._source.recipe.reduced()

    def __deepcopy__(self, memo: Any) -> Self:
        return self

    def __copy__(self) -> Self:
        return self

    __add__, __radd__ = _operators(operator.add)
    __sub__, __rsub__ = _operators(operator.sub)
    __mul__, __rmul__ = _operators(operator.mul)
    __rtruediv__ = _operators(operator.truediv)[1]

    def __truediv__(self, other: Colist[Any] | Plain) -> Any:
        if isinstance(other, Colist) or not (divisor := exact(other)):
            return pointwise(operator.truediv, self, other)
        return self.with_state((self._offset, divisor if self._divisor is None else self._divisor * divisor))

    def __pos__(self) -> Any:
        return pointwise(operator.pos, self)

    def __neg__(self) -> Any:
        return pointwise(operator.neg, self)

    def __pow__(self, n: int) -> Any:
        return pointwise(operator.pow, self, size(n, "the exponent", None))

    def _shape(self) -> Shape | None:
        shape = self._source.shape() if type(self._offset) is int else None
        if shape and (divisor := self._divisor) is not None:
            shape = combined(operator.truediv, [shape, Shape(0, (divisor,))])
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

    def to_latex(self, writer: Latex) -> str:
        """Its form in mathematics. `latex` calls this."""
        return writer.enclosed(
            "()", r",\ ".join(r"\ldots" if x == "..." else x for x in self._preview(writer))
        )


class Stream(Colist[A]):
    """An infinite sequence, from a function of the position.

    >>> Stream(lambda i: i * i).sums()
    Stream(0, 0, 1, 5, 14, ...)
    """

    @staticmethod
    def unfold(step: Callable[[S], tuple[B, S]], seed: S) -> Stream[B]:  # type: ignore[override]
        """The map given by finality: the values that `step` yields as it moves from state to state."""
        source = Unfolded(function(step, "a step"), seed, may_end=False)
        return Stream._of(source, Recipe("Stream.unfold", (step, seed)))

    @staticmethod
    def of(values: Iterable[B]) -> NoReturn:
        raise InvalidTypeError("a Stream is infinite; use Stream.periodic(values), or Colist.of(values)")

    @staticmethod
    def constant(value: B) -> Stream[B]:
        """One value for ever."""
        return Stream.periodic([value])

    @staticmethod
    def periodic(cycle: Iterable[B], prefix: Iterable[B] = ()) -> Stream[B]:
        """The prefix once, then the cycle for ever."""
        source = Periodic(sequence(prefix, "the prefix"), sequence(cycle, "the cycle"))
        if not source.cycle:
            raise InvalidValueError("a periodic stream needs at least one value in its cycle")
        source.shape = partial(_periodic_shape, source)
        return Stream._of(source, Recipe("Stream.periodic", (source.cycle, source.prefix)))

    @staticmethod
    def naturals() -> Stream[Number]:
        """0, 1, 2, ... Arithmetic on it gives formula streams."""
        source = Indexed(_exactly, remember=False)
        source.shape = _index_shape
        return Stream._of(source, Recipe("Stream.naturals", ()))

    @staticmethod
    def formula(expression: Plain, n: Symbolic | str) -> Stream[Number]:
        """A rational function of the symbol n, at n = 0, 1, 2, ..."""
        symbol = symbol_in_text(n) if isinstance(n, str) and n.isidentifier() else n
        value, index = exact(expression, "a formula"), variable_of(symbol, "the index of a formula")
        source = Indexed(partial(_formula_at, value, index))
        source.shape = partial(_formula_shape, value, index)
        return Stream._of(source, Recipe("Stream.formula", (value, symbol_for(index))))

    @property
    def tail(self) -> Stream[A]:
        return self.drop(1)

    def map(self, f: Callable[[A], B]) -> Stream[B]:
        return super().map(f)  # type: ignore[return-value]


def shape_of(stream: Colist[Any]) -> Shape | None:
    """The formulas that a stream's values are known to follow, if any."""
    return stream._shape()


def as_number(stream: Colist[Any], value: Any, name: str = "a stream's value") -> Number:
    """A stream's value, exactly. A long float from its function, nearly always `int / int`, is refused."""
    if type(value) is Rational:
        return value
    if not stream._source.is_computed or type(value) is int:
        return exact(value, name)
    with refusing_long_floats():
        return exact(value, name)


def _every(stream: Colist[B], step: int, i: int) -> B:
    return stream[i * step]


def _tupled(*values: Any) -> tuple[Any, ...]:
    return values


def _applied(f: Callable[..., B], streams: tuple[Colist[Any], ...], i: Any) -> B:
    return f(*[s[i] for s in streams])


def _exactly(i: Any) -> Number:
    return coprime(i, 1) if type(i) is int else i


def _formula_at(value: Number, index: Variable, i: Any) -> Number:
    return evaluate(value, {index: split(i)})


def _formula_shape(value: Number, index: Variable) -> Shape:
    return Shape(0, (_formula_at(value, index, symbol_for(INDEX)),))


def _index_shape() -> Shape:
    return Shape(0, (symbol_for(INDEX),))


def _periodic_shape(source: Periodic) -> Shape:
    start, period = len(source.prefix), len(source.cycle)
    return Shape(start, tuple(exact(source.cycle[(j - start) % period]) for j in range(period)))


def _kind(*streams: Colist[Any]) -> type[Colist[Any]]:
    return Stream if all(isinstance(s, Stream) for s in streams) else Colist


def _on_numbers(f: Callable[..., Number], streams: tuple[Colist[Any], ...], i: Any) -> Number:
    return f(*[as_number(s, s[i]) for s in streams])


def _joint_shape(f: Callable[..., Number], streams: tuple[Colist[Any], ...]) -> Shape | None:
    shapes = [shape for s in streams if (shape := s._shape())]
    if f is operator.pow and isinstance(streams[1][0], Symbolic):
        return None
    return combined(f, shapes) if len(shapes) == len(streams) else None


def _changed_shape(stream: Colist[Any], f: Callable[[Number], Number]) -> Shape | None:
    shape = stream._shape()
    return shape and shape.changed(f)


def pointwise(f: Callable[..., Number], *operands: Any) -> Any:
    """A rational function applied entry by entry. Periodic and formula streams stay known as such."""
    streams = tuple(x if isinstance(x, Colist) else Stream.constant(exact(x)) for x in operands)
    source = Indexed(partial(_on_numbers, f, streams), remember=False)
    source.shape = partial(_joint_shape, f, streams)
    return _kind(*streams)._of(source, Recipe(f, operands))


def as_stream(x: Any, name: str) -> Stream[Any]:
    """A stream as it is, a function of the position, or one number for ever.

    >>> as_stream("1/2", "the breaks").take(2), as_stream(lambda i: i + 1, "the rates").take(2)
    ((1/2, 1/2), (1, 2))
    """
    if isinstance(x, Stream):
        return x
    return Stream(x) if callable(x) and not hasattr(x, "is_Symbol") else Stream.constant(exact(x, name))
