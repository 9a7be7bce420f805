"""The run bar at the top of the window, and the settings behind its "More…"."""
