"""What the library's values share: symbols can be replaced in them, and they pickle by public names."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, ClassVar, NoReturn, Self

from coalg.exact.letters import GREEK_NAMES
from coalg.exact.plain_numbers import Plain
from coalg.exact.symbolic import Change, Substitution, substituted
from coalg.kets.outcomes import holds_unknowns
from coalg.notation.latex import Latex, Mathematical, escaped
from coalg.stored import Recipe


class HoldsSymbols:
    """A value in which symbols can be replaced."""

    __slots__ = ()

    def substituted(self, change: Change) -> Any:
        """The value with each symbolic number in it changed."""
        raise NotImplementedError

    def subs(self, values: Mapping[Any, Plain] | None = None, /, **named: Plain) -> Self:
        """Replace symbols, given by name or as keys. Values that make it invalid are refused.

        >>> from coalg import bernoulli, symbols
        >>> bernoulli(symbols("r")).subs(r="1/3")
        2/3|0> + 1/3|1>
        """
        change = Substitution(values, named)
        result: Self = self.substituted(change)
        change.check_names()
        return result


def changed_recipe(x: Any, change: Change) -> Recipe | None:
    """How to make a lazy value again after `subs`."""
    return Recipe(x.subs, (change.given,)) if isinstance(change, Substitution) else None


class Model(HoldsSymbols, Mathematical):
    """An immutable value with parameters, which prints, compares and pickles as the call that makes it.

    A subclass names its constructor's parameters in `fields`, and sets them once with `fix`.

    >>> from coalg import exact
    >>> class Coin(Model):
    ...     fields = ("bias",)
    ...     def __init__(self, bias):
    ...         self.fix(bias=exact(bias))
    >>> Coin(0.25), Coin(0.25) == Coin("1/4")
    (Coin(1/4), True)
    """

    fields: ClassVar[tuple[str, ...]]
    by_keyword: ClassVar[bool] = False

    def fix(self, **values: Any) -> None:
        """Set attributes, from the constructor."""
        self.__dict__.update(values)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"a {type(self).__name__} cannot be changed; make a new one")

    def arguments(self) -> dict[str, Any]:
        """What the constructor would be given to make it again.

        >>> from coalg import Beta
        >>> Beta(1, 2).arguments()
        {'a': 1, 'b': 2}
        """
        values = {name: getattr(self, name) for name in self.fields}
        return {name: dict(x) if isinstance(x, MappingProxyType) else x for name, x in values.items()}

    def substituted(self, change: Change) -> Self:
        return type(self)(**substituted(self.arguments(), change))

    def holds_unknowns(self) -> bool:
        """Whether it depends on an unknown of a proof. The checker calls this."""
        return any(
            holds_unknowns(tuple(x.items()) if isinstance(x, dict) else x) for x in self.arguments().values()
        )

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self.arguments() == other.arguments()

    def __hash__(self) -> int:
        parts = (frozenset(x.items()) if isinstance(x, dict) else x for x in self.arguments().values())
        return hash((type(self).__name__, *parts))

    def __reduce__(self) -> tuple[Any, ...]:
        kind = type(self)
        return Recipe(
            kind.__name__ if kind.__module__.startswith("coalg.") else kind, (), self.arguments()
        ).reduced()

    def __repr__(self) -> str:
        parts = (
            f"{k}={x!r}" if self.by_keyword else repr(x) for k, x in self.arguments().items() if x is not None
        )
        return f"{type(self).__name__}({', '.join(parts)})"

    def to_latex(self, writer: Latex) -> str:
        """The call that makes it, as mathematics. `latex` calls this."""
        given = {name: writer.value(x) for name, x in self.arguments().items() if x is not None}
        parts = (rf"\{name} = {text}" if name in GREEK_NAMES else text for name, text in given.items())
        name = type(self).__name__
        return (rf"\mathrm{{{name}}}" if name.isalnum() else escaped(name)) + writer.enclosed(
            "()", r",\ ".join(parts)
        )
