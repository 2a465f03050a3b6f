"""The notes as the rules of form see them: every formula, with its chains and its neighbours."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from chalkcheck.read.formula import Scope
from chalkcheck.read.formula.drafts import Draft
from chalkcheck.read.formula.tex.atoms import Atom, Atoms, walk
from chalkcheck.read.notes import Notes
from chalkcheck.read.prose.clauses import Sentence
from chalkcheck.read.prose.formulas import Formula
from chalkcheck.rules.atoms import extent, rows_in

_LONGEST_QUOTED = 80  # characters


@dataclass(frozen=True)
class Flaw:
    """What a rule of form finds."""

    span: tuple[int, int]  # in the text of the formula
    message: str
    replacement: str | None = None
    letters: frozenset[str] | None = None  # a hypothesis on one of these might excuse it; None of a misprint

    @property
    def is_a_misprint(self) -> bool:
        return self.letters is None


@dataclass(frozen=True, eq=False)
class Passage:
    """One formula."""

    formula: Formula
    sentence: Sentence
    scope: Scope
    position: int  # among the passages of the page
    page: Page = field(repr=False)

    @property
    def text(self) -> str:
        return self.formula.text

    @property
    def atoms(self) -> Atoms:
        return self.formula.atoms

    @property
    def chains(self) -> list[Draft]:
        return self.formula.chains

    @cached_property
    def sides(self) -> list[Atoms]:
        return [side for chain in self.chains for side in chain.sides if side]

    @cached_property
    def rows(self) -> list[Atoms]:
        """Each side, and each row of atoms inside one: a bracket's, a numerator's, a script's."""
        return [row for side in self.sides for row in rows_in(side)]

    def links(self) -> Iterator[tuple[Atoms, Atom, Atoms]]:
        for chain in self.chains:
            for sign, (left, right) in zip(chain.signs, pairwise(chain.sides), strict=True):
                if left and right:
                    yield left, sign, right

    def neighbour(self, offset: int) -> Passage | None:
        at = self.position + offset
        return self.page.passages[at] if 0 <= at < len(self.page.passages) else None

    def typed(self, *atoms: Atom) -> str:
        """The text from the first of the atoms to the last."""
        start, end = extent(atoms)
        return self.text[start:end]

    def quoted(self, *atoms: Atom) -> str:
        return quoted(self.typed(*atoms))


Passages = tuple[Passage, ...]


class Page:
    def __init__(self, notes: Notes) -> None:
        self.passages: list[Passage] = []
        self._of_sentence: dict[Sentence, list[Passage]] = defaultdict(list)
        for sentence, context in notes.walk.contexts.items():
            for formula in sentence.formulas:
                self.passages.append(Passage(formula, sentence, context.scope, len(self.passages), self))
                self._of_sentence[sentence].append(self.passages[-1])
        self.proofs: dict[
            Passage, tuple[Passages, Passages]
        ] = {}  # for each formula of a theorem, its statement and its proof
        for part in notes.walk.proofs:
            assert part.theorem is not None
            statement, proof = self.among(*part.theorem.sentences), self.among(*part.sentences)
            self.proofs |= dict.fromkeys(statement, (statement, proof))

    def among(self, *sentences: Sentence) -> Passages:
        return tuple(passage for sentence in sentences for passage in self._of_sentence[sentence])

    def about(self, side: Atoms) -> list[Passage]:
        """The formulas that have a chain with this first side."""
        return self._by_first_side.get(side, [])

    @cached_property
    def _by_first_side(self) -> dict[Atoms, list[Passage]]:
        found = defaultdict(list)
        for passage in self.passages:
            for side in {chain.sides[0] for chain in passage.chains if chain.signs}:
                found[side].append(passage)
        return found

    @cached_property
    def uses(self) -> dict[str, list[tuple[Passage, Atom]]]:
        """Each occurrence of each letter."""
        found = defaultdict(list)
        for passage in self.passages:
            for atom in walk(passage.atoms):
                if atom.kind == "letter":
                    found[atom.text].append((passage, atom))
        return found


def quoted(latex: str) -> str:
    """Mathematics for a message."""
    words = (
        " ".join(latex.replace("&", " ").replace("\\\\", " ").split()).removesuffix("\\").removeprefix("+ ")
    )
    return f"${words}$" if len(words) <= _LONGEST_QUOTED and "$" not in words else "this part"
