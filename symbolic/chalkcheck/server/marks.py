"""What there is to say about a span of a file: a step with its verdict, a warning, or an error."""

from collections.abc import Container
from dataclasses import dataclass, replace
from typing import NamedTuple

from lsprotocol.types import DiagnosticSeverity as Severity

from chalkcheck.check.findings import Finding
from chalkcheck.check.review import Diagnostic
from chalkcheck.messages import Message
from chalkcheck.remarks import Place
from chalkcheck.report.concise import message_of, place_of, rule_of
from chalkcheck.report.plain import is_news
from chalkcheck.steps import ALARMS, Verdict


class Point(NamedTuple):
    """As in the reader: both count from 1, and the column in characters."""

    line: int
    column: int


@dataclass(frozen=True)
class Mark:
    start: Point  # Its column is 0 if it is about the whole line.
    end: Point
    severity: Severity | None  # None if it is not underlined
    about: Diagnostic | Message
    moved: int = 0  # by how many lines, since it was checked

    @property
    def rule(self) -> str | None:
        return rule_of(self.about) if isinstance(self.about, Diagnostic) else None

    @property
    def message(self) -> str:
        if isinstance(self.about, Message):
            return self.about.text
        return message_of(self.about) + " (The lock holds this alarm.)" * self.about.held

    @property
    def sign(self) -> Point:
        """Where its step begins, whatever part of that it underlines."""
        span = self.about.finding.span if isinstance(self.about, Diagnostic) else None
        return Point(span.line + self.moved, span.column) if span else self.start

    @property
    def subject(self) -> object:
        """The same for an earlier and a later mark of one step. A macro may make several at one place."""
        return self.sign, self.about.finding.written if isinstance(
            self.about, Diagnostic
        ) else self.about.text

    def down(self, lines: int) -> "Mark":
        start, end = (Point(each.line + lines, each.column) for each in (self.start, self.end))
        return replace(self, start=start, end=end, moved=self.moved + lines) if lines else self


def ends_of(place: Place) -> tuple[Point, Point]:
    return Point(place.line, place.column), Point(place.end_line or place.line, place.end_column)


def of_step(diagnostic: Diagnostic) -> Mark:
    finding, severity = diagnostic.finding, None
    if diagnostic.held or is_news(diagnostic):
        failure = Severity.Warning if finding.outcome.verdict is Verdict.SUSPECT else Severity.Error
        severity = failure if diagnostic.fails else Severity.Information
    return Mark(*ends_of(place_of(finding)), severity, diagnostic)


def of_finding(finding: Finding, locked_alarms: Container[str]) -> Mark:
    """Before it has been compared with the lock."""
    alarm = finding.outcome.verdict in ALARMS
    held = alarm and finding.written in locked_alarms
    return of_step(Diagnostic(finding, fails=alarm and not held, held=held))


def of_message(message: Message, severity: Severity) -> Mark:
    line = Point(message.line or 1, 0)
    return Mark(line, line, severity, message)
