"""Notes in LaTeX or Markdown, as steps. Here are their scopes: sections, theorems and proofs."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from chalkcheck.messages import Message
from chalkcheck.read.context import NEARBY, Context, Fact, Standing
from chalkcheck.read.cues import (
    ARITHMETIC,
    ARITHMETIC_TITLE,
    DROPS,
    FORMULA,
    NEW_CASE,
    SUPPOSES_A_FORMULA,
    Cue,
    Mood,
    announces_errors,
    base_of_log,
)
from chalkcheck.read.descriptions import descriptions, properties
from chalkcheck.read.document import Begin, Comment, End, Heading, Passage, Sentence, passages_of
from chalkcheck.read.formula import Scope, SymbolTable, Unread, read_assumption
from chalkcheck.read.hypotheses import Hypotheses
from chalkcheck.read.links import Record
from chalkcheck.read.sentences import SentenceReader, Surroundings
from chalkcheck.read.source.document import read_document
from chalkcheck.read.source.files import refusal
from chalkcheck.read.source.tree import Document, Kind, Math
from chalkcheck.steps import Role, Step
from chalkcheck.terms import all_of, exp, implies, number

OUR_FAULT = "chalkcheck failed while reading it"
MOST_NESTING = 50  # of theorems, proofs and sections

_BY_CONTRADICTION = re.compile(
    r"(?i)(by|for|of|towards?) (a )?contradiction|the contrary|(suppose|assume) not"
)


@dataclass(frozen=True)
class Statement:
    """A theorem, a definition or an assumption."""

    kind: Kind
    label: str
    formulas: tuple[Math, ...]
    words: str  # in which ⟦2⟧ stands for `formulas[2]`
    hypotheses: tuple[str, ...]  # read from its words, as in "$f$ is convex"


@dataclass(frozen=True)
class Notes:
    steps: tuple[Step, ...]
    warnings: tuple[Message, ...]
    files: tuple[Path, ...]  # all that were read, or looked for
    included: tuple[Path, ...]  # those whose formulas are among the steps
    document: Document
    statements: tuple[Statement, ...]
    scope_at: Callable[[Math], Scope]

    def labelled(self, label: str) -> list[Step]:
        """The steps of the equation, or of the statement of the theorem, with that label."""
        return [step for step in self.steps if step.label == label]


def read_notes(path: Path, preambles: Sequence[Path] = (), root: Path | None = None) -> Notes:
    """Read notes, with the macros of the preambles. No include reaches outside `root`, or else their folder.

    Notes that cannot be read raise `InputError`.
    """
    path = Path(path)
    document = read_document(path, [Path(each) for each in preambles], root)
    scopes = _Scopes(passages_of(document))
    steps = tuple(scopes.steps())
    statements = tuple(_statement(*each) for each in scopes.stated.values())
    return Notes(
        steps, document.warnings, document.files, document.included, document, statements, scopes.scope_at
    )


def _statement(begin: Begin, sentences: Sequence[Sentence]) -> Statement:
    formulas: list[Math] = []
    words: list[str] = []
    hypotheses: list[str] = []
    for sentence in sentences:
        for at, part in enumerate(FORMULA.split(sentence.text)):
            for math in sentence.formulas[int(part)].parts if at % 2 else ():
                words.append(f"⟦{len(formulas)}⟧")
                formulas.append(math)
            words.append("" if at % 2 else part)
        words.append(" ")
        for described in descriptions(sentence.text):
            subjects = [sentence.formulas[each].text.strip() for each in described.subjects]
            adjectives = [each.lower() for each in properties(described.words)[0] if "⟦" not in each]
            hypotheses += (f"${subject}$ is {each}" for subject in subjects for each in adjectives)
    text = " ".join("".join(words).split())
    return Statement(begin.kind, begin.label, tuple(formulas), text, tuple(dict.fromkeys(hypotheses)))


@dataclass
class _Frame:
    opening: Heading | Begin
    context: Context
    clause: int  # the first that belongs to it
    withheld: frozenset[str] = frozenset()
    conclusions: list[Step] = field(default_factory=list)
    statements: int = 0
    conditions: list[Fact] = field(default_factory=list)
    proved: bool = False
    awaits_proof: bool = False  # the next title is "Proof"
    ended: int = 0  # its last clause

    @property
    def kind(self) -> Kind | None:
        return self.opening.kind if isinstance(self.opening, Begin) else None

    @property
    def run_in(self) -> bool:
        return isinstance(self.opening, Begin) and not self.opening.bounded


class _Scopes:
    def __init__(self, passages: Sequence[Passage]) -> None:
        self.passages = passages
        self.record, self.table = Record(), self.observe()
        self.frames = [_Frame(Heading(-1), Context(Scope(usage=self.table.usage(0), notes=True)), 0)]
        self.theorems: dict[str, _Frame] = {}  # by label; the latest is also under ""
        self.listing = Cue()  # the cue that a colon hands on to the items of a list
        self.item = 0  # the clause at which the latest item began
        self.in_list = False
        self.warning = ""  # the words that have called this paragraph's formulas into question
        self.previous = ""  # the sentence before
        self.stated: dict[int, tuple[Begin, list[Sentence]]] = {}
        self.scopes: dict[Math, Scope] = {}

    def scope_at(self, math: Math) -> Scope:
        return self.scopes.get(math) or Scope(notes=True)

    @property
    def frame(self) -> _Frame:
        return self.frames[-1]

    def steps(self) -> list[Step]:
        for index, passage in enumerate(self.passages):
            match passage:
                case Sentence():
                    following = self.passages[index + 1 : index + 2]
                    self.sentence(
                        passage, "".join(each.text for each in following if isinstance(each, Sentence))
                    )
                case Heading():
                    self.heading(passage, index)
                case Begin():
                    self.begin(passage)
                    self.frame.awaits_proof = self.proof_follows(index)
                case End():
                    self.end(passage)
                case Comment():
                    self.comment(passage)
        return self.record.steps

    def proof_follows(self, index: int) -> bool:
        titles = (each for each in self.passages[index + 1 : index + 12] if isinstance(each, Heading | Begin))
        title = next(titles, None)
        return isinstance(title, Begin) and title.kind is Kind.PROOF

    def observe(self) -> SymbolTable:
        """How the letters are used. A section goes by the index of its first passage."""
        table, section = SymbolTable(), 0
        for index, passage in enumerate(self.passages):
            if isinstance(passage, Heading) and passage.level <= 1:
                section = index + 1
            for formula in passage.formulas if isinstance(passage, Sentence) else ():
                table.observe(formula.text, formula.place(0), section)
        return table

    def heading(self, heading: Heading, index: int) -> None:
        definitions: list[Fact] = []
        self.warning = ""
        self.table.declare(self.frame.context.scope.stated, index)
        while not isinstance(self.frame.opening, Heading) or self.frame.opening.level >= heading.level:
            if self.frame.kind is None:
                definitions += (fact for fact in self.frame.context.facts if fact.may_last)
            self.close()
        context = self.frame.context.copy()
        if heading.level <= 1:
            context.demote(fact for fact in context.facts if fact.standing is not Standing.DECLARED)
            context.earlier = []
            context.scope = replace(context.scope, usage=self.table.usage(index + 1))
            self.record.seen = set()
        if foreign := ARITHMETIC_TITLE.search(heading.title):
            context.leave_the_reals(foreign[0])
        for fact in reversed(definitions):
            if fact.is_a_rule or context.definition(fact.term) is None:
                context.add(replace(fact, standing=Standing.MENTIONED))
        self.record.formula, self.record.premise = None, None
        self.frames.append(_Frame(heading, context, self.record.clause + 1))

    def begin(self, begin: Begin) -> None:
        while self.frame.run_in or len(self.frames) > MOST_NESTING:
            self.close()
        if not begin.bounded and self.frame.kind is begin.kind:
            return
        frame = _Frame(begin, self.frame.context.copy(), self.record.clause + 1, self.frame.withheld)
        theorem = self.theorems.get(begin.proves) or self.theorems.get("")
        if begin.kind is Kind.PROOF and theorem is not None:
            named = begin.proves in self.theorems and bool(begin.proves)
            elsewhere = re.search(r"\bof\b", begin.title) or (theorem.proved and not frame.run_in)
            self.resume(frame, theorem, certain=named or not elsewhere)
        elif begin.kind is not Kind.PROOF:
            frame.context.demote(fact for fact in frame.context.facts if fact.standing is Standing.SUPPOSED)
            frame.context.end_paragraph(frame.clause)
            frame.context.recede(frame.clause)
        self.record.formula, self.record.premise = None, None
        self.frames.append(frame)

    def resume(self, proof: _Frame, theorem: _Frame, *, certain: bool) -> None:
        """Carry a theorem's hypotheses into its proof. If it may be another's, they are only mentioned."""
        outer, stated = proof.context, theorem.context
        proof.withheld |= {step.key for step in theorem.conclusions}
        if certain:
            proof.context = replace(
                stated.copy(), earlier=outer.earlier, strict=outer.strict or stated.strict
            )
            proof.context.withdraw(theorem.clause)
            proof.context.scope = replace(stated.scope, usage=outer.scope.usage)
            proof.context.doubts += (each for each in outer.doubts if each.sentence > theorem.ended)
            for fact in outer.facts:
                if fact.sentence > theorem.ended:
                    proof.context.take(fact)
            theorem.proved = True
        else:
            outer.doubts += (each for each in stated.doubts if each.sentence >= theorem.clause)
            for fact in stated.facts:
                if fact.sentence >= theorem.clause:
                    outer.add(replace(fact, standing=Standing.MENTIONED))
        for fact in theorem.conditions:
            firm = certain and theorem.statements <= 1
            proof.context.facts = [each for each in proof.context.facts if each.terms != fact.terms]
            proof.context.take(replace(fact, standing=fact.standing if firm else Standing.MENTIONED))

    def end(self, end: End) -> None:
        if any(frame.kind is end.kind and (end.bounded or frame.run_in) for frame in self.frames):
            while self.close().kind is not end.kind:
                pass

    def close(self) -> _Frame:
        frame = self.frames.pop()
        frame.ended = self.record.clause
        outer, inner = self.frame.context, frame.context
        made = [fact for fact in inner.facts if fact.sentence >= frame.clause and not fact.passing]
        if isinstance(frame.opening, Begin) and frame.kind is Kind.THEOREM:
            self.theorems[""] = self.theorems[frame.opening.label] = frame
            if frame.opening.label:
                self.record.labelled[frame.opening.label] = frame.conclusions
        elif frame.kind is Kind.DEFINITION:
            for fact in made:
                if fact.value is not None and fact.standing is not Standing.MENTIONED:
                    outer.scope = outer.scope.declare(fact.term)
                    outer.take(fact)
        elif frame.kind is Kind.ASSUMPTION:
            self.frame.context = inner
        return frame

    def comment(self, comment: Comment) -> None:
        context = self.frame.context
        if comment.verb == "skip":
            self.record.skip = comment
        elif comment.verb == "strict":
            context.strict = True
        else:
            try:
                read_assumption(comment.text, context.scope)
            except Unread as cause:
                raise refusal(comment.place, f"this assumption cannot be read: {cause}") from cause
            self.record.clause += 1
            Hypotheses([context], Standing.DECLARED, self.record.clause).assumption(comment.text)

    def sentence(self, sentence: Sentence, following: str) -> None:
        ended = (
            self.frame.statements
            and not self.frame.awaits_proof
            and not (sentence.opens_item or sentence.text.startswith("⟦"))
        )
        if sentence.opens_paragraph and self.frame.run_in and self.frame.kind is not Kind.PROOF and ended:
            self.close()
        frame, context, record = self.frame, self.frame.context, self.record
        if isinstance(frame.opening, Begin) and frame.kind not in (Kind.PROOF, Kind.ASIDE):
            self.stated.setdefault(id(frame.opening), (frame.opening, []))[1].append(sentence)
        self.move_on(sentence)
        self.heed(sentence)
        if foreign := ARITHMETIC.search(
            " ".join([sentence.text, *(each.text for each in sentence.formulas)])
        ):
            context.leave_the_reals(
                foreign[0],
                {"passing": record.clause, "here": record.clause - NEARBY}.get(foreign.lastgroup or ""),
            )
        context.refuting = bool(_BY_CONTRADICTION.search(sentence.text)) or (
            context.refuting and "contradict" not in self.previous
        )
        self.previous = "" if _BY_CONTRADICTION.search(sentence.text) else sentence.text
        if SUPPOSES_A_FORMULA.search(sentence.text):
            self.suppose(sentence.references)
        if not sentence.formulas and not sentence.text.rstrip().endswith(":"):
            self.listing = self.listing if sentence.opens_item else Cue()
            return
        opening = self.listing if sentence.opens_item else Cue()
        if frame.kind in (Kind.DEFINITION, Kind.ASSUMPTION):
            opening = Cue(Mood.DEFINED if frame.kind is Kind.DEFINITION else Mood.ASSUMED, names=True)
        label = (
            frame.opening.label if isinstance(frame.opening, Begin) and frame.kind is Kind.THEOREM else None
        )
        reader = SentenceReader(
            record, sentence, Surroundings(context, opening, following, frame.withheld, label, self.warning)
        )
        try:
            reader.read()
        except Exception as error:  # A fault of ours in one sentence must not cost the rest of the notes.
            reader.give_up(f"{OUR_FAULT} ({type(error).__name__}: {error}).")
        self.scopes |= {math: reader.local.scope for each in sentence.formulas for math in each.parts}
        record.steps += sorted(reader.steps, key=lambda step: step.place.line)
        frame.statements += reader.statements
        if label is not None:
            frame.conclusions += reader.conclusions
            frame.conditions += reader.conditions
        for fact in reader.conditions:
            context.add(replace(fact, standing=Standing.MENTIONED, passing=True))
        if not sentence.opens_item:
            last = reader.cues[-1]
            hands_on = sentence.text.rstrip().endswith(":") and last.firm and last.mood is Mood.ASSUMED
            self.listing = Cue(Mood.ASSUMED) if hands_on else Cue()

    def heed(self, sentence: Sentence) -> None:
        """Take in what the sentence says of the formulas to come."""
        context = self.frame.context
        if base := base_of_log(
            FORMULA.sub(lambda match: f"${sentence.formulas[int(match[1])].text}$", sentence.text)
        ):
            for frame in self.frames:
                value = exp(1) if base == "e" else number(int(base))
                frame.context.scope = replace(frame.context.scope, log_base=value)
        if DROPS.search(sentence.text):
            context.demote(
                each for each in context.facts if not (each.defines or each.standing is Standing.DECLARED)
            )
        if sentence.opens_paragraph and not (sentence.opens_item or sentence.text.startswith("⟦")):
            self.warning = ""
        self.warning = announces_errors(sentence.text) or self.warning

    def suppose(self, labels: Sequence[str]) -> None:
        """Assume the formulas that are cited."""
        self.record.clause += 1
        assumed = Hypotheses([self.frame.context], Standing.ASSUMED, self.record.clause)
        for step in (step for label in labels for step in self.record.labelled.get(label, ())):
            if step.claim is not None and step.role is not Role.DEFINITION:
                conditions = step.assumptions if step.role is Role.HYPOTHESIS else ()
                assumed.fact(implies(all_of(conditions), step.claim))

    def move_on(self, sentence: Sentence) -> None:
        """A new paragraph, item or case lets go of what was meant for the last one."""
        frame, context = self.frame, self.frame.context
        if sentence.opens_paragraph:
            context.end_paragraph(self.record.clause - 2)
            if frame.kind is None:
                context.recede(self.record.clause)
        if NEW_CASE.search(sentence.text):
            supposed = [each for each in context.facts if each.standing is Standing.SUPPOSED]
            context.demote((each for each in supposed if each.sentence >= frame.clause), passing=True)
        if sentence.opens_item and self.listing == Cue() and frame.kind is not Kind.ASSUMPTION:
            made = (each for each in context.facts if each.sentence > self.item >= frame.clause - 1)
            if self.in_list:
                context.demote(each for each in made if each.standing is not Standing.DECLARED)
            self.item = self.record.clause
        self.in_list = sentence.opens_item or (self.in_list and not sentence.opens_paragraph)
