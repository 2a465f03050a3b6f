"""Read one sentence: its conditions, the clauses that hang on its formulas, and the formulas themselves."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from chalkcheck.read import document
from chalkcheck.read.context import Context, Fact, Standing
from chalkcheck.read.cues import (
    APPEALS,
    FORMULA,
    GOAL,
    REMARKS,
    RESTATES,
    TERMS,
    Cue,
    Mood,
    cue_at,
    cues,
    disowned,
    governs_display,
    is_fragment,
)
from chalkcheck.read.descriptions import SPECIAL, Description, descriptions
from chalkcheck.read.formula import Kind, read_formula
from chalkcheck.read.hypotheses import Hypotheses, is_name, is_symbol, letters_in
from chalkcheck.read.links import Links, Record, Setting, is_context
from chalkcheck.read.symbols import is_range, letters, variables
from chalkcheck.steps import Origin, Reading, Role, Step
from chalkcheck.terms import Op, Term

_CHOICES = re.compile(r"⟦\d+⟧(?:,? or (?:if |when |that |else )?⟦\d+⟧)+")


@dataclass(frozen=True)
class Surroundings:
    context: Context
    opening: Cue  # in force at the start of the sentence
    following: str  # the next sentence
    withheld: frozenset[str]
    theorem: str | None  # the label, perhaps empty, of the theorem that the sentence states
    warning: str  # the words before it that say that it may be false


@dataclass(frozen=True)
class _Item:
    formula: document.Formula
    cue: Cue
    position: int
    adjoins: bool  # no words stand between it and the formula before
    steps: bool  # else it is context, or no relation at all
    relations: tuple[Term, ...]
    described: tuple[Description, ...]
    names: frozenset[str]
    choice: str | None  # "A or B", if it is the first of such hypotheses; empty for the others

    @property
    def condition(self) -> bool:
        return self.cue.mood is Mood.CONDITION


class SentenceReader:
    def __init__(self, record: Record, sentence: document.Sentence, around: Surroundings) -> None:
        self.record, self.sentence, self.around = record, sentence, around
        self.text = sentence.text
        self.cues = cues(self.text, around.opening)
        self.local = around.context.copy()
        self.conditions: list[Fact] = []  # all that were made, whichever formula they belong to
        self.leading: list[Term] = []
        self.general: list[Term] = []
        self.steps: list[Step] = []
        self.statements = 0
        self.defines_a_word = bool(TERMS.search(self.text)) or (
            around.opening.mood is Mood.DEFINED and not REMARKS.match(self.text)
        )
        word = disowned(self.text, around.following) or around.warning
        self.reading = Reading(
            hedge=f"the text around it says '{word}'" if word else "",
            loose=bool(APPEALS.search(self.text) or SPECIAL.search(self.text)),
        )

    def read(self) -> None:
        described = list(descriptions(self.text))
        items = [self.item(match, described) for match in FORMULA.finditer(self.text)]
        self.record.clause += 1
        index = 0
        while index < len(items):
            item = items[index]
            hanging = self.hanging_on(items, index)
            if index and re.search(
                r"(?i)\b(otherwise|else|if not)\b", self.text[items[index - 1].position : item.position]
            ):
                self.next_case()
            if item.condition:
                self.lead(item, after_statement=bool(index) and not items[index - 1].condition)
            else:
                self.statement(item, hanging)
            index += 1 + len(hanging)
        self.record.seen.update(*(item.names for item in items))

    def give_up(self, why: str) -> None:
        """Its displays and its last formula are unread, and whatever it may have assumed is in doubt."""
        self.steps, self.conditions = [], []
        for formula in self.sentence.formulas:
            Hypotheses([self.around.context], Standing.MENTIONED, self.record.clause).unread(formula.text)
            if formula.displayed or formula is self.sentence.formulas[-1]:
                place = formula.place()
                key = self.record.key(place.file, place.line)
                self.steps.append(
                    Step(key, place, Origin.NOTES, Role.UNREAD, None, remark=why, written=formula.text)
                )

    def item(self, match: re.Match[str], described: Sequence[Description]) -> _Item:
        number = int(match[1])
        formula, cue = self.sentence.formulas[number], cue_at(self.cues, match.start())
        adjoins = not re.search(r"\w", self.text[: match.start()].rpartition("⟧")[2])
        read = self.record.read(formula.text, self.local.scope, runs_on=formula.displayed or adjoins)
        links = [link for chain in read.chains for link in chain.links]
        relations = tuple(link.claim for link in links if link.claim is not None)
        if cue.mood is not Mood.ASSERTED and links and not self.reaches(cue, match, formula, relations):
            cue = Cue(Mood.SOUGHT, firm=False) if GOAL.search(self.text, 0, match.start()) else Cue()
            cue = replace(cue, start=match.start(), end=match.start())
        equation = bool(relations) and relations[0].op is Op.EQ and cue.mood is Mood.DEFINED
        if formula.displayed and self.defines_a_word and not equation:
            cue = Cue(Mood.TERMED, start=match.start(), end=match.start())
        if cue.hypothetical and re.match(
            r" (fails|does not hold|is (false|violated))", self.text[match.end() :]
        ):
            cue = Cue(Mood.TERMED, start=match.start(), end=match.start())
        if not links and re.match(r"\s*\\forall", formula.text):
            cue = Cue(Mood.CONDITION, introduces=True, universal=True, dependent=True, start=match.start())
        if re.search(r"\bfrom (⟦\d+⟧ (to|through) )?$", self.text[: match.start()]) and not formula.displayed:
            cue = replace(cue, mood=Mood.SOUGHT)
        steps = bool(links) and not is_context(formula, read, cue)
        about = tuple(each for each in described if each.subjects[0] == number)
        names = letters(*relations) | letters_in(formula.text)
        steps = steps or (adjoins and bool(links) and not links[0].sides[0] and not cue.hypothetical)
        choice = self.choice(match) if cue.hypothetical and links and not steps else None
        return _Item(formula, cue, match.start(), adjoins, steps, relations, about, names, choice)

    def choice(self, match: re.Match[str]) -> str | None:
        for run in _CHOICES.finditer(self.text):
            if run.start() <= match.start() < run.end():
                texts = (
                    self.sentence.formulas[int(each)].text.strip(" .,;") for each in FORMULA.findall(run[0])
                )
                return r" \text{ or } ".join(texts) if run.start() == match.start() else ""
        return None

    def reaches(
        self, cue: Cue, match: re.Match[str], formula: document.Formula, claims: Sequence[Term]
    ) -> bool:
        """Is the formula still part of the hypothesis that the cue opened? In "if A, B" the B is not."""
        if cue.mood is Mood.SOUGHT:
            return not re.search(r"⟧.*[,:]\s*$", self.text[cue.end : match.start()])
        if cue.mood is Mood.TERMED:
            return bool(
                re.fullmatch(r"\s*(that )?(⟦\d+⟧,? (and |or )?)*", self.text[cue.end : match.start()])
            )
        if formula.displayed:
            membership = bool(re.search(r"\\sim\b", formula.text)) and not re.search("[=<>]", formula.text)
            between = self.text[cue.end : match.start()]
            earlier = (self.sentence.formulas[int(each)] for each in FORMULA.findall(between))
            taken = any(each.displayed for each in earlier) and not re.search(r"\band\s*$", between)
            return membership or (not taken and (cue.end == 0 or governs_display(between, cue)))
        before, after = self.text[cue.end : match.start()], self.text[match.end() :]
        if not re.search(r"⟧.*[,:;]\s*$", before) or re.search(r"\b(and|or)\b[^⟧]*$", before):
            return True
        more = re.search(r"\b(then|we|it|and)\b|⟦", after) is not None
        return all(map(is_range, claims)) and (more or cue.mood is not Mood.CONDITION)

    def hanging_on(self, items: Sequence[_Item], index: int) -> list[_Item]:
        """The "where", "for all" and "since" clauses that follow a formula and belong to it."""
        main, hanging = items[index], []
        if main.condition or not (main.steps or main.relations or main.described):
            return []
        for at, item in enumerate(items[index + 1 :], index + 1):
            if not item.cue.dependent or item.cue.start < main.position:
                break
            between = self.text[items[at - 1].position : item.cue.start]
            anew = re.search(r"(;|\b(and|but|while|whereas|then|so|thus|hence|or)\b)[\s,]*$", between)
            after_comma = main.cue.hypothetical and between.rstrip().endswith(",")
            if (anew or after_comma) and any(not later.cue.dependent for later in items[at:]):
                break
            if not (main.steps or item.condition):
                break
            hanging.append(item)
        return hanging

    def lasting(self, cue: Cue, contexts: Sequence[Context]) -> Hypotheses:
        in_passing = cue.firm != cue.names and not cue.dependent  # "suppose" or "take", not "let" or "where"
        supposed = cue.mood is Mood.ASSUMED and in_passing and self.around.theorem is None
        everywhere = re.search(r"(?i)throughout|from (now|here) on|in the sequel|in what follows", self.text)
        standing = Standing.SUPPOSED if supposed else Standing.ASSUMED
        standing = Standing.DECLARED if everywhere and cue.hypothetical and not cue.names else standing
        if self.around.theorem is not None and re.match(
            r"(?i)in particular|for (example|instance)", self.text
        ):
            return Hypotheses(contexts, standing, self.record.clause)  # the proof is of the general case
        return Hypotheses([*contexts, self.around.context], standing, self.record.clause)

    def lead(self, item: _Item, *, after_statement: bool) -> None:
        """A condition that holds for the rest of the sentence, or until the next case."""
        if after_statement and self.statements:
            self.next_case()
        terms, general = self.condition(item, self.local)
        self.leading += terms
        self.general += general

    def next_case(self) -> None:
        self.record.clause += 1
        self.local.demote(self.conditions, passing=True)
        self.leading, self.general = [], []

    def condition(self, item: _Item, context: Context) -> tuple[list[Term], list[Term]]:
        """Assume it in that context alone. The result is what it says, and the symbols that it lets range."""
        before = set(context.facts)
        doubts = len(context.doubts)
        assumed = Hypotheses([context], Standing.ASSUMED, self.record.clause)
        general = self.take(item, context, assumed, (), ())
        facts = [fact for fact in context.facts if fact not in before]
        self.conditions += facts
        self.around.context.constants |= context.constants
        for doubt in context.doubts[doubts:]:
            self.around.context.doubt(replace(doubt, passing=self.around.theorem is None))
        if self.around.theorem is not None:
            self.around.context.scope = context.scope
        return [fact.term for fact in facts if not fact.defines], general

    def statement(self, item: _Item, hanging: Sequence[_Item]) -> None:
        context, conditions, general = self.local, list(self.leading), list(self.general)
        if any(each.condition for each in hanging):
            context = context.copy()
        contexts = [context] if context is self.local else [context, self.local]
        for each in hanging:
            if each.condition:
                terms, symbols = self.condition(each, context)
                conditions, general = conditions + terms, general + symbols
            else:
                self.take(each, context, self.lasting(each.cue, contexts), (), ())
        self.take(item, context, self.lasting(item.cue, contexts), conditions, general)
        self.statements += bool(item.steps or item.relations) and not item.cue.hypothetical

    def take(
        self,
        item: _Item,
        context: Context,
        assumed: Hypotheses,
        conditions: Sequence[Term],
        general: Sequence[Term],
    ) -> list[Term]:
        """Take in a formula with the words that describe it. The result is the symbols that it lets range."""
        texts = [formula.text.strip(" .,;") for formula in self.sentence.formulas]
        text = item.formula.text.strip(" .,;")
        if item.choice is not None:
            if item.choice and not assumed.assumption(item.choice):
                assumed.unread(item.choice)
            return []
        unsure = replace(assumed, standing=Standing.MENTIONED)
        for described in item.described:
            if item.cue.mood is Mood.TERMED and item.relations:
                continue
            firm = item.cue.hypothetical or (described.before and item.cue.mood is not Mood.SOUGHT)
            if all(is_symbol(texts[index]) for index in described.subjects):
                (assumed if firm else unsure).description(described, texts, item.cue)
            elif item.cue.hypothetical and not described.before:
                assumed.of_an_expression(text, described.words)
        ranging = self.ranging(item, context, assumed, text)
        read = self.record.read(
            item.formula.text, context.scope, runs_on=item.formula.displayed or item.adjoins
        )
        links = [link for chain in read.chains for link in chain.links]
        declares = bool(links) and all(link.kind is Kind.MEMBERSHIP for link in links) and not conditions
        if declares and not item.steps and item.cue.hypothetical:
            if assumed.assumption(text, afresh=item.cue.introduces):
                return ranging
        elif not links and item.cue.hypothetical and not item.described and not is_name(text):
            alone = not self.text[item.cue.end : item.position].replace("that", "").strip()
            alone = alone and item.cue.mood is not Mood.DEFINED  # "denoted by" is followed by a name
            if not assumed.assumption(text.removeprefix("\\forall")) and item.cue.firm and alone:
                assumed.unread(text)
        if links:
            self.links(item, context, assumed, conditions, general)
        if item.steps or item.formula.displayed or (links and item.adjoins):
            self.record.formula = read
        return ranging

    def ranging(self, item: _Item, context: Context, assumed: Hypotheses, text: str) -> list[Term]:
        """The symbols that "for all" takes afresh."""
        if not item.cue.universal:
            return []
        subject = re.split(r"\\in(?![a-z])|\\[lg]eq?|\\neq?|[<>=]", text.removeprefix("\\forall"))
        written = subject[1] if len(subject) > 2 else subject[0]
        read = read_formula(written.replace(",", "+") + " = 0", context.scope)
        claims = [link.claim for chain in read.chains for link in chain.links if link.claim is not None]
        if any(claim.args[0].op not in (Op.VARIABLE, Op.ADD, Op.ABS) for claim in claims):
            return []
        symbols = [symbol for claim in claims for symbol in variables(claim)]
        assumed.afresh(symbols)
        for symbol in symbols if self.around.theorem is not None else ():
            self.around.context.forget(symbol, self.record.clause)
        assumed.constant(frozenset(symbol.name for symbol in symbols if not symbol.random))
        return symbols

    def links(
        self,
        item: _Item,
        context: Context,
        assumed: Hypotheses,
        conditions: Sequence[Term],
        general: Sequence[Term],
    ) -> None:
        record, around = self.record, self.around
        cited = [step for label in self.sentence.references for step in record.labelled.get(label, ())]
        reading = self.reading
        if conditions:
            closed = all(not claim.free for claim in item.relations)
            reading = replace(
                reading, hedge=reading.hedge or ("it ends an argument by cases" if closed else "")
            )
        if not item.formula.displayed and is_fragment(self.text, item.position):
            reading = replace(reading, hedge=reading.hedge or "the words beside it may be part of it")
        concludes = around.theorem is not None
        setting = Setting(
            item.cue, context, assumed, reading, conditions, general, cited, around.withheld, concludes
        )
        setting.label, setting.adjoins = around.theorem or "", item.adjoins
        setting.restates = bool(
            RESTATES.search(self.text[: item.position].rpartition("⟧")[2]) or RESTATES.match(self.text)
        )
        waiting = record.skip
        if waiting and item.formula.last.line < waiting.place.line:
            record.skip = None if item.formula.last.file == waiting.place.file else waiting
        steps = Links(record, item.formula, setting, steps=item.steps).read()
        record.skip = None if steps and record.skip else waiting
        self.steps += steps

    @property
    def conclusions(self) -> list[Step]:
        return [step for step in self.steps if step.role is Role.CLAIM]
