"""Reading and writing files, and naming them to the user."""

import io
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

_buffers: ContextVar[Mapping[str, bytes] | None] = ContextVar("buffers", default=None)


@contextmanager
def as_typed(texts: Mapping[Path, str]) -> Iterator[None]:
    """Meanwhile this thread reads an editor's texts in place of their files."""
    typed = {os.path.realpath(path): text.encode(errors="replace") for path, text in texts.items()}
    token = _buffers.set(typed)
    try:
        yield
    finally:
        _buffers.reset(token)


def buffer_of(path: str | Path) -> bytes | None:
    buffers = _buffers.get()
    return buffers.get(os.path.realpath(path)) if buffers else None


def has_buffers() -> bool:
    return bool(_buffers.get())


def is_file(path: str | Path) -> bool:
    return os.path.isfile(path) or buffer_of(path) is not None


def size_of(path: str | Path) -> int:
    return os.stat(path).st_size if (typed := buffer_of(path)) is None else len(typed)


def opened(path: str | Path) -> io.BufferedReader | io.BytesIO:
    return open(path, "rb") if (typed := buffer_of(path)) is None else io.BytesIO(typed)


def read_text(path: str | Path) -> str:
    with io.TextIOWrapper(opened(path), "utf-8-sig", "replace") as file:
        return file.read()


def stamps(files: Iterable[str]) -> dict[str, tuple[int, int]]:
    """The time and the size of each that exists."""
    found = {}
    for file in files:
        with suppress(OSError):
            status = os.stat(file)
            found[file] = (status.st_mtime_ns, status.st_size)
    return found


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
