"""What is known at a place in the notes, and the part of it that bears on a step."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from chalkcheck.read.formula import Scope
from chalkcheck.read.symbols import arity, letters, rival, variables
from chalkcheck.steps import Step
from chalkcheck.terms import INTEGER, REAL, Op, Term, rational

# A long section does not make each step slower: prose older than this is no longer "nearby".
MOST_FACTS, MOST_EARLIER = 120, 40
NEARBY = 8  # sentences with formulas. In a theorem or its proof, all of the theorem is nearby


class Standing(Enum):
    DECLARED = auto()  # by a comment, or "throughout": only the end of its scope ends it
    ASSUMED = auto()
    SUPPOSED = auto()  # assumed, perhaps for one case of an argument
    MENTIONED = auto()  # said in passing, or assumed nearby: a proof that uses it must list it


@dataclass(frozen=True)
class Fact:
    term: Term
    standing: Standing
    sentence: int
    value: Term | None = None  # if there is one, the term is a symbol that abbreviates it
    passing: bool = False  # it is forgotten with its paragraph

    @property
    def defines(self) -> bool:
        return self.value is not None

    @property
    def is_a_rule(self) -> bool:
        """Does it give the next term of a sequence, as xₜ₊₁ = xₜ − ηg does?"""
        return not self.passing and self.term.op is Op.EQ and self.term.args[0].spelling == "_"

    @property
    def may_last(self) -> bool:
        """May it still be meant in the next section? A value that was chosen for an argument is not."""
        chosen = self.standing is Standing.SUPPOSED or is_literal(self.value)
        return self.is_a_rule or (self.defines and not chosen)

    @property
    def terms(self) -> tuple[Term, ...]:
        return (self.term,) if self.value is None else (self.term, self.value)


@dataclass(frozen=True)
class Doubt:
    """Something that the text says of its symbols, which could not be made into a fact."""

    text: str
    subjects: frozenset[str]
    sentence: int
    others: frozenset[str] = frozenset()  # if there are any, it ties the subjects to one of these
    loose: bool = False  # it is of a kind that makes no equation true, as "f is convex"
    passing: bool = False
    reach: int = NEARBY  # after so many sentences, a new paragraph makes it loose

    def bears_on(self, names: frozenset[str]) -> bool:
        return bool(self.subjects & names) and (not self.others or bool(self.others & names))


@dataclass
class Context:
    scope: Scope
    facts: list[Fact] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    earlier: list[list[Step]] = field(default_factory=list)  # the chains that a step may rest on
    constants: frozenset[str] = frozenset()  # the letters that the text shows not to be random
    strict: bool = False
    arithmetic: str = ""  # the words that bring in numbers other than the reals
    arithmetic_since: int | None = None  # the sentence, if they do so only in passing
    refuting: bool = False  # a proof by contradiction is under way

    def copy(self) -> "Context":
        return replace(self, facts=list(self.facts), doubts=list(self.doubts), earlier=list(self.earlier))

    def add(self, fact: Fact) -> None:
        """Take in a fact. It ends the rival cases of earlier sentences."""
        if fact.standing is not Standing.MENTIONED:
            self.facts = [
                old
                for old in self.facts
                if old.standing is Standing.DECLARED
                or not (
                    old.terms == fact.terms or (old.sentence < fact.sentence and rival(old.term, fact.term))
                )
            ]
        if all(old.terms != fact.terms for old in self.facts):
            self.facts.append(fact)
        prose = [old for old in self.facts if old.standing is not Standing.DECLARED]
        if len(prose) > MOST_FACTS:
            self.facts.remove(prose[0])
            self.doubt(Doubt("a hypothesis far above", letters(prose[0].term), fact.sentence))

    def take(self, fact: Fact) -> None:
        """Take in a fact or a definition from another context."""
        if fact.value is None or fact.standing is Standing.MENTIONED:
            self.add(fact)
        else:
            self.define(fact.term, fact.value, fact.standing, fact.sentence)

    def doubt(self, doubt: Doubt) -> None:
        self.doubts = [*self.doubts[-MOST_FACTS:], doubt]

    def remember(self, chain: list[Step]) -> None:
        self.earlier = [*self.earlier[-MOST_EARLIER:], chain]

    def definition(self, symbol: Term) -> Fact | None:
        return next((fact for fact in self.facts if fact.defines and _is(fact.term, symbol)), None)

    def define(self, symbol: Term, value: Term, standing: Standing, sentence: int) -> None:
        old = self.definition(symbol)
        if old is None or old.value != value:
            self.forget(symbol, sentence + (old is not None))
        elif old.standing is not Standing.MENTIONED:
            return
        else:
            self.facts.remove(old)
        self.add(Fact(symbol, standing, sentence, value))
        if symbol.sort == REAL and standing is not Standing.MENTIONED:
            self.scope = self.scope.depending(symbol.name, letters(value))

    def forget(self, symbol: Term, sentence: int) -> None:
        """The letter gets a new meaning in this sentence: void what was said of the old one.

        A definition in terms of the letter stays if the letter had no value. So does a fact about x_i,
        when i is taken afresh.
        """
        had_value = self.definition(symbol) is not None

        def void(fact: Fact) -> bool:
            written = [each for term in fact.terms for each in variables(term)]
            if fact.sentence >= sentence or not any(_is(each, symbol) for each in written):
                return False
            if had_value and (fact.defines or fact.standing is not Standing.DECLARED):
                return True
            indexed = symbol.sort == INTEGER and any(arity(each.sort) for each in written)
            return not (fact.defines or indexed or fact.standing is Standing.DECLARED)

        self._let_go(filter(void, self.facts))
        self.facts = [fact for fact in self.facts if not void(fact)]
        self.doubts = [
            doubt for doubt in self.doubts if doubt.sentence >= sentence or doubt.subjects != {symbol.name}
        ]
        if had_value:
            self.earlier = [
                chain for chain in self.earlier if all(symbol.name not in written_in(step) for step in chain)
            ]

    def demote(self, facts: Iterable[Fact], *, passing: bool = False) -> None:
        """These may or may not still be meant."""
        unsure = set(facts)
        self._let_go(unsure)
        self.facts = [
            replace(fact, standing=Standing.MENTIONED, passing=passing) if fact in unsure else fact
            for fact in self.facts
        ]

    def _let_go(self, facts: Iterable[Fact]) -> None:
        for fact in facts:
            if fact.defines:
                self.scope = self.scope.depending(fact.term.name, ())

    def withdraw(self, since: int) -> None:
        """What a theorem says in passing is what it claims, which its proof may not use."""
        claimed = [fact for fact in self.facts if fact.passing and fact.sentence >= since]
        self.facts = [fact for fact in self.facts if fact not in claimed]
        for fact in claimed:
            self.doubt(Doubt("the theorem", letters(fact.term), fact.sentence, loose=True))

    def leave_the_reals(self, words: str, sentence: int | None = None) -> None:
        if not self.arithmetic or self.arithmetic_since is not None:
            self.arithmetic, self.arithmetic_since = words, sentence

    def recede(self, now: int) -> None:
        """What was not understood far above that sentence is no longer nearby."""
        if self.arithmetic_since is not None and self.arithmetic_since + NEARBY < now:
            self.arithmetic, self.arithmetic_since = "", None
        self.doubts = [
            replace(each, loose=True) if each.sentence + each.reach < now else each for each in self.doubts
        ]

    def end_paragraph(self, before: int) -> None:
        """Forget what was said in passing, in the sentences before that one."""
        self.facts = [fact for fact in self.facts if not (fact.passing and fact.sentence < before)]
        self.doubts = [doubt for doubt in self.doubts if not (doubt.passing and doubt.sentence < before)]

    def bearing(self, names: frozenset[str]) -> tuple[list[Fact], frozenset[str]]:
        """The facts that a chain of shared symbols ties to these, and all the symbols so reached."""
        found: set[Fact] = set()
        firm = [fact for fact in self.facts if fact.standing is not Standing.MENTIONED]
        while more := [fact for fact in firm if fact not in found and _bears(fact, names)]:
            found.update(more)
            names |= letters(*(term for fact in more for term in fact.terms))
        return [fact for fact in self.facts if fact in found or _bears(fact, names)], names


def _bears(fact: Fact, names: frozenset[str]) -> bool:
    if fact.defines:
        return fact.term.name in names
    written = variables(fact.term)
    indexed = any(arity(each.sort) for each in written)  # what is said of x_t is not said of t
    return any(each.name in names for each in written if not (indexed and each.sort == INTEGER))


def _is(first: Term, second: Term) -> bool:
    """The x of x > 0 is not the x of x_t."""
    return first.name == second.name and arity(first.sort) == arity(second.sort)


def written_in(step: Step) -> frozenset[str]:
    return frozenset() if step.claim is None else letters(step.claim)


def is_literal(term: Term | None) -> bool:
    return term is not None and rational(term) is not None
