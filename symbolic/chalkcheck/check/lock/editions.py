"""Whether the text of a document is as it was. No reader has a say in that."""

import re
from collections.abc import Collection, Iterable
from functools import cache
from hashlib import sha256

from chalkcheck.check.cache import code_version
from chalkcheck.check.lock.entries import Edition
from chalkcheck.files import read_text

_DEFINES = re.compile(
    r"\\([a-z]*command|[egx]?def|let|[a-z]*environment|if[a-z]*|[a-z]+(true|false)|usepackage)(?![A-Za-z])"
    r"|\\(Declare|(New|Renew|Provide)Document)|(?i:macros?)\W*:"
)


def digest(*texts: str) -> str:
    return sha256("\0".join(texts).encode(errors="surrogatepass")).hexdigest()[:12]


def text_of(file: str) -> str | None:
    try:
        return read_text(file)
    except OSError:
        return None


def edition_of(
    files: Iterable[str], body: Collection[str], preambles: Iterable[str] = (), missing: Iterable[str] = ()
) -> Edition:
    """The files of its `body` may define macros here and there. The others are there for nothing else."""
    texts = {file: text for file in sorted(files) if (text := text_of(file)) is not None}
    defining = (
        "".join(paragraph.split())
        for file, text in texts.items()
        for paragraph in re.split(r"\n\s*\n", text)
        if file not in body or _DEFINES.search(paragraph)
    )
    digests = {file: digest(text) for file, text in texts.items()}
    return Edition(code_version()[:12], digests, digest(*sorted(defining)), tuple(preambles), tuple(missing))


class Difference:
    """Between the edition of a document that was locked and the present one. Either may be unknown."""

    def __init__(self, old: Edition | None, new: Edition | None) -> None:
        self._old, self._new = old, new
        self.is_as_it_was = cache(self._is_as_it_was)
        self.same_checker = bool(old and new and old.checker == new.checker)
        self.same_text = self._same_text()
        # If so, a formula that is typed as before is as it was, whatever it now expands to.
        self.trusts_typing = self.same_text or bool(
            old and new and not self.same_checker and old.macros == new.macros
        )

    def _same_text(self) -> bool:
        """Another release may read more files or fewer, so those that were locked are looked at directly."""
        old, new = self._old, self._new
        if not (old and new and old.files) or old.preambles != new.preambles:
            return False
        return old.files == new.files if self.same_checker else all(map(self.is_as_it_was, old.files))

    def _is_as_it_was(self, file: str) -> bool:
        text = text_of(file) if self._old and file in self._old.files else None
        return self._old is not None and text is not None and digest(text) == self._old.files[file]
