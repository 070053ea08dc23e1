"""Every argument of every sampler, given each kind of bad value."""

import signal
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from coalg import (
    CRP,
    Beta,
    CompoundPoisson,
    Dirichlet,
    GaltonWatson,
    MarkovChain,
    OrderedCRP,
    PolyaUrn,
    sampling,
    symbols,
)
from coalg.exact.errors import CoalgError, TooLargeError
from coalg.exact.limits import limits
from coalg.kets.dist import Dist, dirac
from coalg.kets.elementary import bernoulli
from coalg.kets.multiset import Multiset

X = symbols("x")
ROW, COIN = OrderedCRP(alpha="1/2", theta="1/2"), bernoulli("1/2")
JUMPS, PEOPLE = CompoundPoisson(1, COIN), Multiset("2|a> + 2|b>")
GOOD = {
    "sample": {"law": COIN, "size": 3},
    "stick_weights": {"prior": CRP(theta=1).sticks(), "pieces": 2, "size": 2},
    "urn_draws": {"urn": PolyaUrn({"a": 1, "b": 1}), "draws": 3},
    "seating": {"model": ROW, "customers": 3},
    "table_sizes": {"model": ROW, "customers": 3},
    "poisson_dirichlet": {"model": ROW, "largest": 2},
    "reseating_path": {"model": ROW, "start": (2, 1), "steps": 4, "every": 2},
    "chain_path": {"chain": MarkovChain({"a": dirac("a")}), "start": "a", "steps": 2},
    "moran_path": {"population": PEOPLE, "steps": 4, "mutation": 0.5, "every": 2},
    "wright_fisher_path": {"population": PEOPLE, "steps": 4, "mutation": 0.5, "every": 2},
    "galton_watson_path": {"model": GaltonWatson(COIN), "generations": 3, "start": 2},
    "poisson_path": {"rate": 1.0, "duration": 2.0},
    "compound_poisson_path": {"model": JUMPS, "duration": 2.0},
    "brownian_path": {"duration": 2.0, "steps": 3},
    "levy_path": {"duration": 2.0, "drift": 1.0, "volatility": 1.0, "jumps": JUMPS, "steps": 3},
    "stable_path": {"index": 1.5, "duration": 2.0, "steps": 3},
    "bessel_path": {"dimension": 1.0, "start": 1.0, "duration": 2.0, "steps": 3},
    "spindle_path": {"alpha": 0.5, "start": 1.0, "lifetime": 2.0, "steps": 3},
    "updown_scene": {"model": ROW, "start": (2, 1), "height": 2.0},
    "continuum_scene": {"model": ROW, "start": (2.0, 1.0), "height": 2.0, "cutoff": 0.5, "steps": 3},
    "continuum_skewers": {"model": ROW, "start": (2.0, 1.0), "levels": [1.0], "tolerance": 0.25},
    "galton_watson_scene": {"spindles": 3, "population": 2, "emigration": 0.5},
    "replicate": {"experiment": lambda rng: rng.random(), "runs": 2, "jobs": 1},
}
NEVER = ["many", "", True, float("nan"), float("inf"), 1j, object(), [[1]], X, "1e999999999", -2]
SIGNED = {"drift", "dimension"}


def test_every_sampler_is_swept():
    assert set(GOOD) == {name for name in sampling.__all__ if name.islower()}


@pytest.mark.parametrize("name", GOOD)
def test_bad_arguments_are_refused(name):
    sampler, good = getattr(sampling, name), GOOD[name] | {"rng": 1}
    for argument, usual in good.items():
        bad = [x for x in NEVER if not (x == -2 and argument in SIGNED)] + [1.5] * isinstance(usual, int)
        if isinstance(usual, tuple):
            bad += [[x] for x in bad] + [[0], {1, 2}, iter([]), "21"]
        for value in bad:
            with pytest.raises(CoalgError):
                print(sampler(**good | {argument: value}), argument, value)


