"""Product laws: a draw's chance is a product with one factor for each colour, or for each size of table.

The three urns and every Gibbs-type prior have this form.
"""

from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from coalg.exact.errors import InvalidTypeError, brief
from coalg.exact.inputs import function
from coalg.exact.plain_numbers import Plain
from coalg.exact.symbolic import Symbolic, exact
from coalg.kets.dist import Dist, from_formula, table_of
from coalg.kets.formula import EAGER, Formula, as_it_stands
from coalg.kets.multiset import Multiset, NumberedMultiset, counts_of
from coalg.kets.partitions import Partitions
from coalg.kets.sets import Multisets, Outcomes, up_to
from coalg.prover.core.run import current_run
from coalg.prover.lists import product_of

K = TypeVar("K")


class Product(NamedTuple):
    """The form of a product law."""

    weight: Callable[[Any, int], Any]
    front: Callable[[int], Any]


def product_law(
    outcomes: Outcomes[K],
    weight: Callable[[Any, int], Plain],
    front: Plain | Callable[[int], Plain] = 1,
    *,
    check: bool = True,
) -> Dist[K]:
    """The law that gives an outcome `front` times the product of weight(x, count), over each x that is in it.

    For `multisets_of`, x is a colour. For `partitions_of`, x is a size, and its count is the number of parts
    of that size. `front` may be a function of the sum of the counts. `check` is as for `Dist.from_formula`.

    >>> from coalg import exact, factorial, partitions_of
    >>> product_law(partitions_of(3), lambda j, c: 1 / (j**c * factorial(c)))  # the cycles of a permutation
    1/6|(1, 1, 1)> + 1/2|(2, 1)> + 1/3|(3,)>
    """
    if not isinstance(outcomes, Multisets | Partitions):
        raise InvalidTypeError(f"a product law is on multisets_of or partitions_of, not on {brief(outcomes)}")
    if callable(front) and not hasattr(front, "is_Symbol"):
        before = as_it_stands(front)
    else:
        constant = exact(front, "the factor in front")  # type: ignore[arg-type]
        before = lambda parts: constant  # noqa: E731
    form = Product(as_it_stands(function(weight, "the weight")), before)

    def factor(x: Any, count: Any) -> Any:
        # An unknown count needs no case of its own for 0, if the weight is 1 there.
        absent = isinstance(count, Symbolic) and form.weight(x, 0) != 1 and count == 0
        return 1 if absent or (not isinstance(count, Symbolic) and count == 0) else form.weight(x, count)

    def chance(x: Any) -> Any:
        if isinstance(x, NumberedMultiset):
            return exact(form.front(x.size)) * product_of(
                up_to(x.counts.length - 1), lambda i: factor(i, x[i])
            )
        if isinstance(x, Multiset):
            return exact(form.front(x.size)) * product_of(counts_of(x), lambda pair: factor(*pair))
        counts = Multiset.of(x) if current_run() else Counter(x)
        return exact(form.front(len(x))) * product_of(counts.items(), lambda pair: factor(*pair))

    if check and outcomes.is_unknown:
        return Dist.from_formula(chance, outcomes)  # type: ignore[arg-type]
    formula = Formula(chance, outcomes, check=check)
    formula.shape = form
    dist = from_formula(formula)
    if check and (current_run() or outcomes.at_least() <= EAGER):
        table_of(dist)
    return dist
