"""Pólya's urn"""

from collections.abc import Iterator
from math import factorial, prod
from typing import Any

from coalg import *
from coalg.laws import *


def rising(x: Any, k: int) -> Any:
    return prod(x + i for i in range(k))


@cite("Report, 2.1.1 (corrected)", r"P(GGGBB) = P(GBGBG) = \tfrac{1}{60}, \quad P(GGGBBB) = \tfrac{1}{140}")
@law()
def the_urn_examples() -> Claim:
    """The report's five factors belong to five draws. A third blue ball adds the factor 3/7."""
    urn = PolyaUrn({"G": 1, "B": 1})
    return Equal([urn.sequence_prob(s) for s in ("GGGBB", "GBGBG", "GGGBBB")], ["1/60", "1/60", "1/140"])


@cite("Report, 2.1.1", r"P(G \mid s)\, P(B \mid sG) = P(B \mid s)\, P(G \mid sB)")
@law(balls=tuples(positives(), 3), g=sizes(), b=sizes(), others=sizes())
def urn_adjacent_swap(balls: tuple[Number, ...], g: Any, b: Any, others: Any) -> Claim:
    """After any history, two draws have the same numerators and denominators in either order.

    Both orders lead to one state, and adjacent swaps generate all permutations: the urn is exchangeable.
    """
    urn, n = PolyaUrn(dict(zip("GBR", balls, strict=True))), g + b + others
    return Equal(
        urn.chance("G", seen=g, drawn=n) * urn.chance("B", seen=b, drawn=n + 1),
        urn.chance("B", seen=b, drawn=n) * urn.chance("G", seen=g, drawn=n + 1),
    )


@cite("Report, 2.1.1", r"P(s_{\pi(1)} \ldots s_{\pi(n)}) = P(s_1 \ldots s_n)")
@law(balls=tuples(positives(), 3), n=sizes(0, 5), s=lambda n: tuples(one_of("GBR"), n))
def urn_exchangeability(balls: tuple[Number, ...], n: int, s: tuple[str, ...]) -> Claim:
    """Every sequence is as likely as its sorted form, by adjacent swaps."""
    urn = PolyaUrn(dict(zip("GBR", balls, strict=True)))
    return Equal(urn.sequence_prob(s), urn.sequence_prob(sorted(s)))


@cite(
    "Report, 2.1.1 (corrected)",
    r"P(s) = \frac{(g)_k (b)_{n-k}}{(g+b)_n}, \text{ which is } \frac{k!\,(n-k)!}{(n+1)!} \text{ at } g = b = 1",
)
@law(g=positives(), b=positives(), n=sizes(0, 6), s=lambda n: tuples(one_of("GB"), n))
def urn_sequence_formula(g: Number, b: Number, n: int, s: tuple[str, ...]) -> Iterator[Claim]:
    """The numerators of each colour rise by one from its starting count, and the denominators from g + b."""
    k = s.count("G")
    yield Equal(
        PolyaUrn({"G": g, "B": b}).sequence_prob(s), rising(g, k) * rising(b, n - k) / exact(rising(g + b, n))
    )
    yield Equal(
        PolyaUrn({"G": 1, "B": 1}).sequence_prob(s),
        Rational(factorial(k) * factorial(n - k), factorial(n + 1)),
    )


@cite(
    "Report, 2.1.1 (de Finetti)", r"P(s) = \int \textstyle\prod_i \omega(s_i) \; dDir(\mathrm{urn})(\omega)"
)
@law(balls=tuples(positives(), 3), n=sizes(0, 4))
def de_finetti_for_the_urn(balls: tuple[Number, ...], n: int) -> Claim:
    """The moments of the Dirichlet law are the urn's ratios of rising factorials."""
    urn = PolyaUrn(dict(zip("GBR", balls, strict=True)))
    mixture = iid(n) >> urn.limit()
    return Equal(mixture, {s: urn.sequence_prob(s) for s in iid(n)(uniform("GBR"))})


@cite("Report, 2.1.1", r"\mathrm{green}(pl[n](1|G\rangle + 1|B\rangle)) = \mathrm{uniform}\{0, \ldots, n\}")
@law(n=sizes(0, 12))
def the_green_proportion_is_uniform(n: int) -> Claim:
    """C(n, k) sequences of probability k! (n - k)! / (n + 1)! give 1/(n + 1). The limit is uniform on [0, 1]."""
    return Equal(PolyaUrn({"G": 1, "B": 1}).draws(n).map(lambda draw: draw["G"]), uniform(range(n + 1)))


@cite("Report, 2.1.1", r"E[P(G \mid s X) \mid s] = P(G \mid s)")
@law(g=positives(), b=positives(), greens=sizes(), blues=sizes())
def the_green_proportion_is_a_martingale(g: Number, b: Number, greens: Any, blues: Any) -> Claim:
    """One step keeps its mean. It is bounded, so it converges."""
    urn, n = PolyaUrn({"G": g, "B": b}), greens + blues
    now = urn.chance("G", seen=greens, drawn=n)
    return Equal(bernoulli(now).expect(lambda green: urn.chance("G", seen=greens + green, drawn=n + 1)), now)
