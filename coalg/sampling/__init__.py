"""Samplers of the exact models, paths, scenes and ensembles, on NumPy's machine numbers.

Every sampler takes `rng=`, a seed or a NumPy generator, and uses no global state.
"""

from coalg.sampling.bessel import bessel_path, spindle_path
from coalg.sampling.draws import sample, stick_weights, urn_draws
from coalg.sampling.ensembles import replicate
from coalg.sampling.paths import (
    Path,
    brownian_path,
    compound_poisson_path,
    levy_path,
    poisson_path,
    stable_path,
)
from coalg.sampling.populations import Census, chain_path, galton_watson_path, moran_path, wright_fisher_path
from coalg.sampling.restaurants import Reseating, poisson_dirichlet, reseating_path, seating, table_sizes
from coalg.sampling.scene import Scene, Spindle
from coalg.sampling.scenes import continuum_scene, galton_watson_scene, updown_scene
from coalg.sampling.skewers import continuum_skewers

__all__ = [
    "Census",
    "Path",
    "Reseating",
    "Scene",
    "Spindle",
    "bessel_path",
    "brownian_path",
    "chain_path",
    "compound_poisson_path",
    "continuum_scene",
    "continuum_skewers",
    "galton_watson_path",
    "galton_watson_scene",
    "levy_path",
    "moran_path",
    "poisson_dirichlet",
    "poisson_path",
    "replicate",
    "reseating_path",
    "sample",
    "seating",
    "spindle_path",
    "stable_path",
    "stick_weights",
    "table_sizes",
    "updown_scene",
    "urn_draws",
    "wright_fisher_path",
]
