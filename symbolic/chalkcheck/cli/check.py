"""Check scripts and notes, and compare them with chalkcheck.lock if there is one."""

import argparse
import os
from collections.abc import Callable

from chalkcheck.check.audience import Audience
from chalkcheck.check.findings import Account
from chalkcheck.check.lock.file import read_lock
from chalkcheck.check.review import Review
from chalkcheck.check.workspace import Workspace
from chalkcheck.cli.options import add_checking_options, settings_from
from chalkcheck.cli.terminal import complain, progress_bar, wants_colour
from chalkcheck.messages import InputError
from chalkcheck.report.concise import concise_report
from chalkcheck.report.github import github_report, job_summary
from chalkcheck.report.json import json_report
from chalkcheck.report.text import text_report
from chalkcheck.steps import Verdict


def configure(parser: argparse.ArgumentParser) -> None:
    add_checking_options(parser)
    add = parser.add_argument
    add(
        "--format",
        choices=("text", "concise", "json", "github", "html"),
        default="text",
        help="default: text",
    )
    add("--strict", action="store_true", help="fail on warnings too")
    about = "list the steps with these verdicts too, as in open,unread; or all"
    add("--show", type=_verdicts, default=(), metavar="VERDICTS", help=about)
    add("--explain", action="store_true", help="outline the proof of each step that is listed")


def run(arguments: argparse.Namespace) -> int:
    with Workspace(settings_from(arguments)) as workspace:
        return check(arguments, workspace)[1].status


def check(
    arguments: argparse.Namespace, workspace: Workspace, is_stale: Callable[[], bool] = bool
) -> tuple[Account, Review]:
    lock = read_lock()
    with progress_bar() as progress:
        workspace.begin(Audience(progress, is_stale))
        account, reviewed = workspace.check(arguments.paths, lock)
    if arguments.format == "json":
        print(json_report(reviewed))
    elif arguments.format == "github":
        _tell_github(reviewed)
    elif arguments.format == "concise":
        print(*concise_report(reviewed, arguments.show), sep="", end="")
    elif arguments.format == "html":
        from chalkcheck.report.html import html_report

        print(html_report(reviewed, account.sources, workspace.settings.preamble))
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
