"""A place inside a formula, with what is known there."""

from __future__ import annotations

from functools import cached_property
from itertools import product

from chalkcheck.kernel import logic
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.context import Context, first
from chalkcheck.prove.inference import given
from chalkcheck.prove.leap.glance import Glance
from chalkcheck.prove.leap.index import Fact, Index, supposed
from chalkcheck.prove.matching import Match, match
from chalkcheck.prove.polynomials import is_counting, is_inequality
from chalkcheck.prove.theory import Search, Stuck, attempt, require
from chalkcheck.terms import BASE_LAW, TRUE, ZERO, Op, Term, conjuncts, subterms, unbind, unequal

_MOST_NESTED = 4  # facts, each recalled for a condition of the one before


class Site:
    """Facts stay as they were written until a goal needs them, so one that no goal needs costs nothing."""

    def __init__(self, base: Context, index: Index, local: tuple[Term, ...] = (), *, learnt: bool) -> None:
        """If `learnt`, the context already knows all that is in the index, and else only its ranges."""
        self._base, self._outer, self.local, self._learnt = base, index, local, learnt
        self._within: dict[Term, Site] = {}
        self._bearing: dict[tuple[Term, ...], list[Fact]] = {}
        self._asked: set[Term] = set()
        self._parent: Site | None = None

    @staticmethod
    def given(blank: Context, index: Index) -> Site:
        ranges = tuple(dict.fromkeys(each.theorem for each in index.facts if each.is_range))
        return Site(blank.once(ranges, lambda: blank.knowing(*ranges)), index, learnt=False)

    @staticmethod
    def of(context: Context) -> Site:
        def make() -> Site:
            rules = (Fact(rule, rule.source) for rule in context.rules)
            index = Index([*Index.of(context.facts.values()).facts, *rules])
            return Site(context, index, learnt=True)

        return context.once("site", make)

    @property
    def search(self) -> Search:
        return self._base.search

    @cached_property
    def index(self) -> Index:
        if not self.local:
            return self._outer
        return Index([*self._outer.facts, *(fact for each in self.local for fact in supposed(each))])

    def assuming(self, condition: Term) -> Site:
        if condition == TRUE:
            return self
        if condition not in self._within:
            local = (*self.local, *conjuncts(condition))
            self._within[condition] = Site(self._base, self._outer, local, learnt=self._learnt)
            self._within[condition]._parent = self
        return self._within[condition]

    @cached_property
    def surely(self) -> Site:
        """What holds almost surely: the site under an expectation."""
        local = tuple(each for each in self.local if not each.random)
        sure = [each for each in self._outer.facts if each.theorem.sure]
        if local == self.local and len(sure) == len(self._outer.facts):
            return self
        return Site(self._base.surely, Index(sure), local, learnt=self._learnt)

    @cached_property
    def glance(self) -> Glance:
        """Models of the facts about plain numbers. What other facts may give a sign is positive."""
        if self._parent is not None:
            return self._parent.glance.assuming(*self.local[len(self._parent.local) :])
        facts = self._outer.facts
        positive = frozenset[Term]().union(*(each.signed for each in facts if each.is_informative))
        plain = dict.fromkeys(each.theorem.conclusion for each in facts if each.is_plain)
        return Glance.blank(self.search, positive).assuming(*plain, *self.local)

    def opened(self, function: Term, *avoid: Term) -> tuple[Term, Term]:
        """A variable of which nothing is known, and the value of a lambda there."""
        return unbind(function, [*self.variables, *avoid])

    @cached_property
    def variables(self) -> frozenset[Term]:
        """Those that are not arbitrary."""
        return self._outer.variables.union(self._base.taken, *(each.free for each in self.local))

    def bearing_on(self, *goals: Term) -> list[Fact]:
        if goals not in self._bearing:
            self._bearing[goals] = self.index.bearing_on(*goals)
        return self._bearing[goals]

    def context(self, goal: Term, *, light: bool = False) -> Context:
        """Where to look for a proof of this goal. If `light`, it gets only bounds and definedness."""
        facts = [] if self._learnt else self.bearing_on(goal, *(x for x in self.local if not is_counting(x)))
        facts = [each for each in facts if each in self._outer.facts and not self.is_idle(each.statement)]
        lightest = [each for each in facts if each.is_light_for(goal)] if light else facts
        chosen = (each.theorem if len(lightest) == len(facts) else each.rule.source for each in lightest)
        theorems = tuple(dict.fromkeys(chosen))
        context = self._base.once(theorems, lambda: self._base.knowing(*theorems))
        return context.assuming(*self.local)

    def is_idle(self, statement: Term) -> bool:
        """Some conditions of definedness are costly to learn and tell nothing, as that 2ˣ has a value."""
        match statement:
            case Term(Op.INTEGRABLE | Op.GE, (Term(Op.INDICATOR), other)):
                return other in (BASE_LAW, ZERO)
            case Term(Op.OR, (Term(Op.GT) as positive, _, Term(Op.AND, (Term(Op.WHOLE), _)))):
                return bool(self.glance.at(positive))
        return False

    def recall(self, goal: Term) -> Theorem | None:
        """The goal is a fact, or an instance of one whose conditions are obvious."""
        if goal in self._asked or len(self._asked) >= _MOST_NESTED:
            return None
        if goal.op is Op.NE and goal.args[1] == ZERO and (positive := self.recall(goal.args[0] > 0)):
            return self.linearly(goal, positive)
        self._asked.add(goal)
        try:
            facts = (each for each in self.index.under(goal.op) if each.statement.op is goal.op)
            plainest = sorted(facts, key=lambda each: each.rule.condition != TRUE)
            return next(filter(None, (attempt(self._recall, each, goal) for each in plainest)), None)
        finally:
            self._asked.remove(goal)

    def _recall(self, fact: Fact, goal: Term) -> Theorem | None:
        patterns, variables = [fact.statement], frozenset(fact.rule.variables)
        match fact.statement:
            case Term(Op.NE, (Term(Op.MUL, factors), zero)) if zero == ZERO:
                patterns += [unequal(each, 0) for each in factors]
        for pattern in (each for each in patterns if each.free - variables <= goal.free):
            if (values := match(pattern, goal, variables, {})) is not None:
                conditions = sorted(conjuncts(fact.rule.condition), key=lambda each: -len(each.free))
                for condition, here in product(conditions, reversed(self.local)):
                    values = match(condition, here, variables, values) or values
                require(len(values) == len(variables))
                theorem = self.instance(fact, values)
                return theorem if theorem.conclusion == goal else self.linearly(goal, theorem)
        return None

    def instance(self, fact: Fact, values: Match) -> Theorem:
        """What the fact says at these values, with its conditions proved."""
        rule = fact.rule
        theorem = logic.specialize(rule.source, *(values[x] for x in rule.variables))
        return theorem if rule.condition == TRUE else self.granted(theorem)

    def granted(self, law: Theorem, *known: Theorem) -> Theorem:
        """The conclusion of a law whose conditions are known, or obvious."""
        if law.conclusion.op is not Op.IMPLIES:
            return law
        proved = {part for each in known for part in conjuncts(each.conclusion)}
        wanted = (part for part in conjuncts(law.conclusion.args[0]) if part not in proved)
        return given(law, *known, *map(self._condition, wanted))

    def _condition(self, part: Term) -> Theorem:
        """It must be obvious, unless it is about something like 2ᵏ, which takes induction."""
        has_a_power = any(each.op is Op.POW and each.args[1].free for each in subterms(part))
        is_hard = part.op is Op.WHOLE or (is_inequality(part) and has_a_power and self.glance.at(part))
        return self.prove(part, 2 if is_hard else 0)

    def find(self, goal: Term, depth: int = 0) -> Theorem | None:
        contexts = (self.context(goal, light=light) for light in (True, False)[depth > 0 :])
        return self.recall(goal) or first(context.find(goal, depth) for context in contexts)

    def prove(self, goal: Term, depth: int = 0) -> Theorem:
        theorem = self.find(goal, depth)
        if theorem is None:
            raise Stuck
        return theorem

    def seems(self, claim: Term) -> bool:
        """May a side condition be counted on, until it comes to be proved?"""
        seen = self.glance.at(claim)
        return self.find(claim) is not None if seen is None else seen

    def sign(self, term: Term, *, strict: bool = False) -> Term | None:
        """term ≥ 0 or term ≤ 0, or the strict relation, if either seems to hold."""
        claims = (term > 0, term < 0) if strict else (term >= 0, term <= 0)
        return next((claim for claim in claims if self.seems(claim)), None)

    def linearly(self, goal: Term, *premises: Theorem) -> Theorem:
        return self._base.linearly(goal, *premises)

    def remark(self, theorem: Theorem, text: str, *terms: Term) -> Theorem:
        return self._base.remark(theorem, text, *terms)
