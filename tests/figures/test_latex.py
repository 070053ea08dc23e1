"""PGF and TikZ files, compiled by pdflatex and read back from the page."""

import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib import rc_context
from matplotlib.figure import Figure
from PIL import Image
from typesetting import compiled, needs_latex

from coalg import Network, dirac, uniform
from coalg.cli.main import main
from coalg.figures import (
    finality_square,
    plot_diagram,
    plot_dist,
    plot_evolution,
    plot_scene,
    save,
    string_diagram,
)

SQUARES = ["infinite", "finite", "mean"]


def paper(folder, body, kind="standalone", packages="pgf"):
    source = rf"\documentclass{{{kind}}}\usepackage{{{packages}}}\begin{{document}}{body}\end{{document}}"
    (folder / "paper.tex").write_text(source)
    return compiled(folder / "paper.tex")


@needs_latex
def test_tikz_compiles_alone_and_inside_a_paper(tmp_path):
    for name in SQUARES:
        save(finality_square(name), tmp_path / f"{name}.tex", description="one\n\\bad two\r\\bad")
    assert "head,tail" in compiled(tmp_path / "infinite.tex")
    text = paper(tmp_path, r"\input{finite}between\par\input{mean}after", "article", "tikz,amssymb")
    assert text.index("next") < text.index("mean") < text.index("after")


@needs_latex
def test_a_networks_names_reach_the_page_as_typed(tmp_path):
    names = ["a&b#c", "50%", r"\input{x}", "$x^2$", "α≤♠", "];"]
    net = Network({"ж": dirac(0)} | dict.fromkeys(names, (["ж"], dirac)))
    save(string_diagram(net, names[1:]), tmp_path / "net.tex")
    for text in compiled(tmp_path / "net.tex"), paper(tmp_path, r"\input{net}", packages="tikz,amssymb"):
        assert [text.count(name) for name in ["[U+0436]", *names]] == [1, 1, 2, 2, 2, 2, 2]


@needs_latex
def test_every_figure_of_the_gallery_compiles_as_pgf_from_a_subfolder(tmp_path):
    assert main(["figure", "--all", "--format", "pgf", "--dpi", "40", "-o", str(tmp_path / "figures")]) == 0
    pages = [rf"\input{{figures/{path.name}}}\newpage" for path in (tmp_path / "figures").glob("*.pgf")]
    text = paper(tmp_path, "\n".join(pages), "article", "pgf,amssymb")
    assert all(words in text for words in ("scaffoldingtime", "reseatings", "exactlaw", "Wherecustomer5sits"))


@needs_latex
def test_labels_reach_the_page_as_typed(ax, tmp_path):
    labels = ["a&b#c", "50%", r"\input{x}", "$x^2$", "<b>|~", "α≤♠", "--", "a\0b"]
    plot_dist(uniform([*labels, "ж"]), label=r"$\theta ≤ 1 & 2$ & more", ax=ax)
    save(ax, tmp_path / "a.pgf", description="one\n\\bad")
    text = paper(tmp_path, r"\input{a.pgf}")
    assert [label for label in [*labels[:-1], r"a\x00b", "[U+0436]", "θ≤1&2&more"] if label not in text] == []


@needs_latex
@pytest.mark.parametrize("draw", [plot_scene, plot_evolution])
def test_the_page_looks_like_the_image(draw, scene, ax, tmp_path):
    draw(scene, ax=ax).figure.draw_without_rendering()
    ax.figure.set_layout_engine("none")
    save(ax, tmp_path / "a.pgf", dpi=100)
    paper(tmp_path, r"\input{a.pgf}")
    subprocess.run(["pdftoppm", "-png", "-singlefile", "paper.pdf", "page"], cwd=tmp_path, check=True)
    page, image = (
        np.asarray(Image.open(path).convert("RGB").resize((32, 24), Image.Resampling.BOX), float)
        for path in (tmp_path / "page.png", save(ax, tmp_path / "a.png", dpi=150))
    )
    assert abs(page - image).mean() < abs(255 - image).mean() / 4


@needs_latex
@pytest.mark.parametrize(("points", "style"), [(59_000, "-"), (14_000, ".")])
def test_a_figure_too_heavy_for_tex_is_lightened_and_then_left_as_it_was(points, style, ax, tmp_path):
    (line,) = ax.plot(*np.random.default_rng(1).random((2, points)), style)
    save(ax.set_title("heavy").axes, tmp_path / "a.pgf", dpi=30)
    assert not line.get_rasterized()
    assert "heavy" in paper(tmp_path, r"\input{a.pgf}")


def test_writing_pgf_needs_no_tex_and_gives_the_same_bytes(scene, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    a, b = (save(plot_evolution(scene, ax=Figure().add_subplot()), tmp_path / f"{x}.pgf") for x in "ab")
    assert a.read_bytes() == b.read_bytes()
    (image,) = tmp_path.glob("*.png")
    assert image.name in a.read_text()


@pytest.mark.parametrize("name", SQUARES)
@pytest.mark.parametrize("size", [(3, 2), (9, 4)])
def test_a_squares_formulas_stay_apart_and_in_view_at_any_size(name, size):
    ax = plot_diagram(finality_square(name), ax=Figure(size, layout="constrained").add_subplot())
    ax.figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in ax.texts]
    assert all(ax.bbox.contains(*box.p0) and ax.bbox.contains(*box.p1) for box in boxes)
    assert [box.count_overlaps(boxes) for box in boxes] == [1] * len(boxes)


@pytest.mark.filterwarnings("ignore:Glyph")
@pytest.mark.parametrize("fonts", ["path", "none"])
def test_control_characters_leave_an_svg_well_formed(fonts, ax, tmp_path):
    plot_dist(uniform(["a\0", "b\x1b", "c\ud800", "d\uffff"]), label="e\x08", ax=ax).set_title("own\x01")
    with rc_context({"svg.fonttype": fonts}):
        path = save(ax, tmp_path / "a.svg", description="f\x02\udc80")
    assert ElementTree.parse(path).find(".//{*}description").text == r"f\x02\udc80"
    assert all(word in path.read_text() for word in (r"a\x00", r"b\x1b", r"e\x08", r"own\x01"))
