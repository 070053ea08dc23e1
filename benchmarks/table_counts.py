"""Times the law of the number of tables to 9 certified digits, beside a NumPy recurrence with no error bound.

The recurrence drops its negligible tails too. coalg's loop is compiled and cached before the clock starts.
"""

import math
import statistics
from fractions import Fraction

import numpy as np
from timing import cpu_time, header, row, shown

from coalg import CRP

CASES = [
    ("1/2", 1, 10**4),
    ("1/2", 1, 10**5),
    ("1/10", 20, 10**5),
    ("0", 1, 10**5),
    ("0", 1, 10**6),
    ("1/4", 1, 10**6),
]


def by_numpy(alpha: float, theta: float, n: int) -> dict[int, float]:
    law, low, high = np.zeros(n + 2), 1, 2
    law[1], opens = 1, theta + alpha * np.arange(n + 2)
    for m in range(1, n):
        moved = law[low:high] * opens[low:high]
        moved /= m + theta
        law[low:high] -= moved
        law[low + 1 : high + 1] += moved
        low += 1 if law[low] < 1e-30 else 0
        high += 1 if law[high] > 1e-30 else 0
    return dict(zip(range(low, high), law[low:high].tolist(), strict=True))


def compared(alpha: str, theta: int, n: int) -> tuple[float, float]:
    """Our seconds and NumPy's for the whole law. They must agree at its mode."""
    theirs, law = cpu_time(lambda: by_numpy(float(Fraction(alpha)), theta, n))
    mode = max(law, key=law.__getitem__)
    ours, found = cpu_time(lambda: CRP(alpha=alpha, theta=theta).tables(n).approximate().to_dict())
    assert math.isclose(float(found[mode]), law[mode], rel_tol=1e-8), (alpha, theta, n)
    return ours, theirs


def main() -> None:
    CRP(alpha="1/3", theta=1).tables(5000).approximate().to_dict()
    header("The number of tables", "alpha", "theta", "customers", "coalg", "NumPy", "ratio")
    ratios = []
    for alpha, theta, n in CASES:
        ours, theirs = compared(alpha, theta, n)
        ratios.append(theirs / ours)
        row(alpha, theta, f"{n:,}", shown(ours), shown(theirs), f"{ratios[-1]:.1f}")
    row("geometric mean", "", "", "", "", f"{statistics.geometric_mean(ratios):.1f}")
    print("\nThe target is 2, with every digit certified.")


if __name__ == "__main__":
    main()
