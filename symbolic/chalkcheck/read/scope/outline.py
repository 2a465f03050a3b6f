"""The document tree as a flat list of what happens in it, with its sentences parsed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from chalkcheck.read.prose import grammar, marks, words
from chalkcheck.read.prose.clauses import Sentence, Title
from chalkcheck.read.scope.facts import ITEM
from chalkcheck.read.source import tree
from chalkcheck.read.source.outline import FRAME
from chalkcheck.read.source.tree import Comment, Kind, Tombstone


@dataclass(frozen=True, eq=False)
class Opening:
    """Of a section, an item or a block."""

    level: int = ITEM
    title: Title | None = None  # if it is a block
    label: str = ""
    run_in: bool = False
    heading: bool = False  # it is a heading such as "Proof", which may be repeated on the next slide
    topic: str = ""  # the words by which its heading leaves the real numbers
    lends: bool = False  # it is an algorithm, whose rules hold afterwards


@dataclass(frozen=True, eq=False)
class Closing:
    opening: Opening


Event = Opening | Closing | Sentence | Comment | Tombstone


def events(nodes: Sequence[tree.Node]) -> Iterator[Event]:
    for is_text, group in groupby(nodes, lambda node: isinstance(node, tree.Paragraph)):
        if is_text:
            yield from _text([each for each in group if isinstance(each, tree.Paragraph)])
        else:
            for node in group:
                assert not isinstance(node, tree.Paragraph)
                yield from _container(node)


def _text(paragraphs: Sequence[tree.Paragraph]) -> Iterator[Event]:
    for each in words.sentences(paragraphs):
        if isinstance(each, words.Words):
            sentence = grammar.parse(each)
            if sentence.title is not None:
                yield Opening(title=sentence.title, run_in=True)
            yield sentence
        else:
            yield each


def _container(node: tree.Item | tree.Block | tree.Section) -> Iterator[Event]:
    opening = Opening() if isinstance(node, tree.Item) else _opening(node)
    if opening is not None:
        yield opening
    if isinstance(node, tree.Section | tree.Block) and any(
        isinstance(each, tree.Math) and each.displayed for each in node.title
    ):
        yield from _text([tree.Paragraph(node.title, node.place, apart=True)])
    yield from events(node.children)
    if opening is not None and not opening.run_in:
        yield Closing(opening)


def _opening(node: tree.Block | tree.Section) -> Opening | None:
    heading = words.heading(node.title, node.place)
    if isinstance(node, tree.Block):
        lends = "algorithm" in node.name.lower()
        return Opening(title=marks.title_of_block(node.kind, heading), label=node.label, lends=lends)
    title, _ = marks.title_of(heading)
    if title is not None and node.level > 1 and (title.kind is Kind.PROOF or node.level < FRAME):
        return Opening(title=title, label=node.label, run_in=True, heading=True)
    return Opening(node.level, topic=marks.foreign_topic(heading)) if node.level < FRAME else None
