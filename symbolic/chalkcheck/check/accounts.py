"""From paths to findings, with no reading at all of a source whose files are as they were last time."""

import os
import time
from collections.abc import Sequence
from contextlib import ExitStack, closing
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from chalkcheck.check.cache import Cache, content_digest
from chalkcheck.check.findings import Account, Progress, account_from, combined
from chalkcheck.check.settings import Settings
from chalkcheck.check.sources import find_sources, in_reading_order

if TYPE_CHECKING:
    from chalkcheck.check.run import Checker

_CLOCK_TICK = 0.02  # seconds by which a file's time may lag behind the clock


def account_of(paths: Sequence[str | Path], settings: Settings, progress: Progress | None = None) -> Account:
    sources = find_sources(paths, settings)
    memory = _Memory(settings)
    recalled: dict[str, Account] = {}
    with ExitStack() as stack:

        @cache
        def checker() -> "Checker":
            from chalkcheck.check.run import Checker

            return stack.enter_context(closing(Checker(settings, progress)))

        def start(source: str) -> Account:
            if account := memory.recall(source):
                return recalled.setdefault(source, account)
            return checker().start(source)

        def finish(source: str) -> Account:
            return recalled.get(source) or memory.keep(source, checker().finish(source).account)

        return combined([finish(source) for source in in_reading_order(sources, start)])


class _Memory:
    """Each source's last account, with a digest of every file that went into it."""

    def __init__(self, settings: Settings) -> None:
        self._cache = Cache(settings)
        self._circumstances = (os.getcwd(), settings.preamble, settings.ignore)
        self._began = time.time() - _CLOCK_TICK

    def recall(self, source: str) -> Account | None:
        kept = self._cache.get(self._key(source))
        if kept and kept["digests"] == list(map(content_digest, kept["account"]["files"])):
            return account_from(kept["account"])
        return None

    def keep(self, source: str, account: Account) -> Account:
        complete = not account.errors and not any(each.outcome.interrupted for each in account.findings)
        if complete and account.repeatable:
            digests = list(map(content_digest, account.files))
            if not any(map(self._changed_meanwhile, account.files)):
                self._cache.put(self._key(source), {"digests": digests, "account": account})
        return account

    def _key(self, source: str) -> str:
        return repr((source, self._circumstances))

    def _changed_meanwhile(self, file: str) -> bool:
        """If so, its digest may not be of the text that was read."""
        try:
            status = os.stat(file)
        except OSError:
            return False
        # A file from a machine whose clock is fast may be dated in the future for ever.
        return status.st_ctime >= self._began or self._began <= status.st_mtime <= time.time()
