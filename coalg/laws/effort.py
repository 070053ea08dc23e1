"""A limit on the work of one test, counted in calls so that it is the same on every machine."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_BLOCK = 5000


class Exhausted(BaseException):
    """The test is given up. Like an interrupt, it passes through the body's own `except Exception`."""


def _is_importing(frame: Any) -> bool:
    while frame and "importlib._bootstrap" not in frame.f_code.co_filename:
        frame = frame.f_back
    return frame is not None


@contextmanager
def at_most(calls: int) -> Iterator[list[int]]:
    """Raise `Exhausted` after this many calls and returns, not counting imports. It gives their count."""
    spent, left = [0], _BLOCK

    def count(frame: Any, *_: Any) -> None:
        nonlocal left
        left -= 1
        if not left:
            left = _BLOCK
            spent[0] += 0 if _is_importing(frame) else _BLOCK
            if spent[0] > calls:
                raise Exhausted

    if sys.getprofile() is not None:  # Python has room for one, and a profiler is in it
        yield spent
        spent[0] = calls // 4
        return
    sys.setprofile(count)
    try:
        yield spent
    finally:
        sys.setprofile(None)


@contextmanager
def stopwatch() -> Iterator[list[float]]:
    """It gives the processor time that this thread spends in the block."""
    seconds, start = [0.0], time.thread_time()
    yield seconds
    seconds[0] = time.thread_time() - start


def is_uncounted(seconds: float, calls: int) -> bool:
    """Whether much of a test's work lay inside single calls, such as `list(permutations(...))`.

    Nothing can count or interrupt that, so it is the one reason by the clock not to try larger sizes.
    """
    return seconds > 0.15 + calls * 1e-5
