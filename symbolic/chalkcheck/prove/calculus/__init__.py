"""Derivatives, and inequalities by the mean value theorem."""
