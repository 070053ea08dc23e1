import operator

import joblib
import numpy as np
import pytest
from sampling.fit import FITS, kolmogorov
from scipy import stats

from coalg.exact.errors import TooLargeError
from coalg.exact.limits import limits
from coalg.kets.elementary import uniform
from coalg.sampling import replicate, sample


def test_runs_are_independent_and_depend_on_the_seed_alone():
    draws = replicate(lambda rng: rng.random(), 2500, rng=7)
    assert len(set(draws)) == 2500
    assert kolmogorov(draws, stats.uniform()) > FITS
    assert stats.pearsonr(draws[:-1], draws[1:]).pvalue > FITS
    assert replicate(lambda rng: rng.random(), 20, rng=7) == draws[:20]
    assert set(replicate(lambda rng: rng.random(), 20, rng=8)).isdisjoint(draws)
    assert replicate(lambda rng: 1, 0) == []


def test_a_generator_moves_on_and_a_seed_sequence_does_not():
    rng, seed = np.random.default_rng(1), np.random.SeedSequence(1)
    assert replicate(lambda r: r.random(), 2, rng=rng) != replicate(lambda r: r.random(), 2, rng=rng)
    assert replicate(lambda r: r.random(), 2, rng=seed) == replicate(lambda r: r.random(), 2, rng=seed)


def test_worker_processes_give_the_same_results_under_the_callers_limits():
    def rolls(rng):
        return sample(uniform(range(6)), 20, rng=rng)

    assert replicate(rolls, 9, rng=7, jobs=2) == replicate(rolls, 9, rng=7, jobs=1)
    with limits(events=10), pytest.raises(TooLargeError):
        replicate(rolls, 2, rng=7, jobs=2)


@pytest.mark.parametrize("backend", ["loky", "multiprocessing", "threading", "sequential"])
def test_each_backend_gives_the_same_results(backend):
    with joblib.parallel_config(backend=backend, n_jobs=2):
        draws = replicate(operator.methodcaller("random"), 9, rng=7)
    assert draws == replicate(lambda rng: rng.random(), 9, rng=7)


def test_a_dask_cluster_gives_the_same_results():
    distributed = pytest.importorskip("distributed", reason="the dask extra is not installed")

    def draw(rng):
        return sample(uniform(range(1000)), rng=rng)

    def on_a_worker(rng):
        return draw(rng), distributed.get_worker().address

    cluster = distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, distributed.Client(cluster), joblib.parallel_config(backend="dask"):
        draws, addresses = zip(*replicate(on_a_worker, 20, rng=7), strict=True)
    assert list(draws) == replicate(draw, 20, rng=7)
    assert all(address.startswith("tcp://127.0.0.1") for address in addresses)


def test_progress_shows_on_a_terminal_only(capsys, monkeypatch):
    for terminal, progress, shown in (("0", True, False), ("1", False, False), ("1", True, True)):
        monkeypatch.setenv("TTY_COMPATIBLE", terminal)
        monkeypatch.setenv("TERM", "xterm")
        assert replicate(lambda rng: 1, 3, progress=progress) == [1, 1, 1]
        assert ("Replicating" in capsys.readouterr().err) == shown
