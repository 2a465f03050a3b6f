"""Prove or refute one claim.

The exit status is 0 if it is proved, 1 if it is refuted, and 3 otherwise.
"""

import argparse

from chalkcheck.check.review import Diagnostic, Review
from chalkcheck.check.settings import Settings
from chalkcheck.cli.options import add_timeout_option
from chalkcheck.report.json import json_report
from chalkcheck.report.text import describe_claim
from chalkcheck.steps import Verdict


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("claim", metavar="LATEX", help="the claim, in single quotes")
    add("--assume", action="append", default=[], metavar="LATEX", help="an assumption; may be repeated")
    add("--explain", action="store_true", help="outline the proof")
    add("--format", choices=("text", "json"), default="text", help="default: text")
    add_timeout_option(parser)
    parser.set_defaults(timeout=Settings.timeout)


def run(arguments: argparse.Namespace) -> int:
    from chalkcheck.check.query import finding_for

    finding = finding_for(arguments.claim, arguments.assume, Settings(timeout=arguments.timeout))
    status = {Verdict.PROVED: 0, Verdict.REFUTED: 1}.get(finding.outcome.verdict, 3)
    if arguments.format == "json":
        print(json_report(Review((Diagnostic(finding, fails=bool(status)),))))
    else:
        print(describe_claim(finding.claim, finding.assumptions, finding.outcome, explain=arguments.explain))
    return status
