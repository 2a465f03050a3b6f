"""Quantified facts, and their instances that bear on a goal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING

from chalkcheck.kernel import logic
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.inference import actually, for_all, parts
from chalkcheck.prove.polynomials import (
    affine,
    atoms,
    canonical,
    constant,
    gap,
    is_comparison,
    is_counting,
    is_elementary,
    is_transparent,
    mentions,
    nested_atoms,
    opaque_atoms,
)
from chalkcheck.prove.shapes import dummy, shape
from chalkcheck.prove.theory import Exhausted, attempt, require
from chalkcheck.terms import (
    PROPOSITION,
    REAL,
    Array,
    Op,
    Term,
    all_of,
    conjuncts,
    equal,
    fits,
    fresh,
    substitute,
    subterms,
    unbind,
    variable,
)

if TYPE_CHECKING:
    from chalkcheck.prove.context import Context

Match = dict[Term, Term]
_MOST_INSTANCES = 12


def is_arithmetical(proposition: Term) -> bool:
    """Can z3 settle this with no help, or is there a predicate or a quantifier in it?"""
    return all(
        atom.sort != PROPOSITION or atom.op in (Op.WHOLE, Op.VARIABLE, Op.APPLY)
        for atom in atoms(proposition)
    )


def is_ground(proposition: Term) -> bool:
    """Is this a plain fact, rather than a rule that needs instances or whose conditions need proofs?"""
    match proposition:
        case Term(Op.FORALL | Op.SURELY):
            return False
        case Term(Op.AND, conclusions):
            return all(map(is_ground, conclusions))
        case Term(Op.IMPLIES, (condition, conclusion)):
            return is_arithmetical(condition) and is_ground(conclusion)
    return True


@dataclass(frozen=True, eq=False)
class Rule:
    """∀ variables. condition ⇒ conclusion, where the conclusion is no conjunction, implication or ∀."""

    source: Theorem
    variables: tuple[Term, ...]
    condition: Term
    conclusion: Term
    forms: dict[bool, list[Term]] = field(default_factory=dict)

    @staticmethod
    def all_in(theorem: Theorem) -> list[Rule]:
        def visit(
            proof: Theorem, variables: tuple[Term, ...], conditions: tuple[Term, ...]
        ) -> Iterator[Rule]:
            match proof.conclusion:
                case Term(Op.AND):
                    for part in parts(proof):
                        yield from visit(part, variables, conditions)
                case Term(Op.SURELY):
                    yield from visit(actually(proof), variables, conditions)
                case Term(Op.FORALL, (f,)):
                    # The mark keeps a rule's own variables apart from those of any goal.
                    x = unbind(f)[0]
                    x = fresh(f"{x.name}?", [*variables, f, *proof.hypotheses], x.sort, random=x.random)
                    yield from visit(logic.specialize(proof, x), (*variables, x), conditions)
                case Term(Op.IMPLIES, (condition, _)):
                    supposed = logic.regroup(condition, *map(logic.assume, conjuncts(condition)))
                    yield from visit(logic.modus_ponens(proof, supposed), variables, (*conditions, condition))
                case conclusion:
                    condition = all_of(conditions)
                    used = tuple(x for x in variables if x in condition.free | conclusion.free)
                    yield Rule(for_all(used, logic.discharge(condition, proof)), used, condition, conclusion)

        return list(visit(theorem, (), ()))

    def patterns(self, context: Context) -> list[Term]:
        """The conclusion as it was written and in normal form, for either may match."""
        if context.deep not in self.forms:
            self.forms[context.deep] = [self.conclusion]
            others = context.keeping(lambda each: each is not self.source)
            guards = [part for part in conjuncts(self.condition) if part.size < 200]
            try:
                inside = others.assuming(*guards)
                normal = [inside.plain.normal(self.conclusion), inside.normal(self.conclusion)]
            except Exhausted:
                del self.forms[context.deep]
                raise
            self.forms[context.deep] = list(dict.fromkeys([self.conclusion, *normal]))
        return self.forms[context.deep]

    def at(self, context: Context, values: Match, depth: int = 0) -> Theorem:
        """An instance. Its conditions are proved, but for those that can be left to z3.

        A condition that fails gives no instance. Nor, at depth 0, does an index that may be out of range.
        """
        theorem = logic.specialize(self.source, *(values[x] for x in self.variables))
        if not conjuncts(self.condition):
            return theorem
        condition = theorem.conclusion.args[0]
        proofs, left = [], []
        for part in sorted(conjuncts(condition), key=lambda each: not is_arithmetical(each)):
            proof = context.find(part)
            if proof is None and depth and is_arithmetical(part):
                require(not context.find(~part))
            proof = proof or (None if is_counting(part) else context.find(part, depth))
            if proof is None:
                require(is_arithmetical(part) and (depth or not is_counting(part)))
                left.append(part)
            proofs.append(proof or logic.assume(part))
        return logic.discharge(all_of(left), logic.modus_ponens(theorem, logic.regroup(condition, *proofs)))


def match(pattern: Term, term: Term, unknowns: frozenset[Term], found: Match) -> Match | None:
    """Extend `found` so that the pattern has the term's shape, solving linear equations such as t − 1 = T."""
    open_unknowns = (pattern.free & unknowns) - found.keys()
    if not open_unknowns:
        instance = attempt(substitute, pattern, found)
        return (
            found if instance is not None and (instance == term or shape(instance) == shape(term)) else None
        )
    if pattern.op is Op.VARIABLE:
        return {**found, pattern: term} if fits(term.sort, pattern.sort) else None
    if pattern.op is term.op and pattern.data == term.data and len(pattern.args) == len(term.args):
        if (more := _match_parts(pattern, term, unknowns, found)) is not None:
            return more
    if len(open_unknowns) > 1:
        return None
    (unknown,) = open_unknowns
    value = attempt(lambda: _solution(substitute(pattern, found), term, unknown))
    return {**found, unknown: value} if value is not None and fits(value.sort, unknown.sort) else None


