"""Solving for a restaurant's parameters in floats, and making an exact restaurant of the result."""

import math
from collections.abc import Callable
from fractions import Fraction

from scipy.optimize import brentq

from coalg.exact.errors import InvalidValueError
from coalg.exact.inputs import rational
from coalg.exact.plain_numbers import Plain
from coalg.exact.rational import Rational

NEARLY_ONE = 1 - 2**-40
_DIGITS = 10
_FARTHEST = 200


def root_between(f: Callable[[float], float], low: float, high: float) -> float:
    """Where f changes sign, to the last place of a float."""
    return float(brentq(f, low, high, xtol=1e-300, maxiter=500))


def positive_root(f: Callable[[float], float], guess: float = 1.0) -> float:
    """The x > 0 at which f falls through 0."""
    near = math.log(guess)
    step = 0.5 if (rises := f(guess) > 0) else -0.5
    while (f(math.exp(near + step)) > 0) == rises:
        near, step = near + step, 2 * step
        if abs(near) > _FARTHEST:
            raise InvalidValueError("the theta that this needs is too large, or too near its bound")
    # On a log scale first, since the bracket may span many powers of ten.
    ends = sorted([near, near + step])
    return math.exp(brentq(lambda u: f(math.exp(u)), *ends, xtol=1e-15, maxiter=500))


def rounded(x: Fraction, *bounds: Fraction | int) -> Rational:
    """A decimal with ten digits of x, and of its distance from each bound."""
    distances = [abs(x - bound) for bound in (0, *bounds) if x != bound]
    places = _DIGITS - 1 - math.floor(math.log10(min(distances, default=1)))
    return Rational(round(Fraction(x), places))


def theta_from(gap: float, alpha: Rational) -> Rational:
    """The theta for which theta + alpha is `gap`, as a decimal."""
    return rounded(Fraction(gap) - Fraction(alpha), -Fraction(alpha))


def fixed_alpha(alpha: Plain) -> Rational:
    """An alpha that the user holds fixed."""
    if not 0 <= (value := rational(alpha, "alpha")) < 1 or float(value) == 1:
        raise InvalidValueError(f"alpha must be from 0 to below 1 here, not {value!r}")
    return value
