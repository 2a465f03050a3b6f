"""The links of one formula: which are definitions, hypotheses and claims, and the step for each."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property

from chalkcheck.hints import IN_SOME_CASES, Offer, Reading
from chalkcheck.notions.defined.rates import is_a_rate
from chalkcheck.notions.registry import notion_of
from chalkcheck.read.formula import Chain, Formula, Kind, Link, connected, indices, occurrences, running
from chalkcheck.read.prose import formulas
from chalkcheck.read.prose.clauses import Act, Clause, Hints, Mark, Unknown, Weight
from chalkcheck.read.prose.grammar import parse_remark
from chalkcheck.read.scope.drafting import Drafter
from chalkcheck.read.scope.facts import Fact, Standing
from chalkcheck.read.scope.hypotheses import Speaker
from chalkcheck.read.scope.record import Record, Stretch
from chalkcheck.read.scope.roles import names, role_of, updates
from chalkcheck.read.scope.symbols import (
    head,
    in_terms_of,
    is_called,
    is_literal,
    is_range,
    letters_of,
    what_is_said,
    with_one_sort_each,
)
from chalkcheck.read.source.markdown import MARKDOWN
from chalkcheck.read.source.tree import Comment
from chalkcheck.remarks import Place
from chalkcheck.steps import Origin, Role, Step
from chalkcheck.terms import PROPOSITION, RELATIONS, Op, Term, all_of, equal, number, probability
from chalkcheck.terms.opaque import spine, template_of, uninterpreted

_STACKED = (
    r"(?:\\(?:overset|underset|stackrel)\s*(?:\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}|\\?\w+)\s*\{?\s*)?"
)
_SIGN = re.compile(_STACKED + r"(\\[A-Za-z]+|[:=<>!]+|.)")
_ARROW = re.compile(r"\\(to|(long)?rightarrow|leadsto)\b|[→⟶]")
_CONSTANT = re.compile(r"\{\s*const(ants?|\.)?\s*\}")
_LABEL = re.compile(r"\\label\s*\{([^}]*)\}")
_LIST = re.compile(r"(\(|\\\{)[^:|]*\\dots[^:|]*(\)|\\\})(\^\{(\\prime|\\top|T)\})?")
_UNVOUCHED = (Act.GOAL, Act.SEEK, Act.QUOTE, Act.TERM, Act.CASE, Act.EVERY)


@dataclass(frozen=True)
class Setting:
    """Where a formula stands."""

    act: Act
    clause: Clause
    speaker: Speaker  # for its definitions and hypotheses
    drafter: Drafter
    reading: Reading
    references: Sequence[str] = ()
    theorem: str | None = None  # the label, perhaps empty, of the theorem in whose statement it stands
    again: bool = False  # it has been read before, as the condition of another clause
    infers: bool = False  # its sentence draws a consequence
    hints: Hints = field(default_factory=Hints)  # those of its sentence


class Links:
    def __init__(self, record: Record, formula: formulas.Formula, setting: Setting) -> None:
        self.record, self.formula, self.setting = record, formula, setting
        self.speaker = setting.speaker
        self.made: list[Step] = []
        self.facts: list[Fact] = []
        self.parsed = self.parse()
        self.makes_steps = not (setting.again or self.is_context())

    def parse(self) -> Formula:
        runs_on = self.formula.displayed or self.setting.clause.adjoins
        return self.record.read(self.formula.text, self.speaker.scope, runs_on=runs_on)

    def is_context(self) -> bool:
        """A lone relation in the prose is no step, and nor are the bounds in "for 0 < p < 1"."""
        chains, hypothesis = self.parsed.chains, self.setting.act.is_hypothesis
        if self.formula.displayed or self.parsed.continues or any(chain.connective for chain in chains):
            return False
        links = [[link for link in chain.links if link.kind is not Kind.MEMBERSHIP] for chain in chains]
        if chains and self.setting.clause.adjoins and not chains[0].links[0].sides[0] and not hypothesis:
            return False
        if all(len(chain) < 2 for chain in links):
            return True
        return hypothesis and not any(
            link.claim is not None and link.claim.op is Op.EQ for link in links[0][:1]
        )

    def read(self) -> None:
        chains = self.parsed.chains
        for index in sorted(range(len(chains)), key=lambda index: not chains[index].aside):
            scope = self.speaker.scope
            if chains[index].links[0].kind is Kind.LABEL:
                self.label(self.parsed.chains[index].links[0])
            else:
                self.chain(index)
            if self.speaker.scope is not scope and len(again := self.parse().chains) == len(chains):
                self.parsed = replace(self.parsed, chains=again)
        if self.makes_steps or self.formula.displayed or (chains and self.setting.clause.adjoins):
            self.record.formula = self.parsed
        self.record.skip = None if self.made and self.skip else self.record.skip
        if self.made:
            self.record.cited, self.record.stones = [], ()

    @property
    def skip(self) -> Comment | None:
        """The comment that asks to skip the formula. One that comes after it is for the next."""
        comment, last = self.record.skip, self.formula.parts[-1].place
        later = (
            comment and comment.place.file == last.file and comment.place.line > max(last.line, last.end_line)
        )
        return None if later else comment

    def chain(self, index: int) -> None:
        chain, following = self.parsed.chains[index], self.parsed.chains[index + 1 : index + 2]
        leads_on = any(each.connective for each in following)
        runs_on = index == 0 and self.parsed.continues
        act = Act.REASON if chain.braced else Act.WHERE if chain.aside else self.setting.act
        if chain.connective or leads_on or runs_on:
            act = Act.SEEK if leads_on and not chain.connective else Act.CLAIM
        run = self.record.run if runs_on else Stretch()
        speaker = replace(self.speaker, general=(*self.speaker.general, *chain.general))
        for position, link in enumerate(chain.links):
            is_derived = runs_on or chain.connective or chain.braced or self.is_inferred(link)
            seen = None if is_derived or self.setting.theorem is not None else self.record.seen
            opens = position == 0 or (position == 1 and self.sign(chain.links[0]) == r"\sim")
            role = role_of(link, act, self.setting.drafter, opens=opens, seen=seen)
            step = None
            if self.is_step(link, role, leads_on):
                guessed = runs_on and position == 0 and not self.setting.clause.adjoins
                stacked = index > 0 and not chain.aside and "\\\\" in self.formula.text
                reading = self.reading(link, chain, act, guessed=guessed, stacked=stacked)
                later = chain.links[position + 1 : position + 2]
                reading = replace(reading, following=later[0].claim if later else None)
                self.made.append(step := self.step(link, chain, role, reading, run))
                role = Role.REPEAT if step.role is Role.REPEAT else role
            facts = self.take_in(link, chain, role, act, speaker, step, run)
            self.facts += facts
            for label in self.labels(link):
                speaker.ledger.label(label, facts)
            run.extend(link, self.sign(link), step)
            if link.claim is not None and link.claim.op is Op.EQ and step is not None and position == 0:
                self.record.note_equation_for(head(link.claim.args[0]))
            if role is Role.DEFINITION and link.claim is not None and link.claim.op is Op.EQ:
                act = Act.CLAIM
        if (
            self.vouches(act, chain)
            and not chain.connective
            and run.length > 1
            and (ends := run.ends) is not None
        ):
            self.facts.append(self.asserter(speaker).vouch(ends, run.steps, run, chain.conditions))
            for label in {*self.labels(chain.links[-1]), *self.labels(chain.links[0])}:
                speaker.ledger.label(label, self.facts[-1:])
        if not chain.aside and (self.makes_steps or leads_on):
            claims = [link.claim for link in chain.links if link.claim is not None]
            self.record.premises.append(all_of(claims) if len(claims) == len(chain.links) else None)
            self.record.run = run

    def label(self, link: Link) -> None:
        """It may as well be a size or a comment, so it is no step, and a proof that uses it says so."""
        if link.claim is not None:
            self.record.seen |= {each.name for each in link.claim.args[0].free}
            self.facts.append(self.asserter(self.speaker).vouch(link.claim))

    def is_inferred(self, link: Link) -> bool:
        """ "Therefore KL(p ‖ q) = …" does not define a notion anew, nor a name that was just defined."""
        if link.claim is None or link.claim.op is not Op.EQ:
            return False
        if (symbol := head(link.claim.args[0])).op is not Op.VARIABLE:
            return False
        old = self.speaker.context.definition(symbol)
        is_a_notion = self.setting.infers and template_of(symbol) and notion_of(symbol)
        return bool(is_a_notion) or (
            old is not None and old.clause >= self.speaker.clause - 1 and old.frame is self.speaker.frame
        )

    def is_step(self, link: Link, role: Role, leads_on: bool) -> bool:
        if link.kind is Kind.MEMBERSHIP:
            return self.makes_steps and self.formula.displayed and role is Role.HYPOTHESIS
        return self.makes_steps and (self.formula.displayed or not leads_on or len(self.made) > 0)

    def vouches(self, act: Act, chain: Chain) -> bool:
        """Does the author say that the chain is true as it stands?"""
        clause = self.setting.clause
        doubtful = self.setting.reading.hedge or chain.unread_conditions or clause.in_part or clause.limited
        return act not in _UNVOUCHED and not (doubtful or self.skip)

    def asserter(self, speaker: Speaker) -> Speaker:
        return replace(
            speaker, standing=Standing.ASSERTED if self.setting.theorem is None else Standing.CONCLUDED
        )

    def take_in(
        self,
        link: Link,
        chain: Chain,
        role: Role,
        act: Act,
        speaker: Speaker,
        step: Step | None,
        run: Stretch,
    ) -> list[Fact]:
        """Put in force what the link assumes or defines, and enter in the ledger what it asserts."""
        claim, stated = link.claim, role in (Role.DEFINITION, Role.HYPOTHESIS)
        assuming = replace(speaker, conditions=(*speaker.conditions, *chain.conditions))
        if claim is None or (stated and chain.unread_conditions):
            self.doubt(link, act, speaker)
        elif stated and self.setting.clause.limited:
            speaker.doubt(Unknown(f"${self.written(link)}$", self.formula.heads, Weight.EQUATION))
        elif stated and self.setting.clause.unsure:
            return [speaker.vouch(claim, given=chain.conditions)]
        elif act is Act.TERM and link.kind is not Kind.DEFINITION:
            return [replace(speaker, standing=Standing.TERMED).vouch(claim, given=chain.conditions)]
        elif role is Role.DEFINITION and self.abbreviates(link, act):
            return [assuming.define(link)]
        elif role is Role.DEFINITION and updates(claim):
            speaker.introduce([head(claim.args[0])])
        elif role is Role.HYPOTHESIS or (stated and act.is_hypothesis and not _recalls(claim)):
            if act is Act.LET and is_range(claim):
                speaker.constant(side for side in claim.args if side.op is Op.VARIABLE)
            speaker.bound(claim)
            return assuming.assume(claim)
        elif link.kind is Kind.APPROXIMATE or not claim.free:
            pass
        elif self.vouches(act, chain):
            steps = [step] if step and step.role is Role.CLAIM else []
            asserter = self.asserter(speaker) if not stated else replace(speaker, standing=Standing.ASSERTED)
            return [asserter.vouch(claim, steps, run, chain.conditions)]
        elif not self.makes_steps:
            speaker.doubt(
                Unknown(f"${self.written(link)}$", self.formula.letters, Weight.INEQUALITY), passing=True
            )
        return []

    def abbreviates(self, link: Link, act: Act) -> bool:
        """A number in running text, as in "so n = 3", is not fixed from there on."""
        if link.defines and _is_a_list(link.defines[1]):
            return False
        if link.defines is None or link.claim is None or running(link.claim) != indices(link.claim):
            return False
        if link.kind is Kind.DEFINITION:  # f(y) := z need not make f constant, as z may stand for that y.
            return names(link) or not (link.defines[1].free and is_called(link.defines[0]))
        return names(link) and (act.is_hypothesis or self.makes_steps or not is_literal(link.defines[1]))

    def doubt(self, link: Link, act: Act, speaker: Speaker) -> None:
        """A link was not understood. "x ∈ S" and "X ∼ N(μ, 1)" tell of their left sides alone."""
        assumed = act.is_hypothesis or link.kind is Kind.DEFINITION
        if assumed or link.kind is Kind.MEMBERSHIP or (not self.makes_steps and link.kind is Kind.PLAIN):
            said = formulas.of_text(self.written(link), self.formula.place)
            weight = Weight.INEQUALITY if said.is_mild or (said.bounds and not assumed) else Weight.EQUATION
            letters = said.heads if link.kind is Kind.MEMBERSHIP else said.letters
            speaker.doubt(
                Unknown(f"${said.bare}$", letters, weight), passing=not assumed and link.kind is Kind.PLAIN
            )

    def sign(self, link: Link) -> str:
        found = _SIGN.match(self.formula.text, link.offset)
        return found[1] if found else "="

    def written(self, link: Link) -> str:
        return " ".join(f"{link.sides[0]} {self.sign(link)} {link.sides[1]}".split())

    def place(self, link: Link) -> Place:
        """From its sign to the end of its right side."""
        sign, right = self.formula.locate(link.offset), link.sides[1].strip()
        at = self.formula.text.find(right, link.offset) if right else -1
        last = self.formula.locate(at + len(right) - 1) if at >= 0 else sign
        if last.file != sign.file or (last.end_line, last.end_column) < (sign.end_line, sign.end_column):
            return sign
        return replace(sign, end_line=last.end_line, end_column=last.end_column)

    def labels(self, link: Link) -> list[str]:
        """Its own, and that of the whole formula if it has but one."""
        found = [part.label for part in self.formula.parts if part.label] or self.all_labels
        return list(dict.fromkeys([*link.labels, *(found if len(found) == 1 else [])]))

    @cached_property
    def all_labels(self) -> list[str]:
        return _LABEL.findall(self.formula.text)

    def step(self, link: Link, chain: Chain, role: Role, reading: Reading, run: Stretch) -> Step:
        place, setting = self.place(link), self.setting
        claim, alternatives = self.claim(link, chain)
        step = Step(
            self.record.key(place),
            place,
            Origin.NOTES,
            role,
            claim,
            assumptions=chain.conditions,
            complete=False,
            label=next(iter(self.labels(link)), setting.theorem or ""),
            remark=link.unread if role is Role.UNREAD else "",
            written=self.written(link),
            reading=replace(reading, alternatives=alternatives),
        )
        if self.skip is not None:
            why = f": {self.skip.text}" if self.skip.text else "."
            return replace(step, role=Role.CITATION, remark=f"A comment asks to skip it{why}", assumptions=())
        if not self.formula.parts[-1].closed:
            return replace(step, role=Role.UNREAD, claim=None, remark="The formula is never closed.")
        if role is not Role.CLAIM:
            return step
        remark = parse_remark(" ".join(link.remarks), place)
        inline = (self.record.read(each.text, self.speaker.scope) for each in remark.formulas)
        reasons = [each.claim for read in inline for chain in read.chains for each in chain.links]
        if None in reasons or Mark.APPEALS in remark.marks:
            step = replace(step, reading=replace(step.reading, loose=True))
        said = [each for each in reasons if each is not None]
        cited, helped = (remark, *self.record.cited), bool(self.record.cited or self.record.stones)
        theorems = dict.fromkeys([*(name for each in cited for name in each.theorems), *reading.theorems])
        step = replace(step, reading=replace(step.reading, theorems=tuple(theorems), helped=helped))
        references = [*(label for each in cited for label in each.references), *setting.references]
        drafter = setting.drafter
        if claim is not None and claim.op in RELATIONS and (rule := run.recursion_for(claim)) is not None:
            if self.vouches(setting.act, chain) and not chain.connective:
                so_far = self.asserter(self.speaker).vouch(rule, run.steps, None, chain.conditions)
                drafter = replace(drafter, reasons=(*drafter.reasons, so_far))
        step = drafter.complete(step, references, said, run, self.record.stones)
        return self.with_its_level(self.with_its_chance(step) if len(chain.links) == 1 else step)

    def number(self, written: str) -> Term | None:
        chains = self.record.read(rf"0 \le {written}", self.speaker.scope).chains if written else ()
        bound = chains[0].links[0].claim if chains else None
        return bound.args[1] if bound is not None and bound.op is Op.LE else None

    def with_its_chance(self, step: Step) -> Step:
        chance = self.number(self.setting.hints.confidence)
        if chance is None or step.claim is None or not step.claim.random:
            return step
        likely = probability(step.claim) >= in_terms_of(step.claim, chance)
        return replace(step, reading=replace(step.reading, likely=likely))

    def with_its_level(self, step: Step) -> Step:
        """What is set equal to δ is the last bound on a probability. The step lists that equation."""
        level, offers = self.number(self.setting.hints.level), step.reading.offers
        if level is None or step.claim is None:
            return step
        said = (what_is_said(each.statement) for each in offers if each.near)
        bounds = (x.args[1] for x in said if x.op in (Op.LE, Op.LT) and x.args[0].op is Op.EXPECTATION)
        bound = next((x for x in bounds if not any(y.op is Op.EXPECTATION for y in occurrences(x))), None)
        if bound is None or not level.free.isdisjoint(bound.free):
            return step
        offer = Offer(equal(bound, in_terms_of(step.claim, level)), cited=True)
        return replace(step, reading=replace(step.reading, offers=(offer, *offers)))

    def claim(self, link: Link, chain: Chain) -> tuple[Term | None, tuple[Term, ...]]:
        """What the link asserts, and its other readings."""
        before = self.premise
        if link.kind is Kind.APPROXIMATE:
            return _approximation(link, self.written(link)), ()
        if link.claim is None:
            return None, ()
        if before is None or not chain.connective:
            return with_one_sort_each(link.claim), link.alternatives
        if chain.connective == "impliedby":
            whole = all_of(each.claim for each in chain.links if each.claim is not None)
            return connected(Op.IMPLIES, whole, before), ()
        both_ways = chain.connective == "iff" and len(chain.links) == 1 and before.op is not Op.AND
        op = Op.IFF if both_ways else Op.IMPLIES
        claim, *others = (connected(op, before, each) for each in (link.claim, *link.alternatives))
        return claim, tuple(others)

    @property
    def premise(self) -> Term | None:
        """All that the chain before says, if it was read whole."""
        return self.record.premises[-1] if self.record.premises else None

    def reading(self, link: Link, chain: Chain, act: Act, *, guessed: bool, stacked: bool) -> Reading:
        hedges = {
            "the words beside it may be part of it": self.setting.clause.in_part,
            "its left side is a guess": guessed and link.claim is not None and not link.claim.free,
            "the arrow beside it may end one statement and begin another": self.is_beside_an_arrow(
                link, chain
            ),
            IN_SOME_CASES: self.setting.clause.limited,
            "its constant may change from side to side": bool(_CONSTANT.search(self.written(link))),
            "it may be a congruence": r"\equiv" in self.written(link),
            "it is an approximation": link.kind is Kind.APPROXIMATE,
            "the text does not assert it": act in (Act.SEEK, Act.WITNESS, Act.QUOTE),
            "what it follows from was not read": bool(chain.connective) and self.premise is None,
            **{f"its condition '{text}' was not understood": True for text in chain.unread_conditions},
        }
        operation = (
            self.setting.clause.operation
            or parse_remark(" ".join(link.remarks), self.formula.place).operation
        )
        restates = (operation or stacked) and not chain.connective and len(chain.links) == 1
        return replace(
            self.setting.reading,
            hedge=self.setting.reading.hedge or next((why for why, applies in hedges.items() if applies), ""),
            loose=self.setting.reading.loose or chain.braced,
            guessed=link.guessed,
            rivals=link.rivals,
            restates=self.restated(link.claim) if restates and link.claim is not None else None,
            markdown=self.formula.place.file.lower().endswith(tuple(MARKDOWN)),
        )

    def is_beside_an_arrow(self, link: Link, chain: Chain) -> bool:
        at = chain.links.index(link)
        near = (each for each in chain.links[max(at - 1, 0) : at + 2] if each.kind is Kind.MEMBERSHIP)
        return any(_ARROW.match(self.formula.text, each.offset) for each in near)

    def restated(self, claim: Term) -> Term | None:
        """The latest formula that is not about other things altogether."""
        letters = letters_of(claim)
        return next(
            (each for each in reversed(self.record.premises) if each is None or letters_of(each) & letters),
            None,
        )


def _recalls(claim: Term) -> bool:
    """ "The variance is defined as" recalls what the checker knows already, and assumes nothing."""
    return claim.op is Op.EQ and claim.args[0].op in (Op.VARIANCE, Op.COVARIANCE, Op.BINOMIAL, Op.NORM)


def _is_a_list(value: Term) -> bool:
    """(X₁, …, Xₙ) has no term, and to put it for X would only hide X."""
    return _LIST.fullmatch(template_of(spine(value)[0]) or "") is not None


def _approximation(link: Link, written: str) -> Term:
    """ "1/e ≈ 0.37" says that the digits are right. Rates aside, no other says anything exact."""
    if link.claim is not None and is_a_rate(link.claim):
        return link.claim
    if link.claim is not None and link.claim.op is Op.EQ and not link.claim.free:
        left, right = link.claim.args
        if right.op is Op.NUMBER and "." in right.spelling:
            return abs(left - right) <= number(Fraction(1, 2 * 10 ** len(right.spelling.partition(".")[2])))
    return uninterpreted(written.replace("#", ""), PROPOSITION)
