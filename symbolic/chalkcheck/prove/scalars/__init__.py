"""The elementary functions, one family a file."""
