"""From expanded tokens to the tree of sections, theorems, items and paragraphs."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from chalkcheck.read.source.bare import Bare
from chalkcheck.read.source.environments import kind_of
from chalkcheck.read.source.files import Project
from chalkcheck.read.source.inlines import CLOSERS, InlineReader, is_known
from chalkcheck.read.source.looks import in_bold
from chalkcheck.read.source.tokens import DISPLAY, NEW_ROW, Token, span
from chalkcheck.read.source.tree import Block, Inline, Item, Math, Node, Paragraph, Run, Section, Text
from chalkcheck.remarks import Place

FRAME = 9  # the level of a slide
MOST_DEPTH = 40  # of the tree; what lies deeper is set beside its parent

_LEVELS = dict.fromkeys(["\\part", "\\chapter", "\\lecture"], 0)
_LEVELS |= {"\\section": 1, "\\subsection": 2, "\\subsubsection": 3}
_LEVELS |= {f"\\heading:{level}": level for level in range(6)}  # of Markdown
_APART = re.compile(r"tabular[xy]?|longtable|tabu|tblr|algorithm(ic|2e)?")
_BOXES = re.compile(r"(alert|example)?block")
# How many arguments say only how an environment looks.
_LAYOUT = {"tabularx": 2, "tabulary": 2, "tabular*": 2, "wrapfigure": 2, "wraptable": 2, "list": 2}
_LAYOUT |= dict.fromkeys(["tabular", "longtable", "minipage", "column", "multicols", "subfigure"], 1)
_NOTES = frozenset({"\\footnote", "\\footnotetext", "\\marginpar", "\\marginnote", "\\sidenote", "\\caption"})
_LINE = re.compile(
    r"(?i)\\(?:[\\;]|statex?|end(?:for|if|while)|(?:kw|[lue])?"
    r"(for|forall|foreach|while|if|else?if|else|repeat|until|return|require|ensure|in|out|data|result))"
)


def outline(tokens: Sequence[Token], titles: Mapping[str, str], project: Project) -> tuple[Node, ...]:
    """`titles` has the word that each of the author's own theorem environments prints."""
    return _Outline(tokens, titles, project).nodes()


@dataclass
class _Open:
    node: Item | Block | Section
    depth: int  # how many environments were open at its start; 0 if only a heading ends it
    children: list[Node] = field(default_factory=list)


def _through(first: Place, last: Place) -> Place:
    if first.file != last.file or (last.end_line, last.end_column) < (first.end_line, first.end_column):
        return first
    return replace(first, end_line=last.end_line, end_column=last.end_column)


