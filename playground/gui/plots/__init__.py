"""Plots that know nothing of the window around them."""
