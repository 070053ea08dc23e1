"""Stick breaking, finite and infinite."""
