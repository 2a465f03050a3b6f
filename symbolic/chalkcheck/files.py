"""Writing files, and naming them to the user."""

import os
from contextlib import suppress
from pathlib import Path


def write_atomically(path: Path, content: str | bytes) -> None:
    """Readers find the old file or the new one, never a part of either."""
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    try:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, relative(path)) from None  # not the draft's name
    finally:
        with suppress(OSError):
            draft.unlink()


def relative(path: str | Path) -> str:
    """The one name that a file goes by in reports and in the lock: its path from the working folder."""
    real = os.path.realpath(path)
    on_this_drive = Path(real).drive == Path.cwd().drive
    return Path(os.path.relpath(real) if on_this_drive else real).as_posix()
