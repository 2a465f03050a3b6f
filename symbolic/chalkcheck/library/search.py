"""Finding theorems by the words of their names and titles."""

import re
import unicodedata
from difflib import get_close_matches

from chalkcheck.library.index import Entry, theorems


def words_of(text: str) -> list[str]:
    """With no case, accents or possessives: "Hölder's" is "holder"."""
    letters = unicodedata.normalize("NFKD", re.sub(r"['’]s?\b", "", text.casefold()))
    return re.findall(r"[^\W_]+", "".join(each for each in letters if not unicodedata.combining(each)))


def _vocabulary(entry: Entry) -> list[str]:
    """A hyphen may be left out, as in "subgaussian"."""
    return words_of(f"{entry.name} {entry.title} {entry.title.replace('-', '')}")


def matching(query: str) -> list[Entry]:
    """Those that have a word beginning with each word of the query."""
    wanted = words_of(query)
    if query.strip() and not wanted:
        return []
    return [
        entry
        for entry in theorems().values()
        if all(any(word.startswith(start) for word in _vocabulary(entry)) for start in wanted)
    ]


def respelled(query: str) -> str:
    """The nearest query that finds something, or else the empty string."""
    known = {word for entry in theorems().values() for word in _vocabulary(entry)}
    nearest = [get_close_matches(word, known, 1, 0.75) for word in words_of(query)]
    guess = " ".join(word for each in nearest for word in each)
    return guess if all(nearest) and matching(guess) else ""
