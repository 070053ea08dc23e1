"""The marks of a string diagram: wires, boxes, copy dots, discards and the names of wires."""

from dataclasses import dataclass
from itertools import pairwise

from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.patches import Circle, PathPatch, Rectangle
from matplotlib.path import Path
from matplotlib.textpath import TextToPath

from coalg.figures.style import INK, as_typed
from coalg.notation import tex

Place = tuple[float, float]

BOX_HEIGHT = 1.7
_TEXT_SIZE = 0.9
"""Matplotlib's font is wider than TeX's, and is set smaller."""
_PEN = 1 / 16
_DOT = 0.22
_BARS = (0.45, 0), (0.3, 0.18), (0.15, 0.36)


def _at(x: float, y: float) -> str:
    return f"({round(x, 2):g}, {round(y, 2):g})"


def text_width(text: str) -> float:
    """The room that a line of text needs, in an image and in TeX's usual font."""
    fonts = (text, as_typed()["family"], _TEXT_SIZE), (text.encode("ascii", "replace").decode(), ["cmr10"], 1)
    measure = TextToPath().get_text_width_height_descent
    return max(
        measure(t, FontProperties(family=name, size=10), False)[0] * size / 10 for t, name, size in fonts
    )


@dataclass(frozen=True)
class Wire:
    """A smooth line that rises through these places. One that `branches` leaves the first sideways."""

    places: tuple[Place, ...]
    branches: bool = False

    def _curves(self) -> list[tuple[Place, Place, Place]]:
        curves = []
        for i, ((x0, y0), (x1, y1)) in enumerate(pairwise(self.places)):
            middle = (y0 + y1) / 2
            first = (0.4 * x0 + 0.6 * x1, 0.9 * y0 + 0.1 * y1) if self.branches and not i else (x0, middle)
            curves.append((first, (x1, middle), (x1, y1)))
        return curves

    def tikz(self) -> str:
        steps = (
            f" -- {_at(*end)}"
            if abs(a[0] - end[0]) < 0.005
            else f" .. controls {_at(*a)} and {_at(*b)} .. {_at(*end)}"
            for a, b, end in self._curves()
        )
        return rf"\draw {_at(*self.places[0])}{''.join(steps)};"

    def draw(self, ax: Axes, font: float) -> None:
        points = [point for curve in self._curves() for point in curve]
        path = Path([self.places[0], *points], [Path.MOVETO] + [Path.CURVE4] * len(points))
        ax.add_patch(PathPatch(path, fill=False, ec=INK, lw=_PEN * font, snap=False))


@dataclass(frozen=True)
class Words:
    """Text, shown as it was typed and centred at a place."""

    x: float
    y: float
    text: str

    def tikz(self) -> str:
        return rf"\node at {_at(self.x, self.y)} {{\strut {tex.escaped(self.text)}}};"

    def draw(self, ax: Axes, font: float) -> None:
        size = _TEXT_SIZE * font
        ax.text(
            self.x, self.y - 0.3, self.text, size=size, color=INK, ha="center", va="baseline", **as_typed()
        )


@dataclass(frozen=True)
class Box(Words):
    """Text in a frame."""

    width: float

    def tikz(self) -> str:
        frame = f"draw, inner sep=0.2em, minimum width={self.width:.2f}em, minimum height={BOX_HEIGHT}em"
        return super().tikz().replace(r"\node", rf"\node[{frame}]", 1)

    def draw(self, ax: Axes, font: float) -> None:
        corner = self.x - self.width / 2, self.y - BOX_HEIGHT / 2
        ax.add_patch(
            Rectangle(corner, self.width, BOX_HEIGHT, fill=False, ec=INK, lw=_PEN * font, snap=False)
        )
        super().draw(ax, font)


@dataclass(frozen=True)
class Copy:
    """The dot where a wire is copied."""

    x: float
    y: float

    def tikz(self) -> str:
        return rf"\fill {_at(self.x, self.y)} circle[radius={_DOT}];"

    def draw(self, ax: Axes, font: float) -> None:
        ax.add_patch(Circle((self.x, self.y), _DOT, fc=INK, lw=0))


@dataclass(frozen=True)
class Discard:
    """The earth sign that ends a wire."""

    x: float
    y: float

    def tikz(self) -> str:
        bars = (
            f"{_at(self.x - half, self.y + up)} -- {_at(self.x + half, self.y + up)}" for half, up in _BARS
        )
        return rf"\draw {' '.join(bars)};"

    def draw(self, ax: Axes, font: float) -> None:
        for half, up in _BARS:
            ax.plot(
                [self.x - half, self.x + half], [self.y + up] * 2, "-", color=INK, lw=_PEN * font, snap=False
            )
