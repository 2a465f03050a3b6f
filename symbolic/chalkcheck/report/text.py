"""The report for a terminal, in the manner of a compiler."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain

from chalkcheck.check.findings import Finding, Ground
from chalkcheck.check.lock.marking import Marked
from chalkcheck.check.review import Diagnostic, Review, is_unproved_in_a_script
from chalkcheck.report.marks import underlined
from chalkcheck.report.plain import (
    consequences,
    details,
    evidence,
    ground,
    harmless,
    is_news,
    reading,
    summary,
    tally,
)
from chalkcheck.steps import ALARMS, Origin, Outcome, Role, Verdict

_RED, _GREEN, _YELLOW, _BOLD = "1;31", "1;32", "1;33", "1"
_LONGEST_SOURCE = 200  # A paragraph of Markdown is often a single line.


def text_report(
    review: Review,
    show: Collection[Verdict] = (),
    *,
    explain: bool = False,
    colour: bool = False,
    advise: bool = True,
) -> str:
    """What needs attention, the steps with a verdict to `show`, and a summary."""
    shown = [each for each in review.diagnostics if is_news(each) or each.finding.outcome.verdict in show]
    blocks = [describe(diagnostic, explain=explain, colour=colour) for diagnostic in shown]
    closing = [
        *(f"{_painted('warning', _YELLOW, colour)}: {harmless(str(warning))}" for warning in review.warnings),
        *map(harmless, _citations(review)),
        *map(harmless, consequences(review.diagnostics) if Verdict.OPEN not in show else ()),
        _painted(summary(review), _RED if review.status else _BOLD, colour),
        *(_advice(review, show) if advise else ()),
    ]
    return "\n\n".join([*blocks, "\n".join(closing)])


def describe(diagnostic: Diagnostic, *, explain: bool = False, colour: bool = False) -> str:
    finding, verdict = diagnostic.finding, diagnostic.finding.outcome.verdict
    shade = _RED if diagnostic.fails else _GREEN if verdict is Verdict.PROVED else _YELLOW
    place = _painted(harmless(f"{finding.file}:{finding.line}:"), _BOLD, colour)
    source, *carets = _excerpt(finding)
    lines = [
        f"{place} {_painted(verdict, shade, colour)}: {harmless(finding.outcome.reason)}",
        f"  {finding.line} | {source}",
        *(f"  {' ' * len(str(finding.line))} | {_painted(row, shade, colour)}" for row in carets),
        *_table(details(diagnostic, explain=explain)),
    ]
    return "\n".join(lines)


def _excerpt(finding: Finding) -> Iterator[str]:
    """The line of the source, and carets beneath the part that an alarm points to."""
    source, flaw = finding.source.strip(), finding.flaw
    if flaw and flaw.column:
        indent = len(finding.source) - len(finding.source.lstrip())
        end = flaw.end_column - 1 - indent if flaw.end_line == flaw.line else len(source)
        yield from underlined(Marked(source, ((flaw.column - 1 - indent, end),)), harmless)
    else:
        yield harmless(source[:_LONGEST_SOURCE] + " ..." * (len(source) > _LONGEST_SOURCE))


def describe_claim(claim: str, assumptions: Sequence[str], outcome: Outcome, *, explain: bool = False) -> str:
    rows = chain(reading(claim, assumptions, outcome), evidence(outcome, explain=explain))
    return "\n".join([f"{outcome.verdict}: {harmless(outcome.reason)}", *_table(rows)])


def lock_report(review: Review, lock_file: str, refused: Collection[tuple[str, int]] = ()) -> str:
    """What the new lock accepts that the old one did not, so that nothing is accepted unseen."""
    lines = [
        f"{each.finding.file}:{each.finding.line}: {_fate(each, refused)}"
        for each in filter(is_news, review.diagnostics)
    ]
    steps = review.comparison.present.findings.values() if review.comparison else ()
    verdicts = (each.outcome.verdict for each in steps)
    lines += [*consequences(review.diagnostics), f"Wrote {lock_file}. {tally(verdicts)}."]
    return "\n".join(
        [*(harmless(f"warning: {warning}") for warning in review.warnings), *map(harmless, lines)]
    )


def _fate(diagnostic: Diagnostic, refused: Collection[tuple[str, int]]) -> str:
    finding, verdict = diagnostic.finding, diagnostic.finding.outcome.verdict
    if is_unproved_in_a_script(finding):
        return f"still fails as {verdict}: {finding.claim}"
    if diagnostic.regression and ((finding.file, finding.line) in refused or not diagnostic.can_be_accepted):
        return f"still fails: {diagnostic.regression}"
    is_no_step = finding.role in (Role.MENTION, Role.UNREAD) and not finding.rule
    if is_no_step and not (diagnostic.change and diagnostic.change.new.text):
        return f"accepted: {diagnostic.regression or finding.claim}"
    return f"accepted as {verdict}: {finding.pin.formula if finding.pin else finding.claim}"


def _table(rows: Iterable[tuple[str, str]]) -> Iterator[str]:
    for heading, text in rows:
        yield f"  {heading + ':' if heading else '':<16}{harmless(text)}"


def _citations(review: Review) -> Iterator[str]:
    """What the scripts take on trust is never left out, however short the report."""
    users: dict[Ground, dict[str, None]] = defaultdict(dict)
    for finding in (each.finding for each in review.diagnostics if each.finding.origin is Origin.SCRIPT):
        for cited in finding.rests_on:
            users[cited][finding.label or f"{finding.file}:{finding.line}"] = None
    for cited, names in users.items():
        yield f"cited without proof: {ground(cited)}, on which rest: {'; '.join(names)}"


def _advice(review: Review, show: Collection[Verdict]) -> Iterator[str]:
    if any(each.can_be_accepted for each in review.diagnostics):
        yield "If all the changes are meant, run `chalkcheck lock` on the same paths."
    hidden = {each.finding.outcome.verdict for each in review.diagnostics if not is_news(each)}
    unsettled = (Verdict.CONDITIONAL, Verdict.TESTED, *ALARMS, Verdict.OPEN, Verdict.UNREAD)
    if names := [verdict for verdict in unsettled if verdict in hidden and verdict not in show]:
        yield f"`--show {','.join(names)}` lists the other steps that are not proved."


def _painted(text: str, shade: str, colour: bool) -> str:
    return f"\x1b[{shade}m{text}\x1b[0m" if colour else text
