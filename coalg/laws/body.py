"""The body of a law with its domains: building its arguments, and collecting its claims."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from types import CodeType
from typing import Any

from coalg.exact.errors import InvalidTypeError
from coalg.exact.floats import refusing_long_floats, rounded_from
from coalg.exact.inputs import function
from coalg.laws import domains
from coalg.laws.claims import Claim, Excluded, Reader, claims_in, read_by
from coalg.laws.domains import Domain, as_domain
from coalg.laws.origins import Origin, Supply
from coalg.streams.comparison import Difference


def _constants(x: Any) -> Iterator[Any]:
    if isinstance(x, CodeType | tuple | frozenset):
        for y in x.co_consts if isinstance(x, CodeType) else x:
            yield from _constants(y)
    else:
        yield x


class Quantified:
    """A function that returns claims, with a domain for each argument."""

    def __init__(self, body: Callable[..., Any], ranges: Mapping[str, Any]) -> None:
        self.body, self.ranges = function(body, "a law's body"), dict(ranges)
        self.name: str = getattr(body, "__name__", "law")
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

    def arguments(self, origin: Origin, seen: dict[str, Domain[Any]] | None = None) -> dict[str, Any]:
        """An element of each domain. The domains themselves are put in `seen`."""
        built: dict[str, Any] = {}
        for name, (given, needs) in self._ranges.items():
            made = given if isinstance(given, Domain) else given(**{need: built[need] for need in needs})
            domain = as_domain(made, f"the domain of {name}")
            built[name] = domain.build(Supply(origin, (name,), name))
            if seen is not None:
                seen[name] = domain
        return built

    def domains(self) -> dict[str, str]:
        """Each argument's domain, in words."""
        return {
            name: given.description if isinstance(given, Domain) else f"depending on {', '.join(needs)}"
            for name, (given, needs) in self._ranges.items()
        }

    @cached_property
    def _literals(self) -> set[int]:
        floats = (x for x in _constants(getattr(self.body, "__code__", None)) if isinstance(x, float))
        # Python works out 1 - 0.7 and 1 - 0.5**60 as it compiles, so a constant too may have been rounded.
        return {id(x) for x in floats if rounded_from(x) and not x.is_integer()}

    def is_typed(self, x: float) -> bool:
        """Whether a float is a short fraction that is written out in the body, as 0.25 may be."""
        return id(x) in self._literals

    def run(self, arguments: Mapping[str, Any], reader: Reader, made: list[Claim]) -> Difference | None:
        """Run the body, up to a claim that fails or a hypothesis that does. Its claims are put in `made`."""
        with read_by(reader), refusing_long_floats():
            try:
                for claim in claims_in(self.body(**arguments)):
                    made.append(claim)
                    if found := claim.difference(reader):
                        return found
            except Excluded:
                pass
        return None
