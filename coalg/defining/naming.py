"""Giving a model's laws and channels the call that makes them, by which they print, compare and pickle."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from coalg.exact.errors import brief
from coalg.exact.inputs import Size, size
from coalg.exact.plain_numbers import Plain
from coalg.exact.rational import Rational
from coalg.kets.channel import Channel, named_channel
from coalg.kets.dist import Dist, named
from coalg.kets.ket import Ket
from coalg.kets.outcomes import is_labelled
from coalg.kets.values import Model
from coalg.stored import Recipe

K = TypeVar("K")


def _shown(x: object) -> str:
    # The text of an unknown would spoil its proof, and that of a distribution takes time.
    return brief(x) if isinstance(x, int | str | Rational) else "..."


def sized_channel(name: str, law: Callable[[Size, Any], Dist[K]], n: Plain) -> Channel[Any, K]:
    """The channel x -> law(n, x), for a whole n from 0 up, which prints as `name(n)`.

    >>> from coalg import uniform
    >>> shifted = sized_channel("shifted", lambda n, x: uniform([x, x + n]), 2)
    >>> shifted, shifted(1)
    (shifted(2), 1/2|1> + 1/2|3>)
    """
    count = size(n, f"the size of {name}")
    title = f"{name}({_shown(count)})"

    def row(x: Any) -> Dist[K]:
        # The caller may go on to change a mapping.
        kept = (
            x
            if isinstance(x, Ket)
            else dict(x)
            if isinstance(x, Mapping)
            else x.copy()
            if is_labelled(x)
            else x
        )
        return named(law(count, x), f"{title}({_shown(x)})", Recipe(channel, (kept,)))

    ours = getattr(law, "__module__", "").startswith("coalg.")
    channel = named_channel(
        title, row, Recipe(name, (count,)) if ours else Recipe(sized_channel, (name, law, count))
    )
    if ours:
        channel.memo["sized"] = name, count
    return channel


def sized_as(channel: Callable[[Any], Any]) -> tuple[str, Size] | None:
    """The name and size of one of the library's own sized channels.

    >>> from coalg import binomial
    >>> sized_as(binomial(3)), sized_as(len)
    (('binomial', 3), None)
    """
    return channel.memo.get("sized") if isinstance(channel, Channel) else None


def method_channel(model: Model, name: str, row: Callable[[Any], Dist[K]]) -> Channel[Any, K]:
    """The channel that a model's property of this name gives.

    >>> from coalg import CRP
    >>> CRP(theta=1).arrival
    arrival
    """
    return named_channel(name, row, Recipe(getattr, (model, name)))


def method_law(model: Model, name: str, n: Size, law: Dist[K], *more: Size) -> Dist[K]:
    """The law by formula that `model.name(n, *more)` gives. It then pickles without its table.

    >>> from coalg import CRP
    >>> CRP(theta=1).partitions(500)
    <CRP(alpha=0, theta=1).partitions(500): too large to show; look up an outcome with [ ]>
    """
    plain = all(isinstance(x, int | str | Rational) for x in model.arguments().values())
    owner = repr(model) if plain else f"{type(model).__name__}(...)"
    shown = ", ".join(map(_shown, (n, *more)))
    return named(law, f"{owner}.{name}({shown})", Recipe(getattr(model, name), (n, *more)))
