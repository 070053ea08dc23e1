"""Times the statistics of restaurants. Each job runs once, after its compiled loops are loaded."""

import math
import time
from collections.abc import Callable
from typing import Any

from timing import header, row

from coalg import *
from coalg.sampling import sample, table_sizes
from coalg.statistics import *

ALLELES = [30, 17, 12, 9, 7, 6, 4, 4, 3, 2, 2, 1, 1, 1, 1]


def timed(job: Callable[[], Any]) -> tuple[str, Any]:
    start = time.process_time()
    result = job()
    return f"{time.process_time() - start:.2f}", result


def coin(cluster: tuple[int, ...]) -> Any:
    return Beta(1, 1).moment(sum(cluster), 10 * len(cluster) - sum(cluster))


def log_coin(cluster: tuple[int, ...]) -> float:
    heads, tosses = sum(cluster), 10 * len(cluster)
    return math.lgamma(heads + 1) + math.lgamma(tosses - heads + 1) - math.lgamma(tosses + 2)


def posterior_times(n: int, *, log: bool) -> list[str]:
    heads = [7 * i % 11 for i in range(n)]
    reading, posterior = timed(
        lambda: cluster_posterior(CRP(theta=1), heads, log_coin if log else coin, log=log)
    )
    jobs = [
        posterior.tables,
        lambda: posterior.together(0, 3),
        posterior.co_clustering,
        posterior.mode,
        lambda: sample(posterior, 1000, rng=1),
    ]
    return [reading, *(timed(job)[0] for job in jobs)]


def main() -> None:
    small = table_sizes(CRP(theta=42), 12_548, rng=1)
    large = table_sizes(CRP(alpha="1/2", theta=10), 10**6, rng=1)
    new_species(fit(small).model, small, 1000)
    jobs: dict[str, Callable[[], Any]] = {
        "`fit`, 12,548 individuals": lambda: fit(small),
        "`fit`, 10^6 individuals": lambda: fit(large),
        "`rarefy`, 10^6 to half": lambda: rarefy(large, 500_000),
        "`new_species`, 12,548 more": lambda: new_species(CRP(theta=42), small, 12_548),
        "`calibrate`, with `sd`": lambda: calibrate(100, mean=10, sd=5),
        "`neutrality`, 100 genes with 15 alleles": lambda: repr(neutrality(ALLELES)),
    }
    header("Statistics", "job", "seconds")
    for name, job in jobs.items():
        row(name, timed(job)[0])
    posterior_times(12, log=False)
    questions = "`tables`", "`together`", "`co_clustering`", "`mode`", "1,000 samples"
    header("Mixture posteriors, in seconds", "points", "evidence", "calling it", *questions)
    for n in (16, 20):
        for log in (True, False):
            row(n, "decimal" if log else "exact", *posterior_times(n, log=log))


if __name__ == "__main__":
    main()
