"""Turning a picture into a file's bytes. The same picture always gives the same bytes."""

import io
import os
import re
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from coalg.exact.errors import InvalidValueError
from coalg.exact.inputs import whole
from coalg.exact.limits import check_events
from coalg.figures.diagrams import Diagram, plot_diagram, tikz_file
from coalg.figures.files import Target, checked_target, write_whole
from coalg.figures.style import elastic_figure
from coalg.notation.tex import visible
from coalg.sampling.inputs import instance

FORMATS = ("png", "svg", "pdf", "pgf")
DPI = 200

# Type 42 fonts are what journals ask for; the salt fixes the ids inside an SVG.
SETTINGS: Any = {"pdf.fonttype": 42, "svg.hashsalt": "coalg", "agg.path.chunksize": 20_000}


def checked_dpi(dpi: int, figure: Figure) -> int:
    """Dots per inch, at which the figure's text can be set and its pixels fit in memory."""
    dots = whole(dpi, "dpi", 20)
    check_events("the pixels of this picture", 2 * dots**2 * int(figure.get_size_inches().prod() + 1))
    return dots


def _figure(picture: Figure | Axes | Diagram) -> Figure:
    if isinstance(picture, Diagram):
        picture = plot_diagram(picture, ax=elastic_figure().add_subplot())
    return picture if isinstance(picture, Figure) else picture.figure.figure


def rendered(picture: Figure | Axes | Diagram, kind: str, description: str, dpi: int) -> bytes:
    """A picture as PNG, SVG or PDF, with the description in its metadata and no date."""
    figure, description = _figure(picture), visible(description)
    metadata = {
        "png": {"Description": description},
        "svg": {"Description": description, "Date": None},
        "pdf": {"Subject": description, "CreationDate": None},
    }
    content = io.BytesIO()
    with rc_context(SETTINGS):
        figure.savefig(content, format=kind, dpi=checked_dpi(dpi, figure), metadata=metadata[kind])
    if kind != "svg":
        return content.getvalue()
    # Matplotlib copies all text into an SVG, and the user may have added some that XML forbids.
    return re.sub(r"[^\t\r]+", lambda found: visible(found[0]), content.getvalue().decode()).encode()


def checked_picture_target(target: Target, *, diagram: bool) -> Path:
    """The path, once it is known to name a file that a diagram, or else a figure, can be written to."""
    instance(target, "the file's name", str, os.PathLike)
    if not diagram and Path(target).suffix.lower() == ".tex":
        raise InvalidValueError(
            "only a diagram has TikZ source; end the name in .pgf for a file that LaTeX reads"
        )
    return checked_target(target, (*FORMATS, "tex") if diagram else FORMATS)


def save(picture: Figure | Axes | Diagram, target: Target, *, description: str = "", dpi: int = DPI) -> Path:
    """Write a picture as PNG, SVG, PDF or PGF, by the suffix, or a diagram as TikZ source with `.tex`.

    The file holds `description` in its metadata, and no date. A PGF file's crowded parts are PNG files
    beside it, which its first lines name.

    >>> from tempfile import TemporaryDirectory
    >>> from coalg.figures import finality_square
    >>> with TemporaryDirectory() as folder:
    ...     save(finality_square(), f"{folder}/square.tex").name
    'square.tex'
    """
    instance(picture, "the picture", Figure, Axes, Diagram)
    path = checked_picture_target(target, diagram=isinstance(picture, Diagram))
    kind, text = path.suffix[1:].lower(), instance(description, "description", str)
    if isinstance(picture, Diagram) and kind == "tex":
        return write_whole(path, tikz_file(picture, text))
    figure = _figure(picture)
    if kind != "pgf":
        return write_whole(path, rendered(figure, kind, text, dpi))
    from coalg.figures.pgf import pgf  # it loads two backends that no other format needs

    with rc_context(SETTINGS):
        source, images = pgf(figure, text, checked_dpi(dpi, figure))
    for name, image in images.items():
        write_whole(path.with_name(name), image)
    return write_whole(path, source)
