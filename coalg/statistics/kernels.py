"""Compiled subset convolutions: out[X] is the sum of a[T] b[X - T] over the subsets T of X, as bit masks.

Each call works from the set `first`, and returns where it stopped, so that Ctrl-C is heard between calls.
"""

import math

import numpy as np

from coalg.decimals.compiling import njit
from coalg.sampling.inputs import Floats, Ints

LANES = 16
"""The residues of one number that are worked on side by side. They fill a cache line."""
PRIME_BITS = 27
_BURST = 2**24


@njit
def convolve_logs(a: Floats, b: Floats, out: Floats, greatest: bool, first: int) -> int:
    """On logarithms; with the `greatest` term in place of the sum, if asked."""
    terms, work = np.empty(len(a)), 0
    while first < len(a) and work < _BURST:
        count, part, top = 0, first, -np.inf
        while True:
            terms[count] = term = a[part] + b[first ^ part]
            top = max(top, term)
            count += 1
            if part == 0:
                break
            part = (part - 1) & first
        if not greatest and top > -np.inf:
            total = 0.0
            for start in range(0, count, 1024):  # in two levels, for less rounding
                some = 0.0
                for term in terms[start : min(start + 1024, count)]:
                    if term > top - 60:
                        some += math.exp(term - top)
                total += some
            top += math.log(total)
        out[first] = top
        first, work = first + 1, work + count
    return first


@njit
def convolve_residues(a: Ints, b: Ints, out: Ints, primes: Ints, first: int) -> int:
    """On rows of residues, one for each of the primes."""
    total, work = np.empty(len(primes), np.uint64), 0
    while first < len(a) and work < _BURST:
        total[:] = 0
        count, part = 0, first
        while True:
            left, right = a[part], b[first ^ part]
            for i in range(len(primes)):
                total[i] += np.uint64(left[i]) * np.uint64(right[i])
            count += 1
            if part == 0 or count % 512 == 0:  # so many products fit in 64 bits
                for i in range(len(primes)):
                    total[i] %= np.uint64(primes[i])
            if part == 0:
                break
            part = (part - 1) & first
        out[first] = total
        first, work = first + 1, work + count
    return first
