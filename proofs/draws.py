"""Binomials, multinomials and other draws"""

from collections.abc import Iterator
from typing import Any

from coalg import *
from coalg.laws import *

from .finite_sticks import Breaks

D = Dist[Any]
M = Multiset[Any]


@cite("Slides, Binomial distributions", r"bn[K](r) = \mathrm{flip}(r) * \cdots * \mathrm{flip}(r)")
@law(k=sizes(0, 8), r=probabilities(closed=True))
def binomial_counts_black_balls(k: int, r: Number) -> Claim:
    """There are C(K, i) sequences with i black balls, each of probability r^i (1 - r)^(K - i)."""
    return Equal(binomial(k)(r), bernoulli(r).iid_sum(k))


@cite(
    "Slides, Binomial distributions", r"bn[0](r) = 1|0\rangle, \quad bn[K+1](r) = bn[K](r) * \mathrm{flip}(r)"
)
@law(
    k=sizes(),
    r=probabilities(),
    prose="By induction on K, the binomial is the law of the black balls in K draws.",
)
def one_more_ball(k: int, r: Number) -> Iterator[Claim]:
    """This is Pascal's rule."""
    yield Equal(binomial(0)(r), dirac(0))
    yield Equal(binomial(k + 1)(r), binomial(k)(r).convolve(bernoulli(r)))


@cite("Background", r"bn[K](r) \text{ has mass } 1, \text{ mean } K r \text{ and variance } K r (1-r)")
@law(k=sizes(), r=probabilities())
def the_moments_of_the_binomial(k: int, r: Number) -> Iterator[Claim]:
    """Each is a sum over the formula, which the binomial theorem closes."""
    draws = binomial(k)(r)
    yield Equal(total(up_to(k), lambda i: draws[i]), 1)
    yield Equal((draws.mean(), draws.variance()), (k * r, k * r * (1 - r)))


@cite("Background", r"bn[K](r)(i) = bn[K](1-r)(K-i)")
@law(k=sizes(), i=lambda k: sizes(0, k), r=probabilities(closed=True))
def black_and_white_may_be_swapped(k: int, i: int, r: Number) -> Claim:
    """A draw with i black balls has K - i white ones."""
    return Equal(binomial(k)(r)[i], binomial(k)(1 - r)[k - i])


@cite("Background", r"\big(i \mapsto bn[i](s)\big) \gg bn[K](r) = bn[K](r s)")
@law(k=sizes(), r=probabilities(), s=probabilities(), j=lambda k: sizes(0, k))
def thinning_a_binomial(k: int, r: Number, s: Number, j: int) -> Claim:
    """A ball is counted if it passes two independent tests. This is the chance that j balls do."""
    twice = total(up_to(k, start=j), lambda i: binomial(k)(r)[i] * binomial(i)(s)[j])
    return Equal(twice, binomial(k)(r * s)[j])


@cite("Background", r"E\big[(i/K - r)^2\big] \le \tfrac{1}{4K} \quad \text{for } i \sim bn[K](r)")
@law(
    k=sizes(1), r=probabilities(), prose="With Markov's inequality this gives the weak law of large numbers."
)
def the_black_proportion_concentrates(k: int, r: Number) -> Claim:
    """The left side is r (1 - r) / K."""
    return AtMost(binomial(k)(r).expect(lambda i: (exact(i) / k - r) ** 2), 1 / exact(4 * k))


@cite(
    "Slides, Multinomial distributions, I",
    r"(\varphi) = \frac{\|\varphi\|!}{\prod_x \varphi(x)!} = |\mathrm{acc}^{-1}(\varphi)|",
)
@law(k=sizes(0, 5), phi=lambda k: multisets("abc", k))
def the_coefficient_counts_sequences(k: int, phi: M) -> Claim:
    """Of the K! orders of the balls, those that differ within a colour give one sequence."""
    return Equal(phi.coefficient(), sum(Multiset.of(row) == phi for row in iid(k)(uniform("abc"))))


@cite(
    "Slides, Multinomial distributions, II",
    r"mn[K] = \mathrm{acc} \cdot \mathrm{iid}[K], \quad \mathrm{arr} \cdot mn[K] = \mathrm{iid}[K]",
)
@law(k=sizes(0, 4), omega=dists("abc", closed=True))
def multinomial_is_accumulated_iid(k: int, omega: D) -> Iterator[Claim]:
    """All the sequences that a multiset counts have the same probability."""
    yield Equal(multinomial(k)(omega), accumulate >> iid(k)(omega))
    yield Equal(arrange >> multinomial(k)(omega), iid(k)(omega))


