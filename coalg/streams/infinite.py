"""Distributions on 0, 1, 2, ..., computed as far as they are read. Their mass may be less than 1."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable
from functools import cached_property, partial
from operator import attrgetter
from typing import Any, NamedTuple, NoReturn

from coalg.exact import ring
from coalg.exact.errors import (
    CoalgError,
    EndOfStreamError,
    InvalidTypeError,
    InvalidValueError,
    UndecidedError,
    brief,
)
from coalg.exact.inputs import Size, probability, rational, require_positive, size, whole, whole_or_none
from coalg.exact.limits import check_size, naming_door
from coalg.exact.plain_numbers import Plain
from coalg.exact.rational import ONE, ZERO
from coalg.exact.switch import definition, shortcuts_are_on
from coalg.exact.symbolic import Change, Number, Symbolic, exact, split, substituted, variables_in
from coalg.kets.dist import Dist, with_table
from coalg.kets.sets import up_to
from coalg.kets.tables import without_zeros
from coalg.kets.values import HoldsSymbols, changed_recipe
from coalg.notation.latex import Latex, Mathematical
from coalg.notation.text import Text
from coalg.prover.core.run import current_run
from coalg.stored import Recipe
from coalg.streams.mass import stick_mass
from coalg.streams.naturals import OnNaturals
from coalg.streams.shapes import INDEX, Shape
from coalg.streams.sources import Indexed
from coalg.streams.stream import Colist, Stream, as_number, pointwise

_CHECKED = 500
"""Up to here, reading one weight also checks that the weights so far do not pass 1."""
_REBASE = 32


class Weights(Indexed):
    """The weights of a distribution, with what is known of their sums. All its shifts share them."""

    def __init__(
        self,
        weight: Callable[[Size], Number],
        remainders: Stream[Number],
        breaks: Stream[Number] | None = None,
        moments: tuple[Number, Number] | None = None,
    ) -> None:
        super().__init__(weight, remember=False)
        self.remainders, self.breaks, self.moments = remainders, breaks, moments


class InfiniteDist(HoldsSymbols, Mathematical, OnNaturals):
    """A distribution on the naturals, from a function or stream of weights. It compares by identity.

    The weights are checked as they are read: each is 0 or more, and they add up to at most 1. With
    `check=False` your word is taken for that. Where they are known, give the `remainders`, a function from
    n to what the first n weights leave of 1; and for a law of mass 1 its `moments`, the mean and variance.

    >>> from fractions import Fraction
    >>> omega = InfiniteDist(lambda i: Fraction(1, 2 ** (i + 1)))
    >>> omega[2], omega.remainder(3), omega.truncate(2)
    (1/8, 1/8, 1/2|0> + 1/4|1> + 1/4|2>)
    """

    __array_ufunc__ = None
    _weights: Stream[Number]
    recipe: Recipe | None = None
    """The public call that makes it, by which it is pickled."""

    def __init__(
        self,
        weights: Callable[[int], Plain] | Stream[Any],
        *,
        check: bool = True,
        remainders: Callable[[int], Plain] | Stream[Any] | None = None,
        moments: tuple[Number, Number] | None = None,
    ) -> None:
        if not isinstance(weights, Stream) and not callable(weights):
            raise InvalidTypeError(
                f"InfiniteDist takes a function or Stream of weights, not {brief(weights)}"
            )
        given = _as_stream(weights)
        if not check and remainders is None and moments is None and isinstance(given._source, Weights):
            self._weights = given
            if type(given._offset) is int and given._offset >= _REBASE and shortcuts_are_on() and self.breaks:
                # shift(sb(r)) continues as sb(r'), by the finality square. This keeps the numbers short.
                self._weights = InfiniteDist.from_breaks(self.breaks).weights
            return
        valid = Stream._of(Indexed(partial(_probability_at, given, "a weight")), None) if check else +given
        left = valid.sums() if remainders is None else 1 - _as_stream(remainders)
        rest = (
            pointwise(_left_over, left)
            if check
            else 1 - left
            if remainders is None
            else +_as_stream(remainders)
        )
        weight = partial(_checked_weight, valid, rest) if check else valid.__getitem__
        named = {"check": check, "remainders": remainders, "moments": moments}
        self._hold(Weights(weight, rest, None, moments), Recipe("InfiniteDist", (weights,), named))

    def _hold(self, weights: Weights, recipe: Recipe) -> None:
        self._weights, self.recipe = Stream._of(weights, Recipe(getattr, (self, "weights"))), recipe

    @staticmethod
    def from_breaks(breaks: Colist[Any], *, moments: tuple[Number, Number] | None = None) -> InfiniteDist:
        """The stick r0|0> + r1 (1 - r0)|1> + r2 (1 - r1)(1 - r0)|2> + ... Breaks that end go on with 1.

        >>> InfiniteDist.from_breaks(Stream.constant("1/2")).take(3)
        (1/2, 1/4, 1/8)
        """
        r = _valid_breaks(breaks)
        remainders = (1 - r).products()
        weights = r * remainders
        stick = object.__new__(InfiniteDist)
        recipe = Recipe("InfiniteDist.from_breaks", (breaks,), {"moments": moments})
        stick._hold(Weights(weights.__getitem__, remainders, r, moments), recipe)
        return stick

    def as_state(self) -> tuple[Hashable, tuple[Any, ...]]:
        """What stays the same in its shifts, and the numbers that change. Proofs about unfolds read this."""
        return self._weights.as_state()

    def with_state(self, numbers: tuple[Any, ...]) -> InfiniteDist:
        """The inverse of `as_state`."""
        return InfiniteDist(self._weights.with_state(numbers), check=False)

    @property
    def _base(self) -> Weights:
        return self._weights._source  # type: ignore[return-value]

    @property
    def _is_shifted(self) -> bool:
        offset = self._weights._offset
        return isinstance(offset, Symbolic) or offset != 0 or self._weights._divisor is not None

    def _rescaled(self, left: Any) -> Any:
        """What is left of 1, from what is left in the distribution that this is a shift of."""
        if not self._is_shifted:
            return left
        before, divisor = self._base.remainders[self._weights._offset], self._weights._divisor
        return 1 - (before - left) / (ONE if divisor is None else divisor)

    def __getitem__(self, outcome: Any) -> Number:
        if isinstance(outcome, slice):
            raise InvalidTypeError("a distribution has no slices; use take(n) or truncate(n)")
        i = whole_or_none(outcome)
        return ZERO if i is None or i < 0 else self._weights[i]

    @definition
    def weight(self, k: Size) -> Number:
        """`self[k]`.

        >>> InfiniteDist.from_breaks(Stream.constant("1/2")).weight(2)
        1/8
        """
        return self[k]

    def _regular_from(self) -> int:
        shape = None if self._is_shifted or self.breaks is None else self.breaks._shape()
        return shape.start if shape and shape.start > 8 else 0

    def __contains__(self, outcome: object) -> bool:
        return bool(self[outcome])

    def __iter__(self) -> NoReturn:
        raise InvalidTypeError("an InfiniteDist has no end; use take(n) or truncate(n)")

    def remainder(self, n: Size) -> Number:
        """What outcomes 0 to n - 1 leave of 1.

        >>> from coalg import geometric
        >>> geometric("1/2").remainder(3)
        1/8
        """
        place = self._weights._offset + size(n, "the number of outcomes")
        return self._rescaled(self._base.remainders[place])  # type: ignore[no-any-return]

    @property
    def weights(self) -> Stream[Number]:
        """The stream of `self[i]`.

        >>> from coalg import geometric
        >>> geometric("1/2").weights.take(2)
        (1/2, 1/4)
        """
        return self._weights

    @cached_property
    def remainders(self) -> Stream[Number]:
        """The stream of `self.remainder(n)`.

        >>> from coalg import geometric
        >>> geometric("1/2").remainders.take(2)
        (1, 1/2)
        """
        return Stream._of(Indexed(self.remainder, remember=False), Recipe(getattr, (self, "remainders")))

    @property
    def breaks(self) -> Stream[Number] | None:
        """The proportions that it was broken by, if it came from `stick_break`.

        >>> from coalg import geometric
        >>> geometric("1/2").breaks.take(2)
        (1/2, 1/2)
        """
        breaks, offset, divisor = self._base.breaks, self._weights._offset, self._weights._divisor
        if breaks is None or not self._is_shifted:
            return breaks
        return (
            breaks.drop(offset)
            if self._base.remainders[offset] == (1 if divisor is None else divisor)
            else None
        )

    def take(self, n: int) -> tuple[Number, ...]:
        """The first n weights.

        >>> from coalg import geometric
        >>> geometric("1/2").take(2)
        (1/2, 1/4)
        """
        n = whole(n, "the number of outcomes")
        check_size("these weights", n)
        if n > 1000:
            # The last remainder's denominator is about as long as the longest weight's.
            sample = min(n, 20_000)
            check_size("these weights", n, split(self.remainder(sample))[1].bit_length() * n // sample)
        return self.weights.take(n)

    def truncate(self, n: int) -> Dist[int]:
        """The finite distribution that keeps outcomes 0 to n - 1 and gives all the rest to n.

        >>> from coalg import geometric
        >>> geometric("1/2").truncate(2)
        1/2|0> + 1/4|1> + 1/4|2>
        """
        n = size(n, "the number of outcomes")
        if isinstance(n, Symbolic):
            return Dist.from_formula(lambda i: self[i] if i < n else self.remainder(n), up_to(n), check=False)
        weights, total = ring.over_common_total([*self.take(n), self.remainder(n)])
        return with_table(without_zeros(dict(enumerate(weights))), total)

    def mass(self) -> Any:
        """The sum of all weights: exact for a stick with periodic or rational-formula breaks.

        >>> from coalg import geometric
        >>> geometric("1/2").mass()
        1
        """
        if self._base.moments:
            return 1 - self._rescaled(ZERO)
        if self.breaks is None:
            raise UndecidedError(
                "the mass of arbitrary weights cannot be decided; 1 - remainder(n) is a lower bound"
            )
        return stick_mass(self.breaks)

    @naming_door()
    def cdf(self, x: Plain) -> Number:
        """The probability of an outcome that is at most x.

        >>> from coalg import geometric
        >>> geometric("1/2").cdf(2)
        7/8
        """
        return 1 - self.remainder(max(0, math.floor(exact(x, "the bound")) + 1))

    def quantile(self, q: Plain) -> int:
        """The least possible outcome whose cdf is at least q, if a bounded search finds it.

        >>> from coalg import geometric
        >>> geometric("1/2").quantile("90%")
        3
        """
        level = rational(probability(q, "the level of a quantile"), "the level of a quantile")

        def falls_short(k: int) -> bool:
            return bool((found := self.cdf(k)) < level or found == 0)

        low, high = -1, 0
        while falls_short(high):
            if high >= 2**17 or (
                high >= 2**10 and (level == 1 or split(self.remainder(high))[1].bit_length() > 2**20)
            ):
                raise UndecidedError(
                    f"outcomes up to {high} do not reach the level {level!r}, and later ones may not; "
                    ".approximate() can look further"
                )
            low, high = high, 2 * high + 1
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if falls_short(middle) else (low, middle)
        return high

    def _moment(self, order: int) -> Any:
        """The mean or the variance. Moments that were given are a shortcut, which a proof does not take."""
        known = None if self._is_shifted or current_run() else self._base.moments
        if known and shortcuts_are_on():
            return known[order - 1]
        try:
            if self.validity(lambda _: 1) != 1:
                raise InvalidValueError(
                    "these weights add up to less than 1, and so have no mean or variance"
                )
            return self.moment(order, central=order == 2)
        except UndecidedError:
            if known is None:
                raise
            return known[order - 1]

    def mean(self) -> Any:
        """The expected outcome, for a law of mass 1 whose sum has a closed form.

        >>> InfiniteDist.from_breaks(3 / (Stream.naturals() + 4)).mean()
        1/2
        """
        return self._moment(1)

    def variance(self) -> Any:
        """The variance, for a law of mass 1 whose sums have closed forms.

        >>> InfiniteDist.from_breaks(Stream.constant("1/2")).variance()
        2
        """
        return self._moment(2)

    def substituted(self, change: Change) -> InfiniteDist:
        moments = None if self._is_shifted else substituted(self._base.moments, change)
        if self.breaks is None:
            result = InfiniteDist(self.weights.substituted(change), moments=moments)
        else:
            result = InfiniteDist.from_breaks(self.breaks.substituted(change), moments=moments)
        result[0]  # the other weights are checked as they are read
        result.recipe = changed_recipe(self, change)
        return result

    def __reduce__(self) -> tuple[Any, ...]:
        return (self.recipe or Recipe("InfiniteDist", (self._weights,), {"check": False})).reduced()

    def __copy__(self) -> InfiniteDist:
        return self

    def __deepcopy__(self, memo: Any) -> InfiniteDist:
        return self

    def _preview(self, writer: Text, more: str) -> str:
        terms = []
        try:
            for i in range(5):
                if weight := self[i]:
                    terms.append(writer.term(writer.coefficient(weight), str(i)))
                if self.remainder(i + 1) == 0:
                    return " + ".join(terms)
        except CoalgError:
            more = "?"
        return " + ".join([*terms, more])

    def to_text(self, writer: Text) -> str:
        """Its first terms."""
        return self._preview(writer, "...")

    def __repr__(self) -> str:
        return self.to_text(Text())

    def to_latex(self, writer: Latex) -> str:
        """Its form in mathematics. `latex` calls this."""
        return self._preview(writer, r"\cdots")


def _as_stream(values: Callable[[int], Any] | Stream[Any]) -> Stream[Any]:
    return values if isinstance(values, Stream) else Stream(values)


def _probability_at(values: Colist[Any], name: str, i: Size) -> Number:
    try:
        return probability(as_number(values, values[i], name), name)
    except EndOfStreamError:
        if isinstance(values, Stream):
            raise
        return ONE  # the last piece of a stick takes all that is left


class _Breaks(Indexed):
    """Values that are checked to be breaks."""


def _guarded_shape(breaks: Colist[Any]) -> Shape | None:
    """Whether a break r is refused depends on the sign of 1 - r too."""
    shape = breaks._shape()
    return shape and shape._replace(
        guards=(*shape.guards, *[1 - r for r in shape.formulas if INDEX in variables_in(r)])
    )


def _valid_breaks(breaks: Colist[Any]) -> Stream[Number]:
    """Breaks that are checked as they are read, and go on with 1 where they end."""
    if isinstance(breaks._source, _Breaks) and isinstance(breaks, Stream) and breaks._divisor is None:
        return breaks  # so that the sticks of ever later breaks do not nest
    valid = _Breaks(partial(_probability_at, breaks, "a break"))
    valid.shape = partial(_guarded_shape, breaks)
    return Stream._of(valid, Recipe(attrgetter("breaks"), (_Stick(breaks),)))


class _Stick(NamedTuple):
    """Pickles as the stick with these breaks."""

    breaks: Colist[Any]

    def __reduce__(self) -> tuple[Any, ...]:
        return Recipe("InfiniteDist.from_breaks", (self.breaks,)).reduced()


def _left_over(used: Number) -> Number:
    def refusal() -> str:
        return f"the weights of a distribution add up to at most 1, and these reach {used!r}"

    require_positive(1 - used, refusal, strictly=False)
    return 1 - used


def _checked_weight(weights: Stream[Number], remainders: Stream[Number], i: int) -> Number:
    if type(i) is not int or i < _CHECKED:
        remainders[i + 1]
    return weights[i]
