"""The up-down restaurant"""

from collections.abc import Iterator
from typing import Any

from coalg import *
from coalg.laws import *

Sizes = tuple[int, ...]


def up_to_size(n: int) -> list[Sizes]:
    """The compositions of at most n."""
    return [tuple(c) for m in range(n + 1) for c in compositions_of(m)]


def moves(row: OrderedCRP, c: Sizes) -> Iterator[tuple[Sizes, Any]]:
    """Each move from c, with its rate."""
    yield (1, *c), row.theta
    for i, m in enumerate(c):
        yield (*c[:i], m + 1, *c[i + 1 :]), m - row.alpha
        yield (*c[:i], *[m - 1] * (m > 1), *c[i + 1 :]), m
        yield (*c[: i + 1], 1, *c[i + 1 :]), row.alpha


@cite(
    "Report, 2.2 (corrected)",
    r"\frac{d}{dy} P_y(c) = \sum_b P_y(b)\, q(b, c) - P_y(c) \sum_b q(c, b), \qquad P_0 = \delta_{\mathrm{start}}, \qquad |\mathrm{start}| \le 4,\ |c| \le 4",
)
@law(
    row=ordered_restaurants(),
    n=sizes(0, 4),
    start=lambda n: one_of(list(compositions_of(n))),
    c=one_of(up_to_size(4)),
)
def the_skewer_obeys_the_forward_equation(row: OrderedCRP, n: int, start: Sizes, c: Sizes) -> Iterator[Claim]:
    """A table of m gains at rate m - alpha and loses at rate m. New tables open at rate alpha right of each
    table, and at rate theta on the far left.

    Each chance is s^theta times a weight, with s = 1/(1 + y), so the derivative of the weight gains a term
    theta s. The level y is an indeterminate, so this holds at every level.
    """
    y, h = symbols("y h")
    now = row.updown(start, level=y)
    weight = now.weight(c)
    slope = ((row.updown(start, level=y + h).weight(c) - weight) / h).subs(h=0)
    near = {after for after, _ in moves(row, c)}  # each move has a way back
    inflow = total([now.weight(b) * rate for b in near for after, rate in moves(row, b) if after == c])
    yield Equal(
        slope - row.theta * weight / (1 + y), inflow - weight * total([rate for _, rate in moves(row, c)])
    )
    yield Equal(row.updown(start, level=0).weight(c), int(c == start))


@cite(
    "Report, 2.2 (corrected)",
    r"\sum_b \mathrm{compositions}(n)(b)\, P_y(b, c) = P_y(n, |c|)\, \mathrm{compositions}(|c|)(c), \qquad n, |c| \le 4",
)
@law(row=ordered_restaurants(), y=positives(), n=sizes(0, 4), c=one_of(up_to_size(4)))
def the_skewer_keeps_the_composition_law(row: OrderedCRP, y: Number, n: int, c: Sizes) -> Claim:
    """From the ordered restaurant's law, and given its number of customers, the skewer has that law again.

    A step up is an arrival and a step down a departure, each of which keeps it, and their rates depend on the
    number of customers alone. The common factor s^theta is left out of both sides.
    """
    mixed = row.compositions(n).expect(lambda start: row.updown(start, level=y).weight(c))
    customers = row.updown((1,) * n, level=y).customers_weight(sum(c))
    return Equal(mixed, customers * row.compositions(sum(c))[c])
