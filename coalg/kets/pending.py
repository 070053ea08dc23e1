"""A long ket with short ones that are still to be added, so that `sum` does not copy it for each."""

from __future__ import annotations

from collections.abc import Sized
from typing import Any, NamedTuple

from coalg.prover.core.run import Run

_LONG = 100


class Pending(NamedTuple):
    """The sum of what is `before`, a ket or another of these, and a `last` ket."""

    before: Any
    last: Any
    room: int
    """How many more terms may wait. Adding them up then costs no more than reading them did."""

    def kets(self) -> list[Any]:
        found: list[Any] = []
        link = self
        while type(link) is Pending:
            found.append(link.last)
            link = link.before
        return [link, *reversed(found)]


def postponed(ket: Sized, pending: Pending | None, other: Sized) -> Pending | None:
    """ket + other, if that is worth putting off. `pending` is what the first is still the sum of."""
    room = len(ket) - _LONG if pending is None else pending.room
    if Run.live or (room := room - len(other) - 1) < 0:
        return None
    return Pending(pending or ket, other, room)
