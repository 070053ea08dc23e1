"""One self-contained web page in which the reader moves the skewer through a scene."""

import base64
import html
import io
import json
from collections.abc import Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from numpy.typing import NDArray

from coalg.figures.files import Target, checked_target, write_whole
from coalg.figures.saving import SETTINGS
from coalg.figures.scenes import (
    cross_sections,
    plot_spindles,
    size_name,
    spread_levels,
    variety,
    width_scale,
)
from coalg.figures.style import PALETTE, spindle_numbers
from coalg.notation.tex import visible
from coalg.sampling.inputs import instance
from coalg.sampling.scene import Scene

FORMATS = ("html", "htm")

_STEPS = 400
_WIDE, _NARROW = (9.0, 4.0), (4.0, 3.5)
"""The picture's sizes in inches. The page stretches whichever suits the window."""
_DPI = 220
_OMITTED = " Counts and masses leave out the tables whose life is shorter than the cut-off."


def _rounded(values: Any) -> list[float]:
    return [float(f"{x:.6g}") for x in values] if values.dtype.kind == "f" else list(values.tolist())


def _picture(scene: Scene, size: tuple[float, float]) -> tuple[str, tuple[float, float]]:
    """The spindles as a PNG in base 64, and the times at its two sides. The page draws the axes."""
    figure, content = Figure(size, _DPI, facecolor="white"), io.BytesIO()
    figure.set_layout_engine("none")
    ax = plot_spindles(scene, ax=figure.add_axes((0, 0, 1, 1)))
    ax.set_axis_off()
    # Not through savefig, where a user's settings could crop the picture from under what is drawn over it.
    with rc_context(SETTINGS):
        FigureCanvasAgg(figure).print_png(content)  # type: ignore[no-untyped-call]
    return base64.b64encode(content.getvalue()).decode(), ax.get_xlim()


def _opening(sizes: Sequence[NDArray[Any]]) -> int:
    """The row with the most varied skewer, where the rows near the picture's edges count for less."""
    weights = np.interp(np.linspace(0, 1, len(sizes)), [0, 0.2, 0.8, 1], [0.5, 1, 1, 0.5])
    return int(np.argmax(weights * [variety(row) for row in sizes]))


def _data(scene: Scene, span: tuple[float, float]) -> dict[str, Any]:
    """The skewer at each level, with what is needed to draw it over a picture of these times."""
    levels = spread_levels(scene, _STEPS + 1)
    tables, sizes = cross_sections(scene, levels)
    met = np.unique(np.concatenate(tables))
    return {
        "discrete": scene.is_discrete,
        "caveat": scene.caveat,
        "palette": PALETTE,
        "span": span,
        "reach": width_scale(scene),
        "levels": _rounded(levels),
        "opening": _opening(sizes),
        "rows": [np.searchsorted(met, row).tolist() for row in tables],
        "sizes": [_rounded(row) for row in sizes],
        "tables": {
            "time": _rounded(scene.times[met]),
            "colour": spindle_numbers(scene)[met].tolist(),
            "birth": _rounded(scene.births[met]),
            "death": _rounded(scene.deaths[met]),
            "cut": scene.cut[met].astype(int).tolist(),
        },
    }


def _summary(scene: Scene, parameters: Mapping[str, str | float] | None) -> str:
    given = {} if parameters is None else instance(parameters, "parameters", Mapping)  # type: ignore[type-abstract]
    tables = len(instance(scene, "the scene", Scene).spindles)
    parts = [f"{name} = {value}" for name, value in given.items()]
    return "; ".join([*parts, f"{tables:,} table{'s' * (tables != 1)} in all{scene.caveat}."])


def explore(
    scene: Scene,
    target: Target,
    *,
    title: str = "Scaffolding, spindles and skewer",
    parameters: Mapping[str, str | float] | None = None,
    description: str = "",
) -> Path:
    """Write a page, needing no network, where the reader drags or plays the level and inspects tables.

    The page explains the picture, lists `parameters` under the title, and has `description` in its footer.

    >>> from tempfile import TemporaryDirectory
    >>> from coalg.sampling import galton_watson_scene
    >>> scene = galton_watson_scene(spindles=5, population=20, rng=1)
    >>> with TemporaryDirectory() as folder:
    ...     page = explore(scene, f"{folder}/scene.html", parameters={"population": 20})
    ...     "population = 20; 5 tables in all." in page.read_text("utf-8")
    True
    """
    path = checked_target(target, FORMATS)
    words = {"title": title, "description": description, "parameters": _summary(scene, parameters)}
    fields = {name: html.escape(visible(instance(text, name, str))) for name, text in words.items()}
    (wide, span), (narrow, _) = _picture(scene, _WIDE), _picture(scene, _NARROW)
    folder = files("coalg.figures")
    page = Template((folder / "explorer.html").read_text("utf-8")).substitute(
        fields,
        change="customers come and go" if scene.is_discrete else "many customers are measured as a mass",
        omitted=_OMITTED if scene.cutoff else "",
        unit=size_name(scene),
        wide=wide,
        narrow=narrow,
        data=json.dumps(_data(scene, span), separators=(",", ":")),
        style=(folder / "explorer.css").read_text("utf-8"),
        script=(folder / "explorer.js").read_text("utf-8"),
    )
    return write_whole(path, page.encode())
