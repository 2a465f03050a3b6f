"""Running the workspace for an editor, in the one thread that may change the working folder."""

import os
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Protocol

from lsprotocol.types import DiagnosticSeverity as Severity

from chalkcheck.check.audience import Audience
from chalkcheck.check.findings import Account, Finding
from chalkcheck.check.lock.entries import Lock
from chalkcheck.check.lock.file import LOCK_FILE, read_lock, write_lock
from chalkcheck.check.lock.updating import all_but, updated
from chalkcheck.check.review import Review
from chalkcheck.check.settings import SETTINGS_FILES, Settings, load_settings
from chalkcheck.check.sources import is_script, would_be_found
from chalkcheck.check.workspace import Workspace
from chalkcheck.files import as_typed, has_buffers, read_text, relative, stamps
from chalkcheck.messages import InputError, Message
from chalkcheck.read.notes import Notes
from chalkcheck.server.housekeeping import Housekeeper
from chalkcheck.server.marks import Mark, of_finding, of_message, of_step
from chalkcheck.steps import ALARMS


@dataclass(frozen=True)
class Request:
    """To check the document that a file is part of."""

    file: Path
    project: Path
    buffers: Mapping[Path, str]  # of every open file
    edited: Collection[int]  # the lines of the file that the author is waiting for
    is_stale: Callable[[], bool]


@dataclass
class Answer:
    document: Path
    marks: dict[Path, list[Mark]] = field(default_factory=lambda: defaultdict(list))
    texts: dict[Path, str] = field(default_factory=dict)  # of the files that have marks, as they were checked
    files: set[Path] = field(default_factory=set)  # all that could change it
    stamps: dict[str, tuple[int, int]] = field(
        default_factory=dict
    )  # of those, unless saved during the check
    complete: bool = False  # else it could not be read, and its former marks are still of use


class Listener(Protocol):
    """It hears from any thread of how a check goes."""

    def progress(self, done: int, total: int) -> None: ...

    def found(self, request: Request, marks: Sequence[Mark]) -> None: ...

    def read(self, request: Request, notes: Notes) -> None: ...


class Checks:
    def __init__(self, listener: Listener) -> None:
        self._listener, self._workspace = listener, Workspace(Settings(), lasting=True)
        self._housekeeper = Housekeeper()
        self._documents: dict[Path, Path] = {}  # the one that each file was last part of
        self._latest: tuple[Review, str] | None = None

    def close(self) -> None:
        self._workspace.close()

    def answer(self, request: Request) -> Answer:
        """Whatever goes wrong becomes a mark. It raises nothing but `Stale`."""
        began, answer = time.time_ns(), Answer(self._documents.get(request.file, request.file))
        answer.files = {request.file, *(request.project / name for name in (LOCK_FILE, *SETTINGS_FILES))}
        with as_typed(_unsaved(request)):
            try:
                self._check(request, answer)
            except InputError as error:
                _complain(error.message, request, answer)
            except OSError as error:
                _complain(Message(error.strerror or str(error), str(error.filename or "")), request, answer)
            except Exception as error:  # A fault of ours must not end the server.
                _complain(Message(f"chalkcheck failed ({type(error).__name__}: {error})"), request, answer)
            for file in answer.marks:
                with suppress(OSError):
                    answer.texts[file] = read_text(file)
        saved = stamps(map(str, answer.files))
        answer.stamps = {file: at for file, at in saved.items() if not began <= at[0] <= time.time_ns()}
        return answer

    def prepare(self, request: Request) -> None:
        """An answer may have come whole from the cache. Make ready for a hover, and for the first edit."""
        with suppress(Exception), as_typed(_unsaved(request)):
            if self._latest and not is_script(document := self._latest[1]):
                self._workspace.warm_up()
                self._workspace.reader.notes_in(document)
        self._housekeeper.tidy()

    def accept(self, request: Request, line: int) -> None:
        """As `chalkcheck lock --accept` does, with the verdicts that the editor shows."""
        answer = self.answer(request)
        if not answer.files.isdisjoint(_unsaved(request)):
            raise InputError("save the notes first, as the lock is of the files on disk")
        if not (self._latest and answer.complete and (comparison := self._latest[0].comparison)):
            raise InputError("the notes could not be compared with the lock")
        refused = all_but(comparison.regressions, [(relative(request.file), line)])
        write_lock(updated(comparison, [self._latest[1]], refused))

    def _check(self, request: Request, answer: Answer) -> None:
        self._latest, workspace, lock = None, self._workspace, None
        os.chdir(request.project)
        workspace.configure(load_settings())
        if not would_be_found(file := relative(request.file), workspace.settings):
            answer.complete = True
            return
        try:
            lock = read_lock()
        except InputError as error:
            warning = Message(f"{error}. The notes are checked without the lock.")
            answer.marks[request.file].append(of_message(warning, Severity.Error))
        workspace.begin(self._audience(request, file, lock))
        if request.edited and has_buffers():
            workspace.read_ahead(relative(answer.document), file)
        document = workspace.reader.document_of(file, relative(answer.document))
        answer.document = self._documents[request.file] = (request.project / document).resolve()
        account, review = workspace.check([document], lock)
        self._latest = review, document
        _enter(account, review, request, answer)

    def _audience(self, request: Request, file: str, lock: Lock | None) -> Audience:
        steps = (step for formula in (lock or Lock()).formulas for step in formula.steps)
        alarms = {step.written for step in steps if step.verdict in ALARMS}

        def found(findings: Sequence[Finding]) -> None:
            self._listener.found(
                request, [of_finding(each, alarms) for each in findings if each.file == file]
            )

        read = partial(self._listener.read, request)
        watched = {} if is_script(file) else {file: request.edited}
        return Audience(self._listener.progress, request.is_stale, watched, found, read)


def _unsaved(request: Request) -> dict[Path, str]:
    """A script is run as it is on disk, and so are the notes that it names read."""

    def is_saved(file: Path, text: str) -> bool:
        with suppress(OSError):
            return read_text(file) == text.removeprefix("\ufeff").replace("\r\n", "\n")
        return False

    buffers = {} if is_script(request.file.name) else request.buffers
    return {
        file: text for file, text in buffers.items() if not (is_script(file.name) or is_saved(file, text))
    }


def _enter(account: Account, review: Review, request: Request, answer: Answer) -> None:
    path_of = cache(lambda name: (request.project / name).resolve())
    answer.files.update(map(path_of, account.files))
    answer.complete = not account.errors
    for error in account.errors:
        _complain(error, request, answer)
    if answer.complete:
        for diagnostic in review.diagnostics:
            answer.marks[path_of(diagnostic.finding.file)].append(of_step(diagnostic))
        for warning in account.warnings:
            severity = Severity.Error if review.strict else Severity.Warning
            answer.marks[path_of(warning.file)].append(of_message(warning, severity))
        for name in (*account.sources, *account.included):
            answer.marks.setdefault(path_of(name), [])


def _complain(error: Message, request: Request, answer: Answer) -> None:
    """If the cause lies in another file, the one that the author is looking at says so."""
    if (request.project / error.file).resolve() != request.file:
        error = Message(f"This file is not being checked: {error}")
    answer.marks[request.file].append(of_message(error, Severity.Error))
