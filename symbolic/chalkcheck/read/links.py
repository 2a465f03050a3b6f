"""The links of one formula: which are definitions, hypotheses and claims, and the step for each."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from chalkcheck.read import document
from chalkcheck.read.context import Context, Fact, Standing, is_literal
from chalkcheck.read.cues import APPEALS, RESTATES, Cue, Mood
from chalkcheck.read.descriptions import SPECIAL
from chalkcheck.read.drafting import in_context
from chalkcheck.read.formula import Chain, Formula, Kind, Link, Scope, connected, read_formula
from chalkcheck.read.hypotheses import Hypotheses
from chalkcheck.read.source.markdown import MARKDOWN
from chalkcheck.read.symbols import arguments, head, is_range, letters, variables
from chalkcheck.steps import Origin, Reading, Role, Step
from chalkcheck.terms import PROPOSITION, Op, Term, all_of, implies, number
from chalkcheck.terms.opaque import template_of, uninterpreted

_SIGN = re.compile(r"\\[A-Za-z]+|[:=<>!]+|.")
_ARROW = re.compile(r"\\(to|(long)?rightarrow|leadsto)\b|[→⟶]")
_NAMED = re.compile(r"\\(text|(operatorname|mathrm)\{\w+\}\s*[(\[_])")  # as KL(p, q) is, and ∇f is not
_WEAK_NAMING = Cue(Mood.ASSUMED, firm=False, names=True)


@dataclass
class Record:
    """What has been read so far, whatever its scope."""

    steps: list[Step] = field(default_factory=list)
    labelled: dict[str, list[Step]] = field(default_factory=dict)
    seen: set[str] = field(default_factory=set)  # the letters of this section's earlier sentences
    formula: Formula | None = None  # the latest with steps, from which a chain may run on
    chain: list[Step] = field(default_factory=list)  # the latest, which "⟹" would start from
    premise: Term | None = None  # all that the latest chain says, if it was read whole
    skip: document.Comment | None = None
    clause: int = 0
    _on_line: Counter[tuple[str, int]] = field(default_factory=Counter)

    _read: tuple[Scope | None, dict[tuple[str, str], Formula]] = (None, {})

    def read(self, text: str, scope: Scope, *, runs_on: bool) -> Formula:
        """A sentence looks at each of its formulas several times, and mostly in the same scope."""
        if self._read[0] is not scope or len(self._read[1]) > 200:
            self._read = (scope, {})
        previous = self.formula if runs_on else None
        key = (text, previous.text if previous else "")
        if key not in self._read[1]:
            self._read[1][key] = read_formula(text, scope, previous)
        return self._read[1][key]

    def key(self, file: str, line: int) -> str:
        self._on_line[file, line] += 1
        return f"{file}:{line}:{self._on_line[file, line]}"


@dataclass
class Setting:
    """Where a formula stands."""

    cue: Cue
    local: Context  # with the conditions of the sentence
    assumed: Hypotheses  # where its definitions and hypotheses go
    reading: Reading
    conditions: Sequence[Term] = ()  # of the sentence, under which a hypothesis is made
    general: Sequence[Term] = ()
    cited: Sequence[Step] = ()
    withheld: frozenset[str] = frozenset()  # the conclusions that are being proved
    concludes: bool = False  # it stands in the statement of a theorem
    label: str = ""
    restates: bool = False  # the sentence offers it as another form of the last formula
    adjoins: bool = True  # no words stand between it and the last formula


def is_context(formula: document.Formula, read: Formula, cue: Cue) -> bool:
    """A lone relation in the prose is no step, and nor are the bounds in "for 0 < p < 1"."""
    if formula.displayed or read.continues or any(chain.connective for chain in read.chains):
        return False
    links = [[link for link in chain.links if link.kind is not Kind.MEMBERSHIP] for chain in read.chains]
    if all(len(chain) < 2 for chain in links):
        return True
    return cue.hypothetical and not any(
        link.claim is not None and link.claim.op is Op.EQ for link in links[0][:1]
    )


class Links:
    def __init__(self, record: Record, formula: document.Formula, setting: Setting, *, steps: bool) -> None:
        self.record, self.formula, self.setting, self.makes_steps = record, formula, setting, steps
        self.made: list[Step] = []
        self.guesses_its_start = False  # words stand between the link and the side that it runs on from

    def read(self) -> list[Step]:
        read = self.parse()
        asides = [index for index, chain in enumerate(read.chains) if chain.aside]
        for index in [*asides, *(index for index in range(len(read.chains)) if index not in asides)]:
            scope = self.setting.local.scope
            self.chain(read, index)
            if self.setting.local.scope is not scope and len(again := self.parse().chains) == len(
                read.chains
            ):
                read = replace(read, chains=again)
        return self.made

    def parse(self) -> Formula:
        return self.record.read(
            self.formula.text,
            self.setting.local.scope,
            runs_on=self.formula.displayed or self.setting.adjoins,
        )

    def chain(self, read: Formula, index: int) -> None:
        chain = read.chains[index]
        follower = read.chains[index + 1] if index + 1 < len(read.chains) else None
        cue = _WEAK_NAMING if chain.aside else self.setting.cue
        leads_on = follower is not None and bool(follower.connective)
        runs_on = index == 0 and read.continues
        if chain.connective or leads_on or runs_on:
            cue = Cue(Mood.SOUGHT) if leads_on and not chain.connective else Cue(firm=False)
        stacked = index > 0 and not chain.aside and "\\\\" in self.formula.text
        steps = []
        for position, link in enumerate(chain.links):
            self.guesses_its_start = runs_on and position == 0 and not self.setting.adjoins
            role = self.role(link, cue, opens=position == 0)
            if self.is_step(link, role, leads_on):
                steps.append(self.step(link, chain, role, cue, stacked))
            self.take_in(link, chain, role, cue)
            if role is Role.DEFINITION and link.claim is not None and link.claim.op is Op.EQ:
                cue = Cue(firm=False)
        self.made += steps
        if chain.aside or not (self.makes_steps or leads_on):
            return
        claims = [link.claim for link in chain.links if link.claim is not None]
        self.record.premise = all_of(claims) if len(claims) == len(chain.links) else None
        self.record.chain = [*self.record.chain[-20:], *steps] if runs_on else steps
        if cue.mood is not Mood.SOUGHT or leads_on:
            self.remember([step for step in self.record.chain if not step.remark], runs_on)

    def remember(self, chain: list[Step], runs_on: bool) -> None:
        for target in self.setting.assumed.contexts:
            if runs_on and target.earlier and target.earlier[-1][0] in chain:
                target.earlier.pop()
            if chain:
                target.remember(chain)

    def role(self, link: Link, cue: Cue, *, opens: bool) -> Role:
        if link.claim is None:
            return Role.CLAIM if link.kind is Kind.APPROXIMATE else Role.UNREAD
        if link.kind is Kind.DEFINITION:
            return Role.DEFINITION
        if link.kind is Kind.APPROXIMATE or cue.mood is Mood.SOUGHT:
            return Role.CLAIM
        names = opens and link.claim.op is Op.EQ and self.names(link)
        if cue.mood is Mood.TERMED or (cue.mood is Mood.DEFINED and opens and link.claim.op is Op.EQ):
            return Role.DEFINITION
        if cue.hypothetical and link.claim.free:
            if names and (cue.names or self.redefines(link)):
                return Role.DEFINITION
            if (
                (cue.firm and cue.mood is not Mood.DEFINED)
                or is_range(link.claim)
                or link.kind is Kind.MEMBERSHIP
            ):
                return Role.HYPOTHESIS
        if opens and cue.firm and not self.setting.concludes and self.is_new(link):
            return Role.DEFINITION
        said = (fact for fact in self.setting.local.facts if fact.standing is not Standing.MENTIONED)
        return Role.REPEAT if any(_says(fact, link) for fact in said) else Role.CLAIM

    def names(self, link: Link) -> bool:
        """Does it give a symbol a value? "f(x) = 0" does so only for a new f, and may speak of one x."""
        if link.defines is None or link.claim is None:
            return False
        symbol = link.defines[0]
        for side, other in (link.claim.args, link.claim.args[::-1]):
            if letters(head(side)) == {symbol.name} and head(side).op is Op.VARIABLE:
                return other.free.issuperset(arguments(side))
        return False

    def redefines(self, link: Link) -> bool:
        """ "For f(x) = 3x" and "if n = 2" replace an earlier f or n, where "if y = 0" speaks of y's value."""
        assert link.defines is not None
        old = self.setting.local.definition(link.defines[0])
        return old is not None and (is_literal(old.value) or link.defines[1].op is Op.LAMBDA)

    def is_new(self, link: Link) -> bool:
        """A new symbol on the left that is absent on the right."""
        assert link.claim is not None
        if link.claim.op is not Op.EQ:
            return False
        left, right = link.claim.args
        symbol = head(left)
        named = _NAMED.match(template_of(symbol) or r"\text")
        return (
            symbol.op is Op.VARIABLE and bool(named) and symbol.name not in self.record.seen | letters(right)
        )

    def is_step(self, link: Link, role: Role, leads_on: bool) -> bool:
        if link.kind is Kind.MEMBERSHIP:
            return self.formula.displayed and role is Role.HYPOTHESIS
        return self.makes_steps and (self.formula.displayed or not leads_on or len(self.made) > 0)

    def take_in(self, link: Link, chain: Chain, role: Role, cue: Cue) -> None:
        """Add to the context what the link assumes, defines or mentions."""
        assumed, claim = self.setting.assumed, link.claim
        conditions = [*self.setting.conditions, *chain.conditions]
        text = self.written(link)
        if cue.mood is Mood.TERMED and link.kind is not Kind.DEFINITION:
            return
        if claim is None or (chain.unread_conditions and role in (Role.DEFINITION, Role.HYPOTHESIS)):
            if cue.hypothetical or link.kind in (Kind.DEFINITION, Kind.MEMBERSHIP):
                assumed.unread(text)
            elif not self.makes_steps and link.kind is Kind.PLAIN:
                replace(assumed, passing=True).unread(text)
        elif role is Role.DEFINITION and link.defines and (self.names(link) or link.kind is Kind.DEFINITION):
            passing = cue.mood is Mood.ASSERTED and is_literal(link.defines[1]) and not self.makes_steps
            if passing and link.kind is not Kind.DEFINITION:
                replace(assumed, passing=True).fact(claim, Standing.MENTIONED)
            else:
                assumed.definition(link, conditions)
        elif role is Role.DEFINITION and _updates(claim):
            assumed.afresh([head(claim.args[0])])
        elif role is Role.HYPOTHESIS or (
            role is Role.DEFINITION and cue.hypothetical and not _recalls(claim)
        ):
            assumed.relation(claim, cue, conditions, [*self.setting.general, *chain.general])
        elif role is Role.DEFINITION:
            assumed.fact(implies(all_of(conditions), claim), Standing.MENTIONED)
        elif (not self.makes_steps or link.kind is Kind.MEMBERSHIP) and link.kind is not Kind.APPROXIMATE:
            mentioned = replace(assumed, passing=True)
            if cue.mood is Mood.SOUGHT or self.setting.reading.hedge:
                mentioned.doubt(f"${text}$", letters(claim), frozenset(), loose=True)
            elif claim.free:
                mentioned.fact(implies(all_of(conditions), claim), Standing.MENTIONED)

    def written(self, link: Link) -> str:
        sign = _SIGN.match(self.formula.text, link.offset)
        return " ".join(f"{link.sides[0]} {sign[0] if sign else '='} {link.sides[1]}".split())

    def step(self, link: Link, chain: Chain, role: Role, cue: Cue, stacked: bool) -> Step:
        place, setting, skip = self.formula.place(link.offset), self.setting, self.record.skip
        claim, alternatives = self.claim(link, chain)
        labels = [*link.labels, *self.own_label()]
        step = Step(
            self.record.key(place.file, place.line),
            place,
            Origin.NOTES,
            role,
            claim,
            assumptions=chain.conditions,
            complete=False,
            label=next(iter(labels), setting.label),
            remark=link.unread if role is Role.UNREAD else "",
            written=self.written(link),
            reading=replace(self.reading(link, chain, cue, stacked), alternatives=alternatives),
        )
        if skip is not None:
            why = f": {skip.text}" if skip.text else "."
            step = replace(step, role=Role.CITATION, remark=f"A comment asks to skip it{why}", assumptions=())
        elif not self.formula.closed:
            step = replace(step, role=Role.UNREAD, claim=None, remark="The formula is never closed.")
        elif step.role is Role.CLAIM:
            remarks = " ".join(link.remarks)
            references = re.findall(r"ref\s*\{([^}]*)\}", remarks)
            cited = [each for label in references for each in self.record.labelled.get(label, ())]
            step = in_context(step, setting.local, [*cited, *setting.cited][:12], setting.withheld)
        if claim is not None and skip is None and not setting.reading.hedge:
            for label in labels:
                self.record.labelled.setdefault(label, []).append(step)
        return step

    def own_label(self) -> list[str]:
        """The label of the whole formula, if it has but one."""
        found = re.findall(r"\\label\s*\{([^}]*)\}", self.formula.text)
        return [self.formula.label] if self.formula.label else found if len(found) == 1 else []

    def claim(self, link: Link, chain: Chain) -> tuple[Term | None, tuple[Term, ...]]:
        """What the link asserts, and its other readings."""
        before = self.record.premise
        if link.kind is Kind.APPROXIMATE:
            return _approximation(link, self.written(link)), ()
        if link.claim is None or before is None or not chain.connective:
            return link.claim, link.alternatives
        single = len(chain.links) == 1
        if chain.connective == "impliedby":
            whole = all_of(each.claim for each in chain.links if each.claim is not None)
            return connected(Op.IMPLIES, whole, before), ()
        op = Op.IFF if chain.connective == "iff" and single and before.op is not Op.AND else Op.IMPLIES
        claim, *others = (connected(op, before, each) for each in (link.claim, *link.alternatives))
        return claim, tuple(others)

    def reading(self, link: Link, chain: Chain, cue: Cue, stacked: bool) -> Reading:
        reading, remarks = self.setting.reading, " ".join(link.remarks)
        hedges = {
            "its left side is a guess": self.guesses_its_start
            and link.claim is not None
            and not link.claim.free,
            "the arrow beside it may end one statement and begin another": any(
                each.kind is Kind.MEMBERSHIP and _ARROW.match(self.formula.text, each.offset)
                for each in chain.links
            ),
            "it may be a congruence": r"\equiv" in self.written(link),
            "it is an approximation": link.kind is Kind.APPROXIMATE,
            "the text does not assert it": cue.mood is Mood.SOUGHT and cue.firm,
            "what it follows from was not read": bool(chain.connective) and self.record.premise is None,
            **{f"its condition '{text}' was not understood": True for text in chain.unread_conditions},
        }
        restates = (self.setting.restates or stacked or RESTATES.search(remarks)) and not chain.connective
        inline = (read_formula(text, self.setting.local.scope) for text in re.findall(r"\$(.+?)\$", remarks))
        reasons = [each.claim for read in inline for chain in read.chains for each in chain.links]
        return replace(
            reading,
            hedge=reading.hedge or next((why for why, applies in hedges.items() if applies), ""),
            mentions=tuple(each for each in reasons if each is not None and each != link.claim),
            guessed=link.guessed,
            rivals=link.rivals,
            loose=reading.loose
            or None in reasons
            or bool(APPEALS.search(remarks) or SPECIAL.search(remarks)),
            restates=self.record.premise if restates and len(chain.links) == 1 else None,
            markdown=self.formula.place().file.lower().endswith(tuple(MARKDOWN)),
        )


