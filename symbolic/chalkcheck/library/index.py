"""The statements of the library's theorems, which are trusted to be those that their scripts prove.

`chalkcheck.check.indexing` writes them to `index.json`, one to a line. Reading them needs no SymPy.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path
from types import MappingProxyType
from typing import Any

from chalkcheck.kernel.sequent import Lemma
from chalkcheck.library.encoding import decoded, encoded
from chalkcheck.messages import InputError

INDEX = Path(__file__).with_name("index.json")
PREFIX = "library::"  # The key of a step begins with the name of a file, and so never with this.


@dataclass(frozen=True)
class Entry:
    name: str  # by which a script imports it
    title: str
    key: str  # of a premise that stands for it
    sequent: Lemma  # with its definitions written out
    source: str  # the script that proves it, as a path in chalkcheck's repository


@cache
def theorems() -> Mapping[str, Entry]:
    """By name."""
    try:
        entries = entries_in(INDEX.read_text(encoding="utf-8"))
    except OSError as error:
        raise InputError(f"the index of the library cannot be read: {error.strerror}") from None
    except (LookupError, TypeError, ValueError) as error:
        raise InputError(f"the index of the library is damaged ({error}): install chalkcheck again") from None
    return MappingProxyType({entry.name: entry for entry in entries})


def entry_at(key: str) -> Entry | None:
    """The theorem that has this key. Other keys do not cause the index to be read."""
    return theorems().get(key.removeprefix(PREFIX)) if key.startswith(PREFIX) else None


def text_of(entries: Iterable[Entry]) -> str:
    lines = (json.dumps(_row(entry), ensure_ascii=False, separators=(",", ":")) for entry in entries)
    return "[\n" + ",\n".join(lines) + "\n]\n"


def entries_in(text: str) -> list[Entry]:
    return [_entry(row) for row in json.loads(text)]


def _row(entry: Entry) -> dict[str, Any]:
    row = {
        "name": entry.name,
        "title": entry.title,
        "source": entry.source,
        "assumptions": [encoded(each) for each in entry.sequent.assumptions],
        "claim": encoded(entry.sequent.claim),
    }
    return {**row, "seal": _seal(row)}


def _entry(row: dict[str, Any]) -> Entry:
    name = row["name"]
    if row["seal"] != _seal({field: row[field] for field in row if field != "seal"}):
        raise ValueError(f"{name} is not as it was written")
    sequent = Lemma(tuple(map(decoded, row["assumptions"])), decoded(row["claim"]))
    return Entry(name, row["title"], PREFIX + name, sequent, row["source"])


def _seal(row: Mapping[str, Any]) -> str:
    """A checksum, against an edit by hand or a bad merge."""
    return sha256(json.dumps(row, sort_keys=True).encode()).hexdigest()[:16]
