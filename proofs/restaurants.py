"""The Chinese restaurant, plain and ordered"""

from collections.abc import Iterator
from typing import Any

from coalg import *
from coalg.laws import *

Sizes = tuple[int, ...]


def seatings(n: int) -> Domain[Sizes]:
    """The table of each of n customers, with tables numbered in order of appearance."""
    rows: list[Sizes] = [()]
    for _ in range(n):
        rows = [(*row, table) for row in rows for table in range(len(set(row)) + 1)]
    return one_of(rows)


def sizes_of(seating: Sizes) -> list[int]:
    return list(Multiset.of(seating).values())


def arrivals(restaurant: CRP | OrderedCRP, n: int) -> Dist[Sizes]:
    """The table sizes after n customers, seated one at a time."""
    state: Dist[Sizes] = dirac(())
    for _ in range(n):
        state = restaurant.arrival >> state
    return state


@cite("Report, 2.1.2 (corrected)", r"P(1112234) = P(1234121) = \tfrac{1}{2520}")
@law()
def the_seating_examples() -> Claim:
    """The report's own factors multiply to 2/7!."""
    return Equal([CRP(theta=1).sequence_prob(s) for s in ("1112234", "1234121")], ["1/2520", "1/2520"])


@cite(
    "Report, 2.1.2",
    r"\textstyle\sum_j P(\text{join table } j) + P(\text{alone}) = 1, \quad P(\text{alone}) > 0",
)
@law(crp=restaurants(), tables=lists(sizes(1)))
def the_seating_rule_is_a_distribution(crp: CRP, tables: Sizes) -> Iterator[Claim]:
    """The k tables have (n - k alpha)/(n + theta) together, which leaves (theta + k alpha)/(n + theta) for a new one."""
    seat, k = crp.seat(tables), length(tables)
    yield Equal(total(up_to(k), lambda j: seat[j]), 1)
    yield LessThan(0, seat[k])


@cite("Report, 2.1.2", r"P(i \mid s)\, P(j \mid s i) = P(j \mid s)\, P(i \mid s j)")
@law(
    crp=restaurants(),
    a=sizes(1),
    b=sizes(1),
    more=sizes(1),
    extra=sizes(),
    prose="Customers who share a table, or who both open one, are swapped by renaming. Adjacent swaps generate all permutations, so the restaurant is exchangeable.",
)
def restaurant_adjacent_swap(crp: CRP, a: Any, b: Any, more: Any, extra: Any) -> Iterator[Claim]:
    """In any state, two customers who go to different tables, old or new, may come in either order.

    The state has tables of a and b, and `more` others that seat `more + extra`; or it has just the
    tables that the two join.
    """

    def chance(first: Any, second: Any, n: Any, k: Any) -> Number:
        opened = first == 0
        return crp.chance(first, customers=n, tables=k) * crp.chance(
            second, customers=n + 1, tables=k + opened
        )

    for others, seated in ((more, more + extra), (0, 0)):
        yield Equal(chance(a, b, a + b + seated, 2 + others), chance(b, a, a + b + seated, 2 + others))
        yield Equal(chance(a, 0, a + seated, 1 + others), chance(0, a, a + seated, 1 + others))


@cite(
    "Report, 2.1.2",
    r"p(n_1, \ldots, n_k) = \frac{\prod_{j=1}^{k-1} (\theta + j\alpha) \prod_j (1-\alpha)_{n_j - 1}}{(1+\theta)_{n-1}} \text{ starts at } 1, \text{ and each customer multiplies it by the chance of their seat}",
)
@law(
    crp=restaurants(),
    before=lists(sizes(1)),
    m=sizes(1),
    after=lists(sizes(1)),
    prose="By induction on the customers, p is the probability of any seating with those table sizes.",
)
def the_seating_formula(crp: CRP, before: Sizes, m: int, after: Sizes) -> Iterator[Claim]:
    """Joining a table of m adds the factor m - alpha, and opening table k + 1 the factor theta + k alpha."""
    yield Equal(crp.eppf(()), 1)
    now = before + (m,) + after
    yield Equal(crp.eppf(before + (m + 1,) + after), crp.eppf(now) * crp.seat(now)[length(before)])
    yield Equal(crp.eppf(before + (1,)), crp.eppf(before) * crp.seat(before)[length(before)])


