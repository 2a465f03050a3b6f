"""Rules that look at how a formula is written. Each has `check(passage)`, which yields its flaws."""
