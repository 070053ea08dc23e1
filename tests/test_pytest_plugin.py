import pytest

HEAD = "import functools, pytest\nfrom coalg.laws import *\n"
FALSE = "def wrong():\n    return Equal(1, 2)\n"
TRUE = "def right():\n    return Equal(1, 1)\n"


@pytest.fixture
def outcomes(pytester):
    """Each test's name with its outcome, when pytest runs this module."""

    def run(source, *options):
        pytester.makepyfile(test_it=HEAD + source)
        record = pytester.inline_run(*options)
        assert not record.getfailedcollections()
        return sorted(
            (report.nodeid.partition("::")[2], "xfailed" if hasattr(report, "wasxfail") else report.outcome)
            for report in record.getreports("pytest_runtest_logreport")
            if report.when == "call" or not report.passed
        )

    return run


@pytest.mark.parametrize("order", ["{mark}\n@law()\n", "@law()\n{mark}\n"], ids=["above", "below"])
@pytest.mark.parametrize(
    ("mark", "outcome"),
    [
        ("@pytest.mark.filterwarnings('error')", "failed"),
        ("@pytest.mark.skip", "skipped"),
        ("@pytest.mark.skipif(True, reason='')", "skipped"),
        ("@pytest.mark.skipif(False, reason='')", "failed"),
        ("@pytest.mark.skipif('functools is not None')", "skipped"),
        ("@pytest.mark.xfail", "xfailed"),
        ("@pytest.mark.skipif(False, reason='')\n@pytest.mark.xfail(strict=True)", "xfailed"),
    ],
)
def test_marks(outcomes, order, mark, outcome):
    assert outcomes(order.format(mark=mark) + FALSE) == [("wrong", outcome)]


def test_a_strict_xfail_fails_a_true_law_and_marks_select(outcomes):
    source = f"@pytest.mark.xfail(strict=True)\n@law()\n{TRUE}@law()\n{FALSE}"
    assert outcomes(source, "-m", "xfail") == [("right", "failed")]


def test_marks_on_a_lambda_a_class_and_a_module(outcomes):
    source = """
pytestmark = pytest.mark.xfail
short = pytest.mark.skip(law()(lambda: Equal(1, 2)))
other = law()(functools.partial(Equal, 1, 2))
@pytest.mark.skip
class TestSome:
    inner = law()(lambda: Equal(1, 2))
"""
    assert outcomes(source) == [("TestSome::inner", "skipped"), ("other", "xfailed"), ("short", "skipped")]


def test_a_reused_name_hides_nothing(outcomes):
    source = f"@law()\n{FALSE}@law()\n{TRUE}".replace("right", "wrong")
    assert outcomes(source) == [("wrong", "passed"), ("wrong[0]", "failed")]
    assert outcomes(source, "test_it.py::wrong[0]") == [("wrong[0]", "failed")]


def test_laws_without_a_name_are_collected_once_each(outcomes, pytester):
    pytester.makepyfile(
        elsewhere=f"{HEAD}{TRUE}KEPT = {{0: [law()(right)]}}\n"
        "def state(n):\n    @law()\n    def made():\n        return Equal(n, 1)\n"
    )
    source = """
from elsewhere import KEPT, state
LISTED = [law(n=[n])(lambda n: Equal(n, 1)) for n in (1, 2)]
AGAIN = (LISTED, LISTED[0])
LISTED.append(LISTED)
state(2)
class Plain:
    @law()
    def inside():
        return Equal(1, 2)
"""
    assert outcomes(source) == [
        ("inside[0]", "failed"),
        ("lambda[0]", "passed"),
        ("lambda[1]", "failed"),
        ("made[0]", "failed"),
        ("right[0]", "passed"),
    ]


def test_a_law_that_exits_fails(outcomes):
    assert outcomes("@law()\ndef leaves():\n    raise SystemExit(0)") == [("leaves", "failed")]


def test_a_lazy_proxy_is_left_asleep(outcomes):
    source = f"""
class Lazy:
    @property
    def __class__(self):
        raise RuntimeError("settings are not configured")
settings = Lazy()
held = [settings]
LAWS = [law()(lambda: Equal(1, 1))]
@law()
{TRUE}"""
    assert outcomes(source) == [("lambda[0]", "passed"), ("right", "passed")]


def test_an_unrelated_project_loads_none_of_the_library(pytester):
    pytester.makepyfile(
        """
        import sys
        def test_modules():
            assert "pytest_coalg" in sys.modules and "coalg" not in sys.modules
        """
    )
    pytester.runpytest_subprocess().assert_outcomes(passed=1)
