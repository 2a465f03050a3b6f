"""Finding the formula and the symbol at a point of a file, in the notes as they were read."""

from collections import defaultdict
from contextlib import suppress
from functools import cache
from pathlib import Path

from chalkcheck.read.formula import Symbol, Unread
from chalkcheck.read.formula.syntax.habits import split_name
from chalkcheck.read.formula.tex.atoms import walk
from chalkcheck.read.formula.tex.scanner import scan
from chalkcheck.read.notes import Notes
from chalkcheck.read.source.tree import Math, formulas
from chalkcheck.remarks import Place
from chalkcheck.server.marks import Point, ends_of

_MOST_SYMBOLS = 3  # of those that one macro stands for


class Lookup:
    def __init__(self, notes: Notes, project: Path, file: Path) -> None:
        self._notes = notes
        self._is_the_file = cache(lambda name: (project / name).resolve() == file)

    def formula_at(self, point: Point) -> Math | None:
        for math in formulas(*self._notes.document.children):
            start, end = ends_of(math.place)
            if start <= point < end and self._is_the_file(math.place.file):
                return math
        return None

    def symbols_at(self, math: Math, point: Point, character: str) -> list[Symbol]:
        """The innermost there. A macro, or a run such as xy, is one place for all of its letters."""
        found: dict[Point, list[str]] = defaultdict(list)
        with suppress(Unread):
            for atom in (each for each in walk(scan(math.text)) if each.kind == "letter" and each.end):
                start, end = ends_of(math.locate(atom.start))[0], ends_of(math.locate(atom.end - 1))[1]
                if start <= point < end:
                    found[start].append(split_name(atom)[0])
        names = found[max(found)] if found else []
        return self._notes.scope_at(math).symbols([character] if character in names else names)[
            :_MOST_SYMBOLS
        ]

    def name_of(self, place: Place) -> str:
        return f"line {place.line}" if self._is_the_file(place.file) else f"{place.file}:{place.line}"
