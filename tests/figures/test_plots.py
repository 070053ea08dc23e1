from fractions import Fraction
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure

from coalg import (
    CRP,
    Network,
    OrderedCRP,
    PolyaUrn,
    Stream,
    binomial,
    figures,
    sampling,
    stick_break,
    symbols,
)
from coalg.exact.errors import CoalgError
from coalg.kets.dist import Dist, dirac
from coalg.kets.elementary import bernoulli, uniform
from coalg.kets.multiset import Multiset
from coalg.statistics import cluster_posterior

OMEGA = Dist("1/4|R> + 1/3|G> + 1/4|B> + 1/6|Y>")
GEOMETRIC = stick_break(Stream.constant("2/5"))
URN = PolyaUrn({"G": 2, "B": 1})
AWKWARD = ["<script>", "$x_1$", "a&b", "[red]", "_hidden", r"$\bad{$"]


def words(texts):
    return [text.get_text() for text in texts]


def test_the_painted_stick_shows_the_breaks_and_the_pieces(ax):
    figures.plot_stick(OMEGA, "RGBY", ax=ax)
    assert words(ax.get_yticklabels()) == ["1/4", "4/9", "3/5", "1"]
    assert words(ax.get_legend().get_texts()) == ["R: 1/4", "G: 1/3", "B: 1/4", "Y: 1/6"]
    pieces = [coat[-1] for coat in ax.containers[1:]]
    assert np.allclose([piece.get_x() for piece in pieces], [0, 1 / 4, 7 / 12, 5 / 6])
    assert [np.argmax(piece.get_facecolor()[:3]) for piece in pieces[:3]] == [0, 1, 2]


def test_an_infinite_stick_shows_what_is_left(ax):
    figures.plot_stick(GEOMETRIC, pieces=9, ax=ax)
    assert words(ax.get_yticklabels()) == ["2/5"] * 9
    entries = words(ax.get_legend().get_texts())
    assert (entries[2], entries[-1]) == ("2: 18/125", "rest: ≈0.0101")


def test_bars_stand_at_their_values_with_frequencies_over_them(ax):
    figures.plot_dist(Dist("1/4|-1> + 3/4|5/2>"), [-1, -1, 7, Fraction(5, 2)], ax=ax)
    boxes = [path.get_extents() for path in ax.collections[0].get_paths()]
    assert np.allclose([((box.x0 + box.x1) / 2, box.y1) for box in boxes], [(-1, 0.25), (2.5, 0.75), (7, 0)])
    assert ax.lines[0].get_xydata().tolist() == [[-1, 0.5], [2.5, 0.25], [7, 0.25]]


def test_a_long_table_is_viewed_where_its_mass_and_its_samples_are(ax):
    law = binomial(1000)("1/2")
    assert figures.plot_dist(law, ax=ax).get_xlim() == pytest.approx((427, 573), abs=2)
    assert figures.plot_dist(law, [900], ax=Figure().add_subplot()).get_xlim()[1] > 900


def test_whole_outcomes_get_whole_ticks(ax):
    assert not (figures.plot_dist(bernoulli("1/3"), ax=ax).get_xticks() % 1).any()


@pytest.mark.parametrize(
    ("model", "chances"),
    [
        (CRP(alpha="1/2", theta=1), ["1/2", "1/10", "2/5"]),
        (OrderedCRP(alpha="1/2", theta=1), ["1/5", "1/2", "1/10", "1/10", "1/10"]),
    ],
)
def test_tables_are_captioned_from_the_left_and_seat_their_customers(model, chances, ax):
    figures.plot_restaurant(model, [3, 1], ax=ax)
    assert (
        words(sorted((t for t in ax.texts if "/" in t.get_text()), key=lambda t: t.get_position())) == chances
    )
    assert sum(patch.radius < 0.1 for patch in ax.patches) == 4


