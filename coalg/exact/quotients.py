"""Arithmetic on quotients of ring elements, kept in lowest terms. It asks no question of any value."""

import math
from operator import attrgetter

from coalg.exact.integers import power
from coalg.exact.polynomial import Poly, Ratio, Ring, is_zero, same

_relation = attrgetter("relation")


def gcd(a: Ring, b: Ring) -> Ring:
    if isinstance(a, Poly):
        return a.gcd(b)
    return b.gcd(a) if isinstance(b, Poly) else math.gcd(a, b)


def divided(a: Ring, b: Ring) -> Ring:
    """a / b, where b is known to divide a."""
    if isinstance(b, int):
        return a if b == 1 else a // b
    return 0 if isinstance(a, int) else a // b


def reduced(top: Ring, bottom: Ring) -> Ratio:
    if same(bottom, 1) or is_zero(top):
        return top, 1
    common = gcd(top, bottom)
    return divided(top, common), divided(bottom, common)


def add(a: Ring, b: Ring, c: Ring, d: Ring) -> Ratio:
    """a/b + c/d."""
    if type(b) is type(d) is int and b == d == 1:
        return a + c, 1
    if same(b, d):
        return reduced(a + c, b)
    shared = gcd(b, d)
    b = divided(b, shared)
    top = a * divided(d, shared) + c * b
    common = 1 if same(shared, 1) else gcd(top, shared)
    return divided(top, common), b * divided(d, common)


def subtract(a: Ring, b: Ring, c: Ring, d: Ring) -> Ratio:
    return add(a, b, -c, d)


def multiply(a: Ring, b: Ring, c: Ring, d: Ring) -> Ratio:
    if type(b) is type(d) is int and b == d == 1:
        return a * c, 1
    if is_zero(a) or is_zero(c):
        return 0, 1
    g, h = 1 if same(d, 1) else gcd(a, d), 1 if same(b, 1) else gcd(c, b)
    return divided(a, g) * divided(c, h), divided(b, h) * divided(d, g)


def divide(a: Ring, b: Ring, c: Ring, d: Ring) -> Ratio:
    """a/b over c/d, where the caller has checked that c is not 0."""
    return multiply(a, b, d, c)


def ring_power(base: Ring, exponent: int) -> Ring:
    return power(base, exponent) if isinstance(base, int) else base**exponent


def raised(a: Ring, b: Ring, n: int) -> Ratio:
    """(a/b)**n, where the caller has checked that a is not 0 if n is negative."""
    return (ring_power(a, n), ring_power(b, n)) if n >= 0 else (ring_power(b, -n), ring_power(a, -n))


def has_relations(x: Ring) -> bool:
    return type(x) is Poly and any(map(_relation, x.variables))


def by_relations(x: Ring) -> Ring:
    """x with the known powers of its variables worked out, such as the square of sqrt(2)."""
    for v, degree in list(x.degrees().items()) if isinstance(x, Poly) else []:
        if v.relation and degree >= v.relation[0] and isinstance(x, Poly):
            n, value = v.relation
            x = sum(c * power(value, k // n) * v.poly() ** (k % n) for (k,), c in x.coefficients([v]).items())
    return x
