"""The cards, each of which shows one side of the work."""
