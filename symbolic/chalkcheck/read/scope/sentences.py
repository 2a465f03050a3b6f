"""Read the clauses of one sentence, each under its conditions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from chalkcheck.hints import Reading
from chalkcheck.notions.defined.distribution import FOLLOWS
from chalkcheck.read.formula import Kind, Link
from chalkcheck.read.prose.clauses import (
    Act,
    Alternatives,
    Clause,
    Description,
    Mark,
    Sentence,
    Unknown,
    Weight,
)
from chalkcheck.read.prose.formulas import Form, Formula
from chalkcheck.read.prose.hints import POSITIVE
from chalkcheck.read.prose.marks import WORD
from chalkcheck.read.prose.paraphrases import consequences, independence
from chalkcheck.read.scope.drafting import Drafter
from chalkcheck.read.scope.facts import Fact, Standing
from chalkcheck.read.scope.hypotheses import Speaker
from chalkcheck.read.scope.in_force import InForce
from chalkcheck.read.scope.links import Links, Setting
from chalkcheck.read.scope.record import Record
from chalkcheck.read.scope.symbols import head, rival_laws
from chalkcheck.read.scope.terminology import Explanation
from chalkcheck.steps import Origin, Role, Step
from chalkcheck.terms import Function, Op, Term, in_order


@dataclass(frozen=True)
class Surroundings:
    speaker: Speaker  # for what lasts, in the frame's context
    drafter: Drafter
    claims_are: Act  # in a definition or a list of assumptions, something else than a claim
    theorem: str | None  # the label, perhaps empty, of the theorem that the sentence states
    disowned: str  # the words, here or nearby, that say that it may be false
    theorems: tuple[str, ...]  # the names that it cites, or that the sentence after it does in looking back
    is_a_condition: bool  # it claims nothing, like the first sentence of "If X is normal. Then …"


class SentenceReader:
    def __init__(self, record: Record, sentence: Sentence, around: Surroundings) -> None:
        self.record, self.sentence, self.around = record, sentence, around
        self.letters = frozenset[str]().union(*(each.letters for each in sentence.formulas))
        self.steps: list[Step] = []
        self.facts: list[Fact] = []  # what its formulas say
        self.conditions: list[list[Fact]] = []  # those of each claim
        self.local = around.speaker.context  # the context of the latest clause
        self.reasons: list[Fact] = []  # what it says after "since"
        self.done: set[Clause] = set()

    def read(self) -> None:
        if Mark.AFRESH in self.sentence.marks and self.sentence.formulas[0].form is Form.NAME:
            self.take_afresh(self.sentence.formulas[0])
        if Mark.OF_ONE_KIND in self.sentence.marks:
            for each in (x for x in self.sentence.formulas if x.form is Form.NAMING):
                unknown = Unknown(f"on ${each.subject or each.bare}$", each.letters, Weight.EQUATION)
                self.around.speaker.doubt(unknown, passing=True)
        for each, sort in self.sentence.hints.sorts:
            replace(self.around.speaker, place=each.place).declare(f"${each.bare}$ is {sort}")
        clauses = self.sentence.clauses
        introduced = max((at for at, each in enumerate(clauses, 1) if each.act is Act.LET), default=0)
        self.main_clauses(clauses[:introduced])
        for text in self.sentence.hints.formulas:
            self.around.speaker.paraphrase(text)
        self.main_clauses(clauses[introduced:])
        self.name_the_terms()
        self.record.seen.update(self.letters)

    def main_clauses(self, clauses: Sequence[Clause]) -> None:
        hands_on = self.around.is_a_condition or {Mark.NEW_CASE, Mark.INTRODUCES} & {*self.sentence.marks}
        for clause in clauses:
            if clause.act.is_condition and hands_on:
                clause = replace(clause, act=Act.ASSUME if clause.act is Act.CASE else Act.LET)
            lasting = self.around.speaker.context
            made = self.clause(clause, [lasting.copy() if clause.act.is_condition else lasting])
            sets_the_scene = clause.act is Act.DEFINE and made and self.around.theorem is None
            if (clause.act is Act.CLAIM or sets_the_scene) and isinstance(clause.content, Formula):
                self.conditions.append(made)

    def take_afresh(self, name: Formula) -> None:
        """What was assumed of the letter is over, and the words that say so may say more."""
        speaker = replace(self.around.speaker, since=self.around.speaker.clause)
        assumed = (x for fact in speaker.context.facts for x in fact.term.free if x.name in name.heads)
        speaker.introduce([*self.symbols(name, speaker.context), *in_order(set(assumed))])
        if not any(each.act is Act.LET for each in self.sentence.clauses):
            speaker.doubt(Unknown(f"on ${name.bare}$", name.heads, Weight.EQUATION))

    def name_the_terms(self) -> None:
        """What explains a word is cited by that word, and holds of whatever the word is said of."""
        speaker = self.around.speaker
        explained = [each for each in self.facts if each.standing is Standing.TERMED]
        for label in self.sentence.references if explained else ():
            if label.startswith(WORD):
                speaker.ledger.label(label, explained)
        clauses = (each for each in self.sentence.walk() if self.act(each) in (Act.TERM, Act.DEFINE))
        described = [each.content for each in clauses if isinstance(each.content, Description)]
        is_whole = not any(each.limited for each in self.sentence.walk())
        for each in [each for each in described if not each.attributive][:1] if explained else ():
            for word, parameter, scale, _ in each.terms[-1:]:
                for pair in replace(speaker, contexts=[self.local]).pairs(each, parameter)[:1]:
                    if pair.op is Op.NE and head(pair.args[0]).op is Op.VARIABLE:
                        new = Explanation.of(pair.args[0], pair.args[1], scale, explained)
                        earlier = speaker.ledger.explained.get(word, ())
                        speaker.ledger.explained[word] = (new, *earlier) if is_whole else ()

    def give_up(self, why: str) -> None:
        """Its displays and its last formula are unread, and whatever it may have assumed is in doubt."""
        self.steps = []
        for formula in self.sentence.formulas:
            self.around.speaker.doubt(Unknown(f"${formula.bare}$", formula.letters, Weight.EQUATION))
            if formula.displayed or formula is self.sentence.formulas[-1]:
                key, place = self.record.key(formula.place), formula.place
                self.steps.append(
                    Step(key, place, Origin.NOTES, Role.UNREAD, None, remark=why, written=formula.text)
                )

    def clause(self, clause: Clause, contexts: Sequence[InForce]) -> list[Fact]:
        """Take in a clause. The result is the facts that its conditions put in force."""
        outer, general = contexts[0], list[Term]()
        if clause.conditions:
            contexts = [outer.copy(), *contexts]
        for condition in clause.conditions:
            self.clause(condition, contexts[:1])
            general += self.ranging(condition, contexts[0])
        made = [each for each in contexts[0].facts if each not in outer.facts] if clause.conditions else []
        self.share(contexts[0], outer, made)
        for gloss in clause.glosses:
            self.clause(gloss, contexts)
        speaker = replace(
            self.around.speaker,
            contexts=contexts,
            standing=Standing.ASSERTED if clause.unsure else self.standing(clause),
            conditions=[each.term for each in made if not each.defines],
            general=general,
            on_an_event=Mark.ON_AN_EVENT in self.sentence.marks,
            beside=self.letters,
            densities=self.sentence.hints.densities,
        )
        self.local = contexts[0]
        before = len(entered := speaker.ledger.entries.facts)
        self.content(clause, speaker)
        self.reasons += entered[before:] if clause.act is Act.REASON else ()
        self.done.add(clause)
        return made

    def share(self, local: InForce, outer: InForce, conditions: Sequence[Fact]) -> None:
        """Conditions end with their clause, but one that was not understood may explain what follows."""
        outer.constants |= local.constants
        replaced = outer.drop(lambda old: any(rival_laws(old.term, each.term) for each in conditions))
        self.around.speaker.ledger.end(replaced)
        for doubt in (each for each in local.doubts if each not in outer.doubts):
            outer.doubt(replace(doubt, passing=self.around.theorem is None))
        if self.around.theorem is not None and conditions:
            outer.scope = local.scope

    def act(self, clause: Clause) -> Act:
        said = clause.act is Act.CLAIM and Mark.INFERS not in self.sentence.marks
        return self.around.claims_are if said else clause.act

    def standing(self, clause: Clause) -> Standing:
        act, marks = self.act(clause), self.sentence.marks
        if act.is_condition:
            return Standing.CONDITION
        if Mark.STANDING in marks and act in (Act.ASSUME, Act.LET):
            return Standing.STANDING
        for_now = act in (Act.ASSUME, Act.CHOOSE) and self.around.claims_are is Act.CLAIM
        special = Mark.SPECIALISES in marks
        return Standing.SUPPOSED if special or (for_now and self.around.theorem is None) else Standing.ASSUMED

    def content(self, clause: Clause, speaker: Speaker) -> None:
        act, content = self.act(clause), clause.content
        if clause.unsure and isinstance(content, Formula | Description):
            for each in content.subjects if isinstance(content, Description) else [content]:
                speaker.doubt(Unknown(f"on ${each.subject or each.bare}$", each.heads, Weight.EQUATION))
        match content:
            case Unknown():
                speaker.doubt(content, passing=not act.is_hypothesis)
            case Alternatives(choices):
                text = r" \text{ or } ".join(each.bare for each in choices)
                if not speaker.say(text):
                    letters = frozenset().union(*(each.letters for each in choices))
                    speaker.doubt(Unknown(f"${text}$", letters, Weight.EQUATION))
            case Description(subjects) if clause.limited:
                for each in subjects:
                    speaker.doubt(Unknown(f"on ${each.bare}$", each.heads, Weight.EQUATION))
            case Description():
                self.description(content, act, speaker)
            case Formula():
                self.formula(content, clause, act, replace(speaker, place=content.place))

    def description(self, description: Description, act: Act, speaker: Speaker) -> None:
        if act in (Act.LET, Act.EVERY):
            self.introduce(description.subjects, act, speaker)
        speaker = replace(speaker, place=description.subjects[0].place)
        for each in description.subjects if act.is_hypothesis else ():
            if each.form is Form.RANGE and not each.displayed:  # "f : ℝᵈ → ℝ is convex" is said of that f.
                speaker.declare(each.bare)
        if act.is_hypothesis or (description.attributive and act in (Act.CLAIM, Act.REASON, Act.WITNESS)):
            speaker.describe(description)
        elif act in (Act.CLAIM, Act.REASON, Act.WITNESS):
            concluded = self.around.theorem is not None
            replace(speaker, standing=Standing.CONCLUDED if concluded else Standing.ASSERTED).describe(
                description
            )
        elif act is Act.TERM:  # After "X has the Poisson law if …", X is likely to have that law.
            laws = tuple(each for each in description.properties if each.name in FOLLOWS.wordings)
            replace(speaker, standing=Standing.ASSERTED).describe(Description(description.subjects, laws))

    def formula(self, formula: Formula, clause: Clause, act: Act, speaker: Speaker) -> None:
        if act in (Act.LET, Act.EVERY) and formula.form in (Form.NAME, Form.RANGE, Form.QUANTIFIER):
            self.introduce([formula], act, speaker)
        if act.is_hypothesis and not clause.limited:
            if marked := independence(formula):
                speaker.say(marked)
            for text in consequences(formula):
                speaker.paraphrase(text)
        links = (
            self.links_of(formula.text, speaker.context) if act.is_hypothesis or speaker.conditions else []
        )
        if act.is_hypothesis and all(link.kind is Kind.MEMBERSHIP for link in links):
            declares = not formula.displayed and formula.form is not Form.NAME
            if declares and not clause.limited and speaker.say(formula.bare.removeprefix(r"\forall")):
                return
            if declares and not links and formula.form is not Form.QUANTIFIER and act is not Act.EVERY:
                speaker.doubt(Unknown(f"${formula.bare}$", formula.letters, Weight.EQUATION))
            if formula.displayed:
                speaker.declare(formula.bare)
        closed = all(link.claim is not None and not link.claim.free for link in links)
        hedge = f"the text around it says '{self.around.disowned}'" if self.around.disowned else ""
        unbounded = (x for x in speaker.general if all(x not in each.free for each in speaker.conditions))
        reals = [each.name for each in unbounded if each.name in speaker.scope.reals]  # "for all real x"
        reading = Reading(
            unconventional=tuple(each.replace("#", name) for name in reals for each in POSITIVE),
            hedge=hedge or ("it ends an argument by cases" if speaker.conditions and closed else ""),
            disowned=bool(hedge),
            loose=Mark.APPEALS in self.sentence.marks,
            theorems=self.around.theorems,
        )
        drafter = replace(
            self.around.drafter,
            context=speaker.context,
            reasons=tuple(self.reasons),
            another_law=Mark.ANOTHER_LAW in self.sentence.marks,
        )
        references, theorem = self.sentence.references, self.around.theorem
        again, infers = clause in self.done, Mark.INFERS in self.sentence.marks
        hints = self.sentence.hints
        setting = Setting(act, clause, speaker, drafter, reading, references, theorem, again, infers, hints)
        read = Links(self.record, formula, setting)
        read.read()
        self.steps += read.made
        self.facts += read.facts

    def links_of(self, text: str, context: InForce) -> list[Link]:
        return [link for chain in self.record.read(text, context.scope).chains for link in chain.links]

    def symbols(self, formula: Formula, context: InForce) -> list[Term]:
        """The symbols that it names: x and y in "x, y ∈ S", and the sequence in "X₁, …, Xₙ"."""
        names = (f"{name} = {name}" for name in formula.names)
        claims = (
            link.claim for name in names for link in self.links_of(name, context) if link.claim is not None
        )
        heads = (head(claim.args[0]) for claim in claims)
        return list(dict.fromkeys(each for each in heads if each.op is Op.VARIABLE))

    def introduce(self, formulas: Sequence[Formula], act: Act, speaker: Speaker) -> None:
        symbols = [each for formula in formulas for each in self.symbols(formula, speaker.context)]
        if act is Act.EVERY:
            speaker = replace(speaker, since=speaker.clause)
            speaker.constant(symbols)
        speaker.introduce(symbols)

    def ranging(self, condition: Clause, context: InForce) -> list[Term]:
        """The symbols that a condition lets range over all their values."""
        content = condition.content
        listed = isinstance(content, Formula) and content.form is Form.RANGE and not content.bounds
        if not (condition.act is Act.EVERY or listed):
            return []
        formulas = (
            content.subjects
            if isinstance(content, Description)
            else [content]
            if isinstance(content, Formula)
            else []
        )
        symbols = (each for formula in formulas for each in self.symbols(formula, context))
        return [each for each in symbols if not isinstance(each.sort, Function)]
