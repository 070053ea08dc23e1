"""The distribution monad and its tensor"""

from collections.abc import Iterator
from typing import Any

from coalg import *
from coalg.laws import *

D = Dist[Any]
C = Channel[Any, Any]


@cite("Background", r"c \gg \eta(x) = c(x)")
@law(x=one_of("ab"), c=channels("ab", "uvw", closed=True))
def left_unit(x: str, c: C) -> Claim:
    """The sum over inputs has one term, of weight 1."""
    return Equal(c >> dirac(x), c(x))


@cite("Background", r"\eta \gg \omega = \omega")
@law(omega=dists("abcd", closed=True))
def right_unit(omega: D) -> Claim:
    """Each outcome passes all its weight to itself."""
    return Equal(omega.bind(dirac), omega)


@cite("Background", r"d \gg (c \gg \omega) = (d \cdot c) \gg \omega")
@law(omega=dists("abc", closed=True), c=channels("abc", "uv"), d=channels("uv", "xyz"))
def associativity(omega: D, c: C, d: C) -> Claim:
    """Both sides are one finite double sum, taken in its two orders."""
    return Equal(d >> (c >> omega), (d * c) >> omega)


@cite("Background", r"\mu(\mathcal{D}(c)(\omega)) = c \gg \omega")
@law(omega=dists("abc", closed=True), c=channels("abc", "uv"))
def bind_is_flatten_after_map(omega: D, c: C) -> Claim:
    """Mapping groups the inputs that share a row, and flattening weighs each row by its group."""
    return Equal(omega.map(c).flatten(), c >> omega)


@cite("Background", r"\mu \circ \eta = \mathrm{id} = \mu \circ \mathcal{D}(\eta)")
@law(omega=dists("abc", closed=True))
def flatten_has_units(omega: D) -> Iterator[Claim]:
    """A mixture of one distribution is that one, and so is the mixture of its own outcomes."""
    yield Equal(dirac(omega).flatten(), omega)
    yield Equal(omega.map(dirac).flatten(), omega)


@cite("Background", r"\mu \circ \mu = \mu \circ \mathcal{D}(\mu)")
@law(omega=dists("ab"), c=channels("ab", "uv"), d=channels("uv", "xy"))
def flatten_is_associative(omega: D, c: C, d: C) -> Claim:
    """The tower has three levels of two branches. Branches that turn out equal are one outcome."""
    tower = omega.map(lambda x: c(x).map(d))
    return Equal(tower.flatten().flatten(), tower.map(Dist.flatten).flatten())


@cite("Background", r"\mathcal{D}(f) \circ \mu = \mu \circ \mathcal{D}(\mathcal{D}(f))")
@law(omega=dists("ab"), c=channels("ab", 3), f=tuples(range(2), 3))
def flatten_is_natural(omega: D, c: C, f: tuple[int, ...]) -> Claim:
    """Merging outcomes may make two inner distributions equal, and their weights then add."""
    mixture = omega.map(c)
    return Equal(
        mixture.flatten().map(f.__getitem__), mixture.map(lambda rho: rho.map(f.__getitem__)).flatten()
    )


@cite("Background", r"\mathcal{D}(g \circ f) = \mathcal{D}(g) \circ \mathcal{D}(f)")
@law(omega=dists(3), f=tuples(range(2), 3), g=tuples(range(2), 2))
def map_is_a_functor(omega: D, f: tuple[int, ...], g: tuple[int, ...]) -> Claim:
    """The preimage under a composite is the union of the preimages of a preimage."""
    return Equal(omega.map(f.__getitem__).map(g.__getitem__), omega.map(lambda x: g[f[x]]))


@cite("Background", r"\mathcal{D}(f)(c \gg \omega) = (\mathcal{D}(f) \circ c) \gg \omega")
@law(omega=dists("ab"), c=channels("ab", 3), f=tuples(range(2), 3))
def bind_is_natural(omega: D, c: C, f: tuple[int, ...]) -> Claim:
    """Mapping adds up weights, so it is linear and commutes with mixing."""
    return Equal((c >> omega).map(f.__getitem__), omega.bind(lambda x: c(x).map(f.__getitem__)))


@cite(
    "Background",
    r"\omega \otimes \rho = \sum_x \omega(x) \sum_y \rho(y) |x, y\rangle = \sum_y \rho(y) \sum_x \omega(x) |x, y\rangle",
)
@law(omega=dists("abc", closed=True), rho=dists("uv", closed=True))
def the_monad_is_commutative(omega: D, rho: D) -> Iterator[Claim]:
    """Drawing in either order gives the pair the product of its two weights."""
    yield Equal(omega @ rho, omega.bind(lambda x: rho.map(lambda y: (x, y))))
    yield Equal(omega @ rho, rho.bind(lambda y: omega.map(lambda x: (x, y))))


@cite(
    "Background",
    r"(\omega \otimes \rho) \otimes \sigma \cong \omega \otimes (\rho \otimes \sigma), \quad \mathrm{swap} \gg (\omega \otimes \rho) = \rho \otimes \omega",
)
@law(omega=dists("ab"), rho=dists("uv"), sigma=dists("xyz"))
def tensor_is_associative_and_symmetric(omega: D, rho: D, sigma: D) -> Iterator[Claim]:
    """Multiplication of weights is associative and commutative."""
    yield Equal(((omega @ rho) @ sigma).map(lambda t: (t[0][0], (t[0][1], t[1]))), omega @ (rho @ sigma))
    yield Equal(swap >> (omega @ rho), rho @ omega)


@cite("Background", r"(c \otimes d) \gg (\omega \otimes \rho) = (c \gg \omega) \otimes (d \gg \rho)")
@law(omega=dists("ab"), rho=dists("uv"), c=channels("ab", 2), d=channels("uv", 3))
def tensor_is_natural(omega: D, rho: D, c: C, d: C) -> Claim:
    """A double sum of products splits into a product of sums."""
    return Equal((c @ d) >> (omega @ rho), (c >> omega) @ (d >> rho))


@cite(
    "Background",
    r"(\mathrm{id} \otimes \mathrm{discard}) \cdot \mathrm{copy} \cong \mathrm{id}, \quad \mathrm{discard} \cdot c = \mathrm{discard}",
)
@law(omega=dists("abc"), c=channels("abc", "uv"))
def copy_and_discard(omega: D, c: C) -> Iterator[Claim]:
    """A discarded copy leaves the original, and the rows of a channel have mass 1."""
    yield Equal(((identity @ discard) * copy >> omega).marginal(0), omega)
    yield Equal(discard * c, discard, on="abc")


@cite(
    "Background",
    r"E(\omega * \rho) = E\omega + E\rho, \quad \mathrm{Var}(\omega * \rho) = \mathrm{Var}\,\omega + \mathrm{Var}\,\rho",
)
@law(omega=dists(3), rho=dists([-1, 2, 5]))
def means_and_variances_add(omega: D, rho: D) -> Iterator[Claim]:
    """Expectation is linear, and independence makes the cross term vanish."""
    yield Equal(omega.convolve(rho).mean(), omega.mean() + rho.mean())
    yield Equal(omega.convolve(rho).variance(), omega.variance() + rho.variance())
