"""Witnesses to try for the sign of a polynomial, cheapest first. z3 is asked only if none serves."""

from collections.abc import Callable, Iterator
from itertools import combinations

from coalg.exact.polynomial import Form, Poly, variables_of
from coalg.prover.core.signs import Witness
from coalg.prover.core.solver import degree
from coalg.prover.core.unknowns import Condition, Unknown


def sign_witnesses(x: Poly, conditions: Callable[[], list[Condition]]) -> Iterator[Witness]:
    # Each distinct denominator in the unknowns' meanings at least doubles the terms.
    denominators = {Form(v.meaning[1]) for v in x.degrees() if isinstance(v, Unknown) and v.meaning}
    if len(x) > 3000 or (degree(x) == 1 and len(denominators) > 6):
        return
    yield Witness()
    variables = x.degrees().keys()
    near = [
        i
        for i, (subject, _) in enumerate(conditions())
        if isinstance(subject, Poly) and 1 < len(subject) <= len(x) + 2 and variables_of(subject) <= variables
    ]
    groups = [(i,) for i in near[-8:]] + (list(combinations(near[-3:], 2)) if degree(x) == 1 else [])
    for facts in groups if len(x) < 50 else []:
        yield Witness(1, facts)
        yield Witness(-1, facts)
    if degree(x) > 1 and len(x) < 30 and len(variables) < 6:
        yield Witness(lift=3)
