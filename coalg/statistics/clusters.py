"""The posterior of a mixture model: which of the data belong together.

A set partition has the weight prior.eppf(its sizes) times the product of the evidence of its clusters.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from typing import Any, TypeAlias, TypeVar

import numpy as np

from coalg import Dist, Distribution, Gibbs, product_of, set_partitions_of
from coalg.exact.errors import InvalidValueError, UndecidedError, ZeroDivisorError, brief
from coalg.exact.inputs import function, sequence, whole
from coalg.exact.limits import check_events, check_size
from coalg.exact.plain_numbers import Plain
from coalg.exact.rational import Rational
from coalg.exact.real import Real
from coalg.exact.switch import shortcuts_are_on
from coalg.exact.symbolic import Number
from coalg.kets.partitions import SetPartition
from coalg.sampling.inputs import Floats, Ints, instance
from coalg.statistics import subsets
from coalg.statistics.decimal_law import DecimalLaw
from coalg.statistics.evidence import ULP, Evidence, log_of
from coalg.statistics.remainders import Remainders

X = TypeVar("X")
Blocks: TypeAlias = tuple[tuple[int, ...], ...]

_MOST_DIGITS = 12
_SUM, _GREATEST = subsets.logarithms(), subsets.logarithms(greatest=True)


def _blocks(masks: Iterable[int]) -> Blocks:
    return SetPartition(sorted(tuple(i for i in range(m.bit_length()) if m >> i & 1) for m in masks))


class ClusterPosterior(Distribution[Blocks]):
    """The law of the set partition of the positions 0..n-1 of the data, which `cluster_posterior` gives.

    Answers are exact if the evidence was. Otherwise each is a `Real`, which shows only digits that are right.
    `coalg.sampling.sample` gives independent draws.

    >>> from coalg import CRP
    >>> def evidence(cluster):
    ...     return 1 if len(set(cluster)) == 1 else "1/4"
    >>> posterior = cluster_posterior(CRP(theta=1), "aab", evidence)
    >>> posterior[(0, 1), (2,)], posterior.prob(lambda blocks: (2,) in blocks)
    (1/3, 2/3)
    """

    def __init__(self, prior: Gibbs, evidence: Evidence, digits: int | None) -> None:
        self.prior, self._evidence, self._digits = prior, evidence, digits
        self.points = n = len(evidence.kinds).bit_length() - 1
        self._fronts = [prior.V(n, k) for k in range(1, n + 1)]
        self._scales = [Rational(0), *map(prior.table_weight, range(1, n + 1))]
        self._pairs: dict[tuple[int, ...], Any] = {}

    def __repr__(self) -> str:
        kind = "decimal" if self._digits else "exact"
        return f"<the {kind} posterior of the clusters of {self.points} points>"

    # The weights of blocks and of partitions

    def _exact_weight(self, block: int) -> Any:
        return self._evidence.values[self._evidence.kinds[block]] * self._scales[block.bit_count()]

    @cached_property
    def _logs(self) -> tuple[Floats, Floats, float]:
        """The logarithms of the blocks' weights and of V(n, k), and the error of a sum of products."""
        n, (values, errors) = self.points, self._evidence.logs
        scales, fronts = (np.array([log_of(x) for x in xs]) for xs in (self._scales, self._fronts))
        sizes = np.bitwise_count(np.arange(len(values)))
        weights, errors = values + scales[sizes, 0], errors + scales[sizes, 1]
        possible = weights > -np.inf
        # No partial sum is larger than this, and in each of n layers it is rounded at most n + 4 times.
        largest = n * (np.max(abs(weights[possible]) / sizes[possible], initial=0) + math.log(n))
        rounding = n * ULP * ((n + 4) * largest + 1100 + 2**n / 1024)
        return weights, fronts[:, 0], rounding + n * np.max(errors[possible] / sizes[possible], initial=0)

    def _decimal(self, log: float) -> Any:
        from flint import arb

        if (error := self._logs[2]) > 0.01:
            raise UndecidedError(
                "the log evidence is too large, or too rough, to leave one digit; "
                "for an impossible cluster return -inf"
            )
        return Real.computed(lambda: arb(log, error).exp(), digits=self._digits or 1) if log > -np.inf else 0

    @cached_property
    def _remainders(self) -> Remainders | None:
        values, scales = self._evidence.values, self._scales
        if self.points < subsets.COMPILED_FROM or not shortcuts_are_on():
            return None
        if not all(type(x) is Rational for x in (*values, *scales)):
            return None
        return Remainders(values, self._evidence.kinds, scales)  # type: ignore[arg-type]

    def _by_tables(self, sets: Ints) -> list[Any]:
        """For each number of clusters, the weight of the partitions into these sets."""
        sums: Iterable[Any]
        if self._digits:
            sums = map(self._decimal, subsets.by_blocks(self._logs[0][sets], _SUM))
        elif self._remainders:
            sums = self._remainders.by_blocks(sets)
        else:
            check_size("this posterior, term by term,", 10 * 3**self.points)
            weights = np.fromiter(map(self._exact_weight, sets.tolist()), object)
            sums = subsets.by_blocks(weights, subsets.EXACT)
        return [
            z * front if z != 0 and front != 0 else 0 for z, front in zip(sums, self._fronts, strict=False)
        ]

    @cached_property
    def _terms(self) -> list[Any]:
        terms = self._by_tables(np.arange(1 << self.points))
        self._require_possible(any(term != 0 for term in terms))
        return terms

    @staticmethod
    def _require_possible(possible: bool) -> None:
        if not possible:
            raise ZeroDivisorError("the data are impossible: every partition of the prior has the evidence 0")

    @cached_property
    def marginal_likelihood(self) -> Number | Real:
        """The probability of the data: the prior's mean of the product of the clusters' evidence.

        >>> from coalg import CRP
        >>> cluster_posterior(CRP(theta=1), [1, 2], sum).marginal_likelihood
        5/2
        """
        return sum(self._terms[1:], self._terms[0])  # type: ignore[no-any-return]

    # Questions

    def __getitem__(self, partition: Blocks) -> Any:
        if (blocks := set_partitions_of(self.points).read(partition)) is None:
            return Rational(0)
        masks = [sum(1 << i for i in block) for block in blocks]
        if self._digits:
            weight = self._decimal(self._logs[0][masks].sum())
        else:
            weight = product_of(masks, self._exact_weight)
        return weight * self._fronts[len(masks) - 1] / self.marginal_likelihood

    __iter__ = None  # or Python would iterate by looking up 0, 1, 2, ...

    def tables(self) -> Any:
        """The law of the number of clusters: a `Dist`, or for decimals an `Approximation`.

        >>> from coalg import CRP
        >>> cluster_posterior(CRP(theta=1), [1, 2], sum).tables()
        3/5|1> + 2/5|2>
        """
        weights = {k: term for k, term in enumerate(self._terms, 1) if term != 0}
        if not self._digits:
            return Dist.from_weights(weights)
        digits = min(self._digits, math.floor(-math.log10(5 * self._logs[2])))
        chances = {k: w / self.marginal_likelihood for k, w in weights.items()}
        return DecimalLaw("the number of clusters", chances).approximate(digits)

    def together(self, i: Plain, j: Plain) -> Any:
        """The probability that the points at the positions i and j are in one cluster.

        >>> from coalg import CRP
        >>> cluster_posterior(CRP(theta=1), [1, 2], sum).together(0, 1)
        3/5
        """
        pair = tuple(sorted(whole(x, "a point's position") for x in (i, j)))
        if pair[1] >= self.points:
            raise InvalidValueError(f"the points are at the positions 0 to {self.points - 1}, not {pair[1]}")
        if pair not in self._pairs:
            total = self.marginal_likelihood
            part = total if pair[0] == pair[1] else sum(self._by_tables(subsets.joined(self.points, *pair)))
            self._pairs[pair] = part / total
        return self._pairs[pair]

    def _completions(self, arithmetic: subsets.Arithmetic, *, of_any: bool = False) -> list[Floats]:
        weights, fronts, _ = self._logs
        layers = subsets.completions(weights, fronts, arithmetic, of_any=of_any)
        self._require_possible(subsets.next_blocks(weights, layers[0], len(weights) - 1)[1].max() > -np.inf)
        return layers

    @cached_property
    def _matrix(self) -> Floats:
        # A block's weight times that of finishing with all the other points is its chance of being a cluster.
        logs = self._logs[0] + self._completions(_SUM, of_any=True)[0][::-1]
        sums = subsets.pair_sums(np.exp(logs - logs.max()))
        return np.where(np.eye(self.points), 1, np.minimum(sums / sums[0, 0], 1))

    def co_clustering(self) -> Floats:
        """The matrix of `together(i, j)` for all the pairs at once, in floats.

        >>> from coalg import CRP
        >>> cluster_posterior(CRP(theta=1), [1, 2], sum).co_clustering().round(9).tolist()
        [[1.0, 0.6], [0.6, 1.0]]
        """
        return self._matrix.copy()

    @cached_property
    def _mode(self) -> Blocks:
        (weights, fronts, error), layers = self._logs, self._completions(_GREATEST)
        doubt = 4 * (
            error + max(log_of(v)[1] for v in self._fronts) + ULP * abs(fronts[fronts > -np.inf]).max()
        )

        @cache
        def best(j: int, left: int) -> tuple[Any, tuple[int, ...]]:
            """Floats narrow the choice of the next block, and exact numbers settle it."""
            if not left:
                return self._fronts[j - 1], ()
            blocks, logs = subsets.next_blocks(weights, layers[j], left)
            if self._digits:
                block = int(blocks[logs.argmax()])
                return None, (block, *best(j + 1, left ^ block)[1])
            close = ((b, *best(j + 1, left ^ b)) for b in blocks[logs >= logs.max() - doubt].tolist())
            return max((self._exact_weight(b) * w, (b, *others)) for b, w, others in close)

        return _blocks(best(0, len(weights) - 1)[1])

    def mode(self) -> Blocks:
        """A most probable partition. For decimals, one that no other beats by more than their error.

        >>> from coalg import CRP
        >>> cluster_posterior(CRP(theta=1), [2, 1, 3], sum).mode()
        ((0, 1, 2),)
        """
        return self._mode

    @cached_property
    def _layers(self) -> list[Floats]:
        return self._completions(_SUM)

    def draws(self, count: int, random: np.random.Generator) -> list[Blocks]:
        """Independent partitions, one block after another. `coalg.sampling.sample` calls this.

        >>> from coalg import CRP
        >>> cluster_posterior(CRP(theta=1), [1], sum).draws(2, np.random.default_rng(1))
        [((0,),), ((0,),)]
        """
        check_events("this sample", 10 * count * self.points)
        left, columns = np.full(count, (1 << self.points) - 1), []
        for later in self._layers:
            taken, order = np.zeros(count, np.int64), np.argsort(left, kind="stable")
            sets, starts = np.unique(left[order], return_index=True)
            for points, rows in zip(sets.tolist(), np.split(order, starts[1:]), strict=False):
                if points:
                    blocks, logs = subsets.next_blocks(self._logs[0], later, points)
                    chances = np.exp(logs - logs.max())
                    taken[rows] = random.choice(blocks, len(rows), p=chances / chances.sum())
            left ^= taken
            columns.append(taken)
        partition = cache(lambda masks: _blocks(filter(None, masks)))
        return [partition(tuple(row)) for row in np.column_stack(columns).tolist()]

    def _partitions(self) -> Iterable[Blocks]:
        check_size("listing these partitions", (partitions := set_partitions_of(self.points)).at_least())
        return partitions

    def expect(self, f: Callable[[Blocks], Any] | None = None) -> Any:
        """The mean of a function of the partition. It lists all partitions, so it serves up to 11 points.

        >>> from coalg import CRP
        >>> cluster_posterior(CRP(theta=1), [1, 2], sum).expect(len)
        7/5
        """
        function(f, "what is averaged over partitions")  # type: ignore[type-var]
        return sum(self[x] * f(x) for x in self._partitions())  # type: ignore[misc]

    def map(self, f: Callable[[Blocks], X]) -> Dist[X]:
        """The exact law of a function of the partition. It lists them all, so it serves up to 11 points.

        >>> from coalg import CRP
        >>> cluster_posterior(CRP(theta=1), [1, 2], sum).map(lambda blocks: blocks[0])
        2/5|(0,)> + 3/5|(0, 1)>
        """
        if self._digits:
            raise UndecidedError("a decimal posterior has no exact map; use prob, expect or sample")
        return Dist.from_formula(self.__getitem__, self._partitions(), check=False).map(f)

    def approximate(self, digits: int = 9) -> ClusterPosterior:
        """The same posterior in decimals, which is faster. It works in floats, so it has at most 12 digits.

        >>> from coalg import CRP
        >>> cluster_posterior(CRP(theta=2), [1, 2], sum).approximate(4).together(0, 1)
        0.4286
        """
        if (asked := whole(digits, "digits", 1)) > _MOST_DIGITS:
            raise UndecidedError(f"decimal posteriors have at most {_MOST_DIGITS} digits, not {brief(asked)}")
        return ClusterPosterior(self.prior, self._evidence, asked)


