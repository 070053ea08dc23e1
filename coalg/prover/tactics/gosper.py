"""Gosper's and Zeilberger's algorithms, on rational functions of an index k.

See Petkovšek, Wilf and Zeilberger, *A = B*.
"""

from collections.abc import Sequence
from itertools import product

from coalg.exact import ring
from coalg.exact.polynomial import Poly, Variable, coefficients
from coalg.exact.quotients import reduced
from coalg.exact.rational import ONE, ZERO, Rational
from coalg.exact.symbolic import Number, Symbolic, number, split, symbol_for

_MOST_DEGREE = 40


def is_nothing(x: Number) -> bool:
    return not isinstance(x, Symbolic) and x == 0


def over(x: Number, y: Number) -> Number:
    """x / y as a quotient of polynomials, which asks nothing about values."""
    (a, b), (c, d) = split(x), split(y)
    return number(*reduced(a * d, b * c))


def at(x: Number, k: Variable, value: Number) -> Number:
    top, bottom = (
        number(*(p.substitute({k: split(value)}) if isinstance(p, Poly) else (p, 1))) for p in split(x)
    )
    return over(top, bottom)


def shifted(x: Number, k: Variable, by: int) -> Number:
    return at(x, k, symbol_for(k) + by)


def dense(x: Number, k: Variable) -> list[Number]:
    """The coefficients of a polynomial in k, from the constant up."""
    top, bottom = split(x)
    terms = coefficients(top, [k])
    return [number(*reduced(terms.get((i,), 0), bottom)) for i in range(max(terms)[0] + 1)]


def monic_factors(x: Number, k: Variable) -> tuple[Number, list[Number], list[Number]]:
    """A rational function of k as a constant, and monic irreducible factors above and below the line."""
    sides: list[list[Number]] = []
    for part in split(x):
        factors = [
            (number(f, 1), n)
            for f, n in (part.factors()[1] if isinstance(part, Poly) else [])
            if k in f.degrees()
        ]
        sides.append([over(f, dense(f, k)[-1]) for f, n in factors for _ in range(n)])
    top, bottom = (dense(number(part, 1), k)[-1] for part in split(x))
    return over(top, bottom), sides[0], sides[1]


def normal_form(ratio: Number, k: Variable) -> tuple[Number, list[Number], list[Number], Number]:
    """The ratio as z a(k)/b(k) * p(k + 1)/p(k), where no factor of a is one of b shifted forward."""
    z, above, below = monic_factors(ratio, k)
    p: Number = ONE
    for i, j in product(range(len(above)), range(len(below))):
        a, b = dense(above[i], k), dense(below[j], k)
        h = (a[-2] - b[-2]) / (len(a) - 1) if len(a) == len(b) > 1 else None
        if not isinstance(h, Rational) or h.denominator != 1 or not 0 <= h <= _MOST_DEGREE:
            continue
        if is_nothing(above[i] - shifted(below[j], k, int(h))):
            p *= ring.multiply_all([shifted(below[j], k, step) for step in range(int(h))])
            above[i] = below[j] = ONE
    above = [f for f in above if isinstance(f, Symbolic)]
    below = [f for f in below if isinstance(f, Symbolic)]
    return z, above, below, p


def _solved(rows: list[list[Number]], unknowns: int) -> list[Number] | None:
    """A solution of a linear system whose last column is its right side, with 0 for each free unknown."""
    pivots: list[int] = []
    for column in range(unknowns):
        done = len(pivots)
        found = next((i for i in range(done, len(rows)) if not is_nothing(rows[i][column])), None)
        if found is not None:
            rows[done], rows[found] = rows[found], rows[done]
            pivot = rows[done] = [over(x, rows[done][column]) for x in rows[done]]
            for i, row in enumerate(rows):
                if i != done and not is_nothing(row[column]):
                    rows[i] = [x - row[column] * y for x, y in zip(row, pivot, strict=True)]
            pivots.append(column)
    if not all(is_nothing(row[-1]) for row in rows[len(pivots) :]):
        return None
    values = {column: row[-1] for column, row in zip(pivots, rows, strict=False)}
    return [values.get(column, ZERO) for column in range(unknowns)]


def key_equation(
    a: Number, b: Number, p: Number, others: Sequence[Number], k: Variable
) -> tuple[Number, list[Number]] | None:
    """x(k) and constants c with a(k) x(k + 1) - b(k - 1) x(k) + sum c_i others_i(k) = p(k).

    If it can, it takes c = 0. It gives b(k - 1) x(k), the multiple of the term with ratio a/b
    that telescopes.
    """
    b = shifted(b, k, -1)
    up, down = dense(a, k), dense(b, k)
    degree = max(len(dense(y, k)) for y in (p, *others)) - max(len(up), len(down)) + 1
    if len(up) == len(down) > 1 and is_nothing(up[-1] - down[-1]):
        special = over(down[-2] - up[-2], up[-1])
        if isinstance(special, Rational) and special.denominator == 1 and special <= _MOST_DEGREE:
            degree = max(degree, int(special))
    if degree > _MOST_DEGREE:
        return None
    index = symbol_for(k)
    powers = range(degree + 1)
    columns = [dense(y, k) for y in (*(a * (index + 1) ** i - b * index**i for i in powers), *others, p)]
    rows = [[c[i] if i < len(c) else ZERO for c in columns] for i in range(max(map(len, columns)))]
    if (found := _solved(rows, len(columns) - 1)) is None:
        return None
    return b * ring.add_all([c * index**i for i, c in zip(powers, found, strict=False)]), found[len(powers) :]


def recurrence(ratio: Number, step: Number, k: Variable) -> Number | None:
    """s(n) such that F(n + 1, k) - s(n) F(n, k) telescopes, from F's ratios in k and in n."""
    u, v = (number(part, 1) for part in split(step))
    z, above, below, p = normal_form(over(ratio * v, shifted(v, k, 1)), k)
    found = key_equation(z * ring.multiply_all(above), ring.multiply_all(below), p * u, [p * v], k)
    return found and found[1][0]
