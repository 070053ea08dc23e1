"""Testing anyone's samples against a law."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from scipy.special import chdtrc

from coalg import Beta, Dist, Distribution, InfiniteDist, Poisson
from coalg.decimals import Approximation
from coalg.exact.errors import InvalidValueError, TooLargeError, UndecidedError, brief
from coalg.exact.inputs import function, sequence, whole, whole_or_none
from coalg.exact.limits import check_events, current_limits, limits
from coalg.kets.dist import DistLike, as_dist, formula_of, table_of
from coalg.kets.outcomes import unhashable
from coalg.sampling.draws import sample
from coalg.sampling.inputs import Ints, Seed, generator
from coalg.shortcuts.postponed import is_postponed
from coalg.statistics.cells import LEAST, Cells, by_cdf, by_draws, by_table
from coalg.statistics.clusters import ClusterPosterior
from coalg.statistics.decimal_law import DecimalLaw

_OUR_SHARE = 4
"""How many draws of our own stand beside each sample, where a law's chances are out of reach."""


@dataclass(frozen=True, repr=False)
class GoodnessOfFit:
    """Pearson's `chi_square` over so many `cells` and `samples`, and the `p_value` of one at least as large.

    >>> goodness_of_fit("HT" * 50, "1/2|H> + 1/2|T>").p_value
    1.0
    """

    p_value: float
    chi_square: float
    cells: int
    samples: int
    impossible: tuple[Any, ...] = ()
    """Values among the samples that the law never gives. With any, the p-value is 0."""
    looks_dependent: bool = False
    """Whether successive samples share a cell far more often than independent ones would."""
    simulated: bool = False
    """Whether the samples were compared with draws from the law, as its chances were out of reach."""

    def __repr__(self) -> str:
        if self.impossible:
            return f"p = 0: the law never gives {brief(self.impossible[0])}"
        sizes = f"{self.cells} cells, {self.samples:,} samples"
        text = f"p = {self.p_value:.3g} (chi-square {self.chi_square:.1f}, {sizes})"
        advice = "\nSuccessive samples are alike, so p is not valid. MCMC draws must be thinned: pass thin="
        return text + advice * self.looks_dependent


def _frozen(x: Any) -> Any:
    """Lists and arrays as tuples, at any depth."""
    if isinstance(x, np.ndarray | np.generic):
        x = x.tolist()
    return tuple(map(_frozen, x)) if type(x) in (list, tuple) else x


def _value(x: Any, statistic: Callable[[Any], Hashable] | None) -> Any:
    value = _frozen(x) if statistic is None else _frozen(statistic(_frozen(x)))
    value = frozenset(value.items()) if type(value) is dict else value  # as a network gives
    if error := unhashable([value]):
        raise error
    if value != value:
        raise InvalidValueError("a sample, or its statistic, is not a number (nan)")
    return value


def _cannot_give(law: Any, x: Any) -> bool:
    """Whether x is plainly outside the law. It raises if x does not have the form of an outcome."""
    match law:
        case Dist() if is_postponed(law):
            with suppress(TooLargeError):
                return x not in law
        case Dist():
            formula = formula_of(law)
            return formula.outcomes.read(x) is None if formula else x not in law
        case ClusterPosterior():
            return not law[x]
        case DecimalLaw():
            return x not in law.chances
        case InfiniteDist() | Poisson():
            k = whole_or_none(x)
            return k is None or k < 0 or (isinstance(law, InfiniteDist) and k < 1000 and k not in law)
        case Beta():
            return not (isinstance(x, Real) and 0 <= float(x) <= 1)
    return False


def _is_listed(law: Any) -> bool:
    now = current_limits()
    with suppress(TooLargeError), limits(outcomes=min(now.outcomes, 200_000), bytes=min(now.bytes, 2**24)):
        return isinstance(law, Dist) and bool(table_of(law))
    return False


def _has_cdf(law: Any) -> bool:
    formula = formula_of(law) if isinstance(law, Dist) else None
    return formula.has_decimals if formula else isinstance(law, InfiniteDist | Poisson | Beta | DecimalLaw)


def _cells(law: Any, statistic: Any, values: Counter[Any], rng: Seed) -> tuple[Cells, bool]:
    """The cells, and whether their weights are counts of draws."""
    n = values.total()
    if _is_listed(law):
        return by_table(law if statistic is None else law.map(lambda x: _value(x, statistic)), n), False
    if statistic is None and _has_cdf(law):
        with suppress(TooLargeError, UndecidedError):  # as for a very heavy tail
            return by_cdf(law.approximate(6), n), False
    # A child of the seed, so that samples made with the same seed are still independent of ours.
    random = generator(rng).spawn(1)[0]
    return by_draws(values, [_value(x, statistic) for x in sample(law, _OUR_SHARE * n, rng=random)]), True


