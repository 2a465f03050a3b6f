"""What the text has said, and in which part of it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

from chalkcheck.read.prose.clauses import Weight
from chalkcheck.read.scope.features import Feature, features_of
from chalkcheck.read.scope.symbols import Letter, is_literal, letters_of, stem, subjects_of
from chalkcheck.read.source.tree import Kind
from chalkcheck.remarks import Place
from chalkcheck.steps import Step
from chalkcheck.terms import Op, Term

ITEM = 100  # the level of an item of a list, which is below that of any section


@dataclass(eq=False)
class Frame:
    """A section, an item, or a block such as a theorem."""

    parent: Frame | None = None
    kind: Kind | None = None
    level: int = -1
    run_in: bool = False  # only its title shows where it begins, and nothing where it ends
    start: int = 0  # its first clause
    open: bool = True

    def outwards(self) -> Iterator[Frame]:
        frame: Frame | None = self
        while frame is not None:
            yield frame
            frame = frame.parent

    @property
    def block(self) -> Frame | None:
        """The innermost block that it lies in."""
        return next((each for each in self.outwards() if each.kind is not None), None)

    @cached_property
    def section(self) -> Frame:
        """The innermost section or chapter that it lies in, or else the whole document."""
        return next(each for each in self.outwards() if each.kind is None and each.level <= 1)


class Standing(Enum):
    DECLARED = auto()  # by a comment: only the end of its theorem or section ends it
    STANDING = auto()  # "throughout": it lasts into later sections
    ASSUMED = auto()
    SUPPOSED = auto()  # assumed or chosen, perhaps for one case of an argument
    CONDITION = auto()  # of one clause
    ASSERTED = auto()  # it is never assumed
    CONCLUDED = auto()  # asserted by a theorem
    TERMED = auto()  # it explains a word, and says nothing of its symbols unless it is cited


@dataclass(frozen=True)
class Meaning:
    """Which use of a letter is meant, by the clauses that introduced it and that gave it a value."""

    introduced: int = 0
    value: Term | None = None

    def continues(self, earlier: Meaning) -> bool:
        """What was said of any η still holds once a value is chosen for it."""
        return self.introduced == earlier.introduced and (
            earlier.value is None or earlier.value == self.value
        )


@dataclass(frozen=True, eq=False)
class Fact:
    term: Term
    standing: Standing
    clause: int
    place: Place
    frame: Frame
    value: Term | None = None  # if there is one, the term is a symbol that abbreviates it
    given: tuple[Fact, ...] = ()  # the hypotheses on its symbols under which it was asserted
    general: tuple[Term, ...] = ()  # the symbols for all values of which it was
    steps: tuple[Step, ...] = ()  # the links that say it
    meanings: Mapping[Letter, Meaning] = field(default_factory=dict)
    chain: object = None  # the same for all the links of one chain
    doubted: frozenset[str] = frozenset()  # the letters of the hypotheses that were not understood
    particular: frozenset[str] = frozenset()  # those that stand for one index, as in "choose j with …"
    on_an_event: bool = False  # it is asserted "with probability 1 − δ", or "on the event G"

    @property
    def defines(self) -> bool:
        return self.value is not None

    @property
    def terms(self) -> tuple[Term, ...]:
        return (self.term,) if self.value is None else (self.term, self.value)

    @cached_property
    def letters(self) -> frozenset[Letter]:
        return letters_of(*self.terms)

    @cached_property
    def features(self) -> frozenset[Feature]:
        return frozenset().union(*map(features_of, self.terms))

    @cached_property
    def subjects(self) -> frozenset[Letter]:
        """A definition is about the symbol that it defines."""
        return subjects_of(self.term)

    @property
    def is_asserted(self) -> bool:
        return self.standing in (Standing.ASSERTED, Standing.CONCLUDED, Standing.TERMED)

    @property
    def is_a_case(self) -> bool:
        """ "Suppose that a = b" is one, but "set η = 1/L" is for the whole argument."""
        particular = self.value is None or is_literal(self.value) or self.value.op is Op.VARIABLE
        return self.standing is Standing.SUPPOSED and particular

    @property
    def is_background(self) -> bool:
        """May it still be meant in another section? A value or a range for a mere letter is not."""
        lasting = self.standing in (Standing.ASSUMED, Standing.STANDING) and not is_literal(self.value)
        return lasting and (self.defines or any(each.arity for each in self.letters))


@dataclass(frozen=True)
class Doubt:
    """Something that the text says of its symbols, which could not be made into a fact."""

    text: str
    subjects: frozenset[str]
    weight: Weight
    clause: int
    place: Place
    related: frozenset[str] = frozenset()  # if there are any, it ties the subjects to one of these
    passing: bool = False  # it is forgotten with its paragraph
    is_unparsed: bool = True  # else the text says why the context may not be all there
    beside: frozenset[str] = frozenset()  # the letters of its sentence

    @property
    def reason(self) -> str:
        return f"the hypothesis {self.text} was not understood" if self.is_unparsed else self.text

    def bears_on(self, letters: frozenset[Letter]) -> bool:
        names = {name for each in letters for name in (each.name, stem(each.name))}
        return bool(self.subjects & names) and (not self.related or bool(self.related & names))
