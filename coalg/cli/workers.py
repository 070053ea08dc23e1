"""Checking laws in processes of their own.

A process loads one file, so no file sees the modules of another. A law that ends its process, in whatever
way, gets the verdict `error`, and the rest are still checked.
"""

import multiprocessing
import os
import signal
import sys
from collections import deque
from collections.abc import Generator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any

from coalg.exact.errors import InvalidValueError
from coalg.laws.discovery import laws_in
from coalg.laws.verdict import Verdict

Row = dict[str, Any]
"""A verdict as plain data, and under "verdict" as itself."""
_LISTING = -1
"""The task that comes before a file's laws 0, 1, 2, ...: to name them."""


def _row(verdict: Verdict) -> Row:
    return {**verdict.to_dict(), "verdict": verdict.portable()}


@dataclass
class _File:
    """A file, or with no path the catalogue, and how far its checking has come."""

    path: Path | None
    names: list[str] = field(default_factory=list)
    waiting: deque[int] = field(default_factory=lambda: deque([_LISTING]))
    """The tasks that no worker has taken."""
    unreported: deque[int] = field(default_factory=lambda: deque([_LISTING]))
    rows: dict[int, Row] = field(default_factory=dict)

    def record(self, task: int, answer: str | list[str] | Row, keyword: str) -> None:
        """Take a worker's answer: why it failed, the names of the laws, or a verdict."""
        if isinstance(answer, list):
            self.names = answer
            self.waiting = deque(i for i, name in enumerate(answer) if keyword.lower() in name.lower())
            self.unreported = self.waiting.copy()
            return
        if isinstance(answer, str):
            if task == _LISTING:
                name = self.path.name if self.path else "the catalogue"
                answer = _row(Verdict(name, "error", reason=f"the file does not load: {answer}"))
            else:
                answer = _row(Verdict(self.names[task], "error", reason=answer))
        self.rows[task] = {"file": self.path and str(self.path), **answer}


def _serve(pipe: Connection, path: Path | None, names: list[str], options: Mapping[str, int]) -> None:
    """A worker's life: answer each task that comes down the pipe."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the command, which ends its workers
    os.dup2(2, 1)  # what a file prints must not get among the verdicts
    sys.stdout = sys.stderr
    load = cache(laws_in)

    def answer(task: int) -> str | list[str] | Row:
        try:
            laws = load(path)
            if task == _LISTING:
                return [law.name for law in laws]
            if names and names != [law.name for law in laws]:
                raise InvalidValueError("the file makes other laws each time that it is run")
            return {**_row(laws[task].check(**options)), "domains": laws[task].domains()}
        except BaseException as error:
            return f"{type(error).__name__}: {error}"

    with suppress(EOFError, ConnectionError):
        while True:
            pipe.send(answer(pipe.recv()))


class _Worker:
    def __init__(self, file: _File, options: Mapping[str, int]) -> None:
        context = multiprocessing.get_context("spawn")
        self.file, self.task = file, _LISTING
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs, file.path, file.names, options))
        self.process.start()
        theirs.close()

    def take_task(self) -> None:
        self.task = self.file.waiting.popleft()
        with suppress(ConnectionError):  # a death shows when the answer is read
            self.pipe.send(self.task)

    def answer(self) -> Any:
        try:
            return self.pipe.recv()
        except (EOFError, ConnectionError):
            self.stop()
            return f"its process ended with the status {self.process.exitcode}"

    def stop(self, patience: float = 5) -> None:
        """Let the process end, and end it if some thread that a file started keeps it alive."""
        self.pipe.close()
        self.process.join(patience)
        self.process.kill()
        self.process.join()


def verdicts(
    paths: Sequence[Path | None], keyword: str, jobs: int, options: Mapping[str, int]
) -> Generator[Row]:
    """The verdict of `check(**options)` on each law with the keyword in its name, in order, once known."""
    # Workers name a law by its place in the file, so all must run through a set in the same order.
    os.environ.setdefault("PYTHONHASHSEED", "0")
    files = deque(_File(path) for path in paths)
    busy: dict[Any, _Worker] = {}
    try:
        while files:
            for file in files:
                while file.waiting and len(busy) < jobs:
                    worker = _Worker(file, options)
                    busy[worker.pipe] = worker
                    worker.take_task()
            for pipe in wait(list(busy)):
                worker = busy[pipe]
                worker.file.record(worker.task, worker.answer(), keyword)
                if worker.file.waiting and not worker.pipe.closed:
                    worker.take_task()
                else:
                    worker.stop()
                    del busy[pipe]
            while files and (not (first := files[0]).unreported or first.unreported[0] in first.rows):
                if first.unreported:
                    yield first.rows.pop(first.unreported.popleft())
                else:
                    files.popleft()
    finally:
        for worker in busy.values():
            worker.stop(patience=0)
