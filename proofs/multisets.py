"""The calculus of multisets"""

from collections.abc import Iterator
from typing import Any

from coalg import *
from coalg.laws import *

D = Dist[Any]
C = Channel[Any, Any]
M = Multiset[Any]
pml, mzip = parallel_multinomial, multiset_zip


def nested(*bags: M) -> M:
    return Multiset.of(bags)


@cite(
    "Background",
    r"\mu(1|\varphi\rangle) = \varphi = \mu(\mathcal{M}(\eta)(\varphi)), \quad \mu \circ \mu = \mu \circ \mathcal{M}(\mu)",
)
@law(phi=multisets("ab"), m=sizes(), n=sizes())
def multisets_form_a_monad(phi: M, m: int, n: int) -> Iterator[Claim]:
    """Flattening multiplies the counts along each path and adds, in whichever order."""
    yield Equal(nested(phi).flatten(), phi)
    yield Equal(phi.map(lambda x: Multiset.of([x])).flatten(), phi)
    deep = Multiset.from_terms([(n * nested(phi), m), (nested(Multiset("1|a> + 2|c>"), phi), n)])
    yield Equal(deep.flatten().flatten(), deep.map(Multiset.flatten).flatten())


@cite(
    "Background",
    r"r \cdot \omega + (1 - r) \cdot \rho = \mu(r|\omega\rangle + (1 - r)|\rho\rangle), \quad c \gg (r \cdot \omega + (1 - r) \cdot \rho) = r \cdot (c \gg \omega) + (1 - r) \cdot (c \gg \rho)",
)
@law(r=probabilities(closed=True), omega=dists("ab"), rho=dists("bc"), c=channels("abc", "uv"))
def channels_preserve_convex_sums(r: Number, omega: D, rho: D, c: C) -> Iterator[Claim]:
    """A convex sum tosses a coin for which law to draw from, and pushing is linear."""
    mixed: Any = r * omega + (1 - r) * rho
    yield Equal(mixed, bernoulli(r).bind(lambda heads: omega if heads else rho))
    yield Equal(c >> mixed, r * (c >> omega) + (1 - r) * (c >> rho))


@cite(
    "Background",
    r"\sum_\varphi \mathrm{mn}[K](\omega)(\varphi) \cdot \varphi = K \cdot \omega, \quad E\,\mathrm{hg}[K](\upsilon) = E\,\mathrm{pl}[K](\upsilon) = K \cdot \mathrm{flrn}(\upsilon)",
)
@law(k=sizes(0, 3), omega=dists("abc"), urn=multisets("ab", 4))
def the_mean_draw(k: int, omega: D, urn: M) -> Iterator[Claim]:
    """A draw is the sum of its K balls, and each of those has the law of the first."""
    yield Equal(multinomial(k)(omega).mean(), k * omega)
    yield Equal(hypergeometric(k)(urn).mean(), k * flrn(urn))
    yield Equal(polya(k)(urn).mean(), k * flrn(urn))


@cite(
    "Background",
    r"\mathrm{pml}(\mathrm{acc}(\omega_1, \ldots, \omega_K)) = \mathrm{acc} \gg (\omega_1 \otimes \cdots \otimes \omega_K)",
)
@law(m=sizes(0, 2), n=sizes(0, 2), omega=dists("ab"), rho=dists("abc"))
def parallel_multinomial_draws_once_from_each(m: int, n: int, omega: D, rho: D) -> Claim:
    """The draws from equal distributions accumulate to a multinomial, and accumulating turns joining into +."""
    row = [omega] * m + [rho] * n
    return Equal(pml(Multiset.of(row)), accumulate >> tensor(*row))


@cite(
    "Background",
    r"\mathrm{pml} \circ \mathcal{M}(\eta) = \eta, \quad \mathrm{pml}(1|\omega\rangle) = \mathcal{D}(\eta)(\omega)",
)
@law(k=sizes(0, 4), phi=lambda k: multisets("abc", k), omega=dists("abc", closed=True))
def parallel_multinomial_keeps_units(k: int, phi: M, omega: D) -> Iterator[Claim]:
    """The first two axioms of a distributive law. Certain draws are certain, and one draw is a singleton."""
    yield Equal(pml(phi.map(dirac)), dirac(phi))
    yield Equal(pml(Multiset.of([omega])), omega.map(lambda x: Multiset.of([x])))