@cite("Report, 2.1.2", r"p(\ldots, a, b, \ldots) = p(\ldots, b, a, \ldots)")
@law(
    crp=restaurants(),
    before=lists(sizes(1)),
    a=sizes(1),
    b=sizes(1),
    after=lists(sizes(1)),
    prose="Adjacent swaps generate all permutations. So the chance of a seating depends on neither the order of the customers nor that of the tables.",
)
def the_seating_formula_is_symmetric(crp: CRP, before: Sizes, a: int, b: int, after: Sizes) -> Claim:
    """Each table has a factor of its own, and the rest depends on the numbers of tables and customers."""
    return Equal(crp.eppf(before + (a, b) + after), crp.eppf(before + (b, a) + after))


@cite(
    "Report, 2.2",
    r"p(n_1, \ldots, n_k) = \textstyle\sum_j p(\ldots, n_j + 1, \ldots) + p(n_1, \ldots, n_k, 1)",
)
@law(
    crp=restaurants(),
    tables=lists(sizes(1)),
    prose="So without its last customer a restaurant has the law of a smaller one. By exchangeability the same holds without a uniformly chosen customer.",
)
def the_seating_formula_is_consistent(crp: CRP, tables: Sizes) -> Claim:
    """The factors n_j - alpha and theta + k alpha add up to n + theta."""
    joined = total(
        up_to(length(tables) - 1), lambda j: crp.eppf(tables[:j] + (tables[j] + 1,) + tables[j + 1 :])
    )
    return Equal(crp.eppf(tables), joined + crp.eppf(tables + (1,)))


@cite(
    "Report, 2.1.2",
    r"P(s) = \frac{\prod_{j=1}^{k-1} (\theta + j\alpha) \prod_j (1-\alpha)_{n_j - 1}}{(1+\theta)_{n-1}}",
)
@law(crp=restaurants(), n=sizes(0, 6), s=seatings)
def restaurant_exchangeability(crp: CRP, n: int, s: Sizes) -> Claim:
    """Collect the numerators table by table. The result depends on the sizes alone."""
    return Equal(crp.sequence_prob(s), crp.eppf(sorted(sizes_of(s))))


@cite(
    "Slides and Report, the bridge",
    r"p_{\alpha, \theta}(m, n_2, \ldots, n_k) = E\big[V^{m - 1} (1 - V)^{n_2 + \cdots + n_k}\big]\, p_{\alpha, \theta + \alpha}(n_2, \ldots, n_k), \quad V \sim Beta(1-\alpha, \theta + \alpha)",
)
@law(
    crp=restaurants(),
    m=sizes(1),
    others=lists(sizes(1)),
    prose="By induction on the tables, every seating's probability is a moment of the GEM stick, as in the next law.",
)
def the_first_table_breaks_the_stick(crp: CRP, m: int, others: Sizes) -> Claim:
    """Those who pass the first table form a restaurant of their own, with theta raised by alpha."""
    first, rest = (
        Beta(1 - crp.alpha, crp.theta + crp.alpha),
        CRP(alpha=crp.alpha, theta=crp.theta + crp.alpha),
    )
    return Equal(crp.eppf((m,) + others), first.moment(m - 1, total(others)) * rest.eppf(others))


@cite(
    "Slides and Report, the bridge",
    r"P(s) = \textstyle\prod_j E\big[V_j^{n_j - 1} (1 - V_j)^{n_{j+1} + \cdots + n_k}\big], \quad V_j \sim Beta(1-\alpha, \theta + j\alpha)",
)
@law(crp=restaurants(), n=sizes(1, 5), s=seatings)
def seatings_are_gem_moments(crp: CRP, n: int, s: Sizes) -> Claim:
    """Table j gets each later customer that passes the earlier tables with probability V_j.

    The denominators of the Beta moments telescope.
    """
    counts, moments = sizes_of(s), exact(1)
    for j, beta in enumerate(crp.sticks().betas(len(counts)).priors):
        assert isinstance(beta, Beta)
        moments *= beta.moment(counts[j] - 1, sum(counts[j + 1 :]))
    return Equal(crp.sequence_prob(s), moments)


