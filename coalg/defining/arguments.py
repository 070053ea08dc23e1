"""Reading the arguments of a model: urns, and values with labels."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

from coalg.exact.errors import InvalidValueError, brief
from coalg.exact.inputs import positive
from coalg.exact.plain_numbers import Plain
from coalg.exact.switch import definition
from coalg.exact.symbolic import Symbolic, variables_in
from coalg.kets.ket import terms_of
from coalg.kets.multiset import Multiset, MultisetLike, NumberedMultiset, counts_of
from coalg.kets.order import ordered
from coalg.kets.outcomes import find, is_labelled, tally, unhashable
from coalg.prover.lists import as_list, length, tabulate, total
from coalg.streams.shapes import INDEX
from coalg.streams.stream import Colist, pointwise

V = TypeVar("V")


def has_symbols(*values: object) -> bool:
    """Whether any of these numbers holds a user's symbol, and so has no order.

    >>> from coalg import symbols
    >>> has_symbols(1, "1/2"), has_symbols(1 - symbols("r"))
    (False, True)
    """
    return any(v.judge is None for x in values if isinstance(x, Symbolic) for v in variables_in(x))


def amounts_of(urn: MultisetLike, read: Callable[[Plain], V], name: str = "an urn") -> dict[Any, V]:
    """The amount of each label in a multiset, mapping or ket text, as `read` checks it.

    >>> amounts_of("2|a> + 1/2|b>", str)
    {'a': '2', 'b': '1/2'}
    """
    if isinstance(urn, Multiset):  # an unknown count stays, whether or not it is 0
        terms = [(x, urn[x]) for x in ordered([x for x, _ in counts_of(urn)])]
    else:
        terms = terms_of(urn, name, "to count the items of a list, use Multiset.of")
    return tally([x for x, _ in terms], [read(amount) for _, amount in terms])


def labelled(values: MultisetLike | Iterable[Plain], read: Callable[[Plain], V], name: str) -> Any:
    """A dict from labelled values, or a tuple from a list, with each value as `read` checks it.

    >>> labelled({"a": 2}, str, "counts"), labelled([2, 3], str, "counts")
    ({'a': '2'}, ('2', '3'))
    """
    if isinstance(values, NumberedMultiset):
        values = values.counts
    elif isinstance(values, str) or is_labelled(values):
        # A multiset has no label whose count is 0, also where a proof does not know the count.
        return amounts_of(values.to_dict() if isinstance(values, Multiset) else values, read, name)  # type: ignore[arg-type]
    given = as_list(values, name)
    return tabulate(length(given), lambda i: read(given[i]))


def entry_of(table: Mapping[Any, V], label: object, name: str) -> V:
    """What a mapping holds for a label, which must be among its keys. `name` is what an error calls those.

    >>> entry_of({0.5: "half"}, 1 / 2, "the labels")
    'half'
    """
    if (isinstance(label, Symbolic) or not unhashable([label])) and (found := find(table, label)) is not None:
        return found  # type: ignore[no-any-return]
    raise InvalidValueError(f"{brief(label)} is not among {name}, {brief(list(table))}")


def positive_entries(values: Any, name: str) -> Any:
    """A stream whose entries are checked to be positive as they are read. It keeps its closed form.

    >>> from coalg import Stream
    >>> positive_entries(2 - Stream.naturals(), "a rate")
    Stream(2, 1, ?)
    """
    if isinstance(values, Colist):
        return pointwise(partial(positive_entries, name=name), values)
    is_formula = isinstance(values, Symbolic) and INDEX in variables_in(values)
    return values if is_formula else positive(values, name)


@definition
def later_sums(values: Sequence[Any]) -> tuple[Any, ...]:
    """For each value, the sum of those after it.

    >>> later_sums([1, 2, 3])
    (5, 3, 0)
    """
    return tabulate(length(values), lambda i: total(values[i + 1 :]))
