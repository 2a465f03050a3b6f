"""chalkcheck.lock: JSON with one step a line, and no line numbers, so that diffs show only mathematics."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, fields, replace
from itertools import groupby
from pathlib import Path
from typing import Any

from chalkcheck.check.findings import Finding, Pin
from chalkcheck.check.sources import is_script
from chalkcheck.files import relative, write_atomically
from chalkcheck.messages import InputError, Message
from chalkcheck.steps import ESTABLISHED, Verdict

LOCK_FILE = "chalkcheck.lock"
VERSION = 1


@dataclass(frozen=True, eq=False)
class Entry:
    """What the lock keeps of a Finding. Two entries are two steps, however alike they are."""

    file: str
    verdict: Verdict
    claim: str
    provided: tuple[str, ...]
    label: str
    written: str
    document: str
    pin: Pin | None
    shape: str
    context: str
    premises: str  # empty if the verdict would stand whatever became of them
    grounds: str  # the digests of those premises one by one, with spaces between

    def is_unchanged_in(self, finding: Finding) -> bool:
        return self.context == finding.context and self.premises in ("", finding.premises)

    def given(self, formulas: Set[str]) -> "Entry":
        """If all that it may have used is still among the formulas, it does not matter where these stand."""
        is_grounded = not is_script(self.document) and formulas >= set(self.grounds.split())
        return replace(self, premises="") if is_grounded else self


def entry_of(finding: Finding) -> Entry:
    outcome = finding.outcome
    true_alone = outcome.verdict is Verdict.PROVED and not (outcome.rests_on or outcome.interrupted)
    premises = finding.premises if outcome.verdict in ESTABLISHED and not true_alone else ""
    known: dict[str, Any] = vars(finding) | vars(outcome) | {"premises": premises}
    known["grounds"] = " ".join(finding.grounds) if premises else ""
    known["written"] = finding.written or finding.claim
    return Entry(**{field.name: known[field.name] for field in fields(Entry)})


def read_lock() -> list[Entry] | None:
    """The entries in the order of their files, or None if there is no lock."""
    try:
        data = json.loads(Path(LOCK_FILE).read_text(encoding="utf-8-sig"))
        version = _typed(data["version"], int)
        if version > VERSION:
            raise InputError(f"its format, {version}, is newer than this chalkcheck; upgrade", LOCK_FILE)
        if version < VERSION:
            raise ValueError(f"there is no format {version}")
        files = _typed(data["files"], dict)
        return [_entry_from(file, each) for file, entries in files.items() for each in _typed(entries, list)]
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


def with_main_documents(paths: Sequence[str], lock: Sequence[Entry] | None) -> list[str]:
    """A file that was locked as part of a document is checked as part of it, or its macros would be lost."""
    named = [Path(path).resolve() for path in paths]
    homes = {(entry.file, entry.document) for entry in lock or ()}
    homes |= {(entry.pin.notes, entry.pin.document) for entry in lock or () if entry.pin}
    documents = {
        document
        for part, document in homes
        if part != document and any(map(Path(part).resolve().is_relative_to, named))
    }
    return [*sorted(each for each in documents if Path(each).is_file() and not is_script(each)), *paths]


def write_lock(entries: Iterable[Entry]) -> None:
    blocks = [
        f"  {_json(file)}: [\n" + ",\n".join(f"   {_json(_data_of(entry))}" for entry in group) + "\n  ]"
        for file, group in groupby(sorted(entries, key=lambda entry: entry.file), lambda entry: entry.file)
    ]
    text = f'{{\n "version": {VERSION},\n "files": {{\n' + ",\n".join(blocks) + "\n }\n}\n"
    try:
        write_atomically(Path(LOCK_FILE), text)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", LOCK_FILE) from None


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=vars)


def _data_of(entry: Entry) -> dict[str, object]:
    implied = {"file": entry.file, "document": entry.file, "written": entry.claim}
    data = {key: value for key, value in vars(entry).items() if value != implied.get(key)}
    return {key: value for key, value in data.items() if value or key == "claim"}


def _entry_from(file: str, data: Mapping[str, Any]) -> Entry:
    texts = {"label": "", "premises": "", "grounds": "", "written": data["claim"], "document": file} | {
        key: value for key, value in data.items() if key not in ("verdict", "provided", "pin")
    }
    return Entry(
        file=file,
        verdict=Verdict(data["verdict"]),
        provided=tuple(_typed(each, str) for each in _typed(data.get("provided", []), list)),
        pin=Pin(**_texts(data["pin"])) if "pin" in data else None,
        **_texts(texts),
    )


def _texts(data: object) -> dict[str, Any]:
    return {key: _typed(value, str) for key, value in _typed(data, dict).items()}


def _typed(value: Any, kind: type) -> Any:
    if type(value) is not kind:
        raise TypeError(f"{json.dumps(value)[:40]} is out of place")
    return value
