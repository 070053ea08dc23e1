"""Networks and interventions"""

from collections.abc import Iterator
from itertools import product
from typing import Any

from coalg import *
from coalg.laws import *

D = Dist[Any]
C = Channel[Any, Any]
P = Predicate[Any]
PAIRS = list(product(range(2), repeat=2))


@cite("Background", r"P(z, x, y) = \omega(z)\, c(z)(x)\, d(z, x)(y)")
@law(omega=dists(2, closed=True), c=channels(2, 2), d=channels(PAIRS, 2))
def a_network_is_its_string_diagram(omega: D, c: C, d: C) -> Iterator[Claim]:
    """Copy each wire to its children and compose. Summing a variable out early is distributivity."""
    net = Network(z=omega, x=("z", c), y=(["z", "x"], d))
    yield Equal(net.marginal("z", "x", "y"), d.joint(c.joint(omega)).map(lambda t: (*t[0], t[1])))
    yield Equal(net.marginal("y"), d >> c.joint(omega))


@cite("Background", r"P(x \mid p \text{ on } z) = \omega|_{c \ll (d \ll p)}")
@law(omega=dists(3), c=channels(3, 2), d=channels(2, 2), p=predicates(2))
def evidence_is_pulled_back(omega: D, c: C, d: C, p: P) -> Iterator[Claim]:
    """Eliminating the variables from the evidence upwards pulls the predicate back, one channel at a time."""
    net = Network(x=omega, y=("x", c), z=("y", d))
    yield Equal(net.given(z=p).marginal("x"), omega.given(c << (d << p)))
    yield Equal(net.channel("z", "x"), c.dagger(omega) * d.dagger(c >> omega))


@cite("Background", r"X \to Y \to Z \;\Rightarrow\; P(x, z \mid y) = P(x \mid y)\, P(z \mid y)")
@law(omega=dists(3), c=channels(3, 2), d=channels(2, 3))
def the_middle_of_a_chain_separates_its_ends(omega: D, c: C, d: C) -> Iterator[Claim]:
    """With y fixed, the joint is a function of x times a function of z."""
    net = Network(x=omega, y=("x", c), z=("y", d))
    for y in range(2):
        yield Equal(net.given(y=y).marginal("x", "z"), c.dagger(omega)(y) @ d(y))


@cite("Background", r"P(y \mid \mathrm{do}(x)) = \sum_z P(z)\, P(y \mid x, z)")
@law(omega=dists(3), c=channels(3, 2), d=channels(list(product(range(3), range(2))), 2))
def back_door(omega: D, c: C, d: C) -> Iterator[Claim]:
    """Pearl's adjustment for a common cause Z of X and Y. Cutting X from Z leaves the law of Z as it was,
    and the row of Y at (z, x) can be read off from what is observed.
    """
    net = Network(z=omega, x=("z", c), y=(["z", "x"], d))
    for x in range(2):
        adjusted = net.channel(["z", "x"], "y") >> (net.marginal("z") @ dirac(x))
        yield Equal(net.do(x=x).marginal("y"), adjusted)


@cite("Background", r"P(y \mid \mathrm{do}(x)) = \sum_m P(m \mid x) \sum_{x'} P(x')\, P(y \mid x', m)")
@law(omega=dists(2), c=channels(2, 2), e=channels(2, 2), d=channels(PAIRS, 2))
def front_door(omega: D, c: C, e: C, d: C) -> Iterator[Claim]:
    """Pearl's formula for a hidden common cause U of X and Y, where X acts on Y only through M. Given x', M
    says nothing of U, so the inner sum averages the row of Y at (u, m) over the prior of U. U is not observed.
    """
    net = Network(u=omega, x=("u", c), m=("x", e), y=(["u", "m"], d))
    for x in range(2):
        observed = net.channel(["x", "m"], "y") >> (net.marginal("x") @ net.given(x=x).marginal("m"))
        yield Equal(net.do(x=x).marginal("y"), observed)


@cite("Background", r"P(y \mid \mathrm{do}(x)) = P(y \mid x), \quad P(x \mid \mathrm{do}(y)) = P(x)")
@law(omega=dists(3), c=channels(3, 2))
def doing_acts_only_downstream(omega: D, c: C) -> Iterator[Claim]:
    """A root has no parents to be cut from; and a discarded channel is the discard, whatever replaces it."""
    net = Network(x=omega, y=("x", c))
    yield from (Equal(net.do(x=x).marginal("y"), net.given(x=x).marginal("y")) for x in range(3))
    yield from (Equal(net.do(y=y).marginal("x"), omega) for y in range(2))


@cite("Background", r"(c \gg \omega) \models q \;\le\; (c \gg \omega|_{c \ll q}) \models q")
@law(omega=dists(3), c=channels(3, 2), q=predicates(2))
def pearls_update_raises_validity(omega: D, c: C, q: P) -> Claim:
    """With p the pull-back of q, the sides are E p and E p^2 / E p, which differ by Var p / E p."""
    posterior = Network(x=omega, y=("x", c)).given(y=q).marginal("x")
    return AtMost((c >> omega).prob(q), (c >> posterior).prob(q))


@cite("Background", r"\omega|_{s \cdot p} = \omega|_p \quad (s > 0)")
@law(omega=dists(3), p=predicates(3), s=positives())
def only_the_ratios_of_a_likelihood_matter(omega: D, p: P, s: Number) -> Claim:
    """The factor cancels against the validity, so a likelihood may be above 1."""
    return Equal(omega.given(lambda x: s * p(x)), omega.given(p))
