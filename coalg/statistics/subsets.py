"""Sums over all the partitions of n points, of a product over their blocks, in about 3^n / 4 steps.

A set of points is a bit mask, and an array holds a value for each set. Take the blocks away one at a time,
each time the one that holds the highest point left. After j blocks, only points below n - j can be left, so
the layers shrink by half. The sets whose highest point is d lie side by side, from 2^d to 2^(d+1).
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from coalg.sampling.inputs import Floats, Ints

Array: TypeAlias = NDArray[Any]

COMPILED_FROM = 11
"""With fewer points, loading the compiled loops takes longer than doing without."""


class Arithmetic(NamedTuple):
    """How values are added, and convolved: for each X, the sum of a[T] b[X - T] over the subsets T of X."""

    add: Callable[[Array, Array], Array]
    convolve: Callable[[Array, Array], Array]


def subsets_of(points: int) -> Ints:
    """The subsets of a set, in increasing order."""
    found = np.zeros(1, np.int64)
    for i in range(points.bit_length()):
        if points >> i & 1:
            found = np.concatenate([found, found | 1 << i])
    return found


def _by_terms(a: Array, b: Array, total: Callable[[Array, Array], Any]) -> Array:
    sums = (total(a[parts], b[parts[::-1]]) for parts in map(subsets_of, range(len(a))))
    return np.fromiter(sums, a.dtype, len(a))


def _by_kernel(kernel: Callable[..., int], a: Array, b: Array, option: Any) -> Array:
    a, b, out, done = np.ascontiguousarray(a), np.ascontiguousarray(b), np.empty(a.shape, a.dtype), 0
    while done < len(a):
        done = kernel(a, b, out, option, done)
    return out


EXACT = Arithmetic(np.add, lambda a, b: _by_terms(a, b, np.dot))
"""Arrays of exact numbers, which may hold symbols."""


def logarithms(*, greatest: bool = False) -> Arithmetic:
    """Arrays of logarithms. With `greatest`, a sum is its greatest term."""
    add = np.maximum if greatest else np.logaddexp

    def convolve(a: Array, b: Array) -> Array:
        if len(a) < 2 ** (COMPILED_FROM - 1):
            return _by_terms(a, b, lambda x, y: add.reduce(x + y))
        from coalg.statistics.kernels import convolve_logs

        return _by_kernel(convolve_logs, a, b, greatest)

    return Arithmetic(add, convolve)


def residues(primes: Ints) -> Arithmetic:
    """Arrays with a column for each prime."""
    from coalg.statistics.kernels import convolve_residues

    return Arithmetic(lambda a, b: (a + b) % primes, lambda a, b: _by_kernel(convolve_residues, a, b, primes))


def by_blocks(weights: Array, arithmetic: Arithmetic) -> Iterator[Any]:
    """For k = 1..n, the sum over the partitions into k blocks of the product of their weights."""
    # layer[R] is the sum over the ways to leave the set R.
    layer = weights[len(weights) // 2 :][::-1]
    yield layer[0]
    while half := len(layer) // 2:
        after = arithmetic.convolve(weights[half : 2 * half], layer[half:][::-1])[::-1]
        while half := half // 2:
            more = arithmetic.convolve(weights[half : 2 * half], layer[half : 2 * half][::-1])[::-1]
            after[:half] = arithmetic.add(after[:half], more)
        layer = after
        yield layer[0]


def completions(
    weights: Floats, fronts: Floats, arithmetic: Arithmetic, *, of_any: bool = False
) -> list[Floats]:
    """For j = 1..n, the weight of finishing with each set after j blocks. k blocks weigh fronts[k - 1].

    With `of_any`, the first block need not have held the highest point, which takes three times as long.
    """
    layers = [np.array([-np.inf])] if of_any else []
    for front in fronts[::-1]:
        halves = [1 << d for d in range(len(layers))]
        parts = [arithmetic.convolve(weights[half : 2 * half], layers[-1][:half]) for half in halves]
        layers.append(np.concatenate([[front], *parts]))
    return layers[::-1]


def next_blocks(weights: Floats, later: Floats, left: int) -> tuple[Ints, Floats]:
    """Each block that holds the highest point left, and its weight times that of finishing without it."""
    highest = 1 << left.bit_length() - 1
    blocks = subsets_of(left ^ highest) | highest
    return blocks, weights[blocks] + later[left ^ blocks]


def joined(n: int, i: int, j: int) -> Ints:
    """The sets that hold both or neither of two points: those of n - 1 points, of which one is the pair."""
    sets = np.arange(1 << n)
    return np.flatnonzero(sets >> i & 1 == sets >> j & 1)


def pair_sums(values: Floats) -> Floats:
    """For each two points, the sum over the sets that hold both."""
    sums, n = values.copy(), len(values).bit_length() - 1
    for i in range(n):
        view = sums.reshape(-1, 2, 1 << i)
        view[:, 0] += view[:, 1]
    singles = 1 << np.arange(n)
    matrix: Floats = sums[singles[:, None] | singles]
    return matrix
