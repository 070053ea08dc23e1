import json
import os
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from typesetting import compiled, needs_latex

from coalg.cli import workers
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


def test_the_demo(tmp_path, capsys, monkeypatch):
    # The catalogue has tests of its own, so one erratum will do here.
    monkeypatch.setattr(
        workers, "verdicts", lambda paths, _, *rest, real=workers.verdicts: real(paths, "s4_", *rest)
    )
    assert main(["demo", "-o", str(tmp_path / "new")]) == 0
    out = capsys.readouterr().out
    assert "1/60" in out
    assert "0 tested, 1 errata refuted, 0 failed" in out
    assert (tmp_path / "new" / "spindles.png").read_bytes().startswith(b"\x89PNG")


def write(folder, files):
    for name, source in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(source, encoding="utf-8")


@pytest.fixture
def statuses(tmp_path, capsys, monkeypatch):
    """The command's status on these files, and each law's name with its verdict."""
    monkeypatch.chdir(tmp_path)

    def run(files, *words):
        write(tmp_path, files)
        status = main(["verify", "--json", "--examples", "3", *words])
        return status, [(row["name"], row["status"]) for row in json.loads(capsys.readouterr().out)]

    return run


@pytest.mark.parametrize("jobs", "12")
def test_each_file_gets_its_own_neighbours(statuses, jobs, tmp_path, monkeypatch):
    early = "import helper\n@law()\ndef early():\n    return Equal(helper.N, 1)\n"
    late = "@law()\ndef late():\n    import other\n    return Equal(other.N, 1)\n"
    files = {f"{folder}/laws.py": HEAD + early + late for folder in "ab"}
    files |= {f"{f}/{name}.py": f"N = {n}" for n, f in enumerate("ab", 1) for name in ("helper", "other")}
    monkeypatch.syspath_prepend(tmp_path / "a")
    assert statuses(files, "a", "b", "-j", jobs) == (
        1,
        [("early", "proved"), ("late", "proved"), ("early", "refuted"), ("late", "refuted")],
    )


@pytest.mark.parametrize("jobs", "12")
def test_a_law_that_ends_its_process_is_an_error_and_the_rest_are_checked(statuses, jobs):
    ends = ["sys.exit()", "os._exit(0)", "os.kill(os.getpid(), signal.SIGTERM)", "raise GeneratorExit"]
    laws = "".join(f"@law()\ndef ends():\n    {end}\n{TRUE}" for end in ends)
    found = statuses({"laws.py": HEAD + "import os, signal, sys\n" + laws}, "laws.py", "-j", jobs)
    assert found == (1, [("ends", "error"), ("twice", "proved")] * 4)


def test_a_file_that_ends_its_process_is_an_error(statuses):
    files = {"a.py": HEAD + TRUE + "import os\nos._exit(0)", "b.py": HEAD + TRUE}
    assert statuses(files, ".") == (1, [("a.py", "error"), ("twice", "proved")])


def test_a_file_that_makes_other_laws_each_time_is_an_error(statuses):
    source = "import os\n@law()\ndef ends():\n    os.mkdir('seen')\n    os._exit(0)\n"
    source += "if os.path.exists('seen'):\n    law()(lambda: Equal(1, 1))\n" + FALSE
    assert statuses({"a.py": HEAD + source}, ".") == (1, [("ends", "error"), ("twice", "error")])


def test_workers_agree_on_the_order_of_a_set(statuses, monkeypatch):
    monkeypatch.delenv("PYTHONHASHSEED", raising=False)
    # Each law ends its worker, so that each is looked up by another process.
    source = """import os
def state(x):
    law()(lambda: (os.mkdir(x), os._exit(0)))
for x in set("abcdef"):
    state(x)
"""
    statuses({"laws.py": HEAD + source}, ".")
    assert all(Path(x).is_dir() for x in "abcdef")


WRONG = "def wrong():\n    return {}Equal(1, 2)\n"
SPELLINGS = [
    "from coalg import laws\n@laws.law()\n" + WRONG.format("laws."),
    "from coalg import (\n    Dist,\n    laws as L,\n)\n" + WRONG.format("L.") + "L.law()(wrong)",
    "import coalg . laws as L\n" + WRONG.format("L.") + "L.law()(wrong)",
    "import importlib\nL = importlib.import_module('.laws', 'coalg')\n"
    + WRONG.format("L.")
    + "L.law()(wrong)",
    "from second import *\n" + WRONG.format("") + "law()(wrong)",
    "import first\nfirst.state(2)",
    "from first import *\n@law()\n@wrapped\n" + WRONG.format(""),
]
FIRST = """from functools import wraps
from coalg.laws import *
def state(n):
    @law()
    def wrong():
        return Equal(1, n)
def wrapped(f):
    return wraps(f)(lambda: f())
"""


def test_a_folder_yields_its_laws_however_they_are_spelt_and_no_script_is_run(statuses):
    files = {f"file{i}.py": source for i, source in enumerate(SPELLINGS)}
    files |= {"first.py": FIRST, "second.py": "from first import *"}
    files |= {"package/__init__.py": "", "package/common.py": HEAD}
    files["package/inner.py"] = "from .common import *\n@law()\n" + WRONG.format("")
    files["script.py"] = "from coalg import *\n# laws of chance\nlaw = open('ran', 'w')"
    files[".hidden/laws.py"] = HEAD + TRUE
    assert statuses(files, ".", "-j", "2") == (1, [("wrong", "refuted")] * (len(SPELLINGS) + 1))
    assert not Path("ran").exists()


