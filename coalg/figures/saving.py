"""Turning a picture into a file's bytes. The same picture always gives the same bytes."""

import io
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from coalg.exact.inputs import whole
from coalg.exact.limits import check_events
from coalg.figures.files import Target, checked_target, write_whole
from coalg.sampling.inputs import instance

FORMATS = ("png", "svg", "pdf")
DPI = 200

# Type 42 fonts are what journals ask for; the salt fixes the ids inside an SVG.
_SETTINGS: Any = {"pdf.fonttype": 42, "svg.hashsalt": "coalg", "agg.path.chunksize": 20_000}


def checked_dpi(dpi: int, figure: Figure) -> int:
    """Dots per inch, at which the figure's text can be set and its pixels fit in memory."""
    dots = whole(dpi, "dpi", 20)
    check_events("the pixels of this picture", 2 * dots**2 * int(figure.get_size_inches().prod() + 1))
    return dots


def rendered(figure: Figure, kind: str, description: str, dpi: int) -> bytes:
    """A figure as PNG, SVG or PDF, with the description in its metadata and no date."""
    metadata = {
        "png": {"Description": description},
        "svg": {"Description": description, "Date": None},
        "pdf": {"Subject": description, "CreationDate": None},
    }
    content = io.BytesIO()
    with rc_context(_SETTINGS):
        figure.savefig(content, format=kind, dpi=checked_dpi(dpi, figure), metadata=metadata[kind])
    return content.getvalue()


def save(picture: Figure | Axes, target: Target, *, description: str = "", dpi: int = DPI) -> Path:
    """Write a figure as PNG, SVG or PDF, by the suffix, with `description` in its metadata and no date."""
    instance(picture, "the picture", Figure, Axes)
    figure = picture if isinstance(picture, Figure) else picture.figure.figure
    path = checked_target(target, FORMATS)
    kind, text = path.suffix[1:].lower(), instance(description, "description", str)
    return write_whole(path, rendered(figure, kind, text, dpi))
