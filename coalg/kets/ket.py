"""What multisets and distributions share: both are finite formal sums."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from coalg.exact.errors import InvalidTypeError, brief
from coalg.exact.inputs import sequence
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
        """The coefficient of an outcome, or the default if it is 0.

        >>> from coalg import Multiset
        >>> Multiset("2|a>").get("b", "none")
        'none'
        """
        return self[key] or default

    def to_dict(self) -> dict[K, V]:
        """A plain dict of its terms, in order.

        >>> from coalg import uniform
        >>> uniform("ba").to_dict()
        {'a': 1/2, 'b': 1/2}
        """
        return dict(self.items())

    def latex(self) -> str:
        r"""The complete sum in LaTeX, for a math environment.

        >>> from coalg import dirac
        >>> print(dirac(0).latex())
        1\left|0\right\rangle
        """
        return Latex(complete=True).ket(self)

    def _repr_latex_(self) -> str:
        return f"${Latex().ket(self)}$"


def listed_terms(terms: Iterable[Term]) -> Sequence[Term]:
    """Pairs of an outcome and a coefficient, as a user gives them."""
    listed = sequence(terms, "the terms", ordered=False)
    if not (set(map(type, listed)) <= {tuple, list} and set(map(len, listed)) <= {2}):
        for term in listed:
            if not isinstance(term, tuple | list) or len(term) != 2:
                raise InvalidTypeError(f"a term is a pair (outcome, coefficient), not {brief(term)}")
    return listed


def terms_of(source: Any, what: str, example: str) -> list[Term]:
    """The outcomes and coefficients in ket text, a mapping or a pandas Series."""
    if isinstance(source, str):
        return parse(source)
    if is_labelled(source):
        return list(source.items())
    raise InvalidTypeError(f"{what} takes ket text or a mapping, not {brief(source)}; {example}")
