"""The cards with a dot for each row: its loss, and its prediction against its target."""
