"""Making a named figure or scene from typed options, and spelling out the command that remakes it."""

import re
import shlex
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from typing import TypeVar

from matplotlib.figure import Figure

from coalg.cli.recipes import FIGURES, SCENES, DiagramRecipe, shortest_life
from coalg.exact.errors import InvalidValueError, brief
from coalg.figures.diagrams import Diagram
from coalg.figures.style import elastic_figure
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


def scene_parameters(options: Options, seed: int) -> dict[str, str]:
    """A scene's parameters as a reader should see them, with those that were worked out."""
    shown = {name: value or "none" for name, value in options.items() if name not in ("scene", "cutoff")}
    if "cutoff" in options:
        life = shortest_life(options["height"], options["cutoff"])
        shown["cut-off"] = f"{life:g} (tables with a shorter life are left out)"
    return shown | {"seed": str(seed)}


def make_figure(name: str, options: Options, seed: int) -> Figure | Diagram:
    """The named figure or diagram for a full set of options. It is not registered with pyplot."""
    recipe = FIGURES[name]
    if isinstance(recipe, DiagramRecipe):
        return _cook(recipe.draw, options)
    figure = elastic_figure()
    _cook(
        recipe.draw,
        options,
        figure.add_subplot(),
        make_scene(options, seed) if recipe.scene else generator(seed),
    )
    return figure


def spelt(option: str, value: str) -> str:
    """An option as POSIX shells, cmd and PowerShell all read it, or if there is no such way, as the first do.

    >>> print(spelt("alpha", "1/2"), spelt("start", "3,1"), spelt("cutoff", ""), spelt("labels", "$a"))
    --alpha 1/2 --start "3,1" --cutoff= --labels '$a'
    """
    if not value:
        return f"--{option}="
    if re.fullmatch(r"[\w./+-]+", value, re.ASCII):
        word = value
    else:
        word = shlex.quote(value) if re.search(r'["$`\\!\n]', value) else f'"{value}"'
    return f"--{option}{'=' if value.startswith('--') else ' '}{word}"


def command(words: list[str], options: Mapping[str, str | int], suffix: str) -> str:
    """The command with every option spelt out, so that it outlives a change of defaults.

    It names no real file: the same picture has the same bytes wherever it is written.

    >>> command(["figure", "bars"], {"dist": "1|a>", "seed": 1}, ".png")
    'coalg figure bars --dist "1|a>" --seed 1 -o bars.png'
    """
    pairs = [spelt(name, str(value)) for name, value in options.items()]
    return " ".join(["coalg", *words, *pairs, "-o", words[-1] + suffix.lower()])
