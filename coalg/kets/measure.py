"""Linear combinations of kets: convex sums of distributions, and expected multisets.

>>> from coalg import Dist, exact
>>> exact("1/3") * Dist("1|a>") + exact("2/3") * Dist("1/2|a> + 1/2|b>")
2/3|a> + 1/3|b>
"""

from __future__ import annotations

from collections.abc import Callable, ItemsView, Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any, TypeVar

from coalg.exact import ring
from coalg.exact.errors import InvalidTypeError, brief
from coalg.exact.floats import short_number, spacing
from coalg.exact.inputs import positive
from coalg.exact.limits import check_size
from coalg.exact.plain_numbers import Plain, is_float
from coalg.exact.rational import ONE, ZERO, Rational
from coalg.exact.symbolic import Change, Number, share, substituted
from coalg.kets import tables
from coalg.kets.ket import Ket, terms_of
from coalg.kets.multiset import Multiset, fingerprint
from coalg.kets.order import sort_key
from coalg.kets.outcomes import finder, holds_unknowns
from coalg.kets.pending import Pending, postponed
from coalg.notation.text import FormalSum, Gap, Term, elided
from coalg.stored import Recipe

K = TypeVar("K")


class Measure(Ket[K, Number]):
    """A formal sum whose coefficients are any numbers from 0 up: Jacobs's multisets over the reals.

    It is what `r * omega` gives, and the mean of a law of multisets. Measures and distributions add and
    scale, and a result of size 1 is a `Dist`. One with whole coefficients equals that `Multiset`.

    >>> from coalg import Measure
    >>> half = Measure("1/4|a> + 1/4|b>")
    >>> half.size, type(half + half).__name__, 8 * half == Multiset("2|a> + 2|b>")
    (1/2, 'Dist', True)
    """

    __slots__ = ("_find", "_noise", "_pending", "_size", "_values")
    __array_ufunc__ = None

    _values: dict[K, Number]
    _find: Callable[[Any, Any], Any]
    _pending: Pending | None
    """What it is the sum of, until `_values` is first read."""
    _size: Number
    _noise: float
    """How far the rounding of the floats that scaled it may have moved its size."""

    def __init__(self, amounts: str | Mapping[K, Plain]) -> None:
        table = tables.weighed(terms_of(amounts, "Measure", "to count the items of a list, use Multiset.of"))
        self._values, self._noise, self._pending = tables.probabilities(tables.possible(table)), 0.0, None

    @property
    def size(self) -> Number:
        """The sum of its coefficients.

        >>> Measure("1/2|a> + 2|b>").size
        5/2
        """
        if not hasattr(self, "_size"):
            self._size = ring.add_all(list(self._values.values()))
        return self._size

    def _found(self, x: Any, default: Any) -> Any:
        if not hasattr(self, "_find"):
            self._find = finder(self._values)
        return self._find(x, default)

    def __getitem__(self, x: K) -> Number:
        return self._found(x, ZERO)  # type: ignore[no-any-return]

    def __contains__(self, x: object) -> bool:
        return self._found(x, None) is not None

    def items(self) -> ItemsView[K, Number]:
        return self._values.items()

    def __iter__(self) -> Iterator[K]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __mul__(self, factor: Plain) -> Any:
        return scaled(self, factor)

    __rmul__ = __mul__

    def __truediv__(self, divisor: Plain) -> Any:
        return scaled(self, 1 / positive(divisor, "the divisor of a measure"))

    def __add__(self, other: Ket[K, Any] | int) -> Any:
        return added(self, other)

    __radd__ = __add__

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Measure | Multiset):
            return False
        return len(self) == len(other) and all(other[x] == amount for x, amount in self._values.items())

    def __hash__(self) -> int:
        return sum(map(fingerprint, self._values.items()))  # type: ignore[arg-type]

    def __getattr__(self, name: str) -> Any:
        if name == "_values":
            if pending := self._pending:  # another thread may have added them by now
                table = tables.weighed([term for ket in pending.kets() for term in ket.items()])
                self._values, self._pending = tables.probabilities(table), None
            return object.__getattribute__(self, name)
        if not name.startswith("_") and hasattr(FormalSum.kinds["{}"], name):
            raise AttributeError(
                f"only a Dist has {name}, and these coefficients add up to {brief(self.size)}, not 1; "
                "to scale them, use Dist.from_weights"
            )
        raise AttributeError(f"a Measure has no attribute {name!r}")

    def __reduce__(self) -> tuple[Any, ...]:
        return Recipe("Measure", (self._values,)).reduced()

    def holds_unknowns(self) -> bool:
        """Whether it depends on an unknown of a proof."""
        return holds_unknowns(tuple(self._values.items()))

    def substituted(self, change: Change) -> Any:
        """The ket with each symbolic number in it changed. `subs` calls this."""
        return _ket(substituted(list(self._values.items()), change))

    def sort_rank(self) -> Any:
        return self.size, [(sort_key(x), -amount) for x, amount in self._values.items()]

    def glimpse(self, most: int) -> list[Term | Gap]:
        return elided(list(self._values.items()), most)


