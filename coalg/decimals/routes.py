"""A route is a way to the decimals of one law. All its balls are at FLINT's current precision."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from coalg.exact.balls import Ball, ball, precision
from coalg.exact.errors import InvalidTypeError, TooLargeError, UndecidedError, brief
from coalg.exact.limits import fits
from coalg.exact.rational import Rational
from coalg.exact.real import Real, as_real
from coalg.exact.symbolic import Symbolic, exact
from coalg.kets.dist import Dist, formula_of, support_of
from coalg.kets.distribution import Distribution
from coalg.kets.formula import EAGER
from coalg.kets.tables import is_plain
from coalg.shortcuts.postponed import is_postponed
from coalg.streams.naturals import OnNaturals

_FARTHEST = 2048


def decimal(x: Any, digits: int = 15) -> Real:
    """An exact number, or a decimal, as a decimal that shows this many digits."""
    if isinstance(x, Real):
        return x.to_digits(digits)
    value = exact(x, "what is approximated")
    if isinstance(value, Symbolic):
        return value.approximate(digits)
    found = as_real(value)
    assert found is not None
    return found.to_digits(digits)


def ball_of(x: Any) -> Ball:
    if isinstance(x, int | Rational):
        return ball(int(x.numerator), x.denominator)
    from flint import ctx

    return decimal(x).ball(ctx.prec)


@contextmanager
def series_of_length(length: int) -> Iterator[Callable[[list[Any]], Any]]:
    """What makes a power series of balls from its terms. FLINT keeps this many in all its arithmetic."""
    from flint import arb_series, ctx

    with precision(ctx.prec):  # the cap is the whole process's too
        before, ctx.cap = ctx.cap, length
        try:
            yield lambda terms: arb_series(terms, prec=length)
        finally:
            ctx.cap = before


def open_tie(x: Any, level: Rational) -> UndecidedError:
    return UndecidedError(
        f"the cdf at {brief(x)} cannot be told from the level {level!r}, and its exact value is out of reach"
    )


def least_with(cdf: Callable[[int], Any], level: Rational, exactly: Callable[[int], Any]) -> int:
    """The least natural whose cdf, exact or a `Real`, is at least a level. `exactly` settles a tie."""

    def reaches(k: int) -> bool:
        gap = cdf(k) - level
        if isinstance(gap, Real) and (sign := gap.sign()) is not None:
            return sign >= 0
        try:
            return bool(exactly(k) >= level if isinstance(gap, Real) else gap >= 0)
        except (TooLargeError, UndecidedError):
            raise open_tie(k, level) from None

    low, high = -1, 0
    while not reaches(high):
        if high.bit_length() > _FARTHEST:
            raise UndecidedError(f"outcomes up to 2^{_FARTHEST} do not reach the level {level!r}")
        low, high = high, high * high if high > 1000 else 2 * high + 1
    while high - low > 1:
        steps = (high.bit_length() - low.bit_length()) // 2
        middle = low << steps if low > 0 and steps else (low + high) // 2
        low, high = (low, middle) if reaches(middle) else (middle, high)
    return high


class Enclosure(NamedTuple):
    """A law is these chances, plus a mass of at most `lost`, which may lie on any outcome, listed or not."""

    chances: dict[Any, Ball]
    lost: Ball

    def total(self) -> Ball:
        return sum(self.chances.values(), ball(0))

    def slack(self) -> Ball:
        """Every number from 0 to `lost`."""
        return self.lost.union(0)


class Route:
    """The route that rounds exact answers. A subclass adds those that need no exact answer."""

    is_exact = True
    """Whether the exact answers are within reach, and so are asked for first."""
    has_outcomes = True
    """Whether it has an enclosure, as a continuous law has not."""
    ends: tuple[int, int | None] | None = None
    """Bounds on its outcomes, if those are whole numbers. None stands for no end."""
    reaches_its_ends = True
    lists_whole_chances = False
    """Whether what an enclosure has lost lies only on outcomes that it does not list."""

    @property
    def is_on_naturals(self) -> bool:
        """Whether its outcomes are known to be whole numbers from 0 up."""
        return isinstance(self.law, OnNaturals) or (self.ends is not None and self.ends[0] >= 0)

    @property
    def has_tail(self) -> bool:
        """Whether it rests on a stick whose tail has a closed form, and so has a `validity`."""
        return False

    def __init__(self, law: Distribution[Any]) -> None:
        self.law: Any = law
        self.exact: Any = law
        """Who gives the answers that are only to be rounded."""

    def enclosure(self, bits: int, depth: int) -> Enclosure:
        """Chances with this many right bits, and at most 2^-depth lost; or the nearest within reach."""
        raise UndecidedError(
            f"{brief(self.law)} has no outcomes to list, so only its exact answers are rounded"
        )

    def outcomes(self) -> Iterable[Any] | None:
        """Every possible outcome, and perhaps others, if they are few enough to list."""
        if self.ends is None or self.ends[1] is None or not fits(self.ends[1] - self.ends[0]):
            return None
        return range(self.ends[0], self.ends[1] + 1)

    def end(self, side: int) -> Any:
        """Its least outcome for the side 0, and its greatest for 1, if that is known."""
        return self.ends[side] if self.ends and self.reaches_its_ends else None

    def between(self, low: int, high: int | None, bits: int, depth: int) -> Enclosure | None:
        """An enclosure of a stretch within the ends alone, if it can be had however rare that is."""
        return None

    def chance(self, x: Any) -> Ball | None:
        """The probability of one outcome, if that has a formula."""
        return None

    def cdf(self, k: int, bits: int) -> Ball | None:
        """The probability of at most k, for a k within the ends, if that needs no enclosure."""
        return None

    def validity(self, f: Callable[[Any], Any]) -> Any:
        """The mean of a function that changes only finitely often, exact or a `Real`, if a tail gives it."""
        return None

    def quantile(self, level: Rational, digits: int) -> Any:
        """A quantile for a level strictly between 0 and 1, if a formula settles it."""
        return None

    def expect(self, f: Callable[[Any], Any] | None) -> Any:
        """An expectation, exact or as a `Real`, if a formula gives it."""
        return None


class Unlisted(Route):
    """A law that has its exact answers alone."""

    has_outcomes = False


class Listed(Route):
    """A finite law, by its exact table."""

    law: Dist[Any]

    def __init__(self, law: Dist[Any]) -> None:
        super().__init__(law)
        is_small = (formula := formula_of(law)) is None or formula.outcomes.at_least() <= EAGER
        if is_small and not is_postponed(law) and law.is_symbolic:
            raise InvalidTypeError("a law with symbols has no decimals; give them values with .subs()")

    def enclosure(self, bits: int, depth: int) -> Enclosure:
        weights, total = table = support_of(self.law)
        if not is_plain(table):
            return Enclosure({x: ball_of(p) for x, p in self.law.items()}, ball(0))
        scale = 1 / ball_of(total)
        return Enclosure({x: ball_of(w) * scale for x, w in weights.items()}, ball(0))

    def outcomes(self) -> Iterable[Any]:
        return support_of(self.law)[0]

    def chance(self, x: Any) -> Ball:
        return ball_of(self.law[x])

    @property
    def is_on_naturals(self) -> bool:
        return all(type(x) is int and x >= 0 for x in self.outcomes())

    def validity(self, f: Callable[[Any], Any]) -> Any:
        return self.law.expect(f)
