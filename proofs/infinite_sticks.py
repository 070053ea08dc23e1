"""Streams and infinite stick breaking"""

from collections.abc import Iterator
from typing import Any

import sympy

from coalg import *
from coalg.laws import *

Breaks = Stream[Number]


def with_odds(gains: Stream[Number]) -> InfiniteDist:
    """The subdistribution where the odds of an outcome below n are the sum of the first n gains.

    Under any subdistribution with full support those odds are finite, start at 0 and grow. So each comes
    from just one stream of positive gains, and no stick is broken to make it.
    """
    left = 1 / (1 + gains.sums())
    return InfiniteDist(left - left.tail, check=False)


subdistributions = streams(positives()).map(with_odds)


@cite(
    "Slides, Final coalgebras", r"\mathrm{unfold}\langle \mathrm{head}, \mathrm{tail} \rangle = \mathrm{id}"
)
@law(s=streams(rationals()))
def unfolding_the_final_coalgebra_is_the_identity(s: Breaks) -> Claim:
    """After n steps the state is the stream without its first n values."""
    return Equal(head_tail.unfold(s), s)


@cite("Background", r"\mathrm{zip}(\mathrm{even}(s), \mathrm{odd}(s)) = s")
@law(s=streams(rationals()))
def zip_of_even_and_odd(s: Breaks) -> Claim:
    """Zip takes the head of its first stream and swaps the two. Its state after 2n steps is (even, odd) of s from 2n."""
    zipped = Stream.unfold(lambda pair: (pair[0].head, (pair[1], pair[0].tail)), (s[::2], s[1::2]))
    return Equal(zipped, s)


@cite("Background", r"F_n F_{n+2} - F_{n+1}^2 = (-1)^{n+1}")
@law()
def cassinis_identity() -> Claim:
    """One step of the Fibonacci recurrence changes the sign of the left side."""
    f: Any = Stream.unfold(lambda pair: (pair[0], (pair[1], pair[0] + pair[1])), (0, 1))
    return Equal(f * f.drop(2) - f.tail**2, Stream.periodic([-1, 1]))


@cite(
    "Background",
    r"\omega = \mathrm{with\_odds}(g) \text{ has } \omega(n) > 0 \text{ and } \textstyle\sum_{i<n} \omega(i) = \frac{G_n}{1 + G_n}, \quad G_n = \sum_{i<n} g_i",
)
@law(
    gains=streams(positives()),
    prose="Any subdistribution with full support has partial sums that start at 0, grow, and stay below 1. Their odds give its gains. So the laws below, which range over `with_odds`, are about all of them.",
)
def odds_describe_a_subdistribution(gains: Stream[Number]) -> Iterator[Claim]:
    """The weights are differences of 1/(1 + G_n), so they telescope."""
    weights, odds = with_odds(gains).weights, gains.sums()
    yield LessThan(Stream.constant(0), weights)
    yield Equal(weights.sums(), odds / (1 + odds))


@cite("Slides, Infinite stick breaking", r"f(sb(r)) = r \quad \text{on } (0,1)^\mathbb{N}")
@law(r=streams(probabilities()))
def infinite_unbreak_after_break(r: Breaks) -> Claim:
    """After n shifts the first weight is r_n times the remainder, over the remainder."""
    return Equal(stick_unbreak(stick_break(r)), r)


@cite(
    "Slides, Infinite stick breaking (corrected)",
    r"sb(f(\omega)) = \omega \quad \text{for subdistributions with full support}",
)
@law(omega=subdistributions)
def infinite_break_after_unbreak(omega: InfiniteDist) -> Claim:
    """The product of the 1 - f(omega)_i is what the first weights leave of 1, whatever the total mass."""
    return Equal(stick_break(stick_unbreak(omega)), omega)


@cite(
    "Slides, Shift coalgebra on distributions",
    r"\langle \mathrm{head}, \mathrm{tail} \rangle \circ f = (\mathrm{id} \times f) \circ \mathrm{shift}, \quad f(\omega)_n = \frac{\omega(n)}{1 - \sum_{i<n} \omega(i)}",
)
@law(omega=subdistributions)
def infinite_finality_square(omega: InfiniteDist) -> Iterator[Claim]:
    """The formula for f makes the square commute, so by finality it is the unfolding of shift."""

    def f(rho: InfiniteDist) -> Any:
        return rho.weights / (1 - rho.weights.sums())

    yield Equal(*shift.square(f, head_tail, omega))
    yield Equal(f(omega), stick_unbreak(omega))


@cite("Slides, Infinite stick breaking", r"\mathrm{shift}(sb(r)) = (r_0, sb(r'))")
@law(r=streams(probabilities()))
def stick_breaking_is_a_homomorphism(r: Breaks) -> Claim:
    """Every weight after the first has the factor 1 - r_0, which shift divides out."""
    return Equal(*head_tail.square(stick_break, shift, r))


