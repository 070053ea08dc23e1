"""A progress bar for a computation that turns out to be long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

PATIENCE = 2.0
"""The seconds after which a bar appears."""


def _bar(stack: ExitStack) -> Any:
    from rich.console import Console
    from rich.errors import LiveError
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    console = Console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    bar = Progress(*columns, console=console, transient=True, redirect_stdout=False, redirect_stderr=False)
    try:
        return stack.enter_context(bar)
    except LiveError:  # an outer computation has the line
        return None


@contextmanager
def progress(what: str, total: float) -> Iterator[Callable[[float], None]]:
    """A function to call with the work done so far. A bar goes to stderr, in a terminal or a notebook.

    >>> with progress("counting", 3) as done:
    ...     done(1)
    """
    began, shown = time.monotonic(), list[Any]()

    def done(work: float) -> None:
        if not shown and time.monotonic() - began >= PATIENCE:
            watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
            bar = _bar(stack) if watched else None
            shown.extend([bar, bar and bar.add_task(what, total=total)])
        if shown and shown[0]:
            shown[0].update(shown[1], completed=work)

    with ExitStack() as stack:
        yield done
