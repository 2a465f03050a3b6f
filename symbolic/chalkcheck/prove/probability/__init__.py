"""Expectations, probabilities, and what must be measurable, bounded or integrable on the way."""
