"""Shortcuts for large factors of integers: values that cannot occur are dropped, and FLINT multiplies."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from coalg.exact.polynomial import Poly
from coalg.exact.switch import as_defined, shortcut
from coalg.networks.factors import Array, Factor, eliminated, matrix_products, sizes_in


@shortcut(eliminated)
def _without_impossible_values(factors: Sequence[Factor], kept: Collection[str]) -> Factor | None:
    """A value at which one factor is always 0 adds nothing to the sum, and dropping it may rule out more."""
    masks = [(f.names, f.mask) for f in factors if f.mask is not None and f.names]
    if sum([mask.size for _, mask in masks]) < 1500:
        return None
    import numpy as np

    sizes = sizes_in(factors)
    left: dict[str, Array] = {}

    def cut(names: Sequence[str], array: Array, spared: Collection[str] = ()) -> Array:
        for axis, name in enumerate(names):
            if name in left and name not in spared:
                array = array.take(left[name], axis)
        return array

    for names, whole in masks + masks[::-1]:  # down from the roots, then up from the evidence
        mask = cut(names, whole)
        for axis, name in enumerate(names):
            possible = mask.any(tuple([i for i in range(len(names)) if i != axis]))
            if not possible.all():
                left[name] = left.get(name, np.arange(sizes[name]))[possible]
                if not len(left[name]):
                    return None
    settled = {name: 0 for name, values in left.items() if len(values) == 1 and name not in kept}
    narrow = [Factor(f.names, cut(f.names, f.array, kept), f.bits).at(settled) for f in factors]
    return as_defined(eliminated)(narrow, kept)


@shortcut(matrix_products)
def _by_flint(left: Array, right: Array) -> Array | None:
    """Its entries are FLINT's integers, which the next step takes without converting them."""
    (count, n, k), m = left.shape, right.shape[2]
    # Each entry costs about as much to hand over as one product does in Python.
    if count * n * k * m < 2000 or n * k * m < 1.5 * (n * k + k * m + n * m) + 200 or left.dtype != object:
        return None
    if Poly in map(type, left.flat) or Poly in map(type, right.flat):
        return None
    import numpy as np
    from flint import fmpz_mat

    result = np.zeros((count, n, m), object)
    for a, b, in_a, in_b, out in zip(left, right, left.astype(bool), right.astype(bool), result, strict=True):
        inner = np.flatnonzero(in_a.any(0) & in_b.any(1))
        rows, columns = np.flatnonzero(in_a[:, inner].any(1)), np.flatnonzero(in_b[inner].any(0))
        if len(inner):
            first = fmpz_mat(len(rows), len(inner), a[rows[:, None], inner].ravel().tolist())
            second = fmpz_mat(len(inner), len(columns), b[inner[:, None], columns].ravel().tolist())
            entries = np.fromiter((first * second).entries(), object)
            out[rows[:, None], columns] = entries.reshape(len(rows), len(columns))
    return result
