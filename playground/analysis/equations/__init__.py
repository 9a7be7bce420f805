"""A network written out as equations, unit by unit or in matrices."""
