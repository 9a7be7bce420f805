"""What an autoencoder does: its code, its decoder, and the principal components that it is set against."""
