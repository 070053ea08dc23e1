"""Polynomials in the weights of a random infinite stick, and independent draws from one."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NoReturn

from coalg.defining.integration import throughout
from coalg.defining.naming import sized_as
from coalg.exact import ring
from coalg.exact.errors import InvalidTypeError, InvalidValueError, brief
from coalg.exact.inputs import whole, whole_or_none
from coalg.exact.polynomial import POSITIVE, coefficients, variables_of
from coalg.exact.real import Real
from coalg.exact.symbolic import Number, exact, share, split
from coalg.exact.sympy_bridge import is_sympy
from coalg.kets.distribution import Distribution
from coalg.kets.multiset import Multiset
from coalg.kets.outcomes import holds_unknowns
from coalg.prover.core.ranges import interval
from coalg.prover.kit import new_run
from coalg.streams.infinite import InfiniteDist

Monomials = list[tuple[Number, dict[int, int]]]
"""Coefficients, each with the power of each weight."""


def polynomials_in_weights(
    values: Callable[[InfiniteDist], list[tuple[Any, Any]]],
) -> list[tuple[Any, Monomials]]:
    """Labelled values that a function gives on any stick, each as a polynomial in finitely many weights.

    >>> polynomials_in_weights(lambda w: [("both", 2 * w[0] * w[3])])
    [('both', [(2, {0: 1, 3: 1})])]
    """
    run, read = new_run(float("inf"), almost_surely=True), dict[int, Number]()

    def weight(place: int) -> Number:
        if (i := whole(place, "the place of a weight")) not in read:
            read[i] = interval(run, i, f"w{i}", 0, 1)
            run.suppose(1 - ring.add_all(list(read.values())), POSITIVE)
        return read[i]

    def on_unknowns() -> list[tuple[Any, Any]]:
        read.clear()
        found = values(InfiniteDist(weight, check=False))
        if holds_unknowns(tuple([label for label, _ in found])):
            run.give_up("this cannot be integrated exactly: the outcomes must not depend on its argument")
        return found

    def monomials(value: Any) -> Monomials:
        own = [run.case.made[i] for i in read]
        if not isinstance(value, Real) and not is_sympy(value):
            top, bottom = split(exact(value))
            if {v for v in variables_of(top, bottom) if v.judge is run} <= set(own) - variables_of(bottom):
                terms = coefficients(top, own).items()
                return [
                    (share(c, bottom), {i: k for i, k in zip(read, ks, strict=True) if k}) for ks, c in terms
                ]
        raise InvalidValueError(
            "only a polynomial in the weights can be integrated exactly; for one in the breaks, use betas(n)"
        )

    return [(label, monomials(value)) for label, value in throughout(run, on_unknowns)]


class DrawsFrom(Distribution[Any]):
    """n independent draws from an infinite stick: a tuple if they are `in_order`, or else a multiset."""

    def __init__(self, stick: InfiniteDist, n: int, *, in_order: bool) -> None:
        self.stick, self.n, self.in_order = stick, n, in_order

    def __getitem__(self, x: Any) -> Number:
        if not isinstance(x, tuple if self.in_order else Multiset):
            raise InvalidTypeError(
                f"a draw here is a {'tuple' if self.in_order else 'Multiset'}, not {brief(x)}"
            )
        drawn: Multiset[Any] = Multiset.of(x) if self.in_order else x  # type: ignore[assignment]
        if drawn.size != self.n or any(whole_or_none(i) is None for i in drawn):
            return exact(0)
        ways = 1 if self.in_order else drawn.coefficient()
        return ways * ring.multiply_all([self.stick[i] ** k for i, k in drawn.items()])

    def expect(self, f: Callable[[Any], Any] | None = None) -> NoReturn:
        self.unanswered("sum over all draws; look them up with [ ], or give prob a finite set")


def on_sticks(channel: Callable[[Any], Any]) -> Callable[[InfiniteDist], Any]:
    """A channel as it acts on an infinite stick. Of the library's own, `iid` and `multinomial` do.

    >>> from coalg import geometric, iid
    >>> on_sticks(iid(2))(geometric("1/2"))[0, 1]
    1/8
    """
    name, n = sized_as(channel) or ("", 0)
    return (
        _Drawing(whole(n, "the number of draws"), name == "iid")
        if name in ("iid", "multinomial")
        else channel
    )


class _Drawing:
    def __init__(self, n: int, in_order: bool) -> None:
        self.n, self.in_order = n, in_order

    def __call__(self, stick: InfiniteDist) -> DrawsFrom:
        return DrawsFrom(stick, self.n, in_order=self.in_order)
