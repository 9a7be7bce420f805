"""The data rail at the left of the window."""
