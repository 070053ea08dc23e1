"""Beta, Dirichlet and stick-breaking priors"""

from collections.abc import Iterator
from typing import Any

from coalg import *
from coalg.laws import *

Parameters = tuple[Number, ...]
Values = Stream[Number]


def parameters(n: int) -> Domain[Parameters]:
    return tuples(positives(), n)


def expected_weights(prior: StickPrior) -> Any:
    """The mean of each weight V_n (1 - V_0) ... (1 - V_(n-1)), from the moments of its independent factors."""
    betas = prior.a.zip(prior.b)
    return betas.map(lambda ab: Beta(*ab).moment(1)) * betas.map(lambda ab: Beta(*ab).moment(0, 1)).products()


def mean_formula(a: Values, b: Values) -> Any:
    """The slides' formula for the weights of the mean."""
    return a * b.products() / (a + b).products().tail


@cite(
    "Slides, Dirichlet via Beta's and stickbreaking",
    r"\textstyle\prod_i sb(r)(i)^{k_i} = \prod_{i<n-1} r_i^{k_i} (1 - r_i)^{\sum_{j>i} k_j}",
)
@law(r=lists(probabilities()), k=lambda r: tuples(sizes(), length(r)), order=sizes())
def a_monomial_of_a_stick(r: Parameters, k: tuple[int, ...], order: int) -> Claim:
    """The last piece has the power that the others leave of the order. The factor 1 - r_i is in every later piece."""
    assume(total(k) <= order)
    stick, first = stick_break(r), up_to(length(r) - 1)
    monomial = product_of(first, lambda i: stick[i] ** k[i]) * stick[length(r)] ** (order - total(k))
    return Equal(
        monomial, product_of(first, lambda i: r[i] ** k[i] * (1 - r[i]) ** (order - total(k[: i + 1])))
    )


@cite(
    "Slides, Dirichlet via Beta's and stickbreaking (corrected)",
    r"E_{Dir(a)}\big[\textstyle\prod_i \omega(i)^{k_i}\big] = \prod_{i<n-1} E_{Beta(a_i, \sum_{j>i} a_j)}\big[r^{k_i} (1-r)^{\sum_{j>i} k_j}\big]",
)
@law(
    a=lists(positives()),
    k=lambda a: tuples(sizes(), length(a)),
    whole=positives(),
    order=sizes(),
    prose="By the last law and independence, the right side is the same moment of the stick-broken Betas. On a bounded set the moments fix a law.",
)
def dirichlet_through_betas(a: Parameters, k: tuple[int, ...], whole: Number, order: int) -> Claim:
    """The last colour has what the others leave of the whole parameter, and of the order.

    The moments of the Betas telescope to the Dirichlet's.
    """
    assume(total(a) < whole and total(k) <= order)

    def of_break(i: int) -> Number:
        return Beta(a[i], whole - total(a[: i + 1])).moment(k[i], order - total(k[: i + 1]))

    moment = Dirichlet(a + (whole - total(a),)).moment(k + (order - total(k),))
    return Equal(moment, product_of(up_to(length(a) - 1), of_break))


@cite(
    "Slides, Dirichlet via Beta's and stickbreaking (corrected)",
    r"Dir(a_0, \ldots, a_3) = \mathcal{G}(sb)\big(Beta(a_0, a_1 + a_2 + a_3) \otimes Beta(a_1, a_2 + a_3) \otimes Beta(a_2, a_3)\big)",
)
@law(
    a0=positives(),
    a1=positives(),
    a2=positives(),
    a3=positives(),
    powers=multisets(4),
    prose="On a bounded set the moments fix a law.",
)
def dirichlet_by_integration(a0: Number, a1: Number, a2: Number, a3: Number, powers: Multiset[int]) -> Claim:
    """The same theorem on four colours, with the integral over the Betas done in full, for every moment."""
    betas = Independent([Beta(a0, a1 + a2 + a3), Beta(a1, a2 + a3), Beta(a2, a3)])
    moment = betas.expect(lambda r: product_of(range(4), lambda i: stick_break(r)[i] ** powers[i]))
    return Equal(moment, Dirichlet([a0, a1, a2, a3]).moment(powers))


@cite(
    "Slides, Dirichlet via Beta's and stickbreaking",
    r"bn[K] \gg Beta(a, b) \cong mn[K] \gg Dir(a, b) = pl[K](a, b)",
)
@law(k=sizes(), a=positives(), b=positives())
def beta_is_binary_dirichlet(k: int, a: Number, b: Number) -> Iterator[Claim]:
    """The two densities are the same, and both predict the draws of Pólya's urn."""
    draws = multinomial(k) >> Dirichlet([a, b])
    yield Equal(binomial(k) >> Beta(a, b), draws.map(lambda draw: draw[0]))
    yield Equal(draws, polya(k)({0: a, 1: b}))


