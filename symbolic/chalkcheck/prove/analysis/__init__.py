"""Limits, series, integrals, suprema, and sums that telescope."""
