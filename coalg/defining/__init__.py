"""What the author of a model needs besides the names in `coalg`. The library's own models use no others.

The checks of arguments take numbers, symbols, and the unknowns of a proof alike.

>>> from coalg import Dist, up_to
>>> from coalg.defining import size, sized_channel
>>> def lowest_law(n, sides):
...     m = size(sides, "the number of sides", 1)
...     return Dist.from_weights({k: (m - k + 1) ** n - (m - k) ** n for k in up_to(m, start=1)})
>>> sized_channel("lowest", lowest_law, 2)(2)
3/4|1> + 1/4|2>
"""

from coalg.defining.arguments import amounts_of, entry_of, has_symbols, labelled, later_sums, positive_entries
from coalg.defining.integration import Prior
from coalg.defining.naming import method_channel, method_law, sized_channel
from coalg.defining.special import beta_cdf, dirichlet_density, exp, least_fixed_point
from coalg.defining.sticks import on_sticks, polynomials_in_weights
from coalg.exact.algebraic import logarithm, power
from coalg.exact.errors import brief
from coalg.exact.inputs import (
    Size,
    count,
    function,
    positive,
    probability,
    rational,
    require_positive,
    sequence,
    size,
    whole,
    whole_or_none,
)
from coalg.exact.limits import check_size, naming_door
from coalg.exact.plain_numbers import Plain
from coalg.exact.switch import definition, shortcut
from coalg.kets.averages import numeric
from coalg.kets.channel import ChannelLike, constant_channel
from coalg.kets.derived import Integrable, likelihood_of, row_of
from coalg.kets.dist import DistLike, as_dist
from coalg.kets.multiset import MultisetLike, as_multiset
from coalg.kets.outcomes import is_labelled, labels_of
from coalg.kets.pairings import pairings_of
from coalg.kets.partitions import Composition, Partition
from coalg.kets.predicate import PredicateLike
from coalg.kets.sets import Outcomes
from coalg.prover.lists import as_list
from coalg.stored import Recipe
from coalg.streams.naturals import OnNaturals
from coalg.streams.stream import as_stream

__all__ = [
    "ChannelLike",
    "Composition",
    "DistLike",
    "Integrable",
    "MultisetLike",
    "OnNaturals",
    "Outcomes",
    "Partition",
    "Plain",
    "PredicateLike",
    "Prior",
    "Recipe",
    "Size",
    "amounts_of",
    "as_dist",
    "as_list",
    "as_multiset",
    "as_stream",
    "beta_cdf",
    "brief",
    "check_size",
    "constant_channel",
    "count",
    "definition",
    "dirichlet_density",
    "entry_of",
    "exp",
    "function",
    "has_symbols",
    "is_labelled",
    "labelled",
    "labels_of",
    "later_sums",
    "least_fixed_point",
    "likelihood_of",
    "logarithm",
    "method_channel",
    "method_law",
    "naming_door",
    "numeric",
    "on_sticks",
    "pairings_of",
    "polynomials_in_weights",
    "positive",
    "positive_entries",
    "power",
    "probability",
    "rational",
    "require_positive",
    "row_of",
    "sequence",
    "shortcut",
    "size",
    "sized_channel",
    "whole",
    "whole_or_none",
]
