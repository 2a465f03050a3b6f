"""What the page may quote of a source line: nothing that the author keeps from the reader."""

import re
from collections import defaultdict
from functools import cache

from chalkcheck.check.findings import Finding
from chalkcheck.files import relative
from chalkcheck.read.source.tree import Document, Reason
from chalkcheck.steps import Place

_LONGEST = 600  # characters
_PYTHON = re.compile(r"""(?:[^#"']|"(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+')*+""")


def of_script(line: str) -> str:
    code = _PYTHON.match(line[:_LONGEST])
    return code[0].strip() if code else ""


class Excerpts:
    def __init__(self, document: Document) -> None:
        self._cuts: dict[tuple[str, int], list[Place]] = defaultdict(list)
        self._blanked = cache(self._blank)
        name_of = cache(relative)
        for place in (each.place for each in document.left_alone if each.reason is not Reason.DOLLAR):
            for line in range(place.line, place.end_line + 1):
                self._cuts[name_of(place.file), line].append(place)

    def of(self, finding: Finding, within: Place | None = None) -> str:
        """Its line, or the part of it that lies within a formula, without comments and dead branches."""
        line = self._blanked(finding.file, finding.line, finding.source)
        part = line[_columns(within, finding.line)] if within else line
        return " ".join(part[:_LONGEST].split()) + " …" * bool(part[_LONGEST:].strip())

    def _blank(self, file: str, number: int, text: str) -> str:
        characters = list(text)
        for columns in (_columns(each, number) for each in self._cuts[file, number]):
            characters[columns] = " " * len(characters[columns])
        return "".join(characters)


def _columns(span: Place, line: int) -> slice:
    return slice(
        span.column - 1 if line == span.line else 0, span.end_column - 1 if line == span.end_line else None
    )
