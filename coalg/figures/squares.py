"""The finality squares of Jacobs, *Stick Breaking, in Coalgebra & Probability*.

In each, the right side is a final coalgebra, so exactly one dashed map makes the square commute.
"""

from typing import Literal

from coalg.exact.errors import InvalidValueError, brief
from coalg.figures.diagrams import Arrow, Diagram, Mark, Node

_UNIT = "(0,1)"
_STREAMS = r"(0,1)^{\mathbb{N}}"
_LISTS = r"(0,1)^{\infty}"
_FULL = r"\mathcal{D}_{\mathit{fs}}^{\infty}(\mathbb{N})"
_FULL_UNTIL_ZERO = r"\mathcal{D}_{\mathit{fs}{<}}^{\infty}(\mathbb{N})"
_PARAMETERS = r"(\mathbb{N}_{{>}0})^{\mathbb{N}} \times (\mathbb{N}_{{>}0})^{\mathbb{N}}"
_SHIFT, _ID = r"\mathrm{shift}", r"\mathrm{id}"
_LOW, _HIGH = 1.5, 7


def _square(
    left: float,
    right: float,
    corners: tuple[str, str, str, str],
    coalgebra: str,
    final: str,
    top: str,
    bottom: str,
) -> tuple[Mark, ...]:
    """The corners are given as one reads: the top row, then the bottom row."""
    a, b = Node("top left", left, _HIGH, corners[0]), Node("top right", right, _HIGH, corners[1])
    c, d = Node("bottom left", left, _LOW, corners[2]), Node("bottom right", right, _LOW, corners[3])
    sides = Arrow(c, a, coalgebra), Arrow(d, b, r"\cong", final)
    return a, b, c, d, *sides, Arrow(a, b, top, dashed=True), Arrow(c, d, bottom, dashed=True)


def _infinite() -> Diagram:
    corners = rf"{_UNIT} \times {_FULL}", rf"{_UNIT} \times {_STREAMS}", _FULL, _STREAMS
    final = r"\langle \mathrm{head}, \mathrm{tail} \rangle"
    return Diagram(_square(4.5, 18, corners, _SHIFT, final, rf"{_ID} \times f", "f"), 23, 9)


def _finite() -> Diagram:
    functor = rf"{_UNIT} + {_UNIT} \times "
    lists = rf"{_LISTS} = {_UNIT}^{{+}} + {_STREAMS}"
    corners = functor + _FULL_UNTIL_ZERO, functor + _LISTS, _FULL_UNTIL_ZERO, lists
    square = _square(8.5, 27, corners, _SHIFT, r"\mathrm{next}", rf"{_ID} + ({_ID} \times g)", "g")
    finite = Node("finite", 2.6, _LOW, r"\mathcal{D}_{\mathit{fs}}(n)")
    return Diagram((finite, Node("inclusion", 5.25, _LOW, r"\hookrightarrow"), *square), 34, 9)


def _mean() -> Diagram:
    corners = rf"{_UNIT} \times \left({_PARAMETERS}\right)", rf"{_UNIT} \times {_FULL}", _PARAMETERS, _FULL
    mean = r"\mathrm{mean}"
    return Diagram(_square(7.5, 25, corners, "c", _SHIFT, rf"{_ID} \times {mean}", mean), 30, 9)


_SQUARES = {"infinite": _infinite, "finite": _finite, "mean": _mean}


def finality_square(square: Literal["infinite", "finite", "mean"] = "infinite") -> Diagram:
    """The commuting square that defines a map by finality.

    "infinite" defines f, the inverse of infinite stick breaking; "finite" defines g, which also undoes finite
    stick breaking; "mean" defines the mean of a stick-breaking prior with Beta-distributed breaks.

    >>> r"\\mathrm{shift}" in finality_square("mean").tikz()
    True
    """
    if not isinstance(square, str) or square not in _SQUARES:
        raise InvalidValueError(f"square must be one of {', '.join(_SQUARES)}, not {brief(square)}")
    return _SQUARES[square]()
