"""What the page holds: a sheet for each source, in divisions and passages, with a margin beside each row."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from markupsafe import Markup

from chalkcheck.check.lock.marking import Marked
from chalkcheck.check.review import Diagnostic
from chalkcheck.messages import Message
from chalkcheck.report.html.mathml import formula
from chalkcheck.report.plain import is_news
from chalkcheck.steps import Role, Verdict


@dataclass(eq=False)
class Mark:
    """A step, in the margin."""

    number: int
    diagnostic: Diagnostic
    claim: str
    source: Marked | None = None  # what may be shown of its line, with a mark on its flaw
    replaced: str = ""  # what its fix takes out

    @property
    def word(self) -> str:
        finding = self.diagnostic.finding
        if finding.role is Role.DISPROOF and finding.outcome.verdict is Verdict.PROVED:
            return "disproved"
        return "regression" if self.diagnostic.regression else finding.outcome.verdict

    @property
    def is_news(self) -> bool:
        return is_news(self.diagnostic)

    @property
    def is_alarm(self) -> bool:
        """A step that the clock cut short is news too, but no alarm."""
        diagnostic = self.diagnostic
        return self.is_news and (diagnostic.fails or not diagnostic.finding.outcome.interrupted)


@dataclass
class Row:
    file: str
    line: int
    cells: list[Markup]
    marks: list[Mark] = field(default_factory=list)
    warnings: list[tuple[int, Message]] = field(default_factory=list)  # each with its number
    tag: Markup = field(default_factory=Markup)  # the number of its equation
    anchor: str = ""
    spans: bool = False  # it is text, across the columns of a display


@dataclass
class Passage:
    """A paragraph, which is one row of one cell, or a display."""

    kind: str
    rows: list[Row]

    @property
    def columns(self) -> int:
        return max(len(row.cells) for row in self.rows)


@dataclass
class Division:
    """A sheet, a section, a theorem, a proof, an item or the like."""

    kind: str
    heading: Row | None
    parts: list[Part]
    anchor: str = ""
    entry: Markup = field(default_factory=Markup)  # what the table of contents calls it
    mark: str = ""  # of an item

    @property
    def sections(self) -> list[Division]:
        return [each for each in self.parts if isinstance(each, Division) and each.entry]

    @property
    def alarms(self) -> int:
        return sum(mark.is_alarm for row in rows_in([self]) for mark in row.marks)


Part = Passage | Division


def rows_in(parts: Sequence[Part]) -> Iterator[Row]:
    for part in parts:
        if isinstance(part, Passage):
            yield from part.rows
        else:
            yield from [part.heading] if part.heading else []
            yield from rows_in(part.parts)


def as_read(mark: Mark, remark: str = "") -> Passage:
    """A display for a step that has no formula in the text."""
    finding = mark.diagnostic.finding
    row = Row(
        finding.file, finding.line, [formula(mark.claim, displayed=True)], [mark], tag=Markup.escape(remark)
    )
    return Passage("display", [row])
