"""Exact numbers, the input rule, errors and limits. Every call to FLINT is in this layer."""
