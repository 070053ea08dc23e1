"""Pictures of scenes, checked on their pixels against the scene's own data."""

from fractions import Fraction
from itertools import groupby

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image, ImageSequence

from coalg import OrderedCRP
from coalg.figures import (
    animate,
    plot_evolution,
    plot_scaffolding,
    plot_scene,
    plot_single_spindles,
    plot_spindles,
)
from coalg.figures.style import colours, spindle_numbers
from coalg.sampling import continuum_scene, galton_watson_scene, reseating_path, updown_scene

HALF = OrderedCRP(alpha="1/2", theta="1/2")


def colours_at(ax, points):
    canvas = FigureCanvasAgg(ax.figure)
    canvas.draw()
    columns, rows = ax.transData.transform(points).astype(int).T
    return np.asarray(canvas.buffer_rgba())[::-1][rows, columns] / 255


def middles(sizes, level):
    return [(x, level) for x in np.cumsum(sizes) - sizes / 2]


def test_the_scaffolding_is_one_dark_line_through_the_scenes_corners(scene, ax):
    (line,) = plot_scaffolding(scene, ax=ax).lines
    assert np.array_equal(line.get_xydata(), np.column_stack(scene.scaffolding))
    assert (ax.get_ylim(), ax.get_xlabel(), ax.get_ylabel()) == ((0, 8), "scaffolding time", "level")


