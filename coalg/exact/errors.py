"""The errors that coalg raises. Each is a `CoalgError` and the matching built-in."""

import reprlib
from collections.abc import Callable
from contextvars import ContextVar

listener: ContextVar[Callable[[str], None] | None] = ContextVar("listener", default=None)
"""Who hears of each error. A proof does, because catching one is a way to branch."""


class CoalgError(Exception):
    """The base of every error that coalg raises on purpose.

    >>> issubclass(InvalidValueError, CoalgError), issubclass(InvalidValueError, ValueError)
    (True, True)
    """

    def __init__(self, message: str) -> None:
        super().__init__(message)
        if (hear := listener.get()) and not isinstance(self, EndOfStreamError):
            hear(message)


class InvalidValueError(CoalgError, ValueError):
    """A value is outside the range where the operation is defined.

    >>> import coalg
    >>> coalg.bernoulli(2)
    Traceback (most recent call last):
    coalg.exact.errors.InvalidValueError: a probability must be from 0 to 1, not 2
    """


class InvalidTypeError(CoalgError, TypeError):
    """A value is of a kind that the operation does not take.

    >>> import coalg
    >>> coalg.exact(None)
    Traceback (most recent call last):
    coalg.exact.errors.InvalidTypeError: the value must be a number, not None
    """


class ZeroDivisorError(CoalgError, ZeroDivisionError):
    """A denominator is zero, or a condition has probability zero.

    >>> import coalg
    >>> coalg.exact(1) / 0
    Traceback (most recent call last):
    coalg.exact.errors.ZeroDivisorError: division by zero
    """


class EndOfStreamError(CoalgError, IndexError):
    """A possibly finite stream was read past its end.

    >>> import coalg
    >>> coalg.Colist.of("ab")[2]
    Traceback (most recent call last):
    coalg.exact.errors.EndOfStreamError: ...
    """


class TooLargeError(CoalgError, OverflowError):
    """The answer would pass a limit; `coalg.limits` moves the limits.

    >>> import coalg
    >>> len(coalg.uniform(range(10**9)))
    Traceback (most recent call last):
    coalg.exact.errors.TooLargeError: the table of this law would need 1,000,000,000 entries, ...
    """


class UndecidedError(CoalgError, ArithmeticError):
    """A question about a symbol or an infinite object cannot be settled.

    >>> import coalg
    >>> coalg.symbols("r") < 1
    Traceback (most recent call last):
    coalg.exact.errors.UndecidedError: symbols have no order: ...
    """


class _Brief(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxstring = self.maxother = 90

    def repr_int(self, x: int, level: int) -> str:
        # The built-in repr raises on very long integers.
        if x.bit_length() > 200:
            return f"about {'-' * (x < 0)}10^{int(x.bit_length() * 0.30103)}"
        return repr(x)


_BRIEF = _Brief()


def brief(value: object) -> str:
    """A value's repr, cut to fit in one line of a message.

    >>> brief(list(range(100)))
    '[0, 1, 2, 3, 4, 5, ...]'
    """
    return " ".join(_BRIEF.repr(value).splitlines())
