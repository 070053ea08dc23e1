"""A GIF in which the skewer moves up a scene."""

import io
import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import SupportsFloat

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image, ImageColor

from coalg.exact.errors import InvalidValueError
from coalg.exact.inputs import function, whole
from coalg.exact.limits import check_events
from coalg.figures.files import Target, checked_target, write_whole
from coalg.figures.saving import checked_dpi
from coalg.figures.scenes import SIZE, Skewer, cross_sections, plot_spindles, spread_levels
from coalg.figures.style import PALETTE
from coalg.notation.tex import visible
from coalg.sampling.inputs import instance, positive
from coalg.sampling.scene import Scene


def _palette(background: Image.Image) -> Image.Image:
    """One palette for all frames, so that nothing flickers: the tables' own colours, and the background's."""
    own = np.array([ImageColor.getrgb(colour) for colour in (*PALETTE, "white")])
    palette = background.quantize(256 - len(own))
    found = np.reshape(palette.getpalette() or [], (-1, 3))
    # Pillow matches colours only to within a few units, so a near twin would displace an exact colour.
    distinct = abs(found[:, None] - own).max(axis=2).min(axis=1) > 8
    palette.putpalette(np.concatenate([own, found[distinct]]).ravel().tolist())
    return palette


def _pauses(frames: int, rate: float) -> list[int]:
    """Each frame's time in milliseconds. A GIF counts in hundredths of a second, so they differ by one."""
    pauses = np.diff(np.floor(np.arange(frames + 1) * 100 / rate + 0.5))
    if abs((actual := 100 / pauses.mean()) / rate - 1) > 0.01:
        warnings.warn(
            f"a GIF counts in hundredths of a second, so these {frames} frames play at {actual:.3g} "
            f"a second, not {rate:g}; more frames would come closer",
            stacklevel=3,
        )
    return [10 * int(pause) for pause in pauses]


def animate(
    scene: Scene,
    target: Target,
    *,
    frames: int = 120,
    fps: SupportsFloat | str = 12,
    dpi: int = 100,
    description: str = "",
    progress: Callable[[range], Iterable[int]] = iter,
) -> Path:
    """Write a looping GIF of the skewer rising from the bottom of the scene to the top.

    It plays at `fps` frames a second, from 0.01 to 50, and a warning says so if a loop this short must be
    more than 1% off. `progress` wraps the range of frames, as `rich.progress.track` and `tqdm` do.

    >>> from tempfile import TemporaryDirectory
    >>> from coalg.sampling import galton_watson_scene
    >>> with TemporaryDirectory() as folder:
    ...     animate(galton_watson_scene(spindles=5, rng=1), f"{folder}/skewer.gif", frames=3, dpi=40).name
    'skewer.gif'
    """
    path, n, rate = checked_target(target, ["gif"]), whole(frames, "frames", 2), positive(fps, "fps")
    if not 0.01 <= rate <= 50:
        raise InvalidValueError(f"fps must be from 0.01 to 50, which is what a GIF can play, not {rate:g}")
    comment, steps = visible(instance(description, "description", str)), function(progress, "progress")
    figure = Figure(SIZE, layout="constrained")
    figure.set_dpi(checked_dpi(dpi, figure))
    # Pillow keeps every frame until the end, at a byte a pixel; an event stands for eight bytes.
    check_events(
        "the frames of this animation", n * int(max(figure.bbox.width * figure.bbox.height / 8, 20_000))
    )
    levels = spread_levels(scene, n)
    longest = max(row.sum() for row in cross_sections(scene, levels)[1])
    canvas, skewer = FigureCanvasAgg(figure), Skewer(scene, plot_spindles(scene, ax=figure.add_subplot()))
    skewer.bar.set_xlim(0, longest or 1)
    skewer.move(scene.bottom)
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    for artist in skewer.artists:
        artist.set_visible(False)
    canvas.draw()  # type: ignore[no-untyped-call]
    pixels = np.asarray(canvas.buffer_rgba())  # type: ignore[no-untyped-call]
    background = pixels.copy()
    palette = _palette(Image.fromarray(background).convert("RGB"))

    def draw() -> Iterator[Image.Image]:
        for frame in steps(range(n)):
            pixels[:] = background
            skewer.move(levels[frame])
            for artist in skewer.artists:
                artist.set_visible(True)
                figure.draw_artist(artist)
            yield Image.fromarray(pixels).convert("RGB").quantize(palette=palette, dither=Image.Dither.NONE)

    images, content = draw(), io.BytesIO()
    next(images).save(
        content,
        "GIF",
        save_all=True,
        append_images=images,
        duration=_pauses(n, rate),
        loop=0,
        comment=comment,
    )
    return write_whole(path, content.getvalue())
