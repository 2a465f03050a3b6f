"""Check scripts and notes, and compare them with chalkcheck.lock if there is one."""

import argparse
import os
from dataclasses import replace

from chalkcheck.check.accounts import account_of
from chalkcheck.check.findings import Account
from chalkcheck.check.lock.file import locks_elsewhere, read_lock, with_main_documents
from chalkcheck.check.review import Review, review
from chalkcheck.cli.options import add_checking_options, settings_from
from chalkcheck.cli.terminal import complain, progress_bar, wants_colour
from chalkcheck.messages import InputError
from chalkcheck.report.github import github_report, job_summary
from chalkcheck.report.json import json_report
from chalkcheck.report.text import text_report
from chalkcheck.steps import Verdict


def configure(parser: argparse.ArgumentParser) -> None:
    add_checking_options(parser)
    add = parser.add_argument
    add("--format", choices=("text", "json", "github", "html"), default="text", help="default: text")
    add("--strict", action="store_true", help="fail on warnings too")
    about = "list the steps with these verdicts too, as in open,unread; or all"
    add("--show", type=_verdicts, default=(), metavar="VERDICTS", help=about)
    add("--explain", action="store_true", help="outline the proof of each step that is listed")


def run(arguments: argparse.Namespace) -> int:
    return check(arguments)[1].status


def check(arguments: argparse.Namespace) -> tuple[Account, Review]:
    settings, lock = settings_from(arguments), read_lock()
    with progress_bar() as progress:
        account = account_of(with_main_documents(arguments.paths or settings.paths, lock), settings, progress)
    if lock is None:
        account = replace(account, warnings=(*account.warnings, *locks_elsewhere(account.sources)))
    reviewed = review(account, lock, settings)
    if arguments.format == "json":
        print(json_report(reviewed))
    elif arguments.format == "github":
        _tell_github(reviewed)
    elif arguments.format == "html":
        from chalkcheck.report.html import html_report

        print(html_report(reviewed, account.sources, settings.preamble))
    elif reviewed.diagnostics:
        print(text_report(reviewed, arguments.show, explain=arguments.explain, colour=wants_colour()))
    for error in reviewed.errors:
        complain(error)
    return account, reviewed


def _tell_github(reviewed: Review) -> None:
    print(github_report(reviewed))
    if file := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            with open(file, "ab") as summary:
                summary.write(job_summary(reviewed, taken=os.path.getsize(file)))
        except OSError as error:
            raise InputError(f"cannot write the job summary: {error.strerror}", file) from None


def _verdicts(names: str) -> tuple[Verdict, ...]:
    try:
        return tuple(Verdict) if names == "all" else tuple(Verdict(name.strip()) for name in names.split(","))
    except ValueError:
        raise argparse.ArgumentTypeError(f"choose from {','.join(Verdict)}, or all") from None
