"""Why a computation on unknowns shows nothing, and at which of the user's lines."""

import linecache
import sys
from pathlib import Path
from typing import Any, NamedTuple

_PACKAGE = Path(__file__).parents[2]


class Doubt(NamedTuple):
    """A reason, what to try, and the user's line."""

    reason: str
    advice: str = ""
    place: str = ""


SPENT = Doubt("the proof passed its budget", "raise check(budget=), or split the law")


class NotShownError(Exception):
    """An inner run ended in doubt, or a step failed its check."""


def doubt_for(error: BaseException) -> Doubt:
    if isinstance(error, NotShownError):
        return Doubt(
            "a step of the proof failed its check", "state one step of an induction, or bound the sizes"
        )
    return Doubt(f"on symbols it raised {error!r}", place=_line_of(error))


def _line_of(error: BaseException) -> str:
    import traceback

    ours = [f for f in traceback.extract_tb(error.__traceback__) if _PACKAGE not in Path(f.filename).parents]
    return f"{Path(ours[-1].filename).name}, line {ours[-1].lineno}" if ours else users_line()


def users_line() -> str:
    """The innermost line on the stack that is not the library's."""
    frame: Any = sys._getframe()
    while frame and (
        _PACKAGE in Path(name := frame.f_code.co_filename).parents or name.startswith("<frozen")
    ):
        if frame.f_code.co_name == "_cases" and frame.f_locals["self"].outer is None:
            return ""
        frame = frame.f_back
    if frame is None:
        return ""
    text = linecache.getline(name, frame.f_lineno, frame.f_globals).strip()
    return f"{Path(name).name}, line {frame.f_lineno}" + (text and f": {text}")
