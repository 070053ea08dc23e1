"""The words of each refusal in the models and streams, with the sizes that it estimates.

refusals.txt has a request on one line, and on the next what the user then reads.
"""

from pathlib import Path

import pytest

import coalg
from coalg import *

LINES = Path(__file__).with_name("refusals.txt").read_text(encoding="utf-8").splitlines()


def answer(request):
    names = {
        "p": symbols("p"),
        "die": uniform(range(1, 7)),
        "naturals": Stream.naturals(),
        "stick": geometric("1/2"),
        "crp": CRP(alpha="1/2", theta=1),
        "two": CRP(alpha=-1, theta=2),
        "row": OrderedCRP(theta=1),
    }
    try:
        return repr(eval(request, vars(coalg) | names))
    except (CoalgError, AttributeError) as error:
        return f"{type(error).__name__}: {str(error).partition(', past the limit')[0]}"


@pytest.mark.parametrize(
    ("request_", "expected"), list(zip(LINES[::2], LINES[1::2], strict=True)), ids=LINES[::2]
)
def test_what_the_user_reads(request_, expected):
    assert answer(request_) == expected.strip()
