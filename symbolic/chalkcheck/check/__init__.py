"""Steps in, verdicts out."""
