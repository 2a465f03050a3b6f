"""The document tree as a flat list of what happens in it, with its sentences parsed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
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


@dataclass(frozen=True)
class Portion:
    """A section, or what stands before the first section of a chapter. It is what an edit has read again."""

    heading: tree.Section | None  # without its children
    nodes: tuple[tree.Node, ...]
    closes: int  # how many sections and chapters end with it

    def events(self) -> list[Event]:
        """Its heading has no `Closing`."""
        opening = list(_container(self.heading))[:-1] if self.heading else []
        return [*opening, *events(self.nodes)]


def portions(
    nodes: tuple[tree.Node, ...], heading: tree.Section | None = None, closes: int = 0
) -> Iterator[Portion]:
    sections = _last_sections(nodes)
    yield Portion(heading, nodes[: len(nodes) - len(sections)], 0 if sections else closes)
    for each in sections:
        line = replace(each.place, end_line=each.place.line, end_column=each.place.column)
        bare = replace(each, children=(), place=line)
        yield from portions(each.children, bare, 1 + closes * (each is sections[-1]))


def reassembled(nodes: tuple[tree.Node, ...], twins: Iterator[Portion]) -> tuple[tree.Node, ...]:
    """The tree with the contents of other portions in place of its own."""
    return _with_sections(next(twins), nodes, twins)


def _with_sections(
    first: Portion, nodes: tuple[tree.Node, ...], twins: Iterator[Portion]
) -> tuple[tree.Node, ...]:
    children = first.nodes
    for section in _last_sections(nodes):
        twin = next(twins)
        assert twin.heading is not None
        inner = _with_sections(twin, section.children, twins)
        children += (replace(twin.heading, children=inner, place=section.place),)
    return children


def _last_sections(nodes: tuple[tree.Node, ...]) -> list[tree.Section]:
    sections = []
    for node in reversed(nodes):
        if not (isinstance(node, tree.Section) and node.level <= 1):
            break
        sections.append(node)
    return sections[::-1]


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
