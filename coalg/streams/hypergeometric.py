"""The sum to infinity of p(k) B(k), for a polynomial p and a B whose neighbours have a rational ratio.

Gosper's equation writes the term as G(k + 1) - G(k) + c B(k). That is checked, and so is that G tends to 0.
What is left is the sum of B, which is known for the exponential, binomial and logarithmic series.
"""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from math import prod
from typing import Any, NamedTuple

from coalg.exact import ring
from coalg.exact.algebraic import expression, logarithm, power, simplest
from coalg.exact.counting import choose, factorial, rising
from coalg.exact.errors import UndecidedError
from coalg.exact.polynomial import Variable
from coalg.exact.rational import ONE, ZERO, Rational
from coalg.exact.symbolic import Number, evaluate, exact, number, split, symbol_for
from coalg.prover.tactics.gosper import dense, is_nothing, key_equation, shifted

_LONGEST = 20_000


class DivergentError(UndecidedError):
    """A series does not converge absolutely."""


class Value(NamedTuple):
    """coefficient * e^exponent * constant(). The last two may be irrational, and so are put together late."""

    coefficient: Number
    exponent: Number = ZERO
    constant: Callable[[], Any] = lambda: 1


class Series(NamedTuple):
    """The terms p(k) B(k) from k = 0, where B(0) = 1 and B(k + 1) / B(k) = z prod(above) / prod(below).

    The factors are monic in k, and none below is 0 at any k.
    """

    k: Variable
    p: Number
    z: Number
    above: list[Number]
    below: list[Number]

    def _excess(self) -> tuple[int, Number]:
        """(d, s) such that the ratio is z k^d (1 + s/k + ...). If d is 0, B(k) is of the order z^k k^s."""
        up, down = (dense(ring.multiply_all(side), self.k) for side in (self.above, self.below))
        return len(up) - len(down), (up[-2] if len(up) > 1 else ZERO) - (down[-2] if len(down) > 1 else ZERO)

    @property
    def limit(self) -> Number | None:
        """What the ratio of neighbours tends to, unless it grows."""
        degree = self._excess()[0]
        return None if degree > 0 else self.z if degree == 0 else ZERO

    def _vanishes(self, polynomial: Number, more: int, is_small: Callable[[Number], bool]) -> bool:
        """Whether polynomial(k) B(k) is shown to be o(k^-more), by the ratio test or by Gauss's."""
        if (limit := self.limit) is None:
            return False
        if is_small(limit):
            return True
        return abs(limit) == 1 and self._excess()[1] + len(dense(polynomial, self.k)) - 1 < -more

    def tends_to_0(self) -> bool:
        """Whether its terms are shown to, where it has no symbols."""
        return self._vanishes(self.p, 0, lambda z: abs(z) < 1)

    def _at(self, x: Number, k: int) -> Number:
        return evaluate(x, {self.k: (k, 1)})

    def total(self, is_small: Callable[[Number], bool]) -> list[Value]:
        """The sum. `is_small` says whether a ratio is less than 1 in size."""
        k, p, z, above, below = self
        if not self._vanishes(p, 1, is_small):
            raise DivergentError("its terms do not fall fast enough, so it has no finite value")
        if not above and not below:
            row, found = [self._at(p, i) for i in range(len(dense(p, k)))], []
            for r in range(len(row)):  # C(k, r) z^k adds up to z^r / (1 - z)^(r + 1)
                found.append(row[0] * z**r / (1 - z) ** (r + 1))
                row = [b - a for a, b in pairwise(row)]
            return [Value(ring.add_all(found))]
        a, b = z * ring.multiply_all(above), ring.multiply_all(below)
        if (solution := key_equation(a, b, p, [ONE], k)) is None:
            raise _no_closed_form()
        g, (c,) = solution
        for x in (g, c):
            1 / number(split(x)[1], 1)  # a proof must hear that this is not 0
        if not is_nothing(shifted(g, k, 1) * a - g * b + (c - p) * b):
            raise _no_closed_form()
        if not is_nothing(g) and not self._vanishes(g, 0, is_small):
            raise _no_closed_form()
        rest = [] if is_nothing(c) else self._of_the_base(is_small)
        return [Value(-self._at(g, 0)), *(v._replace(coefficient=c * v.coefficient) for v in rest)]

    def _of_the_base(self, is_small: Callable[[Number], bool]) -> list[Value]:
        """The sum of z^k (a)_k / (m + 1)_k, or of z^k / (m + 1)_k: a known series less its first m terms."""
        ups, downs = ([dense(f, self.k) for f in side] for side in (self.above, self.below))
        if not ups and [len(f) for f in downs] == [2, 2] and isinstance(self.z, Rational) and self.z > 0:
            # Every other term of an exponential series, since (b)_k (b + 1/2)_k is (2 b)_2k / 4^k.
            (low, high), x = sorted([f[0] for f in downs]), 2 * self.z ** Rational(1, 2)
            if high - low == Rational(1, 2) and isinstance(x, Rational):
                halves = (self._replace(z=z, below=[symbol_for(self.k) + 2 * low]) for z in (x, -x))
                values = (v for half in halves for v in half._of_the_base(is_small))
                return [v._replace(coefficient=v.coefficient / 2) for v in values]
        if len(downs) != 1 or len(ups) > 1 or any(len(f) != 2 for f in ups + downs):
            raise _no_closed_form()
        z, m = self.z, downs[0][0] - 1
        if not isinstance(m, Rational) or m.denominator != 1 or not 0 <= m <= _LONGEST:
            raise _no_closed_form()
        first, scale = range(m.numerator), factorial(m) / z**m.numerator
        if not ups:
            return [Value(scale, z), Value(-scale * ring.add_all([z**i / factorial(i) for i in first]))]
        if not is_small(z):
            raise _no_closed_form()
        a = ups[0][0] - m
        if isinstance(a, Rational) and a.denominator == 1 and -m < a <= 0:
            return _logarithmic(z, (a + m).numerator, m.numerator)
        scale, head = scale / rising(a, m), [choose(-a, i) * (-z) ** i for i in first]
        return [Value(scale, constant=partial(power, 1 - z, -a)), Value(-scale * ring.add_all(head))]


def _no_closed_form() -> UndecidedError:
    return UndecidedError("its terms are hypergeometric, but add up to nothing known")


def _logarithmic(z: Number, low: int, high: int) -> list[Value]:
    """The sum of z^k (low)_k / (high + 1)_k, in partial fractions 1/(k + i) for i from low to high."""
    found, places = [], range(low, high + 1)
    for i in places:
        c = exact(prod(places)) / prod(j - i for j in places if j != i) / z**i
        head = ring.add_all([z**j / j for j in range(1, i)])
        found += [Value(-c, constant=partial(logarithm, 1 - z)), Value(-c * head)]
    return found


def assembled(values: list[Value], decay: Number) -> Any:
    """The sum of these values, times e^-decay."""
    terms: dict[Any, list[Any]] = {}
    exponents: list[Number] = []
    for coefficient, exponent, constant in values:
        place = next((i for i, x in enumerate(exponents) if is_nothing(x - exponent)), len(exponents))
        exponents[place : place + 1] = [exponent]
        terms.setdefault(place, []).append(coefficient * constant())
    sums = [(x, sum(row, ZERO)) for x, row in zip(exponents, terms.values(), strict=True)]
    return sum((y * _exp(x - decay) for x, y in sums if not is_nothing(y)), ZERO)


def _exp(x: Number) -> Any:
    if is_nothing(x):
        return ONE
    import sympy

    return simplest(sympy.exp(expression(x)))