@cite(
    "Background",
    r"\mathrm{pml} \circ \mathcal{M}(\mu) = \mu \circ \mathcal{D}(\mathrm{pml}) \circ \mathrm{pml}",
)
@law(m=sizes(0, 2), r=probabilities(), s=probabilities(), omega=dists("ab"), rho=dists("bc"))
def parallel_multinomial_keeps_mixing(m: int, r: Number, s: Number, omega: D, rho: D) -> Claim:
    """The third axiom. Each ball picks its distribution and is then drawn, independently of the other balls."""
    first, second = (bernoulli(t).map(lambda heads: omega if heads else rho) for t in (r, s))
    urns = Multiset.of([first] * m + [second])
    return Equal(pml(urns.map(Dist.flatten)), pml >> pml(urns))


@cite(
    "Background",
    r"\mathrm{pml} \circ \mu = \mathcal{D}(\mu) \circ \mathrm{pml} \circ \mathcal{M}(\mathrm{pml})",
)
@law(m=sizes(0, 2), n=sizes(0, 2), omega=dists("ab"), rho=dists("bc"))
def parallel_multinomial_keeps_flattening(m: int, n: int, omega: D, rho: D) -> Claim:
    """The fourth axiom. Draws may be made bag by bag and then poured together."""
    bags = m * nested(Multiset.of([omega, rho])) + nested(n * Multiset.of([omega]))
    return Equal(pml(bags.flatten()), pml(bags.map(pml)).map(Multiset.flatten))


@cite(
    "Background",
    r"\mathrm{pml} \circ \mathcal{M}(\mathcal{D}(f)) = \mathcal{D}(\mathcal{M}(f)) \circ \mathrm{pml}",
)
@law(m=sizes(0, 2), omega=dists(3), rho=dists(2), f=tuples(range(2), 3))
def parallel_multinomial_is_natural(m: int, omega: D, rho: D, f: tuple[int, ...]) -> Claim:
    """A ball may be recoloured before or after it is drawn."""
    urns, colour = Multiset.of([omega] * m + [rho]), f.__getitem__
    return Equal(pml(urns.map(lambda d: d.map(colour))), pml(urns).map(lambda phi: phi.map(colour)))


@cite(
    "Background",
    r"\mathrm{flrn} \cdot \mathrm{pml} = \mu \circ \mathrm{flrn}, \quad \mathrm{DD} \cdot \mathrm{pml} = \mathrm{pml} \cdot \mathrm{DD}",
)
@law(m=sizes(0, 2), n=sizes(1, 2), omega=dists("ab"), rho=dists("abc"))
def parallel_multinomial_commutes_with_drawing(m: int, n: int, omega: D, rho: D) -> Iterator[Claim]:
    """A uniform ball of the result is the draw from a uniform one of the distributions."""
    urns = Multiset.of([omega] * m + [rho] * n)
    yield Equal(flrn >> pml(urns), flrn(urns).flatten())
    yield Equal(draw_delete >> pml(urns), pml >> draw_delete(urns))


@cite(
    "Background", r"\mathrm{mzip} = \mathrm{acc} \cdot \mathrm{zip} \cdot (\mathrm{arr} \otimes \mathrm{arr})"
)
@law(k=sizes(0, 4), phi=lambda k: multisets("abc", k), psi=lambda k: multisets(2, k))
def multiset_zip_pairs_random_rows(k: int, phi: M, psi: M) -> Claim:
    """Two rows are one row of pairs, and (chi) of those accumulate to chi."""
    rows = arrange(phi) @ arrange(psi)
    return Equal(mzip((phi, psi)), rows.map(lambda both: Multiset.of(list(zip(*both, strict=True)))))


@cite(
    "Background",
    r"\mathrm{mzip} \gg (\mathrm{mn}[K](\omega) \otimes \mathrm{mn}[K](\rho)) = \mathrm{mn}[K](\omega \otimes \rho)",
)
@law(k=sizes(0, 3), omega=dists("abc"), rho=dists(2))
def multiset_zip_of_multinomials(k: int, omega: D, rho: D) -> Claim:
    """The coefficients of the two draws cancel, and leave (chi) times the product of the pairs' chances."""
    return Equal(mzip >> (multinomial(k)(omega) @ multinomial(k)(rho)), multinomial(k)(omega @ rho))


@cite(
    "Background",
    r"\mathrm{flrn} \cdot \mathrm{mzip} = \mathrm{flrn} \otimes \mathrm{flrn}, \quad \mathrm{DD} \cdot \mathrm{mzip} = \mathrm{mzip} \cdot (\mathrm{DD} \otimes \mathrm{DD})",
)
@law(k=sizes(1, 3), phi=lambda k: multisets("abc", k), psi=lambda k: multisets(2, k))
def multiset_zip_commutes_with_drawing(k: int, phi: M, psi: M) -> Iterator[Claim]:
    """The first pair of two random rows is a pair of independent uniform balls."""
    yield Equal(flrn * mzip, flrn @ flrn, on=[(phi, psi)])
    yield Equal(draw_delete * mzip, mzip * (draw_delete @ draw_delete), on=[(phi, psi)])


