"""Finite stick breaking"""

from collections.abc import Iterator
from typing import Any

from coalg import *
from coalg.laws import *

Breaks = tuple[Number, ...]


def breaks(n: int) -> Domain[Breaks]:
    """The n - 1 breaks of a stick with n pieces."""
    return tuples(probabilities(), n - 1)


@cite(
    "Slides, Stick breaking, finite example",
    r"sb(s_0, s_1, s_2) = s_0|R\rangle + s_1(1-s_0)|G\rangle + s_2(1-s_1)(1-s_0)|B\rangle + (1-s_2)(1-s_1)(1-s_0)|Y\rangle",
)
@law(s=tuples(probabilities(closed=True), 3))
def the_painted_stick(s: Breaks) -> Claim:
    """Each colour takes its proportion of what the earlier colours left unpainted."""
    left = (1 - s[1]) * (1 - s[0])
    painted = {"R": s[0], "G": s[1] * (1 - s[0]), "B": s[2] * left, "Y": (1 - s[2]) * left}
    return Equal(stick_break(s, "RGBY"), painted)


@cite(
    "Slides, Probability distributions",
    r"\mathcal{D}_{fs}(4) \cong \{ r \in (0,1)^3 \mid r_0 + r_1 + r_2 < 1 \}",
)
@law(
    r0=probabilities(),
    r1=lambda r0: between(0, 1 - r0),
    r2=lambda r0, r1: between(0, 1 - r0 - r1),
    omega=dists(4),
)
def the_open_simplex_has_full_support(
    r0: Number, r1: Number, r2: Number, omega: Dist[int]
) -> Iterator[Claim]:
    """The fourth weight is what the three leave of 1, and it is positive just when their sum is below 1."""
    yield Equal(Dist({0: r0, 1: r1, 2: r2, 3: 1 - r0 - r1 - r2}).support(), range(4))
    yield LessThan(omega.prob({0, 1, 2}), 1)


@cite("Slides, Stick breaking, finite example", r"\textstyle\sum_{i<k} sb(r)(i) = 1 - \prod_{i<k} (1 - r_i)")
@law(r=lists(probabilities()), k=lambda r: sizes(0, length(r)))
def the_unpainted_part(r: Breaks, k: int) -> Claim:
    """Each piece is the difference of two remainders."""
    stick = stick_break(r)
    return Equal(total(up_to(k - 1), lambda i: stick[i]), 1 - product_of(r[:k], lambda x: 1 - x))


@cite("Slides, Again by finality", r"sb^{-1}(sb(r)) = r \quad \text{on } (0,1)^{n-1}")
@law(r=lists(probabilities()))
def unbreak_after_break(r: Breaks) -> Claim:
    """Piece i is r_i times the remainder, and the pieces from i on add up to that remainder."""
    return Equal(stick_unbreak(stick_break(r)), r)


@cite("Slides, Again by finality", r"sb(sb^{-1}(\omega)) = \omega \quad \text{on } \mathcal{D}_{fs}(n)")
@law(n=sizes(1), omega=lambda n: dists(n))
def break_after_unbreak(n: int, omega: Dist[int]) -> Claim:
    """Break i is omega(i) over the mass from i on, so the product of the 1 - r telescopes to that mass."""
    return Equal(stick_break(stick_unbreak(omega)), omega)


@cite(
    "Slides, Again by finality",
    r"\mathrm{next} \circ g = (\mathrm{id} + \mathrm{id} \times g) \circ \mathrm{shift}, \quad g(\omega)_i = \omega(i) / \textstyle\sum_{j \ge i} \omega(j)",
)
@law(n=sizes(2, 6), omega=lambda n: dists(n))
def finite_finality_square(n: int, omega: Dist[int]) -> Iterator[Claim]:
    """The formula for g makes the square commute, so by finality it is the unfolding of shift."""

    def g(rho: Dist[int]) -> Breaks:
        return tabulate(len(rho) - 1, lambda i: rho[i] / rho.prob(lambda j: j >= i))

    yield Equal(*shift.square(lambda rho: Colist.of(g(rho)), head_tail, omega), depth=n)
    yield Equal(g(omega), stick_unbreak(omega))


@cite("Slides, Again by finality", r"\mathrm{shift}(sb(r_0, r_1, \ldots, r_n)) = (r_0, sb(r_1, \ldots, r_n))")
@law(first=probabilities(), rest=lists(probabilities(), least=1))
def finite_stick_breaking_is_a_homomorphism(first: Number, rest: Breaks) -> Claim:
    """Every piece after the first has the factor 1 - r_0, which shift divides out."""
    return Equal(shift(stick_break((first,) + rest)), (first, stick_break(rest)))


@cite(
    "Slides, Finite stick breaking is more subtle",
    r"\mathrm{shift} : \mathcal{D}_{fs}(n+1) \cong (0,1) \times \mathcal{D}_{fs}(n)",
)
@law(n=sizes(2, 5), r=probabilities(), rho=lambda n: dists(n), omega=lambda n: dists(n + 1))
def finite_shift_is_a_bijection(n: int, r: Number, rho: Dist[int], omega: Dist[int]) -> Iterator[Claim]:
    """Its inverse puts r at 0 and spreads 1 - r over the later outcomes."""

    def unshift(head: Any, tail: Any) -> Dist[int]:
        return bernoulli(head).bind(lambda first: dirac(0) if first else tail.map(lambda i: i + 1))  # type: ignore[no-any-return]

    yield Equal(shift(unshift(r, rho)), (r, rho))
    yield Equal(unshift(*shift(omega)), omega)


@cite("Slides, Finite stick breaking is more subtle", r"\mathrm{shift}(r|0\rangle + (1-r)|1\rangle) = r")
@law(r=probabilities())
def the_shortest_distribution_ends_the_unfolding(r: Number) -> Claim:
    """Its tail would be 1|0>, whose first weight is not in (0, 1)."""
    return Equal(shift(Dist({0: r, 1: 1 - r})), (r, None))


@cite(
    "Slides, Finite stick breaking is more subtle",
    r"\mathcal{D}_{fs}(n) \hookrightarrow \mathcal{D}^\infty_{fs<}(\mathbb{N}), \quad sb(r) = sb(r, 1, 1, \ldots)",
)
@law(n=sizes(2, 5), r=breaks)
def finite_sticks_lie_among_the_infinite(n: int, r: Breaks) -> Iterator[Claim]:
    """A break of 1 takes all that is left, so the later weights are zero for ever."""
    stick = stick_break(Stream.periodic([1], prefix=r))
    yield Equal(stick.truncate(n + 2), stick_break(r))
    yield Equal(stick_unbreak(stick).take(n + 2), r)
