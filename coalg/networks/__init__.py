"""Networks of channels: named variables, exact inference by variable elimination, and BIF."""