def _match_parts(pattern: Term, term: Term, unknowns: frozenset[Term], found: Match) -> Match | None:
    if pattern.op is Op.LAMBDA:
        x = dummy(pattern, f"#{pattern.size}!")
        inside = match(pattern(x), term(x), unknowns, found) if dummy(term, x.name) == x else None
        return None if inside is None or any(x in value.free for value in inside.values()) else inside
    pairs = list(zip(pattern.args, term.args, strict=True))
    orders = [pairs]
    if pattern.op in (Op.ADD, Op.MUL, Op.INNER) and len(pairs) == 2:
        orders.append(list(zip(pattern.args, term.args[::-1], strict=True)))
    for order in orders:
        partial: Match | None = found
        # A sum or a product can be solved for its last unknown, so the other parts go first.
        for inner, arg in sorted(order, key=lambda pair: is_transparent(pair[0])):
            partial = None if partial is None else match(inner, arg, unknowns, partial)
        if partial is not None:
            return partial
    return None


def _solution(pattern: Term, term: Term, unknown: Term) -> Term | None:
    """Where a pattern that is linear in the unknown, or in its reciprocal, equals the term."""
    if isinstance(unknown.sort, Array):
        require(pattern.sort == term.sort == unknown.sort)
        offsets = ((sign, shape(pattern - sign * unknown)) for sign in (1, -1))
        return next((shape(sign * (term - rest)) for sign, rest in offsets if unknown not in rest.free), None)
    require(fits(pattern.sort, REAL) and fits(term.sort, REAL))
    value = _root(pattern, term, unknown)
    if value is None and unknown.sort == REAL:  # as in 2/ε = 4C
        inverse = _root(canonical(substitute(pattern, {unknown: 1 / unknown})), term, unknown)
        value = None if inverse is None or constant(inverse) == 0 else canonical(1 / inverse)
    if value is None:
        return None
    alike = shape(value)
    return alike if alike.size < value.size else value


def _root(pattern: Term, term: Term, unknown: Term) -> Term | None:
    line = affine(pattern, unknown)
    is_linear = line is not None and unknown not in line[0].free | line[1].free
    return canonical((term - line[1]) / line[0]) if line and is_linear else None


def _triggers(patterns: Sequence[Term], unknowns: frozenset[Term]) -> list[Term]:
    """The parts of a rule to look for. Unknown functions and the like tell more than exp or ln does."""
    inner = (atom for pattern in patterns for atom in nested_atoms(pattern))
    found = [atom for atom in dict.fromkeys(inner) if atom.args and atom.free & unknowns]
    return sorted(found, key=lambda atom: (is_elementary(atom), -len(atom.free & unknowns), -atom.size))


def _matches(
    context: Context, rule: Rule, targets: Sequence[Term], goal: Term, depth: int
) -> Iterator[Match]:
    unknowns = frozenset(rule.variables)
    heads = {each.op for each in targets}
    subjects = opaque_atoms(rule.conclusion)
    if not depth and unknowns:  # The obvious needs no rule about other things, or about much larger ones.
        if heads.isdisjoint(atom.op for atom in subjects) or subjects[-1].size > 2 * goal.size + 12:
            return
    if not depth and not unknowns and not is_arithmetical(rule.condition):
        if set(nested_atoms(goal)).isdisjoint(subjects or nested_atoms(rule.conclusion)):
            return
    patterns = rule.patterns(context) if unknowns else []
    triggers = [each for each in _triggers(patterns, unknowns) if depth or not is_elementary(each)]
    conditions = _triggers([rule.condition], unknowns)
    known = [*targets, *(atom for fact in context.facts for atom in nested_atoms(fact) if atom.args)]

    def extend(found: Match, among: Sequence[Term], where: Sequence[Term]) -> Iterator[Match]:
        if len(found) == len(unknowns):
            yield found
            return
        for trigger in among:
            if (trigger.free & unknowns) - found.keys():
                for target in where:
                    context.search.spend(0.02 if target.op is trigger.op else 0.002)
                    more = match(trigger, target, unknowns, found) if target.op is trigger.op else None
                    if more is not None:
                        yield from extend(more, [*triggers, *conditions], known)

    for pattern in patterns:
        whole = match(pattern, goal, unknowns, {})
        if whole is not None:
            yield from extend(whole, conditions, known)
    yield from extend({}, triggers, targets)
    if not triggers and len(unknowns) == 1:
        (unknown,) = unknowns
        yield from ({unknown: x} for x in goal.free if fits(x.sort, unknown.sort))


