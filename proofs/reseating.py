"""Reseating and population genetics"""

from collections.abc import Iterator
from math import prod
from typing import Any

from coalg import *
from coalg.laws import *


def spectrum(x: Number, n: int, theta: Number, multiplicities: dict[int, int]) -> Any:
    """The polynomial whose roots are 1 - j (j - 1 + theta) / (n (n - 1 + theta)), each this often."""
    roots = {j: 1 - j * (j - 1 + theta) / (n * (n - 1 + theta)) for j in multiplicities}
    return (x - 1) * prod((x - roots[j]) ** times for j, times in multiplicities.items())


@cite(
    "Report, 2.2",
    r"p(a+1, b, \ldots)\, P(\text{to } b \mid a, b, \ldots) = p(a, b+1, \ldots)\, P(\text{to } a \mid a, b, \ldots)",
)
@law(
    crp=restaurants(),
    a=sizes(),
    b=sizes(),
    others=lists(sizes(1)),
    prose="Each customer leaves with chance 1/n, so this is detailed balance for the law of who sits with whom. Summing it over the seatings with given sizes gives detailed balance on partitions, and summing once more shows that their law is stationary.",
)
def reseating_has_detailed_balance(crp: CRP, a: int, b: int, others: tuple[int, ...]) -> Claim:
    """A customer moves between a table with a others and one with b others, where 0 is a table of their own.

    Both sides are the chance of the seating without that customer, times the chances of both seats.
    """
    n, k = a + b + total(others), (a > 0) + (b > 0) + length(others)
    there, back = (crp.chance(m, customers=n, tables=k) for m in (b, a))
    return Equal(crp.eppf((a + 1, b) + others) * there, crp.eppf((a, b + 1) + others) * back)


@cite("Report, 2.2", r"\mathrm{stationary}(\mathrm{reseating}(n)) = \mathrm{partitions}(n)")
@law(crp=restaurants(), n=sizes(1, 5))
def reseating_keeps_the_partition_law(crp: CRP, n: int) -> Claim:
    """A departure gives the law at n - 1, and an arrival the law at n. The machine solves the chain for its only stationary law."""
    return Equal(crp.reseating(n).stationary(), crp.partitions(n))


@cite("Report, 2.2", r"\mathrm{reseating}(n) \gg \mathrm{compositions}(n) = \mathrm{compositions}(n)")
@law(row=ordered_restaurants(), n=sizes(1, 5))
def reseating_keeps_the_composition_law(row: OrderedCRP, n: int) -> Claim:
    """The same argument, from the consistency of compositions."""
    return Equal(row.reseating(n).after(1, row.compositions(n)), row.compositions(n))


@cite("Report, 2.2", r"\pi(\lambda) P(\lambda, \mu) = \pi(\mu) P(\mu, \lambda)")
@law(crp=restaurants(), n=sizes(1, 6))
def reseating_is_reversible(crp: CRP, n: int) -> Claim:
    """Before and after are independent given the state between, and each has the same law given it."""
    moves = crp.reseating(n).channel.joint(crp.partitions(n))
    return Equal(swap >> moves, moves)


@cite("Report, 2.2", r"\text{ordered reseating is reversible at } \theta = \alpha, \text{ and at } n = 2")
@law(alpha=probabilities(), n=sizes(1, 4), row=ordered_restaurants())
def ordered_reseating_is_sometimes_reversible(alpha: Number, n: int, row: OrderedCRP) -> Iterator[Claim]:
    """With equal gaps an arrival is the inverse of a departure. A chain on two states is always reversible."""
    yield Equal(OrderedCRP(alpha=alpha, theta=alpha).reseating(n).is_reversible(), True)
    yield Equal(row.reseating(2).is_reversible(), True)


@cite(
    "Report, 2.2",
    r"1 - \frac{j(j-1+\theta)}{n(n-1+\theta)} \text{ has multiplicity } p(j) - p(j-1), \quad 2 \le j \le n",
)
@law(crp=restaurants(), n=sizes(2, 5), x=rationals())
def the_spectrum_of_reseating(crp: CRP, n: int, x: Number) -> Claim:
    """The chain is triangular on the functions that depend on a sample of j customers."""
    p = [len(CRP(theta=1).partitions(j)) for j in range(n + 1)]
    expected = spectrum(x, n, crp.theta, {j: p[j] - p[j - 1] for j in range(2, n + 1)})
    return Equal(crp.reseating(n).characteristic_polynomial(x), expected)


