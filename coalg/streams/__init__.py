"""Infinite objects: streams, the coalgebras that generate them, and distributions on all naturals."""
