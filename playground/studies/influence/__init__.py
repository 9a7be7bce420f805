"""Which training rows made a prediction: the run is repeated without each row in turn."""
