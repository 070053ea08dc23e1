"""Domains as Hypothesis strategies."""

from collections.abc import Callable
from typing import Any

from hypothesis import reject
from hypothesis import strategies as st

from coalg.exact.rational import Rational
from coalg.laws.origins import EmptyDomainError, Origin, Path
from coalg.laws.points import Kind, Point

_REACH = 8
"""How far a size with no upper bound may pass its lower one. Many tables grow exponentially with it."""


class _Drawn(Point):
    """Hypothesis takes the decisions. A stream's entries are read later, so it draws a seed for them."""

    def __init__(self, draw: st.DrawFn) -> None:
        super().__init__(0)
        self.draw = draw

    def answer(self, path: Path, kind: Kind, count: int, *, is_entry: bool) -> Any:
        if is_entry:
            return super().answer(path, kind, count, is_entry=is_entry)
        if kind == "positive":
            return Rational(self.draw(st.integers(1, 1000)), self.draw(st.integers(1, 1000)))
        return self.draw(st.integers(0, count - 1 if count else _REACH))


@st.composite
def strategy_of(draw: st.DrawFn, build: Callable[[Origin], Any]) -> Any:
    origin = _Drawn(draw)
    try:
        element = build(origin)
    except EmptyDomainError:
        reject()
    if origin.has_streams:
        origin.seed = draw(st.integers(0, 2**32))
    return element
