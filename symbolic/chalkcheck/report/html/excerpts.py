"""What the page may quote of a source line: nothing that the author keeps from the reader."""

import re
from collections import defaultdict
from functools import cache

from chalkcheck.check.findings import Finding
from chalkcheck.check.lock.marking import Marked
from chalkcheck.files import relative
from chalkcheck.read.source.tree import Document, Reason
from chalkcheck.remarks import Place

_LONGEST = 600  # characters
_PYTHON = re.compile(r"""(?:[^#"']|"(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+')*+""")


def of_script(line: str) -> Marked:
    code = _PYTHON.match(line[:_LONGEST])
    return Marked(code[0].strip() if code else "")


class Excerpts:
    def __init__(self, document: Document) -> None:
        self._cuts: dict[tuple[str, int], list[Place]] = defaultdict(list)
        self._blanked = cache(self._blank)
        name_of = cache(relative)
        for place in (each.place for each in document.left_alone if each.reason is not Reason.DOLLAR):
            for line in range(place.line, place.end_line + 1):
                self._cuts[name_of(place.file), line].append(place)

    def of(self, finding: Finding, within: Place | None = None) -> Marked:
        """Its line, or the part that lies within a span, without comments and dead branches."""
        line = self._blanked(finding.file, finding.line, finding.source)
        start, stop, _ = _columns(within, finding.line).indices(len(line)) if within else (0, len(line), 1)
        first, last, _ = _columns(finding.flaw, finding.line).indices(stop) if finding.flaw else (0, 0, 1)
        head = max(start, first - _LONGEST // 2) if stop - start > _LONGEST else start
        tail = min(stop, head + _LONGEST)
        text = "…" * (head > start) + line[head:tail].rstrip() + "…" * (tail < stop)
        shift = (head > start) - head
        return Marked(text, ((first + shift, last + shift),) if head <= first < last else ())

    def _blank(self, file: str, number: int, text: str) -> str:
        characters = list(text)
        for columns in (_columns(each, number) for each in self._cuts[file, number]):
            characters[columns] = " " * len(characters[columns])
        return "".join(characters)


def _columns(span: Place, line: int) -> slice:
    return slice(
        span.column - 1 if line == span.line else 0, span.end_column - 1 if line == span.end_line else None
    )
