"""Check again whenever a file changes, until Ctrl-C."""

import argparse
import os
import signal
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from chalkcheck.check.lock.file import LOCK_FILE
from chalkcheck.check.settings import SETTINGS_FILES
from chalkcheck.check.sources import find_sources
from chalkcheck.cli.check import check, configure
from chalkcheck.cli.options import settings_from
from chalkcheck.cli.streams import OutputError
from chalkcheck.cli.terminal import complain, message_of, prepare_process
from chalkcheck.messages import InputError

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

__all__ = ["configure", "run"]

_PAUSE = 0.25  # seconds between looks


def run(arguments: argparse.Namespace) -> int:
    # Bad usage ends the command; later trouble does not.
    find_sources(arguments.paths, settings_from(arguments))
    files: set[str] = {LOCK_FILE, *SETTINGS_FILES}
    with suppress(KeyboardInterrupt):
        while True:
            seen = _stamps(files | _sources(arguments))
            if sys.stdout.isatty():
                print("\x1b[H\x1b[2J", end="", flush=True)
            began = time.time_ns()
            files.update(_check_afresh(arguments))
            print(f"Checked at {time.strftime('%X')}. Watching for changes; Ctrl-C ends it.", flush=True)
            # A file that came to light in this check is as it was read, unless it was saved since.
            seen = {
                file: stamp for file, stamp in _stamps(files).items() if not began < stamp[0] < time.time_ns()
            } | seen
            while _stamps(files | _sources(arguments)) == seen:
                time.sleep(_PAUSE)
            time.sleep(_PAUSE)  # Let the editor finish saving.
    return 0


def _check_afresh(arguments: argparse.Namespace) -> tuple[str, ...]:
    """The files that were read. It takes a new process, as Python never imports a module twice."""
    from multiprocessing import get_context

    context = get_context("spawn")
    incoming, outgoing = context.Pipe(duplex=False)
    process = context.Process(target=_check_and_tell, args=(arguments, outgoing))
    process.start()
    outgoing.close()
    try:
        if isinstance(answer := incoming.recv(), OutputError):
            raise answer
        return tuple(answer)
    except EOFError:
        return ()
    except KeyboardInterrupt:
        process.terminate()
        raise
    finally:
        process.join()


def _check_and_tell(arguments: argparse.Namespace, outgoing: "Connection") -> None:
    prepare_process()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The watcher hears Ctrl-C too, and passes it on.
    with suppress(KeyboardInterrupt):
        try:
            outgoing.send(check(arguments)[0].files)
        except (InputError, OSError) as error:
            complain(message_of(error))
        except OutputError as error:
            outgoing.send(error)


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
