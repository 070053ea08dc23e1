"""Pólya's urn"""

from collections.abc import Iterator
from typing import Any

from coalg import *
from coalg.laws import *


@cite("Report, 2.1.1 (corrected)", r"P(GGGBB) = P(GBGBG) = \tfrac{1}{60}, \quad P(GGGBBB) = \tfrac{1}{140}")
@law()
def the_urn_examples() -> Claim:
    """The report's five factors belong to five draws. A third blue ball adds the factor 3/7."""
    urn = PolyaUrn({"G": 1, "B": 1})
    return Equal([urn.sequence_prob(s) for s in ("GGGBB", "GBGBG", "GGGBBB")], ["1/60", "1/60", "1/140"])


@cite("Report, 2.1.1", r"P(G \mid s)\, P(B \mid sG) = P(B \mid s)\, P(G \mid sB)")
@law(
    green=positives(),
    blue=positives(),
    other=positives(closed=True),
    g=sizes(),
    b=sizes(),
    others=sizes(),
    prose="Both orders lead to one state, and adjacent swaps generate all permutations: the urn is exchangeable.",
)
def urn_adjacent_swap(green: Number, blue: Number, other: Number, g: int, b: int, others: int) -> Claim:
    """After any history, two draws have the same numerators and denominators in either order."""
    urn, n = PolyaUrn({"G": green, "B": blue, "other": other}), g + b + others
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
    r"P(s) = \frac{(g)_k (b)_{n-k}}{(g+b)_n} \quad \text{for } n \text{ draws, } k \text{ of them green}",
)
@law(g=positives(), b=positives(), s=lists([0, 1]))
def urn_sequence_formula(g: Number, b: Number, s: tuple[int, ...]) -> Claim:
    """Green is 1 and blue 0. The numerators of each colour rise by one from its starting count, and the denominators from g + b."""
    formula = rising(g, s.count(1)) * rising(b, s.count(0)) / rising(g + b, length(s))
    return Equal(PolyaUrn({1: g, 0: b}).sequence_prob(s), formula)


@cite("Report, 2.1.1", r"P(s) = \frac{k!\,(n-k)!}{(n+1)!} \quad \text{from one ball of each colour}")
@law(s=lists([0, 1]))
def the_urn_with_one_of_each(s: tuple[int, ...]) -> Claim:
    """This is the case g = b = 1."""
    formula = factorial(s.count(1)) * factorial(s.count(0)) / factorial(length(s) + 1)
    return Equal(PolyaUrn({1: 1, 0: 1}).sequence_prob(s), formula)


@cite(
    "Report, 2.1.1 (de Finetti)",
    r"M(\varphi) = \int \textstyle\prod_x \omega(x)^{\varphi(x)} \, dDir(\mathrm{urn})(\omega) \text{ has } M(0) = 1 \text{ and } M(\varphi + 1|x\rangle) = M(\varphi)\, P(x \mid \varphi)",
)
@law(
    g=positives(),
    b=positives(),
    r=positives(),
    seen=multisets("GBR"),
    x=one_of("GBR"),
    prose="By induction on the draws, every sequence has the probability M of its counts. So the draws are independent given a Dirichlet distribution, to which their proportions tend by the law of large numbers.",
)
def the_urn_is_a_mixture(g: Number, b: Number, r: Number, seen: Multiset[str], x: str) -> Iterator[Claim]:
    """One more power of omega(x) multiplies the Dirichlet moment by the urn's chance of x."""
    urn = PolyaUrn({"G": g, "B": b, "R": r})
    moment = urn.limit().moment
    yield Equal(moment(Multiset()), 1)
    yield Equal(moment(seen + Multiset.of([x])), moment(seen) * urn.chance(x, seen=seen[x], drawn=seen.size))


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
@law(n=sizes(), prose="So the limit of the green proportion is uniform on [0, 1].")
def the_green_proportion_is_uniform(n: int) -> Claim:
    """C(n, k) sequences of probability k! (n - k)! / (n + 1)! give 1/(n + 1)."""
    return Equal(PolyaUrn({"G": 1, "B": 1}).draws(n).map(lambda draw: draw["G"]), uniform(up_to(n)))


@cite("Report, 2.1.1", r"E[P(G \mid s X) \mid s] = P(G \mid s)")
@law(g=positives(), b=positives(), greens=sizes(), blues=sizes(), prose="A bounded martingale converges.")
def the_green_proportion_is_a_martingale(g: Number, b: Number, greens: Any, blues: Any) -> Claim:
    """One step keeps its mean."""
    urn, n = PolyaUrn({"G": g, "B": b}), greens + blues
    now = urn.chance("G", seen=greens, drawn=n)
    return Equal(bernoulli(now).expect(lambda green: urn.chance("G", seen=greens + green, drawn=n + 1)), now)