def test_law_may_come_from_outside_the_folder(statuses, tmp_path, monkeypatch):
    files = {"library/prelude.py": HEAD, "mine/a.py": "from prelude import *\n@law()\n" + WRONG.format("")}
    files["mine/b.py"] = "from prelude import Equal, law as rule\n@rule()\n" + WRONG.format("")
    files["mine/c.py"] = "from coalg import laws\ndef ("
    monkeypatch.syspath_prepend(tmp_path / "library")
    assert statuses(files, "mine") == (1, [("wrong", "refuted"), ("wrong", "refuted"), ("c.py", "error")])


def test_strict_fails_a_law_that_the_budget_leaves_tested(verify):
    source = "@law(r=tuples(probabilities(), 5))\ndef square(r):\n"
    source += "    return Equal(sum(r) ** 8, sum(r) ** 4 * sum(r) ** 4)\n"
    source += FALSE.replace("@law", "@erratum")
    found = [verify(source, *words.split()) for words in ("--strict", "--budget 1", "--budget 1 --strict")]
    assert [(status, out.splitlines()[-1]) for status, out in found] == [
        (0, "1 proved, 0 tested, 1 errata refuted, 0 failed"),
        (0, "0 proved, 1 tested, 1 errata refuted, 0 failed"),
        (1, "0 proved, 0 tested, 1 errata refuted, 1 failed"),
    ]


def command(*words, **options):
    return subprocess.Popen(
        [sys.executable, "-m", "coalg", "verify", *words], stdout=subprocess.PIPE, **options
    )


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a named pipe and SIGINT")
def test_a_verdict_is_printed_while_the_next_law_runs_and_ctrl_c_ends_that(tmp_path):
    os.mkfifo(tmp_path / "gate")
    waits = "@law()\ndef waits():\n    return Equal(open('gate').read(), '')\n"
    write(tmp_path, {"laws.py": HEAD + TRUE + waits})
    # A job in the background starts with Ctrl-C ignored.
    heeds = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with command(".", cwd=tmp_path, preexec_fn=heeds) as run, open(tmp_path / "gate", "wb", 0) as gate:
        assert [run.stdout.readline().split()[:2] for _ in "12"] == [
            [b"law", b"verdict"],
            [b"twice", b"proved"],
        ]
        run.send_signal(signal.SIGINT)
        assert run.wait() == 130
        with pytest.raises(BrokenPipeError):
            gate.write(b"to no worker")


def test_the_output_holds_only_verdicts_in_any_encoding(tmp_path):
    write(tmp_path, {"laws.py": HEAD + "import os\nos.write(1, b'noise')\n" + TRUE.replace("twice", "θ")})
    with command(str(tmp_path), env=os.environ | {"PYTHONIOENCODING": "latin-1"}) as run:
        lines = run.stdout.read().splitlines()
    assert (run.returncode, [line.split()[0] for line in lines]) == (0, [b"law", rb"\u03b8", b"1"])


ODD = '''
@law(r=probabilities(), word=["50% & $x_1$ #{ \\\\input{x} α≤ж"])
def é_ж(r, word):
    """Costs 5% & more: ~^_{ \\\\bad."""
    return Equal(dirac(word), dirac(r))
'''


@pytest.mark.parametrize("suffix", ["md", "tex"])
def test_a_report_has_every_verdict_and_the_status_stays(verify, tmp_path, suffix):
    (tmp_path / "broken.py").write_text("import coalg.laws\n1 / 0")
    out = tmp_path / f"proofs.{suffix}"
    status, printed = verify(TRUE + ODD, "--json", "--report", str(out))
    assert (status, [row["status"] for row in json.loads(printed)]) == (1, ["error", "proved", "refuted"])
    text = out.read_text("utf-8").lower()
    assert text.index("broken") < text.index("twice") < text.rindex("refuted")


@needs_latex
def test_a_report_compiles(verify, tmp_path):
    verify(TRUE + ODD, "--report", str(tmp_path / "proofs.tex"))
    text = compiled(tmp_path / "proofs.tex")
    assert [
        words for words in ("twice", "proved", "refuted", "5%&more", "[U+0436]") if words not in text
    ] == []


@pytest.mark.parametrize("name", ["laws.py", "a.pdf", "missing/a.md", "pipe.md"])
def test_a_report_that_cannot_be_written_is_refused_before_the_work(verify, tmp_path, name):
    os.mkfifo(tmp_path / "pipe.md")
    assert verify(TRUE, "--report", str(tmp_path / name)) == (2, "")
    assert (tmp_path / "laws.py").read_text() == HEAD + TRUE


def test_the_catalogue_gets_the_cores_and_a_file_gets_one(monkeypatch, verify):
    asked = []
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1, 2}, raising=False)
    monkeypatch.setattr(workers, "verdicts", lambda _, __, jobs, ___: (x for x in asked.append(jobs) or ()))
    main(["verify"]), verify(TRUE), main(["verify", "-j", "2"])
    assert asked == [3, 1, 2]
