"""The graph, its edits, its layout in memory, the kernels and the objective."""
