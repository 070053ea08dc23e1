"""Multisets, and the ways to draw them from an urn."""
