"""The report for GitHub Actions: workflow commands, which show as annotations, and the job's summary.

GitHub shows ten annotations of each level for a step, so the summary lists everything.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import accumulate

from chalkcheck.check.review import Diagnostic, Review
from chalkcheck.messages import Message
from chalkcheck.report.plain import consequences, details, harmless, is_news, summary
from chalkcheck.report.text import describe

SUMMARY_LIMIT = 2**20  # bytes for a step; GitHub drops the whole of a summary that is larger
_FRAME = 1000  # bytes that are kept for all but the entries
_LONGEST_LINE = 300  # characters of an entry that is cut down
_IN_MESSAGES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTIES = _IN_MESSAGES | str.maketrans({":": "%3A", ",": "%2C"})


def github_report(review: Review) -> str:
    lines = [
        *(_command("error", each.file, each.line, "chalkcheck", [each.text]) for each in review.errors),
        *map(_annotation, filter(is_news, review.diagnostics)),
        *(_warning(each, fails=review.strict) for each in review.warnings),
        *(_command("notice", "", 0, "chalkcheck", [text]) for text in consequences(review.diagnostics)),
        summary(review),
    ]
    return "\n".join(lines)


def job_summary(review: Review, taken: int = 0) -> bytes:
    """Markdown that fits beside the bytes that are `taken`. Users' text stands in a block of code."""
    room = SUMMARY_LIMIT - taken - _FRAME
    if room < 0:
        return b""
    news = sorted(filter(is_news, review.diagnostics), key=lambda each: not each.fails)
    entries = [
        *(harmless(f"error: {error}") for error in review.errors),
        *map(describe, news),
        *(harmless(f"warning: {warning}") for warning in review.warnings),
        *map(harmless, consequences(review.diagnostics)),
    ]
    block, remark = fenced("\n\n".join(entries)), ""
    if len(_encoded(block)) > room:
        lines = _first_lines(entries, room)
        block = fenced("\n".join(lines))
        remark = f"There is room for the first lines of {len(lines)} of {len(entries)}. The log has them all."
    paragraphs = ["### chalkcheck", summary(review), remark, block]
    return _encoded("".join(f"\n{each}\n" for each in paragraphs if each))


def _first_lines(entries: Sequence[str], room: int) -> list[str]:
    lines = [entry.partition("\n")[0][:_LONGEST_LINE] for entry in entries]
    room -= 2 * _LONGEST_LINE  # for the fences
    sizes = accumulate(len(_encoded(line)) + 1 for line in lines)
    return [line for line, size in zip(lines, sizes, strict=True) if size <= room]


def fenced(text: str) -> str:
    """No run of backticks in the text is long enough to end the block."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return text and f"{fence}text\n{text}\n{fence}"


def _encoded(text: str) -> bytes:
    return text.encode(errors="backslashreplace")


def _warning(warning: Message, *, fails: bool) -> str:
    """That a README has no formulas is for the log, and not for every pull request."""
    if not warning.line and not fails:
        return harmless(f"warning: {warning}")
    return _command("error" if fails else "warning", warning.file, warning.line, "chalkcheck", [warning.text])


def _annotation(diagnostic: Diagnostic) -> str:
    finding = diagnostic.finding
    rows, lead = [], ""
    for heading, text in details(diagnostic):  # A row of carets must stay beneath its formula.
        lead = f"{heading}: " if heading else " " * len(lead)
        rows.append(lead + text)
    level, title = "error" if diagnostic.fails else "warning", f"chalkcheck: {finding.outcome.verdict}"
    return _command(level, finding.file, finding.line, title, [finding.outcome.reason, *rows])


def _command(level: str, file: str, line: int, title: str, lines: Iterable[str]) -> str:
    properties = {"file": harmless(file), "line": line, "title": title}
    written = ",".join(
        f"{key}={str(value).translate(_IN_PROPERTIES)}" for key, value in properties.items() if value
    )
    message = "\n".join(map(harmless, lines)).translate(_IN_MESSAGES)
    return f"::{level} {written}::{message}"
