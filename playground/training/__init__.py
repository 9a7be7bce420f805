"""Running an experiment, and what is measured on the way."""
