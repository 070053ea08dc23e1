"""The theorem catalogue."""
