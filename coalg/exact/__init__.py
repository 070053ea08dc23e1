"""Numbers: exact, symbolic and decimal; the input rule, errors and limits."""
