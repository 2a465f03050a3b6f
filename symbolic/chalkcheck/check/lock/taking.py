"""Taking the snapshot of notes that have been read."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING

from chalkcheck.check.lock.editions import digest, edition_of, text_of
from chalkcheck.check.lock.entries import Boundary, Entry, Formula, Part, Prose, Snapshot, Statement
from chalkcheck.check.lock.pieces import is_relational
from chalkcheck.check.lock.tokens import is_name, remarks_in, symbols_of
from chalkcheck.files import relative
from chalkcheck.read.source import tree
from chalkcheck.remarks import Place
from chalkcheck.steps import Step

if TYPE_CHECKING:
    from chalkcheck.read.notes import Notes

_JSON_SPELLING = re.compile(r'\\([\\"])|\\[nrt]|","')  # an escape, or the seam between two lines
_INTRODUCES = re.compile(
    r"(?i)\b(let|fix|for|given|suppose|assume|consider|denotes?|define|write|where|if|take|set|with)\b"
)


def snapshot_of(
    notes: "Notes", document: str, preambles: Sequence[str], steps: Sequence[Step] = ()
) -> tuple[Snapshot, dict[str, int]]:
    """The snapshot, and for the key of each step the position of its formula among the entries."""
    taker = _Taker(notes, document, steps)
    taker.nodes(notes.document.children)
    body = {document, *map(relative, notes.included)}
    missing = (each.name for each in notes.document.missing)
    edition = edition_of({document, *preambles, *map(relative, notes.files)}, body, preambles, missing)
    spans: dict[str, list[Place]] = defaultdict(list)
    unprinted: dict[str, list[str]] = defaultdict(list)
    for math in taker.positions:
        spans[taker.name_of(math.place.file)].append(math.place)
    for part in (each for each in notes.document.left_alone if each.reason is not tree.Reason.DOLLAR):
        spans[file := taker.name_of(part.place.file)].append(part.place)
        if part.reason not in (tree.Reason.COMMENT, tree.Reason.DEFINITION):
            unprinted[file] += re.sub(r"(?<!\\)%.*", "", part.text).split()
    rest = {file: _without(spans[file], file) for file in sorted(body)}
    code = {file: "".join(words) for file, words in unprinted.items()}
    homes = {key: taker.positions[math] for key, math in taker.homes.items()}
    return Snapshot(document, edition, tuple(taker.entries), rest, code), homes


def homes_of_steps(notes: "Notes", steps: Sequence[Step] = ()) -> dict[str, tree.Math]:
    """For the key of each step, the formula that it stands in. The steps are the reader's, unless given."""
    by_file = defaultdict(list)
    for math in sorted(tree.formulas(*notes.document.children), key=lambda math: _start(math.place)):
        by_file[math.place.file].append(math)
    homes = {}
    for step in steps or notes.steps:
        maths = by_file[step.place.file]
        at = bisect_right(maths, _start(step.place), key=lambda math: _start(math.place))
        if at and step.place.line <= maths[at - 1].place.end_line:
            homes[step.key] = maths[at - 1]
    return homes


def squeezed(text: str) -> str:
    return " ".join(text.split())


def _start(place: Place) -> tuple[int, int]:
    return place.line, place.column


