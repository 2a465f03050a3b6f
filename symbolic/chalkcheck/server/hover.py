"""What is shown under the pointer: the step with its verdict, and what a symbol is taken to be."""

from collections.abc import Iterator

from lsprotocol import types

from chalkcheck.check.review import Diagnostic
from chalkcheck.report.github import fenced
from chalkcheck.report.plain import details, harmless
from chalkcheck.server.lookup import Lookup
from chalkcheck.server.marks import Point, ends_of
from chalkcheck.server.sheet import Sheet


def hover(sheet: Sheet, point: Point, lookup: Lookup | None, *, markdown: bool) -> types.Hover | None:
    """All that comes from the notes stands in a block of code, where it is no link and no markup."""
    texts = ((title, "\n".join(map(harmless, lines))) for title, lines in _parts(sheet, point, lookup))
    blocks = [f"**{title}**\n{fenced(text)}" if markdown else f"{title}\n{text}" for title, text in texts]
    kind = types.MarkupKind.Markdown if markdown else types.MarkupKind.PlainText
    return types.Hover(types.MarkupContent(kind, "\n\n".join(blocks))) if blocks else None


def _parts(sheet: Sheet, point: Point, lookup: Lookup | None) -> Iterator[tuple[str, list[str]]]:
    math = lookup.formula_at(point) if lookup else None
    around = ends_of(math.place) if math else (point, Point(point.line, point.column + 1))
    if step := _step_at(sheet, point, *around):
        outcome = step.finding.outcome
        rows = (f"{heading + ':' if heading else '':<16}{text}" for heading, text in details(step))
        yield ": ".join(filter(None, (outcome.verdict, outcome.rule))), [outcome.reason, *rows]
    if lookup and math:
        for each in lookup.symbols_at(math, point, sheet.line(point.line)[point.column - 1 : point.column]):
            where = f" ({lookup.name_of(each.place)})" if each.place else ""
            yield "symbol", [f"{each.name}: {each.sort}, as {each.reason.replace('; ', ' and ')}{where}"]


def _step_at(sheet: Sheet, point: Point, first: Point, last: Point) -> Diagnostic | None:
    """A link reaches from its sign to the next. The first of a row also reaches back to the row's start."""
    steps = {
        mark.sign: mark.about
        for mark in sheet.marks
        if isinstance(mark.about, Diagnostic) and sheet.ends(mark)[0] < last and first < sheet.ends(mark)[1]
    }
    signs = sorted(sign for sign in steps if sign.line == point.line) or sorted(steps)
    return steps[max((sign for sign in signs if sign <= point), default=signs[0])] if signs else None
