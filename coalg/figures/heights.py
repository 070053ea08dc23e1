"""The part of a law that a picture can show: some outcomes, and the height above each.

Heights always come from the law itself. Where only draws can say which outcomes matter, they have a fixed
seed.
"""

import math
from collections import Counter, deque
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from coalg import Distribution, InfiniteDist, Multiset, Poisson
from coalg.decimals import Approximation
from coalg.exact.errors import InvalidTypeError, InvalidValueError, UndecidedError, brief
from coalg.figures.series import MOST_BARS, MOST_NUMBERS, THIN, is_numeric
from coalg.figures.style import check_legible
from coalg.kets.derived import Derived
from coalg.kets.dist import Dist, as_dist, formula_of
from coalg.kets.order import ordered
from coalg.models.partitions.updown import Skewer
from coalg.sampling.draws import float_remainders, has_sampler, sample
from coalg.sampling.inputs import real
from coalg.sampling.tables import float_table

_DRAWS = 20_000
_POINTS, _BINS = 400, 64
_LEAST_MASS = 0.99
_LONGEST_TABLE, _DIGITS = 1000, 5


class Heights(NamedTuple):
    """What `plot_dist` draws."""

    exact: dict[Hashable, float]
    seen: Counter[Hashable]
    """How many of the samples are at each outcome, or in its bin."""
    bin: float | None = None
    """For a density, the distance between its points."""


def _stick(law: InfiniteDist) -> dict[Hashable, float]:
    """As far as the weights can be seen: until next to nothing is left, or a long stretch of them is thin."""
    weights: list[float] = []
    recent, before, tallest = deque[float](maxlen=MOST_BARS), 1.0, 0.0
    for left in float_remainders(law):
        check_legible("bars", len(weights) + 1, MOST_NUMBERS)
        weights.append(before - left)
        recent.append(before - left)
        before, tallest = left, max(tallest, weights[-1])
        if left <= THIN * tallest or (len(recent) == MOST_BARS and max(recent) < THIN * tallest):
            break
    return dict(enumerate(weights))


def _poisson(law: Poisson) -> dict[Hashable, float]:
    rate = real(law.rate, "the Poisson mean")
    reach = 5 * math.sqrt(rate) + 5
    check_legible("bars", int(2 * reach), MOST_NUMBERS)
    counts = range(max(0, int(rate - reach)), int(rate + reach) + 1)
    return {k: math.exp(k * math.log(rate) - rate - math.lgamma(k + 1)) for k in counts} if rate else {0: 1.0}


def _many_draws(law: Distribution[Any]) -> Any:
    if not isinstance(first := sample(law, rng=0), Hashable) or isinstance(first, InfiniteDist):
        raise InvalidTypeError(f"the outcomes of {brief(law)} fit no axis; plot a marginal or a mean")
    return sample(law, _DRAWS, rng=0)


def _likely_outcomes(law: Distribution[Any]) -> list[Any]:
    """Those of many draws, or with no sampler those that `expect` visits; and whole numbers between them."""
    if has_sampler(law):
        visited = list(_many_draws(law))
    else:
        visited = []
        law.expect(lambda x: visited.append(x) or 0)  # type: ignore[func-returns-value]
    outcomes = ordered(Multiset.of(visited))
    if outcomes and all(type(x) is int for x in outcomes) and outcomes[-1] - outcomes[0] < 4 * len(outcomes):
        return list(range(outcomes[0], outcomes[-1] + 1))
    return outcomes


def _asked(law: Distribution[Any]) -> dict[Hashable, float]:
    outcomes = _likely_outcomes(law)
    check_legible("bars", len(outcomes), _DRAWS // 2 if is_numeric(outcomes) else MOST_BARS)
    chances = {x: float(law.prob({x})) for x in outcomes}
    if sum(chances.values()) < _LEAST_MASS:
        raise InvalidValueError(
            f"{brief(law)} is spread too thinly for bars; a continuous law needs a method pdf(x)"
        )
    return {x: p for x, p in chances.items() if p}


def _answering(law: Distribution[Any]) -> Distribution[Any]:
    """The law, or its decimals where those are the better way to its chances."""
    if isinstance(law, Dist):
        formula = formula_of(law)
        if formula and formula.has_decimals and formula.outcomes.at_least() > _LONGEST_TABLE:
            return law.approximate(_DIGITS)  # type: ignore[no-any-return]
    elif isinstance(law, Derived | Skewer):
        return law.approximate(_DIGITS)  # type: ignore[no-any-return]
    return law


def _decimals(law: Approximation[Any]) -> dict[Hashable, float]:
    """Its likely outcomes; or where a heavy tail makes those too many, the first of them."""
    try:
        return {x: float(p) for x, p in law.items()}
    except UndecidedError:
        if not law.route.has_tail or type(first := law.quantile(THIN)) is not int:
            raise
        return {x: p for x in range(first, first + MOST_BARS) if (p := float(law[x]))}


def _chances(law: Distribution[Any]) -> dict[Hashable, float]:
    match law:
        case Dist():
            return dict(zip(*float_table(law), strict=True))
        case Approximation():
            return _decimals(law)
        case InfiniteDist():
            return _stick(law)
        case Poisson():
            return _poisson(law)
    return _asked(law)


def _density(law: Any, samples: Iterable[Any] | None) -> Heights:
    """The density at the middles of equal bins, which cover many draws and all the samples."""
    drawn = np.asarray(_many_draws(law), float)
    given = [] if samples is None else [real(x, "a sample") for x in samples]
    edges = np.histogram_bin_edges(np.append(drawn, given), _POINTS if samples is None else _BINS)
    middles = ((edges[1:] + edges[:-1]) / 2).tolist()
    seen = Counter[Hashable](dict(zip(middles, np.histogram(given, edges)[0].tolist(), strict=True)))
    return Heights({x: float(law.pdf(x)) for x in middles}, +seen, float(edges[1] - edges[0]))


def heights_of(law: object, samples: Iterable[Any] | None) -> Heights:
    """A law's probabilities, or its density if it has a method `pdf`, with the counts of the samples."""
    if isinstance(law, Mapping) or not isinstance(law, Distribution):
        law = as_dist(law, "the distribution")
    if isinstance(law, Approximation) and hasattr(law.law, "pdf"):
        law = law.law
    if hasattr(law, "pdf"):
        return _density(law, samples)
    law = _answering(law)
    exact, seen = _chances(law), Counter(() if samples is None else dict(Multiset.of(samples)))
    if not isinstance(law, Dist):  # only a part of it was read, and a sample may lie outside that
        exact |= {x: float(law.prob({x})) for x in seen.keys() - exact.keys()}
    return Heights({x: exact[x] for x in ordered(exact)} if seen else exact, seen)
