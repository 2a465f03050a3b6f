"""Locked text that is no longer read has not been deleted, if it is still there or its include has failed."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePath

from chalkcheck.check.lock.alignment import grouped
from chalkcheck.check.lock.changes import Changes
from chalkcheck.check.lock.editions import Difference, text_of
from chalkcheck.check.lock.entries import Formula, Lock, Snapshot
from chalkcheck.check.lock.marking import Change, Marked
from chalkcheck.check.lock.pieces import Piece, is_relational
from chalkcheck.check.lock.regressions import Regression, record_of
from chalkcheck.check.sources import is_script
from chalkcheck.steps import ESTABLISHED

_DELIMITERS = ("$", r"\[", r"\]", r"\(", r"\)")
_TELLING = 7  # characters; fewer may be met by chance, away from a delimiter
_UNREAD = "It is still in the source, but is no longer read as a formula. Is a delimiter missing?"


def unread_formulas(
    changes: Changes, snapshots: Mapping[str, Snapshot], locked: Lock
) -> Iterator[Regression]:
    homes = {file: snapshot for snapshot in snapshots.values() for file in snapshot.rest}
    newcomers = sorted(homes.keys() - {entry.file for entry in locked.entries})
    for pieces in grouped(changes.gone, lambda piece: piece.formula).values():
        formula = pieces[0].formula
        if len(pieces) == len(changes.matching.pieces[formula]) and _is_sought(formula):
            for file in [formula.file] if formula.file in homes else newcomers:
                if _stands_in(formula, homes[file], file):
                    line = _line_of(formula.typed or formula.text, file)
                    change = Change(Marked(formula.text), Marked(""))
                    before = record_of(pieces[0])
                    yield Regression(
                        _UNREAD, homes[file].document, file, line, None, before, change, tuple(pieces)
                    )
                    break


def _is_sought(formula: Formula) -> bool:
    if formula.is_of_the_first_format and formula.steps[0].verdict not in ESTABLISHED:
        return False
    return not is_script(formula.document) and (formula.displayed or is_relational(formula.text))


def _stands_in(formula: Formula, snapshot: Snapshot, file: str) -> bool:
    """The release that wrote the first format read some of what is now left alone."""
    typed = "".join((formula.typed or formula.text).split())
    texts = [snapshot.rest[file], "" if formula.is_of_the_first_format else snapshot.unprinted.get(file, "")]
    if formula.is_of_the_first_format:
        texts[0] = texts[0].replace("&", "")
    forms = (
        [typed]
        if len(typed) >= _TELLING
        else [each for mark in _DELIMITERS for each in (mark + typed, typed + mark)]
    )
    return bool(typed) and any(form in text for text in texts for form in forms)


def lost_includes(changes: Changes, snapshots: Mapping[str, Snapshot], locked: Lock) -> Iterator[Regression]:
    gone = grouped(changes.gone, lambda piece: piece.formula.file)
    parts = grouped(
        dict.fromkeys((entry.document, entry.file) for entry in locked.entries), lambda each: each[0]
    )
    for document, snapshot in snapshots.items():
        edition = locked.editions.get(document)
        if is_script(document) or Difference(edition, snapshot.edition).same_text:
            continue
        files = {*(file for _, file in parts[document]), *(edition.files if edition else ())}
        missing = [each for each in snapshot.edition.missing if not (edition and each in edition.missing)]
        for file in sorted(files - snapshot.edition.files.keys()):
            stem, pieces = PurePath(file).stem, gone.get(file, [])
            named = [each for each in missing if PurePath(each).stem == stem]
            is_astray = pieces and (edition or text_of(file) is None)  # Its name may be mistyped.
            if names := named or (missing if is_astray else []):
                yield _lost(
                    f"The lock holds {file}, but the include {names[0]} is missing.",
                    names[0],
                    snapshot,
                    pieces,
                )
            elif pieces and edition and _is_named_in(stem, snapshot):
                yield _lost(
                    f"The lock holds {file}, but its include is no longer read.", stem, snapshot, pieces
                )


def _is_named_in(stem: str, snapshot: Snapshot) -> bool:
    include = re.compile(rf"(input|include|subfile|import)[^¶]{{0,100}}\b{re.escape(stem)}\b")
    return any(map(include.search, (*snapshot.rest.values(), *snapshot.unprinted.values())))


def _lost(reason: str, name: str, snapshot: Snapshot, pieces: Sequence[Piece]) -> Regression:
    marked = (f"{{{name}", name)
    places = ((file, _line_of(text, file)) for text in marked for file in snapshot.rest)
    file, line = next((place for place in places if place[1]), (snapshot.document, 1))
    return Regression(reason, snapshot.document, file, line, old=tuple(pieces))


def _line_of(text: str, file: str) -> int:
    """The first at which it begins, whatever the spaces; or 0."""
    source = text_of(file) or ""
    gap = r'(?:\\n",\s*"|[\s&\\])*+'  # A notebook has its escapes, and quotes each line.
    found = re.search(gap.join(map(re.escape, re.sub(r"[\s\\&]", "", text)[:200])), source)
    return source.count("\n", 0, found.start()) + 1 if found else 0
