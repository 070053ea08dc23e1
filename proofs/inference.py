"""Predicates and inference"""

from collections.abc import Iterator
from typing import Any

from coalg import *
from coalg.laws import *

D = Dist[Any]
C = Channel[Any, Any]
P = Predicate[Any]


@cite("Background", r"(c \gg \omega) \models p \;=\; \omega \models (c \ll p)")
@law(omega=dists("abc"), c=channels("abc", "uv"), p=predicates("uv", closed=True))
def push_and_pull_are_adjoint(omega: D, c: C, p: P) -> Claim:
    """Both are the sum of omega(x) c(x)(y) p(y) over x and y."""
    return Equal((c >> omega).prob(p), omega.prob(c << p))


@cite(
    "Background",
    r"(\omega|_p \models q)(\omega \models p) = \omega \models p \wedge q, \quad \omega|_p|_q = \omega|_{p \wedge q}",
)
@law(omega=dists("abc"), p=predicates("abc"), q=predicates("abc"))
def bayes_rule(omega: D, p: P, q: P) -> Iterator[Claim]:
    """Conditioning multiplies by the predicate and divides by its validity."""
    yield Equal(omega.given(p).prob(q) * omega.prob(p), omega.prob(p & q))
    yield Equal(omega.given(p).given(q), omega.given(p & q))


@cite("Background", r"\omega(x)\, c(x)(y) = (c \gg \omega)(y)\, c^\dagger_\omega(y)(x)")
@law(omega=dists("abc"), c=channels("abc", "uv"))
def inversion_gives_the_same_joint(omega: D, c: C) -> Claim:
    """The posterior at y is the joint's column at y, divided by that column's sum."""
    return Equal(c.dagger(omega).joint(c >> omega), swap >> c.joint(omega))


@cite("Background", r"(c^\dagger_\omega)^\dagger_{c \gg \omega} = c")
@law(omega=dists("ab"), c=channels("ab", "uvw"))
def inversion_is_an_involution(omega: D, c: C) -> Claim:
    """Both channels disintegrate one joint over a marginal with full support."""
    return Equal(c.dagger(omega).dagger(c >> omega), c)


@cite("Background", r"\tau = \langle \mathrm{id}, c \rangle \gg \tau_1")
@law(tau=dists([(x, y) for x in "ab" for y in "uvw"]))
def disintegration_restores_the_joint(tau: D) -> Claim:
    """Each row is divided by its sum, and then multiplied by it."""
    first, channel = tau.disintegrate()
    return Equal(channel.joint(first), tau)


@cite("Background", r"\omega|_{c \ll \mathbf{1}_y} = c^\dagger_\omega \gg 1|y\rangle")
@law(omega=dists("abc"), c=channels("abc", "uv"), y=one_of("uv"))
def pearl_and_jeffrey_agree_on_point_evidence(omega: D, c: C, y: str) -> Claim:
    """Pulling back the point predicate at y gives the likelihood of y."""
    return Equal(omega.given(c << {y}), c.dagger(omega) >> dirac(y))


@cite("Background", r"\omega \models p \;\le\; \omega|_p \models p")
@law(omega=dists("abc"), p=predicates("abc"))
def evidence_supports_itself(omega: D, p: P) -> Claim:
    """The difference is the variance of p over its mean."""
    return AtMost(omega.prob(p), omega.given(p).prob(p))


@cite("Background", r"d(c \gg \omega, c \gg \rho) \le d(\omega, \rho)")
@law(omega=dists("ab"), rho=dists("ab"), c=channels("ab", "uv"))
def channels_contract_total_variation(omega: D, rho: D, c: C) -> Claim:
    """Apply the triangle inequality to each output. The rows have mass 1."""
    return AtMost((c >> omega).total_variation(c >> rho), omega.total_variation(rho))


@cite(
    "Background", r"(\omega \models p \wedge q)^2 \le (\omega \models p \wedge p)(\omega \models q \wedge q)"
)
@law(omega=dists("ab"), p=predicates("ab"), q=predicates("ab"))
def cauchy_schwarz(omega: D, p: P, q: P) -> Claim:
    """The difference is a sum of squares, by Lagrange's identity."""
    return AtMost(omega.prob(p & q) ** 2, omega.prob(p & p) * omega.prob(q & q))


@cite("Background", r"t \, P(X \ge t) \le E X \quad \text{for } X \ge 0")
@law(omega=dists(4), t=positives())
def markovs_inequality(omega: Dist[int], t: Number) -> Claim:
    """X is at least t on the event, and at least 0 off it."""
    return AtMost(t * omega.prob(lambda x: x >= t), omega.mean())


@cite("Background", r"X \perp (Y, Z) \;\Rightarrow\; X \perp Y")
@law(tau=dists([(x, y, z) for x in (0, 1) for y in (0, 1) for z in (0, 1)]))
def independence_decomposes(tau: D) -> Claim:
    """Sum the hypothesis over Z."""
    assume(tau.map(lambda t: (t[0], t[1:])) == tau.marginal(0) @ tau.marginal(1, 2))
    return Equal(tau.marginal(0, 1), tau.marginal(0) @ tau.marginal(1))
