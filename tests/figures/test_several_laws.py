"""`plot_dist` with labels, styles, long laws and more than one law on the axes."""

import numpy as np
import pytest
from matplotlib import cycler, rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from coalg import CRP, Dist, Multiset, binomial, multinomial, uniform
from coalg.exact.errors import TooLargeError
from coalg.figures import plot_dist
from coalg.sampling import sample


def boxes(bars):
    return [path.get_extents() for path in bars.get_paths()]


def entries(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def pixels(ax):
    canvas = FigureCanvasAgg(ax.figure)
    canvas.draw()
    return np.array(canvas.buffer_rgba())[::-1, :, :3]


def test_three_laws_stand_side_by_side_in_three_colours(ax):
    laws = {f"theta = {theta}": CRP(theta=theta).tables(6) for theta in (1, 3, 9)}
    for name, law in laws.items():
        plot_dist(law, label=name, ax=ax)
    assert entries(ax) == ax.get_legend_handles_labels()[1] == list(laws)
    assert len({to_hex(bars.get_facecolor()[0]) for bars in ax.collections}) == 3
    for bars, law in zip(ax.collections, laws.values(), strict=True):
        drawn = {round((box.x0 + box.x1) / 2): box.y1 for box in boxes(bars)}
        assert drawn == pytest.approx({k: float(p) for k, p in law.items()})
    sides = sorted((box.x0, box.x1) for bars in ax.collections for box in boxes(bars))
    assert (np.diff(np.ravel(sides)) > -1e-9).all()


def test_laws_on_different_outcomes_share_one_row_of_labels(ax):
    plot_dist(Dist("1/4|50> + 3/4|70>"), ax=ax)
    plot_dist(Dist("1/3|70> + 2/3|more>"), ["more"], ax=ax)
    names = [text.get_text() for text in ax.get_xticklabels()]
    drawn = [{names[round(box.x0)]: box.y1 for box in boxes(bars)} for bars in ax.collections]
    assert drawn == [{"50": 1 / 4, "70": 3 / 4}, {"70": 1 / 3, "more": 2 / 3}]
    assert ax.get_xlim()[1] < 3
    assert entries(ax) == ["law 2", "law 2: frequency in 1 sample"]


def test_a_refused_law_leaves_the_axes_as_they_were_and_cleared_axes_start_afresh(ax):
    before = pixels(plot_dist(uniform(range(50)), ax=ax))
    with pytest.raises(TooLargeError, match="room for 60"):
        plot_dist(uniform("abcdefghijkl"), ax=ax)
    assert len(ax.collections) == 1
    ax.clear()
    assert (pixels(plot_dist(uniform(range(50)), ax=ax)) != before).mean() < 0.01


def test_long_laws_are_lines_and_all_stay_in_view(ax):
    for p in "1/10", "9/10":
        plot_dist(binomial(200)(p), ax=ax)
    assert not ax.collections
    assert ax.lines[0].get_ydata() == pytest.approx([float(p) for p in binomial(200)("1/10").values()])
    assert ax.lines[0].get_color() != ax.lines[1].get_color()
    assert ax.get_xlim()[0] < 10 < 190 < ax.get_xlim()[1]
    assert ax.get_ylim()[0] == 0
    assert len(plot_dist(binomial(200)("1/2"), kind="bars", ax=ax).collections) == 1


def test_a_line_is_at_zero_on_outcomes_that_the_law_skips(ax):
    (line,) = plot_dist(uniform([*range(40), 41, *range(60, 100)]), ax=ax).lines
    assert np.interp([39, 40, 41, 42, 50, 59, 60], *line.get_data()) * 81 == pytest.approx(
        [1, 0, 1, 0, 0, 0, 1]
    )


def test_matplotlibs_styles_reach_the_bars_and_the_line(ax):
    (bars,) = plot_dist(uniform("ab"), color="red", alpha=0.5, lw=2, hatch="//", ax=ax).collections
    assert (bars.get_facecolor().tolist(), bars.get_linewidth()[0]) == ([[1, 0, 0, 0.5]], 2)
    assert to_hex(bars.get_edgecolor()[0]) != "#ff0000"
    (line,) = plot_dist(uniform("ab"), c="k", ls="--", marker="s", ax=ax).lines
    assert (line.get_color(), line.get_linestyle(), line.get_marker()) == ("k", "--", "s")


def test_the_users_colour_cycle_axis_labels_limits_and_legend_entries_are_kept(ax):
    with rc_context({"axes.prop_cycle": cycler(color=["#102030", "#405060"])}):
        plot_dist(uniform([1, 2]), ax=ax).set(xlabel="tables", xlim=(0, 7))
        ax.axvline(1.5, label="mean")
        plot_dist(uniform([1, 3]), label="_own", ax=ax)
    assert [to_hex(bars.get_facecolor()[0]) for bars in ax.collections] == ["#102030", "#405060"]
    assert (ax.get_xlabel(), ax.get_xlim(), entries(ax)) == ("tables", (0, 7), ["_own", "mean"])


def test_a_label_is_mathematics_only_if_it_can_be(ax):
    for label in r"$\theta = 1$", r"$\bad{$":
        plot_dist(uniform("ab"), label=label, ax=ax)
    ax.figure.draw_without_rendering()
    assert [text.get_parse_math() for text in ax.get_legend().get_texts()] == [True, False]


def test_sample_dots_stay_within_a_trimmed_axis(ax):
    law = CRP(theta=5).tables(500)
    plot_dist(law, sample(law, 300, rng=1), ax=ax).set_xlim(15, 25)
    picture = pixels(ax)
    assert ax.get_position().width > 0.8
    bottom, top, right = int(ax.bbox.y0), int(ax.bbox.y1), int(ax.bbox.x1)
    assert (picture[bottom - 3 : top, right + 2 :] == 255).all()


def test_kets_on_an_axis_have_true_brackets_and_text_stays_as_typed():
    def names(law):
        return {text.get_text() for text in plot_dist(law, ax=Figure().add_subplot()).get_xticklabels()}

    assert names(multinomial(2)(uniform("ab"))) == {"2|a⟩", "1|a⟩ + 1|b⟩", "2|b⟩"}
    nested = [(Multiset("1|1>"), "1"), Dist({Multiset("2|a>"): 1}), Multiset(), "1|a>"]
    assert names(uniform(nested)) == {"(1|1⟩, '1')", "1|(2|a⟩)⟩", "0", "1|a>"}