@cite("Slides and Report, the bridge", r"n_1 - 1 \sim bn[n-1] \gg Beta(1 - \alpha, \theta + \alpha)")
@law(crp=restaurants(), n=sizes(1, 6))
def the_first_table_is_beta_binomial(crp: CRP, n: int) -> Claim:
    """The first table against all others is a two-colour Pólya urn."""
    first = crp.set_partitions(n).map(lambda blocks: len(blocks[0]) - 1)
    return Equal(first, binomial(n - 1) >> Beta(1 - crp.alpha, crp.theta + crp.alpha))


@cite("Report, 2.1.2", r"P(\lambda) = \frac{n!}{\prod_j \lambda_j! \prod_m c_m!}\, P(s)")
@law(crp=restaurants(), n=sizes(0, 7))
def the_ewens_pitman_formula(crp: CRP, n: int) -> Claim:
    """That many seatings have the sizes lambda, where c_m tables have size m."""
    return Equal(crp.partitions(n), arrivals(crp, n))


@cite("Report, 2.2", r"\mathrm{departure} \gg \mathrm{partitions}(n) = \mathrm{partitions}(n-1)")
@law(crp=restaurants(), n=sizes(1, 8))
def partitions_are_consistent(crp: CRP, n: int) -> Claim:
    """By exchangeability, the customer who leaves may as well be the last."""
    return Equal(crp.departure >> crp.partitions(n), crp.partitions(n - 1))


@cite(
    "Report, 2.1.2",
    r"e_1 = 1, \quad e_{n+1} = e_n + \frac{\theta + \alpha e_n}{\theta + n} \quad \text{for } e_n = \frac{(\theta + \alpha)_n}{\alpha (\theta + 1)_{n-1}} - \frac{\theta}{\alpha}, \text{ or } \textstyle\sum_{i<n} \frac{\theta}{\theta + i} \text{ at } \alpha = 0",
)
@law(
    crp=restaurants(),
    n=sizes(1),
    k=lambda n: sizes(1, n),
    prose="Expectation is linear, so the mean number of tables has the same start and step. By induction it is e_n.",
)
def the_expected_number_of_tables(crp: CRP, n: int, k: int) -> Iterator[Claim]:
    """The chance of a new table is linear in the number k of tables, and the closed form follows that line."""

    def opening(tables: Any) -> Any:
        return (crp.theta + crp.alpha * tables) / (crp.theta + n)

    yield Equal(crp.chance(0, customers=n, tables=k), opening(k))
    yield Equal(crp.expected_tables(1), 1)
    yield Equal(crp.expected_tables(n + 1), crp.expected_tables(n) + opening(crp.expected_tables(n)))


@cite(
    "Report, 2.1.2",
    r"K_n = \mathrm{length}(\lambda), \quad E K_n = \frac{(\theta + \alpha)_n}{\alpha (\theta + 1)_{n-1}} - \frac{\theta}{\alpha}, \text{ or } \textstyle\sum_{i<n} \frac{\theta}{\theta + i} \text{ at } \alpha = 0",
)
@law(crp=restaurants(), n=sizes(0, 8))
def the_number_of_tables(crp: CRP, n: int) -> Iterator[Claim]:
    """The number of tables is a Markov chain whose step has a mean that is linear in it."""
    yield Equal(crp.tables(n), crp.partitions(n).map(len))
    yield Equal(crp.tables(n).mean(), crp.expected_tables(n))


@cite("Background", r"K_{n+m} = K_n + K^{\mathrm{new}}_m")
@law(crp=restaurants(), n=sizes(0, 4), m=sizes(0, 4))
def new_tables_complete_the_count(crp: CRP, n: int, m: int) -> Claim:
    """Condition on the first n customers."""
    total = crp.partitions(n).bind(lambda seen: crp.new_tables(seen, m).map(lambda new: len(seen) + new))
    return Equal(total, crp.tables(n + m))


