"""State a law once, and get a proof, a counterexample, or an honest "tested".

>>> @law(r=probabilities())
... def complement(r):
...     return Equal(1 - (1 - r), r)
>>> complement.check().status
'proved'
"""

from coalg.laws.claims import AtMost, Claim, Equal, LessThan, assume
from coalg.laws.domains import (
    Domain,
    between,
    channels,
    dists,
    lists,
    multisets,
    one_of,
    ordered_restaurants,
    permutations,
    positives,
    predicates,
    probabilities,
    rationals,
    restaurants,
    sizes,
    streams,
    tuples,
)
from coalg.laws.reports import report
from coalg.laws.statement import Law, cite, erratum, law
from coalg.laws.verdict import Verdict

__all__ = [
    "AtMost",
    "Claim",
    "Domain",
    "Equal",
    "Law",
    "LessThan",
    "Verdict",
    "assume",
    "between",
    "channels",
    "cite",
    "dists",
    "erratum",
    "law",
    "lists",
    "multisets",
    "one_of",
    "ordered_restaurants",
    "permutations",
    "positives",
    "predicates",
    "probabilities",
    "rationals",
    "report",
    "restaurants",
    "sizes",
    "streams",
    "tuples",
]
