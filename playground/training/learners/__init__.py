"""What takes a run from one state to the next: one network, or an ensemble."""
