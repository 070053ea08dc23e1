"""Finite formal sums and the maps between them: multisets, distributions, channels and chains."""
