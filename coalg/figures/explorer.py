"""One self-contained web page in which the reader moves the skewer through a scene."""

import base64
import html
import io
import json
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from coalg.figures.files import Target, checked_target, write_whole
from coalg.figures.saving import DPI
from coalg.figures.scenes import cross_sections, plot_spindles, spread_levels, width_scale
from coalg.figures.style import PALETTE, spindle_numbers
from coalg.sampling.inputs import instance
from coalg.sampling.scene import Scene

FORMATS = ("html", "htm")

_STEPS = 400


def _rounded(values: Any) -> list[float]:
    return [float(f"{x:.6g}") for x in values] if values.dtype.kind == "f" else list(values.tolist())


def _data(scene: Scene) -> tuple[bytes, dict[str, Any]]:
    """The still picture, and the skewer at each level with what is needed to draw it over that picture."""
    levels = spread_levels(scene, _STEPS + 1)
    tables, sizes = cross_sections(scene, levels)
    figure, picture = Figure((9, 4.3), layout="constrained"), io.BytesIO()
    ax = plot_spindles(scene, ax=figure.add_subplot())
    figure.savefig(picture, format="png", dpi=DPI)
    box, (left, right), met = ax.get_position(), ax.get_xlim(), np.unique(np.concatenate(tables))
    across = box.width / (right - left)
    return picture.getvalue(), {
        "discrete": scene.is_discrete,
        "palette": PALETTE,
        # Places are in fractions of the picture, from its top left corner.
        "frame": {"left": box.x0, "right": box.x1, "top": 1 - box.y1, "bottom": 1 - box.y0},
        "reach": across * width_scale(scene),
        "levels": _rounded(levels),
        "rows": [np.searchsorted(met, row).tolist() for row in tables],
        "sizes": [_rounded(row) for row in sizes],
        "tables": {
            "name": met.tolist(),
            "x": _rounded(box.x0 + across * (scene.times[met] - left)),
            "colour": spindle_numbers(scene)[met].tolist(),
            "birth": _rounded(scene.births[met]),
            "death": _rounded(scene.deaths[met]),
            "cut": scene.cut[met].astype(int).tolist(),
        },
    }


def explore(
    scene: Scene, target: Target, *, title: str = "Scaffolding, spindles and skewer", description: str = ""
) -> Path:
    """Write a page, needing no network, where the reader drags or plays the level and inspects tables."""
    path = checked_target(target, FORMATS)
    words = {"title": title, "description": description}
    fields = {name: html.escape(instance(text, name, str)) for name, text in words.items()}
    picture, data = _data(scene)
    folder = files("coalg.figures")
    page = Template((folder / "explorer.html").read_text("utf-8")).substitute(
        fields,
        picture=base64.b64encode(picture).decode(),
        data=json.dumps(data, separators=(",", ":")),
        script=(folder / "explorer.js").read_text("utf-8"),
    )
    return write_whole(path, page.encode(errors="replace"))
