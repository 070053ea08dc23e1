"""Measuring CPU time and peak memory."""

import gc
import time
import tracemalloc
from collections.abc import Callable
from typing import Any


def cpu_time(run: Callable[[], Any], patience: float = 0.5) -> tuple[float, Any]:
    """The least CPU seconds of one call, over as many rounds as fit in `patience` seconds; and a result."""
    best, calls, spent, rounds = float("inf"), 1, 0.0, 0
    # Otherwise each collection below would walk every module that is loaded.
    gc.freeze()
    while spent < patience or (rounds < 2 and spent < 3):
        gc.collect()
        start = time.process_time()
        for _ in range(calls):
            result = run()
        took = time.process_time() - start
        best, spent, rounds = min(best, took / calls), spent + max(took, 0.03), rounds + 1
        calls *= 10 if took < 0.002 else 1
    gc.unfreeze()
    return best, result


def peak_bytes(run: Callable[[], Any]) -> tuple[int, int]:
    """The peak of Python's allocations during a call, and the size of what it returns. FLINT's are unseen."""
    gc.collect()
    tracemalloc.start()
    result = run()
    kept, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    del result
    return peak, kept


def shown(seconds: float) -> str:
    """Milliseconds, to three digits."""
    ms = seconds * 1000
    return f"{ms:,.0f}" if ms >= 100 else f"{ms:.3g}"


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(title: str, *cells: str) -> None:
    print(f"\n## {title}\n")
    row(*cells)
    row(*["---"] * len(cells))
