"""The words, numbers and controls that stand beside the pictures of a step."""
