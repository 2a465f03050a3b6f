"""What the way a letter is used says about it: its shape, whether it counts, whether it is random."""