def test_each_spindle_spans_its_life_and_is_as_wide_as_its_size(scene, ax):
    outlines = [
        path.vertices[:-1]
        for shapes in plot_spindles(scene, ax=ax).collections
        for path in shapes.get_paths()
    ]
    outlines.sort(key=lambda points: points[:, 0].mean())
    scales = []
    for points, spindle in zip(outlines, scene.spindles, strict=True):
        assert (points[:, 1].min(), points[:, 1].max()) == pytest.approx((spindle.birth, spindle.death))
        for x, y in points[1 : len(points) // 2 - 1 : 20]:
            scales.append((x - spindle.time) / spindle.sizes[spindle.levels <= y][-1])
    assert np.allclose(scales, scales[0])
    assert scales[0] > 0


def test_a_table_has_one_colour_in_its_spindle_the_skewer_and_the_evolution(scene, ax):
    level = 4
    sizes, tables = scene.skewer(level), scene.alive(level)
    (bar,) = plot_scene(scene, level, ax=ax).child_axes
    assert bar.get_title("left") == f"Level 4: {sizes.sum()} customers at {len(sizes)} tables"
    faces = {
        round(path.vertices[:-1, 0].mean(), 6): face[:3]
        for shapes in ax.collections[:-2]
        for path, face in zip(shapes.get_paths(), shapes.get_facecolors(), strict=True)
    }
    of_spindles = np.array([faces[round(time, 6)] for time in scene.times[tables]])
    assert len(np.unique(of_spindles, axis=0)) > 3
    assert np.allclose(colours_at(bar, middles(sizes, 0.5))[:, :3], of_spindles, atol=0.01)
    tall = plot_evolution(scene, ax=Figure(figsize=(6, 20)).add_subplot())
    assert np.allclose(colours_at(tall, middles(sizes, level))[:, :3], of_spindles, atol=0.01)


def test_the_evolution_of_a_reseating_path_shows_each_steps_tables(ax):
    path = reseating_path(HALF, (4, 2, 6), 40, rng=1)
    plot_evolution(path, ax=ax)
    points = [point for step in (5, 20, 39) for point in middles(path.sizes[step], step)]
    names = np.concatenate([path.tables[step] for step in (5, 20, 39)])
    (bands,) = ax.collections
    tints = dict(zip(np.unique(np.concatenate(path.tables)), bands.get_facecolors(), strict=True))
    assert np.allclose(colours_at(ax, points), [tints[name] for name in names], atol=0.01)
    assert len({tuple(tints[name]) for name in range(3)}) == 3


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_default_level_meets_tables_in_every_kind_of_scene(seed):
    for scene in (
        continuum_scene(HALF, start=[1], cutoff=0.01, rng=seed),
        galton_watson_scene(spindles=30, rng=seed),
    ):
        ax = plot_scene(scene, ax=Figure().add_subplot())
        level = ax.lines[-1].get_ydata()[0]
        assert ax.child_axes[0].get_xlim() == (0, pytest.approx(scene.skewer(level).sum()))
        assert len(scene.skewer(level)) > 1


def test_a_restaurant_that_empties_early_still_fills_the_picture(ax):
    scene = updown_scene(OrderedCRP(alpha="1/2", theta=0), start=[3], height=1000, rng=13)
    assert plot_scene(scene, ax=ax).get_ylim() == (0, scene.deaths.max())
    assert scene.deaths.max() < 100
    assert plot_scene(scene, 500, ax=Figure().add_subplot()).get_ylim() == (0, 500)


def test_a_crowd_of_tall_spindles_is_narrowed_and_outlined_within_a_budget(ax):
    scene = updown_scene(OrderedCRP(alpha="1e-9", theta=0), start=[20] * 5000, height=1, rng=1)
    outlines = [
        path.vertices for shapes in plot_spindles(scene, ax=ax).collections for path in shapes.get_paths()
    ]
    assert len(outlines) == 5000
    assert sum(map(len, outlines)) < 6_000_000
    assert sum(np.ptp(points[:, 0]) for points in outlines) < scene.scaffolding.times[-1]


def test_a_dense_scaffolding_does_not_black_out_the_spindles(ax):
    scene = updown_scene(OrderedCRP(alpha="1/2", theta=200), height=10, rng=1)
    across = np.linspace(0.3, 0.95, 400) * scene.scaffolding.times[-1]
    pixels = colours_at(plot_spindles(scene, ax=ax), [(x, 9) for x in across])[:, :3]
    assert (pixels.max(axis=1) < 0.25).mean() < 0.02
    assert (np.ptp(pixels, axis=1) > 0.1).mean() > 0.25


@pytest.mark.parametrize("fps", [12, 30, 40, 45, 50, "1/3"])
def test_a_gif_plays_at_the_rate_asked(fps, scene, tmp_path):
    with Image.open(animate(scene, tmp_path / "a.gif", frames=18, fps=fps, dpi=30)) as gif:
        pauses = [frame.info["duration"] for frame in ImageSequence.Iterator(gif)]
    assert sum(pauses) == 18_000 / Fraction(fps)
    # Browsers slow any shorter pause down to 100 ms.
    assert min(pauses) >= 20


def test_a_gif_too_short_for_its_rate_says_so(scene, tmp_path):
    with pytest.warns(UserWarning, match="play at 50 a second, not 45"):
        animate(scene, tmp_path / "a.gif", frames=2, fps=45, dpi=30)


def test_an_empty_scene_draws_as_empty(ax):
    empty = updown_scene(OrderedCRP(alpha="1/2", theta=0), height=1)
    assert "0 customers at 0 tables" in plot_scene(empty, ax=ax).child_axes[0].get_title("left")
    assert (colours_at(plot_evolution(empty, ax=Figure().add_subplot()), [(0.5, 0.5)]) == 1).all()


def test_single_spindles_stand_apart_with_their_own_extents(scene, ax):
    spindles = [*scene.spindles[:2], continuum_scene(HALF, start=[1], cutoff=0.1, rng=1).spindles[-1]]
    boxes = [
        shape.get_paths()[0].get_extents() for shape in plot_single_spindles(spindles, ax=ax).collections
    ]
    assert np.allclose([box.size for box in boxes], [(s.sizes.max(), s.death - s.birth) for s in spindles])
    assert boxes[0].x1 < boxes[1].x0 < boxes[1].x1 < boxes[2].x0


def test_each_frame_of_the_animation_shows_its_levels_skewer(scene, tmp_path):
    seen = []
    path = animate(
        scene, tmp_path / "a.gif", frames=5, fps=4, description="how", progress=lambda r: seen.extend(r) or r
    )
    with Image.open(path) as gif:
        assert (gif.n_frames, gif.info["comment"], gif.info["duration"], gif.info["loop"]) == (
            5,
            b"how",
            250,
            0,
        )
        frames = [np.asarray(frame.convert("RGB")) for frame in ImageSequence.Iterator(gif)]
    assert seen == [0, 1, 2, 3, 4]
    palette = {tuple(rgb): i for i, rgb in enumerate((255 * colours(np.arange(9))[:, :3]).round())}
    row = next(i for i, pixels in enumerate(frames[0]) if sum(tuple(p) in palette for p in pixels) > 200) + 5
    for frame, level in zip(frames, np.linspace(0, 8, 5), strict=True):
        painted = (palette[tuple(p)] for p in frame[row] if tuple(p) in palette)
        expected = spindle_numbers(scene)[scene.alive(level)]
        assert [k for k, _ in groupby(painted)] == [k for k, _ in groupby(expected)]