def cluster_posterior(
    prior: Gibbs, data: Iterable[X], evidence: Callable[[tuple[X, ...]], Plain], *, log: bool = False
) -> ClusterPosterior:
    """The posterior of the partition of up to 20 data, under a `CRP` or any other Gibbs-type prior.

    `evidence(cluster)` is the marginal likelihood of a tuple of data that share one component, or with `log`
    its natural logarithm. It is called once for each of the 2^n - 1 clusters. The posterior is exact if
    every value is, and decimal if any is a float or a logarithm.

    >>> from coalg import CRP, Beta
    >>> def coin(tosses):
    ...     return Beta(1, 1).moment(tosses.count("H"), tosses.count("T"))
    >>> cluster_posterior(CRP(theta=1), "HHT", coin).tables()
    4/15|1> + 8/15|2> + 1/5|3>
    """
    instance(prior, "the prior", Gibbs)
    # A DataFrame would give the names of its columns.
    points = sequence(data.to_numpy() if hasattr(data, "columns") else data, "the data")  # type: ignore[attr-defined]
    if not points:
        raise InvalidValueError("a posterior needs at least one datum")
    check_size(f"the clusters of {len(points):,} points", 2 ** min(len(points), 64))
    prior.check(len(points))
    table = Evidence(points, function(evidence, "the evidence"), log=bool(log))
    return ClusterPosterior(prior, table, None if table.is_exact else 9)
