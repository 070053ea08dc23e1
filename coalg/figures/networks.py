"""A `Network` as a string diagram."""

from collections.abc import Iterable

from coalg import Network
from coalg.exact.errors import InvalidValueError, brief
from coalg.exact.inputs import sequence
from coalg.figures.diagrams import Diagram
from coalg.figures.style import check_legible
from coalg.figures.wiring import Part, wired
from coalg.sampling.inputs import instance

_MOST_VARIABLES = 100


def string_diagram(network: Network, outputs: str | Iterable[str] | None = None) -> Diagram:
    r"""The diagram of `network.marginal(*outputs)`, or by default of the joint law, read from the bottom up.

    Each of up to 100 variables is a box. A dot copies a wire, and an earth sign discards one that is no
    output and that no box reads. Evidence is one more box, which reads the observed wires and gives none.

    >>> from coalg import bernoulli
    >>> net = Network(rain=bernoulli("1/5"), wet=lambda rain: bernoulli("9/10" if rain else "1/10"))
    >>> [string_diagram(net, kept).tikz().count(r"\fill") for kept in (["wet"], ["rain", "wet"])]  # the dots
    [0, 1]
    """
    names = instance(network, "the network", Network).variables
    check_legible("variables", len(names), _MOST_VARIABLES)
    kept = (
        names if outputs is None else (outputs,) if isinstance(outputs, str) else sequence(outputs, "outputs")
    )
    for name in kept:
        network.states(name)  # which refuses a name that is no variable's
        if kept.count(name) > 1:
            raise InvalidValueError(f"outputs lists {brief(name)} twice")
    parts = [Part(name, parents, name) for name, parents in network.parents.items()]
    if network.observed:
        parts.append(Part("evidence", network.observed, None))
    return wired(parts, kept, in_order=outputs is not None)
