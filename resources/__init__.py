"""Examples, data sets, icons and the font."""
