"""The verdict on a step of notes, whose context may be missing a part that the author took for granted."""

from chalkcheck.check.notes.verdicts import judge_notes

__all__ = ["judge_notes"]
