import json
import os
import subprocess
import sys

import pytest

from coalg.cli.main import main


@pytest.mark.parametrize(
    ("arguments", "printed"),
    [
        (["binomial(2)(1/3)"], "4/9|0> + 4/9|1> + 1/9|2>"),
        (["-1/3 + 1/7 + 2**-70 - 0.5**70 + 2**2 - 4"], "-4/21"),
        (["a = symbols('a'); [(1 - a)**2 / 2], {0: (Fraction(1, 2),)}"], "([(1 - a)**2/2], {0: (1/2,)})"),
        (["10**5000 // 10**4999, 'a\\x1b[0m', None"], r"(10, a\x1b[0m, None)"),
        (
            ["uniform([1/3, 2, 3])", "--float"],
            "0.333333333333333|1/3> + 0.333333333333333|2> + 0.333333333333333|3>",
        ),
        # The sum of e^-1 / k! over k > 100, by mpmath.
        (["1 - poisson(1).cdf(100)", "--float"], "3.94147589063752e-161"),
        (
            ["import sympy; 1 - sympy.exp(-1) * sum(1 / sympy.factorial(k) for k in range(101))", "--float"],
            "3.94147589063752e-161",
        ),
        (
            ["import sympy; sympy.sqrt(2) - sympy.I / 3, sympy.oo", "--float"],
            "(1.4142135623731 - 0.333333333333333*I, oo)",
        ),
        (["poisson(1)[0], 1/10**400", "--float"], "(0.367879441171442, 1e-400)"),
        (["MarkovChain({0: bernoulli(1/4), 1: dirac(0)})", "--float"], "0 -> 0.75|0> + 0.25|1>\n1 -> 1|0>"),
        (["uniform(['[red]', '<b>'])"], "1/2|'<b>'> + 1/2|'[red]'>"),
        (["1e-400 > 0, uniform([0.1, 1_0.5])[1/10], float(1/3)**2 / 2"], f"(True, 1/2, {(1 / 3) ** 2 / 2})"),
        (
            ["geometric(1/2), Stream.naturals() / 2", "--float"],
            "(0.5|0> + 0.25|1> + 0.125|2> + 0.0625|3> + 0.03125|4> + ..., (0, 0.5, 1, 1.5, 2) ...)",
        ),
        (["Channel({0: bernoulli(1/4)}) << {1}", "--float"], "{0: 0.25}"),
        (["dirac('a')", "--latex"], r"1\left|\text{a}\right\rangle"),
    ],
)
def test_eval(arguments, printed, capsys):
    assert main(["eval", *arguments]) == 0
    assert capsys.readouterr().out == printed + "\n"


@pytest.mark.parametrize(
    ("arguments", "data"),
    [
        (["uniform([(1/2, 'a')])"], [{"outcome": ["1/2", "a"], "probability": "1"}]),
        (
            ["dirac(Multiset.of('aa'))", "--float"],
            [{"outcome": [{"outcome": "a", "count": 2}], "probability": 1.0}],
        ),
        (
            ["dirac(bernoulli(1))", "--float"],
            [{"outcome": [{"outcome": 1, "probability": "1"}], "probability": 1.0}],
        ),
        (["Channel({0: dirac(True)})"], [{"input": 0, "output": [{"outcome": True, "probability": "1"}]}]),
        (["Predicate({'a': 1})"], [{"key": "a", "value": "1"}]),
        (["{1/2: 2**60}"], [{"key": "1/2", "value": str(2**60)}]),
        (["1/3 * dirac(0)"], [{"outcome": 0, "weight": "1/3"}]),
        (["1/4, 1/10**400, poisson(1)[0], 0/1", "--float"], [0.25, "1e-400", 0.367879441171442, 0]),
    ],
)
def test_json(arguments, data, capsys):
    assert main(["eval", "--json", *arguments]) == 0
    assert json.loads(capsys.readouterr().out) == data


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["eval", "binomial(2)(2)"], "from 0 to 1"),
        (["eval", "1/2|a> + 1/2|b>"], "goes in quotes"),
        (["eval", "nothing"], "NameError"),
        (["eval", "x = 1"], "needs an expression"),
        (["eval", ""], "needs an expression"),
        (["eval", "geometric(1/2)", "--json"], "take(n)"),
        (["eval", "1/0"], "zero"),
        (["eval", "10**10**10"], "limit"),
        (["eval", "symbols('a')", "--float"], "symbolic"),
        (["eval", "1", "--latex", "--json"], "cannot be combined"),
        (["eval"], "Missing argument"),
        (["frobnicate"], "No such command"),
        (["verify", "--jobs", "0"], "--jobs"),
        (["verify", "--budget", "-1"], "--budget"),
        (["eval", "x = 1; x /= 0; x"], "zero"),
        (["eval", "x = 10; x **= 10**10; x"], "limit"),
        (["verify", "--seed", "x"], "--seed"),
        (["verify", "missing.py"], "no file"),
        (["verify", sys.executable], ".py files"),
        (["demo", "-o", __file__], "exists"),
    ],
)
def test_bad_input_is_one_line(arguments, words, capsys):
    assert main(arguments) == 2
    out, error = capsys.readouterr()
    assert (out, error.count("\n"), words in error) == ("", 1, True)