@cite(
    "Report, 2.2",
    r"1 - \frac{j(j-1+\theta)}{n(n-1+\theta)} \text{ has multiplicity } 2^{j-2}, \quad 2 \le j \le n",
)
@law(row=ordered_restaurants(), n=sizes(2, 4), x=rationals())
def the_spectrum_of_ordered_reseating(row: OrderedCRP, n: int, x: Number) -> Claim:
    """The same, with the 2^(j-1) compositions of j in the place of its partitions."""
    expected = spectrum(x, n, row.theta, {j: 2 ** (j - 2) for j in range(2, n + 1)})
    return Equal(row.reseating(n).characteristic_polynomial(x), expected)


@cite(
    "Report, 2.2 (corrected)",
    r"\text{a table of } m \text{ gains at rate } m - \alpha, \text{ and a new one opens at rate } \alpha \text{ to its right, or } \theta \text{ at the far left}",
)
@law(row=ordered_restaurants(), m=lists(sizes(1), least=1), i=lambda m: sizes(0, length(m) - 1))
def the_rates_of_arrival(row: OrderedCRP, m: tuple[int, ...], i: int) -> Iterator[Claim]:
    """These rates add up to n + theta, and the seating rule is in proportion to them."""
    rate, seat = total(m, lambda size: size - row.alpha) + length(m) * row.alpha + row.theta, row.seat(m)
    yield Equal(rate, total(m) + row.theta)
    yield Equal(rate * seat["join", i], m[i] - row.alpha)
    yield Equal((rate * seat["open", i + 1], rate * seat["open", 0]), (row.alpha, row.theta))


@cite(
    "Report, 2.2 (corrected)",
    r"\text{a table of } m \text{ gains at rate } m - \alpha \text{ and loses at rate } m",
)
@law(row=ordered_restaurants(), k=sizes(1, 3), m=lambda k: tuples(sizes(1, 3), k))
def the_up_down_rates(row: OrderedCRP, k: int, m: tuple[int, ...]) -> Iterator[Claim]:
    """Customers arrive at rate n + theta and follow the seating rule, and leave at rate n, uniformly."""
    n, seat = sum(m), row.seat(m)
    yield Equal([(n + row.theta) * seat["join", i] for i in range(k)], [size - row.alpha for size in m])
    losses: Multiset[tuple[int, ...]] = Multiset()
    for i, size in enumerate(m):
        losses += size * Multiset.of([tuple(filter(None, (*m[:i], size - 1, *m[i + 1 :])))])
    yield Equal({after: n * p for after, p in row.departure(m).items()}, losses.to_dict())


def table_step(alpha: Number, m: int) -> tuple[Number, Dist[int]]:
    """The mean wait until a table of m changes, and its next size. Arrivals come at rate m + theta."""
    gain = (m + 1) * CRP(alpha=alpha, theta=1).chance(m, customers=m, tables=1)
    return 1 / (gain + m), bernoulli(gain / (gain + m)).map(lambda up: m + 1 if up else m - 1)


@cite(
    "Report, 2.2 (corrected)",
    r"h(m) = m / \alpha \text{ has } h(0) = 0 \text{ and } h(m) = E[\text{wait}] + E[h(\text{next size})]",
)
@law(
    alpha=probabilities(),
    m=sizes(1),
    prose="The mean lifetime is the least solution that is not negative. Any other differs from m/alpha by a multiple of the scale function, which grows like m^(1 + alpha). So the least is m/alpha.",
)
def the_mean_lifetime_of_a_table(alpha: Number, m: int) -> Iterator[Claim]:
    """The size drifts down at rate alpha, and an empty table has no time left."""

    def lifetime(size: int) -> Number:
        return size / alpha

    wait, step = table_step(alpha, m)
    yield Equal(lifetime(0), 0)
    yield Equal(lifetime(m), wait + step.expect(lifetime))


