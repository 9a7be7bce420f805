"""The objective over a slice of the weights, the runs that cross it, and where each start on it ends."""
