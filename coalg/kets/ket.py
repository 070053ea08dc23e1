"""What multisets and distributions share: both are finite formal sums."""

from abc import abstractmethod
from typing import Any, TypeVar

from coalg.exact.errors import InvalidTypeError, brief
from coalg.kets.outcomes import is_labelled
from coalg.kets.values import HoldsSymbols
from coalg.notation.ket_reader import parse
from coalg.notation.latex import Latex
from coalg.notation.text import FormalSum, Term

K = TypeVar("K")
V = TypeVar("V")


class Ket(HoldsSymbols, FormalSum[K, V]):
    """A formal sum, as a mapping from outcomes to coefficients."""

    __slots__ = ()

    @abstractmethod
    def sort_rank(self) -> Any:
        """What it sorts by, among its kind."""

    def get(self, key: Any, default: Any = None) -> Any:
        """The coefficient of an outcome, or the default if it is 0."""
        return self[key] or default

    def to_dict(self) -> dict[K, V]:
        """A plain dict of its terms, in order."""
        return dict(self.items())

    def latex(self) -> str:
        """The complete sum in LaTeX, for a math environment."""
        return Latex(complete=True).ket(self)

    def _repr_latex_(self) -> str:
        return f"${Latex().ket(self)}$"


def terms_of(source: Any, what: str, example: str) -> list[Term]:
    """The outcomes and coefficients in ket text, a mapping or a pandas Series."""
    if isinstance(source, str):
        return parse(source)
    if is_labelled(source):
        return list(source.items())
    raise InvalidTypeError(f"{what} takes ket text or a mapping, not {brief(source)}; {example}")