@cite("Background", r"CRP(-a, ma) = \mathrm{sizes}\big(mn[n] \gg Dir(a, \ldots, a)\big)")
@law(a=positives(), m=sizes(1, 3), n=sizes(0, 5))
def negative_alpha_is_a_symmetric_urn(a: Number, m: int, n: int) -> Claim:
    """In an urn with a of each of m colours, a seen colour has weight count + a and the unseen (m - k) a."""
    drawn = polya(n)(dict.fromkeys(range(m), a)).map(lambda draw: tuple(sorted(draw.values(), reverse=True)))
    return Equal(CRP(alpha=-a, theta=m * a).partitions(n), drawn)


@cite("Report, 2.2", r"P(n_1, \ldots, n_k) = \textstyle\prod_j q(n_1 + \cdots + n_j, n_j)")
@law(row=ordered_restaurants(), n=sizes(0, 6))
def the_law_of_compositions(row: OrderedCRP, n: int) -> Claim:
    """The size of the rightmost table has the law q(n, -), and the tables left of it form a smaller restaurant."""
    return Equal(row.compositions(n), arrivals(row, n))


@cite("Report, 2.2", r"\textstyle\sum_{m=1}^n q(n, m) = 1")
@law(
    row=ordered_restaurants(),
    n=sizes(1),
    prose="By induction on n, the products of the q add up to 1 over the compositions of n.",
)
def the_last_table_has_a_law(row: OrderedCRP, n: int) -> Claim:
    """The sum telescopes."""
    return Equal(total(up_to(n, start=1), lambda m: row.last_table(n, m)), 1)


@cite(
    "Report, 2.2",
    r"q(n, m) = \tfrac{m+1}{n+1}\, q(n+1, m+1) + \tfrac{n+1-m}{n+1}\, q(n+1, m) + \tfrac{1}{n+1}\, q(n+1, 1)\, q(n, m)",
)
@law(
    row=ordered_restaurants(),
    n=sizes(1),
    m=lambda n: sizes(1, n),
    prose="The tables left of the last form a smaller restaurant. So by induction on n, a departure from the compositions of n + 1 gives those of n.",
)
def the_last_table_is_consistent(row: OrderedCRP, n: int, m: int) -> Claim:
    """The customer who leaves sat at the last table with others, or further left, or at the last table alone."""
    q = row.last_table
    return Equal(
        (n + 1) * q(n, m), (m + 1) * q(n + 1, m + 1) + (n + 1 - m) * q(n + 1, m) + q(n + 1, 1) * q(n, m)
    )


@cite("Report, 2.2", r"\mathrm{sort}(\mathrm{compositions}(n)) = \mathrm{partitions}(n)")
@law(row=ordered_restaurants(), n=sizes(0, 7))
def sorting_forgets_the_order(row: OrderedCRP, n: int) -> Claim:
    """The k + 1 gaps have the weight theta + k alpha together."""
    return Equal(
        row.compositions(n).map(lambda c: tuple(sorted(c, reverse=True))), row.unordered.partitions(n)
    )


@cite("Report, 2.2", r"\mathrm{departure} \gg \mathrm{compositions}(n) = \mathrm{compositions}(n-1)")
@law(row=ordered_restaurants(), n=sizes(1, 7))
def compositions_are_consistent(row: OrderedCRP, n: int) -> Claim:
    """The q(n, -) satisfy the recursion that deleting a uniform customer imposes on the last table."""
    return Equal(row.departure >> row.compositions(n), row.compositions(n - 1))


@cite("Report, 2.2", r"\theta = \alpha \Rightarrow P(n_1, \ldots, n_k) = P(n_k, \ldots, n_1)")
@law(alpha=probabilities(), n=sizes(0, 7))
def equal_gaps_give_mirror_symmetry(alpha: Number, n: int) -> Claim:
    """Every gap then has the same weight."""
    rows = OrderedCRP(alpha=alpha, theta=alpha).compositions(n)
    return Equal(rows.map(lambda c: c[::-1]), rows)
