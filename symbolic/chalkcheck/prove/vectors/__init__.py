"""Vectors and matrices of any size."""
