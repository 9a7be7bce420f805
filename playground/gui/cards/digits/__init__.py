"""What takes the place of the decision boundary when the inputs are images."""
