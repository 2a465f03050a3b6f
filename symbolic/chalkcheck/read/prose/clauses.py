"""What a sentence says, once its English is gone. A clause is an act upon some content."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from chalkcheck.read.formula.syntax.habits import Sense
from chalkcheck.read.prose.formulas import Formula
from chalkcheck.read.source.tree import Kind
from chalkcheck.remarks import Place


class Act(Enum):
    LET = auto()  # "let", "fix": the symbols are taken afresh, and it holds from here on
    DEFINE = auto()  # "define", "is denoted by"
    ASSUME = auto()  # "suppose"
    CHOOSE = auto()  # "taking η = 1/L": a value, or a range, for the argument at hand
    WHERE = auto()  # "where", "with": a name or a range for a symbol of the clause before
    CASE = auto()  # "if": it holds for the clause that it belongs to
    EVERY = auto()  # "for all": the same, and its symbols range over all values
    CLAIM = auto()
    REASON = auto()  # "since": a claim in passing
    GOAL = auto()  # "we want to show"
    WITNESS = auto()  # "there is a c such that": it holds for some value of its symbols
    SEEK = auto()  # "solve": the author does not vouch for it
    TERM = auto()  # "we call f convex if": it explains a word
    QUOTE = auto()  # "the event that", "we do not assume": it is only spoken of

    @property
    def is_hypothesis(self) -> bool:
        return self in (Act.LET, Act.DEFINE, Act.ASSUME, Act.CHOOSE, Act.WHERE, Act.CASE, Act.EVERY)

    @property
    def is_condition(self) -> bool:
        return self in (Act.CASE, Act.EVERY)


class Weight(IntEnum):
    """What a property that the checker cannot use might explain."""

    NOTHING = 0  # "arbitrary", "the learning rate"
    INEQUALITY = 1  # "smooth", "large enough"
    EQUATION = 2  # "Gaussian", "idempotent", and whatever is not in the tables


class Scale(IntEnum):
    """Of a parameter: "σ-sub-Gaussian" is "sub-Gaussian with variance proxy σ²"."""

    UNSAID = 0
    DEVIATION = 1
    VARIANCE = 2


class Mention(NamedTuple):
    """Of a word that the text may define."""

    word: str
    parameter: str
    scale: Scale
    is_limited: bool  # as by "on [0, 1]"


@dataclass(frozen=True)
class Property:
    name: str  # the same for all its wordings
    words: str  # in the grammar of `--assume`, to follow "X is"
    weight: Weight = Weight.INEQUALITY  # if it cannot be read of its subject after all


@dataclass(frozen=True)
class Description:
    """What words say of symbols: "X and Y are independent random variables in [0, 1]"."""

    subjects: tuple[Formula, ...]
    properties: tuple[Property, ...]
    rest: Unknown | None = None  # the words that name no known property
    attributive: bool = False  # as in "a random variable X", which holds even if the clause claims nothing
    adjectives: tuple[str, ...] = ()  # those words of the rest that narrow something down
    terms: tuple[Mention, ...] = ()
    formulas: tuple[str, ...] = ()  # those that say what some of the rest does


@dataclass(frozen=True)
class Alternatives:
    """One of the formulas holds."""

    formulas: tuple[Formula, ...]


@dataclass(frozen=True)
class Unknown:
    """Words that were not parsed, with the symbols that they speak of."""

    words: str
    letters: frozenset[str]
    weight: Weight
    related: frozenset[str] = frozenset()  # if there are any, the words tie the letters to one of these


Content = Formula | Description | Alternatives | Unknown


@dataclass(frozen=True, eq=False)
class Clause:
    act: Act
    content: Content
    conditions: tuple[Clause, ...] = ()  # they hold for this clause alone
    glosses: tuple[Clause, ...] = ()  # the "where" and "since" after it, which are read before it
    operation: str = ""  # "rearranging": it comes from the formula before
    adjoins: bool = False  # no words stand between it and the formula before
    in_part: bool = False  # the arithmetic begins or ends in the prose, as in "half of 10 = 5"
    limited: bool = False  # it holds only in some cases: "otherwise", "for some n", "with probability p"
    unsure: bool = False  # words beside this hypothesis may qualify it, so a proof that uses it must list it

    def walk(self) -> Iterator[Clause]:
        for each in (*self.conditions, *self.glosses):
            yield from each.walk()
        yield self


class Mark(Enum):
    """What a sentence does besides its clauses."""

    INFERS = auto()  # it draws a consequence
    GOES_ON = auto()  # from the sentence before, whose conditions may still be meant
    LIKEWISE = auto()  # right after a proof, it may still mean the theorem's hypotheses
    APPEALS = auto()  # to a reason that may not be among the facts, such as optimality
    NEW_CASE = auto()
    GENERALISES = auto()  # the values of an example are over
    INDUCTS = auto()
    STANDING = auto()  # "throughout"
    DROPS = auto()  # the assumptions
    AFRESH = auto()  # what was assumed of its first letter is over: "for general x"
    ANOTHER_LAW = auto()  # its means may be taken under one: "conditionally on X > 1", "after truncation"
    OF_ONE_KIND = auto()  # it may give a name another value: "for the absolute loss, R = …"
    RECALLS = auto()  # "suppose that (2) holds"
    SPECIALISES = auto()  # "in particular"
    INTRODUCES = auto()  # it ends in a colon, or in "the following holds"
    DISOWNS = auto()  # its own formulas
    DISOWNS_THE_LAST = auto()
    DISOWNS_THE_NEXT = auto()  # to the end of the paragraph
    REFUTING = auto()  # a proof by contradiction begins
    CONTRADICTS = auto()  # and here it ends
    ON_AN_EVENT = auto()  # what it asserts need not hold almost surely
    DEPENDENCE = auto()  # it denies or disclaims that some variables are independent
    FOREIGN = auto()  # the text leaves the real numbers
    FOREIGN_NEARBY = auto()
    FOREIGN_HERE = auto()


@dataclass(frozen=True)
class Title:
    """ "Lemma 2.", "Proof of Theorem 1": a heading, or the first words of a paragraph."""

    kind: Kind
    name: str = ""  # "lemma 2", its own or that of the theorem that it proves
    elsewhere: bool = False  # it is the proof "of" something


@dataclass(frozen=True)
class Hints:
    """What a sentence lets on about its symbols."""

    sorts: tuple[tuple[Formula, str], ...] = ()  # a name, and what it is: "random", "a matrix"
    varying: Mapping[str, frozenset[str]] = field(default_factory=dict)  # as in "u is a function of x"
    norm: str = ""  # "1", "2", "inf" or "any", if it says what a bare ‖·‖ is
    limits: Mapping[str, bool] = field(default_factory=dict)  # whether each letter goes to ∞, or else to 0
    unconventional: frozenset[str] = frozenset()  # a piece of each usual convention that it goes against
    formulas: tuple[str, ...] = ()  # those that its words imply
    senses: frozenset[tuple[Sense, str]] = frozenset()
    confidence: str = ""  # the 1 − δ of "with probability at least 1 − δ"
    picked: frozenset[str] = frozenset()  # the j of "let j be the best expert"
    lasts: frozenset[str] = frozenset()  # the n of x₁, …, xₙ
    densities: frozenset[str] = frozenset()  # the f of "X has density f(x) = …"
    level: str = ""  # the δ of "setting the right side equal to δ"


@dataclass(frozen=True, eq=False)
class Sentence:
    place: Place
    clauses: tuple[Clause, ...]
    formulas: tuple[Formula, ...]
    words: str  # with ⟦n⟧ for the formulas
    marks: Mapping[Mark, str] = field(default_factory=dict)  # each with the words that show it
    references: tuple[str, ...] = ()  # labels, names such as "lemma 2", and words such as "smooth"
    theorems: tuple[str, ...] = ()  # those that it appeals to by their usual names
    opens_paragraph: bool = False
    title: Title | None = None
    base_of_log: str = ""  # "2", "10" or "e", if it says what \log means
    operation: str = ""
    concludes: bool = False  # it begins with "Then"
    hands_on: bool = False  # it ends in "suppose that:", so the items of a list are hypotheses
    hints: Hints = field(default_factory=Hints)

    @property
    def is_conditional(self) -> bool:
        return all(each.act.is_condition for each in self.clauses)

    def walk(self) -> Iterator[Clause]:
        return iter(dict.fromkeys(each for clause in self.clauses for each in clause.walk()))