@pytest.mark.parametrize("model", [CRP(alpha="1/2", theta=2), OrderedCRP(alpha="1/2", theta=2)])
def test_a_reseating_moves_one_customer_and_tables_keep_their_colours(model):
    for seed in range(8):
        ax = figures.plot_reseating(model, [2, 1, 1], rng=seed, ax=Figure().add_subplot())
        tables = {patch.center: patch.get_facecolor() for patch in ax.patches if patch.radius > 0.26}
        sizes = {text.get_position(): text.get_text() for text in ax.texts}
        before, between, after = (
            Multiset({colour: sizes[centre] for centre, colour in tables.items() if centre[1] == y})
            for y in sorted({y for _, y in tables}, reverse=True)
        )
        assert (before - between).size == (after - between).size == 1
        assert sum(patch.get_facecolor() == to_rgba("white") for patch in ax.patches) == 2


def test_urn_proportions_move_by_whole_balls(ax):
    figures.plot_urn(URN, 50, colour="G", runs=3, rng=1, ax=ax)
    green = np.array([line.get_ydata() * (3 + line.get_xdata()) for line in ax.lines]).round(9)
    assert green.shape == (3, 51)
    assert set(green[:, 0]) == {2}
    assert set(np.diff(green).ravel()) == {0, 1}


def test_paths_and_generations_are_drawn_point_for_point(ax):
    path = sampling.poisson_path(2, 5, rng=1)
    assert np.array_equal(figures.plot_paths(path, ax=ax).lines[0].get_xydata(), np.column_stack(path))
    lines = figures.plot_generations(np.array([[1, 2, 0], [1, 3, 5]]), ax=Figure().add_subplot()).lines
    assert [line.get_ydata().tolist() for line in lines] == [[1, 2, 0], [1, 3, 5]]


def test_a_census_is_stacked_and_no_two_types_look_alike(ax):
    census = sampling.moran_path(Multiset(dict.fromkeys(range(12), 2)), 20, rng=1)
    bands = figures.plot_census(census, ax=ax).collections
    assert [band.get_paths()[0].get_extents().y1 for band in bands] == list(
        census.counts.cumsum(axis=1).max(axis=0)
    )
    assert len({(tuple(band.get_facecolor()[0]), band.get_hatch()) for band in bands}) == 12


@pytest.mark.parametrize(
    "draw",
    [
        lambda ax: figures.plot_dist(uniform(AWKWARD), ax=ax),
        lambda ax: figures.plot_stick(uniform(AWKWARD), ax=ax),
        lambda ax: figures.plot_census(sampling.moran_path(Multiset.of(AWKWARD), 3, rng=1), ax=ax),
        lambda ax: figures.plot_urn(PolyaUrn({" ".join(AWKWARD): 1}), 3, ax=ax),
    ],
)
def test_labels_are_drawn_as_typed(draw, ax, tmp_path):
    with pyplot.rc_context({"svg.fonttype": "none"}):
        svg = ElementTree.parse(figures.save(draw(ax), tmp_path / "a.svg"))
    shown = " ".join(element.text for element in svg.iterfind(".//{*}text"))
    assert all(label in shown for label in AWKWARD)


def test_long_labels_wrap_inside_the_figure_and_a_users_figure_keeps_its_size(ax):
    figures.plot_dist(uniform(["word " * 20, "b"]), ax=ax).figure.draw_without_rendering()
    assert ax.get_xticklabels()[1].get_text().split() == ["word"] * 20
    assert ax.figure.bbox.contains(*ax.get_tightbbox().p1)
    assert tuple(ax.figure.get_size_inches()) == tuple(Figure().get_size_inches())


def test_without_axes_a_pyplot_figure_is_made():
    pyplot.switch_backend("agg")
    ax = figures.plot_dist(OMEGA)
    assert ax is pyplot.gca()
    pyplot.close()


