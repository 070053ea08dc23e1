import re
from pathlib import Path

import nbclient
import nbformat
import pytest

import coalg

ROOT = Path(__file__).parents[1]


def test_the_notebook_runs_and_shows_mathematics():
    notebook = nbclient.execute(nbformat.read(ROOT / "docs" / "tour.ipynb", as_version=4))
    shown = [cell.outputs[-1].data for cell in notebook.cells if cell.cell_type == "code"]
    assert all("text/latex" in data for data in shown[:-1])
    assert "proved, all sizes" in shown[-2]["text/plain"]
    assert "image/png" in shown[-1]


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([\w./-]+\.\w+)[#)]", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_reference_names_everything():
    words = set(re.findall(r"\w+", (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")))
    assert set(coalg.__all__) <= words