class _Outline(InlineReader):
    def __init__(self, tokens: Sequence[Token], titles: Mapping[str, str], project: Project) -> None:
        super().__init__(tokens, project)
        self.titles = titles
        self.top: list[Node] = []
        self.open: list[_Open] = []
        self.environments: list[str] = []
        self.notes: list[range] = []  # the footnotes that wait for the end of the paragraph
        self.apart = 0  # how many tables, algorithms and footnotes are open
        self.in_title = 0  # how many titles are being read
        self.in_note = 0
        self.cells: list[tuple[int, int, int]] = []  # the present one of each open table
        self.items: Counter[int] = Counter()  # how many each open environment has had, by its depth
        self.ends = self.paired()
        self.closings = set(self.ends.values())
        self.bare = Bare(tokens, CLOSERS, self.partners | self.ends)

    @property
    def innermost(self) -> Item | Block | Section | None:
        return self.open[-1].node if self.open else None

    def paired(self) -> dict[int, int]:
        """Where each environment ends."""
        ends: dict[int, int] = {}
        begun: list[tuple[str, int]] = []
        counts: Counter[str] = Counter()
        for index, token in [each for each in enumerate(self.tokens) if each[1].text[0] == "\\"]:
            if token.text.startswith("\\begin{") and token.text not in CLOSERS:
                begun.append((token.text[7:], index))
                counts[token.text[7:]] += 1
            elif token.text.startswith("\\end{"):
                while counts[token.text[5:]]:
                    name, start = begun.pop()
                    counts[name] -= 1
                    if name == token.text[5:]:
                        ends[start] = index
                        break
        return ends

    def nodes(self) -> tuple[Node, ...]:
        self.read(range(len(self.tokens)))
        self.end_paragraph()
        while self.open:
            self.close()
        return tuple(self.top)

    def read(self, part: range) -> None:
        outer = self.at, self.stop
        self.at, self.stop = part.start, part.stop
        while self.at < self.stop:
            token = self.tokens[self.at]
            self.at += 1
            if token.text == "&" and self.apart and not self.in_title:
                self.end_paragraph()
                self.next_cell(in_this_row=True)
            elif token.text[0] != "\\" or token.text in CLOSERS or not self.command(token):
                self.inline(token)
        self.at, self.stop = outer

    def command(self, token: Token) -> bool:
        """Act on a command, if it bears on the structure."""
        text = token.text
        if text == "\\label":
            self.label(self.name())
        elif text in _NOTES and self.apart < MOST_DEPTH:
            self.options()
            self.printed += [Run("†", token.look)] * (text == "\\footnote")
            self.notes.append(self.argument())
        elif self.in_title:
            return False
        elif text == "\\par":
            self.end_paragraph()
        elif text == NEW_ROW:
            self.next_cell(in_this_row=False)
        elif self.is_unknown(text) and (inside := self.bare.opened_at(self.at - 1)):
            self.enclosed(inside, token.saying(DISPLAY))
        elif text.startswith("\\begin{"):
            self.begin(token, text[7:-1])
        elif text.startswith("\\end{") and self.at - 1 in self.closings:
            self.end(token)
        elif text in _LEVELS:
            self.heading(token)
        elif text == "\\item":
            self.item(token)
        elif text in ("\\paragraph", "\\subparagraph"):
            self.options()
            self.run_in(self.title(self.argument()), token)
        elif text == "\\frametitle":
            self.options()
            self.retitle(self.title(self.argument()), token)
        elif text == "\\eqlabel":
            self.label_formula(self.name())
        elif self.apart and (line := _LINE.fullmatch(text)):
            self.end_paragraph()
            if text == "\\\\":
                self.next_cell(in_this_row=False)
            self.say((line[1] or "").capitalize(), token)
            self.inline(token)
        else:
            return False
        return True

    def next_cell(self, *, in_this_row: bool) -> None:
        if self.cells:
            table, row, column = self.cells[-1]
            self.cells[-1] = (table, row, column + 1) if in_this_row else (table, row + 1, 0)

    def is_unknown(self, text: str) -> bool:
        name = text.removeprefix("\\begin{").rstrip("*}")
        return not (is_known(text) or name in self.titles or kind_of(name) or _APART.fullmatch(name))

    def title(self, part: range) -> tuple[Inline, ...]:
        self.end_paragraph()
        self.in_title += 1
        self.read(part)
        self.in_title -= 1
        return self.gathered()

    def run_in(self, title: Sequence[Inline], token: Token) -> None:
        if title:
            self.inlines += map(in_bold, title)
            if not (isinstance(title[-1], Text) and title[-1].text.endswith((".", ":", "?", "!"))):
                self.say(".", token)
            self.say(" ", token)

    def retitle(self, title: tuple[Inline, ...], token: Token) -> None:
        if isinstance(node := self.innermost, Section) and not node.title:
            self.open[-1].node = replace(node, title=title)
        else:
            self.run_in(title, token)

    def label(self, name: str) -> None:
        if isinstance(node := self.innermost, Block | Section) and not node.label:
            if isinstance(node, Block) or not self.open[-1].children:
                self.open[-1].node = replace(node, label=name)

    def label_formula(self, name: str) -> None:
        if self.inlines and isinstance(self.inlines[-1], Math):
            self.inlines[-1] = replace(self.inlines[-1], label=name)

    def heading(self, token: Token) -> None:
        self.options()
        title, level = self.title(self.argument()), _LEVELS[token.text]
        while node := self.innermost:
            if node.level < level if isinstance(node, Section) else self.open[-1].depth:
                break
            self.close()
        self.push(Section(level, title, (), span(token, self.tokens[self.at - 1])), 0)

    def item(self, token: Token) -> None:
        self.overlay()
        mark = self.title(self.argument("[]"))
        if isinstance(self.innermost, Item) and self.open[-1].depth == len(self.environments):
            self.close()
        self.items[depth := len(self.environments)] += 1
        number = f"{self.items[depth]}." if depth and "enum" in self.environments[-1] else token.shown
        words = [each.text for each in mark if isinstance(each, Text)]
        runs_in = re.search("[A-Za-z]{4}", " ".join(words)) or any(isinstance(each, Math) for each in mark)
        self.push(Item((), token.place, "" if runs_in else "".join(words) or number), depth)
        if runs_in:
            self.run_in(mark, token)

    def begin(self, token: Token, name: str) -> None:
        bounded = self.at - 1 in self.ends
        printed = self.titles.get(name, name).rstrip("*").lower()
        kind = kind_of(printed)
        self.overlay()
        if bounded:
            self.environments.append(name)
            self.items[len(self.environments)] = 0
        elif kind:
            self.project.warn(token.place, f"the environment '{name}' is never closed")
        depth = len(self.environments) if bounded else 0
        if name == "frame":
            self.options()
            self.push(Section(FRAME, self.title(self.argument()), (), token.place), depth)
        elif _BOXES.fullmatch(name):
            title = self.title(self.argument())
            word = re.match(r"\w*", title[0].text) if title and isinstance(title[0], Text) else None
            if word and (kind := kind_of(word[0])):
                self.push(Block(kind, (), token.place, word[0].lower(), title), depth)
            else:
                self.run_in(title, token)
        elif kind:
            title = self.title(self.argument("[]"))
            self.push(Block(kind, (), token.place, printed, title), depth)
        else:
            self.options()
            for _ in range(_LAYOUT.get(name, 0)):
                self.drop(self.argument())
        if bounded and _APART.fullmatch(name.rstrip("*")):
            self.end_paragraph()
            self.apart += 1
            self.cells += [(self.at, 0, 0)] * ("algorithm" not in name)

    def end(self, token: Token) -> None:
        name = self.environments.pop() if self.environments else ""
        if _APART.fullmatch(name.rstrip("*")):
            self.end_paragraph()
            self.apart -= 1
            self.cells = self.cells if "algorithm" in name else self.cells[:-1]
        while any(each.depth > len(self.environments) for each in self.open):
            self.end_paragraph()
            if self.open:
                self.close(token)

    def push(self, node: Item | Block | Section, depth: int) -> None:
        self.end_paragraph()
        loose = isinstance(self.innermost, Block) and not self.open[-1].depth
        if len(self.open) >= MOST_DEPTH or (loose and isinstance(node, Block)):
            self.close()
        self.open.append(_Open(node, depth))

    def close(self, end: Token | None = None) -> None:
        last = self.open.pop()
        place = _through(last.node.place, last.children[-1].place) if last.children else last.node.place
        if end and not isinstance(last.node, Item):
            place = _through(place, end.place)
        self.append(replace(last.node, children=tuple(last.children), place=place))

    def append(self, node: Node) -> None:
        (self.open[-1].children if self.open else self.top).append(node)

    def end_paragraph(self) -> None:
        if inlines := self.gathered():
            place = _through(inlines[0].place, inlines[-1].place)
            cell = self.cells[-1] if self.cells else None
            self.append(Paragraph(inlines, place, self.apart > 0, self.in_note > 0, cell))
        notes, self.notes = self.notes, []
        for note in notes:
            self.apart, self.in_note = self.apart + 1, self.in_note + 1
            self.read(note)
            self.end_paragraph()
            self.apart, self.in_note = self.apart - 1, self.in_note - 1
