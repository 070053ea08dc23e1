"""Stick-breaking priors: the law of sb(V_0, V_1, ...) for independent V_n ~ Beta(a_n, b_n).

From Jacobs, *Stick Breaking, in Coalgebra & Probability*, "Mean via finality".
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from itertools import zip_longest
from typing import Any, TypeAlias

from coalg.defining import (
    Integrable,
    Plain,
    PredicateLike,
    as_stream,
    function,
    labelled,
    later_sums,
    likelihood_of,
    numeric,
    on_sticks,
    polynomials_in_weights,
    positive_entries,
    row_of,
    size,
    whole,
)
from coalg.exact.symbolic import Number, exact
from coalg.kets.dist import Dist
from coalg.kets.distribution import Distribution
from coalg.kets.sets import up_to
from coalg.kets.values import Model
from coalg.models.priors.beta import Beta
from coalg.models.priors.dirichlet import Counts
from coalg.models.priors.independent import Independent
from coalg.models.sticks.breaking import stick_break
from coalg.prover.lists import length, product_of, tabulate, total
from coalg.streams.coalgebra import Coalgebra
from coalg.streams.infinite import InfiniteDist
from coalg.streams.stream import Stream

Values: TypeAlias = Stream[Any] | Callable[[int], Plain] | Plain
_Parameters = tuple[Stream[Number], Stream[Number]]


def _mean_step(parameters: _Parameters) -> tuple[Number, _Parameters]:
    """c(a, b) = (a_0 / (a_0 + b_0), a', b')."""
    a, b = parameters
    return a.head / (a.head + b.head), (a.tail, b.tail)


def _counts(counts: Counts) -> Any:
    """The count of each of 0, 1, 2, ..., from a list or a multiset."""
    given = labelled(counts, lambda k: size(k, "a count"), "the counts")
    if not isinstance(given, Mapping):
        return given
    found = {whole(i, "an outcome"): k for i, k in given.items()}
    return tabulate(max(found, default=-1) + 1, lambda i: found.get(i, 0))


class StickPrior(Model, Integrable[InfiniteDist]):
    """The prior with positive parameters a and b: each a stream, a function of n, or one number.

    >>> StickPrior(2, 3).mean().take(3)
    (2/5, 6/25, 18/125)
    """

    fields = ("a", "b")
    a: Stream[Number]
    b: Stream[Number]
    coalgebra: Coalgebra[_Parameters, Number] = Coalgebra(_mean_step)
    _given: dict[str, Stream[Any]]
    _history: tuple[StickPrior, list[int]] | None = None

    def __init__(self, a: Values, b: Values) -> None:
        self.fix(_given={"a": as_stream(a, "a stick prior's a"), "b": as_stream(b, "a stick prior's b")})
        self.fix(**{name: positive_entries(x, f"a stick prior's {name}") for name, x in self._given.items()})
        self.a.zip(self.b)[0]  # a bad constant is refused at once

    def arguments(self) -> dict[str, Any]:
        return dict(self._given)

    def betas(self, n: Plain) -> Independent:
        """The law of the first n breaks. Polynomial functions and channels can be pushed along it.

        >>> StickPrior(1, lambda n: n + 1).betas(2)
        Independent((Beta(1, 1), Beta(1, 2)))
        """
        return Independent(tabulate(whole(n, "the number of breaks"), lambda i: Beta(self.a[i], self.b[i])))

    def mean(self) -> InfiniteDist:
        """The stick with the breaks a_n / (a_n + b_n): by finality, the map from `coalgebra` to `shift`.

        Its mass is 1 only if the sum of those breaks diverges.

        >>> StickPrior(1, 1).mean().take(2)
        (1/2, 1/4)
        """
        return stick_break(self.a / (self.a + self.b))  # type: ignore[no-any-return]

    def _integral(self, terms: list[tuple[Number, dict[int, int]]]) -> Number:
        return exact(total([c * self.moment(powers) for c, powers in terms]))

    def expect(self, f: Callable[[InfiniteDist], Any] | None = None) -> Any:
        """The mean; or the exact expectation of a polynomial in some of the weights.

        >>> StickPrior(1, 2).expect(lambda w: w[0] * w[1])
        1/18
        """
        if f is None:
            return self.mean()
        observe = function(f, "what is integrated")
        return self._integral(
            polynomials_in_weights(lambda w: [(0, numeric(observe(w), "the function's value"))])[0][1]
        )

    def accepting(self, channel: Callable[[InfiniteDist], Any]) -> Callable[[InfiniteDist], Any]:
        return on_sticks(channel)

    def bind(self, channel: Callable[[InfiniteDist], Distribution[Any]]) -> Any:
        """The push of `iid(n)`, `multinomial(n)` or a channel that is polynomial in the weights.

        >>> from coalg import bernoulli, iid
        >>> (iid(2) >> StickPrior(1, 2))[0, 0], StickPrior(1, 2).bind(lambda w: bernoulli(w[0] + w[1]))
        (1/6, 4/9|0> + 5/9|1>)
        """
        row = self.accepting(function(channel, "what is pushed"))

        def chances(w: InfiniteDist) -> list[tuple[Any, Any]]:
            return list(law.items()) if isinstance(law := row_of(row, w), Dist) else []

        found = polynomials_in_weights(chances)
        return (
            Dist.from_terms([(y, self._integral(terms)) for y, terms in found])
            if found
            else super().bind(row)
        )

    def given(self, p: PredicateLike[InfiniteDist]) -> Any:
        """The posterior after a likelihood. If that is a product of powers of weights, it is `update`'s.

        >>> StickPrior(1, 1).given(lambda w: w[1] ** 2).betas(2)
        Independent((Beta(1, 3), Beta(3, 1)))
        """
        weight = likelihood_of(p)
        terms = [powers for c, powers in polynomials_in_weights(lambda w: [(0, weight(w))])[0][1] if c != 0]
        return self.update(terms[0]) if len(terms) == 1 else super().given(p)

    def moment(self, powers: Counts) -> Number:
        """E[prod omega(i)^k_i] = prod E[V_i^k_i (1 - V_i)^(k_(i+1) + ...)], for a list or multiset of powers.

        >>> StickPrior(1, 1).moment([1, 1])
        1/12
        """
        later = later_sums(k := _counts(powers))
        return exact(
            product_of(up_to(length(k) - 1), lambda i: Beta(self.a[i], self.b[i]).moment(k[i], later[i]))
        )

    def update(self, counts: Counts) -> StickPrior:
        """The posterior after seeing each outcome this often: a_i gains k_i, and b_i the counts after it.

        >>> StickPrior(1, 1).update([0, 2]).betas(2)
        Independent((Beta(1, 3), Beta(3, 1)))
        """
        # Counts pile up on the first prior, so that many updates do not nest their streams.
        first, before = self._history or (self, [])
        seen = [i + j for i, j in zip_longest(before, _counts(counts), fillvalue=0)]
        posterior = StickPrior(
            first.a + Stream.periodic([0], seen), first.b + Stream.periodic([0], later_sums(seen))
        )
        posterior.fix(_history=(first, seen))
        return posterior
