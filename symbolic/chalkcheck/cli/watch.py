"""Check again whenever a file changes, until Ctrl-C."""

import argparse
import sys
import time
from contextlib import suppress

from chalkcheck.check.audience import Stale
from chalkcheck.check.lock.file import LOCK_FILE
from chalkcheck.check.settings import SETTINGS_FILES
from chalkcheck.check.sources import find_sources
from chalkcheck.check.workspace import Workspace
from chalkcheck.cli.check import check, configure
from chalkcheck.cli.options import settings_from
from chalkcheck.cli.terminal import complain, message_of
from chalkcheck.files import stamps
from chalkcheck.messages import InputError

__all__ = ["configure", "run"]

_PAUSE = 0.25  # seconds between looks


def run(arguments: argparse.Namespace) -> int:
    # Bad usage ends the command; later trouble does not.
    find_sources(arguments.paths, settings := settings_from(arguments))
    files: set[str] = {LOCK_FILE, *SETTINGS_FILES}
    with suppress(KeyboardInterrupt), Workspace(settings, lasting=True) as workspace:
        while True:
            with suppress(Stale):
                _check_and_wait(arguments, workspace, files)
            time.sleep(_PAUSE)  # Let the editor finish saving.
    return 0


def _check_and_wait(arguments: argparse.Namespace, workspace: Workspace, files: set[str]) -> None:
    """The files that come to light are added to those that are watched."""
    seen, began = stamps(files | _sources(arguments)), time.time_ns()
    looked = time.monotonic()

    def is_stale() -> bool:
        nonlocal looked
        if time.monotonic() < looked + _PAUSE:
            return False
        if stamps(seen) != seen:
            return True
        looked = time.monotonic()
        return False

    if sys.stdout.isatty():
        print("\x1b[H\x1b[2J", end="", flush=True)
    try:
        workspace.configure(settings_from(arguments))
        files.update(check(arguments, workspace, is_stale)[0].files)
    except (InputError, OSError) as error:
        complain(message_of(error))
    print(f"Checked at {time.strftime('%X')}. Watching for changes; Ctrl-C ends it.", flush=True)
    # A file that came to light in this check is as it was read, unless it was saved since.
    seen = {file: at for file, at in stamps(files).items() if not began < at[0] < time.time_ns()} | seen
    while stamps(files | _sources(arguments)) == seen:
        time.sleep(_PAUSE)


def _sources(arguments: argparse.Namespace) -> set[str]:
    try:
        return set(find_sources(arguments.paths, settings_from(arguments)))
    except InputError:
        return set()
