"""What is in force at a place in the notes."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace

from chalkcheck.read.formula import Scope, indices, is_one_entry
from chalkcheck.read.prose.clauses import Weight
from chalkcheck.read.scope.facts import Doubt, Fact, Meaning, Standing
from chalkcheck.read.scope.symbols import Letter, letter, letters_of, rival
from chalkcheck.terms import INTEGER, REAL, Term

MOST_ALIKE = 40  # facts about the very same symbols, so that a long section does not make each step slower
NEARBY = 8  # sentences with formulas. In a theorem or its proof, all of the theorem is nearby


@dataclass
class InForce:
    """Its fields are immutable, so a copy costs nothing."""

    scope: Scope
    facts: tuple[Fact, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    meanings: Mapping[Letter, Meaning] = field(default_factory=dict)
    constants: frozenset[str] = frozenset()  # the letters that the text shows not to be random
    limits: Mapping[str, bool] = field(default_factory=dict)  # the letters last sent to ∞, or else to 0
    unconventional: frozenset[str] = frozenset()  # a piece of each convention that the text goes against
    strict: bool = False
    arithmetic: str = ""  # the words by which the text has left the reals
    arithmetic_since: int | None = None  # the clause, if they do so only in passing
    picked: frozenset[str] = frozenset()  # the indices that this paragraph has given one value
    lasts: frozenset[str] = frozenset()  # those that end a list or a range in it
    dependent: bool = False  # independence has been denied or disclaimed
    refuting: bool = False  # a proof by contradiction is under way
    induction: int | None = None  # the clause at which one began

    def copy(self) -> "InForce":
        return replace(self)

    def meaning(self, symbol: Letter) -> Meaning:
        return self.meanings.get(symbol, Meaning())

    def holds(self, fact: Fact) -> bool:
        return any(each.terms == fact.terms for each in self.facts)

    def singled_out(self, term: Term) -> frozenset[str]:
        """The indices with one value. Beside x₁, …, xₙ, a statement about xₙ alone is about the last."""
        return self.picked | {x.name for x in indices(term) if x.name in self.lasts and is_one_entry(term, x)}

    def is_for_one_index(self, fact: Fact) -> bool:
        """What an induction has said of n must not be used for n + 1, nor what is said of a chosen j."""
        is_inductive = self.induction is not None and fact.clause >= self.induction
        is_picked = any(each.name in fact.particular for each in indices(fact.term))
        return (is_inductive or is_picked) and not fact.defines

    def definition(self, symbol: Term) -> Fact | None:
        return next(
            (fact for fact in self.facts if fact.defines and letter(fact.term) == letter(symbol)), None
        )

    def varies(self, symbol: Term, name: str) -> bool:
        """Do words, or a definition, make the symbol depend on the letter of that name?"""
        beneath = self.bearing_definitions(frozenset({letter(symbol)}))
        is_said = (symbol.name, name) in self.scope.dependences and not letter(symbol).arity
        return is_said or (name, 0) in beneath

    def assume(self, fact: Fact) -> list[Fact]:
        """Put a hypothesis or a definition in force. The result is the facts that it ends."""
        if fact.value is not None:
            return self._define(fact, fact.value)
        alike = [
            old for old in self.facts if old.letters & fact.letters and old.standing is not Standing.DECLARED
        ]
        ended = [
            old
            for old in alike
            if old.clause < fact.clause and not old.defines and rival(old.term, fact.term)
        ]
        crowd = [old for old in alike if old.letters == fact.letters and not old.defines][:-MOST_ALIKE]
        self.drop(lambda old: old in ended or old in crowd or (old in alike and old.terms == fact.terms))
        if not self.holds(fact):
            self.facts += (fact,)
        if crowd:
            names, why = frozenset(each.name for each in fact.letters), "a hypothesis far above was let go"
            self.doubt(Doubt(why, names, Weight.EQUATION, fact.clause, fact.place, is_unparsed=False))
        return ended

    def _define(self, fact: Fact, value: Term) -> list[Fact]:
        symbol, old = fact.term, self.definition(fact.term)
        if old is not None and old.value == value:
            return []
        ended = self.forget(symbol, fact.clause + (old is not None))
        meaning = Meaning(self.meaning(letter(symbol)).introduced, value)
        self.facts, self.meanings = (*self.facts, fact), {**self.meanings, letter(symbol): meaning}
        if symbol.sort == REAL:
            self.scope = self.scope.depending(symbol.name, (each.name for each in letters_of(value)))
        return ended

    def introduce(self, symbol: Term, since: int, clause: int) -> list[Fact]:
        """The letter stands for something new, but for what has been said of it since that clause."""
        ended = self.forget(symbol, since)
        if not any(letter(symbol) in each.subjects for each in self.facts):
            self.meanings = {**self.meanings, letter(symbol): Meaning(clause)}
        return ended

    def forget(self, symbol: Term, since: int) -> list[Fact]:
        """Void what was said of the letter before that clause.

        A definition in terms of the letter stays if the letter had no value. So does a fact about xᵢ, when i
        is taken afresh.
        """
        name, had_value = letter(symbol), self.definition(symbol) is not None

        def is_void(fact: Fact) -> bool:
            if fact.clause >= since or name not in fact.letters:
                return False
            if had_value and (fact.defines or fact.standing is not Standing.DECLARED):
                return True
            indexed = symbol.sort == INTEGER and any(each.arity for each in fact.letters)
            return not (fact.defines or indexed or fact.standing is Standing.DECLARED)

        self.doubts = tuple(
            each for each in self.doubts if each.clause >= since or each.subjects != {symbol.name}
        )
        return self.drop(is_void)

    def drop(self, is_ended: Callable[[Fact], bool]) -> list[Fact]:
        ended = list(filter(is_ended, self.facts))
        if ended:
            self.facts = tuple(each for each in self.facts if each not in ended)
        for fact in (each for each in ended if each.defines):
            self.scope = self.scope.depending(fact.term.name, ())
            self.meanings = {
                **self.meanings,
                letter(fact.term): Meaning(self.meaning(letter(fact.term)).introduced),
            }
        return ended

    def doubt(self, doubt: Doubt) -> None:
        alike = [each for each in self.doubts if each.subjects == doubt.subjects][:-NEARBY]
        self.doubts = (*(each for each in self.doubts if each not in alike), doubt)

    def leave_the_reals(self, words: str, clause: int | None = None) -> None:
        if not self.arithmetic or self.arithmetic_since is not None:
            self.arithmetic, self.arithmetic_since = words, clause

    def recede(self, before: int) -> None:
        """What was not understood before that clause is no longer nearby."""
        if self.arithmetic_since is not None and self.arithmetic_since < before:
            self.arithmetic, self.arithmetic_since = "", None
        self.doubts = tuple(
            replace(each, weight=Weight.INEQUALITY)
            if each.clause < before and each.weight is Weight.EQUATION
            else each
            for each in self.doubts
        )

    def end_paragraph(self, before: int) -> None:
        """Forget the doubts that were raised in passing before that clause, and which indices were picked."""
        self.doubts = tuple(each for each in self.doubts if not (each.passing and each.clause < before))
        self.picked, self.lasts = frozenset(), frozenset()

    def bearing_definitions(self, letters: frozenset[Letter]) -> frozenset[Letter]:
        """These symbols, and those in the definitions beneath them."""
        definitions = {letter(fact.term): fact.letters for fact in self.facts if fact.defines}
        while more := [definitions.pop(each) for each in letters if each in definitions]:
            letters = letters.union(*more)
        return letters

    def bearing(self, letters: Iterable[Letter]) -> tuple[list[Fact], frozenset[Letter]]:
        """The facts that a chain of shared symbols ties to these, and all the symbols so reached."""
        reached, found = frozenset(letters), set[Fact]()
        while more := [fact for fact in self.facts if fact not in found and fact.subjects & reached]:
            found.update(more)
            reached = reached.union(*(fact.letters for fact in more))
        return [fact for fact in self.facts if fact in found], reached
