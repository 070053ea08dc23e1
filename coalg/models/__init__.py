"""The models of the two works, one to a file. Each runs the same code on numbers and on symbols."""
