"""The named scenes and figures of the command line.

A recipe's keyword arguments are its options, with their defaults, all as the text that a user types.
"""

import re
from collections.abc import Callable, Hashable
from typing import NamedTuple, TypeVar

from matplotlib.axes import Axes
from numpy.random import Generator

from coalg import (
    CRP,
    CompoundPoisson,
    Dist,
    GaltonWatson,
    Multiset,
    Network,
    OrderedCRP,
    PolyaUrn,
    Stream,
    dirac,
    figures,
    sampling,
    stick_break,
)
from coalg.exact.errors import InvalidValueError, brief
from coalg.exact.inputs import whole
from coalg.exact.limits import check_size
from coalg.figures import style
from coalg.sampling import Scene
from coalg.sampling.inputs import real

T = TypeVar("T")


def _numbers(text: str) -> list[str]:
    """The entries of a list typed as 3,1,2 or 3 1 2 or (3, 1, 2)."""
    return re.findall(r"[^\s,;]+", re.sub(r"\s*/\s*", "/", text.strip().strip("()[]")))


def _sizes(text: str, name: str) -> list[int]:
    return [whole(size, f"each size in {name}", 1) for size in _numbers(text)]


def _runs(runs: str, points: float, run: Callable[[], T]) -> list[T]:
    """Several runs of about this many points each, refused beforehand if they could not be drawn."""
    n = whole(runs, "runs", 1)
    style.check_legible("runs", n, style.MOST_LINES)
    check_size("this picture", n * points)
    return [run() for _ in range(n)]


def _arrivals(rate: str, duration: str) -> float:
    return 2 * real(rate, "rate") * real(duration, "duration")


