"""Beta, Dirichlet and stick-breaking priors"""

from collections.abc import Iterator
from math import prod
from typing import Any

from coalg import *
from coalg.laws import *

Parameters = tuple[Number, ...]
Values = Stream[Number]


def parameters(n: int) -> Domain[Parameters]:
    return tuples(positives(), n)


def monomial(omega: Dist[int], powers: Multiset[int]) -> Any:
    return prod(omega[i] ** k for i, k in powers.items())


@cite(
    "Slides, Dirichlet via Beta's and stickbreaking (corrected)",
    r"Dir(a_0, \ldots, a_{n-1}) = \mathcal{G}(sb)\big(\textstyle\bigotimes_{i<n-1} Beta(a_i, \sum_{j>i} a_j)\big)",
)
@law(n=sizes(2, 4), k=sizes(0, 3), a=parameters, powers=lambda n, k: multisets(n, k))
def dirichlet_through_betas(n: int, k: int, a: Parameters, powers: Multiset[int]) -> Claim:
    """The moments of the Betas telescope to the Dirichlet's, and on a bounded set moments fix a law.

    The machine checks the moments up to the listed order.
    """
    betas = Independent([Beta(a[i], sum(a[i + 1 :])) for i in range(n - 1)])
    return Equal(betas.expect(lambda r: monomial(stick_break(r), powers)), Dirichlet(a).moment(powers))


@cite("Slides, Dirichlet via Beta's and stickbreaking", r"Beta(a, b) \cong Dir(a, b)")
@law(k=sizes(0, 5), a=positives(), b=positives())
def beta_is_binary_dirichlet(k: int, a: Number, b: Number) -> Claim:
    """The two densities are the same, so Beta predicts the draws of the Dirichlet's urn."""
    return Equal(binomial(k) >> Beta(a, b), polya(k)(Dirichlet([a, b]).parameters).map(lambda draw: draw[0]))


@cite(
    "Background",
    r"E_{Dir(a + \varphi)}[\omega(x)] = E_{Dir(a)}[\omega(x)\, mn(\omega)(\varphi)] \,/\, E_{Dir(a)}[mn(\omega)(\varphi)]",
)
@law(k=sizes(0, 3), a=parameters(3), phi=lambda k: multisets(3, k))
def dirichlet_is_conjugate(k: int, a: Parameters, phi: Multiset[int]) -> Claim:
    """Multiplying the density by the likelihood raises each exponent by its count."""
    prior = Dirichlet(a)
    joint = prior.bind(lambda omega: multinomial(k)(omega) @ omega)
    return Equal(joint.given(lambda pair: pair[0] == phi).marginal(1), prior.update(phi).mean())


@cite(
    "Slides, Mean of stick break prior",
    r"\mathrm{mean}(a, b)(n) = \frac{a_n \prod_{i<n} b_i}{\prod_{i \le n} (a_i + b_i)}",
)
@law(a=streams(positives()), b=streams(positives()))
def prior_mean_by_formula(a: Values, b: Values) -> Claim:
    """The remainder of the mean after n breaks is the product of the b_i / (a_i + b_i)."""
    return Equal(StickPrior(a, b).mean(), a * b.products() / (a + b).products().tail)


@cite(
    "Slides, Mean of stick break prior", r"\mathrm{mean}(a, b) = sb \gg \textstyle\bigotimes_n Beta(a_n, b_n)"
)
@law(n=sizes(1, 4), a=streams(positives()), b=streams(positives()))
def prior_mean_by_moments(n: int, a: Values, b: Values) -> Claim:
    """A weight is a product of independent factors, so its mean is the product of their means."""
    prior = StickPrior(a, b)
    return Equal(prior.betas(n).bind(stick_break), prior.mean().truncate(n))


@cite(
    "Slides, Mean via finality",
    r"\mathrm{shift} \circ \mathrm{mean} = (\mathrm{id} \times \mathrm{mean}) \circ c",
)
@law(a=streams(positives()), b=streams(positives()))
def prior_mean_by_finality(a: Values, b: Values) -> Claim:
    """The first weight is a_0 / (a_0 + b_0), and dividing the rest by b_0 / (a_0 + b_0) removes index 0.

    So the mean is a homomorphism from c to shift, and finality allows only one.
    """
    return Equal(*StickPrior.coalgebra.square(lambda state: StickPrior(*state).mean(), shift, (a, b)))


@cite(
    "Slides, Infinite stick breaking and beta's",
    r"\mathrm{mean}(1, \theta) = sb\big(\tfrac{1}{1+\theta}, \tfrac{1}{1+\theta}, \ldots\big)",
)
@law(theta=positives())
def the_dirichlet_process_has_a_geometric_mean(theta: Number) -> Claim:
    """All its breaks are Beta(1, theta)."""
    return Equal(gem(theta=theta).mean(), geometric(1 / (1 + theta)))


@cite(
    "Slides, Infinite stick breaking and beta's",
    r"\mathrm{mean}(PY(\alpha, \theta)) = sb\big(\tfrac{1-\alpha}{1+\theta+n\alpha}\big), \text{ of mass } 1",
)
@law(crp=restaurants())
def the_pitman_yor_mean_is_a_distribution(crp: CRP) -> Iterator[Claim]:
    """The mean breaks fall no faster than 1/n, so their sum diverges."""
    mean = pitman_yor(alpha=crp.alpha, theta=crp.theta).mean()
    n: Any = Stream.naturals()
    yield Equal(stick_unbreak(mean), (1 - crp.alpha) / (1 + crp.theta + n * crp.alpha))
    yield Equal(mean.mass(), 1)


@cite(
    "Slides, Mean of stick break prior (corrected)",
    r"\textstyle\sum_{i<n} \mathrm{mean}(a, b)(i) = 1 - \prod_{i<n} \frac{b_i}{a_i + b_i}",
)
@law(a=streams(positives()), b=streams(positives()))
def the_mass_of_the_prior_mean(a: Values, b: Values) -> Claim:
    """The mean is a stick with breaks a_n / (a_n + b_n). Its mass is 1 exactly when their sum diverges."""
    return Equal(StickPrior(a, b).mean().weights.sums(), 1 - (b / (a + b)).products())
