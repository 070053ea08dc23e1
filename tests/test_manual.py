"""The manual. pytest runs the examples of every page by itself, and so those of the reference."""

import pydoc
import re
import runpy
from pathlib import Path

import nbclient
import nbformat
import pytest

import coalg

ROOT = Path(__file__).parents[1]
PAGES = sorted((ROOT / "docs").glob("*.md"))
REFERENCE = runpy.run_path(str(ROOT / "docs" / "reference.py"))


def read(page):
    return page.read_text(encoding="utf-8")


def test_the_notebook_runs_and_shows_mathematics():
    notebook = nbclient.execute(nbformat.read(ROOT / "docs" / "tour.ipynb", as_version=4))
    shown = [cell.outputs[-1].data for cell in notebook.cells if cell.cell_type == "code"]
    assert all("text/latex" in data for data in shown[:-1])
    assert "proved, all sizes" in shown[-2]["text/plain"]
    assert "image/png" in shown[-1]


def anchors(page):
    """The names that GitHub gives the headings."""
    prose = re.sub(r"^```.*?^```", "", read(page), flags=re.DOTALL | re.MULTILINE)
    names = [
        re.sub(r"[^\w -]", "", title).lower().replace(" ", "-")
        for title in re.findall(r"^#+ (.*)", prose, flags=re.MULTILINE)
    ]
    return {f"{name}-{k}" if k else name for name in names for k in range(names.count(name))}


@pytest.mark.parametrize("page", [ROOT / "README.md", ROOT / "CHANGELOG.md", *PAGES], ids=lambda p: p.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([\w./-]+\.\w+)?(?:#([\w-]+))?\)", read(page))
    targets = {file: page.parent / file if file else page for file, _ in links}
    assert [file for file, target in targets.items() if not target.exists()] == []
    headings = {file: anchors(target) for file, target in targets.items() if target.suffix == ".md"}
    assert [(file, anchor) for file, anchor in links if anchor and anchor not in headings[file]] == []


def test_the_readme_lists_every_page():
    table = read(ROOT / "README.md").partition("| page |")[2]
    assert [page.name for page in PAGES if f"(docs/{page.name})" not in table] == []


def test_the_readmes_figures_are_those_of_the_pages():
    readme = read(ROOT / "README.md")
    ratios = r"\*\*([\d.]+x)"
    measured = re.findall(ratios, read(ROOT / "docs" / "performance.md").partition("\n## ")[0])
    assert set() < set(re.findall(ratios, readme)) <= set(measured)
    summary = read(ROOT / "docs" / "theorems.md").partition("\n## ")[0]
    counts = {kind: int(n) for n, kind in re.findall(r"(\d+) (proved, \w+|tested)", summary)}
    laws, tested = sum(counts.values()), counts["tested"]
    sentence = re.search(r"\*\*Proofs.*", readme)[0]
    assert list(map(int, re.findall(r"\d+", sentence))) == [
        laws,
        laws - tested,
        counts["proved, all"],
        tested,
    ]


def test_every_public_name_has_a_definition_and_an_example():
    entries = REFERENCE["entries"]()
    assert {entry.name for entry in entries} >= set(coalg.__all__)
    assert [entry.name for entry in entries if not re.match(r"[^>].*\n>>> ", entry.doc, re.DOTALL)] == []


def test_every_public_method_has_a_sentence():
    docs = {
        f"{entry.name}.{name}": doc
        for entry in REFERENCE["entries"]()
        for name, _, doc in REFERENCE["members"](entry.value)
    }
    assert {"Dist.bind", "CRP.tables", "Stream.head", "Verdict.explain"} <= set(docs)
    assert [name for name, doc in docs.items() if "." not in doc.partition(">>>")[0]] == []


@pytest.mark.parametrize(
    "name",
    [name for name in coalg.__all__ if isinstance(getattr(coalg, name), coalg.Channel | coalg.Coalgebra)],
)
def test_help_shows_the_text_of_a_named_channel(name):
    value = getattr(coalg, name)
    assert value.__doc__ != type(value).__doc__
    assert value.__doc__.splitlines()[0] in pydoc.render_doc(value)


def test_the_reference_is_current():
    is_current = read(ROOT / "docs" / "reference.md") == REFERENCE["page"]()
    assert is_current, "run: python docs/reference.py"
