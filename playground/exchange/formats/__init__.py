"""A schema for each released version of saved work, and the migration from it."""
