"""A stand-in for closures inside channels and predicates, which must pickle and compare by value."""

from collections.abc import Callable
from typing import Any


class Call:
    """A function with its first arguments filled in, and a name to print."""

    def __init__(self, name: str, function: Callable[..., Any], arguments: tuple[Any, ...] = ()) -> None:
        self.name, self.function, self.arguments = name, function, arguments

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Call) and (self.function, self.arguments) == (
            other.function,
            other.arguments,
        )

    def __hash__(self) -> int:
        return hash(self.function)

    def __call__(self, *rest: Any) -> Any:
        return self.function(*self.arguments, *rest)
