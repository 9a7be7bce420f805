"""The selected step as a projector will show it, beside the editor."""
