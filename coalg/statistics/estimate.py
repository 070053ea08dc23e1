"""A predicted quantity: its mean, and an interval that holds it."""

from dataclasses import dataclass

from coalg.exact.errors import InvalidValueError, brief
from coalg.exact.inputs import rational
from coalg.exact.plain_numbers import Plain
from coalg.exact.rational import Rational
from coalg.exact.real import Real

_LEAST_TAIL = Rational(1, 2 * 10**6)


@dataclass(frozen=True, repr=False)
class Estimate:
    """A quantity's `mean`, and the quantiles `low` and `high` that hold it with at least the chance `level`.

    `float` and `format` give the mean.

    >>> from coalg.statistics import rarefy
    >>> species = rarefy([2, 1], 2)
    >>> species, f"{species:.2f}", species.high
    (1.66667 (95%: 1 to 2), '1.67', 2)
    """

    mean: Real
    low: float
    high: float
    level: Rational

    def __float__(self) -> float:
        return float(self.mean)

    def __format__(self, spec: str) -> str:
        return format(self.mean, spec) if spec else repr(self)

    def __repr__(self) -> str:
        low, high = (f"{x:.6g}" if isinstance(x, float) else x for x in (self.low, self.high))
        return f"{self.mean.to_digits(6)} ({float(100 * self.level):g}%: {low} to {high})"


def tail_of(level: Plain) -> Rational:
    """The chance that an interval of this level leaves out on each side."""
    tail: Rational = (1 - rational(level, "the level")) / 2
    if not _LEAST_TAIL <= tail < Rational(1, 2):
        raise InvalidValueError(
            f"the level must be above 0 and at most 0.999999, such as 0.95 or '95%', not {brief(level)}"
        )
    return tail
