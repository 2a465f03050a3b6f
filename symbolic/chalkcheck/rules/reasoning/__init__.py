"""Rules that try edits of a step. Each has `check(step)`, which returns a correction or None."""