def _every(steps: str) -> int:
    """A gap between records that leaves about one a pixel."""
    return max(1, whole(steps, "steps") // 800)


def updown(
    rng: Generator,
    *,
    alpha: str = "1/2",
    theta: str = "1/2",
    start: str = "25,40,10,30,15,45,20,15",
    height: str = "50",
) -> Scene:
    """The ordered restaurant in continuous time, exact in law."""
    return sampling.updown_scene(
        OrderedCRP(alpha=alpha, theta=theta), start=_sizes(start, "start"), height=height, rng=rng
    )


def shortest_life(height: str, cutoff: str) -> float:
    """The continuum's cut-off: as typed, or else a thousandth of the height."""
    return real(cutoff, "cutoff") if cutoff else real(height, "height") / 1000


def continuum(
    rng: Generator,
    *,
    alpha: str = "1/2",
    theta: str = "1/2",
    start: str = "0.5,0.8,0.2,0.6,0.3,0.9,0.4,0.3",
    height: str = "1",
    cutoff: str = "",
) -> Scene:
    """Its limit: squared Bessel spindles on a stable scaffolding."""
    model = OrderedCRP(alpha=alpha, theta=theta)
    return sampling.continuum_scene(
        model, start=_numbers(start), height=height, cutoff=shortest_life(height, cutoff), rng=rng
    )


def branching(
    rng: Generator, *, spindles: str = "60", population: str = "100", emigration: str = "1/4"
) -> Scene:
    """Galton-Watson spindles with exponential gaps."""
    return sampling.galton_watson_scene(
        spindles=whole(spindles, "spindles", 1),
        population=whole(population, "population", 1),
        emigration=emigration,
        rng=rng,
    )


SCENES: dict[str, Callable[..., Scene]] = {
    "updown": updown,
    "continuum": continuum,
    "galton-watson": branching,
}
SCENE_TITLES = {
    "updown": "The up-down restaurant",
    "continuum": "The continuum restaurant",
    "galton-watson": "Galton-Watson spindles",
}


def stick(ax: Axes, rng: Generator, *, breaks: str = "1/4,4/9,3/5", labels: str = "") -> None:
    """A stick painted in finitely many pieces."""
    shares = _numbers(breaks)
    usual = list("RGBY") if len(shares) == 3 else list(range(len(shares) + 1))
    names = [name.strip() for name in labels.split(",")] if labels else usual
    figures.plot_stick(stick_break(shares, names), names, ax=ax)


def infinite_stick(ax: Axes, rng: Generator, *, breaks: str = "2/5", pieces: str = "6") -> None:
    """The first pieces of a stick whose breaks repeat for ever."""
    figures.plot_stick(
        stick_break(Stream.periodic(_numbers(breaks))), pieces=whole(pieces, "pieces", 1), ax=ax
    )


def bars(
    ax: Axes, rng: Generator, *, dist: str = "1/4|R> + 1/3|G> + 1/4|B> + 1/6|Y>", samples: str = "500"
) -> None:
    """A distribution's bars, with the frequencies of a sample."""
    law: Dist[Hashable] = Dist(dist)
    size = whole(samples, "samples")
    check_size("this sample", size)
    figures.plot_dist(law, sampling.sample(law, size, rng=rng) or None, ax=ax)


def urn(ax: Axes, rng: Generator, *, balls: str = "1|G> + 1|B>", draws: str = "500", runs: str = "9") -> None:
    """Proportions in Pólya urns, each converging to its own limit."""
    figures.plot_urn(
        PolyaUrn(Multiset(balls)), whole(draws, "draws", 1), runs=whole(runs, "runs", 1), rng=rng, ax=ax
    )


def restaurant(ax: Axes, rng: Generator, *, alpha: str = "1/2", theta: str = "1", sizes: str = "3,1") -> None:
    """Tables, and the chance of each seat."""
    figures.plot_restaurant(CRP(alpha=alpha, theta=theta), _sizes(sizes, "sizes"), ax=ax)


def ordered_restaurant(
    ax: Axes, rng: Generator, *, alpha: str = "1/2", theta: str = "1", sizes: str = "3,1,2"
) -> None:
    """Tables in a row, where a new one can open in any gap."""
    figures.plot_restaurant(OrderedCRP(alpha=alpha, theta=theta), _sizes(sizes, "sizes"), ax=ax)


def reseating(
    ax: Axes, rng: Generator, *, alpha: str = "1/2", theta: str = "1", sizes: str = "3,1,2"
) -> None:
    """One customer leaves and is seated again."""
    figures.plot_reseating(CRP(alpha=alpha, theta=theta), _sizes(sizes, "sizes"), rng=rng, ax=ax)


def reseating_path(
    ax: Axes,
    rng: Generator,
    *,
    alpha: str = "1/2",
    theta: str = "1/2",
    start: str = "600,200,900,300",
    steps: str = "1000000",
) -> None:
    """An ordered restaurant of fixed size, over many reseatings."""
    model = OrderedCRP(alpha=alpha, theta=theta)
    figures.plot_evolution(
        sampling.reseating_path(
            model, _sizes(start, "start"), whole(steps, "steps"), every=_every(steps), rng=rng
        ),
        ax=ax,
    )


def poisson(ax: Axes, rng: Generator, *, rate: str = "1", duration: str = "20", runs: str = "1") -> None:
    """A Poisson process."""
    paths = _runs(runs, _arrivals(rate, duration), lambda: sampling.poisson_path(rate, duration, rng=rng))
    figures.plot_paths(paths, ax=ax).set_ylabel("arrivals")


def compound_poisson(
    ax: Axes,
    rng: Generator,
    *,
    rate: str = "1",
    jumps: str = "1/3|-2> + 1/2|1> + 1/6|4>",
    duration: str = "30",
    runs: str = "1",
) -> None:
    """A compound Poisson process."""
    model, points = CompoundPoisson(rate, Dist(jumps)), _arrivals(rate, duration)
    figures.plot_paths(
        _runs(runs, points, lambda: sampling.compound_poisson_path(model, duration, rng=rng)), ax=ax
    )


def levy(
    ax: Axes,
    rng: Generator,
    *,
    drift: str = "-2",
    volatility: str = "1/2",
    rate: str = "1",
    jumps: str = "1/2|1> + 1/2|3>",
    duration: str = "12",
    runs: str = "1",
) -> None:
    """A Lévy process: drift, Brownian motion and jumps."""
    model = CompoundPoisson(rate, Dist(jumps))

    def run() -> sampling.Path:
        return sampling.levy_path(
            duration, drift=drift, volatility=volatility, jumps=model, steps=2000, rng=rng
        )

    figures.plot_paths(_runs(runs, _arrivals(rate, duration), run), ax=ax)


def stable(ax: Axes, rng: Generator, *, index: str = "3/2", duration: str = "1", runs: str = "3") -> None:
    """Stable processes with no downward jumps."""
    figures.plot_paths(
        _runs(runs, 2000, lambda: sampling.stable_path(index, duration, steps=2000, rng=rng)), ax=ax
    )


def bessel(
    ax: Axes,
    rng: Generator,
    *,
    dimension: str = "-1",
    start: str = "1",
    duration: str = "1",
    runs: str = "5",
) -> None:
    """Squared Bessel processes."""
    figures.plot_paths(
        _runs(runs, 1000, lambda: sampling.bessel_path(dimension, start, duration, rng=rng)), ax=ax
    )


def _population(
    sampler: Callable[..., sampling.Census], default_steps: str, unit: str
) -> Callable[..., None]:
    def recipe(
        ax: Axes,
        rng: Generator,
        *,
        population: str = "40|a> + 40|b> + 40|c> + 40|d> + 40|e>",
        mutation: str = "0",
        steps: str = default_steps,
    ) -> None:
        census = sampler(Multiset(population), steps, mutation=mutation, every=_every(steps), rng=rng)
        figures.plot_census(census, ax=ax).set_xlabel(f"{unit}s")

    recipe.__doc__ = f"Genetic drift, one {unit} at a time."
    return recipe


def galton_watson(
    ax: Axes,
    rng: Generator,
    *,
    offspring: str = "1/2|0> + 1/2|2>",
    emigration: str = "1|0>",
    start: str = "20",
    generations: str = "60",
    runs: str = "7",
) -> None:
    """Galton-Watson populations."""
    model, n = GaltonWatson(Dist(offspring), Dist(emigration)), whole(generations, "generations", 1)
    figures.plot_generations(
        _runs(runs, n, lambda: sampling.galton_watson_path(model, n, start=whole(start, "start"), rng=rng)),
        ax=ax,
    )


def single_spindles(
    ax: Axes, rng: Generator, *, alpha: str = "1/2", lifetimes: str = "0.6,1,0.4,0.8,0.5"
) -> None:
    """Spindles of given lifetimes, side by side."""
    lives = _numbers(lifetimes)
    figures.plot_single_spindles(
        [sampling.spindle_path(alpha, lifetime=life, steps=400, rng=rng) for life in lives], ax=ax
    )


def scaffolding(ax: Axes, scene: Scene) -> None:
    """A scene's scaffolding alone."""
    figures.plot_scaffolding(scene, ax=ax)


def spindles(ax: Axes, scene: Scene, *, level: str = "") -> None:
    """Scaffolding, spindles and the skewer."""
    figures.plot_scene(scene, level or None, ax=ax)


def evolution(ax: Axes, scene: Scene) -> None:
    """A scene's skewer at every level."""
    figures.plot_evolution(scene, ax=ax)


def finality_square(*, square: str = "infinite") -> figures.Diagram:
    """A map defined by finality: the infinite, finite or mean square. Also as TikZ, with -o FILE.tex."""
    return figures.finality_square(square)  # type: ignore[arg-type]  # which refuses any other name


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def _graph(parents: str) -> Network:
    """A network of the shape typed as "b: a; c: a, b". A picture needs no chances, so all are certain."""
    graph: dict[str, list[str]] = {}
    for entry in filter(str.strip, parents.split(";")):
        name, _, others = (part.strip() for part in entry.partition(":"))
        if _names(name) != [name] or name in graph or ":" in others:
            raise InvalidValueError(
                f"parents lists each variable once, as in 'b: a; c: a, b', not {brief(entry)}"
            )
        graph[name] = _names(others)
    roots: dict[str, list[str]] = {name: [] for others in graph.values() for name in others}
    return Network({name: (others, lambda *_: dirac(0)) for name, others in (roots | graph).items()})


def network(
    *,
    parents: str = "smoke: gene; tar: smoke; cough: smoke; cancer: gene, tar",
    bif: str = "",
    outputs: str = "",
) -> figures.Diagram:
    """The string diagram of a network: with these parents, or from a BIF file. Also as TikZ source."""
    return figures.string_diagram(Network.read(bif) if bif else _graph(parents), _names(outputs) or None)


class Recipe(NamedTuple):
    """How to draw one named figure."""

    draw: Callable[..., None]
    """Takes the axes, then the scene if there is one and a generator otherwise, then its options."""
    scene: str | None = None
    """The default scene, for a figure that shows one."""


class DiagramRecipe(NamedTuple):
    """How to make one named diagram, which also comes as TikZ source."""

    draw: Callable[..., figures.Diagram]
    """Takes only its options."""
    scene: None = None


FIGURES: dict[str, Recipe | DiagramRecipe] = {
    "spindles": Recipe(spindles, "updown"),
    "continuum-spindles": Recipe(spindles, "continuum"),
    "galton-watson-spindles": Recipe(spindles, "galton-watson"),
    "scaffolding": Recipe(scaffolding, "updown"),
    "evolution": Recipe(evolution, "updown"),
    "single-spindles": Recipe(single_spindles),
    "stick": Recipe(stick),
    "infinite-stick": Recipe(infinite_stick),
    "finality-square": DiagramRecipe(finality_square),
    "network": DiagramRecipe(network),
    "bars": Recipe(bars),
    "urn": Recipe(urn),
    "restaurant": Recipe(restaurant),
    "ordered-restaurant": Recipe(ordered_restaurant),
    "reseating": Recipe(reseating),
    "reseating-path": Recipe(reseating_path),
    "poisson": Recipe(poisson),
    "compound-poisson": Recipe(compound_poisson),
    "levy": Recipe(levy),
    "stable": Recipe(stable),
    "bessel": Recipe(bessel),
    "moran": Recipe(_population(sampling.moran_path, "16000", "replacement")),
    "wright-fisher": Recipe(_population(sampling.wright_fisher_path, "160", "generation")),
    "galton-watson": Recipe(galton_watson),
}