def _looks_dependent(cells: Ints) -> bool:
    """Compare how often a cell repeats with how often it would in a random order, by five deviations."""
    n, counts = len(cells), np.bincount(cells).astype(float)
    pairs, triples = ((counts / n) ** 2).sum(), ((counts / n) ** 3).sum()
    excess = (cells[1:] == cells[:-1]).sum() - counts @ (counts - 1) / n
    return bool(excess > 1 + 5 * math.sqrt(max(n * (pairs + pairs**2 - 2 * triples), 0)))


def goodness_of_fit(
    samples: Iterable[Any],
    law: Distribution[Any] | DistLike,
    statistic: Callable[[Any], Hashable] | None = None,
    *,
    thin: int = 1,
    rng: Seed = 0,
) -> GoodnessOfFit:
    """Pearson's test of whether independent samples follow a law, with rare outcomes pooled.

    With a `statistic`, a function of an outcome, it tests the law of that. The samples may be counted, in a
    Counter or Multiset. **MCMC draws must be thinned** until they are nearly independent, or a right sampler
    will fail: `thin=t` keeps every t-th. Where the law's chances are out of reach, the samples are compared
    with draws from it, made with `rng`.

    >>> goodness_of_fit("HHHT" * 50, "1/2|H> + 1/2|T>")
    p = 1.54e-12 (chi-square 50.0, 2 cells, 200 samples)
    """
    if isinstance(law, Approximation):
        law = law.law
    elif not isinstance(law, Distribution):
        law = as_dist(law, "the law")
    if statistic is not None:
        function(statistic, "the statistic")
    step, is_counted = whole(thin, "thin", 1), isinstance(samples, Mapping)
    generator(rng)
    if isinstance(samples, Mapping):
        if step > 1:
            raise InvalidValueError("counted samples have lost their order, so they cannot be thinned")
        given = [(x, times) for x, count in samples.items() if (times := whole(count, "a sample's count"))]
    else:
        check_events("these samples", len(samples) if hasattr(samples, "__len__") else 0)  # type: ignore[arg-type]
        rows = samples.to_numpy() if hasattr(samples, "columns") else samples  # type: ignore[attr-defined]
        with limits(outcomes=current_limits().events):
            given = [(x, 1) for x in sequence(rows, "the samples")[::step]]
    if not (n := sum(times for _, times in given)):
        raise InvalidValueError("there are no samples")
    row, values = [_value(x, statistic) for x, _ in given], Counter[Any]()
    for value, (_, times) in zip(row, given, strict=True):
        values[value] += times
    outcomes = (
        values if statistic is None else {x: 1 for x in (_frozen(x) for x, _ in given) if not unhashable([x])}
    )
    if impossible := tuple(x for x in outcomes if _cannot_give(law, x)):
        return GoodnessOfFit(0.0, math.inf, 0, n, impossible)
    cells, simulated = _cells(law, statistic, values, rng)
    places = {x: cells.of(x) for x in values}
    if impossible := tuple(x for x, cell in places.items() if cell is None):
        return GoodnessOfFit(0.0, math.inf, 0, n, impossible)
    if len(cells.weights) == 1:
        if isinstance(law, Dist) and not simulated and statistic is None and len(law) == 1:
            return GoodnessOfFit(1.0, 0.0, 1, n)
        raise InvalidValueError(
            f"with {n:,} samples, no two cells are each expected {LEAST} times; "
            "take more samples, or a statistic that varies more"
        )
    seen = np.bincount([places[x] for x in values], [*values.values()], len(cells.weights))  # type: ignore[arg-type]
    table = np.array([seen, cells.weights] if simulated else [seen])
    chances = table.sum(axis=0) / table.sum() if simulated else cells.weights
    expected = np.outer(table.sum(axis=1), chances)
    chi_square = float(((table - expected) ** 2 / expected).sum())
    dependent = not is_counted and _looks_dependent(np.array([places[x] for x in row]))
    p_value = float(chdtrc(len(seen) - 1, chi_square))
    return GoodnessOfFit(p_value, chi_square, len(seen), n, (), dependent, simulated)
