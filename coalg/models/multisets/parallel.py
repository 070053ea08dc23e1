"""The two channels that make multisets of one size work with distributions and with pairs.

`parallel_multinomial` is a distributive law of multisets over distributions, and `multiset_zip` is a tensor.
"""

from functools import reduce
from typing import Any

from coalg.defining import (
    MultisetLike,
    as_dist,
    as_multiset,
    brief,
    constant_channel,
    definition,
    pairings_of,
)
from coalg.exact.errors import InvalidTypeError
from coalg.exact.symbolic import exact
from coalg.kets.dist import Dist, dirac
from coalg.kets.multiset import Multiset
from coalg.models.multisets.draws import multinomial

Bag = Multiset[Any]


@constant_channel
def parallel_multinomial(urns: MultisetLike) -> Dist[Bag]:
    """The channel from a multiset of distributions to the multiset of one draw from each.

    At sum n_i|omega_i> it is the law of the sum of independent draws from each multinomial(n_i)(omega_i).

    >>> parallel_multinomial(Multiset({Dist("1/2|a> + 1/2|b>"): 1, dirac("b"): 2}))
    1/2|[1|a> + 2|b>]> + 1/2|[3|b>]>
    """
    draws = [
        multinomial(n)(as_dist(omega, "each element given to parallel_multinomial"))
        for omega, n in as_multiset(urns).items()
    ]
    return reduce(Dist.convolve, draws) if draws else dirac(Multiset())


@definition
def zip_law(phi: Bag, psi: Bag) -> Dist[Bag]:
    rows = exact(phi.coefficient()) * psi.coefficient()
    return Dist.from_formula(lambda chi: chi.coefficient() / rows, pairings_of(phi, psi), check=False)


@constant_channel
def multiset_zip(both: tuple[MultisetLike, MultisetLike]) -> Dist[Bag]:
    """The channel from two multisets of one size to the multiset of their elements, paired at random.

    A pairing chi of phi and psi has the chance chi.coefficient() / (phi.coefficient() psi.coefficient()).

    >>> multiset_zip(("1|a> + 1|b>", "1|0> + 1|1>"))
    1/2|[1|(a, 0)> + 1|(b, 1)>]> + 1/2|[1|(a, 1)> + 1|(b, 0)>]>
    """
    if not isinstance(both, tuple) or len(both) != 2:
        raise InvalidTypeError(f"multiset_zip takes a pair of multisets, not {brief(both)}")
    return zip_law(*map(as_multiset, both))
