"""Record the present verdicts in chalkcheck.lock, so that `check` fails on whatever makes them worse.

The entries of other files are kept.
"""

import argparse
from dataclasses import replace

from chalkcheck.check.accounts import account_of
from chalkcheck.check.lock.file import LOCK_FILE, read_lock, with_main_documents, write_lock
from chalkcheck.check.review import review, updated
from chalkcheck.cli.options import add_checking_options, settings_from
from chalkcheck.cli.terminal import complain, progress_bar
from chalkcheck.report.text import lock_report


def configure(parser: argparse.ArgumentParser) -> None:
    add_checking_options(parser)


def run(arguments: argparse.Namespace) -> int:
    settings = replace(settings_from(arguments), afresh=True)  # What is locked is never taken on trust.
    paths = with_main_documents(arguments.paths or settings.paths, read_lock())
    with progress_bar() as progress:
        account = account_of(paths, settings, progress)
    lock = read_lock()  # Again, as another command may have locked other files meanwhile.
    reviewed = review(account, lock)
    for error in reviewed.errors:
        complain(error)
    if reviewed.errors:
        return 2
    write_lock(updated(lock or (), account, paths))
    print(lock_report(reviewed, LOCK_FILE))
    return 0
