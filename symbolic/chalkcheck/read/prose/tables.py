"""Phrases, and tables that give them meanings.

A phrase is a regular expression over the words of a sentence, in lower case with one space between any two. A
sign of punctuation is a word, `$` is a formula and `§` a reference.
"""

import re
from collections.abc import Mapping
from typing import Generic, TypeVar

Meaning = TypeVar("Meaning")

LIST = r"\$(( ,)?( and)? \$)*"
WHAT = rf"(?P<what>{LIST})"  # the formulas that a phrase speaks of


def phrase(*alternatives: str) -> re.Pattern[str]:
    """It matches whole words only."""
    return re.compile(rf"(?<![^ ])(?:{'|'.join(alternatives)})(?![^ ])")


class Table(Generic[Meaning]):
    """Of the phrases that start at one word, the first in the table is taken."""

    def __init__(self, rows: Mapping[str, Meaning]) -> None:
        self.pattern = phrase(*(f"(?P<_{number}>{words})" for number, words in enumerate(rows)))
        self._meanings = list(rows.values())

    def meaning(self, match: re.Match[str]) -> Meaning:
        assert match.lastgroup is not None
        return self._meanings[int(match.lastgroup[1:])]
