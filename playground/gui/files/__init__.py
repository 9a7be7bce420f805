"""Files in the window: opening and importing, saving and autosave, pictures and other exports."""