class _Taker:
    def __init__(self, notes: "Notes", document: str, steps: Sequence[Step]) -> None:
        self.document, self.name_of = document, cache(relative)
        self.homes = homes_of_steps(notes, steps)
        self.with_steps = set(self.homes.values())
        self.statements = {math: each for each in notes.statements for math in each.formulas}
        self.supposed = {math for each in notes.statements for math in each.supposed}
        self.entries: list[Entry] = []
        self.positions: dict[tree.Math, int] = {}
        self.opens: dict[Part, None] = {}  # those that the next entry begins

    def nodes(self, nodes: Sequence[tree.Node]) -> None:
        for node in nodes:
            if isinstance(node, tree.Paragraph):
                self.paragraph(node.inlines, node.place)
                continue
            kind = node.kind if isinstance(node, tree.Block) else None
            if isinstance(node, tree.Section):
                self.begin(Part.SECTION if node.level <= 1 else Part.SUBSECTION)
            elif kind in (tree.Kind.THEOREM, tree.Kind.ASIDE):
                self.begin(Part.BLOCK)
            elif kind is tree.Kind.PROOF:
                self.opens.pop(Part.TEXT, None)
            if not isinstance(node, tree.Item):
                self.paragraph(node.title, node.place)
            self.nodes(node.children)
            if kind in (tree.Kind.THEOREM, tree.Kind.ASIDE, tree.Kind.PROOF):
                self.begin(Part.TEXT)

    def begin(self, part: Part) -> None:
        for empty in (Part.BLOCK, Part.TEXT):
            self.opens.pop(empty, None)
        self.opens[part] = None

    def add(self, entry: Entry) -> None:
        self.entries += [*(Boundary(entry.file, self.document, part) for part in self.opens), entry]
        self.opens = {}

    def paragraph(self, inlines: Sequence[tree.Inline], place: Place) -> None:
        held = set(self.held_among(inlines))
        if prose := self.prose(inlines, held, place):
            self.add(prose)
        introducing = False
        for inline in inlines:
            if isinstance(inline, tree.Text):
                _, stop, sentence = inline.text.rpartition(". ")
                introducing = bool(_INTRODUCES.search(sentence)) or (introducing and not stop)
            elif isinstance(inline, tree.Math):
                self.formula(inline, held=inline in held, introduced=introducing)

    def held_among(self, inlines: Sequence[tree.Inline]) -> Iterator[tree.Math]:
        """A formula is held with the one before it, if no word parts them."""
        held = False
        for each in inlines:
            if isinstance(each, tree.Math):
                counts = each.displayed or each in self.statements or each in self.with_steps
                if held := counts or is_relational(each.text) or held:
                    yield each
                held = held and not each.displayed
            elif not isinstance(each, tree.Text) or each.text.strip():
                held = False

    def prose(self, inlines: Sequence[tree.Inline], held: set[tree.Math], place: Place) -> Prose | None:
        """Its digest does not depend on the names of the symbols, nor on the formulas that are held."""
        numbers: dict[str, int] = {}
        words: list[str] = []
        for each in inlines:
            if isinstance(each, tree.Text):
                words += re.findall(r"\w+", each.text)
            elif isinstance(each, tree.Comment) or (isinstance(each, tree.Math) and not each.displayed):
                symbols = [
                    f"#{numbers.setdefault(symbol, len(numbers))}" if is_name(symbol) else symbol
                    for symbol in symbols_of(each.text)
                ]
                words += () if each in held else symbols
        return (
            Prose(self.name_of(place.file), self.document, digest(*words), tuple(numbers))
            if numbers
            else None
        )

    def formula(self, math: tree.Math, *, held: bool, introduced: bool) -> None:
        file, statement = self.name_of(math.place.file), self.statements.get(math)
        if statement and statement.formulas[0] is math:
            words = squeezed(re.sub(r"⟦\d+⟧", "_", statement.words))
            self.add(Statement(file, self.document, words, statement.hypotheses))
        labels = [math.label] if math.label else re.findall(r"\\label\s*\{([^}]*)\}", math.text)
        self.add(
            Formula(
                file,
                self.document,
                text=squeezed(math.text),
                typed=squeezed(math.typed),
                displayed=math.displayed,
                label=labels[0] if labels else statement.label if statement else "",
                within=str(statement.kind) if statement else "",
                supposed=math in self.supposed,
                unclosed=not math.closed,
                held=held,
                introduced=introduced,
                lines=self.lines_of(math),
            )
        )
        self.positions[math] = len(self.entries) - 1
        for remark in (each for each in remarks_in(math.text) if held and is_relational(each.text)):
            text, lines = squeezed(remark.text), ((0, math.locate(remark.start).line),)
            self.add(Formula(file, self.document, text, text, nested=True, lines=lines))

    def lines_of(self, math: tree.Math) -> tuple[tuple[int, int], ...]:
        """Where each line begins in the squeezed text."""
        lines: list[tuple[int, int]] = []
        words = list(re.finditer(r"\S+", math.text)) if math.place.end_line > math.place.line else []
        offsets = accumulate((len(word[0]) + 1 for word in words), initial=0)
        places = [math.locate(word.start()) for word in words] or [math.place]
        for offset, place in zip(offsets, places, strict=False):
            if place.file == math.place.file and not (lines and lines[-1][1] == place.line):
                lines.append((offset, place.line))
        return tuple(lines)


def _without(spans: Sequence[Place], file: str) -> str:
    """Its text with a mark in place of each span, and with no spaces."""
    text = text_of(file) or ""
    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    kept, position = [], 0
    for span in sorted(spans, key=_start):
        if 0 < span.line <= span.end_line < len(starts):
            kept.append(text[position : max(position, starts[span.line - 1] + span.column - 1)])
            position = max(position, starts[span.end_line - 1] + span.end_column - 1)
    rest = "".join("¶".join([*kept, text[position:]]).split())
    return _JSON_SPELLING.sub(r"\1", rest) if file.lower().endswith(".ipynb") else rest
