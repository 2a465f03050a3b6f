"""The report for programs. docs/json.md describes it."""

import json
from collections import Counter

from chalkcheck.check.review import Diagnostic, Review
from chalkcheck.remarks import Example, Place

VERSION = 1


def json_report(review: Review) -> str:
    report = {
        "version": VERSION,
        "steps": [_step(diagnostic) for diagnostic in review.diagnostics],
        "summary": Counter(diagnostic.finding.outcome.verdict for diagnostic in review.diagnostics),
        "warnings": review.warnings,
        "errors": review.errors,
    }
    return json.dumps(report, default=vars)


def _step(diagnostic: Diagnostic) -> dict[str, object]:
    finding, outcome, before = diagnostic.finding, diagnostic.finding.outcome, diagnostic.before
    return {
        "file": finding.file,
        "line": finding.line,
        "claim": finding.claim,
        "verdict": outcome.verdict,
        "assumptions": finding.assumptions,
        "provided": outcome.provided,
        "needs": outcome.needs,
        "reason": outcome.reason,
        "counterexample": outcome.counterexample and _example(outcome.counterexample),
        "suggestion": outcome.suggestion,
        "rule": outcome.rule,
        "flaw": finding.flaw and _span(finding.flaw),
        "fix": finding.fix and {**_span(finding.fix.place), "text": finding.fix.text},
        "source": finding.source,
        "label": finding.label,
        "role": finding.role,
        "definitions": finding.definitions,
        "rests_on": finding.rests_on,
        "outline": outcome.outline,
        "tested": outcome.tested,
        "interrupted": outcome.interrupted,
        "fails": diagnostic.fails,
        "regression": diagnostic.regression or None,
        "locked": before and {"verdict": before.verdict, "claim": before.claim, "provided": before.provided},
        "change": diagnostic.change,
    }


def _span(place: Place) -> dict[str, object]:
    return {name: getattr(place, name) for name in ("file", "line", "column", "end_line", "end_column")}


def _example(example: Example) -> dict[str, object]:
    return {"values": dict(example.values), "sides": example.sides, "table": example.table}
