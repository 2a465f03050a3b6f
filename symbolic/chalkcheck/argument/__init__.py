"""The search for a proof of a step of notes, from what its author has assumed, said and cited."""