@pytest.mark.parametrize(
    ("source", "printed"),
    [
        ("x = 1; x /= 3; x", "1/3"),
        ("x = 3; x **= -2; x *= 0.1; x", "1/90"),
        ("x = 2; x **= 3; [0] * x == [0] * 8", "True"),
        ("d = {(0, 1): [2]}; d[0, 1][0] /= 6; d", "{(0, 1): [1/3]}"),
        ("i = iter([1, 0]); a = [1, 1]; a[next(i)] /= 7; a, next(i)", "([1, 1/7], 0)"),
        ("class A:\n  n = 2\n  n /= 6\n  m = 5\nrest = [A]; rest.pop().m **= -1; A.n, A.m", "(1/3, 1/5)"),
        ("a = [1, 1]\ndef f():\n  a[1] /= 3\n  return 7\na[0] /= f(); a", "[1/7, 1/3]"),
        ("x = 1\ndef f():\n  global x\n  x /= 3\nf(); x", "1/3"),
        ("import numpy; a = b = numpy.ones(2); a /= 4; a[1:] **= 2; b.tolist()", "[0.25, 0.0625]"),
    ],
)
def test_assignment_operators_are_exact_and_otherwise_pythons(source, printed, capsys):
    assert main(["eval", source]) == 0
    assert capsys.readouterr().out == printed + "\n"


def test_a_pipe_that_cannot_hold_the_result_gets_none_of_it():
    def run(*words):
        command = [sys.executable, "-m", "coalg", "eval", "dirac(chr(952))", *words]
        return subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})

    refused = run()
    assert (refused.returncode, refused.stdout, refused.stderr.count(b"\n")) == (2, b"", 1)
    assert b"cp1252" in refused.stderr
    assert json.loads(run("--json").stdout) == [{"outcome": "θ", "probability": "1"}]


def test_version(capsys):
    assert main(["--version"]) == 0
    assert capsys.readouterr().out.startswith("coalg 0.")


@pytest.mark.parametrize("prepare", ["pass", "sys.modules['IPython'] = None"], ids=["IPython", "plain"])
def test_the_console(prepare, tmp_path, monkeypatch):
    for name in ("HOME", "IPYTHONDIR"):
        monkeypatch.setenv(name, str(tmp_path))
    program = f"import sys; {prepare}; from coalg.cli.main import main; main([])"
    run = subprocess.run(
        [sys.executable, "-c", program],
        input="bernoulli('1/3')\n",
        capture_output=True,
        text=True,
        check=True,
    )
    assert "2/3|0> + 1/3|1>" in run.stdout
    assert ("IPython" in run.stdout) == (prepare == "pass")


def test_the_import_is_light():
    heavy = {"sympy", "numpy", "hypothesis", "matplotlib", "flint", "mpmath"}
    program = f"import coalg, sys; print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"