@cite(
    "Slides, Multinomial distributions, II",
    r"mn[K+1](\omega)(\varphi) = \textstyle\sum_x mn[K](\omega)(\varphi - 1|x\rangle)\, \omega(x)",
)
@law(
    phi=multisets("abc"),
    omega=dists("abc"),
    prose="By induction on K, the multinomial counts the colours of K independent draws.",
)
def the_last_ball_of_a_multinomial_draw(phi: M, omega: D) -> Claim:
    """The coefficients satisfy Pascal's rule in several colours."""
    assume(phi.size > 0)
    earlier = multinomial(phi.size - 1)(omega)
    last = total(list(phi), lambda x: earlier[phi - Multiset.of([x])] * omega[x])
    return Equal(multinomial(phi.size)(omega)[phi], last)


@cite("Slides, Multinomial distributions, II", r"mn[K](r|1\rangle + (1-r)|0\rangle) \cong bn[K](r)")
@law(k=sizes(), r=probabilities(closed=True))
def binomial_is_two_colour_multinomial(k: int, r: Number) -> Claim:
    """A multiset of size K over two colours is fixed by one count, and its coefficient is binomial."""
    return Equal(multinomial(k)(bernoulli(r)).map(lambda draw: draw[1]), binomial(k)(r))


@cite(
    "Slides, Multinomial as binomials via stick breaking",
    r"mn[K](sb(r))(\varphi) = \textstyle\prod_{i<n-1} bn[K - \sum_{j<i} k_j](r_i)(k_i)",
)
@law(r=lists(probabilities()), k=lambda r: tuples(sizes(), length(r)), size=sizes())
def multinomial_lemma(r: Breaks, k: tuple[int, ...], size: int) -> Claim:
    """Each colour but the last has a break r_i and a count k_i, and the last has the rest of the draw.

    On both sides r_i has the power k_i, and 1 - r_i the number of balls of later colours. The binomial
    coefficients multiply to the multinomial one.
    """
    assume(total(k) <= size)
    phi = Multiset.from_counts(k + (size - total(k),))
    binomials = product_of(up_to(length(r) - 1), lambda i: binomial(size - total(k[:i]))(r[i])[k[i]])
    return Equal(multinomial(size)(stick_break(r))[phi], binomials)


@cite("Background", r"\mathcal{D}(\mathcal{M}(f))(mn[K](\omega)) = mn[K](\mathcal{D}(f)(\omega))")
@law(k=sizes(0, 3), omega=dists(3), f=tuples(range(2), 3))
def multinomial_is_natural(k: int, omega: D, f: tuple[int, ...]) -> Claim:
    """Merging colours before or after drawing is the same, by the multinomial theorem."""
    merged = multinomial(k)(omega).map(lambda draw: draw.map(f.__getitem__))
    return Equal(merged, multinomial(k)(omega.map(f.__getitem__)))


@cite("Background", r"\varphi(a) \sim bn[K](\omega(a)) \quad \text{for } \varphi \sim mn[K](\omega)")
@law(i=sizes(), rest=sizes(), omega=dists("abc"))
def one_colour_of_a_multinomial_is_binomial(i: int, rest: int, omega: D) -> Claim:
    """Summing over the ways to colour the other balls is the binomial theorem."""
    draws = multinomial(i + rest)(omega)
    summed = total(up_to(rest), lambda j: draws[Multiset({"a": i, "b": j, "c": rest - j})])
    return Equal(summed, binomial(i + rest)(omega["a"])[i])


@cite(
    "Background",
    r"\mathrm{Cov}(\varphi(x), \varphi(y)) = -K\, \omega(x)\, \omega(y) \quad \text{for } x \ne y",
)
@law(k=sizes(), omega=dists("abc"))
def the_colours_of_a_multinomial_compete(k: int, omega: D) -> Claim:
    """Different balls are independent, and one ball cannot have both colours."""
    covariance = multinomial(k)(omega).covariance(lambda draw: draw["a"], lambda draw: draw["b"])
    return Equal(covariance, -k * omega["a"] * omega["b"])


@cite("Background", r"\mathrm{flrn} \gg mn[K](\omega) = \omega")
@law(k=sizes(1), omega=dists("ab"))
def one_ball_of_a_multinomial_draw(k: int, omega: D) -> Claim:
    """By symmetry the ball that is picked may as well be the last."""
    return Equal(flrn >> multinomial(k)(omega), omega)


