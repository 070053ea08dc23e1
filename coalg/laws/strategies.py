"""Domains as Hypothesis strategies."""

from typing import Any

from hypothesis import reject
from hypothesis import strategies as st

from coalg.exact.rational import Rational
from coalg.laws.origins import Builder, EmptyDomainError, Kind, Path, Point, Supply
from coalg.streams.sources import Source


class _Drawn(Point):
    """Hypothesis takes the decisions. A stream's entries are read later, so it draws a seed for them."""

    def __init__(self, draw: st.DrawFn) -> None:
        super().__init__(0)
        self.draw: st.DrawFn | None = draw

    def _answer(self, path: Path, kind: Kind, count: int) -> Any:
        if self.draw is None:
            return super()._answer(path, kind, count)
        if kind == "positive":
            return Rational(self.draw(st.integers(1, 1000)), self.draw(st.integers(1, 1000)))
        return self.draw(st.integers(0, count - 1) if count else st.integers(1, 30))

    def add_stream(self, source: Source, path: Path, build: Builder) -> None:
        if self.draw is not None:
            self.seed = self.draw(st.integers(0, 2**32))


@st.composite
def strategy_of(draw: st.DrawFn, build: Builder) -> Any:
    origin = _Drawn(draw)
    try:
        return build(Supply(origin, ()))
    except EmptyDomainError:
        reject()
    finally:
        origin.draw = None
