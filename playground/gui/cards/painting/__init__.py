"""The card that shows a photograph beside a network's painting of it."""
