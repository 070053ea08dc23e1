"""Posteriors that are an `update`, with no integral."""

from typing import Any

from coalg.defining.naming import sized_as
from coalg.exact.switch import shortcut
from coalg.kets.derived import Posteriors
from coalg.kets.multiset import Multiset
from coalg.kets.outcomes import find
from coalg.models.priors.beta import Beta
from coalg.models.priors.dirichlet import Dirichlet


@shortcut(Posteriors.__call__)
def by_counting(dagger: Posteriors, y: Any) -> Beta | Dirichlet | None:
    match sized_as(dagger.channel), dagger.prior:
        case ("binomial", int() as n), Beta() as beta if type(y) is int and 0 <= y <= n:
            return beta.update(y, n - y)
        case ("multinomial", int() as n), Dirichlet() as prior if isinstance(y, Multiset) and y.size == n:
            return prior.update(y) if all(find(prior.parameters, x, 0) != 0 for x in y) else None
    return None
