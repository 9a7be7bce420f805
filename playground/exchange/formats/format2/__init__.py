"""Format 2. docs/files.md describes each member."""
