"""How values are pickled: as a call of a public name, so that no pickle depends on where code lies.

Pickles name this module and `rebuild`, so those two names never change.
"""

import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from operator import attrgetter
from types import FunctionType, MappingProxyType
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
    """The public call that makes a value. One that holds a closure pickles and compares by it.

    >>> make, arguments = Recipe("binomial", (2,)).reduced()
    >>> make(*arguments)
    binomial(2)
    """

    maker: str | Callable[..., Any]
    arguments: tuple[Any, ...] | None = None
    named: Mapping[str, Any] | None = None

    def reduced(self) -> tuple[Any, ...]:
        """What `__reduce__` returns."""
        arguments = None if self.arguments is None else tuple([_storable(x) for x in self.arguments])
        call = _storable(self.maker), arguments
        return rebuild, (*call, self.named) if self.named else call


class Public:
    """A public function, which pickles as its name. One that many values share is stored and found once."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __call__(self, *arguments: Any) -> Any:
        return rebuild(self.name, arguments)

    def __reduce__(self) -> tuple[Any, ...]:
        return rebuild, (self.name, None)


class _Partial:
    def __init__(self, f: "partial[Any]") -> None:
        self.recipe = Recipe(partial, (f.func, *f.args), f.keywords)

    def __reduce__(self) -> tuple[Any, ...]:
        return self.recipe.reduced()


def _storable(x: Any) -> Any:
    """An argument as a pickle holds it. Left alone, `bernoulli` would be stored under its file's name."""
    if isinstance(x, FunctionType):
        for prefix in ("", "defining."):
            with suppress(AttributeError):
                if public(prefix + x.__name__) is x:
                    return Public(prefix + x.__name__)
    return _Partial(x) if type(x) is partial else dict(x) if type(x) is MappingProxyType else x
