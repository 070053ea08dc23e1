"""Binomials, multinomials and other draws"""

from collections.abc import Iterator
from math import prod
from typing import Any

from coalg import *
from coalg.laws import *

from .finite_sticks import Breaks, breaks

D = Dist[Any]
M = Multiset[Any]


@cite("Slides, Binomial distributions", r"bn[K](r) = \mathrm{flip}(r) * \cdots * \mathrm{flip}(r)")
@law(k=sizes(0, 8), r=probabilities(closed=True))
def binomial_counts_black_balls(k: int, r: Number) -> Claim:
    """There are C(K, i) sequences with i black balls, each of probability r^i (1 - r)^(K - i)."""
    return Equal(binomial(k)(r), bernoulli(r).iid_sum(k))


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


@cite("Slides, Multinomial distributions, II", r"mn[K](r|1\rangle + (1-r)|0\rangle) \cong bn[K](r)")
@law(k=sizes(0, 8), r=probabilities(closed=True))
def binomial_is_two_colour_multinomial(k: int, r: Number) -> Claim:
    """A multiset of size K over two colours is fixed by one count, and its coefficient is binomial."""
    return Equal(multinomial(k)(bernoulli(r)).map(lambda draw: draw[1]), binomial(k)(r))


def lemma(n: int, k: int, r: Breaks, phi: M) -> Claim:
    """The multinomial lemma, at one draw."""
    left = [k - sum(phi[j] for j in range(i)) for i in range(n - 1)]
    return Equal(
        multinomial(k)(stick_break(r))[phi], prod(binomial(left[i])(r[i])[phi[i]] for i in range(n - 1))
    )


@cite(
    "Slides, Multinomial as binomials via stick breaking",
    r"mn[K](sb(r))(\varphi) = \textstyle\prod_{i<n-1} bn[K - \sum_{j<i} k_j](r_i)(k_i)",
)
@law(n=sizes(1, 5), k=sizes(0, 5), r=breaks, phi=lambda n, k: multisets(n, k))
def multinomial_lemma(n: int, k: int, r: Breaks, phi: M) -> Claim:
    """On both sides r_i has the power k_i, and 1 - r_i the number of balls of later colours.

    The binomial coefficients multiply to the multinomial one.
    """
    return lemma(n, k, r, phi)


@cite("Background", r"\mathcal{D}(\mathcal{M}(f))(mn[K](\omega)) = mn[K](\mathcal{D}(f)(\omega))")
@law(k=sizes(0, 3), omega=dists(3), f=tuples(range(2), 3))
def multinomial_is_natural(k: int, omega: D, f: tuple[int, ...]) -> Claim:
    """Merging colours before or after drawing is the same, by the multinomial theorem."""
    merged = multinomial(k)(omega).map(lambda draw: draw.map(f.__getitem__))
    return Equal(merged, multinomial(k)(omega.map(f.__getitem__)))


@cite(
    "Background",
    r"\mathrm{flrn} \gg mn[K](\omega) = \omega, \quad \mathrm{DD} \gg mn[K](\omega) = mn[K-1](\omega)",
)
@law(k=sizes(1, 5), omega=dists("abc"))
def one_ball_of_a_multinomial_draw(k: int, omega: D) -> Iterator[Claim]:
    """By symmetry the ball that is picked may as well be the last."""
    yield Equal(flrn >> multinomial(k)(omega), omega)
    yield Equal(draw_delete >> multinomial(k)(omega), multinomial(k - 1)(omega))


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


@cite(
    "Slides, Multinomial distributions, II",
    r"mn[K] : \mathcal{D}_{fs}(X) \to \mathcal{D}_{fs}(\mathcal{M}[K](X))",
)
@law(k=sizes(0, 4), omega=dists("abc"), phi=lambda k: multisets("abc", k))
def multinomials_have_full_support(k: int, omega: D, phi: M) -> Claim:
    """Each probability is a product of positive numbers."""
    return Equal(phi in multinomial(k)(omega), True)
