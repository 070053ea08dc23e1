import html
import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from coalg.cli import gallery
from coalg.cli.main import main
from coalg.cli.pictures import write_demo_picture
from coalg.cli.recipes import FIGURES
from coalg.exact.errors import CoalgError

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run a command line in an empty folder, and give its exit status, output and errors."""
    monkeypatch.chdir(tmp_path)

    def command(line):
        return main(shlex.split(line)), *capsys.readouterr()

    return command


def description(path):
    if path.suffix == ".html":
        return html.unescape(re.search(r'name="description" content="(.*?)"', path.read_text())[1])
    with Image.open(path) as image:
        return image.info.get("Description") or image.info["comment"].decode()


def test_all_makes_every_figure_and_none_is_blank(run):
    status, out, err = run("figure --all -o new/folder --dpi 30")
    assert (status, err) == (0, "")
    assert [Path(line).stem for line in out.splitlines()] == list(FIGURES)
    for line in out.splitlines():
        with Image.open(line) as image:
            assert np.asarray(image.convert("L")).std() > 5, line


@pytest.mark.parametrize(
    "line",
    [
        "figure bars --dist '1/2|a b> + 1/2|$x$>' --seed 5 --dpi 40 -o first.png",
        "figure --alpha=1/3 spindles --scene continuum --cutoff 0.02 --start '' --seed 5 -o first.png",
        "animate galton-watson --spindles 5 --frames 3 --dpi 40 --seed 5 -o first.gif",
        "explore --start '(3, 1)' --height 2 --seed 5 -o first.html",
    ],
)
def test_a_files_metadata_holds_the_command_that_remakes_it_byte_for_byte(line, run):
    first = Path(line.split()[-1])
    assert run(line) == (0, f"{first}\n", "")
    remake = description(first).removeprefix("coalg ")
    second = Path(run(remake)[1].strip())
    assert first != second
    assert first.read_bytes() == second.read_bytes()
    run(remake.replace("--seed 5", "--seed 6"))
    assert first.read_bytes() != second.read_bytes().replace(b"--seed 6", b"--seed 5")


@pytest.mark.parametrize("sizes", ["3,1", "3 1", "[3, 1]", " (3,1,) ", "6 / 2, 1"])
def test_lists_and_negative_numbers_are_read_as_typed(sizes, run):
    assert run(f"figure restaurant --theta -1/4 --sizes '{sizes}' -o a.svg")[0] == 0
    assert re.findall(r"<!-- (\d+/\d+) -->", Path("a.svg").read_text()) == ["2/3", "2/15", "1/5"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("figure", "name a figure"),
        ("figure stick", "-o figure.png"),
        ("figure spindels -o a.png", "did you mean spindles"),
        ("figure '[red]' -o a.png", "no figure '[red]'; choose from"),
        ("figure stick urn -o a.png", "name one figure"),
        ("figure stick -o a.jpg", ".png or .svg or .pdf"),
        ("figure stick -o a.tex", "end the name in .pgf"),
        ("figure finality-square --square round -o a.tex", "infinite, finite, mean"),
        ("figure stick -o no/a.png", "no folder"),
        ("figure stick -o a.png --alpha 1", "it takes --breaks, --labels"),
        ("figure stick -o a.png --breaks", "needs a value"),
        ("figure stick -o a.png --breaks 3/2", "3/2"),
        ("figure stick -o a.png --labels a,b", "4"),
        ("figure stick -o a.png --format svg", "goes with --all"),
        ("figure stick -o a.png --seed -1", "seed"),
        ("figure stick -o a.png --dpi 0", "dpi"),
        ("figure spindles -o a.png --scene other", "no scene"),
        ("figure spindles -o a.png --level 99", "from 0 to 50"),
        ("figure spindles -o a.png --height 1e12", "limit"),
        ("figure --all stick -o all", "leave out"),
        ("figure --all -o all --format gif", "png or svg or pdf"),
        ("figure --all -o all --dpi 0", "dpi"),
        ("animate -o a.png", ".gif"),
        ("animate -o a.gif --frames 1", "frames"),
        ("animate -o a.gif --cutoff 1", "no option"),
        ("explore updown --scene continuum -o a.html", "one scene"),
        ("explore -o a.html --alpha 1", "alpha"),
    ],
)
def test_a_mistake_gives_one_line_status_two_and_no_file(line, cause, run, tmp_path):
    status, out, err = run(line)
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert cause in err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", FIGURES)
def test_every_option_of_every_figure_refuses_nonsense(name):
    for option in gallery.figure_options(name, {}).keys() - {"parents", "bif"}:  # any word is a name
        for value in ("nan", "1e999999999"):
            with pytest.raises(CoalgError):
                print(
                    gallery.make_figure(name, gallery.figure_options(name, {option: value}), 1), option, value
                )


def test_the_lists_show_names_with_their_defaults(run):
    assert re.findall(r"^([\w-]+):", run("figure --list")[1], re.MULTILINE) == list(FIGURES)
    assert "--cutoff (automatic)" in run("figure scaffolding --scene continuum --list")[1]
    assert run("animate --list") == run("explore --list")
    assert "--emigration 1/4" in run("animate --list")[1]


def test_a_terminal_shows_progress(run, monkeypatch):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    status, out, err = run("animate --start 3 --height 1 --frames 3 --dpi 40 -o a.gif")
    assert (status, out) == (0, "a.gif\n")
    assert "Animating" in err


def test_a_warning_is_one_line(run):
    status, out, err = run("animate --start 3 --height 1 --frames 2 --fps 45 --dpi 40 -o a.gif")
    assert (status, out, len(err.splitlines())) == (0, "a.gif\n", 1)
    assert err.startswith("coalg: warning: a GIF")


def test_files_for_latex_hold_their_command_and_every_file_written_is_named(run, tmp_path):
    out = run("figure evolution --height 2 -o a.pgf")[1] + run("figure finality-square -o a.tex")[1]
    assert [Path(line).suffix for line in out.split()] == [".pgf", ".png", ".tex"]
    assert sorted(out.split()) == sorted(path.name for path in tmp_path.iterdir())
    for first in Path("a.pgf"), Path("a.tex"):
        remake = first.read_text().splitlines()[0].removeprefix("% coalg ")
        assert Path(run(remake)[1].split()[0]).read_bytes() == first.read_bytes()


@pytest.mark.parametrize("value", ["", "3,1", "1/2|a> + 1/2|b>", "it's", '$x "y" `z` \\', "--x", "-1", "é"])
def test_a_spelt_option_reaches_the_command_unchanged_through_a_shell(value):
    line = f"printf '%s\\n' {gallery.spelt('name', value)}"
    words = subprocess.run(["sh", "-c", line], capture_output=True, encoding="utf-8").stdout.splitlines()
    assert "=".join(words) == f"--name={value}"


def test_the_demo_picture_is_the_default_figure(run, tmp_path):
    run("figure spindles -o default.png")
    assert write_demo_picture(tmp_path).read_bytes() == Path("default.png").read_bytes()


def test_the_demo_does_not_replace_a_users_own_spindles(run, tmp_path):
    run("figure spindles --alpha 1/3 --height 2 --dpi 30 -o spindles.png")
    own = Path("spindles.png").read_bytes()
    assert write_demo_picture(tmp_path) == tmp_path / "spindles-2.png"
    assert Path("spindles.png").read_bytes() == own


def test_the_gallery_shows_every_figure_with_todays_defaults():
    page = (DOCS / "gallery.md").read_text("utf-8")
    shown = re.findall(r"\]\((images/[\w-]+\.png)\)\n\n```sh\ncoalg figure ([\w-]+) -o \2\.png\n", page)
    assert [name for _, name in shown] == list(FIGURES)
    for image, name in shown:
        usual = gallery.command(["figure", name], gallery.figure_options(name, {}), ".png")
        assert description(DOCS / image).partition(" --seed")[0] == usual.partition(" -o ")[0]


def test_loading_the_commands_loads_nothing_heavy():
    code = "import sys, coalg.cli.pictures; print(sorted({'numpy', 'matplotlib', 'rich'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"
