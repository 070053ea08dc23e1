import json

import pytest

from coalg.cli.main import main

HEAD = "from coalg import *\nfrom coalg.laws import *\nprint('noise')\n"
TRUE = "@law(r=probabilities())\ndef twice(r):\n    return Equal(r + r, 2 * r)\n"
FALSE = TRUE.replace("r + r, 2 * r", "bernoulli(r).map(lambda x: '[red]' * x), dirac('')")


@pytest.fixture
def verify(tmp_path, capsys):
    def run(source, *options, name="laws.py"):
        (tmp_path / name).write_text(HEAD + source)
        return main(["verify", str(tmp_path), *options]), capsys.readouterr().out

    return run


def test_a_true_law(verify):
    status, out = verify(TRUE)
    assert (status, out.split("\n")[1].split()) == (0, ["twice", "proved", "as", "stated"])


def test_a_false_law_is_not_hidden_by_a_later_one_of_its_name(verify):
    status, out = verify(FALSE + TRUE)
    assert status == 1
    assert "left:  1/2|''> + 1/2|'[red]'>" in out
    assert out.endswith("1 proved, 0 tested, 0 errata refuted, 1 failed\n")


@pytest.mark.parametrize(
    ("source", "status"),
    [
        (FALSE.replace("@law", "@erratum"), 0),
        (TRUE.replace("@law", "@erratum"), 1),
        ("", 1),
        ("def (", 1),
        (TRUE + "raise SystemExit", 1),
    ],
)
def test_the_status(verify, source, status):
    assert verify(source)[0] == status


def test_json_is_the_same_on_any_number_of_workers(verify):
    one, two = (
        json.loads(verify(TRUE + FALSE, "--json", "--examples", "7", "--seed", "3", "--jobs", jobs)[1])
        for jobs in "12"
    )
    assert one == two
    assert [(row["status"], row["examples"], row["counterexample"]) for row in one] == [
        ("proved", 7, {}),
        ("refuted", 1, {"r": "1/2"}),
    ]


def test_choosing_from_the_catalogue(capsys):
    assert main(["verify", "-k", "R3_"]) == 0
    assert "1/2520 != 1/168" in capsys.readouterr().out
    assert main(["verify", "-k", "no such law"]) == 1
    assert "found no law" in capsys.readouterr().err


def test_the_demo(tmp_path, capsys):
    assert main(["demo", "-o", str(tmp_path / "new")]) == 0
    out = capsys.readouterr().out
    assert "1/60" in out
    assert "11 errata refuted, 0 failed" in out
    assert (tmp_path / "new" / "spindles.png").read_bytes().startswith(b"\x89PNG")
