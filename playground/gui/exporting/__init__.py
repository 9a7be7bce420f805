"""Pictures, films, tables and scripts, from the window."""
