"""Finding f(k + 1) / f(k) as a rational function of k, by running f once on an unknown k.

That works where f is a rational function times powers and rising factorials whose arguments are linear in k.
Any question that f asks of k must have one answer on the whole range; otherwise nothing is found.
"""

from collections.abc import Callable
from typing import Any, NoReturn

from coalg.exact import ring
from coalg.exact.polynomial import (
    NEGATIVE,
    POSITIVE,
    ZERO,
    Judge,
    Ratio,
    Ring,
    Variable,
    coefficients,
    next_serial,
    variables_of,
)
from coalg.exact.quotients import reduced
from coalg.exact.rational import Rational
from coalg.exact.real_roots import dense
from coalg.exact.symbolic import Number, evaluate, exact, ratio, split, symbol_for, variables_in


class _NoRatioError(Exception):
    pass


def _values(x: Ring, points: range) -> list[int]:
    """A polynomial in one variable at each point, by Horner's rule."""
    *lower, leading = dense(x)
    values = [leading] * len(points)
    for c in reversed(lower):
        values = [v * k + c for v, k in zip(values, points, strict=True)]
    return values


def _gamma_ratio(z: Number, step: Rational) -> Ratio:
    """Gamma(z + step) / Gamma(z), for a small whole step."""
    top, bottom = split(z + min(step, 0))
    count = abs(step.numerator)
    pair = ring.rising(top, count, bottom), ring.rising(bottom, count, 0)
    return pair if step >= 0 else pair[::-1]


class _Index(Judge):
    """The judge of k, and of the terms in k. No term is 0 anywhere in the range."""

    def __init__(self, points: range) -> None:
        self.serial, self.points, self.is_spoilt = next_serial(), points, False
        self.k = Variable("k", self, whole=True)
        self.terms: dict[Variable, Ratio] = {}
        """The ratio of each term's neighbours."""

    def give_up(self) -> NoReturn:
        self.is_spoilt = True  # in case f catches the error
        raise _NoRatioError

    def report(self, how: str, advice: str = "") -> None:
        self.give_up()

    def parts(self, x: Ring) -> tuple[Ring, tuple[int, ...]]:
        """x as a polynomial in k, times these powers of the terms."""
        found = coefficients(x, self.terms)
        if len(found) > 1 or not variables_of(*found.values()) <= {self.k}:
            self.give_up()
        ((powers, rest),) = found.items()
        return rest, powers

    def signs(self, x: Ring) -> int:
        rest, powers = self.parts(x)
        is_linear, ends = len(dense(rest)) <= 2, self.points[:: len(self.points) - 1]
        values = _values(rest, ends if is_linear else self.points)
        found = NEGATIVE * (min(values) < 0) | ZERO * (0 in values) | POSITIVE * (max(values) > 0)
        if is_linear and found == NEGATIVE | POSITIVE:
            found |= ZERO
        return found | NEGATIVE | POSITIVE if any(powers) else found

    def holds(self, x: Ratio, signs: int) -> bool:
        found = self.signs(x[0] * x[1])
        if found & signs and found & ~signs:
            self.give_up()
        return bool(found & signs)

    def allows(self, x: Ratio, signs: int) -> bool:
        # The sign of a term is left to whoever reads the values.
        return not variables_of(*x).isdisjoint(self.terms) or self.holds(x, signs)

    def _slope(self, x: Number) -> Rational:
        top, bottom = split(x)
        if not variables_in(x) <= {self.k} or not isinstance(bottom, int) or len(terms := dense(top)) > 2:
            self.give_up()
        slope = Rational(sum(terms[1:]), bottom)
        return slope if slope.denominator == 1 and abs(slope) <= 8 else self.give_up()

    def _term(self, neighbours: Ratio) -> Number:
        term = Variable(f"term{len(self.terms)}", self)
        self.terms[term] = neighbours
        return symbol_for(term)

    def apply(self, function: str, *arguments: Any) -> Any:
        if function not in ("power", "rising"):
            self.give_up()
        x, count, step = (*arguments, exact(0))[:3]
        if split(count)[1] != 1 or not isinstance(step, Rational):
            self.give_up()
        if step == 0:
            return (
                self._term(split(x ** self._slope(count)))
                if isinstance(x, Rational) and x
                else self.give_up()
            )
        # step^count Gamma(y + count) / Gamma(y), if no argument of Gamma crosses its poles.
        y = x / step
        if not ((y > 0 and y + count > 0) or (y < 1 and y + count < 1)):
            self.give_up()
        (a, b), (c, d) = (_gamma_ratio(z, self._slope(z)) for z in (y + count, y))
        top, bottom = split(step ** self._slope(count))
        return self._term((a * d * top, b * c * bottom))


def _ratios(f: Callable[[Any], Any], points: range) -> tuple[list[int], list[int]] | None:
    index = _Index(points)
    k = symbol_for(index.k)
    value = exact(f(k))
    (top, above), (bottom, below) = map(index.parts, split(value))
    if index.is_spoilt or index.signs(top * bottom) & ZERO:
        return None
    (a, b), (c, d) = split(evaluate(ratio(top, bottom), {index.k: split(k + 1)})), (top, bottom)
    ups, downs = [a, d], [b, c]
    for (up, down), i, j in zip(index.terms.values(), above, below, strict=True):
        ups += [up] * i + [down] * j
        downs += [down] * i + [up] * j
    up, down = reduced(ring.product(ups), ring.product(downs))
    return _values(up, points[:-1]), _values(down, points[:-1])


def ratios_of(f: Callable[[Any], Any], points: range) -> tuple[list[int], list[int]] | None:
    """The tops and bottoms of f(k + 1) / f(k) along a range of two points or more, if they can be found."""
    try:
        return _ratios(f, points)
    except Exception:  # whatever f cannot do on an unknown, it may still do on numbers
        return None