def _says(fact: Fact, link: Link) -> bool:
    assert link.claim is not None
    if fact.defines:
        return fact.terms == link.defines
    turned = fact.term.op is link.claim.op is Op.EQ and fact.term.args == link.claim.args[::-1]
    return fact.term == link.claim or turned


def _recalls(claim: Term) -> bool:
    """ "The variance is defined as" recalls what the checker knows already, and assumes nothing."""
    return claim.op is Op.EQ and claim.args[0].op in (Op.VARIANCE, Op.COVARIANCE, Op.BINOMIAL, Op.NORM)


def _updates(claim: Term) -> bool:
    """ "x := x − ηg" is an assignment, and no equation."""
    return claim.op is Op.EQ and claim.args[0].op is Op.VARIABLE and claim.args[0] in variables(claim.args[1])


def _approximation(link: Link, written: str) -> Term:
    """ "1/e ≈ 0.37" says that the digits are right. No other approximation says anything exact."""
    if link.claim is not None and link.claim.op is Op.EQ and not link.claim.free:
        left, right = link.claim.args
        if right.op is Op.NUMBER and "." in right.spelling:
            return abs(left - right) <= number(Fraction(1, 2 * 10 ** len(right.spelling.partition(".")[2])))
    return uninterpreted(written.replace("#", ""), PROPOSITION)
