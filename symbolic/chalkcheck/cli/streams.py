"""Standard output and standard error, which may be closed, or lead to a full disk."""

import errno
import io
import os
import sys
from typing import TextIO


class OutputError(Exception):
    """Standard output took no more. It is no OSError, which argparse and others would pass over."""

    def __init__(self, number: int) -> None:
        super().__init__(number)
        self.text = f"cannot write to standard output: {os.strerror(number)}"
        self.status = 141 if number == errno.EPIPE else 2  # 141 is what a shell reports of a closed pipe


class _Stream(io.TextIOWrapper):
    """It holds nothing back, so a failure shows where it happens, and not as Python exits."""

    def write(self, text: str) -> int:
        try:
            super().write(text)
            self.flush()
        except OSError as error:
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.fileno())
            if self is sys.stdout and self is not sys.stderr:  # Lost remarks must not cost the report.
                raise OutputError(error.errno or errno.EIO) from None
        return len(text)


def guard_streams() -> None:
    """After this, `print` raises an OutputError if standard output fails, and never fails otherwise."""
    sys.stdout, sys.stderr = _guarded(sys.stdout), _guarded(sys.stderr)


def _guarded(stream: TextIO | None) -> TextIO:
    if stream is None:  # It was closed from the start. Writing to what is open for reading fails likewise.
        return _Stream(io.FileIO(os.open(os.devnull, os.O_RDONLY), "w"), "utf-8", "backslashreplace")
    return _Stream(stream.buffer, stream.encoding, "backslashreplace")
