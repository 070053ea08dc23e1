import io

import numpy as np
import pytest

from coalg import *
from coalg.figures import plot_co_clustering, plot_rarefaction, plot_restaurant, plot_spectrum
from coalg.statistics import cluster_posterior

COUNTS, MODEL = [4, 2, 1, 1], CRP(alpha="1/3", theta=2)


def test_the_curve_and_its_band_are_those_of_the_exact_laws(ax):
    plot_rarefaction(COUNTS, MODEL, up_to=14, level="80%", ax=ax)
    laws = {m: hypergeometric(m)(dict(enumerate(COUNTS))).map(len) for m in range(9)}
    laws |= {8 + m: MODEL.new_tables(COUNTS, m).map(lambda j: 4 + j) for m in range(7)}
    means = {x: y for line in ax.lines for x, y in line.get_xydata().tolist()}
    assert means == pytest.approx({m: float(law.mean()) for m, law in laws.items()})
    corners = {tuple(xy) for band in ax.collections for xy in band.get_paths()[0].vertices.tolist()}
    assert corners == {(m, law.quantile(q)) for m, law in laws.items() for q in ("10%", "90%")}
    assert "80% band" in ax.get_legend().get_texts()[0].get_text()


def test_the_spectrum_stands_beside_the_models(ax):
    plot_spectrum(COUNTS, MODEL, draws=1000, ax=ax)
    assert [bar.get_height() for bar in ax.patches][:3] == [2, 1, 1]
    assert [label.get_text() for label in ax.get_xticklabels()][:3] == ["1", "2–3", "4–7"]
    expected = MODEL.spectrum(8)
    octaves = [float(sum(expected[j] for j in range(2**i, 2 ** (i + 1)))) for i in range(3)]
    assert ax.lines[0].get_ydata()[:3] == pytest.approx(octaves, rel=0.1)
    singles = MODEL.tables_of_size(8, 1)
    ends = [singles.quantile("2.5%"), singles.quantile("97.5%")]
    assert ax.collections[0].get_segments()[0][:, 1] == pytest.approx(ends, abs=1)


def test_the_matrix_is_in_the_order_of_the_mode_and_labels_stay_text(ax):
    posterior = cluster_posterior(
        MODEL, [0, 9, 1], lambda c: Rational(1, 1 + max(c) - min(c)) * 9 ** (len(c) == 2)
    )
    plot_co_clustering(posterior, ["$a^$", "_b", "c"], ax=ax)
    order = [0, 2, 1]
    wanted = np.array([[float(posterior.together(i, j)) for j in order] for i in order])
    assert np.asarray(ax.collections[0].get_array()) == pytest.approx(wanted)
    assert [(box.get_x(), box.get_width()) for box in ax.patches] == [(-0.5, 2), (1.5, 1)]
    assert [label.get_text() for label in ax.get_xticklabels()] == ["$a^$", "c", "_b"]
    ax.figure.savefig(io.BytesIO(), dpi=30)  # the first label is no valid mathematics


def test_any_gibbs_prior_has_the_restaurants_picture(ax):
    prior = Gnedin(gamma="1/2")
    plot_restaurant(prior, {"a": 2, "b": 0, "c": 1}, ax=ax)
    shown = [text.get_text() for text in ax.texts if "/" in text.get_text()]
    assert shown == [str(p) for p in prior.seat([2, 1]).values()]


def test_looking_ahead_needs_a_model(ax):
    with pytest.raises(InvalidValueError, match="needs a model"):
        plot_rarefaction(COUNTS, up_to=20, ax=ax)
