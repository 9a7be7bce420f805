"""Teaching with the program: lessons, Present mode, and help."""
