"""The account of each source, kept in the cache with a digest of every file that went into it."""

import os
import time

from chalkcheck.check.cache import Cache, content_digest
from chalkcheck.check.findings import Account, account_from
from chalkcheck.check.settings import Settings
from chalkcheck.files import has_buffers

_CLOCK_TICK = 0.02  # seconds by which a file's time may lag behind the clock


class Accounts:
    def __init__(self, settings: Settings) -> None:
        self._cache = Cache(settings)
        self._circumstances = (os.getcwd(), settings.preamble, settings.ignore)
        self._began = time.time() - _CLOCK_TICK

    def recall(self, source: str) -> Account | None:
        kept = iter(()) if has_buffers() else self._cache.get_all(self._key(source))
        digests = next(kept, None)
        if digests and all(content_digest(file) == digest for file, digest in digests.items()):
            return account_from(next(kept))
        return None

    def keep(self, source: str, account: Account) -> Account:
        complete = not account.errors and not any(each.outcome.interrupted for each in account.findings)
        if complete and account.repeatable and not has_buffers():
            digests = {file: content_digest(file) for file in account.files}
            if not any(map(self._changed_meanwhile, account.files)):
                self._cache.put(self._key(source), digests, account)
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
