"""Stating a law: `@law`, `@erratum` and `@cite`."""

from __future__ import annotations

import ast
import inspect
import textwrap
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from coalg.exact.errors import InvalidTypeError, brief
from coalg.exact.inputs import whole
from coalg.exact.limits import check_size
from coalg.exact.rational import Whole
from coalg.laws.body import Quantified
from coalg.laws.checker import check
from coalg.laws.claims import Claim
from coalg.laws.points import Point
from coalg.laws.proof import Proof
from coalg.laws.testing import Trial
from coalg.laws.verdict import Verdict
from coalg.prover.kit import BUDGET

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


def _code(body: Callable[..., Any]) -> str:
    """A function's source from its `def` on, if Python still has it."""
    try:
        lines = textwrap.dedent(inspect.getsource(body)).splitlines()
        if body.__name__ == "<lambda>":
            return _expression(body)
    except (OSError, TypeError, SyntaxError, AttributeError):
        return ""
    return "\n".join(lines[next((i for i, line in enumerate(lines) if line.startswith("def ")), 0) :])


def _expression(body: Callable[..., Any]) -> str:
    """A lambda's own source: the innermost one on its line that holds all of its code."""
    spans = [((a, c), (b, d)) for a, b, c, d in body.__code__.co_positions() if a and (c or d)]
    found = [
        node
        for node in _lambdas("".join(inspect.findsource(body)[0]))
        if node.lineno == body.__code__.co_firstlineno
        and all(
            (node.lineno, node.col_offset) <= a and b <= (node.end_lineno, node.end_col_offset)
            for a, b in spans
        )
    ]
    return ast.unparse(found[-1]) if found and spans else ""


@lru_cache(maxsize=4)
def _lambdas(source: str) -> list[ast.Lambda]:
    return [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Lambda)]


class Law(Quantified):
    """A body that returns claims, with a domain for each argument. Calling it runs the body.

    >>> from coalg.laws import Equal, probabilities
    >>> doubling = law(r=probabilities())(lambda r: Equal(r + r, 2 * r))
    >>> doubling.check().status, doubling(3)
    ('proved', Equal(6, 6))
    """

    def __init__(
        self,
        body: Callable[..., Any],
        ranges: Mapping[str, Any],
        *,
        erratum: bool = False,
        prose: str = "",
        listed: bool = True,
    ) -> None:
        super().__init__(body, ranges)
        self.is_erratum, self.prose = erratum, prose
        # pytest puts a mark only on what has a `__name__`, and not on a "<lambda>".
        self.__name__ = self.name.strip("<>")
        self.argument = inspect.getdoc(body) or ""
        self.source = self.statement = ""
        self.correction: Law | None = None
        if listed:
            self._register()

    def _register(self) -> None:
        """Keep it with its module, so that it is found even if its name is reused or it is made in a loop."""
        home = getattr(self.body, "__globals__", {})
        home.setdefault("__laws__", []).append(self)
        # A body may come from a factory or a decorator in another module than the one that states the law.
        frame = inspect.currentframe()
        while frame and frame.f_code.co_name != "<module>":
            frame = frame.f_back
        if frame and frame.f_globals is not home:
            frame.f_globals.setdefault("__laws__", []).append(self)

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self.body(*arguments, **named)

    def with_body(self, body: Callable[..., Any]) -> Law:
        """A law with the same domains and another body, which `coalg verify` and pytest do not collect."""
        return Law(body, self.ranges, erratum=self.is_erratum, listed=False)

    @property
    def strategy(self) -> SearchStrategy[dict[str, Any]]:
        """Its arguments by name, as a Hypothesis strategy."""
        from coalg.laws.strategies import strategy_of

        return strategy_of(self.arguments)

    def claims(self, arguments: Mapping[str, Any]) -> list[Claim]:
        """The claims that the body makes on these arguments, up to a hypothesis that fails."""
        made: list[Claim] = []
        self.run(arguments, lambda _: None, made)
        return made

    def holds_at(self, arguments: Mapping[str, Any]) -> bool | None:
        """Whether its claims hold on these arguments, with streams read to depth 24; None if it has none."""
        exactly = {name: Whole(x) if type(x) is int else x for name, x in arguments.items()}
        trial = Trial(self, Point(0), arguments=exactly)
        trial.run()
        return trial.broken is None if trial.claims else None

    def check(
        self, *, seed: int = 0, examples: int = 100, budget: int = BUDGET, cases: int = 5000
    ) -> Verdict:
        """Test the law on up to `examples` inputs, and try to prove it.

        A proof that needs more than `budget` polynomial terms and solver steps, or more than `cases`
        cases, is given up. The clock only stops a question on which the solver has stalled.
        """
        limits = whole(examples, "examples", 1), whole(budget, "the budget"), whole(cases, "cases")
        check_size("this many examples", limits[0])
        heading = Proof(_code(self.body), self.source, self.statement, self.prose, self.is_erratum)
        return check(self, heading, whole(seed, "the seed"), *limits)

    def __repr__(self) -> str:
        return f"<{'erratum' if self.is_erratum else 'law'} {self.name}>"


def _decorator(body: Any, ranges: dict[str, Any], *, erratum: bool) -> Any:
    prose = ranges.pop("prose") if isinstance(ranges.get("prose"), str) else ""
    if body is not None:
        return Law(body, ranges, erratum=erratum, prose=prose)
    return lambda found: Law(found, ranges, erratum=erratum, prose=prose)


def law(body: None = None, /, **ranges: Any) -> Callable[[Callable[..., Any]], Law]:
    """Make a function a law. A keyword is an argument's domain, or a function from earlier ones to it.

    The body returns a claim, or returns or yields several. It must be a pure function that does not
    look at the types of its numbers. `prose="..."` records a last step that the machine does not check.

    >>> from coalg.laws import AtMost, probabilities
    >>> @law(r=probabilities())
    ... def a_coin_varies_little(r):
    ...     return AtMost(r * (1 - r), "1/4")
    >>> a_coin_varies_little.check()
    a_coin_varies_little: proved, as stated
    """
    return _decorator(body, ranges, erratum=False)  # type: ignore[no-any-return]


def erratum(body: None = None, /, **ranges: Any) -> Callable[[Callable[..., Any]], Law]:
    """Like `law`, for a statement that must come out refuted, such as a misprint.

    >>> from coalg.laws import Equal, probabilities
    >>> @erratum(r=probabilities())
    ... def misprint(r):
    ...     return Equal((1 - r) ** 2, 1 - r**2)
    >>> verdict = misprint.check()
    >>> verdict.status, verdict.ok
    ('refuted', True)
    """
    return _decorator(body, ranges, erratum=True)  # type: ignore[no-any-return]


def cite(source: str, statement: str, *, correction: Law | None = None) -> Callable[[Law], Law]:
    """Give a law its source and its statement in LaTeX; and an erratum the law that corrects it.

    >>> from coalg.laws import Equal, probabilities
    >>> @cite("Folklore", "1 - (1 - r) = r")
    ... @law(r=probabilities())
    ... def complement(r):
    ...     return Equal(1 - (1 - r), r)
    >>> complement.source
    'Folklore'
    """

    def cited(found: Law) -> Law:
        if not isinstance(found, Law):
            raise InvalidTypeError(f"@cite goes above @law or @erratum, and got {brief(found)}")
        found.source, found.statement, found.correction = source, statement, correction
        return found

    return cited
