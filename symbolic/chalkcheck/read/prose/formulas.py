"""A formula as a part of speech: the grammar asks only whether it is a name, a range or an equation."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from chalkcheck.read.formula import Unread, layout
from chalkcheck.read.formula.drafts import Draft
from chalkcheck.read.formula.tex import spellings
from chalkcheck.read.formula.tex.atoms import BARS, CURLY, DOUBLE_BARS, ROUND, Atom, Atoms, split, walk
from chalkcheck.read.formula.tex.scanner import scan
from chalkcheck.read.source.tree import Math
from chalkcheck.remarks import Place

_LONGEST_PIECE = 2_000  # characters, to which another piece may be joined
_NUMBER = re.compile(r"=\s*-?[\d./]+$")
_LETTER = re.compile(r"\\[A-Za-z]+|[A-Za-z]")
_SIGNS = spellings.RELATIONS | {":", r"\subset"}
_BOUNDS = frozenset({"<", ">", r"\le", r"\ge", r"\ne"})
_TRAILING = re.compile(
    r"[\s~{}&]|\\([ ,;:!\\]|q?quad|qedhere|nonumber|notag|hfill)|\\(end|label|tag)\{[^{}]*\}"
)
_OPERATION = re.compile(r"(&|\\q?quad|\s)*([-+]|\\(times|cdot)\b)")
_MILD = re.compile(r"\\arg|arg\s*(\\,)?\s*m(in|ax)|\\(to|rightarrow|succ|prec)|\\subset")
_RELATION = re.compile(r"[=<>]|\\(leq?|geq?|approx)\b")


class Form(Enum):
    NAME = auto()  # x, f(x), X₁, …, Xₙ
    EXPRESSION = auto()  # any other that states nothing
    RANGE = auto()  # 0 < p < 1, x ∈ S, X ∼ N(0, 1), f : A → B
    QUANTIFIER = auto()  # ∀ x ∈ S
    NAMING = auto()  # f(x) = …
    RELATION = auto()


@dataclass(frozen=True, eq=False)
class Formula:
    parts: tuple[Math, ...]  # several, if the author cut it in the middle

    @cached_property
    def text(self) -> str:
        return "".join(part.text for part in self.parts)

    @property
    def displayed(self) -> bool:
        return self.parts[0].displayed

    @property
    def place(self) -> Place:
        return self.parts[0].place

    def locate(self, offset: int) -> Place:
        for part in self.parts[:-1]:
            if offset < len(part.text):
                return part.locate(offset)
            offset -= len(part.text)
        return self.parts[-1].locate(offset)

    @cached_property
    def bare(self) -> str:
        """Its text without the punctuation of the sentence."""
        return self.text.strip(" .,;\n")

    @cached_property
    def stop(self) -> str:
        """The punctuation of the sentence that stands at its end."""
        ending = _TRAILING.sub("", self.text[-200:])
        return (
            ending[-1] if ending.endswith((",", ".", ";")) and not ending.endswith(("..", r"\right.")) else ""
        )

    @cached_property
    def atoms(self) -> Atoms:
        """Those of its whole text, or none if it cannot be scanned."""
        try:
            return scan(self.text)
        except Unread:
            return ()

    @cached_property
    def chains(self) -> list[Draft]:
        return layout.drafts(self.atoms)

    @cached_property
    def _atoms(self) -> Atoms:
        try:
            return tuple(atom for atom in scan(self.bare) if atom.kind != "label" and atom.sign != "&")
        except Unread:
            return ()

    @cached_property
    def _sides(self) -> list[Atoms]:
        return split(self._atoms, _SIGNS)

    @cached_property
    def form(self) -> Form:
        signs = [atom.sign for atom in self._atoms if atom.sign in _SIGNS]
        if not self._atoms:
            return Form.RELATION if _RELATION.search(self.text) else Form.EXPRESSION
        if self._atoms[0].sign == r"\forall" and not self.displayed:
            first = next((at for at, atom in enumerate(self._atoms) if atom.sign in _SIGNS), len(self._atoms))
            if not any(atom.sign in _SIGNS for atom in self._atoms[first + 1 :]):
                return Form.QUANTIFIER
        if not signs:
            return Form.NAME if _is_name(self._atoms) else Form.EXPRESSION
        if signs[0] in ("=", ":=") or (
            signs[0] == r"\gets" and self._sides[0] and self._sides[0][0].scripted
        ):
            listed = (
                any(atom.sign == r"\dots" for atom in self._sides[1]) and len(split(self._atoms, {","})) > 1
            )
            return Form.RELATION if not _is_name(self._sides[0]) else Form.RANGE if listed else Form.NAMING
        sizes = [
            side[0].inside if len(side) == 1 and side[0].is_bracket(BARS, DOUBLE_BARS) else side
            for side in self._sides
        ]
        return Form.RANGE if "=" not in signs and any(map(_is_name, sizes)) else Form.RELATION

    @property
    def states(self) -> bool:
        return self.form not in (Form.NAME, Form.EXPRESSION)

    @property
    def bounds(self) -> bool:
        return any(atom.sign in _BOUNDS for atom in self._atoms)

    @property
    def gives_a_number(self) -> bool:
        return self.form is Form.NAMING and not self.displayed and bool(_NUMBER.search(self.bare))

    def has_index(self, letter: str) -> bool:
        return bool(re.search(rf"_\s*\{{?\s*{re.escape(letter)}(?![A-Za-z])", self.text))

    @cached_property
    def _subject(self) -> Atoms:
        sides = [side[1:] if side and side[0].sign == r"\forall" else side for side in self._sides]
        return next(filter(_is_name, [*sides[1:-1], sides[0], sides[-1]] if self.bounds else sides[:1]), ())

    @property
    def subject(self) -> str:
        """The x of "x > 0", of "x ∈ S" and of "x = 2", or nothing if it speaks of no name."""
        return self.bare[self._subject[0].start : self._subject[-1].end] if self._subject else ""

    @property
    def names(self) -> list[str]:
        """Each name in its subject."""
        return [self.bare[name[0].start : name[-1].end] for name in _names(self._subject)]

    @property
    def is_mild(self) -> bool:
        """Is it of a kind that makes no equation true, as "x ∈ argmin f" and "A ⊂ B" are?"""
        return bool(_MILD.search(self.text))

    @cached_property
    def heads(self) -> frozenset[str]:
        """The letters that it speaks of: the X of "X₁, …, Xₙ ∈ S", and the p of "p(x)"."""
        return frozenset(name[0].text for name in _names(self._subject)) or self.letters

    @cached_property
    def letters(self) -> frozenset[str]:
        """As well as can be told where the formula cannot be read."""
        if not self._atoms or any(atom.kind == "error" for atom in walk(self._atoms)):
            return frozenset(_LETTER.findall(self.text)).union(*(atom.letters for atom in self._atoms))
        return frozenset().union(*(atom.letters for atom in self._atoms))

    def is_continued_by(self, other: Math) -> bool:
        """Are they one formula, which was cut in the middle of a side, or in the prose before a sign?"""
        rest = other.text.lstrip()
        if len(self.text) > _LONGEST_PIECE:
            return False
        if _OPERATION.match(rest) and not (rest.startswith("-") and _RELATION.search(rest)):
            return True
        runs_on = not (self.displayed or other.displayed) and _RELATION.match(rest)
        return bool(runs_on or re.search(r"(?<![_^])([-+]|\\times|\\cdot)\s*$", self.text[-20:]))


def of_text(text: str, place: Place, *, displayed: bool = False) -> Formula:
    """A piece of a formula that stands at that place."""
    return Formula((Math(text, place, displayed, _AllAt(place)),))


@dataclass(frozen=True)
class _AllAt:
    place: Place

    def __call__(self, offset: int) -> Place:
        return self.place


def _is_name(atoms: Atoms) -> bool:
    """Is it a symbol, a list of symbols or a family of them?"""
    names = _names(atoms)
    return bool(names) and all(_is_symbol(*name) for name in names)


def _names(atoms: Atoms) -> list[Atoms]:
    if len(atoms) == 1 and atoms[0].is_bracket(ROUND, CURLY):
        return _names(atoms[0].inside)
    return [name for name in split(atoms, {",", r"\dots"}) if name]


def _is_symbol(head: Atom, *arguments: Atom) -> bool:
    named = head.kind in ("letter", "word") and not head.text.startswith(r"\mathbb")
    return named and len(arguments) < 2 and all(each.is_bracket(ROUND) for each in arguments)
