"""A step whose relation sign or closing $ is lost is no longer a step, but it has not been deleted."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from chalkcheck.check.findings import Account, Finding
from chalkcheck.check.lock.file import Entry
from chalkcheck.check.lock.likeness import sides, symbols_of
from chalkcheck.check.sources import is_script, root_of
from chalkcheck.files import relative
from chalkcheck.messages import InputError
from chalkcheck.steps import ESTABLISHED, Origin, Outcome, Place, Role, Verdict

_FEWEST_SYMBOLS = 4  # of both sides together; fewer may be met by chance
_WIDEST_GAP = 4  # symbols that may stand where the relation sign stood
_MARKUP = frozenset({"*", "$", r"\(", r"\)", r"\[", r"\]"})
LOST = Outcome(Verdict.UNREAD, "It is no longer a relation in a formula; is a sign or a delimiter missing?")


class _Symbol(NamedTuple):
    text: str
    place: Place
    inline: bool


def remains(
    locked: Sequence[Entry], survivors: dict[Entry, Finding], account: Account
) -> Iterator[tuple[Entry, Finding]]:
    """Each established step that seems gone, though both its sides stand between its old neighbours."""
    text_of = cache(lambda document: _text_of(document, account.preambles))
    taken: set[Place] = set()
    for position, entry in enumerate(locked):
        if entry in survivors or entry.verdict not in ESTABLISHED or is_script(entry.document):
            continue
        if entry.document in account.sources:
            first = _nearest_line(entry, locked[:position][::-1], survivors) or 0
            last = _nearest_line(entry, locked[position:], survivors) or float("inf")
            for found in _occurrences(entry, text_of(entry.document).get(entry.file, ())):
                place = found[0].place
                if first <= found[-1].place.line and place.line <= last and place not in taken:
                    if not _is_within_a_step(found, entry.file, account.findings):
                        taken.add(place)
                        yield entry, _unread(entry, place)
                        break


def _nearest_line(entry: Entry, others: Sequence[Entry], survivors: dict[Entry, Finding]) -> int | None:
    present = (survivors[each] for each in others if each.file == entry.file and each in survivors)
    return next((finding.line for finding in present if finding.file == entry.file), None)


def _occurrences(entry: Entry, text: Sequence[_Symbol]) -> Iterator[Sequence[_Symbol]]:
    """A lone relation in a line of prose is context, so a step may become one if it is not changed."""
    whole, left, right = (_plain(each) for each in (entry.written, *sides(entry.written)))
    if not (left and right) or left == whole or len(left + right) < _FEWEST_SYMBOLS:
        return
    words = [symbol.text for symbol in text]
    for start in (at for at, word in enumerate(words) if word == left[0]):
        if words[start : start + len(left)] == left:
            for end in range(start + len(left + right), start + len(left + right) + _WIDEST_GAP + 1):
                if words[end - len(right) : end] == right:
                    if not (words[start:end] == whole and all(each.inline for each in text[start:end])):
                        yield text[start:end]
                    break


def _is_within_a_step(found: Sequence[_Symbol], file: str, findings: Sequence[Finding]) -> bool:
    words = f" {' '.join(symbol.text for symbol in found)} "
    return any(each.file == file and words in f" {' '.join(_plain(each.written))} " for each in findings)


def _plain(formula: str) -> list[str]:
    return [symbol for symbol in symbols_of(formula) if symbol not in _MARKUP]


def _text_of(document: str, preambles: Sequence[str]) -> dict[str, list[_Symbol]]:
    """The prose and formulas of each of its files, with macros written out and comments left out."""
    from chalkcheck.read.source.files import Project
    from chalkcheck.read.source.includes import Loader
    from chalkcheck.read.source.tokens import DISPLAY, END_OF_FORMULA, INLINE, Token

    files: dict[str, list[_Symbol]] = {}
    name_of, inline, previous = cache(relative), False, ""
    with suppress(InputError):
        project = Project(root_of(document))
        source = project.read(Path(document))
        expander = Loader(project, source)
        for preamble in preambles:
            expander.borrow(Path(preamble), Token(" ", source, 0, 0))
        for token in expander.file(source):
            if token.text == "$":
                inline = previous != "$" and not inline
            elif token.text in (r"\(", r"\)", r"\[", r"\]", r"\par", DISPLAY, INLINE, END_OF_FORMULA):
                inline = token.text in (r"\(", INLINE)
            previous = token.text
            if token.text in (DISPLAY, INLINE, END_OF_FORMULA):
                continue
            symbols = (_Symbol(each, token.place, inline) for each in _plain(token.text))
            files.setdefault(name_of(token.source.path), []).extend(symbols)
    return files


def _unread(entry: Entry, place: Place) -> Finding:
    text = " ".join(place.source.split())
    return Finding(
        file=entry.file,
        line=place.line,
        source=place.source,
        document=entry.document,
        origin=Origin.NOTES,
        role=Role.UNREAD,
        label=entry.label,
        written=text,
        claim=text,
        outcome=LOST,
    )
