"""Ball arithmetic, by FLINT's Arb: each value is a midpoint with a proven radius."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

Ball: TypeAlias = Any

_lock = threading.RLock()


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """Work with this many bits. FLINT has one precision for the whole process, so threads take turns."""
    from flint import ctx

    with _lock, ctx.workprec(bits):
        yield


def ball(top: int, bottom: int = 1) -> Ball:
    from flint import arb

    return arb(top) if bottom == 1 else arb(top) / bottom


def log_ball(top: int, bottom: int) -> Ball:
    """log(top/bottom), to full relative precision near 1 too."""
    return ball(top - bottom, bottom).log1p() if bottom < 2 * top < 4 * bottom else ball(top, bottom).log()


def ball_sign(x: Ball) -> int | None:
    """The sign of every number in a ball, if they share one."""
    return 1 if x > 0 else -1 if x < 0 else 0 if x.is_zero() else None


def rising_precisions(least: int, most: int) -> Iterator[int]:
    """Bits to try in turn, from `least` up to `most` or just past it."""
    bits = least
    yield bits
    while bits < most:
        yield (bits := 3 * bits)
