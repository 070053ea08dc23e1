"""How the compiled event loops are called without harm to the process around them."""

import ctypes
import os
import signal
import threading
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])

# Python knows only the handlers that it installed itself. Windows has no such call.
_sigaction = ctypes.CDLL(None).sigaction if os.name == "posix" else lambda *_: 0
_Action = ctypes.c_uint64 * 64
"""Room for any system's `struct sigaction`, which is saved and put back unread."""


def uninterrupted(kernel: F) -> F:
    """Hold Ctrl-C back until the kernel returns, and leave its handler as it was.

    Numba runs Python code to unpack a generator, and crashes the process if that code is interrupted.
    """

    @wraps(kernel, updated=())
    def call(*arguments: Any) -> Any:
        # Only a handler written in Python can interrupt, and it runs in the main thread only.
        usual = signal.getsignal(signal.SIGINT)
        if not callable(usual) or threading.current_thread() is not threading.main_thread():
            return kernel(*arguments)
        held: list[int] = []
        _sigaction(signal.SIGINT, None, action := _Action())
        signal.signal(signal.SIGINT, lambda number, _: held.append(number))
        try:
            return kernel(*arguments)
        finally:
            signal.signal(signal.SIGINT, usual)
            _sigaction(signal.SIGINT, action, None)
            if held:
                signal.raise_signal(signal.SIGINT)

    return cast(F, call)
