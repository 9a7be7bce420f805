"""Opening work, saving it, and keeping it unasked."""
