"""Replacing symbols wherever they stand in a value: in weights, outcomes, labels and parameters."""

from collections.abc import Mapping
from typing import Any

from coalg.exact.errors import InvalidValueError
from coalg.exact.polynomial import Ratio, Variable
from coalg.exact.symbolic import Symbolic, evaluate, ratio, split
from coalg.kets.dist import Dist
from coalg.kets.multiset import Multiset

Values = Mapping[Variable, Ratio]


def replaced(x: Any, values: Values) -> Any:
    if isinstance(x, Symbolic):
        return evaluate(x, values)
    if isinstance(x, Dist):
        weights, total = x._table()
        chances = {y: p for y, w in weights.items() if split(p := evaluate(ratio(w, total), values))[0]}
        return Dist._read([replaced(y, values) for y in chances], list(chances.values()))
    if isinstance(x, Multiset):
        return x.map(lambda y: replaced(y, values))
    if isinstance(x, tuple | frozenset):
        return getattr(type(x), "_make", type(x))([replaced(y, values) for y in x])
    if isinstance(x, Mapping):
        result = {replaced(key, values): replaced(y, values) for key, y in x.items()}
        if len(result) < len(x):
            raise InvalidValueError("at these values, two labels become the same")
        return result
    return x._replaced(values) if hasattr(x, "_replaced") else x
