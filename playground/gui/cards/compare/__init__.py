"""The Compare workspace: many networks at once."""
