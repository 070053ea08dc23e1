"""The draws from an urn, straight from its amounts."""

from collections.abc import Callable, Iterable
from typing import Any

from coalg.defining import DistLike, MultisetLike, amounts_of, as_dist, entry_of
from coalg.exact import ring
from coalg.exact.counting import rising
from coalg.exact.inputs import Size, sequence
from coalg.exact.integers import capped_choose
from coalg.exact.limits import check_size
from coalg.exact.polynomial import Ring
from coalg.exact.switch import as_defined, shortcut
from coalg.exact.symbolic import Number, exact, split
from coalg.kets.dist import Dist, dirac, formula_of, named, series_of, support_of, with_table
from coalg.kets.multiset import Multiset
from coalg.kets.outcomes import like
from coalg.kets.tables import Table, Weights, without_zeros
from coalg.models.multisets.draws import hypergeometric_law, multinomial_law, polya_law, urn_contents
from coalg.models.multisets.parallel import multiset_zip, zip_law
from coalg.models.multisets.urn import PolyaUrn
from coalg.prover.lists import product_of
from coalg.shortcuts.families import Draws, Zip, in_family
from coalg.shortcuts.formulas import with_kernel
from coalg.shortcuts.products import draw_weights
from coalg.stored import Recipe


def in_dictionary_order(urn: Multiset[Any], count: int) -> Dist[tuple[Any, ...]]:
    """The table of a multiset's `count` arrangements."""
    check_size("these sequences", count, 64 * urn.size)
    elements, row = list(urn), [i for i, n in enumerate(urn.values()) for _ in range(n)]
    rows = []
    while True:  # each row gives the next
        rows.append(tuple([elements[i] for i in row]))
        i = len(row) - 2
        while i >= 0 and row[i] >= row[i + 1]:
            i -= 1
        if i < 0:
            return with_table(dict.fromkeys(rows, 1), len(rows))
        j = len(row) - 1
        while row[j] <= row[i]:
            j -= 1
        row[i], row[j] = row[j], row[i]
        row[i + 1 :] = row[:i:-1]


def _urn_table(name: str, n: int, urn: Weights, step: Ring) -> Table:
    """k balls of a colour of amount a have the weight a (a + step) ..., with k factors."""
    held = sum(urn.values())
    largest = held + n * step
    bits = n * ((largest - 1).bit_length() if isinstance(largest, int) else 2)
    check_size(f"this {name} table", capped_choose(n + len(urn) - 1, n), bits)
    weights = draw_weights(
        [(x, n) for x in urn], n, lambda x, _: (ring.risings(urn[x], n, step)[1:], 1), in_order=True
    )
    return weights, ring.rising(held, n, step)


def _drawn(name: str, law: Callable[[], Dist[Any]], n: Size, urn: Weights, step: Ring) -> Dist[Any] | None:
    if type(n) is not int or n == 0 or type(urn) is not dict:
        return None
    if len(urn) == 1:
        return dirac(Multiset(dict.fromkeys(urn, n)))
    return in_family(with_kernel(law(), lambda: _urn_table(name, n, urn, step)), Draws(n, urn, step))


@shortcut(multinomial_law)
def with_replacement(n: Size, colours: DistLike) -> Dist[Any] | None:
    omega = as_dist(colours, "what multinomial draws from")
    if series_of(omega) is not None:
        return None
    weights, _ = support_of(omega)
    return _drawn("multinomial", lambda: as_defined(multinomial_law)(n, omega), n, weights, 0)


@shortcut(polya_law)
def with_doubling(n: Size, balls: MultisetLike) -> Dist[Any] | None:
    contents = urn_contents(balls) if n != 0 else {}
    amounts, unit = ring.over_common_total(contents.values())
    urn = without_zeros(like(contents, zip(contents, amounts, strict=True)))
    return _drawn("polya", lambda: as_defined(polya_law)(n, balls), n, urn, unit)


@shortcut(hypergeometric_law)
def without_replacement(n: Size, balls: MultisetLike) -> Dist[Any]:
    law, urn = as_defined(hypergeometric_law)(n, balls), amounts_of(balls, lambda k: split(exact(k))[0])
    return in_family(law, Draws(n, urn, -1)) if type(n) is int and type(urn) is dict else law


@shortcut(zip_law)
def paired_off(phi: Multiset[Any], psi: Multiset[Any]) -> Dist[Any] | None:
    if phi.holds_unknowns() or psi.holds_unknowns():
        return None
    law = in_family(as_defined(zip_law)(phi, psi), Zip(phi, psi))
    if formula := formula_of(law):
        formula.door = "[ ], moments, the marginal of a pair, and sample"
    return named(law, "multiset_zip(...)", Recipe(multiset_zip, ((phi, psi),)))


@shortcut(PolyaUrn.sequence_prob)
def by_exchangeability(urn: PolyaUrn, colours: Iterable[Any]) -> Number:
    listed = sequence(colours, "the colours")
    try:
        drawn = Multiset.of(listed).items()
    except TypeError:
        drawn = [(x, 1) for x in listed]  # type: ignore[assignment]  # one of them is refused below
    above = product_of([rising(entry_of(urn.balls, x, "the urn's colours"), k) for x, k in drawn])
    return exact(above / rising(urn.held, len(listed)))
