"""From an edit of a formula's text, in which macros are written out, to an edit of the author's file."""

from dataclasses import replace

from chalkcheck.read.prose.formulas import Formula
from chalkcheck.remarks import Fix, Place


def place_of(formula: Formula, start: int, end: int) -> Place:
    """The least that the author typed for a stretch of the text."""
    first, last = formula.locate(start), formula.locate(max(start, end - 1))
    if last.file != first.file or (last.end_line, last.end_column) < (first.end_line, first.end_column):
        return first
    return replace(first, end_line=last.end_line, end_column=last.end_column)


def fix_of(formula: Formula, start: int, end: int, replacement: str) -> Fix | None:
    """There is none if the stretch runs over lines, or if a macro made some of it."""
    text, low, high = formula.text, start, max(end, start + 1)
    while low and formula.locate(low - 1) == formula.locate(start):
        low -= 1
    while high < len(text) and formula.locate(high) == formula.locate(high - 1):
        high += 1
    place = place_of(formula, low, high)
    old, new = text[low:high], text[low:start] + replacement + text[end:high]
    if place.file.lower().endswith(".ipynb"):
        old, new = (each.replace("\\", "\\\\").replace('"', '\\"') for each in (old, new))
    typed = place.source[place.column - 1 : place.end_column - 1]
    is_as_typed = place.end_line == place.line and "".join(typed.split()) == "".join(old.split())
    return Fix(place, " ".join(new.split("\n"))) if is_as_typed else None
