"""The text of a file with its marks, which follow their lines through edits until a check replaces them."""

import re
from collections.abc import Iterable
from itertools import accumulate, takewhile
from operator import eq

from lsprotocol import types
from pygls.workspace import PositionCodec

from chalkcheck.report.plain import harmless
from chalkcheck.server.marks import Mark, Point

_LINE_END = re.compile(r"\r\n|\r|\n")  # The protocol knows no others, though `splitlines` does.
_BOM = "\ufeff"  # The reader passes over it, but an editor that sends it counts it.


class Sheet:
    def __init__(self, uri: str, text: str, codec: PositionCodec, version: int | None = None) -> None:
        self.uri, self.version, self._units = uri, version, codec.client_num_units
        self.text, self.lines = text, _LINE_END.split(text)
        self.marks: list[Mark] = []

    @property
    def line_end(self) -> str:
        return found[0] if (found := _LINE_END.search(self.text)) else "\n"

    def line(self, number: int) -> str:
        line = self.lines[number - 1] if 0 < number <= len(self.lines) else ""
        return line.removeprefix(_BOM) if number == 1 else line

    def edit(self, text: str, version: int | None) -> range:
        """The result is the lines that are new. The marks on those that they replace are dropped."""
        old, new = self.lines, _LINE_END.split(text)
        above = _in_common(old, new)
        below = _in_common(old[above:][::-1], new[above:][::-1])
        self.marks = [
            *(mark for mark in self.marks if mark.end.line <= above),
            *(mark.down(len(new) - len(old)) for mark in self.marks if mark.start.line > len(old) - below),
        ]
        self.text, self.lines, self.version = text, new, version
        return range(above + 1, len(new) - below + 1)

    def add(self, marks: Iterable[Mark]) -> None:
        """Each takes the place of an earlier mark of its step, unless that knows of a regression."""
        by_step = {mark.subject: mark for mark in self.marks}
        for mark in marks:
            earlier = by_step.get(mark.subject)
            if not (earlier and earlier.rule == "regression" and not mark.severity):
                by_step[mark.subject] = mark
        self.marks = list(by_step.values())

    def position(self, point: Point) -> types.Position:
        number = min(point.line, len(self.lines))
        lead = _BOM * (number == 1 and self.text.startswith(_BOM))
        return types.Position(number - 1, self._units(lead + self.line(number)[: point.column - 1]))

    def point(self, position: types.Position) -> Point:
        number = position.line + 1
        lead = self._units(_BOM) * (number == 1 and self.text.startswith(_BOM))
        ends = accumulate(map(self._units, self.line(number)))
        return Point(number, 1 + sum(lead + end <= position.character for end in ends))

    def ends(self, mark: Mark) -> tuple[Point, Point]:
        if mark.start.column:
            return mark.start, mark.end
        number, line = mark.start.line, self.line(mark.start.line)
        return Point(number, len(line) - len(line.lstrip()) + 1), Point(number, len(line) + 1)

    def range(self, start: Point, end: Point) -> types.Range:
        return types.Range(self.position(start), self.position(end))

    def diagnostic(self, mark: Mark) -> types.Diagnostic:
        span, message = self.range(*self.ends(mark)), harmless(mark.message)
        return types.Diagnostic(span, message, mark.severity, mark.rule, source="chalkcheck")

    def diagnostics(self) -> list[types.Diagnostic]:
        return [self.diagnostic(x) for x in sorted(self.marks, key=lambda mark: mark.start) if x.severity]


def _in_common(first: list[str], second: list[str]) -> int:
    """How many lines they begin with."""
    return sum(takewhile(bool, map(eq, first, second)))
