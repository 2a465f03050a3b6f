"""Follow the sections, theorems and proofs of a document, which say how long each hypothesis lasts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from chalkcheck.notions.defined.distribution import FOLLOWS
from chalkcheck.read.formula import Scope, SymbolTable, Unread, Usage, read_assumption
from chalkcheck.read.prose.clauses import Act, Mark, Sentence, Title, Weight
from chalkcheck.read.prose.formulas import of_text
from chalkcheck.read.prose.grammar import parse, parse_remark
from chalkcheck.read.prose.marks import WORD
from chalkcheck.read.prose.words import Words
from chalkcheck.read.scope.drafting import Drafter
from chalkcheck.read.scope.facts import ITEM, Doubt, Fact, Frame, Standing
from chalkcheck.read.scope.hypotheses import Speaker
from chalkcheck.read.scope.in_force import NEARBY, InForce
from chalkcheck.read.scope.ledger import Ledger
from chalkcheck.read.scope.outline import Closing, Event, Opening, Portion, portions
from chalkcheck.read.scope.record import Record, Stretch
from chalkcheck.read.scope.sentences import SentenceReader, Surroundings
from chalkcheck.read.scope.symbols import is_literal, is_range, what_is_said
from chalkcheck.read.source.files import refusal
from chalkcheck.read.source.tree import Comment, Document, Kind, Tombstone
from chalkcheck.remarks import Place
from chalkcheck.steps import Role
from chalkcheck.terms import Op, exp, number

OUR_FAULT = "chalkcheck failed while reading it"

_STATEMENTS = (Kind.THEOREM, Kind.DEFINITION, Kind.ASSUMPTION)
_ROUND = 1000  # a section's clauses are numbered from a multiple of this, whatever is added above it


@dataclass(eq=False)
class Survey:
    """A portion with its sentences parsed, and how it uses its letters. No other portion bears on that."""

    portion: Portion
    events: list[Event]
    usage: Usage

    @staticmethod
    def of(portion: Portion) -> "Survey":
        survey = Survey(portion, portion.events(), Usage())
        for event in survey.events:
            if isinstance(event, Sentence):
                survey.usage.habits.senses |= event.hints.senses
                for formula in event.formulas:
                    survey.usage.observe(formula.text, formula.place)
        return survey


@dataclass(eq=False)
class Part:
    """A frame while it is being read."""

    frame: Frame
    opening: Opening
    context: InForce
    proving: frozenset[Frame] = frozenset()
    claims_are: Act = Act.CLAIM
    sentences: list[Sentence] = field(default_factory=list)
    said: list[Fact] = field(default_factory=list)
    conditions: list[list[Fact]] = field(default_factory=list)  # those of each claim
    lingering: list[Fact] = field(default_factory=list)  # in a proof, the conditions of some of the claims
    awaits_proof: bool = False  # the next title is "Proof"
    proved: bool = False
    theorem: "Part | None" = None  # the one that this is the proof of
    end: int = 0  # its last clause

    @property
    def hypotheses(self) -> list[Fact]:
        """Those of the theorem that it proves."""
        assert self.theorem is not None
        return [each for each in self.theorem.context.facts if each.clause >= self.theorem.frame.start]


class Walk:
    def __init__(self, document: Document) -> None:
        surveys = [self.survey(each) for each in portions(document.children)]
        self.events = [event for each in surveys for event in each.events]
        self.record, self.ledger, self.table = Record(), Ledger(), SymbolTable(x.usage for x in surveys)
        self.parts = [Part(Frame(), Opening(-1), InForce(Scope(usage=self.table.usage(0), notes=True)))]
        self.statements: list[Part] = []
        self.proofs: list[Part] = []  # those whose theorem is certain
        self.contexts: dict[Sentence, InForce] = {}  # as each left it
        self.offered: dict[str, list[Fact]] = {}
        self.named: dict[str, Part] = {}  # by label or name; the latest theorem is also under ""
        self.clause = self.paragraph = 0
        self.lingering: list[Fact] = []  # the conditions of the sentence before
        self.listing = Act.CLAIM  # what a colon hands on to the items of a list
        self.said: list[Fact] = []  # by the latest sentence
        self.warning = ""  # the words that have called this paragraph's formulas into question
        for self.section, survey in enumerate(surveys):
            self.follow(survey)

    @property
    def part(self) -> Part:
        return self.parts[-1]

    @property
    def block(self) -> Part | None:
        return next((each for each in reversed(self.parts) if each.frame.kind is not None), None)

    def survey(self, portion: Portion) -> Survey:
        return Survey.of(portion)

    def follow(self, survey: Survey) -> None:
        for index, event in enumerate(survey.events, 1):
            self.take(event, survey.events[index : index + 13])
        while self.part.frame.run_in:
            self.close()
        for _ in range(survey.portion.closes):
            self.close()
            self.clause = self.paragraph = (self.clause // _ROUND + 2) * _ROUND
        self.record.interrupt()
        self.record.seen, self.record.run, self.said = set(), Stretch(), []

    def take(self, event: Event, ahead: Sequence[Event]) -> None:
        match event:
            case Sentence():
                following = next(iter(ahead), None)
                self.sentence(event, following if isinstance(following, Sentence) else None)
            case Opening(title=None):
                self.open_section(event)
            case Opening(title=Title() as title):
                self.open_block(event, title, ahead)
            case Closing():
                while any(each.opening is event.opening for each in self.parts):
                    self.close()
            case Tombstone() if (
                self.block and self.block.frame.run_in and self.block.frame.kind is Kind.PROOF
            ):
                self.close()
            case Comment():
                self.comment(event)

    def push(self, opening: Opening, context: InForce, kind: Kind | None = None) -> Part:
        outer = self.part
        frame = Frame(outer.frame, kind, opening.level, opening.run_in, start=self.clause + 1)
        self.parts.append(Part(frame, opening, context, outer.proving, lingering=outer.lingering))
        if opening.level != ITEM or kind is not None:
            self.record.interrupt()
            self.lingering, self.listing, self.warning = [], Act.CLAIM, ""
        self.paragraph = self.clause + 1
        return self.part

    def open_section(self, opening: Opening) -> None:
        if opening.level == ITEM:
            claims_are = self.listing if self.listing is not Act.CLAIM else self.part.claims_are
            self.push(opening, self.part.context.copy()).claims_are = claims_are
            return
        while self.part.frame.run_in:
            self.close()
        context = self.part.context.copy()
        if opening.level <= 1:
            context.scope = replace(context.scope, usage=self.table.usage(self.section))
            self.record.seen = set()
        if opening.topic:
            context.leave_the_reals(opening.topic)
        self.push(opening, context)

    def open_block(self, opening: Opening, title: Title, ahead: Sequence[Event]) -> None:
        if opening.run_in and self.part.frame.kind is title.kind and not self.part.frame.run_in:
            return  # the block repeats its own title
        goes_on = opening.run_in and title.kind is self.part.frame.kind is Kind.PROOF and not title.elsewhere
        if goes_on and opening.heading:
            return  # "Proof, continued"
        while self.part.frame.run_in:
            self.close()
        context = self.part.context.copy()
        if title.kind is not Kind.PROOF:
            context.drop(lambda fact: fact.standing is Standing.SUPPOSED)
            context.end_paragraph(self.clause + 1)
            context.recede(self.clause + 1 - NEARBY)
        part = self.push(opening, context, Kind.DEFINITION if opening.lends else title.kind)
        part.claims_are = {Kind.DEFINITION: Act.DEFINE, Kind.ASSUMPTION: Act.ASSUME}.get(
            title.kind, Act.CLAIM
        )
        titles = (each for each in ahead if isinstance(each, Opening) and (each.title or each.level != ITEM))
        following = next(titles, None)
        part.awaits_proof = bool(following and following.title and following.title.kind is Kind.PROOF)
        if title.kind in _STATEMENTS:
            self.statements.append(part)
        if title.kind is Kind.PROOF and (theorem := self.named.get(title.name) or self.named.get("")):
            named = bool(title.name) and title.name in self.named
            self.resume(
                part,
                theorem,
                certain=named or not (title.elsewhere or (theorem.proved and not opening.run_in)),
            )

    def resume(self, proof: Part, theorem: Part, *, certain: bool) -> None:
        """Carry a theorem's hypotheses into its proof. If it may be another's, they are only offered."""
        outer, stated = proof.context, theorem.context
        proof.proving |= {theorem.frame}
        conditions = [fact for each in theorem.conditions for fact in each]
        common = [
            fact
            for fact in conditions
            if certain and all(fact.terms in (x.terms for x in each) for each in theorem.conditions)
        ]
        proof.lingering = [each for each in conditions if each not in common]
        if not certain:
            outer.doubts += tuple(each for each in stated.doubts if each.clause >= theorem.frame.start)
            return
        context = proof.context = replace(stated, strict=outer.strict or stated.strict)
        context.scope = replace(stated.scope, usage=outer.scope.usage)
        context.doubts += tuple(each for each in outer.doubts if each.clause > theorem.end)
        context.drop(lambda fact: fact.standing is Standing.SUPPOSED and fact.clause >= theorem.frame.start)
        for fact in (*(each for each in outer.facts if each.clause > theorem.end), *common):
            context.assume(fact)
        for fact in (each for each in theorem.said if each.is_asserted and not each.steps):
            context.doubt(_doubt("it may lean on what the theorem claims", fact, Weight.INEQUALITY))
        theorem.proved, proof.theorem = True, theorem
        self.proofs.append(proof)

    def close(self) -> None:
        part = self.parts.pop()
        frame, inner, outer = part.frame, part.context, self.part.context
        frame.open, part.end = False, self.clause
        made = [each for each in inner.facts if each.clause >= frame.start]
        if frame.kind is Kind.ASSUMPTION or (frame.kind is None and part.claims_are is Act.ASSUME):
            self.part.context = inner.copy()
        elif frame.kind is Kind.DEFINITION and not part.opening.lends:
            for fact in (each for each in made if each.defines and each.standing is not Standing.SUPPOSED):
                outer.scope = outer.scope.declare(fact.term, place=fact.place)
                outer.assume(fact)
        elif frame.kind is None:
            self.leave_section(part, made)
        if frame.kind is None:
            self.part.said += part.said
            self.part.conditions += [[*made, *each] for each in part.conditions]
            return
        self.record.interrupt()
        self.lingering = []
        if part.theorem is not None:
            drafter = Drafter(part.theorem.context, self.ledger, (), (), self.offered)
            claims = {step.key for fact in part.theorem.said for step in fact.steps}
            choices = [
                (each.term, each.value)
                for each in made
                if each.value is not None and each.clause > part.theorem.end
            ]
            self.record.revise(claims, lambda step: drafter.with_its_proof(step, part.said, choices))
        assert part.opening.title is not None
        if frame.kind is not Kind.PROOF:
            for name in filter(None, (part.opening.label, part.opening.title.name)):
                self.named[name] = part
                self.ledger.label(
                    name,
                    (
                        each
                        for each in part.said
                        if each.is_asserted or each.defines or frame.kind is Kind.ASSUMPTION
                    ),
                )
            self.named |= {"": part} if frame.kind is Kind.THEOREM or _is_proved_next(part) else {}

    def leave_section(self, part: Part, made: list[Fact]) -> None:
        """Its hypotheses go out of force, unless they hold throughout. Its letters keep their meanings."""
        inner, outer = part.context, self.part.context
        if part.frame.level <= 1:
            self.table.declare(inner.scope.stated, self.section)
        else:
            outer.doubts = tuple(dict.fromkeys((*outer.doubts, *inner.doubts)))
            outer.constants = inner.constants
        for fact in (each for each in made if each.standing is Standing.STANDING):
            outer.assume(fact)
        changed = {
            letter: meaning
            for letter, meaning in inner.meanings.items()
            if meaning.introduced >= part.frame.start
        }
        kept = frozenset().union(*(each.letters for each in outer.facts))
        outer.meanings = {
            **outer.meanings,
            **{
                letter: replace(meaning, value=None)
                for letter, meaning in changed.items()
                if letter not in kept
            },
        }

    def speaker(self, place: Place, standing: Standing) -> Speaker:
        part = self.part
        since = min([self.paragraph, *(frame.start for frame in part.proving)])
        return Speaker([part.context], self.ledger, part.frame, standing, self.clause, place, since)

    def comment(self, comment: Comment) -> None:
        """It holds to the end of its theorem or section, even if it stands in an item."""
        contexts = [each.context for each in self.parts[::-1]]
        contexts = contexts[
            : 1
            + next(
                at for at, each in enumerate(self.parts[::-1]) if each.frame.kind or each.frame.level != ITEM
            )
        ]
        if comment.verb == "skip":
            self.record.skip = comment
        elif comment.verb == "by":
            self.record.cited += (
                self.reason(each.strip(), comment.place) for each in comment.text.split(",")
            )
        elif comment.verb == "via":
            self.stepping_stone(comment)
        elif comment.verb == "strict":
            for context in contexts:
                context.strict = True
        elif comment.verb == "assume":
            try:
                read_assumption(comment.text, contexts[0].scope)
            except Unread as cause:
                raise refusal(comment.place, f"this assumption cannot be read: {cause}") from cause
            self.clause += 1
            replace(self.speaker(comment.place, Standing.DECLARED), contexts=contexts).say(comment.text)

    def reason(self, words: str, place: Place) -> Sentence:
        remark = parse_remark(words, place)
        remark = replace(remark, references=(words, *remark.references))
        if not (remark.theorems or self.ledger.cited(remark.references)):
            raise refusal(
                place, f"'{words}' is neither a theorem of the library nor the label of an earlier formula"
            )
        return remark

    def stepping_stone(self, comment: Comment) -> None:
        """It is checked like a display of its own, and the next formula may use it if it holds."""
        record, place = self.record, comment.place
        before = len(record.steps), record.formula, record.run, record.stones
        display = of_text(comment.text, place, displayed=True)
        self.sentence(parse(Words(place, False, ["so", display])))
        count, record.formula, record.run, stones = before
        if not record.steps[count:] or any(each.role is Role.UNREAD for each in record.steps[count:]):
            why = next((each.remark for each in record.steps[count:] if each.remark), "it states no relation")
            raise refusal(place, f"this stepping stone cannot be read: {why}")
        record.steps[count:] = (
            replace(x, reading=replace(x.reading, helped=True)) for x in record.steps[count:]
        )
        record.stones = (*stones, *self.said)

    def sentence(self, sentence: Sentence, following: Sentence | None = None) -> None:
        if sentence.opens_paragraph and sentence.title is None and self.has_ended(sentence):
            self.close()
        self.clause += bool(sentence.formulas)
        self.move_on(sentence)
        self.heed(sentence)
        part, block = self.part, self.block
        if block is not None:
            block.sentences.append(sentence)
        states = block is not None and block.frame.kind is Kind.THEOREM
        drafter = Drafter(
            part.context, self.ledger, part.proving, (*part.lingering, *self.lingering), self.offered
        )
        disowned_after = following.marks.get(Mark.DISOWNS_THE_LAST, "") if following else ""
        looks_back = following and not any(each.displayed for each in following.formulas)
        around = Surroundings(
            self.speaker(sentence.place, Standing.ASSUMED),
            drafter,
            part.claims_are,
            block.opening.label if block and states else None,
            sentence.marks.get(Mark.DISOWNS) or disowned_after or self.warning,
            (*sentence.theorems, *(following.theorems if following and looks_back else ())),
            bool(following and following.concludes) and sentence.is_conditional,
        )
        reader = SentenceReader(self.record, sentence, around)
        try:
            reader.read()
        except Exception as error:  # A fault of ours in one sentence must not cost the rest of the notes.
            reader.give_up(f"{OUR_FAULT} ({type(error).__name__}: {error}).")
        self.record.steps += sorted(reader.steps, key=lambda step: step.place.line)
        self.contexts[sentence] = reader.local.copy()
        self.said = reader.facts
        part.said += reader.facts if block is not None else ()
        part.conditions += reader.conditions if block is not None else ()
        self.linger([fact for each in reader.conditions[-1:] for fact in each])
        if Mark.CONTRADICTS in sentence.marks:
            part.context.refuting, start = False, (block or part).frame.start
            self.end_case(lambda fact: fact.is_a_case and fact.clause >= start)
        if part.frame.level != ITEM or part.frame.kind or Mark.INTRODUCES in sentence.marks:
            self.listing = Act.ASSUME if sentence.hands_on else Act.CLAIM

    def has_ended(self, sentence: Sentence) -> bool:
        """A theorem that only a title opens ends with the paragraph in which it claims something."""
        part = self.part
        goes_on = part.awaits_proof or sentence.words.startswith("⟦") or part.frame.kind is Kind.PROOF
        return part.frame.run_in and bool(part.said or part.conditions) and not goes_on

    def linger(self, conditions: list[Fact]) -> None:
        """A claim's conditions may be meant in the next sentences, so an equation among them is a doubt."""
        self.lingering = conditions or self.lingering
        for fact in (each for each in conditions if each.defines or what_is_said(each.term).op is Op.EQ):
            doubt = _doubt("a condition of an earlier sentence may still be meant", fact, Weight.EQUATION)
            self.part.context.doubt(replace(doubt, passing=True))

    def move_on(self, sentence: Sentence) -> None:
        """A new paragraph or case lets go of what was meant for the last one."""
        part, context, marks = self.part, self.part.context, sentence.marks
        if sentence.opens_paragraph:
            self.paragraph = self.clause + (not sentence.formulas)
            context.end_paragraph(self.clause - 2)
            if self.block is None:
                context.recede(self.clause - NEARBY)
            self.warning = self.warning if sentence.words.startswith("⟦") or part.frame.level == ITEM else ""
        if Mark.LIKEWISE in marks and self.proofs and self.proofs[-1].end >= self.clause - 1:
            self.lingering = self.proofs[-1].hypotheses
        elif Mark.GOES_ON not in marks:
            lasting = (x for x in self.lingering if is_range(x.term) or FOLLOWS.arguments(x.term))
            self.lingering = [] if sentence.opens_paragraph else list(lasting)
        start = (self.block or part).frame.start
        if sentence.opens_paragraph and self.block is None and Mark.GOES_ON not in marks:
            context.drop(lambda fact: fact.is_a_case and is_literal(fact.value))  # It is still offered.
        if Mark.GENERALISES in marks:
            self.end_case(lambda fact: is_literal(fact.value) and fact.standing is not Standing.DECLARED)
        if Mark.NEW_CASE in marks:
            self.lingering = []
            context.end_paragraph(self.clause)
            self.end_case(lambda fact: fact.is_a_case and fact.clause >= start)
        if Mark.DROPS in marks:
            self.end_case(lambda fact: not (fact.defines or fact.standing is Standing.DECLARED))

    def end_case(self, is_over: Callable[[Fact], bool]) -> None:
        ended = self.part.context.drop(is_over)
        self.ledger.end(ended)
        for fact in (each for each in ended if each.defines):
            doubt = _doubt("the value that an earlier case gave may still be meant", fact, Weight.EQUATION)
            self.part.context.doubt(replace(doubt, clause=self.clause, passing=True))

    def heed(self, sentence: Sentence) -> None:
        """Take in what the sentence says of the formulas to come."""
        context, marks = self.part.context, sentence.marks
        if base := sentence.base_of_log:
            for part in self.parts:
                part.context.scope = replace(
                    part.context.scope, log_base=exp(1) if base == "e" else number(int(base))
                )
        self.warning = marks.get(Mark.DISOWNS_THE_NEXT) or self.warning
        if Mark.INDUCTS in marks and context.induction is None:
            context.induction = self.clause
        context.refuting |= Mark.REFUTING in marks
        context.dependent |= Mark.DEPENDENCE in marks
        for name, letters in sentence.hints.varying.items():
            context.scope = context.scope.depending(name, letters)
        if sentence.hints.norm:
            for part in self.parts if Mark.STANDING in marks else [self.part]:
                part.context.scope = replace(part.context.scope, norm=sentence.hints.norm)
        context.picked |= sentence.hints.picked
        context.lasts |= sentence.hints.lasts
        context.unconventional |= sentence.hints.unconventional
        context.limits = sentence.hints.limits or context.limits
        for mark, since in (
            (Mark.FOREIGN_HERE, self.clause - NEARBY),
            (Mark.FOREIGN_NEARBY, self.clause),
            (Mark.FOREIGN, None),
        ):
            if mark in marks:
                context.leave_the_reals(marks[mark], since)
        if Mark.RECALLS in marks:
            speaker = self.speaker(sentence.place, Standing.ASSUMED)
            for fact in self.ledger.cited(each for each in sentence.references if not each.startswith(WORD)):
                if fact.standing is not Standing.CONCLUDED and not fact.defines:
                    conditions = [
                        each.term
                        for each in fact.given
                        if each.standing is Standing.CONDITION and not each.defines
                    ]
                    replace(speaker, conditions=conditions, general=fact.general).assume(fact.term)


def _is_proved_next(part: Part) -> bool:
    """An example or an exercise may have a proof too."""
    return part.awaits_proof and part.frame.kind not in _STATEMENTS and bool(part.sentences)


def _doubt(why: str, fact: Fact, weight: Weight) -> Doubt:
    names = frozenset(each.name for each in fact.subjects)
    return Doubt(why, names, weight, fact.clause, fact.place, is_unparsed=False)