@cite(
    "Slides, Shift coalgebra on distributions",
    r"\mathrm{shift}\big(r|0\rangle + (1-r) \textstyle\sum_n \rho(n)|n+1\rangle\big) = (r, \rho)",
)
@law(omega=subdistributions, r=probabilities())
def infinite_shift_is_onto(omega: InfiniteDist, r: Number) -> Claim:
    """Put r in front, and scale the rest by 1 - r."""
    unshifted = InfiniteDist(lambda i: (1 - r) * omega[i - 1] if i else r, check=False)
    return Equal(shift(unshifted), (r, omega))


@cite(
    "Slides, Shift coalgebra on distributions",
    r"\mathrm{shift}(\omega) = (r, \rho) \Rightarrow \omega(0) = r, \quad \omega(n+1) = (1-r)\, \rho(n)",
)
@law(omega=subdistributions)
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
    """Weight n is the difference of remainders n and n + 1."""
    return Equal(stick_break(r).weights.sums(), 1 - (1 - r).products())


@cite(
    "Slides, Infinite stick breaking (corrected)",
    r"1 - \textstyle\sum_{i<n} r_i \;\le\; 1 - \sum_{i<n} sb(r)(i) \;\le\; 1 / (1 + \sum_{i<n} r_i)",
)
@law(
    r=streams(probabilities()),
    n=sizes(),
    prose="If the sum of the breaks diverges, the upper bound tends to 0, and the mass is 1. If it converges, some tail of it is below 1, and the lower bound on that tail leaves part of the stick.",
)
def the_sum_of_the_breaks_bounds_the_remainder(r: Breaks, n: int) -> Iterator[Claim]:
    """By induction: a break multiplies the remainder by 1 - r, and (1 - r)(1 + s + r) is at most 1 + s."""
    left, spent = 1 - stick_break(r).weights.sums()[n], r.sums()[n]
    yield AtMost(1 - spent, left)
    yield AtMost(left * (1 + spent), 1)


@cite(
    "Slides, Infinite stick breaking",
    r"sb(r, r, \ldots)(n) = r (1-r)^n, \quad \textstyle\sum_{i<n} sb(r, r, \ldots)(i) = 1 - (1-r)^n",
)
@law(r=probabilities(), n=sizes(), prose="The mass is 1, since (1 - r)^n tends to 0.")
def constant_breaks_are_geometric(r: Number, n: int) -> Iterator[Claim]:
    """Each weight is the last times 1 - r."""
    stick = stick_break(Stream.constant(r))
    yield Equal(stick[n], r * (1 - r) ** n)
    yield Equal(stick.weights.sums()[n], 1 - (1 - r) ** n)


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
    r"sb\big(\tfrac{1}{i+2}\big)(n) = \tfrac{1}{(n+1)(n+2)}, \text{ and the first } n \text{ weights add up to } \tfrac{n}{n+1}",
)
@law(prose="The mass is the limit of n/(n + 1), which is 1.")
def harmonic_breaks_use_up_the_stick() -> Iterator[Claim]:
    """The remainder after n breaks is 1/(n + 1)."""
    n: Any = Stream.naturals()
    stick = stick_break(1 / (n + 2))
    yield Equal(stick.weights, 1 / ((n + 1) * (n + 2)))
    yield Equal(stick.weights.sums(), n / (n + 1))


@cite(
    "Slides, Infinite stick breaking (corrected)",
    r"\text{the first } n \text{ weights of } sb\big(\tfrac{1}{(i+k)^2}\big) \text{ add up to } \tfrac{n}{k (n + k - 1)}",
)
@law(k=sizes(2), prose="The mass is the limit, 1/k.")
def summable_breaks_leave_part_of_the_stick(k: int) -> Claim:
    """The product of 1 - 1/j^2 from j = k to m is (k - 1)(m + 1)/(k m)."""
    n: Any = Stream.naturals()
    return Equal(stick_break(1 / (n + k) ** 2).weights.sums(), n / (k * (n + k - 1)))


@cite("Background", r"\mathrm{nb}[k+1](p) = \mathrm{nb}[k](p) * sb(p, p, \ldots)")
@law(k=sizes(1), p=probabilities(), n=sizes())
def negative_binomials_are_sums_of_geometrics(k: int, p: Number, n: int) -> Claim:
    """The failures before success k + 1 are those before success k, and those since."""
    earlier, since = negative_binomial(k, p), geometric(p)
    return Equal(total(up_to(n), lambda i: earlier[i] * since[n - i]), negative_binomial(k + 1, p)[n])


@cite(
    "Slides, Infinite stick breaking (corrected)",
    r"sb\big(\tfrac{1}{(2i+2)^2}\big) \text{ has mass } 1 - \tfrac{2}{\pi}",
)
@law(
    prose="`mass` rests on Euler's product for the Gamma function. The machine compares its answer with Wallis's."
)
def the_wallis_stick() -> Claim:
    """The remainders are the partial products of Wallis's formula."""
    n: Any = Stream.naturals()
    return Equal(stick_break(1 / (2 * n + 2) ** 2).mass(), 1 - 2 / sympy.pi)
