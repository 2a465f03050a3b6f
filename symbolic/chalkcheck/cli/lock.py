"""Record the mathematics and its verdicts in chalkcheck.lock, so that `check` fails on a harmful change.

The entries of other files are kept.
"""

import argparse
from dataclasses import replace

from chalkcheck.check.audience import Audience
from chalkcheck.check.lock.entries import Lock
from chalkcheck.check.lock.file import LOCK_FILE, read_lock, with_main_documents, write_lock
from chalkcheck.check.lock.updating import all_but, updated
from chalkcheck.check.workspace import Workspace
from chalkcheck.cli.options import add_checking_options, settings_from
from chalkcheck.cli.terminal import complain, progress_bar
from chalkcheck.files import relative
from chalkcheck.messages import InputError
from chalkcheck.report.text import lock_report


def configure(parser: argparse.ArgumentParser) -> None:
    add_checking_options(parser)
    about = "accept only the regression that `check` reports there; it may be given more than once"
    parser.add_argument("--accept", action="append", type=_place, default=[], metavar="FILE:LINE", help=about)


def run(arguments: argparse.Namespace) -> int:
    settings = replace(settings_from(arguments), afresh=True)  # What is locked is never taken on trust.
    lock, files = read_lock(), [file for file, _ in arguments.accept]
    if files and lock is None:
        raise InputError("there is no lock to accept a change into; run `chalkcheck lock` without --accept")
    paths = with_main_documents(arguments.paths or files or settings.paths, lock)
    if lock and files and not settings.preamble:  # The command that the report names has none.
        editions = (lock.editions[name] for name in map(relative, paths) if name in lock.editions)
        settings = replace(settings, preamble=next((each.preambles for each in editions), ()))
    with Workspace(settings) as workspace, progress_bar() as progress:
        workspace.begin(Audience(progress))
        account = workspace.account(paths)
        # The lock is read again, as another command may have locked other files meanwhile.
        reviewed = workspace.review(account, read_lock() or Lock())
    for error in reviewed.errors:
        complain(error)
    if reviewed.errors:
        return 2
    assert reviewed.comparison is not None
    refused = all_but(reviewed.comparison.regressions, arguments.accept)
    write_lock(updated(reviewed.comparison, paths, refused))
    print(lock_report(reviewed, LOCK_FILE, {(each.file, each.line) for each in refused}))
    return 0


def _place(text: str) -> tuple[str, int]:
    file, _, line = text.rpartition(":")
    if not (file and line.isdecimal()):
        raise argparse.ArgumentTypeError("give a file and a line, as in notes.tex:14")
    return relative(file), int(line)
