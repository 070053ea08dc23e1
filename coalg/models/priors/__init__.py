"""Continuous laws of probabilities and of distributions."""
