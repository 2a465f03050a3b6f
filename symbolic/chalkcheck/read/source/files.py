"""The files of a project: which may be read, and how much."""

import os
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, takewhile
from pathlib import Path

from chalkcheck.files import is_file, read_text, size_of
from chalkcheck.messages import InputError, Message
from chalkcheck.read.source.tree import Missing, Reason
from chalkcheck.remarks import Place

MOST_BYTES = 5_000_000  # of one document, with all that it includes
MOST_NOTEBOOK_BYTES = 100_000_000  # with its outputs, which do not count towards MOST_BYTES
MOST_INCLUDES = 2_000


@dataclass(frozen=True, eq=False)
class Source:
    path: Path
    text: str = field(repr=False)
    whole: "Source | None" = None  # the file, if this text was taken out of it
    offsets: Sequence[int] = field(default=(), repr=False)  # of each character in that, unless they agree

    @cached_property
    def _lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def starts(self) -> list[int]:
        """Of each line, and of what would follow the last."""
        return [0, *accumulate(len(line) + 1 for line in self._lines)]

    def line(self, offset: int) -> int:
        return bisect_right(self.starts, offset, hi=len(self._lines))

    def place(self, start: int, end: int) -> Place:
        if self.whole:
            return self.whole.place(*(self.offsets[at] if self.offsets else at for at in (start, end)))
        line, last = self.line(start), self.line(end)
        column, end_column = start - self.starts[line - 1] + 1, end - self.starts[last - 1] + 1
        return Place(str(self.path), line, self._lines[line - 1], column, last, end_column)


@dataclass
class Project:
    """Where includes may reach, with a record of what was read, looked for and left alone."""

    root: Path
    files: dict[Path, None] = field(default_factory=dict)
    included: dict[Path, None] = field(default_factory=dict)
    warnings: list[Message] = field(default_factory=list)
    missing: list[Missing] = field(default_factory=list)
    left_alone: list[tuple[Source, int, int, Reason]] = field(default_factory=list)
    pages: list[Source] = field(default_factory=list)  # the texts whose formulas are wanted
    formulas: list[tuple[Source, int, int]] = field(default_factory=list)
    _bytes: int = 0
    _reads: int = 0

    def read(self, path: Path) -> Source:
        self.files[path] = None
        self._reads += 1
        try:
            if path.exists() and not path.is_file():
                raise InputError("not a regular file", str(path))
            if path.suffix.lower() != ".ipynb":
                self.count(size_of(path), path)
            elif size_of(path) > MOST_NOTEBOOK_BYTES:
                limit = f"{MOST_NOTEBOOK_BYTES // 10**6} MB"
                raise InputError(
                    f"the notebook is larger than the limit of {limit}; clear its outputs", str(path)
                )
            if self._reads > MOST_INCLUDES:
                raise InputError(f"the document passes the limit of {MOST_INCLUDES} includes", str(path))
            text = read_text(path)
        except OSError as error:
            raise InputError(f"{error.strerror}", str(path)) from error
        if "\0" in text:
            raise InputError("this is binary or UTF-16, not UTF-8 text; save it as UTF-8", str(path))
        return Source(path, text)

    def count(self, size: int, path: Path) -> None:
        self._bytes += size
        if self._bytes > MOST_BYTES:
            limit = f"{MOST_BYTES // 10**6} MB"
            text = f"the document is larger than the limit of {limit}; check its chapters one by one"
            raise InputError(text, str(path))

    @cached_property
    def bound(self) -> Path:
        """The repository that the root lies in, or else the root. A home folder is nobody's project."""
        root = Path(os.path.realpath(self.root))
        above = takewhile(lambda folder: folder != Path(os.path.expanduser("~")), [root, *root.parents][:-1])
        return next((folder for folder in above if os.path.exists(folder / ".git")), root)

    def holds(self, path: Path) -> bool:
        return Path(os.path.realpath(path)).is_relative_to(self.bound)

    def find(self, names: Iterable[str], folders: Iterable[Path]) -> Path | None:
        """The first of the names that is a file of the project, in one of the folders."""
        names = list(names)
        for folder in dict.fromkeys(folders):
            for name in names:
                path = Path(os.path.normpath(folder / name))
                if self.holds(path):
                    self.files[path] = None
                    if is_file(path):
                        return path
        return None

    def leave(self, source: Source, start: int, end: int, reason: Reason) -> None:
        self.left_alone.append((source, start, end, reason))

    def warn(self, place: Place, message: str) -> None:
        self.warnings.append(Message(message, place.file, place.line))


def refusal(place: Place, message: str) -> InputError:
    return InputError(message, place.file, place.line)
