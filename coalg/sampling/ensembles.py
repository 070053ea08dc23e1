"""Independent repeats of an experiment, whose results depend on the seed alone."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from coalg.exact.errors import InvalidTypeError, brief
from coalg.exact.inputs import whole
from coalg.exact.limits import Limits, check_size, current_limits, limits
from coalg.sampling.inputs import Seed, generator

T = TypeVar("T")


def _run(
    experiment: Callable[[np.random.Generator], T], entropy: list[int], runs: range, now: Limits
) -> list[T]:
    # A worker is another process, which does not see the caller's `with limits(...)`.
    with limits(**now._asdict()):
        return [
            experiment(np.random.default_rng(np.random.SeedSequence(entropy, spawn_key=(i,)))) for i in runs
        ]


def replicate(
    experiment: Callable[[np.random.Generator], T],
    runs: int,
    *,
    rng: Seed = None,
    jobs: int | None = None,
    progress: bool = True,
) -> list[T]:
    """Call `experiment(generator)` this many times, each with its own spawned generator.

    `jobs` is the number of worker processes, or -1 for one a core. The default is one, or whatever an
    enclosing `joblib.parallel_config` says. A terminal shows a progress bar unless `progress` is false.

    >>> def roll(rng):
    ...     return int(rng.integers(1, 7))
    >>> replicate(roll, 10, rng=7)[:3] == replicate(roll, 3, rng=7)
    True
    """
    from joblib import Parallel, delayed
    from joblib.parallel import get_active_backend
    from rich.console import Console
    from rich.progress import track

    if not callable(experiment):
        raise InvalidTypeError(f"the experiment must be a function of a generator, not {brief(experiment)}")
    n = whole(runs, "runs")
    check_size("this ensemble", n)
    workers = jobs if jobs is None or (isinstance(jobs, int) and jobs == -1) else whole(jobs, "jobs", 1)
    entropy = generator(rng).integers(2**32, size=4).tolist()
    size = 1 + n // 1000
    batches = [range(first, min(first + size, n)) for first in range(0, n, size)]
    # The multiprocessing backend gives nothing until it has everything, so it has no progress to show.
    gradual = get_active_backend()[0].supports_return_generator
    finished = Parallel(workers, return_as="generator" if gradual else "list")(
        delayed(_run)(experiment, entropy, batch, current_limits()) for batch in batches
    )
    console = Console(stderr=True)
    if progress and gradual and console.is_terminal:
        finished = track(finished, "Replicating", total=len(batches), console=console, transient=True)
    return [result for batch in finished for result in batch]
