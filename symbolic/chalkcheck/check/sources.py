"""Which files a command's paths stand for."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path

from chalkcheck.check.findings import Account
from chalkcheck.check.purity import imported_packages, parsed
from chalkcheck.check.settings import Settings
from chalkcheck.files import is_file, opened, relative
from chalkcheck.messages import InputError

NOTES = (".tex", ".md", ".markdown", ".qmd", ".rmd", ".ipynb")
_ONLY_IF_NAMED = (".txt",)
_MAIN_DOCUMENT = re.compile(rb"^[^%\n]*\\documentclass", re.MULTILINE)


def is_script(source: str) -> bool:
    return source.endswith(".py")


def root_of(notes: str) -> Path:
    """The folder beyond which their includes may not reach."""
    return Path.cwd() if Path(notes).resolve().is_relative_to(Path.cwd()) else Path(notes).parent


def main_documents_around(notes: str) -> Iterator[str]:
    """Those that may include a LaTeX file: in its folder, and in the folders above it within the project."""
    for folder in Path(notes).resolve().parents if is_fragment(notes) else ():
        if folder.is_relative_to(root_of(notes).resolve()):
            yield from (relative(file) for file in sorted(folder.glob("*.tex")) if _is_main_document(file))


def is_fragment(notes: str) -> bool:
    return notes.lower().endswith(".tex") and not _is_main_document(Path(notes))


def find_sources(paths: Sequence[str | Path], settings: Settings) -> list[str]:
    """Main LaTeX documents come first, so that the files they include are read in their context."""
    paths = paths or settings.paths
    if not paths:
        raise InputError("name the files or folders to check, or set `paths` in chalkcheck.toml")
    for preamble in settings.preamble:
        if not Path(preamble).is_file():
            raise InputError("no such preamble file", preamble)
    try:
        found = dict.fromkeys(relative(file) for path in paths for file in _expand(Path(path), settings))
        return sorted(found, key=lambda source: not _is_main_document(Path(source)))
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", str(error.filename)) from None


def _expand(path: Path, settings: Settings) -> Iterator[Path]:
    if path.is_dir():
        yield from _walk(path, settings.exclude)
    elif not is_file(path):
        raise InputError("not a regular file" if path.exists() else "no such file or folder", str(path))
    elif is_script(path.name) or path.suffix.lower() in NOTES + _ONLY_IF_NAMED:
        yield path
    else:
        raise InputError(f"neither a script (.py) nor notes ({', '.join(NOTES + _ONLY_IF_NAMED)})", str(path))


def _walk(folder: Path, exclude: Sequence[str]) -> Iterator[Path]:
    """Symbolic links are not followed, since they may lead out of the project."""
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.is_symlink() or _is_excluded(path, exclude):
            continue
        if path.is_dir() and not _is_installed_software(path):
            yield from _walk(path, exclude)
        elif path.is_file() and _is_ours(path):
            yield path


def would_be_found(file: str, settings: Settings) -> bool:
    """Would a check of its project's folder take it in? It need not have been saved."""
    path = Path(file)
    excluded = any(_is_excluded(each, settings.exclude) for each in (path, *path.parents[:-1]))
    return not excluded and is_file(path) and _is_ours(path)


def _is_ours(file: Path) -> bool:
    return _imports_chalkcheck(file.read_bytes()) if is_script(file.name) else file.suffix.lower() in NOTES


def _is_excluded(path: Path, patterns: Sequence[str]) -> bool:
    return any(
        fnmatch(name, os.path.normpath(each)) for each in patterns for name in (path.name, relative(path))
    )


def _is_installed_software(folder: Path) -> bool:
    marks = ("pyvenv.cfg", "conda-meta")
    return folder.name in ("node_modules", "site-packages") or any((folder / mark).exists() for mark in marks)


def _is_main_document(path: Path) -> bool:
    if path.suffix.lower() != ".tex" or not is_file(path):  # Emacs marks a file by a link that leads nowhere.
        return False
    with opened(path) as file:
        return bool(_MAIN_DOCUMENT.search(file.read(20_000)))


def _imports_chalkcheck(code: bytes) -> bool:
    if not re.search(rb"\b(from|import)\b[^\n#]*\bchalkcheck\b", code):
        return False
    if usual := re.search(rb"^(from|import) chalkcheck\b", code, re.MULTILINE):
        with suppress(SyntaxError, ValueError):
            parsed(code[: usual.start()])  # So that line is in no string, and the rest need not be parsed.
            return True
    try:
        return "chalkcheck" in imported_packages(parsed(code))
    except (SyntaxError, ValueError):
        return True  # It cannot run, and its author should hear of that.


def in_reading_order(sources: Sequence[str], read: Callable[[str], Account]) -> list[str]:
    """Read the sources, with the scripts that they import, but without the notes that others include."""
    accounts: dict[str, Account] = {}
    included: set[str] = set()
    order: list[str] = []

    def visit(source: str) -> None:
        if source not in accounts and source not in included:
            accounts[source] = read(source)
            included.update(set(accounts[source].included) - {source})
            for imported in accounts[source].imports:
                visit(imported)
            order.append(source)

    for source in sources:
        visit(source)
    return [source for source in order if source not in included]
