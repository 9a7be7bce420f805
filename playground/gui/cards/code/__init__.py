"""What takes the place of the decision boundary when the network learns its own inputs."""
