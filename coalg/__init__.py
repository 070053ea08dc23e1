"""Exact, categorical probability.

This gives the exact library. `coalg.laws`, `coalg.sampling` and `coalg.figures` are imported by name.

>>> from coalg import *
>>> binomial(2)("1/3").map(lambda k: k > 0)
4/9|False> + 5/9|True>
"""

from coalg.exact.errors import (
    CoalgError,
    EndOfStreamError,
    InvalidTypeError,
    InvalidValueError,
    TooLargeError,
    UndecidedError,
    ZeroDivisorError,
)
from coalg.exact.inputs import exact
from coalg.exact.limits import limits
from coalg.exact.rational import Rational
from coalg.exact.symbolic import Number, Symbolic, symbols
from coalg.kets.chains import MarkovChain
from coalg.kets.channel import Channel, copy, discard, identity, swap
from coalg.kets.dist import Dist, bernoulli, dirac, tensor, uniform
from coalg.kets.latex import latex
from coalg.kets.multiset import Multiset
from coalg.kets.predicate import Predicate
from coalg.models.bags import accumulate, arrange, draw_add, draw_delete, flrn, iid
from coalg.models.beta import Beta
from coalg.models.branching import GaltonWatson
from coalg.models.dirichlet import Dirichlet
from coalg.models.draws import binomial, hypergeometric, multinomial, polya
from coalg.models.jumps import CompoundPoisson, poisson
from coalg.models.ordered_restaurant import OrderedCRP
from coalg.models.populations import moran, wright_fisher
from coalg.models.prior import Independent
from coalg.models.restaurant import CRP, gem, pitman_yor
from coalg.models.stick_prior import StickPrior
from coalg.models.sticks import shift, stick_break, stick_unbreak
from coalg.models.urn import PolyaUrn
from coalg.models.waiting import geometric, negative_binomial
from coalg.streams.coalgebra import Coalgebra, head_tail
from coalg.streams.infinite import InfiniteDist
from coalg.streams.stream import Colist, Stream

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
    "EndOfStreamError",
    "GaltonWatson",
    "Independent",
    "InfiniteDist",
    "InvalidTypeError",
    "InvalidValueError",
    "MarkovChain",
    "Multiset",
    "Number",
    "OrderedCRP",
    "PolyaUrn",
    "Predicate",
    "Rational",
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
    "copy",
    "dirac",
    "discard",
    "draw_add",
    "draw_delete",
    "exact",
    "flrn",
    "gem",
    "geometric",
    "head_tail",
    "hypergeometric",
    "identity",
    "iid",
    "latex",
    "limits",
    "moran",
    "multinomial",
    "negative_binomial",
    "pitman_yor",
    "poisson",
    "polya",
    "shift",
    "stick_break",
    "stick_unbreak",
    "swap",
    "symbols",
    "tensor",
    "uniform",
    "wright_fisher",
]
