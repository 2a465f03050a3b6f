"""chalkcheck checks the mathematics in lecture notes, step by step."""
