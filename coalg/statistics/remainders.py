"""The exact sums of `subsets.by_blocks`, for fractions, from their remainders by many primes."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from coalg.exact.errors import TooLargeError
from coalg.exact.limits import check_size
from coalg.exact.rational import Rational
from coalg.sampling.inputs import Ints
from coalg.shortcuts.progress import progress
from coalg.statistics.subsets import by_blocks, residues

_WHAT = "the exact posterior"


def _primes_below(top: int) -> Iterator[int]:
    from flint import fmpz

    return (p for p in range(top - 1, 2, -2) if fmpz(p).is_prime())


class Remainders:
    """A weight for each set: values[kinds[set]] times scales[size of the set]. A kind has one size."""

    def __init__(self, values: Sequence[Rational], kinds: Ints, scales: Sequence[Rational]) -> None:
        self.values, self.kinds, self.scales = values, kinds, scales
        self.sizes = np.zeros(len(values), np.int64)
        self.sizes[kinds] = np.bitwise_count(np.arange(len(kinds)))

    def _check(self, bits: int) -> None:
        try:
            check_size(_WHAT, len(self.kinds), bits)
        except TooLargeError as error:
            raise TooLargeError(f"{error}; or take decimals from .approximate()") from None

    @cached_property
    def _integers(self) -> tuple[list[int], list[Rational], int, int]:
        """Whole tops and each size's unit; a factor that makes every sum whole, and a bound on those."""
        bottoms, pairs = [1] * len(self.scales), list(zip(self.values, self.sizes.tolist(), strict=True))
        for x, s in pairs:
            if bottoms[s] % x.denominator:
                bottoms[s] = math.lcm(bottoms[s], x.denominator)
                self._check(bottoms[s].bit_length())
        tops, largest = [x.numerator * (bottoms[s] // x.denominator) for x, s in pairs], [0] * len(bottoms)
        for top, (_, s) in zip(tops, pairs, strict=True):
            largest[s] = max(largest[s], top)
        units = [Rational(scale / bottom) for scale, bottom in zip(self.scales, bottoms, strict=True)]
        common, bounds = [1], list[Any]([1])
        for t in range(1, len(units)):
            sizes = range(1, t + 1)
            common.append(math.lcm(*[units[s].denominator * common[t - s] for s in sizes]))
            self._check(common[-1].bit_length())
            bounds.append(sum(math.comb(t - 1, s - 1) * largest[s] * units[s] * bounds[t - s] for s in sizes))
        bound = math.ceil(bounds[-1] * common[-1])
        self._check(bound.bit_length())
        return tops, units, common[-1], bound

    def by_blocks(self, sets: Ints) -> list[Rational]:
        """The sums for each number of blocks, where the blocks are these sets."""
        tops, units, common, bound = self._integers
        from coalg.statistics.kernels import LANES, PRIME_BITS

        primes = (p for p in _primes_below(2**PRIME_BITS) if common % p)
        wholes, modulus, kinds = [0] * (len(sets).bit_length() - 1), 1, self.kinds[sets]
        with progress("summing over partitions", bound.bit_length()) as done:
            while modulus <= bound:
                lanes, columns = list(islice(primes, LANES)), []
                short = np.array(tops, object) % math.prod(lanes)
                for p in lanes:
                    factors = np.array([x.numerator * pow(x.denominator, -1, p) % p for x in units])
                    columns.append((short % p).astype(np.int64) * factors[self.sizes] % p)
                weights = np.array(columns, np.uint32).T[kinds]
                found = np.array(list(by_blocks(weights, residues(np.array(lanes, np.uint32)))))
                for p, column in zip(lanes, found.T.tolist(), strict=True):
                    inverse = pow(modulus, -1, p)
                    wholes = [
                        x + (r * common - x) * inverse % p * modulus
                        for x, r in zip(wholes, column, strict=True)
                    ]
                    modulus *= p
                done(modulus.bit_length())
        return [Rational(x, common) for x in wholes]
