"""What the parametrised models share: they are immutable values that print as the call that makes them."""

from typing import Any, ClassVar, NoReturn, Self

from coalg.kets.ket import HoldsSymbols
from coalg.kets.latex import Latex, Mathematical
from coalg.kets.replacing import Values, replaced

_GREEK = {"alpha": r"\alpha", "theta": r"\theta"}


class Model(HoldsSymbols, Mathematical):
    """A subclass lists its constructor's parameters in `_fields`, and sets them once with `_set`."""

    _fields: ClassVar[tuple[str, ...]]
    _by_keyword: ClassVar[bool] = False

    def _set(self, **values: Any) -> None:
        self.__dict__.update(values)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"a {type(self).__name__} cannot be changed; make a new one")

    def _parameters(self) -> dict[str, Any]:
        values = {name: getattr(self, name) for name in self._fields}
        return {name: dict(x) if type(x).__name__ == "mappingproxy" else x for name, x in values.items()}

    def _replaced(self, values: Values) -> Self:
        return type(self)(**replaced(self._parameters(), values))

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self._parameters() == other._parameters()

    def __hash__(self) -> int:
        parts = (frozenset(x.items()) if isinstance(x, dict) else x for x in self._parameters().values())
        return hash((type(self).__name__, *parts))

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuilt, (type(self), self._parameters())

    def __repr__(self) -> str:
        parts = (
            f"{k}={x!r}" if self._by_keyword else repr(x)
            for k, x in self._parameters().items()
            if x is not None
        )
        return f"{type(self).__name__}({', '.join(parts)})"

    def _latex(self, writer: Latex) -> str:
        given = {name: writer.value(x) for name, x in self._parameters().items() if x is not None}
        parts = (f"{_GREEK[name]} = {text}" if name in _GREEK else text for name, text in given.items())
        return rf"\mathrm{{{type(self).__name__}}}" + writer.enclosed("()", r",\ ".join(parts))


def _rebuilt(kind: type[Model], parameters: dict[str, Any]) -> Model:
    return kind(**parameters)
