"""The verbs of a law on 0, 1, 2, ..."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from coalg.exact import ring
from coalg.exact.counting import choose
from coalg.exact.inputs import Size, whole, whole_or_none
from coalg.exact.plain_numbers import Plain
from coalg.exact.rational import ZERO
from coalg.exact.switch import definition
from coalg.exact.symbolic import Number, exact
from coalg.kets.averages import Observable, observer
from coalg.kets.derived import Integrable, impossible
from coalg.kets.dist import Dist
from coalg.kets.outcomes import distinct
from coalg.kets.predicate import PredicateLike, likelihood, truth


class OnNaturals(Integrable[int]):
    """A law that gives each natural k the chance `weight(k)` e^-decay.

    An expectation is exact where the sum has a closed form and is shown to converge. Otherwise it raises
    `UndecidedError`, and `approximate()` may answer.

    >>> from coalg import exact
    >>> class Halving(OnNaturals):
    ...     def weight(self, k):
    ...         return exact("1/2") ** (k + 1)
    >>> Halving().mean(), Halving().prob(lambda k: k % 2 == 0), Halving().given({0, 1})
    (1, 2/3, 2/3|0> + 1/3|1>)
    """

    __slots__ = ()

    @abstractmethod
    def weight(self, k: Size) -> Number:
        """The chance of k, without the factor e^-decay."""

    @property
    def decay(self) -> Number:
        """The d of a factor e^-d that every chance has."""
        return ZERO

    def _sum(self, f: Callable[[Any], Any], *, bounded: bool) -> Any:
        from coalg.streams.summing import over_naturals  # it brings in the prover's tactics

        return over_naturals(self.weight, f, bounded=bounded, decay=self.decay, skip=self._regular_from())

    def _regular_from(self) -> int:
        """A place before which the weights are known to follow no one formula."""
        return 0

    def _listed(self, p: Any, read: Callable[[Any], Number]) -> list[tuple[int, Number]] | None:
        """The weights times a predicate, if that lists where it is not 0."""
        if callable(p) or not isinstance(p, Iterable):
            return None
        values = p.items() if isinstance(p, Mapping) else [(x, 1) for x in distinct(p, "the event")]
        counts = [(whole_or_none(x), read(value)) for x, value in values]
        return [(k, self.weight(k) * value) for k, value in counts if k is not None and k >= 0]

    @definition
    def expect(self, f: Observable[int] | None = None) -> Any:
        """The sum over k of its chance times f(k), or times k itself.

        >>> from coalg import exact, geometric, poisson
        >>> geometric("1/2").expect(lambda k: k * k), poisson(2).expect(lambda k: 1 / exact(k + 1))
        (3, 1/2 - exp(-2)/2)
        """
        if isinstance(f, Mapping | set | frozenset):
            return self._scaled(self._listed(f, exact))
        return self._sum(observer(f), bounded=False)

    def validity(self, chance: Callable[[int], Any]) -> Any:
        return self._sum(chance, bounded=True)

    def _scaled(self, terms: Any) -> Any:
        from coalg.streams.hypergeometric import Value, assembled

        return assembled([Value(ring.add_all([w for _, w in terms]))], self.decay)

    def prob(self, p: PredicateLike[int] | Iterable[int]) -> Any:
        """The probability of an event, or the validity of a soft predicate.

        >>> from coalg import geometric, poisson
        >>> poisson(2).prob({0, 1}), geometric("1/2").prob(lambda k: k % 3 == 0 and k > 10)
        (3*exp(-2), 1/7168)
        """
        terms = self._listed(p, truth)
        return super().prob(p) if terms is None else self._scaled(terms)  # type: ignore[arg-type]

    def given(self, p: PredicateLike[int]) -> Any:
        """Condition on an event, a soft predicate or a likelihood. A set, range or mapping gives a `Dist`.

        >>> from coalg import geometric
        >>> geometric("1/2").given({0, 1, 2}), geometric("1/2").given(lambda k: k >= 5).mean()
        (4/7|0> + 2/7|1> + 1/7|2>, 6)
        """
        if (terms := self._listed(p, likelihood)) is None:
            return super().given(p)
        if (evidence := ring.add_all([w for _, w in terms])) == 0:
            raise impossible()
        return Dist.from_terms([(k, w / evidence) for k, w in terms])

    def moment(self, k: Plain, f: Observable[int] | None = None, *, central: bool = False) -> Any:
        """E[X^k], or E[(X - E X)^k] if `central`, for a whole k from 0 up. X is the outcome, or f of it.

        >>> from coalg import geometric
        >>> geometric("1/2").moment(3), geometric("1/2").moment(3, central=True)
        (13, 6)
        """
        order, value = whole(k, "the order of a moment"), observer(f)
        if not central:
            return self.expect(lambda x: value(x) ** order)
        mean = self.expect(f)
        return sum(choose(order, j) * self.moment(j, f) * (-mean) ** (order - j) for j in range(order + 1))
