"""Arithmetic on many ring elements, integers and polynomials alike, and on lists of numbers."""

import math
from collections.abc import Collection, Iterable, Sequence
from itertools import islice
from typing import TypeGuard, TypeVar

from coalg.exact import integers
from coalg.exact.limits import check_digits, check_size
from coalg.exact.polynomial import Form, Poly, Ring
from coalg.exact.quotients import divided, gcd, reduced, ring_power
from coalg.exact.rational import ONE, ZERO, Rational
from coalg.exact.symbolic import Number, Provisos, number, provisos_of, ratio, split

T = TypeVar("T")


def all_integers(values: Iterable[Ring]) -> TypeGuard[Sequence[int]]:
    return Poly not in map(type, values)


def lcm(values: Collection[Ring]) -> Ring:
    if all_integers(values):
        distinct = set(values)
        return distinct.pop() if len(distinct) == 1 else integers.lcm(distinct)
    result: Ring = 1
    for form in dict.fromkeys(map(Form, values)):
        result = result * divided(form.value, gcd(result, form.value))
    return result


def _provisos(values: Collection[Number]) -> Provisos:
    plain = set(map(type, values)) <= {Rational}
    return frozenset() if plain else frozenset().union(*set(map(provisos_of, values)))


def over_common_total(values: Iterable[Number]) -> tuple[list[Ring], Ring]:
    """Numbers as ring elements over their least common denominator, which also keeps their provisos."""
    listed = list(values)
    pairs = [split(x) for x in listed]
    bottoms = [bottom for _, bottom in pairs]
    total = lcm(
        bottoms + [form.value.radical() for form in _provisos(listed) if isinstance(form.value, Poly)]
    )
    if total.bit_length() > 500:
        check_size("this table", len(pairs), total.bit_length())
    if isinstance(total, Poly):
        return [top * divided(total, bottom) for top, bottom in pairs], total
    scales = {bottom: divided(total, bottom) for bottom in set(bottoms)}
    return [top * scales[bottom] for top, bottom in pairs], total


def product(factors: Sequence[Ring]) -> Ring:
    if all_integers(factors):
        return integers.product(factors)
    if len(factors) > 8:
        return product(factors[: len(factors) // 2]) * product(factors[len(factors) // 2 :])
    return math.prod(factors)


def rising(start: Ring, length: int, step: Ring) -> Ring:
    """start (start + step) (start + 2 step) ... with `length` factors. Step 0 gives a power."""
    if isinstance(step, int) and step == 0:
        return ring_power(start, length)
    if length > 1000:
        check_size("this product", length)
    if isinstance(start, int) and isinstance(step, int):
        return integers.product(range(start, start + length * step, step))
    if length > 1000:
        check_size("this product", length, length * length.bit_length())
    return product([start + i * step for i in range(length)])


def risings(start: Ring, length: int, step: Ring) -> list[Ring]:
    """`rising` at every length from 0 to `length`."""
    values: list[Ring] = [1]
    for _ in range(length):
        values.append(values[-1] * start)
        start = start + step
    return values


def multiply_all(values: Collection[Number]) -> Number:
    """The product of many numbers, reduced once."""
    if len(values) <= 4:
        return math.prod(values, start=ONE)
    tops, bottoms = zip(*map(split, values), strict=True)
    top, bottom = product(tops), product(bottoms)
    if isinstance(top, int) and isinstance(bottom, int) and not _provisos(values):
        return ratio(top, bottom)
    return number(*reduced(top, bottom), _provisos(values))


def add_all(values: Sequence[Number]) -> Number:
    """The sum of many numbers, by halves so that large denominators meet only at the end."""
    if len(values) <= 8:
        return sum(values, ZERO)
    return add_all(values[: len(values) // 2]) + add_all(values[len(values) // 2 :])


def bits_of(x: object) -> int:
    """The length of an int or a Rational; 0 for anything else."""
    if type(x) is Rational:
        return x._numerator.bit_length() + x._denominator.bit_length()
    return x.bit_length() if isinstance(x, int) else 0


def within_limits(what: str, values: Iterable[T]) -> list[T]:
    """The values as a list, refused as soon as a sample shows that their digits pass the limit."""
    found: list[T] = []
    rest, bits = iter(values), 0
    while block := list(islice(rest, 128)):
        found += block
        bits += len(block) * bits_of(block[-1])
        check_digits(what, bits)
    return found
