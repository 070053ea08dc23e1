"""How values are pickled: as a call of a public name, so that no pickle depends on where code lies.

Pickles name this module and `rebuild`, so those two names never change.
"""

import sys
from collections.abc import Callable, Mapping
from operator import attrgetter
from typing import Any, NamedTuple


def rebuild(
    maker: str | Callable[..., Any], arguments: tuple[Any, ...] | None, named: Mapping[str, Any] | None = None
) -> Any:
    """Call `maker`, which may be a name in `coalg` such as "Dist.from_weights". With None, just find it."""
    found = attrgetter(maker)(sys.modules["coalg"]) if isinstance(maker, str) else maker
    return found if arguments is None else found(*arguments, **(named or {}))


class Recipe(NamedTuple):
    """The public call that makes a value. One that holds a closure pickles and compares by it."""

    maker: str | Callable[..., Any]
    arguments: tuple[Any, ...] | None = None
    named: Mapping[str, Any] | None = None

    def reduced(self) -> tuple[Any, ...]:
        """What `__reduce__` returns."""
        return rebuild, tuple(self) if self.named else (self.maker, self.arguments)