def instances(context: Context, propositions: Sequence[Term], depth: int = 0) -> list[Theorem]:
    """Instances of the rules that speak of the terms in these propositions, the first being the goal."""
    goal = propositions[0]
    inner = (part for each in propositions for atom in atoms(each) for part in subterms(atom))
    targets = [part for part in dict.fromkeys(inner) if part.args and not is_transparent(part)]
    variables = frozenset().union(*(each.free for each in propositions))
    found = []
    for rule in context.rules:
        fixed = rule.conclusion.free - set(rule.variables)
        if fixed and not (fixed & variables or fixed & context.solved.keys()):
            continue
        matches = islice(_matches(context, rule, targets, goal, depth), 10 * _MOST_INSTANCES)
        distinct = dict.fromkeys(tuple(values[x] for x in rule.variables) for values in matches)
        for values in islice(distinct, _MOST_INSTANCES):
            theorem = instance(context, rule, values, depth)
            if theorem is not None:
                found += parts(theorem)
    return found


def instance(context: Context, rule: Rule, values: tuple[Term, ...], depth: int) -> Theorem | None:
    """The instance in normal form. A rule is not used to prove its own conditions."""

    def compute() -> Theorem | None:
        if rule in context.pending:
            context.search.failures += 1
            context.search.circles += 1
            return None
        with context.asking(rule):
            theorem = attempt(rule.at, context.plain, dict(zip(rule.variables, values, strict=True)), depth)
            return theorem and context.plain.restate(theorem)

    return context.remember((rule, values, depth), compute, None)


def quoted(context: Context, goal: Term) -> Theorem | None:
    """The goal is, word for word, an instance of a rule whose conditions are obvious."""
    for rule in context.rules:
        if rule.conclusion.op is goal.op and opaque_atoms(rule.conclusion):
            values = match(rule.conclusion, goal, frozenset(rule.variables), {})
            if values is not None and len(values) == len(rule.variables) and rule not in context.pending:
                with context.asking(rule):
                    theorem = attempt(rule.at, context, values)
                if theorem is not None and theorem.conclusion == goal:
                    return theorem
    return None


@lru_cache(maxsize=5000)
def _solved_for(equation: Term) -> Term | None:
    """The atom that an equation is used to remove: its left side if that is one, else its largest."""
    if equation.op is not Op.EQ:
        return None
    left, right = equation.args
    if not is_transparent(left) and not is_elementary(left) and not mentions(right, left):
        return left
    if not is_comparison(equation) or not atoms(equation):
        return None
    largest = max(atoms(equation), key=lambda atom: atom.order)
    line = attempt(affine, gap(equation), largest)
    return largest if line is not None and constant(line[0]) is not None and largest.args else None


def known_value(context: Context, atom: Term) -> Theorem | None:
    """atom = something else, by a known equation or an instance of one."""
    for fact, theorem in context.facts.items():
        if fact.op is Op.EQ and _solved_for(fact) == atom:
            return _isolate(context, theorem, atom)
    for rule in context.rules:
        if rule.conclusion.op is not Op.EQ or rule in context.pending:
            continue
        for pattern in rule.patterns(context.plain):
            head = _solved_for(pattern)
            if head is None or head.op is not atom.op or _is_recursive(pattern, head):
                continue
            values = match(head, atom, frozenset(rule.variables), {})
            if values is not None and len(values) == len(rule.variables):
                found = instance(context, rule, tuple(values[x] for x in rule.variables), 0)
                if found is not None and _solved_for(found.conclusion) == atom:
                    return _isolate(context, found, atom)
    return None


def _is_recursive(equation: Term, head: Term) -> bool:
    """As in x(t+1) = x(t) − g(t), which would rewrite for ever."""
    unknowns = frozenset(each for each in head.free if "?" in each.name)
    others = (part for part in subterms(equation) if part.op is head.op and part != head)
    return any(match(head, _unmarked(part, unknowns), unknowns, {}) is not None for part in others)


def _unmarked(term: Term, unknowns: frozenset[Term]) -> Term:
    return substitute(term, {x: variable(f"{x.name}!", x.sort, random=x.random) for x in unknowns})


def _isolate(context: Context, equation: Theorem, atom: Term) -> Theorem | None:
    if equation.conclusion.args[0] == atom:
        return equation
    line = affine(gap(equation.conclusion), atom)
    return line and context.linearly(equal(atom, canonical(-line[1] / line[0])), equation)
