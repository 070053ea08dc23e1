"""How values are pickled: as a call of a public name, so that no pickle depends on where code lies.

Pickles name this module and `rebuild`, so those two names never change.
"""

import sys
from collections.abc import Callable, Mapping
from operator import attrgetter
from types import FunctionType
from typing import Any, NamedTuple


def public(name: str) -> Any:
    """What a name in `coalg` stands for, such as "Dist.from_weights"."""
    return attrgetter(name)(sys.modules["coalg"])


def rebuild(
    maker: str | Callable[..., Any], arguments: tuple[Any, ...] | None, named: Mapping[str, Any] | None = None
) -> Any:
    """Call `maker`, which may be a public name. With None for the arguments, just find it."""
    found = public(maker) if isinstance(maker, str) else maker
    return found if arguments is None else found(*arguments, **(named or {}))


class Recipe(NamedTuple):
    """The public call that makes a value. One that holds a closure pickles and compares by it."""

    maker: str | Callable[..., Any]
    arguments: tuple[Any, ...] | None = None
    named: Mapping[str, Any] | None = None

    def reduced(self) -> tuple[Any, ...]:
        """What `__reduce__` returns."""
        arguments = None if self.arguments is None else tuple([_by_name(x) for x in self.arguments])
        return rebuild, (self.maker, arguments, self.named) if self.named else (self.maker, arguments)


class _Public:
    def __init__(self, name: str) -> None:
        self.name = name

    def __reduce__(self) -> tuple[Any, ...]:
        return rebuild, (self.name, None)


def _by_name(x: Any) -> Any:
    """A public function, as in `Channel(bernoulli)`, would otherwise be stored under the name of its file."""
    if isinstance(x, FunctionType) and getattr(sys.modules["coalg"], x.__name__, None) is x:
        return _Public(x.__name__)
    return x
