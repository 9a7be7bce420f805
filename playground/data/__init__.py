"""Where the rows come from, how they are split, and how they are scaled."""
