"""The document tree. It is the same for every file format, and has macros and conditionals worked out."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import IntFlag, StrEnum, auto
from pathlib import Path
from typing import NamedTuple

from chalkcheck.messages import Message
from chalkcheck.remarks import Place


class Kind(StrEnum):
    THEOREM = auto()  # its hypotheses hold in it and in its proof
    PROOF = auto()
    DEFINITION = auto()  # its formulas are stated, and its definitions outlast it
    ASSUMPTION = auto()  # its formulas are hypotheses that outlast it
    ASIDE = auto()  # an example or a remark: what it assumes ends with it


class Look(IntFlag):
    PLAIN = 0
    ITALIC = auto()
    BOLD = auto()
    CODE = auto()
    HIDDEN = auto()  # a phantom, or a note for the speaker


class Run(NamedTuple):
    text: str
    look: Look = Look.PLAIN


@dataclass(frozen=True, eq=False)
class Text:
    """A run of prose without its markup, with single spaces."""

    text: str
    place: Place
    locate: Callable[[int], Place] = field(repr=False)  # the word or sign at an offset of `text`
    printed: tuple[Run, ...] = field(default=(), repr=False)  # the same as it looks, with its code


@dataclass(frozen=True, eq=False)
class Math:
    text: str  # between its delimiters, with macros written out
    place: Place  # with its delimiters
    displayed: bool
    locate: Callable[[int], Place] = field(repr=False)  # what the author wrote for an offset of `text`
    typed: str = ""  # between its delimiters, as it stands in the file
    environment: str = ""
    label: str = ""  # one that Markdown puts outside the formula
    closed: bool = True
    look: Look = Look.PLAIN  # of the text around it


@dataclass(frozen=True, eq=False)
class Ref:
    labels: tuple[str, ...]
    place: Place


@dataclass(frozen=True, eq=False)
class Comment:
    """A `check:` comment."""

    verb: str
    text: str
    place: Place


@dataclass(frozen=True, eq=False)
class Tombstone:
    place: Place


Inline = Text | Math | Ref | Comment | Tombstone


@dataclass(frozen=True, eq=False)
class Paragraph:
    """What stands between empty lines. A display lies in its paragraph, or is one by itself."""

    inlines: tuple[Inline, ...]
    place: Place
    apart: bool = False  # a footnote, a caption, a cell or a line of an algorithm: no sentence runs into it
    note: bool = False  # a footnote or a caption
    cell: tuple[int, int, int] | None = None  # its table, row and column, as numbers that only grow


@dataclass(frozen=True, eq=False)
class Item:
    """An item of a list."""

    children: tuple[Node, ...]
    place: Place
    mark: str = ""  # such as "2." or "(a)", unless it is a bullet


@dataclass(frozen=True, eq=False)
class Block:
    """A theorem, a proof or the like that the markup sets apart."""

    kind: Kind
    children: tuple[Node, ...]
    place: Place
    name: str = ""  # of its environment or directive, such as "lemma"
    title: tuple[Inline, ...] = ()  # "Hoeffding", or "Proof of" and a reference
    label: str = ""


@dataclass(frozen=True, eq=False)
class Section:
    level: int  # 0 for a chapter or a lecture, 1 for a section, and so on
    title: tuple[Inline, ...]
    children: tuple[Node, ...]
    place: Place
    label: str = ""


Node = Paragraph | Item | Block | Section


class Reason(StrEnum):
    COMMENT = auto()  # also an environment that the `comment` package excludes
    CODE = auto()  # verbatim text, a code block or a web address
    PICTURE = auto()
    DEAD_BRANCH = auto()  # of a conditional
    UNDECIDED = auto()  # a branch of a test that could not be made, of which a warning tells
    NOT_PRINTED = auto()  # the preamble, front matter, what follows the end, or an argument that is dropped
    DEFINITION = auto()  # of a macro, which is read where it is used
    DOLLAR = auto()  # a dollar sign or an escaped bracket that opens no formula, as in a price


@dataclass(frozen=True)
class LeftAlone:
    """A part of the source in which no mathematics is looked for."""

    reason: Reason
    text: str
    place: Place


@dataclass(frozen=True)
class Missing:
    """An include that was not found, or that lies outside the project."""

    name: str  # as the author wrote it
    place: Place


@dataclass(frozen=True)
class Document:
    children: tuple[Node, ...]
    texts: Mapping[str, str] = field(repr=False)  # of the files that the tree was made from
    warnings: tuple[Message, ...] = ()
    files: tuple[Path, ...] = ()  # all that were read, or looked for
    included: tuple[Path, ...] = ()  # those whose text is in the tree
    left_alone: tuple[LeftAlone, ...] = ()  # in the file itself and those included
    missing: tuple[Missing, ...] = ()
    title: str = ""  # as LaTeX, or as front matter has it


def formulas(*nodes: Node) -> Iterator[Math]:
    """Those in the titles and the text of the nodes, in order."""
    for node in nodes:
        if isinstance(node, Paragraph):
            yield from (each for each in node.inlines if isinstance(each, Math))
        else:
            if not isinstance(node, Item):
                yield from (each for each in node.title if isinstance(each, Math))
            yield from formulas(*node.children)
