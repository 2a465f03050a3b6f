"""Quick fixes: apply a suggested edit, add a `check:` comment, or accept a change to the lock."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from lsprotocol import types

from chalkcheck.check.findings import Finding
from chalkcheck.check.review import Diagnostic
from chalkcheck.read.source.markdown import MARKDOWN
from chalkcheck.report.plain import harmless
from chalkcheck.server.lookup import Lookup
from chalkcheck.server.marks import Mark, Point, ends_of
from chalkcheck.server.sheet import Sheet
from chalkcheck.steps import Origin, Verdict

ACCEPT = "chalkcheck.accept"

_QUICK = types.CodeActionKind.QuickFix
_SUGGESTED = re.compile(r"(?:%|<!--) check: (.+?)(?: -->)?(?= or (?:%|<!--) check: |$)")
_MARGIN = re.compile(r"[\s>]*")


def fixes(sheet: Sheet, lines: range, lookup: Lookup | None) -> Iterator[types.CodeAction]:
    for mark in sheet.marks:
        on_the_lines = min(mark.start, mark.sign).line < lines.stop and lines.start <= mark.end.line
        if (
            on_the_lines
            and isinstance(step := mark.about, Diagnostic)
            and step.finding.origin is Origin.NOTES
        ):
            for action in (
                *_edits(sheet, mark, step.finding),
                *(_comments(sheet, mark, step.finding, lookup) if lookup else ()),
                *([_acceptance(sheet, step.finding.line + mark.moved)] if step.can_be_accepted else ()),
            ):
                action.diagnostics = [sheet.diagnostic(mark)] if mark.severity else None
                yield action


def _edits(sheet: Sheet, mark: Mark, finding: Finding) -> Iterator[types.CodeAction]:
    fix = finding.fix
    if fix and fix.place.file == finding.file and sheet.line(fix.place.line + mark.moved) == fix.place.source:
        start, end = (Point(each.line + mark.moved, each.column) for each in ends_of(fix.place))
        old, new = fix.place.source[start.column - 1 : end.column - 1].strip(), fix.text.strip()
        title = f"Change {old} to {new}" if old and new else f"Insert {new}" if new else f"Delete {old}"
        yield _action(sheet, title, types.TextEdit(sheet.range(start, end), fix.text), preferred=True)


def _comments(sheet: Sheet, mark: Mark, finding: Finding, lookup: Lookup) -> Iterator[types.CodeAction]:
    """A comment steers the next formula, so it goes just before the whole of this one."""
    math, suffix = lookup.formula_at(mark.sign), PurePath(finding.file).suffix.lower()
    if math is None or suffix == ".ipynb":
        return
    orders = _SUGGESTED.findall(finding.outcome.suggestion or "")
    orders += [f"ignore {finding.rule}"] * (finding.outcome.verdict is Verdict.SUSPECT)
    orders += ["skip"] * (finding.outcome.verdict is Verdict.REFUTED or finding.outcome.interrupted)
    opening = ends_of(math.place)[0]
    before, markdown = sheet.line(opening.line)[: opening.column - 1], suffix in MARKDOWN
    gap = sheet.line_end + before if _MARGIN.fullmatch(before) else " " if markdown else sheet.line_end
    for order in orders:
        comment = f"<!-- check: {order} -->" if markdown else f"% check: {order}"
        yield _action(sheet, f"Add {comment}", types.TextEdit(sheet.range(opening, opening), comment + gap))


def _acceptance(sheet: Sheet, line: int) -> types.CodeAction:
    title = "Accept this into the lock"
    command = types.Command(title=title, command=ACCEPT, arguments=[sheet.uri, line, sheet.version])
    return types.CodeAction(title, _QUICK, command=command)


def _action(sheet: Sheet, title: str, edit: types.TextEdit, *, preferred: bool = False) -> types.CodeAction:
    change = types.WorkspaceEdit(changes={sheet.uri: [edit]})
    return types.CodeAction(harmless(title), _QUICK, is_preferred=preferred, edit=change)
