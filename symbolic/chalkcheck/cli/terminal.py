"""What the commands say on standard error, and whether they may use colour."""

import gc
import io
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from chalkcheck.messages import Message


def prepare_process() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # End the workers, as on Ctrl-C.
    gc.set_threshold(200_000)  # Imports and reading make many objects that last, and few cycles.


def complain(message: Message) -> None:
    from chalkcheck.report.plain import harmless

    print(harmless(f"chalkcheck: error: {message}"), file=sys.stderr)


def wants_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None] | None]:
    """A bar on a terminal, which appears when the first step has been judged and leaves no trace."""
    if not sys.stderr.isatty():
        yield None
        return
    guard = threading.Lock()
    with ExitStack() as stack:

        @cache
        def bar() -> Callable[[int, int], None]:
            from rich.console import Console
            from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

            columns = ("Checking", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
            display = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
            task = stack.enter_context(display).add_task("")
            return lambda done, total: display.update(task, completed=done, total=total)

        def advance(done: int, total: int) -> None:
            with guard:
                bar()(done, total)

        yield advance
