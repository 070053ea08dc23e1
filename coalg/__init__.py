"""Exact, categorical probability.

This gives the exact library. `coalg.laws`, `coalg.sampling` and `coalg.figures` are imported by name.
The names outside `__all__` are constructors that pickles refer to.

>>> from coalg import *
>>> binomial(2)("1/3").map(lambda k: k > 0)
4/9|False> + 5/9|True>
"""

from coalg.chains.markov_chain import MarkovChain
from coalg.exact.counting import choose, factorial, falling, rising
from coalg.exact.errors import (
    CoalgError,
    EndOfStreamError,
    InvalidTypeError,
    InvalidValueError,
    TooLargeError,
    UndecidedError,
    ZeroDivisorError,
)
from coalg.exact.limits import limits
from coalg.exact.naming import symbolic_from_terms as symbolic_from_terms
from coalg.exact.naming import symbols
from coalg.exact.rational import Rational
from coalg.exact.rational import Whole as Whole
from coalg.exact.real import Real
from coalg.exact.switch import without_shortcuts
from coalg.exact.symbolic import Number, Symbolic, exact
from coalg.kets.channel import Channel
from coalg.kets.dist import Dist, dirac
from coalg.kets.distribution import Distribution
from coalg.kets.elementary import bernoulli, uniform
from coalg.kets.measure import Measure as Measure
from coalg.kets.monoidal import tensor, tupling
from coalg.kets.multiset import Multiset
from coalg.kets.partitions import Composition as Composition
from coalg.kets.partitions import Partition as Partition
from coalg.kets.partitions import SetPartition as SetPartition
from coalg.kets.partitions import compositions_of, partitions_of, set_partitions_of
from coalg.kets.predicate import Predicate
from coalg.kets.products import product_law
from coalg.kets.sets import multisets_of, up_to
from coalg.kets.values import Model
from coalg.kets.wiring import copy, discard, identity, swap
from coalg.migration import install as _read_old_pickles
from coalg.models.multisets.bags import accumulate, arrange, draw_add, draw_delete, flrn, iid
from coalg.models.multisets.draws import binomial, hypergeometric, multinomial, polya
from coalg.models.multisets.parallel import multiset_zip, parallel_multinomial
from coalg.models.multisets.urn import PolyaUrn
from coalg.models.partitions.gibbs import Gibbs
from coalg.models.partitions.mixtures import FiniteMixture, Gnedin
from coalg.models.partitions.ordered import OrderedCRP
from coalg.models.partitions.restaurant import CRP, gem, pitman_yor
from coalg.models.populations.branching import GaltonWatson
from coalg.models.populations.drift import moran, wright_fisher
from coalg.models.populations.jumps import CompoundPoisson, poisson
from coalg.models.populations.jumps import Poisson as Poisson
from coalg.models.priors.beta import Beta
from coalg.models.priors.dirichlet import Dirichlet
from coalg.models.priors.independent import Independent
from coalg.models.priors.stick_prior import StickPrior
from coalg.models.sticks.breaking import shift, stick_break, stick_unbreak
from coalg.models.sticks.waiting import geometric, negative_binomial
from coalg.networks.network import Network
from coalg.notation.latex import latex
from coalg.prover.lists import length, product_of, tabulate, total
from coalg.streams.coalgebra import Coalgebra, head_tail
from coalg.streams.infinite import InfiniteDist
from coalg.streams.stream import Colist, Stream

# isort: split
from coalg import decimals, shortcuts  # noqa: F401 - importing them attaches them

__all__ = [
    "CRP",
    "Beta",
    "Channel",
    "CoalgError",
    "Coalgebra",
    "Colist",
    "CompoundPoisson",
    "Dirichlet",
    "Dist",
    "Distribution",
    "EndOfStreamError",
    "FiniteMixture",
    "GaltonWatson",
    "Gibbs",
    "Gnedin",
    "Independent",
    "InfiniteDist",
    "InvalidTypeError",
    "InvalidValueError",
    "MarkovChain",
    "Model",
    "Multiset",
    "Network",
    "Number",
    "OrderedCRP",
    "PolyaUrn",
    "Predicate",
    "Rational",
    "Real",
    "StickPrior",
    "Stream",
    "Symbolic",
    "TooLargeError",
    "UndecidedError",
    "ZeroDivisorError",
    "accumulate",
    "arrange",
    "bernoulli",
    "binomial",
    "choose",
    "compositions_of",
    "copy",
    "dirac",
    "discard",
    "draw_add",
    "draw_delete",
    "exact",
    "factorial",
    "falling",
    "flrn",
    "gem",
    "geometric",
    "head_tail",
    "hypergeometric",
    "identity",
    "iid",
    "latex",
    "length",
    "limits",
    "moran",
    "multinomial",
    "multiset_zip",
    "multisets_of",
    "negative_binomial",
    "parallel_multinomial",
    "partitions_of",
    "pitman_yor",
    "poisson",
    "polya",
    "product_law",
    "product_of",
    "rising",
    "set_partitions_of",
    "shift",
    "stick_break",
    "stick_unbreak",
    "swap",
    "symbols",
    "tabulate",
    "tensor",
    "total",
    "tupling",
    "uniform",
    "up_to",
    "without_shortcuts",
    "wright_fisher",
]

_read_old_pickles()
