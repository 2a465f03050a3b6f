"""The only code that can make a Theorem or certify a Counterexample."""
