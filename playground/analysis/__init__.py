"""What is seen of one run: snapshots, diagnosis, inspection and results."""
