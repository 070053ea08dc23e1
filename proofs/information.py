"""Entropy and divergence"""

from typing import Any

from coalg import *
from coalg.laws import *

D = Dist[Any]
C = Channel[Any, Any]


@cite("Background", r"H(\omega \otimes \rho) = H(\omega) + H(\rho)")
@law(omega=dists("abc"), rho=dists("uv"))
def entropy_is_additive(omega: D, rho: D) -> Claim:
    """The logarithm of a product is a sum, and each marginal has mass 1."""
    return Equal((omega @ rho).entropy(), omega.entropy() + rho.entropy())


@cite("Background", r"H(X, Y) = H(X) + H(Y \mid X)")
@law(omega=dists("abc"), c=channels("abc", "uv"))
def the_chain_rule_of_entropy(omega: D, c: C) -> Claim:
    """Split log(omega(x) c(x)(y)) in two, and sum the first part over y."""
    return Equal(c.joint(omega).entropy(), omega.entropy() + omega.expect(lambda x: c(x).entropy()))


@cite("Background", r"I(X; Y) = H(X) + H(Y) - H(X, Y)")
@law(tau=dists([(x, y) for x in "ab" for y in "uv"]))
def mutual_information_by_entropies(tau: D) -> Claim:
    """The information is the divergence from the product of the marginals, whose logarithm splits in three."""
    return Equal(
        tau.mutual_information(), tau.marginal(0).entropy() + tau.marginal(1).entropy() - tau.entropy()
    )


@cite(
    "Background",
    r"KL(\omega c \,\|\, \rho d) = KL(\omega \,\|\, \rho) + E_{x \sim \omega}\, KL(c(x) \,\|\, d(x))",
)
@law(omega=dists("ab"), rho=dists("ab"), c=channels("ab", "uv"), d=channels("ab", "uv"))
def the_chain_rule_of_divergence(omega: D, rho: D, c: C, d: C) -> Claim:
    """The ratio of the two joints is the ratio of the priors times that of the rows."""
    rows = omega.expect(lambda x: c(x).kl_divergence(d(x)))
    return Equal(c.joint(omega).kl_divergence(d.joint(rho)), omega.kl_divergence(rho) + rows)


@cite("Background", r"H(sb(r)) = \textstyle\sum_i H(\mathrm{flip}(r_i)) \prod_{j<i} (1 - r_j)")
@law(r=tuples(probabilities(), 3))
def the_entropy_of_a_stick(r: tuple[Number, ...]) -> Claim:
    """This is the chain rule, break by break: a coin is tossed only if the earlier ones all failed."""
    tosses = total(range(3), lambda i: bernoulli(r[i]).entropy() * product_of(r[:i], lambda x: 1 - x))
    return Equal(stick_break(r).entropy(), tosses)


@cite("Background", r"KL(\omega \,\|\, \rho) \ge 0")
@law(omega=dists("ab"), rho=dists("ab"))
def gibbs_inequality(omega: D, rho: D) -> Claim:
    """Apply log x <= x - 1 to each ratio rho(x) / omega(x)."""
    return AtMost(0, omega.kl_divergence(rho))
