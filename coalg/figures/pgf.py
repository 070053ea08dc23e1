"""Figures as PGF, which LaTeX reads with `\\input` and sets in the document's own font.

This module is a Matplotlib backend. Matplotlib's PGF renderer draws the shapes. Its handling of text is
replaced, because it needs TeX to be installed, and passes a label such as `a&b` on as LaTeX.
"""

import hashlib
import io
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import FigureCanvasBase, RendererBase
from matplotlib.backends.backend_mixed import MixedModeRenderer
from matplotlib.backends.backend_pgf import RendererPgf
from matplotlib.collections import Collection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from PIL import Image

from coalg.notation import tex

_MOST_WORDS = 1_800_000
"""TeX holds a whole page in a memory of 5 million words, of which a figure may take this many."""
# What pdflatex's log shows them to take: a point; a point of the path being built; and a shape or marker.
_POINT, _BUILDING, _SHAPE = 20, 60, 900

_OPENING = r"""% Load \usepackage{pgf} in the preamble, and \input this file.
\begingroup\makeatletter
\def\mathdefault#1{#1}%
\def\coalgfolder{}%
\ifdefined\CurrentFilePath\ifx\CurrentFilePath\@empty\else\edef\coalgfolder{\CurrentFilePath/}\fi\fi
"""


class _Renderer(RendererPgf):
    def __init__(self, figure: Figure, source: io.StringIO, images: dict[str, bytes]) -> None:
        super().__init__(figure, source)  # type: ignore[no-untyped-call]
        self._images = images

    # Measure in Matplotlib's font. It is wider than the usual fonts of a paper, so their text has room.
    get_text_width_height_descent = RendererBase.get_text_width_height_descent

    def draw_text(
        self,
        gc: Any,
        x: float,
        y: float,
        s: str,
        prop: Any,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        if ismath == "TeX":
            source = s
        elif ismath:
            pieces = re.split(r"(?<!\\)\$", s)
            source = "".join(
                f"${tex.formula(piece)}$" if i % 2 else tex.escaped(piece.replace(r"\$", "$"))
                for i, piece in enumerate(pieces)
            )
        else:
            source = tex.escaped(s)
        # The document's font has other widths, so hold the text by the side on which it is aligned.
        upright = mtext is not None and (angle == 0 or mtext.get_rotation_mode() == "anchor")
        side = mtext.get_horizontalalignment()[0] if upright else "c"
        if mtext is not None and not upright and angle == 90:
            side = {"top": "r", "bottom": "l"}.get(mtext.get_verticalalignment(), "c")
        along = self.get_text_width_height_descent(s, prop, ismath)[0] * "lcr".index(side) / 2
        x, y = x + along * math.cos(math.radians(angle)), y + along * math.sin(math.radians(angle))
        font = r"\fontfamily{\familydefault}\selectfont" * (prop.get_family()[0] == "sans-serif")
        super().draw_text(gc, x, y, rf"{font}\makebox[0pt][{side}]{{{source}}}", prop, angle)  # type: ignore[no-untyped-call]

    def option_scale_image(self) -> bool:
        return False

    def draw_image(self, gc: Any, x: float, y: float, im: Any, transform: Any = None) -> None:
        height, width = im.shape[:2]
        if not height or not width:
            return
        content = io.BytesIO()
        Image.fromarray(im[::-1]).save(content, "PNG")
        # Named for its content, it replaces no other file, and an older figure keeps its own images.
        name = f"coalg-{hashlib.sha256(content.getvalue()).hexdigest()[:16]}.png"
        self._images[name] = content.getvalue()
        left, bottom, across, up = (f"{length / self.dpi:f}in" for length in (x, y, width, height))
        self.fh.write(
            rf"\pgftext[x={left},y={bottom},left,bottom]"
            rf"{{\includegraphics[width={across},height={up}]{{\coalgfolder {name}}}}}%" + "\n"
        )


class FigureCanvas(FigureCanvasBase):
    """What `Figure.savefig` looks for in a backend's module."""

    def print_pgf(
        self,
        file: io.BytesIO,
        *,
        images: dict[str, bytes] | None = None,
        bbox_inches_restore: object = None,
        **_: object,
    ) -> None:
        """Write the figure to the file, and put the images that it refers to in `images`."""
        figure, source = self.figure, io.StringIO()
        width, height = figure.get_size_inches()
        source.write(_OPENING + tex.UNKNOWN_CHARACTERS + "\\begin{pgfpicture}%\n")
        source.write(rf"\pgfpathrectangle{{\pgfpointorigin}}{{\pgfqpoint{{{width:f}in}}{{{height:f}in}}}}")
        source.write("\\pgfusepath{use as bounding box, clip}%\n")
        vectors = _Renderer(figure, source, {} if images is None else images)
        mixed: Any = MixedModeRenderer
        figure.draw(
            mixed(figure, width, height, figure.dpi, vectors, bbox_inches_restore=bbox_inches_restore)
        )
        file.write((source.getvalue() + "\\end{pgfpicture}%\n\\endgroup\n").encode())


def _words(artist: Artist) -> int:
    """About how much of TeX's memory an artist takes."""
    if artist.get_rasterized() or not artist.get_visible():
        return 0
    if isinstance(artist, Line2D):
        lengths = [int(np.size(artist.get_xdata()))]
        shapes = 1 if artist.get_marker() in ("None", "none", "", " ") else lengths[0]
    elif isinstance(artist, Collection):
        lengths = [len(path) for path in artist.get_paths()]
        shapes = max(len(lengths), len(np.asarray(artist.get_offsets())))
    else:
        return 0
    return _POINT * sum(lengths) + _BUILDING * max(lengths, default=0) + _SHAPE * shapes


@contextmanager
def _within_memory(figure: Figure) -> Iterator[None]:
    """For a while, have the heaviest artists drawn as images, until TeX has room for the rest."""
    artists = sorted(figure.findobj(_words), key=_words)  # type: ignore[arg-type]
    heavy = artists[np.searchsorted(np.cumsum([_words(artist) for artist in artists]), _MOST_WORDS) :]
    for artist in heavy:
        artist.set_rasterized(True)
    try:
        yield
    finally:
        for artist in heavy:
            artist.set_rasterized(False)


def pgf(figure: Figure, description: str, dpi: int) -> tuple[bytes, dict[str, bytes]]:
    """A figure's PGF source, and by name the PNG files that must stand beside it."""
    content = io.BytesIO()
    images: dict[str, bytes] = {}
    with _within_memory(figure):
        figure.savefig(content, format="pgf", backend=f"module://{__name__}", dpi=dpi, images=images)
    needs = "".join(f"% Keep beside this file: {name}\n" for name in images)
    return (tex.comment(description) + needs).encode() + content.getvalue(), images


def images_beside(path: Path) -> list[Path]:
    """The images that a PGF file written by `save` refers to."""
    names = re.findall(r"^% Keep beside this file: (\S+)$", path.read_text("utf-8"), re.MULTILINE)
    return [path.with_name(name) for name in names]
