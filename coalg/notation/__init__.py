"""Writing and reading kets: ket text and LaTeX."""
