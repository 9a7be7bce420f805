"""Present mode: what the audience sees, what the lecturer sees, and the controls between them."""
