"""The card in which noise flows into new points."""
