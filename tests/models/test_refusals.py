"""Each refusal in the models and streams has the right type, and names its cause.

refusals.txt has a request on one line, and on the next the error's type and words that it must hold.
"""

import re
from pathlib import Path

import pytest

import coalg
from coalg import *

LINES = Path(__file__).with_name("refusals.txt").read_text(encoding="utf-8").splitlines()
NAMES = {
    "p": symbols("p"),
    "die": uniform(range(1, 7)),
    "naturals": Stream.naturals(),
    "stick": geometric("1/2"),
    "crp": CRP(alpha="1/2", theta=1),
    "two": CRP(alpha=-1, theta=2),
    "row": OrderedCRP(theta=1),
}


@pytest.mark.parametrize(("call", "error"), list(zip(LINES[::2], LINES[1::2], strict=True)), ids=LINES[::2])
def test_the_type_and_the_cause(call, error):
    kind, _, cause = error.strip().partition(": ")
    with pytest.raises(eval(kind), match=".*".join(map(re.escape, cause.split(" ... ")))):
        eval(call, vars(coalg) | NAMES)


def test_a_law_too_large_to_show_says_what_it_is():
    assert repr(binomial(10**7)(Rational(1, 3))).startswith("<binomial(10000000)(1/3): too large to show")
    assert repr(multinomial(1000)(NAMES["die"])).startswith("<multinomial(1000)(...): too large to show")
    assert repr((polya(2), iid(2), NAMES["crp"].arrival)) == "(polya(2), iid(2), arrival)"
