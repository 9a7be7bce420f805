"""What paints the landscape: its flat plots, its scene in three dimensions, and their keys."""
