"""From a review and its sources to sheets, among which every step and every warning finds a place."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from markupsafe import Markup, escape

from chalkcheck.check.review import Review
from chalkcheck.check.sources import is_script, root_of
from chalkcheck.messages import InputError, Message
from chalkcheck.read.source.document import read_document
from chalkcheck.report.html.excerpts import of_script
from chalkcheck.report.html.notes import set_notes
from chalkcheck.report.html.scripts import set_script
from chalkcheck.report.html.sheet import Division, Mark, Part, Row, as_read, rows_in
from chalkcheck.report.plain import harmless
from chalkcheck.script.load import load_script


def sheets_of(review: Review, sources: Sequence[str], preambles: Sequence[str]) -> list[Division]:
    marks: dict[str, list[Mark]] = {source: [] for source in sources}
    for number, diagnostic in enumerate(review.diagnostics, 1):
        finding = diagnostic.finding
        marks.setdefault(finding.document, []).append(Mark(number, diagnostic, finding.claim))
    checked = set(sources)
    sheets = [
        _sheet(source, marks[source], preambles, f"text-{number}", is_read=source in checked)
        for number, source in enumerate(marks, 1)
    ]
    _pin(review.warnings, rows_in(sheets))
    return sheets


def _sheet(
    source: str, marks: list[Mark], preambles: Sequence[str], anchor: str, *, is_read: bool
) -> Division:
    parts: list[Part] = []
    title = Markup()
    with suppress(InputError):  # It was edited since it was checked.
        if is_read and is_script(source):
            title, parts = set_script(load_script(source), marks, anchor)
        elif is_read:
            document = read_document(Path(source), list(map(Path, preambles)), root_of(source))
            title, parts = set_notes(document, marks, anchor)
    for mark in marks if is_script(source) else ():
        mark.source = of_script(mark.diagnostic.finding.source)
    placed = {mark for row in rows_in(parts) for mark in row.marks}
    if strays := [mark for mark in marks if mark not in placed]:
        name, displays = (
            Markup("Other steps"),
            [as_read(x, f"line {x.diagnostic.finding.line}") for x in strays],
        )
        parts.append(Division("section", Row(source, 0, [name]), [*displays], f"{anchor}-others", name))
    return Division("sheet", Row(source, 0, [title]), parts, anchor, escape(harmless(source)))


def _pin(warnings: Sequence[Message], rows: Iterable[Row]) -> None:
    """Each goes beside the last row of its file that begins no later, or else beside the first."""
    by_file: dict[str, list[Row]] = defaultdict(list)
    for row in sorted((row for row in rows if row.line), key=lambda row: row.line):
        by_file[row.file].append(row)
    for number, warning in enumerate(warnings, 1):
        if warning.line and (near := by_file[warning.file]):
            after = bisect_right(near, warning.line, key=lambda row: row.line)
            near[max(after - 1, 0)].warnings.append((number, warning))
