"""Turns a file's bytes into a table of cells, as they were written."""
