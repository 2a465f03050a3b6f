"""The SymPy-facing interface, which records steps."""
