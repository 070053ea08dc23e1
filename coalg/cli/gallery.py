"""Making a named figure or scene from typed options, and spelling out the command that remakes it."""

import shlex
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from typing import TypeVar

from matplotlib.figure import Figure

from coalg.cli.recipes import FIGURES, SCENES
from coalg.exact.errors import InvalidValueError, brief
from coalg.figures.style import ELASTIC, SIZE
from coalg.sampling.inputs import generator
from coalg.sampling.scene import Scene

T = TypeVar("T")
Options = Mapping[str, str]


def _look_up(name: str, known: Mapping[str, T], kind: str) -> T:
    if name not in known:
        close = get_close_matches(name.lower(), known, 1)
        advice = f"did you mean {close[0]}?" if close else f"choose from {', '.join(known)}"
        raise InvalidValueError(f"there is no {kind} {brief(name)}; {advice}")
    return known[name]


def defaults(recipe: Callable[..., object]) -> dict[str, str]:
    """A recipe's options. An empty default means that it is worked out from the others."""
    return dict(recipe.__kwdefaults__ or {})


def _completed(what: str, usual: Options, given: Options) -> dict[str, str]:
    for name in given:
        if name not in usual:
            takes = ", ".join(f"--{option}" for option in usual)
            raise InvalidValueError(f"{what} has no option {brief('--' + name)}; it takes {takes}")
    return {**usual, **given}


def _scene_defaults(name: str) -> dict[str, str]:
    return {"scene": name, **defaults(_look_up(name, SCENES, "scene"))}


def scene_options(given: Options) -> dict[str, str]:
    """Every option of the scene that `given["scene"]` names: as given, or else its default."""
    name = given.get("scene", "updown")
    return _completed(f"the {name} scene", _scene_defaults(name), given)


def figure_options(name: str, given: Options) -> dict[str, str]:
    """Every option of a named figure, and of its scene if it has one."""
    recipe = _look_up(name, FIGURES, "figure")
    of_scene = _scene_defaults(given.get("scene", recipe.scene)) if recipe.scene else {}
    return _completed(f"the figure {name}", of_scene | defaults(recipe.draw), given)


def _cook(recipe: Callable[..., T], options: Options, *arguments: object) -> T:
    return recipe(*arguments, **{name: options[name] for name in defaults(recipe)})


def make_scene(options: Options, seed: int) -> Scene:
    """The scene for a full set of options."""
    return _cook(SCENES[options["scene"]], options, generator(seed))


def make_figure(name: str, options: Options, seed: int) -> Figure:
    """The named figure for a full set of options. It is not registered with pyplot."""
    recipe = FIGURES[name]
    figure = Figure(SIZE, layout="constrained", label=ELASTIC)
    _cook(
        recipe.draw,
        options,
        figure.add_subplot(),
        make_scene(options, seed) if recipe.scene else generator(seed),
    )
    return figure


def command(words: list[str], options: Mapping[str, object], suffix: str) -> str:
    """The command with every option spelt out, so that it outlives a change of defaults.

    It names no real file: the same picture has the same bytes wherever it is written.

    >>> command(["figure", "bars"], {"dist": "1|a>", "seed": 1}, ".png")
    "coalg figure bars --dist '1|a>' --seed 1 -o bars.png"
    """
    pairs = [word for name, value in options.items() for word in (f"--{name}", str(value))]
    return shlex.join(["coalg", *words, *pairs, "-o", words[-1] + suffix.lower()])
