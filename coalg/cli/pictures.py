"""The commands `figure`, `animate` and `explore`.

Each picture has its own options, so Typer passes on the words it does not know. Everything heavy is
imported inside a command, because every run of `coalg` loads this module.
"""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from coalg.exact.errors import InvalidValueError, brief

if TYPE_CHECKING:
    from rich.progress import Progress


SEED = 13
DPI = 200

Words = Annotated[
    list[str] | None,
    typer.Argument(metavar="NAME --OPTION VALUE", help="--list shows the names and their options."),
]
Output = Annotated[Path | None, typer.Option("--output", "-o", help="The file to write.")]
Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same file.")]
Dpi = Annotated[int, typer.Option(help="Dots per inch.")]
Listing = Annotated[bool, typer.Option("--list", help="List the names, with their options and defaults.")]


def _split(words: Iterable[str] | None, kind: str) -> tuple[str | None, dict[str, str]]:
    """The name, if there is one, and the options typed as `--name value` or `--name=value`."""
    names, options, rest = [], {}, iter(words or ())
    for word in rest:
        if not word.startswith("--"):
            names.append(word)
            continue
        option, equals, value = word[2:].partition("=")
        if not equals and (value := next(rest, "--")).startswith("--"):
            raise InvalidValueError(f"the option {brief(word)} needs a value")
        options[option] = value
    if len(names) > 1:
        raise InvalidValueError(f"name one {kind}, not {brief(names)}; a value with spaces needs quotes")
    return (names[0] if names else None), options


def _required(output: Path | None, example: str) -> Path:
    if output is None:
        raise InvalidValueError(f"say where to write, as in: -o {example}")
    return output


@contextmanager
def _working() -> Iterator["Progress"]:
    """A progress display on a terminal's standard error, which leaves only a line for each warning."""
    from rich.console import Console
    from rich.progress import Progress

    from coalg.notation.tex import visible

    console = Console(stderr=True)
    bar = Progress(console=console, transient=True, disable=not console.is_terminal, redirect_stdout=False)
    with warnings.catch_warnings(record=True) as caught, bar:
        yield bar
    for message in dict.fromkeys(str(warning.message) for warning in caught):
        typer.echo(f"coalg: warning: {visible(message)}", err=True)


def _describe(name: str, summary: str | None, options: Mapping[str, str]) -> None:
    from coalg.cli.gallery import spelt
    from coalg.notation.tex import visible

    words = [spelt(key, value) if value else f"--{key} (automatic)" for key, value in options.items()]
    typer.echo(visible(f"{name}: {summary}\n    {' '.join(words)}"))


def _write_figure(name: str, given: Mapping[str, str], path: Path, seed: int, dpi: int) -> list[Path]:
    """The files written: the figure, and then any images that a PGF file needs."""
    from coalg.cli import gallery, recipes
    from coalg.figures import saving

    options = gallery.figure_options(name, given)
    saving.checked_picture_target(path, diagram=isinstance(recipes.FIGURES[name], recipes.DiagramRecipe))
    remake = gallery.command(["figure", name], {**options, "seed": seed, "dpi": dpi}, path.suffix)
    path = saving.save(gallery.make_figure(name, options, seed), path, description=remake, dpi=dpi)
    if path.suffix.lower() != ".pgf":
        return [path]
    from coalg.figures.pgf import images_beside

    return [path, *images_beside(path)]


def _write_all(folder: Path, suffix: str, seed: int, dpi: int) -> Sequence[Path]:
    from matplotlib.figure import Figure

    from coalg.cli.recipes import FIGURES
    from coalg.figures.saving import FORMATS, checked_dpi
    from coalg.figures.scenes import SIZE

    if suffix not in FORMATS:
        raise InvalidValueError(f"--format must be {' or '.join(FORMATS)}, not {brief(suffix)}")
    checked_dpi(dpi, Figure(SIZE))
    folder.mkdir(parents=True, exist_ok=True)
    with _working() as bar:
        names = bar.track(list(FIGURES), description="Drawing")
        written = [_write_figure(name, {}, folder / f"{name}.{suffix}", seed, dpi) for name in names]
    return [path for paths in written for path in paths]


def write_demo_picture(folder: Path) -> Path:
    """Write the default up-down scene with its skewer as spindles.png in this folder.

    The user did not name that file, so whatever is there stays, and the picture takes the next free name.
    """
    from coalg.cli import gallery
    from coalg.figures import files, saving

    options = gallery.figure_options("spindles", {})
    remake = gallery.command(["figure", "spindles"], {**options, "seed": SEED, "dpi": DPI}, ".png")
    content = saving.rendered(gallery.make_figure("spindles", options, SEED), "png", remake, DPI)
    return files.write_new(folder / "spindles.png", content)


