"""Data as people hold them, turned into the outcomes of the restaurants' laws."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any, TypeAlias

from coalg.exact.errors import InvalidTypeError, InvalidValueError, brief
from coalg.exact.inputs import sequence, whole
from coalg.exact.plain_numbers import Plain
from coalg.kets.outcomes import unhashable
from coalg.kets.partitions import Partition, SetPartition
from coalg.models.partitions.reseating import table_sizes

Counts: TypeAlias = Iterable[Plain] | Mapping[Any, Plain]
"""How often each species was seen."""


def abundances(counts: Counts) -> tuple[int, ...]:
    """The counts that are not 0, in decreasing order: an outcome of `partitions(n)`.

    >>> abundances({"oak": 2, "elm": 0, "ash": 5})
    (5, 2)
    """
    if getattr(counts, "ndim", 1) > 1:
        raise InvalidTypeError("the counts must be one row or column of a table; pick one, or add them up")
    sizes = [whole(m, "a count") for m in table_sizes(counts)]
    return Partition(sorted(filter(None, sizes), reverse=True))


def observed(counts: Counts) -> tuple[int, ...]:
    """`abundances`, of at least one individual."""
    if not (sizes := abundances(counts)):
        raise InvalidValueError("the counts hold no individual")
    return sizes


def _is_missing(label: Hashable) -> bool:
    try:
        return bool(label != label)
    except TypeError:  # pandas's NA has no truth value
        return True


def set_partition(labels: Iterable[Hashable]) -> tuple[tuple[int, ...], ...]:
    """The positions that share a label, as an outcome of `set_partitions(n)`. The labels' names are lost.

    >>> set_partition(["x", "y", "x"])
    ((0, 2), (1,))
    """
    given = sequence(labels, "the labels")
    if unhashable(given):
        raise InvalidTypeError(f"the labels must be one row of numbers or names, not {brief(labels)}")
    if any(map(_is_missing, set(given))):
        raise InvalidValueError("a label is missing; give each point one")
    return SetPartition.from_labels(given)
