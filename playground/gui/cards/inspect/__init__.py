"""The Inspect workspace: why the network does what it does."""
