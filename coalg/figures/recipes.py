"""The named scenes and figures of the command line.

A recipe's keyword arguments are its options, with their defaults, all as the text that a user types.
"""

import re
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from matplotlib.axes import Axes
from numpy.random import Generator

from coalg import sampling
from coalg.exact.inputs import whole
from coalg.exact.limits import check_size
from coalg.figures import restaurants, scenes, style
from coalg.figures.bars import plot_dist
from coalg.figures.evolution import plot_evolution
from coalg.figures.paths import plot_census, plot_generations, plot_paths, plot_single_spindles, plot_urn
from coalg.figures.sticks import plot_stick
from coalg.kets.dist import Dist
from coalg.kets.multiset import Multiset
from coalg.models.branching import GaltonWatson
from coalg.models.jumps import CompoundPoisson
from coalg.models.ordered_restaurant import OrderedCRP
from coalg.models.restaurant import CRP
from coalg.models.sticks import stick_break
from coalg.models.urn import PolyaUrn
from coalg.sampling import Scene
from coalg.sampling.inputs import real
from coalg.streams.stream import Stream

T = TypeVar("T")
Text = Any
"""An option as typed. The library's own input rule reads it, wherever a number is wanted."""


def _numbers(text: str) -> list[Any]:
    """The entries of a list typed as 3,1,2 or 3 1 2 or (3, 1, 2)."""
    return re.findall(r"[^\s,;]+", re.sub(r"\s*/\s*", "/", text.strip().strip("()[]")))


def _runs(runs: Text, points: float, run: Callable[[], T]) -> list[T]:
    """Several runs of about this many points each, refused beforehand if they could not be drawn."""
    n = whole(runs, "runs", 1)
    style.check_legible("runs", n, style.MOST_LINES)
    check_size("this picture", n * points)
    return [run() for _ in range(n)]


def _arrivals(rate: Text, duration: Text) -> float:
    return 2 * real(rate, "rate") * real(duration, "duration")


