"""Reading a draw colour by colour, or a partition size by size."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any

from coalg.exact.errors import InvalidTypeError, brief
from coalg.exact.inputs import function, whole
from coalg.kets.averages import numeric
from coalg.kets.multiset import Multiset
from coalg.kets.order import ordered
from coalg.kets.outcomes import distinct, unhashable
from coalg.kets.partitions import Composition, Partition, Partitions
from coalg.kets.sets import Multisets

Step = Callable[[Any, Any, int], Any]


def are_draws(outcomes: Collection[Any]) -> bool:
    """Whether these outcomes are multisets."""
    if isinstance(outcomes, Multisets | Partitions):
        return isinstance(outcomes, Multisets)
    return all(isinstance(x, Multiset) for x in outcomes)


def places_of(outcomes: Collection[Any], *, reverse: bool) -> Sequence[Any]:
    """What a fold visits: the colours of multisets in order, or the sizes of partitions from n down."""
    places: Sequence[Any]
    if isinstance(outcomes, Multisets):
        places = ordered(distinct(outcomes.colours, "the colours"))
    elif isinstance(outcomes, Partitions):
        places = range(whole(outcomes.size, "the size of a partition"), 0, -1)
    elif are_draws(outcomes):
        places = ordered(distinct([colour for x in outcomes for colour in x], "the colours"))
    else:
        for x in outcomes:
            if not isinstance(x, tuple) or isinstance(x, Composition):
                raise InvalidTypeError(f"fold reads multisets and partitions, not {brief(x)}; use map")
        places = range(max(sum(Partition.read(x)) for x in outcomes), 0, -1)
    return places[::-1] if reverse else places


def as_state(state: Any) -> Any:
    """A fold's state, which must be hashable, since equal states are merged."""
    if type(state) is not int and not hasattr(state, "taint") and unhashable([state]):
        raise InvalidTypeError(f"a fold's state must be hashable, and {brief(state)} is not; use a tuple")
    return state


def folding(step: Step, start: Any, places: Iterable[Any]) -> Callable[[Any], Any]:
    """The function that folds one outcome."""
    function(step, "a fold's step")

    def folded(outcome: Any) -> Any:
        state, counts = start, outcome if isinstance(outcome, Multiset) else Multiset.of(outcome)
        for x in places:
            state = step(state, x, counts[x])
        return state

    return folded


def keeping(most: int) -> Step:
    """The step on (how many are kept, their sum) that keeps the first `most` items."""

    def step(state: tuple[int, Any], x: Any, count: int) -> tuple[int, Any]:
        taken = min(count, most - state[0])
        return state[0] + taken, state[1] + taken * numeric(x)

    return step
