"""Wording that the reports share."""

import re
import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from chalkcheck.check.findings import Ground
from chalkcheck.check.review import Diagnostic, Review
from chalkcheck.remarks import Example, Fix
from chalkcheck.report.marks import underlined
from chalkcheck.steps import Outcome, Role, Verdict

_CONTROL = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def harmless(text: str) -> str:
    """One line that cannot steer a terminal or the log of a CI job, whatever the notes hold."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text).replace("##[", "## [")


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def tally(verdicts: Iterable[Verdict]) -> str:
    counts = Counter(verdicts)
    parts = ", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict])
    return f"{counted(counts.total(), 'step')}: {parts}" if parts else "0 steps"


def summary(review: Review) -> str:
    failures = sum(diagnostic.fails for diagnostic in review.diagnostics)
    held = sum(diagnostic.held for diagnostic in review.diagnostics)
    sentences = [tally(diagnostic.finding.outcome.verdict for diagnostic in review.diagnostics)]
    if held:
        sentences.append(f"The lock holds {counted(held, 'known alarm')}")
    if review.deleted:
        sentences.append(f"Gone since the lock: {counted(review.deleted, 'established step')}")
    if review.unlocked:
        sentences.append(f"Not yet in the lock: {counted(review.unlocked, 'formula')}")
    if broken := {error.file for error in review.errors if error.file}:
        sentences.append(f"{counted(len(broken), 'file')} could not be checked")
    if review.warnings_fail:
        sentences.append(f"The check is strict, and fails on {counted(len(review.warnings), 'warning')}")
    if failures:
        sentences.append(f"{counted(failures, 'step')} {'fails' if failures == 1 else 'fail'} the check")
    elif review.locked and not review.errors:
        sentences.append("No regression against the lock")
    return ". ".join(sentences) + "."


def is_news(diagnostic: Diagnostic) -> bool:
    """One false lemma may leave a hundred steps open, and they must not drown it."""
    return diagnostic.needs_attention and not diagnostic.merely_follows


def causes(failures: Sequence[Diagnostic]) -> Sequence[Diagnostic]:
    """The failures to show. If all merely follow, the first says from what."""
    return list(filter(is_news, failures)) or failures[:1]


def consequences(diagnostics: Iterable[Diagnostic]) -> Iterator[str]:
    if files := Counter(each.finding.file for each in diagnostics if each.merely_follows):
        places = ", ".join(f"{count} in {file}" for file, count in files.items())
        yield f"open only for want of a step that fails: {places}"


def details(diagnostic: Diagnostic, *, explain: bool = False) -> Iterator[tuple[str, str]]:
    """Headings with their text. An empty heading continues the one above."""
    finding, before, change = diagnostic.finding, diagnostic.before, diagnostic.change
    if diagnostic.regression or diagnostic.remark:
        yield ("regression", diagnostic.regression) if diagnostic.regression else ("note", diagnostic.remark)
    if change:
        yield from listed("locked as", underlined(change.old, harmless))
        yield from listed("now", underlined(change.new, harmless) if change.new.text else ["(nothing)"])
    elif diagnostic.regression and before:
        yield "locked as", before.claim
    if diagnostic.regression and before:
        yield from listed("then provided", before.provided)
    if diagnostic.can_be_accepted:
        yield "if it is meant", acceptance(diagnostic)
    if not (finding.flaw or (change and finding.role in (Role.MENTION, Role.UNREAD))):
        yield from reading(finding.claim, finding.assumptions, finding.outcome)
        yield from listed("where", finding.definitions)
    yield from listed("rests on", map(ground, finding.rests_on))
    yield from evidence(finding.outcome, explain=explain)
    if finding.fix:
        yield "fix", _edit(finding.fix)
    if finding.rule:
        yield "rule", finding.rule


def _edit(fix: Fix) -> str:
    place = fix.place
    typed = place.source[place.column - 1 : place.end_column - 1].strip()
    edit = f"replace `{typed}` with `{fix.text.strip()}`" if fix.text.strip() else f"delete `{typed}`"
    return f"{edit} at line {place.line}, column {place.column}"


def acceptance(diagnostic: Diagnostic) -> str:
    place = shlex.quote(f"{diagnostic.finding.file}:{diagnostic.finding.line}")
    return f"chalkcheck lock --accept{'=' if place.startswith('-') else ' '}{place}"


def reading(claim: str, assumptions: Sequence[str], outcome: Outcome) -> Iterator[tuple[str, str]]:
    yield "written as" if outcome.verdict is Verdict.UNREAD else "read as", claim
    yield from listed("assuming", assumptions)


def evidence(outcome: Outcome, *, explain: bool) -> Iterator[tuple[str, str]]:
    yield from listed("provided", outcome.provided)
    yield from listed("needs", outcome.needs)
    if outcome.counterexample:
        yield from listed("counterexample", _counterexample(outcome.counterexample))
    if outcome.suggestion:
        yield "suggestion", outcome.suggestion
    if explain:
        yield from listed("proof", outcome.outline)


def listed(heading: str, texts: Iterable[str]) -> Iterator[tuple[str, str]]:
    for position, text in enumerate(texts):
        yield "" if position else heading, text


def ground(cited: Ground) -> str:
    return f"{cited.label or cited.claim} ({cited.file}:{cited.line})"


def _counterexample(example: Example) -> Iterator[str]:
    if example.values:
        yield ", ".join(f"{symbol} = {_number(value)}" for symbol, value in example.values)
    table = [list(map(_number, row)) for row in example.table]
    widths = [max(map(len, column)) for column in zip(*table, strict=False)]
    for row in table:
        yield " | ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=False)).rstrip()
    if example.sides:
        yield "the left side is {}, and the right side {}".format(*map(_number, example.sides))


def _number(latex: str) -> str:
    """A fraction that stands alone, or as an entry of a list, reads better with a slash."""
    return re.sub(r"(?<![^\s(,-])\\frac\{(\d+)\}\{(\d+)\}(?=$|,|\))", r"\1/\2", latex)
