"""Computing with unknowns: cases, signs, terms of unknown size, sums, and induction.

`core` is trusted. `tactics` only search: `core` checks whatever they find, and never imports them.
"""