@cite(
    "Background",
    r"E_{Beta(a, b)}[r^k (1-r)^l] = E_{Beta(a, b)}[r^{k+1} (1-r)^l] + E_{Beta(a, b)}[r^k (1-r)^{l+1}]",
)
@law(a=positives(), b=positives(), k=sizes(), rest=sizes())
def beta_moments_are_consistent(a: Number, b: Number, k: int, rest: int) -> Claim:
    """Multiply the integrand by r + (1 - r)."""
    beta = Beta(a, b)
    return Equal(beta.moment(k, rest), beta.moment(k + 1, rest) + beta.moment(k, rest + 1))


@cite(
    "Background",
    r"E_{Dir(a + \varphi)}[\omega^\psi] = E_{Dir(a)}[\omega^{\varphi + \psi}] \,/\, E_{Dir(a)}[\omega^\varphi]",
)
@law(
    a=lists(positives(), least=1),
    phi=lambda a: tuples(sizes(), length(a)),
    psi=lambda a: tuples(sizes(), length(a)),
    prose="The right side is a moment of the posterior after the draw phi, and the moments fix a law.",
)
def the_posterior_has_dirichlet_moments(a: Parameters, phi: tuple[int, ...], psi: tuple[int, ...]) -> Claim:
    """A rising factorial splits: (a)_(k + l) is (a)_k (a + k)_l."""
    prior, both = Dirichlet(a), tabulate(length(a), lambda i: phi[i] + psi[i])
    return Equal(prior.update(phi).moment(psi), prior.moment(both) / prior.moment(phi))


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
    r"\mathrm{mean}(a, b)(n) = E[\omega(n)] = \frac{a_n \prod_{i<n} b_i}{\prod_{i \le n} (a_i + b_i)}",
)
@law(
    a=streams(positives()),
    b=streams(positives()),
    prose="The mean of a product of independent factors is the product of their means.",
)
def prior_mean_by_formula(a: Values, b: Values) -> Iterator[Claim]:
    """Weight n is V_n times the 1 - V_i before it. The formula is its mean, and is what `mean` unfolds."""
    prior = StickPrior(a, b)
    yield Equal(expected_weights(prior), mean_formula(a, b))
    yield Equal(prior.mean().weights, mean_formula(a, b))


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

    So the explicit formula for the mean is a homomorphism from c to shift, and finality allows only one.
    """
    return Equal(
        *StickPrior.coalgebra.square(
            lambda state: InfiniteDist(mean_formula(*state), check=False), shift, (a, b)
        )
    )


@cite(
    "Slides, Infinite stick breaking and beta's",
    r"E_{GEM(0, \theta)}[\omega(n)] = \frac{\theta^n}{(1+\theta)^{n+1}}",
)
@law(theta=positives(), n=sizes())
def the_dirichlet_process_has_a_geometric_mean(theta: Number, n: int) -> Claim:
    """All its breaks are Beta(1, theta)."""
    return Equal(expected_weights(gem(theta=theta))[n], theta**n / (1 + theta) ** (n + 1))


@cite(
    "Slides, Infinite stick breaking and beta's",
    r"E_{PY(\alpha, \theta)}[\omega] = sb(r) \text{ for } r_n = \tfrac{1-\alpha}{1+\theta+n\alpha} \ge \tfrac{1-\alpha}{(2+\theta)(n+1)}",
)
@law(crp=restaurants(), n=sizes(), prose="The harmonic series diverges, so the mean has mass 1.")
def the_pitman_yor_mean(crp: CRP, n: int) -> Iterator[Claim]:
    """Break n is Beta(1 - alpha, theta + (n + 1) alpha), whose mean falls no faster than 1/n."""
    i: Any = Stream.naturals()
    r = (1 - crp.alpha) / (1 + crp.theta + i * crp.alpha)
    yield Equal(expected_weights(pitman_yor(alpha=crp.alpha, theta=crp.theta))[n], stick_break(r)[n])
    yield AtMost((1 - crp.alpha) / ((2 + crp.theta) * (n + 1)), r[n])


@cite(
    "Slides, Mean of stick break prior (corrected)",
    r"\textstyle\sum_{i<n} \mathrm{mean}(a, b)(i) = 1 - \prod_{i<n} \frac{b_i}{a_i + b_i}",
)
@law(
    a=streams(positives()),
    b=streams(positives()),
    prose="So the mass is 1 exactly when the sum of the a_n / (a_n + b_n) diverges.",
)
def the_mass_of_the_prior_mean(a: Values, b: Values) -> Claim:
    """The mean is a stick with breaks a_n / (a_n + b_n)."""
    return Equal(expected_weights(StickPrior(a, b)).sums(), 1 - (b / (a + b)).products())
