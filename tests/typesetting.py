"""Compiling LaTeX in a test."""

import shutil
import subprocess

import pytest

needs_latex = pytest.mark.skipif(
    not all(map(shutil.which, ["pdflatex", "kpsewhich", "pdftotext", "pdftoppm"]))
    or subprocess.run(["kpsewhich", "tikz.sty", "standalone.cls"], capture_output=True).returncode != 0,
    reason="pdflatex, TikZ, the standalone class or Poppler is missing",
)


def compiled(source):
    """The text of the PDF that this file compiles to, without its spaces."""
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", source.name]
    result = subprocess.run(command, cwd=source.parent, capture_output=True, text=True, errors="replace")
    assert result.returncode == 0, result.stdout[-2000:]
    text = subprocess.check_output(["pdftotext", "-raw", source.with_suffix(".pdf"), "-"], encoding="utf-8")
    return "".join(text.split())
