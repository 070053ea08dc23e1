"""Stating a law: `@law`, `@erratum` and `@cite`."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any

from coalg.exact.errors import InvalidTypeError, brief
from coalg.exact.inputs import function, whole
from coalg.exact.limits import check_size
from coalg.laws import domains
from coalg.laws.claims import Claim, claims_of
from coalg.laws.domains import Domain, as_domain
from coalg.laws.origins import Origin, Supply
from coalg.laws.verdict import Verdict


class Law:
    """A body that returns claims, with a domain for each argument. Calling it runs the body."""

    def __init__(self, body: Callable[..., Any], ranges: dict[str, Any], *, erratum: bool = False) -> None:
        self.body, self.is_erratum = function(body, "a law's body"), erratum
        self.name: str = getattr(body, "__name__", "law")
        # pytest puts a mark only on what has a `__name__`, and not on a "<lambda>".
        self.__name__ = self.name.strip("<>")
        self.argument = inspect.getdoc(body) or ""
        self.source = self.statement = ""
        self.correction: Law | None = None
        self._ranges: dict[str, tuple[Any, list[str]]] = {}
        for name, given in ranges.items():
            dependent = callable(given) and getattr(given, "__module__", None) != domains.__name__
            needs = list(inspect.signature(given).parameters) if dependent else []
            for need in needs:
                if need not in self._ranges:
                    raise InvalidTypeError(
                        f"the domain of {name} depends on {need}, which must come before it"
                    )
            self._ranges[name] = (given if dependent else as_domain(given, f"the domain of {name}"), needs)
        try:
            inspect.signature(body).bind(**ranges)
        except TypeError as error:
            raise InvalidTypeError(f"each argument of {self.name} needs one domain: {error}") from None
        # Kept with its module, so that a law is found even if its name is reused or it is made in a loop.
        home = getattr(body, "__globals__", {})
        home.setdefault("__laws__", []).append(self)
        # A body may come from a factory or a decorator in another module than the one that states the law.
        frame = inspect.currentframe()
        while frame and frame.f_code.co_name != "<module>":
            frame = frame.f_back
        if frame and frame.f_globals is not home:
            frame.f_globals.setdefault("__laws__", []).append(self)

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self.body(*arguments, **named)

    def arguments(self, origin: Origin) -> dict[str, Any]:
        built: dict[str, Any] = {}
        for name, (given, needs) in self._ranges.items():
            domain = given if isinstance(given, Domain) else given(**{need: built[need] for need in needs})
            built[name] = as_domain(domain, f"the domain of {name}").build(Supply(origin, (name,)))
        return built

    def claims(self, arguments: dict[str, Any]) -> list[Claim]:
        return claims_of(self.body(**arguments))

    def domains(self) -> dict[str, str]:
        """Each argument's domain, in words."""
        return {
            name: given.description if isinstance(given, Domain) else f"depending on {', '.join(needs)}"
            for name, (given, needs) in self._ranges.items()
        }

    def check(
        self, *, seed: int = 0, examples: int = 100, budget: int = 5_000_000, cases: int = 5000
    ) -> Verdict:
        """Test the law on up to `examples` inputs, and try to prove it.

        A proof that needs more than `budget` polynomial terms, or more than `cases` combinations of
        sizes and boundaries, is given up. The verdict depends on these arguments and never on the clock.
        """
        from coalg.laws.checker import check

        limits = whole(examples, "examples", 1), whole(budget, "the budget"), whole(cases, "cases")
        check_size("this many examples", limits[0])
        return check(self, whole(seed, "the seed"), *limits)

    def __repr__(self) -> str:
        return f"<{'erratum' if self.is_erratum else 'law'} {self.name}>"


def _decorator(body: Any, ranges: dict[str, Any], *, erratum: bool) -> Any:
    if body is not None:
        return Law(body, ranges, erratum=erratum)
    return lambda found: Law(found, ranges, erratum=erratum)


def law(body: None = None, /, **ranges: Any) -> Callable[[Callable[..., Any]], Law]:
    """Make a function a law. A keyword is an argument's domain, or a function from earlier ones to it.

    The body returns a claim, or returns or yields several. It must be a pure function that does not
    look at the types of its numbers.
    """
    return _decorator(body, ranges, erratum=False)  # type: ignore[no-any-return]


def erratum(body: None = None, /, **ranges: Any) -> Callable[[Callable[..., Any]], Law]:
    """`law`, for a statement that must come out refuted."""
    return _decorator(body, ranges, erratum=True)  # type: ignore[no-any-return]


def cite(source: str, statement: str, *, correction: Law | None = None) -> Callable[[Law], Law]:
    """Give a law its source and its statement in LaTeX; and an erratum the law that corrects it."""

    def cited(found: Law) -> Law:
        if not isinstance(found, Law):
            raise InvalidTypeError(f"@cite goes above @law or @erratum, and got {brief(found)}")
        found.source, found.statement, found.correction = source, statement, correction
        return found

    return cited
