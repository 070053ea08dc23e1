"""Pictures on Matplotlib.

Each `plot_` function draws on `ax=`, or on a new pyplot figure, and returns the axes.
"""

from coalg.figures.animation import animate
from coalg.figures.bars import plot_dist
from coalg.figures.diagrams import Diagram, plot_diagram
from coalg.figures.evolution import plot_evolution
from coalg.figures.explorer import explore
from coalg.figures.networks import string_diagram
from coalg.figures.paths import plot_census, plot_generations, plot_paths, plot_single_spindles, plot_urn
from coalg.figures.restaurants import plot_reseating, plot_restaurant
from coalg.figures.saving import save
from coalg.figures.scenes import plot_scaffolding, plot_scene, plot_spindles
from coalg.figures.species import plot_co_clustering, plot_rarefaction, plot_spectrum
from coalg.figures.squares import finality_square
from coalg.figures.sticks import plot_stick

__all__ = [
    "Diagram",
    "animate",
    "explore",
    "finality_square",
    "plot_census",
    "plot_co_clustering",
    "plot_diagram",
    "plot_dist",
    "plot_evolution",
    "plot_generations",
    "plot_paths",
    "plot_rarefaction",
    "plot_reseating",
    "plot_restaurant",
    "plot_scaffolding",
    "plot_scene",
    "plot_single_spindles",
    "plot_spectrum",
    "plot_spindles",
    "plot_stick",
    "plot_urn",
    "save",
    "string_diagram",
]
