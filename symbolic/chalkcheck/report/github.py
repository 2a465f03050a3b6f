"""The report for GitHub Actions: workflow commands, which show as annotations on a pull request."""

from collections.abc import Iterable

from chalkcheck.check.review import Diagnostic, Review
from chalkcheck.messages import Message
from chalkcheck.report.plain import consequences, details, harmless, is_news, summary

_IN_MESSAGES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTIES = _IN_MESSAGES | str.maketrans({":": "%3A", ",": "%2C"})


def github_report(review: Review) -> str:
    lines = [
        *(_command("error", each.file, each.line, "chalkcheck", [each.text]) for each in review.errors),
        *map(_annotation, filter(is_news, review.diagnostics)),
        *map(_warning, review.warnings),
        *(_command("notice", "", 0, "chalkcheck", [text]) for text in consequences(review.diagnostics)),
        summary(review),
    ]
    return "\n".join(lines)


def _warning(warning: Message) -> str:
    """That a README has no formulas is for the log, and not for every pull request."""
    if not warning.line:
        return harmless(f"warning: {warning}")
    return _command("warning", warning.file, warning.line, "chalkcheck", [warning.text])


def _annotation(diagnostic: Diagnostic) -> str:
    finding = diagnostic.finding
    rows = (f"{heading}: {text}" if heading else f"  {text}" for heading, text in details(diagnostic))
    level, title = "error" if diagnostic.fails else "warning", f"chalkcheck: {finding.outcome.verdict}"
    return _command(level, finding.file, finding.line, title, [finding.outcome.reason, *rows])


def _command(level: str, file: str, line: int, title: str, lines: Iterable[str]) -> str:
    properties = {"file": harmless(file), "line": line, "title": title}
    written = ",".join(
        f"{key}={str(value).translate(_IN_PROPERTIES)}" for key, value in properties.items() if value
    )
    message = "\n".join(map(harmless, lines)).translate(_IN_MESSAGES)
    return f"::{level} {written}::{message}"
