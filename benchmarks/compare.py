"""Times coalg beside its peers, once their answers agree. An argument picks rows or a table."""

import statistics
import sys
import warnings
from typing import Any

from gmpy2 import mpq
from timing import cpu_time, header, peak_bytes, row, shown
from workloads import MAIN, OTHERS, TINY, Route, Workload


def _normal(weights: dict[Any, Any]) -> dict[Any, Any]:
    exact = {x: mpq(int(w.numerator), int(w.denominator)) for x, w in weights.items() if w}
    total = sum(exact.values())
    return {x: w / total for x, w in exact.items()}


def measure(workload: Workload) -> float:
    """Print one row, and return how many times faster coalg is than the fastest peer."""
    ours, (weights, _) = cpu_time(lambda: workload.ours().weights())
    answer = _normal({workload.key(x): w for x, w in weights.items()})

    def checked(route: Route) -> float:
        seconds, result = cpu_time(route.run)
        if _normal(route.weights(result)) != answer:
            raise SystemExit(f"{workload.name}: the answers differ")
        return seconds

    peer, name = min((checked(route), name) for name, route in workload.peers.items())
    # The machine's speed drifts, so quick routes take more turns, alternately.
    for _ in range(3 if peer < 1 else 0):
        ours = min(ours, cpu_time(lambda: workload.ours().weights())[0])
        peer = min(peer, cpu_time(workload.peers[name].run)[0])
    floor, plain = (shown(checked(route)) if route else "" for route in (workload.floor, workload.fractions))
    reduced, _ = cpu_time(lambda: list(workload.ours().values()))
    peak, kept = peak_bytes(lambda: workload.ours().weights())
    memory = f"{peak / 2**20:.2f} ({peak / kept:.1f}x)"
    row(
        workload.name,
        shown(ours),
        f"{shown(peer)} ({name})",
        f"**{peer / ours:,.1f}x**",
        floor,
        shown(reduced),
        plain,
        memory,
    )
    return peer / ours


def main(keyword: str = "") -> None:
    warnings.simplefilter("ignore")
    for title, makers in (
        ("Main workloads", MAIN),
        ("Other sizes and parameters", OTHERS),
        ("Tiny queries", TINY),
    ):
        workloads = [workload for make in makers if keyword in title + (workload := make()).name]
        if not workloads:
            continue
        header(
            title,
            "workload",
            "coalg",
            "fastest peer",
            "ratio",
            "floor",
            "coalg, reduced",
            "fractions",
            "peak MiB",
        )
        ratios = list(map(measure, workloads))
        print(f"\nGeometric mean {statistics.geometric_mean(ratios):.1f}x; least {min(ratios):.1f}x.")


if __name__ == "__main__":
    main(*sys.argv[1:])
