"""Finite formal sums and the maps between them: multisets, distributions, predicates and channels."""
