"""Integer kernels and size estimates, attached to the definitions from outside.

Each gives the same answer as its definition, or refuses a size at once, or passes by returning None.
`without_shortcuts` turns them all off, and so does every proof. Importing this package attaches them.
"""

from coalg.shortcuts import (
    arrivals,
    bags,
    conjugates,
    folds,
    images,
    mixtures,
    moments,
    neighbours,
    parts,
    populations,
    products,
    pushes,
    rows,
    seatings,
    spans,
    sticks,
    sums,
    table_sizes,
    totals,
)

__all__ = [
    "arrivals",
    "bags",
    "conjugates",
    "folds",
    "images",
    "mixtures",
    "moments",
    "neighbours",
    "parts",
    "populations",
    "products",
    "pushes",
    "rows",
    "seatings",
    "spans",
    "sticks",
    "sums",
    "table_sizes",
    "totals",
]
