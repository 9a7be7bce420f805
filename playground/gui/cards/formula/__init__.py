"""The Formula card, which writes the network out with its present weights."""
