"""What multisets and distributions share: both are finite formal sums, written with kets."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from itertools import repeat
from typing import Any, ClassVar, TypeVar

from coalg.exact.errors import InvalidTypeError, InvalidValueError, brief
from coalg.exact.inputs import sequence

K = TypeVar("K")
V = TypeVar("V")

DEEPEST = 64
"""How far tuples and kets may be nested in ket text."""

Term = tuple[Any, Any]
"""An outcome and its coefficient."""


class Ket(Mapping[K, V]):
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
    return without_nan(table)


def without_nan(table: dict[K, V]) -> dict[K, V]:
    for kind in set(map(type, table)):
        if (issubclass(kind, float) or kind.__name__.startswith("float")) and any(x != x for x in table):
            raise InvalidValueError("NaN cannot be an outcome, as it is not equal to itself")
    return table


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


def terms_of(source: object, what: str, example: str) -> tuple[list[Any], list[Any]]:
    """The outcomes and coefficients in ket text, a mapping or a pandas Series."""
    if isinstance(source, str):
        from coalg.kets.parser import parse

        terms = parse(source)
    elif hasattr(source, "items") and getattr(source, "ndim", 1) == 1 and not isinstance(source, type):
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
