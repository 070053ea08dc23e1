"""BIF, in the forms that it is published in."""

import gzip

import pytest

from coalg import *

PLAIN = """network garden {
}
variable rain {
  type discrete [ 2 ] { yes, no };
}
variable sun {
  type discrete [ 3 ] { <5, 5-12, 12+ };
}
variable lawn {
  type discrete [ 2 ] { Wet/Damp, dry };
}
probability ( rain ) {
  table 0.2, 0.8;
}
probability ( sun ) {
  table 0.3333, 0.3333, 0.3333;
}
probability ( lawn | rain, sun ) {
  (yes, <5) 0.9, 0.1;
  (no, <5) 0.3, 0.7;
  (yes, 5-12) 0.6, 0.4;
  (no, 5-12) 0.0, 1.0;
  (yes, 12+) 0.6, 0.4;
  (no, 12+) 0.0, 1.0;
}
"""
HEAD = PLAIN[: PLAIN.index("probability ( lawn")]
WET = {("yes", "<5"): "0.9", ("no", "<5"): "0.3", ("yes", "5-12"): "0.6", ("yes", "12+"): "0.6"}
GARDEN = Network(
    rain="1/5|yes> + 4/5|no>",
    sun=uniform(["<5", "5-12", "12+"]),
    lawn=lambda rain, sun: bernoulli(WET.get((rain, sun), 0)).map(["dry", "Wet/Damp"].__getitem__),
)
JAVA_BAYES = """// A network; with { marks } in a comment
network "The Garden" { // 3 variables
    property "credal-set constant-density-bounded 1.1" ;
}
/* a comment
   of two lines */
variable "rain" { type discrete[2] { "yes" "no" }; property "position = (218, 195); http://x/*y" ; }
variable "sun" { property it's = {odd} ; type discrete[3] { "<5" "5-12" "12+" }; }
variable "lawn" { type discrete[2] { "Wet/Damp" "dry" }; }
probability ( "lawn" "rain" "sun" ) { // 12 values
    table 0.9 0.6 0.6 0.3 0 0 // wet; then dry
          0.1 0.4 0.4 /* ; */ 0.7 1 1 ;
}
probability ( "rain" ) { property a = b; table 2e-1 8.0E-01 ; }
probability ( "sun" ) { default .33 .33 .33 ; }
"""


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        JAVA_BAYES,
        "\ufeff" + JAVA_BAYES.replace("\n", "\r\n"),
        JAVA_BAYES.replace("\n", "\r"),
        PLAIN.replace("\n", "").replace(", ", ","),
        HEAD + "probability(lawn|rain,sun){(no,<5) .3,.7; default .6,.4; (yes,<5) .9,.1;"
        "(no 5-12) 0 1; (no 12+) 0 1;}",
    ],
)
def test_every_form_is_the_same_network(text):
    net = Network.from_bif(text)
    assert net == GARDEN
    assert net.states("rain") == ("yes", "no")


def test_names_may_hold_blanks():
    net = Network.from_bif(
        "variable blood pressure { type discrete [2] { very low, très haut }; }"
        'variable b { type discrete [2] { "x, y", table }; }'
        "probability ( blood pressure ) { table 0.25, 0.75; }"
        "probability ( b | blood pressure ) { (very low) 1, 0; (très haut) 0, 1; }"
    )
    assert net.marginal("b") == Dist({"x, y": "1/4", "table": "3/4"})


def one_row(row):
    states = ", ".join(f"s{i}" for i in range(row.count(",") + 1))
    text = f"variable a {{ type discrete [{row.count(',') + 1}] {{ {states} }}; }}"
    text += f"probability (a) {{ table {row}; }}"
    return Network.from_bif(text).marginal("a")


@pytest.mark.parametrize(
    "row",
    [
        "0.33, 0.33, 0.33",
        "0.13, 0.88",
        "0.5, 0.167, 0.167, 0.167",
        "9.99988e-01, 1.23457e-05",
        "0.30000000000000004, 0.7",
    ],
)
def test_rounded_rows_are_scaled(row):
    assert one_row(row) == Dist.from_weights({f"s{i}": x for i, x in enumerate(row.split(","))})


