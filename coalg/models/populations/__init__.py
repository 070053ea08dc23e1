"""Populations and jumps."""
