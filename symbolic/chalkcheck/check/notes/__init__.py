"""The verdict on a step of notes, whose context may be missing a part that the author took for granted."""
