"""The Train workspace: the cards around the network diagram."""
