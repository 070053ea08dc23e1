"""Diagrams: marks at given places, each of which both Matplotlib and TikZ can draw.

Places are in ems, so that a diagram grows with the font of the document that it is put in. A new kind of
diagram lays out its marks and returns a `Diagram`; a new kind of mark has the two methods of `Mark`.
"""

import math
import re
from dataclasses import dataclass
from typing import Any, Protocol

from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import TextToPath

from coalg.figures.style import INK, labelled_axes
from coalg.notation import tex
from coalg.sampling.inputs import instance

_EM = 12
"""The size of an image's font, in points."""
_MARGIN = 0.4
"""The space round a formula, in ems."""

# Inside a document, LaTeX has made \@nodocument mean \relax. Anywhere else the file supplies a document.
_OPENING = r"""% Compile this file as it is, or \input it in a document with \usepackage{tikz,amssymb}.
\expandafter\ifx\csname @nodocument\endcsname\relax\def\coalgend{}\else\def\coalgend{\end{document}}%
\documentclass[border=2pt]{standalone}\usepackage{tikz,amssymb}\begin{document}\fi
"""


class Mark(Protocol):
    """One part of a diagram."""

    def tikz(self) -> str:
        """The TikZ command that draws it."""

    def draw(self, ax: Axes, font: float) -> None:
        """Draw it on axes whose unit is an em, which is `font` points long."""


def _set(ax: Axes, x: float, y: float, mathematics: str, size: float, **style: Any) -> None:
    # Matplotlib slants blackboard letters unless it is told not to, and LaTeX never does.
    mathematics = re.sub(r"\\mathbb\{\w\}", r"\\mathrm{\g<0>}", mathematics)
    ax.text(
        x,
        y,
        f"${mathematics}$",
        size=size,
        color=INK,
        math_fontfamily="cm",
        usetex=False,
        parse_math=True,
        **style,
    )


@dataclass(frozen=True)
class Node:
    """A formula, in the notation that LaTeX and Matplotlib share, centred at a place."""

    name: str
    """What the TikZ source calls it."""
    x: float
    y: float
    formula: str

    def tikz(self) -> str:
        return rf"\node ({self.name}) at ({self.x:g}, {self.y:g}) {{${self.formula}$}};"

    def draw(self, ax: Axes, font: float) -> None:
        _set(ax, self.x, self.y, self.formula, font, ha="center", va="center")

    def edge(self, across: float, up: float) -> tuple[float, float]:
        """Where a line from the centre in this direction leaves the space round the formula."""
        font = FontProperties(size=_EM, math_fontfamily="cm")
        width, height, _ = TextToPath().get_text_width_height_descent(f"${self.formula}$", font, ismath=True)
        sides = (width, across), (height, up)
        reach = min((size / _EM / 2 + _MARGIN) / abs(step) for size, step in sides if step)
        return self.x + reach * across, self.y + reach * up


@dataclass(frozen=True)
class Arrow:
    """A straight arrow between two earlier nodes, with a formula on each hand as one walks along it."""

    source: Node
    target: Node
    left: str = ""
    right: str = ""
    dashed: bool = False

    def tikz(self) -> str:
        sides = {"left": self.left, "right": self.right}
        labels = "".join(rf"node[auto={side}] {{$\scriptstyle {f}$}} " for side, f in sides.items() if f)
        return rf"\draw[->{', dashed' * self.dashed}] ({self.source.name}) -- {labels}({self.target.name});"

    def draw(self, ax: Axes, font: float) -> None:
        across, up = self.target.x - self.source.x, self.target.y - self.source.y
        across, up = across / math.hypot(across, up), up / math.hypot(across, up)
        (x0, y0), (x1, y1) = self.source.edge(across, up), self.target.edge(-across, -up)
        pen: dict[str, Any] = {"color": INK, "lw": font / 18, "marker": ""}
        ax.plot([x0, x1], [y0, y1], ls=(0, (5, 3)) if self.dashed else "-", **pen)
        back_x, back_y = x1 - 0.35 * across, y1 - 0.35 * up
        barbs = [back_x - up / 5, x1, back_x + up / 5], [back_y + across / 5, y1, back_y - across / 5]
        ax.plot(*barbs, ls="-", **pen)
        for hand, label in (1, self.left), (-1, self.right):
            if label:
                x, y = -hand * up, hand * across
                ha, va = ("right", "center", "left")[round(x) + 1], ("top", "center", "bottom")[round(y) + 1]
                middle = (x0 + x1) / 2 + _MARGIN * x, (y0 + y1) / 2 + _MARGIN * y
                _set(ax, *middle, label, 0.8 * font, ha=ha, va=va)


@dataclass(frozen=True, repr=False)
class Diagram:
    """A drawing that `save` writes as an image or as TikZ source, and `plot_diagram` draws on axes.

    >>> from coalg.figures.diagrams import Arrow, Node
    >>> a, b = Node("a", 1, 1, "A"), Node("b", 5, 1, "B")
    >>> print(Diagram((a, b, Arrow(a, b, "f")), width=6, height=3).tikz())
    \\begin{tikzpicture}[x=1em, y=1em]
      \\node (a) at (1, 1) {$A$};
      \\node (b) at (5, 1) {$B$};
      \\draw[->] (a) -- node[auto=left] {$\\scriptstyle f$} (b);
    \\end{tikzpicture}
    """

    marks: tuple[Mark, ...]
    width: float
    height: float
    """The marks lie between (0, 0) and (width, height)."""

    def __repr__(self) -> str:
        return f"<Diagram of {len(self.marks):,} marks>"

    def tikz(self) -> str:
        """The `tikzpicture` environment, for a document that loads tikz and amssymb."""
        commands = "".join(f"  {mark.tikz()}\n" for mark in self.marks)
        if r"\coalgchar" in commands:
            commands = f"\\makeatletter{tex.UNKNOWN_CHARACTERS}\\makeatother\n{commands}"
        return f"\\begin{{tikzpicture}}[x=1em, y=1em]\n{commands}\\end{{tikzpicture}}"


def tikz_file(diagram: Diagram, description: str) -> bytes:
    """Source that compiles by itself, and that a document can also `\\input`."""
    return f"{tex.comment(description)}{_OPENING}{diagram.tikz()}%\n\\coalgend\n".encode()


def plot_diagram(diagram: Diagram, *, ax: Axes | None = None) -> Axes:
    """Draw a diagram, as large as the axes have room for.

    >>> from matplotlib.figure import Figure
    >>> from coalg.figures import finality_square
    >>> plot_diagram(finality_square(), ax=Figure().add_subplot()).texts[-1].get_text()
    '$f$'
    """
    width, height = instance(diagram, "the diagram", Diagram).width, diagram.height
    ax = labelled_axes(ax, size=(width * _EM / 72, height * _EM / 72))
    ax.set(xlim=(0, width), ylim=(0, height), aspect="equal")
    ax.set_axis_off()
    # A font's size is fixed in points, so the axes must have their final size before the text is set.
    if engine := ax.figure.figure.get_layout_engine():
        engine.execute(ax.figure.figure)
    ax.apply_aspect()
    for mark in diagram.marks:
        mark.draw(ax, 72 * ax.bbox.width / ax.figure.dpi / width)
    return ax
