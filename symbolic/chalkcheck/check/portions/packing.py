"""The reader's objects as bytes. What belongs to the tree or to another section is written as a reference.

Only the reader's own classes of data are ever made from such bytes, so a cache cannot run a program.
"""

import io
import pickle
import zlib
from collections import UserList
from collections.abc import Callable, Iterable, Mapping
from functools import cache, cached_property
from importlib import import_module
from typing import Any

from chalkcheck.notions.registry import NOTIONS

_PACKAGES = tuple(
    f"chalkcheck.{x}."
    for x in ("read", "terms", "steps", "hints", "remarks", "kernel.sequent", "check.portions")
)
_OTHERS = {
    *("builtins.list", "builtins.set", "fractions.Fraction", "chalkcheck.terms.term._intern"),
    "chalkcheck.rules.page.Flaw",
    *("collections.Counter", "collections.defaultdict", "collections.deque"),
}
_WITH_FILES = "chalkcheck.read.source."  # Apart from the tree, its classes open files.


class Packer(pickle.Pickler):
    """Values that are packed one after another may share their parts."""

    def __init__(self, references: Mapping[int, str | int]) -> None:
        self._packed, self._reference = io.BytesIO(), references.get
        super().__init__(self._packed, pickle.HIGHEST_PROTOCOL)

    def pack(self, *values: object) -> bytes:
        """All that has been packed so far."""
        for value in values:
            self.dump(value)
        return self._packed.getvalue()

    def persistent_id(self, value: object) -> str | int | None:
        return self._reference(id(value))


class Unpacker(pickle.Unpickler):
    def __init__(self, packed: bytes, referent: Callable[[Any], object]) -> None:
        self._referent = referent
        super().__init__(io.BytesIO(packed))

    def persistent_load(self, reference: object) -> object:
        return self._referent(reference)

    def find_class(self, module: str, name: str) -> Any:
        return _allowed(module, name)


class Folded(UserList[Any]):
    """A list that stays packed until it is looked at. It shares nothing with the rest but the notions."""

    def __init__(self, items: Iterable[Any]) -> None:
        packer = Packer({id(each): at for at, each in enumerate(NOTIONS)})
        self._packed = zlib.compress(packer.pack(list(items)), 1)

    @cached_property
    def data(self) -> Any:  # type: ignore[override]
        return Unpacker(zlib.decompress(self._packed), NOTIONS.__getitem__).load()


@cache
def _allowed(module: str, name: str) -> Any:
    full = f"{module}.{name}"
    if full in _OTHERS:
        return getattr(import_module(module), name)
    ours = full.startswith(_PACKAGES) and "." not in name
    if ours and (not full.startswith(_WITH_FILES) or module == f"{_WITH_FILES}tree"):
        found = getattr(import_module(module), name)
        if getattr(found, "__module__", "") == module and (isinstance(found, type) or not callable(found)):
            return found
    raise pickle.UnpicklingError(f"{full} is no part of a reading")
