"""One `file:line:column: rule: message` a line, for an editor's list of errors and for grep."""

from collections.abc import Collection, Iterator

from chalkcheck.check.findings import Finding
from chalkcheck.check.review import Diagnostic, Review
from chalkcheck.remarks import Place
from chalkcheck.report.plain import evidence, harmless, is_news
from chalkcheck.steps import ALARMS, Verdict


def concise_report(review: Review, show: Collection[Verdict] = ()) -> Iterator[str]:
    """Each line with its end. There is none if nothing needs attention."""
    for each in review.diagnostics:
        if is_news(each) or each.finding.outcome.verdict in show:
            place = place_of(each.finding)
            yield _line(place.file, place.line, place.column, rule_of(each), message_of(each))
    for rule, messages in (("warning", review.warnings), ("error", review.errors)):
        yield from (_line(each.file, each.line, 0, rule, each.text) for each in messages if each.file)


def place_of(finding: Finding) -> Place:
    """The part that is wrong if a rule names one, or else the step, or else its line."""
    return finding.flaw or finding.span or Place(finding.file, finding.line, "")


def rule_of(diagnostic: Diagnostic) -> str:
    """The rule behind an alarm, or else "regression", or else the verdict."""
    return diagnostic.finding.rule or (
        "regression" if diagnostic.regression else diagnostic.finding.outcome.verdict
    )


def message_of(diagnostic: Diagnostic) -> str:
    """What is wrong, and the evidence, in a few sentences."""
    outcome, change = diagnostic.finding.outcome, diagnostic.change
    if (worse := diagnostic.regression or diagnostic.remark) and outcome.verdict not in ALARMS:
        return f"{worse} Locked as: {change.old.text}" if change else worse
    rows = evidence(outcome, explain=False)
    said = (f". {heading.capitalize()}: {text}" if heading else f"; {text}" for heading, text in rows)
    details = "".join(each.removesuffix(".") for each in said)
    return outcome.reason.removesuffix(".") + details if details else outcome.reason


def _line(file: str, line: int, column: int, rule: str, message: str) -> str:
    return harmless(f"{file}:{line or 1}:{column or 1}: {rule}: {message}") + "\n"
