"""Format 1, which is only read. Nothing here may change, or an old file would open with other rows."""
