"""Where the cards stand."""
