"""Counterexample search and stress tests. Nothing here is trusted."""
