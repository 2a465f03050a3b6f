"""Sums, products, maxima and minima over ranges of integers."""
