"""Lists whose length a proof leaves unknown, and the sums and products that read any list."""

from __future__ import annotations

from collections.abc import (
    Callable,
    Iterable,
    Iterator,
    MutableMapping,
    MutableSequence,
    MutableSet,
    Sequence,
    Sized,
)
from typing import Any, NoReturn, TypeVar

from coalg.exact import ring
from coalg.exact.errors import InvalidTypeError, brief
from coalg.exact.inputs import Size, function, on_wholes, sequence, size
from coalg.exact.plain_numbers import is_float, truth_as_int
from coalg.exact.rational import Rational, Whole, as_whole
from coalg.exact.symbolic import Change, Symbolic, exact, substituted
from coalg.prover.core import sums
from coalg.prover.core.run import current_run
from coalg.prover.core.templates import Template, generalise
from coalg.prover.kit import run_of

T = TypeVar("T")


class AnyLength:
    """A tuple of unknown length. `at` is the library's own, and is only called within that length."""

    def __init__(self, length: Symbolic, at: Callable[[Any], Any]) -> None:
        self.length, self.at = length, at

    def _bound(self, i: Any, default: Size) -> Size:
        if i is None:
            return default
        i = size(i, "an end of a slice", None)
        return min(i, self.length) if i >= 0 else max(i + self.length, 0)

    def __getitem__(self, i: Any) -> Any:
        if not isinstance(i, slice):
            i = size(i, "an index", None)
            if not (i < self.length if i >= 0 else i >= -self.length):
                raise IndexError("tuple index out of range")
            return self.at(i if i >= 0 else i + self.length)
        if i.start is None and i.stop is None and i.step == -1:
            return listed(self.length, lambda k: self.at(self.length - 1 - k))
        if i.step not in (None, 1):
            self._unreadable("sliced with a step")
        start, stop = self._bound(i.start, 0), self._bound(i.stop, self.length)
        return listed(max(stop - start, 0), lambda k: self.at(start + k))

    def __add__(self, other: Any) -> Any:
        return joined(self, other) if isinstance(other, tuple | AnyLength) else NotImplemented

    def __radd__(self, other: Any) -> Any:
        return joined(other, self) if isinstance(other, tuple) else NotImplemented

    def count(self, value: object) -> Any:
        return total(self, lambda x: int(x == value))

    def __bool__(self) -> bool:
        return self.length != 0

    def __len__(self) -> int:
        known = run_of(self.length).apply("index", self.length)
        return self._unreadable("listed or counted") if known is None else known  # type: ignore[no-any-return]

    def __iter__(self) -> Iterator[Any]:
        return iter([self.at(i) for i in range(len(self))])

    def _unreadable(self, how: str) -> NoReturn:
        advice = "read it with total(xs, f), product_of(xs, f), length(xs), tabulate, indices and slices"
        run_of(self.length).give_up(f"a list of unknown length was {how}", advice)

    def __eq__(self, other: object) -> bool:
        return self is other or self._unreadable("compared with ==")

    def __hash__(self) -> int:
        self._unreadable("hashed")

    def __repr__(self) -> str:
        return f"<a tuple of length {self.length}>"

    def __getattr__(self, name: str) -> Any:
        if hasattr(tuple, name):
            self._unreadable(f"asked for its {name}")
        raise AttributeError(name)

    def _compared(self, _: object) -> NoReturn:
        self._unreadable("compared or repeated")

    __lt__ = __le__ = __gt__ = __ge__ = __mul__ = __rmul__ = _compared

    def substituted(self, change: Change) -> Any:
        at = (
            self.at
            if isinstance(self.at, Template)
            else generalise(run_of(self.length), self.at, 0, self.length - 1)
        )
        return listed(substituted(self.length, change), at.substituted(change))


Sequence.register(AnyLength)  # so that `match` asks for its length, as it would of a tuple


def unchanging(x: T) -> T:
    """An element of a list of unknown length. Each read makes it anew, so a write to it would be lost."""
    if isinstance(x, tuple):
        for part in x:
            unchanging(part)
    elif isinstance(x, MutableSequence | MutableMapping | MutableSet) and (run := current_run()):
        run.give_up(f"a list of unknown length holds a {type(x).__name__}", "use a tuple or a Multiset there")
    return x


