"""Distributions on 0, 1, 2, ..., computed as far as they are read. Their mass may be less than 1."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple, NoReturn, Self

from coalg.exact import ring
from coalg.exact.errors import CoalgError, EndOfStreamError, InvalidTypeError, UndecidedError, brief
from coalg.exact.inputs import probability, rational, require_positive, sequence, whole, whole_or_none
from coalg.exact.limits import check_size
from coalg.exact.rational import ONE, ZERO
from coalg.exact.symbolic import Number, Symbolic, split
from coalg.kets.dist import Dist, from_table
from coalg.kets.ket import HoldsSymbols
from coalg.kets.latex import Latex, Mathematical
from coalg.kets.replacing import Values, replaced
from coalg.kets.table import without_zeros
from coalg.kets.text import Text
from coalg.streams.sources import Indexed
from coalg.streams.stream import Colist, Stream, pointwise, position

_CHECKED = 500
"""Up to here, reading one weight also checks that the weights so far do not pass 1."""
_REBASE = 32


class Base(NamedTuple):
    """What all shifts of one distribution share."""

    weights: Stream[Number]
    remainders: Stream[Number]
    breaks: Stream[Number] | None = None
    moments: tuple[Number, Number] | None = None
    """The mean and variance, where a model knows them. The mass is then 1."""


class InfiniteDist(HoldsSymbols, Mathematical):
    """A distribution on the naturals, from a function or stream of weights. It compares by identity.

    >>> from fractions import Fraction
    >>> omega = InfiniteDist(lambda i: Fraction(1, 2 ** (i + 1)))
    >>> omega[2], omega.remainder(3), omega.truncate(2)
    (1/8, 1/8, 1/2|0> + 1/4|1> + 1/4|2>)
    """

    __slots__ = ("_base", "_offset")
    __array_ufunc__ = None
    _base: Base
    _offset: Any

    def __init__(self, weights: Callable[[int], Any] | Stream[Any]) -> None:
        if not isinstance(weights, Stream) and not callable(weights):
            raise InvalidTypeError(
                f"InfiniteDist takes a function or Stream of weights, not {brief(weights)}"
            )
        given = weights if isinstance(weights, Stream) else Stream(weights)
        valid = given.map(partial(probability, name="a weight"))
        remainders: Stream[Number] = pointwise(_left_over, valid.sums())
        checked: Stream[Number] = Stream._view(Indexed(partial(_weight, valid, remainders), remember=False))
        self._base, self._offset = Base(checked, remainders), 0

    @classmethod
    def _view(cls, base: Base, offset: Any = 0) -> Self:
        view = object.__new__(cls)
        view._base, view._offset = base, offset
        return view

    @classmethod
    def _stick(cls, breaks: Stream[Number]) -> Self:
        """r0|0> + r1 (1 - r0)|1> + r2 (1 - r1)(1 - r0)|2> + ..., for breaks known to be valid."""
        remainders = (1 - breaks).products()
        return cls._view(Base(breaks * remainders, remainders, breaks))

    def _front(self) -> tuple[Number, Number, Number, Number]:
        """The first two weights, and the remainders before and after them, all to one unknown scale."""
        weights, remainders, _, _ = self._base
        i = self._offset
        return weights[i], weights[i + 1], remainders[i], remainders[i + 2]

    def _shifted(self) -> InfiniteDist:
        """Without outcome 0, renumbered and renormalised: a flat view of the same base."""
        offset, breaks = self._offset + 1, self._base.breaks
        if breaks is not None and type(offset) is int and offset >= _REBASE:
            # shift(sb(r)) continues as sb(r'), by the finality square. This keeps the numbers short.
            return self._stick(breaks.drop(offset))
        return self._view(self._base, offset)

    def _read(self, stream: Stream[Number], i: int) -> Number:
        offset: int = self._offset
        if type(offset) is int and offset == 0:
            return stream[i]
        return stream[offset + i] / self._base.remainders[offset]

    def __getitem__(self, outcome: Any) -> Number:
        if isinstance(outcome, slice):
            raise InvalidTypeError("a distribution has no slices; use take(n) or truncate(n)")
        i = position(outcome, "an outcome") if isinstance(outcome, Symbolic) else whole_or_none(outcome)
        return ZERO if i is None or (type(i) is int and i < 0) else self._read(self._base.weights, i)

    def __contains__(self, outcome: object) -> bool:
        return bool(self[outcome])

    def __iter__(self) -> NoReturn:
        raise InvalidTypeError("an InfiniteDist has no end; use take(n) or truncate(n)")

    def remainder(self, n: int) -> Number:
        """What outcomes 0 to n - 1 leave of 1."""
        return self._read(self._base.remainders, position(n, "the number of outcomes"))

    @property
    def weights(self) -> Stream[Number]:
        """The stream of `self[i]`."""
        return Stream._view(Indexed(self.__getitem__, remember=False))

    @property
    def remainders(self) -> Stream[Number]:
        """The stream of `self.remainder(n)`."""
        return Stream._view(Indexed(self.remainder, remember=False))

    @property
    def breaks(self) -> Stream[Number] | None:
        """The proportions that it was broken by, if it came from `stick_break`."""
        return self._base.breaks and self._base.breaks.drop(self._offset)

    def take(self, n: int) -> tuple[Number, ...]:
        """The first n weights."""
        n = whole(n, "the number of outcomes")
        check_size("these weights", n)
        if n > 1000:
            # The last remainder's denominator is about as long as the longest weight's.
            sample = min(n, 20_000)
            check_size("these weights", n, split(self.remainder(sample))[1].bit_length() * n // sample)
        return self.weights.take(n)

    def truncate(self, n: int) -> Dist[int]:
        """The finite distribution that keeps outcomes 0 to n - 1 and gives all the rest to n."""
        weights, total = ring.over_common_total([*self.take(n), self.remainder(n)])
        return from_table(without_zeros(dict(enumerate(weights))), total)

    def mass(self) -> Any:
        """The sum of all weights: exact for a stick with periodic or rational-formula breaks."""
        from coalg.streams.mass import stick_mass

        if self._base.moments:
            return ONE
        if self.breaks is None:
            raise UndecidedError(
                "the mass of arbitrary weights cannot be decided; 1 - remainder(n) is a lower bound"
            )
        return stick_mass(self.breaks)

    def cdf(self, x: object) -> Number:
        """The probability of an outcome that is at most x."""
        return 1 - self.remainder(max(0, math.floor(rational(x, "the bound")) + 1))

    def prob(self, event: Iterable[int]) -> Number:
        """The probability of a finite set of outcomes."""
        if callable(event):
            raise UndecidedError(
                "a predicate cannot be summed over all naturals; give a finite set, or truncate"
            )
        return ring.sum_of(
            [self[i] for i in dict.fromkeys(map(whole_or_none, sequence(event, "the event", ordered=False)))]
        )

    def quantile(self, q: object) -> int:
        """The least outcome whose cdf is at least q, if a bounded search finds it."""
        level = rational(probability(q, "the level of a quantile"), "the level of a quantile")
        low, high = -1, 0
        while self.cdf(high) < level:
            if high >= 2**17 or (
                high >= 2**10 and (level == 1 or split(self.remainder(high))[1].bit_length() > 2**20)
            ):
                raise UndecidedError(
                    f"outcomes up to {high} do not reach the level {level!r}, and later ones may not"
                )
            low, high = high, 2 * high + 1
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if self.cdf(middle) < level else (low, middle)
        return high

    def _moments(self) -> tuple[Number, Number]:
        if self._base.moments is None or self._offset != 0:
            raise UndecidedError(
                "moments are known for geometric and negative_binomial; otherwise truncate first"
            )
        return self._base.moments

    def mean(self) -> Number:
        return self._moments()[0]

    def variance(self) -> Number:
        return self._moments()[1]

    def _replaced(self, values: Values) -> InfiniteDist:
        if self.breaks is None:
            result = InfiniteDist(self.weights._replaced(values))
        else:
            result = self._stick(valid_breaks(self.breaks._replaced(values)))
        result[0]  # the other weights are checked as they are read
        moments = replaced(self._base.moments, values) if self._offset == 0 else None
        return self._view(result._base._replace(moments=moments))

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

    def __repr__(self) -> str:
        return self._preview(Text(), "...")

    def _latex(self, writer: Latex) -> str:
        return self._preview(writer, r"\cdots")


def _break_at(breaks: Colist[Any], i: int) -> Number:
    try:
        return probability(breaks[i], "a break")
    except EndOfStreamError:
        if isinstance(breaks, Stream):
            raise
        return ONE  # the last piece takes all that is left


def valid_breaks(breaks: Colist[Any]) -> Stream[Number]:
    """Breaks that are checked as they are read, and go on with 1 where they end."""
    valid = Indexed(partial(_break_at, breaks))
    valid.shape = breaks._shape
    return Stream._view(valid)


def _left_over(used: Number) -> Number:
    def refusal() -> str:
        return f"the weights of a distribution add up to at most 1, and these reach {used!r}"

    require_positive(1 - used, "a remainder", refusal, strictly=False)
    return 1 - used


def _weight(weights: Stream[Number], remainders: Stream[Number], i: int) -> Number:
    if type(i) is not int or i < _CHECKED:
        remainders[i + 1]
    return weights[i]