@cite(
    "Report, 2.2 (corrected)",
    r"E[\text{time until the size is } 0 \text{ or } N] = \big(m - N\, P(N \text{ comes first})\big) / \alpha",
)
@law(alpha=probabilities(), top=sizes(2, 5), m=lambda top: sizes(1, top - 1))
def the_lifetime_of_a_table_below_a_ceiling(alpha: Number, top: int, m: int) -> Claim:
    """The machine solves the stopped chain for both sides. The formula is the fall in size, over the drift."""
    chain = MarkovChain(lambda k: table_step(alpha, k)[1] if 0 < k < top else dirac(k), [m])
    time = chain.expected_reward(lambda k: table_step(alpha, k)[0] if k else 0, {0, top}, m)
    return Equal(time, (m - top * chain.hitting_probability({top}, m)) / alpha)


@cite(
    "Report, 2.2",
    r"\theta \ne \alpha \Rightarrow \text{ordered reseating is not reversible, nor its law symmetric, at } n \ge 3",
)
@law(alpha=probabilities(), ratio=probabilities(), above=[False, True], n=sizes(3, 4))
def unequal_gaps_break_both_symmetries(alpha: Number, ratio: Number, above: bool, n: int) -> Claim:
    """A new table of one stands at the far left with weight theta, and at the far right with weight alpha."""
    row = OrderedCRP(alpha=alpha, theta=alpha / ratio if above else alpha * ratio)
    rows = row.compositions(n)
    return Equal((row.reseating(n).is_reversible(), rows[1, n - 1] == rows[n - 1, 1]), (False, False))


@cite(
    "Report, 2.2.1",
    r"\text{Moran with new alleles at } u = \tfrac{\theta}{n - 1 + \theta} \text{ is reseating at } \alpha = 0",
)
@law(theta=positives(), n=sizes(2, 6))
def infinite_alleles_moran_is_reseating(theta: Number, n: int) -> Claim:
    """One dies. The child of a survivor has a type in proportion to its count, or with chance u a new one."""

    def step(counts: tuple[int, ...]) -> Dist[tuple[int, ...]]:
        def birth(survivors: Multiset[int]) -> Dist[Multiset[int]]:
            mutates = bernoulli(theta / (n - 1 + theta))
            child: Dist[int] = mutates.bind(lambda new: dirac(-1) if new else flrn(survivors))
            return child.map(lambda allele: survivors + Multiset.of([allele]))

        after = draw_delete(Multiset(dict(enumerate(counts)))).bind(birth)
        return after.map(lambda alleles: tuple(sorted(alleles.values(), reverse=True)))

    return Equal(MarkovChain(step, [(n,)]), CRP(theta=theta).reseating(n))


@cite("Report, 2.2.1", r"P(x \text{ takes over}) = \varphi(x) / \|\varphi\|")
@law(n=sizes(1, 4), phi=lambda n: multisets("abc", n), model=one_of([wright_fisher, moran]))
def drift_fixes_a_type_in_proportion(n: int, phi: Multiset[str], model: Any) -> Claim:
    """Each proportion is a bounded martingale, and the chain ends with one type."""
    return Equal(flrn >> model(phi).limit(phi), flrn(phi))


@cite(
    "Report, 2.2.1",
    r"E[\varphi'(x)] / \|\varphi\| = (1-u)\, \varphi(x) / \|\varphi\| + u / |\mathrm{supp}\, \varphi|",
)
@law(u=probabilities(closed=True), phi=multisets("abc", 3))
def mutation_brings_no_new_type(u: Number, phi: Multiset[str]) -> Claim:
    """In the report's model a mutant takes a type that is present, here uniformly."""
    expected = {x: (1 - u) * k / phi.size + u / len(phi) for x, k in phi.items()}
    return Equal(flrn >> wright_fisher(phi, u)(phi), expected)


@cite(
    "Background",
    r"\text{Moran with mutation to } \rho \text{ at chance } u \text{ has the stationary law } pl[n]\big(\tfrac{nu}{1-u} \rho\big)",
)
@law(n=sizes(1, 4), u=probabilities(), rho=dists("ab"))
def moran_with_mutation_is_polya_at_rest(n: int, u: Number, rho: Dist[str]) -> Claim:
    """A birth is a draw from the population with nu/(1 - u) rho added, which gives detailed balance."""
    chain = moran(Multiset({"a": n}), lambda x: bernoulli(u).bind(lambda new: rho if new else dirac(x)))
    return Equal(chain.stationary(), polya(n)({x: n * u / (1 - u) * p for x, p in rho.items()}))
