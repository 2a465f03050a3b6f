"""The files that the editor has open, what is known of each, and which is to be checked next."""

import asyncio
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from chalkcheck.check.audience import Stale
from chalkcheck.check.sources import NOTES, is_script
from chalkcheck.files import stamps
from chalkcheck.messages import Message
from chalkcheck.read.notes import Notes
from chalkcheck.server.checking import Answer, Checks, Request
from chalkcheck.server.lookup import Lookup
from chalkcheck.server.marks import Mark
from chalkcheck.server.progress import ProgressBar
from chalkcheck.server.projects import project_of
from chalkcheck.server.sheet import Sheet

_PAUSE = 1.0  # seconds between looks at the files on disk
_PATIENCE = 2.0  # seconds for which a hover or a quick fix waits for a check
_MOST_HASTENED = 20  # lines


class Desk:
    """All of it runs in the event loop, but for the methods of a `Listener`, which only hand over to that."""

    def __init__(self, server: LanguageServer, folders: Callable[[], Collection[Path]]) -> None:
        self._server, self._folders, self._loop = server, folders, asyncio.get_running_loop()
        self._checks, self._thread, self._bar = Checks(self), ThreadPoolExecutor(1), ProgressBar(server)
        self.open: dict[Path, Sheet] = {}
        self._published: dict[Path, tuple[str, list[types.Diagnostic]]] = {}
        self._answers: dict[Path, Answer] = {}  # the latest for each open file
        self._lookups: dict[Path, Lookup] = {}  # of the files that are as they were read
        self._wanted: dict[Path, Collection[int]] = {}  # the most urgent last, each with its edited lines
        self._edition = 0  # it goes up whenever the check under way is to be dropped
        self._idle, self._busy = asyncio.Event(), asyncio.Event()
        self._idle.set()
        self._woken = self._loop.time()
        self._tasks = [self._loop.create_task(each) for each in (self._work(), self._watch())]

    def close(self) -> None:
        self._edition += 1
        for task in self._tasks:
            task.cancel()
        self._thread.submit(self._checks.close).result()

    def opened(self, file: Path, sheet: Sheet) -> None:
        self.open[file] = sheet
        self._changed(file)

    def edited(self, file: Path, text: str, version: int) -> None:
        lines = self.open[file].edit(text, version)
        # The link after an edited one has changed too.
        self._changed(file, range(lines.start, min(lines.stop + 1, lines.start + _MOST_HASTENED)))

    def saved(self, file: Path) -> None:
        self._changed(file)

    def closed(self, file: Path) -> None:
        del self.open[file]
        self._wanted.pop(file, None)
        self._lookups.pop(file, None)
        self._answers.pop(file, None)
        self._changed(file)
        self._clear_the_rest()

    def run_script(self, file: Path) -> None:
        self._wanted = {file: (), **self._wanted}
        self._wake()

    async def lookup(self, file: Path) -> Lookup | None:
        """Once the check under way has ended, unless that takes long."""
        since = self._woken if file in self._lookups else self._loop.time()
        with suppress(TimeoutError):
            async with asyncio.timeout_at(since + _PATIENCE):
                await self._idle.wait()
        return self._lookups.get(file)

    async def accept(self, file: Path, line: int) -> None:
        self._edition += 1
        request = self._request(file)
        try:
            await self._loop.run_in_executor(self._thread, self._checks.accept, request, line)
        finally:
            self._changed(file)

    def _changed(self, file: Path, lines: Collection[int] = ()) -> None:
        affected = [each for each, answer in self._answers.items() if file in answer.files and each != file]
        affected += [file] * (file in self.open)
        for each in (each for each in affected if each.suffix.lower() in NOTES):
            self._wanted.pop(each, None)
            self._wanted[each] = lines if each == file else ()
            self._lookups.pop(each, None)
            self._wake()

    def _wake(self) -> None:
        self._edition += 1
        self._woken = self._loop.time()
        self._idle.clear()
        self._busy.set()

    def _request(self, file: Path) -> Request:
        edition, buffers = self._edition, {path: sheet.text for path, sheet in self.open.items()}
        project, lines = project_of(file, self._folders()), self._wanted.get(file, ())
        return Request(file, project, buffers, lines, lambda: self._edition != edition)

    async def _work(self) -> None:
        while await self._busy.wait():
            showing = self._loop.create_task(self._bar.show())
            while self._wanted:
                request = self._request(next(reversed(self._wanted)))
                with suppress(Stale):
                    answer = await self._loop.run_in_executor(self._thread, self._checks.answer, request)
                    if not request.is_stale() and request.file in self.open:
                        self._take(request, answer)
                        await self._loop.run_in_executor(self._thread, self._checks.prepare, request)
            showing.cancel()
            self._busy.clear()
            self._idle.set()

    async def _watch(self) -> None:
        """For changes from outside the editor: to the lock, the settings, or a file that is not open."""
        while True:
            await asyncio.sleep(_PAUSE)
            for file, answer in list(self._answers.items()) if not self._wanted else ():
                if stamps(map(str, answer.files)) != answer.stamps:
                    self._changed(file)

    def _take(self, request: Request, answer: Answer) -> None:
        if not answer.complete and (former := self._answers.get(request.file)):
            answer.files |= former.files
            answer.stamps = stamps(map(str, former.files)) | answer.stamps
            answer.texts = former.texts | answer.texts
        elif answer.complete:
            answer.marks.setdefault(request.file, [])
        for file in {request.file, *answer.marks} & self.open.keys():
            if file == request.file or not is_script(file.name):
                self._answers[file] = answer
                self._wanted.pop(file, None)
        for file, marks in answer.marks.items():
            self._publish(file, self._marked(file, marks, answer))
        self._clear_the_rest()

    def _marked(self, file: Path, marks: list[Mark], answer: Answer) -> Sheet:
        """A script was checked as it is on disk, so its marks may have to move."""
        sheet, codec = self.open.get(file), self._server.workspace.position_codec
        checked = Sheet(file.as_uri(), answer.texts.get(file, ""), codec)
        checked.marks = marks
        if sheet is None:
            return checked
        if is_script(file.name):
            checked.edit(sheet.text, None)
        kept = (
            [] if answer.complete else [each for each in sheet.marks if not isinstance(each.about, Message)]
        )
        sheet.marks = [*kept, *checked.marks]
        return sheet

    def _publish(self, file: Path, sheet: Sheet) -> None:
        """An open file always hears the result, since its editor may have moved what it was told before."""
        diagnostics = sheet.diagnostics()
        if file in self.open or diagnostics != self._published.get(file, ("", []))[1]:
            self._published[file] = sheet.uri, diagnostics
            params = types.PublishDiagnosticsParams(sheet.uri, diagnostics, sheet.version)
            self._server.text_document_publish_diagnostics(params)

    def _clear_the_rest(self) -> None:
        """Those of the files that are no longer part of anything that is open."""
        for file in self._published.keys() - {x for answer in self._answers.values() for x in answer.texts}:
            uri, diagnostics = self._published.pop(file)
            if diagnostics:
                self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))

    def progress(self, done: int, total: int) -> None:
        self._bar.counts = done, total

    def found(self, request: Request, marks: Sequence[Mark]) -> None:
        def take() -> None:
            if not request.is_stale() and request.file in self._wanted:
                self.open[request.file].add(marks)
                self._publish(request.file, self.open[request.file])

        self._loop.call_soon_threadsafe(take)

    def read(self, request: Request, notes: Notes) -> None:
        def take() -> None:
            files = {(request.project / name).resolve() for name in notes.document.texts}
            for file in () if request.is_stale() else files & self.open.keys():
                self._lookups[file] = Lookup(notes, request.project, file)

        self._loop.call_soon_threadsafe(take)
