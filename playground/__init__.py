"""Network Playground."""
