"""Notes as a sheet: their text, with each step beside the line that it stands in."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import groupby

from markupsafe import Markup, escape
from pylatexenc.latex2text import LatexNodes2Text

from chalkcheck.files import relative
from chalkcheck.read.source.environments import kind_of
from chalkcheck.read.source.tree import (
    Block,
    Comment,
    Document,
    Inline,
    Item,
    Look,
    Math,
    Node,
    Paragraph,
    Ref,
    Section,
    Text,
)
from chalkcheck.remarks import Place
from chalkcheck.report.html.dialect import Dialect, typographic
from chalkcheck.report.html.excerpts import Excerpts
from chalkcheck.report.html.mathml import typeset
from chalkcheck.report.html.numbering import Numbering
from chalkcheck.report.html.placing import Home, homes_of, signs_of
from chalkcheck.report.html.sheet import Division, Mark, Part, Passage, Row, as_read
from chalkcheck.report.html.tex import Atom, atoms_of

_LONGEST_TITLE = 300  # characters
_TAGS = {Look.CODE: "code", Look.ITALIC: "em", Look.BOLD: "strong"}
_IN_THREE_COLUMNS = ("eqnarray", "IEEEeqnarray")


def set_notes(document: Document, marks: Sequence[Mark], prefix: str) -> tuple[Markup, list[Part]]:
    """Their title and their parts. `prefix` begins each of their anchors."""
    homes = homes_of(marks, _homes_in(document.children))
    _quote(Excerpts(document), marks, homes)
    setter = _Setter(Numbering(document.children, prefix), homes)
    return _title(document.title), list(setter.parts(document.children))


def _quote(excerpts: Excerpts, marks: Sequence[Mark], homes: Mapping[Home, list[Mark]]) -> None:
    spans = {mark: home.place for home in homes if isinstance(home, Math) for mark in homes[home]}
    for mark in marks:
        finding = mark.diagnostic.finding
        if mark in spans:
            mark.source = excerpts.of(finding, spans[mark])
        elif mark.claim == " ".join(finding.source.split()):  # Nothing but its line is known of it.
            mark.claim = excerpts.of(finding).text
        if finding.fix and finding.fix.place.line == finding.line:
            mark.replaced = excerpts.of(finding, finding.fix.place).text


class _Setter:
    def __init__(self, numbering: Numbering, homes: Mapping[Home, list[Mark]]) -> None:
        self.numbering, self.homes, self.name_of = numbering, homes, cache(relative)

    def parts(self, nodes: Sequence[Node]) -> Iterator[Part]:
        for table, run in groupby(nodes, lambda x: isinstance(x, Paragraph) and x.cell and x.cell[0]):
            if table:
                yield from self.table([each for each in run if isinstance(each, Paragraph)])
                continue
            for node in run:
                if isinstance(node, Paragraph):
                    yield from self.paragraph(node)
                elif isinstance(node, Item):
                    yield Division("item", None, list(self.parts(node.children)), mark=node.mark or "•")
                else:
                    yield self.section(node) if isinstance(node, Section) else self.block(node)

    def section(self, section: Section) -> Division:
        heading, anchor = self.row(section.title, section.place), self.numbering.targets[section].anchor
        entry = Markup().join(self.inline(each, "") for each in section.title if not isinstance(each, Ref))
        parts = list(self.parts(section.children))
        return Division("section", heading if section.title else None, parts, anchor, entry)

    def block(self, block: Block) -> Division:
        heading, target = self.row(block.title, block.place), self.numbering.targets[block]
        name, title = Markup("<b>{}</b>").format(f"{target.noun} {target.number}".strip()), heading.cells[0]
        if title.lower().startswith(target.noun.lower()):
            heading.cells = [Markup("<b>{}</b>").format(title)]
        else:
            heading.cells = [Markup("{} ({})").format(name, title) if title.strip() else name]
        return Division(block.kind, heading, list(self.parts(block.children)), target.anchor)

    def paragraph(self, paragraph: Paragraph) -> Iterator[Passage]:
        kind = "note" if paragraph.note else "line" if paragraph.apart else "prose"
        for apart, run in groupby(paragraph.inlines, self.stands_apart):
            inlines = list(run)
            if not apart:
                row = self.row(inlines, inlines[0].place)
                if row.cells[0].strip() or row.marks:
                    yield Passage(kind, [row])
                continue
            for each in inlines:
                if isinstance(each, Math):
                    yield self.display(each)
                elif isinstance(each, Comment):
                    yield from (as_read(mark, "(stepping stone)") for mark in self.homes[each])

    def stands_apart(self, inline: Inline) -> bool:
        if isinstance(inline, Math):
            return inline.displayed and self.is_shown(inline)
        return inline in self.homes

    def is_shown(self, math: Math) -> bool:
        return Look.HIDDEN not in math.look or math in self.homes

    def table(self, cells: Sequence[Paragraph]) -> Iterator[Passage]:
        rows: list[Row] = []
        for _, line in groupby(cells, lambda each: each.cell and each.cell[1]):
            paragraphs = list(line)
            rows.append(row := Row(self.name_of(paragraphs[0].place.file), paragraphs[0].place.line, []))
            for paragraph in paragraphs:
                column, cell = (
                    paragraph.cell[2] if paragraph.cell else 0,
                    self.row(paragraph.inlines, paragraph.place),
                )
                row.cells += [Markup()] * (column + 1 - len(row.cells))
                row.cells[column] += " " * bool(row.cells[column]) + cell.cells[0]
                row.marks += cell.marks
        if not any(row.cells[0] for row in rows):  # In Markdown a bar may open each row.
            for row in rows:
                del row.cells[: len(row.cells) > 1]
        yield Passage("table", rows)

    def row(self, inlines: Sequence[Inline], place: Place) -> Row:
        words = ("", *(each.text if isinstance(each, Text) else "" for each in inlines))
        text = Markup().join(map(self.inline, inlines, words))
        marks = [mark for x in inlines if isinstance(x, Home) for mark in self.homes.get(x, ())]
        return Row(self.name_of(place.file), place.line, [text], marks)

    def inline(self, inline: Inline, before: str) -> Markup:
        if isinstance(inline, Text):
            return _words(inline)
        if isinstance(inline, Ref):
            return Markup(", ").join(self.reference(label, before) for label in inline.labels)
        if isinstance(inline, Math) and self.is_shown(inline):
            atoms = atoms_of(inline.text)
            return typeset(atoms, self.dialect(inline, atoms)[0])
        return Markup()

    def reference(self, label: str, before: str) -> Markup:
        """It adds no noun and no brackets that the words before it have already."""
        if not (target := self.numbering.target(label)):
            return Markup('<span class="label">{}</span>').format(label)
        last = "".join(before[-30:].split()[-1:])
        word = re.sub(r"^\W+|s?\.?$", "", last)
        name = target.number.strip("()") if last.endswith("(") else target.number
        noun = "" if kind_of(word) or word == "and" else target.noun
        return Markup('<a href="#{}">{}</a>').format(target.anchor, f"{noun} {name}".strip())

    def dialect(self, math: Math, atoms: Sequence[Atom]) -> tuple[Dialect, list[tuple[int, Mark]]]:
        marks = self.homes.get(math, [])
        placed = list(zip(signs_of(marks, math, atoms), marks, strict=True))
        signs = {offset: mark.number for offset, mark in placed if mark.diagnostic.finding.column}
        return Dialect(signs, self.numbering.name_of), placed

    def display(self, math: Math) -> Passage:
        lines = self.numbering.lines[math]
        dialect, placed = self.dialect(math, atoms_of(math.text))
        starts = [next((x.start for x in _from_the_text(line.atoms)), 0) for line, _ in lines]
        rows = []
        for (line, target), start in zip(lines, starts, strict=True):
            cells = line.cells
            if math.environment in _IN_THREE_COLUMNS:
                cells = [cells[0], [atom for cell in cells[1:3] for atom in cell], *cells[3:]]
            cells = [[Atom("{"), *cell] if column % 2 else cell for column, cell in enumerate(cells)]
            texts = [typeset(cell, dialect, displayed=True) for cell in cells]
            rows.append(row := Row(self.name_of(math.place.file), math.locate(start).line, texts))
            row.spans, row.anchor = line.is_text, target.anchor if target else ""
            if line.tag:
                row.tag = typeset(
                    [Atom("\\text"), Atom("{", inside=[Atom("("), *line.tag, Atom(")")])], dialect
                )
            elif target:
                row.tag = escape(target.number)
        for offset, mark in placed:
            rows[max(bisect_right(starts, offset) - 1, 0)].marks.append(mark)
        return Passage("display", rows)


def _from_the_text(atoms: Sequence[Atom]) -> Iterator[Atom]:
    for atom in atoms:
        if atom.start < 0:
            yield from _from_the_text(atom.inside)
        elif atom.text != " ":
            yield atom


def _words(text: Text) -> Markup:
    parts = []
    for look, runs in groupby((run for run in text.printed if Look.HIDDEN not in run.look), lambda x: x.look):
        words = "".join(run.text for run in runs)
        part = escape(words if Look.CODE in look else typographic(words)).replace("\n", Markup("<br>"))
        for tag in (tag for each, tag in _TAGS.items() if each in look and words):
            part = Markup("<{0}>{1}</{0}>").format(tag, part)
        parts.append(part)
    return Markup().join(parts)


def _homes_in(nodes: Sequence[Node]) -> Iterator[Home]:
    for node in nodes:
        inlines = (
            node.inlines if isinstance(node, Paragraph) else () if isinstance(node, Item) else node.title
        )
        yield from (each for each in inlines if isinstance(each, Home))
        yield from () if isinstance(node, Paragraph) else _homes_in(node.children)


def _title(latex: str) -> Markup:
    """As plain text. In front matter, % and & stand for themselves."""
    latex = re.sub(r"(?<!\\)[%&]", r"\\\g<0>", latex[:_LONGEST_TITLE].replace("\\\\", " "))
    try:
        return escape(" ".join(LatexNodes2Text().latex_to_text(latex).split()))
    except (
        LookupError,
        TypeError,
        AttributeError,
        ValueError,
        RecursionError,
    ):  # A command lacks an argument.
        return escape(latex)
