"""Check again whenever a file changes, until Ctrl-C."""

import argparse
import os
import sys
import time
from collections.abc import Iterable
from contextlib import suppress

from chalkcheck.check.lock.file import LOCK_FILE
from chalkcheck.check.settings import SETTINGS_FILES
from chalkcheck.check.sources import find_sources
from chalkcheck.cli.check import check, configure
from chalkcheck.cli.options import settings_from
from chalkcheck.cli.terminal import complain
from chalkcheck.messages import InputError

__all__ = ["configure", "run"]

_PAUSE = 0.25  # seconds between looks


def run(arguments: argparse.Namespace) -> int:
    find_sources(
        arguments.paths, settings_from(arguments)
    )  # Bad usage ends the command; later trouble does not.
    files: set[str] = {LOCK_FILE, *SETTINGS_FILES}
    with suppress(KeyboardInterrupt):
        while True:
            seen = _stamps(files | _sources(arguments))
            if sys.stdout.isatty():
                print("\x1b[H\x1b[2J", end="")
            began = time.time_ns()
            try:
                files |= set(check(arguments)[0].files)
            except InputError as error:
                complain(error.message)
            print(f"Checked at {time.strftime('%X')}. Watching for changes; Ctrl-C ends it.", flush=True)
            # A file that came to light in this check is as it was read, unless it was saved since.
            seen = {
                file: stamp for file, stamp in _stamps(files).items() if not began < stamp[0] < time.time_ns()
            } | seen
            while _stamps(files | _sources(arguments)) == seen:
                time.sleep(_PAUSE)
            time.sleep(_PAUSE)  # Let the editor finish saving.
    return 0


def _sources(arguments: argparse.Namespace) -> set[str]:
    try:
        return set(find_sources(arguments.paths, settings_from(arguments)))
    except InputError:
        return set()


def _stamps(files: Iterable[str]) -> dict[str, tuple[int, int]]:
    stamps = {}
    for file in files:
        with suppress(OSError):
            status = os.stat(file)
            stamps[file] = (status.st_mtime_ns, status.st_size)
    return stamps