def listed(count: Size, at: Callable[[Any], T]) -> Any:
    """The tuple of `at` below a count, for a function of the library's own."""
    return AnyLength(count, at) if isinstance(count, Symbolic) else tuple([at(i) for i in range(int(count))])


def element(items: Any, i: Size) -> Any:
    """items[i] for a place that is within them."""
    if isinstance(items, AnyLength):
        return items.at(i)
    return items[
        next(k for k in range(len(items)) if k == len(items) - 1 or i == k)
        if isinstance(i, Symbolic)
        else int(i)
    ]


def joined(first: Any, second: Any) -> Any:
    n = length(first)
    return listed(n + length(second), lambda i: element(first, i) if i < n else element(second, i - n))


def as_list(items: Iterable[T], name: str, *, ordered: bool = True) -> Any:
    """The items of an iterable as a tuple. Unlike `sequence`, it lets a proof's list of unknown length pass.

    >>> as_list([3, 1], "the sizes")
    (3, 1)
    """
    if hasattr(items, "as_any_length"):
        items = items.as_any_length() or items
    return items if isinstance(items, AnyLength) else sequence(items, name, ordered=ordered)


def length(items: Iterable[Any]) -> Size:
    """The number of items, as `len` gives it. It also reads a list whose length a proof leaves unknown.

    >>> length([5, 7])
    2
    """
    if isinstance(items, AnyLength):
        return items.length
    if hasattr(items, "how_many"):
        return as_whole(items.how_many())
    if not isinstance(items, Sized):
        raise InvalidTypeError(f"length takes a list, not {brief(items)}")
    return as_whole(len(items))


def tabulate(count: Size, f: Callable[[Any], T]) -> tuple[T, ...]:
    """The tuple of f(0), f(1), ..., with `count` entries, which in a proof may be unknown.

    >>> tabulate(3, lambda i: i * i)
    (0, 1, 4)
    """
    n, f = size(count, "the length"), on_wholes(function(f, "what is tabulated"))
    if isinstance(n, Symbolic):
        return AnyLength(n, generalise(run_of(n), lambda i: unchanging(f(i)), 0, n - 1))  # type: ignore[return-value]
    return tuple([f(i) for i in sequence(range(n), "this tuple")])


def _folded(items: Iterable[Any], f: Callable[[Any], Any] | None, *, is_sum: bool) -> Any:
    def term(x: Any) -> Any:
        return truth_as_int(x if f is None else f(x))

    if f is not None:
        f = on_wholes(function(f, "the term"))
    if isinstance(items, Iterator):
        items = list(items)
    found = as_list(items, "the items", ordered=False)
    if isinstance(found, AnyLength):
        fold = sums.summation if is_sum else sums.product
        result = fold(run_of(found.length), lambda i: term(found.at(i)), 0, found.length - 1)
    else:
        values = ring.within_limits("these terms", [term(x) for x in found])
        if all(isinstance(x, int) for x in values):
            return Whole(sum(values) if is_sum else ring.product(values))
        decimals = [x for x in values if is_float(x) and not isinstance(x, float)]
        exacts = [exact(x, "a term") for x in values if not is_float(x) or isinstance(x, float)]
        result = ring.add_all(exacts) if is_sum else ring.multiply_all(exacts)
        for x in decimals:
            result = result + x if is_sum else result * x
    return Whole(result.numerator) if type(result) is Rational and result.denominator == 1 else result


def total(items: Iterable[T], f: Callable[[T], Any] | None = None) -> Any:
    """The exact sum of the items, or of f over them. It also reads a list or range of unknown length.

    >>> total([1, 2, 3]), total([1, 2, 3], lambda k: 1 / exact(k))
    (6, 11/6)
    """
    return _folded(items, f, is_sum=True)


def product_of(items: Iterable[T], f: Callable[[T], Any] | None = None) -> Any:
    """The exact product of the items, or of f over them. It also reads a list or range of unknown length.

    >>> product_of(["1/2", "1/3"], lambda r: 1 - exact(r))
    1/3
    """
    return _folded(items, f, is_sum=False)