@cite("Background", r"\mathrm{DD} \gg mn[K+1](\omega) = mn[K](\omega)")
@law(k=sizes(), omega=dists("abc"))
def multinomial_draws_are_consistent(k: int, omega: D) -> Claim:
    """By symmetry the ball that is deleted may as well be the last."""
    return Equal(draw_delete >> multinomial(k + 1)(omega), multinomial(k)(omega))


@cite(
    "Background",
    r"mn[K](\omega) * mn[L](\omega) = mn[K+L](\omega), \quad hg[K] \gg mn[K+L](\omega) = mn[K](\omega)",
)
@law(k=sizes(0, 3), extra=sizes(0, 3), omega=dists("abc"))
def multinomial_draws_add_and_subsample(k: int, extra: int, omega: D) -> Iterator[Claim]:
    """Split a sequence of K + L independent draws after the first K."""
    both = multinomial(k + extra)(omega)
    yield Equal(multinomial(k)(omega).convolve(multinomial(extra)(omega)), both)
    yield Equal(hypergeometric(k) >> both, multinomial(k)(omega))


@cite(
    "Background",
    r"hg[K](\upsilon) = \mathrm{DD}^{\|\upsilon\| - K}(\upsilon), \quad \upsilon + pl[K](\upsilon) = \mathrm{DA}^K(\upsilon)",
)
@law(k=sizes(0, 4), urn=multisets("abc", 4))
def draws_are_repeated_single_draws(k: int, urn: M) -> Iterator[Claim]:
    """The falling and rising factorials list the chances of the single draws."""
    smaller = larger = dirac(urn)
    for _ in range(k):
        smaller, larger = draw_delete >> smaller, draw_add >> larger
    yield Equal(hypergeometric(urn.size - k)(urn), smaller)
    yield Equal(polya(k)(urn).map(lambda draw: urn + draw), larger)


@cite("Background", r"\mathrm{DD} \gg pl[K+1](\upsilon) = pl[K](\upsilon)")
@law(k=sizes(), a=positives(), b=positives())
def polya_draws_are_consistent(k: int, a: Number, b: Number) -> Claim:
    """By exchangeability, the ball that is deleted may as well be the last."""
    urn = {"a": a, "b": b}
    return Equal(draw_delete >> polya(k + 1)(urn), polya(k)(urn))


@cite("Background", r"\mathrm{flrn} \gg pl[K](\upsilon) = \mathrm{flrn}(\upsilon)")
@law(k=sizes(1), a=positives(), b=positives())
def one_ball_of_a_polya_draw(k: int, a: Number, b: Number) -> Claim:
    """Every draw has the law of the first. The sum is that of Chu and Vandermonde."""
    return Equal(flrn >> polya(k)({"a": a, "b": b}), Dist.from_weights({"a": a, "b": b}))


@cite(
    "Background",
    r"hg[K](\upsilon)(\varphi) = \textstyle\prod_x \binom{\upsilon(x)}{\varphi(x)} \big/ \binom{\|\upsilon\|}{K}",
)
@law(phi=multisets("ab"), left=multisets("ab"))
def hypergeometric_draws_count_subsets(phi: M, left: M) -> Claim:
    """Drawing one ball at a time makes every subset of K balls equally likely."""
    urn = phi + left
    assume(urn.size > 0)
    subsets = product_of("ab", lambda x: choose(urn[x], phi[x]))
    return Equal(hypergeometric(phi.size)(urn)[phi], subsets / choose(urn.size, phi.size))


@cite(
    "Background",
    r"mn[K](\omega)(\varphi)\, mn[L](\omega)(\psi) = mn[K+L](\omega)(\varphi + \psi)\, hg[K](\varphi + \psi)(\varphi)",
)
@law(phi=multisets("ab"), psi=multisets("ab"), omega=dists("ab"))
def the_total_draw_is_sufficient(phi: M, psi: M, omega: D) -> Claim:
    """Given all the balls, the first K are a draw without replacement, whatever omega is."""
    both = phi + psi
    assume(both.size > 0)
    apart = multinomial(phi.size)(omega)[phi] * multinomial(psi.size)(omega)[psi]
    return Equal(apart, multinomial(both.size)(omega)[both] * hypergeometric(phi.size)(both)[phi])


@cite(
    "Slides, Multinomial distributions, II",
    r"mn[K] : \mathcal{D}_{fs}(X) \to \mathcal{D}_{fs}(\mathcal{M}[K](X))",
)
@law(omega=dists("abc"), phi=multisets("abc"))
def multinomials_have_full_support(omega: D, phi: M) -> Claim:
    """Each probability is a product of positive numbers."""
    return LessThan(0, multinomial(phi.size)(omega)[phi])
