"""chalkcheck.lock: JSON with one entry a line, and no line numbers, so that diffs show only what changed."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any

from chalkcheck.check.lock.entries import (
    Boundary,
    Edition,
    Entry,
    Formula,
    Lock,
    Part,
    Pin,
    Prose,
    Record,
    Statement,
)
from chalkcheck.check.lock.first_format import migrated
from chalkcheck.check.sources import is_script
from chalkcheck.files import relative, write_atomically
from chalkcheck.messages import InputError, Message
from chalkcheck.steps import Verdict

LOCK_FILE = "chalkcheck.lock"
VERSION = 2

_MERGE_MARKER = re.compile(r"^(<{7}|={7}|>{7})(?= |$)", re.MULTILINE)
# The type of each field that the file may have.
_FIELDS: dict[str, type] = {
    **dict.fromkeys(("displayed", "supposed", "unclosed", "disputed"), bool),
    **dict.fromkeys(("provided", "cited", "hypotheses", "names", "preambles", "missing"), list),
    **dict.fromkeys(("pin", "edition", "files"), dict),
}
_UNKEPT = ("file", "steps", "held", "nested", "introduced", "lines", "spots")


def read_lock() -> Lock | None:
    """None if there is no lock."""
    try:
        text = Path(LOCK_FILE).read_text(encoding="utf-8-sig")
        if marker := _MERGE_MARKER.search(text):
            advice = f"keep one side, as with `git checkout --ours {LOCK_FILE}`, then check and lock again"
            line = text.count("\n", 0, marker.start()) + 1
            raise InputError(f"it has the markers of a merge conflict; {advice}", LOCK_FILE, line)
        return _lock_in(text)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", LOCK_FILE) from None
    except (KeyError, RecursionError, TypeError, ValueError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else getattr(error, "msg", error)
        text = f"damaged ({cause}); restore it, or delete it and run `chalkcheck lock`"
        raise InputError(text, LOCK_FILE, getattr(error, "lineno", 0)) from None


def locks_elsewhere(sources: Iterable[str]) -> list[Message]:
    """A warning of each lock that seems meant for these sources, where the working folder has none."""
    folders = sorted({folder for source in sources for folder in Path(source).resolve().parents})
    locks = (folder / LOCK_FILE for folder in folders if os.path.isfile(folder / LOCK_FILE))
    return [Message("not used, as the command was not run in its folder", relative(lock)) for lock in locks]


def with_main_documents(paths: Sequence[str], lock: Lock | None) -> list[str]:
    """A file that was locked as part of a document is checked as part of it, or its macros would be lost."""
    named = [Path(path).resolve() for path in paths]
    homes = {(entry.file, entry.document) for entry in (lock or Lock()).entries}
    homes |= {(pin.notes, pin.document) for pin, _ in (lock or Lock()).pins}
    documents = {
        document
        for part, document in homes
        if part != document and any(map(Path(part).resolve().is_relative_to, named))
    }
    return [*sorted(each for each in documents if Path(each).is_file() and not is_script(each)), *paths]


def write_lock(lock: Lock) -> None:
    editions = (f"  {_json(name)}: {_json(_data_of(each))}" for name, each in sorted(lock.editions.items()))
    files = (
        f"  {_json(file)}: [\n" + ",\n".join(line for entry in group for line in _lines_of(entry)) + "\n  ]"
        for file, group in groupby(
            sorted(lock.entries, key=lambda entry: entry.file), lambda entry: entry.file
        )
    )
    parts = (
        f' "{key}": {{\n' + ",\n".join(lines) + "\n }"
        for key, lines in (("documents", editions), ("files", files))
    )
    try:
        write_atomically(Path(LOCK_FILE), "{\n" + ",\n".join([f' "version": {VERSION}', *parts]) + "\n}\n")
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", LOCK_FILE) from None


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=_data_of)


def _data_of(value: object, **implied: str | None) -> dict[str, object]:
    """Without the fields that are empty, or are as implied."""
    fields = ((key, each) for key, each in vars(value).items() if key not in _UNKEPT)
    return {key: each for key, each in fields if (each != implied[key] if key in implied else each)}


def _lines_of(entry: Entry) -> Iterator[str]:
    if not isinstance(entry, Formula):
        yield f"   {_json(_data_of(entry, document=entry.file, words=None))}"
        return
    data = _data_of(entry, document=entry.file, text=entry.text, typed=entry.text)
    yield f"   {_json({'formula': entry.text} | data)}"
    yield from (f"    {_json(_data_of(step, claim=None, written=step.claim))}" for step in entry.steps)


@lru_cache(maxsize=1)  # The server asks at every keystroke.
def _lock_in(text: str) -> Lock:
    data = json.loads(text)
    version = _typed(data["version"], int)
    if version > VERSION:
        raise InputError(f"its format, {version}, is newer than this chalkcheck; upgrade", LOCK_FILE)
    if version < 1:
        raise ValueError(f"there is no format {version}")
    entries: list[Entry] = []
    for file, lines in _typed(data["files"], dict).items():
        checked = map(_checked, _typed(lines, list))
        entries += _entries_from(
            file, checked if version > 1 else (each for step in checked for each in migrated(file, step))
        )
    documents = _typed(data["documents"], dict) if version > 1 else {}
    return Lock(tuple(entries), {name: _edition_from(each) for name, each in documents.items()})


def _entries_from(file: str, lines: Iterable[dict[str, Any]]) -> Iterator[Entry]:
    """The steps of a formula follow it."""
    entries: list[tuple[Entry, list[Record]]] = []
    for data in lines:
        if "verdict" not in data and "claim" not in data:
            entries.append((_entry_from({"file": file, "document": file} | data), []))
        elif entries and isinstance(entries[-1][0], Formula):
            entries[-1][1].append(_record_from(data))
        else:
            raise ValueError("a step follows no formula")
    return (
        replace(each, steps=tuple(steps)) if isinstance(each, Formula) else each for each, steps in entries
    )


def _entry_from(data: dict[str, Any]) -> Entry:
    if "opens" in data:
        return Boundary(**data | {"opens": Part(data["opens"])})
    if "words" in data or "prose" in data:
        return Statement(**data) if "words" in data else Prose(**data)
    text = data.pop("formula")
    return Formula(**{"text": text, "typed": text} | data)


def _record_from(data: dict[str, Any]) -> Record:
    fields: dict[str, Any] = {"written": data["claim"]} | data | {"verdict": Verdict(data["verdict"])}
    if "pin" in data:
        pin: dict[str, Any] = {"label": "", "text": ""} | _checked(data["pin"])
        pin["edition"] = _edition_from(pin["edition"]) if "edition" in pin else None
        fields["pin"] = Pin(**pin)
    return Record(**fields)


def _edition_from(data: object) -> Edition:
    fields = _checked(data)
    fields["files"] = {file: _typed(each, str) for file, each in fields.get("files", {}).items()}
    return Edition(**fields)


def _checked(data: object) -> dict[str, Any]:
    fields: Mapping[str, Any] = _typed(data, dict)
    if unkept := [key for key in fields if key in _UNKEPT]:
        raise ValueError(f"{unkept[0]!r} is out of place")
    typed = {key: _typed(value, _FIELDS.get(key, str)) for key, value in fields.items()}
    return {
        key: tuple(_typed(each, str) for each in value) if type(value) is list else value
        for key, value in typed.items()
    }


def _typed(value: Any, kind: type) -> Any:
    if type(value) is not kind:
        raise TypeError(f"{json.dumps(value)[:40]} is out of place")
    return value
