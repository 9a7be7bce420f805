"""Which points made this prediction: the rows that matter, and the fit without one of them."""