Measure.brackets = Multiset.brackets  # set here, as ket text in these brackets is read as a Multiset


def _ket(terms: list[Term], noise: float = 0) -> Any:
    """The `Dist` of some terms if their size is 1, and otherwise their `Measure`."""
    weights, total = tables.weighed(terms)
    size = share(sum(weights.values()), total)
    if size == 1 or (noise and tables.is_plain((weights, total)) and abs(float(size - 1)) <= noise):
        return FormalSum.kinds["{}"].from_terms([(x, share(w, total) / size) for x, w in weights.items()])
    measure: Measure[Any] = object.__new__(Measure)
    measure._values, measure._noise = tables.probabilities(tables.possible((weights, total))), noise
    measure._pending = None
    return measure


def _later(first: Measure[K], second: Measure[K]) -> Measure[K] | None:
    """A long sum that is surely no `Dist`, to be added up when it is read."""
    if (pending := postponed(first, first._pending, second)) is None:
        return None
    size, noise = first.size + second.size, first._noise + second._noise
    if type(size) is not Rational or abs(size - 1) <= Fraction(2 * noise):
        return None
    measure: Measure[K] = object.__new__(Measure)
    measure._pending, measure._size, measure._noise = pending, size, noise
    return measure


def combination(parts: Iterable[tuple[Number, Ket[Any, Any]]], noise: float = 0) -> Any:
    """sum r * ket."""
    terms: list[Term] = []
    for r, ket in parts:
        terms += ket.items() if r is ONE else [(x, r * amount) for x, amount in ket.items()]
        check_size("this sum of kets", len(terms))
        noise += float(r) * ket._noise if isinstance(ket, Measure) and ket._noise else 0
    return _ket(terms, noise)


def scaled(ket: Ket[K, Any], factor: Any) -> Any:
    """factor * ket."""
    if isinstance(factor, Ket):
        raise InvalidTypeError("* scales by a number; for independent pairs use @, and to reweigh use given")
    if callable(factor) and not hasattr(factor, "is_Symbol"):
        raise InvalidTypeError("* scales by a number; to push a distribution write channel >> dist")
    r = positive(factor, "the factor of a distribution", strictly=False)
    return combination(
        [(r, ket)], 4 * spacing(factor) if is_float(factor) and not short_number(factor) else 0
    )


def added(ket: Ket[K, Any], other: Any) -> Any:
    """ket + other. Adding the int 0 changes nothing, so that `sum` works."""
    if type(other) is int and other == 0:
        return ket
    if not isinstance(other, Ket):
        raise InvalidTypeError(f"+ adds two kets, not {brief(other)}; to shift the outcomes, use map")
    later = _later(ket, other) if type(ket) is Measure and type(other) is Measure else None
    return combination([(ONE, ket), (ONE, other)]) if later is None else later
