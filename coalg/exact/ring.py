"""Arithmetic on ring elements, integers and polynomials alike, and on lists of numbers."""

import math
from collections.abc import Collection, Iterable, Sequence
from itertools import islice
from typing import TypeGuard, TypeVar

from coalg.exact import integers
from coalg.exact.limits import check_digits, check_size
from coalg.exact.polynomial import Poly, Ratio, Ring
from coalg.exact.rational import ONE, ZERO, Rational
from coalg.exact.symbolic import Number, divided, gcd, ratio, split

T = TypeVar("T")


def all_integers(values: Iterable[Ring]) -> TypeGuard[Sequence[int]]:
    return Poly not in map(type, values)


def lcm(values: Iterable[Ring]) -> Ring:
    distinct = set(values)
    if len(distinct) == 1:
        return distinct.pop()
    if all_integers(distinct):
        return integers.lcm(distinct)
    result: Ring = 1
    for x in distinct:
        result = result * divided(x, gcd(result, x))
    return result


def over_common_total(values: Iterable[Number]) -> tuple[list[Ring], Ring]:
    """Numbers as ring elements over their least common denominator."""
    pairs = [split(x) for x in values]
    bottoms = {bottom for _, bottom in pairs}
    total = lcm(bottoms)
    if total.bit_length() > 500:
        check_size("this table", len(pairs), total.bit_length())
    scales = {bottom: divided(total, bottom) for bottom in bottoms}
    return [top * scales[bottom] for top, bottom in pairs], total


def power(base: Ring, exponent: int) -> Ring:
    return integers.power(base, exponent) if isinstance(base, int) else base**exponent


def product(factors: Sequence[Ring]) -> Ring:
    if all_integers(factors):
        return integers.product(factors)
    if len(factors) > 8:
        return product(factors[: len(factors) // 2]) * product(factors[len(factors) // 2 :])
    return math.prod(factors)


def rising(start: Ring, length: int, step: Ring) -> Ring:
    """start (start + step) (start + 2 step) ... with `length` factors. Step 0 gives a power."""
    if step == 0:
        return power(start, length)
    if length > 1000:
        check_size("this product", length)
    if isinstance(start, int) and isinstance(step, int):
        return integers.product(range(start, start + length * step, step))
    return product([start + i * step for i in range(length)])


def risings(start: Ring, length: int, step: Ring) -> list[Ring]:
    """`rising` at every length from 0 to `length`."""
    values: list[Ring] = [1]
    for _ in range(length):
        values.append(values[-1] * start)
        start = start + step
    return values


def quotient_of(factors: Sequence[Ratio]) -> Number:
    """The product of many quotients, reduced once."""
    return ratio(product([top for top, _ in factors]), product([bottom for _, bottom in factors]))


def product_of(values: Collection[Number]) -> Number:
    """The product of many numbers, reduced once."""
    if len(values) <= 4:
        return math.prod(values, start=ONE)
    return quotient_of([split(x) for x in values])


def sum_of(values: Sequence[Number]) -> Number:
    """The sum of many numbers, by halves so that large denominators meet only at the end."""
    if len(values) <= 8:
        return sum(values, ZERO)
    return sum_of(values[: len(values) // 2]) + sum_of(values[len(values) // 2 :])


def bits_of(x: object) -> int:
    """The length of an int or a Rational; 0 for anything else."""
    if type(x) is Rational:
        return x._numerator.bit_length() + x._denominator.bit_length()
    return x.bit_length() if type(x) is int else 0


def within_limits(what: str, values: Iterable[T]) -> list[T]:
    """The values as a list, refused as soon as a sample shows that their digits pass the limit."""
    found: list[T] = []
    rest, bits = iter(values), 0
    while block := list(islice(rest, 128)):
        found += block
        bits += len(block) * bits_of(block[-1])
        check_digits(what, bits)
    return found
