"""Writing pictures: the same picture gives the same bytes, and a file is written whole or not at all."""

import io
import os
import secrets
from collections.abc import Collection
from pathlib import Path
from typing import Any, TypeAlias

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from coalg.exact.errors import InvalidValueError
from coalg.exact.inputs import whole
from coalg.exact.limits import check_events
from coalg.sampling.inputs import instance

Target: TypeAlias = str | os.PathLike[str]

FORMATS = ("png", "svg", "pdf")
DPI = 200

# Type 42 fonts are what journals ask for; the salt fixes the ids inside an SVG.
_SETTINGS: Any = {"pdf.fonttype": 42, "svg.hashsalt": "coalg", "agg.path.chunksize": 20_000}


def checked_target(target: Target, formats: Collection[str]) -> Path:
    """The path, once it is known to name a file of one of these formats in a folder that exists."""
    instance(target, "the file's name", str, os.PathLike)
    path = Path(os.path.expanduser(target))
    if path.suffix[1:].lower() not in formats or "\0" in str(path):
        suffixes = " or ".join(f".{suffix}" for suffix in formats)
        raise InvalidValueError(f"the file's name must end in {suffixes}, but it is {str(path)!r}")
    if path.is_dir():
        raise InvalidValueError(f"{str(path)!r} is a folder; name a file")
    if not path.parent.is_dir():
        raise InvalidValueError(f"there is no folder {str(path.parent)!r} to write in")
    return path


def write_whole(path: Path, content: bytes) -> Path:
    """Write beside the file and then rename, so that a failure leaves what was there."""
    final = path.resolve()
    draft = final.with_name(f".coalg-{secrets.token_hex(8)}")
    try:
        draft.write_bytes(content)
        draft.replace(final)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)
    return path


def checked_dpi(dpi: object, figure: Figure) -> int:
    """Dots per inch, at which the figure's text can be set and its pixels fit in memory."""
    dots = whole(dpi, "dpi", 20)
    check_events("the pixels of this picture", 2 * dots**2 * int(figure.get_size_inches().prod() + 1))
    return dots


def save(picture: Figure | Axes, target: Target, *, description: str = "", dpi: int = DPI) -> Path:
    """Write a figure as PNG, SVG or PDF, by the suffix, with `description` in its metadata and no date."""
    instance(picture, "the picture", Figure, Axes)
    figure: Any = picture if isinstance(picture, Figure) else picture.figure.figure
    path = checked_target(target, FORMATS)
    kind, text = path.suffix[1:].lower(), instance(description, "description", str)
    metadata = {
        "png": {"Description": text},
        "svg": {"Description": text, "Date": None},
        "pdf": {"Subject": text, "CreationDate": None},
    }
    content = io.BytesIO()
    with rc_context(_SETTINGS):
        figure.savefig(content, format=kind, dpi=checked_dpi(dpi, figure), metadata=metadata[kind])
    return write_whole(path, content.getvalue())
