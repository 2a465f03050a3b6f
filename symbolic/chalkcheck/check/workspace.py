"""A project that is checked once, or again and again. Every command, the plugin and the server use one.

From one check to the next it keeps the workers, the outcomes, and what each section of the notes gave.
What is slow to import is left until a source turns out not to be in the cache.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from chalkcheck.check.accounts import Accounts
from chalkcheck.check.audience import Audience
from chalkcheck.check.findings import Account, combined
from chalkcheck.check.lock.entries import Edition, Lock
from chalkcheck.check.lock.file import locks_elsewhere, with_main_documents
from chalkcheck.check.lock.questions import Question
from chalkcheck.check.review import Review, review
from chalkcheck.check.settings import Settings
from chalkcheck.check.shelves import Shelves
from chalkcheck.check.sources import find_sources, in_reading_order
from chalkcheck.files import has_buffers

if TYPE_CHECKING:
    from chalkcheck.check.checker import Checker, Run
    from chalkcheck.check.reading import Reader
    from chalkcheck.check.scheduler import Scheduler

Paths = Sequence[str | Path]


class Workspace:
    """Its project is the working folder. One that is `lasting` runs scripts in a process of their own."""

    def __init__(self, settings: Settings, *, lasting: bool = False) -> None:
        self.settings, self._lasting = settings, lasting
        self._audience, self._shelves = Audience(), Shelves(settings, lasting=lasting)
        self._scheduler: Scheduler | None = None
        self._reader: Reader | None = None
        self._checker: Checker | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End its workers. It may still be used, and then starts others."""
        self.begin()
        if self._scheduler:
            self._scheduler.close()
            self._scheduler = None

    def configure(self, settings: Settings) -> None:
        if settings != self.settings:
            self.close()
            self.settings, self._shelves = settings, Shelves(settings, lasting=self._lasting)

    def begin(self, audience: Audience | None = None) -> None:
        """Start a new check. Each file is read at most once in it."""
        if self._reader:
            self._reader.close()
        self._audience, self._reader, self._checker = audience or Audience(), None, None

    def check(self, paths: Paths, lock: Lock | None) -> tuple[Account, Review]:
        account = self.account(with_main_documents(list(map(str, paths or self.settings.paths)), lock))
        if lock is None:
            account = replace(account, warnings=(*account.warnings, *locks_elsewhere(account.sources)))
        return account, self.review(account, lock)

    def account(self, paths: Paths) -> Account:
        """A source whose files are all as they were is not even read."""
        accounts, recalled = Accounts(self.settings), dict[str, Account]()

        def start(source: str) -> Account:
            if account := accounts.recall(source):
                return recalled.setdefault(source, account)
            return self._checking().start(source)

        def finish(source: str) -> Account:
            return recalled.get(source) or accounts.keep(source, self._checking().finish(source).account)

        sources = in_reading_order(find_sources(paths, self.settings), start)
        if self._reader:
            self._reader.close()
        return combined(list(map(finish, sources)))

    def run(self, paths: Paths) -> "Run":
        """For callers that need terms and scripts. `account` is quicker where text will do."""
        from chalkcheck.check.checker import Run

        sources, checker = find_sources(paths, self.settings), self._checking()
        runs = [checker.finish(source) for source in in_reading_order(sources, checker.start)]
        return Run(
            scripts=tuple(script for run in runs for script in run.scripts),
            results=tuple(result for run in runs for result in run.results),
            account=combined([run.account for run in runs]),
        )

    def review(self, account: Account, lock: Lock | None) -> Review:
        return review(account, lock, self.settings, self._answers)

    def read_ahead(self, document: str, file: str) -> None:
        """Set the edited steps of a file going, before the document that it is part of is read."""
        self._checking().reader.read_ahead(document, file)

    def warm_up(self) -> None:
        """Start the workers, for a check that is yet to come."""
        self._checking()

    @property
    def reader(self) -> "Reader":
        """It reads each source once, and starts no worker for notes."""
        from chalkcheck.check.reading import Reader

        self._reader = self._reader or Reader(self.settings, self._shelves, apart=self._lasting)
        self._reader.audience = self._audience
        return self._reader

    def _checking(self) -> "Checker":
        if self._checker is None:
            from chalkcheck.check.scheduler import Scheduler

            self._scheduler = self._scheduler or Scheduler(self.settings)
            self._scheduler.begin(self._audience, retry=not has_buffers())
            from chalkcheck.check.checker import Checker  # The workers start meanwhile.

            self._checker = Checker(self.reader, self._scheduler, self._audience)
        return self._checker

    def _answers(self, questions: Sequence[Question], edition: Edition) -> Iterator[tuple[Question, bool]]:
        return self._checking().answers(questions, edition)


def check_paths(paths: Paths, settings: Settings, audience: Audience | None = None) -> "Run":
    with Workspace(settings) as workspace:
        workspace.begin(audience)
        return workspace.run(paths)
