"""Stick-breaking priors: the law of sb(V_0, V_1, ...) for independent V_n ~ Beta(a_n, b_n).

From Jacobs, *Stick Breaking, in Coalgebra & Probability*, "Mean via finality".
"""

from __future__ import annotations

from functools import partial
from itertools import zip_longest
from typing import Any

from coalg.exact import ring
from coalg.exact.inputs import positive, sequence, whole
from coalg.exact.limits import check_size
from coalg.exact.symbolic import Number
from coalg.kets.ket import is_labelled
from coalg.kets.multiset import as_multiset
from coalg.models.beta import Beta
from coalg.models.model import Model
from coalg.models.prior import Independent
from coalg.models.sticks import stick_break
from coalg.streams.coalgebra import Coalgebra
from coalg.streams.infinite import InfiniteDist
from coalg.streams.stream import Stream, as_stream

_Parameters = tuple[Stream[Number], Stream[Number]]


def _mean_step(parameters: _Parameters) -> tuple[Number, _Parameters]:
    """c(a, b) = (a_0 / (a_0 + b_0), a', b')."""
    a, b = parameters
    return a.head / (a.head + b.head), (a.tail, b.tail)


def _positives(values: Any, name: str) -> Stream[Number]:
    given = as_stream(values, name)
    valid = given.map(partial(positive, name=name))
    valid._source.shape = given._shape
    valid.head  # noqa: B018 - a bad constant is refused at once
    return valid


def _counts(counts: Any) -> list[int]:
    """The count of each of 0, 1, 2, ..., from a list or a multiset."""
    if not isinstance(counts, str) and not is_labelled(counts):
        return [whole(k, "a count") for k in sequence(counts, "the counts")]
    found = {whole(i, "an outcome"): k for i, k in as_multiset(counts).items()}
    check_size("these counts", max(found, default=0))
    return [found.get(i, 0) for i in range(max(found, default=-1) + 1)]


def _later(counts: list[int]) -> list[int]:
    """For each count, the sum of those after it."""
    left = sum(counts)
    return [left := left - k for k in counts]


class StickPrior(Model):
    """The prior with positive parameters a and b: each a stream, a function of n, or one number.

    >>> StickPrior(2, 3).mean().take(3)
    (2/5, 6/25, 18/125)
    """

    _fields = ("a", "b")
    a: Stream[Number]
    b: Stream[Number]
    coalgebra: Coalgebra[_Parameters, Number] = Coalgebra(_mean_step)

    def __init__(self, a: Any, b: Any) -> None:
        self._set(a=_positives(a, "a stick prior's a"), b=_positives(b, "a stick prior's b"))

    def betas(self, n: int) -> Independent:
        """The law of the first n breaks. Polynomial functions and channels can be pushed along it."""
        return Independent([Beta(a, b) for a, b in self.a.zip(self.b).take(n)])

    def mean(self) -> InfiniteDist:
        """The map from `coalgebra` to `shift` that finality gives.

        Its mass is 1 only if the sum of a_n / (a_n + b_n) diverges.
        """
        breaks: Stream[Number] = Stream.unfold(_mean_step, (self.a, self.b))
        breaks._source.shape = (self.a / (self.a + self.b))._shape
        return stick_break(breaks)

    def moment(self, powers: Any) -> Number:
        """E[prod omega(i)^powers(i)], for a list of powers or a multiset of outcomes."""
        counts = _counts(powers)
        terms = zip(self.betas(len(counts)).priors, counts, _later(counts), strict=True)
        return ring.product_of([beta.moment(k, later) for beta, k, later in terms])  # type: ignore[attr-defined]

    def update(self, counts: Any) -> StickPrior:
        """The posterior after seeing each outcome this often, given as for `moment`."""
        # Counts pile up on the first prior, so that many updates do not nest their streams.
        first, before = self.__dict__.get("_history", (self, []))
        seen = [i + j for i, j in zip_longest(before, _counts(counts), fillvalue=0)]
        posterior = StickPrior(
            first.a + Stream.periodic([0], seen), first.b + Stream.periodic([0], _later(seen))
        )
        posterior._set(_history=(first, seen))
        return posterior