def figure(
    words: Words = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The file; with --all, the folder.")
    ] = None,
    seed: Seed = SEED,
    dpi: Dpi = DPI,
    everything: Annotated[bool, typer.Option("--all", help="Make every figure, with its defaults.")] = False,
    suffix: Annotated[
        str | None, typer.Option("--format", help="With --all: png (the default), svg, pdf or pgf.")
    ] = None,
    listing: Listing = False,
) -> None:
    """Draw a named figure as PNG, SVG, PDF, PGF or TikZ, as in: coalg figure spindles --alpha 1/3 -o a.png"""
    from coalg.cli import gallery
    from coalg.cli.recipes import FIGURES

    name, given = _split(words, "figure")
    if listing:
        for each in [name] if name else FIGURES:
            options = gallery.figure_options(each, given if name else {})
            _describe(each, FIGURES[each].draw.__doc__, options)
    elif everything:
        if words:
            raise InvalidValueError(
                f"--all makes every figure with its defaults, so leave out {brief(words[0])}"
            )
        folder = _required(output, "figures").expanduser()
        for path in _write_all(folder, (suffix or "png").lower().lstrip("."), seed, dpi):
            typer.echo(path)
    elif name is None:
        raise InvalidValueError("name a figure, or give --all; coalg figure --list shows the names")
    elif suffix is not None:
        raise InvalidValueError(
            "--format goes with --all; one figure takes its format from the file's suffix"
        )
    else:
        with _working() as bar:
            bar.add_task("Drawing", total=None)
            paths = _write_figure(name, given, _required(output, "figure.png"), seed, dpi)
        for path in paths:
            typer.echo(path)


def _scene_options(words: Iterable[str] | None) -> dict[str, str]:
    from coalg.cli import gallery

    name, given = _split(words, "scene")
    if name is not None and given.setdefault("scene", name) != name:
        raise InvalidValueError(f"name one scene, not both {brief(name)} and {brief(given['scene'])}")
    return gallery.scene_options(given)


def _list_scenes() -> None:
    from coalg.cli import gallery
    from coalg.cli.recipes import SCENES

    for name, recipe in SCENES.items():
        _describe(name, recipe.__doc__, gallery.defaults(recipe))


def animate(
    words: Words = None,
    output: Output = None,
    seed: Seed = SEED,
    frames: Annotated[int, typer.Option(help="The number of levels shown.")] = 120,
    fps: Annotated[str, typer.Option(metavar="NUMBER", help="Frames a second.")] = "12",
    dpi: Dpi = 100,
    listing: Listing = False,
) -> None:
    """Write a GIF of the skewer moving up a scene: updown (the default), continuum or galton-watson."""
    from coalg.cli import gallery
    from coalg.figures import animation, files

    if listing:
        return _list_scenes()
    options, path = _scene_options(words), files.checked_target(_required(output, "skewer.gif"), ["gif"])
    remake = gallery.command(
        ["animate"], {**options, "seed": seed, "frames": frames, "fps": fps, "dpi": dpi}, ".gif"
    )
    with _working() as bar:
        task = bar.add_task("Animating", total=None)
        animation.animate(
            gallery.make_scene(options, seed),
            path,
            frames=frames,
            fps=fps,
            dpi=dpi,
            description=remake,
            progress=lambda steps: bar.track(steps, task_id=task),
        )
    return typer.echo(path)


def explore(words: Words = None, output: Output = None, seed: Seed = SEED, listing: Listing = False) -> None:
    """Write a web page on which to drag the skewer through a scene: updown, continuum or galton-watson."""
    from coalg.cli import gallery, recipes
    from coalg.figures import explorer, files

    if listing:
        return _list_scenes()
    options, path = (
        _scene_options(words),
        files.checked_target(_required(output, "scene.html"), explorer.FORMATS),
    )
    remake = gallery.command(["explore"], {**options, "seed": seed}, ".html")
    with _working() as bar:
        bar.add_task("Drawing", total=None)
        explorer.explore(
            gallery.make_scene(options, seed),
            path,
            title=recipes.SCENE_TITLES[options["scene"]],
            parameters=gallery.scene_parameters(options, seed),
            description=remake,
        )
    return typer.echo(path)


def register(app: typer.Typer) -> None:
    """Add the three commands to the application."""
    for command in figure, animate, explore:
        app.command(context_settings={"ignore_unknown_options": True})(command)
