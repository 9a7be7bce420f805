"""The state that all parts of the window share, and the threads that work on it."""
