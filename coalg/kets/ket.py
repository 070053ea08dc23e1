"""What multisets and distributions share: both are finite formal sums, written with kets."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import chain, repeat
from numbers import Number
from numbers import Rational as Exact
from typing import Any, ClassVar, Self, TypeVar

from coalg.exact.errors import InvalidTypeError, InvalidValueError, brief
from coalg.exact.inputs import sequence, substitution
from coalg.exact.rational import Rational

K = TypeVar("K")
V = TypeVar("V")

_PLAIN = {int, str, bool, Rational}
DEEPEST = 64
"""How far tuples and kets may be nested in ket text."""

Term = tuple[Any, Any]
"""An outcome and its coefficient."""


class HoldsSymbols:
    """A value in which symbols can be replaced. `replacing` knows kets; any other defines `_replaced`."""

    __slots__ = ()

    def subs(self, values: Mapping[Any, object] | None = None, /, **named: object) -> Self:
        """Replace symbols, given by name or as keys. Values that make it invalid are refused."""
        from coalg.kets.replacing import replaced

        return replaced(self, substitution(values, named))  # type: ignore[no-any-return]


class Ket(HoldsSymbols, Mapping[K, V]):
    """A formal sum, as a mapping from outcomes to coefficients."""

    __slots__ = ()
    brackets: ClassVar[str]
    """What encloses it when it is itself an outcome."""

    @abstractmethod
    def _glimpse(self, most: int) -> list["Term | Gap"]:
        """About `most` terms in order, with a remark in the place of any that are left out."""

    @abstractmethod
    def _rank(self) -> Any:
        """What it sorts by, among its kind."""

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] or default

    def to_dict(self) -> dict[K, V]:
        return dict(self.items())

    def __str__(self) -> str:
        from coalg.kets.text import Text

        return Text(complete=True).ket(self)

    def __repr__(self) -> str:
        from coalg.kets.text import Text

        return Text().ket(self)

    def latex(self) -> str:
        """The complete sum in LaTeX, for a math environment."""
        from coalg.kets.latex import Latex

        return Latex(complete=True).ket(self)

    def _repr_latex_(self) -> str:
        from coalg.kets.latex import Latex

        return f"${Latex().ket(self)}$"


def unhashable(outcomes: Iterable[object]) -> InvalidTypeError | None:
    """The error for the first of these values that cannot be an outcome, if there is one."""
    for x in outcomes:
        try:
            hash(x)
        except TypeError:
            return InvalidTypeError(
                f"an outcome must be hashable, and {brief(x)} is not; use a tuple, frozenset or Multiset"
            )
    return None


def tally(outcomes: Iterable[K], amounts: Iterable[Any]) -> dict[K, Any]:
    """Add up the amounts of equal outcomes."""
    table: dict[K, Any] = {}
    x = None
    try:
        for x, amount in zip(outcomes, amounts):  # noqa: B905
            if x in table:
                table[x] += amount
            else:
                table[x] = amount
    except TypeError as error:
        raise unhashable([x]) or error from None
    return checked_outcomes(table)


def checked_outcomes(table: dict[K, Any]) -> dict[K, Any]:
    """The table, with no NaN among its outcomes, and other libraries' exact numbers as Python's."""
    kinds = set(map(type, table))
    if kinds <= _PLAIN:
        return table
    level: Iterable[Any] = table
    inner = kinds
    while not inner <= _PLAIN:
        if any(issubclass(kind, Number) and not issubclass(kind, Exact) for kind in inner) and any(
            isinstance(x, Number) and x != x for x in level
        ):
            raise InvalidValueError("NaN cannot be in an outcome, as it is not equal to itself")
        level = list(
            chain.from_iterable(level if inner == {tuple} else (x for x in level if isinstance(x, tuple)))
        )
        inner = set(map(type, level))
    foreign = {
        k
        for k in kinds
        if (issubclass(k, Exact) and not issubclass(k, int | Fraction)) or k.__name__ in ("fmpz", "fmpq")
    }
    return tally([_own(x) if type(x) in foreign else x for x in table], table.values()) if foreign else table


def _own(x: object) -> Any:
    value = Rational(x)
    return value.numerator if value.denominator == 1 else value


def is_labelled(x: object) -> bool:
    """Whether x pairs labels with values: a mapping, or a pandas Series."""
    return hasattr(x, "items") and getattr(x, "ndim", 1) == 1 and not isinstance(x, type)


def distinct(outcomes: Iterable[K], name: str) -> dict[K, int]:
    """Each outcome of a finite iterable, with how often it is there."""
    return tally(sequence(outcomes, name, ordered=False), repeat(1))


def labels_of(labels: Iterable[K], *, ordered: bool = True) -> tuple[K, ...]:
    """Labels, which must differ."""
    listed = sequence(labels, "the labels", ordered=ordered)
    for label, times in distinct(listed, "the labels").items():
        if times > 1:
            raise InvalidValueError(f"the labels must differ, and {brief(label)} is there {times} times")
    return listed


def pair(x: Any) -> tuple[Any, Any]:
    if not isinstance(x, tuple) or len(x) != 2:
        raise InvalidTypeError(f"this needs outcomes that are pairs, and {brief(x)} is not one")
    return x


def terms_of(source: Any, what: str, example: str) -> tuple[list[Any], list[Any]]:
    """The outcomes and coefficients in ket text, a mapping or a pandas Series."""
    if isinstance(source, str):
        from coalg.kets.parser import parse

        terms = parse(source)
    elif is_labelled(source):
        terms = list(source.items())
    else:
        raise InvalidTypeError(f"{what} takes ket text or a mapping, not {brief(source)}; {example}")
    return [x for x, _ in terms], [c for _, c in terms]


def elided(items: list[Any], most: int) -> list[Any]:
    """The first and last few items, with a remark on how many lie between."""
    if len(items) <= most:
        return items
    front, back = most // 2, most // 4
    return [*items[:front], Gap(f"... {len(items) - front - back:,} more ..."), *items[-back:]]


class Gap(str):
    """A remark that stands for terms that are not shown."""