def good_arguments(scene, folder):
    path, crp = sampling.brownian_path(steps=3, rng=1), CRP(theta=1)
    return {
        "plot_census": {"census": sampling.moran_path(Multiset("2|a>"), 2)},
        "finality_square": {"square": "mean"},
        "string_diagram": {"network": Network(a=OMEGA), "outputs": ["a"]},
        "plot_co_clustering": {"posterior": cluster_posterior(crp, [1, 2], sum), "labels": ["a", "b"]},
        "plot_rarefaction": {"counts": [2, 1], "model": crp, "up_to": 5, "level": 0.9},
        "plot_spectrum": {"counts": [2, 1], "model": crp, "level": 0.9, "draws": 2, "rng": 1},
        "plot_diagram": {"diagram": figures.finality_square()},
        "plot_dist": {"dist": OMEGA, "kind": "line"},
        "plot_evolution": {"history": scene},
        "plot_generations": {"runs": np.arange(3)},
        "plot_paths": {"paths": path},
        "plot_reseating": {"model": crp, "sizes": [1], "rng": 1},
        "plot_restaurant": {"model": crp, "sizes": [1]},
        "plot_scaffolding": {"scene": scene},
        "plot_scene": {"scene": scene, "level": 1},
        "plot_single_spindles": {"spindles": path},
        "plot_spindles": {"scene": scene},
        "plot_stick": {"dist": GEOMETRIC, "order": None, "pieces": 2},
        "plot_urn": {"urn": URN, "draws": 2, "colour": "G", "runs": 1, "rng": 1},
        "animate": {
            "scene": scene,
            "target": folder / "a.gif",
            "frames": 2,
            "fps": 1,
            "dpi": 30,
            "progress": iter,
        },
        "explore": {"scene": scene, "target": folder / "a.html", "parameters": {}},
        "save": {"picture": Figure(), "target": folder / "a.png", "dpi": 30},
    }


@pytest.mark.parametrize("name", [name for name in figures.__all__ if name.islower()])
def test_bad_arguments_are_refused_and_leave_no_trace(name, scene, tmp_path):
    good = good_arguments(scene, tmp_path)[name] | ({"ax": None} if name.startswith("plot") else {})
    for argument in good:
        for value in ["many", True, -2, float("nan"), object(), [[1]], symbols("x"), "1e999999999"]:
            with pytest.raises(CoalgError):
                print(getattr(figures, name)(**good | {argument: value}), argument, value)
    assert not pyplot.get_fignums()
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda f: f.plot_stick(OMEGA, "RGB"), "each of"),
        (lambda f: f.plot_stick(OMEGA, "RGBYR"), "once"),
        (lambda f: f.plot_stick(bernoulli(symbols("x"))), "weight"),
        (lambda f: f.plot_stick(GEOMETRIC, pieces=10**12), "room for 24"),
        (lambda f: f.plot_dist(OMEGA, []), "empty"),
        (lambda f: f.plot_dist(OMEGA, label=3), "label"),
        (lambda f: f.plot_dist(OMEGA, color="redd"), "redd"),
        (lambda f: f.plot_dist(OMEGA, colour="red"), "colour"),
        (lambda f: f.plot_dist(OMEGA, alpha=3), "alpha"),
        (lambda f: f.plot_dist(OMEGA, lw=1, linewidth=2), "alias"),
        (lambda f: f.plot_dist(OMEGA, kind="line", hatch="/"), "a line cannot.*hatch"),
        (lambda f: f.plot_dist(OMEGA, [[1]]), "hash"),
        (lambda f: f.plot_dist(uniform([10**20, 10**20 + 1])), "too close"),
        (lambda f: f.plot_dist(uniform(map(str, range(100)))), "room for 60"),
        (lambda f: f.plot_dist(dirac(10**400)), "1e100"),
        (lambda f: f.plot_restaurant(CRP(theta=1), [1] * 13), "room for 12"),
        (lambda f: f.plot_reseating(CRP(theta=1), []), "at least one"),
        (lambda f: f.plot_paths([]), "no paths"),
        (lambda f: f.plot_generations(np.array(["a"])), "population sizes"),
        (lambda f: f.plot_urn(URN, 10**12), "limit"),
    ],
)
def test_a_refusal_names_its_cause(call, cause):
    with pytest.raises(CoalgError, match=cause):
        call(figures)
