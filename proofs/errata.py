"""Errata

Each is a statement as printed, which the checker must refute. R is the report, and S the slides.
"""

from typing import Any

from coalg import *
from coalg.laws import *

from . import finite_sticks, infinite_sticks, priors, processes, reseating, urns
from .restaurants import the_seating_examples


@cite("Report, 2.1.1", r"P(GGGBBB) = \tfrac{1}{60}", correction=urns.the_urn_examples)
@erratum()
def r1_six_draws() -> Claim:
    """That is the probability of GGGBB."""
    return Equal(PolyaUrn({"G": 1, "B": 1}).sequence_prob("GGGBBB"), "1/60")


@cite(
    "Report, 2.1.1",
    r"P(s) = \frac{k!\,(n-k)!}{(n+1)!} \text{ from any urn}",
    correction=urns.urn_sequence_formula,
)
@erratum(g=sizes(1, 4), b=sizes(1, 4), k=sizes(0, 3), rest=sizes(0, 3))
def r2_any_urn(g: int, b: int, k: int, rest: int) -> Claim:
    """It holds only for an urn that starts with one ball of each colour."""
    printed = factorial(k) * factorial(rest) / factorial(k + rest + 1)
    return Equal(PolyaUrn({"G": g, "B": b}).sequence_prob("G" * k + "B" * rest), printed)


@cite("Report, 2.1.2", r"P(1112234) = P(1234121) = \tfrac{1}{168}", correction=the_seating_examples)
@erratum(seating=["1112234", "1234121"])
def r3_seven_customers(seating: str) -> Claim:
    """The factors are right and their product is not. The seatings use four tables, not five."""
    return Equal(CRP(theta=1).sequence_prob(seating), "1/168")


@cite(
    "Report, 2.2",
    r"\text{a table of } m \text{ gains at rate } m \text{ and loses at rate } m - \alpha",
    correction=reseating.the_up_down_rates,
)
@erratum(row=ordered_restaurants(), m=tuples(sizes(1, 4), 2))
def r4_swapped_rates(row: OrderedCRP, m: tuple[int, ...]) -> Claim:
    """With these rates the restaurant would not grow at rate n + theta and shrink at rate n."""
    return Equal((sum(m) + row.theta) * row.seat(m)["join", 0], m[0])


@cite(
    "Report, 2.3",
    r"\Lambda = \frac{\lambda_1 \Lambda_2 + \lambda_2 \Lambda_1}{\lambda_1 + \lambda_2}",
    correction=processes.superposition,
)
@erratum(a=positives(), b=positives(), first=dists([1, 2]), second=dists([1, 2]))
def r5_crossed_rates(a: Number, b: Number, first: Dist[int], second: Dist[int]) -> Claim:
    """Each jump law has its own rate as its weight. With the other's, not even the means add."""
    printed = Dist({x: (a * second[x] + b * first[x]) / (a + b) for x in (1, 2)})
    return Equal(
        CompoundPoisson(a + b, printed).mean(),
        CompoundPoisson(a, first).mean() + CompoundPoisson(b, second).mean(),
    )


@cite(
    "Report, 3.1",
    r"2\,\mathrm{Bin}(Z, \tfrac12) - \mathrm{Ber}(\tfrac12) \text{ tends to } \mathrm{BESQ}(-1)",
    correction=processes.spindle_drift_and_variance,
)
@erratum(z=sizes(1, 12))
def r6_dimension(z: int) -> Claim:
    """The dimension is the drift, at the scale where the variance grows by 4 for each unit. It is -2."""
    scale = (spindle := processes.spindle_step)(z + 1, "1/2").variance() - spindle(z, "1/2").variance()
    return Equal(4 / scale * (spindle(z, "1/2").mean() - z), -1)


@cite("Report, 3.2", r"E T = 2z", correction=processes.spindle_overshoot_and_lifetime)
@erratum(z=sizes(1, 100))
def r7_lifetime(z: int) -> Claim:
    """The chain may end at -1, which adds one step: from 100 the mean is 201.

    A mean lifetime is one step more than its own mean after a step, and 2z is not.
    """
    return processes.first_step(lambda size: 2 * size, z, "1/2")


@cite(
    "Slides, Stick breaking, finite example",
    r"\text{the remainders are } (1-s_2)(1-s_0) \text{ and } (1-s_2)(1-s_2)(1-s_0)",
    correction=finite_sticks.the_painted_stick,
)
@erratum(s=tuples(probabilities(), 3))
def s1_remainders(s: tuple[Number, ...]) -> Claim:
    """One s_2 in each should be s_1."""
    stick = stick_break(s, "RGBY")
    return Equal(
        (stick.prob({"B", "Y"}), stick["Y"]), ((1 - s[2]) * (1 - s[0]), (1 - s[2]) ** 2 * (1 - s[0]))
    )


@cite(
    "Slides, Infinite stick breaking",
    r"sb : (0,1)^\mathbb{N} \cong \mathcal{D}^\infty_{fs}(\mathbb{N})",
    correction=infinite_sticks.the_remainder_telescopes,
)
@erratum(power=sizes(1, 2))
def s2_every_stick_is_used_up(power: int) -> Claim:
    """Breaks with a finite sum leave part of the stick.

    The final coalgebra is the subdistributions with full support. The distributions are the subcoalgebra
    whose breaks have a divergent sum.
    """
    n: Any = Stream.naturals()
    return Equal(stick_break(1 / (n + 2) ** power).mass(), 1)


@cite(
    "Slides, Mean of stick break prior",
    r"\mathrm{mean}(a, b) \in \mathcal{D}^\infty_{fs}(\mathbb{N}) \text{ for all } a, b",
    correction=priors.the_mass_of_the_prior_mean,
)
@erratum(power=sizes(1, 2))
def s3_every_mean_is_a_distribution(power: int) -> Claim:
    """With a_n = 1 and b_n = (n + 2)^2 - 1 the mean has mass 1/2."""
    n: Any = Stream.naturals()
    return Equal(StickPrior(1, (n + 2) ** power - 1).mean().mass(), 1)


@cite(
    "Slides, Dirichlet via Beta's and stickbreaking",
    r"Dir(a) = \mathcal{G}(sb)\big(Beta(a_0, \textstyle\sum_{i>0} a_i) \otimes Beta(a_2, \sum_{i>1} a_i) \otimes \cdots\big)",
    correction=priors.dirichlet_through_betas,
)
@erratum(a=tuples(positives(), 3))
def s4_second_beta(a: tuple[Number, ...]) -> Claim:
    """The second factor starts with a_1."""
    printed = Beta(a[0], a[1] + a[2]) @ Beta(a[2], a[2])
    return Equal(printed.bind(stick_break), Dirichlet(a).mean())
