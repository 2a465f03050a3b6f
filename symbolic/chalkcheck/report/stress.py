"""The results of stress runs, for a terminal and as JSON."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from textwrap import shorten

from chalkcheck.refute.stress.findings import Experiment, Finding, Status
from chalkcheck.report.plain import counted, harmless

_LONGEST_CASE = 320


def _heading(finding: Finding) -> str:
    if not finding.tightened:
        return finding.status
    return "broken, as it should be" if finding.passed else f"{finding.status}, but it should be broken"


def _lines(finding: Finding) -> Iterator[str]:
    yield f"  {_heading(finding)}: {finding.statement}"
    place = {Status.HELD: "tightest", Status.BROKEN: "fails at", Status.INCONCLUSIVE: "because"}[
        finding.status
    ]
    case = finding.case
    if finding.status is Status.HELD:
        case = shorten(case, _LONGEST_CASE, placeholder=" … (in full with --format json)")
    for heading, text in (("ratio", finding.ratio), (place, case), ("method", finding.method)):
        if text:
            yield f"    {heading + ':':<10}{text}"


def stress_text(experiment: Experiment) -> str:
    place = [f"{experiment.file}:{experiment.line}: {experiment.title}".rstrip()] if experiment.file else []
    lines = [line for finding in experiment.findings for line in _lines(finding)]
    return "\n".join(map(harmless, place + lines if place else [line[2:] for line in lines]))


def stress_summary(experiments: Sequence[Experiment]) -> str:
    counts = Counter(_heading(finding) for experiment in experiments for finding in experiment.findings)
    parts = "; ".join(f"{count} {heading}" for heading, count in counts.most_common())
    return f"{counted(counts.total(), 'bound')}{': ' if parts else ''}{parts}."


def stress_json(experiments: Sequence[Experiment]) -> str:
    def finding(each: Finding) -> dict[str, object]:
        return {**asdict(each), "ratio": each.ratio, "passed": each.passed}

    runs = [{**asdict(each), "findings": list(map(finding, each.findings))} for each in experiments]
    return json.dumps({"version": 1, "experiments": runs}, indent=1)
