"""A document as a sequence of sentences with their formulas, among headings, theorems and comments."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from chalkcheck.read.environments import DISPLAYS, Kind, kind_of
from chalkcheck.read.expansion import Expander
from chalkcheck.read.sources import Project
from chalkcheck.read.tokens import COMMENT, END_OF_COMMENT, Token, argument, pieces, spell
from chalkcheck.steps import Place

MOST_PER_SENTENCE = 2_000  # characters of prose, after which a sentence is taken to have ended


@dataclass
class Formula:
    tokens: Sequence[Token]
    displayed: bool
    environment: str = ""
    label: str = ""  # one that Markdown puts after the formula
    closed: bool = True

    @cached_property
    def text(self) -> str:
        return "".join(pieces(self.tokens))

    @cached_property
    def _ends(self) -> list[int]:
        return list(accumulate(map(len, pieces(self.tokens))))

    def place(self, offset: int = 0) -> Place:
        """Where the author wrote what stands at that offset of the text."""
        return self.tokens[min(bisect_right(self._ends, offset), len(self.tokens) - 1)].place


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

_LEVELS = {
    "\\part": 0,
    "\\chapter": 0,
    "\\lecture": 0,
    "\\section": 1,
    "\\subsection": 2,
    "\\subsubsection": 3,
}
_CLOSERS = {"$": "$", "\\(": "\\)", "\\[": "\\]", "\\begin{math}": "\\end{math}"}
_REFERENCES = frozenset({"\\ref", "\\eqref", "\\cref", "\\Cref", "\\autoref"})
_NOT_PROSE = re.compile(r"\\(cite[a-z]*|includegraphics|[hv]space|index|bibliography\w*|set(length|counter))")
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
_QED = frozenset({"\\qed", "∎", "□", "\\square", "\\blacksquare", "\\Box"})


def read_document(path: Path, preambles: Sequence[Path], project: Project) -> list[Passage]:
    source = project.read(path)
    expander = Expander(project, source)
    if root := re.search(r"(?im)^%\s*!\s*TeX\s+root\s*=\s*(.*\S)", source.text[:2000]):
        expander.use_root(root[1], Token(" ", source, source.text.count("\n", 0, root.start()) + 1))
    for preamble in preambles:
        if preamble.resolve() != path.resolve():
            expander.file(project.read(preamble), preamble_only=True)
    tokens = expander.file(source)
    start = next((index for index, token in enumerate(tokens) if token.text == "\\begin{document}"), 0)
    return _Walk(tokens, project).passages(start)


def _is_cut(first: Formula, second: Formula) -> bool:
    """Are they one formula, which was cut in the middle of a side, or in the prose before a sign?"""
    if len(first.tokens) > MOST_PER_SENTENCE:
        return False
    starts_anew = second.text.lstrip().startswith("-") and _RELATION.search(second.text)
    if _OPERATION.match(second.text.lstrip()) and not starts_anew:
        return True
    runs_on = not (first.displayed or second.displayed) and _RELATION.match(second.text.lstrip())
    return bool(runs_on or re.search(r"(?<![_^])([-+]|\\times|\\cdot)\s*$", first.text))


class _Walk:
    def __init__(self, tokens: list[Token], project: Project) -> None:
        self.tokens, self.project = tokens, project
        self.done: list[Passage] = []
        self.sentence = Sentence()
        self.begun: Begin | None = None  # the theorem that a \label would name
        self.latest: Formula | None = None
        self.broken = False  # an empty line has come in the middle of the sentence

    def passages(self, start: int) -> list[Passage]:
        for index in range(start):
            if self.tokens[index].text == COMMENT:
                self.comment(index + 1)
        index = start
        while index < len(self.tokens):
            index = self.read(self.tokens[index], index + 1)
        self.finish()
        return self.done

    def read(self, token: Token, index: int) -> int:
        """Take in a token, and say where to go on."""
        text = token.text
        if text == "$" and spell(self.tokens[index : index + 1]) == "$":
            return self.formula(token, index + 1, "$", displayed=True)
        if text in _CLOSERS:
            return self.formula(token, index, _CLOSERS[text], displayed=text == "\\[")
        if text in _QED:
            self.add(End(Kind.PROOF, bounded=False))
        elif text[0] == "\\":
            return self.command(token, index)
        elif text not in "{}⟦⟧":
            self.say(" " if text == "~" else text)
        return index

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

    def command(self, token: Token, index: int) -> int:
        text = token.text
        if text.startswith(("\\begin{", "\\end{")):
            return self.environment(token, index)
        if text == COMMENT:
            if any(formula.displayed for formula in self.sentence.formulas):
                self.finish(paragraph=False)
            return self.comment(index)
        if text == "\\par" and self.sentence.text and not self.sentence.text.rstrip().endswith("."):
            self.broken = True
            return index
        if text in ("\\par", "\\item", "\\paragraph"):
            self.finish()
            self.sentence.opens_item = text == "\\item"
            return argument(self.tokens, index, "[]")[1] if text == "\\item" else index
        if text not in {*_LEVELS, *_REFERENCES, "\\label", "\\eqlabel", "\\ensuremath"} and not (
            _NOT_PROSE.fullmatch(text)
        ):
            self.say(" ")
            return index
        index += spell(self.tokens[index : index + 1]) == "*"
        inside, index = argument(self.tokens, argument(self.tokens, index, "[]")[1])
        if text in _LEVELS:
            self.add(Heading(_LEVELS[text], spell(inside)))
        elif text in _REFERENCES:
            self.sentence.references += map(str.strip, spell(inside).split(","))
            self.say("REF")
        elif text == "\\ensuremath":
            self.place(Formula(inside, displayed=False))
        elif text == "\\label" and self.begun and not self.begun.label:
            self.begun.label = spell(inside)
        elif text == "\\eqlabel" and self.latest:
            self.latest.label = spell(inside)
        return index

    def environment(self, token: Token, index: int) -> int:
        side, name = token.text[1:-1].split("{", 1)
        kind = kind_of(name)
        if name.rstrip("*") in DISPLAYS and side == "begin":
            if name.rstrip("*") in ("alignat", "xalignat", "IEEEeqnarray", "empheq"):
                index = argument(self.tokens, argument(self.tokens, index, "[]")[1])[1]
            return self.formula(token, index, f"\\end{{{name}}}", displayed=True, environment=name)
        if kind and side == "begin":
            title, index = argument(self.tokens, index, "[]")
            named = re.search(r"ref\s*\{([^}]*)\}", spell(title))
            self.add(Begin(kind, bounded=True, proves=named[1] if named else "", title=spell(title)))
        elif kind:
            self.add(End(kind))
        elif name == "frame":
            self.finish()
        elif token.text == "\\end{document}" and token.source is self.tokens[-1].source:
            return len(self.tokens)
        return index

    def comment(self, index: int) -> int:
        end = index
        while end < len(self.tokens) and self.tokens[end].text != END_OF_COMMENT:
            end += 1
        for verb in self.tokens[index:end][:1]:
            self.done.append(Comment(verb.text, spell(self.tokens[index + 1 : end]), verb.place))
        return end + 1

    def formula(self, opening: Token, index: int, closer: str, displayed: bool, environment: str = "") -> int:
        inside: list[Token] = []
        depth = 0
        while index < len(self.tokens) and self.tokens[index].text != "\\par":
            token = self.tokens[index]
            index += 1
            if token.text == closer and (depth <= 0 or closer != "$"):
                self.place(Formula(inside, displayed, environment.rstrip("*")))
                return index + (displayed and closer == "$" == spell(self.tokens[index : index + 1]))
            depth += (token.text == "{") - (token.text == "}")
            if token.text == COMMENT:
                index = self.comment(index)
            else:
                inside.append(token)
            if index < len(self.tokens) and self.tokens[index].text == "\\par" and environment:
                index += 1
        self.project.warn(opening.place, f"the formula that opens with {opening.text} is never closed")
        self.place(Formula(inside, displayed, closed=False))
        return index

    def place(self, formula: Formula) -> None:
        ending = [token.text for token in formula.tokens[-40:] if not _TRAILING.fullmatch(token.text)]
        if len(ending) == 1 and ending[0] in _QED:
            self.add(End(Kind.PROOF, bounded=False))
        elif ending:
            if self.broken:
                self.run_on(formula.displayed)
            if self.sentence.text.rstrip().endswith("⟧") and _is_cut(self.sentence.formulas[-1], formula):
                first = self.sentence.formulas[-1]
                formula = replace(first, tokens=[*first.tokens, *formula.tokens], closed=formula.closed)
                self.sentence.formulas[-1] = formula
            else:
                if self.ends_before("⟦"):
                    self.finish(paragraph=False)
                self.say(f"⟦{len(self.sentence.formulas)}⟧")
                self.sentence.formulas.append(formula)
            self.latest = formula
            self.begun = None if formula.displayed else self.begun
            if ending[-1] in (",", ".", ";") and ending[-2:-1] not in (["."], ["\\right"]):
                self.say(ending[-1])

    def add(self, passage: Passage) -> None:
        self.finish()
        self.done.append(passage)
        self.begun = passage if isinstance(passage, Begin) else None

    def finish(self, *, paragraph: bool = True) -> None:
        sentence, self.sentence = self.sentence, Sentence(opens_paragraph=paragraph)
        self.broken = False
        title = _RUN_IN_TITLE.match(sentence.text) if sentence.opens_paragraph else None
        if title and (kind := kind_of(title[1])):
            self.begun = Begin(kind, bounded=False, proves="".join(sentence.references[:1]))
            self.begun.title = re.split("[:.⟦]", sentence.text)[0]
            self.done.append(self.begun)
        if sentence.text.strip():
            self.done.append(sentence)
        else:
            self.sentence.opens_item = sentence.opens_item
