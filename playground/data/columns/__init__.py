"""Chooses among the columns of a table, and turns the chosen ones into rows to learn from."""
