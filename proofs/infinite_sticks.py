"""Streams and infinite stick breaking"""

from collections.abc import Iterator
from typing import Any

import sympy

from coalg import *
from coalg.laws import *

Breaks = Stream[Number]
sticks = streams(probabilities()).map(stick_break)
"""Every subdistribution with full support, since its breaks lie in (0, 1)."""


@cite(
    "Slides, Final coalgebras", r"\mathrm{unfold}\langle \mathrm{head}, \mathrm{tail} \rangle = \mathrm{id}"
)
@law(s=streams(rationals()))
def unfolding_the_final_coalgebra_is_the_identity(s: Breaks) -> Claim:
    """After n steps the state is the stream without its first n values."""
    return Equal(head_tail.unfold(s), s)


@cite("Slides, Infinite stick breaking", r"f(sb(r)) = r \quad \text{on } (0,1)^\mathbb{N}")
@law(r=streams(probabilities()))
def infinite_unbreak_after_break(r: Breaks) -> Claim:
    """After n shifts the first weight is r_n times the remainder, over the remainder."""
    return Equal(stick_unbreak(stick_break(r)), r)


@cite(
    "Slides, Infinite stick breaking (corrected)",
    r"sb(f(\omega)) = \omega \quad \text{for subdistributions with full support}",
)
@law(omega=sticks)
def infinite_break_after_unbreak(omega: InfiniteDist) -> Claim:
    """The product of the 1 - f(omega)_i is what the first weights leave of 1, whatever the total mass.

    The law forgets how omega was made, and finds its remainders by subtraction.
    """
    return Equal(stick_break(stick_unbreak(InfiniteDist(omega.weights))), omega)


@cite(
    "Slides, Shift coalgebra on distributions",
    r"\langle \mathrm{head}, \mathrm{tail} \rangle \circ f = (\mathrm{id} \times f) \circ \mathrm{shift}",
)
@law(omega=sticks)
def infinite_finality_square(omega: InfiniteDist) -> Claim:
    """Unfolding from the shifted state gives the same states, one step later."""
    return Equal(*shift.square(stick_unbreak, head_tail, omega))


@cite("Slides, Infinite stick breaking", r"\mathrm{shift}(sb(r)) = (r_0, sb(r'))")
@law(r=streams(probabilities()))
def stick_breaking_is_a_homomorphism(r: Breaks) -> Claim:
    """Every weight after the first has the factor 1 - r_0, which shift divides out."""
    return Equal(*head_tail.square(stick_break, shift, r))


@cite(
    "Slides, Shift coalgebra on distributions",
    r"\mathrm{shift}\big(r|0\rangle + (1-r) \textstyle\sum_n \rho(n)|n+1\rangle\big) = (r, \rho)",
)
@law(omega=sticks, r=probabilities())
def infinite_shift_is_onto(omega: InfiniteDist, r: Number) -> Claim:
    """Put r in front, and scale the rest by 1 - r."""
    unshifted = InfiniteDist(lambda i: (1 - r) * omega[i - 1] if i else r)
    return Equal(shift(unshifted), (r, omega), depth=6)


@cite(
    "Slides, Shift coalgebra on distributions",
    r"\mathrm{shift}(\omega) = (r, \rho) \Rightarrow \omega(0) = r, \quad \omega(n+1) = (1-r)\, \rho(n)",
)
@law(omega=sticks)
def infinite_shift_is_one_to_one(omega: InfiniteDist) -> Claim:
    """Scaling the tail back by 1 - omega(0) restores omega. With the last law, shift is a bijection."""
    head, tail = shift(omega)
    assert tail is not None
    return Equal((head, (1 - head) * tail.weights), (omega[0], omega.weights.tail))


@cite(
    "Slides, Infinite stick breaking (corrected)",
    r"\textstyle\sum_{i<n} sb(r)(i) = 1 - \prod_{i<n} (1 - r_i)",
)
@law(r=streams(probabilities()))
def the_remainder_telescopes(r: Breaks) -> Claim:
    """Weight n is the difference of remainders n and n + 1.

    So the mass is 1 exactly when the product tends to 0, which is when the sum of the r_i diverges.
    """
    return Equal(stick_break(r).weights.sums(), 1 - (1 - r).products())


@cite("Slides, Infinite stick breaking", r"sb(r, r, \ldots) = \textstyle\sum_n r (1-r)^n |n\rangle")
@law(r=probabilities())
def constant_breaks_are_geometric(r: Number) -> Iterator[Claim]:
    """Each weight is the last times 1 - r, and (1 - r)^n tends to 0."""
    stick = stick_break(Stream.constant(r))
    yield Equal(stick.weights, Stream.unfold(lambda weight: (weight, weight * (1 - r)), r))
    yield Equal(stick.mass(), 1)


@cite(
    "Slides, Infinite stick breaking",
    r"sb(\tfrac25, \tfrac25, \ldots) = \tfrac25|0\rangle + \tfrac6{25}|1\rangle + \tfrac{18}{125}|2\rangle + \tfrac{54}{625}|3\rangle + \cdots",
)
@law()
def the_geometric_example() -> Claim:
    """The case r = 2/5."""
    return Equal(stick_break(Stream.constant("2/5")).take(4), ["2/5", "6/25", "18/125", "54/625"])


@cite(
    "Slides, Infinite stick breaking (corrected)",
    r"sb\big(\tfrac{1}{i+2}\big)(n) = \tfrac{1}{(n+1)(n+2)}, \text{ of mass } 1",
)
@law()
def harmonic_breaks_use_up_the_stick() -> Iterator[Claim]:
    """The remainder after n breaks is 1/(n + 1)."""
    n: Any = Stream.naturals()
    stick = stick_break(1 / (n + 2))
    yield Equal(stick.weights * (n + 1) * (n + 2), Stream.constant(1), depth=200)
    yield Equal(stick.mass(), 1)


@cite(
    "Slides, Infinite stick breaking (corrected)",
    r"sb\big(\tfrac{1}{(i+k)^2}\big) \text{ has mass } \tfrac1k",
)
@law(k=sizes(2, 6))
def summable_breaks_leave_part_of_the_stick(k: int) -> Iterator[Claim]:
    """The product of 1 - 1/j^2 from j = k to m is (k - 1)(m + 1)/(k m)."""
    n: Any = Stream.naturals()
    stick = stick_break(1 / (n + k) ** 2)
    yield Equal(stick.remainders, (k - 1) * (n + k) / (k * (n + k - 1)))
    yield Equal(stick.mass(), Rational(1, k))


@cite(
    "Background",
    r"\mathrm{nb}[1](p) = sb(p, p, \ldots), \quad \mathrm{nb}[k+1](p) = \mathrm{nb}[k](p) * \mathrm{nb}[1](p)",
)
@law(k=sizes(0, 3), p=probabilities())
def negative_binomials_are_sums_of_geometrics(k: int, p: Number) -> Claim:
    """The failures before success k + 1 are those before success k, and those since."""
    total = negative_binomial(k, p).truncate(6).convolve(geometric(p).truncate(6))
    return Equal([total[i] for i in range(6)], negative_binomial(k + 1, p).take(6))


@cite(
    "Slides, Infinite stick breaking (corrected)",
    r"sb\big(\tfrac{1}{(2i+2)^2}\big) \text{ has mass } 1 - \tfrac{2}{\pi}",
)
@law()
def the_wallis_stick() -> Claim:
    """The remainders are the partial products of Wallis's formula."""
    n: Any = Stream.naturals()
    return Equal(stick_break(1 / (2 * n + 2) ** 2).mass(), 1 - 2 / sympy.pi)
