"""A user's marginal likelihood, read once for each possible cluster."""

import math
import sys
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from coalg.exact.errors import InvalidValueError, brief
from coalg.exact.inputs import positive, rational
from coalg.exact.limits import check_digits
from coalg.exact.plain_numbers import is_float
from coalg.exact.rational import Rational
from coalg.exact.real import Real
from coalg.exact.symbolic import Number, Symbolic
from coalg.sampling.inputs import Floats
from coalg.shortcuts.progress import progress

_NAME = "the evidence of a cluster"
ULP = 2.0**-52


def log_of(x: Number | Real) -> tuple[float, float]:
    """The logarithm of a number from 0 up as a float, and a bound on its error."""
    if isinstance(x, Symbolic):
        x = x.approximate(20) if x.is_constant else rational(x, "a decimal")
    if isinstance(x, Real):
        if x.sign() is None:
            raise InvalidValueError(f"{_NAME} cannot be told from 0: {x}")
        return _middle(x.log()) if x else (-math.inf, 0)
    if x == 0:
        return -math.inf, 0
    top, bottom = math.log(x.numerator), math.log(x.denominator)
    return top - bottom, 4 * ULP * (top + bottom)


def _middle(x: Real) -> tuple[float, float]:
    ball = x.ball(128)
    return float(ball.mid()), float(ball.rad()) + ULP * abs(float(ball.mid()))


def _read_log(value: Any) -> tuple[float, float]:
    if isinstance(value, Real) and value.is_finite:
        return _middle(value)
    x = float(value if is_float(value) else rational(value, "the log evidence of a cluster"))
    if not -1e300 < x < 1e300 and x != -math.inf:
        raise InvalidValueError(f"the log evidence of a cluster must be finite or -inf, not {x}")
    return x, ULP * abs(x) if x > -math.inf else 0


def _read_decimal(value: Any) -> tuple[float, float]:
    if not value >= 0 or value == math.inf:
        raise InvalidValueError(
            f"{_NAME} must be a finite number from 0 up, not {value}; if it is a logarithm, pass log=True"
        )
    if isinstance(value, Real):
        return log_of(value)
    if not sys.float_info.min <= (x := float(value)) < math.inf:
        raise InvalidValueError(
            f"{_NAME} is {value}, at or past the end of a float's range. Return its logarithm and pass "
            "log=True; or, if the cluster is impossible, return the whole number 0"
        )
    return math.log(x), ULP * (1 + abs(math.log(x)))


def _clusters(points: Sequence[Any]) -> list[tuple[Any, ...]]:
    found: list[tuple[Any, ...]] = [()]
    for point in points:
        found += [(*cluster, point) for cluster in found]
    return found


class Evidence:
    """The evidence of each set of points, as a bit mask, is values[kinds[set]]. A kind has one size of set.

    A value is an exact number, or a logarithm with a bound on its error.
    """

    def __init__(self, data: Sequence[Any], evidence: Callable[[Any], Any], *, log: bool) -> None:
        lows, highs = _clusters(data[:10]), _clusters(data[10:])
        self.values: list[Any] = [Rational(0)]
        self.is_exact, kinds, bits = True, [0], 0
        seen: dict[tuple[int, int, int], int] = {}
        with progress("reading the evidence", len(highs)) as done:
            for i, high in enumerate(highs):
                for low in lows[i == 0 :]:
                    value, kind = self._read(evidence, low + high, log), len(self.values)
                    if type(value) is Rational:
                        kind = seen.setdefault((len(low) + len(high), *value.as_integer_ratio()), kind)
                        if kind == len(self.values):
                            bits += value.numerator.bit_length() + value.denominator.bit_length()
                    if kind == len(self.values):
                        self.values.append(value)
                    kinds.append(kind)
                check_digits("the evidence of the clusters", bits)
                done(i + 1)
        self.kinds = np.array(kinds)

    def _read(self, evidence: Callable[[Any], Any], cluster: tuple[Any, ...], log: bool) -> Any:
        try:
            value = evidence(cluster)
            if getattr(value, "ndim", None) == 0:
                value = value[()]
            if not log and (type(value) is Rational or not is_float(value)):
                return positive(value, _NAME, strictly=False)
            self.is_exact = False
            return _read_log(value) if log else _read_decimal(value)
        except Exception as error:
            error.add_note(f"at the cluster {brief(cluster)}")
            raise

    @cached_property
    def logs(self) -> tuple[Floats, Floats]:
        """Each set's logarithm, and a bound on the error of that."""
        pairs = np.array([x if type(x) is tuple else log_of(x) for x in self.values], float)
        return pairs[self.kinds, 0], pairs[self.kinds, 1]
