"""Looking inside a network: one observation, one unit, a hidden layer, the loss around its weights."""
