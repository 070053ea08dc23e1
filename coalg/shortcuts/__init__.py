"""Integer kernels and size estimates, attached to the definitions from outside.

Each gives the same answer as its definition, or refuses a size at once, or passes by returning None.
`without_shortcuts` turns them all off, and so does every proof. Importing this package attaches them.
"""

from coalg.shortcuts import (
    bags,
    conjugates,
    folds,
    moments,
    neighbours,
    parts,
    populations,
    products,
    pushes,
    seatings,
    sticks,
    sums,
)

__all__ = [
    "bags",
    "conjugates",
    "folds",
    "moments",
    "neighbours",
    "parts",
    "populations",
    "products",
    "pushes",
    "seatings",
    "sticks",
    "sums",
]
