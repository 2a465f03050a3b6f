"""An outcome as Markdown with mathematics, which notebooks typeset."""

import re
from collections.abc import Iterable, Iterator, Sequence

from chalkcheck.check.review import Review
from chalkcheck.remarks import Example
from chalkcheck.report.plain import summary
from chalkcheck.report.prose import rendered, suggestion
from chalkcheck.steps import Outcome, Verdict


def markdown(claim: str, assumptions: Sequence[str], outcome: Outcome) -> str:
    return "\n\n".join(_paragraphs(claim, assumptions, outcome))


def markdown_report(review: Review) -> str:
    """What needs attention, and a summary."""
    blocks = [
        f"Line {each.line}, {markdown(each.claim, each.assumptions, each.outcome)}"
        for each in (diagnostic.finding for diagnostic in review.diagnostics if diagnostic.needs_attention)
    ]
    return "\n\n---\n\n".join([*blocks, summary(review)])


def _paragraphs(claim: str, assumptions: Sequence[str], outcome: Outcome) -> Iterator[str]:
    if outcome.verdict is Verdict.UNREAD:  # Its text is the user's, and may be anything.
        yield from (f"**{outcome.verdict}**: {_escaped(outcome.reason)}", _escaped(claim))
        return
    yield f"**{outcome.verdict}**: {_prose(outcome.reason)}"
    yield f"$${claim}$$"
    if assumptions:
        yield f"Assuming {_formulas(assumptions)}."
    if outcome.provided:
        yield f"Provided that {_formulas(outcome.provided)}."
    if outcome.needs:
        yield f"It needs {_formulas(outcome.needs)}."
    if outcome.counterexample:
        yield from _counterexample(outcome.counterexample)
    if outcome.suggestion:
        yield f"Suggestion: {_prose(suggestion(outcome))}"
    if outcome.rule:
        yield f"Rule: `{outcome.rule}`."
    if outcome.outline:
        yield "\n".join(f"1. {_prose(line)}" for line in outcome.outline)


def _counterexample(example: Example) -> Iterator[str]:
    if example.values:
        yield f"Counterexample: {_formulas(f'{symbol} = {value}' for symbol, value in example.values)}."
    if example.table:
        rows = ["|".join(f"${cell}$".replace("|", r"\vert ") for cell in row) for row in example.table]
        rows.insert(1, "|".join("-" * len(example.table[0])))
        yield "\n".join(f"|{row}|" for row in rows)
    if example.sides:
        yield "The left side is ${}$, and the right side ${}$.".format(*example.sides)


def _formulas(formulas: Iterable[str]) -> str:
    return ", ".join(f"${formula}$" for formula in formulas)


def _prose(text: str) -> str:
    return rendered(
        text, _escaped, lambda formula: "$" + formula.replace("<", r"\lt ").replace(">", r"\gt ") + "$"
    )


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>&$#|~!\n]", lambda found: f"&#{ord(found[0])};", text)
