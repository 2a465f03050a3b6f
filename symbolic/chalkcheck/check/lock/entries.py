"""What a snapshot holds. Entries are compared by identity: two copies of a formula are two formulas."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Any, TypeAlias

from chalkcheck.steps import Verdict


@dataclass(frozen=True)
class Edition:
    """The state of a document, as digests that owe nothing to the way in which it was read."""

    checker: str  # of the code that read it
    files: Mapping[str, str] = field(default_factory=dict)  # of each of its files, by path
    macros: str = ""  # of the parts of these that may define macros
    preambles: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()  # the includes that were not found


@dataclass(frozen=True)
class Pin:
    """The formulas of the notes that a script's theorem names, as they stood when it was checked."""

    notes: str
    document: str  # the file that was read: `notes`, or a main document that includes it
    label: str
    text: str
    formula: str = ""
    meaning: str = ""  # a digest of how they were read, with the definitions and assumptions on their symbols
    wording: str = ""  # a digest of their text, and of what the notes say of their symbols
    edition: Edition | None = None  # of the document; the first format has neither this nor the wording
    spots: tuple[
        tuple[int, int], ...
    ] = ()  # in the present notes, the numbers of each formula and of its step


@dataclass(frozen=True, eq=False)
class Record:
    """A step and its verdict."""

    verdict: Verdict
    claim: str
    written: str
    provided: tuple[str, ...] = ()
    cited: tuple[str, ...] = ()  # the claims that its proof takes on trust
    context: str = ""  # a digest of how it was read, with its assumptions and definitions
    shape: str = ""  # the same of the claim alone, which only the first format needs
    disputed: bool = False  # it had a regression when another was accepted, so no new context may excuse it
    pin: Pin | None = None


class Part(StrEnum):
    """Of a document. Each ends where the next of its kind begins, or one further down this list."""

    BLOCK = auto()  # a theorem with its proof, or an example
    TEXT = auto()  # what follows a block
    SUBSECTION = auto()
    SECTION = auto()


@dataclass(frozen=True, eq=False)
class _Placed:
    file: str
    document: str  # the file that was read: `file`, or one that includes it


@dataclass(frozen=True, eq=False)
class Formula(_Placed):
    """A formula of the notes, or the claim of a script's step."""

    text: str  # with macros written out
    typed: str
    displayed: bool = False
    label: str = ""
    within: str = ""  # "theorem", "definition" or "assumption", if it is part of the Statement before it
    supposed: bool = False  # the words of that statement make it a hypothesis
    unclosed: bool = False
    steps: tuple[Record, ...] = ()
    # The rest is known only of the present notes.
    held: bool = True  # else it is a mere mention in the prose, which the lock does not keep
    nested: bool = False  # it stands in a remark within the formula before it
    introduced: bool = False  # by words such as "let"
    lines: tuple[tuple[int, int], ...] = ()  # offsets of the text, each with its line

    @property
    def is_of_the_first_format(self) -> bool:
        """Then it is one link of a formula, as the reader of that release cut it out."""
        return bool(self.steps and self.steps[0].shape)

    def line_at(self, offset: int = 0) -> int:
        return self.lines[max(bisect_left(self.lines, (offset + 1,)) - 1, 0)][1]


@dataclass(frozen=True, eq=False)
class Statement(_Placed):
    """The words of a theorem, a definition or an assumption. Its formulas follow it."""

    words: str
    hypotheses: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Prose(_Placed):
    """A paragraph that speaks of some symbols. It may change freely, unless that costs a step its proof."""

    prose: str  # a digest
    names: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Boundary(_Placed):
    opens: Part


Entry: TypeAlias = Formula | Statement | Prose | Boundary


@dataclass(frozen=True)
class Snapshot:
    """One document as it is now."""

    document: str
    edition: Edition
    entries: tuple[Entry, ...] = ()
    rest: Mapping[str, str] = field(default_factory=dict)  # the prose of each file, as typed but for spaces
    unprinted: Mapping[str, str] = field(
        default_factory=dict
    )  # the same of its code, dead branches and so on


@dataclass(frozen=True)
class Lock:
    entries: tuple[Entry, ...] = ()  # in the order of each file
    editions: Mapping[str, Edition] = field(default_factory=dict)  # by document; the first format has none

    @property
    def formulas(self) -> list[Formula]:
        return [entry for entry in self.entries if isinstance(entry, Formula)]

    @property
    def pins(self) -> list[tuple[Pin, Formula]]:
        return [(step.pin, formula) for formula in self.formulas for step in formula.steps if step.pin]


def snapshot_from(data: Mapping[str, Any]) -> Snapshot:
    entries = tuple(map(_entry_from, data["entries"]))
    return Snapshot(**{**data, "edition": _edition_from(data["edition"]), "entries": entries})


def pin_from(data: Mapping[str, Any]) -> Pin:
    spots = tuple(map(tuple, data["spots"]))
    return Pin(**{**data, "edition": _edition_from(data["edition"]), "spots": spots})


def _edition_from(data: Mapping[str, Any]) -> Edition:
    return Edition(**{**data, "preambles": tuple(data["preambles"]), "missing": tuple(data["missing"])})


def _entry_from(data: Mapping[str, Any]) -> Entry:
    if "text" in data:
        return Formula(**{**data, "steps": (), "lines": tuple(map(tuple, data["lines"]))})
    if "words" in data:
        return Statement(**{**data, "hypotheses": tuple(data["hypotheses"])})
    if "prose" in data:
        return Prose(**{**data, "names": tuple(data["names"])})
    return Boundary(**{**data, "opens": Part(data["opens"])})
