"""Where a push, a statistic or a comparison of a large law is known from its formula."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from types import MethodType
from typing import Any

from coalg.defining import Prior
from coalg.defining.naming import sized_as
from coalg.exact import ring
from coalg.exact.inputs import whole_or_none
from coalg.exact.integers import capped_choose
from coalg.exact.polynomial import is_zero
from coalg.exact.switch import shortcut
from coalg.kets.channel import Channel, pushed
from coalg.kets.dist import Dist, equal_laws, formula_of, image, named
from coalg.kets.formula import EAGER
from coalg.kets.multiset import Multiset
from coalg.kets.sets import up_to
from coalg.models.multisets.bags import accumulate, arrange, draw_delete, flrn
from coalg.models.multisets.draws import multinomial
from coalg.models.partitions.gibbs import Gibbs
from coalg.models.partitions.ordered import OrderedCRP
from coalg.models.partitions.updown import Skewer
from coalg.models.priors.beta import Beta
from coalg.models.priors.dirichlet import Dirichlet
from coalg.prover.core.run import current_run
from coalg.shortcuts.families import Draws, Even, Factors, Hits, InOrder, Mix, Sum, family_of
from coalg.shortcuts.parts import hits
from coalg.shortcuts.postponed import examples_of, is_large, table_at_hand
from coalg.shortcuts.rows import counted, in_order, one_draw
from coalg.shortcuts.skewers import tables_among
from coalg.shortcuts.totals import summed
from coalg.stored import Recipe


@shortcut(pushed)
def between_draws(channel: Channel[Any, Any], omega: Dist[Any]) -> Dist[Any] | None:
    if (formula := formula_of(omega)) is None or current_run():
        return None
    match formula.family:
        case Factors((first, *others), kinds) if channel is accumulate and all(x == first for x in others):
            return multinomial(len(kinds))(first)
        case InOrder(draws) if channel is accumulate:
            return counted(draws)
        case Draws(n) as draws if channel is arrange and is_large(len(draws.urn) ** min(n, 64)):
            return in_order(draws)
        case Draws(n) as draws if channel is flrn and formula.outcomes.at_least() > EAGER:
            return one_draw(draws)
        case Draws(n) as draws if channel is draw_delete and formula.outcomes.at_least() > EAGER:
            return counted(draws._replace(n=n - 1))
    return None


@shortcut(Prior.bind)
def by_an_urn(prior: Prior[Any], channel: Callable[[Any], Any]) -> Dist[Any] | None:
    """Draws by a Beta's chance or a Dirichlet's proportions are those of Pólya's urn."""
    if type(prior) not in (Beta, Dirichlet) or current_run():
        return None
    match sized_as(channel), prior:
        case ("binomial", int() as n), Beta() if n > 5 * EAGER:
            (own, rest), unit = ring.over_common_total([prior.a, prior.b])
            law = hits(Hits(n, own, rest, unit))
            return named(law, f"{channel!r} >> {prior!r}", Recipe(prior.bind, (channel,)))
        case ("multinomial" | "iid" as name, int() as n), Dirichlet():
            amounts, unit = ring.over_common_total(prior.parameters.values())
            urn = {x: a for x, a in zip(prior.parameters, amounts, strict=True) if not is_zero(a)}
            if name == "iid":
                return in_order(Draws(n, urn, unit)) if is_large(len(urn) ** min(n, 64)) else None
            return counted(Draws(n, urn, unit)) if is_large(capped_choose(n + len(urn) - 1, n), n) else None
    return None


def _seating(law: Dist[Any]) -> tuple[Any, Any, int] | None:
    """The model, the method and the number of customers that make a large law of a restaurant's."""
    formula = formula_of(law)
    match formula and formula.recipe:
        case Recipe(
            MethodType(__self__=Gibbs() | OrderedCRP() | Skewer() as model, __func__=method), (int() as n,)
        ):
            return (model, method, n) if formula and is_large(formula.outcomes.at_least()) else None
    return None


@shortcut(image)
def known_image(law: Dist[Any], f: Any) -> Dist[Any] | None:
    """The law of `sum`, `len` or `max` of the outcome."""
    if (f is not sum and f is not len and f is not max) or current_run():
        return None
    if f is sum and isinstance(family := family_of(law), Factors):
        parts = list(zip(family.laws, Counter(family.kinds).values(), strict=True))
        return None if isinstance(examples_of(law)[0][0], Multiset) else summed(parts)
    match _seating(law):
        case model, Gibbs.partitions | Gibbs.set_partitions, n if f is len:
            return model.tables(n)  # type: ignore[no-any-return]
        case model, Gibbs.partitions, n if f is max:
            return model.largest_table(n)  # type: ignore[no-any-return]
        case model, Skewer.with_customers, n if f is len:
            return tables_among(model, n)
        case model, OrderedCRP.compositions, n if f is not sum:
            return model.unordered.partitions(n).map(f)  # type: ignore[no-any-return]
    return None


@shortcut(Dist.marginal)
def of_one_table(law: Dist[Any], *positions: Any) -> Dist[Any] | None:
    """The first size in a partition is the largest; the last in a composition has its own formula."""
    match _seating(law), [whole_or_none(i) for i in positions]:
        case (model, Gibbs.partitions, n), [0]:
            return model.largest_table(n)  # type: ignore[no-any-return]
        case (model, OrderedCRP.compositions, n), [-1]:
            return Dist.from_formula(partial(model.last_table, n), up_to(n, 1), check=False)
    return None


@shortcut(equal_laws)
def by_their_families(first: Dist[Any], second: Dist[Any]) -> bool | None:
    mine, theirs = family_of(first), family_of(second)
    if mine is None or type(mine) is not type(theirs) or current_run():
        return None
    if table_at_hand(first) and table_at_hand(second):
        return None
    if isinstance(mine, Factors) and isinstance(theirs, Factors):
        return len(mine.kinds) == len(theirs.kinds) and all(
            mine.laws[i] == theirs.laws[j] for i, j in set(zip(mine.kinds, theirs.kinds, strict=True))
        )
    if isinstance(mine, Mix) and isinstance(theirs, Mix):  # two channels cannot always be compared
        size = sized_as(mine.row)
        return (size and size == sized_as(theirs.row) and mine.prior == theirs.prior) or None
    if (alike := mine == theirs) or isinstance(mine, Even):
        return alike
    if isinstance(mine, InOrder) and isinstance(theirs, InOrder):
        differ = mine.draws.n != theirs.draws.n or one_draw(mine.draws) != one_draw(theirs.draws)
    else:
        differ = isinstance(mine, Hits | Draws | Sum) and first.mean() != second.mean()
    return False if differ else None
