"""The dialog that imports a table."""