def _every(steps: Text) -> int:
    """A gap between records that leaves about one a pixel."""
    return max(1, whole(steps, "steps") // 800)


def updown(
    rng: Generator,
    *,
    alpha: Text = "1/2",
    theta: Text = "1/2",
    start: Text = "25,40,10,30,15,45,20,15",
    height: Text = "50",
) -> Scene:
    """The ordered restaurant in continuous time, exact in law."""
    return sampling.updown_scene(
        OrderedCRP(alpha=alpha, theta=theta), start=_numbers(start), height=height, rng=rng
    )


def continuum(
    rng: Generator,
    *,
    alpha: Text = "1/2",
    theta: Text = "1/2",
    start: Text = "0.5,0.8,0.2,0.6,0.3,0.9,0.4,0.3",
    height: Text = "1",
    cutoff: Text = "",
) -> Scene:
    """Its limit: squared Bessel spindles on a stable scaffolding."""
    model = OrderedCRP(alpha=alpha, theta=theta)
    return sampling.continuum_scene(
        model, start=_numbers(start), height=height, cutoff=cutoff or None, rng=rng
    )


def branching(
    rng: Generator, *, spindles: Text = "60", population: Text = "100", emigration: Text = "1/4"
) -> Scene:
    """Galton-Watson spindles with exponential gaps."""
    return sampling.galton_watson_scene(
        spindles=spindles, population=population, emigration=emigration, rng=rng
    )


SCENES: dict[str, Callable[..., Scene]] = {
    "updown": updown,
    "continuum": continuum,
    "galton-watson": branching,
}


def stick(ax: Axes, rng: Generator, *, breaks: Text = "1/4,4/9,3/5", labels: Text = "") -> None:
    """A stick painted in finitely many pieces."""
    shares = _numbers(breaks)
    usual = list("RGBY") if len(shares) == 3 else list(range(len(shares) + 1))
    names = [name.strip() for name in labels.split(",")] if labels else usual
    plot_stick(stick_break(shares, names), names, ax=ax)


def infinite_stick(ax: Axes, rng: Generator, *, breaks: Text = "2/5", pieces: Text = "6") -> None:
    """The first pieces of a stick whose breaks repeat for ever."""
    plot_stick(stick_break(Stream.periodic(_numbers(breaks))), pieces=pieces, ax=ax)


def bars(
    ax: Axes, rng: Generator, *, dist: Text = "1/4|R> + 1/3|G> + 1/4|B> + 1/6|Y>", samples: Text = "500"
) -> None:
    """A distribution's bars, with the frequencies of a sample."""
    law: Dist[Any] = Dist(dist)
    check_size("this sample", whole(samples, "samples"))
    plot_dist(law, sampling.sample(law, samples, rng=rng) or None, ax=ax)


def urn(
    ax: Axes, rng: Generator, *, balls: Text = "1|G> + 1|B>", draws: Text = "500", runs: Text = "9"
) -> None:
    """Proportions in Pólya urns, each converging to its own limit."""
    plot_urn(PolyaUrn(Multiset(balls)), draws, runs=runs, rng=rng, ax=ax)


def restaurant(
    ax: Axes, rng: Generator, *, alpha: Text = "1/2", theta: Text = "1", sizes: Text = "3,1"
) -> None:
    """Tables, and the chance of each seat."""
    restaurants.plot_restaurant(CRP(alpha=alpha, theta=theta), _numbers(sizes), ax=ax)


def ordered_restaurant(
    ax: Axes, rng: Generator, *, alpha: Text = "1/2", theta: Text = "1", sizes: Text = "3,1,2"
) -> None:
    """Tables in a row, where a new one can open in any gap."""
    restaurants.plot_restaurant(OrderedCRP(alpha=alpha, theta=theta), _numbers(sizes), ax=ax)


def reseating(
    ax: Axes, rng: Generator, *, alpha: Text = "1/2", theta: Text = "1", sizes: Text = "3,1,2"
) -> None:
    """One customer leaves and is seated again."""
    restaurants.plot_reseating(CRP(alpha=alpha, theta=theta), _numbers(sizes), rng=rng, ax=ax)


def reseating_path(
    ax: Axes,
    rng: Generator,
    *,
    alpha: Text = "1/2",
    theta: Text = "1/2",
    start: Text = "600,200,900,300",
    steps: Text = "1000000",
) -> None:
    """An ordered restaurant of fixed size, over many reseatings."""
    model = OrderedCRP(alpha=alpha, theta=theta)
    plot_evolution(
        sampling.reseating_path(model, _numbers(start), steps, every=_every(steps), rng=rng), ax=ax
    )


def poisson(ax: Axes, rng: Generator, *, rate: Text = "1", duration: Text = "20", runs: Text = "1") -> None:
    """A Poisson process."""
    paths = _runs(runs, _arrivals(rate, duration), lambda: sampling.poisson_path(rate, duration, rng=rng))
    plot_paths(paths, ax=ax).set_ylabel("arrivals")


def compound_poisson(
    ax: Axes,
    rng: Generator,
    *,
    rate: Text = "1",
    jumps: Text = "1/3|-2> + 1/2|1> + 1/6|4>",
    duration: Text = "30",
    runs: Text = "1",
) -> None:
    """A compound Poisson process."""
    model, points = CompoundPoisson(rate, Dist(jumps)), _arrivals(rate, duration)
    plot_paths(_runs(runs, points, lambda: sampling.compound_poisson_path(model, duration, rng=rng)), ax=ax)


def levy(
    ax: Axes,
    rng: Generator,
    *,
    drift: Text = "-2",
    volatility: Text = "1/2",
    rate: Text = "1",
    jumps: Text = "1/2|1> + 1/2|3>",
    duration: Text = "12",
    runs: Text = "1",
) -> None:
    """A Lévy process: drift, Brownian motion and jumps."""
    parts = {"drift": drift, "volatility": volatility, "jumps": CompoundPoisson(rate, Dist(jumps))}
    points = _arrivals(rate, duration)
    plot_paths(_runs(runs, points, lambda: sampling.levy_path(duration, **parts, steps=2000, rng=rng)), ax=ax)


def stable(ax: Axes, rng: Generator, *, index: Text = "3/2", duration: Text = "1", runs: Text = "3") -> None:
    """Stable processes with no downward jumps."""
    plot_paths(_runs(runs, 2000, lambda: sampling.stable_path(index, duration, steps=2000, rng=rng)), ax=ax)


def bessel(
    ax: Axes,
    rng: Generator,
    *,
    dimension: Text = "-1",
    start: Text = "1",
    duration: Text = "1",
    runs: Text = "5",
) -> None:
    """Squared Bessel processes."""
    plot_paths(_runs(runs, 1000, lambda: sampling.bessel_path(dimension, start, duration, rng=rng)), ax=ax)


def _population(
    sampler: Callable[..., sampling.Census], default_steps: str, unit: str
) -> Callable[..., None]:
    def recipe(
        ax: Axes,
        rng: Generator,
        *,
        population: Text = "40|a> + 40|b> + 40|c> + 40|d> + 40|e>",
        mutation: Text = "0",
        steps: Text = default_steps,
    ) -> None:
        census = sampler(Multiset(population), steps, mutation=mutation, every=_every(steps), rng=rng)
        plot_census(census, ax=ax).set_xlabel(f"{unit}s")

    recipe.__doc__ = f"Genetic drift, one {unit} at a time."
    return recipe


def galton_watson(
    ax: Axes,
    rng: Generator,
    *,
    offspring: Text = "1/2|0> + 1/2|2>",
    emigration: Text = "1|0>",
    start: Text = "20",
    generations: Text = "60",
    runs: Text = "7",
) -> None:
    """Galton-Watson populations."""
    model, n = GaltonWatson(Dist(offspring), Dist(emigration)), whole(generations, "generations", 1)
    plot_generations(
        _runs(runs, n, lambda: sampling.galton_watson_path(model, n, start=start, rng=rng)), ax=ax
    )


def single_spindles(
    ax: Axes, rng: Generator, *, alpha: Text = "1/2", lifetimes: Text = "0.6,1,0.4,0.8,0.5"
) -> None:
    """Spindles of given lifetimes, side by side."""
    lives = _numbers(lifetimes)
    plot_single_spindles(
        [sampling.spindle_path(alpha, lifetime=life, steps=400, rng=rng) for life in lives], ax=ax
    )


def scaffolding(ax: Axes, scene: Scene) -> None:
    """A scene's scaffolding alone."""
    scenes.plot_scaffolding(scene, ax=ax)


def spindles(ax: Axes, scene: Scene, *, level: Text = "") -> None:
    """Scaffolding, spindles and the skewer."""
    scenes.plot_scene(scene, level or None, ax=ax)


def evolution(ax: Axes, scene: Scene) -> None:
    """A scene's skewer at every level."""
    plot_evolution(scene, ax=ax)


class Recipe(NamedTuple):
    """How to draw one named figure."""

    draw: Callable[..., None]
    """Takes the axes, then the scene if there is one and a generator otherwise, then its options."""
    scene: str | None = None
    """The default scene, for a figure that shows one."""


FIGURES = {
    "spindles": Recipe(spindles, "updown"),
    "continuum-spindles": Recipe(spindles, "continuum"),
    "galton-watson-spindles": Recipe(spindles, "galton-watson"),
    "scaffolding": Recipe(scaffolding, "updown"),
    "evolution": Recipe(evolution, "updown"),
    "single-spindles": Recipe(single_spindles),
    "stick": Recipe(stick),
    "infinite-stick": Recipe(infinite_stick),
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
