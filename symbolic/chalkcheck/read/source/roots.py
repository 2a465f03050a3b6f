"""The main document of a chapter that does not name it, found as an editor for LaTeX finds it."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from chalkcheck.files import read_text, relative, size_of
from chalkcheck.read.source.files import MOST_BYTES, Project, Source

_MOST_FOLDERS, _MOST_FILES = 4, 200  # from the chapter's folder upwards, and in each
_COMMENT = re.compile(r"(?<!\\)%.*")
_INCLUDE = re.compile(r"\\(?:input|include|subfile|(?:sub)?import\*?\s*\{([^{}]*)\})\s*\{([^{}]*)\}")


def main_document_of(chapter: Source, project: Project) -> Path | None:
    """The nearest one that includes it. If two are as near, neither is known to be meant."""
    if chapter.path.suffix.lower() != ".tex" or _is_a_main_document(chapter.text):
        return None
    here = Path(os.path.abspath(chapter.path))
    for folder in takewhile(project.holds, here.parents[:_MOST_FOLDERS]):
        found = [path for path, text in _main_documents(folder, project) if here in _parts(text, folder)]
        if found:
            return found[0] if len(found) == 1 else None
    return None


def _is_a_main_document(text: str) -> bool:
    return r"\documentclass" in text and r"\documentclass" in _COMMENT.sub("", text)


def _main_documents(folder: Path, project: Project) -> Iterator[tuple[Path, str]]:
    for path in sorted(folder.glob("*.tex"))[:_MOST_FILES]:
        with suppress(OSError):
            is_readable = project.holds(path) and path.is_file() and size_of(path) <= MOST_BYTES
            if is_readable and _is_a_main_document(text := read_text(path)):
                project.files[Path(relative(path))] = None  # It may come to include the chapter.
                yield path, text


def _parts(text: str, folder: Path) -> set[Path]:
    includes = _INCLUDE.findall(_COMMENT.sub("", text))
    names = (folder / within / f"{name.strip().removesuffix('.tex')}.tex" for within, name in includes)
    return {Path(os.path.normpath(each)) for each in names}
