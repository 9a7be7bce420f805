"""What is measured of networks that paint, compress, generate or are fooled."""
