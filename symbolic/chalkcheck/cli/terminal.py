"""What the commands say on standard error, and whether they may use colour."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from chalkcheck.check.findings import Progress
from chalkcheck.cli.streams import guard_streams
from chalkcheck.messages import InputError, Message

_PATIENCE = 1.5  # seconds for which no progress is shown


def prepare_process() -> None:
    guard_streams()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # End the workers, as on Ctrl-C.
    gc.set_threshold(2_000_000, 1, 1)  # Imports and reading make many objects that last, and few cycles.


def complain(message: Message) -> None:
    from chalkcheck.report.plain import harmless

    print(harmless(f"chalkcheck: error: {message}"), file=sys.stderr)


def message_of(error: InputError | OSError) -> Message:
    if isinstance(error, InputError):
        return error.message
    return Message(error.strerror or str(error), str(error.filename or ""))


def wants_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


@contextmanager
def progress_bar() -> Iterator[Progress | None]:
    """A bar on a terminal, which appears only if the work takes a while, and leaves no trace."""
    if not sys.stderr.isatty():
        yield None
        return
    counts, finished = {"completed": 0, "total": 0}, threading.Event()
    drawing = threading.Thread(target=_draw, args=(counts, finished))
    drawing.start()
    try:
        yield lambda done, total: counts.update(completed=done, total=total)
    finally:
        finished.set()
        drawing.join()


def _draw(counts: Mapping[str, int], finished: threading.Event) -> None:
    if finished.wait(_PATIENCE):
        return
    from rich import progress
    from rich.console import Console

    columns = ("Checking", progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeElapsedColumn())
    console = Console(stderr=True)
    with progress.Progress(*columns, console=console, transient=True, redirect_stdout=False) as display:
        task = display.add_task("", total=None)
        while not finished.wait(0.1):
            display.update(task, completed=counts["completed"], total=counts["total"] or None)
