"""Draws from any product law, a user's included, one colour or one size of part after another.

A backward pass sums the weight of every way to finish a draw. It works on logarithms, since the weights are
far outside the range of floats.
"""

import math
from typing import Any

import numpy as np
from numpy.random import Generator

from coalg import Multiset
from coalg.exact.errors import InvalidValueError, brief
from coalg.exact.inputs import rational
from coalg.exact.limits import check_events
from coalg.kets.partitions import Partition, Partitions
from coalg.kets.products import Product
from coalg.kets.sets import Multisets
from coalg.sampling.inputs import Floats


def _log(value: Any) -> float:
    number = rational(value, "a weight to sample by")
    if number < 0:
        raise InvalidValueError(f"a weight to sample by must be 0 or more, not {brief(number)}")
    return math.log(number.numerator) - math.log(number.denominator) if number else -math.inf


def _counts(
    factors: list[Floats], steps: list[tuple[int, int]], last: Floats, size: int, random: Generator
) -> list[list[int]]:
    """Each draw's count for each factor. A count of one moves the state (sum, parts) by that factor's step.

    `factors[i][k]` is the log weight of the count k, and `last` that of ending in each state.
    """
    finishes, (sums, parts) = [last], last.shape
    for factor, (a, b) in zip(factors[::-1], steps[::-1], strict=True):
        later, now = finishes[-1], np.full(last.shape, -np.inf)
        for k, weight in enumerate(factor):
            corner = now[: sums - k * a, : parts - k * b]
            np.logaddexp(corner, weight + later[k * a :, k * b :], out=corner)
        finishes.append(now)
    if not abs(total := finishes.pop()[0, 0]) < 1e-6:
        raise InvalidValueError(f"a law's chances must add up to 1, and these add up to about e^{total:.6g}")
    counts, used, taken = [], np.zeros((size, 1), np.int64), np.zeros((size, 1), np.int64)
    for factor, (a, b), later in zip(factors, steps, finishes[::-1], strict=True):
        rows, columns = used + a * np.arange(len(factor)), taken + b * np.arange(len(factor))
        logs = np.where(
            (rows < sums) & (columns < parts), factor + later[rows % sums, columns % parts], -np.inf
        )
        chosen = np.argmax(logs + random.gumbel(size=logs.shape), axis=1, keepdims=True)
        used, taken = used + a * chosen, taken + b * chosen
        counts.append(chosen)
    return np.hstack(counts).tolist()  # type: ignore[no-any-return]


def _factor(form: Product, x: Any, most: int) -> Floats:
    return np.array([0.0] + [_log(form.weight(x, k)) for k in range(1, most + 1)])


def product_multisets(
    form: Product, outcomes: Multisets[Any], size: int, random: Generator
) -> list[Multiset[Any]]:
    """Draws in time proportional to the colours, times the square of the draw's size."""
    n, colours = outcomes.size, list(outcomes.colours)
    check_events("this sample", len(colours) * (n + 1) * (n // 2 + size))
    factors = [
        _factor(form, x, min(n, most))
        for x, most in zip(colours, outcomes.most or [n] * len(colours), strict=True)
    ]
    last = np.full((n + 1, 1), -np.inf)
    last[n] = _log(form.front(n))
    rows = _counts(factors, [(1, 0)] * len(colours), last, size, random)
    return [Multiset(dict(zip(colours, row, strict=True))) for row in rows]


def product_partitions(form: Product, outcomes: Partitions, size: int, random: Generator) -> list[Partition]:
    """Draws in time about proportional to the cube of the number that is split."""
    n = outcomes.size
    most = n if outcomes.most is None else min(n, outcomes.most)
    check_events("this sample", n * (1 + math.log(n)) * (n * most // 2 + size))
    sizes = range(n, 0, -1)
    last = np.full((n + 1, most + 1), -np.inf)
    last[n, 1:] = [_log(form.front(k)) for k in range(1, most + 1)]
    factors = [_factor(form, j, min(n // j, most)) for j in sizes]
    rows = _counts(factors, [(j, 1) for j in sizes], last, size, random)
    return [Partition(np.repeat(sizes, row).tolist()) for row in rows]
