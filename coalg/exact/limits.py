"""Limits on the size of an answer, checked against an estimate before the work starts.

FLINT aborts the process when memory runs out, so catching an error afterwards is not an option.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from numbers import Real
from typing import NamedTuple

from coalg.exact.errors import InvalidValueError, TooLargeError, brief


class Limits(NamedTuple):
    """The most that one answer may hold."""

    outcomes: int = 2_000_000
    """Entries of one table, terms of one polynomial, or steps along one stream."""
    bytes: int = 256 * 2**20
    """Bytes of digits in one table. One number may take a sixteenth of this."""
    events: int = 100_000_000
    """Random events or draws in one sample, path or scene."""


_DEFAULTS = Limits()
_limits = ContextVar("limits", default=_DEFAULTS)
current_limits = _limits.get


@contextmanager
def limits(
    *, outcomes: float | None = None, bytes: float | None = None, events: float | None = None
) -> Iterator[Limits]:
    """Move the limits inside a `with` block. One that is not named keeps its value.

    >>> with limits(outcomes=10**7) as now:
    ...     now.outcomes
    10000000
    """
    moved: dict[str, int] = {}
    for name, value in zip(Limits._fields, (outcomes, bytes, events), strict=True):
        if value is not None:
            number = isinstance(value, Real) and not isinstance(value, bool)
            if not number or not 1 <= value < 2**1000:
                raise InvalidValueError(f"the limit on {name} must be a number from 1 up, not {brief(value)}")
            moved[name] = int(value)
    token = _limits.set(current_limits()._replace(**moved))
    try:
        yield current_limits()
    finally:
        _limits.reset(token)


@contextmanager
def naming_door(door: str = ".approximate() answers in decimals") -> Iterator[None]:
    """Add to a refusal inside this block what can still answer.

    >>> with naming_door("try a sample"):
    ...     check_size("this table", 10**9)
    Traceback (most recent call last):
    coalg.exact.errors.TooLargeError: this table would need 1,000,000,000 entries, ...; try a sample
    """
    try:
        yield
    except TooLargeError as error:
        if door not in error.args[0]:
            error.args = (f"{error.args[0]}; {door}",)
        raise


def _refusal(what: str, need: str, limit: str) -> TooLargeError:
    allowed = getattr(current_limits(), limit)
    return TooLargeError(
        f"{what} would need {need}, past the limit of {allowed:,}; "
        f"ask for less, or raise it with coalg.limits({limit}=...)"
    )


def _amount(count: float) -> str:
    return f"{int(count):,}" if count < 10**15 else "more than 10^15"


def check_size(what: str, outcomes: float = 1, bits: float = 0) -> None:
    """Refuse to build `outcomes` entries of `bits` bits each if that passes a limit.

    >>> check_size("this table", 10**7)
    Traceback (most recent call last):
    coalg.exact.errors.TooLargeError: this table would need 10,000,000 entries, ...
    """
    if outcomes > current_limits().outcomes:
        raise _refusal(what, f"{_amount(outcomes)} entries", "outcomes")
    if bits:
        # Computing with one long number takes many times its length in scratch space.
        check_digits(what, max(outcomes, 16) * min(bits, 10**30))


def fits(outcomes: float, bits: float = 0) -> bool:
    """Whether `check_size` would pass."""
    now = current_limits()
    return outcomes <= now.outcomes and max(outcomes, 16) * min(bits, 10**30) <= 8 * now.bytes


def check_digits(what: str, bits: float) -> None:
    """Refuse to hold this many bits of digits in all if that passes the limit."""
    if bits > 8 * current_limits().bytes:
        raise _refusal(what, f"{_amount(bits / 8)} bytes", "bytes")


def check_events(what: str, events: float) -> None:
    """Refuse a simulation of this many random events if that passes the limit."""
    if events > current_limits().events:
        raise _refusal(what, f"{_amount(events)} events", "events")
