"""Lessons: data files that drive the program, and whose claims can be checked without a display."""