@pytest.mark.parametrize("name", GOOD)
def test_numbers_may_be_text_or_numpy_and_no_global_state_is_used(name):
    def run(convert):
        given = {
            k: convert(v) if isinstance(v, int | float) else v for k, v in (GOOD[name] | {"rng": 1}).items()
        }
        result = getattr(sampling, name)(**given)
        return repr(vars(result) if isinstance(result, sampling.Scene) else result)

    before = repr(np.random.get_state())
    assert run(lambda x: x) == run(lambda x: f" {x} ") == run(lambda x: np.array(x)[()])
    assert repr(np.random.get_state()) == before


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda s: s.sample(bernoulli(X)), "symbols"),
        (lambda s: s.sample(Beta(X, 1)), "Beta's a"),
        (lambda s: s.sample(CRP(theta=X).sticks()), "Beta's b"),
        (lambda s: s.sample(Dirichlet(["1e-400", 1])), "1e-100"),
        (lambda s: s.sample(Beta("1e400", 1)), "1e100"),
        (lambda s: s.seating(CRP(theta=X), 3), "theta"),
        (lambda s: s.seating(CRP(alpha="0." + "9" * 200, theta=1), 3), "1 - alpha"),
        (lambda s: s.table_sizes(CRP(theta=1), 10**20), "2\\^53"),
        (lambda s: s.reseating_path(ROW, [], 3), "at least one customer"),
        (lambda s: s.reseating_path(CRP(alpha=-1, theta=2), [1, 1, 1], 3), "at most 2 tables"),
        (lambda s: s.moran_path(Multiset(), 3), "size"),
        (lambda s: s.moran_path(PEOPLE, 3, mutation=lambda x: x), "Dist|distribution"),
        (lambda s: s.galton_watson_path(GaltonWatson(dirac(2)), 100), "generation 54"),
        (lambda s: s.compound_poisson_path(CompoundPoisson(1, Dist("1|up>"))), "jump|number"),
        (lambda s: s.stable_path(1), "above 1"),
        (lambda s: s.spindle_path(1, lifetime=1), "below 1"),
        (lambda s: s.spindle_path(0.5), "give it a lifetime"),
        (lambda s: s.brownian_path().at(2), "from 0 to 1"),
        (lambda s: s.updown_scene(CRP(theta=1), height=1), "OrderedCRP"),
        (lambda s: s.updown_scene(ROW, height=0), "above 0"),
        (lambda s: s.updown_scene(ROW, height=1).skewer(2), "from 0 to 1"),
        (lambda s: s.continuum_scene(OrderedCRP(theta=1)), "alpha above 0"),
        (lambda s: s.continuum_scene(ROW, cutoff=1), "below the height"),
        (lambda s: s.galton_watson_scene(emigration=2), "at most 1"),
    ],
)
def test_a_refusal_names_its_cause(call, cause):
    with pytest.raises(CoalgError, match=cause):
        call(sampling)


@pytest.mark.parametrize(
    ("name", "argument"),
    [
        (name, argument)
        for name, good in GOOD.items()
        for argument in good
        if argument
        in {"size", "pieces", "draws", "largest", "steps", "generations", "spindles", "runs", "rate"}
    ]
    + [("seating", "customers"), ("updown_scene", "height"), ("continuum_scene", "height")],
)
def test_absurd_sizes_are_refused(name, argument):
    with pytest.raises(TooLargeError):
        getattr(sampling, name)(**GOOD[name] | {argument: 10**12})


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="this system has no interval timer")
@pytest.mark.parametrize("name", ["reseating_path", "moran_path"])
@pytest.mark.parametrize(("every", "tries"), [(10**13, 2), (1, 50)], ids=["long loops", "many short loops"])
def test_ctrl_c_stops_a_loop(name, every, tries):
    sampler = getattr(sampling, name)
    sampler(**GOOD[name])
    steps = every if every > 1 else {"reseating_path": 50_000, "moran_path": 10**6}[name]
    alarm = signal.signal(signal.SIGALRM, lambda *_: signal.raise_signal(signal.SIGINT))
    # A job in the background starts with Ctrl-C ignored.
    interrupt = signal.signal(signal.SIGINT, signal.default_int_handler)

    def interrupted(delay):
        signal.setitimer(signal.ITIMER_REAL, delay)
        sampler(**GOOD[name] | {"steps": steps, "every": every})

    try:
        for delay in np.linspace(0.002, 0.01, tries):
            with limits(events=10**15), pytest.raises(KeyboardInterrupt):
                interrupted(delay)
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, alarm)
        signal.signal(signal.SIGINT, interrupt)


def test_samplers_run_in_other_threads():
    with ThreadPoolExecutor(1) as pool:
        assert np.array_equal(
            pool.submit(sampling.seating, ROW, 50, rng=1).result(), sampling.seating(ROW, 50, rng=1)
        )
