"""The gestures, keys and menu that change the network."""
