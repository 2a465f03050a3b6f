"""Notes in LaTeX or Markdown, as steps."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from chalkcheck.messages import Message
from chalkcheck.notions.registry import WORDED
from chalkcheck.read.formula import Scope
from chalkcheck.read.prose.clauses import Description, Property, Sentence
from chalkcheck.read.prose.formulas import Formula
from chalkcheck.read.scope.walk import Part, Walk
from chalkcheck.read.source.document import read_document
from chalkcheck.read.source.tree import Document, Kind, Math
from chalkcheck.steps import Step


@dataclass(frozen=True)
class Statement:
    """A theorem, a definition or an assumption."""

    kind: Kind
    label: str
    formulas: tuple[Math, ...]
    words: str  # in which ⟦2⟧ stands for `formulas[2]`
    hypotheses: tuple[str, ...]  # read from its words, as in "$f$ is convex"
    supposed: frozenset[Math]  # the formulas that are among its hypotheses


@dataclass(frozen=True)
class Notes:
    document: Document
    walk: Walk

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        return tuple(self.walk.record.steps)

    @property
    def warnings(self) -> tuple[Message, ...]:
        return self.document.warnings

    @property
    def files(self) -> tuple[Path, ...]:
        return self.document.files

    @property
    def included(self) -> tuple[Path, ...]:
        return self.document.included

    @cached_property
    def statements(self) -> tuple[Statement, ...]:
        return tuple(map(_statement, self.walk.statements))

    @cached_property
    def _scopes(self) -> dict[Math, Scope]:
        contexts = self.walk.contexts.items()
        return {math: context.scope for each, context in contexts for math in _parts(each.formulas)}

    def scope_at(self, math: Math) -> Scope:
        return self._scopes.get(math) or Scope(notes=True)

    def labelled(self, label: str) -> list[Step]:
        """The steps of the equation, or of the statement of the theorem, with that label."""
        return [step for step in self.steps if step.label == label]


def read_notes(path: Path, preambles: Sequence[Path] = (), root: Path | None = None) -> Notes:
    """Read notes, with the macros of the preambles. No include reaches outside `root`, or else their folder.

    Notes that cannot be read raise `InputError`.
    """
    document = read_document(Path(path), [Path(each) for each in preambles], root)
    return Notes(document, Walk(document))


def _parts(formulas: Sequence[Formula]) -> list[Math]:
    return [math for formula in formulas for math in formula.parts]


def _statement(part: Part) -> Statement:
    assert part.frame.kind is not None
    formulas = [formula for sentence in part.sentences for formula in sentence.formulas]
    numbers = iter(range(len(_parts(formulas))))
    marks = iter(["".join(f"⟦{next(numbers)}⟧" for _ in formula.parts) for formula in formulas])
    words = re.sub(r"⟦\d+⟧", lambda _: next(marks), " ".join(each.words for each in part.sentences))
    clauses = (
        clause for sentence in part.sentences for clause in sentence.walk() if clause.act.is_hypothesis
    )
    return Statement(
        part.frame.kind,
        part.opening.label,
        tuple(_parts(formulas)),
        words,
        tuple(dict.fromkeys(each for sentence in part.sentences for each in _properties(sentence))),
        frozenset(_parts([each.content for each in clauses if isinstance(each.content, Formula)])),
    )


def _properties(sentence: Sentence) -> Iterator[str]:
    for clause in sentence.walk():
        if isinstance(described := clause.content, Description):
            words = (*map(_plainly, described.properties), *described.adjectives)
            yield from (
                f"${each.subject or each.bare}$ is {word}" for each in described.subjects for word in words
            )


def _plainly(said: Property) -> str:
    """A notion's wording is a pattern, which is not for the user's eyes."""
    return re.sub(r"\$[^$]*\$-?", "", said.words).strip() if said.name in WORDED else said.name