@cite(
    "Background",
    r"\mathrm{mzip} \cdot (\mathrm{mzip} \otimes \mathrm{id}) \cong \mathrm{mzip} \cdot (\mathrm{id} \otimes \mathrm{mzip})",
)
@law(
    k=sizes(0, 3), phi=lambda k: multisets(2, k), psi=lambda k: multisets(2, k), chi=lambda k: multisets(2, k)
)
def multiset_zip_is_associative(k: int, phi: M, psi: M, chi: M) -> Claim:
    """Both accumulate the triples of three independent random rows."""
    left = (mzip * (mzip @ identity))(((phi, psi), chi)).map(lambda m: m.map(lambda t: (*t[0], t[1])))
    right = (mzip * (identity @ mzip))((phi, (psi, chi))).map(lambda m: m.map(lambda t: (t[0], *t[1])))
    return Equal(left, right)


@cite(
    "Background",
    r"\mathrm{mzip}(\varphi, \psi)(\chi)\, \mathrm{mn}[K](\omega)(\varphi)\, \mathrm{mn}[K](\rho)(\psi) = \mathrm{mn}[K](\omega \otimes \rho)(\chi)",
)
@law(chi=multisets([(x, y) for x in "ab" for y in range(2)]), omega=dists("ab"), rho=dists(2))
def one_zip_of_two_draws(chi: M, omega: D, rho: D) -> Claim:
    """Only the two marginals phi and psi of chi can zip to it, and their coefficients cancel."""
    phi, psi, draw = chi.map(lambda pair: pair[0]), chi.map(lambda pair: pair[1]), multinomial(chi.size)
    return Equal(mzip((phi, psi))[chi] * draw(omega)[phi] * draw(rho)[psi], draw(omega @ rho)[chi])


def unequal(x: object, y: object) -> int:
    return int(x != y)


@cite(
    "Background",
    r"d(\omega, \rho) = \tfrac12 \sum_x |\omega(x) - \rho(x)| \quad \text{for the discrete metric}",
)
@law(omega=dists(3), rho=dists(3))
def total_variation_is_a_wasserstein_distance(omega: D, rho: D) -> Claim:
    """A best coupling leaves the smaller of the two weights where it is, at each outcome."""
    return Equal(omega.wasserstein(rho, unequal), omega.total_variation(rho))


@cite("Background", r"d(\omega, \rho) = \int |F_\omega - F_\rho| \quad \text{on the line}")
@law(omega=dists([0, 1, 3]), rho=dists([1, 2]))
def transport_on_the_line(omega: D, rho: D) -> Claim:
    """The difference of the two cumulative weights must cross each point, and the monotone coupling moves no more."""
    return Equal(omega.wasserstein(rho, lambda x, y: abs(x - y)), omega.wasserstein(rho))


def between_draws(phi: M, psi: M) -> Any:
    return flrn(phi).wasserstein(flrn(psi))


@cite("Background", r"d(\mathrm{mn}[K](\omega), \mathrm{mn}[K](\rho)) = d(\omega, \rho)")
@law(k=sizes(1, 3), omega=dists(2), rho=dists(2))
def multinomial_draws_are_isometric(k: int, omega: D, rho: D) -> Claim:
    """Two draws are as far apart as their proportions. Drawing pairs from a best coupling gives at most
    d(omega, rho); and one uniform ball of a coupling of the draws couples omega and rho, which gives at least it.
    """
    return Equal(
        multinomial(k)(omega).wasserstein(multinomial(k)(rho), between_draws), omega.wasserstein(rho)
    )


@cite(
    "Background",
    r"d(\mathrm{hg}[K](\upsilon), \mathrm{hg}[K](\upsilon')) = d(\mathrm{pl}[K](\upsilon), \mathrm{pl}[K](\upsilon')) = d(\upsilon, \upsilon')",
)
@law(k=sizes(1, 2), urn=multisets([0, 1, 3], 3), other=multisets([0, 1, 3], 3))
def drawing_from_an_urn_is_isometric(k: int, urn: M, other: M) -> Iterator[Claim]:
    """Match the balls of the two urns at the least cost, and draw pairs; the bound from below is as for multinomials."""
    for draw in (hypergeometric(k), polya(k)):
        yield Equal(draw(urn).wasserstein(draw(other), between_draws), between_draws(urn, other))
