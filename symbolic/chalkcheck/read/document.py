"""A document as a sequence of sentences with their formulas, among headings, theorems and comments."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from chalkcheck.read.source import tree
from chalkcheck.read.source.environments import kind_of
from chalkcheck.read.source.tree import Kind
from chalkcheck.steps import Place

MOST_PER_SENTENCE = 2_000  # characters of prose, after which a sentence is taken to have ended


@dataclass
class Formula:
    text: str
    locate: Callable[[int], Place]
    displayed: bool
    environment: str = ""
    label: str = ""
    closed: bool = True
    parts: tuple[tree.Math, ...] = ()

    def place(self, offset: int = 0) -> Place:
        return self.locate(offset)

    @property
    def last(self) -> Place:
        return self.locate(len(self.text))


@dataclass
class Sentence:
    """In `text`, ⟦2⟧ stands for `formulas[2]`."""

    text: str = ""
    formulas: list[Formula] = field(default_factory=list)
    references: list[str] = field(default_factory=list)
    opens_paragraph: bool = True
    opens_item: bool = False


@dataclass
class Heading:
    level: int
    title: str = ""


@dataclass
class Begin:
    kind: Kind
    bounded: bool  # an End will come; a "Theorem." in bold has none
    label: str = ""
    proves: str = ""  # the label of the theorem, if a proof names it
    title: str = ""


@dataclass
class End:
    kind: Kind
    bounded: bool = True  # else it is a tombstone, which ends only a proof that has no environment


@dataclass
class Comment:
    verb: str
    text: str
    place: Place


Passage = Sentence | Heading | Begin | End | Comment

_RUN_IN_TITLE = re.compile(
    r"[\s#]*(?:[A-Z][\w-]+'s (?=[a-z]+\s*:)|(?=[A-Z]))([A-Za-z]+)\s*(?:[\d.]*\d)?\s*"
    r"(?:[.:?(\[]|$|(?<=Proof )(?:of|sketch))"
)
_ABBREVIATION = re.compile(
    r"(?i)(\b([a-z]|cf|eqs?|eqn|resp|vs|etc|fig|thm|sec|prob|ineq|al|iid|wrt|wlog|st|ie|eg)|\.)\.$"
)
_TRAILING = re.compile(r"[ ~{}&]|\\([ ,;:!\\]|q?quad|qedhere|nonumber|notag|hfill|end\{.*)")
_OPERATION = re.compile(r"(&|\\q?quad|\s)*([-+]|\\(times|cdot)\b)")
_RELATION = re.compile(r"[=<>]|\\(leq?|geq?|approx)\b")


def passages_of(document: tree.Document) -> list[Passage]:
    walk = _Walk()
    walk.nodes(document.children)
    walk.finish()
    return walk.done


def _is_run_in(node: tree.Section) -> bool:
    return not node.place.file.endswith(".tex") and bool(kind_of(re.split(r"\W", _title(node.title))[0]))


def _title(inlines: Sequence[tree.Inline]) -> str:
    return "".join(each.text for each in inlines if isinstance(each, tree.Text | tree.Math))


def _is_cut(first: Formula, second: Formula) -> bool:
    """Are they one formula, which was cut in the middle of a side, or in the prose before a sign?"""
    if len(first.text) > MOST_PER_SENTENCE:
        return False
    starts_anew = second.text.lstrip().startswith("-") and _RELATION.search(second.text)
    if _OPERATION.match(second.text.lstrip()) and not starts_anew:
        return True
    runs_on = not (first.displayed or second.displayed) and _RELATION.match(second.text.lstrip())
    return bool(runs_on or re.search(r"(?<![_^])([-+]|\\times|\\cdot)\s*$", first.text))


class _Walk:
    def __init__(self) -> None:
        self.done: list[Passage] = []
        self.sentence = Sentence()
        self.broken = False  # an empty line has come in the middle of the sentence

    def nodes(self, nodes: Sequence[tree.Node]) -> None:
        for node in nodes:
            if isinstance(node, tree.Paragraph):
                if node.apart:
                    self.finish()
                for inline in node.inlines:
                    self.inline(inline)
                if self.sentence.text and not self.sentence.text.rstrip().endswith(".") and not node.apart:
                    self.broken = True
                else:
                    self.finish()
                continue
            if isinstance(node, tree.Block):
                proves = [each.labels[0] for each in node.title if isinstance(each, tree.Ref)]
                self.add(Begin(node.kind, True, node.label, "".join(proves[:1]), _title(node.title)))
            elif isinstance(node, tree.Section) and _is_run_in(node):
                self.finish()
                self.nodes([tree.Paragraph(node.title, node.place, apart=True)])
            elif isinstance(node, tree.Section) and node.level < 9:
                self.add(Heading(node.level, _title(node.title)))
            else:
                self.finish()
                self.sentence.opens_item = isinstance(node, tree.Item)
            self.nodes(node.children)
            if isinstance(node, tree.Block):
                self.add(End(node.kind))

    def inline(self, inline: tree.Inline) -> None:
        match inline:
            case tree.Text():
                for word in re.findall("[A-Za-z]+|[^⟦⟧]", inline.text):
                    self.say(word)
            case tree.Math():
                self.place(
                    Formula(
                        inline.text,
                        inline.locate,
                        inline.displayed,
                        inline.environment,
                        inline.label,
                        inline.closed,
                        (inline,),
                    )
                )
            case tree.Ref():
                self.sentence.references += inline.labels
                self.say("REF")
            case tree.Comment():
                if any(formula.displayed for formula in self.sentence.formulas):
                    self.finish(paragraph=False)
                self.done.append(Comment(inline.verb, inline.text, inline.place))
            case tree.Tombstone():
                self.add(End(Kind.PROOF, bounded=False))

    def say(self, text: str) -> None:
        if self.broken and text != " ":
            self.run_on(text[0].islower() and bool(re.search(r"⟧\W*$", self.sentence.text[-9:])))
        if self.ends_before(text):
            self.finish(paragraph=False)
        if text != " " or self.sentence.text[-1:] not in ("", " "):
            self.sentence.text += text

    def ends_before(self, text: str) -> bool:
        end = self.sentence.text[-8:]
        if text == " ":
            return end.endswith((".", "?", "!")) and not _ABBREVIATION.search(end)
        if len(text) > 1 and text.istitle():
            return end.endswith("a.s. ") or (end.endswith("⟧ ") and self.sentence.formulas[-1].displayed)
        return len(self.sentence.text) > MOST_PER_SENTENCE

    def run_on(self, goes_on: bool) -> None:
        """A sentence runs on over the empty lines that Markdown wants around a display."""
        self.broken = False
        if goes_on:
            self.say(" ")
        else:
            self.finish()

    def place(self, formula: Formula) -> None:
        words = re.findall(r"\\end\{.*?\}|\\[A-Za-z]+|\\?.", formula.text[-200:])
        if ending := [word for word in words if not _TRAILING.fullmatch(word)]:
            if self.broken:
                self.run_on(formula.displayed)
            if self.sentence.text.rstrip().endswith("⟧") and _is_cut(self.sentence.formulas[-1], formula):
                first = self.sentence.formulas[-1]
                second, cut = formula.locate, len(first.text) + 1
                formula = replace(
                    first,
                    text=f"{first.text} {formula.text}",
                    locate=lambda at: first.locate(at) if at < cut else second(at - cut),
                    closed=formula.closed,
                    parts=first.parts + formula.parts,
                )
                self.sentence.formulas[-1] = formula
            else:
                if self.ends_before("⟦"):
                    self.finish(paragraph=False)
                self.say(f"⟦{len(self.sentence.formulas)}⟧")
                self.sentence.formulas.append(formula)
            if ending[-1] in (",", ".", ";") and ending[-2:-1] not in (["."], ["\\right"]):
                self.say(ending[-1])

    def add(self, passage: Passage) -> None:
        self.finish()
        self.done.append(passage)

    def finish(self, *, paragraph: bool = True) -> None:
        sentence, self.sentence = self.sentence, Sentence(opens_paragraph=paragraph)
        self.broken = False
        title = _RUN_IN_TITLE.match(sentence.text) if sentence.opens_paragraph else None
        if title and (kind := kind_of(title[1])):
            name = re.split("[:.⟦]", sentence.text)[0]
            self.done.append(Begin(kind, False, proves="".join(sentence.references[:1]), title=name))
        if sentence.text.strip():
            self.done.append(sentence)
        else:
            self.sentence.opens_item = sentence.opens_item
