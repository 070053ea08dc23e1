"""The two-parameter Chinese restaurant process (Forman et al., *WXML Final Report*, 2.1.2 and 2.2)."""

from __future__ import annotations

from coalg.defining import Plain, Size, definition, has_symbols, require_positive, size, whole_or_none
from coalg.exact.counting import rising
from coalg.exact.errors import InvalidValueError
from coalg.exact.rational import Rational
from coalg.exact.symbolic import Number, exact
from coalg.kets.sets import up_to
from coalg.models.partitions.gibbs import Gibbs
from coalg.models.priors.stick_prior import StickPrior
from coalg.prover.lists import total
from coalg.streams.stream import Stream


def require(model: object, x: Number, rule: str, *, strictly: bool = True) -> None:
    """Insist that x is positive, which is what a rule on a model's parameters says."""
    require_positive(x, lambda: f"{model!r} is not valid: it needs {rule}", strictly=strictly)


@definition
def rising_ratio(x: Number, m: Size, y: Number, n: Size) -> Number:
    """(x)_m / (y)_n."""
    return exact(rising(x, m) / rising(y, n))


class CRP(Gibbs):
    """The restaurant with 0 <= alpha < 1 and theta > -alpha; or with alpha < 0 and theta = -m alpha,
    which has at most m tables. Some libraries call theta "alpha", so both are keywords.

    With n customers at k tables, the next joins a table of m with probability (m - alpha)/(n + theta),
    and opens a new one with probability (theta + k alpha)/(n + theta). The first always opens one.

    >>> crp = CRP(alpha="1/2", theta=1)
    >>> crp.seat([3, 1]), crp.sequence_prob("aab"), crp.tables(3)
    (1/2|0> + 1/10|1> + 2/5|2>, 1/8, 1/8|1> + 3/8|2> + 1/2|3>)
    """

    fields = ("alpha", "theta")
    checks_tables = False
    theta: Number
    _limit: Size | None = None

    def __init__(self, *, alpha: Plain = 0, theta: Plain) -> None:
        a, t = exact(alpha, "alpha"), exact(theta, "theta")
        self.fix(alpha=a, theta=t, weights=self.V)
        require(self, 1 - a, "alpha < 1")
        # Symbols have no sign: with them, the tables are limited if theta is written as -m alpha.
        negative = (
            isinstance(t / a, Rational) and t / a <= -1 and whole_or_none(t / a) if has_symbols(a) else a < 0
        )
        if not negative:
            require(self, t + a, "theta > -alpha")
        elif not has_symbols(t / a):
            m = whole_or_none(-t / a)
            require(self, exact(m or 0), "theta = -m alpha for a whole m >= 1, since alpha < 0")
            self.fix(_limit=m, most_tables=m)

    def rule(self, m: Size, n: Size, k: Size) -> Number:
        """The seating rule, with n customers at k tables: the chance of one of m, or for 0 of a new one."""
        if n == 0:
            return exact(1)
        return exact((self.theta + k * self.alpha if m == 0 else m - self.alpha) / (n + self.theta))

    def V(self, n: Size, k: Size) -> Number:
        """(theta + alpha) (theta + 2 alpha) ... (theta + (k - 1) alpha) / (1 + theta)_(n - 1).

        >>> CRP(alpha="1/2", theta=1).V(3, 2)
        1/4
        """
        return exact(1) if n == 0 else self.opening_weight(1, 1, n - 1, k - 1)

    def opening_weight(self, n: Size, k: Size, more: Size, j: Size) -> Number:
        return exact(rising(self.theta + k * self.alpha, j, step=self.alpha) / rising(self.theta + n, more))

    def _elsewhere(self, n: int, j: int) -> Number:
        return rising_ratio(self.theta + self.alpha, n - j, self.theta + 1, n - 1)

    def _require_room(self, n: Size, k: Size) -> None:
        if (most := self._limit) is not None:
            require_positive(most - k, lambda: f"{self!r} has at most {most} tables", strictly=False)

    @definition
    def expected_tables(self, n: Plain) -> Number:
        """The mean of `tables(n)`: (theta + alpha)_n / (alpha (theta + 1)_(n-1)) - theta/alpha for n >= 1.

        At alpha = 0 it is the sum of theta/(theta + i) for i < n.

        >>> CRP(theta=1).expected_tables(3), CRP(alpha="1/2", theta=1).expected_tables(3)
        (11/6, 19/8)
        """
        customers, a, t = size(n, "the number of customers"), self.alpha, self.theta
        if customers == 0:
            return exact(0)
        if a == 0:
            return exact(total(up_to(customers - 1), lambda i: t / (t + i)))
        return exact((rising_ratio(t + a, customers, t + 1, customers - 1) - t) / a)

    def sticks(self) -> StickPrior:
        """The GEM law of the limiting proportions, by appearance: V_j ~ Beta(1 - alpha, theta + j alpha).

        >>> CRP(alpha="1/2", theta=1).sticks().betas(2)
        Independent((Beta(1/2, 3/2), Beta(1/2, 2)))
        """
        if self._limit is not None:
            raise InvalidValueError(
                f"with alpha < 0 the stick is finite; use Dirichlet([-alpha] * {self._limit})"
            )
        return StickPrior(1 - self.alpha, self.theta + self.alpha * (Stream.naturals() + 1))


def pitman_yor(*, alpha: Plain, theta: Plain) -> StickPrior:
    """The Pitman-Yor stick-breaking prior, for 0 <= alpha < 1 and theta > -alpha: the restaurant's `sticks`.

    >>> pitman_yor(alpha="1/2", theta=1).mean().take(3)
    (1/4, 3/20, 1/10)
    """
    return CRP(alpha=alpha, theta=theta).sticks()


def gem(*, alpha: Plain = 0, theta: Plain) -> StickPrior:
    """The GEM prior, which is `pitman_yor`. At alpha = 0 these are the weights of a Dirichlet process.

    >>> gem(theta=1).mean().take(3)
    (1/2, 1/4, 1/8)
    """
    return pitman_yor(alpha=alpha, theta=theta)
