"""The fit in three dimensions."""
