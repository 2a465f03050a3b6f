"""What the sections of each document gave when they were last read, in memory and in the cache."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from chalkcheck.check.cache import Cache
from chalkcheck.check.settings import Settings
from chalkcheck.files import has_buffers

if TYPE_CHECKING:
    from chalkcheck.check.portions.flaws import KnownFlaws
    from chalkcheck.read.notes import Notes
    from chalkcheck.read.scope.walk import Survey

_MOST_SHELVES = 20  # in memory


class Walked(NamedTuple):
    """A whole walk. It serves every tree whose portions have the same fingerprints."""

    surveys: dict[str, "Survey"]
    notes: "Notes"
    flaws: "KnownFlaws"


@dataclass
class Shelf:
    """Of one document. Each table goes by the fingerprint of a portion."""

    packed: dict[str, tuple[bytes, bytes]] = field(default_factory=dict)  # its survey, and its reading
    surveys: dict[str, "Survey"] = field(default_factory=dict)  # those that are unpacked already
    changed: bool = False  # since it was in the cache
    latest: Walked | None = None

    def retain(self, keys: Iterable[str]) -> None:
        keys = set(keys)
        self.packed = {key: each for key, each in self.packed.items() if key in keys}
        self.surveys = {key: each for key, each in self.surveys.items() if key in keys}


class Shelves:
    def __init__(self, settings: Settings, *, lasting: bool) -> None:
        self._cache, self._lasting = Cache(settings), lasting
        self._shelves: dict[str, Shelf] = {}
        self.are_of_use = lasting or settings.cache

    def take(self, document: str) -> Shelf:
        key = _key(document)
        shelf = self._shelves.pop(key, None)
        if shelf is None:
            parts = self._cache.get_parts(key)
            shelf = Shelf(
                {parts[at].decode(): (parts[at + 1], parts[at + 2]) for at in range(0, len(parts), 3)}
            )
        if self._lasting:
            self._shelves = dict([*self._shelves.items(), (key, shelf)][-_MOST_SHELVES:])
        return shelf

    def keep(self, document: str, shelf: Shelf) -> None:
        """Not at every keystroke."""
        if shelf.changed and not has_buffers():
            parts = [part for key, packed in shelf.packed.items() for part in (key.encode(), *packed)]
            self._cache.put_parts(_key(document), parts)
            shelf.changed = False


def _key(document: str) -> str:
    return repr(("portions", os.getcwd(), document))
