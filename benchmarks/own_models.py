"""Times models written as a user writes them, beside the library's own, with the answers compared first."""

from collections.abc import Callable
from typing import Any

from timing import cpu_time, header, row, shown

from coalg import *

ALPHA, THETA, R = exact("1/2"), exact(1), exact("2/7")


def weights(n: int, k: int) -> Any:
    return rising(THETA + ALPHA, k - 1, step=ALPHA) / rising(THETA + 1, n - 1)


def own_binomial(n: int) -> Dist[int]:
    return Dist.from_formula(lambda k: choose(n, k) * R**k * (1 - R) ** (n - k), up_to(n))


def own_multinomial(n: int, omega: Dist[int]) -> Dist[Multiset[int]]:
    return product_law(multisets_of(omega, n), lambda x, k: omega[x] ** k / factorial(k), factorial)


def table_time(make: Callable[[], Dist[Any]]) -> float:
    return cpu_time(lambda: len(make()))[0]


def main() -> None:
    crp, own = CRP(alpha=ALPHA, theta=THETA), Gibbs(alpha=ALPHA, weights=weights)
    omega = Dist.from_weights({i: i for i in range(1, 6)})
    jobs = {
        "Gibbs prior, partitions(30)": (lambda: crp.partitions(30), lambda: own.partitions(30)),
        "Gibbs prior, set_partitions(9)": (lambda: crp.set_partitions(9), lambda: own.set_partitions(9)),
        "Gibbs prior, tables(1000)": (lambda: crp.tables(1000), lambda: own.tables(1000)),
        "binomial(2000)": (lambda: binomial(2000)(R), lambda: own_binomial(2000)),
        "multinomial(30), 5 colours": (lambda: multinomial(30)(omega), lambda: own_multinomial(30, omega)),
    }
    header("A model of your own", "table", "built in, ms", "by formula, ms", "times as long")
    for name, (built_in, by_formula) in jobs.items():
        assert built_in() == by_formula()
        ours, theirs = table_time(built_in), table_time(by_formula)
        row(name, shown(ours), shown(theirs), f"{theirs / ours:.2f}")
    print("\nThe target for the Gibbs prior is at most twice as long.")


if __name__ == "__main__":
    main()
