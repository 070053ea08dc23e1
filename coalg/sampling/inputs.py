"""How samplers read their arguments: seeds, real numbers and exact models."""

from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from coalg.exact.errors import InvalidTypeError, InvalidValueError, brief
from coalg.exact.inputs import rational, sequence, whole
from coalg.exact.plain_numbers import Plain

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.signedinteger[Any]]
Seed: TypeAlias = int | np.random.Generator | np.random.SeedSequence | None
T = TypeVar("T")

# Products and quotients of three such numbers stay inside a float's range.
_SMALLEST, _LARGEST = 1e-100, 1e100
_LARGEST_COUNT = 2**53

LARGE = 2**30
"""NumPy's Poisson and binomial samplers accept a candidate by a difference of terms of the size of the mean
or of the trials. Up to this size its rounding is below 10^-5; at 10^15 it is above 1."""


def generator(rng: Seed) -> np.random.Generator:
    """The NumPy generator that `rng` is or seeds; `None` takes fresh entropy from the system."""
    if rng is None or isinstance(rng, np.random.Generator | np.random.SeedSequence):
        return np.random.default_rng(rng)
    return np.random.default_rng(whole(rng, "the seed"))


def real(value: Plain, name: str, least: float | None = None) -> float:
    """A float as it is, or the float nearest to anything that the exact input rule takes.

    >>> real("1/4", "height"), real(0.1 + 0.2, "height")
    (0.25, 0.30000000000000004)
    """
    number = float(value) if isinstance(value, float | np.floating) else rational(value, name)
    if number != 0 and not _is_moderate(number):
        raise InvalidValueError(f"{name} must be 0 or between 1e-100 and 1e100 in size, not {brief(value)}")
    if least is not None and float(number) < least:
        raise InvalidValueError(f"{name} must be at least {least:g}, not {brief(value)}")
    return float(number)


def _is_moderate(number: Any) -> bool:
    try:
        return _SMALLEST <= abs(float(number)) <= _LARGEST
    except OverflowError:
        return False


def positive(value: Plain, name: str) -> float:
    """A real number above zero."""
    number = real(value, name)
    if number <= 0:
        raise InvalidValueError(f"{name} must be above 0, not {brief(value)}")
    return number


def count(value: Plain, name: str, least: int = 0) -> int:
    """A whole number that a float holds exactly."""
    number = whole(value, name, least)
    if number > _LARGEST_COUNT:
        raise InvalidValueError(f"{name} must be at most 2^53 in a simulation, not {brief(number)}")
    return number


def numbers(values: Iterable[Plain], name: str) -> tuple[Plain, ...]:
    """The entries of a list. Text is refused, since "21" would pass for 2 and 1."""
    if isinstance(values, str | bytes):
        raise InvalidTypeError(f"{name} must be a list of numbers, as in [3, 1], not {brief(values)}")
    found = sequence(values, name)
    # Samplers are called in loops, where an iterator would be empty from the second run on.
    if not found and isinstance(values, Iterator):
        raise InvalidValueError(
            f"{name}: the iterator is empty or already used up; if none is meant, pass []"
        )
    return found


def counts(values: Iterable[Plain], name: str, least: int = 1) -> list[int]:
    """The sizes of some tables."""
    return [count(size, f"each size in {name}", least) for size in numbers(values, name)]


def instance(value: object, name: str, *kinds: type[T]) -> T:
    """The value itself, if it is of one of these kinds."""
    if not isinstance(value, kinds):
        wanted = " or ".join(kind.__name__ for kind in kinds)
        if isinstance(getattr(value, "model", None), kinds):
            raise InvalidTypeError(
                f"{name} must be of type {wanted}, not {type(value).__name__}; pass its .model"
            )
        raise InvalidTypeError(f"{name} must be of type {wanted}, not {brief(value)}")
    return value
