"""Channels as a Markov category"""

from collections.abc import Iterator
from itertools import product
from typing import Any

from coalg import *
from coalg.laws import *

D = Dist[Any]
C = Channel[Any, Any]


def is_deterministic(f: C) -> bool:
    return copy * f == tensor(f, f) * copy


@cite(
    "Background",
    r"(\mathrm{copy} \otimes \mathrm{id}) \cdot \mathrm{copy} = (\mathrm{id} \otimes \mathrm{copy}) \cdot \mathrm{copy}, \quad (\mathrm{discard} \otimes \mathrm{id}) \cdot \mathrm{copy} = \mathrm{id} = (\mathrm{id} \otimes \mathrm{discard}) \cdot \mathrm{copy}, \quad \mathrm{swap} \cdot \mathrm{copy} = \mathrm{copy}",
)
@law(omega=dists("abc"))
def copying_is_a_commutative_comonoid(omega: D) -> Iterator[Claim]:
    """Each side gives x on all of its wires. Wiring looks at no value, so one value stands for all."""
    axioms = [
        (tensor(copy, identity) * copy, tensor(identity, copy) * copy),
        (tensor(discard, identity) * copy, identity),
        (tensor(identity, discard) * copy, identity),
        (swap * copy, copy),
    ]
    yield from (Equal(left >> omega, right >> omega) for left, right in axioms)
    yield from (Equal(left, right) for left, right in axioms)


@cite(
    "Background",
    r"\mathrm{copy}_{X \otimes Y} = (\mathrm{id} \otimes \mathrm{swap} \otimes \mathrm{id}) \cdot (\mathrm{copy}_X \otimes \mathrm{copy}_Y)",
)
@law(tau=dists(list(product("ab", "uv"))))
def a_pair_is_copied_wire_by_wire(tau: D) -> Claim:
    """Both send (x, y) to (x, y, x, y)."""
    return Equal(tensor(identity, swap, identity) * tensor(copy, copy) >> tau, tau.map(lambda t: (*t, *t)))


@cite(
    "Background",
    r"\mathrm{discard} \cdot f = \mathrm{discard}, \quad \mathrm{swap} \cdot (f \otimes g) = (g \otimes f) \cdot \mathrm{swap}, \quad (f \otimes \mathrm{id}) \cdot (\mathrm{id} \otimes g) = f \otimes g",
)
@law(f=channels("ab", 3), g=channels("uvw", 2))
def discard_and_swap_are_natural(f: C, g: C) -> Iterator[Claim]:
    """The rows of a channel have mass 1, and the product of two weights does not depend on their order."""
    yield Equal(discard * f, discard)
    yield Equal(swap * tensor(f, g), tensor(g, f) * swap)
    yield Equal(tensor(f, identity) * tensor(identity, g), tensor(f, g))


@cite(
    "Background",
    r"\langle f, g \rangle = (f \otimes g) \cdot \mathrm{copy}, \quad \pi_1 \cdot \langle f, g \rangle = f, \quad \langle \langle f, g \rangle, f \rangle = \langle f, g, f \rangle",
)
@law(f=channels("ab", 3), g=channels("ab", 2))
def tupling_copies_its_input(f: C, g: C) -> Iterator[Claim]:
    """Each row is the product of the two rows, and a factor that is summed out gives 1."""
    yield Equal(tupling(f, g), tensor(f, g) * copy)
    yield Equal(tensor(identity, discard) * tupling(f, g), f)
    yield Equal(tupling(tupling(f, g), f), tupling(f, g, f))


@cite(
    "Background",
    r"\mathrm{copy} \cdot f = (f \otimes f) \cdot \mathrm{copy} \iff \text{each } f(x) \text{ is certain}",
)
@law(f=channels("ab", 2, closed=True))
def only_functions_commute_with_copying(f: C) -> Claim:
    """On the diagonal the equation says p = p^2 of each weight p."""
    return Equal(is_deterministic(f), all(len(f(x)) == 1 for x in "ab"))


@cite("Background", r"f(a)(x, y) = f_X(a)(x)\, f_{|X}(a, x)(y)")
@law(f=channels("ab", list(product(range(2), "uv"))))
def conditionals_exist(f: C) -> Claim:
    """Draw x from the marginal, keep a copy, and draw y from the row divided by its sum at x."""
    marginal, conditional = f.disintegrate()
    keep_x = tensor(identity, conditional) * tensor(swap, identity) * tensor(identity, copy)
    return Equal(keep_x * tupling(identity, marginal), f)


@cite(
    "Background",
    r"\langle \mathrm{id}, f \rangle \gg \omega = \langle \mathrm{id}, g \rangle \gg \omega \iff f = g \text{ on the support of } \omega",
)
@law(omega=dists("ab", closed=True), f=channels("ab", 2), g=channels("ab", 2))
def almost_sure_equality(omega: D, f: C, g: C) -> Claim:
    """The joint at (x, y) is omega(x) f(x)(y), and omega(x) cancels exactly where it is not 0."""
    almost_surely = tupling(identity, f) >> omega == tupling(identity, g) >> omega
    return Equal(almost_surely, all(f(x) == g(x) for x in omega))


@cite(
    "Background",
    r"g \cdot f \text{ deterministic} \;\Rightarrow\; \langle \mathrm{id}, g \rangle \cdot f = \langle f, g \cdot f \rangle",
)
@law(f=channels("a", 3, closed=True), g=channels(3, 2, closed=True))
def positivity(f: C, g: C) -> Claim:
    """No weights cancel, so if g after f is certain of z, then so is g at each value that f can give."""
    assume(is_deterministic(g * f))
    return Equal(tupling(identity, g) * f, tupling(f, g * f))


@cite(
    "Background",
    r"\langle \mathrm{id}, h \rangle \cdot g \gg \omega = \langle \mathrm{id}, k \rangle \cdot g \gg \omega \;\Rightarrow\; \langle \mathrm{id}, \langle \mathrm{id}, h \rangle \cdot g \rangle \gg \omega = \langle \mathrm{id}, \langle \mathrm{id}, k \rangle \cdot g \rangle \gg \omega",
)
@law(
    omega=dists("ab", closed=True), g=channels("ab", 2, closed=True), h=channels(2, "uv"), k=channels(2, "uv")
)
def causality(omega: D, g: C, h: C, k: C) -> Claim:
    """If h and k agree wherever g can lead, they agree there whatever came before: a sum of weights that are
    0 or more is 0 only if each is.
    """
    with_h, with_k = tupling(identity, h) * g, tupling(identity, k) * g
    assume(with_h >> omega == with_k >> omega)
    return Equal(tupling(identity, with_h) >> omega, tupling(identity, with_k) >> omega)
