"""From what a clause assumes, defines or says in passing, to facts and doubts."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from chalkcheck.notions.registry import WORDED
from chalkcheck.read.formula import Link, Scope, Unread, counted, read_assumption
from chalkcheck.read.prose.clauses import Description, Mention, Unknown, Weight
from chalkcheck.read.prose.formulas import of_text
from chalkcheck.read.prose.paraphrases import A_LAW
from chalkcheck.read.scope.facts import Doubt, Fact, Frame, Standing
from chalkcheck.read.scope.in_force import InForce
from chalkcheck.read.scope.ledger import Ledger
from chalkcheck.read.scope.symbols import arguments, head, is_literal, is_range, letter, letters_of, variables
from chalkcheck.read.scope.terminology import meaning_for
from chalkcheck.remarks import Place
from chalkcheck.steps import Step
from chalkcheck.terms import REAL, ZERO, Op, SortError, Term, all_of, bind, build, conjuncts, forall, implies

_FIXING = frozenset({"constant", "not random", "real", "integer", "natural"})


@dataclass(frozen=True)
class Speaker:
    """Writes what one clause says into the contexts that it reaches: its own first, and maybe its frame's."""

    contexts: Sequence[InForce]
    ledger: Ledger
    frame: Frame
    standing: Standing
    clause: int
    place: Place
    since: int  # a symbol that is taken afresh keeps what has been said of it from this clause on
    conditions: Sequence[Term] = ()
    general: Sequence[Term] = ()
    beside: frozenset[str] = frozenset()  # the letters of the sentence
    on_an_event: bool = False
    densities: frozenset[str] = frozenset()  # the letters that are 0 outside the range of their definition

    @property
    def context(self) -> InForce:
        return self.contexts[0]

    @property
    def scope(self) -> Scope:
        return self.context.scope

    @property
    def is_lasting(self) -> bool:
        return self.standing is not Standing.CONDITION

    def fact(self, term: Term, value: Term | None = None) -> Fact:
        letters = letters_of(term) - letters_of(*self.general)
        meanings = {each: self.context.meaning(each) for each in letters}
        fact = Fact(term, self.standing, self.clause, self.place, self.frame, value, meanings=meanings)
        return replace(fact, particular=self.context.singled_out(term) & {each.name for each in letters})

    def put(self, fact: Fact) -> None:
        for context in self.contexts:
            self._end(context.assume(fact))
        if self.is_lasting:
            self.ledger.enter(fact)

    def _end(self, facts: Iterable[Fact]) -> None:
        if self.is_lasting:
            self.ledger.end(each for each in facts if each.frame.block is self.frame.block)

    def assume(self, claim: Term) -> list[Fact]:
        """A hypothesis, which may hold for all values of some symbols, or under conditions."""
        with suppress(SortError):
            bound = [each for each in self.general if each in claim.free]
            conditions = [
                each for each in self.conditions if not bound or _bears_on(each, claim, self.general)
            ]
            unlimited = [x for x in bound if all(x not in each.free for each in conditions)]
            conditions += [counted(unlimited, claim)] * bool(unlimited)
            facts = list(map(self.fact, conjuncts(forall(bound, implies(all_of(conditions), claim)))))
            for fact in facts:
                self.put(fact)
            return facts
        return []

    def vouch(
        self, claim: Term, steps: Sequence[Step] = (), chain: object = None, given: Sequence[Term] = ()
    ) -> Fact:
        """It is not assumed, but a later step may use it, under the hypotheses that bear on it here."""
        letters = self.context.bearing_definitions(letters_of(claim, *given))
        in_force = (each for each in self.context.facts if each.subjects & letters)
        beside = (replace(self.fact(each), standing=Standing.CONDITION) for each in given)
        general = tuple(each for each in self.general if each in claim.free)
        fact = replace(
            self.fact(claim), given=(*in_force, *beside), general=general, steps=tuple(steps), chain=chain
        )
        unparsed = (each.subjects for each in self.context.doubts if each.is_unparsed)
        fact = replace(fact, doubted=frozenset[str]().union(*unparsed), on_an_event=self.on_an_event)
        self.ledger.enter(fact)
        return fact

    def doubt(self, unknown: Unknown, *, passing: bool = False) -> None:
        passing = passing or (not self.is_lasting and self.frame.block is None)
        doubt = Doubt(
            unknown.words, unknown.letters, unknown.weight, self.clause, self.place, unknown.related, passing
        )
        for context in self.contexts:
            context.doubt(replace(doubt, beside=self.beside))

    def constant(self, symbols: Iterable[Term]) -> None:
        names = {each.name for each in symbols if not each.random}
        for context in self.contexts:
            context.constants |= names

    def introduce(self, symbols: Iterable[Term]) -> None:
        for symbol in symbols:
            for context in self.contexts:
                self._end(context.introduce(symbol, self.since, self.clause))

    def declare(self, text: str) -> tuple[Term, ...] | None:
        """Take in the sorts that a text for `--assume` declares. The result is its facts, if it is read."""
        before = self.scope
        try:
            read = read_assumption(text, before, self.place)
        except Unread:
            return None
        for context in self.contexts:
            with suppress(Unread):
                if context.scope is not before:
                    context.scope = read_assumption(text, context.scope, self.place).scope
                elif read.scope.stated != before.stated:
                    context.scope = read.scope
        self.constant(read.declared)
        return read.facts

    def say(self, text: str) -> bool:
        """Assume or assert a clause in the grammar of `--assume`, if it can be read whole."""
        facts = self.declare(text)
        for fact in facts or ():
            if self.standing in (Standing.ASSERTED, Standing.CONCLUDED):
                self.vouch(fact)
            else:
                self.assume(fact)
        return facts is not None

    def describe(self, description: Description) -> None:
        """Read what can be read of a description, and doubt its symbols for the rest."""
        subjects = " and ".join(f"${each.subject or each.bare}$" for each in description.subjects)
        opening = f"{subjects} {'are' if description.subjects[1:] else 'is'}"
        letters = frozenset().union(*(each.heads for each in description.subjects))
        names = {each.name for each in description.properties}
        passing = self.standing is Standing.ASSERTED
        overruled = any(each.word in self.ledger.explained for each in description.terms)
        properties = [each for each in description.properties if not (overruled and each.name in WORDED)]
        if len(names) < 2 or not self.say(f"{opening} {' '.join(each.words for each in properties)}"):
            for each in properties:
                if not self.say(f"{opening} {each.words}"):
                    self.doubt(Unknown(f"{opening} {each.words}", letters, each.weight), passing=passing)
        for text in description.formulas:
            self.paraphrase(text)
        understood = [self.apply(each, description) for each in description.terms]
        if names & _FIXING and "random" not in names:
            for context in self.contexts:
                context.constants |= letters
        if description.rest is not None:
            weight = min(
                description.rest.weight,
                Weight.INEQUALITY if understood and all(understood) else Weight.EQUATION,
            )
            self.doubt(replace(description.rest, weight=weight), passing=passing)

    def paraphrase(self, text: str) -> None:
        """Words are looser than the formula, so it is only offered."""
        if text.endswith(suffix := A_LAW.removeprefix("#0")):
            heads = of_text(text.removesuffix(suffix), self.place).heads
            for context in self.contexts:
                context.scope = context.scope.with_laws(heads)
        elif self.standing is not Standing.CONCLUDED:
            replace(self, standing=Standing.ASSERTED).say(text)

    def pairs(self, description: Description, parameter: str) -> list[Term]:
        """A relation between each subject and the parameter, which has a quantifier for X₁, …, Xₙ."""
        with suppress(Unread):
            texts = (rf"{each.subject or each.bare} \ne {parameter or 0}" for each in description.subjects)
            return [fact for text in texts for fact in read_assumption(text, self.scope).facts]
        return []

    def apply(self, mention: Mention, description: Description) -> bool:
        """Say of the subjects what the text has defined the word to mean, or else doubt them."""
        if (explanations := self.ledger.explained.get(mention.word)) is None:
            return False
        for each in description.subjects if any(x.is_of_random_variables for x in explanations[:1]) else ():
            self.declare(f"${each.subject or each.bare}$ is random")
        asserted = self.standing in (Standing.ASSERTED, Standing.CONCLUDED)
        pairs = self.pairs(description, mention.parameter)
        meanings = [
            (pair, found) for pair in pairs if (found := meaning_for(pair, mention.scale, explanations))
        ]
        for pair, (explanation, statement) in meanings:
            if asserted or mention.is_limited or not explanation.is_whole(statement, pair):
                replace(self, standing=self.standing if asserted else Standing.ASSERTED).vouch(statement)
            else:
                self.assume(statement)
        is_understood = 0 < len(meanings) == len(pairs)
        for each in () if is_understood or asserted else description.subjects:
            self.doubt(
                Unknown(f"that ${each.subject or each.bare}$ is {mention.word}", each.heads, Weight.EQUATION)
            )
        return is_understood

    def bound(self, claim: Term) -> None:
        """A range for a letter ends a value that was chosen for it, and a ≤ b ends a = b."""
        for side in claim.args if is_range(claim) else ():
            for context in self.contexts:
                old = context.definition(side) if side.op is Op.VARIABLE else None
                is_relaxed = old and claim.op is not Op.EQ and old.value in claim.args
                if old and old.clause < self.clause and (is_literal(old.value) or is_relaxed):
                    self._end(context.forget(side, self.clause))

    def define(self, link: Link) -> Fact:
        """An abbreviation. One that goes round in a circle is only asserted."""
        assert link.defines is not None and link.claim is not None
        symbol, value = link.defines
        if letter(symbol) in self.context.bearing_definitions(letters_of(value)):
            return replace(self, standing=Standing.ASSERTED).vouch(link.claim)
        named = next((side for side in link.claim.args if head(side) == symbol), symbol)
        parameters = arguments(named)
        domain = all_of(each for each in self.conditions if not each.free.isdisjoint(parameters))
        old = self.context.definition(symbol)
        earlier = old.value if old is not None and old.clause >= self.clause - 1 else None
        if domain.args and (earlier is not None or any(each.sort == REAL for each in parameters)):
            try:
                elsewhere = (symbol if earlier is None else earlier)(*parameters)
                if earlier is None and symbol.name.partition("_")[0] in self.densities:
                    elsewhere = ZERO
                value = build(Op.IF, domain, value(*parameters), elsewhere)
                for parameter in reversed(parameters):
                    value = bind(parameter, value)
            except SortError:
                return replace(self, standing=Standing.ASSERTED).vouch(link.claim)
        for context in self.contexts if parameters or value.random else ():
            context.scope = context.scope.declare(symbol, place=self.place)
        self.put(fact := self.fact(symbol, value))
        return fact


def _bears_on(condition: Term, claim: Term, general: Sequence[Term]) -> bool:
    """The range of a symbol that the claim lacks is no condition of it."""
    ranging = set(variables(condition)).intersection(general)
    return not ranging or not ranging.isdisjoint(claim.free)
