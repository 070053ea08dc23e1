"""Chains as coalgebras: bisimulation, and the long run"""

from collections.abc import Iterator
from typing import Any

from coalg import *
from coalg.laws import *


@cite(
    "Background", r"\mathcal{D}(q) \circ c = \bar{c} \circ q \text{ for the quotient } q \text{ of lumping}"
)
@law(c=channels("abc", "abc"), seen=one_of(["", "a", "ab"]))
def lumping_is_a_coalgebra_homomorphism(c: Channel[str, str], seen: str) -> Iterator[Claim]:
    """The states of a class agree on the chance of entering each class, so any one of them speaks for it."""
    quotient = MarkovChain(c).lump(lambda x: x in seen)
    q = Channel.deterministic(quotient.map)
    yield Equal(q * c, quotient.chain.channel * q, on="abc")
    yield Equal([quotient.map(x) in seen for x in "abc"], [x in seen for x in "abc"])


@cite("Background", r"\mathcal{D}(q)(\mathrm{stationary}(c)) = \mathrm{stationary}(\bar{c})")
@law(c=channels("abc", "abc"))
def lumping_keeps_the_stationary_law(c: Channel[str, str]) -> Claim:
    """A homomorphism takes a law that a step keeps to one that a step of the quotient keeps."""
    quotient = MarkovChain(c).lump({"a"})
    return Equal(MarkovChain(c).stationary().map(quotient.map), quotient.chain.stationary())


@cite("Report, 2.2", r"\text{sorting lumps reseating on compositions to reseating on partitions}")
@law(row=ordered_restaurants(), n=sizes(1, 5))
def reseating_on_compositions_lumps_to_partitions(row: OrderedCRP, n: int) -> Iterator[Claim]:
    """Who leaves, and which table is joined, depend only on the sizes. The gaps weigh theta + k alpha in all."""

    def partition(sizes: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(sorted(sizes, reverse=True))

    quotient, unordered = row.reseating(n).lump(partition), CRP(alpha=row.alpha, theta=row.theta).reseating(n)
    yield Equal(sorted(map(partition, quotient.chain.states)), list(unordered.states))
    for x in quotient.chain.states:
        yield Equal(quotient.chain(x).map(partition), unordered(partition(x)))


@cite(
    "Background",
    r"E_x\big[\textstyle\sum_{t < T} r(X_t)\big] = r(x) + \sum_y c(x)(y)\, E_y\big[\sum_{t < T} r(X_t)\big]",
)
@law(c=channels("abc", "abc"), r=tuples(rationals(), 2))
def expected_reward_obeys_the_first_step(c: Channel[str, str], r: tuple[Number, ...]) -> Iterator[Claim]:
    """A state outside the target pays, and the chain starts again from the next."""
    reward = dict(zip("ab", r, strict=True))
    value: dict[str, Any] = {x: MarkovChain(c).expected_reward(reward, {"c"}, x) for x in "abc"}
    for x in "ab":
        yield Equal(value[x], reward[x] + c(x).expect(value))


@cite("Background", r"\pi(x)\, E_x[\text{time of return to } x] = 1")
@law(c=channels("abc", "abc"))
def kacs_formula(c: Channel[str, str]) -> Claim:
    """Between two returns to x, each state is visited in proportion to its stationary probability."""
    chain = MarkovChain(c)
    return Equal(chain.stationary()["a"] * (1 + chain.hitting_time({"a"}, c("a"))), 1)