@pytest.mark.parametrize(
    "row",
    [
        "0.5, 0.6",
        "0.2, 0.7",
        "0.5, 0.45",
        "0.500, 0.498",
        "0.9, 0.0, 0.0, 0.0",
        "1, 1",
        "0, 0",
        "1.2, -0.2",
        "20, 80",
    ],
)
def test_other_rows_are_refused_by_name(row):
    with pytest.raises(InvalidValueError, match="the row of 'a'"):
        one_row(row)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("0.3, 0.7", "0.3, 0.5", "line 20: the row of 'lawn' at 'rain' = 'no', 'sun' = '<5' adds up to 0.8"),
        ("  (no, <5) 0.3, 0.7;\n", "", "'sun' = '<5' is missing"),
        ("(no, <5)", "(yes, <5)", "given twice"),
        ("(no, <5)", "(no, <6)", "not states of the parents"),
        ("(no, <5)", "(no)", "not states of the parents"),
        ("0.3, 0.7", "0,3, 0,7", "needs 2 numbers"),
        ("0.3, 0.7", "0.3, NaN", "'NaN'"),
        ("0.3, 0.7;", "0.3, 0.7", "does not end with ;"),
        ("[ 3 ]", "[ 4 ]", "needs 4 different states"),
        ("yes, no", "yes, yes", "needs 2 different states"),
        ("discrete [ 3 ]", "continuous", "discrete"),
        ("| rain,", "| snow,", "'snow' is not declared"),
        ("variable sun", "variable rain", "declared twice"),
        ("probability ( sun )", "probability ( rain )", "two probability blocks"),
        ("probability ( rain ) {\n  table 0.2, 0.8;\n}", "", "'rain' has no probability block"),
        ("( rain ) {\n  table", "( rain | lawn ) {\n  default", "cycle"),
        ("network garden", "/* network garden", "never closed"),
        ("network garden", "<?xml", "line 1: expected network"),
    ],
)
def test_faults_are_named(old, new, cause):
    with pytest.raises(InvalidValueError, match=cause):
        Network.from_bif(PLAIN.replace(old, new))


def test_a_file_that_is_cut_short_is_refused():
    for end in range(0, len(PLAIN) - 2, 3):
        with pytest.raises(InvalidValueError):
            Network.from_bif(PLAIN[:end])


def test_a_misspelt_state_is_refused():
    net = Network.from_bif(PLAIN)
    for query in (
        lambda: net.given(rain="Yes"),
        lambda: net.given(rain={"yes", "No"}),
        lambda: net.do(rain=1),
    ):
        with pytest.raises(InvalidValueError, match="no state"):
            query()


@pytest.mark.parametrize("name", ["net.bif", "net.bif.gz"])
def test_a_round_trip_keeps_fractions_and_any_states(tmp_path, name):
    odd = [0, "0", None, (1, "a"), 'say "`x`";', "a b", "//", "", "é\n", Multiset("2|a>"), exact("1/3"), 0.5]
    net = Network(
        {"odd one": uniform(odd), "b": ("odd one", lambda x: bernoulli("1/7" if x else "1e-30"))},
        c=uniform("x/"),
    )
    net.write(tmp_path / name)
    back = Network.read(tmp_path / name)
    assert back == net
    assert back.states("odd one") == net.states("odd one")
    assert back.to_bif() == net.to_bif()


def test_an_edit_overrides_the_exact_values_that_were_written():
    text = Network(a=bernoulli("1/3")).to_bif()
    edited = text.replace("0.66666666666666667, 0.33333333333333333", "0.9, 0.1").replace("0, 1 }", "u, v }")
    assert Network.from_bif(edited).marginal("a") == Dist("0.9|u> + 0.1|v>")


def test_what_bif_cannot_hold_is_refused(tmp_path):
    for net, cause in [
        (GARDEN.given(rain="yes"), "evidence"),
        (Network(a=bernoulli(symbols("p"))), "symbolic"),
        (Network(a=dirac(object())), "Python objects"),
        (Network({'"': dirac(0)}), "name"),
    ]:
        with pytest.raises(CoalgError, match=cause):
            net.write(tmp_path / "net.bif")
    assert not list(tmp_path.iterdir())


def test_bytes_that_are_not_text_are_refused(tmp_path):
    for name, data in [("a.bif", PLAIN.encode("utf-16")), ("a.bif.gz", gzip.compress(PLAIN.encode())[:50])]:
        (tmp_path / name).write_bytes(data)
        with pytest.raises(InvalidValueError, match=r"UTF-8|unzipped"):
            Network.read(tmp_path / name)
